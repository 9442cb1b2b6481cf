//! A rotated monitor and a scaled one under a real sway, read back from its screen.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use daylit::media::Image;

use super::{crop, file, printed, stand_in, wallpaper, worst_difference};
use crate::desktop::{Running, wait_for};
use crate::support::Folder;
use crate::sway::{LEFT, RIGHT, Sway};

const PLAIN: &str = "--time 2024-06-21T12:00Z --look lambert";

struct Desk {
    sway: Sway,
    folder: Folder,
}

impl Desk {
    /// In sway's units the left monitor is 360x640, and the right one 480x270.
    fn new() -> Self {
        let sway = Sway::new("mode 640x360 transform 90 position 0 0", "mode 960x540 scale 2 position 360 100");
        let folder = Folder::new();
        // sway may be another user's.
        fs::set_permissions(folder.path(""), Permissions::from_mode(0o755)).unwrap();
        Self { sway, folder }
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = wallpaper(&self.folder, "sway", arguments);
        self.sway.host(&mut command);
        command
    }

    fn render(&self, options: &str, size: &str) -> Image {
        self.folder.render(&format!("{options} --size {size}"))
    }

    #[track_caller]
    fn wait_to_show(&self, monitor: &str, image: &Image, tolerance: u8) {
        wait_for(monitor, || (worst_difference(&self.sway.screenshot(monitor), image) <= tolerance).then_some(()));
    }
}

#[test]
fn each_monitor_gets_its_true_pixels_and_a_change_is_followed() {
    let (desk, options) = (Desk::new(), format!("{PLAIN} --show clock"));
    desk.folder.write("map.toml", "view = 'map'");
    let mut command = desk.command(&format!("{options} --on {RIGHT}=map.toml --every 1s"));
    let _running = Running(command.stdout(Stdio::null()).spawn().unwrap());
    desk.wait_to_show(LEFT, &desk.render(&options, "360x640"), 0);
    desk.wait_to_show(RIGHT, &desk.render(&format!("{options} --view map"), "960x540"), 0);

    desk.sway.message(&format!("output {RIGHT} transform 270"));
    desk.wait_to_show(RIGHT, &desk.render(&format!("{options} --view map"), "540x960"), 0);
}

#[test]
fn span_follows_the_layout_at_each_monitors_scale() {
    let (desk, options) = (Desk::new(), format!("{PLAIN} --view map"));
    printed(&mut desk.command(&format!("{options} --screens span")));
    desk.wait_to_show(LEFT, &crop(&desk.render(&options, "840x640"), [0, 0, 360, 640]), 2);
    desk.wait_to_show(RIGHT, &crop(&desk.render(&options, "1680x1280"), [720, 200, 960, 540]), 2);
}

#[test]
fn set_with_gets_true_pixels_at_a_fractional_scale_and_a_layout_has_the_finest() {
    let desk = Desk::new();
    desk.sway.message(&format!("output {RIGHT} scale 1.5"));
    stand_in(&desk.folder, "tool", "");
    printed(&mut desk.command(&format!("{PLAIN} --set-with 'tool {{monitor}} {{file}}'")));
    let log = fs::read_to_string(desk.folder.path("bin/tool.log")).unwrap();
    let [LEFT, left, RIGHT, right] = log.lines().collect::<Vec<_>>()[..] else { panic!("{log}") };
    assert!(desk.folder.image(left) == desk.render(PLAIN, "360x640"));
    assert!(desk.folder.image(right) == desk.render(PLAIN, "960x540"));

    printed(&mut desk.command(&format!("{PLAIN} --set-with 'tool {{layout}}'")));
    let layout = desk.folder.image(&file(&desk.folder, 'b'));
    assert_eq!((layout.width, layout.height), (1500, 960));
    assert!(crop(&layout, [0, 0, 540, 960]) == desk.render(PLAIN, "540x960"));
    assert!(crop(&layout, [540, 150, 960, 540]) == desk.render(PLAIN, "960x540"));
}
