//! The horizon from any height, and how the air bends the light that comes over it.

use super::{
    EARTH_RADIUS_KM,
    air::{RAYLEIGH_SCALE_KM, optical_depth},
};
use glam::DVec3;

/// The horizon of someone at a height above the sphere.
///
/// ```
/// # use daylit::world::Horizon;
/// let station = Horizon { height_km: 420.0 };
/// assert_eq!(station.dip_deg().round(), 20.0);
/// // Light that grazes the ground is bent going in and again coming out.
/// assert!(station.apparent_elevation(-21.0) > -station.dip_deg());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Horizon {
    /// Above the ground.
    pub height_km: f64,
}

impl Horizon {
    /// How far it lies below the level, without refraction.
    pub fn dip_deg(self) -> f64 {
        (EARTH_RADIUS_KM / (EARTH_RADIUS_KM + self.height_km)).acos().to_degrees()
    }

    /// The least height of a line of sight at an elevation in degrees. It is negative if the line meets the ground.
    pub fn lowest_km(self, elevation: f64) -> f64 {
        (EARTH_RADIUS_KM + self.height_km) * elevation.min(0.0).to_radians().cos() - EARTH_RADIUS_KM
    }

    /// Where a body at a true elevation is seen, in degrees.
    pub fn apparent_elevation(self, elevation: f64) -> f64 {
        if elevation > 5.0 {
            return elevation + self.bend_deg(elevation + self.bend_deg(elevation));
        }
        // A higher line of sight is bent less, so there is one answer.
        let halve = |(seen, step): (f64, f64), _| {
            (if seen + step - self.bend_deg(seen + step) < elevation { seen + step } else { seen }, step / 2.0)
        };
        (0..18).fold((elevation, 0.6), halve).0
    }

    /// The share of light that comes through air of this haze at an apparent elevation. Below the horizon it is the horizon's.
    pub fn transmittance(self, haze: f64, apparent: f64) -> DVec3 {
        let apparent = apparent.max(-self.dip_deg());
        let rising = optical_depth(haze, self.height_km, apparent.abs());
        (if apparent < 0.0 { rising - 2.0 * optical_depth(haze, self.lowest_km(apparent), 0.0) } else { -rising }).exp()
    }

    /// Bennett's formula for an apparent elevation, times the air's density. A line that falls passes its lowest point,
    /// and is bent as two level ones from there, less the part behind the eye.
    fn bend_deg(self, apparent: f64) -> f64 {
        let rising = |elevation: f64, height_km: f64| {
            let arc_minutes = (elevation + 7.31 / (elevation + 4.4)).to_radians().tan().recip();
            arc_minutes.max(0.0) / 60.0 * (-height_km.max(0.0) / RAYLEIGH_SCALE_KM).exp()
        };
        if apparent >= 0.0 {
            return rising(apparent, self.height_km);
        }
        let apparent = apparent.max(-self.dip_deg());
        2.0 * rising(0.0, self.lowest_km(apparent)) - rising(-apparent, self.height_km)
    }
}
