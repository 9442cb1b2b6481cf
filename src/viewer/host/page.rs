//! The viewer as a web page. `web/main.js` calls what is exported here, and `web/host.js` has what is imported.
//!
//! There is one thread and no disk: work is done in turns with the frames, and files are kept in memory.

use crate::{
    Error, GpuError, Result,
    export::capture_png,
    media::{Memory, Source},
    render::{Finished, Gpu, Job, Profile},
    scene::{Frame, Key, Scene, Size},
    viewer::{
        Options,
        app::App,
        errands::Notice,
        gallery::{Entry, next_name},
        share::{Given, fragment},
        state::{Reel, State},
        studio::Studio,
        task::Reporter,
    },
    world::{Series, Zone},
};
use chrono::{DateTime, TimeDelta, Utc};
use egui::os::OperatingSystem;
use std::{
    cell::{OnceCell, RefCell},
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};
use wasm_bindgen::prelude::*;
use winit::{
    event_loop::{ActiveEventLoop, EventLoop},
    platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys},
    window::Window,
};

pub(in crate::viewer) const IS_PAGE: bool = true;

static FILES: LazyLock<Arc<Memory>> = LazyLock::new(Arc::default);

thread_local! {
    /// The user's files and this visit's captures, oldest first.
    static NAMES: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
    static NOTICES: OnceCell<Reporter<Notice>> = const { OnceCell::new() };
    /// The scene that the address should hold.
    static ADDRESSED: RefCell<Scene> = RefCell::default();
}

mod js {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./host.js")]
    extern "C" {
        pub fn ask(hint: &str, value: &str) -> Option<String>;
        pub fn canvas() -> JsValue;
        pub fn choose(key: &str);
        #[wasm_bindgen(catch)]
        pub async fn copy(text: &str) -> Result<(), JsValue>;
        pub fn download(name: &str, bytes: &[u8]);
        pub fn fail(message: &str);
        #[wasm_bindgen(catch, js_name = fetchBytes)]
        pub async fn fetch_bytes(name: &str) -> Result<JsValue, JsValue>;
        pub fn link(fragment: &str) -> String;
        pub fn now() -> f64;
        pub async fn pause();
        pub fn shown(title: &str);
        #[wasm_bindgen(js_name = userAgent)]
        pub fn user_agent() -> String;
        pub fn warn(message: &str);
        pub fn zone() -> String;
    }
}

/// Shows the scene in the part of a link after its `#`. The error says what is wrong with that.
#[wasm_bindgen]
pub fn start(fragment: &str) -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| js::fail(&panic.to_string())));
    let state = State::new(&Given::from_fragment(fragment)?.load()?, now())?;
    let event_loop = EventLoop::new()?;
    let app = App::new(state, Options { metadata: true, ..Options::default() }, &event_loop);
    NOTICES.with(|notices| _ = notices.set(app.reporter.clone()));
    event_loop.spawn_app(app);
    Ok(())
}

/// The scene that is shown, as the part of a link after its `#`.
#[wasm_bindgen]
pub fn address() -> String {
    ADDRESSED.with_borrow(fragment)
}

/// Keeps a file, and returns its name, which is new unless this very file is there already.
#[wasm_bindgen(js_name = addFile)]
pub fn add_file(name: &str, bytes: Vec<u8>) -> String {
    let (stem, ending) = name.rsplit_once('.').map_or((name, String::new()), |(stem, end)| (stem, format!(".{end}")));
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|copy| format!("{stem} ({copy}){ending}")));
    let is_free = |name: &String| FILES.read(name.as_ref(), bytes.len()).map_or(true, |kept| kept == bytes);
    let name = names.find(is_free).unwrap_or_default();
    if !FILES.has(name.as_ref()) {
        FILES.insert(&name, bytes);
        NAMES.with_borrow_mut(|names| names.push(name.clone().into()));
    }
    name
}

/// Uses files that have been added: for the key of this name, if there is one.
#[wasm_bindgen(js_name = useFiles)]
pub fn use_files(names: Vec<String>, key: &str) {
    notify(Notice::Files(names.into_iter().map(Into::into).collect(), Key::named(key).ok()));
}

/// Files are held over the page, or no longer are.
#[wasm_bindgen]
pub fn dropping(is_dropping: bool) {
    notify(Notice::Dropping(is_dropping));
}

