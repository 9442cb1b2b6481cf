//! The viewer as a program of its own.

mod dialogs;
#[cfg(target_os = "linux")]
mod display;
mod folder;
mod threads;
mod window;

pub(in crate::viewer) use crate::machine::{local_zone, now, print_warnings};
pub(in crate::viewer) use crate::viewer::share::command as share;
pub(in crate::viewer) use dialogs::{choose, save_scene};
pub(in crate::viewer) use folder::{capture, folder_words, pictures_in, record};
pub(in crate::viewer) use threads::{Portable, Unsaved, block_or_spawn, measure, pause, run_jobs, spawn};
pub(crate) use window::ICON;
pub(in crate::viewer) use window::{follow, open_window};

use crate::{
    Error, Result,
    media::{Disk, Source},
    render::Gpu,
    scene::Scene,
    viewer::{Options, app::App, errands::Notice, state::State, window::check_size},
};
use egui::os::OperatingSystem;
use std::{
    io::{self, IsTerminal, Write},
    sync::Arc,
};
use winit::{event_loop::EventLoop, window::Window};

pub(in crate::viewer) const IS_PAGE: bool = false;
const DISPLAY_LOST: &str = "the connection to the display was lost";

/// Shows a scene until the user quits, and then waits for what is still being saved.
pub(crate) fn run(scene: &Scene, options: Options) -> Result<()> {
    if options.screen_share.is_none() {
        check_size(scene.size)?;
    }
    let state = State::new(scene, now())?;
    let event_loop = EventLoop::new().map_err(|cause| {
        // winit's message starts with a place in its own source.
        let cause = cause.to_string();
        let cause = cause.split_once(": ").map_or(&*cause, |(_, rest)| rest).trim_end_matches('.');
        Error::System(format!(
            "there is no display to open the viewer on ({cause}); `daylit render -o earth.png` needs none"
        ))
    })?;
    #[cfg(target_os = "linux")]
    display::watch(&event_loop);
    let mut app = App::new(state, options, &event_loop);
    let ran = event_loop.run_app(&mut app);
    #[cfg(target_os = "linux")]
    display::end_if_lost();
    if threads::has_unsaved() && io::stderr().is_terminal() {
        writeln!(io::stderr(), "Finishing what is being saved; Ctrl-C gives it up.").ok();
    }
    threads::wait_for_all();
    let saved = std::iter::from_fn(|| app.notices.next()).try_for_each(|notice| match notice {
        Notice::Failure(error) => Err(error),
        _ => Ok(()),
    });
    ran.map_err(|cause| Error::System(format!("{DISPLAY_LOST} ({cause})"))).and(app.outcome).and(saved)
}

pub(in crate::viewer) fn files() -> Arc<dyn Source> {
    Arc::new(Disk)
}

pub(in crate::viewer) fn system() -> OperatingSystem {
    OperatingSystem::from_target_os()
}

pub(in crate::viewer) async fn open_gpu(options: &Options) -> Result<Gpu> {
    Gpu::open(options.adapter.as_deref())
}

/// If `start` meets a fault of the adapter's, it is given the next.
pub(in crate::viewer) async fn open_gpu_in<T>(
    window: &Arc<Window>,
    options: &Options,
    start: impl FnMut(Gpu, wgpu::Surface<'static>) -> Result<T>,
) -> Result<T> {
    Gpu::first_in_window(window.clone(), options.adapter.as_deref(), start)
}

pub(in crate::viewer) fn copy(input: &mut egui_winit::State, text: String) {
    input.set_clipboard_text(text);
}

/// The clipboard's text, unless it will come as a notice.
pub(in crate::viewer) fn paste(input: &mut egui_winit::State) -> Option<String> {
    Some(input.clipboard_text().unwrap_or_default())
}

/// Asks for a field's text where a touch brings up no keyboard. Here the system sees to that.
pub(in crate::viewer) fn ask(_hint: &str, _value: &str) -> Option<String> {
    None
}
