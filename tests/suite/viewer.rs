//! The viewer, driven through a real window.

use crate::{
    desktop::{Desktop, Running, SCREEN, wait_for},
    support::Folder,
};
use daylit::{
    media::{self, Image},
    scene::{Layer, METADATA_KEY, Scene, Size, View},
};
use std::{
    fs,
    io::Read,
    process::{Command, ExitStatus, Stdio},
    thread::sleep,
    time::Duration,
};

const NOON: &str = "--time 2024-06-21T12:00Z --size 640x360";
/// No less than the status line's height, at scale 1.
const STATUS: u32 = 36;

struct Viewer {
    program: Running,
    window: String,
    desktop: Desktop,
    folder: Folder,
    captures: usize,
}

impl Viewer {
    fn open(arguments: &str) -> Self {
        Self::open_with(Folder::new(), arguments, |_, _| ())
    }

    fn open_with(folder: Folder, arguments: &str, prepare: impl FnOnce(&Desktop, &mut Command)) -> Self {
        let (desktop, mut command) = (Desktop::new(), folder.command(&format!("{arguments} --capture-dir shots")));
        prepare(&desktop, desktop.host(&mut command));
        let program = Running(command.stderr(Stdio::piped()).spawn().unwrap());
        Self { program, window: desktop.focus_viewer(), desktop, folder, captures: 0 }
    }

    /// Runs xdotool, with `%` for the window.
    fn send(&self, arguments: &str) -> String {
        self.desktop.xdotool(&arguments.replace('%', &self.window)).unwrap()
    }

    #[track_caller]
    fn wait_for_title(&self, part: &str) {
        wait_for(part, || self.send("getwindowname %").contains(part).then_some(()));
    }

    /// Presses a key that captures, and gives the new file's name and scene.
    fn capture(&mut self, key: &str) -> (String, Scene) {
        self.send(&format!("key {key}"));
        self.captures += 1;
        let name = wait_for("a capture", || self.capture_names().into_iter().nth(self.captures - 1));
        let scene = self.scene(&name);
        (name, scene)
    }

    fn scene(&self, name: &str) -> Scene {
        let text = media::png_text(&fs::read(self.folder.path(name)).unwrap(), METADATA_KEY).unwrap();
        Scene::from_toml(&text.unwrap()).unwrap()
    }

    fn capture_names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path("shots")).into_iter().flatten();
        let names = entries.map(|entry| format!("shots/{}", entry.unwrap().file_name().display()));
        let mut names: Vec<_> = names.filter(|name| name.starts_with("shots/daylit_")).collect();
        names.sort();
        names
    }

    fn image(&self, name: &str) -> Image {
        let image = self.folder.image(name);
        let data = image.data.chunks(image.channels).flat_map(|pixel| &pixel[..3]).copied().collect();
        Image { channels: 3, data, ..image }
    }

    fn render(&self, arguments: &str) -> Image {
        self.folder.ok(&format!("render {arguments} -o rendered.png"));
        self.image("rendered.png")
    }

    /// Waits until these rows and columns of the screen are exactly the image's.
    #[track_caller]
    fn wait_to_show_part(&self, image: &Image, rows: std::ops::Range<u32>, columns: std::ops::Range<usize>) {
        let bytes = columns.start * 3..columns.end * 3;
        let is_shown = |y: u32| {
            self.desktop.row(y as usize, columns.end)[bytes.clone()]
                == image.data[y as usize * image.stride()..][bytes.clone()]
        };
        wait_for("the picture", || rows.clone().all(is_shown).then_some(()));
    }

    #[track_caller]
    fn wait_to_show(&self, image: &Image) {
        self.wait_to_show_part(image, 0..image.height - STATUS, 0..image.width as usize);
    }

    /// Presses a key that quits, which must be quiet and successful.
    #[track_caller]
    fn quit(&mut self, key: &str) {
        self.send(&format!("key {key}"));
        let (status, messages) = self.wait_to_end();
        assert!(status.success() && messages.is_empty(), "{status}: {messages}");
    }

    #[track_caller]
    fn wait_to_end(&mut self) -> (ExitStatus, String) {
        let status = wait_for("the viewer to end", || self.program.0.try_wait().unwrap());
        let mut messages = String::new();
        self.program.0.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
        (status, messages)
    }
}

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
    viewer.wait_to_show(&expected);

    viewer.send("key Tab");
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
    assert!(scene.time.instant().unwrap() > "2024-06-21T13:00:00Z".parse::<chrono::DateTime<chrono::Utc>>().unwrap());
    viewer.wait_to_show_part(&viewer.image(&name), 0..250, 0..640);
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
    let viewer = Viewer::open(&format!("{NOON} --view map"));
    viewer.send("key c Prior");
    for (width, height) in [(640, 360), (900, 500)] {
        viewer.send(&format!("windowsize % {width} {height}"));
        // Clear of the figures and the names of the two sides.
        let rows = 200..height - 2 * STATUS;
        let [pinned, live] = [6, 7]
            .map(|month| viewer.render(&format!("--time 2024-0{month}-21T12:00Z --size {width}x{height} --view map")));
        viewer.wait_to_show_part(&pinned, rows.clone(), 0..width / 2 - 20);
        viewer.wait_to_show_part(&live, rows.clone(), width / 2 + 20..width);
        if width == 900 {
            viewer.send("key c c");
            viewer.wait_to_show_part(&daylit::export::compare(&pinned, &live).unwrap().heat_map(), rows, 0..width);
            viewer.send("key c");
            viewer.wait_to_show(&live);
        }
    }
}

