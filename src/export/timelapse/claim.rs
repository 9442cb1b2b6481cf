//! How runs that draw into one folder at the same time know of each other.
//!
//! Each keeps a hidden file there, named after its job, and holds a lock on it. Network file systems pass locks on, and
//! the system releases one however its run ends, so a file without a lock claims nothing. A file is empty until its run
//! has found no rival.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::error::invalid;
use crate::media::create_folder;
use crate::{Error, Result};

const PREFIX: &str = ".daylit-run-";
const NOTE: &str = "daylit is drawing into this folder, or was stopped while it was.\n";
/// Two rivals that start together may each see the other. Both then step back for a random pause and try again.
const ATTEMPTS: usize = 100;
const LONGEST_PAUSE_MS: u64 = 100;

/// Which other runs may be drawing into the folder.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Company {
    None,
    SameJob,
}

/// A run's hold on a folder, until it is dropped.
pub(super) struct Claim {
    // Fields drop in order, so the file goes before its folder.
    _file: NamedTempFile,
    _folder: NewFolder,
}

/// A folder that this run made, which is removed again if it stays empty.
struct NewFolder(Option<PathBuf>);

/// Another run that is alive.
struct Other {
    file_name: String,
    is_settled: bool,
}

impl Claim {
    /// Makes the folder if need be, and claims it for the job with this checksum.
    pub fn stake(folder: &Path, job: u32, company: Company) -> Result<Self> {
        let new_folder = NewFolder((!folder.exists()).then(|| folder.to_owned()));
        let failure = || Error::io(format!("write in the folder {}", folder.display()));
        let job_prefix = format!("{PREFIX}{job:08x}-");
        for attempt in 0..ATTEMPTS {
            create_folder(folder)?;
            let mut file = match announce(folder, &job_prefix) {
                // The run that made the folder has just removed it.
                Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                file => file.map_err(failure())?,
            };
            // Each run announces itself before it looks, so of any two the later sees the earlier.
            let mut rivals = others(folder, file.path()).map_err(failure())?;
            rivals.retain(|other| company == Company::None || !other.file_name.starts_with(&job_prefix));
            if rivals.is_empty() {
                file.write_all(NOTE.as_bytes()).map_err(failure())?;
                return Ok(Self { _file: file, _folder: new_folder });
            }
            if rivals.iter().any(|rival| rival.is_settled) {
                break;
            }
            drop(file);
            thread::sleep(Duration::from_millis(RandomState::new().hash_one(attempt) % LONGEST_PAUSE_MS));
        }
        Err(invalid!("another time-lapse is being drawn into {}; wait for it, or use another folder", folder.display()))
    }
}

impl Drop for NewFolder {
    fn drop(&mut self) {
        if let Some(folder) = &self.0 {
            fs::remove_dir(folder).ok();
        }
    }
}

fn announce(folder: &Path, job_prefix: &str) -> io::Result<NamedTempFile> {
    let file = tempfile::Builder::new().prefix(job_prefix).make_in(folder, |path| File::create_new(path))?;
    // Where there are no locks, the scenes that the frames record are the only guard.
    file.as_file().lock().ok();
    Ok(file)
}

/// Lists the live runs, and removes the files of dead ones.
fn others(folder: &Path, own: &Path) -> io::Result<Vec<Other>> {
    let mut others = Vec::new();
    for entry in fs::read_dir(folder)? {
        let Ok(file_name) = entry?.file_name().into_string() else { continue };
        if !file_name.starts_with(PREFIX) || own.ends_with(&file_name) {
            continue;
        }
        let path = folder.join(&file_name);
        let Ok(file) = File::open(&path) else { continue };
        let is_settled = file.metadata().is_ok_and(|found| found.len() > 0);
        match file.try_lock_shared() {
            Err(TryLockError::WouldBlock) => others.push(Other { file_name, is_settled }),
            // An empty one may be about to be locked.
            Ok(()) if is_settled => _ = fs::remove_file(path),
            _ => {}
        }
    }
    Ok(others)
}
