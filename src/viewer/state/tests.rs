use super::*;
use crate::{
    scene::{Frame, Key, Pair, Projection, View},
    viewer::action::Cap,
    world::LatLon,
};
use glam::{DVec2, dvec2};
use std::time::Duration;
use winit::keyboard::{ModifiersState, NamedKey, NamedKey::*};

fn instant(text: &str) -> DateTime<Utc> {
    text.parse().unwrap()
}

/// Opened at the start of 2030, with TOML whose lines are separated by semicolons.
fn opened(scene: &str) -> State {
    State::new(&Scene::from_toml(&scene.replace("; ", "\n")).unwrap(), instant("2030-01-01T00:00:00Z")).unwrap()
}

impl State {
    fn press(&mut self, key: NamedKey, modifiers: ModifiersState) -> DateTime<Utc> {
        self.apply(Action::of(Cap::Named(key), modifiers).unwrap());
        self.stop_scrubbing(None);
        self.time()
    }

    fn type_keys(&mut self, letters: &str) -> &mut Self {
        letters.chars().for_each(|letter| self.apply(Action::of(Cap::Char(letter), NONE).unwrap()));
        self
    }

    fn wait(&mut self, milliseconds: i64) {
        self.tick(self.now + TimeDelta::milliseconds(milliseconds));
    }

    fn set(&mut self, name: &str, text: &str) {
        self.edit(Key::named(name).unwrap(), text);
    }

    fn pixel_of(&self, at: LatLon) -> DVec2 {
        Frame::new(&self.scene).unwrap().camera.project(at.unit()).unwrap()
    }
}

const NONE: ModifiersState = ModifiersState::empty();
const SOLSTICE: &str = "time = '2024-06-21T12:00Z'";

#[test]
fn keys_move_time_by_their_steps() {
    let mut state = opened(SOLSTICE);
    for (key, modifiers, expected) in [
        (ArrowRight, NONE, "2024-06-21T12:10:00Z"),
        (ArrowLeft, ModifiersState::SHIFT, "2024-06-21T11:10:00Z"),
        (ArrowRight, ModifiersState::CONTROL, "2024-06-21T11:10:10Z"),
        (ArrowDown, NONE, "2024-06-20T11:10:10Z"),
        (PageUp, NONE, "2024-07-20T11:10:10Z"),
    ] {
        assert_eq!(state.press(key, modifiers), instant(expected));
    }
    assert_eq!(state.type_keys("N").time(), state.now);
}

#[test]
fn days_and_months_keep_the_local_time() {
    let mut berlin = opened("time = '2022-10-29 12:00'; tz = 'Europe/Berlin'");
    let before = berlin.time();
    assert_eq!(berlin.press(ArrowUp, NONE) - before, TimeDelta::hours(25));
    assert_eq!(berlin.title(), "daylit – Sun 30 Oct 2022 12:00:00 CET");
    assert_eq!(opened("time = '2024-01-31'").press(PageUp, NONE), instant("2024-02-29T00:00:00Z"));
}

#[test]
fn it_plays_at_now_and_waits_at_an_instant() {
    let (mut live, mut still) = (opened(""), opened(SOLSTICE));
    for _ in 0..1000 {
        live.wait(17);
        still.wait(17);
    }
    assert_eq!((live.time(), still.time()), (live.now, instant("2024-06-21T12:00:00Z")));
    assert_eq!(still.changes_in(), None);
    live.wait(250);
    assert_eq!(live.changes_in(), Some(Duration::from_millis(750)), "when the status line's second changes");
}

#[test]
fn a_held_key_scrubs_the_same_at_any_frame_rate() {
    for frame_ms in [10, 130, 650] {
        let mut state = opened(SOLSTICE);
        state.apply(Action::Scrub(600));
        (0..1300 / frame_ms).for_each(|_| state.wait(frame_ms));
        state.stop_scrubbing(Some(600));
        state.wait(1000);
        assert_eq!(state.time(), instant("2024-06-21T15:10:00Z"), "one step, and then 18 in a second");
    }
}

