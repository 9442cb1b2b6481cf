//! The folder that captures and films go into. They are drawn by the very code of `render` and `timelapse`.

use crate::{
    Error, Result,
    export::{
        save_still,
        timelapse::{Destination, Existing, Timelapse},
        video::VideoFormat,
    },
    media::StillFormat,
    scene::{Frame, Framer, Keyframes, Scene},
    viewer::{
        Options,
        gallery::{Entry, next_name},
        state::{FPS, Reel},
        studio::Studio,
    },
    world::Series,
};
use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

pub(in crate::viewer) fn folder_words(folder: &Path) -> String {
    std::path::absolute(folder).unwrap_or(folder.into()).display().to_string()
}

/// The PNG files in the folder, if there is one.
pub(in crate::viewer) fn pictures_in(folder: &Path) -> Vec<Entry> {
    let is_shown = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.ends_with(".png") && !name.starts_with('.')
    };
    let entry = |path: PathBuf| {
        let changed = path.metadata().ok().filter(fs::Metadata::is_file)?.modified().ok()?;
        Some(Entry { stamp: changed.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos(), path })
    };
    paths_in(folder).unwrap_or_default().into_iter().filter(is_shown).filter_map(entry).collect()
}

pub(in crate::viewer) async fn capture(
    studio: &mut Studio,
    frame: &Frame,
    options: &Options,
    progress: impl FnMut(f64),
) -> Result<PathBuf> {
    let renderer = studio.renderer().await?;
    keep(&options.capture_dir, &frame.scene, "png", |path| {
        save_still(renderer, frame, path, options.metadata, progress)
    })
}

/// `progress` is told the share that is done, and can stop the film, which then leaves nothing behind.
pub(in crate::viewer) fn record(
    keyframes: &Keyframes,
    times: Series,
    reel: Reel,
    options: &Options,
    mut progress: impl FnMut(f64) -> Result<()> + Send,
) -> Result<PathBuf> {
    let scene = keyframes.first();
    let mut draw = |path: &Path| {
        let destination = match VideoFormat::by_extension(path) {
            Some(format) => Destination::Video(path, format, FPS),
            None => Destination::Folder(path, StillFormat::Png, Existing::Refuse),
        };
        let keyframes = keyframes.clone();
        let job = Timelapse { keyframes, framer: Framer::default(), times, only: None, has_metadata: options.metadata };
        let mut done = 0;
        job.plan(destination, &[])?.draw(options.adapter.as_deref(), drop, || {
            done += 1;
            progress(f64::from(done) / times.len() as f64)
        })
    };
    let Reel::Video(ending) = reel else {
        let folder = claim(&options.capture_dir, scene, "", |path| fs::create_dir(path))?;
        return draw(&folder).inspect_err(|_| _ = fs::remove_dir_all(&folder)).map(|()| folder);
    };
    keep(&options.capture_dir, scene, ending, draw)
}

/// Saves a file under the folder's next name. `write` makes it appear whole, under a hidden name.
pub(super) fn keep(
    folder: &Path,
    scene: &Scene,
    ending: &str,
    write: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let suffix = format!(".{ending}");
    let hidden = || tempfile::Builder::new().prefix(".daylit-").suffix(&suffix).make_in(folder, |_| Ok(()));
    let draft = fs::create_dir_all(folder).and_then(|()| hidden()).map_err(failure(folder))?.into_temp_path();
    write(&draft)?;
    let mut draft = Some(draft);
    claim(folder, scene, ending, |path| {
        draft.take().ok_or(ErrorKind::NotFound)?.persist_noclobber(path).map_err(|refused| {
            draft = Some(refused.path);
            refused.error
        })
    })
}

/// Takes the next name by `take`, which must refuse one that exists, and tries again if another viewer was quicker.
fn claim(folder: &Path, scene: &Scene, ending: &str, mut take: impl FnMut(&Path) -> io::Result<()>) -> Result<PathBuf> {
    let mut tried = Vec::new();
    fs::create_dir_all(folder).map_err(failure(folder))?;
    loop {
        let taken = paths_in(folder).map_err(failure(folder))?.into_iter().chain(tried.clone());
        let path = folder.join(next_name(taken, scene).with_extension(ending));
        match take(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists && !tried.contains(&path) => tried.push(path),
            outcome => return outcome.map(|()| path).map_err(failure(folder)),
        }
    }
}

fn paths_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(fs::read_dir(folder)?.filter_map(|entry| Some(entry.ok()?.path())).collect())
}

fn failure(folder: &Path) -> impl FnOnce(io::Error) -> Error {
    Error::io(format!("save in {}", folder.display()))
}
