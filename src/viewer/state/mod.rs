//! All that the viewer knows, as plain values. Actions and edits change it; it needs no window, GPU or clock.

mod calendar;
mod edit;
mod playback;
mod steer;
#[cfg(test)]
mod tests;
mod visit;

use super::action::Action;
use crate::{
    Result,
    scene::Scene,
    world::{Place, Zone},
};
use chrono::{DateTime, TimeDelta, Utc};
use playback::Scrub;

/// How the pinned frame is shown against the live one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layout {
    Wipe,
    SideBySide,
    Difference,
}

/// A frame that is kept for comparison.
pub(super) struct Pin {
    pub(super) scene: Scene,
    pub(super) layout: Layout,
    /// The share of the picture's width that shows the pinned frame in a wipe.
    pub(super) wipe: f32,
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
    /// Scenes that are yet to be saved.
    pub(super) captures: Vec<Scene>,
    pub(super) toasts: Vec<Toast>,
}

impl State {
    /// Plays unless the scene names an instant.
    pub(super) fn new(scene: &Scene, now: DateTime<Utc>) -> Result<Self> {
        Ok(Self {
            scene: scene.resolve(now)?,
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
            captures: Vec::new(),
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
            Action::Capture => self.captures.push(self.scene.clone()),
            Action::Compare => self.compare(),
            Action::Panel => self.panel = !self.panel,
            Action::Help => self.help = !self.help,
            Action::FullScreen => self.full_screen = !self.full_screen,
            Action::Escape if self.help => self.help = false,
            Action::Escape if self.full_screen => self.full_screen = false,
            Action::Escape => self.pin = None,
            Action::Quit => self.quit = true,
        }
    }

    /// Pins this frame, goes through the layouts, and then unpins.
    fn compare(&mut self) {
        self.pin = match self.pin.take() {
            None => Some(Pin { scene: self.scene.clone(), layout: Layout::Wipe, wipe: 0.5 }),
            Some(pin) if pin.layout == Layout::Wipe => Some(Pin { layout: Layout::SideBySide, ..pin }),
            Some(pin) if pin.layout == Layout::SideBySide => Some(Pin { layout: Layout::Difference, ..pin }),
            Some(_) => None,
        };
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
