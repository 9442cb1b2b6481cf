//! Drawing a [`Frame`] with wgpu. The window, the files and the tests all go through [`Renderer::draw`].

mod bindings;
mod exposure;
mod gpu;
mod heavens;
mod inputs;
mod overlay;
mod passes;
mod reference;
mod region;
mod shaders;
mod specialise;
mod stars;
mod stopwatch;
mod tables;
mod target;
#[cfg(test)]
mod tests;
mod uniforms;

pub use gpu::Gpu;
pub use inputs::{Loaded, Request};
pub(crate) use overlay::system_fonts;
pub(crate) use target::Readback;
pub use target::{Target, Tile};

use crate::{
    Result,
    media::Disk,
    scene::{Frame, Layer, Pipeline, Size, View},
};
use bindings::Bindings;
use heavens::Heavens;
use inputs::Contents;
use overlay::Overlay;
use passes::{Passes, paint};
use rayon::prelude::*;
use region::Region;
use shaders::{Pass, Variant};
use stopwatch::Stopwatch;
use uniforms::{Air, Uniforms};
use wgpu::BindingResource::TextureView;

/// As in `scattering.wgsl`.
const HAZE_SIZE: Size = Size { width: 64, height: 64 };
/// As in `raster.wgsl`.
const OUTLINE_SIDES: u32 = 32;

