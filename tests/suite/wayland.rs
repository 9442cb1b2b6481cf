//! The viewer on Wayland, under a real sway.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use chrono::{DateTime, TimeDelta, Utc};
use daylit::media::{Image, png_text};
use daylit::scene::{METADATA_KEY, Scene, Size};

use crate::desktop::{Running, wait_for};
use crate::images::names_in;
use crate::support::Folder;
use crate::sway::{LEFT, Sway};

const NOON: &str = "2024-06-21T12:00:00Z";
const WINDOW: [u32; 2] = [800, 600];
const MONITOR: [u32; 2] = [1200, 900];
/// The height of a row of the status line, in points.
const STATUS: u32 = 34;

struct Viewer {
    program: Running,
    sway: Sway,
    folder: Folder,
}

impl Viewer {
    /// Opens an 800x600 window on a monitor of 1200x900.
    fn open(scale: &str) -> Self {
        let sway = Sway::new(&format!("mode 1200x900 scale {scale} position 0 0"), "disable").with_keyboard();
        let folder = Folder::new();
        fs::create_dir(folder.path("shots")).unwrap();
        let mut command = folder.command(&format!("--time {NOON} --look lambert --size 800x600 --capture-dir shots"));
        let program = Running(sway.host(&mut command).stderr(Stdio::piped()).spawn().unwrap());
        let viewer = Self { program, sway, folder };
        viewer.wait_for_window("21 Jun 2024 12:00:00");
        viewer
    }

    /// Waits until sway's description of its windows holds this.
    #[track_caller]
    fn wait_for_window(&self, part: &str) {
        wait_for(part, || self.sway.message("-t get_tree").contains(part).then_some(()));
    }

    /// Captures, and gives the picture and its scene.
    fn capture(&self) -> (Image, Scene) {
        let shots = || names_in(&self.folder.path("shots")).into_iter().filter(|name| name.starts_with("daylit_"));
        let count = shots().count();
        self.sway.press("s");
        let name = format!("shots/{}", wait_for("a capture", || shots().nth(count)));
        let text = png_text(&fs::read(self.folder.path(&name)).unwrap(), METADATA_KEY).unwrap();
        (self.folder.image(&name), Scene::from_toml(&text.unwrap()).unwrap())
    }

    fn render(&self, time: &str, [width, height]: [u32; 2]) -> Image {
        self.folder.render(&format!("--time {time} --look lambert --size {width}x{height}"))
    }

    /// Waits until a window of this size shows the picture above a status line of this height. Its
    /// lower half is left out, where messages go.
    #[track_caller]
    fn wait_to_show(&self, time: &str, [width, height]: [u32; 2], status: u32) {
        let image = self.render(time, [width, height - status]);
        // From the middle upwards, so that the row which is searched for is not plain black.
        let rows: Vec<_> = image.data.chunks(image.stride()).take(image.height as usize / 2).rev().collect();
        let is_shown = |screen: Image| {
            memchr::memmem::find(&screen.data, rows[0]).is_some_and(|middle| {
                let starts = (0..=middle).rev().step_by(screen.stride());
                starts.zip(&rows).filter(|(start, row)| screen.data[*start..].starts_with(row)).count() == rows.len()
            })
        };
        wait_for("the picture", || is_shown(self.sway.screenshot(LEFT)).then_some(()));
    }
}

#[test]
fn the_viewer_opens_scrubs_captures_and_fills_the_screen() {
    let mut viewer = Viewer::open("1");
    viewer.wait_to_show(NOON, WINDOW, STATUS);

    viewer.sway.press("-k Right");
    viewer.wait_for_window("21 Jun 2024 12:10:00");
    let is_scrubbed =
        |scene: &Scene| scene.time.instant().unwrap() > NOON.parse::<DateTime<Utc>>().unwrap() + TimeDelta::minutes(40);
    viewer.sway.press("-P Right -s 1500 -p Right");
    let (capture, scene) = viewer.capture();
    assert!(is_scrubbed(&scene), "a held key goes on: {}", scene.time);
    let time = scene.time.to_string();
    assert!(capture == viewer.render(&time, WINDOW));
    viewer.wait_to_show(&time, WINDOW, STATUS);

    viewer.sway.press("-k F11");
    viewer.wait_to_show(&time, MONITOR, STATUS);
    assert!(viewer.capture().0 == viewer.render(&time, MONITOR));
    viewer.sway.press("-k Escape");
    viewer.wait_to_show(&time, WINDOW, STATUS);

    viewer.sway.press("q");
    let status = wait_for("the viewer to quit", || viewer.program.0.try_wait().unwrap());
    let mut messages = String::new();
    viewer.program.0.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
    assert!(status.success() && messages.is_empty(), "{status}: {messages}");
}

#[test]
fn the_size_is_in_pixels_on_a_scaled_monitor() {
    let viewer = Viewer::open("2");
    // The window is 400 points wide, so its status line has two rows.
    viewer.wait_to_show(NOON, WINDOW, 4 * STATUS);
    assert_eq!(viewer.capture().1.size, Size { width: 800, height: 600 });
}
