//! Puts the pictures and the interface together.

use super::ui::SURFACE;
use crate::render::Gpu;
use egui::{ClippedPrimitive, Rect, Rgba, TexturesDelta, emath::GuiRounding};

/// A picture stretched over `rect`, of which only the part in `clip` is drawn. Both are in pixels.
#[derive(Clone, PartialEq)]
pub(super) struct Quad {
    pub(super) view: wgpu::TextureView,
    pub(super) rect: Rect,
    pub(super) clip: Rect,
}

/// All that the window shows.
#[derive(Default)]
pub(super) struct Layers {
    pub(super) quads: Vec<Quad>,
    pub(super) interface: Vec<ClippedPrimitive>,
    pub(super) pixels_per_point: f32,
}

/// Pictures have a shader of their own because egui's costs several times as much on a software adapter.
pub(super) struct Compositor {
    gpu: Gpu,
    blit: wgpu::RenderPipeline,
    /// For pictures at their own size, and for the rest.
    samplers: [wgpu::Sampler; 2],
    egui: egui_wgpu::Renderer,
}

impl Compositor {
    pub(super) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("blit.wgsl"));
        let constants = &[("TARGET_IS_SRGB", f64::from(u8::from(format.is_srgb())))];
        let options = || wgpu::PipelineCompilationOptions { constants, ..<_>::default() };
        let blit = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("blit"),
            layout: None,
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers: &[] },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..<_>::default() },
            depth_stencil: None,
            multisample: <_>::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: options(),
                targets: &[Some(format.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let samplers = [wgpu::FilterMode::Nearest, wgpu::FilterMode::Linear].map(|filter| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..<_>::default()
            })
        });
        let options = egui_wgpu::RendererOptions { dithering: false, ..<_>::default() };
        Self { gpu: gpu.clone(), blit, samplers, egui: egui_wgpu::Renderer::new(&gpu.device, format, options) }
    }

    /// Takes the interface's new glyphs.
    pub(super) fn update_textures(&mut self, mut textures: TexturesDelta) {
        for (id, deltas) in textures.set.drain() {
            deltas.iter().for_each(|delta| self.egui.update_texture(&self.gpu.device, &self.gpu.queue, id, delta));
        }
        textures.free.drain().for_each(|id| self.egui.free_texture(&id));
    }

    pub(super) fn draw(&mut self, layers: &Layers, target: &wgpu::Texture) {
        let Gpu { device, queue, .. } = &self.gpu;
        let size_in_pixels = [target.width(), target.height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: layers.pixels_per_point };
        let mut encoder = device.create_command_encoder(&<_>::default());
        let uploads = self.egui.update_buffers(device, queue, &mut encoder, &layers.interface, &screen);
        let is_srgb = target.format().is_srgb();
        let [r, g, b, a] =
            if is_srgb { Rgba::from(SURFACE).to_array() } else { SURFACE.to_normalized_gamma_f32() }.map(f64::from);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &target.create_view(&<_>::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                store: wgpu::StoreOp::Store,
            },
        };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..<_>::default() };
        let mut pass = encoder.begin_render_pass(&descriptor).forget_lifetime();
        let bounds = Rect::from_x_y_ranges(0.0..=target.width() as f32, 0.0..=target.height() as f32);
        layers.quads.iter().for_each(|quad| self.blit(&mut pass, quad, bounds));
        self.egui.render(&mut pass, &layers.interface, &screen);
        drop(pass);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }

    fn blit(&self, pass: &mut wgpu::RenderPass, quad: &Quad, bounds: Rect) {
        let (rect, clip) = (quad.rect.round_to_pixels(1.0), quad.clip.round_to_pixels(1.0).intersect(bounds));
        if !(rect.is_positive() && clip.is_positive()) {
            return;
        }
        let sampler = &self.samplers[usize::from(quad.view.texture().width() as f32 != rect.width())];
        let bindings = self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("blit"),
            layout: &self.blit.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&quad.view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(sampler) },
            ],
        });
        pass.set_pipeline(&self.blit);
        pass.set_bind_group(0, &bindings, &[]);
        pass.set_viewport(rect.min.x, rect.min.y, rect.width(), rect.height(), 0.0, 1.0);
        pass.set_scissor_rect(clip.min.x as u32, clip.min.y as u32, clip.width() as u32, clip.height() as u32);
        pass.draw(0..4, 0..1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{media::Image, render::Target, viewer::pixels::upload};
    use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

    #[test]
    fn colours_are_the_same_whether_or_not_the_surface_is_srgb() {
        let gpu = Gpu::open(None).unwrap();
        let image = |height, data| Image { width: 256, height, channels: 4, data };
        let ramp: Vec<u8> = (0..=255).flat_map(|value| [value, 255 - value, value / 2, 255]).collect();
        let rect = Rect::from_x_y_ranges(0.0..=256.0, 0.0..=1.0);
        let quad = Quad { view: upload(&gpu, &image(1, ramp.clone()), Rgba8Unorm), rect, clip: rect };
        let layers = Layers { quads: vec![quad], interface: Vec::new(), pixels_per_point: 1.0 };
        let expected = [ramp, SURFACE.to_array().repeat(256)].concat();
        // A driver's sRGB encoding may be a step off.
        for (format, tolerance) in [(Rgba8Unorm, 0), (Rgba8UnormSrgb, 1)] {
            let surface = upload(&gpu, &image(2, vec![0; 2048]), format);
            Compositor::new(&gpu, format).draw(&layers, surface.texture());
            let shown = Target { texture: surface.texture().clone(), view: surface }.read(&gpu).unwrap();
            assert!(shown.iter().zip(&expected).all(|(a, b)| a.abs_diff(*b) <= tolerance), "{format:?}");
        }
    }
}
