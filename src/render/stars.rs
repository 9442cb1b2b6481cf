//! Catalogue stars, placed and coloured here and drawn by `stars.wgsl`.

use super::{
    Renderer, Target, Tile,
    heavens::Heavens,
    passes::paint,
    shaders::{Pass, Variant},
};
use crate::{
    Result,
    scene::{Frame, Layer, Lens},
    world::{EARTH_RADIUS_KM, LatLon, black_body},
};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, dvec2, dvec3};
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
    include_bytes!("../../assets/stars.bin").as_chunks().0.iter().map(star).collect()
});

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Corner {
    clip: [f32; 2],
    spot: [f32; 3],
    light: [f32; 3],
}

pub(super) const CORNERS: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Corner>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x3, 2 => Float32x3],
};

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

/// Two triangles for each star that shows in the tile.
pub(super) fn corners(frame: &Frame, heavens: &Heavens, tile: Tile, linear: bool) -> Vec<Corner> {
    let size = frame.scene.size;
    let growth = (f64::from(size.width.min(size.height)) / 1080.0).sqrt();
    let gain = frame.scene.exposure.exp2() * growth.min(1.0);
    let mut corners = Vec::new();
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
            / if linear { heavens.exposure.adaptation() } else { 1.0 };
        corners.extend([(-1, -1), (1, -1), (-1, 1), (-1, 1), (1, -1), (1, 1)].map(|(x, y)| {
            let clip = 2.0 * (centre + dvec2(x.into(), y.into()) * reach) / tile.extent() - 1.0;
            let spot = centre.extend(deviation).as_vec3().into();
            Corner { clip: [clip.x as f32, -clip.y as f32], spot, light: light.as_vec3().into() }
        }));
    }
    corners
}

/// Encoded values do not add, so an sRGB target takes the brighter of the star and the sky behind it.
pub(super) fn blend(linear: bool) -> wgpu::BlendState {
    let operation = if linear { wgpu::BlendOperation::Add } else { wgpu::BlendOperation::Max };
    let both =
        wgpu::BlendComponent { src_factor: wgpu::BlendFactor::One, dst_factor: wgpu::BlendFactor::One, operation };
    wgpu::BlendState { color: both, alpha: both }
}

impl Renderer {
    pub(super) fn draw_stars(&mut self, corners: &[Corner], variant: Variant, target: &Target) -> Result<()> {
        if corners.is_empty() {
            return Ok(());
        }
        let buffer = self.gpu.buffer_of(bytemuck::cast_slice(corners), wgpu::BufferUsages::VERTEX);
        let mut encoder = self.gpu.encoder();
        let mut pass = paint(&mut encoder, target, false);
        self.passes.raster(Pass::Stars, variant)?.bind(&mut pass, &self.bindings.group(), Vec::new());
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..corners.len() as u32, 0..1);
        drop(pass);
        self.stopwatch.mark(&mut encoder, "stars");
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}
