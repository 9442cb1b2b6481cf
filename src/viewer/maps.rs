//! Loading what a frame needs while the viewer goes on with what it has.

use super::task::{Task, Wake};
use crate::{
    Result,
    render::{Finished, Job, Renderer, Target},
    scene::Frame,
};
use rayon::prelude::*;

#[derive(Default)]
pub(super) struct Maps {
    loading: Option<Task<Vec<Result<Finished>>>>,
    /// What was last asked for. If it is still missing afterwards it has failed, and is not asked for again.
    asked: Vec<Job>,
}

impl Maps {
    pub(super) fn are_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Installs what has arrived, and then asks for what is missing. If any has arrived, says how it went.
    pub(super) fn update(
        &mut self,
        renderer: &mut Renderer,
        frame: &Frame,
        like: &Target,
        wake: &Wake,
    ) -> Option<Result<()>> {
        let arrived = Task::finished(&mut self.loading).map(|finished| install(finished, renderer));
        if !self.are_loading() {
            let jobs: Vec<_> = renderer.missing(frame, like).into_iter().filter(Job::is_input).collect();
            if jobs.iter().any(|job| !self.asked.contains(job)) {
                let jobs = jobs.clone();
                self.loading = Some(Task::spawn(wake, move || jobs.par_iter().map(Job::run).collect()));
            }
            self.asked = jobs;
        }
        arrived
    }

    fn ask(&mut self, requests: Vec<Request>, wake: &Wake) {
        if requests.iter().any(|request| !self.asked.contains(request)) {
            let requests = requests.clone();
            self.loading = Some(Task::spawn(wake, async move || {
                requests.into_par_iter().map(|request| request.load(&Disk)).collect()
            }));
        }
        self.asked = requests;
    }
}

/// Installs every map that loaded, and gives the first error.
fn install(finished: Vec<Result<Finished>>, renderer: &mut Renderer) -> Result<()> {
    let results: Vec<_> = finished.into_iter().map(|finished| finished.map(|map| renderer.install(map))).collect();
    results.into_iter().collect()
}
