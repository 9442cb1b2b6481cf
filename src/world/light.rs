//! The colour and strength of the light.

use std::{fmt, str::FromStr};

use glam::DVec3;

use super::{
    Horizon, air,
    color::{self, COOLEST_K, HOTTEST_K},
    refraction_deg,
};
use crate::{Error, Result, error::invalid};

const CIVIL_DUSK_DEG: f64 = -6.0;
const NIGHT_TINT: DVec3 = DVec3::new(0.72, 0.83, 1.0);
const SUN_RADIUS_DEG: f64 = 0.2667;

/// The colour of the light: `auto`, `white`, sRGB `#rrggbb`, or a temperature such as `3200K`.
///
/// ```
/// # use daylit::world::LightColor;
/// assert_eq!(LightColor::Auto.linear(Some(90.0)), [1.0; 3]);
/// let [red, green, blue] = LightColor::Auto.linear(Some(2.0));
/// assert!(red == 1.0 && red > green && green > blue);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LightColor {
    /// Direct sunlight, balanced so that an overhead Sun is white, and turning cool through civil twilight.
    #[default]
    Auto,
    /// No tint.
    White,
    /// Encoded sRGB.
    Srgb([u8; 3]),
    /// A black body, from 1000 to 40,000 K.
    Kelvin(f64),
}

impl LightColor {
    /// Linear sRGB, for the Sun's true elevation in degrees. With no elevation, `Auto` is white.
    pub fn linear(&self, sun_elevation_deg: Option<f64>) -> [f32; 3] {
        self.linear_in(air::USUAL_HAZE, sun_elevation_deg)
    }

    /// The same for aerosols of any optical depth at 500 nm.
    pub fn linear_in(&self, haze: f64, sun_elevation_deg: Option<f64>) -> [f32; 3] {
        let rgb = match (*self, sun_elevation_deg) {
            (Self::White, _) | (Self::Auto, None) => DVec3::ONE,
            (Self::Auto, Some(elevation)) => daylight_tint(haze, elevation),
            (Self::Srgb(bytes), _) => bytes.map(|byte| color::srgb_to_linear(f64::from(byte) / 255.0)).into(),
            (Self::Kelvin(kelvin), _) => color::black_body(kelvin),
        };
        rgb.as_vec3().to_array()
    }
}

fn daylight_tint(haze: f64, elevation: f64) -> DVec3 {
    let beam = air::transmittance_in(haze, elevation + refraction_deg(elevation)) / air::transmittance_in(haze, 90.0);
    let dusk = (elevation / CIVIL_DUSK_DEG).clamp(0.0, 1.0);
    color::tint(color::tint(beam).lerp(NIGHT_TINT, dusk * dusk * (3.0 - 2.0 * dusk)))
}

impl FromStr for LightColor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_ascii_lowercase();
        let hex = lower.strip_prefix('#').filter(|hex| hex.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let packed = hex.filter(|hex| hex.len() == 6).and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let kelvin = lower.strip_suffix('k').and_then(|number| number.trim().parse::<f64>().ok());
        match (lower.as_str(), packed.map(u32::to_be_bytes), kelvin) {
            ("auto", ..) => Ok(Self::Auto),
            ("white", ..) => Ok(Self::White),
            (_, Some([_, rgb @ ..]), _) => Ok(Self::Srgb(rgb)),
            (.., Some(kelvin)) if (COOLEST_K..=HOTTEST_K).contains(&kelvin) => Ok(Self::Kelvin(kelvin)),
            (.., Some(_)) => Err(invalid!("the colour temperature `{text}` is not from {COOLEST_K}K to {HOTTEST_K}K")),
            _ => Err(invalid!("cannot read the light colour `{text}`; write auto, white, #rrggbb or 3200K")),
        }
    }
}

impl fmt::Display for LightColor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::White => f.write_str("white"),
            Self::Srgb([red, green, blue]) => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
            Self::Kelvin(kelvin) => write!(f, "{kelvin}K"),
        }
    }
}

/// The Sun's direct beam under a clear sky, as instruments would measure it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beam {
    /// CIE 1931 chromaticity. After sunset it stays that of the last ray.
    pub xy: [f64; 2],
    /// The correlated colour temperature.
    pub kelvin: f64,
    /// Illuminance on a surface that faces the Sun. It falls to 0 as the disc sets.
    pub lux: f64,
}

impl Beam {
    /// The beam at sea level of a Sun at a true elevation in degrees and a distance in astronomical units.
    pub fn new(elevation_deg: f64, distance_au: f64) -> Self {
        Self::in_haze(air::USUAL_HAZE, elevation_deg, distance_au)
    }

    /// The same for aerosols of any optical depth at 500 nm.
    pub fn in_haze(haze: f64, elevation_deg: f64, distance_au: f64) -> Self {
        let apparent = elevation_deg + refraction_deg(elevation_deg);
        Self::through(air::transmittance_in(haze, apparent), apparent, distance_au)
    }

    /// The same for someone high above the ground, with all the air taken to thin as its molecules do.
    pub fn over(horizon: Horizon, haze: f64, elevation_deg: f64, distance_au: f64) -> Self {
        let depth = |elevation: f64, height_km: f64| {
            -air::transmittance_in(haze, elevation).ln() * (-height_km.max(0.0) / air::RAYLEIGH_SCALE_KM).exp()
        };
        let apparent = horizon.apparent_elevation(elevation_deg);
        let seen = apparent.max(-horizon.dip_deg());
        let rising = depth(seen.abs(), horizon.height_km);
        // A line that falls is two level ones from its lowest point, less the part behind the eye.
        let depth = if seen < 0.0 { 2.0 * depth(0.0, horizon.lowest_km(seen)) - rising } else { rising };
        Self::through((-depth).exp(), apparent + horizon.dip_deg(), distance_au)
    }

    fn through(transmittance: DVec3, over_horizon_deg: f64, distance_au: f64) -> Self {
        let above_air = air::SUN_COLOR;
        let xyz = color::xyz(above_air * transmittance) / color::xyz(above_air).y;
        let risen = (0.5 + 0.5 * over_horizon_deg / SUN_RADIUS_DEG).clamp(0.0, 1.0);
        Self {
            xy: (xyz.truncate() / xyz.element_sum()).to_array(),
            kelvin: color::kelvin(xyz),
            lux: air::SUN_LUX * xyz.y * risen / (distance_au * distance_au),
        }
    }

    /// What is left when the Moon covers this share of the Sun; see [`Observer::obscuration`](super::Observer::obscuration).
    pub fn eclipsed(self, obscuration: f64) -> Self {
        Self { lux: self.lux * (1.0 - obscuration), ..self }
    }
}
