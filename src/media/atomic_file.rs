//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::invalid;
use crate::{Error, Result};

/// More symbolic links in a row than this are a loop.
const MAX_LINKS: usize = 40;

/// A file that takes its name only on [`commit`](Self::commit).
///
/// Until then it has no name at all, so nothing is left behind however the program ends. A symbolic link is written
/// through. A pipe or a device cannot be replaced and is written directly, as is `-`, which is standard output.
#[derive(Debug)]
pub struct AtomicFile {
    file: File,
    /// The path as the user gave it, for messages.
    name: String,
    /// Where the file goes, unless it is written directly.
    destination: Option<PathBuf>,
}

impl AtomicFile {
    /// Checks, without touching anything, that `path` is not a folder and lies in one that exists.
    pub fn check(path: &Path) -> Result<()> {
        if path.is_dir() {
            return Err(invalid!("cannot write {}: it is a folder; give a file name", path.display()));
        }
        let folder = folder_of(path);
        if !folder.is_dir() {
            return Err(invalid!(
                "cannot write {}: there is no folder {}; create it",
                path.display(),
                folder.display()
            ));
        }
        Ok(())
    }

    /// Refuses an output that is also one of the inputs, however either is spelled.
    pub fn check_not_input(path: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        let Ok(output) = path.canonicalize() else { return Ok(()) };
        if inputs.into_iter().any(|input| input.as_ref().canonicalize().is_ok_and(|input| input == output)) {
            return Err(invalid!("{} is also an input; write to another name", path.display()));
        }
        Ok(())
    }

    /// Starts a file that will replace whatever is at `path`.
    pub fn create(path: &Path) -> Result<Self> {
        let (name, opened) = if path == Path::new("-") {
            ("standard output".to_owned(), standard_output().map(|file| (file, None)))
        } else {
            Self::check(path)?;
            (path.display().to_string(), open(path))
        };
        let (file, destination) = opened.map_err(Error::io(format!("write {name}")))?;
        Ok(Self { file, name, destination })
    }

    /// Writes a whole file at once.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes).map_err(file.failure())?;
        file.commit()
    }

    /// Gives the file its name.
    pub fn commit(mut self) -> Result<()> {
        match self.destination.take() {
            Some(destination) => publish(&mut self.file, &destination).map_err(self.failure()),
            None => Ok(()),
        }
    }

    /// Another handle to the file, for a program that is to write it.
    pub(crate) fn handle(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    /// What messages call this file.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// For `map_err`: names this file in an error from writing to it.
    pub fn failure(&self) -> impl FnOnce(io::Error) -> Error + use<> {
        Error::io(format!("write {}", self.name))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

/// Makes a folder for output files, with any that it lies in.
pub(crate) fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(Error::io(format!("create the folder {}", folder.display())))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A handle of its own, free of the standard library's line buffering.
fn standard_output() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    Ok(handle.into())
}

fn open(path: &Path) -> io::Result<(File, Option<PathBuf>)> {
    let mut destination = path.to_owned();
    for _ in 0..MAX_LINKS {
        // `/dev/stdout` leads to a descriptor, whose file the shell has opened and may be appending to.
        let is_descriptor = destination.starts_with("/dev/fd") || destination.starts_with("/proc");
        if is_descriptor || destination.metadata().is_ok_and(|found| !found.is_file()) {
            return Ok((File::options().append(true).open(destination)?, None));
        }
        match fs::read_link(&destination) {
            Ok(target) => destination = folder_of(&destination).join(target),
            Err(_) => return Ok((tempfile::tempfile_in(folder_of(&destination))?, Some(destination))),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Moves the contents of a nameless file to `destination` in one step, keeping the permissions of a file that is there.
fn publish(file: &mut File, destination: &Path) -> io::Result<()> {
    if link(file, destination).is_ok() {
        return Ok(());
    }
    let folder = folder_of(destination);
    let mut hidden = tempfile::Builder::new();
    hidden.prefix(".daylit-");
    let staged = match hidden.make_in(folder, |path| link(file, path)) {
        Ok(linked) => linked.into_temp_path(),
        Err(_) => {
            let mut copy: NamedTempFile = hidden.make_in(folder, |path| File::create_new(path))?;
            file.rewind()?;
            io::copy(file, copy.as_file_mut())?;
            // Network file systems report a full disk only now.
            copy.as_file().sync_data()?;
            copy.into_temp_path()
        }
    };
    if let Ok(old) = destination.metadata() {
        // Some file systems have no permissions to set, which is no reason to lose the picture.
        fs::set_permissions(&staged, old.permissions()).ok();
    }
    staged.persist(destination).map_err(|failed| failed.error)
}

/// Names a nameless file without copying it. Fails if the name is taken or the file system cannot.
#[cfg(target_os = "linux")]
fn link(file: &File, path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let descriptor = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, descriptor, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
