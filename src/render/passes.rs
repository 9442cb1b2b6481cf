//! The pipelines that shade a frame, each built when its variant is first drawn.

use super::{
    Gpu, Target,
    bindings::{self, TEXTURE, buffer_type, output_type},
    shaders::{Pass, Variant},
};
use std::collections::HashMap;
use wgpu::{BindingResource, ShaderStages};

/// The side of every compute pass's workgroup.
pub(super) const WORKGROUP: u32 = 8;

pub(super) struct Passes {
    gpu: Gpu,
    shared_layout: wgpu::BindGroupLayout,
    /// By pass, and by whether the target is linear.
    programs: HashMap<(Pass, bool), Program>,
    compute: HashMap<(Pass, Variant), wgpu::ComputePipeline>,
    raster: HashMap<Variant, wgpu::RenderPipeline>,
}

/// A pass's shader, with the layout of its own bindings and of all of them.
#[derive(Clone)]
struct Program {
    module: wgpu::ShaderModule,
    own_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
}

/// A pipeline, and the group of its own bindings.
pub(super) struct Bound<P>(pub P, pub wgpu::BindGroup);

impl Passes {
    pub fn new(gpu: &Gpu, shared_layout: &wgpu::BindGroupLayout) -> Self {
        let (gpu, shared_layout) = (gpu.clone(), shared_layout.clone());
        Self { gpu, shared_layout, programs: HashMap::new(), compute: HashMap::new(), raster: HashMap::new() }
    }

    fn program(&mut self, pass: Pass, linear: bool) -> Program {
        let build = || {
            let picture = output_type(Target::format(linear));
            let sums = buffer_type(wgpu::BufferBindingType::Storage { read_only: false });
            let own_layout = match pass {
                Pass::Raster => bindings::layout(&self.gpu, ShaderStages::FRAGMENT, &[TEXTURE]),
                Pass::Compute => bindings::layout(&self.gpu, ShaderStages::COMPUTE, &[TEXTURE, picture]),
                Pass::Reference => bindings::layout(&self.gpu, ShaderStages::COMPUTE, &[sums, picture]),
                _ => bindings::layout(&self.gpu, ShaderStages::COMPUTE, &[output_type(Target::format(true))]),
            };
            let bind_group_layouts = &[Some(&self.shared_layout), Some(&own_layout)];
            let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
            let layout = self.gpu.device.create_pipeline_layout(&descriptor);
            Program { module: pass.module(&self.gpu, linear), own_layout, layout }
        };
        self.programs.entry((pass, linear)).or_insert_with(build).clone()
    }

    pub fn compute(&mut self, pass: Pass, variant: Variant, own: Vec<BindingResource>) -> Bound<wgpu::ComputePipeline> {
        let program = self.program(pass, variant.linear);
        let pipeline = self.compute.entry((pass, variant)).or_insert_with(|| {
            variant.compile(|compilation_options| {
                self.gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: None,
                    layout: Some(&program.layout),
                    module: &program.module,
                    entry_point: pass.entry_point(),
                    compilation_options,
                    cache: None,
                })
            })
        });
        Bound(pipeline.clone(), bindings::group(&self.gpu, &program.own_layout, own))
    }

    pub fn raster(&mut self, variant: Variant, own: Vec<BindingResource>) -> Bound<wgpu::RenderPipeline> {
        let program = self.program(Pass::Raster, variant.linear);
        let target = Target::format(variant.linear).into();
        let pipeline = self.raster.entry(variant).or_insert_with(|| {
            variant.compile(|options| {
                render_pipeline(&self.gpu, &program.module, Some(&program.layout), options, None, target)
            })
        });
        Bound(pipeline.clone(), bindings::group(&self.gpu, &program.own_layout, own))
    }
}

impl Bound<wgpu::ComputePipeline> {
    /// Runs the pass once for each of `size` texels.
    pub fn dispatch(&self, encoder: &mut wgpu::CommandEncoder, shared: &wgpu::BindGroup, [width, height]: [u32; 2]) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, shared, &[]);
        pass.set_bind_group(1, &self.1, &[]);
        pass.dispatch_workgroups(width.div_ceil(WORKGROUP), height.div_ceil(WORKGROUP), 1);
    }
}

/// Triangles from a vertex buffer or, with none, a strip that the vertex shader makes.
pub(super) fn render_pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: Option<&wgpu::PipelineLayout>,
    options: wgpu::PipelineCompilationOptions,
    vertices: Option<wgpu::VertexBufferLayout>,
    target: wgpu::ColorTargetState,
) -> wgpu::RenderPipeline {
    use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
    let topology = if vertices.is_some() { TriangleList } else { TriangleStrip };
    let buffers: Vec<_> = vertices.into_iter().map(Some).collect();
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: options.clone(),
            buffers: &buffers,
        },
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: options,
            targets: &[Some(target)],
        }),
        multiview_mask: None,
        cache: None,
    })
}

/// Begins to draw on a target, after clearing it to black if asked.
pub(super) fn paint<'a>(encoder: &'a mut wgpu::CommandEncoder, target: &Target, clear: bool) -> wgpu::RenderPass<'a> {
    let load = if clear { wgpu::LoadOp::Clear(wgpu::Color::BLACK) } else { wgpu::LoadOp::Load };
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment =
        wgpu::RenderPassColorAttachment { view: &target.view, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
}
