//! Pipelines: how a pass declares one, and how it is built for a variant.

use super::{Gpu, Profile, variant::Variant};
use crate::Result;
use wgpu::{BindingResource, BindingType, ShaderStages, TextureFormat};

/// The side of every compute pass's workgroup.
pub(super) const WORKGROUP: u32 = 8;

/// The named files of `shaders/`, joined.
macro_rules! wgsl {
    ($($name:literal)*) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))),*)
    };
}
pub(super) use wgsl;

/// The air, the tables and the bindings.
pub(super) const COMMON: &str = wgsl!("lib/color" "lib/sphere" "lib/air" "lib/tables" "scene/bindings");
/// What a pixel sees, and how its light is stored.
pub(super) const PIXEL: &str = wgsl!("lib/eclipse" "scene/projection" "scene/slant" "scene/ray" "scene/maps" "scene/grain" "scene/seasons" "scene/surface" "scene/clouds"
    "scene/evenness" "scene/heavens" "scene/corona" "scene/output");
/// Marching through the air with the tables.
pub(super) const SCATTERING: &str = wgsl!("scene/scattering");
/// The light on the ground and the clouds, from the tables.
pub(super) const DAYLIGHT: &str = wgsl!("scene/daylight");

/// A pipeline as its pass declares it. Group 0 is the frame's [`Bindings`](super::bindings::Bindings).
pub(super) struct Program {
    /// No two programs have the same.
    pub label: &'static str,
    /// WGSL, in any order. The variant's constants are put before it.
    pub source: &'static [&'static str],
    /// Group 1, numbered in order.
    pub bindings: &'static [Binding],
    pub stages: Stages,
}

#[derive(Clone, Copy)]
pub(super) enum Binding {
    Texture,
    /// A texture of the recipe's format to write, whose type in WGSL is `Output`.
    Output,
    Storage {
        read_only: bool,
    },
}

pub(super) enum Stages {
    Compute,
    /// Triangle strips, from `vertex` and `fragment` or, if the software profile has its own, from those.
    Render {
        in_software: Option<[&'static str; 2]>,
        /// What varies from one instance to the next, or from one vertex to the next of separate triangles.
        instances: Option<wgpu::VertexBufferLayout<'static>>,
        blend: fn(Variant) -> Option<wgpu::BlendState>,
    },
}

impl Stages {
    /// A quad for each instance of `T`, whose fields are these attributes.
    pub const fn quads<T>(
        attributes: &'static [wgpu::VertexAttribute],
        blend: fn(Variant) -> Option<wgpu::BlendState>,
    ) -> Self {
        Self::of_buffer::<T>(wgpu::VertexStepMode::Instance, attributes, blend)
    }

    /// As [`quads`](Self::quads) or, with a `T` for each vertex, separate triangles.
    pub const fn of_buffer<T>(
        step_mode: wgpu::VertexStepMode,
        attributes: &'static [wgpu::VertexAttribute],
        blend: fn(Variant) -> Option<wgpu::BlendState>,
    ) -> Self {
        let layout = wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes };
        Self::Render { in_software: None, instances: Some(layout), blend }
    }
}

/// All that tells one pipeline from another.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub program: &'static Program,
    pub variant: Variant,
    /// Of the texture that it writes.
    pub format: TextureFormat,
}

impl Recipe {
    fn key(&self) -> (&'static str, Variant, TextureFormat) {
        (self.program.label, self.variant, self.format)
    }

    /// Whether its pipeline would draw nearly what the other's does.
    pub fn stands_in_for(&self, other: &Self) -> bool {
        self.program.label == other.program.label && self.format == other.format && self.variant.is_like(other.variant)
    }

    pub fn source(&self) -> String {
        let mut source = self.variant.constants();
        if self.program.bindings.iter().any(|binding| matches!(binding, Binding::Output)) {
            let format = format!("{:?}", self.format).to_lowercase();
            source += &format!("alias Output = texture_storage_2d<{format}, write>;\n");
        }
        source + &self.program.source.concat()
    }

