//! The maps on the device. `shaders/scene/maps.wgsl` is all that reads them.

use super::{Gpu, uniforms::Uniforms};
use crate::{
    Result,
    media::{Image, MapKind, Mipmap},
    scene::Size,
};
use std::f32::consts::TAU;
use wgpu::TextureFormat;

/// Leans towards the sharper of two mip levels, because bilinear filtering has already softened each.
pub(super) const LEVEL_BIAS: f32 = -0.4;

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
    let size = Size { width: levels[0].width, height: levels[0].height };
    let texture = texture(gpu, &format!("{kind:?} map"), size, levels.len() as u32, levels[0].channels);
    let places = (0..).map(|mip_level| wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() });
    write(gpu, places.zip(levels))?;
    Ok(texture.create_view(&Default::default()))
}

/// A texture for images of one channel or four.
pub(super) fn texture(gpu: &Gpu, label: &str, size: Size, levels: u32, channels: usize) -> wgpu::Texture {
    let format = if channels == 1 { TextureFormat::R8Unorm } else { TextureFormat::Rgba8Unorm };
    gpu.texture(label, size, levels, format, wgpu::TextureUsages::COPY_DST)
}

/// Copies each image to its place.
pub(super) fn write<'a>(
    gpu: &Gpu,
    images: impl Iterator<Item = (wgpu::TexelCopyTextureInfo<'a>, Image)>,
) -> Result<()> {
    let mut in_flight = None;
    for (place, image) in images {
        let rows = gpu.profile.upload_bytes() / image.stride();
        for (y, band) in (0..).step_by(rows).zip(image.data.chunks(rows * image.stride())) {
            // The device takes one band while the next is staged.
            if y > 0
                && let Some(earlier) = in_flight.replace(gpu.queue.submit([]))
            {
                gpu.wait(Some(earlier))?;
            }
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { y: place.origin.y + y, ..place.origin },
                    ..place
                },
                band,
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(image.stride() as u32), ..Default::default() },
                wgpu::Extent3d {
                    width: image.width,
                    height: (band.len() / image.stride()) as u32,
                    depth_or_array_layers: 1,
                },
            );
        }
    }
    gpu.queue.submit([]);
    gpu.check()
}
