//! Where on the Earth a GeoTIFF lies (OGC GeoTIFF 1.1).

use std::io::{Read, Seek};

use tiff::TiffResult;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::orientation::Orientation;
use crate::media::Rows;

/// An edge may miss by a pixel, as in grids that repeat their first column, or by this many degrees.
const SLACK: f64 = 0.25;
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;

/// The numbers of the keys that are read.
mod key {
    pub const MODEL_TYPE: u16 = 1024;
    pub const RASTER_TYPE: u16 = 1025;
    pub const SEMI_MAJOR_AXIS: u16 = 2057;
    pub const PROJECTED_CRS: u16 = 3072;
    pub const PROJECTION_METHOD: u16 = 3075;
    pub const CENTRE_LONGITUDE: u16 = 3088;
}
const MODEL_IS_PROJECTED: f64 = 1.0;
const PIXEL_IS_POINT: f64 = 2.0;
const EQUIRECTANGULAR_METHOD: f64 = 17.0;
/// EPSG's and Esri's codes for the equirectangular projection in metres.
const EQUIRECTANGULAR_CRS: [f64; 6] = [4087.0, 4088.0, 32662.0, 32663.0, 54001.0, 54002.0];

pub enum Extent {
    /// In degrees of longitude and latitude: the outer corner of the first pixel, and the way to the next.
    Grid { corner: [f64; 2], step: [f64; 2] },
    /// A grid that is rotated, or in another projection.
    Other { epsg: Option<f64> },
}

impl Extent {
    /// `None` for a plain TIFF.
    pub fn read(tiff: &mut Decoder<impl Read + Seek>) -> TiffResult<Option<Self>> {
        let directory: Vec<u16> = tiff.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
        let mut numbers = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
        let parameters = numbers(Tag::GeoDoubleParamsTag);
        let value = |wanted: u16| match *directory.as_chunks::<4>().0.iter().skip(1).find(|[key, ..]| *key == wanted)? {
            [_, 0, _, value] => Some(f64::from(value)),
            [_, _, _, index] => parameters.get(usize::from(index)).copied(),
        };
        let other = Self::Other { epsg: value(key::PROJECTED_CRS).filter(|code| (1.0..32767.0).contains(code)) };

        let [matrix, ties, scale] =
            [Tag::ModelTransformationTag, Tag::ModelTiepointTag, Tag::ModelPixelScaleTag].map(numbers);
        let (mut corner, mut step) = match (&matrix[..], &ties[..], &scale[..]) {
            (_, &[column, row, _, x, y, ..], &[across, down, ..]) => {
                ([x - column * across, y + row * down], [across, -down])
            }
            (&[across, 0.0, _, x, 0.0, down, _, y, ..], _, _) => ([x, y], [across, down]),
            ([_, ..], _, _) => return Ok(Some(other)),
            _ => return Ok(None),
        };
        if value(key::RASTER_TYPE) == Some(PIXEL_IS_POINT) {
            corner = [0, 1].map(|axis| corner[axis] - step[axis] / 2.0);
        }
        if value(key::MODEL_TYPE) == Some(MODEL_IS_PROJECTED) {
            let is_equirectangular = value(key::PROJECTION_METHOD) == Some(EQUIRECTANGULAR_METHOD)
                || value(key::PROJECTED_CRS).is_some_and(|code| EQUIRECTANGULAR_CRS.contains(&code));
            if !is_equirectangular {
                return Ok(Some(other));
            }
            let radius = value(key::SEMI_MAJOR_AXIS).unwrap_or(EQUATORIAL_RADIUS);
            [corner, step] = [corner, step].map(|metres| metres.map(|metres| (metres / radius).to_degrees()));
            corner[0] += value(key::CENTRE_LONGITUDE).unwrap_or(0.0);
        }
        Ok(Some(Self::Grid { corner, step }))
    }

    /// What makes a picture of this size a map centred on Greenwich: a turn, after a shift by some columns. Or why
    /// nothing does, in words that follow the file's name.
    pub fn place(&self, (width, height): (u32, u32)) -> Result<(Orientation, usize), String> {
        const REMEDY: &str = "`gdalwarp -t_srs EPSG:4326 -te -180 -90 180 90` makes one";
        let (corner, step) = match self {
            Self::Grid { corner, step } => (corner, step),
            Self::Other { epsg } => {
                let code = epsg.map(|code| format!(" (EPSG:{code})")).unwrap_or_default();
                return Err(format!("is not on a grid of longitude and latitude{code}, as a map must be; {REMEDY}"));
            }
        };
        let [(west, east), (south, north)] = [(0, width), (1, height)].map(|(axis, pixels)| {
            let end = corner[axis] + step[axis] * f64::from(pixels);
            (corner[axis].min(end), corner[axis].max(end))
        });
        let is_near =
            |degrees: f64, goal: f64, axis: usize| (degrees - goal).abs() <= SLACK.max(1.01 * step[axis].abs());
        if !(is_near(east - west, 360.0, 0) && is_near(south, -90.0, 1) && is_near(north, 90.0, 1)) {
            let [west, east, south, north] = [west, east, south, north].map(|edge| (edge * 1e3).round() / 1e3 + 0.0);
            return Err(format!(
                "covers longitudes {west} to {east} and latitudes {south} to {north}, \
                 but a map must cover the whole Earth; {REMEDY}"
            ));
        }
        let orientation =
            Orientation { is_transposed: false, reverses_columns: step[0] < 0.0, reverses_rows: step[1] > 0.0 };
        let centre = (west.midpoint(east) + 180.0).rem_euclid(360.0) - 180.0;
        Ok((orientation, (centre / step[0]).round().rem_euclid(f64::from(width)) as usize))
    }
}

/// The picture moved right by `columns`, with what leaves coming back on the left.
pub fn shifted(rows: Rows, columns: usize) -> Rows {
    if columns == 0 {
        return rows;
    }
    let (channels, stride) = (rows.channels, rows.stride());
    rows.map(channels, move |old, new| {
        new.copy_from_slice(old);
        new.chunks_exact_mut(stride).for_each(|row| row.rotate_right(columns * channels));
    })
}
