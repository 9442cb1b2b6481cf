//! Options, scene files and their precedence.

use crate::support::Folder;
use daylit::scene::{Layer, Scene};

fn scene(folder: &Folder, options: &str) -> Scene {
    Scene::from_toml(&folder.ok(&format!("scene {options}"))).unwrap()
}

#[test]
fn the_default_scene_keeps_now_and_auto() {
    let text = Folder::new().ok("scene");
    assert!(text.starts_with("format = 1\ntime = \"now\"\n") && text.contains("ambient = \"auto\""), "{text}");
    assert_eq!(Scene::from_toml(&text).unwrap(), Scene::default());
}

#[test]
fn options_override_the_file_and_the_file_overrides_defaults() {
    let folder = Folder::new();
    folder.write("s.toml", "power = 2\nzoom = 3\nshow = ['grid']\nhide = ['clouds', 'stars']");
    let scene = scene(&folder, "--scene s.toml --zoom 4 --show clouds --show axis --place -33.9,151.2");
    assert_eq!((scene.power, scene.zoom, scene.spot().unwrap().lat), (2.0, 4.0, -33.9));
    let on = [Layer::Grid, Layer::Axis, Layer::Clouds, Layer::Stars].map(|layer| scene.layers().has(layer));
    assert_eq!(on, [true, true, true, false]);
}

#[test]
fn a_natural_scene_with_the_lambert_look_is_plain_lambert() {
    let folder = Folder::new();
    folder.write("natural.toml", folder.ok("scene"));
    let scene = scene(&folder, "--scene natural.toml --look lambert");
    assert_eq!((scene.ambient(), scene.layers().iter().count()), (0.2, 0));
}

#[test]
fn scene_files_read_the_same_as_people_save_them() {
    let folder = Folder::new();
    let clean = "time = \"2024-06-21T12:00:00Z\"\nlook = \"lambert\"\nlight-floor = 0.5\nshift = \"0,0.5\"\n";
    folder.write("clean.toml", clean);
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let loose = "# Mine\n\ntime = 2024-06-21T12:00:00Z\nLook = 'Lambert'\nlight_floor = '0.5'\nshift = [0, 0.5]";
    for saved in [format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(), utf16, loose.into()] {
        folder.write("my scène.TOML", saved);
        assert_eq!(scene(&folder, "--scene 'my scène.TOML'"), scene(&folder, "--scene clean.toml"));
    }
}

#[test]
fn bad_scene_files_name_the_cause() {
    let folder = Folder::new();
    for (text, cause) in [
        ("ambeint = 0.5", "'ambient'"),
        ("format = 2\nnew-key = 1", "newer daylit"),
        ("zoom = 1\npower = ", "line 2"),
        ("zoom = 1\nZoom = 2", "twice"),
        ("[default]\narc_color=white\n[earth]\n\"Earth\"\nmap=earth.jpg", "docs/xplanet.md"),
        ("[earth]\nshade=30", "docs/xplanet.md"),
        ("heading = 'north'", "sun, moon, forward, or AZ,EL"),
        ("background = 'clear'", "transparent"),
        ("time = '2023-02-29'", "2023-02-29"),
        (&"#".repeat(1_000_001), "1 MB"),
    ] {
        folder.write("s.toml", text);
        folder.refuses("scene --scene s.toml", cause);
    }
    folder.refuses("scene --scene missing.toml", "missing.toml");
}

#[test]
fn an_option_with_no_effect_is_an_error() {
    let folder = Folder::new();
    for (options, need) in [
        ("--samples 4", "--pipeline reference"),
        ("--sun-hour 6", "--sun-model region"),
        ("--view map --distance 7000", "--view globe"),
        ("--place 1,2 --orbit 3,4", "--follow sun"),
        ("--view globe --projection mercator", "projection"),
        ("--look lambert --cloud-map c.jpg", "clouds layer"),
        ("--rate 2 --day-length 5", "day cycle"),
        ("--view map --show stars", "no such layer"),
        ("--background transparent --show stars", "not transparent"),
        ("--show grid --hide grid", "both"),
        ("--view sky", "--place"),
    ] {
        folder.refuses(&format!("scene {options}"), need);
    }
}
