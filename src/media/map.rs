//! Equirectangular maps, loaded at the width that a frame needs and with their mip levels.

use super::{BuiltIn, Image, Picture, Rows, Source, clouds::cloud_cover, decode_map, halve::Contents};
use crate::{Error, Result, error::invalid};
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
    /// How long snow and ice last, and the plants' yearly wave.
    Seasons,
    /// A tile of detail for close views.
    Grain,
}

/// Where a map comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum MapSource {
    BuiltIn,
    /// The user's file, blended towards a second by a weight of 255. Clouds darker than the threshold are clear sky.
    Files {
        first: PathBuf,
        second: Option<(PathBuf, u8)>,
        cloud_threshold: Option<u8>,
    },
}

/// A map and each halving of it, in one channel or four.
pub(crate) struct Mipmap(pub Vec<Image>);

impl Mipmap {
    /// Loads a map at no less than `width`, if it is that wide, and at less than twice that.
    pub(crate) fn load(files: &dyn Source, kind: MapKind, source: &MapSource, width: u32) -> Result<Self> {
        let top = match source {
            MapSource::BuiltIn if matches!(kind, MapKind::Seasons | MapKind::Grain) => {
                BuiltIn::for_width(kind, width).read_planes(files)?
            }
            MapSource::BuiltIn => {
                let map = BuiltIn::for_width(kind, width);
                decode_map(&map.read(files)?, "a built-in map", halvings(map.serves, width))?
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
        let is_data = matches!(kind, MapKind::Terrain | MapKind::Clouds | MapKind::Seasons | MapKind::Grain);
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

fn rgba(image: Image) -> Result<Image> {
    if image.channels == 4 { Ok(image) } else { Rows::of(&image).rgba().into_image() }
}
