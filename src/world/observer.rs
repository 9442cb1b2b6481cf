//! The sky from a point on the ground or above it.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3};

use super::{Ephemeris, Horizon, LatLon, ephemeris::LIGHT_KM_PER_DAY, occultation::Occultation};

/// The Sun's true elevation at rising and setting at sea level: 34′ of refraction and 16′ of radius below the horizon.
pub const SUNRISE_DEG: f64 = -0.8333;

/// Someone on WGS 84, or above it.
///
/// ```
/// # use daylit::world::{Ephemeris, LatLon, Observer};
/// let greenwich = Observer::new(LatLon::new(51.48, 0.0)?);
/// let sun = greenwich.sees(Ephemeris::at("2024-06-21T12:00:00Z".parse().unwrap()).sun_km);
/// assert_eq!(format!("{:.0} {:.0}", sun.elevation(), sun.azimuth()), "62 179");
/// # Ok::<(), daylit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observer {
    pub(super) local_from_earth: DMat3,
    pub(super) position_km: DVec3,
    horizon: Horizon,
    /// The eastward speed of the ground as a share of light's.
    aberration: f64,
}

impl Observer {
    /// Stands at sea level.
    pub fn new(at: LatLon) -> Self {
        Self::above(at, 0.0)
    }

    /// Stands at a height above the sea, and turns with the Earth.
    pub fn above(at: LatLon, altitude_km: f64) -> Self {
        const TURNS_PER_DAY: f64 = 1.002_737_9;
        let position_km = at.wgs84_km() + at.unit() * altitude_km;
        Self {
            local_from_earth: at.earth_from_local().transpose(),
            position_km,
            horizon: Horizon { height_km: altitude_km.max(0.0) },
            aberration: TAU * TURNS_PER_DAY * position_km.truncate().length() / LIGHT_KM_PER_DAY,
        }
    }

    /// The horizon from that height.
    pub fn horizon(&self) -> Horizon {
        self.horizon
    }

    /// The Sun's true elevation as it rises and sets over that horizon.
    pub fn sunrise_deg(&self) -> f64 {
        SUNRISE_DEG - self.horizon.dip_deg()
    }

    /// Where a body at an Earth-fixed position appears, with parallax and diurnal aberration.
    pub fn sees(&self, body_km: DVec3) -> Sighting {
        let direction = (self.local_from_earth * (body_km - self.position_km)).normalize();
        Sighting { local: (direction + DVec3::X * self.aberration).normalize() }
    }

    /// The share of the Sun's area that the Moon covers, from 0 to 1, whether or not the Sun is up.
    pub fn obscuration(&self, ephemeris: &Ephemeris) -> f64 {
        self.occultation(ephemeris).obscuration()
    }

    pub(super) fn occultation(&self, ephemeris: &Ephemeris) -> Occultation {
        Occultation::seen_from(ephemeris, self.position_km)
    }
}

/// A direction in the sky.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// The unit vector: x east, y north, z up. It has no refraction.
    pub local: DVec3,
}

impl Sighting {
    /// Degrees above the horizon, without refraction.
    pub fn elevation(&self) -> f64 {
        self.local.z.atan2(self.local.truncate().length()).to_degrees()
    }

    /// Degrees above the horizon as seen through the air.
    pub fn apparent_elevation(&self) -> f64 {
        let elevation = self.elevation();
        elevation + refraction_deg(elevation)
    }

    /// Degrees clockwise from north, from 0 up to 360.
    pub fn azimuth(&self) -> f64 {
        (self.local.x.atan2(self.local.y).to_degrees() + 360.0) % 360.0
    }
}

/// How many degrees the air lifts a body at a true elevation: Sæmundsson's formula for 10 °C and 1010 hPa.
///
/// Below -1°, where the body has set, it fades to nothing by -5° so that the apparent elevation has no jump.
pub fn refraction_deg(true_elevation: f64) -> f64 {
    let height = true_elevation.max(-1.0);
    let arc_minutes = 1.02 / (height + 10.3 / (height + 5.11)).to_radians().tan();
    arc_minutes.max(0.0) / 60.0 * ((true_elevation + 5.0) / 4.0).clamp(0.0, 1.0)
}
