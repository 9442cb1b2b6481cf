//! The window: scrub time, turn the Earth, capture frames and compare them, on a desktop or in a web page.
//!
//! Keys become an `Action`, which changes the plain `State`. The `Session` decides when there is work, and the `Stage`
//! does it: it lays out the interface, brings the `Picture` up to date, and presents the two if either has changed.
//! Whatever is slow is a `Task`, and whatever differs between the two hosts is in `host`.

mod action;
mod app;
mod comparison;
mod compositor;
mod errands;
mod framing;
mod gallery;
mod host;
mod pace;
mod picture;
mod pixels;
mod proof;
mod screen;
mod session;
mod share;
mod stage;
mod state;
mod studio;
mod supplies;
mod task;
mod ui;
mod window;

#[cfg(not(target_family = "wasm"))]
pub(crate) use host::{ICON, run};

use crate::{
    Result,
    scene::{Frame, Framer, Scene},
};
use std::{path::PathBuf, sync::LazyLock};

/// What the viewer needs besides a scene.
#[derive(Clone, Default)]
pub(crate) struct Options {
    pub(crate) paused: bool,
    /// The share of the screen that the scene's size is shrunk to fit in, unless it is to be kept.
    pub(crate) screen_share: Option<f64>,
    pub(crate) capture_dir: PathBuf,
    pub(crate) adapter: Option<String>,
    /// Whether captures carry their scene.
    pub(crate) metadata: bool,
}

/// As [`Frame::new`], with the host's files.
fn frame_of(scene: &Scene) -> Result<Frame> {
    static FRAMER: LazyLock<Framer> = LazyLock::new(|| Framer::new(host::files()));
    FRAMER.frame(scene)
}
