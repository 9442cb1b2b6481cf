//! Pictures on their way to the GPU.

use crate::{media::Image, render::Gpu};
use wgpu::{TextureFormat, TextureUsages, util::DeviceExt};

/// An image as a texture that holds the same bytes, but premultiplied.
pub(super) fn upload(gpu: &Gpu, image: &Image, format: TextureFormat) -> wgpu::TextureView {
    let premultiplied = |pixel: &[u8]| match *pixel {
        [red, green, blue, alpha] if alpha < 255 => {
            egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha).to_array()
        }
        [red, green, blue, ..] => [red, green, blue, 255],
        _ => [pixel[0], pixel[0], pixel[0], 255],
    };
    let rgba: Vec<_> = image.data.chunks_exact(image.channels).map(premultiplied).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: Some("still"),
        size: wgpu::Extent3d { width: image.width, height: image.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
    };
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, <_>::default(), rgba.as_flattened());
    texture.create_view(&<_>::default())
}
