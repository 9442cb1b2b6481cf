//! What is compared: a pinned frame or capture, against the live scene or another capture.

use super::State;
use crate::scene::{Scene, Size};
use std::path::PathBuf;

/// How the pinned frame is shown against the live one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewer) enum Layout {
    Wipe,
    SideBySide,
    Difference,
}

/// A capture that has been saved.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) struct Shot {
    pub(in crate::viewer) path: PathBuf,
    pub(in crate::viewer) size: Size,
    pub(in crate::viewer) scene: Option<Scene>,
}

/// A picture that stays as it is.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) enum Still {
    Drawn(Scene),
    /// Its own pixels, whatever drew them.
    Saved(Shot),
}

pub(in crate::viewer) struct Pin {
    pub(in crate::viewer) still: Still,
    pub(in crate::viewer) layout: Layout,
    /// The share of the picture's width that shows the pinned frame in a wipe.
    pub(in crate::viewer) wipe: f32,
}

impl Still {
    pub(in crate::viewer) fn scene(&self) -> Option<&Scene> {
        match self {
            Self::Drawn(scene) => Some(scene),
            Self::Saved(shot) => shot.scene.as_ref(),
        }
    }
}

impl State {
    /// Pins this frame, goes through the layouts, and then unpins.
    pub(super) fn compare(&mut self) {
        self.pin = match self.pin.take() {
            None => Some(Pin { still: Still::Drawn(self.scene.clone()), layout: Layout::Wipe, wipe: 0.5 }),
            Some(pin) if pin.layout == Layout::Wipe => Some(Pin { layout: Layout::SideBySide, ..pin }),
            Some(pin) if pin.layout == Layout::SideBySide => Some(Pin { layout: Layout::Difference, ..pin }),
            Some(_) => None,
        };
    }

    /// Pins a capture in place of what was pinned, or unpins it.
    pub(in crate::viewer) fn toggle_pin(&mut self, shot: &Shot) {
        let still = Still::Saved(shot.clone());
        self.pin = match self.pin.take() {
            Some(pin) if pin.still == still => None,
            Some(pin) => Some(Pin { still, ..pin }),
            None => Some(Pin { still, layout: Layout::Wipe, wipe: 0.5 }),
        };
    }

    /// Opens a capture's scene. Until that is changed, a comparison takes the capture's own pixels.
    pub(in crate::viewer) fn open_shot(&mut self, shot: &Shot) {
        let can_be_compared = self.pin.is_some() && shot.size == self.compared_size();
        if shot.scene.is_some() || !can_be_compared {
            if !self.open(&shot.path) && !can_be_compared {
                return;
            }
        } else {
            self.playing = false;
        }
        self.opened = Some((shot.clone(), self.scene.clone()));
    }

    /// The capture that the live picture stands for.
    pub(in crate::viewer) fn opened_shot(&self) -> Option<&Shot> {
        self.opened.as_ref().filter(|(_, scene)| self.is_at(scene)).map(|(shot, _)| shot)
    }

    /// The size of both sides of a comparison: a pinned capture's, and otherwise the window's.
    pub(in crate::viewer) fn compared_size(&self) -> Size {
        match &self.pin {
            Some(Pin { still: Still::Saved(shot), .. }) => shot.size,
            _ => self.scene.size,
        }
    }

    /// The pinned side and the live one.
    pub(in crate::viewer) fn compared(&self) -> Option<[Still; 2]> {
        let size = self.compared_size();
        let drawn = |scene: &Scene| Still::Drawn(Scene { size, ..scene.clone() });
        let pinned = match &self.pin.as_ref()?.still {
            Still::Drawn(scene) => drawn(scene),
            saved @ Still::Saved(_) => saved.clone(),
        };
        let opened = self.opened_shot().filter(|shot| shot.size == size);
        Some([pinned, opened.cloned().map_or_else(|| drawn(&self.scene), Still::Saved)])
    }
}
