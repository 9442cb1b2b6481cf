//! Drawing a [`Frame`] with wgpu. The window, the files and the tests all go through [`Renderer::draw`].

mod bindings;
mod gpu;
mod heavens;
mod inputs;
mod passes;
mod shaders;
mod stars;
mod tables;
mod target;
#[cfg(test)]
mod tests;
mod uniforms;

pub use gpu::Gpu;
pub use inputs::{Loaded, Request};
pub(crate) use target::Readback;
pub use target::{Target, Tile};

use crate::{
    Result,
    scene::{Frame, Layer, Pipeline, Size, View},
};
use bindings::Bindings;
use heavens::Heavens;
use inputs::Contents;
use passes::{Bound, Passes, paint};
use rayon::prelude::*;
use shaders::{Pass, Variant};
use stars::Stars;
use uniforms::{Air, Region, Uniforms};
use wgpu::BindingResource::TextureView;

/// As in `scattering.wgsl`.
const HAZE_SIZE: Size = Size { width: 96, height: 64 };
/// As in `raster.wgsl`.
const OUTLINE_SIDES: u32 = 16;
/// The most paths in one submission: a few milliseconds on a small GPU, far inside any driver's watchdog.
const PATHS_PER_DISPATCH: u32 = 1 << 17;

/// Draws frames on one device, keeping their maps and pipelines for the next.
pub struct Renderer {
    gpu: Gpu,
    air: Air,
    bindings: Bindings,
    installed: Vec<Request>,
    passes: Passes,
    stars: Stars,
    haze: Target,
    /// What the haze table was last made for.
    hazed: Option<(Uniforms, Variant)>,
    /// The path tracer's running totals.
    sums: Option<wgpu::Buffer>,
}