    /// Compiles it, on any thread.
    pub fn build(&self, gpu: &Gpu, shared_layout: &wgpu::BindGroupLayout) -> Result<Pipeline> {
        let label = Some(self.program.label);
        let module = &self.module(gpu)?;
        let own_layout = self.own_layout(gpu);
        let bind_group_layouts = &[Some(shared_layout), Some(&own_layout)];
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts, ..Default::default() };
        let layout = Some(&gpu.device.create_pipeline_layout(&layout));
        let compilation_options = wgpu::PipelineCompilationOptions::default;
        let linked = match &self.program.stages {
            Stages::Compute => Linked::Compute(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout,
                module,
                entry_point: Some("main"),
                compilation_options: compilation_options(),
                cache: None,
            })),
            Stages::Render { in_software, instances, blend } => {
                let entry_points = in_software.filter(|_| gpu.profile == Profile::Software);
                let [vertex, fragment] = entry_points.unwrap_or(["vertex", "fragment"]).map(Some);
                let buffers: Vec<_> = instances.iter().cloned().map(Some).collect();
                let target = wgpu::ColorTargetState { blend: blend(self.variant), ..self.format.into() };
                Linked::Render(gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label,
                    layout,
                    vertex: wgpu::VertexState {
                        module,
                        entry_point: vertex,
                        compilation_options: compilation_options(),
                        buffers: &buffers,
                    },
                    primitive: wgpu::PrimitiveState {
                        topology: match instances.as_ref().map(|layout| layout.step_mode) {
                            Some(wgpu::VertexStepMode::Vertex) => wgpu::PrimitiveTopology::TriangleList,
                            _ => wgpu::PrimitiveTopology::TriangleStrip,
                        },
                        ..Default::default()
                    },
                    depth_stencil: None,
                    multisample: Default::default(),
                    fragment: Some(wgpu::FragmentState {
                        module,
                        entry_point: fragment,
                        compilation_options: compilation_options(),
                        targets: &[Some(target)],
                    }),
                    multiview_mask: None,
                    cache: None,
                }))
            }
        };
        gpu.check()?;
        Ok(Pipeline { label: self.program.label, linked, own_layout })
    }

    fn module(&self, gpu: &Gpu) -> Result<wgpu::ShaderModule> {
        let label = Some(self.program.label);
        let source = self.source();
        #[cfg(not(target_family = "wasm"))]
        if gpu.profile == Profile::Software {
            let module = super::specialise::without_dead_code(&source).map_err(crate::GpuError::Failed)?;
            let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
            // Counting each loop's turns, in case it never ends, would stop the driver from unrolling it.
            let checks =
                wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
            // SAFETY: the shaders are our own, and each of their loops has a fixed greatest count.
            return Ok(unsafe {
                gpu.device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label, source }, checks)
            });
        }
        Ok(gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        }))
    }

    fn own_layout(&self, gpu: &Gpu) -> wgpu::BindGroupLayout {
        let types = self.program.bindings.iter().map(|binding| match *binding {
            Binding::Texture => TEXTURE,
            Binding::Output => BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: self.format,
                view_dimension: wgpu::TextureViewDimension::D2,
            },
            Binding::Storage { read_only } => BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
        });
        let stages = match self.program.stages {
            Stages::Compute => ShaderStages::COMPUTE,
            Stages::Render { .. } => ShaderStages::FRAGMENT,
        };
        layout(gpu, self.program.label, stages, types)
    }
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

/// A recipe that has been built.
pub(super) struct Pipeline {
    pub label: &'static str,
    pub linked: Linked,
    pub own_layout: wgpu::BindGroupLayout,
}

pub(super) enum Linked {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

pub(super) const TEXTURE: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

/// A layout whose bindings are numbered in order.
pub(super) fn layout(
    gpu: &Gpu,
    label: &str,
    visibility: ShaderStages,
    types: impl IntoIterator<Item = BindingType>,
) -> wgpu::BindGroupLayout {
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

/// A group for such a layout.
pub(super) fn group<'a>(
    gpu: &Gpu,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
}
