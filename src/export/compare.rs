//! How two pictures differ, found a band at a time so that memory does not grow with their height.

use std::ops::{Deref, Range};

use flip_rs::{DEFAULT_PPD, FlipError, MAGMA, RgbImage, ldr_flip};
use rayon::prelude::*;

use crate::error::invalid;
use crate::media::{Image, Rows};
use crate::{Error, Result};

/// How far FLIP's widest filter reaches at 67 pixels per degree.
const REACH: usize = 10;
/// With its margins a tile is 256 pixels a side, which keeps FLIP's buffers near the cache.
const TILE: usize = 256 - 2 * REACH;
/// A FLIP error of 1 as it is stored.
const FULL: f32 = u16::MAX as f32;
/// A band has as many rows of tiles as fit in this many pixels, and at least one.
const BAND_PIXELS: usize = 1 << 22;

/// How much two pictures differ. Where either is transparent, both are laid over black and over white, and the larger
/// difference counts.
#[derive(Clone, Copy, Debug)]
pub struct Figures {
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
}

/// The [`Figures`] for two pictures of one size, and where they differ.
#[derive(Clone)]
pub struct Comparison {
    figures: Figures,
    size: (u32, u32),
    bands: Vec<Band>,
}

/// Compares two pictures of the same size.
pub fn compare(a: &Image, b: &Image) -> Result<Comparison> {
    let mut comparer = Comparer::new([a, b].map(Rows::of))?;
    let bands = std::iter::from_fn(|| comparer.next_band().transpose()).collect::<Result<_>>()?;
    Ok(Comparison { figures: comparer.finish()?, size: (a.width, a.height), bands })
}

impl Comparison {
    /// FLIP's error at each pixel in RGB, from black for none through purple and orange to pale yellow.
    pub fn heat_map(&self) -> Image {
        let (width, height) = self.size;
        let mut data = Vec::with_capacity(width as usize * height as usize * 3);
        self.bands.iter().for_each(|band| band.paint(&mut data));
        Image { width, height, channels: 3, data }
    }
}

impl Deref for Comparison {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.figures
    }
}

/// A comparison under way, from the top down.
pub(crate) struct Comparer<'a> {
    /// In RGB, or both in premultiplied RGBA.
    pictures: [Rows<'a>; 2],
    /// The first row that is still to do.
    top: usize,
    plain: Plain,
    flip_sum: f64,
    /// How many pixels have each stored FLIP error, leaving out tiles that have none.
    flip_counts: Vec<usize>,
}

impl<'a> Comparer<'a> {
    pub fn new(pictures: [Rows<'a>; 2]) -> Result<Self> {
        Self::check_sizes(pictures.each_ref().map(Rows::size))?;
        let is_rgb = pictures.iter().all(|picture| picture.channels == 3);
        let pictures = if is_rgb { pictures } else { pictures.map(Rows::premultiplied) };
        Ok(Self { pictures, top: 0, plain: Plain::default(), flip_sum: 0.0, flip_counts: vec![0; 1 << 16] })
    }

    pub fn check_sizes(sizes: [(u32, u32); 2]) -> Result<()> {
        let [a, b] = sizes.map(|(width, height)| format!("{width}x{height}"));
        if a == b { Ok(()) } else { Err(invalid!("the sizes differ, {a} and {b}; render both with the same --size")) }
    }

    /// As [`Comparison::heat_map`], of a comparison that has not begun. Reading its rows does the comparing.
    pub fn heat_map(&mut self) -> Rows<'_> {
        Rows::new(self.pictures[0].size(), 3, |_, rows| {
            self.next_band()?.expect("the comparison had not begun").paint(rows);
            Ok(())
        })
    }

