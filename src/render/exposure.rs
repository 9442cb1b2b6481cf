//! How brightly a view is shown. It is a function of the scene alone, so a film never flickers.

use super::heavens::{Disc, Heavens, half_diagonal, sees_space};
use crate::{
    scene::{Frame, Layer, Lens, Look, Projection, View},
    world::{FULL_MOON, SunModel},
};
use glam::{DVec2, DVec3, FloatExt, dvec2, dvec3};
use std::f64::consts::PI;

/// The skylight left at totality, as a share of the day's. It comes from beyond the Moon's shadow.
pub(super) const TOTALITY_LIGHT: f64 = 1e-3;

/// The full Moon's light as it is shown, as a share of the Sun's.
const SHOWN_FULL_MOON: f64 = 0.075;

/// The same from the ground, where nothing brighter is in view.
const SEEN_FULL_MOON: f64 = 0.2;
/// The adaptation at which the stars are as bright as beside the globe.
const DARK_ADAPTED: f64 = 50_000.0;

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
/// The same in space, where the limb is all that a low Sun lights.
const IN_SPACE: &[(f64, f64)] = &[(2.0, 2.4), (14.0, 0.8), (30.0, 0.0)];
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
    /// What the stars are multiplied by, so that they show against the sky as they do to an eye.
    pub for_stars: f64,
    /// From 0 to 1: how well the Milky Way shows.
    pub for_milky_way: f64,
}

impl Exposure {
    /// From space, or with no air.
    pub const FIXED: Self =
        Self { for_dusk: 1.0, for_eclipse: 1.0, filter: 0.0, through_filter: 1.0, for_stars: 1.0, for_milky_way: 1.0 };

