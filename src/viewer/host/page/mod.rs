//! The viewer as a web page, which has one thread and no disk.

mod calls;
mod files;
mod js;
mod work;

pub(in crate::viewer) use files::{capture, choose, files, folder_words, pictures_in, record, save_scene};
pub(in crate::viewer) use work::{Portable, Unsaved, block_or_spawn, measure, pause, run_jobs, spawn};

use crate::{
    Error, GpuError, Result,
    render::{Gpu, Profile},
    scene::{Scene, Size},
    viewer::{Options, errands::Notice, share::fragment, state::State, task::Reporter},
    world::{Zone, zone_outlines},
};
use chrono::{DateTime, TimeDelta, Utc};
use egui::os::OperatingSystem;
use std::{
    cell::{OnceCell, RefCell},
    sync::Arc,
};
use wasm_bindgen::JsCast;
use winit::{event_loop::ActiveEventLoop, platform::web::WindowAttributesExtWebSys, window::Window};

pub(in crate::viewer) const IS_PAGE: bool = true;

thread_local! {
    static NOTICES: OnceCell<Reporter<Notice>> = const { OnceCell::new() };
    /// The scene that the address should hold.
    static ADDRESSED: RefCell<Scene> = RefCell::default();
}

fn notify(notice: Notice) {
    NOTICES.with(|notices| notices.get().map(|notices| notices.send(notice)));
}

pub(in crate::viewer) fn end(outcome: &Result<()>) {
    outcome.as_ref().inspect_err(|error| js::fail(&error.to_string())).ok();
}

pub(in crate::viewer) fn now() -> DateTime<Utc> {
    DateTime::from_timestamp_millis(js::now() as i64).unwrap_or_default()
}

pub(in crate::viewer) fn local_zone() -> Result<Zone> {
    js::zone().parse()
}

pub(in crate::viewer) fn system() -> OperatingSystem {
    OperatingSystem::from_user_agent(&js::user_agent())
}

pub(in crate::viewer) fn print_warnings(warnings: &[String]) {
    warnings.iter().for_each(|warning| js::warn(warning));
}

pub(in crate::viewer) fn open_window(event_loop: &ActiveEventLoop, _: Size, _: &Options) -> Result<Window> {
    // `main.js` chooses which events the browser keeps.
    let attributes = Window::default_attributes().with_canvas(js::canvas().dyn_into().ok()).with_prevent_default(false);
    event_loop.create_window(attributes).map_err(|cause| Error::System(format!("cannot use the canvas: {cause}")))
}

pub(in crate::viewer) async fn open_gpu(_: &Options) -> Result<Gpu> {
    request(&instance()).await
}

pub(in crate::viewer) async fn open_gpu_in<T>(
    window: &Arc<Window>,
    _: &Options,
    mut start: impl FnMut(Gpu, wgpu::Surface<'static>) -> Result<T>,
) -> Result<T> {
    let instance = instance();
    let surface = instance.create_surface(window.clone()).map_err(|cause| GpuError::Failed(cause.to_string()))?;
    start(request(&instance).await?, surface)
}

fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle())
}

async fn request(instance: &wgpu::Instance) -> Result<Gpu> {
    let adapter = instance.request_adapter(&<_>::default()).await;
    let adapter = adapter.map_err(|_| Error::System("this browser has no WebGPU adapter to give".into()))?;
    Gpu::request(&adapter, adapter.limits(), Profile::of(&adapter.get_info())).await
}

/// While the present is being played, the address has no time, and so goes on meaning the present.
pub(in crate::viewer) fn follow(_: &Window, state: &State, _: &mut String) {
    let is_now = state.speed() == 1.0 && (state.time() - state.now).abs() < TimeDelta::seconds(2);
    ADDRESSED.set(Scene { time: if is_now { <_>::default() } else { state.scene.time }, ..state.scene.clone() });
    js::shown(&state.title());
    if zone_outlines::are_missed() {
        block_or_spawn(work::fetch_zones_if_missed());
    }
}

pub(in crate::viewer) fn share(scene: &Scene) -> String {
    js::link(&fragment(scene))
}

pub(in crate::viewer) fn copy(_: &mut egui_winit::State, text: String) {
    block_or_spawn(async move {
        if js::copy(&text).await.is_err() {
            calls::failed("The browser would not copy it. The address has the link to this scene.".into());
        }
    });
}

pub(in crate::viewer) fn paste(_: &mut egui_winit::State) -> Option<String> {
    None
}

/// A touch on a canvas brings up no keyboard, so the browser is asked for the text. Unanswered, it stays as it was.
pub(in crate::viewer) fn ask(hint: &str, value: &str) -> Option<String> {
    js::ask(hint, value).or(Some(value.into()))
}
