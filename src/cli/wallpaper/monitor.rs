//! The monitors, and where they stand.

use glam::{DVec2, IVec2, ivec2};

use super::{macos, variable, x11};
use crate::Result;
use crate::scene::Size;

/// A rectangle in the desktop's own units, which are larger than the pixels of a scaled monitor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub start: IVec2,
    pub end: IVec2,
}

impl Area {
    pub fn new(start: impl Into<IVec2>, size: impl Into<IVec2>) -> Self {
        let start = start.into();
        Self { start, end: start.saturating_add(size.into()) }
    }

    /// The smallest that holds all these monitors.
    pub fn round<'a>(monitors: impl IntoIterator<Item = &'a Monitor>) -> Self {
        let join = |a: Self, b: Self| Self { start: a.start.min(b.start), end: a.end.max(b.end) };
        monitors.into_iter().map(|monitor| monitor.area).reduce(join).unwrap_or(Self::new([0, 0], [0, 0]))
    }

    pub fn size(self) -> DVec2 {
        self.end.as_dvec2() - self.start.as_dvec2()
    }

    pub fn middle(self) -> DVec2 {
        self.start.as_dvec2() + self.size() / 2.0
    }

    pub fn contains(self, point: IVec2) -> bool {
        point.cmpge(self.start).all() && point.cmplt(self.end).all()
    }

    /// Its size at so many pixels to a unit.
    pub fn pixels(self, scale: f64) -> Size {
        let [width, height] = (self.size() * scale).round().as_uvec2().into();
        Size { width, height }
    }
}

#[derive(Clone, Debug)]
pub struct Monitor {
    /// Empty for one that is only supposed to be there.
    pub name: String,
    pub area: Area,
    /// As it is turned.
    pub pixels: Size,
}

impl Monitor {
    /// One whose pixels are the desktop's units.
    pub fn unscaled(name: String, area: Area) -> Self {
        Self { name, area, pixels: area.pixels(1.0) }
    }

    /// What is drawn for when no monitor can be found.
    pub fn supposed(size: Size) -> Self {
        Self::unscaled(String::new(), Area::new([0, 0], ivec2(size.width as i32, size.height as i32)))
    }

    /// Those that are switched on, from left to right.
    pub fn all() -> Result<Vec<Self>> {
        let mut monitors = match std::env::consts::OS {
            #[cfg(windows)]
            "windows" => super::windows::monitors()?,
            "macos" => macos::monitors()?,
            #[cfg(all(unix, not(target_os = "macos")))]
            _ if variable("WAYLAND_DISPLAY").is_some() => super::wayland::monitors()?,
            _ if variable("DISPLAY").is_some() => x11::monitors()?,
            _ => Vec::new(),
        };
        monitors.retain(|monitor| monitor.area.size().min_element() > 0.0);
        monitors.sort_by_key(|monitor| monitor.area.start.to_array());
        Ok(monitors)
    }

    /// Pixels to one of the desktop's units.
    pub fn scale(&self) -> f64 {
        f64::from(self.pixels.width) / self.area.size().x
    }
}
