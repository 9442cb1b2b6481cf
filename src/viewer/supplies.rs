//! Loading maps and building pipelines in the background, while the picture goes on with what it has.

use super::{
    host,
    task::{Task, Wake},
};
use crate::{
    Result,
    render::{Finished, Job, Renderer},
};

/// One batch of jobs at a time, so that what is installed last is what was asked for last.
#[derive(Default)]
pub(super) struct Supplies {
    running: Option<Task<Vec<Result<Finished>>>>,
    /// What was last asked for. If it is still missing afterwards it has failed, and is not asked for again.
    asked: Vec<Job>,
}

impl Supplies {
    pub(super) fn are_coming(&self) -> bool {
        self.running.is_some()
    }

    /// Installs all that has arrived. If any has, gives the first failure among it.
    pub(super) fn install(&mut self, renderer: &mut Renderer) -> Option<Result<()>> {
        let arrived = Task::finished(&mut self.running)?;
        let results: Vec<_> = arrived.into_iter().map(|made| made.map(|made| renderer.install(made))).collect();
        Some(results.into_iter().collect())
    }

    /// Starts on what is missing, unless a batch is running.
    pub(super) fn ask(&mut self, missing: Vec<Job>, wake: &Wake) {
        if self.are_coming() {
            return;
        }
        if missing.iter().any(|job| !self.asked.contains(job)) {
            let jobs = missing.clone();
            self.running = Some(Task::spawn(wake, async move || host::run_jobs(&jobs).await));
        }
        self.asked = missing;
    }
}
