//! What lies behind the Earth.

use crate::{Error, Result, error::invalid, media::Alpha, world::LightColor};
use std::{fmt, str::FromStr};

/// What fills the picture where there is only space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// An opaque colour, in sRGB.
    Color([u8; 3]),
    /// Nothing: the picture has alpha, and no stars.
    Transparent,
}

impl Background {
    /// The default.
    pub const BLACK: Self = Self::Color([0; 3]);

    /// Whether files keep the picture's alpha.
    pub fn alpha(self) -> Alpha {
        if self == Self::Transparent { Alpha::Kept } else { Alpha::Ignored }
    }
}

impl FromStr for Background {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match (text.trim().to_lowercase().as_str(), text.parse()) {
            ("black", _) => Ok(Self::BLACK),
            ("transparent", _) => Ok(Self::Transparent),
            (_, Ok(LightColor::White)) => Ok(Self::Color([255; 3])),
            (_, Ok(LightColor::Srgb(color))) => Ok(Self::Color(color)),
            _ => Err(invalid!("'{text}' is not one of black, white, transparent, or a colour such as #102040")),
        }
    }
}

impl fmt::Display for Background {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::BLACK => f.write_str("black"),
            Self::Transparent => f.write_str("transparent"),
            Self::Color(color) => LightColor::Srgb(color).fmt(f),
        }
    }
}
