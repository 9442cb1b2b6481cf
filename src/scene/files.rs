//! The files and downloads that a scene names: which they are, where they are, and whether they have changed.

use super::{Frame, Key, Months, Scene, Settings};
use crate::{
    Error, Result,
    error::invalid,
    media::{Annotations, Disk, Download, MapSource, Service, Source},
};
use std::{
    collections::HashMap,
    io::BufRead,
    path::{Path, PathBuf},
};

/// The checksums of files, each read once. By default they are read from the disk.
pub struct Checksums<'a> {
    files: &'a dyn Source,
    sums: HashMap<PathBuf, String>,
    /// The images that each marker file shows.
    images: HashMap<PathBuf, Vec<PathBuf>>,
    downloads: HashMap<String, u32>,
}

impl Default for Checksums<'_> {
    fn default() -> Self {
        Self::new(&Disk)
    }
}

impl<'a> Checksums<'a> {
    /// Of the files in a source.
    pub fn new(files: &'a dyn Source) -> Self {
        Self { files, sums: HashMap::new(), images: HashMap::new(), downloads: HashMap::new() }
    }

    fn of(&mut self, path: &Path) -> Result<String> {
        if let Some(known) = self.sums.get(path) {
            return Ok(known.clone());
        }
        let read = || {
            let mut file = self.files.open(path)?;
            let mut hasher = crc32fast::Hasher::new();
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

    /// Its address, and its checksum too if the file at that address changes.
    fn of_download(&mut self, download: &Download) -> Result<String> {
        let address = &download.address;
        if download.service.is_live() && !self.downloads.contains_key(address) {
            self.downloads.insert(address.clone(), crc32fast::hash(&self.files.downloader()?.get(download)?));
        }
        Ok(self.downloads.get(address).map_or(address.clone(), |sum| format!("{address} crc32:{sum:08x}")))
    }

    fn images_of(&mut self, markers: &Path) -> Result<&[PathBuf]> {
        if !self.images.contains_key(markers) {
            self.images.insert(markers.into(), Annotations::images_of(self.files, markers)?);
        }
        Ok(&self.images[markers])
    }
}

impl Key {
    /// The named sources that it takes in place of a file.
    pub fn suggestions(&self) -> impl Iterator<Item = &'static str> {
        Service::ALL.into_iter().filter(|(_, key, _)| *key == self.name).map(|(.., name)| name)
    }
}

/// Has the source give again the live downloads that a capture records. Returns whether it has them all.
fn recall(files: &dyn Source, record: &str) -> bool {
    let words: Vec<_> = record.split(' ').collect();
    words.as_chunks().0.iter().all(|[address, sum]| {
        let sum = sum.strip_prefix("crc32:").and_then(|digits| u32::from_str_radix(digits, 16).ok());
        sum.zip(files.downloader().ok()).is_some_and(|(sum, downloader)| downloader.recall(address, sum))
    })
}

impl Scene {
    /// The words that should go with its pictures: a line for each named source that it shows.
    pub fn credits(&self) -> Vec<&'static str> {
        let shown = self.named_files().into_iter().filter(|(key, _)| key.lacks(self).is_none());
        let services =
            shown.flat_map(|(key, names)| names.into_iter().filter_map(|name| Service::named(&key.name, &name)));
        let mut credits: Vec<_> = services.map(Service::credit).collect();
        credits.dedup();
        credits
    }

