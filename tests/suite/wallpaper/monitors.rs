//! Two unlike monitors on a real X server, read back from its screen.

use std::fs;
use std::process::{Command, Stdio};

use daylit::media::{Image, decode};

use super::{HOME, crop, file, isolate, printed, stand_in, wallpaper, worst_difference};
use crate::desktop::{Desktop, Running, SCREEN, wait_for};
use crate::support::{Folder, is_refused};

const NOON: &str = "--time 2024-06-21T12:00Z";
const PLAIN: &str = "--time 2024-06-21T12:00Z --look lambert";
/// Left, top, width and height. Together they leave gaps above and below the first.
const WIDE: [u32; 4] = [0, 300, 480, 270];
const TALL: [u32; 4] = [480, 0, 360, 640];

struct Desk {
    desktop: Desktop,
    folder: Folder,
}

impl Desk {
    fn new() -> Self {
        Self::with(["DP-1", "HDMI-1"])
    }

    fn with([wide, tall]: [&str; 2]) -> Self {
        let desk = Self { desktop: Desktop::new(), folder: Folder::new() };
        // A monitor that claims Xvfb's one output replaces the monitor of the whole screen.
        desk.plug(wide, WIDE, "screen");
        desk.plug(tall, TALL, "none");
        desk
    }

    fn plug(&self, name: &str, [x, y, width, height]: [u32; 4], output: &str) {
        self.xrandr(&["--setmonitor", name, &format!("{width}/100x{height}/100+{x}+{y}"), output]);
    }

    fn replug_tall(&self, area: [u32; 4]) {
        self.xrandr(&["--delmonitor", "HDMI-1"]);
        self.plug("HDMI-1", area, "none");
    }

    fn xrandr(&self, arguments: &[&str]) {
        let output = self.desktop.host(Command::new("xrandr").args(arguments)).output().expect("xrandr is needed");
        assert!(output.status.success(), "{output:?}");
    }

    fn command(&self, desktop: &str, arguments: &str) -> Command {
        let mut command = wallpaper(&self.folder, desktop, arguments);
        self.desktop.host(&mut command);
        command
    }

    fn screen(&self, area: [u32; 4]) -> Image {
        let data = (0..SCREEN[1]).flat_map(|y| self.desktop.row(y, SCREEN[0])).collect();
        crop(&Image { width: SCREEN[0] as u32, height: SCREEN[1] as u32, channels: 3, data }, area)
    }

    fn render(&self, options: &str, [.., width, height]: [u32; 4]) -> Image {
        self.folder.render(&format!("{options} --size {width}x{height}"))
    }

    fn log(&self, program: &str) -> Vec<String> {
        let log = fs::read_to_string(self.folder.path(&format!("bin/{program}.log"))).unwrap_or_default();
        log.lines().map(String::from).collect()
    }
}

#[test]
fn each_monitor_gets_a_picture_of_its_own_size() {
    let (desk, options) = (Desk::new(), format!("{PLAIN} --show clock"));
    printed(&mut desk.command("", &options));
    for area in [WIDE, TALL] {
        assert!(desk.screen(area) == desk.render(&options, area), "{area:?}");
    }
}

#[test]
fn a_monitors_own_scene_goes_over_the_options_but_for_their_time() {
    let desk = Desk::new();
    desk.folder.write("my scenes/a=b.toml", "view = 'map'\ntime = '2001-01-01'\nsize = '64x64'");
    let options = format!("{PLAIN} --view globe --place Tokyo");
    printed(&mut desk.command("", &format!("{options} --on 'HDMI-1=my scenes/a=b.toml'")));
    assert!(desk.screen(WIDE) == desk.render(&options, WIDE));
    assert!(desk.screen(TALL) == desk.render(&options.replace("globe", "map"), TALL));
}

#[test]
fn what_cannot_be_shown_is_refused_and_saves_nothing() {
    let desk = Desk::new();
    desk.folder.write("a.toml", "");
    desk.folder.write("broken.toml", "day-map = 'a.toml'");
    for (arguments, cause) in [
        ("--on DP-2=a.toml", "no monitor is named DP-2; there is DP-1, HDMI-1"),
        ("--on DP-1=a.toml --on DP-1=a.toml", "DP-1 twice"),
        ("--on DP-1=none.toml", "none.toml"),
        ("--on HDMI-1=broken.toml", "a.toml"),
        ("--on a.toml", "name and a scene"),
        ("--screens span --size 64x64", "--size has no effect"),
        ("--set-with ''", "names no program"),
        ("--set-with 'tool \"{file}'", "open quote"),
        ("--set-with 'tool {layout} {monitor}'", "all monitors at once"),
    ] {
        is_refused(&mut desk.command("", &format!("{PLAIN} {arguments}")), cause);
    }
    assert!(!desk.folder.path(&format!("{HOME}/.local/share/daylit")).exists());
}

