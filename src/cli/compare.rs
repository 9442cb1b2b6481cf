//! `daylit compare`

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;
use serde_json::json;

use crate::error::invalid;
use crate::export::report::Report;
use crate::export::verdict::{self, Compared, Limits, Pair, Verdict};
use crate::media::{AtomicFile, StillFormat, create_folder};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 1 if any pixel differs or, when limits are given, if one is passed.

Examples:
  daylit compare before.png after.png --diff heat.png
  daylit compare golden/ frames/ --max-flip 0.01 --report report.html")]
pub(super) struct Args {
    /// The reference: a picture, or a folder of frames
    a: PathBuf,
    /// What is compared with it
    b: PathBuf,
    /// Write FLIP's heat map to this PNG or JPEG; for folders, a folder for one map per frame
    #[arg(long, value_name = "FILE")]
    diff: Option<PathBuf>,
    /// Pass if the mean FLIP error is at most this, from 0 to 1
    #[arg(long, value_name = "X", allow_hyphen_values = true, value_parser = fraction)]
    max_flip: Option<f64>,
    /// Pass if no channel differs by more than this, from 0 to 255
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    max_abs: Option<u8>,
    /// Write one self-contained page with the worst frames first
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// JSON is one object a line
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("give a number from 0 to 1")
}

impl Args {
    pub(super) fn run(self) -> Result<ExitCode> {
        let pairs = verdict::pairs(self.sides())?;
        self.prepare_outputs(&pairs)?;
        let limits = Limits { flip_mean: self.max_flip, max_abs: self.max_abs };
        let mut report = self.report.as_ref().map(|path| (Report::new(self.sides()), path));
        let mut failures = 0;
        for pair in &pairs {
            let verdict = pair.judge(self.heat_map_path(pair).as_deref())?;
            let passed = verdict.passes(limits);
            failures += usize::from(!passed);
            if let Some((report, _)) = &mut report {
                report.add(pair, &verdict, passed);
            }
            print(&match self.format {
                Format::Text => self.text(pair, &verdict, passed),
                Format::Json => self.json(pair, &verdict, passed),
            })?;
        }
        if self.format == Format::Text && self.a.is_dir() {
            print(&format!("{} of {} frames pass\n", pairs.len() - failures, pairs.len()))?;
        }
        if let Some((report, path)) = report {
            // Only now that the heat maps exist can a file system that ignores case show that two names are one.
            self.check_outputs_differ(&pairs)?;
            report.save(path)?;
        }
        Ok(ExitCode::from(u8::from(failures > 0)))
    }

    fn sides(&self) -> [&Path; 2] {
        [&self.a, &self.b]
    }

    fn prepare_outputs(&self, pairs: &[Pair]) -> Result<()> {
        for output in [&self.diff, &self.report].into_iter().flatten() {
            if output == Path::new("-") {
                return Err(invalid!("standard output carries the figures; give --diff and --report a file"));
            }
            let frames = pairs.iter().flat_map(|pair| &pair.paths).map(PathBuf::as_path);
            AtomicFile::check_not_input(output, frames.chain(self.sides()))?;
        }
        self.check_outputs_differ(pairs)?;
        self.report.as_deref().map_or(Ok(()), AtomicFile::check)?;
        match &self.diff {
            Some(folder) if self.a.is_dir() && StillFormat::by_extension(folder).is_some() => Err(invalid!(
                "two folders give a heat map for each frame; give --diff a folder, not {}",
                folder.display()
            )),
            Some(folder) if self.a.is_dir() => create_folder(folder),
            Some(file) => StillFormat::of(file).map(drop),
            None => Ok(()),
        }
    }

    fn check_outputs_differ(&self, pairs: &[Pair]) -> Result<()> {
        let Some(report) = self.report.as_deref().map(destination) else { return Ok(()) };
        let mut heat_maps = pairs.iter().filter_map(|pair| self.heat_map_path(pair)).chain(self.diff.clone());
        if heat_maps.any(|path| destination(&path) == report) {
            return Err(invalid!("--diff and --report name the same file; give each its own"));
        }
        Ok(())
    }

    fn heat_map_path(&self, pair: &Pair) -> Option<PathBuf> {
        let diff = self.diff.as_ref()?;
        Some(match pair.name.as_ref().map(|name| diff.join(name)) {
            None => diff.clone(),
            Some(path) if StillFormat::by_extension(&path) == Some(StillFormat::Png) => path,
            Some(path) => path.with_added_extension("png"),
        })
    }

    /// A table for two files, and a line for each frame of two folders.
    fn text(&self, pair: &Pair, verdict: &Verdict, passed: bool) -> String {
        let result = if passed { "pass" } else { "FAIL" };
        let title = pair.title().replace(char::is_control, "\u{fffd}");
        let Compared { figures, settings } = match verdict {
            Verdict::Compared(compared) => compared,
            Verdict::OnlyIn(side) => return format!("{result}  {title}  only in {}\n", self.sides()[*side].display()),
        };
        let settings = settings.iter().map(|(key, [a, b])| (*key, format!("{a} -> {b}")));
        let facts = figures.named().into_iter().chain(settings);
        match pair.name {
            None => {
                facts.chain([("result", result.into())]).map(|(key, value)| format!("{key:<15} {value}\n")).collect()
            }
            Some(_) => {
                format!(
                    "{result}  {title}{}\n",
                    facts.map(|(key, value)| format!("  {key} {value}")).collect::<String>()
                )
            }
        }
    }

    fn json(&self, pair: &Pair, verdict: &Verdict, passed: bool) -> String {
        let mut object = match verdict {
            Verdict::OnlyIn(side) => json!({ "only_in": (["a", "b"][*side]) }),
            Verdict::Compared(Compared { figures, settings }) => {
                json!({
                    "flip_mean": figures.flip_mean,
                    "flip_p99": figures.flip_p99,
                    "psnr": figures.psnr,
                    "max_abs": figures.max_abs,
                    "changed_pixels": figures.changed_pixels,
                    "settings": settings.iter().map(|(key, values)| (*key, json!(values))).collect::<serde_json::Value>(),
                })
            }
        };
        object["passed"] = passed.into();
        if pair.name.is_some() {
            object["name"] = pair.title().into();
        }
        format!("{object}\n")
    }
}

/// The one spelling of where a file would be written, whether or not it or its folder is there yet.
fn destination(path: &Path) -> PathBuf {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(found), ..) => found,
        (Err(error), Some(folder), Some(name)) if error.kind() == ErrorKind::NotFound => {
            let folder = destination(if folder == Path::new("") { Path::new(".") } else { folder });
            let file = folder.join(name);
            file.read_link().map_or(file, |target| destination(&folder.join(target)))
        }
        _ => path.to_owned(),
    }
}

/// The exit status is the verdict, so the work goes on when the reader has seen enough.
fn print(text: &str) -> Result<()> {
    match super::print(text) {
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
