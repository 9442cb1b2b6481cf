//! What a pass records with: the caller's encoder, the pipelines that are built, and the frame's uniforms.

use super::{
    Gpu, Target,
    bindings::Bindings,
    program::{self, Linked, Pipeline, Recipe, WORKGROUP},
    uniforms::Uniforms,
};
use crate::scene::View;
use wgpu::{BindingResource, BufferUsages};

/// How many versions of the uniforms share a buffer. A usual frame needs no more.
const SLOTS: u32 = 4;

/// The pipelines that are built, oldest first.
#[derive(Default)]
pub(super) struct Pipelines(pub Vec<(Recipe, Pipeline)>);

impl Pipelines {
    pub fn has(&self, recipe: &Recipe) -> bool {
        self.0.iter().any(|(built, _)| built == recipe)
    }

    /// The recipe's pipeline or, until that is built, the newest that can stand in for it.
    pub fn best_for(&self, recipe: &Recipe) -> Option<&Pipeline> {
        let exact = self.0.iter().find(|(built, _)| built == recipe);
        exact.or_else(|| self.0.iter().rfind(|(built, _)| built.stands_in_for(recipe))).map(|(_, pipeline)| pipeline)
    }
}

pub(super) struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub pipelines: &'a Pipelines,
    bindings: &'a Bindings,
    view: View,
    /// Each frame has a buffer of its own, so any number can be recorded before one is submitted.
    buffer: Option<(wgpu::Buffer, wgpu::BindGroup)>,
    slots_used: u32,
}

/// A pipeline with all that it reads.
pub(super) struct Bound<'a> {
    pipeline: &'a Pipeline,
    shared: wgpu::BindGroup,
    offset: u32,
    own: wgpu::BindGroup,
}

impl<'a> Recorder<'a> {
    pub fn new(
        gpu: &'a Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        pipelines: &'a Pipelines,
        bindings: &'a Bindings,
        view: View,
    ) -> Self {
        Self { gpu, encoder, pipelines, bindings, view, buffer: None, slots_used: 0 }
    }

    /// Gives a recipe its uniforms and its own resources, unless there is no pipeline for it yet.
    pub fn bind(&mut self, recipe: &Recipe, uniforms: &Uniforms, own: Vec<BindingResource>) -> Option<Bound<'a>> {
        let pipeline = self.pipelines.best_for(recipe)?;
        let alignment = self.gpu.device.limits().min_uniform_buffer_offset_alignment;
        let stride = (size_of::<Uniforms>() as u32).next_multiple_of(alignment);
        let slot = self.slots_used % SLOTS;
        self.slots_used += 1;
        self.buffer.take_if(|_| slot == 0);
        let (buffer, shared) = self.buffer.get_or_insert_with(|| {
            let buffer =
                self.gpu.buffer("uniforms", (SLOTS * stride).into(), BufferUsages::UNIFORM | BufferUsages::COPY_DST);
            let group = self.bindings.group(&buffer, self.view);
            (buffer, group)
        });
        self.gpu.queue.write_buffer(buffer, (slot * stride).into(), bytemuck::bytes_of(uniforms));
        let own = program::group(self.gpu, pipeline.label, &pipeline.own_layout, own);
        Some(Bound { pipeline, shared: shared.clone(), offset: slot * stride, own })
    }

    /// Runs a compute pipeline once for each of so many texels.
    pub fn dispatch(&mut self, bound: &Bound, [width, height]: [u32; 2]) {
        let Linked::Compute(pipeline) = &bound.pipeline.linked else {
            unreachable!("a render pipeline cannot be dispatched")
        };
        let descriptor = wgpu::ComputePassDescriptor { label: Some(bound.pipeline.label), timestamp_writes: None };
        let mut pass = self.encoder.begin_compute_pass(&descriptor);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bound.shared, &[bound.offset]);
        pass.set_bind_group(1, &bound.own, &[]);
        pass.dispatch_workgroups(width.div_ceil(WORKGROUP), height.div_ceil(WORKGROUP), 1);
    }

    /// Begins to draw on a target.
    pub fn begin(&mut self, label: &str, target: &Target, load: wgpu::LoadOp<wgpu::Color>) -> wgpu::RenderPass<'_> {
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let attachment =
            wgpu::RenderPassColorAttachment { view: &target.view, depth_slice: None, resolve_target: None, ops };
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
    }

    /// Draws a quad for each instance over what the target holds.
    pub fn draw_quads<T: bytemuck::Pod>(&mut self, bound: &Bound, target: &Target, instances: &[T]) {
        self.over(bound, target, instances).draw(0..4, 0..instances.len() as u32);
    }

    /// Draws a triangle for every three vertices over what the target holds.
    pub fn draw_triangles<T: bytemuck::Pod>(&mut self, bound: &Bound, target: &Target, vertices: &[T]) {
        self.over(bound, target, vertices).draw(0..vertices.len() as u32, 0..1);
    }

    fn over<T: bytemuck::Pod>(&mut self, bound: &Bound, target: &Target, items: &[T]) -> wgpu::RenderPass<'_> {
        let buffer = self.gpu.buffer_of(bound.pipeline.label, bytemuck::cast_slice(items), BufferUsages::VERTEX);
        let mut pass = self.begin(bound.pipeline.label, target, wgpu::LoadOp::Load);
        bound.set(&mut pass);
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass
    }
}

impl Bound<'_> {
    /// Makes it the render pipeline that a pass draws with.
    pub fn set(&self, pass: &mut wgpu::RenderPass) {
        let Linked::Render(pipeline) = &self.pipeline.linked else { unreachable!("a compute pipeline cannot draw") };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.shared, &[self.offset]);
        pass.set_bind_group(1, &self.own, &[]);
    }
}
