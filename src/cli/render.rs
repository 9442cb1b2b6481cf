//! `daylit render`

use super::{draw_args::DrawArgs, scene_args::SceneArgs};
use crate::{
    Result,
    export::save_still,
    machine,
    media::{AtomicFile, StillFormat},
    render::Renderer,
    scene::{Frame, Pipeline},
};
use indicatif::ProgressBar;
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  daylit render -o now.png
  daylit render --time '2024-06-21 19:00' --place Tokyo --size 3840x2160 -o dusk.jpg
  daylit render --scene capture.png --look lambert -o plain.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A .png, .jpg or linear .exr file, or - for PNG on standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    draw: DrawArgs,
    #[command(flatten)]
    scene: SceneArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let frame = Frame::new(&self.scene.load()?.resolve(machine::now())?)?;
        StillFormat::of(&self.output)?.check_alpha(frame.scene.background.alpha(), &self.output)?;
        AtomicFile::check_not_input(&self.output, frame.scene.inputs().iter().chain(&self.scene.file))?;
        let mut renderer = Renderer::open(self.draw.adapter.as_deref(), &frame)?;
        AtomicFile::check_not_input(&self.output, frame.scene.marker_images())?;
        machine::print_warnings(&renderer.take_warnings());

        let size = frame.scene.size;
        let is_slow = frame.scene.pipeline == Pipeline::Reference || size.width * size.height > 50_000_000;
        let bar = if is_slow { super::progress::bar(1000, "{percent}%") } else { ProgressBar::hidden() };
        let progress = |share: f64| bar.set_position((share * 1000.0) as u64);
        save_still(&mut renderer, &frame, &self.output, !self.draw.no_metadata, progress)
    }
}
