//! Opening the window, and its title.

use crate::{
    Error, Result, media,
    scene::Size,
    viewer::{Options, state::State},
};
use winit::{
    dpi::PhysicalSize,
    event_loop::ActiveEventLoop,
    window::{Icon, Theme, Window},
};

/// For the window and the desktop's menu: an RGBA PNG, 256 pixels a side.
pub(crate) const ICON: &[u8] = include_bytes!("../../../../assets/desktop/daylit.png");

pub(in crate::viewer) fn open_window(event_loop: &ActiveEventLoop, size: Size, options: &Options) -> Result<Window> {
    let attributes = Window::default_attributes().with_title("daylit").with_theme(Some(Theme::Dark));
    let attributes = attributes.with_window_icon(icon()).with_inner_size(first_size(size, options, event_loop));
    // This is the application ID on Wayland as well, by which a desktop finds the icon.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "daylit", "daylit");
    let window = event_loop.create_window(attributes);
    window.map_err(|cause| Error::System(format!("cannot open a window ({cause}); `daylit render` needs none")))
}

/// `wanted`, shrunk to the share of the screen that the options allow.
fn first_size(wanted: Size, options: &Options, event_loop: &ActiveEventLoop) -> PhysicalSize<u32> {
    let Some(share) = options.screen_share else { return PhysicalSize::new(wanted.width, wanted.height) };
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let interface_scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor());
    let screen = monitor.map(|monitor| monitor.size()).filter(|screen| screen.width.min(screen.height) > 1);
    fitted(wanted, share, screen.unwrap_or(PhysicalSize::new(1600, 900)).cast(), interface_scale)
}

/// A size that may fill the screen is a capture's, which is kept. The default one first grows with the interface.
fn fitted(wanted: Size, share: f64, screen: PhysicalSize<f64>, interface_scale: f64) -> PhysicalSize<u32> {
    let growth = if share < 1.0 { interface_scale } else { 1.0 };
    let [width, height] = [wanted.width, wanted.height].map(f64::from);
    let scale = (share * (screen.width / width).min(screen.height / height)).min(growth);
    PhysicalSize::new((width * scale).max(1.0), (height * scale).max(1.0)).cast()
}

fn icon() -> Option<Icon> {
    let image = media::decode(ICON, "the icon").ok()?;
    Icon::from_rgba(image.data, image.width, image.height).ok()
}

/// Keeps what is outside the picture in step with the state. `shown` is what it was last set to.
pub(in crate::viewer) fn follow(window: &Window, state: &State, shown: &mut String) {
    let title = state.title();
    if title != *shown {
        window.set_title(&title);
        *shown = title;
    }
}

#[test]
fn the_default_window_grows_with_the_interface() {
    let on_4k =
        |(share, scale)| fitted(Size { width: 1920, height: 1080 }, share, (3840.0, 2160.0).into(), scale).width;
    assert_eq!([(0.8, 1.0), (0.8, 1.5), (0.8, 2.0), (1.0, 2.0)].map(on_4k), [1920, 2880, 3072, 1920]);
}
