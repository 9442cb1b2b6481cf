//! The status line: the date, time, zone and rate, and as much more as fits.

use super::{
    theme::{self, BRIGHT, SUN, TEXT},
    timeline::Timeline,
};
use crate::viewer::{
    action::Action,
    state::{State, place_words},
};
use egui::{Align, CursorIcon, Frame, Label, Layout, Margin, Panel, Rect, RichText, Sense, Shape, Stroke, Ui, vec2};

const HEIGHT: f32 = 34.0;
/// The room for the date, time, zone and rate, so that nothing moves as they change.
const CLOCK_WIDTH: f32 = 400.0;

/// What is going on in the background, with its progress from 0 to 1 if that is known.
pub(in crate::viewer) type Activity = (&'static str, Option<f64>);

pub(super) fn show(ui: &mut Ui, state: &mut State, timeline: &mut Timeline, activity: Option<Activity>) {
    let frame = Frame::NONE.inner_margin(Margin::symmetric(10, 0));
    Panel::bottom("status").exact_size(HEIGHT).frame(frame).show(ui, |ui| {
        let (line, is_narrow) = (ui.max_rect(), ui.available_width() < CLOCK_WIDTH);
        if let Some((_, Some(progress))) = activity {
            let edge = line.expand2(vec2(10.0, 0.0));
            let done = edge.left()..=edge.left() + edge.width() * progress as f32;
            ui.painter().hline(done, edge.top() + 1.0, Stroke::new(2.0, SUN));
        }
        ui.horizontal_centered(|ui| {
            play_button(ui, state);
            clock(ui, state, if is_narrow { 0.8 } else { 1.0 });
            ui.add_space((line.left() + CLOCK_WIDTH - ui.cursor().left()).max(6.0));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                buttons(ui, state);
                let note = match activity {
                    Some((what, Some(progress))) => Some(format!("{what} {:.0}%", progress * 100.0)),
                    Some((what, None)) => Some(format!("{what}…")),
                    None => state.scene.place.as_ref().map(place_words),
                };
                let room = ui.available_rect_before_wrap();
                let strip = (room.width() - 150.0).min(420.0);
                if strip > 100.0 {
                    timeline.day(ui, state, Rect::from_min_size(room.left_center() - vec2(0.0, 4.0), vec2(strip, 8.0)));
                }
                if let Some(note) = note.filter(|_| room.width() > 60.0) {
                    let room = room.with_min_x(room.left() + if strip > 100.0 { strip + 14.0 } else { 0.0 });
                    let builder = egui::UiBuilder::new().max_rect(room).layout(Layout::left_to_right(Align::Center));
                    ui.new_child(builder).add(Label::new(theme::dim(note)).truncate());
                }
            });
        });
    });
}

fn clock(ui: &mut Ui, state: &State, scale: f32) {
    let [date, time, zone] = state.clock_words();
    let mut words = vec![(date, 13.5, TEXT), (time, 16.0, BRIGHT), (zone, 13.5, theme::DIM)];
    words.push((state.rate_words(), 13.5, if state.playing { SUN } else { theme::DIM }));
    if !state.playing {
        words.push(("paused".into(), 13.5, SUN));
    }
    if let Ok(Some(cycle)) = state.scene.day_cycle() {
        words.push((format!("game {}", cycle.clock(state.time(), state.zone)), 13.5, BRIGHT));
    }
    ui.spacing_mut().item_spacing.x = 9.0 * scale * scale;
    for (text, size, color) in words {
        ui.label(RichText::new(text).size(size * scale).color(color));
    }
}

fn play_button(ui: &mut Ui, state: &mut State) {
    let (rect, response) = ui.allocate_exact_size(vec2(20.0, 24.0), Sense::CLICK);
    let (middle, color) = (rect.center(), if response.hovered() { SUN } else { BRIGHT });
    if state.playing {
        for x in [-3.0, 3.0] {
            ui.painter().rect_filled(Rect::from_center_size(middle + vec2(x, 0.0), vec2(3.0, 12.0)), 1, color);
        }
    } else {
        let corners = [vec2(-4.0, -6.5), vec2(6.5, 0.0), vec2(-4.0, 6.5)].map(|corner| middle + corner);
        ui.painter().add(Shape::convex_polygon(corners.to_vec(), color, Stroke::NONE));
    }
    if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        state.apply(Action::Pause);
    }
}

/// The main keys, which can also be clicked. They are laid out from the right, and the last are the first to go.
fn buttons(ui: &mut Ui, state: &mut State) {
    ui.spacing_mut().item_spacing.x = 5.0;
    for (action, name, lit, room) in [
        (Action::Help, "Help", state.help, 60.0),
        (Action::Panel, "Panel", state.panel, 85.0),
        (Action::Compare, "Compare", state.pin.is_some(), 400.0),
        (Action::Capture, "Capture", false, 400.0),
    ] {
        if let Some(cap) = action.cap().filter(|_| ui.available_width() > room) {
            let label = ui.add(Label::new(theme::dim(name)).sense(Sense::CLICK));
            let button = label | theme::keycap(ui, &cap.label(), lit);
            if button.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                state.apply(action);
            }
            ui.add_space(9.0);
        }
    }
}