#[test]
fn slower_goes_through_reverse() {
    let mut state = opened("rate = 100");
    let rates = ["J", "J", "J", "J", "J", "K", "LLL"].map(|keys| state.type_keys(keys).scene.rate());
    assert_eq!(rates, [60.0, 10.0, 1.0, -1.0, -10.0, 1.0, 600.0]);
    assert_eq!(state.rate_words(), "10 min/s");
}

#[test]
fn the_day_cycle_sets_the_rate_and_keeps_its_clock() {
    let mut state = opened("day-length = 10");
    state.wait(162_400);
    assert_eq!(state.scene.day_cycle().unwrap().unwrap().clock(state.time(), state.zone).to_string(), "06:25");
    assert_eq!(state.type_keys("L").scene.day_length, Some(2.4));
    assert_eq!(state.type_keys("KJ").scene.day_length, Some(1440.0));
    state.type_keys("LLLLLLLLLLLL").scene.validate().unwrap();
}

#[test]
fn time_stops_at_the_ends_of_the_supported_years() {
    for (rate, year) in [("1e9", "2099"), ("-1e9", "1900")] {
        let mut state = opened(&format!("rate = {rate}"));
        state.wait(1 << 40);
        assert!(!state.playing && state.title().contains(year) && state.toasts[0].is_error);
        Frame::new(&state.scene).unwrap();
    }
}

#[test]
fn e_visits_events_and_faces_eclipses() {
    // Greatest eclipse was at 18:17:18 UT, over 25.3°N 104.1°W (Espenak, NASA GSFC).
    let mut state = opened("time = '2024-04-01'; follow = 'stars'");
    state.type_keys("E");
    assert!((state.time() - instant("2024-04-08T18:17:18Z")).abs() < TimeDelta::seconds(40));
    assert!(state.pixel_of(LatLon { lat: 25.3, lon: -104.1 }).distance(dvec2(960.0, 540.0)) < 3.0);
    assert_eq!(state.toasts[0].text, "Total solar eclipse");
    assert_eq!(state.type_keys("E").toasts[0].text, "June solstice");
    state.apply(Action::Event { forward: false });
    assert_eq!(state.toasts[0].text, "Total solar eclipse");
}

#[test]
fn the_ground_follows_a_drag_and_the_place_stays_put() {
    let (place, by) = (LatLon { lat: 35.0, lon: 179.0 }, dvec2(-12.0, 9.0));
    let maps = Projection::ALL.iter().filter(|projection| projection.suits(View::Map));
    for view in maps.map(|projection| format!("projection = '{projection}'")).chain(["view = 'globe'".into()]) {
        let mut state = opened(&format!("place = '35,179'; zoom = 4; {view}"));
        let before = state.pixel_of(place);
        state.drag(by);
        assert!((state.pixel_of(place) - before).distance(by) < 0.25, "{view}");
        assert_eq!(state.scene.spot(), Some(place));
    }
}

#[test]
fn dragging_turns_the_orbit_and_the_heading() {
    let mut space = opened("");
    space.drag(dvec2(100.0, 1e6));
    assert!(matches!(space.scene.orbit, Some(Pair(..50.0, 90.0))) && space.scene.center.is_none());

    let mut sky = opened("view = 'sky'; place = '0,0'; heading = '0,0'");
    sky.drag(dvec2(10.0, 10.0));
    let north = Frame::new(&sky.scene).unwrap().camera.project_direction(glam::DVec3::Z).unwrap();
    assert!(north.distance(dvec2(970.0, 550.0)) < 0.1);
    assert_eq!((sky.type_keys("+").scene.fov, sky.scene.zoom), (56.0, 1.0));
}

#[test]
fn a_map_zooms_about_the_pointer_and_within_limits() {
    let (mut state, at) = (opened("view = 'map'"), LatLon { lat: 30.0, lon: -70.0 });
    let pixel = state.pixel_of(at);
    (0..10).for_each(|_| state.zoom(1.3, Some(pixel)));
    assert!(state.pixel_of(at).distance(pixel) < 0.1);
    state.zoom(1e30, Some(pixel));
    assert_eq!(state.scene.zoom, 1000.0);
    assert_eq!(state.type_keys("R").scene.zoom, 1.0);
}

