//! Reducing an image to half its width and height, each new pixel being the mean of the area that it covers.

use std::array;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::Image;
use super::rows::{Rows, extend};

/// Full brightness in fixed point. Fourteen bits tell the darkest sRGB values apart.
const ONE: usize = (1 << 14) - 1;
/// Below this many new bytes, another thread costs more than it saves.
const BYTES_PER_TASK: usize = 1 << 16;
/// Mip levels are made from unrounded parents, so that errors do not pile up. Wider ones would take too much memory.
const WIDEST_UNROUNDED: u32 = 2048;

/// What an image's bytes stand for.
#[derive(Clone, Copy)]
pub(super) enum Contents {
    Colours,
    /// Masks and slopes, which are averaged as they are.
    Data,
}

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
        let mut curve = Self { linear: array::from_fn(|byte| fixed(byte as f32).round() as u16), byte: [255; _] };
        let mut start = 0;
        for byte in 0..255 {
            let end = fixed(f32::from(byte) + 0.5).ceil() as usize;
            curve.byte[start..end].fill(byte);
            start = end;
        }
        curve
    }

    fn light(&self) -> impl Fn(u8) -> u16 {
        |byte| self.linear[usize::from(byte)]
    }

    fn byte(&self) -> impl Fn(u16) -> u8 {
        |light| self.byte[usize::from(light) & ONE]
    }
}

impl Image {
    /// Half the width and height, rounded up, over the same area. Colours are averaged as light.
    pub fn halved(&self) -> Self {
        let halving = Halving::rounding_up((self.width, self.height), self.channels);
        halving.image(halving.whole(&self.data, SRGB.light(), SRGB.byte()))
    }

    /// This image and each mip level below it, whose odd sides are rounded down as a texture's are.
    pub(super) fn with_mip_levels(self, contents: Contents) -> Vec<Self> {
        let curve: &Curve = match contents {
            Contents::Colours => &SRGB,
            Contents::Data => &STRAIGHT,
        };
        let mut levels = vec![self];
        let mut unrounded: Option<Vec<u16>> = None;
        while let Some(parent) = levels.last().filter(|level| level.width > 1 || level.height > 1) {
            let halving = Halving::new((parent.width, parent.height), parent.channels, |side| (side / 2).max(1));
            let data = if parent.width > WIDEST_UNROUNDED {
                halving.whole(&parent.data, curve.light(), curve.byte())
            } else {
                let light = match &unrounded {
                    Some(light) => halving.whole(light, |light| light, |light| light),
                    None => halving.whole(&parent.data, curve.light(), |light| light),
                };
                unrounded.insert(light).iter().copied().map(curve.byte()).collect()
            };
            levels.push(halving.image(data));
        }
        levels
    }
}

impl Rows<'_> {
    /// As [`Image::halved`], a band at a time.
    pub fn halved(mut self) -> Self {
        let halving = Halving::rounding_up(self.size(), self.channels);
        Self::new(halving.size(), self.channels, move |wanted, rows| {
            let band = self.band(wanted);
            let sources = halving.rows[band.start].places[0]..halving.rows[band.end - 1].places[2] + 1;
            let new = extend(rows, band.len() * halving.stride())?;
            halving.fill((new, band.start), (self.get(sources.clone())?, sources.start), SRGB.light(), SRGB.byte());
            Ok(())
        })
        .skipping()
    }
}

/// The old pixels along one side that a new one overlaps, with their shares of it. Unused places repeat the last.
struct Taps {
    places: [usize; 3],
    shares: [f32; 3],
}

impl Taps {
    /// For each new pixel, when `old` pixels become `new`.
    fn along(old: u32, new: u32) -> Vec<Self> {
        // In units of which an old pixel has `new` and a new pixel `old`.
        let (old, new) = (u64::from(old), u64::from(new));
        let taps = |index: u64| {
            let (start, end) = (index * old, (index + 1) * old);
            let places = [0, 1, 2].map(|tap| start / new + tap);
            let overlap = |place: u64| end.min((place + 1) * new).saturating_sub(start.max(place * new));
            Self {
                places: places.map(|place| place.min((end - 1) / new) as usize),
                shares: places.map(|place| overlap(place) as f32 / old as f32),
            }
        };
        (0..new).map(taps).collect()
    }
}

/// One reduction of each side to half, whichever way that is rounded.
struct Halving {
    old_stride: usize,
    channels: usize,
    has_even_sides: bool,
    columns: Vec<Taps>,
    rows: Vec<Taps>,
}

impl Halving {
    fn new((width, height): (u32, u32), channels: usize, half: fn(u32) -> u32) -> Self {
        let [columns, rows] = [width, height].map(|side| Taps::along(side, half(side)));
        let has_even_sides = width.is_multiple_of(2) && height.is_multiple_of(2);
        Self { old_stride: width as usize * channels, channels, has_even_sides, columns, rows }
    }

    fn rounding_up(size: (u32, u32), channels: usize) -> Self {
        Self::new(size, channels, |side| side.div_ceil(2))
    }

