//! Where the pictures go in the part of the window that the interface leaves. All is in pixels.

use super::{
    pace,
    state::{Layout, State},
};
use crate::scene::{Layer, Scene, Size, View};
use egui::{Pos2, Rect, Vec2, emath::GuiRounding, vec2};

/// A picture is stretched over `rect`, and only the part in `clip` is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pane {
    pub(super) rect: Rect,
    pub(super) clip: Rect,
}

pub(super) struct Framing {
    /// The live scene, with a pixel for each of its pane's.
    pub(super) scene: Scene,
    pub(super) live: Pane,
    pub(super) pinned: Option<Pane>,
}

impl Pane {
    /// The pixel of a picture of this size that is seen at a point.
    pub(super) fn pixel_at(&self, point: Pos2, size: Size) -> Option<[u32; 2]> {
        let pixel = (point - self.rect.min) / self.rect.size() * extent(size);
        let is_seen = self.clip.intersect(self.rect).contains(point);
        is_seen.then(|| [(pixel.x as u32).min(size.width - 1), (pixel.y as u32).min(size.height - 1)])
    }

    /// The middle of that pixel.
    pub(super) fn point_of(&self, [x, y]: [u32; 2], size: Size) -> Pos2 {
        self.rect.lerp_inside(vec2(x as f32 + 0.5, y as f32 + 0.5) / extent(size))
    }
}

impl Framing {
    pub(super) fn new(state: &State, free: Rect) -> Self {
        let free = Rect::from_min_size(free.min, free.size().max(Vec2::splat(1.0))).round_to_pixels(1.0);
        let Some(pin) = &state.pin else { return Self::alone(&state.scene, free) };
        let scene = Scene { size: state.compared_size(), ..state.scene.clone() };
        let can_crop = [pin.still.scene(), Some(&scene)].into_iter().all(|scene| scene.is_some_and(has_bare_sides));
        let whole = extent(scene.size);
        let subject = if can_crop { Vec2::splat(whole.min_elem()) } else { whole };
        let fit = |room: Rect| (room.size() / subject).min_elem().min(1.0);
        let rooms = match pin.layout {
            Layout::SideBySide => {
                let across = free.split_left_right_at_fraction(0.5);
                let down = free.split_top_bottom_at_fraction(0.5);
                if fit(down.0) > fit(across.0) { down } else { across }
            }
            Layout::Wipe | Layout::Difference => (free, free),
        };
        let scene = pace::reduced(&scene, fit(rooms.0).into());
        let [mut pinned, mut live] = [rooms.0, rooms.1].map(|room| centred(scene.size, room));
        if pin.layout == Layout::Wipe {
            (pinned.clip, live.clip) = free.split_left_right_at_fraction(pin.wipe);
        }
        Self { scene, live, pinned: Some(pinned) }
    }

    /// A globe or a view of the sky takes the shape of the room. A whole world keeps its own, so as not to stretch.
    fn alone(scene: &Scene, free: Rect) -> Self {
        let scene = if scene.projection().has_straight_parallels() {
            pace::reduced(scene, (free.size() / extent(scene.size)).min_elem().into())
        } else {
            Scene { size: Size { width: free.width() as u32, height: free.height() as u32 }, ..scene.clone() }
        };
        Self { live: centred(scene.size, free), scene, pinned: None }
    }
}

/// Whether there is only space beside the frame's middle square, which can be cut off.
fn has_bare_sides(scene: &Scene) -> bool {
    let has_captions = [Layer::Clock, Layer::Readout].into_iter().any(|layer| scene.layers().has(layer));
    scene.view() == View::Globe && scene.zoom <= 1.0 && scene.shift == Scene::default().shift && !has_captions
}

fn centred(size: Size, room: Rect) -> Pane {
    Pane { rect: Rect::from_min_size((room.center() - extent(size) / 2.0).floor(), extent(size)), clip: room }
}

fn extent(size: Size) -> Vec2 {
    vec2(size.width as f32, size.height as f32)
}
