use super::*;
use crate::scene::{Form, Layer, Scene, Size};
use egui::{Event, Pos2, RawInput, Shape, pos2, vec2};

/// The panel in a window that is tall enough for all of it, with no GPU.
struct Panel {
    context: Context,
    interface: Interface,
    state: State,
    /// The middle of the left edge of each piece of text.
    texts: Vec<(String, Pos2)>,
}

fn interface() -> Interface {
    let wake: crate::viewer::task::Wake = std::sync::Arc::new(|| ());
    Interface::new(Gallery::new("no such folder".as_ref(), &wake))
}

impl Panel {
    fn open() -> Self {
        let scene = Scene::from_toml("time = '2024-06-21T12:00Z'").unwrap();
        let state = State::new(&scene, <_>::default()).unwrap();
        let mut panel = Self { context: Interface::context(), interface: interface(), state, texts: Vec::new() };
        panel.state.panel = true;
        panel.send([]);
        for folded in ["CAMERA", "SUN", "DAY CYCLE", "MAPS", "SATELLITES", "DRAWING"] {
            panel.click(panel.find(folded));
        }
        assert_eq!(panel.state.scene, scene, "showing a control changes nothing");
        panel
    }

    /// Each event has a frame of its own, and two more let the layout settle.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events.into_iter().map(Some).chain([None, None]) {
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(3000.0, 2500.0)));
            let input = RawInput { screen_rect, events: event.into_iter().collect(), ..<_>::default() };
            let mut output =
                self.context.run_ui(input, |ui| _ = self.interface.show(ui, &mut self.state, &<_>::default()));
            output.textures_delta.clear();
            let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) => Some((text.galley.text().into(), text.visual_bounding_rect().left_center())),
                _ => None,
            });
            self.texts = texts.collect();
        }
    }

    #[track_caller]
    fn find(&self, wanted: &str) -> Pos2 {
        self.texts.iter().rfind(|(text, _)| text == wanted).unwrap_or_else(|| panic!("no '{wanted}' is shown")).1
    }

    fn click(&mut self, pos: Pos2) {
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: <_>::default() };
        self.send([Event::PointerMoved(pos), button(true), button(false)]);
    }

    fn click_control(&mut self, name: &str) {
        self.click(self.find(name) + vec2(200.0, 0.0));
    }

    fn type_in(&mut self, name: &str, text: &str, last_key: egui::Key) {
        self.click_control(name);
        let key = |pressed| Event::Key {
            key: last_key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: <_>::default(),
        };
        self.send([Event::Text(text.into()), key(true), key(false)]);
    }
}

#[test]
fn the_panel_has_every_option_and_layer() {
    let panel = Panel::open();
    let options = Scene::keys().iter().filter(|key| key.form != Form::Layers).map(|key| key.name.replace('-', " "));
    for name in options.chain(Layer::ALL.iter().map(ToString::to_string)) {
        assert!(panel.find(&name).x > 2600.0, "{name}");
    }
    assert_eq!(panel.state.shown_size.width, 3000 - 316, "nothing is too wide for the panel");
}

#[test]
fn sliders_switches_and_fields_change_the_scene() {
    let mut panel = Panel::open();
    panel.click_control("ambient");
    panel.click_control("power");
    panel.click(panel.find("grid"));
    panel.type_in("tz", "Asia/Tokyo", egui::Key::Enter);
    panel.type_in("shift", "1,1", egui::Key::Escape);
    panel.type_in("markers", "my places.csv", egui::Key::Enter);
    let scene = &panel.state.scene;
    assert!(scene.ambient() > 0.7 && scene.power > 4.0 && scene.layers().has(Layer::Grid));
    assert_eq!((panel.state.zone.to_string().as_str(), scene.shift.0), ("Asia/Tokyo", 0.0));
    assert_eq!(scene.markers, [std::path::Path::new("my places.csv")]);
}

#[test]
fn a_city_is_picked_from_those_that_are_offered() {
    let mut panel = Panel::open();
    panel.type_in("place", "London", egui::Key::ArrowDown);
    panel.click(panel.find("London, CA"));
    assert_eq!(panel.state.scene.place.unwrap().name(), Some("London, CA"));
}

