//! The parts of a large map that a frame sees. They are read in square cells, from a file or from tiles.

mod file;
mod grid;
mod mosaic;

use self::grid::{Cell, Cells, Grid, Region};
pub(super) use self::mosaic::whole_mosaic;
use super::{Image, MapKind, MapSource, Source};
use crate::Result;
use std::{
    ops::Range,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// The side of a mosaic's tile.
pub(crate) const TILE: u32 = 512;
/// Once the camera has moved, this many texels in and around the view are kept for the next move.
const SPARE_TEXELS: u32 = 48 << 20;

/// A rectangle of texels on a map that is twice as wide as it is high.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub map_width: u32,
    /// They run on past the map's width to cross the date line.
    pub columns: Range<u32>,
    pub rows: Range<u32>,
}

impl Window {
    pub fn whole(map_width: u32) -> Self {
        Self { map_width, columns: 0..map_width, rows: 0..map_width / 2 }
    }

    pub fn texels(&self) -> u64 {
        self.columns.len() as u64 * self.rows.len() as u64
    }
}

/// A window's texels.
pub(crate) struct Piece {
    pub image: Image,
    /// The whole map's size at this sharpness, and where on it the first texel is.
    pub map_size: (u32, u32),
    pub corner: (i32, i32),
    /// How many halvings would make it as soft as the whole map behind it.
    pub halvings_to_whole: u32,
}

/// The cells that were last read of each map.
#[derive(Default)]
pub(crate) struct Spares(Mutex<Vec<Spare>>);

struct Spare {
    kind: MapKind,
    source: MapSource,
    grid: Grid,
    cells: Cells,
}

impl Spares {
    fn lock(&self) -> MutexGuard<'_, Vec<Spare>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets go of a map's cells, unless they are from this source.
    pub fn keep_only(&self, kind: MapKind, source: &MapSource) {
        self.lock().retain(|spare| spare.kind != kind || spare.source == *source);
    }

    /// Reads the windows, sharpest first, less any that add nothing to a whole map that was asked for at `whole_width`.
    /// What is spare saves time, and never changes a texel.
    pub fn load(
        &self,
        files: &dyn Source,
        (kind, source): (MapKind, &MapSource),
        whole_width: u32,
        windows: &[Window],
    ) -> Result<Vec<Piece>> {
        if windows.is_empty() {
            return Ok(Vec::new());
        }
        self.keep_only(kind, source);
        let old = self.lock().iter().find(|spare| spare.kind == kind).map(|spare| (spare.grid, spare.cells.clone()));
        let has_moved = old.is_some();
        let (grid, mut cells) = match (old, source) {
            (Some(old), _) => old,
            (None, MapSource::Files { first, .. }) => (file::grid(files, first)?, Cells::new()),
            (None, _) => (mosaic::GRID, Cells::new()),
        };
        let whole_halvings = grid.halvings_for(whole_width);
        let regions = grid.regions(windows, whole_halvings);
        let needed: Vec<_> = regions.iter().flat_map(Region::cells).collect();
        if !needed.iter().all(|cell| cells.contains_key(cell)) {
            let nearby =
                if has_moved { grid.nearest(&regions, SPARE_TEXELS) } else { needed.iter().copied().collect() };
            cells.retain(|cell, _| nearby.contains(cell));
            self.lock().retain(|spare| spare.kind != kind);
            let is_missing = |cell: &Cell| !cells.contains_key(cell);
            let read = match source {
                MapSource::Mosaic(date) => mosaic::read(files, *date, needed.into_iter().filter(is_missing).collect())?,
                // Any cell costs a pass through the file, which may as well bring its neighbours.
                _ => {
                    let missing: Vec<_> = nearby.into_iter().filter(is_missing).collect();
                    file::read(files, (kind, source), whole_width, grid, &missing)?
                }
            };
            cells.extend(read.into_iter().map(|(cell, image)| (cell, Arc::new(image))));
        }
        let piece = |region: &Region| Piece {
            image: region.assemble(&cells),
            map_size: region.map_size,
            corner: (region.columns.start, region.rows.start),
            halvings_to_whole: whole_halvings - region.halvings,
        };
        let pieces = regions.iter().map(piece).collect();
        // A still picture has no use for them.
        let cells = if has_moved { cells } else { Cells::new() };
        let mut spares = self.lock();
        spares.retain(|spare| spare.kind != kind);
        spares.push(Spare { kind, source: source.clone(), grid, cells });
        Ok(pieces)
    }
}
