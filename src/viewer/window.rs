//! Opening the window, and keeping it as the state says.

use super::{Options, state::State};
use crate::{Error, Result, error::invalid, media, render::Gpu, scene::Size};
use winit::{
    dpi::PhysicalSize,
    event_loop::ActiveEventLoop,
    window::{Fullscreen, Icon, Theme, Window},
};

/// For the window and the desktop's menu: an RGBA PNG, 256 pixels a side.
pub(crate) const ICON: &[u8] = include_bytes!("../../assets/desktop/daylit.png");
/// The longest side that the window may be asked to have.
const MAX_SIDE: u32 = 8192;

pub(super) fn check_size(size: Size) -> Result<()> {
    if size.width.max(size.height) > MAX_SIDE {
        return Err(invalid!("size: a window has at most {MAX_SIDE} pixels a side; `daylit render` can draw {size}"));
    }
    Ok(())
}

/// The size to open at: `wanted`, shrunk to the share of the screen that the options allow.
pub(super) fn first_size(wanted: Size, options: &Options, event_loop: &ActiveEventLoop) -> Size {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let screen = monitor.map(|monitor| monitor.size()).filter(|screen| screen.width.min(screen.height) > 1);
    let Some(share) = options.screen_share else { return wanted };
    let screen = screen.unwrap_or(PhysicalSize::new(1600, 900)).cast::<f64>();
    let (width, height) = (f64::from(wanted.width), f64::from(wanted.height));
    let scale = (share * (screen.width / width).min(screen.height / height)).min(1.0);
    Size { width: (width * scale).round().max(1.0) as u32, height: (height * scale).round().max(1.0) as u32 }
}

pub(super) fn open(event_loop: &ActiveEventLoop, size: Size) -> Result<Window> {
    let attributes = Window::default_attributes().with_title("daylit").with_theme(Some(Theme::Dark));
    let attributes = attributes.with_window_icon(icon());
    // This is the application ID on Wayland as well, by which a desktop finds the icon.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "daylit", "daylit");
    let window = event_loop.create_window(attributes.with_inner_size(PhysicalSize::new(size.width, size.height)));
    window.map_err(|cause| Error::System(format!("cannot open a window ({cause}); `daylit render` needs none")))
}

fn icon() -> Option<Icon> {
    let image = media::decode(ICON, "the icon").ok()?;
    Icon::from_rgba(image.data, image.width, image.height).ok()
}

/// The pixels that there are to draw, if any.
pub(super) fn size_of(window: &Window, gpu: &Gpu) -> Option<Size> {
    let (size, limit) = (window.inner_size(), gpu.device.limits().max_texture_dimension_2d.min(Size::MAX_SIDE));
    let is_seen = size.width > 0 && size.height > 0 && window.is_minimized() != Some(true);
    is_seen.then(|| Size { width: size.width.min(limit), height: size.height.min(limit) })
}

/// The scene always has the window's `size`. If it has been given another, the window is asked to take that.
pub(super) fn keep_size(window: &Window, state: &mut State, size: Size) {
    let asked = std::mem::replace(&mut state.scene.size, size);
    if asked != size {
        match check_size(asked) {
            Ok(()) => drop(window.request_inner_size(PhysicalSize::new(asked.width, asked.height))),
            Err(error) => state.warn(error),
        }
    }
}

pub(super) fn set_full_screen(window: &Window, on: bool) {
    window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)));
}
