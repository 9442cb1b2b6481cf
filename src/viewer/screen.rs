//! The window's surface.

use super::compositor::{Compositor, Layers};
use crate::{Error, Result, render::Gpu};
use std::sync::Arc;
use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::window::Window;

pub(super) struct Screen {
    pub(super) gpu: Gpu,
    pub(super) compositor: Compositor,
    surface: wgpu::Surface<'static>,
    /// Its size is zero until the surface has been configured, and whenever it must be again.
    config: wgpu::SurfaceConfiguration,
}

impl Screen {
    pub(super) async fn open(window: &Arc<Window>, adapter: Option<&str>) -> Result<Self> {
        let (gpu, surface) = Gpu::open_for_window(window.clone(), adapter)?;
        let format = pick_format(&surface.get_capabilities(&gpu.adapter).formats);
        let (Some(format), Some(config)) = (format, surface.get_default_config(&gpu.adapter, 0, 0)) else {
            let name = gpu.adapter.get_info().name;
            return Err(crate::GpuError::Failed(format!("{name} cannot draw in this window")).into());
        };
        let present_mode = wgpu::PresentMode::AutoVsync;
        let config = wgpu::SurfaceConfiguration { format, present_mode, desired_maximum_frame_latency: 1, ..config };
        Ok(Self { compositor: Compositor::new(&gpu, format), gpu, surface, config })
    }

    /// Shows the layers, unless nobody could see them. An error means that the surface or the device is lost.
    pub(super) fn present(&mut self, window: &Window, layers: &Layers) -> Result<()> {
        let Some(size) = super::window::size_of(window, &self.gpu) else { return Ok(()) };
        if (size.width, size.height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (size.width, size.height);
            self.surface.configure(&self.gpu.device, &self.config);
        }
        // egui-wgpu panics on a device that has failed.
        self.gpu.check()?;
        let current = self.surface.get_current_texture();
        if matches!(current, CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated) {
            self.config.width = 0;
        }
        match current {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                self.compositor.draw(layers, &frame.texture);
                window.pre_present_notify();
                self.gpu.queue.present(frame);
            }
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Timeout => window.request_redraw(),
            CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.gpu.check()?;
                return Err(Error::System("the window's surface was lost; try another --adapter".into()));
            }
        }
        self.gpu.check()
    }
}

/// The picture is already encoded, so the best format is one that stores it as it is.
fn pick_format(offered: &[TextureFormat]) -> Option<TextureFormat> {
    use TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgb10a2Unorm, Rgba8Unorm, Rgba8UnormSrgb};
    [Bgra8Unorm, Rgba8Unorm, Rgb10a2Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb]
        .into_iter()
        .find(|format| offered.contains(format))
}
