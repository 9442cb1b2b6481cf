//! A folder of numbered frames, which other runs may be writing to as well.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Timelapse;
use super::claim::{Claim, Company};
use crate::error::invalid;
use crate::media::{AtomicFile, png_text};
use crate::scene::{Checksums, METADATA_KEY, Scene};
use crate::{Error, Result};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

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
    /// What a power cut leaves: the start of a PNG, or zeros.
    Damaged,
    Unrecorded,
}

pub(super) struct FrameFolder {
    path: PathBuf,
    /// Frames to delete.
    stale: BTreeSet<usize>,
    _claim: Claim,
}

impl FrameFolder {
    /// Claims the folder and decides what becomes of each frame that is there, changing none yet. Also gives those to
    /// keep.
    pub fn survey(path: &Path, existing: Existing, job: &Timelapse) -> Result<(Self, BTreeSet<usize>)> {
        let mut checksums = Checksums::default();
        let is_shared = job.only.is_some() || existing == Existing::Resume;
        let company = if is_shared { Company::SameJob } else { Company::None };
        let claim = Claim::stake(path, job.checksum(&mut checksums)?, company)?;
        let mut folder = Self { path: path.to_owned(), stale: BTreeSet::new(), _claim: claim };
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
        self.path.join(name(number))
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
            entries.filter_map(|entry| entry.map(|entry| number_in(entry.file_name().to_str()?)).transpose()).collect()
        });
        numbers.map_err(Error::io(format!("read the folder {}", self.path.display())))
    }

    /// A frame of another job is an error.
    fn inspect(&self, number: usize, job: &Timelapse, checksums: &mut Checksums) -> Result<Found> {
        let path = self.frame(number);
        let scene = job.scene_of(number).ok_or_else(|| self.foreign(number, "is past the end of this time-lapse"))?;
        let bytes = match fs::read(&path) {
            // Another shard of this job is overwriting it.
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Found::Damaged),
            bytes => bytes.map_err(Error::io(format!("read {}", path.display())))?,
        };
        let is_blank = bytes.iter().take(512).all(|&byte| byte == 0);
        match png_text(&bytes, METADATA_KEY) {
            Ok(Some(found)) => match scene.record(checksums)? {
                wanted if wanted == found => Ok(Found::OfThisJob),
                wanted => {
                    let why = differences(&found, &wanted);
                    Err(self.foreign(number, &why))
                }
            },
            Ok(None) if !is_blank && !PNG_SIGNATURE.starts_with(&bytes) => Ok(Found::Unrecorded),
            _ => Ok(Found::Damaged),
        }
    }

    fn foreign(&self, number: usize, why: &str) -> Error {
        invalid!("{} {why}; use another folder, or --overwrite", self.frame(number).display())
    }
}

fn name(number: usize) -> String {
    format!("frame_{number:06}.png")
}

fn number_in(file: &str) -> Option<usize> {
    file.strip_prefix("frame_")?.strip_suffix(".png")?.parse().ok().filter(|&number| name(number) == file)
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
