//! Changes to the scene's options. Each is checked, and a bad one leaves the scene as it was.

use super::State;
use crate::{
    Result,
    scene::{Key, Scene, View},
    viewer::host,
    world::LatLon,
};

impl State {
    /// Sets an option from what was typed or picked, and whatever must follow for it to be seen.
    pub(in crate::viewer) fn edit(&mut self, key: &Key, value: impl Into<toml::Value>) {
        let edited = self.edited(key, value.into());
        self.adopt(edited);
    }

    fn edited(&self, key: &Key, value: toml::Value) -> Result<Scene> {
        let mut scene = self.scene.clone();
        if key.name == "tz" && value.as_str().is_some_and(|name| name.trim().eq_ignore_ascii_case("local")) {
            scene.tz = Some(host::local_zone()?);
        } else {
            key.set(&mut scene, value)?;
        }
        let misfit = scene.projection.is_some_and(|projection| !projection.suits(scene.view()));
        match key.name.as_str() {
            "view" if misfit => scene.projection = None,
            "projection" if misfit => scene.view = None,
            "place" | "center" if key.lacks(&scene).is_none() && scene.center().is_some() => {
                scene.follow = None;
                scene.center.take_if(|_| key.name == "place");
            }
            _ => {}
        }
        if scene.view() == View::Sky && scene.place.is_none() {
            scene.place = Some(scene.center.take().unwrap_or_else(|| LatLon::default().into()));
        }
        Ok(scene)
    }

    pub(super) fn next_view(&mut self) {
        let next = View::ALL[(self.scene.view() as usize + 1) % View::ALL.len()];
        if let Ok(key) = Key::named("view") {
            self.edit(key, next.to_string());
        }
    }

    /// Takes the scene if it is valid, and otherwise says why not.
    pub(super) fn adopt(&mut self, scene: Result<Scene>) -> bool {
        match scene.and_then(|scene| scene.validate().and_then(|()| scene.resolve(self.now))) {
            Ok(scene) => {
                if (scene.tz, &scene.place) != (self.scene.tz, &self.scene.place) {
                    self.zone = scene.zone();
                }
                self.scene = scene;
                self.toasts.retain(|toast| !toast.is_error);
                true
            }
            Err(error) => {
                self.warn(error);
                false
            }
        }
    }
}
