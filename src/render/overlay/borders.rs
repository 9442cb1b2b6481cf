//! Borders between countries and, fainter, coasts, from Natural Earth, in as much detail as the frame can show.

use std::sync::LazyLock;

use glam::DVec3;

use super::{ink::Ink, sheet::Sheet, trace::spans};
use crate::world::LatLon;

/// LEB128 numbers. A line is twice its count of points, plus 1 for a coast; then for each point the step east, and the
/// step north times [`LEVELS`] plus its level. Steps are zigzag coded, and the first is from 0°N 0°E.
const DATA: &[u8] = include_bytes!("../../../assets/borders.bin");
const STEPS_PER_DEGREE: f64 = 400.0;
const LEVELS: u32 = 8;
/// Leaving out the points below level `n` moves a line by at most 2ⁿ times this.
const FINEST_RADIANS: f64 = 5e-5;
/// In units, so that it grows with the width of the line. In more detail, fjords and islets would clot.
const BORDER_TOLERANCE: f64 = 0.6;
const COAST_TOLERANCE: f64 = 1.6;

const BORDER: Ink = Ink::line([255, 244, 224], 0.5, 1.0);
const COAST: Ink = Ink { halo: 0.0, ..Ink::line([205, 226, 255], 0.27, 1.0) };

struct Line {
    is_coast: bool,
    /// Unit vectors with their levels.
    points: Vec<(DVec3, u32)>,
}

static LINES: LazyLock<Vec<Line>> = LazyLock::new(|| {
    let groups = DATA.split_inclusive(|&byte| byte < 128);
    let mut numbers = groups.map(|bytes| bytes.iter().rfold(0, |number, &byte| number << 7 | u32::from(byte & 127)));
    let degrees = |zigzag: u32| f64::from((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32)) / STEPS_PER_DEGREE;
    let line = || {
        let (head, mut at) = (numbers.next()?, LatLon::default());
        let point = |_| {
            let (east, north) = (numbers.next()?, numbers.next()?);
            at = LatLon { lat: at.lat + degrees(north / LEVELS), lon: at.lon + degrees(east) };
            Some((at.unit(), north % LEVELS))
        };
        Some(Line { is_coast: head % 2 == 1, points: (0..head / 2).map(point).collect::<Option<_>>()? })
    };
    std::iter::from_fn(line).collect()
});

pub(super) fn draw(sheet: &mut Sheet) {
    let finest_units = FINEST_RADIANS * sheet.tracer.pixels_per_radian() / sheet.unit;
    let [border, coast] = [(BORDER, BORDER_TOLERANCE), (COAST, COAST_TOLERANCE)]
        .map(|(ink, tolerance)| (ink, ((tolerance / finest_units).log2() as u32).min(LEVELS - 1)));
    for line in LINES.iter() {
        let (ink, lowest) = if line.is_coast { coast } else { border };
        let points = line.points.iter().filter(|(_, level)| *level >= lowest).map(|(point, _)| *point);
        let mut runs = sheet.tracer.path(points);
        // Islets would be specks.
        runs.retain(|run| spans(run, 1.0));
        sheet.lines(&runs, ink);
    }
}