#[test]
fn span_shows_each_monitor_its_part_of_one_picture() {
    let desk = Desk::new();
    for options in [format!("{PLAIN} --view map"), format!("{NOON} --view sky --place Oslo --hide stars")] {
        printed(&mut desk.command("", &format!("{options} --screens span")));
        let whole = desk.render(&options, [0, 0, 840, 640]);
        for area in [WIDE, TALL] {
            // The dither differs.
            assert!(worst_difference(&desk.screen(area), &crop(&whole, area)) <= 2, "{options}: {area:?}");
        }
    }
}

#[test]
fn span_across_twins_puts_the_globe_in_the_middle_and_lines_where_they_belong() {
    let (desk, options) = (Desk::new(), format!("{PLAIN} --place Lima --show terminator --text-scale 2"));
    desk.replug_tall([480, 300, 480, 270]);
    printed(&mut desk.command("", &format!("{options} --screens span")));
    let both = [0, 300, 960, 270];
    assert!(worst_difference(&desk.screen(both), &desk.render(&options, both)) <= 2);
}

#[test]
fn span_keeps_the_globe_and_the_clock_out_of_the_gaps() {
    let desk = Desk::new();
    for view in ["--view globe", "--projection orthographic"] {
        let options = format!("{PLAIN} {view}");
        printed(&mut desk.command("", &format!("{options} --show clock --screens span")));
        assert!(desk.screen(TALL) == desk.render(&options, TALL), "{view}");
        assert!(desk.screen(WIDE) == desk.render(&format!("{options} --show clock --shift 100,0"), WIDE), "{view}");
    }
}

#[test]
fn every_follows_the_layout_and_the_clock_from_a_capture() {
    let desk = Desk::new();
    desk.folder.ok(&format!("render {PLAIN} --view map --size 64x36 -o capture.png"));
    let mut command = desk.command("", "--scene capture.png --every 1s --on DP-9=capture.png");
    let _running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let shows_the_present = |area| {
        // The Sun moves a pixel of these maps in three minutes.
        let present = desk.render("--scene capture.png --time now", area);
        wait_for("the present", || (worst_difference(&desk.screen(area), &present) <= 8).then_some(()));
    };
    shows_the_present(TALL);
    desk.replug_tall([500, 40, 400, 200]);
    shows_the_present([500, 40, 400, 200]);
}

#[test]
fn one_picture_from_a_capture_keeps_its_time_and_size() {
    let desk = Desk::new();
    desk.folder.ok(&format!("render {PLAIN} --size 64x36 -o capture.png"));
    printed(&mut desk.command("", "--scene capture.png"));
    for middle in [[208, 417, 64, 36], [628, 302, 64, 36]] {
        assert!(desk.screen(middle) == desk.folder.image("capture.png"));
    }
}

#[test]
fn set_with_runs_for_each_monitor_and_names_stay_text() {
    let names = ["a b; $(touch x) {file}", "\"'`\\*"];
    let desk = Desk::with(names);
    stand_in(&desk.folder, "my tool", "echo ok; sleep 20 &");
    let set_with = r#""my tool" #000 {monitor},{file} '$HOME' {file}"#;
    for letter in ['a', 'b'] {
        printed(desk.command("MATE", &format!("{PLAIN} --view map --screens span")).args(["--set-with", set_with]));
        let whole = desk.render(&format!("{PLAIN} --view map"), [0, 0, 840, 640]);
        let log = desk.log("my tool");
        for ((words, name), area) in log[log.len() - 8..].chunks(4).zip(names).zip([WIDE, TALL]) {
            let path = &words[3];
            assert_eq!(words[..3], ["#000".into(), format!("{name},{path}"), "$HOME".into()]);
            assert!(path.starts_with(file(&desk.folder, letter).trim_end_matches(".png")), "{path}");
            assert!(worst_difference(&desk.folder.image(path), &crop(&whole, area)) <= 2);
        }
    }
    stand_in(&desk.folder, "failing", "echo no such monitor; exit 3");
    is_refused(&mut desk.command("", &format!("{PLAIN} --set-with 'failing {{file}}'")), "no such monitor");
}

