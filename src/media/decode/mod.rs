//! Reading JPEG, PNG, TIFF and WebP, told apart by their contents. `name` is only for messages.

mod jpeg;
mod other;
mod png;

use image::ImageFormat;

use super::Image;
use crate::Result;
use crate::error::invalid;

const MAX_PICTURE: (u32, u32) = (32_768, 32_768);
const MAX_MAP: (u32, u32) = (32_768, 16_384);

/// What a codec said was wrong.
type Decoded<T> = Result<T, Box<dyn std::error::Error>>;

/// The width and height, from the header alone.
pub fn dimensions(bytes: &[u8], name: &str) -> Result<(u32, u32)> {
    read(bytes, name, |format| match format {
        ImageFormat::Jpeg => jpeg::dimensions(bytes),
        ImageFormat::Png => png::dimensions(bytes),
        _ => other::dimensions(bytes, format),
    })
}

/// A whole picture, with its alpha if it has any.
pub fn decode(bytes: &[u8], name: &str) -> Result<Image> {
    dimensions_within(bytes, name, MAX_PICTURE)?;
    read(bytes, name, |format| match format {
        ImageFormat::Jpeg => jpeg::decode(bytes, 0),
        ImageFormat::Png => png::decode(bytes),
        _ => other::decode(bytes, format),
    })
}

/// A grey or RGB picture over black, with each side divided by 2^`halvings` and rounded up, covering the same area.
pub fn decode_map(bytes: &[u8], name: &str, halvings: u32) -> Result<Image> {
    let (width, height) = dimensions_within(bytes, name, MAX_MAP)?;
    let (mut map, done) = read(bytes, name, |format| match format {
        ImageFormat::Jpeg => {
            // The codec rounds up by adding to the picture, so it takes only the halvings that divide exactly.
            let exact = halvings.min((width | height).trailing_zeros()).min(jpeg::MAX_HALVINGS);
            Ok((jpeg::decode(bytes, exact)?, exact))
        }
        ImageFormat::Png if halvings > 0 => Ok((png::decode_halved(bytes)?, 1)),
        ImageFormat::Png => Ok((png::decode(bytes)?.opaque(), 0)),
        _ => Ok((other::decode(bytes, format)?.opaque(), 0)),
    })?;
    for _ in done..halvings.min(u32::BITS) {
        map = map.halved();
    }
    Ok(map)
}

/// The text that a PNG holds under `key`. A file of another kind holds none.
pub fn png_text(bytes: &[u8], key: &str) -> Result<Option<String>> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => read(bytes, "the file", |_| png::text(bytes, key)),
        _ => Ok(None),
    }
}

fn dimensions_within(bytes: &[u8], name: &str, (max_width, max_height): (u32, u32)) -> Result<(u32, u32)> {
    match dimensions(bytes, name)? {
        (0, _) | (_, 0) => Err(invalid!("{name} has no pixels; download or save it again")),
        (width, height) if width > max_width || height > max_height => {
            Err(invalid!("{name} is {width}x{height}, over the limit of {max_width}x{max_height}; scale it down"))
        }
        size => Ok(size),
    }
}

/// Finds the format, and words the failure of `codec` for the user.
fn read<T>(bytes: &[u8], name: &str, codec: impl FnOnce(ImageFormat) -> Decoded<T>) -> Result<T> {
    let (format, kind) = match image::guess_format(bytes) {
        Ok(format @ ImageFormat::Jpeg) => (format, "JPEG"),
        Ok(format @ ImageFormat::Png) => (format, "PNG"),
        Ok(format @ ImageFormat::Tiff) => (format, "TIFF"),
        Ok(format @ ImageFormat::WebP) => (format, "WebP"),
        _ if bytes.is_empty() => return Err(invalid!("{name} is empty, not an image; download or save it again")),
        _ => return Err(invalid!("{name} is not a JPEG, PNG, TIFF or WebP image; convert it to one of those")),
    };
    codec(format).map_err(|cause| {
        let cause = cause.to_string();
        let cause = cause.trim().trim_matches(['"', '.']);
        invalid!("{name} is a truncated, damaged or unsupported {kind} ({cause}); download or save it again")
    })
}
