//! The device: daylit's own or the caller's.

mod choice;
mod profile;

pub use choice::{AdapterChoice, Window};
pub use profile::Profile;

use super::stopwatch::Stopwatch;
use crate::{GpuError, Result, scene::Size};
use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

/// A device with its queue. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    /// The hardware or software that draws.
    pub adapter: wgpu::Adapter,
    /// Its device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// How work is arranged for it. Change it before making a renderer.
    pub profile: Profile,
    faults: Arc<Faults>,
}

/// Only the first of each is kept: the rest follow from it.
#[derive(Default)]
struct Faults {
    failure: OnceLock<GpuError>,
    loss: OnceLock<GpuError>,
}

impl Gpu {
    /// The features that are used if the device has them. None is required.
    pub const OPTIONAL_FEATURES: wgpu::Features =
        Stopwatch::FEATURES.union(wgpu::Features::FLOAT32_FILTERABLE).union(wgpu::Features::FLOAT32_BLENDABLE);

    /// The caller's device, which needs no more than wgpu's default limits. Its error handlers stay the caller's.
    pub fn new(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            profile: Profile::of(&adapter.get_info()),
            adapter: adapter.clone(),
            device: device.clone(),
            queue: queue.clone(),
            faults: Arc::default(),
        }
    }

    /// Opens a device of daylit's own, whose errors [`check`](Self::check) reports.
    pub async fn request(adapter: &wgpu::Adapter, limits: wgpu::Limits, profile: Profile) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("daylit"),
            required_features: adapter.features() & Self::OPTIONAL_FEATURES,
            required_limits: limits,
            memory_hints: profile.memory_hints(),
            ..Default::default()
        };
        let opened = adapter.request_device(&descriptor).await;
        let (device, queue) =
            opened.map_err(|cause| GpuError::Failed(format!("cannot open {}: {cause}", describe(adapter))))?;
        let gpu = Self { profile, ..Self::new(adapter, &device, &queue) };

        let faults = gpu.faults.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            faults.failure.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
                other => GpuError::Failed(other.to_string().trim_end().into()),
            });
        }));
        let faults = gpu.faults.clone();
        device.set_device_lost_callback(move |reason, cause| {
            faults.loss.get_or_init(|| GpuError::Lost(if cause.is_empty() { format!("{reason:?}") } else { cause }));
        });
        Ok(gpu)
    }

    /// The adapter's name, back end and driver.
    pub fn description(&self) -> String {
        describe(&self.adapter)
    }

    /// Fails if daylit's own device has: it was lost, ran out of memory or refused some work.
    pub fn check(&self) -> Result<()> {
        let Some(first) = self.faults.loss.get().or(self.faults.failure.get()) else { return Ok(()) };
        // A loss is reported only at the next poll, after the errors that it causes.
        _ = self.device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_secs(1)) });
        Err(self.faults.loss.get().unwrap_or(first).clone().into())
    }

    /// Waits for a submission, or for all of them. In a browser it returns at once.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.check()?;
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        if let Err(cause) = waited {
            self.faults.failure.get_or_init(|| GpuError::Failed(cause.to_string()));
        }
        self.check()
    }

    /// The format of the air's tables.
    pub(super) fn table_format(&self) -> wgpu::TextureFormat {
        self.profile.table_format(self.device.features())
    }

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub(super) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A buffer that holds these bytes. wgpu's `create_buffer_init` would panic on a lost device.
    pub(super) fn buffer_of(&self, label: &str, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(label, contents.len() as u64, usage | wgpu::BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    /// A 2D texture that shaders can read.
    pub(super) fn texture(
        &self,
        label: &str,
        size: Size,
        levels: u32,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 },
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        })
    }
}

fn describe(adapter: &wgpu::Adapter) -> String {
    let info = adapter.get_info();
    let backend = match info.backend {
        wgpu::Backend::Gl => "OpenGL".into(),
        wgpu::Backend::BrowserWebGpu => "WebGPU".into(),
        other => format!("{other:?}"),
    };
    let parts = [info.name, backend, info.driver_info];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}
