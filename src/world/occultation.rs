//! How much of the Sun the Moon hides from one point. `shaders/lib/eclipse.wgsl` does the same for each pixel.

use std::f64::consts::PI;

use glam::DVec3;

use super::{Ephemeris, MOON_RADIUS_KM, SUN_RADIUS_KM};

/// How much dimmer the Sun's limb is than its centre in green light, by the linear law.
pub(crate) const LIMB_DARKENING: f64 = 0.6;

/// The Moon's disc against the Sun's, in radii of the Sun.
#[derive(Clone, Copy)]
pub(crate) struct Occultation {
    pub(super) radius: f64,
    pub(super) apart: f64,
}

impl Occultation {
    /// From an Earth-fixed position.
    pub fn seen_from(ephemeris: &Ephemeris, eye_km: DVec3) -> Self {
        let (to_sun, sun_km) = (ephemeris.sun_km - eye_km).normalize_and_length();
        let (to_moon, moon_km) = (ephemeris.moon_km - eye_km).normalize_and_length();
        let per_sun_radius = sun_km / SUN_RADIUS_KM;
        Self { radius: MOON_RADIUS_KM / moon_km * per_sun_radius, apart: to_sun.distance(to_moon) * per_sun_radius }
    }

    /// The covered share of the Sun's area.
    pub fn obscuration(self) -> f64 {
        self.overlap(1.0)
    }

    /// The share of the Sun's light that passes. Its bright middle is three smaller discs stacked on an even one.
    pub fn light_left(self) -> f64 {
        let inner = [0.5, 1.5, 2.5].map(|level: f64| (LIMB_DARKENING / 3.0, (1.0 - (level / 3.0).powi(2)).sqrt()));
        let discs = || inner.into_iter().chain([(1.0 - LIMB_DARKENING, 1.0)]);
        let left: f64 = discs().map(|(weight, radius)| weight * (radius * radius - self.overlap(radius))).sum();
        left / discs().map(|(weight, radius)| weight * radius * radius).sum::<f64>()
    }

    /// The area, over π, that the Moon shares with a disc of this radius about the Sun's centre.
    fn overlap(self, radius: f64) -> f64 {
        let Self { radius: moon, apart } = self;
        if apart >= radius + moon {
            return 0.0;
        }
        if apart <= (radius - moon).abs() {
            return radius.min(moon) * radius.min(moon);
        }
        let segment = |own: f64, other: f64| {
            let half_angle =
                ((apart * apart + own * own - other * other) / (2.0 * apart * own)).clamp(-1.0, 1.0).acos();
            own * own * (half_angle - half_angle.sin() * half_angle.cos())
        };
        ((segment(radius, moon) + segment(moon, radius)) / PI).min(radius * radius)
    }
}
