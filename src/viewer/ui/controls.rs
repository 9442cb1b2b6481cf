//! The control that suits each kind of option.

use super::theme;
use crate::{
    scene::{Form, Key, Layers, Scene},
    viewer::{
        host,
        state::{Errand, State},
    },
    world::{LightColor, linear_to_srgb, search_cities},
};
use egui::{Button, ComboBox, Id, Popup, Response, Slider, SliderClamping, TextEdit, Ui, text::CCursorRange, vec2};
use std::ops::RangeInclusive;

pub(super) fn control(ui: &mut Ui, state: &mut State, key: &'static Key) {
    let text = key.text(&state.scene);
    let value = match (key.name.as_str(), key.form, key.range.clone()) {
        ("time", ..) => field(ui, &state.zone.local(state.time()).format("%F %T").to_string(), "").1,
        ("place" | "center", ..) => place(ui, state, key),
        ("light-color", ..) => color(ui, state.scene.light_color),
        ("ambient", _, Some(range)) => slider(ui, key, state.scene.ambient(), range),
        (_, Form::Number | Form::Count, Some(range)) if key.unset.is_none() && *range.start() > -1000.0 => {
            slider(ui, key, text.parse().unwrap_or_default(), range)
        }
        (_, Form::Switch, _) => ui.checkbox(&mut (text == "true"), "").changed().then(|| (text != "true").to_string()),
        (_, Form::Choice(words), _) => choice(ui, &text, key.unset.iter().chain(words).copied().collect()),
        (_, Form::Files, _) => return files(ui, state, key),
        (_, Form::File, _) => {
            let typed = with_chooser(ui, state, key, |ui| optional_field(ui, key, &text).1);
            typed.or(named_source(ui, key, &text))
        }
        _ => optional_field(ui, key, &text).1,
    };
    if let Some(value) = value {
        state.edit(key, value);
    }
}

/// The sources that a map can be downloaded from. A page contacts no other site.
fn named_source(ui: &mut Ui, key: &Key, current: &str) -> Option<String> {
    let names: Vec<_> = key.suggestions().filter(|_| !host::IS_PAGE).collect();
    let chosen = ui.horizontal_wrapped(|ui| {
        let offer = |name: &&str| ui.selectable_label(*name == current, *name).on_hover_text("Downloads it").clicked();
        names.into_iter().filter(offer).collect::<Vec<_>>().pop()
    });
    chosen.inner.map(|name| if name == current { key.unset.unwrap_or_default() } else { name }.into())
}

/// A line of text that is handed over when the user has finished it, by Enter or by leaving. Esc takes it back.
pub(super) fn field(ui: &mut Ui, value: &str, hint: &str) -> (Response, Option<String>) {
    let id = ui.make_persistent_id("field");
    let draft = draft(ui, id);
    let mut text = draft.clone().unwrap_or_else(|| value.into());
    let edit = TextEdit::singleline(&mut text).id(id).hint_text(theme::dim(hint)).margin(vec2(7.0, 3.0));
    let mut shown = edit.desired_width(f32::INFINITY).show(ui);
    let response = Response::clone(&shown.response);
    if response.gained_focus()
        && ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Touch { .. })))
        && let Some(answer) = host::ask(hint, value)
    {
        response.surrender_focus();
        return (response, Some(answer).filter(|answer| answer != value));
    }
    if response.gained_focus() {
        shown.state.cursor.set_char_range(Some(CCursorRange::select_all(&shown.galley)));
        shown.state.store(ui.ctx(), id);
    }
    let is_edited = response.changed() || draft.is_some();
    if response.has_focus() {
        if is_edited {
            ui.data_mut(|data| data.insert_temp(id, text));
        }
        return (response, None);
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let is_done = is_edited && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response, is_done.then_some(text))
}

/// What has been typed in a field so far.
fn draft(ui: &Ui, id: Id) -> Option<String> {
    ui.data(|data| data.get_temp(id))
}

