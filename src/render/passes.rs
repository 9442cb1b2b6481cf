//! The pipelines that shade a frame, each built when its variant is first drawn.

use super::{
    Gpu, Target,
    bindings::{self, TEXTURE, buffer_type, output_type},
    heavens::Heavens,
    shaders::{Pass, Variant},
    specialise::Parsed,
    stars,
};
use crate::{
    Error, Result,
    scene::{Frame, Layer},
};
use std::collections::{HashMap, hash_map::Entry};
use wgpu::{BindingResource, ShaderStages};

/// The side of every compute pass's workgroup.
pub(super) const WORKGROUP: u32 = 8;

/// A pipeline with the layout of its own bindings, which are group 1.
#[derive(Clone)]
pub(super) struct Program<P> {
    gpu: Gpu,
    pipeline: P,
    own_layout: wgpu::BindGroupLayout,
}

#[derive(Clone)]
pub(super) struct Passes {
    gpu: Gpu,
    shared_layout: wgpu::BindGroupLayout,
    compute: HashMap<(Pass, Variant), Program<wgpu::ComputePipeline>>,
    raster: HashMap<(Pass, Variant), Program<wgpu::RenderPipeline>>,
}

impl Passes {
    pub fn new(gpu: &Gpu, shared_layout: &wgpu::BindGroupLayout) -> Self {
        Self { gpu: gpu.clone(), shared_layout: shared_layout.clone(), compute: HashMap::new(), raster: HashMap::new() }
    }

    /// Builds the pipelines that a frame in sRGB will need, with this pass to shade it.
    pub fn build_ahead(&mut self, frame: &Frame, shading: Pass) -> Result<()> {
        let variant = Variant::new(frame, &Heavens::new(frame), false);
        match shading {
            Pass::Raster => drop(self.raster(shading, variant.without_discs())?),
            Pass::Compute => drop(self.compute(shading, variant.without_discs())?),
            _ => return Ok(()),
        }
        if frame.layers.has(Layer::Atmosphere) {
            self.compute(Pass::Haze, variant.plain(false))?;
        }
        if frame.layers.has(Layer::Stars) {
            self.raster(Pass::Stars, variant.plain(false))?;
        }
        Ok(())
    }

    pub fn compute(&mut self, pass: Pass, variant: Variant) -> Result<Program<wgpu::ComputePipeline>> {
        build(&self.gpu, &self.shared_layout, self.compute.entry((pass, variant)), |module, layout| {
            self.gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(layout),
                module,
                entry_point: pass.entry_point(),
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }

    pub fn raster(&mut self, pass: Pass, variant: Variant) -> Result<Program<wgpu::RenderPipeline>> {
        let (vertices, blend) = (pass == Pass::Stars).then(|| (stars::CORNERS, stars::blend(variant.linear))).unzip();
        let target = wgpu::ColorTargetState { blend, ..Target::format(variant.linear).into() };
        build(&self.gpu, &self.shared_layout, self.raster.entry((pass, variant)), |module, layout| {
            render_pipeline(&self.gpu, module, Some(layout), Default::default(), vertices, target)
        })
    }
}

/// The program in a slot, which is built if the slot is empty.
fn build<P: Clone>(
    gpu: &Gpu,
    shared_layout: &wgpu::BindGroupLayout,
    slot: Entry<(Pass, Variant), Program<P>>,
    link: impl FnOnce(&wgpu::ShaderModule, &wgpu::PipelineLayout) -> P,
) -> Result<Program<P>> {
    let (pass, variant) = match &slot {
        Entry::Occupied(built) => return Ok(built.get().clone()),
        Entry::Vacant(empty) => *empty.key(),
    };
    let output = if pass == Pass::Haze { gpu.table_format() } else { Target::format(variant.linear) };
    let module = Parsed::new(&pass.source(output)).and_then(|parsed| parsed.specialise(&variant.constants()));
    let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module.map_err(Error::System)?));
    // Counting each loop's turns, in case it never ends, would stop drivers from unrolling it.
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: the shaders are our own, and each of their loops has a fixed greatest count.
    let module = unsafe {
        gpu.device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label: None, source }, checks)
    };

    let picture = output_type(output);
    let sums = buffer_type(wgpu::BufferBindingType::Storage { read_only: false });
    let own_layout = match pass {
        Pass::Raster => bindings::layout(gpu, ShaderStages::FRAGMENT, &[TEXTURE]),
        Pass::Stars => bindings::layout(gpu, ShaderStages::FRAGMENT, &[]),
        Pass::Compute => bindings::layout(gpu, ShaderStages::COMPUTE, &[TEXTURE, picture]),
        Pass::Reference => bindings::layout(gpu, ShaderStages::COMPUTE, &[sums, picture]),
        _ => bindings::layout(gpu, ShaderStages::COMPUTE, &[picture]),
    };
    let bind_group_layouts = &[Some(shared_layout), Some(&own_layout)];
    let layout =
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
    Ok(slot.or_insert(Program { gpu: gpu.clone(), pipeline: link(&module, &layout), own_layout }).clone())
}

impl Program<wgpu::ComputePipeline> {
    /// Runs the pass once for each of so many texels.
    pub fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        shared: &wgpu::BindGroup,
        own: Vec<BindingResource>,
        [width, height]: [u32; 2],
    ) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, shared, &[]);
        pass.set_bind_group(1, &bindings::group(&self.gpu, &self.own_layout, own), &[]);
        pass.dispatch_workgroups(width.div_ceil(WORKGROUP), height.div_ceil(WORKGROUP), 1);
    }
}

impl Program<wgpu::RenderPipeline> {
    /// Makes it the one that a pass draws with.
    pub fn bind(&self, pass: &mut wgpu::RenderPass, shared: &wgpu::BindGroup, own: Vec<BindingResource>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, shared, &[]);
        pass.set_bind_group(1, &bindings::group(&self.gpu, &self.own_layout, own), &[]);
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
