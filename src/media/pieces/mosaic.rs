//! Cells of a day's satellite mosaic, which are NASA GIBS's tiles with their gaps filled.

use super::{
    TILE, Window,
    grid::{Cell, Grid},
};
use crate::{
    Result,
    media::{BuiltIn, Download, Image, MapKind, Source, decode_map, map::rgba},
};
use chrono::NaiveDate;
use glam::{Vec2, Vec4, vec2};
use rayon::prelude::*;
use std::sync::Arc;

/// Level 0 has 640 pixels round the equator.
const SHARPEST_LEVEL: u32 = 8;
pub const GRID: Grid =
    Grid { size: (640 << SHARPEST_LEVEL, 320 << SHARPEST_LEVEL), cell_side: TILE, least_halvings: 0 };

/// Unobserved ground is black, but for JPEG's noise. A lake can be as dark as that, so it takes a few such pixels
/// together to make a gap. The fringe round one is darkened too.
const BLACK: u8 = 2;
const NEARLY_BLACK: u8 = 6;
const FRINGE: usize = 2;

impl Window {
    pub fn tiles(&self, date: NaiveDate) -> impl Iterator<Item = Download> {
        GRID.region(self).cells().into_iter().map(move |cell| tile(date, cell))
    }

    pub fn tile_count(&self) -> u64 {
        [&self.columns, &self.rows].iter().map(|texels| texels.len().div_ceil(TILE as usize) as u64).product()
    }
}

fn tile(date: NaiveDate, cell: Cell) -> Download {
    Download::tile(date, SHARPEST_LEVEL - cell.halvings, cell.row, cell.column)
}

/// The whole Earth at one of the levels' widths.
pub fn whole_mosaic(files: &dyn Source, date: NaiveDate, width: u32) -> Result<Image> {
    let region = GRID.region(&Window::whole(width));
    let cells = read(files, date, region.cells())?.into_iter().map(|(cell, image)| (cell, Arc::new(image)));
    Ok(region.assemble(&cells.collect()))
}

pub fn read(files: &dyn Source, date: NaiveDate, cells: Vec<Cell>) -> Result<Vec<(Cell, Image)>> {
    let downloader = files.downloader()?;
    downloader.prefetch(&cells.iter().map(|cell| tile(date, *cell)).collect::<Vec<_>>())?;
    let decode = |cell: Cell| {
        let download = tile(date, cell);
        let whole = rgba(decode_map(&downloader.get(&download)?, &download.address, 0)?)?;
        if (whole.width, whole.height) != (TILE, TILE) {
            return Err(download.failure("it is not of a tile's size"));
        }
        // The first levels' tiles overhang the globe.
        let [width, height] = GRID.texels_of(cell).map(|texels| texels.len());
        let rows: Vec<_> = whole.data.chunks(whole.stride()).take(height).map(|row| &row[..4 * width]).collect();
        Ok((cell, Image { width: width as u32, height: height as u32, channels: 4, data: rows.concat() }))
    };
    let mut tiles: Vec<_> = cells.into_par_iter().map(decode).collect::<Result<_>>()?;
    let has_black = |tile: &Image| brightnesses(tile).any(|value| value <= NEARLY_BLACK);
    if tiles.iter().any(|(_, tile)| has_black(tile)) {
        let usual = decode_map(&BuiltIn::for_width(MapKind::Day, 0).read(files)?, "a built-in map", 0)?;
        tiles
            .par_iter_mut()
            .filter(|(_, tile)| has_black(tile))
            .for_each(|(cell, tile)| fill_gaps(tile, *cell, &usual));
    }
    Ok(tiles)
}

fn brightnesses(tile: &Image) -> impl Iterator<Item = u8> {
    tile.data.as_chunks().0.iter().map(|&[red, green, blue, _]| red.max(green).max(blue))
}

fn fill_gaps(tile: &mut Image, cell: Cell, usual: &Image) {
    let width = tile.width as usize;
    let near_lit = spread(brightnesses(tile).map(|value| value > NEARLY_BLACK).collect(), width, 1);
    let near_gap = spread(near_lit.into_iter().map(|is_near| !is_near).collect(), width, 1 + FRINGE);
    let is_gap: Vec<_> = brightnesses(tile).zip(near_gap).map(|(value, is_near)| is_near || value <= BLACK).collect();
    let [columns, rows] = GRID.texels_of(cell);
    let scale = usual.width as f32 / GRID.size_after(cell.halvings).0 as f32;
    for (at, pixel) in tile.data.as_chunks_mut().0.iter_mut().enumerate().filter(|(at, _)| is_gap[*at]) {
        let texel = vec2((columns.start + at % width) as f32, (rows.start + at / width) as f32);
        *pixel = interpolate(usual, (texel + 0.5) * scale - 0.5);
    }
}

/// Marks every pixel that is within `reach` columns and rows of a marked one.
fn spread(mut marks: Vec<bool>, width: usize, reach: usize) -> Vec<bool> {
    let join = |new: &mut [bool], old: &[bool], shift: usize| {
        new[shift..].iter_mut().zip(old).for_each(|(new, old)| *new |= old);
        new.iter_mut().zip(&old[shift..]).for_each(|(new, old)| *new |= old);
    };
    for _ in 0..reach {
        let old = marks.clone();
        marks.chunks_mut(width).zip(old.chunks(width)).for_each(|(new, old)| join(new, old, 1));
        let old = marks.clone();
        join(&mut marks, &old, width);
    }
    marks
}

fn interpolate(map: &Image, place: Vec2) -> [u8; 4] {
    let (corner, share) = (place.floor().as_ivec2(), place - place.floor());
    let texel = |right: i32, down: i32| {
        let x = (corner.x + right).rem_euclid(map.width as i32) as usize;
        let y = (corner.y + down).clamp(0, map.height as i32 - 1) as usize;
        Vec4::from(map.data.as_chunks::<4>().0[y * map.width as usize + x].map(f32::from))
    };
    let [above, below] = [0, 1].map(|down| texel(0, down).lerp(texel(1, down), share.x));
    (above.lerp(below, share.y) + 0.5).to_array().map(|value| value as u8)
}
