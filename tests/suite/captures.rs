//! What `render` writes, and getting the same frame back from it.

use crate::{
    studio::{Pixels, paint_map},
    support::{Folder, at_most},
};
use daylit::{
    media::png_text,
    scene::{METADATA_KEY, Scene},
};
use std::fs;

fn text(folder: &Folder, name: &str, key: &str) -> Option<String> {
    png_text(&fs::read(folder.path(name)).unwrap(), key).unwrap()
}

#[test]
fn a_capture_of_now_gives_the_same_file_again() {
    let folder = Folder::new();
    for options in [
        "",
        "--place 東京 --view sky --day-length 5 --sun-model region --sun-hour 17",
        "--projection robinson --look lambert --show grid,clock --tz local",
        "--pipeline reference --samples 2",
    ] {
        folder.ok(&format!("render --size 160x90 {options} -o first.png"));
        folder.ok("render --scene first.png -o second.png");
        assert!(fs::read(folder.path("first.png")).unwrap() == folder.run("render --scene second.png -o -").stdout);
        let scene: toml::Table = text(&folder, "first.png", METADATA_KEY).unwrap().parse().unwrap();
        chrono::DateTime::parse_from_rfc3339(scene["time"].as_str().unwrap()).unwrap();
        assert!(
            scene["format"].as_integer() == Some(1) && Scene::keys().iter().all(|key| scene.contains_key(&key.name))
        );
        assert_eq!(scene["place"].as_str() == Some("none"), !options.contains("--place"));
    }
    assert_eq!(text(&folder, "first.png", "daylit.version").unwrap(), env!("CARGO_PKG_VERSION"));
    assert!(folder.ok("adapters").contains(&text(&folder, "first.png", "daylit.adapter").unwrap()));
}

#[test]
fn without_metadata_a_picture_has_no_scene() {
    let folder = Folder::new();
    folder.ok("render --size 16x16 --place Oslo --no-metadata -o bare.png");
    folder.ok("render --size 16x16 --place Oslo -o bare.JPG");
    for name in ["bare.png", "bare.JPG"] {
        assert!(!fs::read(folder.path(name)).unwrap().windows(4).any(|bytes| bytes == b"Oslo"));
        folder.refuses(&format!("scene --scene {name}"), "carries no scene");
    }
}

#[test]
fn a_capture_knows_the_users_files_by_base_name_and_checksum() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("private")).unwrap();
    fs::create_dir_all(folder.path("shots")).unwrap();
    let map = folder.path("private/map.png");
    paint_map(64, |point| point.abs()).save(&map).unwrap();
    folder.ok(&format!("render --size 64x64 --day-map '{}' -o shots/a.png", map.display()));
    assert!(!text(&folder, "shots/a.png", METADATA_KEY).unwrap().contains("private"));

    let (again, first) = ("--scene shots/a.png", folder.image("shots/a.png"));
    folder.refuses(&format!("render {again} -o b.png"), "map.png is missing; supply it with --day-map");
    assert_eq!(folder.render(&format!("{again} --day-map private/map.png")), first);
    for place in ["shots/map.png", "map.png"] {
        fs::copy(&map, folder.path(place)).unwrap();
        assert_eq!(folder.render(again), first);
        paint_map(64, |point| point * point).save(&folder.path(place)).unwrap();
        folder.refuses(&format!("render {again} -o b.png"), "has changed since the capture; supply it with --day-map");
    }
}

#[test]
fn an_output_that_is_also_an_input_is_refused() {
    let folder = Folder::new();
    folder.ok("render --size 16x16 -o a.png");
    folder.write("marks", "0 0 image=a.png");
    let before = fs::read(folder.path("a.png")).unwrap();
    for input in ["--scene a.png", "--day-map ./a.png", "--markers marks"] {
        folder.refuses(&format!("render {input} -o a.png"), "input");
    }
    assert!(fs::read(folder.path("a.png")).unwrap() == before);
}

#[test]
fn a_frame_drawn_in_bands_and_tiles_has_no_seam() {
    let folder = Folder::new();
    let map = paint_map(512, |point| 0.5 + 0.4 * point);
    map.save(&folder.path("smooth.png")).unwrap();
    let wide =
        folder.render("--view map --size 32768x130 --time 2024-06-21 --look lambert --day-map smooth.png --ambient 1");
    let light = |lat: f64, lon: f64| crate::studio::encode(0.5 + 0.4 * crate::studio::unit(lat, lon));
    let error = |&(at, shown): &(glam::DVec2, glam::DVec3)| {
        (shown - light(90.0 - at.y * 180.0 / 130.0, at.x * 360.0 / 32_768.0 - 180.0)).abs().max_element()
    };
    at_most(1.5, "8-bit steps from the map", Pixels::of(&wide).0.iter().map(error));
}

/// These two files are never rewritten: every later release must open them.
#[test]
fn a_format_1_scene_and_capture_open_whole() {
    let folder = Folder::new();
    let stored = include_str!("../data/format-1/scene.toml");
    folder.write("scene.toml", stored);
    folder.write("capture.png", include_bytes!("../data/format-1/capture.png"));
    folder.write("places.csv", include_bytes!("../data/format-1/places.csv"));
    let recorded = text(&folder, "capture.png", METADATA_KEY).unwrap();
    for (name, stored) in [("scene.toml", stored), ("capture.png", &recorded)] {
        let opened: toml::Table = folder.ok(&format!("scene --scene {name}")).parse().unwrap();
        for (key, value) in stored.parse::<toml::Table>().unwrap().iter().filter(|(key, _)| *key != "checksums") {
            assert_eq!(&opened[key], value, "{name}: {key}");
        }
        folder.render(&format!("--scene {name}"));
    }
    folder.ok("compare capture.png rendered.png --max-flip 0.02");
}
