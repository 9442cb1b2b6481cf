//! The status line: the clock, the main keys, and as much more as fits. A narrow window has it on two rows.

use super::{
    theme::{self, BRIGHT, SUN, TEXT},
    timeline::Timeline,
};
use crate::viewer::{
    action::Action,
    state::{State, place_words},
};
use egui::{CursorIcon, FontId, Frame, Label, Margin, Panel, Rect, RichText, Sense, Shape, Stroke, Ui, vec2};

const ROW: f32 = 34.0;
/// A narrower window has two rows.
const ONE_ROW: f32 = 620.0;
/// The room for the date, time, zone and rate, so that nothing moves as they change.
const CLOCK_WIDTH: f32 = 340.0;
/// What a game's clock adds to that.
const GAME_WIDTH: f32 = 80.0;
const KEY_GAP: f32 = 12.0;

/// What is going on in the background, with its progress from 0 to 1 if that is known.
pub(in crate::viewer) type Activity = (&'static str, Option<f64>);

pub(super) fn show(ui: &mut Ui, state: &mut State, timeline: &mut Timeline, activity: Option<Activity>) {
    let is_narrow = ui.available_width() < ONE_ROW;
    let frame = Frame::NONE.inner_margin(Margin::symmetric(10, 0));
    Panel::bottom("status").exact_size(if is_narrow { 2.0 * ROW } else { ROW }).frame(frame).show(ui, |ui| {
        let whole = ui.max_rect();
        if let Some((_, Some(progress))) = activity {
            let edge = whole.expand2(vec2(10.0, 0.0));
            let done = edge.left()..=edge.left() + edge.width() * progress as f32;
            ui.painter().hline(done, edge.top() + 1.0, Stroke::new(2.0, SUN));
        }
        let clock_width = CLOCK_WIDTH + if matches!(state.scene.day_cycle(), Ok(Some(_))) { GAME_WIDTH } else { 0.0 };
        let (mut first, second) = if is_narrow { whole.split_top_bottom_at_fraction(0.5) } else { (whole, whole) };
        let keys_left = keys(ui, state, second, if is_narrow { whole.width() } else { whole.width() - clock_width });
        if !is_narrow {
            first.max.x = keys_left - KEY_GAP;
        }
        clock(&mut theme::line(ui, first), state, (first.width() / clock_width).clamp(0.7, 1.0));

        let mut room = first.with_min_x(first.left() + clock_width);
        let strip = (room.width() - 130.0).min(420.0);
        if strip > 80.0 {
            timeline.day(ui, state, Rect::from_min_size(room.left_center() - vec2(0.0, 4.0), vec2(strip, 8.0)));
            room.min.x += strip + 14.0;
        }
        let note = match activity {
            Some((what, Some(progress))) => Some(format!("{what} {:.0}%", progress * 100.0)),
            Some((what, None)) => Some(format!("{what}…")),
            None => state.scene.place.as_ref().map(place_words),
        };
        if let Some(note) = note.filter(|_| room.width() > 60.0) {
            theme::line(ui, room).add(Label::new(theme::dim(note)).truncate());
        }
    });
}

fn clock(ui: &mut Ui, state: &mut State, scale: f32) {
    play_button(ui, state);
    let [date, time, zone] = state.clock_words();
    let mut words = vec![(date, 13.5, TEXT), (time, 16.0, BRIGHT), (zone, 13.5, theme::DIM)];
    words.push((if state.playing { state.rate_words() } else { "paused".into() }, 13.5, SUN));
    if let Ok(Some(cycle)) = state.scene.day_cycle() {
        words.push((format!("game {}", cycle.clock(state.time(), state.zone)), 13.5, BRIGHT));
    }
    ui.spacing_mut().item_spacing.x = 9.0 * scale * scale;
    for (text, size, color) in words {
        ui.add(Label::new(RichText::new(text).size(size * scale).color(color)).extend());
    }
}

fn play_button(ui: &mut Ui, state: &mut State) {
    let (rect, response) = ui.allocate_exact_size(vec2(22.0, 30.0), Sense::CLICK);
    let middle = rect.center();
    let color = if response.hovered() { SUN } else { BRIGHT };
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

/// The main keys, which can also be clicked, at the right of `row`; returns where they start. All are always there,
/// and those that are least needed lose their names until they fit in `width`.
fn keys(ui: &mut Ui, state: &mut State, row: Rect, width: f32) -> f32 {
    let all = [
        (Action::Capture, "Capture", false, 0),
        (Action::Compare, "Compare", state.pin.is_some(), 1),
        (Action::Strip, "Strip", state.strip, 3),
        (Action::Film, "Film", state.film.is_some(), 4),
        (Action::Panel, "Panel", state.panel, 2),
        (Action::Help, "Help", state.help, 5),
    ];
    let offered = all.into_iter().filter(|(action, ..)| action.is_offered());
    let keys: Vec<_> = offered.filter_map(|key| Some((key, key.0.cap()?.label()))).collect();
    let name_width =
        |name: &str| ui.painter().layout_no_wrap(name.into(), FontId::proportional(13.5), TEXT).size().x + 5.0;
    let width_with = |named: usize| {
        let each = keys.iter().map(|((_, name, _, rank), cap)| {
            theme::keycap_width(cap) + if *rank < named { name_width(name) } else { 0.0 } + KEY_GAP
        });
        each.sum::<f32>() - KEY_GAP
    };
    let named = (0..=all.len()).rev().find(|named| width_with(*named) <= width).unwrap_or(0);
    let left = row.right() - width_with(named).min(row.width());
    let gap = KEY_GAP - (width_with(named) - row.width()).max(0.0) / (keys.len() - 1) as f32;
    let mut line = theme::line(ui, row.with_min_x(left));
    line.spacing_mut().item_spacing.x = 0.0;
    for ((action, name, lit, rank), cap) in keys {
        let mut rect = theme::keycap(&mut line, &cap, lit);
        if rank < named {
            line.add_space(5.0);
            rect |= line.add(Label::new(theme::dim(name)).extend()).rect;
        }
        line.add_space(gap);
        let button = line.interact(rect.expand2(vec2(5.0, 7.0)), line.make_persistent_id(name), Sense::CLICK);
        let button = if rank < named { button } else { button.on_hover_text(name) };
        if button.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            state.apply(action);
        }
    }
    left
}
