//! TIFF, which is stored in chunks: strips or tiles, of all the channels or of one each.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::{CompressionMethod, ExtraSamples, PhotometricInterpretation, SampleFormat, Tag};
use tiff::{ColorType, TiffError};

use super::codec::{Codec, Decoded, Fault, Input, Layout, Opened, Tags};
use super::extent::Extent;
use super::orientation::Orientation;
use crate::media::image::unpremultiply;
use crate::media::rows::extend;

type Palette = Vec<[u8; 3]>;

struct Tiff<'a> {
    decoder: Decoder<AsGrey<'a>>,
    /// Of the rows that are put together from chunks, before `meaning` is applied.
    stored: Layout,
    bits: u8,
    /// One, or as many as the samples if each has its own chunks.
    planes: usize,
    meaning: Meaning,
    /// The codec holds a chunk of JPEG whole, where it streams the others.
    is_jpeg: bool,
}

/// What the samples stand for.
enum Meaning {
    Plain,
    /// Colours that have been multiplied by their alpha.
    Premultiplied,
    YCbCr,
    Palette(Palette),
}

pub fn open(mut input: Input) -> Opened {
    let length = input.seek(SeekFrom::End(0))?;
    let (mut decoder, palette) = open_as_grey(input)?;
    // Tags are often at the end of the file, where a cut would otherwise go unnoticed.
    if decoder.tag_iter().any(|tag| matches!(tag, Err(TiffError::IoError(_)))) {
        return Err(Fault::cut_short());
    }
    let mut tags = Tags::new(None, decoder.get_tag_u8_vec(Tag::IccProfile).ok().as_deref());
    tags.orientation = Orientation::from_code(decoder.get_tag_u32(Tag::Orientation).unwrap_or_default());
    tags.extent = Extent::read(&mut decoder)?;

    let colours = decoder.colortype()?;
    let samples: usize = match colours {
        ColorType::Gray(1 | 2 | 4 | 8) => 1,
        ColorType::Gray(16) if palette.is_none() => 1,
        ColorType::Multiband { bit_depth: 8, num_samples: 2 } => 2,
        ColorType::Multiband { bit_depth: 16, num_samples: 2 } if palette.is_none() => 2,
        ColorType::RGB(8 | 16) | ColorType::YCbCr(8) => 3,
        ColorType::RGBA(8 | 16) => 4,
        _ => return Err(Fault::Unsupported(format!("its pixels are {colours:?}, not grey, RGB or a palette's"))),
    };
    let first_of = |decoder: &mut Decoder<_>, tag| decoder.get_tag_u16_vec(tag).ok()?.first().copied();
    if first_of(&mut decoder, Tag::SampleFormat).is_some_and(|format| format != SampleFormat::Uint.to_u16()) {
        return Err(Fault::Unsupported("its samples are signed or floating-point numbers".into()));
    }
    let is_premultiplied = first_of(&mut decoder, Tag::ExtraSamples) == Some(ExtraSamples::AssociatedAlpha.to_u16());
    let meaning = match (palette, colours) {
        (Some(palette), _) => Meaning::Palette(palette),
        (_, ColorType::YCbCr(_)) => Meaning::YCbCr,
        _ if is_premultiplied && samples.is_multiple_of(2) => Meaning::Premultiplied,
        _ => Meaning::Plain,
    };
    let planes = if decoder.find_tag_unsigned(Tag::PlanarConfiguration)? == Some(2_u16) { samples } else { 1 };
    let is_jpeg = decoder.find_tag_unsigned(Tag::Compression)? == Some(CompressionMethod::ModernJPEG.to_u16());
    let bits = colours.bit_depth();
    let sample_bytes = if bits == 16 && matches!(meaning, Meaning::Plain) { 2 } else { 1 };
    let stored = Layout { size: decoder.dimensions()?, samples, sample_bytes, has_alpha: samples.is_multiple_of(2) };

    // A whole map may be one strip.
    let mut limits = Limits::default();
    limits.decoding_buffer_size = usize::MAX;
    limits.intermediate_buffer_size = length.try_into().unwrap_or(usize::MAX);
    Ok((Box::new(Tiff { decoder: decoder.with_limits(limits), stored, bits, planes, meaning, is_jpeg }), tags))
}

