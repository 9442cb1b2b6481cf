//! `daylit timelapse`

use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::{self, Path, PathBuf};

use chrono::{DateTime, Utc};

use super::draw_args::DrawArgs;
use super::scene_args::{SceneArgs, Subset};
use crate::error::invalid;
use crate::export::timelapse::{Destination, Existing, Timelapse};
use crate::export::video::VideoFormat;
use crate::media::{Disk, StillFormat};
use crate::scene::{Ease, Framer, Key, Keyframes, Scene};
use crate::world::{Series, Span, TimeSpec, check_range};
use crate::{Result, machine};

const DEFAULT_FPS: f64 = 30.0;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  daylit timelapse --from 2024-06-21 --to 2024-06-22 --step 10m -o day.mp4
  daylit timelapse --from 2024-01-01 --to 2025-01-01 --step 1d --view map -o year --resume
  daylit timelapse --from 2024-06-21 --to 2024-06-22 --day-length 1 --view sky --place Tokyo -o sky.webm
  daylit timelapse --scene far.png --to-scene near.png --frames 300 -o dive.mp4")]
pub(super) struct Args {
    /// A folder for frames; a .mp4, .webm or .gif file; or - for raw RGBA on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Time of the first frame
    #[arg(long, value_name = "TIME", required_unless_present = "to_scene")]
    from: Option<TimeSpec>,
    /// End of the range, which is left out
    #[arg(long, value_name = "TIME", required_unless_present = "to_scene")]
    to: Option<TimeSpec>,
    /// A scene or capture to move to from --scene; repeatable. The first and last scenes' times are the default range
    #[arg(long, value_name = "FILE", requires = "scene")]
    to_scene: Vec<PathBuf>,
    /// smooth starts and ends the move at rest, and linear does not [default: smooth]
    #[arg(long, value_name = "HOW", requires = "to_scene")]
    ease: Option<Ease>,
    /// Of the frames in a folder: png, jpg or exr [default: png]
    #[arg(long, value_name = "FORMAT", value_parser = frame_format)]
    frame_format: Option<StillFormat>,
    /// Time between frames: 90s, 10m, 1h30m, 7d, 1mo, 1y
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    step: Option<Span>,
    /// Divide the range into this many frames
    #[arg(long, value_name = "N", conflicts_with = "step", allow_hyphen_values = true)]
    frames: Option<usize>,
    /// Frames a second in a video; with the day cycle or --rate it gives the step [default: 30]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = frame_rate)]
    fps: Option<f64>,
    /// Draw only frames A up to but not including B, to share a folder between jobs
    #[arg(long, value_name = "A..B", allow_hyphen_values = true, value_parser = frame_range)]
    only: Option<Range<usize>>,
    /// Keep the folder's finished frames, and refuse those of another scene
    #[arg(long, conflicts_with_all = ["overwrite", "no_metadata"])]
    resume: bool,
    /// Delete the frames that the folder holds
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    draw: DrawArgs,
    #[command(flatten)]
    scene: SceneArgs<Timeless>,
}

struct Timeless;

impl Subset for Timeless {
    fn takes(key: &Key) -> bool {
        key.name != "time"
    }
}

fn frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|fps| (0.01..=1000.0).contains(fps)).ok_or("give a number from 0.01 to 1000")
}

fn frame_format(text: &str) -> Result<StillFormat, &'static str> {
    StillFormat::by_extension(Path::new(&format!("frame.{text}"))).ok_or("give png, jpg or exr")
}

fn frame_range(text: &str) -> Result<Range<usize>, &'static str> {
    let bound = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = text.split_once("..").and_then(|(start, end)| Some(bound(start, 0)?..bound(end, usize::MAX)?));
    range.filter(|range| !range.is_empty()).ok_or("write A..B with A less than B, such as 0..100 for the first hundred")
}

