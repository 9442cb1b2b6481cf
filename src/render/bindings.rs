//! What every pass reads: the uniform buffer, the maps and the air's tables. See `shaders/scene/bindings.wgsl`.

use super::{Gpu, tables::Table, target::texture, uniforms::Uniforms};
use crate::{
    Result,
    media::{MapKind, Mipmap},
    scene::Size,
};
use std::f32::consts::TAU;
use wgpu::{AddressMode, BindingResource, BindingType, TextureFormat, TextureUsages};

/// Uploads go in pieces of about this many bytes, which reuse two small staging buffers.
const UPLOAD_BYTES: usize = 2 << 20;
/// Leans towards the sharper of two mip levels, because bilinear filtering has already softened each.
const LEVEL_BIAS: f32 = -0.4;

pub(super) const TEXTURE: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

pub(super) fn buffer_type(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(super) fn output_type(format: TextureFormat) -> BindingType {
    let (access, view_dimension) = (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureViewDimension::D2);
    BindingType::StorageTexture { access, format, view_dimension }
}

/// A layout whose bindings are numbered in order.
pub(super) fn layout(gpu: &Gpu, stages: wgpu::ShaderStages, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility: stages, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// A group for such a layout.
pub(super) fn group(gpu: &Gpu, layout: &wgpu::BindGroupLayout, resources: Vec<BindingResource>) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub(super) struct Bindings {
    gpu: Gpu,
    pub layout: wgpu::BindGroupLayout,
    uniforms: wgpu::Buffer,
    samplers: [wgpu::Sampler; 2],
    /// One black texel, in place of whatever is not loaded.
    blank: wgpu::TextureView,
    /// In the order of [`MapKind`].
    maps: [Option<wgpu::TextureView>; 5],
    /// In the order of [`Table::ALL`].
    pub tables: [Option<wgpu::TextureView>; 4],
}

impl Bindings {
    pub fn new(gpu: &Gpu) -> Self {
        let mut types = vec![buffer_type(wgpu::BufferBindingType::Uniform)];
        types.extend([BindingType::Sampler(wgpu::SamplerBindingType::Filtering); 2].into_iter().chain([TEXTURE; 9]));
        let sampler = |[address_mode_u, address_mode_v]: [AddressMode; 2], mipmap_filter| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter,
                ..Default::default()
            })
        };
        // Blending two levels doubles the cost of a sample in software.
        let between_levels =
            if gpu.is_software() { wgpu::MipmapFilterMode::Nearest } else { wgpu::MipmapFilterMode::Linear };
        let blank = texture(gpu, Size { width: 1, height: 1 }, 1, TextureFormat::Rgba8Unorm, TextureUsages::empty());
        Self {
            gpu: gpu.clone(),
            layout: layout(gpu, wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE, &types),
            uniforms: gpu
                .buffer(size_of::<Uniforms>() as u64, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST),
            samplers: [
                // At a pole, mirroring is the same as clamping, but makes lavapipe filter in floats and not in 8 bits.
                sampler([AddressMode::Repeat, AddressMode::MirrorRepeat], between_levels),
                sampler([AddressMode::ClampToEdge; 2], wgpu::MipmapFilterMode::Nearest),
            ],
            blank: blank.create_view(&Default::default()),
            maps: Default::default(),
            tables: Default::default(),
        }
    }

    pub fn group(&self) -> wgpu::BindGroup {
        let mut resources = vec![self.uniforms.as_entire_binding()];
        resources.extend(self.samplers.iter().map(BindingResource::Sampler));
        let views = self.maps.iter().chain(&self.tables).map(|view| view.as_ref().unwrap_or(&self.blank));
        resources.extend(views.map(BindingResource::TextureView));
        group(&self.gpu, &self.layout, resources)
    }

    /// Completes the uniforms from the maps, and writes them for the next submission.
    pub fn write(&self, uniforms: &Uniforms) {
        let map = |kind: MapKind| self.maps[kind as usize].as_ref().unwrap_or(&self.blank).texture();
        let level = |kind| (map(kind).width() as f32 / TAU).log2() + LEVEL_BIAS;
        let uniforms = Uniforms {
            map_levels: [MapKind::Day, MapKind::Terrain, MapKind::Clouds, MapKind::Night].map(level),
            night_map_is_grey: f32::from(u8::from(map(MapKind::Night).format() == TextureFormat::R8Unorm)),
            ..*uniforms
        };
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
    }

    /// Uploads the air's tables, the first time that they are needed.
    pub fn require_tables(&mut self) {
        for (slot, table) in self.tables.iter_mut().zip(Table::ALL) {
            slot.get_or_insert_with(|| table.upload(&self.gpu));
        }
    }

    /// Uploads a map, less any levels that are too large for the device.
    pub fn set_map(&mut self, kind: MapKind, Mipmap(mut levels): Mipmap) -> Result<()> {
        let gpu = &self.gpu;
        let piece_bytes = if gpu.is_software() { UPLOAD_BYTES } else { 16 * UPLOAD_BYTES };
        let limit = gpu.device.limits().max_texture_dimension_2d;
        levels.retain(|level| level.width.max(level.height) <= limit);
        self.maps[kind as usize] = None;
        let format = if levels[0].channels == 1 { TextureFormat::R8Unorm } else { TextureFormat::Rgba8Unorm };
        let size = Size { width: levels[0].width, height: levels[0].height };
        let texture = texture(gpu, size, levels.len() as u32, format, TextureUsages::COPY_DST);
        let mut in_flight = None;
        for (mip_level, level) in (0..).zip(levels) {
            let rows = piece_bytes / level.stride();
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
        self.maps[kind as usize] = Some(texture.create_view(&Default::default()));
        gpu.check()
    }
}
