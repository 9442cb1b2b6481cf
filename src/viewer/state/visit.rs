//! Going to equinoxes, solstices and eclipses, and looking where there is something to see.

use super::{State, playback::end_of_time, steer};
use crate::{
    scene::{Follow, Heading, Layer, Scene, View},
    world::{Ephemeris, Event, EventKind, Observer, next_event},
};

/// Degrees of sky round an eclipsed Moon, which is half a degree wide.
const MOON_FOV: f64 = 2.5;

/// A look at the Moon, which the next visit takes back unless the user has made something of it.
pub(super) struct Detour {
    before: Scene,
    after: Scene,
}

impl State {
    pub(super) fn visit_event(&mut self, forward: bool) {
        let Some(event) = next_event(self.time(), forward) else { return self.warn(end_of_time()) };
        let at_event = |scene: &Scene| Scene { time: event.time.into(), size: self.scene.size, ..scene.clone() };
        let detour = self.detour.take().filter(|detour| at_event(&detour.after) == at_event(&self.scene));
        let before = at_event(detour.as_ref().map_or(&self.scene, |detour| &detour.before));
        let (after, news) = facing(&event, before.clone());
        if matches!(event.kind, EventKind::LunarEclipse(_)) {
            self.detour = Some(Detour { before, after: after.clone() });
        }
        self.adopt(Ok(after));
        self.playing = false;
        self.tell(news);
    }
}

/// The scene turned to an eclipse, and what to say of it. With no place, the Moon is seen from where it is overhead.
fn facing(event: &Event, mut scene: Scene) -> (Scene, String) {
    let Some(best) = event.facing().map(steer::tidy) else { return (scene, event.to_string()) };
    let ephemeris = Ephemeris::at(event.time);
    let is_lunar = matches!(event.kind, EventKind::LunarEclipse(_));
    let (body, body_km) = if is_lunar { ("Moon", ephemeris.moon_km) } else { ("Sun", ephemeris.sun_km) };
    let seen = Observer::new(scene.spot().unwrap_or(best)).sees(body_km);
    let is_up = seen.apparent_elevation() > 0.0;
    let is_from_ground = is_lunar || scene.view() == View::Sky;
    if is_lunar && is_up {
        scene.place.get_or_insert(best.into());
        scene.view = Some(View::Sky);
        scene.projection = None;
        scene.heading = Heading::Moon;
        scene.fov = scene.fov.min(MOON_FOV);
        if !scene.layers().has(Layer::Moon) {
            scene.set_layer(Layer::Moon, true);
        }
    } else if scene.view() != View::Sky {
        scene.center = Some(best.into());
        scene.follow = scene.follow.and(Some(Follow::Earth));
    } else if !is_lunar {
        scene.heading = Heading::Sun;
    }
    let news = match scene.place.as_ref().filter(|_| is_from_ground && !is_up) {
        Some(place) => format!("{event}: the {body} is not up at {}", super::place_words(place)),
        None => event.to_string(),
    };
    (scene, news)
}
