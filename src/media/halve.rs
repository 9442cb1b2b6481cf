//! Reducing an image to half its width and height, each new pixel being the mean of the area that it covers.

use std::ops::Range;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::Image;

/// Full brightness in fixed point. Fourteen bits tell the darkest sRGB values apart, and four such values fit a `u16`.
const ONE: usize = (1 << 14) - 1;
/// Below this many new bytes, another thread costs more than it saves.
const BYTES_PER_TASK: usize = 1 << 16;

static SRGB: LazyLock<Curve> = LazyLock::new(|| {
    Curve::new(|value| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) })
});
static STRAIGHT: LazyLock<Curve> = LazyLock::new(|| Curve::new(|value| value));

/// Tables between bytes and the quantity that is averaged.
struct Curve {
    linear: [u16; 256],
    byte: [u8; ONE + 1],
}

impl Curve {
    fn new(decode: fn(f32) -> f32) -> Self {
        let fixed = |byte: f32| decode(byte / 255.0) * ONE as f32;
        let mut curve = Self { linear: std::array::from_fn(|byte| fixed(byte as f32).round() as u16), byte: [255; _] };
        let mut start = 0;
        for byte in 0..255 {
            let end = fixed(f32::from(byte) + 0.5).ceil() as usize;
            curve.byte[start..end].fill(byte);
            start = end;
        }
        curve
    }
}

impl Image {
    /// Half the width and height, rounded up, over the same area. Colours are averaged as light.
    pub fn halved(&self) -> Self {
        self.halved_by(&SRGB)
    }

    /// This image and each mip level below it, whose odd sides are rounded down as a texture's are. `is_data` is for
    /// masks and heights. It has one channel or four.
    pub(super) fn with_mip_levels(self, is_data: bool) -> Vec<Self> {
        let curve: &Curve = if is_data { &STRAIGHT } else { &SRGB };
        let is_even = self.width.is_multiple_of(2) && self.height.is_multiple_of(2);
        // Levels are made from unrounded parents, but a large map's first is most of the work and has a quicker way.
        let half = (is_even && self.width > 2048).then(|| self.halved_by(curve));
        let mut levels: Vec<Self> = [self].into_iter().chain(half).collect();
        let last = &levels[levels.len() - 1];
        let (mut size, channels) = ([last.width, last.height].map(|side| side as usize), last.channels);
        let mut light = Vec::new();
        while size != [1, 1] {
            light = if light.is_empty() {
                next_level(&levels[levels.len() - 1].data, size, channels, |byte| curve.linear[usize::from(byte)])
            } else {
                next_level(&light, size, channels, |light| light)
            };
            size = size.map(|side| (side / 2).max(1));
            let data = light.iter().map(|&light| curve.byte[usize::from(light) & ONE]).collect();
            levels.push(Self { width: size[0] as u32, height: size[1] as u32, channels, data });
        }
        levels
    }

    fn halved_by(&self, curve: &'static Curve) -> Self {
        let halving = Halving { curve, ..Halving::new(self.width, self.height, self.channels) };
        let mut half = halving.blank();
        halving.fill(&mut half.data, 0, &self.data, 0);
        half
    }
}

/// One reduction, which can be done in bands so that the large image never has to exist whole.
pub(super) struct Halving {
    width: usize,
    height: usize,
    channels: usize,
    curve: &'static Curve,
}

impl Halving {
    /// The reduction of an sRGB image of this size.
    pub fn new(width: u32, height: u32, channels: usize) -> Self {
        Self { width: width as usize, height: height as usize, channels, curve: &SRGB }
    }

    /// A black image of the new size.
    pub fn blank(&self) -> Image {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let data = vec![0; width * height * self.channels];
        Image { width: width as u32, height: height as u32, channels: self.channels, data }
    }

    /// The old rows that these new rows are made from.
    pub fn sources(&self, rows: Range<usize>) -> Range<usize> {
        (2 * rows.start).saturating_sub(1)..(2 * rows.end).min(self.height)
    }

    /// Fills `new`, whose first row is number `new_top`, from `old`, whose first row is number `old_top`.
    pub fn fill(&self, new: &mut [u8], new_top: usize, old: &[u8], old_top: usize) {
        match self.channels {
            1 => self.fill_pixels::<1>(new, new_top, old, old_top),
            3 => self.fill_pixels::<3>(new, new_top, old, old_top),
            _ => self.fill_pixels::<4>(new, new_top, old, old_top),
        }
    }

    fn fill_pixels<const N: usize>(&self, new: &mut [u8], new_top: usize, old: &[u8], old_top: usize) {
        let old_row = |y: usize| &old[(y - old_top) * self.width * N..][..self.width * N];
        let stride = self.width.div_ceil(2) * N;
        let rows = new.par_chunks_mut(stride).enumerate().with_min_len(BYTES_PER_TASK.div_ceil(stride));
        rows.for_each_init(Vec::new, |scratch, (y, row)| {
            let y = new_top + y;
            if self.width.is_multiple_of(2) && self.height.is_multiple_of(2) {
                mean_of_squares::<N>(self.curve, [2 * y, 2 * y + 1].map(old_row), row);
            } else {
                let rows = overlaps(y, self.height).map(|(y, share)| (old_row(y), share));
                mean_of_overlaps::<N>(self.curve, rows, scratch, row);
            }
        });
    }
}

/// The three old pixels along a side of `length` that new pixel `index` may overlap, with their shares of it.
fn overlaps(index: usize, length: usize) -> [(usize, f32); 3] {
    let (middle, half) = (2 * index, length.div_ceil(2));
    let share = |part: usize| part as f32 / length as f32;
    let shares = if length.is_multiple_of(2) { [0.0, 0.5, 0.5] } else { [index, half, half - 1 - index].map(share) };
    [(middle.saturating_sub(1), shares[0]), (middle, shares[1]), ((middle + 1).min(length - 1), shares[2])]
}

