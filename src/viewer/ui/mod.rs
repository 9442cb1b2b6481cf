//! All that is drawn over the picture. It reads the state and changes it, and knows nothing of the GPU.

mod compare;
mod controls;
mod film;
mod help;
mod panel;
mod status;
mod strip;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;

pub(super) use status::Activity;
pub(super) use theme::SURFACE;

use super::{framing::Framing, gallery::Gallery, state::State};
use crate::{export::Figures, media::Image, scene::View};
use egui::{Align2, Context, CursorIcon, Event, Label, MouseWheelUnit, PointerButton, Rect, RichText, Sense, Ui, Vec2};
use glam::{DVec2, dvec2};

/// Points of scrolling that magnify by e.
const SCROLL_PER_E: f32 = 400.0;
/// What one notch of a wheel magnifies by.
const NOTCH: f32 = 1.2;

/// What the interface shows besides the state.
#[derive(Default)]
pub(super) struct Readings<'a> {
    pub(super) activity: Option<Activity>,
    /// The last figures of a comparison, and whether they are those of the present pictures.
    pub(super) figures: Option<(&'a Figures, bool)>,
    /// The pinned picture and the live one, once each is drawn in full.
    pub(super) compared: [Option<&'a Image>; 2],
}

/// What the interface keeps between frames.
pub(super) struct Interface {
    timeline: timeline::Timeline,
    film: film::FilmBar,
    gallery: Gallery,
    /// The compared pixel that was last pointed at.
    probe: Option<[u32; 2]>,
}

impl Interface {
    pub(super) fn new(gallery: Gallery) -> Self {
        Self { timeline: <_>::default(), film: <_>::default(), gallery, probe: None }
    }

    pub(super) fn context() -> Context {
        let context = Context::default();
        theme::install(&context);
        context.set_os(super::host::system());
        context.add_font_provider(crate::render::system_fonts());
        context
    }

    /// Lays everything out, and returns the pixels that are left for the pictures.
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut State, readings: &Readings) -> Rect {
        status::show(ui, state, &mut self.timeline, readings.activity);
        let above_status = ui.available_rect_before_wrap();
        self.film.show(ui, state);
        compare::card(ui, state, readings, self.probe);
        if state.panel {
            panel::show(ui, state, &mut self.timeline);
        }
        if state.strip {
            strip::show(ui, state, &mut self.gallery);
        }
        let free = ui.available_rect_before_wrap();
        let framing = Framing::new(state, free * ui.pixels_per_point());
        state.shown_size = framing.scene.size;
        steer(ui, state, &framing, free);
        compare::marks(ui, state, &framing, free, &mut self.probe);
        toasts(ui, state, free);
        if state.help {
            help::show(ui, state, above_status);
        }
        free * ui.pixels_per_point()
    }
}

/// The pointer over the picture moves the camera.
fn steer(ui: &Ui, state: &mut State, framing: &Framing, free: Rect) {
    let response = ui.interact(free, ui.make_persistent_id("picture"), Sense::DRAG);
    let scale = ui.pixels_per_point();
    let exact = |pixels: Vec2| -> DVec2 { dvec2(pixels.x.into(), pixels.y.into()) };
    let fingers = ui.input(|input| input.multi_touch()).filter(|_| response.dragged());
    let moved = fingers.map_or(response.drag_delta(), |fingers| fingers.translation_delta);
    if response.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }
    if moved != Vec2::ZERO {
        if response.dragged_by(PointerButton::Primary) {
            state.drag(exact(moved * scale));
        } else {
            state.slide(exact(moved * scale));
        }
    }
    let wheeled: f32 = ui.input(|input| input.raw.events.iter().map(magnification).product());
    let factor = wheeled * fingers.map_or(1.0, |fingers| fingers.zoom_delta);
    if let Some(point) = fingers.map(|fingers| fingers.center_pos).or(response.hover_pos()).filter(|_| factor != 1.0) {
        if state.scene.view() == View::Sky && ui.input(|input| input.modifiers.shift) {
            // From a metre to orbit is a long way, so each notch goes further than it zooms.
            return state.climb(f64::from(factor).powi(3));
        }
        let pane = framing.pinned.filter(|pane| pane.clip.contains(point * scale)).unwrap_or(framing.live);
        state.zoom(factor.into(), Some(exact(point * scale - pane.rect.min)));
    }
}

/// It acts at once. egui would spread it over later frames, where it could outlast its gesture.
/// With Shift, some systems turn the wheel sideways.
fn magnification(event: &Event) -> f32 {
    match event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => ((delta.x + delta.y) / SCROLL_PER_E).exp(),
        Event::MouseWheel { delta, .. } => NOTCH.powf(delta.x + delta.y),
        Event::Zoom(factor) => *factor,
        _ => 1.0,
    }
}

fn toasts(ui: &Ui, state: &State, free: Rect) {
    let dropping = state.is_dropping.then_some(("Drop a capture, a scene, a map or markers", false));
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
