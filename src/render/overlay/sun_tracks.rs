//! The Sun's tracks through the day and the year: across the sky or, from above, those of the point under it.

use std::f64::consts::TAU;

use chrono::{Datelike, TimeDelta};
use glam::{DVec2, DVec3};

use super::{
    day::Day,
    ink::Ink,
    sheet::{SIDES, Sheet},
    sun::GOLD,
    trace::outside,
};
use crate::{
    scene::{Layer, Lens},
    world::{Horizon, LatLon, SUN_RADIUS_KM, SunModel},
};

const PATH: Ink = Ink::line(GOLD, 0.75, 1.3);
/// Deep enough to show against the glare round the Sun.
const PATH_IN_SKY: Ink = Ink { halo: 0.0, ..Ink::line([255, 168, 46], 0.95, 1.6) };
const HOUR_TEXT: Ink = Ink::text([255, 232, 178], 13.0);
const ANALEMMA: Ink = Ink::line([255, 170, 205], 0.9, 1.4);
const ANALEMMA_IN_SKY: Ink = Ink { halo: 0.0, ..Ink::line([255, 104, 150], 0.95, 1.6) };
const MONTH_TEXT: Ink = Ink::text([255, 216, 230], 12.5);
const DOT: f64 = 5.5;
/// A track stops this many of the Sun's radii from its centre, and this many units more.
const CLEAR_RADII: f64 = 1.5;
const CLEAR_UNITS: f64 = 9.0;
/// A region's day may span more hours than this, which are then not marked.
const MOST_HOURS: usize = 100;

/// With a dot at each hour.
pub(super) fn path(sheet: &mut Sheet) {
    let day = Day::of(sheet.frame);
    let pen = Pen::new(sheet, PATH, PATH_IN_SKY);
    let track: Vec<_> = day.track().into_iter().map(|(time, sun)| (day.clock(time), sun)).collect();

    // A track that starts on the hour has that dot at its start, and none at its end.
    let starts_hour = |at: usize| match at.checked_sub(1) {
        Some(before) => track[before].0.hour != track[at].0.hour,
        None => track[0].0.time_of_day == 0.0,
    };
    let hours: Vec<_> = (0..track.len() - 1).filter(|&at| starts_hour(at)).map(|at| track[at]).collect();
    let apart = TAU / hours.len() as f64 * sheet.frame.camera.pixels_per_radian() / sheet.unit;
    let labelled = [1, 2, 3].into_iter().find(|&every| f64::from(every) * apart > 110.0).unwrap_or(6);
    for &(clock, sun) in hours.iter().filter(|_| hours.len() <= MOST_HOURS) {
        if let Some((spot, gap)) = pen.dot(sheet, sun).filter(|_| clock.hour % labelled == 0) {
            let sides = [[0, -1], [0, 1], [1, -1], [-1, -1], [1, 0], [-1, 0]];
            sheet.label_beside(&format!("{:02}:00", clock.hour), HOUR_TEXT, spot, gap, &sides);
        }
    }
    pen.line(sheet, track.iter().map(|(_, sun)| *sun));
}

/// With a dot on the first of each month.
pub(super) fn analemma(sheet: &mut Sheet) {
    let day = Day::of(sheet.frame);
    let pen = Pen::new(sheet, ANALEMMA, ANALEMMA_IN_SKY);
    let year = day.year();
    let has_months = !matches!(sheet.frame.scene.sun_model(), SunModel::Region(_));
    let today = day.zone.local(sheet.frame.time);
    let dates = year.iter().map(|&(time, sun)| (today + TimeDelta::days((time - sheet.frame.time).num_days()), sun));
    let firsts = dates.filter(|(date, _)| has_months && date.day() == 1);
    let dots: Vec<_> = firsts.filter_map(|(date, sun)| Some((date, sun, pen.dot(sheet, sun)?))).collect();

    // Each name goes on the outer side of its loop, away from the figure's long axis.
    let mean: DVec3 = year.iter().map(|(_, sun)| *sun).sum();
    let east = DVec3::Z.cross(mean).normalize_or_zero();
    for (date, sun, (spot, gap)) in dots {
        let further = sheet.tracer.project(pen.seen(sun + east * 1e-3 * sun.dot(east).signum())).unwrap_or(spot);
        let mut sides = SIDES;
        let lean = |side: &[i8; 2]| DVec2::from(side.map(f64::from)).normalize().dot(further - spot);
        sides[..4].sort_by(|a, b| lean(b).total_cmp(&lean(a)));
        sheet.label_beside(&date.format("%b").to_string(), MONTH_TEXT, spot, gap, &sides[..3]);
    }
    pen.line(sheet, year.iter().chain(year.first()).map(|(_, sun)| *sun));
}

