//! How each type of value is read and written.

use super::{Background, Form};
use crate::{
    Error, Result,
    error::invalid,
    world::{LightColor, Place, Span, TimeSpec, Zone},
};
use std::{fmt, path::PathBuf, str::FromStr};

/// The value of an option. Text from the command line arrives as a TOML string.
pub(super) trait Value: Sized {
    const FORM: Form = Form::Text;
    fn from_toml(value: &toml::Value) -> Result<Self>;
    fn to_toml(&self) -> Option<toml::Value>;
    fn unset() -> Option<Self> {
        None
    }
    /// The files that it names. They need not be UTF-8, so they cannot pass through TOML.
    fn paths(&mut self) -> &mut [PathBuf] {
        &mut []
    }
}

/// A value as it would be typed, so that `shift = [0, 0.5]` means the same as `--shift 0,0.5`.
pub(super) fn text_of(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Float(number) if number.abs() < 1e15 => number.to_string(),
        toml::Value::Float(number) => format!("{number:e}"),
        toml::Value::Datetime(time) => time.to_string(),
        toml::Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

fn number(text: &str) -> Result<f64> {
    let finite = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    finite.ok_or_else(|| invalid!("'{text}' is not a finite number, such as 0.5"))
}

macro_rules! values {
    ($($type:ty: $form:ident, $parse:expr, $write:expr;)*) => {$(
        impl Value for $type {
            const FORM: Form = Form::$form;
            fn from_toml(value: &toml::Value) -> Result<Self> {
                $parse(text_of(value).trim())
            }
            fn to_toml(&self) -> Option<toml::Value> {
                Some($write(self).into())
            }
        }
    )*};
}

values! {
    f64: Number, number, f64::clone;
    u32: Count, |text: &str| text.parse().map_err(|_| invalid!("'{text}' is not a whole number in range")), u32::clone;
    bool: Switch, |text: &str| text.to_lowercase().parse().map_err(|_| invalid!("'{text}' is not true or false")), bool::clone;
    TimeSpec: Text, str::parse, ToString::to_string;
    Zone: Text, str::parse, ToString::to_string;
    Place: Text, str::parse, ToString::to_string;
    Span: Text, str::parse, ToString::to_string;
    LightColor: Text, str::parse, ToString::to_string;
    Background: Text, str::parse, ToString::to_string;
    Pair: Text, str::parse, ToString::to_string;
    Size: Text, str::parse, ToString::to_string;
    Heading: Text, str::parse, ToString::to_string;
}

impl Value for PathBuf {
    const FORM: Form = Form::File;
    fn from_toml(value: &toml::Value) -> Result<Self> {
        match text_of(value).trim() {
            "" => Err(invalid!("the file's name is empty")),
            name => Ok(name.into()),
        }
    }
    fn to_toml(&self) -> Option<toml::Value> {
        Some(self.to_string_lossy().as_ref().into())
    }
    fn paths(&mut self) -> &mut [PathBuf] {
        std::slice::from_mut(self)
    }
}

impl<T: Value> Value for Option<T> {
    const FORM: Form = T::FORM;
    fn from_toml(value: &toml::Value) -> Result<Self> {
        T::from_toml(value).map(Some)
    }
    fn to_toml(&self) -> Option<toml::Value> {
        self.as_ref()?.to_toml()
    }
    fn unset() -> Option<Self> {
        Some(None)
    }
    fn paths(&mut self) -> &mut [PathBuf] {
        self.as_mut().map_or(&mut [], T::paths)
    }
}

impl Value for Vec<PathBuf> {
    const FORM: Form = Form::Files;
    fn from_toml(value: &toml::Value) -> Result<Self> {
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(PathBuf::from_toml).collect()
    }
    fn to_toml(&self) -> Option<toml::Value> {
        Some(toml::Value::Array(self.iter().filter_map(Value::to_toml).collect()))
    }
    fn paths(&mut self) -> &mut [PathBuf] {
        self
    }
}

impl Value for String {
    fn from_toml(value: &toml::Value) -> Result<Self> {
        match text_of(value).trim() {
            "" => Err(invalid!("the name is empty")),
            name => Ok(name.into()),
        }
    }
    fn to_toml(&self) -> Option<toml::Value> {
        Some(self.as_str().into())
    }
}

impl Value for Vec<String> {
    const FORM: Form = Form::Names;
    fn from_toml(value: &toml::Value) -> Result<Self> {
        Ok(text_of(value).split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect())
    }
    fn to_toml(&self) -> Option<toml::Value> {
        Some(self.clone().into())
    }
}

/// Two numbers, written `1,2`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair(pub f64, pub f64);

impl FromStr for Pair {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once(',').filter(|(_, second)| !second.contains(','));
        let (first, second) = parts.ok_or_else(|| invalid!("'{text}' is not two numbers, such as 0.5,-1"))?;
        Ok(Self(number(first)?, number(second)?))
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", text_of(&self.0.into()), text_of(&self.1.into()))
    }
}

/// A frame's size in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl Size {
    /// The longest side that a frame may have.
    pub const MAX_SIDE: u32 = 32_768;

    pub(super) fn check(self) -> Result<Self> {
        let fits = [self.width, self.height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        fits.then_some(self).ok_or_else(|| invalid!("{self} is out of range; a side is 1 to {} pixels", Self::MAX_SIDE))
    }
}

impl FromStr for Size {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let sides = text.split_once(['x', 'X', '×', ',']).map(|(w, h)| (w.trim().parse(), h.trim().parse()));
        match sides {
            Some((Ok(width), Ok(height))) => Self { width, height }.check(),
            _ => Err(invalid!("'{text}' is not a size such as 1920x1080, up to {} a side", Self::MAX_SIDE)),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Where the sky view looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Heading {
    /// Towards the Sun, with the horizon in the frame for as long as both fit.
    Sun,
    /// Towards the Moon, in the same way.
    Moon,
    /// To the horizon ahead of a satellite that is ridden.
    Forward,
    /// Azimuth, clockwise from north, and elevation, in degrees.
    Fixed(Pair),
}

impl Heading {
    pub(super) fn check(self) -> Result<Self> {
        match self {
            Self::Fixed(Pair(azimuth, elevation)) if !(azimuth.abs() <= 360.0 && elevation.abs() <= 90.0) => {
                Err(invalid!("{self} is out of range; the azimuth is -360 to 360 and the elevation -90 to 90"))
            }
            _ => Ok(self),
        }
    }
}

impl FromStr for Heading {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "sun" => Ok(Self::Sun),
            "moon" => Ok(Self::Moon),
            "forward" => Ok(Self::Forward),
            pair => Self::Fixed(pair.parse().map_err(|_| {
                invalid!("'{text}' is not one of sun, moon, forward, or AZ,EL in degrees such as 270,10")
            })?)
            .check(),
        }
    }
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sun => f.write_str("sun"),
            Self::Moon => f.write_str("moon"),
            Self::Forward => f.write_str("forward"),
            Self::Fixed(pair) => pair.fmt(f),
        }
    }
}
