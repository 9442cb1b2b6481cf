//! The bar that chooses a range of time and records it.

use super::{
    controls, strip,
    theme::{self, BRIGHT, SUN, SURFACE},
    timeline::{Shading, labelled},
};
use crate::{
    Result,
    viewer::state::{Errand, FPS, Film, Reel, Scope, State},
    world::TimeSpec,
};
use chrono::{DateTime, Days, NaiveDate, TimeDelta, Utc};
use egui::{Align, Button, CursorIcon, Frame, Layout, Margin, Panel, ProgressBar, Rect, Sense, Stroke, Ui, pos2, vec2};
use std::ops::Range;

const SCOPES: [(Scope, &str); 2] = [(Scope::Day, "Day"), (Scope::Year, "Year")];
const REELS: [Reel; 4] = [Reel::Video("mp4"), Reel::Video("webm"), Reel::Video("gif"), Reel::Frames];
/// A press within this many points of an end of the range takes hold of it.
const REACH: f32 = 12.0;

#[derive(Default)]
pub(super) struct FilmBar {
    shading: Shading,
    /// While the pointer is down, the end of the range that stays where it is.
    anchor: Option<DateTime<Utc>>,
}

impl FilmBar {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut State) {
        let Some(film) = state.film.clone() else { return };
        let frame = Frame::NONE.inner_margin(Margin::symmetric(12, 9));
        Panel::bottom("film").frame(frame).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                let look = |&(scope, name): &(Scope, &str)| (name.into(), scope == film.scope, true);
                if let Some((scope, _)) = theme::cell(ui, 96.0, |ui| controls::buttons(ui, 2, &SCOPES, look)) {
                    state.choose_film(scope);
                }
                ui.add_space(8.0);
                self.timeline(ui, state, &film);
            });
            ui.horizontal_wrapped(|ui| {
                if let Err(error) = fields(ui, state, &film) {
                    state.warn(error);
                }
                let width = ui.available_size_before_wrap().x.max(190.0);
                theme::cell(ui, width, |ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| recorder(ui, state, &film));
                });
            });
            if !state.keyframes.is_empty() {
                ui.horizontal_wrapped(|ui| keyframes(ui, state));
            }
        });
    }

    /// The day or year of the film's start. Dragging chooses the range, and the picture shows the end that moves.
    fn timeline(&mut self, ui: &mut Ui, state: &mut State, film: &Film) {
        let dates = film.scope.dates(state.zone.local(film.range.start).date_naive());
        let whole = state.zone.start_of(dates.start)..state.zone.start_of(dates.end);
        let rect = labelled(ui, 22.0, film.scope);
        let share_of =
            |time: DateTime<Utc>| (time - whole.start).as_seconds_f32() / (whole.end - whole.start).as_seconds_f32();
        let x_of = |time| rect.left() + rect.width() * share_of(time).clamp(0.0, 1.0);
        let response = ui.interact(rect.expand2(vec2(REACH, 6.0)), ui.make_persistent_id("range"), Sense::DRAG);
        match response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            Some(pointer) => {
                let share = ((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
                let time = time_at(state, film.scope, &dates, share);
                let Range { start, end } = film.range;
                let [to_start, to_end] = [start, end].map(|time| (pointer.x - x_of(time)).abs());
                let other_end = if to_start < to_end { end } else { start };
                let anchor = *self.anchor.get_or_insert(if to_start.min(to_end) < REACH { other_end } else { time });
                if let Some(film) = state.film.as_mut().filter(|_| time != anchor) {
                    film.range = anchor.min(time)..anchor.max(time);
                    state.playing = false;
                    state.go_to(time);
                }
            }
            None => self.anchor = None,
        }

        self.shading.paint(ui, state, rect, film.scope, dates.start);
        let painter = ui.painter();
        let chosen = Rect::from_x_y_ranges(x_of(film.range.start)..=x_of(film.range.end), rect.y_range());
        for outside in [rect.with_max_x(chosen.left()), rect.with_min_x(chosen.right())] {
            painter.rect_filled(outside, 0, SURFACE.gamma_multiply(0.72));
        }
        for y in [chosen.top(), chosen.bottom()] {
            painter.hline(chosen.x_range(), y, Stroke::new(1.5, SUN));
        }
        if whole.contains(&state.time()) {
            painter.vline(x_of(state.time()), rect.y_range(), Stroke::new(1.5, BRIGHT));
        }
        for x in [chosen.left(), chosen.right()] {
            let handle = Rect::from_center_size(pos2(x, rect.center().y), vec2(7.0, rect.height() + 6.0));
            painter.rect_filled(handle, 3, SUN);
            painter.vline(x, handle.y_range().shrink(9.0), Stroke::new(1.0, SURFACE));
        }
    }
}

