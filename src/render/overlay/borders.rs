//! The land borders between countries, from Natural Earth, in as much detail as the frame can show.

use std::sync::LazyLock;

use glam::DVec3;

use super::{ink::Ink, sheet::Sheet};
use crate::world::LatLon;

/// LEB128 numbers. A line is its count of points, then for each the step east, and the step north times [`LEVELS`]
/// plus its level. Steps are zigzag coded, and the first is from 0°N 0°E.
const DATA: &[u8] = include_bytes!("../../../assets/borders.bin");
const STEPS_PER_DEGREE: f64 = 400.0;
const LEVELS: u32 = 8;
/// Leaving out the points below level `n` moves a line by at most 2ⁿ times this.
const FINEST_RADIANS: f64 = 5e-5;
const TOLERANCE_PIXELS: f64 = 0.6;

const INK: Ink = Ink::line([255, 244, 224], 0.5, 1.0);

static LINES: LazyLock<Vec<Vec<(DVec3, u32)>>> = LazyLock::new(|| {
    let groups = DATA.split_inclusive(|&byte| byte < 128);
    let mut numbers = groups.map(|bytes| bytes.iter().rfold(0, |number, &byte| number << 7 | u32::from(byte & 127)));
    let degrees = |zigzag: u32| f64::from((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32)) / STEPS_PER_DEGREE;
    let line = || {
        let (count, mut at) = (numbers.next()?, LatLon::default());
        let point = |_| {
            let (east, north) = (numbers.next()?, numbers.next()?);
            at = LatLon { lat: at.lat + degrees(north / LEVELS), lon: at.lon + degrees(east) };
            Some((at.unit(), north % LEVELS))
        };
        (0..count).map(point).collect()
    };
    std::iter::from_fn(line).collect()
});

pub(super) fn draw(sheet: &mut Sheet) {
    let tolerance = TOLERANCE_PIXELS / sheet.frame.camera.pixels_per_radian();
    let lowest = ((tolerance / FINEST_RADIANS).log2() as u32).min(LEVELS - 1);
    for line in LINES.iter() {
        let points = line.iter().filter(|(_, level)| *level >= lowest).map(|(point, _)| *point);
        sheet.lines(&sheet.tracer.path(points), INK);
    }
}
