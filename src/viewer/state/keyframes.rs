//! The captures that a film passes through, and its preview.

use super::{FPS, State};
use crate::{
    Result,
    scene::{Ease, Keyframes, Scene},
    viewer::{host, share::Given},
    world::Series,
};
use chrono::{DateTime, TimeDelta, Utc};
use std::path::{Path, PathBuf};

/// How long a film is whose keyframes do not move on in time: the Sun hardly stirs, and a frame is a second.
const STILL_FILM: TimeDelta = TimeDelta::minutes(6);

pub(in crate::viewer) struct Keyframe {
    pub(in crate::viewer) path: PathBuf,
    scene: Scene,
}

/// A film that is playing in the window.
pub(super) struct Preview {
    keyframes: Keyframes,
    times: Series,
    began: DateTime<Utc>,
}

impl State {
    /// Makes a capture the last keyframe, or takes it out. The film then runs from the first one's time to the last's.
    pub(in crate::viewer) fn toggle_keyframe(&mut self, path: &Path) {
        if let Some(index) = self.keyframe_index(path) {
            self.keyframes.remove(index);
        } else {
            let given = Given { file: Some(path.into()), ..Given::default() };
            match given.load().and_then(|scene| scene.resolve(self.now)) {
                Ok(scene) => self.keyframes.push(Keyframe { path: path.into(), scene }),
                Err(error) => return self.warn(error),
            }
        }
        let mut times = self.keyframes.iter().filter_map(|keyframe| keyframe.scene.time.instant());
        let Some(start) = times.next() else { return };
        let end = times.next_back().filter(|end| *end > start).unwrap_or(start + STILL_FILM);
        self.change_range(|_| start..end);
        if let Err(error) = self.course() {
            self.warn(error);
        }
    }

    pub(in crate::viewer) fn keyframe_index(&self, path: &Path) -> Option<usize> {
        self.keyframes.iter().position(|keyframe| keyframe.path == path)
    }

    /// The film, at the window's size: through its keyframes, or else of the scene as it stands.
    pub(super) fn course(&self) -> Result<Option<(Keyframes, Series)>> {
        let Some(film) = &self.film else { return Ok(None) };
        let sized = |keyframe: &Keyframe| Scene { size: self.scene.size, ..keyframe.scene.clone() };
        let scenes = match &self.keyframes[..] {
            [] => vec![self.scene.clone()],
            keyframes => keyframes.iter().map(sized).collect(),
        };
        let keyframes = Keyframes::new(&scenes, film.range.clone(), Ease::Smooth, &*host::files())?;
        Ok(Some((keyframes, film.times(self.zone)?)))
    }

    /// Plays the film's own frames, until its end or the next key or click.
    pub(in crate::viewer) fn start_preview(&mut self) {
        match self.course() {
            Ok(course) => self.preview = course.map(|(keyframes, times)| Preview { keyframes, times, began: self.now }),
            Err(error) => self.warn(error),
        }
        self.playing = false;
        self.advance_preview();
    }

    pub(super) fn advance_preview(&mut self) {
        let Some(preview) = self.preview.take() else { return };
        let (count, due) = (preview.times.len(), ((self.now - preview.began).as_seconds_f64() * FPS) as usize);
        let number = due.min(count.saturating_sub(1));
        let Some(time) = preview.times.get(number) else { return };
        let scene = preview.keyframes.at_time(number as f64 / count as f64, time);
        if self.adopt(scene.map(|scene| Scene { size: self.scene.size, ..scene })) && due < count {
            self.preview = Some(preview);
        }
    }
}