/// Whether a name ends as a format's does: `.ogv`, `.ts` or `.h264`, but not `.v2` or `2024.06.21`.
fn looks_like_a_file(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().as_encoded_bytes();
    let letters = ending.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    ending.iter().all(u8::is_ascii_alphanumeric) && matches!((ending.len(), letters), (2, 2) | (3..=5, 1..))
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let first = self.scene.load()?;
        let later = self.to_scene.iter().map(|file| Scene::load(Some(file), &self.scene.options, machine::local_zone));
        let scenes: Vec<_> = [Ok(first)].into_iter().chain(later).collect::<Result<_>>()?;
        let range = self.range(&scenes[0], &scenes[scenes.len() - 1])?;
        let job = Timelapse {
            times: self.times(&scenes[0], &range)?,
            keyframes: Keyframes::new(&scenes, range, self.ease.unwrap_or(Ease::Smooth), &Disk)?,
            framer: Framer::default(),
            only: self.only.clone(),
            has_metadata: !self.draw.no_metadata,
        };
        let scene_files: Vec<_> = self.scene.file.iter().chain(&self.to_scene).cloned().collect();
        let run = job.plan(self.destination()?, &scene_files)?;
        let bar = super::progress::bar(run.frames() as u64, "{pos}/{len} frames");
        run.draw(
            self.draw.adapter.as_deref(),
            |warnings| bar.suspend(|| machine::print_warnings(&warnings)),
            || {
                bar.inc(1);
                Ok(())
            },
        )
    }

    fn range(&self, first: &Scene, last: &Scene) -> Result<Range<DateTime<Utc>>> {
        let from = self.from.unwrap_or(first.time);
        if (self.only.is_some() || self.resume) && (from.is_relative() || self.to.unwrap_or(last.time).is_relative()) {
            return Err(invalid!("--only and --resume need the same frames on every run; give dates in place of now"));
        }
        let now = machine::now();
        let start = from.resolve(now, first.zone())?;
        let end =
            self.to.map_or_else(|| last.time.resolve(now, last.zone()), |to| to.resolve_end(now, first.zone()))?;
        // A move may take no time, and follows its scenes' own times even backwards.
        if self.to_scene.is_empty() || (end < start && self.from.or(self.to).is_some()) {
            check_range(start, end)?;
        }
        Ok(start..end)
    }

    fn has_spacing(&self) -> bool {
        self.step.is_some() || self.frames.is_some()
    }

    fn times(&self, scene: &Scene, &Range { start, end }: &Range<DateTime<Utc>>) -> Result<Series> {
        let has_rate = self.scene.options.has("rate");
        match (self.step, self.frames) {
            _ if has_rate && self.has_spacing() => {
                Err(invalid!("--rate has no effect with --step or --frames; leave one out"))
            }
            (_, Some(count)) => Series::between(start, end, count),
            _ if end <= start => {
                Err(invalid!("time does not run forwards in this film; give its length with --frames"))
            }
            (Some(step), _) => Series::by_step(start, end, step, scene.zone()),
            _ if has_rate || scene.rate != 1.0 || scene.day_cycle()?.is_some() => {
                // Rounded up to a nanosecond, so that whole steps never fall just short of the end and add a frame.
                let step = Span::from_seconds_f64(scene.rate() / self.fps.unwrap_or(DEFAULT_FPS) + 0.499e-9);
                Series::by_step(start, end, step, scene.zone())
            }
            _ => Err(invalid!("say how far apart the frames are, with --step 10m, --frames 100 or --day-length 1")),
        }
    }

    fn destination(&self) -> Result<Destination<'_>> {
        let path = self.output.as_path();
        let has_slash = path.to_string_lossy().ends_with(path::is_separator);
        let format = self.frame_format.unwrap_or(StillFormat::Png);
        let destination = match VideoFormat::by_extension(path).filter(|_| !has_slash) {
            Some(format) => Destination::Video(path, format, self.fps.unwrap_or(DEFAULT_FPS)),
            None if path == Path::new("-") && io::stdout().is_terminal() => {
                return Err(invalid!("raw pixels are not for a terminal; pipe them to a program or a file"));
            }
            None if path == Path::new("-") => Destination::Pipe,
            None if !path.is_dir() && (path.exists() || (!has_slash && looks_like_a_file(path))) => {
                return Err(invalid!(
                    "cannot write a time-lapse to {}; give a .mp4, .webm or .gif, a folder (end its name in /), \
                     or - to pipe the pixels to ffmpeg for another format",
                    path.display()
                ));
            }
            None if self.resume => Destination::Folder(path, format, Existing::Resume),
            None if self.overwrite => Destination::Folder(path, format, Existing::Overwrite),
            None => Destination::Folder(path, format, Existing::Refuse),
        };
        let is_video = matches!(destination, Destination::Video(..));
        let for_folders = [
            ("--only", self.only.is_some()),
            ("--frame-format", self.frame_format.is_some()),
            ("--resume", self.resume),
            ("--overwrite", self.overwrite),
            ("--no-metadata", self.draw.no_metadata),
        ];
        match for_folders.iter().find(|(_, is_given)| *is_given) {
            Some((name, _)) if !matches!(destination, Destination::Folder(..)) => {
                Err(invalid!("{name} has no effect here: it needs -o to be a folder"))
            }
            _ if self.fps.is_some() && self.has_spacing() && !is_video => {
                Err(invalid!("--fps has no effect here: it needs a video, or the day cycle in place of a step"))
            }
            _ => Ok(destination),
        }
    }
}
