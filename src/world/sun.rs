//! The three Sun models, and the night switch.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use chrono::{DateTime, Datelike, Timelike, Utc};
use glam::{DMat3, DVec3};

use super::{Ephemeris, LatLon, Observer, Sighting, timescale::DAY_S};

/// What decides the direction of the light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SunModel {
    /// The real Sun.
    #[default]
    Precise,
    /// The clockwork Sun of many games, up to about 4° from the real one.
    Simple,
    /// The Sun of a Second Life region.
    Region(Region),
}

impl SunModel {
    /// The Earth-fixed unit vector to the Sun. A region's Sun holds at `place`, or at 0,0 if there is none.
    pub fn to_sun(&self, ephemeris: &Ephemeris, place: Option<LatLon>) -> DVec3 {
        match self {
            Self::Precise => ephemeris.sun_km.normalize(),
            Self::Simple => clockwork_sun(ephemeris.time),
            Self::Region(region) => place.unwrap_or_default().earth_from_local() * region.at(ephemeris.time).to_sun,
        }
    }

    /// The Sun from the ground. Only the real one is near enough to have parallax.
    pub fn seen_by(&self, ephemeris: &Ephemeris, observer: &Observer) -> Sighting {
        match self {
            Self::Precise => observer.sees(ephemeris.sun_km),
            Self::Simple => Sighting { local: observer.local_from_earth * clockwork_sun(ephemeris.time) },
            Self::Region(region) => Sighting { local: region.at(ephemeris.time).to_sun },
        }
    }
}

fn clockwork_sun(time: DateTime<Utc>) -> DVec3 {
    const JUNE_SOLSTICE_DAY: f64 = 173.0;
    let seconds = f64::from(time.num_seconds_from_midnight()) + f64::from(time.nanosecond()) * 1e-9;
    let lat = 23.44 * (TAU * (f64::from(time.ordinal()) - JUNE_SOLSTICE_DAY) / 365.0).cos();
    LatLon { lat, lon: 180.0 - 360.0 * seconds / DAY_S }.unit()
}

/// A Sun on a tilted, raised orbit, so that days are longer than nights.
///
/// ```
/// # use daylit::world::Region;
/// let sun = Region::default().at(chrono::DateTime::UNIX_EPOCH);
/// assert!(sun.to_sun.abs_diff_eq([0.911922, 0.0, 0.410365].into(), 1e-6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// The length of a day in seconds: 4 hours by default.
    pub day_s: f64,
    /// The length of a year in seconds: 11 days by default.
    pub year_s: f64,
    /// Radians added to the day's phase.
    pub offset: f64,
    /// Whether time stands still, at 0.
    pub fixed: bool,
}

impl Default for Region {
    fn default() -> Self {
        Self { day_s: 4.0 * 3600.0, year_s: 11.0 * DAY_S, offset: 0.0, fixed: false }
    }
}

/// A region's Sun at one instant, in the local frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RegionSun {
    /// The day's phase in radians, not reduced to one turn.
    pub phase: f64,
    /// The unit vector to the Sun.
    pub to_sun: DVec3,
    /// Radians a second, with the sign that a region's viewers expect.
    pub angular_velocity: DVec3,
}

impl Region {
    /// Sets the offset so that the Sun is at `hour` of the region's day at `start`, and moves on from there.
    #[must_use]
    pub fn with_sun_hour(self, hour: f64, start: DateTime<Utc>) -> Self {
        let angle = (hour - 6.0) * TAU / 24.0;
        let turned = (TAU / self.day_s * self.seconds(start)).rem_euclid(TAU);
        Self { offset: angle - FRAC_PI_4 * angle.cos() - turned, ..self }
    }

    /// The Sun at an instant, which counts in whole seconds.
    pub fn at(&self, time: DateTime<Utc>) -> RegionSun {
        const ORBIT_LIFT: f64 = 0.45;
        let (seconds, day_rate) = (self.seconds(time), TAU / self.day_s);
        let phase = day_rate * seconds + self.offset;
        let tilt = DMat3::from_rotation_x(-FRAC_PI_4 + 0.03 * PI * (TAU / self.year_s * seconds).sin());
        let (sin, cos) = phase.sin_cos();
        let (to_sun, length) = (tilt * DVec3::new(cos, -sin, 0.0) + DVec3::Z * ORBIT_LIFT).normalize_and_length();
        RegionSun { phase, to_sun, angular_velocity: tilt.z_axis * day_rate / length }
    }

    fn seconds(&self, time: DateTime<Utc>) -> f64 {
        if self.fixed { 0.0 } else { time.timestamp() as f64 }
    }
}

impl Sighting {
    /// For the Sun: whether it is below the horizon, so that lamps should be lit.
    pub fn lights_on(&self) -> bool {
        self.local.z < 0.0
    }
}

/// Tells a game when to switch its lamps.
///
/// ```
/// # use daylit::world::{NightSwitch, Sighting};
/// let [day, night] = [1.0, -1.0].map(|z| Sighting { local: [0.0, 0.0, z].into() });
/// let mut switch = NightSwitch::default();
/// assert_eq!([day, day, night, night].map(|sun| switch.check(sun)), [Some(false), None, Some(true), None]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NightSwitch {
    lights_on: Option<bool>,
}

impl NightSwitch {
    /// Whether the lights are on, at the first check and whenever that changes.
    pub fn check(&mut self, sun: Sighting) -> Option<bool> {
        let now = Some(sun.lights_on());
        now.filter(|_| std::mem::replace(&mut self.lights_on, now) != now)
    }
}
