//! A scene at a series of times: frames in a folder, a video, or raw pixels.

mod claim;
mod folder;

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
use crate::media::{AtomicFile, Disk, StillWriter};
use crate::render::{Input, Renderer};
use crate::scene::{Checksums, Frame, Scene};
use crate::world::Series;

const MAX_FRAMES: usize = 1_000_000;

/// What to draw.
pub(crate) struct Timelapse {
    /// The scene at the first time.
    pub scene: Scene,
    pub times: Series,
    /// This run's share of the frames.
    pub only: Option<Range<usize>>,
    pub has_metadata: bool,
}

/// Where the frames go.
pub(crate) enum Destination<'a> {
    Folder(&'a Path, Existing),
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
    /// Finds all that can be wrong before any drawing, and changes no frame or video. `scene_file` counts as an input.
    pub fn plan(self, destination: Destination, scene_file: Option<&Path>) -> Result<Run> {
        let count = self.times.len();
        if count > MAX_FRAMES {
            return Err(invalid!(
                "that is {count} frames, over the limit of 1,000,000; take a longer step or a shorter range"
            ));
        }
        if self.numbers().is_empty() {
            return Err(invalid!("--only starts past the end: this time-lapse has {count} frames, counted from 0"));
        }
        let mut inputs = self.checked_inputs()?;
        inputs.extend(self.scene.marker_images());
        inputs.extend(scene_file.map(Path::to_owned));
        let mut finished = BTreeSet::new();
        let sink = match destination {
            Destination::Folder(path, existing) => {
                let folder;
                (folder, finished) = FrameFolder::survey(path, existing, &self)?;
                folder.check_stale(&inputs)?;
                Sink::Folder(folder)
            }
            Destination::Video(path, format, fps) => {
                AtomicFile::check_not_input(path, inputs)?;
                Sink::Video(Video::start(path, format, &self.scene, fps)?)
            }
            Destination::Pipe => Sink::Pipe(AtomicFile::create(Path::new("-"))?),
        };
        Ok(Run { job: self, finished, sink })
    }

    fn numbers(&self) -> Range<usize> {
        let only = self.only.clone().unwrap_or(0..usize::MAX);
        only.start..only.end.min(self.times.len())
    }

    fn scene_of(&self, number: usize) -> Option<Scene> {
        self.times.get(number).map(|time| self.scene.starting_at(time))
    }

    /// The same for every shard of a job: it stands for the first frame's scene and the step.
    fn checksum(&self, checksums: &mut Checksums) -> Result<u32> {
        let first = self.scene_of(0).map(|scene| scene.record(checksums)).transpose()?;
        Ok(crc32fast::hash(format!("{}{:?}", first.unwrap_or_default(), self.times.get(1)).as_bytes()))
    }

    /// The user's files. Those that only later frames need are decoded, so that a missing or broken `{month}` map shows
    /// now and not halfway through. The first frame checks its own.
    fn checked_inputs(&self) -> Result<BTreeSet<PathBuf>> {
        let mut days = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut first_inputs = None;
        let times = self.numbers().filter_map(|number| self.times.get(number));
        // Which files a frame needs depends only on its day of the year.
        for time in times.filter(|time| days.insert((time.month(), time.day(), time.num_days_in_month()))) {
            let scene = self.scene.starting_at(time);
            if seen.insert(scene.inputs()) {
                let inputs = Input::all(&Frame::new(&scene)?, &Disk);
                let first = first_inputs.get_or_insert_with(|| inputs.clone());
                for input in inputs.iter().filter(|input| !first.contains(input)) {
                    input.load(&Disk)?;
                }
            }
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
    /// run. `warn` is called once, with what the user's files hold that cannot be honoured.
    pub fn draw(
        self,
        adapter: Option<&str>,
        warn: impl FnOnce(Vec<String>),
        mut progress: impl FnMut() -> Result<()> + Send,
    ) -> Result<()> {
        let Self { job, finished, sink } = self;
        let pending = || {
            let numbers = job.numbers().filter(|number| !finished.contains(number));
            numbers.filter_map(|number| Some((number, job.scene_of(number)?)))
        };
        let Some((_, first)) = pending().next() else { return Ok(()) };
        let mut renderer = Renderer::open(adapter, &Frame::new(&first)?)?;
        warn(renderer.take_warnings());
        let gpu = renderer.gpu().clone();
        let size = job.scene.size;
        let alpha = job.scene.background.alpha();
        let mut draw = |consume: &mut (dyn FnMut(&Band) -> Result<()> + Send)| {
            let frames = pending().map(|(_, scene)| Frame::new(&scene));
            draw_bands(&mut renderer, frames, size, false, drop, |band| {
                consume(&band)?;
                if band.is_last { progress() } else { Ok(()) }
            })
        };

        match sink {
            Sink::Folder(mut folder) => {
                let mut checksums = Checksums::default();
                let mut writers = pending().map(|(number, scene)| {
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

    #[test]
    fn a_run_that_its_callback_stops_leaves_whole_frames_and_no_video() {
        let folder = tempfile::tempdir().unwrap();
        let video = folder.path().join("a.mp4");
        let start = DateTime::UNIX_EPOCH;
        for (destination, files) in [
            (Destination::Video(&video, VideoFormat::Mp4, 30.0), 0),
            (Destination::Folder(folder.path(), Existing::Refuse), 1),
        ] {
            let job = Timelapse {
                scene: Scene::from_toml("look = 'lambert'\nsize = '32x32'").unwrap().starting_at(start),
                times: Series::by_count(start, start + TimeDelta::days(1), 1000).unwrap(),
                only: None,
                has_metadata: true,
            };
            let stopped = job.plan(destination, None).unwrap().draw(None, drop, || Err(invalid!("stopped")));
            assert_eq!(stopped.unwrap_err().to_string(), "stopped");
            assert_eq!(folder.path().read_dir().unwrap().count(), files);
        }
    }
}