#[test]
fn the_sky_takes_the_centre_for_its_place() {
    let stands = |scene| opened(scene).type_keys("VV").scene.spot();
    assert_eq!(stands("center = '10,20'"), Some(LatLon { lat: 10.0, lon: 20.0 }));
    assert_eq!(stands(""), Some(LatLon::default()));
}

#[test]
fn a_bad_edit_changes_nothing_and_says_why() {
    let mut state = opened(SOLSTICE);
    let before = state.scene.clone();
    for (name, text) in [("tz", "Europe/Berln"), ("time", "2023-02-29"), ("power", "nan"), ("orbit", "0,100")] {
        state.set(name, text);
        assert!(state.scene == before && state.toasts.pop().unwrap().is_error, "{name}");
    }
    state.set("place", "Tokyo");
    state.set("time", "2024-01-01 09:00");
    assert_eq!((state.time(), state.zone.to_string().as_str()), (instant("2024-01-01T00:00:00Z"), "Asia/Tokyo"));
}

#[test]
fn c_pins_once_and_escape_undoes_one_thing_at_a_time() {
    let mut state = opened(SOLSTICE);
    let pinned = state.type_keys("C").scene.clone();
    state.press(ArrowUp, NONE);
    for layout in [Layout::SideBySide, Layout::Difference] {
        let pin = state.type_keys("C").pin.as_ref().unwrap();
        assert_eq!((pin.layout, pin.still.scene()), (layout, Some(&pinned)));
    }
    state.type_keys("H").press(F11, NONE);
    for expected in [(false, true, true), (false, false, true), (false, false, false)] {
        state.press(Escape, NONE);
        assert_eq!((state.help, state.full_screen, state.pin.is_some()), expected);
    }
    assert!(!state.quit);
}

#[test]
fn a_dropped_file_opens_its_scene_in_the_same_window() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut state = opened("size = '640x360'");
    std::fs::write(&file, "not a scene").unwrap();
    state.open(file.path());
    assert!(state.playing && state.toasts[0].is_error);
    std::fs::write(&file, format!("{SOLSTICE}\nplace = 'Tokyo'")).unwrap();
    state.open(file.path());
    assert_eq!((state.title().as_str(), state.scene.size.width), ("daylit – Fri 21 Jun 2024 21:00:00 JST", 640));
}

#[test]
fn a_skipped_hour_or_a_short_month_does_not_throw_later_steps_off() {
    for (scene, keys, expected) in [
        ("time = '2023-03-25 02:30'; tz = 'Europe/Berlin'", &[ArrowUp, ArrowUp][..], "27 Mar 2023 02:30"),
        ("time = '2023-03-27 02:30'; tz = 'Europe/Berlin'", &[ArrowDown, ArrowDown], "25 Mar 2023 02:30"),
        ("time = '2023-02-26 02:30'; tz = 'Europe/Berlin'", &[PageUp, ArrowUp], "27 Mar 2023 02:30"),
        ("time = '2023-03-25 02:30'; tz = 'Europe/Berlin'", &[ArrowUp, ArrowRight, ArrowUp], "27 Mar 2023 03:40"),
        ("time = '2023-01-31 09:00'", &[PageUp, PageUp], "31 Mar 2023 09:00"),
        ("time = '2023-01-31 09:00'", &[PageUp, ArrowDown, PageUp], "27 Mar 2023 09:00"),
        // Samoa had no 30 December 2011.
        ("time = '2011-12-31 09:00'; tz = 'Pacific/Apia'", &[ArrowDown, ArrowDown], "29 Dec 2011 09:00"),
    ] {
        for playing in [false, true] {
            let mut state = opened(scene);
            state.playing = playing;
            for key in keys {
                state.wait(400);
                state.press(*key, NONE);
            }
            assert!(state.clock_words().join(" ").contains(expected), "{scene}: {:?}", state.clock_words());
        }
    }
}

