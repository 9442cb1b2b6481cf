//! Times daylit as users call it, beside other programs where they do the same job. Ratios come from one run.
//!
//! `cargo bench` runs every group, and `cargo bench -- NAME...` those named.

mod frames;
mod library;
mod measure;
mod motion;
mod numbers;
mod overlays;
mod stills;
#[cfg(target_os = "linux")]
mod viewer;

const GROUPS: &[(&str, fn())] = &[
    ("stills", stills::against_xplanet),
    ("stages", library::stages),
    ("passes", library::passes),
    ("scaling", stills::scaling),
    ("numbers", numbers::run),
    ("overlays", overlays::run),
    ("timelapse", frames::timelapse),
    ("moves", motion::moves),
    ("satellites", motion::satellites),
    ("compare", frames::compare),
    ("png", frames::png),
    #[cfg(target_os = "linux")]
    ("viewer", viewer::run),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, group) in GROUPS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name)) {
        println!("\n## {name}");
        group();
    }
}