/// Text has been pasted.
#[wasm_bindgen]
pub fn pasted(text: String) {
    notify(Notice::Pasted(text));
}

/// The user has changed the address.
#[wasm_bindgen]
pub fn linked(fragment: String) {
    notify(Notice::Linked(fragment));
}

/// Something that the page was asked to do has failed.
#[wasm_bindgen]
pub fn failed(message: String) {
    notify(Notice::Failure(Error::System(message)));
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

pub(in crate::viewer) trait Portable: 'static {}

impl<T: 'static> Portable for T {}

pub(in crate::viewer) fn spawn(work: impl AsyncFnOnce() + 'static) {
    block_or_spawn(async move {
        pause().await;
        work().await;
    });
}

pub(in crate::viewer) fn block_or_spawn(work: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(work);
}

pub(in crate::viewer) async fn pause() {
    js::pause().await;
}

/// Nothing can keep a page from being closed.
pub(in crate::viewer) struct Unsaved;

impl Unsaved {
    pub(in crate::viewer) fn new() -> Self {
        Self
    }
}

/// One at a time, with a turn for the frames after each, fetching the sharper maps as they are needed.
pub(in crate::viewer) async fn run_jobs(jobs: &[Job]) -> Vec<Result<Finished>> {
    let mut finished = Vec::new();
    for job in jobs {
        let fetched = match job.to_fetch() {
            Some(name) if !FILES.has(name.as_ref()) => fetch(name).await,
            _ => Ok(()),
        };
        finished.push(fetched.and_then(|()| job.run()));
        pause().await;
    }
    finished
}

async fn fetch(name: &str) -> Result<()> {
    let bytes = js::fetch_bytes(name).await.map_err(|cause| {
        Error::System(format!("cannot fetch the sharper map {name}: {}", cause.as_string().unwrap_or_default()))
    })?;
    FILES.insert(name, wasm_bindgen_futures::js_sys::Uint8Array::new(&bytes).to_vec());
    Ok(())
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
}

pub(in crate::viewer) fn files() -> Arc<dyn Source> {
    FILES.clone()
}

pub(in crate::viewer) fn folder_words(_: &Path) -> String {
    "this visit".into()
}

pub(in crate::viewer) fn pictures_in(_: &Path) -> Vec<Entry> {
    let is_png = |entry: &Entry| entry.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    NAMES.with_borrow(Vec::clone).into_iter().zip(0..).map(|(path, stamp)| Entry { stamp, path }).filter(is_png).collect()
}

/// It is downloaded, and also kept for the strip.
pub(in crate::viewer) async fn capture(
    studio: &mut Studio,
    frame: &Frame,
    _: &Options,
    mut progress: impl FnMut(f64),
) -> Result<PathBuf> {
    let mut png = Ok(Vec::new());
    let gpu = studio.renderer().await?.gpu().clone();
    let show = |image, share| match share {
        1.0 => png = capture_png(&gpu, &frame.scene, &image, &**FILES),
        _ => progress(share),
    };
    studio.draw(frame, || true, show).await?;
    let png = png?;
    let name = next_name(NAMES.with_borrow(Vec::clone), &frame.scene).with_extension("png");
    js::download(&name.to_string_lossy(), &png);
    Ok(add_file(&name.to_string_lossy(), png).into())
}

pub(in crate::viewer) fn record(
    _: &Scene,
    _: Series,
    _: Reel,
    _: &Options,
    _: impl FnMut(f64) -> Result<()>,
) -> Result<PathBuf> {
    Err(Error::System("a page cannot record a film; `daylit timelapse` does".into()))
}

pub(in crate::viewer) fn save_scene(scene: &Scene, _: &Options, notices: Reporter<Notice>) {
    const NAME: &str = "scene.toml";
    js::download(NAME, scene.to_toml().as_bytes());
    notices.send(Notice::Saved(NAME.into()));
}

pub(in crate::viewer) fn choose(key: Option<&'static Key>, _: &Options, _: Reporter<Notice>) {
    js::choose(key.map_or("", |key| &key.name));
}

pub(in crate::viewer) fn share(scene: &Scene) -> String {
    js::link(&fragment(scene))
}

pub(in crate::viewer) fn copy(_: &mut egui_winit::State, text: String) {
    block_or_spawn(async move {
        if js::copy(&text).await.is_err() {
            failed("The browser would not copy it. The address has the link to this scene.".into());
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