    /// Compares what is left.
    pub fn finish(mut self) -> Result<Figures> {
        while self.next_band()?.is_some() {}
        let pixels = self.pictures[0].width as usize * self.pictures[0].height as usize;
        let mean_square = self.plain.squares as f64 / (3.0 * pixels as f64);
        let mut worse = 0;
        let p99 = self.flip_counts.iter().rposition(|count| {
            worse += count;
            worse > pixels / 100
        });
        Ok(Figures {
            flip_mean: self.flip_sum / pixels as f64,
            flip_p99: p99.unwrap_or(0) as f64 / f64::from(FULL),
            psnr: (self.plain.changed > 0).then(|| 10.0 * (255.0 * 255.0 / mean_square).log10()),
            max_abs: self.plain.largest,
            changed_pixels: self.plain.changed,
        })
    }

    fn next_band(&mut self) -> Result<Option<Band>> {
        let [a, b] = &mut self.pictures;
        let (whole, channels) = (Area { x: 0..a.width as usize, y: 0..a.height as usize }, a.channels);
        let rows = TILE * (BAND_PIXELS / (TILE * whole.x.end.max(1))).max(1);
        let area = Area { x: whole.x.clone(), y: self.top..whole.y.end.min(self.top + rows) };
        if area.x.is_empty() || area.y.is_empty() {
            return Ok(None);
        }
        self.top = area.y.end;
        let seen = area.with_margin(&whole);
        let (a, b) = rayon::join(|| a.get(seen.y.clone()), || b.get(seen.y.clone()));
        let window = Window { pictures: [a?, b?], area: seen, channels };

        let tiles = area.tiles().into_par_iter().with_max_len(1).filter_map(|tile| window.compare(tile).transpose());
        let tiles: Vec<_> =
            tiles.collect::<Result<_, _>>().map_err(|error| Error::System(format!("cannot compute FLIP: {error}")))?;
        for tile in &tiles {
            self.plain = self.plain.merge(tile.plain);
            self.flip_sum += tile.sum;
            tile.errors.iter().for_each(|&error| self.flip_counts[usize::from(error)] += 1);
        }
        Ok(Some(Band { area, tiles }))
    }
}

/// Whole rows that have been compared.
#[derive(Clone)]
struct Band {
    area: Area,
    /// Those that have any error.
    tiles: Vec<Tile>,
}

#[derive(Clone)]
struct Tile {
    area: Area,
    plain: Plain,
    /// FLIP for each pixel, in 65,535ths.
    errors: Vec<u16>,
    sum: f64,
}

impl Band {
    /// Appends the band's rows of the heat map.
    fn paint(&self, rgb: &mut Vec<u8>) {
        let colours = MAGMA.map(|colour| colour.map(|channel| (channel * 255.0).round() as u8));
        let (width, start) = (self.area.x.len(), rgb.len());
        let blank_row = colours[0].repeat(width);
        self.area.y.clone().for_each(|_| rgb.extend_from_slice(&blank_row));
        let pixels = rgb[start..].as_chunks_mut().0;
        for Tile { area, errors, .. } in &self.tiles {
            for (y, errors) in area.y.clone().zip(errors.chunks(area.x.len())) {
                let row = &mut pixels[(y - self.area.y.start) * width + area.x.start..];
                row.iter_mut()
                    .zip(errors)
                    .for_each(|(pixel, &error)| *pixel = colours[(usize::from(error) + 128) / 257]);
            }
        }
    }
}

#[derive(Clone)]
struct Area {
    x: Range<usize>,
    y: Range<usize>,
}

impl Area {
    fn tiles(&self) -> Vec<Self> {
        let spans = |side: Range<usize>| side.clone().step_by(TILE).map(move |start| start..side.end.min(start + TILE));
        spans(self.y.clone()).flat_map(|y| spans(self.x.clone()).map(move |x| Self { x, y: y.clone() })).collect()
    }

    /// This area and all that FLIP looks at from it, as far as `bounds`.
    fn with_margin(&self, bounds: &Self) -> Self {
        let grow = |span: &Range<usize>, end: usize| span.start.saturating_sub(REACH)..end.min(span.end + REACH);
        Self { x: grow(&self.x, bounds.x.end), y: grow(&self.y, bounds.y.end) }
    }
}

/// What transparent pixels are laid over.
#[derive(Clone, Copy)]
enum Backdrop {
    Black,
    White,
}

