//! `daylit`, with no command: the viewer.

use super::{draw_args::DrawArgs, scene_args::SceneArgs};
use crate::{Result, error::invalid, viewer};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Open paused, even at the present time
    #[arg(long)]
    paused: bool,
    /// The folder that captures go into
    #[arg(long, value_name = "DIR", default_value = ".")]
    capture_dir: PathBuf,
    #[command(flatten)]
    draw: DrawArgs,
    #[command(flatten)]
    scene: SceneArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let Self { paused, capture_dir, draw: DrawArgs { adapter, no_metadata }, scene } = self;
        if let Some(file) = capture_dir.ancestors().find(|path| path.exists() && !path.is_dir()) {
            return Err(invalid!("--capture-dir: {} is a file; name a folder", file.display()));
        }
        // A capture's size is kept wherever it fits, so that the viewer shows the same pixels.
        let screen_share = (!scene.options.has("size")).then_some(if scene.file.is_some() { 1.0 } else { 0.8 });
        super::download::carry_on();
        viewer::run(
            &scene.load()?,
            viewer::Options { paused, screen_share, capture_dir, adapter, metadata: !no_metadata },
        )
    }
}
