//! Windows, which is given one picture and spans it across the monitors.

use std::os::windows::ffi::OsStrExt;
use std::{ffi::OsStr, io};

use windows_sys::Win32::System::Registry::{HKEY_CURRENT_USER, REG_SZ, RegSetKeyValueW};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    SPI_GETDESKWALLPAPER, SPI_SETDESKWALLPAPER, SPIF_SENDCHANGE, SPIF_UPDATEINIFILE, SystemParametersInfoW,
};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::monitor::MonitorHandle;
use winit::window::WindowId;

use super::monitor::{Area, Monitor};
use super::wall::Wall;
use crate::{Error, Result};

/// Values of `WallpaperStyle`.
const FILL: &str = "10";
const SPAN: &str = "22";

pub fn monitors() -> Result<Vec<Monitor>> {
    let mut probe = Probe(Vec::new());
    let probed = EventLoop::new().and_then(|event_loop| event_loop.run_app(&mut probe));
    probed.map(|()| probe.0).map_err(|cause| Error::System(cause.to_string()))
}

/// winit lists monitors only to a running application.
struct Probe(Vec<Monitor>);

impl ApplicationHandler for Probe {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let monitor = |handle: MonitorHandle| {
            let name = handle.name().unwrap_or_default().trim_start_matches(r"\\.\").to_owned();
            Monitor::unscaled(name, Area::new(<[i32; 2]>::from(handle.position()), <[i32; 2]>::from(handle.size())))
        };
        self.0 = event_loop.available_monitors().map(monitor).collect();
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

pub fn picture() -> Option<String> {
    let mut path = [0_u16; 1024];
    // SAFETY: the buffer has as many characters as is said.
    unsafe { SystemParametersInfoW(SPI_GETDESKWALLPAPER, path.len() as u32, path.as_mut_ptr().cast(), 0) };
    String::from_utf16(path.split(|&unit| unit == 0).next()?).ok()
}

pub fn show(wall: &Wall) -> Result<()> {
    let (file, style) = if wall.is_uniform() { (wall.save_first()?, FILL) } else { (wall.save_layout()?, SPAN) };
    let set = || {
        set_desktop_value("WallpaperStyle", style)?;
        set_desktop_value("TileWallpaper", "0")?;
        let mut path = wide(&file);
        let flags = SPIF_UPDATEINIFILE | SPIF_SENDCHANGE;
        // SAFETY: the path ends in a zero.
        let is_set = unsafe { SystemParametersInfoW(SPI_SETDESKWALLPAPER, 0, path.as_mut_ptr().cast(), flags) };
        if is_set == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    };
    set().map_err(Error::io("set the background"))
}

fn set_desktop_value(name: &str, value: &str) -> io::Result<()> {
    let [key, name, value] = [r"Control Panel\Desktop", name, value].map(wide);
    let bytes = size_of_val(&value[..]) as u32;
    // SAFETY: each text ends in a zero, and the value has as many bytes as is said.
    match unsafe {
        RegSetKeyValueW(HKEY_CURRENT_USER, key.as_ptr(), name.as_ptr(), REG_SZ, value.as_ptr().cast(), bytes)
    } {
        0 => Ok(()),
        code => Err(io::Error::from_raw_os_error(code as i32)),
    }
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}
