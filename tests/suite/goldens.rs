//! Pictures that must not change unnoticed. Each is a capture, and so holds its own scene.
//!
//! After a change that is meant, look at the heat maps and rewrite them with `DAYLIT_BLESS=1 cargo test goldens`.

use crate::support::{Folder, at_most, succeeds};
use daylit::export::compare;
use std::fs;

#[test]
fn every_golden_picture_is_drawn_again_by_both_real_time_pipelines_in_silence_with_an_empty_environment() {
    let folder = Folder::new();
    let goldens: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/golden")).unwrap().collect();
    assert!(goldens.len() >= 10);
    for path in goldens.into_iter().map(|entry| entry.unwrap().path()) {
        fs::copy(&path, folder.path("golden.png")).unwrap();
        if std::env::var_os("DAYLIT_BLESS").is_some() {
            folder.render("--scene golden.png");
            fs::copy(folder.path("rendered.png"), path).unwrap();
            continue;
        }
        let golden = folder.image("golden.png");
        let flips = ["raster", "compute"].map(|pipeline| {
            succeeds(
                &mut folder.bare_command(&format!("render --scene golden.png --pipeline {pipeline} -o again.png")),
            );
            compare(&golden, &folder.image("again.png")).unwrap().flip_mean
        });
        at_most(0.015, &format!("FLIP from {}", path.file_name().unwrap().display()), flips);
    }
}

#[test]
fn the_adapter_passes_its_own_check() {
    let report = Folder::new().ok("adapters --check");
    for start in ["raster     ok ", "compute    ok ", "reference  ok ", "verdict    ok"] {
        assert!(report.lines().any(|line| line.starts_with(start)), "{report}");
    }
    assert_eq!(report.matches(" ms for ").count(), 3);
}
