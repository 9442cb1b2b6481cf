//! Where a frame is drawn.

use super::{Gpu, Readback};
use crate::{Result, error::invalid, scene::Size};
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

/// A texture to draw into. One of integers takes sRGB values, and one of floats linear light. Alpha is premultiplied.
#[derive(Clone)]
pub struct Target {
    /// The texture.
    pub texture: wgpu::Texture,
    /// A view of all of it, in a format that does no sRGB encoding of its own.
    pub view: wgpu::TextureView,
}

impl Target {
    /// A new `Rgba8Unorm` texture or, for linear light, an `Rgba16Float` one. It can be sampled and copied from.
    pub fn new(gpu: &Gpu, size: Size, linear: bool) -> Self {
        Self::with_format(gpu, size, if linear { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8Unorm })
    }

    /// A new texture for linear light in whole floats, which hold the night sky as well as the Sun, or in half floats if
    /// the device cannot blend those.
    pub fn precise(gpu: &Gpu, size: Size) -> Self {
        let can_blend = gpu.device.features().contains(wgpu::Features::FLOAT32_BLENDABLE);
        Self::with_format(gpu, size, if can_blend { TextureFormat::Rgba32Float } else { TextureFormat::Rgba16Float })
    }

    /// The caller's texture, such as a window's. An sRGB format must have its plain twin among its `view_formats`.
    pub fn of(texture: &wgpu::Texture) -> Result<Self> {
        use TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm, Rgba16Float, Rgba32Float};
        let format = texture.format().remove_srgb_suffix();
        if !matches!(format, Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm | Rgba16Float | Rgba32Float) {
            return Err(invalid!(
                "cannot draw into {format:?}; use Rgba8Unorm, Bgra8Unorm, Rgb10a2Unorm or Rgba16Float"
            ));
        }
        if texture.sample_count() > 1 || !texture.usage().contains(TextureUsages::RENDER_ATTACHMENT) {
            return Err(invalid!("a target must be a RENDER_ATTACHMENT with one sample"));
        }
        Ok(Self::viewing(texture.clone()))
    }

    fn with_format(gpu: &Gpu, size: Size, format: TextureFormat) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
        Self::viewing(gpu.texture("target", size, 1, format, usage))
    }

    fn viewing(texture: wgpu::Texture) -> Self {
        let view = wgpu::TextureViewDescriptor {
            label: Some("target"),
            format: Some(texture.format().remove_srgb_suffix()),
            ..Default::default()
        };
        Self { view: texture.create_view(&view), texture }
    }

    pub(super) fn format(&self) -> TextureFormat {
        self.texture.format().remove_srgb_suffix()
    }

    /// If not, the raster pipeline draws the same picture.
    pub(super) fn can_store(&self) -> bool {
        self.texture.usage().contains(TextureUsages::STORAGE_BINDING)
            && (self.is_linear() || self.format() == TextureFormat::Rgba8Unorm)
    }

    /// Whether it holds linear light.
    pub fn is_linear(&self) -> bool {
        matches!(self.format(), TextureFormat::Rgba16Float | TextureFormat::Rgba32Float)
    }

    /// Its size in pixels.
    pub fn size(&self) -> Size {
        Size { width: self.texture.width(), height: self.texture.height() }
    }

    /// Bytes in a pixel.
    pub fn pixel_bytes(&self) -> u32 {
        self.format().block_copy_size(None).unwrap_or_default()
    }

    /// Waits for what has been drawn, and returns its pixels in rows from the top.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<u8>> {
        let (mut readback, mut encoder) = (Readback::new(gpu, self.size(), self), gpu.encoder("read back"));
        readback.copy(&mut encoder, self, 0, self.size().width);
        gpu.queue.submit([encoder.finish()]);
        readback.wait()?;
        readback.pixels()
    }
}
