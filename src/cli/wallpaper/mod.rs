//! `daylit wallpaper`

mod desktop;
mod macos;
mod monitor;
mod program;
#[cfg(target_os = "linux")]
mod session;
mod span;
mod wall;
#[cfg(all(unix, not(target_os = "macos")))]
mod wayland;
#[cfg(windows)]
mod windows;
mod x11;
mod xfce;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use clap::builder::{OsStringValueParser, TypedValueParser};

use self::desktop::Desktop;
use self::monitor::Monitor;
use self::program::Setter;
use self::wall::{Files, Wall};
use super::scene_args::SceneArgs;
use crate::error::invalid;
use crate::render::AdapterChoice;
use crate::scene::{Frame, Scene, Size};
use crate::world::{Span, TimeSpec};
use crate::{Error, Result, machine};

/// Sleep stops while a laptop is suspended, so the clock is read at least this often.
const LONGEST_NAP_S: f64 = 10.0;

#[derive(clap::Args)]
#[command(after_help = "\
The size is each monitor's unless --size is given. Prints the path of the picture that it replaced.

Examples:
  daylit wallpaper --place Lisbon
  daylit wallpaper --view map --show cities --screens span --every 5m
  daylit wallpaper --on HDMI-A-1=sky.toml
  daylit wallpaper --set-with 'hyprctl hyprpaper wallpaper {monitor},{file}'")]
pub(super) struct Args {
    /// Keep running, and draw a new picture this often, following the clock and the monitors
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    every: Option<Span>,
    /// What several monitors show [default: each]
    #[arg(long, value_name = "HOW", ignore_case = true)]
    screens: Option<Screens>,
    /// A scene or capture for one monitor, whose keys go over the other options; repeatable
    #[arg(long, value_name = "NAME=FILE", value_parser = OsStringValueParser::new().try_map(name_and_file))]
    on: Vec<(String, PathBuf)>,
    /// Set the background with this command, run with no shell for each {monitor} and its {file}, or once with a
    /// picture of the whole {layout}
    #[arg(long, value_name = "COMMAND")]
    set_with: Option<Setter>,
    /// Marks one round of `--every`
    #[arg(long, hide = true)]
    once: bool,
    /// Part of the name of one of `daylit adapters`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    #[command(flatten)]
    scene: SceneArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Screens {
    /// A picture for each monitor's own size and rotation
    Each,
    /// One picture across their layout
    Span,
}

fn name_and_file(text: OsString) -> Result<(String, PathBuf)> {
    let mut parts = text.as_encoded_bytes().splitn(2, |&byte| byte == b'=');
    let (Some(name @ [_, ..]), Some(file @ [_, ..])) = (parts.next(), parts.next()) else {
        return Err(invalid!("give a monitor's name and a scene, as in HDMI-A-1=sky.toml"));
    };
    // SAFETY: these are an `OsStr`'s bytes from just after an ASCII character.
    let file = unsafe { OsStr::from_encoded_bytes_unchecked(file) };
    Ok((String::from_utf8_lossy(name).into_owned(), file.into()))
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        if let Some(every) = self.every.filter(|_| !self.once) {
            return repeat(every.seconds());
        }
        #[cfg(target_os = "linux")]
        session::join()?;
        let desktop = self.set_with.clone().map_or_else(Desktop::find, |setter| Ok(Desktop::Other(setter)))?;
        let scene = self.scene.load()?;
        let mut monitors = self.monitors(&scene);
        if desktop.takes_layout() {
            wall::share_a_scale(&mut monitors);
        }
        let frames = self.frames(&scene, &monitors)?;

        let mut showing = desktop.picture(&monitors);
        // Not a cache, because the desktop reads the picture again at each login.
        let files = Files::other_than(&mut showing, &machine::data_folder()?.join("daylit"));
        // A picture every few minutes is no reason to wake a laptop's discrete card.
        let adapter = AdapterChoice { name: self.adapter.as_deref(), power: wgpu::PowerPreference::LowPower };
        desktop.show(&Wall::draw(monitors.into_iter().zip(frames).collect(), adapter, files)?)?;
        showing.map_or(Ok(()), |path| super::print(&format!("{}\n", path.display())))
    }

    /// The size that holds whatever the monitor: the command line's, or the scene file's for a plain single picture.
    fn fixed_size(&self, scene: &Scene) -> Option<Size> {
        let is_plain = self.every.is_none() && self.screens.is_none();
        (self.scene.options.has("size") || is_plain && scene.size != Scene::default().size).then_some(scene.size)
    }

    /// The monitors, or else one of the scene's size.
    fn monitors(&self, scene: &Scene) -> Vec<Monitor> {
        let cause = match Monitor::all() {
            Ok(monitors) if !monitors.is_empty() => return monitors,
            Ok(_) => String::new(),
            Err(cause) => format!(": {cause}"),
        };
        if self.fixed_size(scene).is_none() {
            machine::warn(&format!("cannot find the screen's size, so drawing {}; give --size{cause}", scene.size));
        }
        vec![Monitor::supposed(scene.size)]
    }

    /// What each monitor shows.
    fn frames(&self, common: &Scene, monitors: &[Monitor]) -> Result<Vec<Frame>> {
        let has_size = self.scene.options.has("size");
        let own_scenes = self.own_scenes(common, monitors)?;
        let own_scene = |monitor: &Monitor| own_scenes.iter().find(|(name, _)| *name == monitor.name);
        let spanned: Vec<_> = monitors.iter().filter(|monitor| own_scene(monitor).is_none()).collect();
        let is_spanning = self.screens == Some(Screens::Span) && spanned.len() > 1;
        if is_spanning && has_size {
            return Err(invalid!("--size has no effect here: under --screens span the monitors' layout sets it"));
        }
        let now = machine::now();
        let frame = |monitor: &Monitor| {
            let own = own_scene(monitor).map(|(_, scene)| scene);
            let mut scene = own.unwrap_or(common).clone();
            scene.size = self.fixed_size(common).filter(|_| has_size || own.is_none()).unwrap_or(monitor.pixels);
            if self.scene.options.has("time") {
                scene.time = common.time;
            } else if self.every.is_some() && !scene.time.is_relative() {
                scene.time = TimeSpec::NOW;
            }
            let mut scene = scene.resolve(now)?;
            if self.once {
                super::download::make_do(&mut scene)?;
            }
            if is_spanning && own.is_none() { span::part(&scene, monitor, &spanned) } else { Frame::new(&scene) }
        };
        monitors.iter().map(frame).collect()
    }

    /// The scenes of `--on`, by their monitors' names.
    fn own_scenes(&self, common: &Scene, monitors: &[Monitor]) -> Result<Vec<(&str, Scene)>> {
        let names: Vec<_> = monitors.iter().map(|monitor| monitor.name.as_str()).collect();
        let mut scenes = Vec::new();
        for (name, file) in &self.on {
            if scenes.iter().any(|(other, _)| other == name) {
                return Err(invalid!("--on names {name} twice"));
            }
            scenes.push((name.as_str(), common.clone().overridden_by(file, machine::local_zone)?));
            if !names.contains(&name.as_str()) {
                let others =
                    if names == [""] { "none was found".into() } else { format!("there is {}", names.join(", ")) };
                let absent = invalid!("--on: no monitor is named {name}; {others}");
                // It may be plugged in by a later round.
                if self.every.is_none() {
                    return Err(absent);
                }
                machine::warn(&absent.to_string());
            }
        }
        Ok(scenes)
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
