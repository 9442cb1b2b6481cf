//! Finding an adapter and opening its device.

use super::stopwatch::Stopwatch;
use crate::{Error, Result};
use pollster::block_on;
use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};
use wgpu::{Backends, DeviceType};
use winit::window::Window;

/// OpenGL is slow to start, so it is asked only when the others have nothing.
const BACKENDS: [Backends; 2] = [Backends::PRIMARY, Backends::GL];

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    /// The hardware or software that draws.
    pub adapter: wgpu::Adapter,
    /// Its device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    failure: Arc<OnceLock<String>>,
    loss: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the best adapter, or the best whose [description](Self::adapters) holds `name`, with no display.
    pub fn open(name: Option<&str>) -> Result<Self> {
        let found = BACKENDS.into_iter().find_map(|backends| best(&instance(backends, None), name, None));
        Self::with(found.ok_or_else(|| no_adapter(name))?)
    }

    /// As [`open`](Self::open), for an adapter that can draw to the window.
    pub fn open_for_window(window: Arc<Window>, name: Option<&str>) -> Result<(Self, wgpu::Surface<'static>)> {
        let found = BACKENDS.into_iter().find_map(|backends| {
            let instance = instance(backends, Some(window.clone()));
            let surface = instance.create_surface(window.clone()).ok()?;
            Some((best(&instance, name, Some(&surface))?, surface))
        });
        let (adapter, surface) = found.ok_or_else(|| no_adapter(name))?;
        Ok((Self::with(adapter)?, surface))
    }

    /// A description of each adapter that can run the shaders, best first.
    pub fn adapters() -> Result<Vec<String>> {
        let found = descriptions();
        if found.is_empty() { Err(no_adapter(None)) } else { Ok(found) }
    }

    fn with(adapter: wgpu::Adapter) -> Result<Self> {
        let limits = adapter.limits();
        Self::with_limits(adapter, limits)
    }

    /// Opens an adapter with the given limits in place of its own.
    pub fn with_limits(adapter: wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self> {
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & (Stopwatch::FEATURES | wgpu::Features::FLOAT32_FILTERABLE),
            required_limits,
            // Small blocks fit the holes that loading the maps leaves in the heap.
            memory_hints: wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..4 << 20 },
            ..Default::default()
        }))
        .map_err(|cause| Error::System(format!("cannot open {}: {cause}", describe(&adapter))))?;

        // Only the first failure is kept: the rest follow from it.
        let (failure, loss) = (Arc::new(OnceLock::new()), Arc::new(OnceLock::new()));
        let (on_error, on_loss) = (failure.clone(), loss.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "the adapter is out of memory; try a smaller --size or map".into(),
                other => format!("the adapter failed; try another with --adapter\n{other}"),
            });
        }));
        device.set_device_lost_callback(move |_, cause| {
            on_loss.get_or_init(|| format!("the graphics device was lost; try again, or another --adapter\n{cause}"));
        });
        Ok(Self { adapter, device, queue, failure, loss })
    }

    /// The adapter's name, back end and driver.
    pub fn description(&self) -> String {
        describe(&self.adapter)
    }

    /// Whether the processor does the drawing.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == DeviceType::Cpu
    }

    /// Whether `auto` is the compute pipeline. Raster is faster in software, but a data-centre card has few units for it.
    pub(super) fn prefers_compute(&self) -> bool {
        !self.is_software()
    }

    /// The format of the air's tables. In software, whole floats are much quicker to read than halves.
    pub(super) fn table_format(&self) -> wgpu::TextureFormat {
        let is_whole = self.is_software() && self.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE);
        if is_whole { wgpu::TextureFormat::Rgba32Float } else { wgpu::TextureFormat::Rgba16Float }
    }

    /// Fails if the device has: it was lost, ran out of memory or refused some work.
    pub fn check(&self) -> Result<()> {
        let Some(first) = self.loss.get().or(self.failure.get()) else { return Ok(()) };
        // A loss is reported only at the next poll, after the errors that it causes.
        let _ =
            self.device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_secs(1)) });
        Err(Error::System(self.loss.get().unwrap_or(first).trim_end().into()))
    }

    /// Waits for a submission, or for all of them.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.check()?;
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.check()?;
        waited.map(drop).map_err(|cause| Error::System(format!("the adapter did not finish: {cause}")))
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(super) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    /// A buffer that holds these bytes. wgpu's `create_buffer_init` would panic on a lost device.
    pub(super) fn buffer_of(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(contents.len() as u64, usage | wgpu::BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    /// Waits for the submission that fills a buffer, and lends out its bytes.
    pub(super) fn read<T>(
        &self,
        buffer: &wgpu::Buffer,
        filled_by: Option<wgpu::SubmissionIndex>,
        consume: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let (mapped, is_mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = mapped.send(result));
        self.wait(filled_by)?;
        // Another thread's wait may have taken the callback, and still be about to run it.
        let bytes = is_mapped.recv().ok().and_then(|_| buffer.get_mapped_range(..).ok());
        let result = consume(&bytes.ok_or_else(|| Error::System("the adapter did not return the picture".into()))?);
        buffer.unmap();
        result
    }
}

fn instance(backends: Backends, window: Option<Arc<Window>>) -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty(),
        display: window.map(|window| Box::new(window) as _),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    })
}

fn ranked(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = block_on(instance.enumerate_adapters(Backends::all()));
    adapters
        .retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    adapters
}

fn best(instance: &wgpu::Instance, name: Option<&str>, surface: Option<&wgpu::Surface>) -> Option<wgpu::Adapter> {
    ranked(instance).into_iter().find(|adapter| {
        name.is_none_or(|name| describe(adapter).to_lowercase().contains(&name.to_lowercase()))
            && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
    })
}

fn describe(adapter: &wgpu::Adapter) -> String {
    let info = adapter.get_info();
    let backend = if info.backend == wgpu::Backend::Gl { "OpenGL".into() } else { format!("{:?}", info.backend) };
    format!("{}, {backend}, {}", info.name, info.driver_info)
}

fn descriptions() -> Vec<String> {
    BACKENDS
        .into_iter()
        .flat_map(|backends| ranked(&instance(backends, None)))
        .map(|adapter| describe(&adapter))
        .collect()
}

fn no_adapter(name: Option<&str>) -> Error {
    Error::System(match (name, descriptions()) {
        (Some(name), others) if !others.is_empty() => {
            format!("no adapter matches '{name}'; there is {}", others.join("; "))
        }
        _ => "no graphics adapter was found. Install your GPU's driver or a software one: \
              the package is mesa-vulkan-drivers on Debian, Ubuntu and Fedora, and vulkan-swrast on Arch"
            .into(),
    })
}
