//! Reading JPEG, PNG, TIFF and WebP, told apart by their contents. `name` is only for messages.

mod jpeg;
mod png;
mod rows;
mod tiff;
mod webp;

use self::rows::Rows;
use super::Image;
use crate::Result;
use crate::error::invalid;

const MAX_PICTURE: (u32, u32) = (32_768, 32_768);
const MAX_MAP: (u32, u32) = (32_768, 16_384);
const OUT_OF_MEMORY: &str = "too large for the free memory";

/// What a codec said was wrong.
type Decoded<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy)]
enum Format {
    Jpeg,
    Png,
    Tiff,
    WebP,
}

impl Format {
    fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(Self::Tiff),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Jpeg => "JPEG",
            Self::Png => "PNG",
            Self::Tiff => "TIFF",
            Self::WebP => "WebP",
        }
    }

    /// The picture as rows, or `None` for JPEG, whose codec makes and reduces whole pictures itself.
    fn rows(self, bytes: &[u8]) -> Decoded<Option<Box<dyn Rows + '_>>> {
        Ok(match self {
            Self::Jpeg => None,
            Self::Png => Some(Box::new(png::open(bytes)?)),
            Self::Tiff => Some(Box::new(tiff::open(bytes)?)),
            Self::WebP => Some(Box::new(webp::open(bytes)?)),
        })
    }
}

/// Whether a file that starts with these bytes is in one of the formats.
pub(super) fn is_image(start: &[u8]) -> bool {
    Format::of(start).is_some()
}

/// The width and height, from the header alone.
pub fn dimensions(bytes: &[u8], name: &str) -> Result<(u32, u32)> {
    read(bytes, name, |format| match format {
        Format::Jpeg => jpeg::dimensions(bytes),
        Format::Png => png::dimensions(bytes),
        Format::Tiff => tiff::dimensions(bytes),
        Format::WebP => Ok(webp::open(bytes)?.size()),
    })
}

/// A whole picture, with its alpha if it has any.
pub fn decode(bytes: &[u8], name: &str) -> Result<Image> {
    dimensions_within(bytes, name, MAX_PICTURE)?;
    read(bytes, name, |format| match format.rows(bytes)? {
        Some(mut source) => rows::whole(&mut *source),
        None => jpeg::decode(bytes, 0, false),
    })
}

/// A grey or RGB picture over black, with each side divided by 2^`halvings` and rounded up, covering the same area.
pub fn decode_map(bytes: &[u8], name: &str, halvings: u32) -> Result<Image> {
    reduced(bytes, name, halvings, false)
}

/// As [`decode_map`], but in opaque RGBA where the codec can write that at once, which saves a texture a copy.
pub(super) fn decode_texture(bytes: &[u8], name: &str, halvings: u32) -> Result<Image> {
    reduced(bytes, name, halvings, true)
}

fn reduced(bytes: &[u8], name: &str, halvings: u32, padded: bool) -> Result<Image> {
    let (width, height) = dimensions_within(bytes, name, MAX_MAP)?;
    let (mut map, done) = read(bytes, name, |format| match format.rows(bytes)? {
        Some(mut source) if halvings > 0 => Ok((rows::opaque_halved(&mut *source)?, 1)),
        Some(mut source) => Ok((rows::opaque(&mut *source)?, 0)),
        None => {
            // The codec rounds up by adding to the picture, so it takes only the halvings that divide exactly.
            let exact = halvings.min((width | height).trailing_zeros()).min(jpeg::MAX_HALVINGS);
            Ok((jpeg::decode(bytes, exact, padded)?, exact))
        }
    })?;
    for _ in done..halvings.min(u32::BITS) {
        map = map.halved();
    }
    Ok(map)
}

/// The text that a PNG holds under `key`. A file of another kind holds none.
pub fn png_text(bytes: &[u8], key: &str) -> Result<Option<String>> {
    match Format::of(bytes) {
        Some(Format::Png) => read(bytes, "the file", |_| png::text(bytes, key)),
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
fn read<T>(bytes: &[u8], name: &str, codec: impl FnOnce(Format) -> Decoded<T>) -> Result<T> {
    let format = Format::of(bytes).ok_or_else(|| match bytes {
        [] => invalid!("{name} is empty, not an image; download or save it again"),
        _ => invalid!("{name} is not a JPEG, PNG, TIFF or WebP image; convert it to one of those"),
    })?;
    codec(format).map_err(|cause| {
        let (kind, cause) = (format.name(), cause.to_string());
        match cause.trim().trim_matches(['"', '.']) {
            OUT_OF_MEMORY => invalid!("{name} is {OUT_OF_MEMORY}; scale it down"),
            cause => {
                invalid!("{name} is a truncated, damaged or unsupported {kind} ({cause}); download or save it again")
            }
        }
    })
}

#[test]
fn a_texture_has_the_colours_of_the_map_however_it_was_saved() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/images")).unwrap() {
        let path = file.unwrap().path();
        let bytes = std::fs::read(&path).unwrap();
        for halvings in 0..5 {
            let [map, texture] = [decode_map, decode_texture].map(|decode| decode(&bytes, "", halvings).unwrap());
            assert_eq!(texture.rgb(), map.rgb(), "{path:?} halved {halvings} times");
        }
    }
}
