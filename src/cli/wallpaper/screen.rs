//! The size of the screen.

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::{variable, x11};
use crate::scene::Size;

/// The pixels of the largest monitor.
pub fn size() -> Option<Size> {
    let is_native = cfg!(any(windows, target_os = "macos")) || variable("WAYLAND_DISPLAY").is_some();
    let sizes = if is_native { native_sizes() } else { x11::monitor_sizes().ok() };
    sizes?.into_iter().filter(|size| size.width > 0 && size.height > 0).max_by_key(|size| (size.width, size.height))
}

fn native_sizes() -> Option<Vec<Size>> {
    let mut probe = Probe(Vec::new());
    EventLoop::new().ok()?.run_app(&mut probe).ok()?;
    Some(probe.0)
}

/// winit lists monitors only to a running application.
struct Probe(Vec<Size>);

impl ApplicationHandler for Probe {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let sizes = event_loop.available_monitors().map(|monitor| monitor.size());
        self.0 = sizes.map(|size| Size { width: size.width, height: size.height }).collect();
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}
