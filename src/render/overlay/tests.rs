//! A frame depends on its scene alone, in whatever tiles and after whatever else it is drawn.

use super::{ink::Ink, lettering::Lettering};
use crate::{
    render::{
        Gpu, Renderer, Target, Tile,
        tests::{floats, frame},
    },
    scene::{Frame, Size},
};

const LAYERS: &str = "show = 'grid,circles,borders,terminator,twilight,subsolar,cities,sunpath,analemma,clock,readout'";

fn marked(folder: &tempfile::TempDir, markers: &str, options: &str) -> Frame {
    let path = folder.path().join(format!("{:x}", crc32fast::hash(markers.as_bytes())));
    std::fs::write(&path, markers).unwrap();
    frame(&format!("look = 'lambert'\nexposure = -16\nview = 'map'\nmarkers = ['{}']\n{options}", path.display()))
}

fn draw(renderer: &mut Renderer, frame: &Frame, tile: Tile, linear: bool) -> Vec<u8> {
    let target = Target::new(renderer.gpu(), tile.size, linear);
    renderer.prepare(frame).unwrap();
    renderer.draw(frame, tile, &target).unwrap();
    target.read(renderer.gpu()).unwrap()
}

#[test]
fn tiles_join_without_a_seam_even_at_the_far_edge_of_the_largest_frame() {
    let (folder, mut renderer) = (tempfile::tempdir().unwrap(), Renderer::new(&Gpu::open(None).unwrap()));
    for (size, x, y) in [("400x300", 0, 0), ("32768x16384", 32_368, 8000)] {
        let frame = marked(&folder, "0 179.5 \"Across the seam\"", &format!("{LAYERS}\nsize = '{size}'"));
        let tile = |left: u32, top: u32, width, height| Tile { x: x + left, y: y + top, size: Size { width, height } };
        let whole = draw(&mut renderer, &frame, tile(0, 0, 400, 300), false);
        let part = draw(&mut renderer, &frame, tile(123, 77, 250, 151), false);
        let same_part: Vec<u8> =
            whole.chunks(1600).skip(77).take(151).flat_map(|row| &row[492..1492]).copied().collect();
        assert!(part == same_part && part.chunks(4).filter(|pixel| pixel[0] > 99).count() > 500, "{size}");
        assert!(whole.chunks(4).all(|pixel| pixel[3] == 255));
    }
}

#[test]
fn earlier_frames_leave_no_trace() {
    let (folder, gpu) = (tempfile::tempdir().unwrap(), Gpu::open(None).unwrap());
    let options = format!("{LAYERS}\nsize = '640x320'");
    let wanted = marked(&folder, "0 0 \"東京 直 São Paulo\"", &options);
    let tile = Tile::whole(wanted.scene.size);
    let mut used = Renderer::new(&gpu);
    draw(&mut used, &marked(&folder, "9 9 \"서울 東京 直 这\"", &options), tile, false);
    assert!(draw(&mut used, &wanted, tile, false) == draw(&mut Renderer::new(&gpu), &wanted, tile, false));
    let bare = frame("look = 'lambert'\nexposure = -16\nview = 'map'\nsize = '640x320'");
    assert!(draw(&mut used, &bare, tile, false).chunks(4).all(|pixel| pixel == [0, 0, 0, 255]));
}

#[test]
fn a_linear_target_gets_linear_light() {
    let (folder, mut renderer) = (tempfile::tempdir().unwrap(), Renderer::new(&Gpu::open(None).unwrap()));
    let frame = marked(&folder, "lat,lon,color,symbolsize\n0,0,#ffbc00,50", "size = '1x1'");
    let pixel = floats(&draw(&mut renderer, &frame, Tile::whole(frame.scene.size), true));
    assert!(pixel.iter().zip([1.0, 0.5029, 0.0, 1.0]).all(|(a, b)| (a - b).abs() < 1e-3), "{pixel:?}");
}

#[test]
fn a_text_is_the_same_after_another_languages_font_and_a_full_atlas() {
    let picture = |lettering: &mut Lettering| lettering.set("東京 直 São", 128.0).picture(Ink::text([255; 3], 128.0));
    let (expected, mut used) = (picture(&mut Lettering::default()), Lettering::default());
    for first in ('一'..).step_by(100).take(15) {
        used.set(&['서'].into_iter().chain(first..).take(100).collect::<String>(), 128.0);
        assert_eq!(picture(&mut used), expected);
    }
}
