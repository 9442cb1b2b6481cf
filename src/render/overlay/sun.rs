//! The layers that follow the light: the terminator, the twilights, the point under the Sun and the Sun's path.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::{
    day::Day,
    ink::Ink,
    sheet::{Sheet, beside},
};
use crate::{
    scene::Lens,
    world::{LatLon, refraction_deg},
};

const GOLD: [u8; 3] = [255, 212, 112];
const TERMINATOR: Ink = Ink::line([255, 178, 112], 0.85, 1.4);
/// The Sun's elevation where each twilight ends, and the opacity of its line.
const TWILIGHTS: [(f64, f32); 3] = [(-6.0, 0.62), (-12.0, 0.45), (-18.0, 0.3)];
const TWILIGHT_COLOR: [u8; 3] = [150, 178, 255];
const DISC: Ink = Ink::line(GOLD, 1.0, 11.0);
const RAY: Ink = Ink::line(GOLD, 1.0, 1.5);
/// Where the rays start and end, in units from the disc's centre.
const RAY_SPAN: [f64; 2] = [8.5, 12.0];
const PATH: Ink = Ink::line(GOLD, 0.75, 1.3);
/// Deep enough to show against the glare round the Sun.
const PATH_IN_SKY: Ink = Ink { halo: 0.0, ..Ink::line([255, 168, 46], 0.95, 1.6) };
const PATH_BELOW_HORIZON: Ink = Ink { opacity: 0.5, size: 1.2, ..PATH_IN_SKY }.dashed(8.0);
const HOUR_DOT: f64 = 5.5;
const HOUR_TEXT: Ink = Ink::text([255, 232, 178], 13.0);
/// A region's day may span more hours than this, which are then not marked.
const MOST_HOURS: usize = 100;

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

/// The Sun's way across the sky or, from above, that of the point under it, with a dot at each hour.
pub(super) fn path(sheet: &mut Sheet) {
    let day = Day::of(sheet.frame);
    let observer = sheet.frame.scene.spot().filter(|_| matches!(sheet.frame.camera.lens, Lens::Sky(_)));
    let track: Vec<_> = (day.track().into_iter())
        .map(|(time, sun)| (day.clock(time), observer.map_or(sun, |at| refracted(sun, at))))
        .collect();
    let ink = if observer.is_some() { PATH_IN_SKY } else { PATH };
    let zenith = observer.map(LatLon::unit);
    let is_up = |sun: DVec3| zenith.is_none_or(|zenith| sun.dot(zenith) >= 0.0);

    // A track that starts on the hour has that dot at its start, and none at its end.
    let starts_hour = |at: usize| match at.checked_sub(1) {
        Some(before) => track[before].0.hour != track[at].0.hour,
        None => track[0].0.time_of_day == 0.0,
    };
    let hours: Vec<_> = (0..track.len() - 1).filter(|&at| starts_hour(at)).map(|at| track[at]).collect();
    let apart = TAU / hours.len() as f64 * sheet.frame.camera.pixels_per_radian() / sheet.unit;
    let labelled = [1, 2, 3].into_iter().find(|&every| f64::from(every) * apart > 110.0).unwrap_or(6);
    for &(clock, sun) in hours.iter().filter(|(_, sun)| hours.len() <= MOST_HOURS && is_up(*sun)) {
        let Some(spot) = sheet.spot(sun, HOUR_DOT) else { continue };
        sheet.dot(spot, Ink { opacity: 1.0, size: HOUR_DOT, ..ink });
        sheet.room.take(spot, DVec2::splat(HOUR_DOT * sheet.unit));
        if clock.hour % labelled == 0 {
            let (gap, sides) = (DVec2::splat(6.0 * sheet.unit), [[0, -1], [0, 1], [1, 0], [-1, 0]]);
            let text = format!("{:02}:00", clock.hour);
            sheet.label(&text, HOUR_TEXT, 1.0, |size| sides.map(|side| beside(spot, gap, size, side)));
        }
    }

    let steps: Vec<_> = track.array_windows().map(|[(_, from), (_, to)]| [*from, *to]).collect();
    for part in steps.chunk_by(|a, b| is_up(a[0]) == is_up(b[0])) {
        let runs = sheet.tracer.path([part[0][0]].into_iter().chain(part.iter().map(|[_, to]| *to)));
        sheet.lines(&runs, if is_up(part[0][0]) { ink } else { PATH_BELOW_HORIZON });
    }
}

/// An Earth-fixed direction as the air shows it at a place.
fn refracted(direction: DVec3, at: LatLon) -> DVec3 {
    let earth_from_local = at.earth_from_local();
    let LatLon { lat, lon } = LatLon::from_unit(earth_from_local.transpose() * direction);
    earth_from_local * LatLon { lat: lat + refraction_deg(lat), lon }.unit()
}
