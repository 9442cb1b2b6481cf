//! Where a frame is drawn, and how it comes back.

use super::Gpu;
use crate::{Result, scene::Size};
use glam::{DVec2, dvec2};
use wgpu::{TextureFormat, TextureUsages};

/// A rectangle of a frame. Drawing one gives the pixels that the whole frame has there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// Its first column.
    pub x: u32,
    /// Its first row.
    pub y: u32,
    /// Its size, which is also the target's.
    pub size: Size,
}

impl Tile {
    /// The whole of a frame.
    pub fn whole(size: Size) -> Self {
        Self { x: 0, y: 0, size }
    }

    pub(super) fn origin(self) -> DVec2 {
        dvec2(self.x.into(), self.y.into())
    }

    pub(super) fn extent(self) -> DVec2 {
        dvec2(self.size.width.into(), self.size.height.into())
    }
}

/// A texture to draw into: opaque `Rgba8Unorm` that holds sRGB values, or `Rgba16Float` that holds linear light.
#[derive(Clone)]
pub struct Target {
    /// The texture, which can be sampled and copied from.
    pub texture: wgpu::Texture,
    /// A view of all of it.
    pub view: wgpu::TextureView,
}

impl Target {
    /// A target no larger than the device's `max_texture_dimension_2d`.
    pub fn new(gpu: &Gpu, size: Size, linear: bool) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
        let texture = texture(gpu, size, 1, Self::format(linear), usage);
        Self { view: texture.create_view(&Default::default()), texture }
    }

    pub(super) fn format(linear: bool) -> TextureFormat {
        if linear { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8Unorm }
    }

    /// Whether it holds linear light.
    pub fn is_linear(&self) -> bool {
        self.texture.format() == Self::format(true)
    }

    /// Its size in pixels.
    pub fn size(&self) -> Size {
        Size { width: self.texture.width(), height: self.texture.height() }
    }

    /// Bytes in a pixel.
    pub fn pixel_bytes(&self) -> u32 {
        if self.is_linear() { 8 } else { 4 }
    }

    /// Waits for what has been drawn, and returns its pixels in rows from the top.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<u8>> {
        let (width, mut readback) = (self.size().width, Readback::new(gpu, self.size(), self));
        readback.copy(self, 0, width);
        let length = (width * self.pixel_bytes()) as usize;
        readback.read(|rows, stride| Ok(rows.chunks(stride).map(|row| &row[..length]).collect::<Vec<_>>().concat()))
    }
}

/// A 2D texture that shaders can read.
pub(super) fn texture(
    gpu: &Gpu,
    size: Size,
    levels: u32,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

/// Rows of pixels on their way from the device. Tiles are copied into it side by side.
pub(crate) struct Readback {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    stride: u32,
    last_copy: Option<wgpu::SubmissionIndex>,
}

impl Readback {
    /// Room for `size` pixels like the target's.
    pub(crate) fn new(gpu: &Gpu, size: Size, like: &Target) -> Self {
        let stride = (size.width * like.pixel_bytes()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.buffer(u64::from(stride) * u64::from(size.height), usage);
        Self { gpu: gpu.clone(), buffer, stride, last_copy: None }
    }

    /// Starts to copy the target's first `width` columns to column `x`.
    pub(crate) fn copy(&mut self, target: &Target, x: u32, width: u32) {
        let offset = u64::from(x * target.pixel_bytes());
        let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(self.stride), rows_per_image: None };
        let mut encoder = self.gpu.encoder();
        encoder.copy_texture_to_buffer(
            target.texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout },
            wgpu::Extent3d { width, ..target.texture.size() },
        );
        self.last_copy = Some(self.gpu.queue.submit([encoder.finish()]));
    }

    /// Waits for the copies, and lends out the rows with the distance between them in bytes.
    pub(crate) fn read<T>(&mut self, consume: impl FnOnce(&[u8], usize) -> Result<T>) -> Result<T> {
        self.gpu.read(&self.buffer, self.last_copy.take(), |rows| consume(rows, self.stride as usize))
    }
}
