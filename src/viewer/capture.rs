//! Saving captures, in order, by the very path that `daylit render` takes.

use super::{Options, task::Wake};
use crate::{
    Error, Result,
    export::save_still,
    render::{Gpu, Renderer},
    scene::{Frame, Scene},
};
use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    sync::{
        Condvar, Mutex, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
};

/// How many captures of this process are yet to be saved.
static UNSAVED: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());

/// Counts as unsaved for as long as it lives.
struct Unsaved;

impl Unsaved {
    fn new() -> Self {
        *UNSAVED.0.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        Self
    }
}

impl Drop for Unsaved {
    fn drop(&mut self) {
        *UNSAVED.0.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
        UNSAVED.1.notify_all();
    }
}

#[cfg(target_os = "linux")]
pub(super) fn wait_for_all() {
    drop(UNSAVED.0.lock().map(|count| UNSAVED.1.wait_while(count, |count| *count > 0)));
}

enum Report {
    Progress(f64),
    Done(Result<PathBuf>),
}

/// A thread with a device of its own, so that a capture neither waits for the window nor holds it up.
pub(super) struct Captures {
    scenes: Sender<(Scene, Unsaved)>,
    reports: Receiver<Report>,
    thread: JoinHandle<()>,
    unfinished: usize,
    progress: f64,
}

impl Captures {
    pub(super) fn new(options: Options, wake: Wake) -> Self {
        let ((scenes, queue), (reporter, reports)) = (mpsc::channel::<(Scene, Unsaved)>(), mpsc::channel());
        let thread = thread::spawn(move || {
            let report = |report| reporter.send(report).map_or((), |()| wake());
            let mut renderer = None;
            for (scene, _unsaved) in queue {
                let saved = save(&scene, &options, &mut renderer, |share| report(Report::Progress(share)));
                report(Report::Done(saved));
            }
        });
        Self { scenes, reports, thread, unfinished: 0, progress: 0.0 }
    }

    pub(super) fn start(&mut self, scene: Scene) {
        self.unfinished += usize::from(self.scenes.send((scene, Unsaved::new())).is_ok());
    }

    /// The next capture that has been saved or has failed.
    pub(super) fn finished(&mut self) -> Option<Result<PathBuf>> {
        loop {
            match self.reports.try_recv().ok()? {
                Report::Progress(share) => self.progress = share,
                Report::Done(saved) => {
                    (self.unfinished, self.progress) = (self.unfinished - 1, 0.0);
                    return Some(saved);
                }
            }
        }
    }

    /// How far the present capture has got, if there is one.
    pub(super) fn progress(&self) -> Option<f64> {
        (self.unfinished > 0).then_some(self.progress)
    }

    /// Waits for the captures that are left, so that quitting loses none.
    pub(super) fn finish(self) -> Result<()> {
        drop(self.scenes);
        if self.unfinished > 0 && io::stderr().is_terminal() {
            writeln!(io::stderr(), "Finishing the captures; Ctrl-C gives them up.").ok();
        }
        self.thread.join().map_err(|_| Error::System("a capture could not be saved".into()))?;
        self.reports
            .iter()
            .try_for_each(|report| if let Report::Done(saved) = report { saved.map(drop) } else { Ok(()) })
    }
}

/// The renderer is kept for the next capture unless this one fails, as it would on a lost device.
fn save(scene: &Scene, options: &Options, kept: &mut Option<Renderer>, progress: impl FnMut(f64)) -> Result<PathBuf> {
    let frame = Frame::new(scene)?;
    let folder = &options.capture_dir;
    let failed = || Error::io(format!("save a capture in {}", folder.display()));
    // Only a name: the file appears under it when it is whole.
    let hidden = || tempfile::Builder::new().prefix(".daylit-").suffix(".png").make_in(folder, |_| Ok(()));
    let draft = fs::create_dir_all(folder).and_then(|()| hidden()).map_err(failed())?.into_temp_path();
    let mut renderer = match kept.take() {
        Some(renderer) => renderer,
        None => Renderer::new(&Gpu::open(options.adapter.as_deref())?),
    };
    save_still(&mut renderer, &frame, &draft, options.metadata, progress)?;
    *kept = Some(renderer);
    publish(draft, folder, &frame).map_err(failed())
}

/// Gives a file the next name in one step that replaces nothing, and tries again if another viewer was quicker.
fn publish(mut draft: tempfile::TempPath, folder: &Path, frame: &Frame) -> io::Result<PathBuf> {
    loop {
        let path = new_name(folder, frame)?;
        match draft.persist_noclobber(&path) {
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.path,
            outcome => return Ok(outcome.map(|()| path)?),
        }
    }
}

/// Numbered after every capture in the folder, so that names are new and sort in the order they were made.
fn new_name(folder: &Path, frame: &Frame) -> io::Result<PathBuf> {
    let entries = fs::read_dir(folder)?;
    let number = |name: &str| name.strip_prefix("daylit_")?.split_once('_')?.0.parse::<u64>().ok();
    let last = entries.filter_map(|entry| number(entry.ok()?.file_name().to_str()?)).max().unwrap_or(0);
    Ok(folder.join(format!("daylit_{:04}_{}.png", u128::from(last) + 1, frame.time.format("%Y%m%dT%H%M%SZ"))))
}
