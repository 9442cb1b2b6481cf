//! How bright the Moon is.

use super::{AU_KM, Ephemeris};

/// The light of a full Moon at its mean distance as a share of the Sun's: magnitudes -12.73 and -26.74.
pub const FULL_MOON: f64 = 2.49e-6;
const MEAN_DISTANCE_KM: f64 = 384_400.0;
/// From the axis of the Earth's shadow, where the Moon is wholly in the umbra and where it has left the penumbra.
const SHADOW_KM: [f64; 2] = [2900.0, 9900.0];
/// What is left in the umbra, about ten magnitudes down.
const IN_UMBRA: f64 = 1e-4;

impl Ephemeris {
    /// The Moon's light above the air, as a share of the Sun's at 1 au. Its fading with phase is Allen's, as Krisciunas
    /// and Schaefer (1991) give it.
    pub fn moonlight(&self) -> f64 {
        let phase = (2.0 * self.moon_lit() - 1.0).clamp(-1.0, 1.0).acos().to_degrees();
        let by_phase = (-0.4 * std::f64::consts::LN_10 * (0.026 * phase + 4e-9 * phase.powi(4))).exp();
        // The formula leaves a new Moon some light.
        let is_lit = ((180.0 - phase) / 10.0).min(1.0);
        let [dark, clear] = SHADOW_KM;
        let out = ((self.moon_km.reject_from(self.sun_km).length() - dark) / (clear - dark)).clamp(0.0, 1.0);
        let unshadowed = (out * out * (3.0 - 2.0 * out)).max(IN_UMBRA);
        let nearness = MEAN_DISTANCE_KM * AU_KM / (self.moon_km.length() * self.sun_km.length());
        FULL_MOON * by_phase * is_lit * unshadowed * nearness * nearness
    }
}
