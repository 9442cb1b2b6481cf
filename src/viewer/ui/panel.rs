//! The panel: the timeline, and a control for every option under its group's heading.

use super::{controls, theme, timeline::Timeline};
use crate::{
    scene::{Form, Key, Layers, Scene},
    viewer::{action::Action, host, state::State},
};
use egui::{Align, CollapsingHeader, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, Sense, Ui, vec2};

const WIDTH: f32 = 316.0;
const NAMES_WIDTH: f32 = 88.0;
/// The groups that start unfolded.
const UNFOLDED: [&str; 3] = ["Time and place", "Light", "Layers"];

/// At the side, or below the picture where that leaves it more room, as on a phone.
pub(super) fn show(ui: &mut Ui, state: &mut State, timeline: &mut Timeline) {
    let room = ui.available_size();
    let (beside, below) = (WIDTH.min(room.x * 0.6), (room.y * 0.48).round());
    let is_below = (room.y - below).min(room.x) > (room.x - beside).min(room.y) && below > 200.0;
    let panel =
        if is_below { Panel::bottom("sheet").exact_size(below) } else { Panel::right("panel").exact_size(beside) };
    panel.resizable(false).frame(Frame::NONE).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).content_margin(Margin::same(14)).show(ui, |ui| {
            toolbar(ui, state);
            timeline.year_and_day(ui, state);
            for keys in Scene::keys().chunk_by(|a, b| a.group == b.group) {
                group(ui, state, keys);
            }
            for credit in state.scene.credits() {
                ui.label(theme::dim(credit).small());
            }
        });
    });
}

fn toolbar(ui: &mut Ui, state: &mut State) {
    let tools = [
        (Action::Undo, "Undo", state.can_undo()),
        (Action::Redo, "Redo", state.can_redo()),
        (Action::Open, "Open", true),
        (Action::Save, "Save", true),
        (Action::Copy, if host::IS_PAGE { "Link" } else { "Copy" }, true),
    ];
    let clicked = controls::buttons(ui, tools.len(), &tools, |&(_, name, can)| (name.into(), false, can));
    clicked.into_iter().for_each(|(action, ..)| state.apply(action));
    ui.add_space(3.0);
}

fn group(ui: &mut Ui, state: &mut State, keys: &'static [Key]) {
    let (title, note) = keys[0].group.split_once(" (").unwrap_or((keys[0].group, ""));
    let is_sought = state.searching && keys.iter().any(|key| key.name == "place");
    let header = CollapsingHeader::new(theme::heading(title)).default_open(UNFOLDED.contains(&title));
    header.open(is_sought.then_some(true)).show_unindented(ui, |ui| {
        if let Some(note) = note.strip_suffix(')') {
            ui.label(theme::dim(note).small());
        }
        for key in keys {
            match (key.form, key.name.as_str()) {
                // Between them, the two lists are one switch for each layer.
                (Form::Layers, "show") => controls::layers(ui, state, Layers::NATURAL),
                (Form::Layers, _) => controls::layers(ui, state, Layers::OVERLAYS),
                // A page cannot resize its window.
                (_, "size") if host::IS_PAGE => {}
                _ => row(ui, state, key),
            }
        }
        ui.add_space(4.0);
    });
}

/// An option's name and its control. The name is brighter when it is not the default, and a double click resets it.
fn row(ui: &mut Ui, state: &mut State, key: &'static Key) {
    let (lack, default) = (key.lacks(&state.scene), key.value(&Scene::default()));
    let is_set = key.value(&state.scene) != default && !matches!(key.name.as_str(), "time" | "size");
    ui.push_id(&key.name, |ui| {
        ui.horizontal_top(|ui| {
            let size = vec2(NAMES_WIDTH, ui.spacing().interact_size.y);
            let name = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_size(size);
                let color = if is_set { theme::BRIGHT } else { theme::DIM };
                let color = color.gamma_multiply(if lack.is_some() { 0.55 } else { 1.0 });
                ui.add(Label::new(RichText::new(key.name.replace('-', " ")).color(color)).sense(Sense::CLICK))
            });
            let name = name.inner.on_hover_ui(|ui| {
                ui.monospace(format!("--{} {}", key.name, key.placeholder));
                ui.label(key.help);
                ui.label(theme::dim(lack.map_or("Double-click to reset.".into(), |need| format!("Needs {need}."))));
            });
            if name.double_clicked() {
                state.edit(key, default);
            }
            ui.vertical(|ui| ui.add_enabled_ui(lack.is_none(), |ui| controls::control(ui, state, key)));
        });
    });
}
