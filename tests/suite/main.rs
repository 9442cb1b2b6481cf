//! daylit as its users meet it: the program, and the library's public API.

mod astronomy;
mod compare;
#[cfg(target_os = "linux")]
mod desktop;
mod games;
mod images;
mod markers;
mod numbers;
mod overlays;
mod scenes;
mod spellings;
mod support;
#[cfg(target_os = "linux")]
mod timelapse;
#[cfg(target_os = "linux")]
mod viewer;
#[cfg(target_os = "linux")]
mod wallpaper;
