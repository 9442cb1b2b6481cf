//! Catalogue stars and the planets, placed and coloured here and drawn by `stars.wgsl`.

use super::{Pass, Plan, Shot};
use crate::{
    render::{
        Tile,
        heavens::{Heavens, STAR_DIMMING},
        program::{COMMON, PIXEL, Program, Recipe, Stages, wgsl},
        recorder::Recorder,
        variant::Variant,
    },
    scene::{Camera, Frame, Layer, Lens, View},
    world::{EARTH_RADIUS_KM, LatLon, Planet, air::RAYLEIGH_SCALE_KM, black_body},
};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3};
use std::{f64::consts::PI, sync::LazyLock};

const SUN_MAGNITUDE: f64 = -26.74;

/// A star or a planet.
#[derive(Clone, Copy)]
struct Star {
    direction: DVec3,
    /// Its light, where magnitude 0 is 1.
    flux: f64,
    kelvin: f64,
}

impl Star {
    fn new(direction: DVec3, magnitude: f64, color_index: f64) -> Self {
        // Ballesteros (2012) gives the temperature from B-V.
        let kelvin = 4600.0 * (1.0 / (0.92 * color_index + 1.7) + 1.0 / (0.92 * color_index + 0.62));
        Self { direction, flux: flux(magnitude), kelvin }
    }

    /// Earth-fixed, from the camera.
    fn planet(frame: &Frame, planet: Planet) -> Self {
        let color_index = match planet {
            Planet::Venus => 0.7,
            Planet::Jupiter => 0.83,
            Planet::Mercury => 0.93,
            Planet::Saturn => 1.04,
            Planet::Mars => 1.5,
        };
        let sight = frame.ephemeris.planet(planet);
        Self::new((sight.km - frame.eye_km()).normalize(), sight.magnitude, color_index)
    }
}

fn flux(magnitude: f64) -> f64 {
    10_f64.powf(-0.4 * magnitude)
}

/// In the ICRS.
static CATALOGUE: LazyLock<Vec<Star>> = LazyLock::new(|| {
    let star = |record: &[u8; 8]| {
        let [lon, lat, magnitude, b_v] =
            [0, 2, 4, 6].map(|at| f64::from(i16::from_le_bytes([record[at], record[at + 1]])));
        Star::new(LatLon { lat: lat / 180.0, lon: lon / 180.0 }.unit(), magnitude / 1000.0, b_v / 1000.0)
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
        let is_on = plan.frame.layers.has(Layer::Stars) || plan.frame.layers.has(Layer::Planets);
        is_on.then_some(recipe).into_iter().collect()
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
            let air_mass = density / seen.dot(heavens.zenith).max(0.02);
            (seen, (-STAR_DIMMING * air_mass).exp())
        }
    };
    let is_behind_moon = heavens.shows_moon && direction.distance(heavens.moon.direction) < heavens.moon.sine_radius;
    (!is_behind_moon).then_some((direction, share))
}

/// The stars and planets that are switched on, Earth-fixed.
fn sources(frame: &Frame) -> impl Iterator<Item = Star> {
    let stars = if frame.layers.has(Layer::Stars) { &CATALOGUE[..] } else { &[] };
    let planets = Planet::ALL.into_iter().filter(move |_| frame.layers.has(Layer::Planets));
    let stars =
        stars.iter().map(move |star| Star { direction: frame.ephemeris.earth_from_stars * star.direction, ..*star });
    stars.chain(planets.map(move |planet| Star::planet(frame, planet)))
}

/// A spot's standard deviation and peak on a screen. Stars span more brightness than one has, so they follow their
/// magnitudes at three quarters of the true rate, and the brightest grow.
fn as_shown(frame: &Frame, heavens: &Heavens, star: &Star) -> (f64, f64) {
    let size = frame.scene.size;
    let growth = (f64::from(size.width.min(size.height)) / 1080.0).sqrt();
    // Venus must not look larger than the Moon.
    const GREATEST: f64 = 10.0;
    let brightness = (3.0 * (star.flux * star.flux.sqrt()).sqrt() * heavens.exposure.for_stars).min(GREATEST * growth);
    let deviation = growth.max(1.0) * (0.5 + 0.12 * brightness.sqrt());
    (deviation, brightness * growth.min(1.0) * heavens.exposure.through_filter)
}

/// The same in true units, for a star that appears in this direction: its pixels add up to its light.
fn as_measured(camera: &Camera, star: &Star, direction: DVec3) -> Option<(f64, f64)> {
    const DEVIATION: f64 = 0.7;
    const STEP: f64 = 1e-6;
    /// The share of a Gaussian that `stars.wgsl` draws.
    const DRAWN: f64 = 0.935;
    let (centre, (across, up)) = (camera.project_direction(direction)?, direction.any_orthonormal_pair());
    let [across, up] = [across, up].map(|side| camera.project_direction((direction + STEP * side).normalize()));
    let pixels_per_steradian = (across? - centre).perp_dot(up? - centre).abs() / (STEP * STEP);
    // A radiance of 1 over π steradians is the Sun's light.
    let sum = star.flux / flux(SUN_MAGNITUDE) * PI * pixels_per_steradian;
    Some((DEVIATION, sum / (2.0 * PI * DEVIATION * DEVIATION * DRAWN)))
}

/// The spots that show in the tile.
fn spots(Plan { frame, heavens, variant, .. }: &Plan, tile: Tile) -> Vec<Spot> {
    let gain = frame.scene.exposure.exp2();
    let spot = |star: Star| {
        let (direction, share) = sighting(frame, heavens, star.direction)?;
        let centre = frame.camera.project_direction(direction)?;
        let (deviation, peak) = if variant.linear {
            as_measured(&frame.camera, &star, direction)?
        } else {
            Some(as_shown(frame, heavens, &star)).filter(|(_, peak)| peak * gain * share.x > 1e-3)?
        };
        let reach = 3.0 * deviation + 1.0;
        let is_in_tile = (centre - tile.origin()).cmpge(DVec2::splat(-reach)).all()
            && (centre - tile.origin()).cmple(tile.extent() + reach).all();
        is_in_tile.then(|| {
            let color = black_body(star.kelvin);
            // The eye sees little colour in a point of light.
            let color = if variant.linear { color / color.y } else { color.lerp(DVec3::ONE, 0.3) };
            Spot {
                shape: centre.extend(deviation).as_vec3().into(),
                light: (color * share * peak * gain).as_vec3().into(),
                direction: (frame.ephemeris.world_from_earth * direction).as_vec3().into(),
            }
        })
    };
    sources(frame).filter_map(spot).collect()
}

/// Encoded values do not add, so an sRGB target takes the brighter of the star and the sky behind it.
fn blend(variant: Variant) -> Option<wgpu::BlendState> {
    let operation = if variant.linear { wgpu::BlendOperation::Add } else { wgpu::BlendOperation::Max };
    let both =
        wgpu::BlendComponent { src_factor: wgpu::BlendFactor::One, dst_factor: wgpu::BlendFactor::One, operation };
    Some(wgpu::BlendState { color: both, alpha: both })
}
