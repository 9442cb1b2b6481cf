//! Which parts of the frame are still free for a label.

use std::ops::Range;

use glam::{DVec2, USizeVec2};

/// The frame in small cells, each free or taken.
pub(super) struct Room {
    size: DVec2,
    cell: f64,
    cells: USizeVec2,
    taken: Vec<bool>,
}

impl Room {
    /// For a frame of `size`, in cells `cell` pixels wide.
    pub fn new(size: DVec2, cell: f64) -> Self {
        let cells = (size / cell).ceil().as_usizevec2();
        Self { size, cell, cells, taken: vec![false; cells.element_product()] }
    }

    /// Whether a box lies wholly in the frame, with nothing within `margin` of it.
    pub fn has_space(&self, center: DVec2, size: DVec2, margin: f64) -> bool {
        ((center - self.size / 2.0).abs() + size / 2.0).cmple(self.size / 2.0).all()
            && self.rows(center, size + 2.0 * margin).all(|row| !self.taken[row].contains(&true))
    }

    pub fn take(&mut self, center: DVec2, size: DVec2) {
        for row in self.rows(center, size) {
            self.taken[row].fill(true);
        }
    }

    /// The cells that a box touches.
    fn rows(&self, center: DVec2, size: DVec2) -> impl Iterator<Item = Range<usize>> + use<> {
        let first = ((center - size / 2.0) / self.cell).as_usizevec2().min(self.cells);
        let end = ((center + size / 2.0) / self.cell).ceil().as_usizevec2().min(self.cells);
        let columns = self.cells.x;
        (first.y..end.y).map(move |row| row * columns + first.x..row * columns + end.x)
    }
}
