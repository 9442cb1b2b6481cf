//! The viewer in a real window, on an X server of its own whose screen is a file.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    os::unix::fs::FileExt,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

/// The screen's width and height.
pub const SCREEN: [usize; 2] = [1600, 900];

/// A process that ends with its owner.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Polls until there is a value. The limit is there for a failure only, so a slow machine passes too.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        sleep(Duration::from_millis(1).max(start.elapsed() / 100));
    }
}

pub struct Desktop {
    display: String,
    /// An XWD image, and where its pixels start.
    screen: (File, u64),
    _server: Running,
    _folder: tempfile::TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        // Xvfb flushes its screen to the file after every change, which a disk would slow.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-screen", "0"]);
        command.arg(format!("{}x{}x24", SCREEN[0], SCREEN[1])).arg("-fbdir").arg(folder.path());
        let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is needed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().expect("Xvfb failed").unwrap();
        let path = folder.path().join("Xvfb_screen0");
        let image = fs::read(&path).unwrap();
        let field = |index: usize| u64::from(u32::from_be_bytes(image.as_chunks().0[index]));
        let (header, colors) = (field(0), field(19));
        let screen = (File::open(path).unwrap(), header + 12 * colors);
        Self { display: format!(":{number}"), screen, _server: server, _folder: folder }
    }

    /// Makes a command use this desktop.
    pub fn host<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY")
    }

    /// What xdotool prints for these arguments, if it succeeds.
    pub fn xdotool(&self, arguments: &str) -> Option<String> {
        let output = self.host(Command::new("xdotool").args(arguments.split_whitespace())).output();
        let output = output.expect("xdotool is needed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Waits for the viewer's first picture, gives it the keyboard, and returns its window's number.
    pub fn focus_viewer(&self) -> String {
        let window = wait_for("the window", || self.xdotool("search --name ^daylit.+"));
        self.xdotool(&format!("windowfocus --sync {window}")).unwrap();
        window
    }

    /// The first `width` pixels of a row of the screen, in RGB.
    pub fn row(&self, y: usize, width: usize) -> Vec<u8> {
        let mut bgrx = vec![0; width * 4];
        self.screen.0.read_exact_at(&mut bgrx, self.screen.1 + (y * SCREEN[0] * 4) as u64).unwrap();
        bgrx.as_chunks().0.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }
}
