//! The maps on the device. `shaders/scene/maps.wgsl` is all that reads them.

use super::{Gpu, uniforms::Uniforms};
use crate::{
    Result,
    media::{MapKind, Mipmap},
    scene::Size,
};
use std::f32::consts::TAU;
use wgpu::TextureFormat;

/// Leans towards the sharper of two mip levels, because bilinear filtering has already softened each.
const LEVEL_BIAS: f32 = -0.4;

/// In the order of [`MapKind`].
#[derive(Default)]
pub(super) struct Maps([Option<wgpu::TextureView>; Maps::TEXTURES]);

impl Maps {
    pub const TEXTURES: usize = 7;

    pub fn set(&mut self, kind: MapKind, map: wgpu::TextureView) {
        self.0[kind as usize] = Some(map);
    }

    pub fn views(&self) -> impl Iterator<Item = Option<&wgpu::TextureView>> {
        self.0.iter().map(Option::as_ref)
    }

    /// Fills in what depends on the maps that are loaded.
    pub fn describe(&self, uniforms: &mut Uniforms) {
        let map = |kind: MapKind| self.0[kind as usize].as_ref().map(wgpu::TextureView::texture);
        let level = |kind| (map(kind).map_or(1, wgpu::Texture::width) as f32 / TAU).log2() + LEVEL_BIAS;
        uniforms.map_levels = [MapKind::Day, MapKind::Terrain, MapKind::Clouds, MapKind::Night].map(level);
        let is_grey = map(MapKind::Night).is_some_and(|map| map.format() == TextureFormat::R8Unorm);
        uniforms.night_map_is_grey = is_grey.into();
    }
}

/// Puts a map on the device, less any levels that are too large for it.
pub(super) fn upload(gpu: &Gpu, kind: MapKind, Mipmap(mut levels): Mipmap) -> Result<wgpu::TextureView> {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    levels.retain(|level| level.width.max(level.height) <= limit);
    let format = if levels[0].channels == 1 { TextureFormat::R8Unorm } else { TextureFormat::Rgba8Unorm };
    let size = Size { width: levels[0].width, height: levels[0].height };
    let texture =
        gpu.texture(&format!("{kind:?} map"), size, levels.len() as u32, format, wgpu::TextureUsages::COPY_DST);
    let mut in_flight = None;
    for (mip_level, level) in (0..).zip(levels) {
        let rows = gpu.profile.upload_bytes() / level.stride();
        for (y, piece) in (0..).step_by(rows).zip(level.data.chunks(rows * level.stride())) {
            // The device takes one piece while the next is staged.
            if y > 0
                && let Some(earlier) = in_flight.replace(gpu.queue.submit([]))
            {
                gpu.wait(Some(earlier))?;
            }
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    mip_level,
                    origin: wgpu::Origin3d { x: 0, y, z: 0 },
                    ..texture.as_image_copy()
                },
                piece,
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(level.stride() as u32), ..Default::default() },
                wgpu::Extent3d {
                    width: level.width,
                    height: (piece.len() / level.stride()) as u32,
                    depth_or_array_layers: 1,
                },
            );
        }
    }
    gpu.queue.submit([]);
    gpu.check()?;
    Ok(texture.create_view(&Default::default()))
}
