//! Reading JPEG, PNG, TIFF and WebP, told apart by their contents, as a viewer shows them: upright and in sRGB.
//!
//! `name` is only for messages.

mod codec;
mod colour;
mod extent;
mod jpeg;
mod orientation;
mod png;
mod tiff;
mod webp;

use std::io::{Cursor, Read};

use self::codec::{Codec, Decoded, Fault, Input, Tags};
use self::orientation::Orientation;
use super::{Image, Rows};
use crate::error::invalid;
use crate::{Error, Result};

const MAX_PICTURE: (u32, u32) = (32_768, 32_768);
const MAX_MAP: (u32, u32) = (32_768, 16_384);
const MEGABYTE: u64 = 1_000_000;
/// A large picture must leave this much memory for other threads and the driver, which cannot survive running out.
const SPARE_MEMORY: u64 = 256 * MEGABYTE;

/// The width and height, from the header alone.
pub fn dimensions(bytes: &[u8], name: &str) -> Result<(u32, u32)> {
    Ok(Picture::within((u32::MAX, u32::MAX), Box::new(Cursor::new(bytes)), name)?.size())
}

/// A whole picture, with its alpha if it has any.
pub fn decode(bytes: &[u8], name: &str) -> Result<Image> {
    let picture = Picture::open(Box::new(Cursor::new(bytes)), name)?;
    let layout = picture.codec.layout();
    picture.require_memory(layout.pixels() * layout.samples as u64)?;
    picture.into_rows()?.into_image()
}

/// A map over black, in grey or opaque RGBA, with each side divided by 2^`halvings` and rounded up.
pub fn decode_map(bytes: &[u8], name: &str, halvings: u32) -> Result<Image> {
    Picture::open_map(Box::new(Cursor::new(bytes)), name)?.into_map(halvings)
}

/// The text that a PNG holds under `key`. A file of another kind holds none.
pub fn png_text(bytes: &[u8], key: &str) -> Result<Option<String>> {
    read_png_text(Box::new(Cursor::new(bytes)), key)
}

/// As [`png_text`], without holding the file.
pub(crate) fn read_png_text(mut input: Input, key: &str) -> Result<Option<String>> {
    match Format::of(&start(&mut input, "the file")?) {
        Some(Format::Png) => png::text(input, key).map_err(|fault| fault.explain("the file", Format::Png.name())),
        _ => Ok(None),
    }
}

/// A file whose header has been read.
pub(crate) struct Picture<'a> {
    name: String,
    format: Format,
    codec: Box<dyn Codec + 'a>,
    tags: Tags,
}

impl<'a> Picture<'a> {
    pub fn open(input: Input<'a>, name: &str) -> Result<Self> {
        Self::within(MAX_PICTURE, input, name)
    }

    pub fn open_map(input: Input<'a>, name: &str) -> Result<Self> {
        Self::within(MAX_MAP, input, name)
    }

    fn within(limit: (u32, u32), mut input: Input<'a>, name: &str) -> Result<Self> {
        let start = start(&mut input, name)?;
        let format = Format::of(&start).ok_or_else(|| match start[..] {
            [] => invalid!("{name} is empty, not an image; download or save it again"),
            _ => invalid!("{name} is not a JPEG, PNG, TIFF or WebP image; convert it to one of those"),
        })?;
        let open = || -> Decoded<Self> {
            let (codec, tags) = match format {
                Format::Jpeg => jpeg::open(input),
                Format::Png => png::open(input, limit),
                Format::Tiff => tiff::open(input),
                Format::WebP => webp::open(input),
            }?;
            let picture = Self { name: name.into(), format, codec, tags };
            Fault::check_size(picture.size(), limit)?;
            Ok(picture)
        };
        open().map_err(|fault| fault.explain(name, format.name()))
    }

    /// The width and height when upright.
    pub fn size(&self) -> (u32, u32) {
        self.tags.orientation.size(self.codec.layout().size)
    }

    /// The bytes that are held while the rows are read: next to none, unless the picture cannot be read in order.
    pub fn memory(&self) -> u64 {
        let layout = self.codec.layout();
        let is_turned = self.tags.orientation != Orientation::UPRIGHT;
        self.codec.memory() + u64::from(is_turned) * layout.pixels() * layout.samples as u64
    }

