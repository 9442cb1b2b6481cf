//! The day as a strip and the year as a chart, both shaded by the Sun's height, and both for dragging time.

use super::theme::{BRIGHT, DIM, SURFACE};
use crate::{
    viewer::state::{Scope, State, place_words},
    world::{Ephemerides, LatLon, SunModel, Zone},
};
use chrono::{DateTime, Datelike, Days, NaiveDate, TimeDelta, Utc};
use egui::{
    Align2, Color32, ColorImage, CursorIcon, FontId, Image, Label, Rect, Response, RichText, Sense, Stroke,
    TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};
use glam::DVec3;

/// The sky's colour at heights of the Sun, in degrees.
const SKY: [(f64, Color32); 7] = [
    (-18.0, Color32::from_rgb(0x13, 0x1a, 0x33)),
    (-8.0, Color32::from_rgb(0x2c, 0x33, 0x6b)),
    (-3.0, Color32::from_rgb(0x8a, 0x55, 0x80)),
    (0.0, Color32::from_rgb(0xf0, 0x8e, 0x55)),
    (4.0, Color32::from_rgb(0xf2, 0xc5, 0x86)),
    (13.0, Color32::from_rgb(0x86, 0xb6, 0xdc)),
    (60.0, Color32::from_rgb(0x4f, 0x9c, 0xe6)),
];
const LABELS_HEIGHT: f32 = 15.0;

fn sky(sine: f64) -> Color32 {
    let height = sine.clamp(-1.0, 1.0).asin().to_degrees();
    let above = SKY.partition_point(|(stop, _)| *stop < height).clamp(1, SKY.len() - 1);
    let [(low, from), (high, to)] = [SKY[above - 1], SKY[above]];
    from.lerp_to_gamma(to, ((height - low) / (high - low)).clamp(0.0, 1.0) as f32)
}

/// The sky's colour through some days, kept until what it follows from changes.
#[derive(Default)]
pub(super) struct Shading {
    of: Option<(Scope, NaiveDate, Zone, SunModel, Option<LatLon>)>,
    /// The Sun's direction for each texel, which stays the same while the globe is dragged.
    suns: Vec<DVec3>,
    texture: Option<(LatLon, TextureHandle)>,
}

impl Shading {
    /// Fills `rect` with the day or the year that starts on `first`. In a year, the time of day runs down.
    pub(super) fn paint(&mut self, ui: &Ui, state: &State, rect: Rect, scope: Scope, first: NaiveDate) {
        let size @ [columns, rows] = if scope == Scope::Day { [288, 1] } else { [73, 64] };
        let when = |point: Vec2| if scope == Scope::Day { (0, point.x) } else { ((point.x * 365.0) as u64, point.y) };
        let model = state.scene.sun_model();
        let place = state.scene.spot();
        let of = Some((scope, first, state.zone, model, place));
        if std::mem::replace(&mut self.of, of) != of {
            let mut ephemerides = Ephemerides::default();
            (self.suns, self.texture) = (vec![DVec3::ZERO; columns * rows], None);
            for (x, y) in (0..columns).flat_map(|x| (0..rows).map(move |y| (x, y))) {
                let (days, share) = when(vec2((x as f32 + 0.5) / columns as f32, (y as f32 + 0.5) / rows as f32));
                let (start, length) = day_of(first + Days::new(days), state.zone);
                let time = start + TimeDelta::seconds((length.as_seconds_f32() * share) as i64);
                self.suns[y * columns + x] = model.to_sun(&ephemerides.at(time), place);
            }
        }
        let at = place.or(state.scene.center()).unwrap_or_default();
        self.texture.take_if(|(shaded, _)| *shaded != at);
        let (_, texture) = self.texture.get_or_insert_with(|| {
            let up = at.unit();
            let image = ColorImage::new(size, self.suns.iter().map(|sun| sky(sun.dot(up))).collect());
            (at, ui.ctx().load_texture("timeline", image, TextureOptions::LINEAR))
        });
        Image::new(&*texture).corner_radius(4).paint_at(ui, rect);
    }
}

/// The start and length of a local day.
fn day_of(date: NaiveDate, zone: Zone) -> (DateTime<Utc>, TimeDelta) {
    let start = zone.start_of(date);
    (start, zone.start_of(date + Days::new(1)) - start)
}

#[derive(Default)]
pub(super) struct Timeline {
    day: Shading,
    year: Shading,
}

