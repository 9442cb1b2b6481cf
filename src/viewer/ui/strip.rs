//! The strip of captures, newest first.

use super::theme::{self, BRIGHT, DIM, LINE, SUN, SURFACE, WELL};
use crate::viewer::{
    gallery::{self, Card, Entry, Gallery},
    host,
    state::{State, Still},
};
use egui::{
    Align2, Color32, CursorIcon, FontId, Frame, Image, Margin, Panel, Pos2, Rect, ScrollArea, Sense, Shape, Stroke,
    StrokeKind, Ui, Vec2, pos2, vec2,
};
use std::path::Path;

const THUMBNAIL: Vec2 = vec2(112.0, 63.0);
const CAPTION: f32 = 18.0;
const GAP: f32 = 8.0;

pub(super) fn show(ui: &mut Ui, state: &mut State, gallery: &mut Gallery) {
    if std::mem::take(&mut state.strip_is_stale) {
        gallery.refresh();
    }
    gallery.update();
    let frame = Frame::NONE.inner_margin(Margin { left: 10, right: 10, top: 8, bottom: 0 });
    Panel::bottom("strip").exact_size(THUMBNAIL.y + CAPTION + 14.0).frame(frame).show(ui, |ui| {
        let Some(count) = gallery.entries.as_ref().map(Vec::len) else { return };
        if count == 0 {
            let place = host::folder_words(&gallery.folder);
            ui.centered_and_justified(|ui| {
                ui.label(theme::dim(format!("No captures in {place}. Press S to take one.")))
            });
            return;
        }
        ui.style_mut().always_scroll_the_only_direction = true;
        ScrollArea::horizontal().auto_shrink(false).animated(false).show_viewport(ui, |ui, viewport| {
            let pitch = THUMBNAIL.x + GAP;
            let corner = ui.cursor().min;
            ui.set_min_size(vec2(pitch * count as f32 - GAP, THUMBNAIL.y + CAPTION));
            let last = ((viewport.right() / pitch) as usize + 1).min(count);
            let seen = ((viewport.left() / pitch) as usize).min(last)..last;
            gallery.look_at(seen.clone(), (THUMBNAIL.y * ui.pixels_per_point()) as u32, ui.ctx());
            for (index, entry) in gallery.entries.iter().flatten().enumerate().take(seen.end).skip(seen.start) {
                let rect = Rect::from_min_size(corner + vec2(pitch * index as f32, 0.0), THUMBNAIL);
                slot(ui, state, rect, entry, gallery.card(entry));
            }
        });
    });
}

/// A capture's running number, or else its name.
pub(super) fn short_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    gallery::number_of(path).map_or(stem.into(), |number| number.to_string())
}

fn slot(ui: &Ui, state: &mut State, rect: Rect, entry: &Entry, card: Option<&crate::Result<Card>>) {
    let short_name = short_name(&entry.path);
    let time = card.and_then(|card| card.as_ref().ok()?.shot.scene.as_ref()?.time.instant());
    let time = time.filter(|_| short_name.chars().count() <= 5).map(|time| state.zone.local(time).format("%-d %b %R"));
    let painter = ui.painter_at(rect.with_max_y(rect.bottom() + CAPTION));
    let font = FontId::proportional(11.5);
    painter.text(rect.left_bottom() + vec2(1.0, 3.0), Align2::LEFT_TOP, short_name, font.clone(), theme::TEXT);
    if let Some(time) = time {
        painter.text(rect.right_bottom() + vec2(-1.0, 3.0), Align2::RIGHT_TOP, time, font.clone(), DIM);
    }
    let response = ui.interact(rect, ui.make_persistent_id(&entry.path), Sense::CLICK);
    match card {
        Some(Ok(card)) => thumbnail(ui, state, response, card),
        Some(Err(error)) => {
            painter.rect_filled(rect, 5, WELL);
            painter.text(rect.center(), Align2::CENTER_CENTER, "Unreadable", font, theme::ERROR);
            response.on_hover_text(error.to_string());
        }
        None => _ = painter.rect_filled(rect, 5, WELL),
    }
}

fn thumbnail(ui: &Ui, state: &mut State, response: egui::Response, Card { shot, thumbnail }: &Card) {
    let rect = response.rect;
    let size = thumbnail.resolution_vec2() * (rect.size() / thumbnail.resolution_vec2()).min_elem();
    ui.painter().rect_filled(rect, 5, Color32::BLACK);
    Image::new(thumbnail).corner_radius(5).paint_at(ui, Rect::from_center_size(rect.center(), size));

    let is_pinned = state.pin.as_ref().is_some_and(|pin| matches!(&pin.still, Still::Saved(pinned) if pinned == shot));
    let edge = match (is_pinned, state.opened_shot() == Some(shot)) {
        (true, _) => Stroke::new(2.0, SUN),
        (_, true) => Stroke::new(2.0, BRIGHT),
        _ => Stroke::new(1.0, if response.hovered() { DIM } else { LINE }),
    };
    ui.painter().rect_stroke(rect, 5, edge, StrokeKind::Inside);

    let corner = Rect::from_min_size(pos2(rect.right() - 28.0, rect.top()), Vec2::splat(28.0));
    let pin = ui.interact(corner, response.id.with("pin"), Sense::CLICK);
    pin_icon(ui, corner.center(), if is_pinned || pin.hovered() { SUN } else { DIM });

    let name = shot.path.file_name().unwrap_or_default().display();
    let pin = pin.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(if is_pinned {
        "Unpin"
    } else {
        "Pin, to compare"
    });
    let response = response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(format!("{name}\n{}", shot.size));
    if !host::IS_PAGE && shot.scene.is_some() {
        keyframe_button(ui, state, &response, &shot.path);
    }
    if pin.clicked() || response.secondary_clicked() {
        state.toggle_pin(shot);
    } else if response.clicked() {
        state.open_shot(shot);
    }
}

/// A diamond in the thumbnail's corner, or the keyframe's number.
fn keyframe_button(ui: &Ui, state: &mut State, thumbnail: &egui::Response, path: &Path) {
    let corner = Rect::from_min_size(thumbnail.rect.min, Vec2::splat(28.0));
    let button = ui.interact(corner, thumbnail.id.with("keyframe"), Sense::CLICK);
    let (painter, middle, index) = (ui.painter(), corner.center(), state.keyframe_index(path));
    painter.circle_filled(middle, 10.0, if index.is_some() { SUN } else { SURFACE });
    if let Some(index) = index {
        painter.text(middle, Align2::CENTER_CENTER, index + 1, FontId::proportional(12.5), SURFACE);
    } else {
        let diamond = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| middle + 5.5 * way);
        painter.add(Shape::convex_polygon(diamond.into(), if button.hovered() { SUN } else { DIM }, Stroke::NONE));
    }
    let hint = if index.is_some() { "Take out of the film" } else { "Make it a keyframe of a film" };
    if button.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(hint).clicked() {
        state.toggle_keyframe(path);
    }
}

/// A drawing pin, leaning to the right.
fn pin_icon(ui: &Ui, middle: Pos2, color: Color32) {
    let painter = ui.painter();
    let along = |from: Vec2, to: Vec2, width| painter.line_segment([middle + from, middle + to], (width, color));
    painter.circle_filled(middle, 10.0, SURFACE);
    along(vec2(4.2, -4.2), vec2(-0.5, 0.5), 4.0);
    along(vec2(-4.0, -2.2), vec2(2.2, 4.0), 1.6);
    along(vec2(-1.0, 1.0), vec2(-5.0, 5.0), 1.2);
}
