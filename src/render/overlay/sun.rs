//! The layers that follow the light: the terminator, the twilights and the point under the Sun.

use std::f64::consts::TAU;

use glam::DVec2;

use super::{ink::Ink, sheet::Sheet};

pub(super) const GOLD: [u8; 3] = [255, 212, 112];
const TERMINATOR: Ink = Ink::line([255, 178, 112], 0.85, 1.4);
/// The Sun's elevation where each twilight ends, and the opacity of its line.
const TWILIGHTS: [(f64, f32); 3] = [(-6.0, 0.62), (-12.0, 0.45), (-18.0, 0.3)];
const TWILIGHT_COLOR: [u8; 3] = [150, 178, 255];
const DISC: Ink = Ink::line(GOLD, 1.0, 11.0);
const RAY: Ink = Ink::line(GOLD, 1.0, 1.5);
/// Where the rays start and end, in units from the disc's centre.
const RAY_SPAN: [f64; 2] = [8.5, 12.0];

pub(super) fn terminator(sheet: &mut Sheet) {
    sheet.lines(&sheet.tracer.circle(sheet.frame.to_sun, 0.0), TERMINATOR);
}

pub(super) fn twilight(sheet: &mut Sheet) {
    for (elevation, opacity) in TWILIGHTS {
        sheet.lines(&sheet.tracer.circle(sheet.frame.to_sun, elevation), Ink::line(TWILIGHT_COLOR, opacity, 1.0));
    }
}

pub(super) fn subsolar(sheet: &mut Sheet) {
    let Some(spot) = sheet.spot(sheet.frame.to_sun, RAY_SPAN[1]) else { return };
    let ray = |n: u8| RAY_SPAN.map(|units| spot + DVec2::from_angle(f64::from(n) * TAU / 8.0) * units * sheet.unit);
    sheet.lines(&[0, 1, 2, 3, 4, 5, 6, 7].map(|n| ray(n).to_vec()), RAY);
    sheet.dot(spot, DISC);
    sheet.room.take(spot, DVec2::splat(2.0 * RAY_SPAN[1] * sheet.unit));
}