/// Draws a track of Earth-fixed unit vectors to the Sun.
struct Pen {
    ink: Ink,
    /// In the sky view: the place and its horizon.
    eye: Option<(LatLon, Horizon)>,
    /// The centre and radius in pixels of what is left clear round the Sun itself.
    clearing: Option<(DVec2, f64)>,
}

impl Pen {
    fn new(sheet: &mut Sheet, on_ground: Ink, in_sky: Ink) -> Self {
        let frame = sheet.frame;
        let Some(at) = frame.scene.spot().filter(|_| matches!(frame.camera.lens, Lens::Sky(_))) else {
            return Self { ink: on_ground, eye: None, clearing: None };
        };
        let mut pen = Self { ink: in_sky, eye: Some((at, frame.camera.horizon())), clearing: None };
        let radius = SUN_RADIUS_KM / frame.ephemeris.sun_km.length();
        let [center, limb] = [0.0, radius].map(|angle| {
            let level = frame.to_sun.cross(at.unit()).normalize_or(DVec3::X);
            let upward = level.cross(frame.to_sun);
            sheet.tracer.project(pen.seen(frame.to_sun + upward * angle))
        });
        if let Some((center, limb)) = center.zip(limb).filter(|_| frame.layers.has(Layer::Sun)) {
            let radius = CLEAR_RADII * center.distance(limb) + CLEAR_UNITS * sheet.unit;
            sheet.room.take(center, DVec2::splat(2.0 * radius));
            pen.clearing = Some((center, radius));
        }
        pen
    }

    /// A direction as the air shows it.
    fn seen(&self, sun: DVec3) -> DVec3 {
        let Some((at, horizon)) = self.eye else { return sun.normalize() };
        let earth_from_local = at.earth_from_local();
        let LatLon { lat, lon } = LatLon::from_unit(earth_from_local.transpose() * sun);
        earth_from_local * LatLon { lat: horizon.apparent_elevation(lat), lon }.unit()
    }

    fn is_up(&self, seen: DVec3) -> bool {
        self.eye.is_none_or(|(at, horizon)| seen.dot(at.unit()) >= -horizon.dip_deg().to_radians().sin())
    }

    /// Marks a point that is in sight, unless the Sun is there. Gives where a label belongs, and how far from there.
    fn dot(&self, sheet: &mut Sheet, sun: DVec3) -> Option<(DVec2, f64)> {
        let spot = sheet.spot(Some(self.seen(sun)).filter(|&seen| self.is_up(seen))?, DOT)?;
        if let Some((center, radius)) = self.clearing.filter(|(center, radius)| center.distance(spot) < *radius) {
            return Some((spot, radius + center.distance(spot) + DOT * sheet.unit));
        }
        sheet.dot(spot, Ink { opacity: 1.0, size: DOT, ..self.ink });
        sheet.room.take(spot, DVec2::splat(DOT * sheet.unit));
        Some((spot, (DOT + 1.5) * sheet.unit))
    }

    /// Dashed below the horizon.
    fn line(&self, sheet: &mut Sheet, track: impl Iterator<Item = DVec3>) {
        let points: Vec<_> = track.map(|sun| self.seen(sun)).collect();
        let steps: Vec<_> = points.array_windows::<2>().collect();
        for part in steps.chunk_by(|a, b| self.is_up(a[0]) == self.is_up(b[0])) {
            let runs = sheet.tracer.path([part[0][0]].into_iter().chain(part.iter().map(|[_, to]| *to)));
            let runs = match self.clearing {
                Some((center, radius)) => outside(&runs, center, radius),
                None => runs,
            };
            let below = Ink { opacity: 0.5, size: 1.2, ..self.ink }.dashed(8.0);
            sheet.lines(&runs, if self.is_up(part[0][0]) { self.ink } else { below });
        }
    }
}
