//! The device's own time for each pass.

use super::Gpu;
use crate::{Error, Result};

const MAX_MARKS: u32 = 8;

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
            return Err(Error::System(format!("{} has no timestamps", gpu.description())));
        }
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: MAX_MARKS };
        Ok(Self { queries: Some(gpu.device.create_query_set(&descriptor)), marks: Vec::new() })
    }

    /// Notes the end of a pass. The first mark is the start.
    pub fn mark(&mut self, encoder: &mut wgpu::CommandEncoder, pass: &'static str) {
        if let Some(queries) = &self.queries {
            encoder.write_timestamp(queries, self.marks.len() as u32);
            self.marks.push(pass);
        }
    }

    /// Each pass with its milliseconds.
    pub fn read(self, gpu: &Gpu) -> Result<Vec<(&'static str, f64)>> {
        let Some(queries) = self.queries else { return Ok(Vec::new()) };
        let size = u64::from(MAX_MARKS * wgpu::QUERY_SIZE);
        let resolved = gpu.buffer(size, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let copy = gpu.buffer(size, wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
        let mut encoder = gpu.encoder();
        encoder.resolve_query_set(&queries, 0..self.marks.len() as u32, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &copy, 0, None);
        let copied = gpu.queue.submit([encoder.finish()]);
        let ticks: Vec<u64> = gpu.read(&copy, Some(copied), |bytes| Ok(bytemuck::pod_collect_to_vec(bytes)))?;
        let ms =
            |pair: &[u64]| pair[1].saturating_sub(pair[0]) as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        Ok(self.marks.into_iter().skip(1).zip(ticks.windows(2).map(ms)).collect())
    }
}
