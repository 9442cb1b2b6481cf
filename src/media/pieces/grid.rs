//! A map and its halvings as square cells, and rectangles put together from them.

use super::Window;
use crate::media::Image;
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};

/// A map's size, and how it is divided.
#[derive(Clone, Copy)]
pub struct Grid {
    pub size: (u32, u32),
    pub cell_side: u32,
    /// It is never read sharper than this.
    pub least_halvings: u32,
}

/// Those at the map's right and bottom edges are cut short.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub halvings: u32,
    pub row: u32,
    pub column: u32,
}

pub type Cells = BTreeMap<Cell, Arc<Image>>;

/// A rectangle of one halving. Columns wrap round, and rows past a pole repeat the last.
pub struct Region {
    pub halvings: u32,
    pub map_size: (u32, u32),
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    cell_side: u32,
}

impl Grid {
    /// As many halvings as leave at least this width.
    pub fn halvings_for(self, width: u32) -> u32 {
        (self.size.0 / width).max(1).ilog2().max(self.least_halvings)
    }

    pub fn size_after(self, halvings: u32) -> (u32, u32) {
        (self.size.0.div_ceil(1 << halvings), self.size.1.div_ceil(1 << halvings))
    }

    /// The columns and rows of its halving that a cell covers.
    pub fn texels_of(self, cell: Cell) -> [Range<usize>; 2] {
        let (width, height) = self.size_after(cell.halvings);
        [(cell.column, width), (cell.row, height)]
            .map(|(nth, side)| (nth * self.cell_side) as usize..((nth + 1) * self.cell_side).min(side) as usize)
    }

    pub fn region(self, window: &Window) -> Region {
        let halvings = self.halvings_for(window.map_width);
        let (width, height) = self.size_after(halvings);
        let scaled = |texels: &Range<u32>, from: u32, to: u32| {
            let [start, end] = [texels.start, texels.end].map(|texel| u64::from(texel) * u64::from(to));
            (start / u64::from(from)) as i32..end.div_ceil(from.into()) as i32
        };
        Region {
            halvings,
            map_size: (width, height),
            columns: scaled(&window.columns, window.map_width, width),
            rows: scaled(&window.rows, window.map_width / 2, height),
            cell_side: self.cell_side,
        }
    }

    /// One region for each halving short of `whole_halvings`, with a rim where filtering must cross the map's edge.
    pub fn regions(self, windows: &[Window], whole_halvings: u32) -> Vec<Region> {
        // Where the map is too small to tell two windows apart, the softer holds the sharper.
        let mut regions: Vec<_> = windows.iter().rev().map(|window| self.region(window)).collect();
        regions.dedup_by_key(|region| region.halvings);
        regions.retain(|region| region.halvings < whole_halvings);
        regions.reverse();
        for Region { map_size: (width, height), columns, rows, .. } in &mut regions {
            if columns.len() >= *width as usize {
                *columns = -1..*width as i32 + 1;
            }
            *rows = rows.start - i32::from(rows.start == 0)..rows.end + i32::from(rows.end == *height as i32);
        }
        regions
    }

    /// The regions' cells, and then those nearest to them, up to about so many texels.
    pub fn nearest(self, regions: &[Region], texels: u32) -> BTreeSet<Cell> {
        /// The Earth turns, so the camera mostly moves along the parallels.
        const ROW_COST: u32 = 8;
        let mut by_distance = Vec::new();
        for region in regions {
            let [columns, rows] = region.cell_numbers();
            let count = region.map_size.0.div_ceil(self.cell_side);
            let round = |a: u32, b: &u32| a.abs_diff(*b).min(count - a.abs_diff(*b));
            let across: Vec<_> = (0..count).map(|at| columns.iter().map(|seen| round(at, seen)).min()).collect();
            for row in 0..region.map_size.1.div_ceil(self.cell_side) {
                let down = rows.iter().map(|seen| ROW_COST * row.abs_diff(*seen)).min();
                let cell = |column| Cell { halvings: region.halvings, row, column };
                let distance = |across: &Option<u32>| down.max(*across).unwrap_or_default() << region.halvings;
                by_distance.extend(across.iter().map(distance).zip((0..).map(cell)));
            }
        }
        by_distance.sort_unstable();
        let count = (texels / self.cell_side.pow(2)) as usize;
        let kept =
            by_distance.into_iter().enumerate().take_while(|(nth, (distance, _))| *nth < count || *distance == 0);
        kept.map(|(_, (_, cell))| cell).collect()
    }
}

impl Region {
    fn map_columns(&self) -> impl Iterator<Item = u32> {
        self.columns.clone().map(|column| column.rem_euclid(self.map_size.0 as i32) as u32)
    }

    fn map_rows(&self) -> impl Iterator<Item = u32> {
        self.rows.clone().map(|row| row.clamp(0, self.map_size.1 as i32 - 1) as u32)
    }

    /// Across and down.
    fn cell_numbers(&self) -> [BTreeSet<u32>; 2] {
        let number = |texel| texel / self.cell_side;
        [self.map_columns().map(number).collect(), self.map_rows().map(number).collect()]
    }

    pub fn cells(&self) -> Vec<Cell> {
        let ([columns, rows], halvings) = (self.cell_numbers(), self.halvings);
        rows.iter().flat_map(|&row| columns.iter().map(move |&column| Cell { halvings, row, column })).collect()
    }

    /// Its texels, from cells that include all of its own.
    pub fn assemble(&self, cells: &Cells) -> Image {
        let side = self.cell_side;
        let columns: Vec<_> = self.map_columns().collect();
        let runs: Vec<_> = columns.chunk_by(|_, next| next % side != 0).collect();
        let channels = cells.values().next().map_or(1, |cell| cell.channels);
        let mut data = Vec::with_capacity(columns.len() * self.rows.len() * channels);
        for y in self.map_rows() {
            for run in &runs {
                let cell = &cells[&Cell { halvings: self.halvings, row: y / side, column: run[0] / side }];
                let start = (y % side) as usize * cell.stride() + (run[0] % side) as usize * channels;
                data.extend_from_slice(&cell.data[start..][..run.len() * channels]);
            }
        }
        Image { width: columns.len() as u32, height: self.rows.len() as u32, channels, data }
    }
}
