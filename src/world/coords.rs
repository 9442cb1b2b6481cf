//! Latitude and longitude, and the frames that hang on them.

use std::{fmt, str::FromStr};

use glam::{DMat3, DVec3};

use super::angle::{parse_latitude, parse_longitude, split_pair};
use crate::{Error, Result, error::invalid};

/// The radius of the sphere that is drawn as the globe.
pub const EARTH_RADIUS_KM: f64 = 6371.0;
/// WGS 84's semi-major axis.
pub(super) const EQUATOR_KM: f64 = 6378.137;
/// WGS 84's polar radius as a share of its equatorial one.
pub(super) const POLAR_RATIO: f64 = 1.0 - 1.0 / 298.257_223_563;

/// A point on the Earth, in geodetic degrees.
///
/// ```
/// # use daylit::world::LatLon;
/// let sydney = LatLon::new(-33.9, 151.2)?;
/// assert_eq!("33.9S 151.2E".parse::<LatLon>()?, sydney);
/// assert_eq!(sydney.to_string(), "-33.9,151.2");
/// assert_eq!(format!("{sydney:#}"), "33.9°S 151.2°E");
/// # Ok::<(), daylit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LatLon {
    /// Degrees north, -90 to 90.
    pub lat: f64,
    /// Degrees east, -180 to 180.
    pub lon: f64,
}

impl LatLon {
    /// Checks a position. Longitudes may run to ±360, and are brought within ±180.
    pub fn new(lat: f64, lon: f64) -> Result<Self> {
        if !(-90.0..=90.0).contains(&lat) {
            let hint = if lon.abs() <= 90.0 && lat.is_finite() { "; are latitude and longitude swapped?" } else { "" };
            return Err(invalid!("latitude {lat} is not between -90 and 90{hint}"));
        }
        if !(-360.0..=360.0).contains(&lon) {
            return Err(invalid!("longitude {lon} is not between -360 and 360"));
        }
        Ok(Self { lat, lon: if lon.abs() > 180.0 { lon - 360_f64.copysign(lon) } else { lon } })
    }

    /// The point whose normal is an Earth-fixed direction, of any length.
    pub fn from_unit(direction: DVec3) -> Self {
        let lat = direction.z.atan2(direction.truncate().length());
        Self { lat: lat.to_degrees(), lon: direction.y.atan2(direction.x).to_degrees() }
    }

    /// The Earth-fixed normal: x to 0°N 0°E, y to 0°N 90°E, z to the north pole.
    pub fn unit(self) -> DVec3 {
        self.earth_from_local().z_axis
    }

    /// The local frame. Its columns are east, north and up.
    pub fn earth_from_local(self) -> DMat3 {
        let (sin_lat, cos_lat) = self.lat.to_radians().sin_cos();
        let (sin_lon, cos_lon) = self.lon.to_radians().sin_cos();
        DMat3::from_cols(
            DVec3::new(-sin_lon, cos_lon, 0.0),
            DVec3::new(-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat),
            DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat),
        )
    }

    /// The Earth-fixed position at sea level on the WGS 84 ellipsoid.
    pub fn wgs84_km(self) -> DVec3 {
        let squash = DVec3::new(1.0, 1.0, POLAR_RATIO);
        (self.unit() * squash).normalize() * squash * EQUATOR_KM
    }
}

impl FromStr for LatLon {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (lat, lon) = split_pair(text).ok_or_else(|| {
            invalid!("cannot read `{text}` as a position; write LAT,LON with decimal points, or 35.68N 139.69E")
        })?;
        Self::new(parse_latitude(lat)?, parse_longitude(lon)?)
    }
}

impl fmt::Display for LatLon {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !f.alternate() {
            return write!(f, "{},{}", self.lat, self.lon);
        }
        let scale = 10_f64.powi(f.precision().map_or(6, |decimals| decimals.min(12) as i32));
        let [lat, lon] = [self.lat, self.lon].map(|degrees| (degrees * scale).round() / scale);
        let (north, east) = (if lat < 0.0 { 'S' } else { 'N' }, if lon < 0.0 { 'W' } else { 'E' });
        write!(f, "{}°{north} {}°{east}", lat.abs(), lon.abs())
    }
}
