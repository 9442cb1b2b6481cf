//! The device's own time for each pass.

use super::{Gpu, Readback};
use crate::{GpuError, Result};

const MAX_MARKS: u32 = 32;

/// Timestamps between the passes of one step. It does nothing until it is started.
#[derive(Default)]
pub(super) struct Stopwatch {
    queries: Option<wgpu::QuerySet>,
    marks: Vec<&'static str>,
}

impl Stopwatch {
    pub const FEATURES: wgpu::Features =
        wgpu::Features::TIMESTAMP_QUERY.union(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);

    pub fn start(gpu: &Gpu) -> Result<Self> {
        if !gpu.device.features().contains(Self::FEATURES) {
            return Err(GpuError::Failed(format!("{} has no timestamps", gpu.description())).into());
        }
        let descriptor =
            wgpu::QuerySetDescriptor { label: Some("stopwatch"), ty: wgpu::QueryType::Timestamp, count: MAX_MARKS };
        Ok(Self { queries: Some(gpu.device.create_query_set(&descriptor)), marks: Vec::new() })
    }

    /// Notes the end of a pass. The first mark is the start.
    pub fn mark(&mut self, encoder: &mut wgpu::CommandEncoder, pass: &'static str) {
        if let Some(queries) = &self.queries {
            encoder.write_timestamp(queries, self.marks.len() as u32);
            self.marks.push(pass);
        }
    }

    /// Submits the encoder that holds the marks, and gives each pass with its milliseconds.
    pub fn read(self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) -> Result<Vec<(&'static str, f64)>> {
        let Some(queries) = self.queries else { return Ok(Vec::new()) };
        let size = MAX_MARKS * wgpu::QUERY_SIZE;
        let resolved =
            gpu.buffer("timestamps", size.into(), wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let mut readback = Readback::of_rows(gpu, size, 1);
        encoder.resolve_query_set(&queries, 0..self.marks.len() as u32, &resolved, 0);
        readback.copy_buffer(&mut encoder, &resolved);
        gpu.queue.submit([encoder.finish()]);
        readback.wait()?;
        let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(&readback.pixels()?);
        let ms =
            |pair: &[u64]| pair[1].saturating_sub(pair[0]) as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        Ok(self.marks.into_iter().skip(1).zip(ticks.windows(2).map(ms)).collect())
    }
}
