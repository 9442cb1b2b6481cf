//! The viewer, driven through a real window.

mod films;
mod memory;
mod rig;

use crate::{
    desktop::{Desktop, SCREEN, wait_for},
    support::Folder,
};
use daylit::scene::{Frame, Layer, Size, View};
use rig::{CARD, NOON, PANEL, STATUS, Viewer};
use std::{fs, process::Command, thread::sleep, time::Duration};

#[test]
fn keys_move_time_and_a_capture_is_what_render_draws() {
    let mut viewer = Viewer::open(&format!("{NOON} --place Berlin"));
    for (key, title) in [
        ("Right", "21 Jun 2024 14:10:00 CEST"),
        ("shift+Left", "21 Jun 2024 13:10:00"),
        ("ctrl+Right", "21 Jun 2024 13:10:10"),
        ("Up", "22 Jun 2024 13:10:10"),
        ("Next", "22 May 2024 13:10:10"),
    ] {
        viewer.send(&format!("key --delay 0 {key}"));
        viewer.wait_for_title(title);
    }
    let expected = viewer.render("--time 2024-05-22T11:10:10Z --size 640x360 --place Berlin");
    viewer.wait_to_show(&format!("--time 2024-05-22T11:10:10Z --size 640x{} --place Berlin", 360 - STATUS));

    viewer.send("key Tab");
    viewer.wait_to_show(&format!("--time 2024-05-22T11:10:10Z --size {}x{} --place Berlin", 640 - PANEL, 360 - STATUS));
    viewer.send("key g c");
    let (name, _) = viewer.capture("s");
    assert!(viewer.image(&name) == expected, "the capture has no panel");
    assert!(viewer.render(&format!("--scene {name}")) == expected);
    viewer.quit("F12 F12 q");
    assert_eq!(viewer.capture_names().len(), 3, "quitting loses no capture, and each has a new name");
}

#[test]
fn a_held_key_scrubs_and_the_picture_sharpens_afterwards() {
    let mut viewer = Viewer::open(NOON);
    viewer.send("keydown shift keydown Right");
    wait_for("scrubbing", || (viewer.send("getwindowname %") == "daylit").then_some(()));
    viewer.send("sleep 0.3 keyup Right keyup shift");
    let (name, scene) = viewer.capture("s");
    let moved =
        scene.time.instant().unwrap() - "2024-06-21T12:00:00Z".parse::<chrono::DateTime<chrono::Utc>>().unwrap();
    assert!(moved.num_hours() > 1 && moved == chrono::TimeDelta::hours(moved.num_hours()), "{moved}");
    viewer.wait_to_show(&format!("--scene {name} --size 640x{}", 360 - STATUS));
    viewer.send("key ctrl+z");
    viewer.wait_for_title("21 Jun 2024 12:00:00");
}

#[test]
fn it_opens_playing_at_a_size_that_fits_and_pausing_stops_all_work() {
    let mut viewer = Viewer::open("--look lambert");
    viewer.wait_for_title("real time");
    assert!(viewer.send("getwindowgeometry %").ends_with(&format!("{}x{}", SCREEN[0] * 4 / 5, SCREEN[1] * 4 / 5)));
    viewer.send("key space");
    viewer.wait_for_title("UTC");
    // The main thread's processor time and the number of times that it has run, in a spell longer than a clock's tick.
    let work = || fs::read_to_string(format!("/proc/{}/schedstat", viewer.program.0.id())).unwrap();
    wait_for("a spell with no work", || {
        let before = work();
        sleep(Duration::from_millis(1500));
        (work() == before).then_some(())
    });
    viewer.quit("q");
}

#[test]
fn the_pointer_turns_and_zooms_and_the_place_stays_put() {
    let mut viewer = Viewer::open(&format!("{NOON} --look lambert --place 10,20"));
    viewer.send(
        "mousemove 300 150 mousedown 1 sleep 0.1 mousemove 320 160 sleep 0.1 mousemove 340 170 sleep 0.1 mouseup 1",
    );
    viewer.send("click --repeat 3 --delay 20 4");
    let scene = wait_for("the zoom", || Some(viewer.capture("s").1).filter(|scene| scene.zoom > 1.2));
    let center = scene.center().unwrap();
    assert!(center.lon < 15.0 && center.lat > 12.0, "{center}");
    assert_eq!(scene.spot().unwrap().to_string(), "10,20");
    let unzoomed = viewer.capture("ctrl+z s").1;
    assert_eq!((unzoomed.zoom, unzoomed.center()), (1.0, Some(center)));
    assert_eq!(viewer.capture("ctrl+z s").1.center, None, "the whole drag is one step");
}