/// A field that is empty when its option has no value.
fn optional_field(ui: &mut Ui, key: &Key, text: &str) -> (Response, Option<String>) {
    let unset = key.unset.unwrap_or_default();
    let hint = if key.name == "place" { "a city, or LAT,LON" } else { unset };
    let (response, typed) = field(ui, if text == unset { "" } else { text }, hint);
    (response, typed.map(|typed| if typed.trim().is_empty() { key.text(&Scene::default()) } else { typed }))
}

/// A field that offers cities as their names are typed. Enter takes the one that is lit.
fn place(ui: &mut Ui, state: &mut State, key: &Key) -> Option<String> {
    let is_place = key.name == "place";
    let current = if is_place { &state.scene.place } else { &state.scene.center };
    let text = current.as_ref().map_or_else(String::new, |place| place.name().map_or(place.to_string(), Into::into));
    let id = ui.make_persistent_id("field");
    if is_place && std::mem::take(&mut state.searching) {
        ui.memory_mut(|memory| memory.request_focus(id));
        ui.scroll_to_cursor(None);
    }
    let (response, typed) = optional_field(ui, key, &text);
    // The list outlasts the field's focus, which is lost as the pointer goes down on a city.
    let mut list: (Vec<String>, usize) = ui.data_mut(|data| data.remove_temp(id.with("cities"))).unwrap_or_default();
    if let Some(sought) = typed.clone().or_else(|| draft(ui, id)).filter(|_| response.changed()) {
        let cities = if sought.trim().is_empty() { Vec::new() } else { search_cities(&sought, 7) };
        list = (cities.iter().map(ToString::to_string).collect(), 0);
    }
    let (cities, mut lit) = list;
    if cities.is_empty() {
        return typed;
    }
    let presses = |key| ui.input(|input| input.num_presses(key));
    lit = (lit + presses(egui::Key::ArrowDown)).saturating_sub(presses(egui::Key::ArrowUp)).min(cities.len() - 1);
    let mut picked = (typed.is_some() && presses(egui::Key::Enter) > 0).then_some(lit);
    let popup = Popup::from_response(&response).gap(2.0).show(|ui| {
        ui.set_width(response.rect.width() - 14.0);
        for (index, city) in cities.iter().enumerate() {
            let name = city.rsplit_once(" (").map_or(city.as_str(), |(name, _)| name);
            let button = Button::selectable(index == lit, name).right_text("").truncate();
            picked = ui.add_sized(vec2(ui.available_width(), 22.0), button).clicked().then_some(index).or(picked);
        }
    });
    let is_pointed_at = popup.is_some_and(|popup| popup.response.contains_pointer());
    match picked {
        Some(index) => Some(cities[index].clone()),
        None if response.has_focus() || is_pointed_at && ui.input(|input| input.pointer.any_down()) => {
            ui.data_mut(|data| data.insert_temp(id.with("cities"), (cities, lit)));
            None
        }
        None => typed,
    }
}

fn color(ui: &mut Ui, light: LightColor) -> Option<String> {
    let mut srgb = light.linear(None).map(|channel| (linear_to_srgb(channel.into()) * 255.0).round() as u8);
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.x = 22.0;
        let picked = ui.color_edit_button_srgb(&mut srgb).changed().then(|| LightColor::Srgb(srgb).to_string());
        picked.or(field(ui, &light.to_string(), "").1)
    });
    row.inner
}