#[test]
fn it_survives_being_hidden_shrunk_to_nothing_and_resized() {
    let mut viewer = Viewer::open(&format!("{NOON} --look lambert"));
    viewer.send(
        "key Tab h c windowsize --sync % 1 1 sleep 0.2 windowunmap --sync % windowsize % 701 403 windowmap --sync %",
    );
    viewer.send("windowfocus --sync % key Tab Escape Escape");
    viewer.wait_to_show(&viewer.render("--time 2024-06-21T12:00Z --size 701x403 --look lambert"));
    assert_eq!(viewer.capture("s").1.size, Size { width: 701, height: 403 });
    viewer.quit("q");
}

#[test]
fn a_2x_screen_gets_every_pixel_and_azerty_letters_are_as_printed() {
    let arguments = format!("{NOON} --look lambert");
    let mut viewer = Viewer::open_with(Folder::new(), &arguments, |desktop, command| {
        command.env("WINIT_X11_SCALE_FACTOR", "2");
        assert!(desktop.host(Command::new("setxkbmap").arg("fr")).status().unwrap().success());
    });
    viewer.wait_to_show_part(&viewer.render(&arguments), 0..360 - 2 * STATUS, 0..640);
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
    viewer.wait_to_show_part(&captured, 0..250, 0..640);
    assert!(daylit::export::compare(&captured, &viewer.render(&arguments)).unwrap().flip_mean < 0.01);
}

#[test]
fn the_path_tracer_refines_to_what_render_draws() {
    let arguments = "--time 2024-06-21T12:00Z --size 160x120 --pipeline reference --samples 8";
    let viewer = Viewer::open(arguments);
    viewer.wait_to_show(&viewer.render(arguments));
}

#[test]
fn a_map_that_breaks_leaves_the_last_good_picture() {
    let folder = Folder::new();
    folder.ok("render --view map --look lambert --ambient 1 --size 64x32 -o 06.png");
    fs::copy(folder.path("06.png"), folder.path("07.png")).unwrap();
    folder.write("08.png", "not a picture");
    let arguments = "--time 2024-06-30 --size 640x360 --view map --look lambert --ambient 1 --day-map {month}.png";
    let mut viewer = Viewer::open_with(folder, arguments, |_, _| ());
    let good = viewer.render(&arguments.replace("06-30", "07-30").replace("{month}", "07"));
    viewer.send("key Prior");
    let has_error = |y| viewer.desktop.row(y, 640).as_chunks().0.contains(&[0xff, 0x8a, 0x7a]);
    wait_for("the error", || (250..330).any(has_error).then_some(()));
    viewer.wait_to_show_part(&good, 0..200, 0..640);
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
        viewer.desktop.server.0.kill().unwrap();
        let (status, messages) = viewer.wait_to_end();
        assert_eq!((status.code(), messages.as_str()), (Some(2), "error: the connection to the display was lost\n"));
        let widths: Vec<_> = viewer.capture_names().iter().map(|name| viewer.image(name).width).collect();
        assert_eq!(widths, [640; 4]);
    }
}
