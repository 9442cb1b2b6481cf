//! All that the viewer knows, as plain values. Actions and edits change it; it needs no window, GPU or clock.

mod calendar;
mod edit;
mod files;
mod film;
mod history;
mod keyframes;
mod pin;
mod playback;
mod steer;
#[cfg(test)]
mod tests;
mod visit;

pub(super) use film::{FPS, Film, Reel, Scope};
pub(super) use pin::{Layout, Pin, Shot, Still};

use super::action::Action;
use crate::{
    Result,
    scene::{Key, Keyframes, Scene, Size},
    world::{Place, Series, Zone},
};
use chrono::{DateTime, TimeDelta, Utc};
use playback::Scrub;

/// Something that the state cannot do by itself.
pub(super) enum Errand {
    Capture(Scene),
    Save(Scene),
    /// Asks for files: for this key, or to be used as dropped ones are.
    Choose(Option<&'static Key>),
    Copy,
    Paste,
    Record(Keyframes, Series, Reel),
    StopRecording,
}

/// A message that is shown for a while.
pub(super) struct Toast {
    pub(super) text: String,
    pub(super) is_error: bool,
    pub(super) until: DateTime<Utc>,
}

pub(super) struct State {
    /// Always valid, with an instant for its time.
    pub(super) scene: Scene,
    /// The scene's, kept because finding a place's zone is a search.
    pub(super) zone: Zone,
    /// The real time of the last [`tick`](Self::tick).
    pub(super) now: DateTime<Utc>,
    pub(super) playing: bool,
    scrub: Option<Scrub>,
    stride: Option<calendar::Stride>,
    detour: Option<visit::Detour>,
    pub(super) panel: bool,
    /// Whether the panel is yet to put the cursor in the place's field.
    pub(super) searching: bool,
    pub(super) help: bool,
    pub(super) full_screen: bool,
    pub(super) quit: bool,
    pub(super) pin: Option<Pin>,
    /// The capture that was last opened from the strip, and the scene that this gave.
    opened: Option<(Shot, Scene)>,
    pub(super) strip: bool,
    /// Whether the folder may have changed since the strip listed it.
    pub(super) strip_is_stale: bool,
    pub(super) film: Option<Film>,
    /// In the order that they were chosen.
    pub(super) keyframes: Vec<keyframes::Keyframe>,
    preview: Option<keyframes::Preview>,
    /// How far a film has got, from 0 to 1.
    pub(super) recording: Option<f64>,
    /// Whether files are being held over the window.
    pub(super) is_dropping: bool,
    /// The size that the picture is shown at, in whose pixels the pointer moves. The scene's is the window's.
    pub(super) shown_size: Size,
    history: history::History,
    pub(super) errands: Vec<Errand>,
    pub(super) toasts: Vec<Toast>,
}

impl State {
    /// Plays unless the scene names an instant.
    pub(super) fn new(scene: &Scene, now: DateTime<Utc>) -> Result<Self> {
        let resolved = scene.resolve(now)?;
        Ok(Self {
            history: history::History::new(resolved.clone()),
            scene: resolved,
            zone: scene.zone(),
            now,
            playing: scene.time.is_relative(),
            scrub: None,
            stride: None,
            detour: None,
            panel: false,
            searching: false,
            help: false,
            full_screen: false,
            quit: false,
            pin: None,
            opened: None,
            strip: false,
            strip_is_stale: true,
            film: None,
            keyframes: Vec::new(),
            preview: None,
            recording: None,
            is_dropping: false,
            shown_size: scene.size,
            errands: Vec::new(),
            toasts: Vec::new(),
        })
    }

    pub(super) fn apply(&mut self, action: Action) {
        match action {
            Action::Scrub(seconds) => self.start_scrub(seconds),
            Action::Days(days) => self.step_days(days),
            Action::Months(months) => self.step_months(months),
            Action::Pause => self.playing = !self.playing,
            Action::Slower => self.change_rate(false),
            Action::RealTime => self.play_at(1.0),
            Action::Faster => self.change_rate(true),
            Action::Now => self.go_to(self.now),
            Action::Event { forward } => self.visit_event(forward),
            Action::Zoom(factor) => self.zoom(factor, None),
            Action::NextView => self.next_view(),
            Action::ResetCamera => self.reset_camera(),
            Action::Search => (self.panel, self.searching, self.help) = (true, true, false),
            Action::Capture => self.errands.push(Errand::Capture(self.scene.clone())),
            Action::Compare => self.compare(),
            Action::Strip => (self.strip, self.strip_is_stale) = (!self.strip, true),
            Action::Film if self.film.is_some() => (self.film, self.keyframes) = (None, Vec::new()),
            Action::Film => self.choose_film(Scope::Day),
            Action::FilmStart => self.start_film_at(self.time()),
            Action::FilmEnd => self.end_film_at(self.time()),
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::Open => self.errands.push(Errand::Choose(None)),
            Action::Save => self.errands.push(Errand::Save(self.scene.clone())),
            Action::Copy => self.errands.push(Errand::Copy),
            Action::Paste => self.errands.push(Errand::Paste),
            Action::Panel => self.panel = !self.panel,
            Action::Help => self.help = !self.help,
            Action::FullScreen => self.full_screen = !self.full_screen,
            Action::Escape if self.help => self.help = false,
            Action::Escape if self.full_screen => self.full_screen = false,
            Action::Escape => self.pin = None,
            Action::Quit => self.quit = true,
        }
    }

    /// Whether this is the scene, but for the size, which follows the window.
    fn is_at(&self, scene: &Scene) -> bool {
        self.scene == Scene { size: self.scene.size, ..scene.clone() }
    }

    /// Shows news, in place of the last.
    pub(super) fn tell(&mut self, news: impl ToString) {
        self.toast(news.to_string(), false, TimeDelta::seconds(3));
    }

    /// Shows an error, in place of the last.
    pub(super) fn warn(&mut self, error: impl ToString) {
        self.toast(error.to_string(), true, TimeDelta::seconds(10));
    }

    fn toast(&mut self, text: String, is_error: bool, time: TimeDelta) {
        self.toasts.retain(|toast| toast.is_error != is_error);
        self.toasts.push(Toast { text, is_error, until: self.now + time });
    }
}

/// A place's name, or its coordinates in short.
pub(super) fn place_words(place: &Place) -> String {
    let (north, east) = (if place.at.lat < 0.0 { 'S' } else { 'N' }, if place.at.lon < 0.0 { 'W' } else { 'E' });
    let coordinates = || format!("{:.2}°{north} {:.2}°{east}", place.at.lat.abs(), place.at.lon.abs());
    place.name().map_or_else(coordinates, Into::into)
}
