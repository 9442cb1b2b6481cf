//! Pictures to and from the GPU.

use crate::{
    Result,
    media::Image,
    render::{Gpu, Target},
    scene::Size,
};
use wgpu::{TextureFormat, TextureUsages, util::DeviceExt};

/// An RGB or RGBA image as a texture that holds the same bytes.
pub(super) fn upload(gpu: &Gpu, image: &Image, format: TextureFormat) -> Target {
    let pixels = image.data.chunks_exact(image.channels);
    let rgba: Vec<_> = pixels.map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: image.width, height: image.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
    };
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, <_>::default(), rgba.as_flattened());
    Target { view: texture.create_view(&<_>::default()), texture }
}

/// The bytes of an 8-bit target.
pub(super) fn download(gpu: &Gpu, target: &Target) -> Result<Image> {
    let Size { width, height } = target.size();
    Ok(Image { width, height, channels: 4, data: target.read(gpu)? })
}
