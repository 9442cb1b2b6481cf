//! How brightly a view is shown. It is a function of the scene alone, so a film never flickers.

use super::heavens::{Disc, half_diagonal};
use crate::{
    scene::{Frame, Layer, Lens, Look, Projection, View},
    world::SunModel,
};
use glam::FloatExt;

/// The skylight left at totality, as a share of the day's. It comes from beyond the Moon's shadow.
pub(super) const TOTALITY_LIGHT: f64 = 1e-3;

/// Stops by the Sun's elevation. They follow about two thirds of the sky's fading, so dusk looks like dusk.
const ADAPTATION: &[(f64, f64)] = &[
    (-18.0, 17.0),
    (-12.0, 16.0),
    (-9.0, 13.2),
    (-6.0, 9.7),
    (-3.0, 6.0),
    (0.0, 3.6),
    (4.0, 2.2),
    (12.0, 1.3),
    (35.0, 0.9),
];
/// Stops by the Sun's elevation that bring the sky beside the Sun down to a middle tone.
const SOLAR_FILTER: &[(f64, f64)] =
    &[(-5.0, 0.0), (0.0, -2.4), (1.5, -4.4), (4.0, -4.9), (12.0, -4.4), (35.0, -3.6), (90.0, -3.0)];
/// The filter is wholly on below the first field of view, in degrees, and off above the second.
const FILTERED_FOV: [f64; 2] = [6.0, 40.0];

#[derive(Clone, Copy)]
pub(super) struct Exposure {
    /// What the eye multiplies sunlight by, for the Sun's height.
    pub for_dusk: f64,
    /// What it multiplies that by in an eclipse.
    pub for_eclipse: f64,
    /// From 0 to 1: how far a close view of the Sun is stopped down, as a photographer would, to show its disc.
    pub filter: f64,
    /// The share of the light that this lets through.
    pub through_filter: f64,
}

impl Exposure {
    /// From space, or with no air.
    pub const FIXED: Self = Self { for_dusk: 1.0, for_eclipse: 1.0, filter: 0.0, through_filter: 1.0 };

    /// For a Sun at a true elevation in degrees, of whose light an eclipse leaves the share `sunlight`.
    pub fn on_ground(frame: &Frame, sun: Disc, elevation: f64, sunlight: f64) -> Self {
        let filter = closeness(frame, sun);
        if !frame.layers.has(Layer::Atmosphere) {
            return Self { filter, ..Self::FIXED };
        }
        // The eye follows three quarters of the fading, and stops short of totality, where the air a few kilometres
        // away is still in sunlight.
        const FOLLOWED_DOWN_TO: f64 = 5.0 * TOTALITY_LIGHT;
        Self {
            for_dusk: interpolate(ADAPTATION, elevation).exp2(),
            for_eclipse: FOLLOWED_DOWN_TO.lerp(1.0, sunlight).powf(-0.75),
            filter,
            through_filter: (filter * interpolate(SOLAR_FILTER, elevation)).exp2(),
        }
    }

    pub fn adaptation(self) -> f64 {
        self.for_dusk * self.for_eclipse
    }
}

/// From 0 to 1: how far the exposure follows the Sun's height at each point, as `shaders/scene/evenness.wgsl` has it.
/// A whole globe keeps its real shading. A map, or a view too close to hold both noon and night, is evened out.
pub(super) fn evenness(frame: &Frame) -> f64 {
    /// Radians of ground across the shorter side.
    const SPAN: [f64; 2] = [1.3, 0.4];
    let (scene, [wide, close]) = (&frame.scene, SPAN.map(f64::ln));
    let span = f64::from(scene.size.width.min(scene.size.height)) / frame.camera.pixels_per_radian();
    match scene.view() {
        _ if scene.look != Look::Natural || !frame.layers.has(Layer::Atmosphere) => 0.0,
        View::Globe => f64::inverse_lerp(wide, close, span.ln()).clamp(0.0, 1.0),
        View::Map => 1.0,
        View::Sky => 0.0,
    }
}

/// The ambient floor. Unless the scene sets it, an evened picture has more.
pub(super) fn night_floor(frame: &Frame, evenness: f64) -> f64 {
    frame.scene.ambient.unwrap_or(frame.scene.ambient() * (1.0 + 3.0 * evenness))
}

/// The Moon's light on ground that faces it, as a share of the Sun's. It is true in linear light, and otherwise as an
/// eye that has opened for the night would have it.
pub(super) fn moonlight(frame: &Frame, linear: bool) -> f64 {
    const TRUE_AT_FULL: f64 = 2.4e-6;
    const SHOWN_AT_FULL: f64 = 0.075;
    /// From the axis of the Earth's shadow, where the Moon is wholly in the umbra and where the penumbra ends.
    const SHADOW_KM: [f64; 2] = [2900.0, 8200.0];
    let (scene, ephemeris) = (&frame.scene, &frame.ephemeris);
    if !frame.layers.has(Layer::Moon) || scene.view() == View::Sky || scene.sun_model() != SunModel::Precise {
        return 0.0;
    }
    let from_axis = ephemeris.moon_km.reject_from(ephemeris.sun_km).length();
    let unshadowed = f64::inverse_lerp(SHADOW_KM[0], SHADOW_KM[1], from_axis).clamp(0.0, 1.0);
    // A half Moon gives a tenth of a full one's light.
    let share = ephemeris.moon_lit().powf(3.3) * unshadowed;
    if linear { TRUE_AT_FULL * share } else { SHOWN_AT_FULL * share.sqrt() * (1.0 - scene.ambient()) }
}

/// From 0 to 1: how narrow the view is, if the Sun is in it.
fn closeness(frame: &Frame, sun: Disc) -> f64 {
    if frame.camera.lens != Lens::Sky(Projection::Perspective) || !frame.layers.has(Layer::Sun) {
        return 0.0;
    }
    let narrow = f64::inverse_lerp(FILTERED_FOV[1].ln(), FILTERED_FOV[0].ln(), frame.scene.fov.ln());
    let field = half_diagonal(frame, 1.0);
    let past_corner = sun.direction.angle_between(frame.camera.earth_from_camera.x_axis) - field - sun.sine_radius;
    narrow.clamp(0.0, 1.0) * (1.0 - past_corner / (0.5 * field)).clamp(0.0, 1.0)
}

fn interpolate(table: &[(f64, f64)], x: f64) -> f64 {
    let after = table.partition_point(|(at, _)| *at <= x).clamp(1, table.len() - 1);
    let ((low, from), (high, to)) = (table[after - 1], table[after]);
    x.clamp(low, high).remap(low, high, from, to)
}
