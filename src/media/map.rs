//! Equirectangular maps, loaded at the width that a frame needs and with their mip levels.

use super::{Image, Picture, Rows, Source, decode_map, halve::Contents};
use crate::{Error, Result, error::invalid};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Nothing wider is kept, which holds the largest map allowed to under 750 MB.
const MAX_WIDTH: u32 = 16_384;

/// What a map shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MapKind {
    Day,
    /// The slope east, the slope north and the share of water.
    Terrain,
    Clouds,
    Night,
    Moon,
}

/// Where a map comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum MapSource {
    BuiltIn,
    /// The user's file, blended towards a second by a weight of 255. Clouds darker than the threshold are clear sky.
    Files {
        first: PathBuf,
        second: Option<(PathBuf, u8)>,
        cloud_threshold: u8,
    },
}

/// A map and each halving of it, in one channel or four.
pub(crate) struct Mipmap(pub Vec<Image>);

macro_rules! built_in {
    ($($width:literal: $name:literal),*) => { &[$(($width, include_bytes!(concat!("../../assets/maps/", $name, ".jpg")))),*] };
}

impl MapKind {
    /// The files, smallest first, each with the frame's need that it serves. Soft things need fewer texels.
    fn built_in(self) -> &'static [(u32, &'static [u8])] {
        match self {
            Self::Day => built_in!(2700: "day-2700", 5400: "day-5400"),
            Self::Terrain => built_in!(2700: "terrain-1350", 5400: "terrain-2700"),
            Self::Clouds => built_in!(2700: "clouds-2048", 5400: "clouds-4096"),
            Self::Night => built_in!(2700: "lights-2700"),
            Self::Moon => built_in!(1024: "moon-1024"),
        }
    }

    /// The width past which the built-in map has no more detail.
    pub(crate) fn built_in_width(self) -> u32 {
        self.built_in().iter().map(|(width, _)| *width).max().unwrap_or_default()
    }
}

impl Mipmap {
    /// Loads a map at no less than `width`, if it is that wide, and at less than twice that.
    pub(crate) fn load(files: &dyn Source, kind: MapKind, source: &MapSource, width: u32) -> Result<Self> {
        let top = match source {
            MapSource::BuiltIn => {
                let files = kind.built_in();
                let (served, bytes) =
                    files.iter().find(|(served, _)| *served >= width).unwrap_or(&files[files.len() - 1]);
                decode_map(bytes, "a built-in map", halvings(*served, width))?
            }
            MapSource::Files { first, second, cloud_threshold } => {
                let mut image = read(files, first, width)?;
                if let Some((path, weight)) = second {
                    let other = read(files, path, width)?;
                    if (image.width, image.height) != (other.width, other.height) {
                        let [first, second] = [first, path].map(|path| path.display());
                        return Err(invalid!("{first} and {second} differ in size, so they cannot be blended"));
                    }
                    image = blend(image, other, *weight)?;
                }
                if kind == MapKind::Clouds { cloud_cover(&image, *cloud_threshold) } else { image }
            }
        };
        let top = if kind == MapKind::Day { rgba(top)? } else { top };
        let is_data = matches!(kind, MapKind::Terrain | MapKind::Clouds);
        Ok(Self(top.with_mip_levels(if is_data { Contents::Data } else { Contents::Colours })))
    }
}

fn halvings(full: u32, wanted: u32) -> u32 {
    (full / wanted).max(1).ilog2().max(full.div_ceil(MAX_WIDTH).next_power_of_two().ilog2())
}

fn read(files: &dyn Source, path: &Path, width: u32) -> Result<Image> {
    let name = path.display().to_string();
    let file = files.open(path).map_err(Error::io(format!("read the map {name}")))?;
    let map = Picture::open_map(file, &name)?;
    let (full_width, _) = map.size();
    map.into_map(halvings(full_width, width))
}

fn blend(first: Image, second: Image, weight: u8) -> Result<Image> {
    let (mut first, second) =
        if first.channels == second.channels { (first, second) } else { (rgba(first)?, rgba(second)?) };
    let weight = u16::from(weight);
    for (a, b) in first.data.iter_mut().zip(&second.data) {
        *a = ((u16::from(*a) * (255 - weight) + u16::from(*b) * weight + 127) / 255) as u8;
    }
    Ok(first)
}

/// Cover rises from none at the threshold to full at white.
fn cloud_cover(image: &Image, threshold: u8) -> Image {
    let clear = u32::from(threshold);
    let cover: [u8; 256] =
        std::array::from_fn(|grey| ((grey as u32).saturating_sub(clear) * 255 / (255 - clear).max(1)) as u8);
    let grey = |pixel: &[u8]| pixel.iter().take(3).map(|&byte| usize::from(byte)).sum::<usize>() / pixel.len().min(3);
    let data = image.data.par_chunks_exact(image.channels).map(|pixel| cover[grey(pixel)]).collect();
    Image { channels: 1, data, ..*image }
}

fn rgba(image: Image) -> Result<Image> {
    if image.channels == 4 { Ok(image) } else { Rows::of(&image).rgba().into_image() }
}
