//! `daylit scene`

use super::scene_args::SceneArgs;
use crate::{Result, machine};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  daylit scene --place Oslo --view sky > oslo.toml
  daylit scene --scene capture.png")]
pub(super) struct Args {
    #[command(flatten)]
    scene: SceneArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let scene = self.scene.load()?;
        // `now` stays `now`, but a time that cannot be is still an error.
        scene.resolve(machine::now())?;
        super::print(&scene.to_toml())
    }
}
