//! Where the bytes of a scene's files come from. Nothing that draws opens a file by itself.

use super::{Download, Downloader};
use crate::{Error, Result, error::invalid};
use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Cursor, ErrorKind, Read, Seek},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

/// A pipe is held in memory, so it may carry no more than this.
const MOST_PIPED_MEGABYTES: u64 = 1000;

/// The bytes of one file.
pub trait Stream: BufRead + Seek + Send {}

impl<T: BufRead + Seek + Send> Stream for T {}

/// The files that a scene can name. The host supplies them: from a disk, an archive or a web page.
pub trait Source: Send + Sync {
    /// A file from its start. A name may be opened many times.
    fn open(&self, name: &Path) -> io::Result<Box<dyn Stream>>;

    /// Whether there is such a file.
    fn has(&self, name: &Path) -> bool {
        self.open(name).is_ok()
    }

    /// A file's bytes, up to one more than `limit`, so that a longer file can be told.
    fn read(&self, name: &Path, limit: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.open(name).and_then(|file| file.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(Error::io(format!("read {}", name.display())))
    }

    /// What gets the named sources, such as `nasa`. Without one they are an error.
    fn downloader(&self) -> Result<&dyn Downloader> {
        Err(no_downloader())
    }
}

fn no_downloader() -> Error {
    invalid!("the named sources, such as nasa and live, cannot be downloaded here; give a file")
}

/// The file system. A pipe gives its bytes only once, so they are kept for as long as the process lives.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

static DOWNLOADER: OnceLock<&dyn Downloader> = OnceLock::new();

impl Disk {
    /// Lets it serve the named sources too, for the rest of the process. Only the first call counts.
    pub fn download_with(downloader: &'static dyn Downloader) {
        DOWNLOADER.get_or_init(|| downloader);
    }
}

impl Source for Disk {
    fn open(&self, name: &Path) -> io::Result<Box<dyn Stream>> {
        static PIPES: Mutex<BTreeMap<PathBuf, Arc<[u8]>>> = Mutex::new(BTreeMap::new());
        if let Some(elements) = Download::elements(name) {
            let bytes = elements.and_then(|elements| self.downloader()?.get(&elements));
            return Ok(Box::new(Cursor::new(bytes.map_err(io::Error::other)?)));
        }
        let seekable = |file| Box::new(BufReader::with_capacity(1 << 16, file));
        if name.is_file() {
            return Ok(seekable(File::open(name)?));
        }
        let mut pipes = PIPES.lock().unwrap_or_else(PoisonError::into_inner);
        if !pipes.contains_key(name) {
            let mut file = File::open(name)?;
            if file.rewind().is_ok() {
                return Ok(seekable(file));
            }
            pipes.insert(name.into(), drain(file)?.into());
        }
        Ok(Box::new(Cursor::new(pipes[name].clone())))
    }

    fn has(&self, name: &Path) -> bool {
        name.exists() && !name.is_dir()
    }

    fn downloader(&self) -> Result<&dyn Downloader> {
        DOWNLOADER.get().copied().ok_or_else(no_downloader)
    }
}

fn drain(pipe: File) -> io::Result<Vec<u8>> {
    let (mut pipe, mut bytes) = (pipe.take(MOST_PIPED_MEGABYTES * 1_000_000 + 1), Vec::new());
    pipe.read_to_end(&mut bytes)?;
    if pipe.limit() == 0 {
        return Err(io::Error::other(format!("a pipe may carry at most {MOST_PIPED_MEGABYTES} MB; save it as a file")));
    }
    Ok(bytes)
}

/// Files in memory, by name. More can be added while a renderer uses it.
#[derive(Default)]
pub struct Memory(Mutex<BTreeMap<PathBuf, Arc<[u8]>>>);

impl Memory {
    /// Adds a file, or replaces the one of this name.
    pub fn insert(&self, name: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into(), bytes.into());
    }
}

impl Source for Memory {
    fn open(&self, name: &Path) -> io::Result<Box<dyn Stream>> {
        let bytes = self.0.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned();
        Ok(Box::new(Cursor::new(bytes.ok_or(ErrorKind::NotFound)?)))
    }
}
