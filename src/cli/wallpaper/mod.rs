//! `daylit wallpaper`

mod desktop;
mod screen;
#[cfg(target_os = "linux")]
mod session;
mod x11;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use self::desktop::Desktop;
use super::scene_args::SceneArgs;
use crate::error::invalid;
use crate::export::save_still;
use crate::media::{AtomicFile, create_folder};
use crate::render::{AdapterChoice, Renderer};
use crate::scene::{Frame, Scene};
use crate::world::Span;
use crate::{Error, Result, machine};

/// Sleep stops while a laptop is suspended, so the clock is read at least this often.
const LONGEST_NAP_S: f64 = 10.0;

#[derive(clap::Args)]
#[command(after_help = "\
The size is the screen's unless --size is given. Prints the path of the picture that it replaced.

Examples:
  daylit wallpaper --place Lisbon
  daylit wallpaper --view map --show cities --every 5m")]
pub(super) struct Args {
    /// Keep running, and draw a new picture this often
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    every: Option<Span>,
    /// Marks one round of `--every`
    #[arg(long, hide = true)]
    once: bool,
    /// Part of the name of one of `daylit adapters`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    #[command(flatten)]
    scene: SceneArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        if let Some(every) = self.every.filter(|_| !self.once) {
            return repeat(every.seconds());
        }
        #[cfg(target_os = "linux")]
        session::join()?;
        // Not a cache, because the desktop reads the picture again at each login.
        let replaced = self.update(Desktop::find()?, &machine::data_folder()?.join("daylit"))?;
        replaced.map_or(Ok(()), |path| super::print(&format!("{}\n", path.display())))
    }

    /// Draws the scene and shows it. Returns the picture that was showing.
    fn update(&self, desktop: Desktop, folder: &Path) -> Result<Option<PathBuf>> {
        let mut scene = self.scene.load()?.resolve(machine::now())?;
        if !self.scene.options.has("size") && scene.size == Scene::default().size {
            match screen::size() {
                Some(size) => scene.size = size,
                None => {
                    machine::warn(&format!("cannot find the screen's size, so drawing {}; give --size", scene.size))
                }
            }
        }
        if self.once {
            super::download::make_do(&mut scene)?;
        }
        let frame = Frame::new(&scene)?;

        // Desktops cache by file name, so the new picture goes to the file that is not showing.
        let files = ["wallpaper-a.png", "wallpaper-b.png"].map(|name| folder.join(name));
        let newest = || files.iter().filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file))).max();
        let showing = desktop.picture().or_else(|| Some(newest()?.1.clone()));
        let file = &files[usize::from(showing.as_ref() == Some(&files[0]))];
        AtomicFile::check_not_input(file, scene.inputs().into_iter().chain(scene.marker_images()))?;

        // A picture every few minutes is no reason to wake a laptop's discrete card.
        let adapter = AdapterChoice { name: self.adapter.as_deref(), power: wgpu::PowerPreference::LowPower };
        let mut renderer = Renderer::open(adapter, &frame)?;
        machine::print_warnings(&renderer.take_warnings());
        create_folder(folder)?;
        save_still(&mut renderer, &frame, file, false, drop)?;
        desktop.show(file)?;
        Ok(showing)
    }
}

/// Each picture is a process of its own, which reads every file afresh, meets the present screen and session, and
/// holds no memory or device in between.
fn repeat(seconds: f64) -> Result<()> {
    if seconds < 1.0 {
        return Err(invalid!("--every must be at least 1s"));
    }
    let mut once = this_command()?;
    once.arg("--once");
    let mut has_picture = false;
    loop {
        let started = machine::now();
        match once.status().map_err(Error::io("start daylit again"))?.success() {
            true => has_picture = true,
            false if has_picture => machine::warn("keeping the last picture"),
            false => return Err(Error::System("stopping, because the first picture failed".into())),
        }
        // A clock that is set back ends the wait too.
        let waited = || Some((machine::now() - started).as_seconds_f64()).filter(|time| (0.0..seconds).contains(time));
        while let Some(waited) = waited() {
            thread::sleep(Duration::from_secs_f64((seconds - waited).min(LONGEST_NAP_S)));
        }
    }
}

/// This program with the arguments that it was given.
fn this_command() -> Result<Command> {
    let mut command = Command::new(env::current_exe().map_err(Error::io("find daylit's own file"))?);
    command.args(env::args_os().skip(1));
    Ok(command)
}

/// An environment variable, unless it is empty.
fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
