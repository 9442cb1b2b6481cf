//! What is shown while a frame is pinned: the layouts, the wipe's handle, the figures and the settings that differ.

use super::{
    controls,
    theme::{self, BRIGHT, SUN, SURFACE},
};
use crate::{
    export::Comparison,
    scene::{Key, Scene},
    viewer::state::{Layout, Pin, State},
};
use egui::{Align2, CursorIcon, FontId, Grid, Label, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};

const LAYOUTS: [(Layout, &str); 3] =
    [(Layout::Wipe, "Wipe"), (Layout::SideBySide, "Side by side"), (Layout::Difference, "Difference")];
const WIDTH: f32 = 276.0;
const MOST_SETTINGS: usize = 8;

/// Figures that are not those of the present picture are dimmed.
pub(super) fn show(ui: &Ui, state: &mut State, free: Rect, figures: Option<(&Comparison, bool)>) {
    let State { pin: Some(pin), scene, zone, .. } = state else { return };
    match pin.layout {
        Layout::Wipe => wipe(ui, pin, free),
        Layout::SideBySide => divide(ui, free, free.center().x, theme::LINE),
        Layout::Difference => {}
    }
    theme::float(ui, "comparison", free, Align2::RIGHT_TOP, 12.0, |ui| {
        theme::card(9).show(ui, |ui| {
            ui.set_width(WIDTH);
            let picked =
                controls::buttons(ui, 3, &LAYOUTS, |&(layout, name)| (name.into(), layout == pin.layout, true));
            pin.layout = picked.map_or(pin.layout, |(layout, _)| layout);
            ui.spacing_mut().interact_size.y = 14.0;
            ui.add_enabled_ui(figures.is_some_and(|(_, is_current)| is_current), |ui| {
                table(ui, "figures", figure_rows(figures.map(|(figures, _)| figures)));
            });
            let text = |key: &Key, scene: &Scene| match scene.time.instant() {
                Some(time) if key.name == "time" => zone.local(time).format("%F\n%T").to_string(),
                _ => Some(key.text(scene)).filter(|text| !text.is_empty()).unwrap_or("none".into()),
            };
            // The pinned frame is always drawn at the window's size.
            let differing = pin.scene.differences(scene).into_iter().filter(|(name, _)| *name != "size");
            let keys = differing.filter_map(|(name, _)| Key::named(name).ok());
            let mut rows: Vec<_> =
                keys.map(|key| [key.name.clone(), text(key, &pin.scene), text(key, scene)]).collect();
            if rows.len() > MOST_SETTINGS {
                let more = rows.drain(MOST_SETTINGS - 1..).count();
                rows.push([format!("and {more} more"), String::new(), String::new()]);
            }
            ui.separator();
            if rows.is_empty() {
                ui.label(theme::dim("Pinned. Now change something."));
            } else {
                ui.columns_const(|[_, pinned, live]| {
                    (pinned.label(theme::heading("Pinned")), live.label(theme::heading("Live")))
                });
                table(ui, "settings", rows);
            }
        });
    });
}

fn figure_rows(figures: Option<&Comparison>) -> Vec<[String; 2]> {
    let values = figures.map(|figures| {
        [
            format!("{:.4} mean, {:.3} p99", figures.flip_mean, figures.flip_p99),
            figures.psnr.map_or("equal".into(), |psnr| format!("{psnr:.1} dB")),
            format!("{} pixels, by up to {}", figures.changed_pixels, figures.max_abs),
        ]
    });
    let values = values.unwrap_or_else(|| ["…"; 3].map(Into::into));
    ["FLIP", "PSNR", "Changed"].into_iter().zip(values).map(|(name, value)| [name.into(), value]).collect()
}

/// Rows of a name and its values, in thirds of the card. The last value takes what is left.
fn table<const N: usize>(ui: &mut Ui, name: &str, rows: Vec<[String; N]>) {
    let third = (WIDTH - 2.0 * ui.spacing().item_spacing.x) / 3.0;
    let grid = Grid::new(name).num_columns(N).min_col_width(third);
    grid.max_col_width(if N == 3 { third } else { 2.0 * third }).show(ui, |ui| {
        for row in rows {
            for (index, cell) in row.into_iter().enumerate() {
                let color = if index == 0 { theme::DIM } else { BRIGHT };
                ui.add(Label::new(RichText::new(cell).size(12.5).color(color)).wrap());
            }
            ui.end_row();
        }
    });
}

fn wipe(ui: &Ui, pin: &mut Pin, free: Rect) {
    let x_of = |pin: &Pin| free.left() + free.width() * pin.wipe;
    let grip = Rect::from_x_y_ranges(x_of(pin) - 14.0..=x_of(pin) + 14.0, free.y_range());
    let response = ui.interact(grip, ui.make_persistent_id("wipe"), Sense::DRAG);
    if let Some(pointer) = response.interact_pointer_pos() {
        pin.wipe = ((pointer.x - free.left()) / free.width()).clamp(0.0, 1.0);
    }
    let is_lit = response.dragged() || response.hovered();
    let (middle, color) = (pos2(x_of(pin), free.center().y), if is_lit { SUN } else { BRIGHT });
    response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    divide(ui, free, middle.x, color);
    let painter = ui.painter_at(free);
    painter.circle(middle, 13.0, SURFACE, Stroke::new(1.5, color));
    for side in [-1.0, 1.0] {
        let chevron = [vec2(3.0, -4.0), vec2(7.0, 0.0), vec2(3.0, 4.0)].map(|point| middle + point * side);
        painter.line(chevron.to_vec(), Stroke::new(1.5, color));
    }
}

/// The line between the two frames, with their names.
fn divide(ui: &Ui, free: Rect, x: f32, color: egui::Color32) {
    let painter = ui.painter_at(free);
    painter.vline(x, free.y_range(), Stroke::new(1.0, color));
    for (name, side) in [("Pinned", -1.0), ("Live", 1.0)] {
        let tag = Rect::from_center_size(pos2(x + side * 38.0, free.bottom() - 23.0), vec2(60.0, 22.0));
        painter.rect_filled(tag, 11, SURFACE);
        painter.text(tag.center(), Align2::CENTER_CENTER, name, FontId::proportional(12.5), BRIGHT);
    }
}
