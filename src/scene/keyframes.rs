//! A move through several scenes, and the scene at any point of it.

use super::{Blend, Checksums, Ease, Form, Frame, Heading, Key, Layers, Pair, Scene, View, blend::rounded};
use crate::{
    Result,
    error::invalid,
    media::Source,
    world::{LatLon, Sighting},
};
use chrono::{DateTime, TimeDelta, Utc};
use std::ops::Range;

/// Scenes that a film passes through at even intervals, while time runs evenly.
///
/// ```
/// # use daylit::{media::Disk, scene::{Ease, Keyframes, Scene}};
/// let scenes = [Scene::from_toml("zoom = 1")?, Scene::from_toml("zoom = 9")?];
/// let noon = "2024-06-21T12:00:00Z".parse().unwrap();
/// assert_eq!(Keyframes::new(&scenes, noon..noon, Ease::Smooth, &Disk)?.at(0.5)?.zoom, 3.0);
/// # Ok::<(), daylit::Error>(())
/// ```
#[derive(Clone)]
pub struct Keyframes {
    first: Scene,
    times: Range<DateTime<Utc>>,
    ease: Ease,
    moves: Vec<Move>,
}

/// A key that changes, with its value at each keyframe.
#[derive(Clone)]
struct Move {
    key: &'static Key,
    blend: Blend,
    values: Vec<String>,
}

impl Keyframes {
    /// A move over `times`, which may be one instant or run backwards; the scenes' own times are not used. Keys that
    /// cannot be blended must agree. `files` is read only to tell whether two names are of one file.
    pub fn new(scenes: &[Scene], times: Range<DateTime<Utc>>, ease: Ease, files: &dyn Source) -> Result<Self> {
        let first = scenes.first().ok_or_else(|| invalid!("a film needs a scene"))?.starting_at(times.start);
        let mut film = Self { first, times, ease, moves: Vec::new() };
        let legs = (scenes.len() - 1).max(1) as f64;
        let spelled = scenes.iter().enumerate().map(|(at, scene)| spelled_out(scene, film.time(at as f64 / legs)));
        let spelled: Vec<_> = spelled.collect::<Result<_>>()?;
        let mut conflicts = Vec::new();
        for key in Scene::keys().iter().filter(|key| key.name != "time") {
            let values: Vec<_> = spelled.iter().map(|scene| key.text(scene)).collect();
            if all_equal(scenes.iter().map(|scene| key.value(scene)))
                || scenes.iter().all(|scene| key.lacks(scene).is_some())
                || (matches!(key.form, Form::File | Form::Files) && name_the_same_files(key, scenes, files)?)
            {
                continue;
            }
            match key.blend.filter(|blend| blend.value(&values, 0, 0.5, ease).is_some()) {
                Some(blend) => film.moves.push(Move { key, blend, values }),
                None if key.form == Form::Layers => conflicts.extend(layer_conflict(scenes)),
                None => {
                    let other = values.iter().find(|value| **value != values[0]);
                    conflicts.extend(other.map(|other| format!("{} ('{}' and '{other}')", key.name, values[0])));
                }
            }
        }
        if conflicts.is_empty() {
            return Ok(film);
        }
        conflicts.dedup();
        let remedy = match all_equal(scenes.iter().map(Scene::view)) {
            true => "make them agree, or set it for all of them with its option",
            false => "to fly down from the whole Earth, start in the sky view with --altitude 36000km --heading 0,-90",
        };
        Err(invalid!("the scenes differ in what cannot be blended: {}; {remedy}", conflicts.join(", ")))
    }

    /// The scene that it starts with.
    pub fn first(&self) -> &Scene {
        &self.first
    }

    /// The scene at a share of the way, from 0 to 1.
    pub fn at(&self, share: f64) -> Result<Scene> {
        self.at_time(share, self.time(share))
    }

    /// The same at a time of the caller's own.
    pub fn at_time(&self, share: f64, time: DateTime<Utc>) -> Result<Scene> {
        let mut scene = self.first.clone();
        for Move { key, blend, values } in self.moves.iter().filter(|_| share > 0.0) {
            let position = rounded(share.min(1.0) * (values.len() - 1) as f64, 12);
            let leg = position as usize;
            let is_moving = position.fract() > 0.0 && values[leg] != values[leg + 1];
            let between = is_moving.then(|| blend.value(values, leg, position.fract(), self.ease)).flatten();
            key.set(&mut scene, between.unwrap_or_else(|| values[leg].clone()))?;
        }
        Ok(scene.starting_at(time))
    }

    /// A text that is equal for equal moves, if anything moves.
    pub(crate) fn course(&self) -> Option<String> {
        let moves: Vec<_> = self.moves.iter().map(|Move { key, values, .. }| (&key.name, values)).collect();
        (!moves.is_empty()).then(|| format!("{} {moves:?}", self.ease))
    }

    fn time(&self, share: f64) -> DateTime<Utc> {
        let Range { start, end } = self.times;
        start + TimeDelta::microseconds(((end - start).as_seconds_f64() * share.clamp(0.0, 1.0) * 1e6).round() as i64)
    }
}

fn all_equal<T: PartialEq>(mut values: impl Iterator<Item = T>) -> bool {
    values.next().is_none_or(|first| values.all(|value| value == first))
}

/// The scene with what `auto` and a heading such as `sun` stand for at `time`, so that it can be compared and blended.
fn spelled_out(scene: &Scene, time: DateTime<Utc>) -> Result<Scene> {
    let unaimed = scene.spot().filter(|_| !matches!(scene.heading, Heading::Fixed(_)) && scene.ride.is_none());
    let heading = match unaimed.filter(|_| scene.view() == View::Sky) {
        Some(spot) => {
            let ahead = Frame::new(&scene.starting_at(time))?.camera.earth_from_camera.x_axis;
            let ahead = Sighting { local: spot.earth_from_local().transpose() * ahead };
            Heading::Fixed(Pair(ahead.azimuth(), ahead.elevation()))
        }
        None => scene.heading,
    };
    let middle_of_map = (scene.view() == View::Map).then(|| LatLon::default().into());
    Ok(Scene {
        tz: Some(scene.zone()),
        view: Some(scene.view()),
        center: scene.center.clone().or(scene.place.clone()).or(middle_of_map),
        follow: Some(scene.follow()),
        orbit: Some(scene.orbit()),
        projection: Some(scene.projection()),
        heading,
        ambient: Some(scene.ambient()),
        show: scene.layers(),
        hide: Layers::NONE,
        ..scene.clone()
    })
}

fn name_the_same_files(key: &Key, scenes: &[Scene], files: &dyn Source) -> Result<bool> {
    let mut checksums = Checksums::new(files);
    let sums = scenes.iter().map(|scene| Ok(scene.without_folders(&mut checksums)?.1.remove(&key.name)));
    Ok(all_equal(sums.collect::<Result<Vec<_>>>()?.into_iter()))
}

fn layer_conflict(scenes: &[Scene]) -> Option<String> {
    let in_any = scenes.iter().map(Scene::layers).reduce(Layers::with)?;
    let in_all = scenes.iter().map(Scene::layers).reduce(Layers::within)?;
    let names: Vec<_> = in_any.without(in_all).iter().map(|layer| layer.to_string()).collect();
    (!names.is_empty()).then(|| format!("show and hide ({})", names.join(", ")))
}
