//! All that is drawn over the picture. It reads the state and changes it, and knows nothing of the GPU.

mod compare;
mod controls;
mod help;
mod panel;
mod status;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;

pub(super) use status::Activity;
pub(super) use theme::SURFACE;

use super::state::State;
use crate::export::Comparison;
use egui::{Align2, Context, CursorIcon, Label, PointerButton, Rect, RichText, Sense, Ui, Vec2};
use glam::{DVec2, dvec2};

/// Points of scrolling that magnify by e.
const SCROLL_PER_E: f32 = 220.0;

/// What the interface keeps between frames.
#[derive(Default)]
pub(super) struct Interface {
    timeline: timeline::Timeline,
}

impl Interface {
    pub(super) fn context() -> Context {
        let context = Context::default();
        theme::install(&context);
        context.add_font_provider(crate::render::system_fonts());
        context
    }

    /// Lays everything out, and returns the part of the window that is left for the picture.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        state: &mut State,
        activity: Option<Activity>,
        figures: Option<(&Comparison, bool)>,
    ) -> Rect {
        status::show(ui, state, &mut self.timeline, activity);
        if state.panel {
            panel::show(ui, state, &mut self.timeline);
        }
        let free = ui.available_rect_before_wrap();
        steer(ui, state, free);
        compare::show(ui, state, free, figures);
        toasts(ui, state, free);
        if state.help {
            help::show(ui, state, free);
        }
        free
    }
}

/// The pointer over the picture moves the camera.
fn steer(ui: &Ui, state: &mut State, free: Rect) {
    let response = ui.interact(free, ui.make_persistent_id("picture"), Sense::DRAG);
    let pixels = |points: Vec2| -> DVec2 { dvec2(points.x.into(), points.y.into()) * f64::from(ui.pixels_per_point()) };
    if response.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }
    if response.drag_delta() != Vec2::ZERO {
        if response.dragged_by(PointerButton::Primary) {
            state.drag(pixels(response.drag_delta()));
        } else {
            state.slide(pixels(response.drag_delta()));
        }
    }
    let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / SCROLL_PER_E).exp());
    if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
        state.zoom(factor.into(), Some(pixels(pointer.to_vec2())));
    }
}

fn toasts(ui: &Ui, state: &State, free: Rect) {
    let is_dropping = ui.input(|input| !input.raw.hovered_files.is_empty());
    let dropping = is_dropping.then_some(("Drop a capture or a scene file to open it", false));
    let mut room = free;
    for (text, is_error) in state.toasts.iter().map(|toast| (toast.text.as_str(), toast.is_error)).chain(dropping) {
        let toast = theme::float(ui, text, room, Align2::CENTER_BOTTOM, 14.0, |ui| {
            let (edge, ink) = if is_error { (theme::ERROR, theme::ERROR) } else { (theme::LINE, theme::BRIGHT) };
            theme::card(9).stroke((1.0, edge)).show(ui, |ui| {
                ui.set_max_width((free.width() - 60.0).clamp(50.0, 560.0));
                ui.add(Label::new(RichText::new(text).color(ink)).wrap());
            });
        });
        room.max.y -= toast.rect.height() + 8.0;
    }
}