#[test]
fn the_ground_stays_under_the_pointer_beside_the_panel() {
    let mut viewer = Viewer::open("--time 2024-06-21T12:00Z --size 800x500 --look lambert --center 0,0");
    viewer.send("key Tab sleep 0.3 mousemove 242 233 mousedown 1 sleep 0.2 mousemove 262 233 sleep 0.2");
    viewer.send("mousemove 282 233 sleep 0.2 mouseup 1");
    let mut scene = viewer.capture("s").1;
    scene.size = Size { width: 800 - PANEL, height: 500 - STATUS };
    let shown = Frame::new(&scene).unwrap();
    let pixel = shown.camera.project(glam::DVec3::X).unwrap();
    assert!(pixel.distance(glam::dvec2(282.0, 233.0)) < 1.0, "{pixel}");
}

#[test]
fn typing_in_the_panel_finds_a_city_and_presses_no_keys() {
    let mut viewer = Viewer::open(&format!("{NOON} --look lambert"));
    viewer.send("key slash q u i t Return");
    viewer.wait_for_title("07:00:00");
    let (_, scene) = viewer.capture("v v s");
    assert_eq!(scene.place.as_ref().unwrap().name(), Some("Quito, EC"));
    assert!(scene.view() == View::Sky && scene.layers().has(Layer::Sun));
}

#[test]
fn a_wipe_shows_the_pinned_frame_beside_the_live_one_at_any_size() {
    let viewer = Viewer::open("--time 2024-06-21T12:00Z --size 1000x400");
    viewer.send("key c Prior");
    // In a tall window the two frames keep their size, and lose only some space.
    viewer.send("mousemove 1500 10 windowsize % 760 880");
    let [pinned, live] = [6, 7].map(|month| viewer.render(&format!("--time 2024-0{month}-21T12:00Z --size 760x880")));
    // The frames are cut off by the same amount above and below. These rows are clear of the names of the two sides.
    let cut = (CARD + STATUS) / 2;
    let corner = [0, CARD - cut];
    let rows = cut + 40..880 - cut;
    viewer.wait_to_show_part(&pinned, corner, rows.clone(), 0..360);
    viewer.wait_to_show_part(&live, corner, rows.clone(), 400..760);
    viewer.send("key c c");
    viewer.wait_to_show_part(&daylit::export::compare(&pinned, &live).unwrap().heat_map(), corner, rows, 0..760);
    viewer.send("key c");
    viewer.wait_to_show(&format!("--time 2024-07-21T12:00Z --size 760x{}", 880 - STATUS));
}

#[test]
fn it_survives_being_hidden_shrunk_to_nothing_and_resized() {
    let mut viewer = Viewer::open(&format!("{NOON} --look lambert"));
    viewer.send(
        "key Tab h c windowsize --sync % 1 1 sleep 0.2 windowunmap --sync % windowsize % 701 403 windowmap --sync %",
    );
    viewer.send("windowfocus --sync % key Tab Escape Escape");
    viewer.wait_to_show(&format!("--time 2024-06-21T12:00Z --size 701x{} --look lambert", 403 - STATUS));
    assert_eq!(viewer.capture("s").1.size, Size { width: 701, height: 403 });
    viewer.quit("q");
}

#[test]
fn a_2x_screen_gets_every_pixel_and_azerty_letters_are_as_printed() {
    let arguments = "--time 2024-06-21T12:00Z --look lambert";
    let mut viewer = Viewer::open_with(Folder::new(), arguments, |desktop, command| {
        command.env("WINIT_X11_SCALE_FACTOR", "2");
        assert!(desktop.host(Command::new("setxkbmap").arg("fr")).status().unwrap().success());
    });
    viewer.wait_to_show(&format!("{arguments} --size 1280x{}", 720 - 2 * STATUS));
    // X11's key codes 24 and 38 are Q and A on a US keyboard, and A and Q here.
    viewer.send("key 24 Up");
    viewer.wait_for_title("22 Jun");
    viewer.quit("38");
}