/// The usual case, even sides: each new pixel is exactly four old ones.
fn mean_of_squares<const N: usize>(curve: &Curve, rows: [&[u8]; 2], new: &mut [u8]) {
    let [above, below] = rows.map(|row| row.as_chunks::<N>().0.as_chunks::<2>().0);
    for ((pixel, above), below) in new.as_chunks_mut::<N>().0.iter_mut().zip(above).zip(below) {
        for (c, byte) in pixel.iter_mut().enumerate() {
            let light = |pixel: &[u8; N]| usize::from(curve.linear[usize::from(pixel[c])]);
            let sum = light(&above[0]) + light(&above[1]) + light(&below[0]) + light(&below[1]);
            *byte = curve.byte[((sum + 2) / 4) & ONE];
        }
    }
}

fn mean_of_overlaps<const N: usize>(curve: &Curve, rows: [(&[u8], f32); 3], columns: &mut Vec<f32>, new: &mut [u8]) {
    let light = |byte: &u8| f32::from(curve.linear[usize::from(*byte)]);
    let [(above, a), (middle, b), (below, c)] = rows;
    columns.clear();
    columns.extend(above.iter().zip(middle).zip(below).map(|((x, y), z)| a * light(x) + b * light(y) + c * light(z)));
    let columns = columns.as_chunks::<N>().0;
    for (x, pixel) in new.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        let [(left, a), (middle, b), (right, c)] = overlaps(x, columns.len()).map(|(x, share)| (&columns[x], share));
        for i in 0..N {
            pixel[i] = curve.byte[((a * left[i] + b * middle[i] + c * right[i] + 0.5) as u32 as usize).min(ONE)];
        }
    }
}

/// Half the size, rounded down, in fixed point.
fn next_level<T: Copy + Sync>(
    old: &[T],
    [width, height]: [usize; 2],
    channels: usize,
    light: impl Fn(T) -> u16 + Sync,
) -> Vec<u16> {
    // The three old pixels that a new one may overlap, with their shares of it.
    let taps = |index: usize, length: usize| {
        let shares =
            if length % 2 == 1 { [length / 2 - index, length / 2, index + 1] } else { [length / 2, length / 2, 0] };
        [0, 1, 2].map(|tap| ((2 * index + tap).min(length - 1), shares[tap] as f32 / length as f32))
    };
    let columns: Vec<_> = (0..(width / 2).max(1)).map(|x| taps(x, width)).collect();
    let stride = columns.len() * channels;
    let mut new = vec![0; stride * (height / 2).max(1)];
    let rows = new.par_chunks_mut(stride).enumerate().with_min_len(BYTES_PER_TASK.div_ceil(stride));
    rows.for_each_init(Vec::new, |sums: &mut Vec<f32>, (y, row)| {
        let [(above, a), (middle, b), (below, c)] =
            taps(y, height).map(|(y, share)| (&old[y * width * channels..][..width * channels], share));
        let weigh = |value: &T, share: f32| share * f32::from(light(*value));
        sums.clear();
        sums.extend(above.iter().zip(middle).zip(below).map(|((x, y), z)| weigh(x, a) + weigh(y, b) + weigh(z, c)));
        if channels == 1 { sum_across::<1>(sums, &columns, row) } else { sum_across::<4>(sums, &columns, row) }
    });
    new
}

fn sum_across<const N: usize>(old: &[f32], columns: &[[(usize, f32); 3]], new: &mut [u16]) {
    let old = old.as_chunks::<N>().0;
    for (pixel, taps) in new.as_chunks_mut::<N>().0.iter_mut().zip(columns) {
        let [(left, a), (middle, b), (right, c)] = taps.map(|(x, share)| (old[x], share));
        // Adding 2^23 leaves the rounded value in the low bits, far sooner than a cast that checks its range.
        *pixel = std::array::from_fn(|i| (a * left[i] + b * middle[i] + c * right[i] + 8_388_608.0).to_bits() as u16);
    }
}

#[test]
fn mip_levels_round_down_and_keep_the_mean_of_the_light_or_of_the_data() {
    for (width, height, count) in [(8, 4, 4), (21, 10, 5), (1, 6, 3)] {
        let data = (0..width * height).map(|at| if at < width * height / 2 { 255 } else { 0 }).collect();
        let halves = Image { width, height, channels: 1, data };
        for (is_data, mean) in [(false, 187..=188), (true, 127..=128)] {
            let levels = halves.clone().with_mip_levels(is_data);
            assert!(levels.len() == count && mean.contains(&levels[count - 1].data[0]), "{width}x{height}");
        }
    }
}

#[test]
fn mip_levels_of_checks_are_their_mean_and_of_a_flat_map_are_flat() {
    let checks = Image { width: 2, height: 2, channels: 1, data: vec![255, 0, 0, 255] };
    assert_eq!(checks.clone().with_mip_levels(false)[1].data, [188]);
    assert_eq!(checks.with_mip_levels(true)[1].data, [128]);
    // The last is wide enough to take the quicker way.
    for (width, height) in [(2, 2), (3, 3), (2050, 2)] {
        for (value, is_data) in (0..=255).flat_map(|value| [(value, false), (value, true)]) {
            let flat = Image { width, height, channels: 4, data: vec![value; (4 * width * height) as usize] };
            let levels = flat.with_mip_levels(is_data);
            assert!(levels.iter().flat_map(|level| &level.data).all(|&byte| byte == value), "{value}");
        }
    }
}
