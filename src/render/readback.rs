//! Pixels on their way back from the device.

use super::{Gpu, Target};
use crate::{GpuError, Result, scene::Size};
use std::sync::{Arc, OnceLock};

/// A buffer for rows of pixels, into which tiles are copied side by side. It can be used again once it has been read.
pub struct Readback {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    /// Bytes of pixels in a row, and from one row to the next.
    length: u32,
    stride: u32,
    /// Set once the last copy has ended, well or not.
    arrived: Arc<OnceLock<bool>>,
    /// The submission to wait for, if it is known and need not be the newest.
    pub(crate) submission: Option<wgpu::SubmissionIndex>,
}

impl Readback {
    /// A tile's first column must be a multiple of this, because Direct3D needs a copy to start at a multiple of 512 bytes.
    pub const COLUMN_ALIGNMENT: u32 = 128;

    /// Room for `size` pixels like the target's.
    pub fn new(gpu: &Gpu, size: Size, like: &Target) -> Self {
        let length = size.width * like.pixel_bytes();
        Self::of_rows(gpu, length, size.height)
    }

    pub(super) fn of_rows(gpu: &Gpu, length: u32, rows: u32) -> Self {
        let stride = length.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.buffer("readback", u64::from(stride) * u64::from(rows), usage);
        Self { gpu: gpu.clone(), buffer, length, stride, arrived: Arc::default(), submission: None }
    }

    /// Records a copy of the target's first `width` columns to column `x`. The one that reaches the right edge is the last.
    pub fn copy(&mut self, encoder: &mut wgpu::CommandEncoder, target: &Target, x: u32, width: u32) {
        let offset = u64::from(x * target.pixel_bytes());
        let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(self.stride), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            target.texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout },
            wgpu::Extent3d { width, ..target.texture.size() },
        );
        if (x + width) * target.pixel_bytes() == self.length {
            self.map_after(encoder);
        }
    }

    pub(super) fn copy_buffer(&mut self, encoder: &mut wgpu::CommandEncoder, source: &wgpu::Buffer) {
        encoder.copy_buffer_to_buffer(source, 0, &self.buffer, 0, None);
        self.map_after(encoder);
    }

    fn map_after(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.arrived = Arc::default();
        let arrived = self.arrived.clone();
        encoder
            .map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., move |mapped| _ = arrived.set(mapped.is_ok()));
    }

    /// Whether the last copy has been submitted and has ended. It does not wait.
    pub fn has_arrived(&self) -> bool {
        _ = self.gpu.device.poll(wgpu::PollType::Poll);
        self.arrived.get().is_some()
    }

    /// Waits for the last copy, which must have been submitted. A browser cannot.
    pub fn wait(&mut self) -> Result<()> {
        self.gpu.wait(self.submission.take())?;
        // Another thread's wait may have taken the callback, and still be about to run it.
        self.arrived.wait();
        Ok(())
    }

    /// Lends out the rows that have arrived, with the distance between them in bytes.
    pub fn lend<T>(&mut self, consume: impl FnOnce(&[u8], usize) -> Result<T>) -> Result<T> {
        let rows =
            self.arrived.get().filter(|is_mapped| **is_mapped).and_then(|_| self.buffer.get_mapped_range(..).ok());
        let result =
            consume(&rows.ok_or(GpuError::Failed("it did not return the picture".into()))?, self.stride as usize);
        self.buffer.unmap();
        result
    }

    /// The rows that have arrived, without padding.
    pub fn pixels(&mut self) -> Result<Vec<u8>> {
        let length = self.length as usize;
        self.lend(|rows, stride| Ok(rows.chunks(stride).map(|row| &row[..length]).collect::<Vec<_>>().concat()))
    }
}
