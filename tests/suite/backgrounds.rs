//! Coloured and transparent backgrounds.

use crate::support::{Folder, at_most};
use daylit::media::Image;
use std::process::Command;

const CRESCENT: &str = "--time 2024-03-20T06:00Z --orbit 135,15 --size 160x120";
const FILM: &str = "timelapse --from 2024-03-20T06:00Z --to 2024-03-20T07:00Z --frames 1 --orbit 135,15 --size 160x120";

/// How far each value of an opaque picture is from a transparent one laid over a colour, as a browser does it.
fn misses(clear: &Image, under: [u8; 3], opaque: &Image) -> Vec<f64> {
    assert_eq!((clear.channels, opaque.channels), (4, 3));
    let pairs = clear.data.chunks(4).zip(opaque.data.chunks(3));
    let miss = |top: &[u8], shown: &[u8], channel: usize| {
        let alpha = f64::from(top[3]) / 255.0;
        f64::from(top[channel]) * alpha + f64::from(under[channel]) * (1.0 - alpha) - f64::from(shown[channel])
    };
    pairs.flat_map(|(top, shown)| [0, 1, 2].map(|channel| miss(top, shown, channel))).collect()
}

#[test]
fn a_transparent_picture_over_a_colour_is_the_one_drawn_on_it() {
    let folder = Folder::new();
    for scene in [
        "--orbit 135,15 --show grid,clock",
        "--orbit 171,0 --pipeline compute",
        "--orbit 100,0 --pipeline reference --samples 4",
        "--look lambert --show axis",
        "--projection mollweide",
        "--projection fisheye --place Perth",
    ] {
        let scene = format!("--time 2024-04-09T06:00Z --size 160x120 {scene}");
        let clear = folder.render(&format!("{scene} --background transparent"));
        assert!(clear.data.ends_with(&[0]), "the corner is clear");
        for (name, color) in [("black", [0; 3]), ("#f0c040", [240, 192, 64])] {
            let opaque = folder.render(&format!("{scene} --hide stars --background {name}"));
            at_most(2.0, &format!("{scene} over {name}"), misses(&clear, color, &opaque));
        }
    }
}

#[test]
fn the_night_side_is_solid_and_the_air_is_not() {
    let clear = Folder::new().render(&format!("{CRESCENT} --ambient 0 --background transparent"));
    let from_centre = |at: usize| ((at % 160) as f64 - 79.5).hypot((at / 160) as f64 - 59.5);
    let alphas = |within: std::ops::Range<f64>| {
        clear
            .data
            .chunks(4)
            .enumerate()
            .filter(move |(at, _)| within.contains(&from_centre(*at)))
            .map(|(_, pixel)| pixel[3])
    };
    // The disc's radius is 54 pixels.
    assert!(alphas(0.0..53.4).all(|alpha| alpha == 255) && alphas(57.0..200.0).all(|alpha| alpha == 0));
    assert!(alphas(54.5..55.5).any(|alpha| (10..250).contains(&alpha)));
}

#[test]
fn an_exr_has_premultiplied_alpha() {
    let folder = Folder::new();
    let [clear, opaque] = ["transparent", "black --hide stars"].map(|background| {
        folder.ok(&format!("render {CRESCENT} --background {background} -o a.exr"));
        folder.exr("a.exr")
    });
    assert!(["R", "G", "B"].iter().all(|name| clear[*name] == opaque[*name]) && !opaque.contains_key("A"));
    assert_eq!([clear["A"][0], clear["A"][60 * 160 + 80]], [0.0, 1.0]);
}

#[test]
fn frames_the_pipe_and_webm_keep_alpha_and_other_formats_refuse_it() {
    let folder = Folder::new();
    let still = folder.render(&format!("{CRESCENT} --background transparent"));
    let film = format!("{FILM} --background transparent");
    folder.ok(&format!("{film} -o frames"));
    assert!(
        folder.image("frames/frame_000000.png") == still && folder.run(&format!("{film} -o -")).stdout == still.data
    );

    folder.ok(&format!("{film} -o a.webm"));
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-c:v", "libvpx-vp9", "-i"]).arg(folder.path("a.webm")).args("-f rawvideo -pix_fmt rgba -".split(' '));
    let played = ffmpeg.output().unwrap().stdout;
    assert_eq!(played.len(), still.data.len());
    let errors = played.chunks(4).zip(still.data.chunks(4)).map(|(a, b)| f64::from(a[3].abs_diff(b[3])));
    at_most(1.0, "mean error of alpha", [errors.sum::<f64>() / (160.0 * 120.0)]);

    for command in
        [format!("{film} -o a.mp4"), format!("{film} -o a.gif"), "render --background transparent -o a.jpg".into()]
    {
        folder.refuses(&command, "cannot be transparent");
    }
}
