//! What is shown while a frame is pinned: the card of figures above the pictures, and the marks on them.

use super::{
    Readings, controls,
    theme::{self, BRIGHT, DIM, SUN, SURFACE},
};
use crate::{
    export::Figures,
    media::Image,
    scene::{Key, Scene, Size},
    viewer::{
        framing::{Framing, Pane},
        state::{Layout, Pin, State, Still},
    },
    world::Zone,
};
use egui::{
    Align2, Button, Color32, CursorIcon, FontId, Frame, Label, Margin, Panel, Pos2, Rect, RichText, Sense, Stroke,
    StrokeKind, TextFormat, Ui, Vec2, pos2, text::LayoutJob, vec2,
};

const LAYOUTS: [(Layout, &str); 3] =
    [(Layout::Wipe, "Wipe"), (Layout::SideBySide, "Side by side"), (Layout::Difference, "Difference")];
/// The width of the layouts' buttons with Unpin, and of the values under the pointer.
const FIRST_COLUMN: f32 = 346.0;
/// In a narrower window the card has one column.
const TWO_COLUMNS: f32 = 740.0;
const ROW: f32 = 26.0;

/// The card has one height whatever it says, so that the pictures keep their size.
pub(super) fn card(ui: &mut Ui, state: &mut State, readings: &Readings, probe: Option<[u32; 2]>) {
    let Some([pinned, live]) = state.compared() else { return };
    let is_wide = ui.available_width() >= TWO_COLUMNS;
    let height = ROW * if is_wide { 2.0 } else { 4.0 } + 10.0;
    let frame = Frame::NONE.inner_margin(Margin::symmetric(10, 6));
    Panel::top("comparison").exact_size(height).frame(frame).show(ui, |ui| {
        let room = ui.max_rect();
        let cell = |index: usize| {
            let (column, row) = if is_wide { (index % 2, index / 2) } else { (0, index) };
            let left = room.left() + column as f32 * (FIRST_COLUMN + 18.0);
            let right = if is_wide && column == 0 { left + FIRST_COLUMN } else { room.right() };
            Rect::from_min_max(pos2(left, room.top()), pos2(right, room.top() + 22.0))
                .translate(vec2(0.0, row as f32 * ROW))
        };
        layouts(&mut theme::line(ui, cell(0)), state);
        figures(&mut theme::line(ui, cell(1)), readings.figures);
        values(&mut theme::line(ui, cell(2)), readings.compared, probe);
        settings(&mut theme::line(ui, cell(3)), pinned.scene().zip(live.scene()), state.zone);
    });
}

fn layouts(ui: &mut Ui, state: &mut State) {
    let Some(pin) = &mut state.pin else { return };
    let look = |&(layout, name): &(Layout, &str)| (name.into(), layout == pin.layout, true);
    let picked = theme::cell(ui, ui.available_width() - 66.0, |ui| controls::buttons(ui, 3, &LAYOUTS, look));
    pin.layout = picked.map_or(pin.layout, |(layout, _)| layout);
    if ui.add_sized(vec2(60.0, 22.0), Button::new("Unpin")).clicked() {
        state.pin = None;
    }
}

fn note(ui: &mut Ui, text: &str) {
    ui.add(Label::new(theme::dim(text).size(12.5)).truncate());
}

/// Names and their values on one line, which is cut short if need be and shown whole when pointed at.
fn pairs(ui: &mut Ui, pairs: impl IntoIterator<Item = (String, String)>) {
    let mut job = LayoutJob::default();
    let format = |color| TextFormat::simple(FontId::proportional(12.5), color);
    for (name, value) in pairs {
        job.append(&format!("{name} "), if job.is_empty() { 0.0 } else { 13.0 }, format(DIM));
        job.append(&value, 0.0, format(BRIGHT));
    }
    ui.add(Label::new(job).truncate());
}

/// Figures that are not those of the present pictures are dimmed.
fn figures(ui: &mut Ui, figures: Option<(&Figures, bool)>) {
    let Some((figures, is_current)) = figures else { return note(ui, "Measuring…") };
    let named = [
        ("FLIP", format!("{:.4}", figures.flip_mean)),
        ("p99", format!("{:.3}", figures.flip_p99)),
        ("PSNR", figures.psnr.map_or("equal".into(), |psnr| format!("{psnr:.1} dB"))),
        ("Changed", format!("{} px, by up to {}", figures.changed_pixels, figures.max_abs)),
    ];
    ui.multiply_opacity(if is_current { 1.0 } else { 0.45 });
    pairs(ui, named.map(|(name, value)| (name.into(), value)));
}

/// The sRGB values of one pixel on each side.
fn values(ui: &mut Ui, images: [Option<&Image>; 2], probe: Option<[u32; 2]>) {
    let Some([x, y]) = probe else { return note(ui, "Point at a pixel for its two values.") };
    ui.spacing_mut().item_spacing.x = 5.0;
    for (name, image) in ["Pinned", "Live"].into_iter().zip(images) {
        let color = image.filter(|image| x < image.width && y < image.height).map(|image| {
            let pixel = &image.data[y as usize * image.stride() + x as usize * image.channels..];
            [0, 1, 2].map(|channel| pixel[channel.min(image.channels - 1)])
        });
        ui.label(theme::dim(name).size(12.5));
        let (_, swatch) = ui.allocate_space(Vec2::splat(12.0));
        let fill = color.map_or(SURFACE, |[red, green, blue]| Color32::from_rgb(red, green, blue));
        ui.painter().rect(swatch, 3, fill, Stroke::new(1.0, DIM), StrokeKind::Inside);
        let text = color.map_or("…".into(), |[red, green, blue]| format!("{red} {green} {blue}"));
        theme::cell(ui, 78.0, |ui| ui.label(RichText::new(text).size(12.5).color(BRIGHT)));
    }
    ui.add(Label::new(theme::dim(format!("{x},{y}")).size(12.5)).extend());
}

