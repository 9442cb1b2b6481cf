//! The help sheet.

use super::theme::{self, BRIGHT};
use crate::viewer::{action::Action, state::State};
use egui::{Align, Align2, Layout, Rect, RichText, ScrollArea, Ui, vec2};

/// What the pointer does.
const GESTURES: [(&str, &str); 5] = [
    ("Drag", "Turn, pan or look around"),
    ("Right drag", "Move the picture"),
    ("Wheel", "Zoom; or pinch"),
    ("Shift wheel", "Climb, in the sky view"),
    ("Drop", "Open a capture, scene, map or markers"),
];
const COLUMN: f32 = 350.0;

pub(super) fn show(ui: &Ui, state: &mut State, within: Rect) {
    let sheet = theme::float(ui, "help", within, Align2::CENTER_CENTER, 0.0, |ui| {
        theme::card(20).show(ui, |ui| {
            let columns = if within.width() > 2.0 * COLUMN + 90.0 { 2 } else { 1 };
            ui.set_width((columns as f32 * COLUMN).min(within.width() - 60.0).max(0.0));
            let room = (within.height() - 60.0).max(0.0);
            ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(RichText::new("daylit").size(24.0).color(BRIGHT));
                    ui.label(theme::dim(concat!(" ", env!("CARGO_PKG_VERSION"))));
                });
                ui.columns(columns, contents);
            });
        });
    });
    // The button that opens the sheet also closes it, and must not do both at once.
    let clicked_on_picture = ui.input(|input| input.pointer.interact_pos()).is_some_and(|at| within.contains(at));
    state.help &= !(sheet.clicked_elsewhere() && clicked_on_picture);
}

/// The groups of keys, and then the pointer, fill the columns in turn.
fn contents(columns: &mut [Ui]) {
    let last = columns.len() - 1;
    for (index, (title, bindings)) in Action::BINDINGS.iter().enumerate() {
        let rows = bindings.iter().map(|binding| (binding.labels(columns[0].ctx().os()), binding.about));
        let rows: Vec<_> = rows.filter(|(labels, _)| !labels.is_empty()).collect();
        group(&mut columns[usize::from(index >= 2).min(last)], title, rows.into_iter());
    }
    group(&mut columns[0], "Pointer", GESTURES.into_iter().map(|(gesture, about)| (vec![gesture.into()], about)));
}

fn group<'a>(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (Vec<String>, &'a str)>) {
    ui.add_space(12.0);
    ui.label(theme::heading(title));
    for (labels, about) in rows {
        ui.horizontal(|ui| {
            ui.allocate_ui_with_layout(vec2(112.0, 20.0), Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_width(112.0);
                ui.spacing_mut().item_spacing.x = 3.0;
                for label in labels {
                    theme::keycap(ui, &label, false);
                }
            });
            ui.add(egui::Label::new(about).wrap());
        });
    }
}
