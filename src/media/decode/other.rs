//! TIFF and WebP.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};

use super::{Decoded, Image};

pub fn dimensions(bytes: &[u8], format: ImageFormat) -> Decoded<(u32, u32)> {
    Ok(open(bytes, format).into_dimensions()?)
}

pub fn decode(bytes: &[u8], format: ImageFormat) -> Decoded<Image> {
    let picture = open(bytes, format).decode()?;
    let (width, height) = (picture.width(), picture.height());
    let (channels, data) = match picture.color().channel_count() {
        1 => (1, picture.into_luma8().into_raw()),
        3 => (3, picture.into_rgb8().into_raw()),
        _ => (4, picture.into_rgba8().into_raw()),
    };
    Ok(Image { width, height, channels, data })
}

/// Sizes are the caller's to check.
fn open(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    reader
}
