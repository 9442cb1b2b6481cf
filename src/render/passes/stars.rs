//! Catalogue stars, placed and coloured here and drawn by `stars.wgsl`.

use super::{Pass, Plan, Shot};
use crate::{
    render::{
        Tile,
        exposure::night,
        heavens::Heavens,
        program::{COMMON, PIXEL, Program, Recipe, Stages, wgsl},
        recorder::Recorder,
        variant::Variant,
    },
    scene::{Frame, Layer, Lens, View},
    world::{EARTH_RADIUS_KM, LatLon, air::RAYLEIGH_SCALE_KM, black_body},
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

const SPOTS: &str = concat!(wgsl!("scene/quads"), include_str!("stars.wgsl"));
const QUADS: Stages =
    Stages::quads::<Spot>(&wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3], blend);

static STARS: Program = Program {
    label: "stars",
    source: &[COMMON, SPOTS, "fn open_sky(direction: vec3f) -> f32 { return 1.0; }"],
    bindings: &[],
    stages: QUADS,
};

static PAST_CLOUDS: Program = Program {
    label: "stars past clouds",
    source: &[COMMON, PIXEL, SPOTS, include_str!("stars_past_clouds.wgsl")],
    bindings: &[],
    stages: QUADS,
};

/// A star as it is drawn.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Spot {
    /// The centre in the frame's pixels, then the standard deviation.
    shape: [f32; 3],
    light: [f32; 3],
    /// In the world frame.
    direction: [f32; 3],
}

pub(super) struct Stars;

impl Pass for Stars {
    fn name(&self) -> &'static str {
        STARS.label
    }

    fn recipes(&self, plan: &Plan) -> Vec<Recipe> {
        let recipe = match plan.variant.view {
            View::Sky if plan.variant.has(Layer::Clouds) => plan.recipe(&PAST_CLOUDS, plan.variant.of_surfaces()),
            _ => plan.recipe(&STARS, plan.variant.of_target()),
        };
        plan.frame.layers.has(Layer::Stars).then_some(recipe).into_iter().collect()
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
        Lens::Globe { .. } => {
            let eye = frame.camera.eye;
            let height_km = (eye.cross(direction).length() - 1.0) * EARTH_RADIUS_KM;
            (direction, DVec3::splat(if eye.dot(direction) > 0.0 { 1.0 } else { (height_km / 40.0).clamp(0.0, 1.0) }))
        }
        _ => {
            let (horizon, has_air) = (frame.camera.horizon(), frame.layers.has(Layer::Atmosphere));
            let is_up = |direction, margin: f64| heavens.elevation(direction) + margin > -horizon.dip_deg();
            let seen = Some(direction).filter(|_| is_up(direction, 1.2))?;
            let seen = Some(if has_air { heavens.lift(seen) } else { seen }).filter(|seen| is_up(*seen, 0.0))?;
            let density = (-horizon.lowest_km(heavens.elevation(seen)) / RAYLEIGH_SCALE_KM).exp() * f64::from(has_air);
            let extra_air = density * (seen.dot(heavens.zenith).max(0.02).recip() - 1.0);
            let eye = (heavens.exposure.adaptation() / DARK_ADAPTED.powf(1.0 - frame.camera.in_space())).min(1.0);
            // Beside a great sunlit Earth few show.
            let eye = eye * (1.0 - 0.9 * frame.camera.in_space() * (1.0 - night(frame)) / frame.camera.eye.length());
            (seen, (dvec3(-0.1, -0.14, -0.2) * extra_air).exp() * if has_air { eye } else { 1.0 })
        }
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
        spots.push(Spot {
            shape,
            light: light.as_vec3().into(),
            direction: (frame.ephemeris.world_from_earth * direction).as_vec3().into(),
        });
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
