//! Equirectangular maps, loaded at the width that a frame needs and with their mip levels.

use super::{
    Image, Source,
    decode::{decode_texture, is_image},
    dimensions,
};
use crate::{Error, Result, error::invalid};
use rayon::prelude::*;
use std::{
    io::Read,
    path::{Path, PathBuf},
};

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
                decode_texture(bytes, "a built-in map", halvings(*served, width))?
            }
            MapSource::Files { first, second, cloud_threshold } => {
                let mut image = read(files, first, width)?;
                if let Some((path, weight)) = second {
                    image = blend(image, &read(files, path, width)?, *weight).ok_or_else(|| {
                        invalid!("{} and {} differ in size, so they cannot be blended", first.display(), path.display())
                    })?;
                }
                if kind == MapKind::Clouds { cloud_cover(&image, *cloud_threshold) } else { image }
            }
        };
        let top = if top.channels == 4 || (top.channels == 1 && kind != MapKind::Day) { top } else { rgba(top) };
        Ok(Self(top.with_mip_levels(matches!(kind, MapKind::Terrain | MapKind::Clouds))))
    }
}

fn halvings(full: u32, wanted: u32) -> u32 {
    (full / wanted).max(1).ilog2().max(full.div_ceil(MAX_WIDTH).next_power_of_two().ilog2())
}

fn read(files: &dyn Source, path: &Path, width: u32) -> Result<Image> {
    let name = path.display().to_string();
    let failed = || Error::io(format!("read the map {name}"));
    let mut file = files.open(path).map_err(failed())?;
    // The start is enough to turn down something that is no image, such as an endless device.
    let mut bytes = Vec::new();
    file.by_ref().take(64).read_to_end(&mut bytes).map_err(failed())?;
    if is_image(&bytes) {
        file.read_to_end(&mut bytes).map_err(failed())?;
    }
    let (full_width, _) = dimensions(&bytes, &name)?;
    decode_texture(&bytes, &name, halvings(full_width, width))
}

fn blend(first: Image, second: &Image, weight: u8) -> Option<Image> {
    if (first.width, first.height) != (second.width, second.height) {
        return None;
    }
    let (mut first, second) = match first.channels == second.channels {
        true => (first, std::borrow::Cow::Borrowed(second)),
        false => (first.rgb().into_owned(), second.rgb()),
    };
    let weight = u16::from(weight);
    for (a, b) in first.data.iter_mut().zip(&second.data) {
        *a = ((u16::from(*a) * (255 - weight) + u16::from(*b) * weight + 127) / 255) as u8;
    }
    Some(first)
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

fn rgba(image: Image) -> Image {
    let image = image.rgb();
    let data: Vec<[u8; 4]> = image.data.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
    Image { channels: 4, data: data.into_flattened(), ..*image }
}
