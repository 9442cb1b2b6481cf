//! The window's size, which is the scene's.

use super::state::State;
use crate::{Result, error::invalid, render::Gpu, scene::Size};
use winit::{dpi::PhysicalSize, window::Window};

/// The longest side that the window may be asked to have.
const MAX_SIDE: u32 = 8192;

pub(super) fn check_size(size: Size) -> Result<()> {
    if size.width.max(size.height) > MAX_SIDE {
        return Err(invalid!("size: a window has at most {MAX_SIDE} pixels a side; `daylit render` can draw {size}"));
    }
    Ok(())
}

/// The pixels that there are to draw, if any.
pub(super) fn size_of(window: &Window, gpu: &Gpu) -> Option<Size> {
    let size = window.inner_size();
    let limit = gpu.device.limits().max_texture_dimension_2d.min(Size::MAX_SIDE);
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
