//! Comparing files, and folders of them, against limits.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::compare::{Comparer, Figures};
use crate::error::invalid;
use crate::media::{Disk, Picture, Rows, Source, read_png_text};
use crate::scene::{METADATA_KEY, Scene};
use crate::{Error, Result};

/// What counts as a frame in a folder. EXR is here so that it is refused rather than overlooked.
const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "tif", "tiff", "webp", "exr"];

/// Two files to compare.
#[derive(Clone, Debug)]
pub(crate) struct Pair {
    /// The name that they share in two folders.
    pub name: Option<OsString>,
    pub paths: [PathBuf; 2],
}

/// How much difference passes. With neither limit, none does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub flip_mean: Option<f64>,
    pub max_abs: Option<u8>,
}

/// What comparing a [`Pair`] found.
#[derive(Clone)]
pub(crate) enum Verdict {
    /// Only the folder with this index has the frame.
    OnlyIn(usize),
    Compared(Compared),
}

#[derive(Clone)]
pub(crate) struct Compared {
    pub figures: Figures,
    /// The scene keys that differ, if both files carry a scene.
    pub settings: Vec<(&'static str, [toml::Value; 2])>,
}

/// The two files, or the frames of two folders paired by name, in order.
pub(crate) fn pairs(sides: [&Path; 2]) -> Result<Vec<Pair>> {
    for side in sides {
        side.metadata().map_err(Error::io(format!("read {}", side.display())))?;
    }
    match sides.map(Path::is_dir) {
        [false, false] => Ok(vec![Pair { name: None, paths: sides.map(Path::to_owned) }]),
        [true, true] => {
            let names = &frames_in(sides[0])? | &frames_in(sides[1])?;
            Ok(names
                .into_iter()
                .map(|name| Pair { paths: sides.map(|side| side.join(&name)), name: Some(name) })
                .collect())
        }
        _ => Err(invalid!(
            "only one of {} and {} is a folder; give two files or two folders",
            sides[0].display(),
            sides[1].display()
        )),
    }
}

fn frames_in(folder: &Path) -> Result<BTreeSet<OsString>> {
    let names = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: BTreeSet<OsString> = names.map_err(Error::io(format!("read {}", folder.display())))?;
    names.retain(|name| {
        let extension = Path::new(name).extension().unwrap_or_default();
        !name.as_encoded_bytes().starts_with(b".")
            && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    });
    if names.is_empty() {
        return Err(invalid!(
            "the folder {} holds no pictures; give one with PNG, JPEG, TIFF or WebP frames",
            folder.display()
        ));
    }
    Ok(names)
}

impl Pair {
    /// What to call the pair: its shared name, or the two files' names.
    pub fn title(&self) -> String {
        let [a, b] = self.paths.each_ref().map(|path| path.file_name().unwrap_or_default().display());
        self.name.as_ref().map_or_else(|| format!("{a} and {b}"), |name| name.display().to_string())
    }

    /// Compares the files, and saves their heat map if it is given a place.
    pub fn judge(&self, heat_map: Option<&Path>) -> Result<Verdict> {
        if let Some(missing) = self.paths.iter().position(|path| self.name.is_some() && !path.exists()) {
            return Ok(Verdict::OnlyIn(1 - missing));
        }
        let mut comparer = Comparer::new(self.open()?)?;
        heat_map.map_or(Ok(()), |path| comparer.heat_map().save(path))?;
        let figures = comparer.finish()?;
        let scenes = scene_of(&self.paths[0]).and_then(|a| Some((a, scene_of(&self.paths[1])?)));
        Ok(Verdict::Compared(Compared { figures, settings: scenes.map_or_else(Vec::new, |(a, b)| a.differences(&b)) }))
    }

    /// The two pictures, if they have one size and fit in memory together.
    pub fn open(&self) -> Result<[Rows<'static>; 2]> {
        let [a, b] = self.paths.each_ref().map(|path| {
            let name = path.display().to_string();
            Picture::open(Disk.open(path).map_err(Error::io(format!("read {name}")))?, &name)
        });
        let (a, b) = (a?, b?);
        let [first, second] = self.paths.each_ref().map(|path| path.display());
        Comparer::check_sizes([a.size(), b.size()]).map_err(|cause| invalid!("{first} and {second}: {cause}"))?;
        let (larger, smaller) = if a.memory() >= b.memory() { (&a, &b) } else { (&b, &a) };
        larger.require_memory(smaller.memory())?;
        Ok([a.into_rows()?, b.into_rows()?])
    }
}

/// Pixels can be compared even if the scene is of a newer format.
fn scene_of(path: &Path) -> Option<Scene> {
    Scene::from_toml(&read_png_text(Disk.open(path).ok()?, METADATA_KEY).ok()??).ok()
}

impl Verdict {
    pub fn passes(&self, limits: Limits) -> bool {
        let Self::Compared(compared) = self else { return false };
        let Figures { flip_mean, max_abs, .. } = compared.figures;
        match limits {
            Limits { flip_mean: None, max_abs: None } => max_abs == 0,
            _ => {
                limits.flip_mean.is_none_or(|most| flip_mean <= most)
                    && limits.max_abs.is_none_or(|most| max_abs <= most)
            }
        }
    }
}

impl Figures {
    /// The figures by name, rounded for reading.
    pub(crate) fn named(&self) -> [(&'static str, String); 5] {
        [
            ("flip_mean", format!("{:.6}", self.flip_mean)),
            ("flip_p99", format!("{:.4}", self.flip_p99)),
            ("psnr", self.psnr.map_or_else(|| "∞".to_owned(), |psnr| format!("{psnr:.2} dB"))),
            ("max_abs", self.max_abs.to_string()),
            ("changed_pixels", self.changed_pixels.to_string()),
        ]
    }
}
