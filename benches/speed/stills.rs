//! The command line: whole processes to a PNG, beside xplanet.

use crate::measure::{DAYLIT, race};
use daylit::media::{Image, decode};
use std::{fs, path::Path};

/// A time and a place drawn from `DAYLIT_SEED`, or with no seed the June solstice over 20°N 60°E.
fn subject() -> (String, f64, f64) {
    let Ok(seed) = std::env::var("DAYLIT_SEED") else { return ("20240621.120000".into(), 20.0, 60.0) };
    let mut state = seed.bytes().fold(1_u64, |state, byte| state.wrapping_mul(131).wrapping_add(byte.into()));
    let mut below = |limit: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % limit
    };
    let time = format!("{}{:02}{:02}.{:02}0000", 1990 + below(45), 1 + below(12), 1 + below(28), below(24));
    (time, below(141) as f64 - 70.0, below(360) as f64 - 180.0)
}

/// The same picture as a command for each program, less the size and the output.
fn commands() -> (String, String) {
    let (time, lat, lon) = subject();
    println!("{time} over {lat},{lon}");
    let xplanet = format!("xplanet -num_times 1 -date {time} -latitude {lat} -longitude {lon} -radius 45");
    (xplanet, format!("{DAYLIT} render --time {time} --place {lat},{lon}"))
}

/// `DAYLIT_MAP`, or else the built-in map, as a user's 5400x2700 file.
fn copy_map(to: &Path) {
    let built_in = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/maps/day-5400.jpg");
    fs::copy(std::env::var("DAYLIT_MAP").unwrap_or(built_in.into()), to).unwrap();
}

/// Our PNG's size over that of the same pixels through zlib at level 6 with adaptive filters.
fn size_over_zlib(path: &Path) -> f64 {
    let ours = fs::read(path).unwrap();
    let Image { width, height, data, .. } = decode(&ours, "ours").unwrap();
    let mut theirs = Vec::new();
    let mut encoder = png::Encoder::new(&mut theirs, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(6));
    encoder.write_header().unwrap().write_image_data(&data).unwrap();
    ours.len() as f64 / theirs.len() as f64
}

pub fn against_xplanet() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    copy_map(&folder.join("own.jpg"));
    fs::write(folder.join("own.cfg"), "[earth]\nmap=own.jpg\n").unwrap();
    let (xplanet, daylit) = commands();
    for (job, size, theirs, ours) in [
        ("globe", "1920x1080", "", ""),
        ("globe", "3840x2160", "", ""),
        ("own map", "3840x2160", "-config own.cfg", "--day-map own.jpg"),
        ("flat map", "1920x1080", "-projection rectangular", "--view map"),
        ("globe", "320x240", "", ""),
    ] {
        let [lambert, natural] =
            ["lambert", "natural"].map(|look| format!("{daylit} --size {size} {ours} --look {look} -o {look}.png"));
        let [theirs, ours @ ..] =
            race(folder, 7, [&format!("{xplanet} {theirs} -geometry {size} -output x.png"), &lambert, &natural]);
        println!("{job}, {size}: xplanet {theirs}");
        for (look, cost) in ["lambert", "natural"].into_iter().zip(ours) {
            let bytes = size_over_zlib(&folder.join(format!("{look}.png")));
            println!("    {look} {cost}  {:5.2} times as fast; PNG {bytes:.2} times zlib 6", theirs.ms / cost.ms);
        }
    }
    let cold = format!("rm -rf cache; MESA_SHADER_CACHE_DIR=cache {daylit} -o x.png");
    let [warm, cold] = race(folder, 5, [&format!("{daylit} -o x.png"), &cold]);
    println!("with no shader cache: {cold}, {:.2} times a warm run", cold.ms / warm.ms);
}

/// Time against pixels, and memory at the limits.
pub fn scaling() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, (_, daylit)) = (scratch.path(), commands());
    for size in ["1920x1080", "6072x3415", "19200x10800", "32768x16384"] {
        let [lambert, natural] =
            ["lambert", "natural"].map(|look| format!("{daylit} --size {size} --look {look} -o x.png"));
        let [lambert, natural] = race(folder, 1, [&lambert, &natural]);
        println!("{size:>11}: lambert {lambert}, natural {natural}");
    }
    let make = format!("{daylit} --view map --look lambert --ambient 1 --size 21600x10800 -o big.jpg");
    let [_, whole, close] = race(
        folder,
        1,
        [
            &make,
            &format!("{daylit} --day-map big.jpg -o x.png"),
            &format!("{daylit} --day-map big.jpg --zoom 8 -o x.png"),
        ],
    );
    println!("a 21600x10800 map: {whole}; at zoom 8: {close}");
}