#[test]
fn e_shows_an_eclipsed_moon_or_says_that_it_is_not_up() {
    // The total eclipse of 2025-03-14, at 06:59 UT, was overhead at 3°N 102°W (Espenak, NASA GSFC).
    for start in ["", "view = 'map'", "place = 'Dallas'", "place = 'Dallas'; projection = 'fisheye'; hide = 'moon'"] {
        let mut state = opened(&format!("time = '2025-03-10'; {start}"));
        let before = state.scene.clone();
        let frame = Frame::new(&state.type_keys("E").scene).unwrap();
        let spot = frame.scene.spot().unwrap();
        let seen = crate::world::Observer::new(spot).sees(frame.ephemeris.moon_km);
        let pixel = frame.camera.project_direction(spot.earth_from_local() * seen.local).unwrap();
        assert!(pixel.distance(dvec2(960.0, 540.0)) < 10.0 && seen.elevation() > 50.0, "{start}: {pixel}");
        assert!(frame.layers.has(crate::scene::Layer::Moon) && frame.camera.pixels_per_radian() > 20_000.0);
        assert_eq!(state.type_keys("E").toasts[0].text, "March equinox");
        assert_eq!(Scene { time: before.time, ..state.scene }, before, "the next visit is back in the old view");
    }
    for view in ["globe", "sky"] {
        let mut state = opened(&format!("time = '2025-03-10'; place = 'Delhi'; view = '{view}'"));
        assert_eq!(state.type_keys("E").toasts[0].text, "Total lunar eclipse: the Moon is not up at Delhi, IN");
    }
    let mut night = opened("time = '2024-04-01'; place = 'Delhi'; view = 'sky'");
    assert_eq!(night.type_keys("E").toasts[0].text, "Total solar eclipse: the Sun is not up at Delhi, IN");
}

/// Each is a gesture of its own, as a key is.
fn gestures(state: &mut State, actions: &[Action]) {
    for action in actions {
        state.begin_gesture();
        state.apply(*action);
    }
}

#[test]
fn a_held_key_ends_on_a_whole_step() {
    for (step_s, held_ms, steps) in [(600, 1310, 20), (-3600, 777, 10), (10, 301, 2), (600, 299, 1)] {
        let mut state = opened(SOLSTICE);
        let start = state.time();
        state.apply(Action::Scrub(step_s));
        (0..held_ms).for_each(|_| state.wait(1));
        state.stop_scrubbing(Some(step_s));
        assert_eq!(state.time() - start, TimeDelta::seconds(step_s * steps), "the first, and 18 a second after 0.3 s");
    }
    let mut state = opened(SOLSTICE);
    state.apply(Action::Scrub(600));
    state.wait(411);
    state.keep_scrubbing(3600);
    state.wait(77);
    state.stop_scrubbing(None);
    assert_eq!(state.time(), instant("2024-06-21T14:30:00Z"), "three steps of ten minutes, and two of an hour");
}

#[test]
fn a_whole_drag_or_held_key_is_one_step_to_undo() {
    let mut state = opened(SOLSTICE);
    let mut scenes = vec![state.scene.clone()];
    let changes: [fn(&mut State); 4] = [
        |state| (0..20).for_each(|_| state.drag(dvec2(3.0, 1.0))),
        |state| {
            state.apply(Action::Scrub(600));
            (0..20).for_each(|_| state.wait(50));
            state.stop_scrubbing(None);
        },
        |state| state.set("place", "Tokyo"),
        |state| state.paste("daylit --time 2001-01-01 --view map"),
    ];
    for gesture in changes {
        state.begin_gesture();
        gesture(&mut state);
        scenes.push(state.scene.clone());
    }
    for expected in scenes.iter().rev().skip(1) {
        gestures(&mut state, &[Action::Undo]);
        assert_eq!((&state.scene, state.zone), (expected, expected.zone()));
    }
    assert!(!state.can_undo());
    for expected in &scenes[1..] {
        gestures(&mut state, &[Action::Redo]);
        assert_eq!(&state.scene, expected);
    }
    gestures(&mut state, &[Action::Undo, Action::Days(1)]);
    assert!(!state.can_redo(), "a new change ends what could be redone");
}

