//! daylit as its users meet it: the program, and the library's public API.

mod altitude;
mod astronomy;
mod backgrounds;
mod captures;
mod compare;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod downloads;
mod drivers;
mod eclipses;
mod embedding;
#[cfg(target_os = "linux")]
mod films;
mod games;
mod goldens;
mod images;
#[cfg(target_os = "linux")]
mod install;
mod lambert;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod manual;
mod maps;
mod markers;
mod natural;
mod night_sky;
mod numbers;
mod overlays;
mod pieces;
mod projections;
mod properties;
mod satellites;
mod scenes;
mod sky;
mod spellings;
mod studio;
mod support;
#[cfg(target_os = "linux")]
mod sway;
#[cfg(target_os = "linux")]
mod timelapse;
#[cfg(target_os = "linux")]
mod viewer;
#[cfg(target_os = "linux")]
mod wallpaper;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(windows)]
mod windows;
