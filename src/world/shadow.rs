//! The Moon's shadow on WGS 84 as lines for a map: its outlines at an instant, and its path through an eclipse.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::{
    Ephemerides, Ephemeris, Event, EventKind, LatLon, MOON_RADIUS_KM, SUN_RADIUS_KM,
    eclipse::{Axis, geodetic},
    solve::{instant, root},
};

/// The shadow's axis is on the Earth for no longer than this on either side of the greatest eclipse.
const PATH_REACH_S: f64 = 3.0 * 3600.0;
/// A curve is searched in this many steps for the parts that are on the Earth, and each part is drawn in as many.
const STEPS: u32 = 180;

/// A part of the Moon's shadow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shadow {
    /// Where an eclipse is total or annular.
    Umbra,
    /// Where any of the Sun is covered.
    Penumbra,
}

/// Where a solar eclipse is total or annular. Lines run from sunrise to sunset; a partial eclipse has none.
#[derive(Clone, Debug, PartialEq)]
pub struct EclipsePath {
    /// The central line, if the shadow's axis meets the Earth.
    pub center: Vec<Vec<LatLon>>,
    /// The northern and southern limits.
    pub limits: Vec<Vec<LatLon>>,
}

impl Ephemeris {
    /// The parts of a shadow's edge that are on the Earth, each as a line of close points.
    pub fn shadow_outline(&self, shadow: Shadow) -> Vec<Vec<LatLon>> {
        let axis = Axis::of(self);
        if axis.moon_km.dot(axis.sun_km) < 0.0 {
            return Vec::new();
        }
        // It starts from the side that faces the Earth's centre, so even the least overlap is found.
        let inward = -axis.offset_km().normalize_or(DVec3::Z);
        let across = axis.sunward().cross(inward);
        on_ground(|turns| axis.edge(shadow, inward * (TAU * turns).cos() + across * (TAU * turns).sin()))
    }
}

impl Event {
    /// The path of a solar eclipse.
    pub fn path(&self) -> Option<EclipsePath> {
        let EventKind::SolarEclipse(_) = self.kind else { return None };
        let mut ephemerides = Ephemerides::default();
        let time = |share: f64| self.time.timestamp() as f64 + (2.0 * share - 1.0) * PATH_REACH_S;
        let mut axis_at = |time| Axis::of(&ephemerides.at(instant(time)));
        let limits = [1.0, -1.0].map(|side| {
            on_ground(|share| {
                let [axis, later] = [0.0, 1.0].map(|seconds| axis_at(time(share) + seconds));
                // A limit is the edge that lies square to the shadow's motion over that same ground.
                let limit_near = |near: &Axis| {
                    let ground_km = near.ground_km();
                    let [from, to] = [&axis, &later].map(|axis| (axis.moon_km - ground_km).reject_from(axis.sunward()));
                    axis.edge(Shadow::Umbra, axis.sunward().cross(to - from).normalize() * side)
                };
                limit_near(&limit_near(&axis))
            })
        });
        Some(EclipsePath { center: on_ground(|share| axis_at(time(share))), limits: limits.concat() })
    }
}

impl Axis {
    fn sunward(&self) -> DVec3 {
        (self.sun_km - self.moon_km).normalize()
    }

    /// The ray along a shadow's edge that grazes the Moon on one side.
    fn edge(&self, shadow: Shadow, side: DVec3) -> Self {
        let sun_side = if shadow == Shadow::Umbra { side } else { -side };
        Self { sun_km: self.sun_km + sun_side * SUN_RADIUS_KM, moon_km: self.moon_km + side * MOON_RADIUS_KM }
    }
}

/// Where a ray meets the Earth as it sweeps from 0 to 1.
fn on_ground(mut ray: impl FnMut(f64) -> Axis) -> Vec<Vec<LatLon>> {
    /// [`root`] works to a hundredth of its unit.
    const UNITS: f64 = 1e6;
    let mut miss = |at: f64| ray(at / UNITS).offset_on_sphere().length() - 1.0;
    let places = (0..=STEPS).map(|step| UNITS * f64::from(step) / f64::from(STEPS));
    let samples: Vec<_> = places.map(|at| (at, miss(at))).collect();
    let crossings = samples.array_windows().filter(|[a, b]| (a.1 < 0.0) != (b.1 < 0.0));
    let [first, last] = [samples[0], samples[STEPS as usize]].map(|(at, miss)| (miss < 0.0).then_some(at));
    let ends: Vec<f64> = first.into_iter().chain(crossings.map(|&[a, b]| root(&mut miss, a, b))).chain(last).collect();

    let line = |&[from, to]: &[f64; 2]| {
        // The point races along the ground as the ray nears the Earth's edge, so the steps are shortest at the ends.
        let shares = (0..=STEPS).map(|step| 0.5 - 0.5 * (PI * f64::from(step) / f64::from(STEPS)).cos());
        shares.map(|share| geodetic(ray((from + (to - from) * share) / UNITS).ground_km())).collect()
    };
    ends.as_chunks().0.iter().map(line).collect()
}
