//! Colours, type and the small parts that every sheet uses.

use egui::{
    Align, Align2, Color32, Context, CornerRadius, FontId, Frame, Layout, Margin, Rect, Response, RichText, Shadow,
    Stroke, TextStyle, Theme, Ui, UiBuilder, style::HandleShape, vec2,
};

/// The window is cleared to this, so the panel and the status line need no fill, which is slow without a GPU.
pub(in crate::viewer) const SURFACE: Color32 = Color32::from_rgb(0x10, 0x14, 0x1c);
pub(super) const WELL: Color32 = Color32::from_rgb(0x1c, 0x22, 0x2e);
pub(super) const LINE: Color32 = Color32::from_rgb(0x2b, 0x33, 0x43);
pub(super) const DIM: Color32 = Color32::from_rgb(0x96, 0xa1, 0xb5);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xd5, 0xdc, 0xe8);
pub(super) const BRIGHT: Color32 = Color32::WHITE;
pub(super) const SUN: Color32 = Color32::from_rgb(0xff, 0xc2, 0x66);
pub(super) const ERROR: Color32 = Color32::from_rgb(0xff, 0x8a, 0x7a);
const EMBER: Color32 = Color32::from_rgb(0x4a, 0x3a, 0x22);
const HOVER: Color32 = Color32::from_rgb(0x36, 0x40, 0x54);

pub(super) fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        // Whatever animates or blinks is drawn many times over.
        style.animation_time = 0.0;
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
        for (kind, size) in [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5)] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }

        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 5.0), vec2(8.0, 3.0));
        (spacing.interact_size, spacing.slider_rail_height) = (vec2(54.0, 22.0), 4.0);
        spacing.tooltip_width = 300.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (SURFACE, SURFACE, WELL);
        (visuals.window_stroke, visuals.popup_shadow) = (Stroke::new(1.0, LINE), Shadow::NONE);
        (visuals.selection.bg_fill, visuals.selection.stroke) = (EMBER, Stroke::new(1.0, SUN));
        (visuals.weak_text_color, visuals.text_cursor.stroke.color) = (Some(DIM), SUN);
        (visuals.slider_trailing_fill, visuals.handle_shape) = (true, HandleShape::Rect { aspect_ratio: 0.45 });
        visuals.disabled_alpha = 0.4;
        let widgets = &mut visuals.widgets;
        for (widget, fill, ink) in [
            (&mut widgets.noninteractive, WELL, TEXT),
            (&mut widgets.inactive, WELL, TEXT),
            (&mut widgets.hovered, HOVER, BRIGHT),
            (&mut widgets.active, HOVER, BRIGHT),
            (&mut widgets.open, HOVER, BRIGHT),
        ] {
            (widget.weak_bg_fill, widget.bg_fill) = (fill, if fill == WELL { LINE } else { fill });
            (widget.fg_stroke, widget.bg_stroke) = (Stroke::new(1.0, ink), Stroke::NONE);
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(5), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    });
}

/// The frame of what floats over the picture.
pub(super) fn card(padding: i8) -> Frame {
    Frame::new()
        .fill(SURFACE)
        .stroke(Stroke::new(1.0, LINE))
        .corner_radius(9)
        .inner_margin(Margin::symmetric(padding + 4, padding))
}

pub(super) fn heading(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).size(11.5).extra_letter_spacing(1.2).color(SUN)
}

pub(super) fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).color(DIM)
}

pub(super) fn keycap_width(label: &str) -> f32 {
    (10.0 + 6.7 * label.chars().count() as f32).max(20.0).round()
}

/// A key as it looks on the keyboard.
pub(super) fn keycap(ui: &mut Ui, label: &str, lit: bool) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(keycap_width(label), 20.0));
    let (fill, ink) = if lit { (EMBER, SUN) } else { (LINE, TEXT) };
    ui.painter().rect_filled(rect, 4, fill);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, label, FontId::monospace(11.0), ink);
    rect
}

/// A row of things, laid out in `rect`.
pub(super) fn line(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}

/// A part of a row that has this width, whatever it holds.
pub(super) fn cell<T>(ui: &mut Ui, width: f32, show: impl FnOnce(&mut Ui) -> T) -> T {
    let (_, rect) = ui.allocate_space(vec2(width.max(0.0), 22.0));
    show(&mut line(ui, rect))
}

/// Shows something at a fixed point of `within`, above the picture.
pub(super) fn float(ui: &Ui, name: &str, within: Rect, at: Align2, inset: f32, show: impl FnOnce(&mut Ui)) -> Response {
    let area = egui::Area::new(egui::Id::unique(name)).fade_in(false).movable(false);
    area.pivot(at).fixed_pos(at.pos_in_rect(&within.shrink(inset))).show(ui.ctx(), show).response
}
