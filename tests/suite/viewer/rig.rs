//! A viewer on a desktop of its own, and ways to see what it shows and saves.

use crate::{
    desktop::{Desktop, Running, wait_for},
    support::Folder,
};
use daylit::{
    media::{self, Image},
    scene::{METADATA_KEY, Scene},
};
use std::{
    fs,
    io::Read,
    ops::Range,
    process::{Command, ExitStatus, Stdio},
};

pub const NOON: &str = "--time 2024-06-21T12:00Z --size 640x360";
/// The heights of the status line and the compare card, and the panel's width, at scale 1.
pub const STATUS: u32 = 34;
pub const CARD: u32 = 62;
pub const PANEL: u32 = 316;

pub struct Viewer {
    pub program: Running,
    window: String,
    pub desktop: Desktop,
    pub folder: Folder,
    captures: usize,
}

impl Viewer {
    pub fn open(arguments: &str) -> Self {
        Self::open_with(Folder::new(), arguments, |_, _| ())
    }

    pub fn open_with(folder: Folder, arguments: &str, prepare: impl FnOnce(&Desktop, &mut Command)) -> Self {
        let (desktop, mut command) = (Desktop::new(), folder.command(&format!("{arguments} --capture-dir shots")));
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", folder.path("no bus").display()));
        prepare(&desktop, desktop.host(&mut command));
        let captures = capture_names(&folder).len();
        let program = Running(command.stderr(Stdio::piped()).spawn().unwrap());
        Self { program, window: desktop.focus_viewer(), desktop, folder, captures }
    }

    /// Runs xdotool, with `%` for the window.
    pub fn send(&self, arguments: &str) -> String {
        self.desktop.xdotool(&arguments.replace('%', &self.window)).unwrap()
    }

    #[track_caller]
    pub fn wait_for_title(&self, part: &str) {
        wait_for(part, || self.send("getwindowname %").contains(part).then_some(()));
    }

    /// Presses a key that captures, and gives the new file's name and scene.
    pub fn capture(&mut self, key: &str) -> (String, Scene) {
        self.send(&format!("key {key}"));
        self.captures += 1;
        let name = wait_for("a capture", || self.capture_names().into_iter().nth(self.captures - 1));
        let scene = self.scene(&name);
        (name, scene)
    }

    pub fn scene(&self, name: &str) -> Scene {
        let text = media::png_text(&fs::read(self.folder.path(name)).unwrap(), METADATA_KEY).unwrap();
        Scene::from_toml(&text.unwrap()).unwrap()
    }

    pub fn capture_names(&self) -> Vec<String> {
        capture_names(&self.folder)
    }

    pub fn image(&self, name: &str) -> Image {
        let image = self.folder.image(name);
        let data = image.data.chunks(image.channels).flat_map(|pixel| &pixel[..3]).copied().collect();
        Image { channels: 3, data, ..image }
    }

    pub fn render(&self, arguments: &str) -> Image {
        self.folder.ok(&format!("render {arguments} -o rendered.png"));
        self.image("rendered.png")
    }

    /// Waits until the screen has exactly these rows and columns of an image whose corner is at `[left, top]`.
    #[track_caller]
    pub fn wait_to_show_part(&self, image: &Image, [left, top]: [u32; 2], rows: Range<u32>, columns: Range<u32>) {
        let bytes = |start: u32| (start + columns.start) as usize * 3..(start + columns.end) as usize * 3;
        let is_shown = |y: u32| {
            self.desktop.row((top + y) as usize, (left + columns.end) as usize)[bytes(left)]
                == image.data[y as usize * image.stride()..][bytes(0)]
        };
        wait_for("the picture", || rows.clone().all(is_shown).then_some(()));
    }

    /// Waits until the window's top left corner is what `render` draws, but for the rows that a message may cover.
    #[track_caller]
    pub fn wait_to_show(&self, arguments: &str) {
        let image = self.render(arguments);
        self.wait_to_show_part(&image, [0, 0], 0..image.height.saturating_sub(60).max(60), 0..image.width);
    }

    /// Waits for an error's colour in these rows.
    #[track_caller]
    pub fn wait_for_error(&self, rows: Range<usize>) {
        let has_error = |y| self.desktop.row(y, 640).as_chunks().0.contains(&[0xff, 0x8a, 0x7a]);
        wait_for("the error", || rows.clone().any(has_error).then_some(()));
    }

    pub fn click(&self, x: u32, y: u32) {
        self.send(&format!("mousemove {x} {y} click 1"));
    }

    /// Presses a key that quits, which must be quiet and successful.
    #[track_caller]
    pub fn quit(&mut self, key: &str) {
        self.send(&format!("key {key}"));
        let (status, messages) = self.wait_to_end();
        assert!(status.success() && messages.is_empty(), "{status}: {messages}");
    }

    #[track_caller]
    pub fn wait_to_end(&mut self) -> (ExitStatus, String) {
        let status = wait_for("the viewer to end", || self.program.0.try_wait().unwrap());
        let mut messages = String::new();
        self.program.0.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
        (status, messages)
    }
}

/// All that viewers have saved, in order.
fn capture_names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("shots")).into_iter().flatten();
    let names = entries.map(|entry| format!("shots/{}", entry.unwrap().file_name().display()));
    let mut names: Vec<_> = names.filter(|name| name.starts_with("shots/daylit_")).collect();
    names.sort();
    names
}