    /// For a Sun so many degrees above the true horizon, of whose light an eclipse leaves the share `sunlight`.
    /// On the way up it turns into the globe's.
    pub fn of_sky(frame: &Frame, sun: Disc, elevation: f64, sunlight: f64) -> Self {
        let filter = closeness(frame, sun);
        if !frame.layers.has(Layer::Atmosphere) {
            return Self { filter, for_milky_way: night(frame), ..Self::FIXED };
        }
        // The eye follows three quarters of the fading, and stops short of totality, where the air a few kilometres
        // away is still in sunlight.
        const FOLLOWED_DOWN_TO: f64 = 3.0 * TOTALITY_LIGHT;
        let in_air = 1.0 - frame.camera.in_space();
        let darkness = (-interpolate(ADAPTATION, elevation)).exp2();
        // The eye opens no further than leaves a moonlit night looking like night.
        let to_moon = frame.ephemeris.moon_km.normalize();
        let risen = (0.2 + 2.0 * to_moon.dot(frame.camera.eye.normalize())).clamp(0.0, 1.0);
        let moon = risen * moon_share(frame).sqrt();
        let moonlit = moon * FULL_MOON / SEEN_FULL_MOON;
        let for_eclipse = FOLLOWED_DOWN_TO.lerp(1.0, sunlight).powf(-0.75 * in_air);
        // Stars come out sooner than the eye opens, and moonlight veils them.
        let stars_in_air = (for_eclipse.powf(1.5) / (darkness + 4.0 * moonlit) / DARK_ADAPTED).powf(0.65);
        // Beside a great sunlit Earth few show.
        let stars_in_space = 1.0 - 0.9 * (1.0 - night(frame)) / frame.camera.eye.length();
        // The Milky Way comes out through astronomical twilight, and a gibbous Moon drowns it.
        let milky_way_in_air =
            f64::inverse_lerp(-12.0, -18.0, elevation).clamp(0.0, 1.0) * (1.0 - moon / 0.55).max(0.0);
        Self {
            for_dusk: (darkness + moonlit).recip().powf(in_air)
                * (interpolate(IN_SPACE, elevation) * (1.0 - in_air)).exp2(),
            for_eclipse,
            filter,
            through_filter: (filter * interpolate(SOLAR_FILTER, elevation).lerp(-1.0, 1.0 - in_air)).exp2(),
            for_stars: stars_in_air.powf(in_air) * stars_in_space.powf(1.0 - in_air),
            for_milky_way: night(frame).lerp(milky_way_in_air, in_air),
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

/// The Moon's light as a share of a full one's, where its layer is on.
pub(super) fn moon_share(frame: &Frame) -> f64 {
    let is_on = frame.layers.has(Layer::Moon) && frame.scene.sun_model() == SunModel::Precise;
    if is_on { frame.ephemeris.moonlight() / FULL_MOON } else { 0.0 }
}

/// The Moon's light on ground that faces it, as a share of the Sun's. It is true in linear light and in the lower air,
/// and otherwise as an eye that has opened for the night would have it.
pub(super) fn moonlight(frame: &Frame, exposure: Exposure, linear: bool) -> f64 {
    let share = moon_share(frame);
    let adapted = FULL_MOON * share * exposure.adaptation();
    // Less the glimmer of an eclipsed Moon, by which no eye sees the ground.
    let shown = SHOWN_FULL_MOON * (share - 2e-4).max(0.0).sqrt() * (1.0 - frame.scene.ambient());
    if linear { adapted } else { adapted.lerp(shown, frame.camera.in_space()) }
}

/// What the Moon's map is multiplied by. In linear light it is true, and falls with the phase as Allen's law does.
pub(super) fn moon_gain(frame: &Frame, heavens: &Heavens, linear: bool) -> f64 {
    const AT_FULL: f64 = 0.87;
    let exposure = heavens.exposure;
    if linear {
        let phase = (frame.ephemeris.moon_km - frame.ephemeris.sun_km).angle_between(heavens.moon.direction);
        return AT_FULL * (-0.91 * phase).exp() * exposure.adaptation();
    }
    // An eye that has opened for the night still sees the Moon's markings, unless the Moon is too small to show them.
    let greatest = 3.4 + 8.0 * moon_glow(frame, exposure);
    (0.8 * exposure.for_dusk).min(greatest) * exposure.for_eclipse * TOTALITY_LIGHT.lerp(1.0, heavens.sunlight)
}

/// From 0 to 1: how strongly the Moon glows. It does so in a dark sky, in a field too wide to show its markings.
pub(super) fn moon_glow(frame: &Frame, exposure: Exposure) -> f64 {
    let wide = match frame.camera.lens {
        Lens::Sky(Projection::Perspective) => 1.0 - narrowness(frame),
        Lens::Sky(_) => 1.0,
        _ => 0.0,
    };
    let dark = f64::inverse_lerp(4.0, 12.0, exposure.for_dusk.log2()).clamp(0.0, 1.0);
    wide * dark * moon_share(frame).sqrt()
}

/// From 0 to 1: how far the sky and the ground are seen with the eye's rods, which tell no colours apart.
pub(super) fn night_vision(frame: &Frame, exposure: Exposure) -> DVec2 {
    let share = |from, to, gain: f64| f64::inverse_lerp(from, to, gain.log2()).clamp(0.0, 1.0);
    let ground = share(6.0, 14.0, exposure.for_dusk).max(share(2.0, 6.5, exposure.for_eclipse));
    // Lamps are bright enough to keep their colour.
    dvec2(share(11.0, 15.0, exposure.for_dusk), ground) * (1.0 - lamp_gain(frame))
}

/// From 0 to 1: how well the Milky Way shows. Beside the globe it does so only if little sunlit ground is in view.
pub(super) fn milky_way(frame: &Frame, exposure: Exposure) -> f64 {
    /// The share of the frame in sunlight that drowns it.
    const DROWNED_BY: f64 = 0.06;
    let (camera, size) = (&frame.camera, frame.scene.size);
    if !frame.layers.has(Layer::MilkyWay) || !sees_space(frame) {
        return 0.0;
    }
    let Lens::Globe { distance } = camera.lens else { return exposure.for_milky_way };
    let globe = PI * camera.scale.element_product() / (f64::from(size.width) * f64::from(size.height));
    let sine_of_cap = (1.0 - distance.powi(-2)).sqrt();
    let lit = (0.5 + 0.5 * frame.to_sun.dot(camera.eye.normalize()) / sine_of_cap).clamp(0.0, 1.0);
    (1.0 - globe.min(1.0) * lit / DROWNED_BY).max(0.0)
}

/// The radiance of the air's own glow, straight through it. In linear light it is true, and gives a moonless night's
/// thousandth of a lux. An eye sees it as blue from the ground, and a camera as green from orbit, by night.
pub(super) fn airglow(frame: &Frame, exposure: Exposure, linear: bool) -> DVec3 {
    if linear {
        return dvec3(4.6e-9, 5.2e-9, 3.4e-9) * exposure.adaptation();
    }
    let from_ground = dvec3(0.9e-8, 1.5e-8, 3.1e-8) * exposure.adaptation();
    from_ground.lerp(dvec3(4e-4, 8e-4, 3.5e-4) * night(frame), frame.camera.in_space())
}

/// From 0 while the Sun is above the camera's horizon to 1 once the last of dusk has left it.
fn night(Frame { camera, to_sun, .. }: &Frame) -> f64 {
    let elevation = to_sun.dot(camera.eye.normalize_or_zero()).clamp(-1.0, 1.0).asin().to_degrees();
    (-(elevation + camera.horizon().dip_deg()) / 10.0).clamp(0.0, 1.0)
}

/// What the clouds' opacity is multiplied by. Unless they are asked for, the sky view has them only from above.
pub(super) fn cloud_share(Frame { scene, .. }: &Frame) -> f64 {
    let is_whole = scene.view() != View::Sky || scene.show.has(Layer::Clouds);
    if is_whole { 1.0 } else { f64::inverse_lerp(6.0, 10.0, scene.altitude).clamp(0.0, 1.0) }
}

/// What lamps are multiplied by. From low down, one texel of them would fill the view.
pub(super) fn lamp_gain(frame: &Frame) -> f64 {
    frame.camera.in_space().sqrt()
}

/// From 0 to 1: how narrow a perspective view is.
fn narrowness(frame: &Frame) -> f64 {
    f64::inverse_lerp(FILTERED_FOV[1].ln(), FILTERED_FOV[0].ln(), frame.scene.fov.ln()).clamp(0.0, 1.0)
}

/// From 0 to 1: how narrow the view is, if the Sun is in it.
fn closeness(frame: &Frame, sun: Disc) -> f64 {
    if frame.camera.lens != Lens::Sky(Projection::Perspective) || !frame.layers.has(Layer::Sun) {
        return 0.0;
    }
    let field = half_diagonal(frame, 1.0);
    let past_corner = sun.direction.angle_between(frame.camera.earth_from_camera.x_axis) - field - sun.sine_radius;
    narrowness(frame) * (1.0 - past_corner / (0.5 * field)).clamp(0.0, 1.0)
}

fn interpolate(table: &[(f64, f64)], x: f64) -> f64 {
    let after = table.partition_point(|(at, _)| *at <= x).clamp(1, table.len() - 1);
    let ((low, from), (high, to)) = (table[after - 1], table[after]);
    x.clamp(low, high).remap(low, high, from, to)
}
