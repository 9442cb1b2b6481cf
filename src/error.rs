//! The one error type. Each message names its cause and, where there is one, the remedy.

use std::io;

/// Why something could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value, or the contents of a file, cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// A file or stream could not be read or written.
    #[error("cannot {action}: {source}")]
    Io {
        /// What was being done, such as `read earth.jpg`.
        action: String,
        /// What the operating system said.
        source: io::Error,
    },
    /// The adapter, the display, the desktop or another program is missing or failed.
    #[error("{0}")]
    System(String),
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
