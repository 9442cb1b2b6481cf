//! Downloads on the disk, shared between processes. A file appears whole or not at all, and ends in its checksum.

use crate::{
    Error, Result,
    media::{AtomicFile, create_folder},
};
use chrono::{DateTime, Utc};
use std::{
    env,
    fs::{self, File, FileTimes},
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::SystemTime,
};

pub const CAPACITY: u64 = 2_000_000_000;
/// Room is made for this much more than is needed, and the folder is measured again when that has been written.
const HEADROOM: u64 = CAPACITY / 50;
const LOCKS: u32 = 128;

pub struct Cache {
    pub folder: PathBuf,
    /// The bytes that may be written before the next measuring.
    allowance: Mutex<u64>,
}

pub struct Kept {
    pub bytes: Vec<u8>,
    pub fetched: DateTime<Utc>,
}

pub struct Entry {
    pub path: PathBuf,
    pub bytes: u64,
    used: SystemTime,
}

impl Cache {
    /// The platform's own place for it.
    pub fn find() -> Result<Self> {
        let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let variables = ["XDG_CACHE_HOME"].into_iter().chain(cfg!(windows).then_some("LOCALAPPDATA"));
        let chosen = variables.filter_map(env::var_os).map(PathBuf::from);
        let base = chosen.chain(env::home_dir().map(|home| home.join(usual))).find(|path| path.is_absolute());
        let base = base.ok_or_else(|| Error::System("cannot find your home folder for the cache; set HOME".into()))?;
        // Windows keeps a program's data in the same place.
        let folder = if cfg!(windows) { base.join("daylit").join("cache") } else { base.join("daylit") };
        Ok(Self { folder, allowance: Mutex::new(0) })
    }

    /// A folder for the host, and in it a file named for the rest of the address.
    fn path(&self, address: &str) -> PathBuf {
        let (host, rest) = address.trim_start_matches("https://").split_once('/').unwrap_or_default();
        let plain = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_");
        self.folder.join(plain(host.trim_matches('.'))).join(plain(rest))
    }

    /// What is kept for an address, unless it is damaged.
    pub fn read(&self, address: &str) -> Option<Kept> {
        let path = self.path(address);
        let (mut file, mut bytes) = (File::open(&path).ok()?, Vec::new());
        file.read_to_end(&mut bytes).ok()?;
        let (contents, checksum) = bytes.split_last_chunk()?;
        if contents.is_empty() || crc32fast::hash(contents) != u32::from_le_bytes(*checksum) {
            return None;
        }
        bytes.truncate(contents.len());
        // A cache that cannot be written can still be read.
        let used = FileTimes::new().set_accessed(SystemTime::now());
        _ = File::options().write(true).open(&path).and_then(|file| file.set_times(used));
        Some(Kept { bytes, fetched: file.metadata().ok()?.modified().ok()?.into() })
    }

    pub fn write(&self, address: &str, bytes: &[u8]) -> Result<()> {
        let contents = [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
        self.make_room(contents.len() as u64)?;
        let path = self.path(address);
        create_folder(path.parent().unwrap_or(&self.folder))?;
        AtomicFile::save(&path, &contents)
    }

    /// Waits until no other thread or process is fetching this address. The lock lasts as long as the file is open.
    pub fn lock(&self, address: &str) -> Result<File> {
        let folder = self.folder.join("locks");
        create_folder(&folder)?;
        let path = folder.join((crc32fast::hash(address.as_bytes()) % LOCKS).to_string());
        let file = File::create(&path).map_err(Error::io(format!("write {}", path.display())))?;
        // Without locks, as on some network drives, a file is at worst fetched twice.
        _ = file.lock();
        Ok(file)
    }

    /// Deletes what has gone unused for longest.
    fn make_room(&self, bytes: u64) -> Result<()> {
        let mut allowance = self.allowance.lock().unwrap_or_else(PoisonError::into_inner);
        if *allowance < bytes {
            *allowance = bytes + HEADROOM;
            let mut entries = self.entries()?;
            entries.sort_by_key(|entry| entry.used);
            let mut total = *allowance + entries.iter().map(|entry| entry.bytes).sum::<u64>();
            for entry in entries {
                if total <= CAPACITY {
                    break;
                }
                unless_gone(fs::remove_file(&entry.path)).map_err(self.failure("make room in"))?;
                total -= entry.bytes;
            }
        }
        *allowance -= bytes;
        Ok(())
    }

    /// Every file that holds anything.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        list(&self.folder, &mut entries).map_err(self.failure("read"))?;
        Ok(entries)
    }

    /// The folder itself stays, since it may be a link or a mount.
    pub fn clear(&self) -> Result<()> {
        let clear = || {
            fs::read_dir(&self.folder)?.try_for_each(|entry| {
                let path = entry?.path();
                unless_gone(if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) })
            })
        };
        unless_gone(clear()).map_err(self.failure("empty"))
    }

    fn failure(&self, action: &str) -> impl FnOnce(io::Error) -> Error {
        Error::io(format!("{action} the cache {}", self.folder.display()))
    }
}

fn list(folder: &Path, entries: &mut Vec<Entry>) -> io::Result<()> {
    let mut add = |entry: fs::DirEntry| {
        let (path, facts) = (entry.path(), entry.metadata()?);
        if facts.is_dir() {
            return list(&path, entries);
        }
        if facts.len() > 0 {
            entries.push(Entry { path, bytes: facts.len(), used: facts.accessed()? });
        }
        Ok(())
    };
    unless_gone(fs::read_dir(folder).and_then(|mut found| found.try_for_each(|entry| unless_gone(add(entry?)))))
}

/// Another process may delete anything at any time.
fn unless_gone(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