#[test]
fn the_timeline_sets_the_date_and_the_time_of_day() {
    let mut panel = Panel::open();
    panel.click(panel.find("D") - vec2(0.0, 30.0));
    let six = panel.find("06:00");
    panel.click(pos2(six.x + 13.0, six.y - 16.0));
    let [date, time, _] = panel.state.clock_words();
    assert!(date.ends_with("Dec 2024") && ("05:40".."06:20").contains(&time.as_str()), "{date} {time}");
}

/// What is left for the picture in a window of so many points, and where each piece of text is.
fn lay_out(state: &mut State, window: egui::Vec2, scale: f32) -> (Rect, Vec<(String, Rect)>) {
    let (context, mut interface) = (Interface::context(), interface());
    context.set_pixels_per_point(scale);
    state.scene.size = Size { width: (window.x * scale) as u32, height: (window.y * scale) as u32 };
    let (mut free, mut texts) = (Rect::ZERO, Vec::new());
    for _ in 0..4 {
        let input = RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, window)), ..<_>::default() };
        let mut output = context.run_ui(input, |ui| free = interface.show(ui, state, &<_>::default()));
        output.textures_delta.clear();
        let seen = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) if clipped.clip_rect.contains_rect(text.visual_bounding_rect()) => {
                Some((text.galley.text().into(), text.visual_bounding_rect()))
            }
            _ => None,
        });
        texts = seen.collect();
    }
    (free, texts)
}

#[test]
fn the_whole_globe_and_the_main_keys_are_in_view_at_any_size() {
    use crate::viewer::action::Action::{Compare, Film, Panel, Strip};
    let windows = [(800.0, 500.0), (1280.0, 720.0), (640.0, 400.0), (390.0, 780.0), (320.0, 640.0), (2560.0, 700.0)];
    let openings = [&[][..], &[Panel], &[Panel, Strip, Compare], &[Panel, Compare, Compare], &[Panel, Film]];
    for ((window, scale), actions) in
        windows.into_iter().zip([1.0, 2.0].repeat(3)).flat_map(|w| openings.map(|a| (w, a)))
    {
        let scene = Scene::from_toml("time = '2024-06-21T12:00Z'\nday-length = 10").unwrap();
        let mut state = State::new(&scene, <_>::default()).unwrap();
        actions.iter().for_each(|action| state.apply(*action));
        let (free, texts) = lay_out(&mut state, window.into(), scale);
        let case = format!("{window:?} at {scale} with {actions:?}");
        let framing = Framing::new(&state, free);
        let camera = crate::scene::Frame::new(&framing.scene).unwrap().camera;
        let middle = framing.live.rect.min + vec2(camera.origin.x as f32, camera.origin.y as f32);
        let globe = Rect::from_center_size(middle, egui::Vec2::splat(2.0 * camera.scale.x as f32));
        assert!(free.contains_rect(globe) && globe.width() / scale > 110.0, "{case}: {globe} in {free}");
        for cap in ["S", "C"] {
            let is_shown = |(text, rect): &(String, Rect)| text == cap && rect.top() > window.1 - 34.0;
            assert!(texts.iter().any(is_shown), "{case}: no {cap}");
        }
        assert!(texts.iter().any(|(text, _)| text == "paused") && !texts.iter().any(|(text, _)| text == "real time"));
    }
}

#[test]
fn the_year_chart_says_what_it_shows() {
    for (lines, caption) in [
        ("", "Daylight in 2024 at 0°N 0°E, as no place is set"),
        ("center = '10,-20'", "Daylight in 2024 at the centre, 10.00°N 20.00°W"),
        ("place = 'Rome'", "Daylight in 2024 at Rome, IT"),
    ] {
        let scene = Scene::from_toml(&format!("time = '2024-06-21T12:00Z'\n{lines}")).unwrap();
        let mut state = State::new(&scene, <_>::default()).unwrap();
        state.panel = true;
        assert!(lay_out(&mut state, vec2(800.0, 500.0), 1.0).1.iter().any(|(text, _)| text == caption), "{caption}");
    }
}