/// In a day, to five minutes. In a year, to the day, at the scene's time of day.
fn time_at(state: &State, scope: Scope, dates: &Range<NaiveDate>, share: f32) -> DateTime<Utc> {
    match scope {
        Scope::Day => {
            let start = state.zone.start_of(dates.start);
            let minutes = (state.zone.start_of(dates.end) - start).num_minutes() as f32 * share;
            start + TimeDelta::minutes((minutes / 5.0).round() as i64 * 5)
        }
        Scope::Year => {
            let days = (dates.end - dates.start).num_days() as f32 * share;
            state.same_time_on(dates.start + Days::new(days.round() as u64))
        }
    }
}

fn fields(ui: &mut Ui, state: &mut State, film: &Film) -> Result<()> {
    let mut field = |name: &str, width, value: &str, hint: &str| {
        theme::cell(ui, width, |ui| {
            ui.label(theme::dim(name));
            ui.push_id(name, |ui| controls::field(ui, value, hint).1).inner
        })
    };
    let local = |time: DateTime<Utc>| {
        state.zone.local(time).format(if time.timestamp() % 60 == 0 { "%F %R" } else { "%F %T" }).to_string()
    };
    let from = field("from", 154.0, &local(film.range.start), "");
    let to = field("to", 139.0, &local(film.range.end), "");
    let step =
        field("step", 76.0, &film.step.map(|step| step.to_string()).unwrap_or_default(), &film.step().to_string());
    let name = |reel| if let Reel::Video(ending) = reel { ending } else { "png" };
    let reel = theme::cell(ui, 178.0, |ui| {
        controls::buttons(ui, REELS.len(), &REELS, |&reel| (name(reel).into(), reel == film.reel, true))
    });

    if let Some(text) = from {
        state.start_film_at(text.parse::<TimeSpec>()?.resolve(state.now, state.zone)?);
    }
    if let Some(text) = to {
        state.end_film_at(text.parse::<TimeSpec>()?.resolve_end(state.now, state.zone)?);
    }
    let Some(film) = &mut state.film else { return Ok(()) };
    film.reel = reel.unwrap_or(film.reel);
    if let Some(text) = step {
        film.step = Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose()?;
    }
    Ok(())
}

fn keyframes(ui: &mut Ui, state: &mut State) {
    if ui.button("Preview").clicked() {
        state.start_preview();
    }
    if ui.button("Clear").clicked() {
        state.keyframes.clear();
    }
    let names: Vec<_> = state.keyframes.iter().map(|keyframe| strip::short_name(&keyframe.path)).collect();
    ui.label(theme::dim(format!("Keyframes: {}", names.join(", "))));
}

/// Laid out from the right.
fn recorder(ui: &mut Ui, state: &mut State, film: &Film) {
    let size = vec2(68.0, 22.0);
    if let Some(share) = state.recording {
        if ui.add_sized(size, Button::new("Cancel")).clicked() {
            state.errands.push(Errand::StopRecording);
        }
        ui.add(ProgressBar::new(share as f32).desired_height(6.0).fill(SUN).desired_width(ui.available_width() - 8.0));
        return;
    }
    if ui.add_sized(size, Button::new("Record").selected(true)).clicked() {
        state.record();
    }
    let frames = film.times(state.zone).map_or(0, |times| times.len());
    ui.label(theme::dim(format!("{frames} frames, {:.1} s", frames as f64 / FPS)));
}
