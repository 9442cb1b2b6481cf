//! What every pass reads: the uniforms, the maps and the air's tables. See `shaders/scene/bindings.wgsl`.

use super::{
    Gpu,
    maps::Maps,
    pieces::Atlases,
    program::{self, TEXTURE},
    tables::{Table, Tables},
    uniforms::Uniforms,
};
use crate::scene::{Size, View};
use wgpu::{AddressMode, BindingResource, BindingType};

/// Group 0 of every pipeline.
pub(super) struct Bindings {
    gpu: Gpu,
    pub layout: wgpu::BindGroupLayout,
    /// For the maps, and for them in the sky view. Its ground spans many mip levels, whose edges would show as bands.
    map_samplers: [wgpu::Sampler; 2],
    table_sampler: wgpu::Sampler,
    /// One black texel, in place of whatever is not loaded.
    blank: wgpu::TextureView,
    pub maps: Maps,
    pub pieces: Atlases,
    pub tables: Tables,
}

impl Bindings {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = |has_dynamic_offset| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let samplers = [BindingType::Sampler(wgpu::SamplerBindingType::Filtering); 2];
        let textures = [TEXTURE; Table::ALL.len() + Maps::TEXTURES + Atlases::TEXTURES];
        let types = [buffer(true)].into_iter().chain(samplers).chain(textures).chain([buffer(false)]);
        let sampler = |label, [address_mode_u, address_mode_v]: [AddressMode; 2], mipmap_filter| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some(label),
                address_mode_u,
                address_mode_v,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter,
                ..Default::default()
            })
        };
        // At a pole mirroring is the same as clamping, but makes lavapipe filter in floats and not in 8 bits.
        let round_the_earth = [AddressMode::Repeat, AddressMode::MirrorRepeat];
        let blank = gpu.texture(
            "blank",
            Size { width: 1, height: 1 },
            1,
            wgpu::TextureFormat::Rgba8Unorm,
            wgpu::TextureUsages::empty(),
        );
        Self {
            gpu: gpu.clone(),
            layout: program::layout(
                gpu,
                "frame",
                wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
                types,
            ),
            map_samplers: [gpu.profile.between_levels(), wgpu::MipmapFilterMode::Linear]
                .map(|between_levels| sampler("maps", round_the_earth, between_levels)),
            table_sampler: sampler("tables", [AddressMode::ClampToEdge; 2], wgpu::MipmapFilterMode::Nearest),
            blank: blank.create_view(&Default::default()),
            maps: Maps::default(),
            pieces: Atlases::new(gpu),
            tables: Default::default(),
        }
    }

    /// The group for a buffer that holds several [`Uniforms`], one of which a dynamic offset picks.
    pub fn group(&self, buffer: &wgpu::Buffer, view: View) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(size_of::<Uniforms>() as u64);
        let uniforms = BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
        let samplers =
            [&self.map_samplers[usize::from(view == View::Sky)], &self.table_sampler].map(BindingResource::Sampler);
        let views = self.tables.views.iter().map(Option::as_ref).chain(self.maps.views()).chain(self.pieces.views());
        let textures = views.map(|view| BindingResource::TextureView(view.unwrap_or(&self.blank)));
        let resources = [uniforms].into_iter().chain(samplers).chain(textures);
        program::group(&self.gpu, "frame", &self.layout, resources.chain([self.pieces.tables.as_entire_binding()]))
    }
}
