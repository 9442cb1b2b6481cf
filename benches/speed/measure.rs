//! Wall time and peak memory.

use std::{
    fmt, fs,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

/// The program, quoted for the shell.
pub const DAYLIT: &str = concat!("'", env!("CARGO_BIN_EXE_daylit"), "'");

/// What a command cost.
#[derive(Clone, Copy)]
pub struct Cost {
    /// The median wall time.
    pub ms: f64,
    /// The largest resident set of any of its processes.
    pub mb: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:7.1} ms {:5.0} MB", self.ms, self.mb)
    }
}

/// Runs shell commands in `folder` in turn, so that they meet the same machine: once under GNU time, which warms the
/// caches and gives the memory, and then `rounds` times for the clock.
pub fn race<const N: usize>(folder: &Path, rounds: usize, commands: [&str; N]) -> [Cost; N] {
    let run = |program: &[&str]| {
        let mut command = Command::new(program[0]);
        let status = command.args(&program[1..]).current_dir(folder).stdout(Stdio::null()).status();
        assert!(status.is_ok_and(|status| status.success()), "failed: {program:?}");
    };
    let peaks = commands.map(|command| {
        run(&["time", "-f", "%M", "-o", "peak", "sh", "-c", command]);
        fs::read_to_string(folder.join("peak")).unwrap().trim().parse::<f64>().unwrap() / 1000.0
    });
    let times: Vec<_> = (0..rounds).map(|_| commands.map(|command| ms(|| run(&["sh", "-c", command])))).collect();
    std::array::from_fn(|index| Cost { ms: median(times.iter().map(|round| round[index])), mb: peaks[index] })
}

/// The wall time of one call.
pub fn ms<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
