//! A folder of numbered frames, which other runs may be writing to as well.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Timelapse;
use crate::error::invalid;
use crate::media::{AtomicFile, create_folder, png_text};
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

pub(super) struct FrameFolder {
    path: PathBuf,
    /// Frames to delete.
    stale: BTreeSet<usize>,
}

impl FrameFolder {
    /// Decides what becomes of each frame that is there, and changes nothing yet. Also gives those to keep.
    pub fn survey(path: &Path, existing: Existing, job: &Timelapse) -> Result<(Self, BTreeSet<usize>)> {
        let mut folder = Self { path: path.to_owned(), stale: BTreeSet::new() };
        let mut finished = BTreeSet::new();
        let found = folder.numbers(job.only.clone().unwrap_or(0..usize::MAX))?;
        match existing {
            Existing::Overwrite => folder.stale = found,
            Existing::Refuse if job.only.is_none() && !found.is_empty() => {
                return Err(invalid!("{} already holds frames; add --resume, --only or --overwrite", path.display()));
            }
            _ => {
                let mut checksums = Checksums::default();
                for number in found {
                    if folder.is_finished(number, job, &mut checksums)? && existing == Existing::Resume {
                        finished.insert(number);
                    }
                }
            }
        }
        Ok((folder, finished))
    }

    pub fn frame(&self, number: usize) -> PathBuf {
        self.path.join(name(number))
    }

    /// Refuses to delete one of `inputs`.
    pub fn check_not_input(&self, inputs: &[PathBuf]) -> Result<()> {
        self.stale.iter().try_for_each(|&number| AtomicFile::check_not_input(&self.frame(number), inputs))
    }

    /// Makes the folder, and deletes all its stale frames at once so that an interrupted run can be resumed.
    pub fn clear(&self) -> Result<()> {
        create_folder(&self.path)?;
        self.stale
            .iter()
            .map(|&number| self.frame(number))
            .try_for_each(|frame| fs::remove_file(&frame).map_err(Error::io(format!("delete {}", frame.display()))))
    }

    fn numbers(&self, within: Range<usize>) -> Result<BTreeSet<usize>> {
        let failure = || Error::io(format!("read the folder {}", self.path.display()));
        let entries = match fs::read_dir(&self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(BTreeSet::new()),
            entries => entries.map_err(failure())?,
        };
        let numbers = entries.filter_map(|entry| entry.map(|entry| number_in(entry.file_name().to_str()?)).transpose());
        let mut numbers = numbers.collect::<Result<BTreeSet<_>, _>>().map_err(failure())?;
        numbers.retain(|number| within.contains(number));
        Ok(numbers)
    }

    /// Whether a frame is whole and of this job. One that was cut short is not, and one of another job is an error.
    fn is_finished(&self, number: usize, job: &Timelapse, checksums: &mut Checksums) -> Result<bool> {
        let path = self.frame(number);
        let foreign = |why: &str| invalid!("{} {why}; use another folder, or --overwrite", path.display());
        let scene = job.scene_of(number).ok_or_else(|| foreign("is past the end of this time-lapse"))?;
        let bytes = fs::read(&path).map_err(Error::io(format!("read {}", path.display())))?;
        let wanted = scene.record(checksums)?;
        match png_text(&bytes, METADATA_KEY) {
            Ok(Some(found)) if found == wanted => Ok(true),
            Ok(Some(found)) => {
                Err(foreign(&format!("is of another scene, with other {}", differences(&found, &wanted))))
            }
            // Only a PNG that reads to its end is a picture worth protecting.
            Ok(None) if job.has_metadata && bytes.starts_with(b"\x89PNG") => Err(foreign("does not record its scene")),
            _ => Ok(false),
        }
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
    let (Ok(a), Ok(b)) = (Scene::from_toml(a), Scene::from_toml(b)) else { return "settings".into() };
    let keys: Vec<_> = a.differences(&b).into_iter().map(|(key, _)| key).collect();
    if keys.is_empty() { "map or marker files".into() } else { format!("values of {}", keys.join(", ")) }
}