#[test]
fn a_desktop_that_takes_one_picture_gets_the_whole_layout() {
    let desk = Desk::new();
    let gsettings = |words: &str| printed(isolate(&desk.folder, Command::new("gsettings").args(words.split(' '))));
    stand_in(&desk.folder, "tool", "");
    printed(&mut desk.command("GNOME", PLAIN));
    printed(&mut desk.command("", &format!("{PLAIN} --set-with 'tool {{layout}}'")));
    assert_eq!(gsettings("get org.gnome.desktop.background picture-options"), "'spanned'");
    assert_eq!(desk.log("tool"), [file(&desk.folder, 'b')]);
    for letter in ['a', 'b'] {
        let layout = desk.folder.image(&file(&desk.folder, letter));
        assert_eq!((layout.width, layout.height), (840, 640));
        assert!([WIDE, TALL].into_iter().all(|area| crop(&layout, area) == desk.render(PLAIN, area)));
    }

    desk.xrandr(&["--delmonitor", "HDMI-1"]);
    printed(&mut desk.command("GNOME", PLAIN));
    assert_eq!(gsettings("get org.gnome.desktop.background picture-options"), "'zoom'");
}

#[test]
fn plasma_is_told_each_monitors_corner_and_picture() {
    let desk = Desk::new();
    stand_in(&desk.folder, "dbus-send", "");
    printed(desk.command("KDE", PLAIN).env("XDG_DATA_HOME", desk.folder.path("it's \"mine\"")));
    let log = desk.log("dbus-send");
    let list = log.iter().find_map(|line| line.strip_prefix("string:var monitors = ")?.strip_suffix(';')).unwrap();
    let monitors: [(u32, u32, String); 2] = serde_json::from_str(list).unwrap();
    for ((x, y, uri), area) in monitors.into_iter().zip([WIDE, TALL]) {
        assert_eq!([x, y], area[..2]);
        let path = percent_encoding::percent_decode_str(&uri["file://".len()..]).decode_utf8().unwrap();
        assert!(decode(&fs::read(&*path).unwrap(), "").unwrap() == desk.render(PLAIN, area));
    }
}

#[test]
fn xfce_shows_it_though_only_a_monitor_that_is_gone_has_a_setting() {
    // GTK sees only real outputs, so xfdesktop gets Xvfb's one.
    let desk = Desk { desktop: Desktop::new(), folder: Folder::new() };
    let bus = format!("unix:path={}", desk.folder.path("run/bus").display());
    let in_session = |program: &str, arguments: &str| {
        let mut command = Command::new(program);
        desk.desktop.host(isolate(&desk.folder, command.args(arguments.split_whitespace())));
        command.env("DBUS_SESSION_BUS_ADDRESS", &bus).env("NO_AT_BRIDGE", "1").stderr(Stdio::null());
        command
    };
    let start = |program, arguments| Running(in_session(program, arguments).spawn().expect(program));
    let set = |arguments| printed(&mut in_session("xfconf-query", &format!("-c xfce4-desktop -n -p {arguments}")));
    let listen = format!("--session --address {bus}");
    let _bus = start("dbus-daemon", &listen);
    wait_for("the bus", || desk.folder.path("run/bus").exists().then_some(()));
    set("/backdrop/screen0/monitorVGA-1/workspace0/last-image -t string -s /old.png");
    set("/desktop-icons/style -t int -s 0");

    let mut command = desk.command("XFCE", PLAIN);
    assert_eq!(printed(command.env("DBUS_SESSION_BUS_ADDRESS", &bus)), "");
    // It draws only once a window manager has said that there is a workspace.
    for (name, value) in [("_NET_NUMBER_OF_DESKTOPS", 1), ("_NET_CURRENT_DESKTOP", 0)] {
        printed(&mut in_session("xprop", &format!("-root -f {name} 32c -set {name} {value}")));
    }
    let _xfdesktop = start("xfdesktop", "--disable-wm-check --sm-client-disable");
    let whole = [0, 0, SCREEN[0] as u32, SCREEN[1] as u32];
    let expected = desk.render(PLAIN, whole);
    wait_for("Xfce's background", || (desk.screen(whole) == expected).then_some(()));
    assert_eq!(printed(&mut command), file(&desk.folder, 'a'));

    desk.plug("DP-1", WIDE, "screen");
    desk.plug("HDMI-1", TALL, "none");
    printed(&mut command);
    for (name, area) in [("DP-1", WIDE), ("HDMI-1", TALL)] {
        let get = format!("-c xfce4-desktop -p /backdrop/screen0/monitor{name}/workspace0/last-image");
        let path = printed(in_session("xfconf-query", &get).env("LC_ALL", "C.UTF-8"));
        assert!(desk.folder.image(&path) == desk.render(PLAIN, area), "{name}");
    }
}