#[test]
fn the_gl_back_end_shows_the_same_picture() {
    let arguments = format!("{NOON} --look lambert");
    let mut viewer = Viewer::open_with(Folder::new(), &arguments, |_, command| {
        command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json");
    });
    let (name, _) = viewer.capture("s");
    let captured = viewer.image(&name);
    let mut render = viewer.folder.command(&format!("render --scene {name} --size 640x{} -o gl.png", 360 - STATUS));
    assert!(
        render.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json").status().unwrap().success()
    );
    viewer.wait_to_show_part(&viewer.image("gl.png"), [0, 0], 0..250, 0..640);
    assert!(daylit::export::compare(&captured, &viewer.render(&arguments)).unwrap().flip_mean < 0.01);
}

#[test]
fn the_path_tracer_refines_to_what_render_draws() {
    let arguments = "--time 2024-06-21T12:00Z --pipeline reference --samples 8";
    let viewer = Viewer::open(&format!("{arguments} --size 160x{}", 120 + 2 * STATUS));
    viewer.wait_to_show_part(&viewer.render(&format!("{arguments} --size 160x120")), [0, 0], 0..120, 0..160);
}

#[test]
fn a_map_that_breaks_leaves_the_last_good_picture() {
    let folder = Folder::new();
    folder.ok("render --view map --look lambert --ambient 1 --size 64x32 -o 06.png");
    for month in (1..=12).filter(|month| *month != 6) {
        fs::copy(folder.path("06.png"), folder.path(&format!("{month:02}.png"))).unwrap();
    }
    folder.write("08.png", "not a picture");
    let arguments = "--time 2024-06-30 --size 640x360 --view map --look lambert --ambient 1 --day-map {month}.png";
    let mut viewer = Viewer::open_with(folder, arguments, |_, _| ());
    // The map keeps its shape in the room above the status line.
    let good = arguments.replace("06-30", "07-30").replace("{month}", "07").replace("640x360", "580x326");
    let good = viewer.render(&good);
    viewer.send("key Prior");
    viewer.wait_for_error(250..330);
    viewer.wait_to_show_part(&good, [30, 0], 0..200, 0..580);
    viewer.quit("q");
}

#[test]
fn what_cannot_open_says_why() {
    let folder = Folder::new();
    folder.write("file", "not a picture");
    folder.refuses("", "daylit render");
    folder.refuses("--size 30000x100", "at most 8192");
    folder.refuses("--capture-dir file/shots", "name a folder");
    folder.refuses("--time 2023-02-29", "2023-02-29");
    folder.refuses("rendr", "the nearest command is 'render'");
    folder.refuses("gone.png", "cannot read the scene gone.png");

    let desktop = Desktop::new();
    for (arguments, cause) in [("--day-map file", "file"), ("--adapter nonesuch", "nonesuch")] {
        let output = desktop.host(&mut folder.command(arguments)).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn two_viewers_that_share_a_folder_and_an_instant_lose_no_capture() {
    let mut first = Viewer::open(&format!("{NOON} --look lambert --ambient 0"));
    let folder = Folder::new();
    fs::create_dir(first.folder.path("shots")).unwrap();
    std::os::unix::fs::symlink(first.folder.path("shots"), folder.path("shots")).unwrap();
    let mut second = Viewer::open_with(folder, &format!("{NOON} --look lambert --ambient 1"), |_, _| ());
    std::thread::scope(|scope| {
        scope.spawn(|| first.quit("s s s s s s q"));
        second.quit("s s s s s s q");
    });
    let ambient = |name: &String| first.scene(name).ambient();
    let mut ambients: Vec<_> = first.capture_names().iter().map(ambient).collect();
    ambients.sort_by(f64::total_cmp);
    assert_eq!(ambients, [[0.0; 6], [1.0; 6]].concat());
    assert_eq!(fs::read_dir(first.folder.path("shots")).unwrap().count(), 12, "nothing else is left");
}

#[test]
fn losing_the_display_in_fast_play_says_one_line_and_finishes_the_captures() {
    for rate in ["86400", "1"] {
        let mut viewer = Viewer::open(&format!("{NOON} --rate {rate}"));
        viewer.send("key s s s s space");
        viewer.wait_for_title(if rate == "1" { "real time" } else { "1 d/s" });
        // Its X server ends with it.
        viewer.desktop = Desktop::new();
        let (status, messages) = viewer.wait_to_end();
        assert_eq!((status.code(), messages.as_str()), (Some(2), "error: the connection to the display was lost\n"));
        let widths: Vec<_> = viewer.capture_names().iter().map(|name| viewer.image(name).width).collect();
        assert_eq!(widths, [640; 4]);
    }
}
