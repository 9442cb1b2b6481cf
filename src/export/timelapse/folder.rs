//! A folder of numbered frames, which other runs may be writing to as well.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Cursor, ErrorKind};
use std::path::{Path, PathBuf};

use super::Timelapse;
use super::claim::{Claim, Company};
use crate::error::invalid;
use crate::media::{AtomicFile, Stamp, StillFormat, png_text};
use crate::scene::{Checksums, METADATA_KEY, Scene};
use crate::{Error, Result};

/// What to do about the frames that a folder already holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Existing {
    /// Refuse them, unless this run is a shard and they are of its job.
    Refuse,
    /// Keep those of this job.
    Resume,
    /// Delete them.
    Overwrite,
}

/// What a file with a frame's name holds, unless it is of another job.
enum Found {
    OfThisJob,
    /// What a power cut leaves: the start of a frame, or zeros.
    Damaged,
    Unrecorded,
}

pub(super) struct FrameFolder {
    path: PathBuf,
    pub format: StillFormat,
    /// Frames to delete.
    stale: BTreeSet<usize>,
    _claim: Claim,
}

impl FrameFolder {
    /// Claims the folder and decides what becomes of each frame that is there, changing none yet. Also gives those to
    /// keep.
    pub fn survey(
        path: &Path,
        format: StillFormat,
        existing: Existing,
        job: &Timelapse,
    ) -> Result<(Self, BTreeSet<usize>)> {
        let mut checksums = Checksums::default();
        let is_shared = job.only.is_some() || existing == Existing::Resume;
        let company = if is_shared { Company::SameJob } else { Company::None };
        let claim = Claim::stake(path, job.checksum(&mut checksums)?, company)?;
        let mut folder = Self { path: path.to_owned(), format, stale: BTreeSet::new(), _claim: claim };
        let mut finished = BTreeSet::new();
        let found = folder.numbers()?;
        let share = job.only.clone().unwrap_or(0..usize::MAX);
        match existing {
            Existing::Overwrite => folder.stale.extend(found.range(share)),
            Existing::Refuse if !is_shared && !found.is_empty() => {
                return Err(invalid!("{} already holds frames; add --resume, --only or --overwrite", path.display()));
            }
            _ => {
                // Every shard looks at the ends and at its neighbours, so the frames between are of one job too.
                let (before, after) = (found.range(..share.start), found.range(share.end..));
                let ends = [before, after].into_iter().flat_map(|mut side| [side.next(), side.next_back()]).flatten();
                for &number in found.range(share.clone()).chain(ends) {
                    let is_own = share.contains(&number);
                    match folder.inspect(number, job, &mut checksums)? {
                        Found::OfThisJob if is_own && existing == Existing::Resume => _ = finished.insert(number),
                        // Shards with no metadata cannot tell each other's frames, but they replace none.
                        Found::Unrecorded if is_own || job.has_metadata => {
                            return Err(folder.foreign(number, "does not record its scene"));
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok((folder, finished))
    }

    pub fn frame(&self, number: usize) -> PathBuf {
        self.path.join(self.name(number))
    }

    /// Refuses to delete one of `inputs`, or a frame that is protected.
    pub fn check_stale(&self, inputs: &BTreeSet<PathBuf>) -> Result<()> {
        self.stale.iter().map(|&number| self.frame(number)).try_for_each(|frame| {
            AtomicFile::check(&frame)?;
            AtomicFile::check_not_input(&frame, inputs)
        })
    }

    /// Deletes all the stale frames at once, so that an interrupted run can be resumed.
    pub fn clear(&mut self) -> Result<()> {
        std::mem::take(&mut self.stale)
            .into_iter()
            .map(|number| self.frame(number))
            .try_for_each(|frame| fs::remove_file(&frame).map_err(Error::io(format!("delete {}", frame.display()))))
    }

    fn numbers(&self) -> Result<BTreeSet<usize>> {
        let numbers = fs::read_dir(&self.path).and_then(|entries| {
            entries
                .filter_map(|entry| entry.map(|entry| self.number_in(entry.file_name().to_str()?)).transpose())
                .collect()
        });
        numbers.map_err(Error::io(format!("read the folder {}", self.path.display())))
    }

    /// A frame of another job is an error.
    fn inspect(&self, number: usize, job: &Timelapse, checksums: &mut Checksums) -> Result<Found> {
        let path = self.frame(number);
        if number >= job.times.len() {
            return Err(self.foreign(number, "is past the end of this time-lapse"));
        }
        let bytes = match fs::read(&path) {
            // Another shard of this job is overwriting it.
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Found::Damaged),
            bytes => bytes.map_err(Error::io(format!("read {}", path.display())))?,
        };
        let is_blank = bytes.iter().take(512).all(|&byte| byte == 0);
        if is_blank || is_cut_short(self.format, &bytes) {
            return Ok(Found::Damaged);
        }
        let wanted = job.frame(number)?.scene.record(checksums)?;
        let objection = match self.format {
            StillFormat::Png => match png_text(&bytes, METADATA_KEY) {
                Ok(Some(found)) => (found != wanted).then(|| differences(&found, &wanted)),
                Ok(None) => return Ok(Found::Unrecorded),
                Err(_) => return Ok(Found::Damaged),
            },
            StillFormat::Jpeg | StillFormat::Exr => match Stamp::find(&bytes) {
                Some(found) => (found != Stamp::of(&wanted)).then(|| "is of another scene".into()),
                None => return Ok(Found::Unrecorded),
            },
        };
        objection.map_or(Ok(Found::OfThisJob), |why| Err(self.foreign(number, &why)))
    }

    fn name(&self, number: usize) -> String {
        let extension = match self.format {
            StillFormat::Png => "png",
            StillFormat::Jpeg => "jpg",
            StillFormat::Exr => "exr",
        };
        format!("frame_{number:06}.{extension}")
    }

    fn number_in(&self, file: &str) -> Option<usize> {
        file.strip_prefix("frame_")?.split_once('.')?.0.parse().ok().filter(|&number| self.name(number) == file)
    }

    fn foreign(&self, number: usize, why: &str) -> Error {
        invalid!("{} {why}; use another folder, or --overwrite", self.frame(number).display())
    }
}

/// Whether a file starts as the format does, and ends too soon. A PNG past its signature shows that as it is read.
fn is_cut_short(format: StillFormat, bytes: &[u8]) -> bool {
    let starts_as = |signature: &[u8]| bytes.starts_with(signature) || signature.starts_with(bytes);
    let read_chunks = || exr::block::read(Cursor::new(bytes), true)?.all_chunks(true)?.try_for_each(|it| it.map(drop));
    match format {
        StillFormat::Png => b"\x89PNG\r\n\x1a\n".starts_with(bytes),
        StillFormat::Jpeg => starts_as(b"\xff\xd8") && memchr::memmem::rfind(bytes, b"\xff\xd9").is_none(),
        StillFormat::Exr => starts_as(b"v/1\x01") && read_chunks().is_err(),
    }
}

/// Names what differs between two recorded scenes.
fn differences(a: &str, b: &str) -> String {
    let scenes = Scene::from_toml(a).ok().zip(Scene::from_toml(b).ok());
    let keys: Vec<_> = scenes.iter().flat_map(|(a, b)| a.differences(b)).map(|(key, _)| key).collect();
    let [a_sums, b_sums] = [a, b].map(|text| text.split_once("[checksums]").map(|(_, sums)| sums));
    match keys.is_empty() {
        false => format!("is of another scene, with other values of {}", keys.join(", ")),
        true if a_sums != b_sums => "is of another scene, with other map or marker files".into(),
        true => "was drawn by another version of daylit, whose pictures differ".into(),
    }
}
