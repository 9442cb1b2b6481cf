//! A scene, or a move through several, at a series of times: frames in a folder, a video, or raw pixels.

mod claim;
mod folder;
mod strobe;

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use chrono::Datelike;

pub(crate) use self::folder::Existing;
use self::folder::FrameFolder;
use super::bands::{Band, draw_bands};
use super::still::describe;
use super::video::{Video, VideoFormat};
use crate::Result;
use crate::error::invalid;
use crate::media::{Alpha, AtomicFile, Disk, StillFormat, StillWriter};
use crate::render::{Input, Renderer};
use crate::scene::{Checksums, Frame, Framer, Keyframes, Scene, download_film};
use crate::world::Series;

const MAX_FRAMES: usize = 1_000_000;

/// What to draw.
pub(crate) struct Timelapse {
    pub keyframes: Keyframes,
    pub framer: Framer,
    pub times: Series,
    /// This run's share of the frames.
    pub only: Option<Range<usize>>,
    pub has_metadata: bool,
}

/// Where the frames go.
pub(crate) enum Destination<'a> {
    Folder(&'a Path, StillFormat, Existing),
    /// With its frames per second.
    Video(&'a Path, VideoFormat, f64),
    /// Standard output.
    Pipe,
}

/// A time-lapse that has been checked and can start.
pub(crate) struct Run {
    job: Timelapse,
    /// Frames that are already there.
    finished: BTreeSet<usize>,
    sink: Sink,
}

enum Sink {
    Folder(FrameFolder),
    Video(Video),
    Pipe(AtomicFile),
}

impl Timelapse {
    /// Finds all that can be wrong before any drawing, and changes no frame or video. `scene_files` count as inputs.
    pub fn plan(self, destination: Destination, scene_files: &[PathBuf]) -> Result<Run> {
        let count = self.times.len();
        if count > MAX_FRAMES {
            return Err(invalid!(
                "that is {count} frames, over the limit of 1,000,000; take a longer step or a shorter range"
            ));
        }
        if self.numbers().is_empty() {
            return Err(invalid!("--only starts past the end: this time-lapse has {count} frames, counted from 0"));
        }
        let scene = self.keyframes.first();
        download_film(self.numbers().map(|number| self.framer.frame(&self.scene(number)?)), &Disk)?;
        let mut inputs = self.checked_inputs()?;
        inputs.extend(scene.marker_images());
        inputs.extend(scene_files.iter().cloned());
        let mut finished = BTreeSet::new();
        let sink = match destination {
            Destination::Folder(path, format, existing) => {
                if format == StillFormat::Jpeg && scene.background.alpha() == Alpha::Kept {
                    return Err(invalid!("a JPEG cannot be transparent; use --frame-format png or exr"));
                }
                let folder;
                (folder, finished) = FrameFolder::survey(path, format, existing, &self)?;
                folder.check_stale(&inputs)?;
                Sink::Folder(folder)
            }
            Destination::Video(path, format, fps) => {
                AtomicFile::check_not_input(path, inputs)?;
                Sink::Video(Video::start(path, format, scene, fps)?)
            }
            Destination::Pipe => Sink::Pipe(AtomicFile::create(Path::new("-"))?),
        };
        Ok(Run { job: self, finished, sink })
    }

    fn numbers(&self) -> Range<usize> {
        let only = self.only.clone().unwrap_or(0..usize::MAX);
        only.start..only.end.min(self.times.len())
    }

    fn scene(&self, number: usize) -> Result<Scene> {
        let time = self.times.get(number).ok_or_else(|| invalid!("frame {number} has no time"))?;
        self.keyframes.at_time(number as f64 / self.times.len() as f64, time)
    }

    fn frame(&self, number: usize) -> Result<Frame> {
        self.framer.frame(&self.scene(number)?)
    }

    /// The same for every shard of a job: it stands for the first frame's scene, the step and the move.
    fn checksum(&self, checksums: &mut Checksums) -> Result<u32> {
        let first = self.scene(0)?.record(checksums)?;
        let course = self.keyframes.course().map(|course| (course, self.times.len()));
        Ok(crc32fast::hash(format!("{first}{:?}{course:?}", self.times.get(1)).as_bytes()))
    }

    /// The user's files. Those that only later frames need are decoded, so that a missing or broken `{month}` map shows
    /// now and not halfway through. The first frame checks its own.
    fn checked_inputs(&self) -> Result<BTreeSet<PathBuf>> {
        let mut days = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut first_inputs = None;
        let times = self.numbers().filter_map(|number| Some((number, self.times.get(number)?)));
        // Which files a frame needs depends only on its day of the year.
        for (number, _) in times.filter(|(_, time)| days.insert((time.month(), time.day(), time.num_days_in_month()))) {
            let scene = self.scene(number)?;
            if seen.insert(scene.inputs()) {
                let inputs = Input::all(&self.framer.frame(&scene)?, &Disk);
                let first = first_inputs.get_or_insert_with(|| inputs.clone());
                for input in inputs.iter().filter(|input| !first.contains(input)) {
                    input.check(&Disk)?;
                }
            }
        }
        // Orbital elements go out of date, which shows at one end or the other.
        for number in [self.numbers().start, self.numbers().end - 1] {
            self.framer.check_tracked(&self.frame(number)?)?;
        }
        Ok(seen.into_iter().flatten().collect())
    }
}

impl Run {
    /// How many frames need drawing.
    pub fn frames(&self) -> usize {
        self.job.numbers().len() - self.finished.len()
    }

    /// Draws them on the adapter of this name, or the best. `progress` is called after each frame and can stop the
    /// run. `warn` is told of a strobe, and of what the user's files hold that cannot be honoured.
    pub fn draw(
        self,
        adapter: Option<&str>,
        mut warn: impl FnMut(Vec<String>),
        mut progress: impl FnMut() -> Result<()> + Send,
    ) -> Result<()> {
        let Self { job, finished, sink } = self;
        let pending = || job.numbers().filter(|number| !finished.contains(number));
        let Some(first) = pending().next() else { return Ok(()) };
        let mut renderer = Renderer::open(adapter, &job.frame(first)?)?;
        warn(renderer.take_warnings().into_iter().chain(strobe::warning(&job)).collect());
        let gpu = renderer.gpu().clone();
        let size = job.keyframes.first().size;
        let alpha = job.keyframes.first().background.alpha();
        let is_linear = matches!(&sink, Sink::Folder(folder) if folder.format.is_linear());
        let mut draw = |consume: &mut (dyn FnMut(&Band) -> Result<()> + Send)| {
            let frames = pending().map(|number| job.frame(number));
            let drawn = draw_bands(&mut renderer, frames, size, is_linear, drop, |band| {
                consume(&band)?;
                if band.is_last { progress() } else { Ok(()) }
            });
            warn(renderer.take_warnings());
            drawn
        };

        match sink {
            Sink::Folder(mut folder) => {
                let mut checksums = Checksums::default();
                let mut writers = pending().map(|number| {
                    let scene = job.frame(number)?.scene;
                    let text = if job.has_metadata { describe(&gpu, &scene, &mut checksums)? } else { Vec::new() };
                    // Only now that there is something to put in their place.
                    folder.clear()?;
                    StillWriter::with_alpha(&folder.frame(number), size.width, size.height, &text, alpha)
                });
                let mut unfinished = None;
                draw(&mut |band| {
                    let Some(mut writer) = unfinished.take().map(Ok).or_else(|| writers.next()).transpose()? else {
                        return Ok(());
                    };
                    band.write_to(&mut writer)?;
                    if band.is_last {
                        writer.finish()?
                    } else {
                        unfinished = Some(writer)
                    }
                    Ok(())
                })
            }
            Sink::Video(mut video) => {
                draw(&mut |band| video.write(&band.straight(alpha)))?;
                video.finish()
            }
            Sink::Pipe(mut pipe) => draw(&mut |band| pipe.write_all(&band.straight(alpha)).map_err(pipe.failure())),
        }
    }
}

#[cfg(test)]
mod tests {
    use chrono::{DateTime, TimeDelta};

    use super::*;
    use crate::scene::Ease;

    #[test]
    fn a_run_that_its_callback_stops_leaves_whole_frames_and_no_video() {
        let folder = tempfile::tempdir().unwrap();
        let video = folder.path().join("a.mp4");
        let start = DateTime::UNIX_EPOCH;
        let scene = Scene::from_toml("look = 'lambert'\nsize = '32x32'").unwrap();
        for (destination, files) in [
            (Destination::Video(&video, VideoFormat::Mp4, 30.0), 0),
            (Destination::Folder(folder.path(), StillFormat::Png, Existing::Refuse), 1),
        ] {
            let job = Timelapse {
                keyframes: Keyframes::new(std::slice::from_ref(&scene), start..start, Ease::Smooth, &Disk).unwrap(),
                framer: Framer::default(),
                times: Series::by_count(start, start + TimeDelta::days(1), 1000).unwrap(),
                only: None,
                has_metadata: true,
            };
            let stopped = job.plan(destination, &[]).unwrap().draw(None, drop, || Err(invalid!("stopped")));
            assert_eq!(stopped.unwrap_err().to_string(), "stopped");
            assert_eq!(folder.path().read_dir().unwrap().count(), files);
        }
    }
}
