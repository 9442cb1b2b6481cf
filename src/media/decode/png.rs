//! PNG, which can be read a row at a time.

use std::io::Cursor;

use png::{Decoder, Transformations};

use super::{Decoded, Image};
use crate::media::halve::Halving;
use crate::media::image::over_black;

/// New rows made at a time while reducing.
const BAND: usize = 64;

type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;

pub fn dimensions(bytes: &[u8]) -> Decoded<(u32, u32)> {
    Ok(Decoder::new(Cursor::new(bytes)).read_header_info()?.size())
}

pub fn decode(bytes: &[u8]) -> Decoded<Image> {
    let mut reader = open(bytes)?;
    let (width, height) = reader.info().size();
    let length = reader.output_buffer_size().ok_or("too large for this machine")?;
    let mut data = bytemuck::try_zeroed_vec(length).map_err(|()| "too large for the free memory")?;
    reader.next_frame(&mut data)?;
    reader.finish()?;
    Ok(match reader.output_color_type().0.samples() {
        2 => {
            let data = data.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
            Image { width, height, channels: 4, data }
        }
        channels => Image { width, height, channels, data },
    })
}

/// The picture over black at half size, holding only a band of it at full size.
pub fn decode_halved(bytes: &[u8]) -> Decoded<Image> {
    let mut reader = open(bytes)?;
    if reader.info().interlaced {
        return Ok(decode(bytes)?.opaque().halved());
    }
    let (width, height) = reader.info().size();
    let samples = reader.output_color_type().0.samples();
    let channels = if samples < 3 { 1 } else { 3 };
    let stride = width as usize * channels;
    let halving = Halving::new(width, height, channels);
    let mut half = halving.blank();
    let half_stride = half.stride();

    let (mut band, mut top) = (Vec::new(), 0);
    for (index, new) in half.data.chunks_mut(BAND * half_stride).enumerate() {
        let needed = halving.sources(index * BAND..(index + 1) * BAND);
        band.drain(..(needed.start - top) * stride);
        top = needed.start;
        while band.len() < needed.len() * stride {
            let start = band.len();
            band.extend_from_slice(reader.next_row()?.ok_or("rows are missing")?.data());
            let length = match samples {
                2 => over_black::<2>(&mut band[start..]),
                4 => over_black::<4>(&mut band[start..]),
                _ => stride,
            };
            band.truncate(start + length);
        }
        halving.fill(new, index * BAND, &band, top);
    }
    reader.finish()?;
    Ok(half)
}

/// Other programs may store a text again in another kind of chunk, or after the pixels.
pub fn text(bytes: &[u8], key: &str) -> Decoded<Option<String>> {
    let mut reader = Decoder::new(Cursor::new(bytes)).read_info()?;
    reader.finish()?;
    let info = reader.info();
    let utf8 = info.utf8_text.iter().find(|chunk| chunk.keyword == key).cloned();
    let packed = info.compressed_latin1_text.iter().find(|chunk| chunk.keyword == key).cloned();
    // `decompress_text` has a limit on its output, which `get_text` lacks.
    Ok(match (utf8, packed) {
        (Some(mut chunk), _) => Some(chunk.decompress_text().and_then(|()| chunk.get_text())?),
        (_, Some(mut chunk)) => Some(chunk.decompress_text().and_then(|()| chunk.get_text())?),
        _ => info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == key).map(|chunk| chunk.text.clone()),
    })
}

fn open(bytes: &[u8]) -> Decoded<Reader<'_>> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    Ok(decoder.read_info()?)
}
