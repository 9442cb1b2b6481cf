//! A scene at a series of times: frames in a folder, a video, or raw pixels.

mod folder;

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub(crate) use self::folder::Existing;
use self::folder::FrameFolder;
use super::bands::{Band, draw_bands};
use super::still::describe;
use super::video::{Video, VideoFormat};
use crate::Result;
use crate::error::invalid;
use crate::media::{AtomicFile, StillWriter};
use crate::render::Renderer;
use crate::scene::{Checksums, Frame, Scene};
use crate::world::Series;

const MAX_FRAMES: usize = 1_000_000;
/// How many frames, evenly spread, are asked for their files before the first is drawn.
const INPUT_SAMPLES: usize = 200;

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
    /// Finds all that can be wrong before any drawing, and changes no file. `scene_file` counts as an input.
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
        let mut inputs = self.inputs()?;
        inputs.extend(scene_file.map(Path::to_owned));
        let mut finished = BTreeSet::new();
        let sink = match destination {
            Destination::Folder(path, existing) => {
                let folder;
                (folder, finished) = FrameFolder::survey(path, existing, &self)?;
                folder.check_not_input(&inputs)?;
                Sink::Folder(folder)
            }
            Destination::Video(path, format, fps) => {
                AtomicFile::check_not_input(path, inputs)?;
                Sink::Video(Video::start(path, format, self.scene.size, fps)?)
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

    /// The user's files, having read them, so that a missing `{month}` map shows now and not halfway through.
    fn inputs(&self) -> Result<Vec<PathBuf>> {
        let numbers = self.numbers();
        let sampled = numbers.clone().step_by(numbers.len().div_ceil(INPUT_SAMPLES)).chain([numbers.end - 1]);
        let (mut seen, mut checksums) = (BTreeSet::new(), Checksums::default());
        for scene in sampled.filter_map(|number| self.scene_of(number)) {
            if seen.insert(scene.inputs()) {
                scene.record(&mut checksums)?;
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
        let mut draw = |consume: &mut (dyn FnMut(&Band) -> Result<()> + Send)| {
            let frames = pending().map(|(_, scene)| Frame::new(&scene));
            draw_bands(&mut renderer, frames, size, false, drop, |band| {
                consume(&band)?;
                if band.is_last { progress() } else { Ok(()) }
            })
        };

        match sink {
            Sink::Folder(folder) => {
                folder.clear()?;
                let mut checksums = Checksums::default();
                let mut writers = pending().map(|(number, scene)| {
                    let text = if job.has_metadata { describe(&gpu, &scene, &mut checksums)? } else { Vec::new() };
                    StillWriter::create(&folder.frame(number), size.width, size.height, &text)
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
                draw(&mut |band| video.write(&band.unpadded()))?;
                video.finish()
            }
            Sink::Pipe(mut pipe) => draw(&mut |band| pipe.write_all(&band.unpadded()).map_err(pipe.failure())),
        }
    }
}
