//! Equirectangular maps, loaded whole at the width that a frame needs and with their mip levels.

use super::{
    BuiltIn, Image, Imagery, Picture, Rows, Source, clouds::CoverCurves, decode_map, halve::Contents,
    pieces::whole_mosaic,
};
use crate::{Error, Result, error::invalid};
use chrono::NaiveDate;
use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

/// Nothing wider is held whole, which keeps the largest map allowed to under 750 MB.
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

impl MapKind {
    /// Those for which a scene can name its own.
    pub const REPLACEABLE: [Self; 3] = [Self::Day, Self::Clouds, Self::Night];

    /// The scene key that names it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Clouds => "cloud-map",
            Self::Night => "night-map",
            _ => "day-map",
        }
    }
}

/// Where a map comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum MapSource {
    BuiltIn,
    /// A picture, blended towards a second by a weight of 255. Clouds darker than the threshold are clear sky.
    Files {
        first: MapFile,
        second: Option<(PathBuf, u8)>,
        cloud_threshold: Option<u8>,
    },
    /// The tiles of this day.
    Mosaic(NaiveDate),
}

/// A picture of the whole Earth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum MapFile {
    Path(PathBuf),
    Named(Imagery),
}

impl MapSource {
    pub fn is_downloaded(&self) -> bool {
        matches!(self, Self::Files { first: MapFile::Named(_), .. } | Self::Mosaic(_))
    }
}

/// The width that a frame needs chooses among the sizes of a download.
impl MapFile {
    pub(super) fn name(&self, width: u32) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Named(imagery) => imagery.download(width).address,
        }
    }

    pub(super) fn open(&self, files: &dyn Source, width: u32) -> Result<Picture<'static>> {
        let name = self.name(width);
        let stream = match self {
            Self::Path(path) => files.open(path).map_err(Error::io(format!("read the map {name}")))?,
            Self::Named(imagery) => Box::new(Cursor::new(files.downloader()?.get(&imagery.download(width))?)),
        };
        Picture::open_map(stream, &name)
    }

    fn read(&self, files: &dyn Source, width: u32) -> Result<Image> {
        let map = self.open(files, width)?;
        let (full_width, _) = map.size();
        map.into_map(halvings(full_width, width))
    }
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
            MapSource::Files { first, second, cloud_threshold } => match blended_whole(files, first, second, width)? {
                image if kind == MapKind::Clouds => {
                    CoverCurves::new(&image, *cloud_threshold).cover(&image, 0, image.height)
                }
                image => image,
            },
            MapSource::Mosaic(date) => whole_mosaic(files, *date, width)?,
        };
        let top = if kind == MapKind::Day { rgba(top)? } else { top };
        let is_data = matches!(kind, MapKind::Terrain | MapKind::Clouds | MapKind::Seasons | MapKind::Grain);
        Ok(Self(top.with_mip_levels(if is_data { Contents::Data } else { Contents::Colours })))
    }
}

fn halvings(full: u32, wanted: u32) -> u32 {
    (full / wanted).max(1).ilog2().max(least_halvings(full))
}

/// Those that a map needs if it is to be held whole.
pub(super) fn least_halvings(full: u32) -> u32 {
    full.div_ceil(MAX_WIDTH).next_power_of_two().ilog2()
}

pub(super) fn blended_whole(
    files: &dyn Source,
    first: &MapFile,
    second: &Option<(PathBuf, u8)>,
    width: u32,
) -> Result<Image> {
    let image = first.read(files, width)?;
    let Some((path, weight)) = second else { return Ok(image) };
    let other = MapFile::Path(path.clone()).read(files, width)?;
    if (image.width, image.height) != (other.width, other.height) {
        return Err(differ_in_size(first, path));
    }
    blend(image, other, *weight)
}

pub(super) fn differ_in_size(first: &MapFile, second: &Path) -> Error {
    invalid!("{} and {} differ in size, so they cannot be blended", first.name(0), second.display())
}

pub(super) fn blend(first: Image, second: Image, weight: u8) -> Result<Image> {
    let (mut first, second) =
        if first.channels == second.channels { (first, second) } else { (rgba(first)?, rgba(second)?) };
    let weight = u16::from(weight);
    for (a, b) in first.data.iter_mut().zip(&second.data) {
        *a = ((u16::from(*a) * (255 - weight) + u16::from(*b) * weight + 127) / 255) as u8;
    }
    Ok(first)
}

pub(super) fn rgba(image: Image) -> Result<Image> {
    if image.channels == 4 { Ok(image) } else { Rows::of(&image).rgba().into_image() }
}
