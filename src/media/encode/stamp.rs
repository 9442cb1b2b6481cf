//! A checksum of the scene in a JPEG's or an EXR's header. It tells one film's frames from another's, and no more.

use std::fmt;

const PREFIX: &str = "daylit crc32:";
/// Both headers end within this many bytes.
const HEADER_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp(u32);

impl Stamp {
    pub fn of(text: &str) -> Self {
        Self(crc32fast::hash(text.as_bytes()))
    }

    /// The one that a file carries.
    pub fn find(file: &[u8]) -> Option<Self> {
        let start = memchr::memmem::find(&file[..file.len().min(HEADER_BYTES)], PREFIX.as_bytes())? + PREFIX.len();
        u32::from_str_radix(str::from_utf8(file.get(start..start + 8)?).ok()?, 16).ok().map(Self)
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{PREFIX}{:08x}", self.0)
    }
}
