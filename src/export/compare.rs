//! How two pictures differ.

use std::ops::Range;

use flip_rs::{DEFAULT_PPD, FlipError, MAGMA, RgbImage, ldr_flip};
use rayon::prelude::*;

use crate::error::invalid;
use crate::media::Image;
use crate::{Error, Result};

/// How far FLIP's widest filter reaches at 67 pixels per degree.
const REACH: usize = 10;
/// With its margins a tile is 256 pixels a side, which keeps FLIP's buffers near the cache.
const TILE: usize = 256 - 2 * REACH;
/// A FLIP error of 1 as it is stored.
const FULL: f32 = u16::MAX as f32;

/// The differences between two pictures of one size.
#[derive(Clone)]
pub struct Comparison {
    /// The mean of NVIDIA's LDR-FLIP error at 67 pixels per degree, from 0 to 1.
    pub flip_mean: f64,
    /// The FLIP error that 99% of the pixels do not exceed.
    pub flip_p99: f64,
    /// Peak signal-to-noise ratio in decibels, or `None` if the pictures are equal.
    pub psnr: Option<f64>,
    /// The largest difference in any channel.
    pub max_abs: u8,
    /// How many pixels differ at all.
    pub changed_pixels: u64,
    width: u32,
    height: u32,
    /// The tiles that have any error.
    tiles: Vec<TileErrors>,
}

#[derive(Clone)]
struct TileErrors {
    area: Area,
    /// For each pixel, in 65,535ths.
    errors: Vec<u16>,
    sum: f64,
}

/// Compares two pictures of the same size. Transparent parts count as black.
pub fn compare(a: &Image, b: &Image) -> Result<Comparison> {
    if (a.width, a.height) != (b.width, b.height) {
        let [a, b] = [a, b].map(|picture| format!("{}x{}", picture.width, picture.height));
        return Err(invalid!("the sizes differ, {a} and {b}; render both with the same --size"));
    }
    let (a, b) = rayon::join(|| a.rgb(), || b.rgb());
    let (width, height) = (a.width as usize, a.height as usize);
    let pixels = width * height;

    let spans = |length: usize| (0..length).step_by(TILE).map(move |start| start..length.min(start + TILE));
    let areas: Vec<_> = spans(height).flat_map(|y| spans(width).map(move |x| Area { x, y: y.clone() })).collect();
    let tiles = areas.into_par_iter().with_max_len(1).filter_map(|area| flip(&a, &b, area).transpose());
    let tiles: Vec<_> =
        tiles.collect::<Result<_, _>>().map_err(|error| Error::System(format!("cannot compute FLIP: {error}")))?;

    let rows = a.data.par_chunks(width * 3).zip(b.data.par_chunks(width * 3)).filter(|(a, b)| a != b);
    let plain = rows.map(|(a, b)| Plain::between(a, b)).reduce(Plain::default, Plain::merge);
    let mean_square = plain.squares as f64 / (pixels * 3) as f64;

    Ok(Comparison {
        flip_mean: tiles.iter().fold(0.0, |sum, tile| sum + tile.sum) / pixels as f64,
        flip_p99: worst_but(pixels / 100, &tiles),
        psnr: (plain.changed > 0).then(|| 10.0 * (255.0 * 255.0 / mean_square).log10()),
        max_abs: plain.largest,
        changed_pixels: plain.changed,
        width: a.width,
        height: a.height,
        tiles,
    })
}

impl Comparison {
    /// FLIP's error at each pixel in RGB, from black for none through purple and orange to pale yellow.
    pub fn heat_map(&self) -> Image {
        let colours = MAGMA.map(|colour| colour.map(|channel| (channel * 255.0).round() as u8));
        let width = self.width as usize;
        let mut pixels = vec![colours[0]; width * self.height as usize];
        for TileErrors { area, errors, .. } in &self.tiles {
            for (y, errors) in area.y.clone().zip(errors.chunks(area.x.len())) {
                for (pixel, &error) in pixels[y * width + area.x.start..].iter_mut().zip(errors) {
                    *pixel = colours[(usize::from(error) + 128) / 257];
                }
            }
        }
        Image { width: self.width, height: self.height, channels: 3, data: pixels.into_flattened() }
    }
}

#[derive(Clone)]
struct Area {
    x: Range<usize>,
    y: Range<usize>,
}

impl Area {
    fn rows<'a>(&self, rgb: &'a Image) -> impl Iterator<Item = &'a [u8]> {
        self.y.clone().map(|y| &rgb.data[y * rgb.stride()..][self.x.start * 3..self.x.end * 3])
    }

    /// This area and all that FLIP looks at from it.
    fn with_margin(&self, picture: &Image) -> Self {
        let grow =
            |span: &Range<usize>, limit| span.start.saturating_sub(REACH)..(span.end + REACH).min(limit as usize);
        Self { x: grow(&self.x, picture.width), y: grow(&self.y, picture.height) }
    }
}

/// FLIP within `area`, as it would be on the whole pictures, or `None` where it is zero throughout.
fn flip(a: &Image, b: &Image, area: Area) -> Result<Option<TileErrors>, FlipError> {
    let seen = area.with_margin(a);
    if seen.rows(a).eq(seen.rows(b)) {
        return Ok(None);
    }
    let crop = |rgb| RgbImage::new(seen.x.len(), seen.y.len(), seen.rows(rgb).collect::<Vec<_>>().concat());
    let map = ldr_flip(&crop(a)?, &crop(b)?, DEFAULT_PPD)?;

    let (mut errors, mut sum) = (Vec::with_capacity(area.x.len() * area.y.len()), 0.0);
    for row in map.pixels().chunks(seen.x.len()).skip(area.y.start - seen.y.start).take(area.y.len()) {
        let row = &row[area.x.start - seen.x.start..][..area.x.len()];
        errors.extend(row.iter().map(|error| (error * FULL + 0.5) as u16));
        sum += f64::from(row.iter().sum::<f32>());
    }
    Ok(Some(TileErrors { area, errors, sum }))
}

/// The largest error once the worst `ignored` pixels are left out.
fn worst_but(ignored: usize, tiles: &[TileErrors]) -> f64 {
    let mut counts = vec![0; 1 << 16];
    tiles.iter().flat_map(|tile| &tile.errors).for_each(|&error| counts[usize::from(error)] += 1);
    let mut seen = 0;
    let error = counts.iter().rposition(|count| {
        seen += count;
        seen > ignored
    });
    error.unwrap_or(0) as f64 / f64::from(FULL)
}

/// Differences taken pixel by pixel.
#[derive(Default)]
struct Plain {
    squares: u64,
    largest: u8,
    changed: u64,
}

impl Plain {
    fn between(a: &[u8], b: &[u8]) -> Self {
        let differences = || a.iter().zip(b).map(|(a, b)| a.abs_diff(*b));
        Self {
            squares: differences().map(|difference| u64::from(difference).pow(2)).sum(),
            largest: differences().fold(0, u8::max),
            changed: a.as_chunks::<3>().0.iter().zip(b.as_chunks().0).filter(|(a, b)| a != b).count() as u64,
        }
    }

    fn merge(self, other: Self) -> Self {
        Self {
            squares: self.squares + other.squares,
            largest: self.largest.max(other.largest),
            changed: self.changed + other.changed,
        }
    }
}