fn slider(ui: &mut Ui, key: &Key, mut value: f64, range: RangeInclusive<f64>) -> Option<String> {
    ui.spacing_mut().slider_width = ui.available_width() - 68.0;
    ui.spacing_mut().interact_size.x = 62.0;
    let (low, high) = range.into_inner();
    // A range from 0 to 16 is an exponent's, which must stay above 0 and is mostly near 1.
    let low = if (low, high) == (0.0, 16.0) { 1.0 / high } else { low };
    let is_vast = (low > 0.0 && high / low >= 100.0) || (low == 0.0 && high >= 10_000.0);
    let slider = Slider::new(&mut value, low..=high).logarithmic(is_vast).smallest_positive(0.01);
    // The key may take units. A number that it refuses is passed on, so that it can say why.
    let slider = slider.custom_parser(|text| {
        let mut scene = Scene::default();
        key.set(&mut scene, text).map_or(text.into(), |()| key.text(&scene)).trim().parse().ok()
    });
    let slider = slider.clamping(SliderClamping::Never).update_while_editing(false);
    let changed = ui.add(if key.form == Form::Count { slider.integer() } else { slider }).changed();
    changed.then(|| value.to_string())
}

/// A row of buttons if they fit, and otherwise a menu.
fn choice(ui: &mut Ui, current: &str, words: Vec<&str>) -> Option<String> {
    let mut picked = current;
    if words.concat().len() > 20 {
        ComboBox::from_id_salt("menu").width(ui.available_width()).height(400.0).selected_text(current).show_ui(
            ui,
            |ui| {
                for &word in &words {
                    ui.selectable_value(&mut picked, word, word);
                }
            },
        );
    } else {
        picked = buttons(ui, words.len(), &words, |word| (word.to_string(), *word == current, true)).unwrap_or(picked);
    }
    (picked != current).then(|| picked.into())
}

/// Rows of equal buttons. `look` gives an item's name, whether it is on and whether it can be clicked.
pub(super) fn buttons<T: Copy>(
    ui: &mut Ui,
    across: usize,
    items: &[T],
    look: impl Fn(&T) -> (String, bool, bool),
) -> Option<T> {
    const GAP: f32 = 3.0;
    let size = vec2((ui.available_width() + GAP) / across as f32 - GAP, 22.0);
    let mut clicked = None;
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        ui.spacing_mut().button_padding.x = 2.0;
        for row in items.chunks(across) {
            ui.horizontal(|ui| {
                for item in row {
                    let (name, is_on, is_enabled) = look(item);
                    let button = ui.add_enabled_ui(is_enabled, |ui| {
                        ui.add_sized(size, Button::new(name).selected(is_on).truncate())
                    });
                    clicked = button.inner.clicked().then_some(*item).or(clicked);
                }
            });
        }
    });
    clicked
}

/// A switch for each layer of a set.
pub(super) fn layers(ui: &mut Ui, state: &mut State, set: Layers) {
    let (on, possible) = (state.scene.layers(), Layers::of_view(state.scene.view()));
    let layers: Vec<_> = set.iter().collect();
    if let Some(layer) = buttons(ui, 3, &layers, |layer| (layer.to_string(), on.has(*layer), possible.has(*layer))) {
        state.scene.set_layer(layer, !on.has(layer));
    }
    ui.add_space(3.0);
}

/// A field for each file, and an empty one for another.
fn files(ui: &mut Ui, state: &mut State, key: &'static Key) {
    let mut names: Vec<String> = key.value(&state.scene).try_into().unwrap_or_default();
    names.push(String::new());
    for index in 0..names.len() {
        let name = |ui: &mut Ui| ui.push_id(index, |ui| field(ui, &names[index], "add a file").1).inner;
        if let Some(name) = if index + 1 == names.len() { with_chooser(ui, state, key, name) } else { name(ui) } {
            names[index] = name;
            state.edit(key, names.iter().filter(|name| !name.trim().is_empty()).cloned().collect::<Vec<_>>());
        }
    }
}

/// A field, and a button that asks for a file to put in it.
fn with_chooser<T>(ui: &mut Ui, state: &mut State, key: &'static Key, field: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let typed = theme::cell(ui, ui.available_width() - 33.0, field);
        if ui.add_sized(vec2(30.0, 22.0), Button::new("…")).on_hover_text("Choose a file").clicked() {
            state.errands.push(Errand::Choose(Some(key)));
        }
        typed
    });
    row.inner
}
