//! The atmosphere that the shaders and the light's colour share.
//!
//! Colours are linear sRGB, lengths are kilometres, and coefficients are per kilometre where the density is 1.

use std::sync::LazyLock;

use glam::{DVec3, dvec3};

/// Height at which the air ends.
pub const TOP_KM: f64 = 100.0;
/// Scattering by molecules at sea level: Hansen and Travis's (1974) spectrum, in sunlight, through the sRGB primaries.
pub const RAYLEIGH: DVec3 = dvec3(6.33e-3, 12.4e-3, 29.5e-3);
/// How thick the air would be at its density at sea level.
pub const RAYLEIGH_SCALE_KM: f64 = 8.0;
/// The aerosols' optical depth at 500 nm, unless another is given.
pub const USUAL_HAZE: f64 = 0.1;
/// Extinction by aerosols at sea level in the usual haze, with an Ångström exponent of 1.14.
pub const MIE: DVec3 = dvec3(0.0527, 0.0600, 0.0747);
/// Height over which the aerosols thin by a factor of e.
pub const MIE_SCALE_KM: f64 = 1.5;
/// The share of the aerosols' extinction that is scattering, as over inhabited land.
pub const MIE_ALBEDO: f64 = 0.9;
/// Absorption at sea level by water vapour, pairs of oxygen molecules and nitrogen dioxide. They thin as aerosols do.
pub const VAPOUR: DVec3 = dvec3(3.7e-3, 3.5e-3, 3.5e-3);
/// Absorption by ozone at its peak, for a column of 0.3 atm-cm.
pub const OZONE: DVec3 = dvec3(2.2e-3, 1.75e-3, 0.1e-3);
/// Height of the ozone's peak.
pub const OZONE_PEAK_KM: f64 = 25.0;
/// Distance from the peak at which the ozone has fallen, linearly, to nothing.
pub const OZONE_HALF_WIDTH_KM: f64 = 15.0;
/// The Sun above the air, scaled to a luminance of 1.
pub const SUN_COLOR: DVec3 = dvec3(1.09, 0.98, 0.94);
/// Illuminance above the air at 1 au.
pub const SUN_LUX: f64 = 133_000.0;

/// The share of the direct beam that reaches sea level from a Sun this high. Below the horizon it is the horizon's.
pub fn transmittance(elevation_deg: f64) -> DVec3 {
    transmittance_in(USUAL_HAZE, elevation_deg)
}

/// The same for aerosols of any optical depth at 500 nm.
pub fn transmittance_in(haze: f64, elevation_deg: f64) -> DVec3 {
    const INTERVALS: usize = 128;
    // The reciprocal of a depth is nearly linear in the elevation. Rows crowd towards the horizon, where it bends.
    static THINNESS: LazyLock<[[DVec3; 2]; INTERVALS + 1]> = LazyLock::new(|| {
        std::array::from_fn(|row| depths(0.0, 90.0 * (row as f64 / INTERVALS as f64).powi(2)).map(DVec3::recip))
    });
    let position = (elevation_deg.clamp(0.0, 90.0) / 90.0).sqrt() * INTERVALS as f64;
    let row = (position as usize).min(INTERVALS - 1);
    let [gases, aerosols] =
        [0, 1].map(|part| THINNESS[row][part].lerp(THINNESS[row + 1][part], position - row as f64).recip());
    (-gases - aerosols * haze).exp()
}

/// To space, from a height along a line that does not fall.
pub(super) fn optical_depth(haze: f64, height_km: f64, elevation_deg: f64) -> DVec3 {
    let [gases, aerosols] = depths(height_km, elevation_deg);
    gases + aerosols * haze
}

/// The gases' part of that, and the aerosols' for a haze of 1.
fn depths(height_km: f64, elevation_deg: f64) -> [DVec3; 2] {
    const STEPS: u32 = 128;
    let (ground, top) = (super::EARTH_RADIUS_KM + height_km.clamp(0.0, TOP_KM), super::EARTH_RADIUS_KM + TOP_KM);
    let rise = ground * elevation_deg.to_radians().sin();
    let length = (rise * rise + top * top - ground * ground).sqrt() - rise;
    // Steps grow with the square of their index, because the air is densest at the start.
    (0..STEPS)
        .map(|step| {
            let u = (f64::from(step) + 0.5) / f64::from(STEPS);
            let along = length * u * u;
            let height = (ground * ground + along * (2.0 * rise + along)).sqrt() - super::EARTH_RADIUS_KM;
            extinction(height).map(|per_km| per_km * 2.0 * u * length / f64::from(STEPS))
        })
        .fold([DVec3::ZERO; 2], |sums, parts| [sums[0] + parts[0], sums[1] + parts[1]])
}

fn extinction(height_km: f64) -> [DVec3; 2] {
    let ozone = OZONE * (1.0 - (height_km - OZONE_PEAK_KM).abs() / OZONE_HALF_WIDTH_KM).max(0.0);
    // As `medium_at` in `shaders/lib/air.wgsl`.
    let molecules = (0.693 * (1.194 * height_km / RAYLEIGH_SCALE_KM).exp() + 0.307).recip();
    let aerosols = (-height_km / MIE_SCALE_KM).exp();
    [RAYLEIGH * molecules + VAPOUR * aerosols + ozone, MIE * (aerosols / USUAL_HAZE)]
}