    /// Refuses a picture that cannot be read with `besides` more bytes in use.
    pub fn require_memory(&self, besides: u64) -> Result<()> {
        let needed = self.memory() + besides;
        let with_spare = needed + needed.min(SPARE_MEMORY);
        // Memory that is never touched costs no time.
        let mut trial = Vec::<u8>::new();
        let fits = usize::try_from(with_spare).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
        std::hint::black_box(trial);
        if fits {
            return Ok(());
        }
        let (name, megabytes) = (&self.name, with_spare.div_ceil(MEGABYTE));
        let remedy = match self.codec.held_whole_as().filter(|_| self.codec.memory() >= besides) {
            Some(kind) => format!("{kind} is held whole, so save it as a plain JPEG or PNG, or scale it down"),
            None => "scale it down".into(),
        };
        Err(invalid!("{name} needs {megabytes} MB of memory, which is more than is free; {remedy}"))
    }

    /// The rows in grey, RGB or RGBA.
    pub fn into_rows(self) -> Result<Rows<'a>> {
        let orientation = self.tags.orientation;
        let rows = orientation.turn(self.stored_rows())?;
        Ok(if rows.channels == 2 { rows.rgba() } else { rows })
    }

    /// Reads it to the end, on this thread alone, to find any damage.
    pub fn verify(mut self) -> Result<()> {
        self.codec.prepare_map(3);
        self.require_memory(0)?;
        let mut rows = Self::decoded_rows(self.codec, self.name, self.format);
        let height = rows.height as usize;
        rows.get(height - 1..height).map(drop)
    }

    /// Whether all of it is in memory while its rows are read.
    pub fn is_held_whole(&self) -> bool {
        let is_turned = self.placement().is_ok_and(|(orientation, _)| orientation != Orientation::UPRIGHT);
        is_turned || self.codec.held_whole_as().is_some()
    }

    /// As [`decode_map`].
    pub fn into_map(self, halvings: u32) -> Result<Image> {
        self.map_rows(halvings.min(u32::BITS), Holding::Whole)?.into_image()
    }

    /// The rows of that map, of which few are in memory at once if the file allows.
    pub fn into_map_rows(self, halvings: u32) -> Result<Rows<'a>> {
        let holding = if self.is_held_whole() { Holding::Whole } else { Holding::Rows };
        self.map_rows(halvings, holding)
    }

    /// The turn, and the shift in columns before it, that centre the map on Greenwich.
    fn placement(&self) -> Result<(Orientation, usize)> {
        let Some(extent) = &self.tags.extent else { return Ok((self.tags.orientation, 0)) };
        extent.place(self.codec.layout().size).map_err(|cause| invalid!("{} {cause}", self.name))
    }

    fn map_rows(mut self, halvings: u32, holding: Holding) -> Result<Rows<'a>> {
        let full = self.codec.layout();
        let (orientation, shift) = self.placement()?;
        // A codec that reduces a picture holds all of the result.
        let reduced_by_codec = self.codec.prepare_map(if holding == Holding::Whole { halvings } else { 0 });
        // A map is turned once it is small. Each copy has four bytes a texel, and a third more for mip levels.
        self.tags.orientation = Orientation::UPRIGHT;
        let copies = u64::from(holding == Holding::Whole) + u64::from(orientation != Orientation::UPRIGHT);
        self.require_memory(copies * (full.pixels() >> halvings >> halvings) * 16 / 3)?;

        let mut rows = extent::shifted(self.stored_rows(), shift);
        if full.has_alpha {
            rows = rows.over_black();
        }
        for _ in reduced_by_codec..halvings {
            rows = rows.halved();
        }
        let rows = orientation.turn(rows)?;
        Ok(if rows.channels == 1 { rows } else { rows.rgba() })
    }

    /// The rows in sRGB, in the file's own order.
    fn stored_rows(self) -> Rows<'a> {
        let layout = self.codec.layout();
        colour::to_srgb(Self::decoded_rows(self.codec, self.name, self.format), layout, self.tags.profile.as_ref())
    }

    fn decoded_rows(mut codec: Box<dyn Codec + 'a>, name: String, format: Format) -> Rows<'a> {
        let layout = codec.layout();
        Rows::new(layout.size, layout.samples * layout.sample_bytes, move |wanted, rows| {
            codec.append(wanted, rows).map_err(|fault| fault.explain(&name, format.name()))
        })
    }
}

/// How much of a map is in memory at once.
#[derive(Clone, Copy, PartialEq)]
enum Holding {
    Whole,
    Rows,
}

#[derive(Clone, Copy)]
enum Format {
    Jpeg,
    Png,
    Tiff,
    WebP,
}

impl Format {
    fn of(start: &[u8]) -> Option<Self> {
        match start {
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
}

/// Enough of a file to tell its format, and to turn down something endless that has none.
fn start(input: &mut Input, name: &str) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    let read = input.take(12).read_to_end(&mut start).and_then(|_| input.rewind());
    read.map(|()| start).map_err(Error::io(format!("read {name}")))
}
