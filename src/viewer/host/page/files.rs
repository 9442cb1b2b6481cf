//! Files, which a page keeps in memory, is given by the user and gives as downloads.

use super::{js, work::know_zone};
use crate::{
    Error, Result,
    export::capture_png,
    media::{Memory, Source},
    scene::{Frame, Key, Keyframes, Scene},
    viewer::{
        Options,
        errands::Notice,
        gallery::{Entry, next_name},
        state::Reel,
        studio::Studio,
        task::Reporter,
    },
    world::Series,
};
use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};
use wasm_bindgen::prelude::*;

pub(super) static FILES: LazyLock<Arc<Memory>> = LazyLock::new(Arc::default);

thread_local! {
    /// The user's files and this visit's captures, oldest first.
    static NAMES: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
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

pub(in crate::viewer) fn files() -> Arc<dyn Source> {
    FILES.clone()
}

pub(in crate::viewer) fn folder_words(_: &Path) -> String {
    "this visit".into()
}

pub(in crate::viewer) fn pictures_in(_: &Path) -> Vec<Entry> {
    let is_png = |entry: &Entry| entry.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    NAMES
        .with_borrow(Vec::clone)
        .into_iter()
        .zip(0..)
        .map(|(path, stamp)| Entry { stamp, path })
        .filter(is_png)
        .collect()
}

/// It is downloaded, and also kept for the strip.
pub(in crate::viewer) async fn capture(
    studio: &mut Studio,
    frame: &Frame,
    _: &Options,
    mut progress: impl FnMut(f64),
) -> Result<PathBuf> {
    know_zone(&frame.scene).await;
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
    _: &Keyframes,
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
