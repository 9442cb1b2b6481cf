//! From a picture of clouds to the share of the sky that they cover.

use super::Image;
use glam::FloatExt;
use rayon::prelude::*;

/// The parallels, from pole to pole, at which `auto` works out a curve.
const PARALLELS: usize = 37;
/// The picture is judged by about this many of its columns and rows.
const SAMPLED: [usize; 2] = [512, 256];

/// A value for each grey.
type ByGrey = [f32; 256];

/// The cover for each grey, along each of the [`PARALLELS`].
pub(super) struct CoverCurves(Vec<ByGrey>);

impl CoverCurves {
    /// The cover in a part of the picture that starts at row `top` of `map_height`.
    pub fn cover(&self, image: &Image, top: usize, map_height: u32) -> Image {
        let mut data = vec![0; image.data.len() / image.channels];
        let rows = data.par_chunks_mut(image.width as usize).zip(image.data.par_chunks(image.stride()));
        rows.enumerate().for_each(|(y, (covers, pixels))| {
            let curve = self.at(((top + y) as f32 + 0.5) / map_height as f32);
            covers.iter_mut().zip(pixels.chunks(image.channels)).for_each(|(cover, pixel)| *cover = curve[grey(pixel)]);
        });
        Image { channels: 1, data, ..*image }
    }

    /// From a picture of the whole Earth, of any size. With no threshold, the cover is whatever makes the picture look
    /// like the real Earth.
    pub fn new(whole: &Image, threshold: Option<u8>) -> Self {
        let Some(clear) = threshold.map(f32::from) else { return Self::matching_photographs(whole) };
        let rising = std::array::from_fn(|grey| (grey as f32 - clear).max(0.0) / (255.0 - clear).max(1.0));
        Self(vec![rising; PARALLELS])
    }

    /// Pictures differ in their greys far more than days do in their cloud, so only a grey's rank counts. It is
    /// ranked mostly among those of like latitudes, because infrared shows cold ground and sea as cloud.
    fn matching_photographs(whole: &Image) -> Self {
        const OWN_LATITUDES: f32 = 0.6;
        const BELT_DEG: f32 = 12.0;
        let areas = areas_by_grey(whole);
        let everywhere = shares(&areas, |_| 1.0);
        let curve = |parallel: usize| {
            let nearby =
                shares(&areas, |other| (-0.5 * ((latitude(other) - latitude(parallel)) / BELT_DEG).powi(2)).exp());
            let mut darker = 0.0;
            let covers: ByGrey = std::array::from_fn(|grey| {
                let rank = darker;
                darker += everywhere[grey].lerp(nearby[grey], OWN_LATITUDES);
                // Black stays clear and white stays overcast, however much of either there is.
                let shade = grey as f32 / 255.0;
                cover_of_rank(rank).max(shade.powi(48)).min(5.0 * shade)
            });
            // Round the poles a picture is made up, and streaks to a point, or it takes the ice for cloud.
            let unseen = f32::inverse_lerp(68.0, 82.0, latitude(parallel).abs()).clamp(0.0, 1.0);
            let mean = covers.iter().zip(nearby).map(|(cover, share)| cover * share).sum();
            covers.map(|cover| cover.lerp(mean, unseen))
        };
        Self((0..PARALLELS).map(curve).collect())
    }

    /// The curve at a share of the way from the north pole to the south.
    fn at(&self, southward: f32) -> [u8; 256] {
        let position = southward * (PARALLELS - 1) as f32;
        let north = (position as usize).min(PARALLELS - 2);
        let between = |grey: usize| self.0[north][grey].lerp(self.0[north + 1][grey], position - north as f32);
        std::array::from_fn(|grey| (255.0 * between(grey)).round() as u8)
    }
}

/// The cover that this share of the Earth has less than, fitted to photographs from DSCOVR EPIC.
fn cover_of_rank(rank: f32) -> f32 {
    let cloudy = f32::inverse_lerp(0.15, 1.0, rank).clamp(0.0, 1.0);
    0.72 * cloudy.powf(2.1) + 0.28 * cloudy.powi(12)
}

fn latitude(parallel: usize) -> f32 {
    90.0 - 180.0 * parallel as f32 / (PARALLELS - 1) as f32
}

fn grey(pixel: &[u8]) -> usize {
    pixel.iter().take(3).map(|&byte| usize::from(byte)).sum::<usize>() / pixel.len().min(3)
}

/// How much of the Earth has each grey, round each parallel.
fn areas_by_grey(whole: &Image) -> Vec<ByGrey> {
    let [columns, rows] = SAMPLED;
    let mut areas = vec![[0.0; 256]; PARALLELS];
    for southward in (0..rows).map(|row| (row as f32 + 0.5) / rows as f32) {
        let pixels = &whole.data[(southward * whole.height as f32) as usize * whole.stride()..][..whole.stride()];
        let nearest = &mut areas[(southward * (PARALLELS - 1) as f32).round() as usize];
        let area = (southward * std::f32::consts::PI).sin();
        let sampled = pixels.chunks(whole.channels).step_by((whole.width as usize).div_ceil(columns));
        sampled.for_each(|pixel| nearest[grey(pixel)] += area);
    }
    areas
}

/// Each grey's share of the area, with a weight for each parallel.
fn shares(areas: &[ByGrey], weight: impl Fn(usize) -> f32) -> ByGrey {
    let mut sums = [0.0; 256];
    for (areas, weight) in areas.iter().zip((0..).map(weight)) {
        sums.iter_mut().zip(areas).for_each(|(sum, area)| *sum += weight * area);
    }
    let total: f32 = sums.iter().sum();
    sums.map(|sum| sum / total)
}
