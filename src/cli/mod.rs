//! The command line: one file for each command.

mod adapters;
mod almanac;
mod compare;
mod download;
mod draw_args;
mod events;
mod install;
mod process;
mod progress;
mod render;
mod rows;
mod scene;
mod scene_args;
mod sun;
mod timelapse;
mod view;
mod wallpaper;

use crate::{Error, Result};
use clap::{Parser, Subcommand};
use std::{
    io::{self, ErrorKind, Write},
    process::ExitCode,
};

/// The Earth as the Sun lights it at any moment. With no command, opens the viewer.
#[derive(Parser)]
#[command(name = "daylit", version, args_conflicts_with_subcommands = true, max_term_width = 120)]
#[command(after_help = "The exit status is 0 for success, 1 for frames that differ and 2 for an error.

Examples:
  daylit
  daylit --view sky --place Tokyo --day-length 10
  daylit --scene capture.png
  daylit render --time 2024-04-08T18:18Z --place Dallas -o eclipse.png")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Draw one frame to a file, with no display
    Render(render::Args),
    /// Draw a range of times as frames, a video or raw pixels
    Timelapse(timelapse::Args),
    /// Set the desktop background, once or again and again
    Wallpaper(wallpaper::Args),
    /// Measure how two frames, or two folders of frames, differ
    Compare(compare::Args),
    /// Print the effective scene as TOML
    Scene(scene::Args),
    /// List the graphics adapters, best first, or check one
    Adapters(adapters::Args),
    /// Show or empty the cache of downloads
    Cache(download::Args),
    /// Print the Sun's direction and colour, at one time or as a series
    Sun(sun::Args),
    /// Print or plot a place's sunrises, twilights and Moon times
    Almanac(almanac::Args),
    /// List equinoxes, solstices, Moon phases and eclipses
    Events(events::Args),
    #[command(flatten)]
    Install(install::Command),
}

/// Runs the program. The status is 0 for success, 1 for frames that differ and 2 for an error.
pub fn run() -> ExitCode {
    process::brief_drivers();
    crate::world::Zone::prefer_rules(crate::machine::newer_zone_rules);
    match dispatch(Cli::parse()) {
        Ok(status) => status,
        // The reader has seen enough, as with `| head`.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(2)
        }
    }
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    let Some(command) = cli.command else { return cli.view.run().map(|()| ExitCode::SUCCESS) };
    match command {
        Command::Compare(args) => return args.run(),
        Command::Render(args) => args.run()?,
        Command::Timelapse(args) => args.run()?,
        Command::Wallpaper(args) => args.run()?,
        Command::Adapters(args) => return args.run(),
        Command::Scene(args) => args.run()?,
        Command::Cache(args) => args.run()?,
        Command::Sun(args) => args.run()?,
        Command::Almanac(args) => args.run()?,
        Command::Events(args) => args.run()?,
        Command::Install(command) => command.run()?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes to standard output, without the panic that `print!` gives on a closed pipe.
fn print(text: &str) -> Result<()> {
    io::stdout().write_all(text.as_bytes()).map_err(Error::io("write to standard output"))
}