#[test]
fn play_and_the_windows_size_are_no_steps_to_undo() {
    let mut state = opened("");
    state.wait(5000);
    state.scene.size.width = 700;
    assert!(!state.can_undo());
    state.set("ambient", "0.5");
    state.wait(5000);
    gestures(&mut state, &[Action::Undo]);
    assert_eq!((state.scene.ambient, state.time(), state.scene.size.width), (None, state.now, 700));
    state.wait(5000);
    assert!(state.can_redo());
}

#[test]
fn dropped_files_are_used_for_what_they_are() {
    let mut state = opened(SOLSTICE);
    let names =
        ["Live_Clouds.JPG", "BlackMarble_2016.tif", "world.webp", "quakes.geojson", "flight-arcs.txt", "arctic.csv"];
    state.use_files(&names.map(Into::into), None);
    let Scene { cloud_map, night_map, day_map, markers, arcs, .. } = state.scene;
    let used = [cloud_map, night_map, day_map].into_iter().flatten().chain(markers).chain(arcs);
    assert_eq!(used.collect::<Vec<_>>(), [0, 1, 2, 3, 5, 4].map(|index| std::path::PathBuf::from(names[index])));
}

#[test]
fn a_film_is_a_day_or_a_year_until_its_ends_are_moved() {
    let frames = |state: &State| state.film.as_ref().unwrap().times(state.zone).unwrap();
    let mut state = opened("time = '2024-03-31 14:00'; tz = 'Europe/Berlin'");
    assert_eq!(frames(state.type_keys("F")).len(), 23 * 12, "the clocks went forward");
    state.choose_film(Scope::Year);
    let hours: Vec<_> = frames(&state).iter().map(|time| state.zone.local(time).format("%R").to_string()).collect();
    assert_eq!(hours, vec!["14:00"; 366]);
    state.type_keys("I").press(ArrowRight, ModifiersState::SHIFT);
    let hour = frames(state.type_keys("O"));
    assert_eq!((hour.get(0), hour.len()), (Some(instant("2024-03-31T12:00:00Z")), 360));
}

#[test]
fn a_drag_allows_for_roll_and_the_eye_climbs_by_ratios() {
    let (at, by) = (LatLon { lat: 35.0, lon: 10.0 }, dvec2(-12.0, 9.0));
    let mut state = opened("place = '35,10'; zoom = 4; roll = 70");
    let before = state.pixel_of(at);
    state.drag(by);
    assert!((state.pixel_of(at) - before).distance(by) < 0.25);
    assert_eq!(state.type_keys("RVV").scene.roll, 0.0);
    let heights = [1000.0, 2.0, 1e9, 1e-9].map(|factor| {
        state.climb(factor);
        state.scene.altitude
    });
    assert_eq!(heights, [1.0, 2.0, 100_000.0, 0.0]);
}

#[test]
fn captures_become_keyframes_that_are_previewed_and_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let [near, far, map] =
        [("12:00", "zoom = 9"), ("13:00", "zoom = 1"), ("14:00", "view = 'map'")].map(|(time, keys)| {
            let path = folder.path().join(time[..2].to_owned() + ".toml");
            std::fs::write(&path, format!("time = '2024-06-21T{time}Z'\nsize = '{}x50'\n{keys}", &time[..2])).unwrap();
            path
        });
    let mut state = opened("");
    [&near, &map].into_iter().for_each(|path| state.toggle_keyframe(path));
    assert!(state.toasts[0].text.contains("view"), "{}", state.toasts[0].text);
    [&map, &far].into_iter().for_each(|path| state.toggle_keyframe(path));

    // An hour is 360 frames and 12 s, and zoom blends by ratios.
    state.start_preview();
    assert_eq!((state.scene.zoom, state.playing), (9.0, false));
    state.wait(6000);
    assert_eq!((state.scene.zoom, state.time()), (3.0, instant("2024-06-21T12:30:00Z")));
    state.begin_gesture();
    state.wait(1000);
    assert_eq!((state.scene.zoom, state.changes_in()), (3.0, None));

    state.record();
    let Some(Errand::Record(keyframes, times, _)) = state.errands.pop() else { panic!("no film") };
    assert_eq!((keyframes.at(1.0).unwrap().zoom, keyframes.first().size, times.len()), (1.0, state.scene.size, 360));
    assert!(state.type_keys("F").keyframes.is_empty());
}