/// Draws frames on one device, keeping their maps and pipelines for the next.
pub struct Renderer {
    gpu: Gpu,
    air: Air,
    bindings: Bindings,
    installed: Vec<Request>,
    passes: Passes,
    overlay: Overlay,
    warnings: Vec<String>,
    haze: wgpu::TextureView,
    /// What the haze table was last made for.
    hazed: Option<(Uniforms, Variant)>,
    /// The path tracer's running totals.
    sums: Option<wgpu::Buffer>,
    stopwatch: Stopwatch,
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
            overlay: Overlay::default(),
            warnings: Vec::new(),
            haze: target::texture(gpu, HAZE_SIZE, 1, gpu.table_format(), wgpu::TextureUsages::STORAGE_BINDING)
                .create_view(&Default::default()),
            hazed: None,
            sums: None,
            stopwatch: Stopwatch::default(),
        }
    }

    /// Opens an adapter as [`Gpu::open`] does while the frame's files load, and builds its pipelines while they upload.
    pub fn open(adapter: Option<&str>, frame: &Frame) -> Result<Self> {
        let requests = Request::all(frame);
        let (sender, loaded) = std::sync::mpsc::channel();
        for request in requests {
            let sender = sender.clone();
            rayon::spawn_fifo(move || _ = sender.send(request.load(&Disk)));
        }
        drop(sender);
        let mut renderer = Self::new(&Gpu::open(adapter)?);
        let (mut passes, shading) = (renderer.passes.clone(), renderer.shading_pass(frame));
        std::thread::scope(|scope| {
            // A failure to build shows again when the frame is drawn.
            scope.spawn(|| passes.build_ahead(frame, shading));
            loaded.into_iter().try_for_each(|loaded| renderer.install(loaded?))
        })?;
        Ok(Self { passes, ..renderer })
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
            Contents::Annotations(mut annotations) => {
                self.warnings = std::mem::take(&mut annotations.warnings);
                self.overlay.install(annotations);
            }
        }
        self.installed.push(request);
        Ok(())
    }

    /// What could not be honoured in the installed files, each with its file and line. Each is given once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Loads and installs whatever is [missing](Self::missing).
    pub fn prepare(&mut self, frame: &Frame) -> Result<()> {
        let loaded: Vec<Loaded> =
            self.missing(frame).par_iter().map(|request| request.load(&Disk)).collect::<Result<_>>()?;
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
        let variant = Variant::new(frame, &heavens, target.is_linear());
        let uniforms = Uniforms { sample: step, ..Uniforms::new(frame, &heavens, self.air) };
        let view = Region::of_view(frame, tile);
        let discs: Vec<_> = Region::of_discs(frame, &heavens, tile).filter(|region| !region.is_empty()).collect();
        if frame.scene.pipeline == Pipeline::Reference {
            let region = if discs.is_empty() { view } else { Region::whole(tile) };
            self.trace(&region, uniforms.within(tile, &region), variant, target)?;
        } else {
            self.bindings.write(&uniforms.within(tile, &view));
            let mut encoder = self.gpu.encoder();
            self.stopwatch.mark(&mut encoder, "start");
            if frame.layers.has(Layer::Atmosphere) {
                self.update_haze(&mut encoder, uniforms, variant.plain(false))?;
            }
            self.shade(encoder, frame, &view, variant.without_discs(), target, true)?;
            for region in discs {
                self.bindings.write(&uniforms.within(tile, &region));
                self.shade(self.gpu.encoder(), frame, &region, variant, target, false)?;
            }
        }
        if frame.layers.has(Layer::Stars) {
            self.draw_stars(
                &stars::corners(frame, &heavens, tile, variant.linear),
                variant.plain(variant.linear),
                target,
            )?;
        }
        self.overlay.draw(&self.gpu, frame, tile, target)?;
        self.gpu.check()
    }

    /// Draws a real-time frame, and returns the device's milliseconds for each of its passes.
    pub fn time_passes(&mut self, frame: &Frame, target: &Target) -> Result<Vec<(&'static str, f64)>> {
        (self.stopwatch, self.hazed) = (Stopwatch::start(&self.gpu)?, None);
        let drawn = self.draw_step(frame, Tile::whole(target.size()), target, 0);
        drawn.and(std::mem::take(&mut self.stopwatch).read(&self.gpu))
    }

    /// Makes the haze table, unless another tile of the same frame has.
    fn update_haze(&mut self, encoder: &mut wgpu::CommandEncoder, uniforms: Uniforms, variant: Variant) -> Result<()> {
        let key = Some((uniforms, variant));
        if std::mem::replace(&mut self.hazed, key) != key {
            self.bindings.require_tables();
            let columns = if variant.view == View::Map { 1 } else { HAZE_SIZE.width };
            let haze = self.passes.compute(Pass::Haze, variant)?;
            haze.dispatch(encoder, &self.bindings.group(), vec![TextureView(&self.haze)], [columns, HAZE_SIZE.height]);
            self.stopwatch.mark(encoder, "haze");
        }
        Ok(())
    }

    /// Submits the shading of a region, by one of the two real-time pipelines.
    fn shade(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        frame: &Frame,
        region: &Region,
        variant: Variant,
        target: &Target,
        clear: bool,
    ) -> Result<()> {
        let is_compute = self.shading_pass(frame) == Pass::Compute;
        let (shared, haze) = (self.bindings.group(), TextureView(&self.haze));
        let mut pass = paint(&mut encoder, target, clear);
        if !region.is_empty() && !is_compute {
            self.passes.raster(Pass::Raster, variant)?.bind(&mut pass, &shared, vec![haze.clone()]);
            pass.set_scissor_rect(region.first[0], region.first[1], region.size[0], region.size[1]);
            pass.draw(0..OUTLINE_SIDES, 0..1);
        }
        drop(pass);
        if !region.is_empty() && is_compute {
            let compute = self.passes.compute(Pass::Compute, variant)?;
            compute.dispatch(&mut encoder, &shared, vec![haze, TextureView(&target.view)], region.size);
        }
        self.stopwatch.mark(&mut encoder, "shade");
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn shading_pass(&self, frame: &Frame) -> Pass {
        match frame.scene.pipeline {
            Pipeline::Reference => Pass::Reference,
            Pipeline::Compute => Pass::Compute,
            Pipeline::Auto if self.gpu.prefers_compute() => Pass::Compute,
            Pipeline::Auto | Pipeline::Raster => Pass::Raster,
        }
    }
}
