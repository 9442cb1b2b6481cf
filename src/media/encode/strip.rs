//! Some rows of a PNG as deflate blocks that end on a byte, so that strips can simply follow each other.
//!
//! Textured rows have few repeats, and `fdeflate`'s fixed code packs them as tightly as a search for repeats does in a
//! third of the time. Smooth or dithered rows need the search. A sample of each strip decides.

use adler32furious::Adler32;
use sirocco::Format;
use sirocco::deflate::{Encoder, Flush, Level, compress_bound};

use super::Alpha;
use crate::media::unpremultiply;

const SAMPLE_ROWS: usize = 2;
/// How much larger than the search's the fixed code's sample may be.
const TOLERANCE: f32 = 1.12;
/// Rows that shrink more than this are mostly long repeats, which makes a thorough search cheap.
const SMOOTH: usize = 8;

/// How a PNG row predicts each byte, with its number in the format.
#[derive(Clone, Copy)]
enum Filter {
    Left = 1,
    Above = 2,
    MeanOfLeftAndAbove = 3,
}

pub struct Strip<'a> {
    pub deflated: &'a [u8],
    /// The checksum and length of what it inflates to.
    pub checksum: Adler32,
    pub length: usize,
}

/// One thread's buffers.
pub struct Compressor {
    alpha: Alpha,
    /// A row and the one above as the file has them, after one blank pixel that stands to the left of the first.
    packed: [Vec<u8>; 2],
    filtered: Vec<u8>,
    deflated: Vec<u8>,
    searches: [Option<Encoder>; 2],
}

impl Compressor {
    pub fn new(alpha: Alpha) -> Self {
        Self { alpha, packed: Default::default(), filtered: Vec::new(), deflated: Vec::new(), searches: [None, None] }
    }

    /// Compresses RGBA `rows`.
    pub fn compress(&mut self, above: &[u8], rows: &[&[u8]]) -> Strip<'_> {
        let middle = rows.len() / 2;
        let sample_above = middle.checked_sub(1).map_or(above, |row| rows[row]);
        let sample = &rows[middle..rows.len().min(middle + SAMPLE_ROWS)];
        let fixed = self.with_fixed_code(sample_above, sample).deflated.len();
        let mut searched = |filter| self.with_search(filter, false, sample_above, sample).deflated.len();
        let (by_left, by_above) = (searched(Filter::Left), searched(Filter::Above));
        let (filter, size) = if by_above < by_left { (Filter::Above, by_above) } else { (Filter::Left, by_left) };
        if fixed as f32 <= size as f32 * TOLERANCE {
            self.with_fixed_code(above, rows)
        } else {
            self.with_search(filter, size * SMOOTH < self.filtered.len(), above, rows)
        }
    }

    fn with_search(&mut self, filter: Filter, is_thorough: bool, above: &[u8], rows: &[&[u8]]) -> Strip<'_> {
        self.filter(filter, above, rows);
        let level = if is_thorough { Level::new(7) } else { Level::FASTEST };
        let search =
            self.searches[usize::from(is_thorough)].get_or_insert_with(|| Encoder::new(Format::Deflate, level));
        search.reset();
        self.deflated.resize(compress_bound(Format::Deflate, self.filtered.len()) + 16, 0);
        let deflated = search.compress(&self.filtered, &mut self.deflated, Flush::Sync).output;
        let mut checksum = Adler32::new();
        checksum.update(&self.filtered);
        Strip { deflated, checksum, length: self.filtered.len() }
    }

    fn with_fixed_code(&mut self, above: &[u8], rows: &[&[u8]]) -> Strip<'_> {
        self.filter(Filter::MeanOfLeftAndAbove, above, rows);
        // `fdeflate` writes a whole zlib stream: a header of two bytes, one final block, and the checksum.
        self.deflated = fdeflate::compress_to_vec(&self.filtered);
        let stream = &mut self.deflated;
        let checksum = stream.drain(stream.len() - 4..).fold(0, |sum, byte| sum << 8 | u32::from(byte));
        // Mark the block as not final.
        stream[2] &= !1;
        // An empty stored block brings the stream to a byte boundary. Its header is three zero bits, for which the
        // padding serves if it is long enough; the code that ends the block ends in a one.
        if stream[stream.len() - 1].leading_zeros() < 3 {
            stream.push(0);
        }
        stream.extend([0, 0, 0xff, 0xff]);
        Strip { deflated: &stream[2..], checksum: Adler32::from_checksum(checksum), length: self.filtered.len() }
    }

    fn filter(&mut self, filter: Filter, above: &[u8], rows: &[&[u8]]) {
        let (channels, pack) = match self.alpha {
            Alpha::Ignored => (3, pack_rgb as fn(&[u8], &mut Vec<u8>)),
            Alpha::Kept => (4, pack_straight as _),
        };
        let [mut current, mut previous] = self.packed.each_mut();
        pack(above, previous);
        self.filtered.clear();
        for row in rows {
            pack(row, current);
            self.filtered.push(filter as u8);
            let bytes = current[channels..].iter().zip(&current[..]).zip(&previous[channels..]);
            match filter {
                Filter::Left => self.filtered.extend(bytes.map(|((byte, left), _)| byte.wrapping_sub(*left))),
                Filter::Above => self.filtered.extend(bytes.map(|((byte, _), above)| byte.wrapping_sub(*above))),
                Filter::MeanOfLeftAndAbove => {
                    self.filtered.extend(bytes.map(|((byte, left), above)| byte.wrapping_sub(left.midpoint(*above))));
                }
            }
            std::mem::swap(&mut current, &mut previous);
        }
    }
}

fn pack_straight(premultiplied: &[u8], straight: &mut Vec<u8>) {
    straight.resize(4 + premultiplied.len(), 0);
    straight[4..].copy_from_slice(premultiplied);
    unpremultiply::<4>(straight);
}

fn pack_rgb(rgba: &[u8], rgb: &mut Vec<u8>) {
    rgb.resize(3 + rgba.len() / 4 * 3, 0);
    let ((groups, rest), (packed_groups, packed_rest)) = (rgba.as_chunks::<16>(), rgb[3..].as_chunks_mut::<12>());
    for (group, packed) in groups.iter().zip(packed_groups) {
        let pixels = u128::from_le_bytes(*group);
        let [first, second] =
            [pixels as u64, (pixels >> 64) as u64].map(|two| two & 0xff_ffff | two >> 8 & 0xffff_ff00_0000);
        packed[..8].copy_from_slice(&(first | second << 48).to_le_bytes());
        packed[8..].copy_from_slice(&((second >> 16) as u32).to_le_bytes());
    }
    for (pixel, packed) in rest.chunks(4).zip(packed_rest.chunks_mut(3)) {
        packed.copy_from_slice(&pixel[..3]);
    }
}
