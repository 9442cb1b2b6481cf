//! A headless sway of its own, with two monitors.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use daylit::media::{Image, decode};

use crate::desktop::{Running, wait_for};

pub const LEFT: &str = "HEADLESS-1";
pub const RIGHT: &str = "HEADLESS-2";
/// sway refuses to run as root, so root starts it as this user and group.
const NOBODY: u32 = 65534;

pub struct Sway {
    _keyboard: Option<Running>,
    _server: Running,
    socket: PathBuf,
    runtime: tempfile::TempDir,
}

impl Sway {
    /// Each monitor is set up with these words of sway's `output` command.
    pub fn new(left: &str, right: &str) -> Self {
        let runtime = tempfile::tempdir().unwrap();
        let (config, socket) = (runtime.path().join("config"), runtime.path().join("sway.sock"));
        let windows = "xwayland disable\ndefault_floating_border none\nfor_window [app_id=daylit] floating enable";
        fs::write(&config, format!("{windows}\noutput {LEFT} {left}\noutput {RIGHT} {right}\n")).unwrap();
        fs::set_permissions(&config, Permissions::from_mode(0o644)).unwrap();
        let mut command = Command::new("sway");
        command.arg("--unsupported-gpu").arg("--config").arg(&config).current_dir(runtime.path()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("LANG", "C.UTF-8");
        command.env("XDG_RUNTIME_DIR", runtime.path()).env("SWAYSOCK", &socket);
        command.envs([("WLR_BACKENDS", "headless"), ("WLR_HEADLESS_OUTPUTS", "2"), ("WLR_RENDERER", "pixman")]);
        if config.metadata().unwrap().uid() == 0 {
            chown(runtime.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            command.uid(NOBODY).gid(NOBODY);
        }
        let server = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("sway is needed"));
        let sway = Self { _keyboard: None, _server: server, socket, runtime };
        wait_for("sway", || sway.run("swaymsg", ["nop"]));
        sway
    }

    /// Makes a command use this desktop.
    pub fn host<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("XDG_RUNTIME_DIR", self.runtime.path()).env("SWAYSOCK", &self.socket);
        command.env("WAYLAND_DISPLAY", "wayland-1").env_remove("DISPLAY")
    }

    /// What `swaymsg` prints for these arguments.
    #[track_caller]
    pub fn message(&self, arguments: &str) -> String {
        String::from_utf8(self.run("swaymsg", arguments.split(' ')).unwrap()).unwrap()
    }

    /// A window gets the focus only while there is a keyboard, and each `wtype` takes its own away with it.
    pub fn with_keyboard(self) -> Self {
        let keyboard = self.host(Command::new("wtype").args(["-s", "1000000"])).spawn().expect("wtype is needed");
        wait_for("a keyboard", || self.message("-t get_inputs").contains("keyboard").then_some(()));
        Self { _keyboard: Some(Running(keyboard)), ..self }
    }

    /// Runs `wtype`.
    #[track_caller]
    pub fn press(&self, arguments: &str) {
        self.run("wtype", arguments.split(' ')).unwrap();
    }

    /// A monitor's pixels, upright and in RGB.
    pub fn screenshot(&self, monitor: &str) -> Image {
        let image = decode(&self.run("grim", ["-l", "0", "-o", monitor, "-"]).unwrap(), monitor).unwrap();
        let data = image.data.chunks(image.channels).flat_map(|pixel| &pixel[..3]).copied().collect();
        Image { channels: 3, data, ..image }
    }

    fn run<'a>(&self, program: &str, arguments: impl IntoIterator<Item = &'a str>) -> Option<Vec<u8>> {
        let output = self.host(Command::new(program).args(arguments)).output();
        let output = output.unwrap_or_else(|cause| panic!("{program} is needed: {cause}"));
        output.status.success().then_some(output.stdout)
    }
}