    /// Every file on the disk that the scene names. `{month}` is filled in once the time is an instant.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let names =
            self.named_files().into_iter().flat_map(|(key, names)| names.into_iter().map(move |name| (key, name)));
        let files = names.filter(|(key, name)| Service::named(&key.name, name).is_none());
        files.flat_map(|(_, name)| self.expand(&Disk, &name)).collect()
    }

    /// The images that its marker files show. A file that cannot be read is left for drawing to report.
    pub(crate) fn marker_images(&self) -> impl Iterator<Item = PathBuf> {
        self.markers.iter().flat_map(|file| Annotations::images_of(&Disk, file).unwrap_or_default())
    }

    /// The keys that name files, with those names.
    fn named_files(&self) -> Vec<(&'static Key, Vec<PathBuf>)> {
        let mut scene = self.clone();
        let named = Self::keys().iter().map(|key| (key, (key.paths)(&mut scene).to_vec()));
        named.filter(|(_, names)| !names.is_empty()).collect()
    }

    fn expand(&self, files: &dyn Source, name: &Path) -> Vec<PathBuf> {
        let Some(time) = self.time.instant() else { return vec![name.into()] };
        let (first, second) = Months::find(files, name).blend(time);
        [Some(first), second.map(|(file, _)| file)].into_iter().flatten().collect()
    }

    /// One checksum for each file that the name stands for, and for each image that a marker file shows.
    fn checksum(&self, key: &Key, name: &Path, checksums: &mut Checksums) -> Result<String> {
        if Service::named(&key.name, name).is_some() {
            return self.downloads_used(key, name, checksums);
        }
        let mut files = self.expand(checksums.files, name);
        if key.name == "markers" {
            files.extend_from_slice(checksums.images_of(name)?);
        }
        Ok(files.iter().map(|file| checksums.of(file)).collect::<Result<Vec<_>>>()?.join(" "))
    }

    /// What a named source stands for in this scene.
    fn downloads_used(&self, key: &Key, name: &Path, checksums: &mut Checksums) -> Result<String> {
        if let Some(elements) = Download::elements(name) {
            return checksums.of_download(&elements?);
        }
        let frame = Frame::new(self)?;
        let kind = frame.shown_maps().find(|kind| kind.key() == key.name);
        let Some(plan) = kind.and_then(|kind| frame.map_plan(kind, checksums.files)) else { return Ok(String::new()) };
        if let MapSource::Mosaic(date) = plan.source {
            return Ok(Download::mosaic_address(date));
        }
        Ok(plan.downloads().iter().map(|file| checksums.of_download(file)).collect::<Result<Vec<_>>>()?.join(" "))
    }

    /// This scene with base names only, and each key's checksums.
    pub(super) fn without_folders(&self, checksums: &mut Checksums) -> Result<(Self, toml::Table)> {
        let (mut bare, mut table) = (self.clone(), toml::Table::new());
        for (key, names) in self.named_files() {
            if key.lacks(self).is_none() {
                let sums = names.iter().map(|name| self.checksum(key, name, checksums)).collect::<Result<Vec<_>>>()?;
                table.insert(key.name.clone(), sums.into());
            }
            for name in (key.paths)(&mut bare).iter_mut().filter(|name| Service::named(&key.name, name).is_none()) {
                let base = Path::new(name.file_name().unwrap_or_default());
                *name = if Service::named(&key.name, base).is_some() { Path::new(".").join(base) } else { base.into() };
            }
        }
        Ok((bare, table))
    }

    /// Points each name that `options` does not replace at the file in `folder` or, failing that, the current folder.
    pub(super) fn find_files(
        &mut self,
        files: &dyn Source,
        folder: &Path,
        recorded: &toml::Table,
        options: &Settings,
    ) -> Result<()> {
        for (key, names) in self.named_files().into_iter().filter(|(key, _)| !options.has(&key.name)) {
            let find = |(index, name): (usize, PathBuf)| {
                let sum = recorded.get(&key.name).and_then(|sums| sums.get(index)?.as_str());
                if let Some(service) = Service::named(&key.name, &name) {
                    if service.is_live() && !sum.is_none_or(|sum| recall(files, sum)) {
                        let (key, name) = (&key.name, name.display());
                        return Err(invalid!(
                            "the cache lacks the download of {name} that the capture used; take the newest with --{key} {name}"
                        ));
                    }
                    return Ok(name);
                }
                let exists = |name: &PathBuf| Months::find(files, name).exist(files);
                let mut found = [folder.join(&name), name.clone()].into_iter().filter(exists).peekable();
                let Some(sum) = sum else {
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
                    .find(|name| self.checksum(key, name, &mut Checksums::new(files)).is_ok_and(|actual| actual == sum))
                    .ok_or_else(|| invalid!("{} {fault}; supply it with --{}", name.display(), key.name))
            };
            let names: Vec<_> = names.into_iter().enumerate().map(find).collect::<Result<_>>()?;
            (key.paths)(self).clone_from_slice(&names);
        }
        Ok(())
    }
}
