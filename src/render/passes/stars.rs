//! Catalogue stars, placed and coloured here and drawn by `stars.wgsl`.

use super::{Pass, Plan, Shot};
use crate::{
    render::{
        Tile,
        heavens::Heavens,
        program::{COMMON, Program, Recipe, Stages, wgsl},
        recorder::Recorder,
        variant::Variant,
    },
    scene::{Frame, Layer, Lens},
    world::{EARTH_RADIUS_KM, LatLon, black_body},
};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, dvec3};
use std::sync::LazyLock;

/// The adaptation at which the sky view's stars are at their brightest.
const DARK_ADAPTED: f64 = 50_000.0;

struct Star {
    direction: DVec3,
    /// Stars span more brightness than a screen, so this follows the magnitude at three quarters of its true rate.
    brightness: f64,
    kelvin: f64,
}

static CATALOGUE: LazyLock<Vec<Star>> = LazyLock::new(|| {
    let star = |record: &[u8; 8]| {
        let [lon, lat, magnitude, b_v] =
            [0, 2, 4, 6].map(|at| f64::from(i16::from_le_bytes([record[at], record[at + 1]])));
        // Ballesteros (2012) gives the temperature from the colour index.
        let index = 0.92 * b_v / 1000.0;
        Star {
            direction: LatLon { lat: lat / 180.0, lon: lon / 180.0 }.unit(),
            brightness: 3.0 * 10_f64.powf(-0.3 * magnitude / 1000.0),
            kelvin: 4600.0 * (1.0 / (index + 1.7) + 1.0 / (index + 0.62)),
        }
    };
    include_bytes!("../../../assets/stars.bin").as_chunks().0.iter().map(star).collect()
});

static STARS: Program = Program {
    label: "stars",
    source: &[COMMON, wgsl!("scene/quads"), include_str!("stars.wgsl")],
    bindings: &[],
    stages: Stages::quads::<Spot>(&wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3], blend),
};

/// A star as it is drawn.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Spot {
    /// The centre in the frame's pixels, then the standard deviation.
    shape: [f32; 3],
    light: [f32; 3],
}

pub(super) struct Stars;

impl Pass for Stars {
    fn name(&self) -> &'static str {
        STARS.label
    }

    fn recipes(&self, plan: &Plan) -> Vec<Recipe> {
        plan.frame.layers.has(Layer::Stars).then(|| plan.recipe(&STARS, plan.variant.of_target())).into_iter().collect()
    }

    fn record(&mut self, recorder: &mut Recorder, plan: &Plan, shot: &Shot) {
        let spots = if shot.paints { spots(plan, shot.tile) } else { Vec::new() };
        if !spots.is_empty()
            && let Some(bound) = recorder.bind(&self.recipes(plan)[0], &shot.uniforms, Vec::new())
        {
            recorder.draw_quads(&bound, shot.target, &spots);
        }
    }
}

/// The share of a star's light that reaches the camera from this direction, and where it then appears.
fn sighting(frame: &Frame, heavens: &Heavens, direction: DVec3) -> Option<(DVec3, DVec3)> {
    let (direction, share) = match frame.camera.lens {
        Lens::Globe { distance } => {
            let eye = frame.camera.earth_from_camera.x_axis * distance;
            let height_km = (eye.cross(direction).length() - 1.0) * EARTH_RADIUS_KM;
            (direction, DVec3::splat(if eye.dot(direction) > 0.0 { 1.0 } else { (height_km / 40.0).clamp(0.0, 1.0) }))
        }
        _ if direction.dot(heavens.zenith) < -0.01 => return None,
        _ if frame.layers.has(Layer::Atmosphere) => {
            let lifted = heavens.lift(direction);
            let air_mass = 1.0 / lifted.dot(heavens.zenith).max(0.0);
            (
                lifted,
                (dvec3(-0.1, -0.14, -0.2) * (air_mass - 1.0)).exp()
                    * (heavens.exposure.adaptation() / DARK_ADAPTED).min(1.0),
            )
        }
        _ => (direction, DVec3::splat(f64::from(direction.dot(heavens.zenith) > 0.0))),
    };
    let is_behind_moon = heavens.shows_moon && direction.distance(heavens.moon.direction) < heavens.moon.sine_radius;
    (!is_behind_moon).then_some((direction, share))
}

/// The stars that show in the tile.
fn spots(Plan { frame, heavens, variant, .. }: &Plan, tile: Tile) -> Vec<Spot> {
    let size = frame.scene.size;
    let growth = (f64::from(size.width.min(size.height)) / 1080.0).sqrt();
    let gain = frame.scene.exposure.exp2() * growth.min(1.0);
    let mut spots = Vec::new();
    for star in CATALOGUE.iter() {
        let Some((direction, share)) = sighting(frame, heavens, frame.ephemeris.earth_from_stars * star.direction)
        else {
            continue;
        };
        let Some(centre) = frame.camera.project_direction(direction).map(|pixel| pixel - tile.origin()) else {
            continue;
        };
        let deviation = growth.max(1.0) * (0.5 + 0.12 * star.brightness.sqrt());
        let (reach, peak) = (3.0 * deviation + 1.0, share * star.brightness * gain);
        if peak.max_element() < 1e-3
            || centre.cmplt(DVec2::splat(-reach)).any()
            || centre.cmpgt(tile.extent() + reach).any()
        {
            continue;
        }
        // The eye sees little colour in a point of light.
        let light = black_body(star.kelvin).lerp(DVec3::ONE, 0.3) * peak
            / if variant.linear { heavens.exposure.adaptation() } else { 1.0 };
        let shape = (centre + tile.origin()).extend(deviation).as_vec3().into();
        spots.push(Spot { shape, light: light.as_vec3().into() });
    }
    spots
}

/// Encoded values do not add, so an sRGB target takes the brighter of the star and the sky behind it.
fn blend(variant: Variant) -> Option<wgpu::BlendState> {
    let operation = if variant.linear { wgpu::BlendOperation::Add } else { wgpu::BlendOperation::Max };
    let both =
        wgpu::BlendComponent { src_factor: wgpu::BlendFactor::One, dst_factor: wgpu::BlendFactor::One, operation };
    Some(wgpu::BlendState { color: both, alpha: both })
}
