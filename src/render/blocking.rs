//! The renderer for a host that has threads and can wait.

use super::{AdapterChoice, Gpu, Job, Renderer, Target, Tile, inputs::Input, jobs, passes, stopwatch::Stopwatch};
use crate::{
    Result,
    media::{Disk, Spares},
    scene::{Frame, Size},
};
use rayon::prelude::*;
use std::sync::{Arc, mpsc};

impl Renderer {
    /// A renderer that is ready for a frame, on the best adapter that can build its pipelines.
    ///
    /// The files load while the device opens, and upload while the pipelines are built.
    pub fn open<'a>(adapter: impl Into<AdapterChoice<'a>>, frame: &Frame) -> Result<Self> {
        let (sender, loaded) = mpsc::channel();
        let spares = Arc::<Spares>::default();
        for inputs in by_map(Input::all(frame, &Disk)) {
            let (sender, spares) = (sender.clone(), spares.clone());
            rayon::spawn_fifo(move || {
                for input in inputs {
                    let loaded = input.load(&Disk, &spares);
                    let has_failed = loaded.is_err();
                    if sender.send(loaded).is_err() || has_failed {
                        break;
                    }
                }
            });
        }
        drop(sender);
        Gpu::first_that(adapter, |gpu| {
            let mut renderer = Self { spares: spares.clone(), ..Self::new(&gpu) };
            let like = Target::new(&gpu, Size { width: 1, height: 1 }, false);
            let compiles: Vec<_> = renderer.missing_pipelines(frame, &like).collect();
            let built = std::thread::scope(|scope| {
                let building = scope.spawn(|| compiles.iter().map(Job::run).collect::<Result<Vec<_>>>());
                for loaded in &loaded {
                    renderer.install(jobs::upload(&gpu, loaded?)?);
                }
                building.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })?;
            built.into_iter().for_each(|pipeline| renderer.install(pipeline));
            // An adapter that failed before this one has used up what was loaded.
            renderer.prepare(frame)?;
            Ok(renderer)
        })
    }

    /// Loads the frame's files, unless they are installed.
    pub fn prepare(&mut self, frame: &Frame) -> Result<()> {
        let groups = by_map(self.missing_inputs(frame)).into_iter();
        let loads = groups.map(|inputs| inputs.into_iter().map(|input| self.job(input)).collect());
        self.run(loads.chain(self.missing_tables(frame).map(|job| vec![job])).collect())?;
        self.check_satellites(frame)
    }

    /// Builds the pipelines that are missing, and submits the work of drawing a tile into a target of its size.
    pub fn draw(&mut self, frame: &Frame, tile: Tile, target: &Target) -> Result<()> {
        self.draw_then(frame, tile, target, |_, _| ()).map(drop)
    }

    /// As [`draw`](Self::draw). `append` may add to each submission, and is told what share of the tile that completes.
    /// Returns the last submission.
    pub(crate) fn draw_then(
        &mut self,
        frame: &Frame,
        tile: Tile,
        target: &Target,
        mut append: impl FnMut(&mut wgpu::CommandEncoder, f64),
    ) -> Result<Option<wgpu::SubmissionIndex>> {
        self.build_pipelines(frame, target)?;
        let steps = Self::steps(frame, tile.size);
        let mut in_flight = None;
        for step in 0..steps {
            let mut encoder = self.gpu.encoder("frame");
            self.record_step(&mut encoder, frame, tile, target, step)?;
            append(&mut encoder, f64::from(step + 1) / f64::from(steps));
            // At most two steps are queued, so progress is true and the work can be abandoned.
            if let Some(earlier) = in_flight.replace(self.gpu.queue.submit([encoder.finish()])) {
                self.gpu.wait(Some(earlier))?;
            }
        }
        self.gpu.check().map(|()| in_flight)
    }

    /// Draws one step of a frame, and returns the device's milliseconds for each of its passes.
    pub fn time_passes(&mut self, frame: &Frame, target: &Target) -> Result<Vec<(&'static str, f64)>> {
        self.prepare(frame)?;
        self.build_pipelines(frame, target)?;
        // New passes have nothing to reuse.
        self.passes = passes::all(&self.gpu);
        self.stopwatch = Stopwatch::start(&self.gpu)?;
        let mut encoder = self.gpu.encoder("timed frame");
        let recorded = self.record_step(&mut encoder, frame, Tile::whole(target.size()), target, 0);
        recorded.and(std::mem::take(&mut self.stopwatch).read(&self.gpu, encoder))
    }

    fn build_pipelines(&mut self, frame: &Frame, like: &Target) -> Result<()> {
        self.run(self.missing_pipelines(frame, like).map(|job| vec![job]).collect())
    }

    /// The groups run at once, and the jobs of each in turn.
    fn run(&mut self, groups: Vec<Vec<Job>>) -> Result<()> {
        let finished = groups.par_iter().flat_map_iter(|jobs| jobs.iter().map(Job::run));
        finished.collect::<Result<Vec<_>>>()?.into_iter().for_each(|finished| self.install(finished));
        Ok(())
    }
}

/// A map's pieces follow its whole, so that a large file is never being decoded twice at once.
fn by_map(inputs: Vec<Input>) -> Vec<Vec<Input>> {
    let mut groups: Vec<Vec<Input>> = Vec::new();
    for input in inputs {
        match groups.iter_mut().find(|group| input.map_kind().is_some() && group[0].map_kind() == input.map_kind()) {
            Some(group) => group.push(input),
            None => groups.push(vec![input]),
        }
    }
    groups
}
