//! Comparing files, and folders of them, against limits.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Comparison, compare};
use crate::error::invalid;
use crate::media::{self, Image};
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
pub(crate) enum Verdict {
    /// Only the folder with this index has the frame.
    OnlyIn(usize),
    Compared(Box<Compared>),
}

pub(crate) struct Compared {
    pub pictures: [Image; 2],
    pub comparison: Comparison,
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

    pub fn judge(&self) -> Result<Verdict> {
        if let Some(missing) = self.paths.iter().position(|path| self.name.is_some() && !path.exists()) {
            return Ok(Verdict::OnlyIn(1 - missing));
        }
        let [a, b] = &self.paths;
        let (first, second) = rayon::join(|| read(a), || read(b));
        let ((first, first_scene), (second, second_scene)) = (first?, second?);
        let comparison =
            compare(&first, &second).map_err(|cause| invalid!("{} and {}: {cause}", a.display(), b.display()))?;
        let settings = first_scene.zip(second_scene).map_or_else(Vec::new, |(a, b)| a.differences(&b));
        Ok(Verdict::Compared(Box::new(Compared { pictures: [first, second], comparison, settings })))
    }
}

/// A picture and its scene. Pixels can be compared even if the scene is of a newer format.
fn read(path: &Path) -> Result<(Image, Option<Scene>)> {
    let name = path.display().to_string();
    let bytes = fs::read(path).map_err(Error::io(format!("read {name}")))?;
    let text = media::png_text(&bytes, METADATA_KEY).unwrap_or_default();
    Ok((media::decode(&bytes, &name)?, text.and_then(|text| Scene::from_toml(&text).ok())))
}

impl Verdict {
    pub fn passes(&self, limits: Limits) -> bool {
        let Self::Compared(compared) = self else { return false };
        let Comparison { flip_mean, max_abs, .. } = compared.comparison;
        match limits {
            Limits { flip_mean: None, max_abs: None } => max_abs == 0,
            _ => {
                limits.flip_mean.is_none_or(|most| flip_mean <= most)
                    && limits.max_abs.is_none_or(|most| max_abs <= most)
            }
        }
    }
}

impl Comparison {
    /// The figures by name, rounded for reading.
    pub(crate) fn figures(&self) -> [(&'static str, String); 5] {
        [
            ("flip_mean", format!("{:.6}", self.flip_mean)),
            ("flip_p99", format!("{:.4}", self.flip_p99)),
            ("psnr", self.psnr.map_or_else(|| "∞".to_owned(), |psnr| format!("{psnr:.2} dB"))),
            ("max_abs", self.max_abs.to_string()),
            ("changed_pixels", self.changed_pixels.to_string()),
        ]
    }
}
