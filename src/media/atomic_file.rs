//! Output files that appear whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::{NamedTempFile, TempPath};

use crate::error::invalid;
use crate::{Error, Result};

/// More symbolic links in a row than this are a loop.
const MAX_LINKS: usize = 40;

/// A file that takes its name only on [`commit`](Self::commit).
///
/// Until then it has a hidden name, or on most of Linux's file systems none at all, so that not even a kill leaves it
/// behind. A symbolic link is written through. A pipe or a device cannot be replaced and is written directly, as is
/// `-`, which is standard output.
#[derive(Debug)]
pub struct AtomicFile {
    file: File,
    /// The path as the user gave it, for messages.
    name: String,
    /// `None` for a file that is written directly.
    draft: Option<Draft>,
}

#[derive(Debug)]
struct Draft {
    destination: PathBuf,
    /// `None` for a nameless file.
    hidden: Option<TempPath>,
}

impl AtomicFile {
    /// Checks, without touching anything, that `path` is no folder or protected file, and that its folder exists.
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
        // Taking over a name needs only the folder's permission, so the file's own is asked for here.
        let is_denied =
            || File::options().write(true).open(path).is_err_and(|e| e.kind() == ErrorKind::PermissionDenied);
        if path.metadata().is_ok_and(|old| old.is_file() && (old.permissions().readonly() || is_denied())) {
            return Err(invalid!("cannot write {}: it is write-protected; write to another name", path.display()));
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
        let (file, draft) = opened.map_err(Error::io(format!("write {name}")))?;
        Ok(Self { file, name, draft })
    }

    /// Writes a whole file at once.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes).map_err(file.failure())?;
        file.commit()
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        let failure = self.failure();
        self.draft.map_or(Ok(()), |draft| draft.publish(self.file).map_err(failure))
    }

    /// Lets a program write the file, and gives the path at which it finds it.
    pub(crate) fn lend_to(&self, program: &mut Command) -> io::Result<&Path> {
        program.stdout(self.file.try_clone()?);
        Ok(self.draft.as_ref().and_then(|draft| draft.hidden.as_deref()).unwrap_or(Path::new("/dev/stdout")))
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
    cfg_select! {
        unix => Ok(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into()),
        windows => Ok(std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?.into()),
        _ => Err(ErrorKind::Unsupported.into()),
    }
}

fn open(path: &Path) -> io::Result<(File, Option<Draft>)> {
    let mut destination = path.to_owned();
    for _ in 0..MAX_LINKS {
        // `/dev/stdout` leads to a descriptor, whose file the shell has opened and may be appending to.
        let is_descriptor = destination.starts_with("/dev/fd") || destination.starts_with("/proc");
        if is_descriptor || destination.metadata().is_ok_and(|found| !found.is_file()) {
            return Ok((File::options().append(true).open(destination)?, None));
        }
        match fs::read_link(&destination) {
            Ok(target) => destination = folder_of(&destination).join(target),
            Err(_) => return Draft::start(destination).map(|(file, draft)| (file, Some(draft))),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

impl Draft {
    fn start(destination: PathBuf) -> io::Result<(File, Self)> {
        if let Ok(file) = nameless::create(folder_of(&destination)) {
            return Ok((file, Self { destination, hidden: None }));
        }
        let (file, hidden) = hidden_beside(&destination, |path| File::create_new(path))?.into_parts();
        Ok((file, Self { destination, hidden: Some(hidden) }))
    }

    /// Moves the file to its destination in one step, with the owner and permissions of a file that is there.
    fn publish(self, mut file: File) -> io::Result<()> {
        let hidden = match self.hidden {
            // Network file systems report a full disk only now.
            Some(hidden) => file.sync_data().map(|()| hidden)?,
            None if nameless::link(&file, &self.destination).is_ok() => return Ok(()),
            None => hidden_beside(&self.destination, |path| nameless::link(&file, path))?.into_temp_path(),
        };
        if let Ok(old) = self.destination.metadata() {
            if take_owner(&file, &old).is_err() {
                // Only root can give a file away. Others keep its owner as `cp` does, by writing into it.
                file.rewind()?;
                return io::copy(&mut file, &mut File::create(&self.destination)?).map(drop);
            }
            // Some file systems have no permissions to set, which is no reason to lose the picture.
            file.set_permissions(old.permissions()).ok();
        }
        hidden.persist(&self.destination).map_err(|failed| failed.error)
    }
}

fn hidden_beside<T>(destination: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".daylit-").make_in(folder_of(destination), make)
}

#[cfg(unix)]
fn take_owner(file: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let new = file.metadata()?;
    if (new.uid(), new.gid()) == (old.uid(), old.gid()) {
        Ok(())
    } else {
        fchown(file, Some(old.uid()), Some(old.gid()))
    }
}

#[cfg(not(unix))]
fn take_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Files that get a name only when they are complete.
#[cfg(target_os = "linux")]
mod nameless {
    use std::{fs::File, io, os::fd::AsRawFd, path::Path};

    use rustix::fs::{AtFlags, CWD, OFlags, linkat, open, stat};

    /// Fails where the file could not be named later.
    pub fn create(folder: &Path) -> io::Result<File> {
        let file = open(folder, OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC, 0o666.into())?.into();
        stat(descriptor(&file))?;
        Ok(file)
    }

    /// Fails if the name is taken.
    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, descriptor(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn descriptor(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{ErrorKind, File, Path, io};

    pub fn create(_: &Path) -> io::Result<File> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
