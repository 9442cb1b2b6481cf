//! Loading what a frame needs while the viewer goes on with what it has.

use super::task::{Task, Wake};
use crate::{
    Result,
    media::Disk,
    render::{Loaded, Renderer, Request},
    scene::Frame,
};
use rayon::prelude::*;

#[derive(Default)]
pub(super) struct Maps {
    loading: Option<Task<Vec<Result<Loaded>>>>,
    /// What was last asked for. If it is still missing afterwards it has failed, and is not asked for again.
    asked: Vec<Request>,
}

impl Maps {
    /// Starts on all that a frame needs, before there is a GPU.
    pub(super) fn of(frame: &Frame, wake: &Wake) -> Self {
        let mut maps = Self::default();
        maps.ask(Request::all(frame), wake);
        maps
    }

    pub(super) fn are_loading(&self) -> bool {
        self.loading.is_some()
    }

    pub(super) fn wait(&mut self, renderer: &mut Renderer) -> Result<()> {
        install(self.loading.take().and_then(Task::wait).unwrap_or_default(), renderer)
    }

    /// Installs what has arrived, and then asks for what is missing. If any has arrived, says how it went.
    pub(super) fn update(&mut self, renderer: &mut Renderer, frame: &Frame, wake: &Wake) -> Option<Result<()>> {
        let arrived = Task::finished(&mut self.loading).map(|loaded| install(loaded, renderer));
        if !self.are_loading() {
            self.ask(renderer.missing(frame), wake);
        }
        arrived
    }

    fn ask(&mut self, requests: Vec<Request>, wake: &Wake) {
        if requests.iter().any(|request| !self.asked.contains(request)) {
            let requests = requests.clone();
            self.loading =
                Some(Task::spawn(wake, move || requests.into_par_iter().map(|request| request.load(&Disk)).collect()));
        }
        self.asked = requests;
    }
}

/// Installs every map that loaded, and gives the first error.
fn install(loaded: Vec<Result<Loaded>>, renderer: &mut Renderer) -> Result<()> {
    let results: Vec<_> = loaded.into_iter().map(|loaded| renderer.install(loaded?)).collect();
    results.into_iter().collect()
}
