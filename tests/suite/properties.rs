//! What holds for every scene, and for every number that a user might type.

use crate::{
    studio::Studio,
    support::{Folder, for_any},
};
use daylit::{
    export::save_still,
    scene::{Form, Frame, Key, Layer, Scene, Settings},
};
use proptest::{
    prelude::*,
    sample::{select, subsequence},
};

/// Valid text for a key, with the ends of its range as likely as the rest.
fn values(key: &'static Key) -> BoxedStrategy<String> {
    let number = || {
        let (low, high) = key.range.clone().unwrap().into_inner();
        prop_oneof![Just(low), Just(high), low..=high, low.max(-2.0)..=high.min(low.max(0.0) + 2.0)]
    };
    let words = |words: &'static [&'static str]| select(words).prop_map(String::from).boxed();
    let pair = |a: BoxedStrategy<f64>, b: BoxedStrategy<f64>| (a, b).prop_map(|(a, b)| format!("{a},{b}")).boxed();
    let (lat, lon) = (prop_oneof![Just(90.0), Just(-90.0), -90.0..90.0].boxed(), (-180.0..=180.0).boxed());
    match (key.name.as_str(), key.form) {
        ("time", _) => (-2_208_988_800_i64..4_102_444_800).prop_map(|seconds| format!("@{seconds}")).boxed(),
        ("tz", _) => words(&["UTC", "Pacific/Apia", "-03:30"]),
        ("place" | "center", _) => prop_oneof![3 => pair(lat, lon), 1 => words(&["Tromsø", "Paris, US"])].boxed(),
        ("orbit" | "heading", _) => pair(lon, lat),
        ("shift", _) => pair(number().boxed(), number().boxed()),
        ("size", _) => (1..60, 1..40).prop_map(|(width, height)| format!("{width}x{height}")).boxed(),
        ("light-color", _) => words(&["white", "#000000", "#12abef", "1900K"]),
        ("background", _) => words(&["black", "#12abef", "transparent"]),
        ("region-day" | "region-year", _) => words(&["1s", "1h30m", "7d"]),
        ("samples", _) => words(&["1", "2"]),
        (_, Form::Number) => number().prop_map(|number| number.to_string()).boxed(),
        (_, Form::Count) => number().prop_map(|number| number.round().to_string()).boxed(),
        (_, Form::Choice(choices)) => words(choices),
        (_, Form::Switch) => words(&["true", "false"]),
        (_, Form::Layers) => subsequence(Layer::WORDS, 0..4).prop_map(|layers| layers.join(",")).boxed(),
        _ => panic!("no values for {}", key.name),
    }
}

/// Valid scenes that name no files. A key keeps its default half of the time.
fn scenes() -> impl Strategy<Value = Scene> {
    let line = |key: &'static Key| {
        let is_needed = ["time", "size", "place", "samples"].contains(&key.name.as_str());
        let line = move |(is_set, text)| {
            if is_set || is_needed { format!("{} = '{text}'\n", key.name) } else { String::new() }
        };
        (any::<bool>(), values(key)).prop_map(line)
    };
    let needs_no_file = |key: &&Key| !matches!(key.form, Form::File | Form::Files) && key.group != "Satellites";
    let lines: Vec<_> = Scene::keys().iter().filter(needs_no_file).map(line).collect();
    lines.prop_filter_map("not valid", |lines| Scene::from_toml(&lines.concat()).ok())
}

#[test]
fn any_scene_survives_toml() {
    for_any(300, scenes(), |scene| assert_eq!(Scene::from_toml(&scene.to_toml()).unwrap(), scene));
}

#[test]
fn any_scene_gives_finite_light_and_survives_a_capture() {
    let (mut studio, folder) = (Studio::new(), Folder::new());
    for_any(40, scenes(), |scene| {
        let frame = Frame::new(&scene).unwrap();
        assert!(studio.light(&frame).colors().all(|light| light.is_finite() && light.min_element() >= 0.0));
        let path = folder.path("capture.png");
        save_still(&mut studio.renderer, &frame, &path, true, drop).unwrap();
        assert_eq!(Scene::load(Some(&path), &Settings::default(), || unreachable!()).unwrap(), frame.scene);
    });
}

#[test]
fn every_numeric_option_refuses_an_extreme_by_name_or_draws_a_picture() {
    let (mut studio, folder) = (Studio::new(), Folder::new());
    crate::studio::paint_map(16, |point| point.abs()).save(&folder.path("clouds.png")).unwrap();
    for key in Scene::keys() {
        let name = key.name.as_str();
        let pattern = match (name, key.form) {
            (_, Form::Number | Form::Count) => "#",
            ("place" | "center" | "orbit" | "heading", _) => "#,#",
            ("shift", _) => "#,0",
            ("size", _) => "#x#",
            ("time", _) => "@#",
            ("light-color", _) => "#K",
            ("region-day" | "region-year", _) => "#h",
            _ => continue,
        };
        let context = match name {
            "altitude" | "heading" | "fov" => "view = 'sky'\nplace = '0,0'".into(),
            "samples" => "pipeline = 'reference'".into(),
            "text-scale" => "show = 'clock'".into(),
            "cloud-threshold" => format!("cloud-map = '{}'", folder.path("clouds.png").display()),
            "sun-hour" | "region-day" | "region-year" | "region-offset" => "sun-model = 'region'".into(),
            _ => String::new(),
        };
        let base = [("time", "2024-03-20T12:00Z"), ("size", "96x32")].into_iter().filter(|(other, _)| *other != name);
        let base: String = base.map(|(other, value)| format!("{other} = '{value}'\n")).chain([context]).collect();
        folder.write("base.toml", &base);
        for number in ["nan", "inf", "-inf", "0", "-1", "1e-300", "4294967296", "1e308", "-1e308"] {
            let value = pattern.replace('#', number);
            let written = if pattern == "#" { value.clone() } else { format!("'{value}'") };
            folder.write("whole.toml", format!("{base}\n{name} = {written}"));
            let [flag, file] = [format!("base.toml --{name} {value}"), "whole.toml".into()]
                .map(|options| folder.run(&format!("scene --scene {options}")));
            assert_eq!((flag.status, &flag.stdout), (file.status, &file.stdout), "{name} {value}");
            let scene = Scene::from_toml(&String::from_utf8_lossy(&flag.stdout)).ok().filter(|_| flag.status.success());
            match scene.map(|scene| scene.resolve(Default::default()).and_then(|scene| Frame::new(&scene))) {
                Some(frame) => {
                    let image = studio.image(&frame.unwrap_or_else(|error| panic!("{name} {value}: {error}")));
                    assert!(image.data.chunks(4).any(|pixel| pixel[2] > 20), "{name} {value} is black");
                }
                None => {
                    for refusal in [flag, file] {
                        let message = String::from_utf8_lossy(&refusal.stderr);
                        assert!(
                            refusal.status.code() == Some(2) && message.contains(name),
                            "{name} {value}: {message}"
                        );
                    }
                }
            }
        }
    }
}
