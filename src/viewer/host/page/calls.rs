//! What `web/main.js` calls.

use super::{ADDRESSED, NOTICES, js, notify, now, work::know_zone};
use crate::{
    Error, Result,
    scene::Key,
    viewer::{
        Options,
        app::App,
        errands::Notice,
        share::{Given, fragment},
        state::State,
    },
};
use wasm_bindgen::prelude::*;
use winit::{event_loop::EventLoop, platform::web::EventLoopExtWebSys};

/// Shows the scene in the part of a link after its `#`. The error says what is wrong with that.
#[wasm_bindgen]
pub async fn start(fragment: &str) -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| js::fail(&panic.to_string())));
    let scene = Given::from_fragment(fragment)?.load()?;
    // The first picture waits for its place's zone only if that decides its instant.
    if scene.time.instant().is_none() && !scene.time.is_relative() {
        know_zone(&scene).await;
    }
    let state = State::new(&scene, now())?;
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

/// Uses files that have been added: for the key of this name, if there is one.
#[wasm_bindgen(js_name = useFiles)]
pub async fn use_files(names: Vec<String>, key: &str) {
    for name in names.iter().filter(|name| name.ends_with(".toml")) {
        prepare_for(Ok(Given { file: Some(name.into()), ..Given::default() })).await;
    }
    notify(Notice::Files(names.into_iter().map(Into::into).collect(), Key::named(key).ok()));
}

/// Files are held over the page, or no longer are.
#[wasm_bindgen]
pub fn dropping(is_dropping: bool) {
    notify(Notice::Dropping(is_dropping));
}

/// Text has been pasted.
#[wasm_bindgen]
pub async fn pasted(text: String) {
    prepare_for(Given::read(&text)).await;
    notify(Notice::Pasted(text));
}

/// The user has changed the address.
#[wasm_bindgen]
pub async fn linked(fragment: String) {
    prepare_for(Given::from_fragment(&fragment)).await;
    notify(Notice::Linked(fragment));
}

/// Something that the page was asked to do has failed.
#[wasm_bindgen]
pub fn failed(message: String) {
    notify(Notice::Failure(Error::System(message)));
}

/// A scene's time may be a local one. What is wrong with the scene is said when it is opened.
async fn prepare_for(given: Result<Given>) {
    if let Ok(scene) = given.and_then(|given| given.load()) {
        know_zone(&scene).await;
    }
}