    fn size(&self) -> (u32, u32) {
        (self.columns.len() as u32, self.rows.len() as u32)
    }

    fn stride(&self) -> usize {
        self.columns.len() * self.channels
    }

    fn image(&self, data: Vec<u8>) -> Image {
        let (width, height) = self.size();
        Image { width, height, channels: self.channels, data }
    }

    fn whole<Old: Copy + Sync, New: Copy + Default + Send>(
        &self,
        old: &[Old],
        light: impl Fn(Old) -> u16 + Sync,
        store: impl Fn(u16) -> New + Sync,
    ) -> Vec<New> {
        let mut new = vec![New::default(); self.stride() * self.rows.len()];
        self.fill((&mut new, 0), (old, 0), light, store);
        new
    }

    /// Makes new rows from old ones. Each comes with the number of its first row.
    fn fill<Old: Copy + Sync, New: Send>(
        &self,
        (new, new_top): (&mut [New], usize),
        (old, old_top): (&[Old], usize),
        light: impl Fn(Old) -> u16 + Sync,
        store: impl Fn(u16) -> New + Sync,
    ) {
        let rows = new.par_chunks_mut(self.stride()).zip(&self.rows[new_top..]);
        rows.with_min_len(BYTES_PER_TASK.div_ceil(self.stride())).for_each_init(Vec::new, |sums, (new, taps)| {
            let old = taps.places.map(|y| &old[(y - old_top) * self.old_stride..][..self.old_stride]);
            match self.channels {
                1 => self.fill_row::<1, _, _>(new, (old, taps.shares), sums, &light, &store),
                3 => self.fill_row::<3, _, _>(new, (old, taps.shares), sums, &light, &store),
                _ => self.fill_row::<4, _, _>(new, (old, taps.shares), sums, &light, &store),
            }
        });
    }

    fn fill_row<const N: usize, Old: Copy, New>(
        &self,
        new: &mut [New],
        ([above, middle, below], [a, b, c]): ([&[Old]; 3], [f32; 3]),
        sums: &mut Vec<f32>,
        light: impl Fn(Old) -> u16,
        store: impl Fn(u16) -> New,
    ) {
        let pixels = new.as_chunks_mut::<N>().0.iter_mut();
        // With even sides every share is a quarter, and leaving them out halves the time.
        if self.has_even_sides {
            let [above, middle] = [above, middle].map(|row| row.as_chunks::<N>().0.as_chunks::<2>().0);
            for ((pixel, [w, x]), [y, z]) in pixels.zip(above).zip(middle) {
                for (i, sample) in pixel.iter_mut().enumerate() {
                    let light = |pixel: &[Old; N]| usize::from(light(pixel[i]));
                    *sample = store(((light(w) + light(x) + light(y) + light(z) + 2) / 4) as u16);
                }
            }
            return;
        }
        let weigh = |value: &Old, share: f32| share * f32::from(light(*value));
        sums.clear();
        sums.extend(above.iter().zip(middle).zip(below).map(|((x, y), z)| weigh(x, a) + weigh(y, b) + weigh(z, c)));
        let sums = sums.as_chunks::<N>().0;
        for (pixel, Taps { places, shares: [a, b, c] }) in pixels.zip(&self.columns) {
            let [x, y, z] = places.map(|place| sums[place]);
            // Adding 2^23 leaves the rounded value in the low bits, far sooner than a cast that checks its range.
            *pixel = array::from_fn(|i| store((a * x[i] + b * y[i] + c * z[i] + 8_388_608.0).to_bits() as u16));
        }
    }
}

#[test]
fn mip_levels_round_down_and_keep_the_mean_of_the_light_or_of_the_data() {
    for (width, height, count) in [(8, 4, 4), (21, 10, 5), (1, 6, 3)] {
        let data = (0..width * height).map(|at| if at < width * height / 2 { 255 } else { 0 }).collect();
        let halves = Image { width, height, channels: 1, data };
        for (contents, mean) in [(Contents::Colours, 187..=188), (Contents::Data, 127..=128)] {
            let levels = halves.clone().with_mip_levels(contents);
            assert!(levels.len() == count && mean.contains(&levels[count - 1].data[0]), "{width}x{height}");
        }
    }
}

#[test]
fn mip_levels_of_checks_are_their_mean_and_of_a_flat_map_are_flat() {
    let checks = Image { width: 2, height: 2, channels: 1, data: vec![255, 0, 0, 255] };
    assert_eq!(checks.clone().with_mip_levels(Contents::Colours)[1].data, [188]);
    assert_eq!(checks.with_mip_levels(Contents::Data)[1].data, [128]);
    // The last is wide enough to be rounded on the way.
    for (width, height) in [(2, 2), (3, 3), (2050, 2)] {
        for (value, contents) in (0..=255).flat_map(|value| [(value, Contents::Colours), (value, Contents::Data)]) {
            let flat = Image { width, height, channels: 4, data: vec![value; (4 * width * height) as usize] };
            let levels = flat.with_mip_levels(contents);
            assert!(levels.iter().flat_map(|level| &level.data).all(|&byte| byte == value), "{value}");
        }
    }
}
