//! The window's surface.

use super::{
    compositor::{Compositor, Layers},
    window::size_of,
};
use crate::{Error, GpuError, Result, render::Gpu, scene::Size};
use std::{
    pin::pin,
    task::{Context, Poll, Waker},
};
use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::window::Window;

const MOST_REFUSALS: u32 = 1000;

pub(super) struct Screen {
    pub(super) gpu: Gpu,
    pub(super) compositor: Compositor,
    surface: wgpu::Surface<'static>,
    /// Its size is zero until the surface has been configured, and whenever it must be again.
    config: wgpu::SurfaceConfiguration,
    /// How many times in a row it could not be.
    refusals: u32,
}

impl Screen {
    pub(super) fn new(gpu: Gpu, surface: wgpu::Surface<'static>, window: &Window) -> Result<Self> {
        let format = pick_format(&surface.get_capabilities(&gpu.adapter).formats);
        let (Some(format), Some(config)) = (format, surface.get_default_config(&gpu.adapter, 0, 0)) else {
            let name = gpu.adapter.get_info().name;
            return Err(crate::GpuError::Failed(format!("{name} cannot draw in this window")).into());
        };
        let present_mode = wgpu::PresentMode::AutoVsync;
        let config = wgpu::SurfaceConfiguration { format, present_mode, desired_maximum_frame_latency: 1, ..config };
        let mut screen = Self { compositor: Compositor::new(&gpu, format), gpu, surface, config, refusals: 0 };
        if let Some(size) = size_of(window, &screen.gpu) {
            screen.configure(size).map_err(GpuError::Failed)?;
        }
        screen.gpu.check().map(|()| screen)
    }

    /// wgpu refuses while another thread is submitting, as one that uploads a map does.
    fn configure(&mut self, size: Size) -> Result<(), String> {
        let config = wgpu::SurfaceConfiguration { width: size.width, height: size.height, ..self.config.clone() };
        if config != self.config {
            let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            self.surface.configure(&self.gpu.device, &config);
            if let Poll::Ready(Some(refusal)) = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
                return Err(refusal.to_string());
            }
            self.config = config;
        }
        Ok(())
    }

    /// Shows the layers, unless nobody could see them. An error means that the surface or the device is lost.
    pub(super) fn present(&mut self, window: &Window, layers: &Layers) -> Result<()> {
        let Some(size) = size_of(window, &self.gpu) else { return Ok(()) };
        if let Err(refusal) = self.configure(size) {
            self.refusals += 1;
            window.request_redraw();
            return if self.refusals < MOST_REFUSALS { Ok(()) } else { Err(GpuError::Failed(refusal).into()) };
        }
        self.refusals = 0;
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
