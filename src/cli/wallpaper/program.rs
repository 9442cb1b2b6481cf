//! Running the programs that set a background.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Read, Seek};
use std::process::{Command, Stdio};
use std::str::FromStr;

use super::wall::Wall;
use crate::error::invalid;
use crate::{Error, Result, machine};

const FILE: &str = "{file}";
const MONITOR: &str = "{monitor}";
const LAYOUT: &str = "{layout}";

/// The words of `--set-with`.
#[derive(Clone)]
pub struct Setter(Vec<String>);

impl FromStr for Setter {
    type Err = Error;

    /// Splits as a shell does, except that `#` starts no comment, and that on Windows `\` is part of a path.
    fn from_str(line: &str) -> Result<Self> {
        // No argument can hold a zero, so one can mark what is hidden from the splitter.
        let backslash = if cfg!(windows) { "\0b" } else { "\\" };
        let words = shlex::split(&line.replace('#', "\0h").replace('\\', backslash))
            .ok_or_else(|| invalid!("it has an open quote, or ends in a backslash"))?;
        let setter = Self(words.iter().map(|word| word.replace("\0h", "#").replace("\0b", "\\")).collect());
        if setter.0.first().is_none_or(String::is_empty) {
            return Err(invalid!("it names no program"));
        }
        if setter.has(LAYOUT) && (setter.has(FILE) || setter.has(MONITOR)) {
            return Err(invalid!("{LAYOUT} stands for all monitors at once, so leave out {FILE} and {MONITOR}"));
        }
        Ok(setter)
    }
}

impl Setter {
    /// Whether it takes one picture of all the monitors.
    pub fn takes_layout(&self) -> bool {
        self.has(LAYOUT)
    }

    pub fn show(&self, wall: &Wall) -> Result<()> {
        if self.takes_layout() {
            return self.run(&[(LAYOUT, wall.save_layout()?.as_ref())]);
        }
        if !self.has(FILE) {
            machine::warn(&format!("--set-with has no {FILE}, so it is not told where the picture is"));
        }
        let files = wall.save_each()?;
        files
            .iter()
            .try_for_each(|(monitor, file)| self.run(&[(FILE, file.as_ref()), (MONITOR, monitor.name.as_ref())]))
    }

    fn has(&self, blank: &str) -> bool {
        self.0.iter().any(|word| word.contains(blank))
    }

    fn run(&self, values: &[(&str, &OsStr)]) -> Result<()> {
        output(Command::new(&self.0[0]).args(self.0[1..].iter().map(|word| fill(word, values)))).map(drop)
    }
}

/// Puts each value in place of its blank. A value is never searched for blanks itself.
fn fill(word: &str, values: &[(&str, &OsStr)]) -> OsString {
    let [(blank, value), others @ ..] = values else { return word.into() };
    word.split(blank).map(|part| fill(part, others)).collect::<Vec<_>>().join(value)
}

/// What a program prints, without the last line break.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let failed = || Error::io(format!("keep what {program} prints"));
    // A pipe would stay open for as long as anything that the program leaves running.
    let files = [tempfile::tempfile().map_err(failed())?, tempfile::tempfile().map_err(failed())?];
    command.stdout(files[0].try_clone().map_err(failed())?).stderr(files[1].try_clone().map_err(failed())?);
    let status = command.stdin(Stdio::null()).status().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => Error::System(format!("this desktop's background is set through {program}; install it")),
        _ => Error::io(format!("start {program}"))(cause),
    })?;
    let [printed, complaint] = files.map(|mut file| -> io::Result<_> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    });
    let (printed, complaint) = (printed.map_err(failed())?, complaint.map_err(failed())?);
    if !status.success() {
        let cause = complaint.lines().chain(printed.lines()).find(|line| !line.is_empty()).unwrap_or("no message");
        return Err(Error::System(format!("{program} failed ({status}): {cause}")));
    }
    Ok(printed.trim_end_matches(['\r', '\n']).to_owned())
}
