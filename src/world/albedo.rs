//! How much light the built-in ground sends back into the sky, by place and season.
//!
//! `assets/albedo.bin` is deflated planes of signed bytes, each an equirectangular grid. The first is the green albedo
//! in its dark season. Five more, of half that width, have what the bright season adds, its middle and its length, and
//! what red and blue add to green. `tests/suite/games/bake.rs` makes it.

use std::sync::LazyLock;

use chrono::{DateTime, Utc};
use glam::{DVec3, dvec3};

use super::LatLon;

const FINE_ROWS: usize = 720;
const COARSE_ROWS: usize = FINE_ROWS / 2;
const STEPS_TO_WHITE: f64 = 32.0;
const STEPS_IN_YEAR: f64 = 72.0;
/// How many of those snow takes to come or go.
const THAW: f64 = 5.0;
const YEAR_S: f64 = 365.2422 * 86_400.0;

static PLANES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    miniz_oxide::inflate::decompress_to_vec(include_bytes!("../../assets/albedo.bin")).expect("a built-in table")
});

/// The mean within about 25 km.
pub(super) fn albedo(at: LatLon, time: DateTime<Utc>) -> DVec3 {
    let now = (time.timestamp() as f64 / YEAR_S).rem_euclid(1.0) * STEPS_IN_YEAR;
    let (fine, coarse) = PLANES.split_at(2 * FINE_ROWS * FINE_ROWS);
    let dark = between_cells(at, FINE_ROWS, |cell| DVec3::splat(fine[cell].into()));
    let added = between_cells(at, COARSE_ROWS, |cell| {
        let [gain, middle, length, red, blue] =
            std::array::from_fn(|plane| f64::from(coarse[plane * 2 * COARSE_ROWS * COARSE_ROWS + cell].cast_signed()));
        let apart = (now - middle).abs();
        let within = 0.5 * length - apart.min(STEPS_IN_YEAR - apart);
        dvec3(red, 0.0, blue) + gain * (0.5 + within / THAW).clamp(0.0, 1.0)
    });
    (dark + added) / STEPS_TO_WHITE
}

/// Blends the values of the four cells round a place.
fn between_cells(at: LatLon, rows: usize, value: impl Fn(usize) -> DVec3) -> DVec3 {
    let columns = 2 * rows;
    let x = (at.lon / 360.0 + 1.5) * columns as f64 - 0.5;
    let y = ((0.5 - at.lat / 180.0) * rows as f64 - 0.5).max(0.0);
    let (column, row) = (x as usize, y as usize);
    let [upper, lower] = [row, row + 1].map(|row| {
        let [west, east] = [column, column + 1].map(|column| value(row.min(rows - 1) * columns + column % columns));
        west.lerp(east, x - column as f64)
    });
    upper.lerp(lower, y - row as f64)
}
