//! Running the program in a scratch folder, and judging results.

use daylit::media::{Image, decode};
use proptest::{
    strategy::Strategy,
    test_runner::{Config, RngSeed, TestRunner},
};
use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

/// An empty folder that the program runs in, removed afterwards.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// The program with these arguments, split at spaces except inside 'quotes', and with no display.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_daylit"));
        for (index, part) in arguments.split('\'').enumerate() {
            if index % 2 == 1 {
                command.arg(part)
            } else {
                command.args(part.split_whitespace())
            };
        }
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// The same with no environment, as under cron, but for what chooses the driver that is being tested.
    pub fn bare_command(&self, arguments: &str) -> Command {
        let chooses = |name: &str| {
            ["VK_", "WGPU_", "DAYLIT_PROFILE", "LD_LIBRARY_PATH"].iter().any(|start| name.starts_with(start))
        };
        let mut command = self.command(arguments);
        command.env_clear().envs(std::env::vars().filter(|(name, _)| chooses(name)));
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Standard output of a run that must succeed with nothing on standard error.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        succeeds(&mut self.command(arguments))
    }

    pub fn image(&self, name: &str) -> Image {
        decode(&fs::read(self.path(name)).unwrap(), name).unwrap()
    }

    /// Each channel of an EXR by its name.
    pub fn exr(&self, name: &str) -> std::collections::HashMap<String, Vec<f32>> {
        let channels = exr::prelude::read_first_flat_layer_from_file(self.path(name)).unwrap().layer_data.channel_data;
        channels
            .list
            .iter()
            .map(|channel| (channel.name.to_string(), channel.sample_data.values_as_f32().collect()))
            .collect()
    }

    /// What `render` draws with these options.
    #[track_caller]
    pub fn render(&self, options: &str) -> Image {
        self.ok(&format!("render {options} -o rendered.png"));
        self.image("rendered.png")
    }

    /// A run that must exit with status 2 and a message that holds `cause`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) {
        is_refused(&mut self.command(arguments), cause);
    }

    /// A shell script, with the program on its path, this folder for its home, and no display.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Command {
        let programs = std::path::Path::new(env!("CARGO_BIN_EXE_daylit")).parent().unwrap();
        let mut command = Command::new("bash");
        command.args(["-eo", "pipefail", "-c", script]).current_dir(self.0.path()).env("HOME", self.0.path());
        command.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("XDG_DATA_HOME");
        command
    }
}

/// The command must succeed with nothing on standard error. Its standard output is returned.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success() && stderr.is_empty(), "{command:?}: {status}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8_lossy(&stdout).into_owned()
}

/// The command must exit with status 2 and a message that holds `cause`, which is returned.
#[track_caller]
pub fn is_refused(command: &mut Command, cause: &str) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr).into_owned();
    assert!(status.code() == Some(2) && message.contains(cause), "{command:?}: {status}: {message}");
    message
}

/// Prints the worst error, which must be within the limit.
#[track_caller]
pub fn at_most(limit: f64, what: &str, errors: impl IntoIterator<Item = f64>) {
    let worst = errors.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap();
    println!("{what}: {worst:.2e}");
    assert!(worst <= limit, "{what}: {worst} is over {limit}");
}

/// Runs a test on so many values, the same ones every time.
pub fn for_any<S: Strategy>(cases: u32, values: S, test: impl FnMut(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let test = std::cell::RefCell::new(test);
    let run = |value| {
        test.borrow_mut()(value);
        Ok(())
    };
    TestRunner::new(config).run(&values, run).unwrap();
}
