//! Work in the background, and waiting for it at the end.

use crate::{
    Result,
    export::{Figures, compare},
    media::Image,
    render::{Finished, Job},
};
use rayon::prelude::*;
use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

static RUNNING: Tally = Tally::new();
static UNSAVED: Tally = Tally::new();

struct Tally {
    count: Mutex<usize>,
    fell: Condvar,
}

/// One of a tally's count, for as long as it lives.
struct Counted(&'static Tally);

impl Tally {
    const fn new() -> Self {
        Self { count: Mutex::new(0), fell: Condvar::new() }
    }

    fn count(&self) -> MutexGuard<'_, usize> {
        self.count.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&'static self) -> Counted {
        *self.count() += 1;
        Counted(self)
    }

    fn wait_for_none(&self) {
        drop(self.fell.wait_while(self.count(), |count| *count > 0));
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        *self.0.count() -= 1;
        self.0.fell.notify_all();
    }
}

/// Stands for a file that is yet to be saved, so that the program does not end without it.
pub(in crate::viewer) struct Unsaved {
    _counted: Counted,
}

impl Unsaved {
    pub(in crate::viewer) fn new() -> Self {
        Self { _counted: UNSAVED.add() }
    }
}

/// What can be handed to background work.
pub(in crate::viewer) trait Portable: Send + 'static {}

impl<T: Send + 'static> Portable for T {}

/// On a thread of its own, so the work may block.
pub(in crate::viewer) fn spawn(work: impl AsyncFnOnce() + Send + 'static) {
    let running = RUNNING.add();
    thread::spawn(move || {
        pollster::block_on(work());
        drop(running);
    });
}

/// For work that belongs on the window's thread.
pub(in crate::viewer) fn block_or_spawn(work: impl Future<Output = ()> + 'static) {
    pollster::block_on(work);
}

pub(in crate::viewer) async fn run_jobs(jobs: &[Job]) -> Vec<Result<Finished>> {
    jobs.par_iter().map(Job::run).collect()
}

/// The figures and the heat map of two pictures of one size.
pub(in crate::viewer) async fn measure(first: &Image, second: &Image) -> Result<(Figures, Image)> {
    compare(first, second).map(|comparison| (Figures::clone(&comparison), comparison.heat_map()))
}

/// Lets other work run for a moment.
pub(in crate::viewer) async fn pause() {
    thread::sleep(Duration::from_millis(1));
}

pub(super) fn has_unsaved() -> bool {
    *UNSAVED.count() > 0
}

#[cfg(target_os = "linux")]
pub(super) fn wait_for_unsaved() {
    UNSAVED.wait_for_none();
}

/// Once the session has closed, all work ends by itself and gives its device back.
pub(super) fn wait_for_all() {
    RUNNING.wait_for_none();
}
