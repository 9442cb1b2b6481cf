//! Scenes, maps and markers that come from outside: opened, dropped or pasted.

use super::State;
use crate::{
    Result,
    scene::{Form, Key, Scene},
    viewer::{gallery, share::Given},
};
use std::path::{Path, PathBuf};

const PICTURES: [&str; 6] = ["png", "jpg", "jpeg", "tif", "tiff", "webp"];
const ANNOTATIONS: [&str; 7] = ["csv", "tsv", "txt", "json", "geojson", "gpx", "kml"];

impl State {
    /// Opens a capture or a scene file, in the window as it is, and says whether it could.
    pub(in crate::viewer) fn open(&mut self, path: &Path) -> bool {
        let given = Given { file: Some(path.into()), ..Given::default() };
        self.take(Ok(given), &format!("Opened {}", path.file_name().unwrap_or_default().display()))
    }

    pub(in crate::viewer) fn paste(&mut self, text: &str) {
        self.take(Given::read(text), "Opened the pasted scene");
    }

    pub(in crate::viewer) fn take(&mut self, given: Result<Given>, news: &str) -> bool {
        let scene = given.and_then(|given| given.load());
        let plays = scene.as_ref().is_ok_and(|scene| scene.time.is_relative());
        let is_taken = self.adopt(scene.map(|scene| Scene { size: self.scene.size, ..scene }));
        if is_taken {
            self.playing = plays;
            self.tell(news);
        }
        is_taken
    }

    /// Puts files to use as the value of a key, or else each for what it seems to be. Scenes go first.
    pub(in crate::viewer) fn use_files(&mut self, paths: &[PathBuf], key: Option<&'static Key>) {
        let uses: Vec<_> = paths.iter().map(|path| (path, key.or_else(|| key_for(path)))).collect();
        for (path, _) in uses.iter().filter(|(_, key)| key.is_none()) {
            self.open(path);
        }
        for (path, key) in uses.into_iter().filter_map(|(path, key)| Some((path, key?))) {
            if !(key.paths)(&mut self.scene).contains(path) {
                self.use_file(path, key);
            }
        }
    }

    fn use_file(&mut self, path: &Path, key: &Key) {
        let name = path.to_string_lossy().into_owned();
        if key.form == Form::Files {
            let mut names: Vec<String> = key.value(&self.scene).try_into().unwrap_or_default();
            names.push(name);
            self.edit(key, names);
        } else {
            self.edit(key, name);
        }
        let name = path.file_name().unwrap_or_default().display();
        let news = format!("Using {name} for the {}", key.name.replace('-', " "));
        self.tell(key.lacks(&self.scene).map_or(news.clone(), |need| format!("{news}, which needs {need}")));
    }

    /// Goes back to the files of a scene that could be drawn.
    pub(in crate::viewer) fn restore_files(&mut self, good: &Scene) {
        for key in Scene::keys().iter().filter(|key| matches!(key.form, Form::File | Form::Files)) {
            key.set(&mut self.scene, key.value(good)).ok();
            key.set(&mut self.history.settled, key.value(good)).ok();
        }
    }
}

/// The key that a file is for, by its name, unless it is a scene.
fn key_for(path: &Path) -> Option<&'static Key> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let ending = name.rsplit_once('.')?.1;
    let mentions = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let key = match (PICTURES.contains(&ending), ANNOTATIONS.contains(&ending)) {
        (true, _) if ending == "png" && gallery::is_capture(path) => return None,
        (true, _) if mentions(&["cloud"]) => "cloud-map",
        (true, _) if mentions(&["night", "lights", "blackmarble", "black_marble", "black-marble"]) => "night-map",
        (true, _) => "day-map",
        (_, true) if name.split(|letter: char| !letter.is_alphabetic()).any(|word| ["arc", "arcs"].contains(&word)) => {
            "arcs"
        }
        (_, true) => "markers",
        _ if ending == "tle" => "satellites",
        _ => return None,
    };
    Key::named(key).ok()
}
