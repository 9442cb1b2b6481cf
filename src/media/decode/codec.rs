//! What each format gives, and the ways in which it can fail.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::ops::Range;

use moxcms::ColorProfile;

use super::extent::Extent;
use super::orientation::Orientation;
use crate::Error;
use crate::error::invalid;
use crate::media::Stream;

pub type Input<'a> = Box<dyn Stream + 'a>;
pub type Decoded<T> = Result<T, Fault>;
pub type Opened<'a> = Decoded<(Box<dyn Codec + 'a>, Tags)>;

/// A file's pixels, as it stores them.
pub trait Codec: Send {
    fn layout(&self) -> Layout;

    /// About how many bytes the codec holds at once, with the rows that it appends unasked.
    fn memory(&self) -> u64;

    /// What to call the file, if it cannot be read a few rows at a time.
    fn held_whole_as(&self) -> Option<&'static str>;

    /// Lets the codec do what it can for free towards a map: it may add an opaque fourth sample, and make some of the
    /// halvings, which it counts.
    fn prepare_map(&mut self, _halvings: u32) -> u32 {
        0
    }

    /// Appends the first of the `wanted` rows, which is the next, and any number after it.
    fn append(&mut self, wanted: Range<usize>, rows: &mut Vec<u8>) -> Decoded<()>;
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: (u32, u32),
    /// In a pixel: grey, grey and alpha, RGB, or RGB and one more. Four with a profile for inks are CMYK.
    pub samples: usize,
    /// One, or two with the high byte first.
    pub sample_bytes: usize,
    pub has_alpha: bool,
}

impl Layout {
    pub fn pixels(self) -> u64 {
        u64::from(self.size.0) * u64::from(self.size.1)
    }

    pub fn stride(self) -> usize {
        self.size.0 as usize * self.samples * self.sample_bytes
    }

    pub fn bytes(self) -> u64 {
        self.stride() as u64 * u64::from(self.size.1)
    }
}

/// What a file says about how to show its pixels.
pub struct Tags {
    pub orientation: Orientation,
    pub profile: Option<ColorProfile>,
    pub extent: Option<Extent>,
}

impl Tags {
    /// Like a browser, this passes over metadata that is damaged.
    pub fn new(exif: Option<&[u8]>, icc: Option<&[u8]>) -> Self {
        Self {
            orientation: exif.and_then(Orientation::from_exif).unwrap_or(Orientation::UPRIGHT),
            profile: icc.and_then(|icc| ColorProfile::new_from_slice(icc).ok()),
            extent: None,
        }
    }
}

/// Why a file cannot be read.
pub enum Fault {
    Damaged(String),
    /// The file is sound.
    Unsupported(String),
    OverLimit {
        size: (u32, u32),
        limit: (u32, u32),
    },
    Unreadable(io::Error),
    Other(Error),
}

impl Fault {
    pub fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string().trim().trim_matches(['"', '.']).into())
    }

    pub fn cut_short() -> Self {
        Self::damaged("its end is missing")
    }

    pub fn check_size(size: (u32, u32), limit: (u32, u32)) -> Decoded<()> {
        match size {
            (0, _) | (_, 0) => Err(Self::damaged("it has no pixels")),
            (width, height) if width > limit.0 || height > limit.1 => Err(Self::OverLimit { size, limit }),
            _ => Ok(()),
        }
    }

    /// Words the fault for the user.
    pub fn explain(self, name: &str, format: &str) -> Error {
        match self {
            Self::Damaged(cause) => {
                invalid!("{name} is a truncated or damaged {format} ({cause}); download or save it again")
            }
            Self::Unsupported(cause) => {
                invalid!("{name} is a kind of {format} that daylit does not read ({cause}); convert it to PNG")
            }
            Self::OverLimit { size: (width, height), limit: (max_width, max_height) } => {
                invalid!("{name} is {width}x{height}, over the limit of {max_width}x{max_height}; scale it down")
            }
            Self::Unreadable(cause) => Error::io(format!("read {name}"))(cause),
            Self::Other(error) => error,
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::UnexpectedEof => Self::cut_short(),
            // Decompressors report bad data in this way too.
            ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::Other => Self::damaged(error),
            _ => Self::Unreadable(error),
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}