fn settings(ui: &mut Ui, scenes: Option<(&Scene, &Scene)>, zone: Zone) {
    let Some((pinned, live)) = scenes else { return note(ui, "A capture with no scene has no settings to compare.") };
    let date = |scene: &Scene| scene.time.instant().map(|time| zone.local(time).date_naive());
    let text = |key: &Key, scene: &Scene| match (key.name.as_str(), scene.time.instant()) {
        ("time", Some(time)) => {
            zone.local(time).format(if date(pinned) == date(live) { "%T" } else { "%F %R" }).to_string()
        }
        ("view", _) => scene.view().to_string(),
        ("place", _) if let Some(place) = &scene.place => crate::viewer::state::place_words(place),
        _ => Some(key.text(scene)).filter(|text| !text.is_empty()).unwrap_or("none".into()),
    };
    let names = pinned.differences(live).into_iter().map(|(name, _)| name).filter(|name| *name != "size");
    let changes: Vec<_> = (names.filter_map(|name| Key::named(name).ok()))
        .filter(|key| key.name != "view" || pinned.view() != live.view())
        .map(|key| (key.name.replace('-', " "), format!("{} to {}", text(key, pinned), text(key, live))))
        .collect();
    if changes.is_empty() { note(ui, "The same settings. Now change something.") } else { pairs(ui, changes) }
}

/// Draws over the pictures, and keeps `probe` at the pixel that was last pointed at.
pub(super) fn marks(ui: &Ui, state: &mut State, framing: &Framing, free: Rect, probe: &mut Option<[u32; 2]>) {
    let size = state.compared_size();
    let (Some(stills), Some(pin), Some(pinned)) = (state.compared(), &mut state.pin, framing.pinned) else {
        return *probe = None;
    };
    let scale = ui.pixels_per_point();
    let panes = [pinned, framing.live];
    let pointer = ui.input(|input| input.pointer.latest_pos()).filter(|_| ui.rect_contains_pointer(free));
    *probe = pointer.and_then(|at| panes.iter().find_map(|pane| pane.pixel_at(at * scale, size))).or(*probe);
    probe.iter().for_each(|pixel| sights(ui, &panes, *pixel, size, pointer));

    let [first, second] = panes.map(|pane| pane.clip / scale);
    let painter = ui.painter_at(free);
    match pin.layout {
        Layout::Wipe => wipe(ui, pin, free),
        Layout::SideBySide => {
            let end = if first.top() == second.top() { second.left_bottom() } else { second.right_top() };
            painter.line_segment([second.left_top(), end], Stroke::new(1.0, theme::LINE));
        }
        Layout::Difference => return,
    }
    for ((room, side), (still, name)) in
        [(first, Align2::LEFT_TOP), (second, Align2::RIGHT_TOP)].into_iter().zip(stills.iter().zip(["Pinned", "Live"]))
    {
        let text = match still {
            Still::Drawn(_) => name.into(),
            Still::Saved(shot) => format!("{name}: {}", super::strip::short_name(&shot.path)),
        };
        let galley = painter.layout_no_wrap(text, FontId::proportional(12.5), BRIGHT);
        let tag = side.align_size_within_rect(galley.size() + vec2(18.0, 8.0), room.shrink(10.0));
        let painter = ui.painter_at(room);
        painter.rect(tag, 11, SURFACE, Stroke::new(1.0, theme::LINE), StrokeKind::Inside);
        painter.galley(tag.center() - galley.size() / 2.0, galley, BRIGHT);
    }
}

/// Rings the probed pixel wherever the pointer is not on it.
fn sights(ui: &Ui, panes: &[Pane; 2], pixel: [u32; 2], size: Size, pointer: Option<Pos2>) {
    let scale = ui.pixels_per_point();
    for pane in panes {
        let at = pane.point_of(pixel, size) / scale;
        if pointer.is_none_or(|pointer| pointer.distance(at) > 3.0) {
            let painter = ui.painter_at(pane.clip / scale);
            painter.circle_stroke(at, 6.0, Stroke::new(3.0, Color32::from_black_alpha(150)));
            painter.circle_stroke(at, 6.0, Stroke::new(1.0, BRIGHT));
        }
    }
}

fn wipe(ui: &Ui, pin: &mut Pin, free: Rect) {
    let x = free.left() + free.width() * pin.wipe;
    let grip = Rect::from_x_y_ranges(x - 14.0..=x + 14.0, free.y_range()).intersect(free);
    let response = ui.interact(grip, ui.make_persistent_id("wipe"), Sense::DRAG);
    if let Some(pointer) = response.interact_pointer_pos() {
        pin.wipe = ((pointer.x - free.left()) / free.width()).clamp(0.0, 1.0);
    }
    let color = if response.dragged() || response.hovered() { SUN } else { BRIGHT };
    response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    let painter = ui.painter_at(free);
    let middle = pos2(x, free.center().y);
    painter.vline(x, free.y_range(), Stroke::new(1.0, color));
    painter.circle(middle, 13.0, SURFACE, Stroke::new(1.5, color));
    for side in [-1.0, 1.0] {
        let chevron = [vec2(3.0, -4.0), vec2(7.0, 0.0), vec2(3.0, 4.0)].map(|point| middle + point * side);
        painter.line(chevron.to_vec(), Stroke::new(1.5, color));
    }
}