/// The codec refuses a picture with a palette, but reads its indices if told that they are grey.
fn open_as_grey(mut input: Input) -> Decoded<(Decoder<AsGrey>, Option<Palette>)> {
    input.rewind()?;
    let mut decoder = Decoder::new(&mut input)?;
    let (mut palette, mut place) = (None, None);
    if decoder.get_tag_unsigned::<u16>(Tag::PhotometricInterpretation)?
        == PhotometricInterpretation::RGBPalette.to_u16()
    {
        let map = decoder.get_tag_u16_vec(Tag::ColorMap)?;
        let count = map.len() / 3;
        palette =
            Some((0..count).map(|index| [0, 1, 2].map(|plane| (map[plane * count + index] >> 8) as u8)).collect());
        place = Some(interpretation_place(&mut decoder)?);
    }
    input.rewind()?;
    Ok((Decoder::new(AsGrey { input, place })?, palette))
}

/// Where in the file the low byte of the photometric interpretation is.
fn interpretation_place(decoder: &mut Decoder<impl Read + Seek>) -> Decoded<u64> {
    decoder.goto_offset(2)?;
    // The sizes of a directory's count and of an entry, and the place of an entry's value, in TIFF and in BigTIFF.
    let (count, entry, value) = if decoder.read_short()? == 42 { (2, 12, 8) } else { (8, 20, 12) };
    let mut start = decoder.ifd_pointer().ok_or_else(Fault::cut_short)?.0 + count;
    loop {
        decoder.goto_offset_u64(start)?;
        if decoder.read_short()? == Tag::PhotometricInterpretation.to_u16() {
            decoder.goto_offset_u64(start + value)?;
            return Ok(start + value + u64::from(decoder.read_byte()? == 0));
        }
        start += entry;
    }
}

/// A file in which the byte at `place` reads as "black is zero".
struct AsGrey<'a> {
    input: Input<'a>,
    place: Option<u64>,
}

impl Read for AsGrey<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let ahead = match self.place {
            Some(place) => place.checked_sub(self.input.stream_position()?),
            None => None,
        };
        let count = self.input.read(bytes)?;
        if let Some(ahead) = ahead.filter(|ahead| *ahead < count as u64) {
            bytes[ahead as usize] = PhotometricInterpretation::BlackIsZero.to_u16() as u8;
        }
        Ok(count)
    }
}

impl Seek for AsGrey<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.input.seek(position)
    }
}

impl Tiff<'_> {
    fn band_height(&self) -> u32 {
        self.decoder.chunk_dimensions().1.min(self.stored.size.1)
    }

    /// Whether each chunk is a band of rows as they are wanted.
    fn is_direct(&self) -> bool {
        self.decoder.get_chunk_type() == ChunkType::Strip && (self.planes, self.bits) == (1, 8)
    }

    /// Reads the row of chunks with this number.
    fn read_band(&mut self, number: u32, band: &mut [u8]) -> Decoded<()> {
        if self.is_direct() {
            return Ok(self.decoder.read_chunk_bytes(number, band)?);
        }
        let Layout { size: (width, height), samples, sample_bytes, .. } = self.stored;
        let (chunk_width, chunk_height) = self.decoder.chunk_dimensions();
        let (across, down) = (width.div_ceil(chunk_width), height.div_ceil(chunk_height));
        let chunk_samples = chunk_width as usize * samples / self.planes;
        let chunk_stride = (chunk_samples * usize::from(self.bits)).div_ceil(8);
        let (mut chunk, mut part) = (DecodingResult::U8(Vec::new()), Vec::new());
        for (plane, column) in (0..self.planes).flat_map(|plane| (0..across).map(move |column| (plane, column))) {
            // Tiles are read with their padding, because the codec's way of skipping it fails on some LZW data.
            let index = (plane as u32 * down + number) * across + column;
            self.decoder.read_chunk_to_buffer(&mut chunk, index, chunk_stride)?;
            let left = (column * chunk_width) as usize * samples;
            let chunk = chunk.as_buffer(0);
            for (row, packed) in band.chunks_exact_mut(self.stored.stride()).zip(chunk.as_bytes().chunks(chunk_stride))
            {
                self.unpack(packed, &mut part);
                part.truncate(chunk_samples * sample_bytes);
                let row = &mut row[(left + plane) * sample_bytes..];
                if self.planes == 1 {
                    let length = part.len().min(row.len());
                    row[..length].copy_from_slice(&part[..length]);
                } else {
                    let pixels = row.chunks_mut(samples * sample_bytes).zip(part.chunks_exact(sample_bytes));
                    pixels.for_each(|(pixel, sample)| pixel[..sample_bytes].copy_from_slice(sample));
                }
            }
        }
        Ok(())
    }

    /// A chunk's row in whole bytes, the high one first.
    fn unpack(&self, packed: &[u8], samples: &mut Vec<u8>) {
        let words = packed.as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair).to_be_bytes());
        samples.clear();
        match (self.bits, self.stored.sample_bytes) {
            (16, 2) => samples.extend(words.flatten()),
            (16, _) => samples.extend(words.map(|[high, _]| high)),
            (8, _) => samples.extend_from_slice(packed),
            (bits, _) => {
                let most = (1 << bits) - 1;
                let scale = if matches!(self.meaning, Meaning::Palette(_)) { 1 } else { 255 / most };
                let split = |&byte: &u8| (0..8 / bits).rev().map(move |index| (byte >> (index * bits) & most) * scale);
                samples.extend(packed.iter().flat_map(split));
            }
        }
    }
}

