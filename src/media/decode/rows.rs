//! Pictures that are read from the top down, and so can be reduced without ever existing whole.

use super::{Decoded, Image, OUT_OF_MEMORY};
use crate::media::halve::Halving;
use crate::media::image::over_black;

/// New rows made at a time while reducing.
const BAND: usize = 64;

/// A picture that has been opened.
pub trait Rows {
    fn size(&self) -> (u32, u32);

    /// Bytes in a pixel: grey, grey and alpha, RGB or RGBA.
    fn samples(&self) -> usize;

    /// Appends the next row, or several.
    fn append(&mut self, rows: &mut Vec<u8>) -> Decoded<()>;
}

/// The picture as it is, except that grey with alpha becomes RGBA.
pub fn whole(source: &mut dyn Rows) -> Decoded<Image> {
    let channels = if source.samples() == 2 { 4 } else { source.samples() };
    collect(source, channels, |source, data| {
        let start = data.len();
        source.append(data)?;
        if source.samples() == 2 {
            let pairs = data.split_off(start);
            data.extend(pairs.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]));
        }
        Ok(())
    })
}

/// The picture over black, in grey or RGB.
pub fn opaque(source: &mut dyn Rows) -> Decoded<Image> {
    let channels = colours(source);
    collect(source, channels, append_opaque)
}

/// The picture over black at half size.
pub fn opaque_halved(source: &mut dyn Rows) -> Decoded<Image> {
    let (width, height) = source.size();
    let stride = width as usize * colours(source);
    let halving = Halving::new(width, height, colours(source));
    let mut half = halving.blank();
    let half_stride = half.stride();

    let (mut band, mut top) = (Vec::new(), 0);
    for (index, new) in half.data.chunks_mut(BAND * half_stride).enumerate() {
        let needed = halving.sources(index * BAND..(index + 1) * BAND);
        if band.len() < (needed.end - top) * stride {
            band.drain(..(needed.start - top) * stride);
            top = needed.start;
            while band.len() < needed.len() * stride {
                append_opaque(source, &mut band)?;
            }
        }
        halving.fill(new, index * BAND, &band, top);
    }
    Ok(half)
}

fn colours(source: &dyn Rows) -> usize {
    if source.samples() < 3 { 1 } else { 3 }
}

fn append_opaque(source: &mut dyn Rows, rows: &mut Vec<u8>) -> Decoded<()> {
    let start = rows.len();
    source.append(rows)?;
    let length = match source.samples() {
        2 => over_black::<2>(&mut rows[start..]),
        4 => over_black::<4>(&mut rows[start..]),
        _ => return Ok(()),
    };
    rows.truncate(start + length);
    Ok(())
}

fn collect(
    source: &mut dyn Rows,
    channels: usize,
    append: impl Fn(&mut dyn Rows, &mut Vec<u8>) -> Decoded<()>,
) -> Decoded<Image> {
    let (width, height) = source.size();
    let length = width as usize * height as usize * channels;
    let mut data = Vec::new();
    // The last row needs room for its alpha.
    data.try_reserve_exact(length + width as usize).map_err(|_| OUT_OF_MEMORY)?;
    while data.len() < length {
        append(source, &mut data)?;
    }
    Ok(Image { width, height, channels, data })
}

/// For a codec that gives all its rows at once: lets `decode` fill `length` new bytes at the end of `rows`.
pub fn append_with<T>(rows: &mut Vec<u8>, length: usize, decode: impl FnOnce(&mut [u8]) -> T) -> Decoded<T> {
    let start = rows.len();
    rows.try_reserve(length).map_err(|_| OUT_OF_MEMORY)?;
    rows.resize(start + length, 0);
    Ok(decode(&mut rows[start..]))
}