impl Backdrop {
    fn under(self, [red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
        match self {
            Self::Black => [red, green, blue],
            Self::White => [red, green, blue].map(|colour| colour + (255 - alpha)),
        }
    }
}

/// The rows of both pictures that are at hand.
struct Window<'a> {
    pictures: [&'a [u8]; 2],
    area: Area,
    channels: usize,
}

impl Window<'_> {
    /// The differences within `area`, as they would be on the whole pictures, or `None` where there are none.
    fn compare(&self, area: Area) -> Result<Option<Tile>, FlipError> {
        let seen = area.with_margin(&self.area);
        if self.rows(0, &seen).eq(self.rows(1, &seen)) {
            return Ok(None);
        }
        let is_clear = |row: &[u8]| row.as_chunks().0.iter().any(|&[_, _, _, alpha]| alpha < 255);
        let has_alpha = self.channels == 4 && (0..2).flat_map(|side| self.rows(side, &seen)).any(is_clear);

        let mut differences = vec![0; area.x.len() * area.y.len() * 3];
        let mut errors = vec![0.0_f32; area.x.len() * area.y.len()];
        for backdrop in [Backdrop::Black].into_iter().chain(has_alpha.then_some(Backdrop::White)) {
            let [a, b] = [0, 1].map(|side| self.rgb(side, &seen, backdrop));
            let pairs = within(&a, 3, &seen, &area).zip(within(&b, 3, &seen, &area));
            for (most, (a, b)) in differences.chunks_mut(area.x.len() * 3).zip(pairs) {
                most.iter_mut().zip(a).zip(b).for_each(|((most, a), b)| *most = a.abs_diff(*b).max(*most));
            }
            let [a, b] = [a, b].map(|rgb| RgbImage::new(seen.x.len(), seen.y.len(), rgb));
            let flip = ldr_flip(&a?, &b?, DEFAULT_PPD)?;
            for (most, row) in errors.chunks_mut(area.x.len()).zip(within(flip.pixels(), 1, &seen, &area)) {
                most.iter_mut().zip(row).for_each(|(most, error)| *most = error.max(*most));
            }
        }
        let sum = errors.chunks(area.x.len()).map(|row| f64::from(row.iter().sum::<f32>())).sum();
        let errors = errors.iter().map(|error| (error * FULL + 0.5) as u16).collect();
        Ok(Some(Tile { area, plain: Plain::of(&differences), errors, sum }))
    }

    fn rows(&self, side: usize, area: &Area) -> impl Iterator<Item = &[u8]> {
        within(self.pictures[side], self.channels, &self.area, area)
    }

    fn rgb(&self, side: usize, area: &Area, backdrop: Backdrop) -> Vec<u8> {
        let mut rgb = Vec::with_capacity(area.x.len() * area.y.len());
        for row in self.rows(side, area) {
            match self.channels {
                3 => rgb.extend_from_slice(row.as_chunks().0),
                _ => rgb.extend(row.as_chunks().0.iter().map(|&pixel| backdrop.under(pixel))),
            }
        }
        rgb.into_flattened()
    }
}

/// The rows of `part`, from the samples of `whole`.
fn within<'a, T>(
    samples: &'a [T],
    channels: usize,
    whole: &Area,
    part: &Area,
) -> impl Iterator<Item = &'a [T]> + use<'a, T> {
    let (left, length) = ((part.x.start - whole.x.start) * channels, part.x.len() * channels);
    let rows = samples.chunks(whole.x.len() * channels).skip(part.y.start - whole.y.start).take(part.y.len());
    rows.map(move |row| &row[left..left + length])
}

/// Differences taken pixel by pixel.
#[derive(Clone, Copy, Default)]
struct Plain {
    squares: u64,
    largest: u8,
    changed: u64,
}

impl Plain {
    /// From the differences in red, green and blue.
    fn of(differences: &[u8]) -> Self {
        Self {
            squares: differences.iter().map(|&difference| u64::from(difference) * u64::from(difference)).sum(),
            largest: differences.iter().copied().fold(0, u8::max),
            changed: differences.as_chunks().0.iter().filter(|pixel| **pixel != [0; 3]).count() as u64,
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
