//! The path of the day's solar eclipse, and the edges of the Moon's shadow at the frame's instant.

use chrono::{DateTime, DurationRound, TimeDelta, Utc};
use glam::DVec2;

use super::{day::Day, ink::Ink, sheet::Sheet, trace::Run};
use crate::world::{Ephemerides, LatLon, Shadow, events};

const CORAL: [u8; 3] = [255, 122, 92];
const CENTER: Ink = Ink::line(CORAL, 1.0, 1.3);
const LIMIT: Ink = Ink { halo: 0.2, ..Ink::line([255, 190, 160], 0.75, 1.0) };
const UMBRA: Ink = Ink::line([255, 248, 232], 1.0, 1.5);
const PENUMBRA: Ink = Ink::line([255, 226, 190], 0.8, 1.2).dashed(9.0);
const TIME_DOT: Ink = Ink::line(CORAL, 1.0, 5.0);
const TIME_TEXT: Ink = Ink::text([255, 222, 208], 12.5);
/// How long an eclipse lasts on either side of its greatest, at most.
const REACH: TimeDelta = TimeDelta::minutes(190);
/// Minutes between the marks on the central line. The least that keeps them [`CLOSEST`] units apart is used.
const MINUTES: [i64; 6] = [1, 2, 5, 10, 30, 60];
const CLOSEST: f64 = 60.0;
/// The shadow's usual speed over the ground.
const RADIANS_PER_MINUTE: f64 = 0.007;

pub(super) fn draw(sheet: &mut Sheet) {
    let day = Day::of(sheet.frame);
    let [start, end] = day.midnights();
    let Some((greatest, path)) = events(start - REACH, end + REACH).find_map(|event| Some((event.time, event.path()?)))
    else {
        return;
    };
    let umbra = lines(sheet, &sheet.frame.ephemeris.shadow_outline(Shadow::Umbra), UMBRA);
    sheet.keep_clear(&umbra, UMBRA);
    mark_times(sheet, &day, greatest);
    lines(sheet, &path.center, CENTER);
    lines(sheet, &path.limits, LIMIT);
    lines(sheet, &sheet.frame.ephemeris.shadow_outline(Shadow::Penumbra), PENUMBRA);
}

fn lines(sheet: &mut Sheet, lines: &[Vec<LatLon>], ink: Ink) -> Vec<Run> {
    let runs: Vec<_> = lines.iter().flat_map(|line| sheet.tracer.path(line.iter().map(|at| at.unit()))).collect();
    sheet.lines(&runs, ink);
    runs
}

/// Where the shadow's centre is at round times on the zone's clock.
fn mark_times(sheet: &mut Sheet, day: &Day, greatest: DateTime<Utc>) {
    let units_per_minute = RADIANS_PER_MINUTE * sheet.tracer.pixels_per_radian() / sheet.unit;
    let minutes = MINUTES.into_iter().find(|&minutes| minutes as f64 * units_per_minute >= CLOSEST).unwrap_or(60);
    let step = TimeDelta::minutes(minutes);
    let Ok(middle) = day.zone.local(greatest).duration_round(step) else { return };
    let count = (REACH.num_minutes() / minutes) as i32;
    let mut ephemerides = Ephemerides::default();
    for time in (-count..=count).map(|steps| (middle + step * steps).to_utc()) {
        let center = ephemerides.at(time).shadow_center();
        let Some(spot) = center.and_then(|at| sheet.spot(at.unit(), TIME_DOT.size)) else { continue };
        sheet.dot(spot, TIME_DOT);
        sheet.room.take(spot, DVec2::splat(TIME_DOT.size * sheet.unit));
        let text = day.zone.local(time).format("%H:%M").to_string();
        sheet.label_beside(&text, TIME_TEXT, spot, 8.0 * sheet.unit, &[[0, -1], [0, 1], [1, 0], [-1, 0]]);
    }
}
