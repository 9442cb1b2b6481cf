//! `daylit`, with no command: the viewer.

use super::{draw_args::DrawArgs, scene_args::SceneArgs};
use crate::{Result, error::invalid, viewer};
use clap::CommandFactory;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A capture or a scene file to open, as with --scene
    #[arg(value_name = "FILE", conflicts_with = "scene", value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,
    /// Open paused, even at the present time
    #[arg(long)]
    paused: bool,
    /// The folder that captures and films go into
    #[arg(long, value_name = "DIR", default_value = ".")]
    capture_dir: PathBuf,
    #[command(flatten)]
    draw: DrawArgs,
    #[command(flatten)]
    scene: SceneArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let Self { file, paused, capture_dir, draw: DrawArgs { adapter, no_metadata }, mut scene } = self;
        if let Some(file) = file {
            check_not_a_command(&file)?;
            scene.file = Some(file);
        }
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

/// A bare word that names no file was more likely meant as a command.
fn check_not_a_command(file: &Path) -> Result<()> {
    let word = file.to_string_lossy();
    if file.exists() || word.contains(['.', '/', '\\']) {
        return Ok(());
    }
    let program = super::Cli::command();
    let names = program.get_subcommands().map(clap::Command::get_name);
    let nearest = names.min_by_key(|name| strsim::damerau_levenshtein(name, &word)).unwrap_or_default();
    Err(invalid!("there is no command or file '{word}'; the nearest command is '{nearest}', and it goes first"))
}
