//! Pictures that are stored mirrored, on their side or upside down.

use exif::{In, Reader, Tag};

use crate::Result;
use crate::media::rows::{Rows, extend};

/// How to find the stored pixel for a place in the upright picture: swap its x and y, then count either from the end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Orientation {
    pub is_transposed: bool,
    pub reverses_columns: bool,
    pub reverses_rows: bool,
}

impl Orientation {
    pub const UPRIGHT: Self = Self { is_transposed: false, reverses_columns: false, reverses_rows: false };

    /// From the value of TIFF's and Exif's tag. One outside 1 to 8 leaves the picture as it is.
    pub fn from_code(code: u32) -> Self {
        Self {
            is_transposed: matches!(code, 5..=8),
            reverses_columns: matches!(code, 2 | 3 | 7 | 8),
            reverses_rows: matches!(code, 3 | 4 | 6 | 7),
        }
    }

    pub fn from_exif(data: &[u8]) -> Option<Self> {
        // Some programs carry JPEG's prefix into other formats.
        let data = data.strip_prefix(b"Exif\0\0").unwrap_or(data);
        let exif = Reader::new().continue_on_error(true).read_raw(data.to_vec());
        let exif = exif.or_else(|error| error.distill_partial_result(drop)).ok()?;
        exif.get_field(Tag::Orientation, In::PRIMARY)?.value.get_uint(0).map(Self::from_code)
    }

    /// The upright size of a picture of this stored size.
    pub fn size(self, (width, height): (u32, u32)) -> (u32, u32) {
        if self.is_transposed { (height, width) } else { (width, height) }
    }

    /// The picture upright, for which it is held whole unless it is so already.
    pub fn turn(self, rows: Rows) -> Result<Rows> {
        if self == Self::UPRIGHT {
            return Ok(rows);
        }
        let (size, channels) = (self.size(rows.size()), rows.channels);
        let stored = rows.into_image()?;
        Ok(Rows::new(size, channels, move |wanted, rows| {
            let row = extend(rows, size.0 as usize * channels)?;
            for (x, pixel) in row.chunks_exact_mut(channels).enumerate() {
                let (column, row) = if self.is_transposed { (wanted.start, x) } else { (x, wanted.start) };
                let column = if self.reverses_columns { stored.width as usize - 1 - column } else { column };
                let row = if self.reverses_rows { stored.height as usize - 1 - row } else { row };
                pixel.copy_from_slice(&stored.data[row * stored.stride() + column * channels..][..channels]);
            }
            Ok(())
        }))
    }
}
