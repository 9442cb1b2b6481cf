//! TIFF, which is stored in chunks: strips or tiles, of all the channels or of one each.

use std::io::Cursor;

use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::Decoded;
use super::rows::{Rows, append_with};

const UNSUPPORTED: &str = "only grey and RGB in 8 or 16 bits are read";

pub struct Tiff<'a> {
    decoder: Decoder<Cursor<&'a [u8]>>,
    size: (u32, u32),
    samples: usize,
    sample_bytes: usize,
    /// One, or as many as the samples if each has its own chunks.
    planes: usize,
    is_ycbcr: bool,
    /// The next row of chunks.
    band: u32,
}

pub fn dimensions(bytes: &[u8]) -> Decoded<(u32, u32)> {
    Ok(Decoder::new(Cursor::new(bytes))?.dimensions()?)
}

pub fn open(bytes: &[u8]) -> Decoded<Tiff<'_>> {
    let mut decoder = Decoder::new(Cursor::new(bytes))?;
    // Tags are often at the end of the file, where a cut would otherwise go unnoticed.
    if let Some(cut) =
        decoder.tag_iter().find_map(|tag| tag.err().filter(|error| matches!(error, TiffError::IoError(_))))
    {
        return Err(cut.into());
    }
    let mut limits = Limits::default();
    // A whole map may be one strip.
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (1 << 31, bytes.len());
    let mut decoder = decoder.with_limits(limits);

    let colours = decoder.colortype()?;
    let samples = match colours {
        ColorType::Gray(8 | 16) => 1,
        ColorType::GrayA(8 | 16) | ColorType::Multiband { bit_depth: 8 | 16, num_samples: 2 } => 2,
        ColorType::RGB(8 | 16) | ColorType::YCbCr(8) => 3,
        ColorType::RGBA(8 | 16) => 4,
        _ => return Err(UNSUPPORTED.into()),
    };
    let planes = if decoder.find_tag_unsigned(Tag::PlanarConfiguration)? == Some(2_u16) { samples } else { 1 };
    let (size, is_ycbcr) = (decoder.dimensions()?, colours == ColorType::YCbCr(8));
    Ok(Tiff { decoder, size, samples, sample_bytes: usize::from(colours.bit_depth() / 8), planes, is_ycbcr, band: 0 })
}

impl Tiff<'_> {
    fn read_band(&mut self, band: &mut [u8]) -> Decoded<()> {
        if self.decoder.get_chunk_type() == ChunkType::Strip && (self.planes, self.sample_bytes) == (1, 1) {
            self.decoder.read_chunk_bytes(self.band, band)?;
        } else {
            self.assemble_band(band)?;
        }
        if self.is_ycbcr {
            band.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = rgb_from_ycbcr(*pixel));
        }
        self.band += 1;
        Ok(())
    }

    fn assemble_band(&mut self, band: &mut [u8]) -> Decoded<()> {
        let (chunk_width, chunk_height) = self.decoder.chunk_dimensions();
        let (across, down) = (self.size.0.div_ceil(chunk_width), self.size.1.div_ceil(chunk_height));
        let stride = self.size.0 as usize * self.samples;
        let chunk_stride = chunk_width as usize * self.samples / self.planes;
        for (plane, column) in (0..self.planes).flat_map(|plane| (0..across).map(move |column| (plane, column))) {
            // Tiles are read with their padding, because the codec's way of skipping it fails on some LZW data.
            let (index, mut chunk) =
                ((plane as u32 * down + self.band) * across + column, DecodingResult::U8(Vec::new()));
            self.decoder.read_chunk_to_buffer(&mut chunk, index, chunk_stride * self.sample_bytes)?;
            let chunk = match chunk {
                DecodingResult::U8(bytes) => bytes,
                DecodingResult::U16(words) => words.iter().map(|word| (word >> 8) as u8).collect(),
                _ => return Err(UNSUPPORTED.into()),
            };
            let left = column * chunk_width;
            let length = chunk_width.min(self.size.0 - left) as usize * self.samples / self.planes;
            for (row, part) in band.chunks_exact_mut(stride).zip(chunk.chunks_exact(chunk_stride)) {
                let part = &part[..length];
                let row = &mut row[left as usize * self.samples + plane..];
                match self.planes {
                    1 => row[..length].copy_from_slice(part),
                    planes => row.iter_mut().step_by(planes).zip(part).for_each(|(sample, value)| *sample = *value),
                }
            }
        }
        Ok(())
    }
}

impl Rows for Tiff<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn samples(&self) -> usize {
        self.samples
    }

    fn append(&mut self, rows: &mut Vec<u8>) -> Decoded<()> {
        let (_, chunk_height) = self.decoder.chunk_dimensions();
        let height = chunk_height.min(self.size.1 - self.band * chunk_height);
        append_with(rows, height as usize * self.size.0 as usize * self.samples, |band| self.read_band(band))?
    }
}

/// JPEG's conversion, for the TIFFs that hold JPEG.
fn rgb_from_ycbcr([y, blue, red]: [u8; 3]) -> [u8; 3] {
    let (y, blue, red) = (f32::from(y), f32::from(blue) - 128.0, f32::from(red) - 128.0);
    [y + 1.402 * red, y - 0.344_136 * blue - 0.714_136 * red, y + 1.772 * blue].map(|value| (value + 0.5) as u8)
}
