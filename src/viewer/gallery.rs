//! The captures in the folder. They are listed in the background, and only those in view are read.

use super::{
    host,
    state::Shot,
    task::{Task, Wake},
};
use crate::{
    Result,
    media::{self, Image},
    scene::{METADATA_KEY, Scene, Size},
};
use egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};
use std::{
    collections::HashMap,
    ops::Range,
    path::{Path, PathBuf},
};

/// daylit writes a capture's scene before its pixels, within this many bytes of the start.
const HEAD_BYTES: usize = 512;
/// Thumbnails beyond this many are forgotten, but for those in view.
const MOST_CARDS: usize = 200;

/// A file, and a number that changes when it does and is larger for newer ones.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Entry {
    pub(super) stamp: u128,
    pub(super) path: PathBuf,
}

pub(super) struct Card {
    pub(super) shot: Shot,
    pub(super) thumbnail: TextureHandle,
}

pub(super) struct Gallery {
    pub(super) folder: PathBuf,
    wake: Wake,
    /// Newest first, once the folder has been listed.
    pub(super) entries: Option<Vec<Entry>>,
    listing: Option<Task<Vec<Entry>>>,
    cards: HashMap<Entry, Result<Card>>,
    reading: Option<Task<(Entry, Result<Card>)>>,
}

impl Gallery {
    pub(super) fn new(folder: &Path, wake: &Wake) -> Self {
        Self {
            folder: folder.into(),
            wake: wake.clone(),
            entries: None,
            listing: None,
            cards: HashMap::new(),
            reading: None,
        }
    }

    /// Lists the folder again.
    pub(super) fn refresh(&mut self) {
        let folder = self.folder.clone();
        self.listing = Some(Task::spawn(&self.wake, async move || {
            let mut entries = host::pictures_in(&folder);
            entries.retain(|entry| is_capture(&entry.path));
            entries.sort_by(|a, b| b.cmp(a));
            entries
        }));
    }

    /// Takes what has been listed or read.
    pub(super) fn update(&mut self) {
        self.entries = Task::finished(&mut self.listing).or(self.entries.take());
        self.cards.extend(Task::finished(&mut self.reading));
    }

    /// Starts to read the first of these entries that has no card, with a thumbnail of at least `height` pixels.
    pub(super) fn look_at(&mut self, indices: Range<usize>, height: u32, context: &Context) {
        let Some(seen) = self.entries.as_ref().and_then(|entries| entries.get(indices)) else { return };
        if self.cards.len() > MOST_CARDS {
            self.cards.retain(|entry, _| seen.contains(entry));
        }
        let Some(entry) = seen.iter().find(|entry| !self.cards.contains_key(entry)).cloned() else { return };
        let context = context.clone();
        let read = async move || (entry.clone(), read_card(&entry.path, height, &context));
        self.reading.get_or_insert_with(|| Task::spawn(&self.wake, read));
    }

    pub(super) fn card(&self, entry: &Entry) -> Option<&Result<Card>> {
        self.cards.get(entry)
    }
}

/// Whether a PNG is one of daylit's: by its name, or because it carries a scene.
pub(super) fn is_capture(path: &Path) -> bool {
    let has_scene = |head: Vec<u8>| memchr::memmem::find(&head, METADATA_KEY.as_bytes()).is_some();
    number_of(path).is_some() || host::files().read(path, HEAD_BYTES).is_ok_and(has_scene)
}

/// The running number in a name such as `daylit_0007_20240621T120000Z.png`.
pub(super) fn number_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_prefix("daylit_")?.split_once('_')?.0.parse().ok()
}

/// The name that sorts after all of these, for something that shows `scene`. It has no ending yet.
pub(super) fn next_name(taken: impl IntoIterator<Item = PathBuf>, scene: &Scene) -> PathBuf {
    let last = taken.into_iter().filter_map(|path| number_of(&path)).max().unwrap_or(0);
    let time = scene.time.instant().unwrap_or_default().format("%Y%m%dT%H%M%SZ");
    format!("daylit_{:04}_{time}", u128::from(last) + 1).into()
}

/// A capture's own pixels.
pub(super) fn read_pixels(path: &Path) -> Result<Image> {
    media::decode(&host::files().read(path, usize::MAX)?, &path.display().to_string())
}

fn read_card(path: &Path, height: u32, context: &Context) -> Result<Card> {
    let name = path.display().to_string();
    let bytes = host::files().read(path, usize::MAX)?;
    let (width, full_height) = media::dimensions(&bytes, &name)?;
    let scene = media::png_text(&bytes, METADATA_KEY)?.and_then(|text| Scene::from_toml(&text).ok());
    let halvings = (full_height / height).max(width / (2 * height)).max(1).ilog2();
    let small = media::decode_map(&bytes, &name, halvings)?;
    let color = |pixel: &[u8]| match *pixel {
        [red, green, blue, _] => Color32::from_rgb(red, green, blue),
        _ => Color32::from_gray(pixel[0]),
    };
    let pixels = small.data.chunks_exact(small.channels).map(color).collect();
    let image = ColorImage::new([small.width as usize, small.height as usize], pixels);
    Ok(Card {
        shot: Shot { path: path.into(), size: Size { width, height: full_height }, scene },
        thumbnail: context.load_texture(name, image, TextureOptions::LINEAR),
    })
}