impl Codec for Tiff<'_> {
    fn layout(&self) -> Layout {
        match self.meaning {
            Meaning::Palette(_) => Layout { samples: self.stored.samples + 2, ..self.stored },
            _ => self.stored,
        }
    }

    fn memory(&self) -> u64 {
        let (width, height) = self.decoder.chunk_dimensions();
        let chunk_pixels = u64::from(width) * u64::from(height.min(self.stored.size.1));
        let chunk = chunk_pixels * (self.stored.samples / self.planes * usize::from(self.bits)) as u64 / 8;
        self.layout().stride() as u64 * u64::from(self.band_height())
            + if self.is_direct() && !self.is_jpeg { 0 } else { chunk }
    }

    fn held_whole_as(&self) -> Option<&'static str> {
        (self.band_height() == self.stored.size.1).then_some("a TIFF in one strip")
    }

    fn append(&mut self, wanted: Range<usize>, rows: &mut Vec<u8>) -> Decoded<()> {
        let (top, samples) = (wanted.start as u32, self.stored.samples);
        let height = self.band_height().min(self.stored.size.1 - top) as usize;
        let band = extend(rows, height.saturating_mul(self.layout().stride()))?;
        let stored_length = height * self.stored.stride();
        self.read_band(top / self.band_height(), &mut band[..stored_length])?;
        match &self.meaning {
            Meaning::Plain => {}
            Meaning::Premultiplied if samples == 4 => unpremultiply::<4>(band),
            Meaning::Premultiplied => unpremultiply::<2>(band),
            Meaning::YCbCr => band.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = rgb_from_ycbcr(*pixel)),
            Meaning::Palette(palette) => {
                // From the end, so that no index is overwritten before it is read.
                for pixel in (0..stored_length / samples).rev() {
                    let (index, alpha) = (band[pixel * samples], band[pixel * samples + samples - 1]);
                    let [red, green, blue] = palette.get(usize::from(index)).copied().unwrap_or_default();
                    band[pixel * (samples + 2)..][..samples + 2]
                        .copy_from_slice(&[red, green, blue, alpha][..samples + 2]);
                }
            }
        }
        Ok(())
    }
}

/// JPEG's conversion, for the TIFFs that hold JPEG.
fn rgb_from_ycbcr([y, blue, red]: [u8; 3]) -> [u8; 3] {
    let (y, blue, red) = (f32::from(y), f32::from(blue) - 128.0, f32::from(red) - 128.0);
    [y + 1.402 * red, y - 0.344_136 * blue - 0.714_136 * red, y + 1.772 * blue].map(|value| (value + 0.5) as u8)
}

impl From<TiffError> for Fault {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(error) => error.into(),
            TiffError::UnsupportedError(cause) => Self::Unsupported(cause.to_string()),
            TiffError::LimitsExceeded => Self::cut_short(),
            _ => Self::damaged(error),
        }
    }
}
