//! The system's file dialogs. On Linux they come from the desktop's portal or from zenity, and there may be neither.

use super::{Unsaved, folder};
use crate::{
    Error, Result,
    media::AtomicFile,
    scene::{Form, Key, Scene},
    viewer::{Options, errands::Notice, share::with_absolute_files, task::Reporter},
};
use rfd::{AsyncFileDialog, FileHandle};
use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

const NO_DIALOG: &str = "There is no file dialog here, which needs xdg-desktop-portal or zenity";

/// rfd answers a dialog that could not open as it does one that was cancelled, and tells them apart only in its log.
struct Failures(AtomicBool);

static FAILURES: Failures = Failures(AtomicBool::new(false));

impl log::Log for Failures {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        // Its modules report the portal's failure, and this one that of zenity, the last resort.
        metadata.target() == "rfd::backend::xdg_desktop_portal"
    }

    fn log(&self, record: &log::Record) {
        self.0.fetch_or(self.enabled(record.metadata()), Relaxed);
    }

    fn flush(&self) {}
}

fn dialog(title: &str, options: &Options) -> AsyncFileDialog {
    if log::set_logger(&FAILURES).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
    let start = options.capture_dir.canonicalize().or_else(|_| std::env::current_dir()).unwrap_or_default();
    AsyncFileDialog::new().set_title(title).set_directory(start)
}

/// Waits for the answer on a thread that nothing else waits for, as it may never come. A cancelled dialog has none.
fn answer<T: 'static>(
    dialog: impl Future<Output = Option<T>> + Send + 'static,
    act: impl FnOnce(Result<T, &str>) + Send + 'static,
) {
    thread::spawn(move || match pollster::block_on(dialog) {
        Some(chosen) => act(Ok(chosen)),
        None if FAILURES.0.swap(false, Relaxed) => act(Err(NO_DIALOG)),
        None => {}
    });
}

/// Asks for a file for a key, or else for a capture or a scene.
pub(in crate::viewer) fn choose(key: Option<&'static Key>, options: &Options, notices: Reporter<Notice>) {
    let dialog = match key {
        None => dialog("Open a capture or a scene", options).add_filter("Captures and scenes", &["png", "toml"]),
        Some(key) if key.form == Form::File => dialog(key.help, options),
        Some(key) => dialog(&format!("Add {}", key.name), options),
    };
    answer(dialog.pick_file(), move |chosen: Result<FileHandle, &str>| {
        let remedy = if key.is_some() { "type its path" } else { "paste its path, or press G for the captures" };
        notices.send(match chosen {
            Ok(file) => Notice::Files(vec![file.path().into()], key),
            Err(lack) => Notice::Failure(Error::System(format!("{lack}. Drop the file on the window or {remedy}."))),
        });
    });
}

/// With no dialog, the scene is saved beside the captures.
pub(in crate::viewer) fn save_scene(scene: &Scene, options: &Options, notices: Reporter<Notice>) {
    let dialog = dialog("Save the scene", options).add_filter("Scenes", &["toml"]).set_file_name("scene.toml");
    let scene = with_absolute_files(scene);
    let captures = options.capture_dir.clone();
    answer(dialog.save_file(), move |chosen: Result<FileHandle, &str>| {
        let _unsaved = Unsaved::new();
        let write = |path: &Path| {
            AtomicFile::check_not_input(path, scene.inputs())?;
            AtomicFile::save(path, scene.to_toml().as_bytes())
        };
        let saved = match chosen {
            Ok(file) => write(file.path()).map(|()| Notice::Saved(file.path().into())),
            Err(lack) => folder::keep(&captures, &scene, "toml", write)
                .map(|path| Notice::News(format!("Saved {}. {lack}.", path.display()))),
        };
        notices.send(saved.unwrap_or_else(Notice::Failure));
    });
}