impl Renderer {
    /// A renderer with nothing loaded or compiled yet.
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = Bindings::new(gpu);
        Self {
            gpu: gpu.clone(),
            air: Air::of_earth(),
            passes: Passes::new(gpu, &bindings.layout),
            bindings,
            installed: Vec::new(),
            stars: Stars::default(),
            haze: Target::new(gpu, HAZE_SIZE, true),
            hazed: None,
            sums: None,
        }
    }

    /// Opens an adapter as [`Gpu::open`] does while the frame's files load, and returns ready to draw it.
    pub fn open(adapter: Option<&str>, frame: &Frame) -> Result<Self> {
        let requests = Request::all(frame);
        let (sender, loaded) = std::sync::mpsc::channel();
        for request in requests {
            let sender = sender.clone();
            rayon::spawn_fifo(move || _ = sender.send(request.load()));
        }
        drop(sender);
        let mut renderer = Self::new(&Gpu::open(adapter)?);
        loaded.into_iter().try_for_each(|loaded| renderer.install(loaded?))?;
        Ok(renderer)
    }

    /// The device that it draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// What the frame needs that is not installed. Until it is, drawing makes do with what there is.
    pub fn missing(&self, frame: &Frame) -> Vec<Request> {
        Request::all(frame).into_iter().filter(|request| !self.installed.contains(request)).collect()
    }

    /// Puts something that was loaded to use.
    pub fn install(&mut self, Loaded { request, contents }: Loaded) -> Result<()> {
        self.installed.retain(|old| !request.replaces(old));
        match contents {
            Contents::Map(kind, map) => self.bindings.set_map(kind, map)?,
        }
        self.installed.push(request);
        Ok(())
    }

    /// Loads and installs whatever is [missing](Self::missing).
    pub fn prepare(&mut self, frame: &Frame) -> Result<()> {
        let loaded: Vec<Loaded> = self.missing(frame).par_iter().map(Request::load).collect::<Result<_>>()?;
        loaded.into_iter().try_for_each(|loaded| self.install(loaded))
    }

    /// Submits the work of drawing a tile into a target of its size.
    pub fn draw(&mut self, frame: &Frame, tile: Tile, target: &Target) -> Result<()> {
        (0..self.steps(frame)).try_for_each(|step| self.draw_step(frame, tile, target, step))
    }

    /// How many steps the frame takes: one, or for the path tracer one for each path through a pixel.
    pub fn steps(&self, frame: &Frame) -> u32 {
        if frame.scene.pipeline == Pipeline::Reference { frame.scene.samples } else { 1 }
    }

    /// One of the steps of [`draw`](Self::draw), in order from 0. Each leaves a whole picture, better than the last.
    pub fn draw_step(&mut self, frame: &Frame, tile: Tile, target: &Target, step: u32) -> Result<()> {
        self.gpu.check()?;
        let heavens = Heavens::new(frame);
        let region = Region::new(frame, &heavens, tile);
        let variant = Variant::new(frame, &heavens, target.is_linear());
        let uniforms = Uniforms { sample: step, ..Uniforms::new(frame, &heavens, self.air, tile, &region) };
        let pipeline = match frame.scene.pipeline {
            Pipeline::Auto => Pipeline::Raster,
            chosen => chosen,
        };
        let has_haze = pipeline != Pipeline::Reference && frame.layers.has(Layer::Atmosphere);
        if has_haze {
            self.bindings.require_tables();
        }
        let shared = self.bindings.group();
        let mut encoder = self.encoder();
        self.bindings.write(&uniforms);
        if has_haze {
            self.update_haze(&mut encoder, &shared, frame.scene.view(), uniforms, variant.for_haze());
        }

        if pipeline != Pipeline::Raster {
            paint(&mut encoder, target, true);
        }
        if pipeline == Pipeline::Compute {
            let own = vec![TextureView(&self.haze.view), TextureView(&target.view)];
            self.passes.compute(Pass::Compute, variant, own).dispatch(&mut encoder, &shared, region.size);
        } else if pipeline == Pipeline::Reference {
            self.gpu.wait(None)?;
            self.gpu.queue.submit([std::mem::replace(&mut encoder, self.encoder()).finish()]);
            self.trace(&shared, &region, uniforms, variant, target);
        }
        let mut pass = paint(&mut encoder, target, pipeline == Pipeline::Raster);
        if pipeline == Pipeline::Raster && !region.size.contains(&0) {
            let Bound(raster, own) = self.passes.raster(variant, vec![TextureView(&self.haze.view)]);
            pass.set_pipeline(&raster);
            pass.set_bind_group(0, &shared, &[]);
            pass.set_bind_group(1, &own, &[]);
            pass.set_scissor_rect(region.first[0], region.first[1], region.size[0], region.size[1]);
            pass.draw(0..OUTLINE_SIDES, 0..1);
        }
        if frame.layers.has(Layer::Stars) {
            self.stars.draw(&self.gpu, &mut pass, frame, &heavens, tile, target.is_linear());
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }

    fn encoder(&self) -> wgpu::CommandEncoder {
        self.gpu.device.create_command_encoder(&Default::default())
    }

    /// Makes the haze table, unless another tile of the same frame has.
    fn update_haze(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shared: &wgpu::BindGroup,
        view: View,
        uniforms: Uniforms,
        variant: Variant,
    ) {
        let key = Some((uniforms.without_tile(), variant));
        if std::mem::replace(&mut self.hazed, key) != key {
            let columns = if view == View::Map { 1 } else { HAZE_SIZE.width };
            let haze = self.passes.compute(Pass::Haze, variant, vec![TextureView(&self.haze.view)]);
            haze.dispatch(encoder, shared, [columns, HAZE_SIZE.height]);
        }
    }

    /// Adds one path to each pixel of the region, a few rows to a submission.
    fn trace(
        &mut self,
        shared: &wgpu::BindGroup,
        region: &Region,
        mut uniforms: Uniforms,
        variant: Variant,
        target: &Target,
    ) {
        let size = 16 * u64::from(target.size().width) * u64::from(target.size().height);
        let sums = self.sums.take().filter(|sums| sums.size() == size).unwrap_or_else(|| {
            let usage = wgpu::BufferUsages::STORAGE;
            self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        });
        let tracer =
            self.passes.compute(Pass::Reference, variant, vec![sums.as_entire_binding(), TextureView(&target.view)]);
        let [width, height] = region.size;
        // Whole workgroups, so that no pixel is traced twice.
        let rows = (PATHS_PER_DISPATCH / width.max(1)).max(1).next_multiple_of(passes::WORKGROUP);
        for row in (0..height).step_by(rows as usize) {
            uniforms.first_pixel[1] = (region.first[1] + row) as f32;
            self.bindings.write(&uniforms);
            let mut encoder = self.encoder();
            tracer.dispatch(&mut encoder, shared, [width, rows.min(height - row)]);
            self.gpu.queue.submit([encoder.finish()]);
        }
        self.sums = Some(sums);
    }
}