impl Timeline {
    /// The local day, midnight to midnight, in `rect`.
    pub(super) fn day(&mut self, ui: &Ui, state: &mut State, rect: Rect) {
        let date = state.zone.local(state.time()).date_naive();
        let (start, length) = day_of(date, state.zone);
        let response = ui.interact(rect.expand2(vec2(4.0, 8.0)), ui.make_persistent_id("day"), Sense::DRAG);
        if let Some(share) = dragged_to(response, rect) {
            let minutes = (share * length.num_minutes() as f32) as i64;
            state.go_to(start + TimeDelta::minutes(minutes.min(length.num_minutes() - 1)));
        }
        self.day.paint(ui, state, rect, Scope::Day, date);
        for quarter in 1..4 {
            let x = rect.left() + rect.width() * quarter as f32 / 4.0;
            ui.painter().vline(x, rect.y_range(), Stroke::new(1.0, Color32::from_black_alpha(110)));
        }
        let at = rect.lerp_inside(vec2(share_of_day(state), 0.5));
        ui.painter().rect_filled(Rect::from_center_size(at, vec2(7.0, rect.height() + 12.0)), 3, SURFACE);
        ui.painter().rect_filled(Rect::from_center_size(at, vec2(3.0, rect.height() + 8.0)), 2, BRIGHT);
    }

    /// The year, with the time of day running down, and the day under it.
    pub(super) fn year_and_day(&mut self, ui: &mut Ui, state: &mut State) {
        let date = state.zone.local(state.time()).date_naive();
        let (first, last) = (date - Days::new(date.ordinal0().into()), if date.leap_year() { 365 } else { 364 });
        ui.add(Label::new(RichText::new(caption(state, date)).small().color(DIM)).truncate());
        let hours = ui.cursor().left();
        let rect = indented(ui, |ui| labelled(ui, 64.0, Scope::Year));
        for hour in [6, 12, 18] {
            let at = pos2(hours, rect.top() + rect.height() * hour as f32 / 24.0);
            ui.painter().text(at, Align2::LEFT_CENTER, format!("{hour:02}h"), FontId::proportional(10.5), DIM);
        }
        if let Some(share) = dragged_to(ui.interact(rect, ui.make_persistent_id("year"), Sense::DRAG), rect) {
            state.step_days((share * last as f32).round() as i64 - i64::from(date.ordinal0()));
        }
        self.year.paint(ui, state, rect, Scope::Year, first);
        let at = rect.lerp_inside(vec2(date.ordinal0() as f32 / last as f32, share_of_day(state)));
        ui.painter().vline(at.x, rect.y_range(), Stroke::new(1.0, BRIGHT));
        ui.painter().circle(at, 3.5, BRIGHT, Stroke::new(1.5, SURFACE));

        ui.add_space(2.0);
        let rect = indented(ui, |ui| labelled(ui, 12.0, Scope::Day));
        self.day(ui, state, rect);
    }
}

fn share_of_day(state: &State) -> f32 {
    let (start, length) = day_of(state.zone.local(state.time()).date_naive(), state.zone);
    (state.time() - start).as_seconds_f32() / length.as_seconds_f32()
}

/// What the year's chart shows. With no place it is for the picture's centre, or where the equator meets Greenwich.
fn caption(state: &State, date: NaiveDate) -> String {
    match (&state.scene.place, &state.scene.center) {
        (Some(place), _) => format!("Daylight in {} at {}", date.year(), place_words(place)),
        (None, Some(center)) => format!("Daylight in {} at the centre, {}", date.year(), place_words(center)),
        (None, None) => format!("Daylight in {} at 0°N 0°E, as no place is set", date.year()),
    }
}

/// Leaves room at the left for the hours.
fn indented(ui: &mut Ui, chart: impl FnOnce(&mut Ui) -> Rect) -> Rect {
    let row = ui.horizontal_top(|ui| {
        ui.add_space(24.0);
        chart(ui)
    });
    row.inner
}

/// Room for a chart, with the hours or the months under it.
pub(super) fn labelled(ui: &mut Ui, height: f32, scope: Scope) -> Rect {
    let labels: Vec<(String, f32)> = match scope {
        Scope::Day => (1..4).map(|quarter| (format!("{:02}:00", quarter * 6), quarter as f32 / 4.0)).collect(),
        Scope::Year => "JFMAMJJASOND".chars().zip(0..).map(|(m, n)| (m.into(), (n as f32 + 0.5) / 12.0)).collect(),
    };
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height + LABELS_HEIGHT));
    for (label, share) in labels {
        ui.painter().text(
            whole.lerp_inside(vec2(share, 1.0)),
            Align2::CENTER_BOTTOM,
            label,
            FontId::proportional(10.5),
            DIM,
        );
    }
    whole.with_max_y(whole.top() + height)
}

/// How far across `rect` the pointer is, while it is held down on it.
fn dragged_to(response: Response, rect: Rect) -> Option<f32> {
    let pointer = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos()?;
    Some(((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0))
}
