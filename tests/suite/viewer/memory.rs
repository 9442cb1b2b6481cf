//! Getting back to a scene: by a file, the clipboard or the strip.

use super::rig::{CARD, NOON, STATUS, Viewer};
use crate::{desktop::wait_for, support::Folder};
use daylit::scene::{Look, Scene};
use std::{fs, os::unix::fs::PermissionsExt};

/// The height of the strip, and the distance between its thumbnails.
const STRIP: u32 = 95;
const PITCH: u32 = 120;

impl Viewer {
    /// Clicks the strip's `index`th thumbnail once it is there, `across` pixels from its left edge.
    fn click_thumbnail(&self, height: u32, index: u32, across: u32) {
        let (left, top) = (10 + index * PITCH, height - STATUS - STRIP + 8);
        // The strip's colour, and then the black of space.
        let is_there = |row: Vec<u8>| row[(left as usize - 4) * 3] == 0x10 && row.ends_with(&[0; 3]);
        wait_for("a thumbnail", || is_there(self.desktop.row(top as usize + 8, left as usize + 5)).then_some(()));
        self.click(left + across, top + 14);
    }
}

/// A stand-in for zenity that answers with the name in the file `answer`.
fn install_dialog(folder: &Folder) {
    folder.write("bin/zenity", format!("#!/bin/sh\nexec /bin/cat '{}'\n", folder.path("answer").display()));
    fs::set_permissions(folder.path("bin/zenity"), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_capture_opens_by_its_name_and_the_strip_reopens_one_among_a_thousand() {
    let folder = Folder::new();
    folder.ok("render --time 2020-02-02T02:02Z --place Tokyo --size 640x400 -o old.png");
    fs::create_dir(folder.path("shots")).unwrap();
    for number in 1..=1000 {
        fs::hard_link(folder.path("old.png"), folder.path(&format!("shots/daylit_{number:04}_old.png"))).unwrap();
    }
    folder.write("shots/holiday.png", "not a capture");
    let mut viewer = Viewer::open_with(folder, "old.png --look lambert", |_, _| ());
    viewer.wait_for_title("2 Feb 2020 11:02:00 JST");
    let (name, first) = viewer.capture("g Up s");
    assert!(name.starts_with("shots/daylit_1001_") && first.look == Look::Lambert && first.size.height == 400);

    viewer.send("key Prior v");
    viewer.wait_for_title("3 Mar 2020");
    wait_for("the new capture in the strip", || {
        viewer.click_thumbnail(400, 0, 30);
        viewer.send("getwindowname %").contains("3 Feb 2020").then_some(())
    });
    assert_eq!(viewer.capture("s").1, first);
    viewer.send("sleep 0.3 mousemove 300 310 click --repeat 30 --delay 1 5 sleep 0.5");
    wait_for("an old capture", || {
        viewer.click(300, 320);
        viewer.click(330, 320);
        viewer.send("getwindowname %").contains("2 Feb 2020").then_some(())
    });
    assert_eq!(viewer.capture("s").1.look, Look::Natural);
}

#[test]
fn any_two_captures_are_compared_by_their_own_pixels() {
    let folder = Folder::new();
    fs::create_dir(folder.path("shots")).unwrap();
    // The first has no scene to draw again.
    folder.ok("render --time 2024-06-21T12:00Z --size 320x180 --no-metadata -o shots/daylit_0001_a.png");
    folder.ok("render --time 2024-12-21T18:00Z --size 320x180 -o shots/dusk.png");
    let viewer = Viewer::open_with(folder, "--time 2000-01-01 --size 800x500", |_, _| ());
    let [pinned, other] = ["shots/daylit_0001_a.png", "shots/dusk.png"].map(|name| viewer.image(name));
    viewer.send("key g");
    viewer.click_thumbnail(500, 1, 98);
    viewer.click_thumbnail(500, 0, 30);
    viewer.wait_for_title("21 Dec 2024");
    let top = CARD + (500 - CARD - STRIP - STATUS - 180) / 2;
    viewer.send("mousemove 1500 10 key c");
    viewer.wait_to_show_part(&pinned, [40, top], 0..150, 0..320);
    viewer.wait_to_show_part(&other, [440, top], 0..150, 0..320);

    // The card's two swatches take the colours of the pixel under the pointer.
    viewer.send(&format!("mousemove {} {}", 40 + 130, top + 80));
    for (image, x) in [(&pinned, 60), (&other, 187)] {
        let color = &image.data[80 * image.stride() + 130 * 3..][..3];
        assert!(color.iter().any(|value| *value > 40));
        wait_for("its value", || viewer.desktop.row(43, x + 1).ends_with(color).then_some(()));
    }
    viewer.send("mousemove 1500 10 key c");
    viewer.wait_to_show_part(&daylit::export::compare(&pinned, &other).unwrap().heat_map(), [240, top], 0..70, 0..320);
}

#[test]
fn a_copied_scene_is_pasted_and_that_can_be_undone_and_redone() {
    let mut viewer = Viewer::open(&format!("{NOON} --place 'São Paulo' --look lambert --show grid"));
    let (_, copied) = viewer.capture("alt+Right plus ctrl+c s");
    let (_, changed) = viewer.capture("v Prior s");
    assert!(copied != changed && copied.time.to_string() == "2024-06-21T12:00:10Z");
    for (keys, expected) in [("ctrl+v s", &copied), ("ctrl+z s", &changed), ("ctrl+shift+z s", &copied)] {
        assert_eq!(&viewer.capture(keys).1, expected, "{keys}");
    }
}

#[test]
fn the_dialogs_save_a_scene_and_open_it_again() {
    let folder = Folder::new();
    folder.write("cities.csv", "lat,lon,name\n10,20,Here\n");
    fs::create_dir(folder.path("elsewhere")).unwrap();
    let saved = folder.path("elsewhere/my scene.toml");
    folder.write("answer", format!("{}\n", saved.display()));
    install_dialog(&folder);
    let programs = folder.path("bin");
    let arguments = format!("{NOON} --look lambert --markers cities.csv");
    let mut viewer = Viewer::open_with(folder, &arguments, |_, command| _ = command.env("PATH", programs));
    let (name, scene) = viewer.capture("Up ctrl+s s");
    wait_for("the file", || saved.exists().then_some(()));
    let mut render = viewer.folder.command("render --scene 'my scene.toml' -o again.png");
    assert!(render.current_dir(viewer.folder.path("elsewhere")).status().unwrap().success());
    assert!(viewer.image("elsewhere/again.png") == viewer.image(&name));

    viewer.send("key Prior");
    viewer.wait_for_title("22 Jul");
    viewer.send("key ctrl+o");
    viewer.wait_for_title("22 Jun");
    assert_eq!(viewer.capture("s").1, scene);
}

#[test]
fn with_no_dialog_opening_says_so_and_saving_goes_to_the_captures() {
    let arguments = format!("{NOON} --look lambert");
    let mut viewer = Viewer::open_with(Folder::new(), &arguments, |_, command| _ = command.env("PATH", "/nonexistent"));
    viewer.send("key ctrl+o");
    viewer.wait_for_error(200..330);
    viewer.send("key Up ctrl+s");
    let name = wait_for("the scene", || viewer.capture_names().pop());
    assert_eq!(name, "shots/daylit_0001_20240622T120000Z.toml");
    let scene = Scene::from_toml(&fs::read_to_string(viewer.folder.path(&name)).unwrap()).unwrap();
    assert_eq!((scene.look, scene.time.to_string().as_str()), (Look::Lambert, "2024-06-22T12:00:00Z"));
    viewer.quit("q");
}
