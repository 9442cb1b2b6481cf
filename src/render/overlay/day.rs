//! The scene's day: its clock, and where its Sun stands throughout, by whichever model gives the light.

use std::f64::consts::{PI, TAU};

use chrono::{DateTime, Datelike, TimeDelta, Utc};
use glam::DVec3;

use crate::{
    scene::Frame,
    world::{Clock, DayCycle, Ephemerides, Horizon, SUNRISE_DEG, SunModel, Zone},
};

/// A region's day is cut to this many seconds, a century, to stay within the calendar.
const LONGEST_DAY_S: f64 = 36_525.0 * 86_400.0;

pub(super) struct Day<'a> {
    frame: &'a Frame,
    pub zone: Zone,
    cycle: DayCycle,
}

/// An instant, and the Earth-fixed unit vector to the Sun then.
pub(super) type Fix = (DateTime<Utc>, DVec3);

/// How much of a day the Sun is up at one place.
pub(super) struct Daylight {
    /// On the scene's clock.
    pub minutes: f64,
    /// The sunrises and sunsets in order; `true` is a sunrise.
    pub changes: Vec<(bool, DateTime<Utc>)>,
}

impl<'a> Day<'a> {
    pub fn of(frame: &'a Frame) -> Self {
        let cycle = frame.scene.day_cycle().ok().flatten().or_else(|| DayCycle::new(1440.0, 24, 1).ok());
        Self { frame, zone: frame.scene.zone(), cycle: cycle.unwrap_or_default() }
    }

    /// What the scene's clock shows at an instant.
    pub fn clock(&self, time: DateTime<Utc>) -> Clock {
        self.cycle.clock(time, self.zone)
    }

    /// The Sun from midnight to midnight: the zone's, each minute, or a region's own, in as many steps.
    pub fn track(&self) -> Vec<Fix> {
        let Frame { scene, time, .. } = self.frame;
        let model = scene.sun_model();
        let (start, length, steps) = if let SunModel::Region(region) = model {
            let day_s = region.day_s.min(LONGEST_DAY_S);
            let since_midnight = (region.at(*time).phase - 1.5 * PI).rem_euclid(TAU) / TAU * day_s;
            (*time - seconds(since_midnight), seconds(day_s), 1440)
        } else {
            let [start, end] = self.midnights();
            (start, end - start, (end - start).num_minutes() as i32)
        };
        self.fixes((0..=steps).map(|step| start + length / steps * step))
    }

    /// The start and end of the zone's day.
    pub fn midnights(&self) -> [DateTime<Utc>; 2] {
        let date = self.zone.local(self.frame.time).date_naive();
        [date, date.succ_opt().unwrap_or(date)].map(|date| self.zone.start_of(date))
    }

    /// The Sun at this time of day through the year, in steps of 24 hours whatever the clocks do, or of a region's day.
    pub fn year(&self) -> Vec<Fix> {
        let Frame { scene, time, .. } = self.frame;
        if let SunModel::Region(region) = scene.sun_model() {
            let days = (region.year_s.min(LONGEST_DAY_S) / region.day_s).ceil();
            let steps = days.min(366.0);
            let offset = |step| seconds((f64::from(step) * days / steps).round() * region.day_s);
            return self.fixes((0..steps as i32).map(|step| *time + offset(step)));
        }
        let today = i64::from(self.zone.local(*time).ordinal0());
        self.fixes((0..365).map(|day| *time + TimeDelta::days(day - today)))
    }

    fn fixes(&self, times: impl Iterator<Item = DateTime<Utc>>) -> Vec<Fix> {
        let (scene, model) = (&self.frame.scene, self.frame.scene.sun_model());
        let (mut ephemerides, mut ephemeris) = (Ephemerides::default(), self.frame.ephemeris);
        let fix = |time| {
            ephemeris.time = time;
            // The other models read the time alone.
            if model == SunModel::Precise {
                ephemeris = ephemerides.at(ephemeris.time);
            }
            (ephemeris.time, model.to_sun(&ephemeris, scene.spot()))
        };
        times.map(fix).collect()
    }

    /// At the place whose zenith is `up`. Only the real Sun rises with its upper edge, lifted by the air.
    pub fn daylight(&self, up: DVec3) -> Daylight {
        let scene = &self.frame.scene;
        let edge = if scene.sun_model() == SunModel::Precise { SUNRISE_DEG } else { 0.0 };
        let horizon = (edge - Horizon { height_km: scene.altitude }.dip_deg()).to_radians().sin();
        let (mut lit_s, mut changes) = (0.0, Vec::new());
        for &[(start, before), (end, after)] in self.track().array_windows() {
            let [before, after] = [before, after].map(|sun| sun.dot(up) - horizon);
            let step_s = (end - start).as_seconds_f64();
            if (before < 0.0) != (after < 0.0) {
                changes.push((before < 0.0, start + seconds(step_s * before / (before - after))));
                lit_s += step_s * before.max(after) / (before - after).abs();
            } else if before >= 0.0 {
                lit_s += step_s;
            }
        }
        Daylight { minutes: lit_s / 60.0 * f64::from(scene.day_hours.unwrap_or(24)) / 24.0, changes }
    }
}

fn seconds(count: f64) -> TimeDelta {
    TimeDelta::milliseconds((count * 1e3) as i64)
}
