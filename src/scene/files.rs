//! The user's files that a scene names: which they are, where they are, and whether they have changed.

use super::{Form, Key, Scene, Settings, value::Value};
use crate::{
    Error, Result,
    error::invalid,
    media::{Annotations, Disk, Source},
};
use chrono::{DateTime, Datelike, Utc};
use std::{
    collections::HashMap,
    io::BufRead,
    path::{Path, PathBuf},
};

/// The files that a map's name stands for at `time`: one, or for `{month}` two and the weight of the second, of 255.
///
/// Each month's map is exact in the middle of the month. The weight moves once a day.
pub fn month_blend(name: &Path, time: DateTime<Utc>) -> (PathBuf, Option<(PathBuf, u8)>) {
    let Some(pattern) = name.to_str().filter(|name| name.contains("{month}")) else { return (name.into(), None) };
    let months = f64::from(time.month0()) + (f64::from(time.day0()) + 0.5) / f64::from(time.num_days_in_month()) + 11.5;
    let file = |month: u32| PathBuf::from(pattern.replace("{month}", &format!("{:02}", month % 12 + 1)));
    let weight = (months.fract() * 255.0).round() as u8;
    (file(months as u32), (weight > 0).then(|| (file(months as u32 + 1), weight)))
}

/// The checksums of files, each read once.
#[derive(Default)]
pub struct Checksums {
    sums: HashMap<PathBuf, String>,
    /// The images that each marker file shows.
    images: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Checksums {
    fn of(&mut self, path: &Path) -> Result<String> {
        if let Some(known) = self.sums.get(path) {
            return Ok(known.clone());
        }
        let read = || {
            let (mut file, mut hasher) = (Disk.open(path)?, crc32fast::Hasher::new());
            while let chunk @ [_, ..] = file.fill_buf()? {
                hasher.update(chunk);
                let length = chunk.len();
                file.consume(length);
            }
            Ok(format!("crc32:{:08x}", hasher.finalize()))
        };
        let sum = read().map_err(Error::io(format!("read {}", path.display())))?;
        Ok(self.sums.entry(path.into()).or_insert(sum).clone())
    }

    fn images_of(&mut self, markers: &Path) -> Result<&[PathBuf]> {
        if !self.images.contains_key(markers) {
            self.images.insert(markers.into(), Annotations::images_of(&Disk, markers)?);
        }
        Ok(&self.images[markers])
    }
}

impl Scene {
    /// Every file that the scene names. `{month}` is filled in once the time is an instant.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.named_files().iter().flat_map(|(_, names)| names).flat_map(|name| self.expand(name)).collect()
    }

    /// The images that its marker files show. A file that cannot be read is left for drawing to report.
    pub(crate) fn marker_images(&self) -> impl Iterator<Item = PathBuf> {
        self.markers.iter().flat_map(|file| Annotations::images_of(&Disk, file).unwrap_or_default())
    }

    /// The keys that name files, with those names.
    fn named_files(&self) -> Vec<(&'static Key, Vec<PathBuf>)> {
        let keys = Self::keys().iter().filter(|key| matches!(key.form, Form::File | Form::Files));
        let named = keys.filter_map(|key| Some((key, Vec::from_toml(&(key.read)(self)?).ok()?)));
        named.filter(|(_, names)| !names.is_empty()).collect()
    }

    fn rename_files(&mut self, key: &Key, names: Vec<PathBuf>) -> Result<()> {
        (key.write)(self, names.to_toml().as_ref())
    }

    fn expand(&self, name: &Path) -> Vec<PathBuf> {
        let Some(time) = self.time.instant() else { return vec![name.into()] };
        let (first, second) = month_blend(name, time);
        [Some(first), second.map(|(file, _)| file)].into_iter().flatten().collect()
    }

    /// One checksum for each file that the name stands for, and for each image that a marker file shows.
    fn checksum(&self, key: &Key, name: &Path, checksums: &mut Checksums) -> Result<String> {
        let mut files = self.expand(name);
        if key.name == "markers" {
            files.extend_from_slice(checksums.images_of(name)?);
        }
        Ok(files.iter().map(|file| checksums.of(file)).collect::<Result<Vec<_>>>()?.join(" "))
    }

    /// This scene with base names only, and each key's checksums.
    pub(super) fn without_folders(&self, checksums: &mut Checksums) -> Result<(Self, toml::Table)> {
        let (mut bare, mut table) = (self.clone(), toml::Table::new());
        for (key, names) in self.named_files() {
            if key.lacks(self).is_none() {
                let sums = names.iter().map(|name| self.checksum(key, name, checksums)).collect::<Result<Vec<_>>>()?;
                table.insert(key.name.clone(), sums.into());
            }
            bare.rename_files(key, names.iter().map(|name| name.file_name().unwrap_or_default().into()).collect())?;
        }
        Ok((bare, table))
    }

    /// Points each name that `options` does not replace at the file in `folder` or, failing that, the current folder.
    pub(super) fn find_files(&mut self, folder: &Path, recorded: &toml::Table, options: &Settings) -> Result<()> {
        for (key, names) in self.named_files().into_iter().filter(|(key, _)| !options.has(&key.name)) {
            let find = |(index, name): (usize, PathBuf)| {
                let exists = |name: &PathBuf| {
                    let any_month = |month| name.to_string_lossy().replace("{month}", &format!("{month:02}"));
                    (1..=12).any(|month| Path::new(&any_month(month)).is_file())
                };
                let mut found = [folder.join(&name), name.clone()].into_iter().filter(exists).peekable();
                let Some(sum) = recorded.get(&key.name).and_then(|sums| sums.get(index)?.as_str()) else {
                    return Ok(found.next().unwrap_or(name));
                };
                let fault = match found.peek() {
                    None => "is missing",
                    Some(_) if key.name == "markers" && sum.contains(' ') => {
                        "or its images have changed since the capture"
                    }
                    Some(_) => "has changed since the capture",
                };
                found
                    .find(|name| self.checksum(key, name, &mut Checksums::default()).is_ok_and(|actual| actual == sum))
                    .ok_or_else(|| invalid!("{} {fault}; supply it with --{}", name.display(), key.name))
            };
            let names = names.into_iter().enumerate().map(find).collect::<Result<_>>()?;
            self.rename_files(key, names)?;
        }
        Ok(())
    }
}
