//! The one error type. Each message names its cause and, where there is one, the remedy.

use std::io;

/// Why something could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value, or the contents of a file, cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// A scene has no key of this name.
    #[error("unknown scene key '{name}'; the nearest is '{nearest}', and `daylit scene` lists them all")]
    UnknownKey {
        /// As it was written.
        name: String,
        /// The key that is spelled most like it.
        nearest: String,
    },
    /// A scene's key cannot take a value.
    #[error("{key}: {cause}")]
    BadValue {
        /// The key's name.
        key: String,
        /// What is wrong with the value.
        cause: String,
    },
    /// A scene was saved by a later release, in this format.
    #[error("this scene has format {0}, so it needs a newer daylit")]
    NewerFormat(i64),
    /// A map or marker file was read, and cannot be used.
    #[error("{message}")]
    BadFile {
        /// The scene key that names it; `markers` stands for `arcs` too.
        key: &'static str,
        /// The file, and what is wrong with it.
        message: String,
    },
    /// A named source could not be had.
    #[error("cannot download {address}: {cause}")]
    Download {
        /// The URL.
        address: String,
        /// What went wrong.
        cause: String,
    },
    /// The graphics adapter is missing or failed.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// A frame was recorded before the pipeline that shades it was built.
    #[error("the renderer has no pipeline for this frame yet; run the jobs that are missing")]
    NotReady,
    /// A file or stream could not be read or written.
    #[error("cannot {action}: {source}")]
    Io {
        /// What was being done, such as `read earth.jpg`.
        action: String,
        /// What the operating system said.
        source: io::Error,
    },
    /// The display, the desktop or another program is missing or failed.
    #[error("{0}")]
    System(String),
}

/// What is wrong with the graphics adapter.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// There is none that can run the shaders.
    #[error(
        "no graphics adapter was found. Install your GPU's driver or a software one: \
         the package is mesa-vulkan-drivers on Debian, Ubuntu and Fedora, and vulkan-swrast on Arch"
    )]
    NoAdapter,
    /// None has the name that was asked for.
    #[error("no adapter matches '{name}'; there is {}", others.join("; "))]
    NoMatch {
        /// What was asked for.
        name: String,
        /// A description of each that there is.
        others: Vec<String>,
    },
    /// It has no room for a map or a target.
    #[error("the adapter is out of memory; try a smaller --size or map")]
    OutOfMemory,
    /// The device was reset or unplugged. A new one may work.
    #[error("the graphics device was lost; try again, or another --adapter\n{0}")]
    Lost(String),
    /// It would not open, or refused some work.
    #[error("the adapter failed; try another with --adapter\n{0}")]
    Failed(String),
}

/// A result whose error is daylit's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// For `map_err`: wraps an I/O error with what was being done.
    pub fn io(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action: action.into(), source }
    }
}

/// An [`Error::Invalid`] from a format string.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;
