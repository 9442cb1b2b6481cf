//! Drawing a [`Frame`] with wgpu. The window, the files, the tests and a game all go through [`Renderer::record`].
//!
//! That never waits, opens a file or starts a thread. What is slow comes from [`Renderer::missing`] as [`Job`]s, which
//! the host runs where it likes. [`Renderer::open`], [`Renderer::prepare`] and [`Renderer::draw`] do so for a host
//! that can block.

mod bindings;
mod blocking;
mod bounds;
mod exposure;
mod gpu;
mod heavens;
mod inputs;
mod jobs;
mod maps;
mod overlay;
mod passes;
mod pieces;
mod program;
mod readback;
mod recorder;
mod satellites;
#[cfg(not(target_family = "wasm"))]
mod specialise;
mod stopwatch;
mod tables;
mod target;
#[cfg(test)]
mod tests;
mod uniforms;
mod variant;

pub use gpu::{AdapterChoice, Gpu, Profile, Window};
pub(crate) use inputs::Input;
pub use jobs::{Finished, Job, Urgency};
#[cfg(feature = "viewer")]
pub(crate) use overlay::system_fonts;
pub(crate) use overlay::{Ink, Lettering};
pub use readback::Readback;
pub use target::{Target, Tile};

use crate::{
    Error, Result,
    media::{Annotations, Disk, Source, Spares},
    scene::{Frame, Layer, Pipeline, Size},
    world::{Satellites, air::USUAL_HAZE},
};
use bindings::Bindings;
use heavens::Heavens;
use jobs::{Product, Resident, Task};
use passes::{Pass, Plan, Shot};
use recorder::{Pipelines, Recorder};
use std::sync::Arc;
use stopwatch::Stopwatch;
use tables::Tables;
use uniforms::{Air, Uniforms};
use variant::Variant;

/// Draws frames on one device, keeping their maps and pipelines for the next.
pub struct Renderer {
    gpu: Gpu,
    files: Arc<dyn Source>,
    spares: Arc<Spares>,
    /// In place of the Earth's.
    #[cfg(test)]
    air: Option<Air>,
    bindings: Bindings,
    annotations: Arc<Annotations>,
    satellites: Arc<Satellites>,
    installed: Vec<Input>,
    installs: u64,
    pipelines: Pipelines,
    passes: Vec<Box<dyn Pass>>,
    /// Every warning so far, and how many of them have been taken.
    warnings: (Vec<String>, usize),
    stopwatch: Stopwatch,
}

impl Renderer {
    /// A renderer with nothing loaded or compiled yet, which reads a scene's files from the disk.
    pub fn new(gpu: &Gpu) -> Self {
        Self::with_source(gpu, Arc::new(Disk))
    }

    /// One that reads them from the host.
    pub fn with_source(gpu: &Gpu, files: Arc<dyn Source>) -> Self {
        Self {
            gpu: gpu.clone(),
            files,
            spares: Arc::default(),
            #[cfg(test)]
            air: None,
            bindings: Bindings::new(gpu),
            annotations: Arc::default(),
            satellites: Arc::default(),
            installed: Vec::new(),
            installs: 0,
            pipelines: Pipelines::default(),
            passes: passes::all(gpu),
            warnings: Default::default(),
            stopwatch: Stopwatch::default(),
        }
    }

    /// The device that it draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Where it reads files.
    pub fn source(&self) -> &Arc<dyn Source> {
        &self.files
    }

    /// The work that is left before the frame can be drawn in full on a target like this one.
    ///
    /// Each job is of use as soon as it is installed. Whole maps come first, and then their sharper pieces.
    pub fn missing(&self, frame: &Frame, like: &Target) -> Vec<Job> {
        let inputs = self.missing_inputs(frame);
        let stand_ins = inputs.iter().filter_map(Input::stand_in).filter(|input| !self.has_map_like(input));
        let loads = stand_ins.chain(inputs.iter().cloned()).map(|input| self.job(input));
        self.missing_pipelines(frame, like).chain(self.missing_tables(frame)).chain(loads).collect()
    }

    /// Puts what a job made to use.
    pub fn install(&mut self, Finished(product): Finished) {
        self.installs += 1;
        match product {
            Product::Pipeline(recipe, pipeline) => self.pipelines.0.push((recipe, pipeline)),
            Product::Tables(tables) => self.bindings.tables = tables,
            Product::Input { input: input @ Input::StandIn(_), .. } if self.has_map_like(&input) => {}
            Product::Input { input, resident, warnings } => {
                match resident {
                    Resident::Map(kind, map) => self.bindings.maps.set(kind, map),
                    Resident::Pieces(kind, atlas) => self.bindings.pieces.set(kind, atlas),
                    Resident::Annotations(annotations) => self.annotations = Arc::new(annotations),
                    Resident::Satellites(satellites) => self.satellites = Arc::new(satellites),
                }
                self.installed.retain(|old| !input.replaces(old));
                self.installed.push(input);
                self.bindings.pieces.match_to(&self.gpu, &self.installed);
                self.warn(warnings);
            }
        }
    }

    /// What could not be honoured in the installed files, each with its file and line. Each is given once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let (all, taken) = &mut self.warnings;
        all[std::mem::replace(taken, all.len())..].to_vec()
    }

    /// Records a frame of the target's size, with the maps and pipelines that there are. Submit what it records.
    ///
    /// The error is [`Error::NotReady`], with nothing recorded, until some pipeline for this view and look is installed.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame, target: &Target) -> Result<()> {
        let tile = Tile::whole(target.size());
        (0..Self::steps(frame, tile.size))
            .try_for_each(|step| self.record_step(encoder, frame, tile, target, step).map(drop))
    }

    /// How many steps a tile takes: one, or for the path tracer many, each of which is short enough for one submission.
    pub fn steps(frame: &Frame, tile: Size) -> u32 {
        passes::steps(frame, tile).0
    }

    /// Records one of the steps of a tile, in order from 0, for a target of the tile's size.
    ///
    /// Returns whether it leaves a new picture, better than the last. If not, the target is untouched.
    pub fn record_step(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        tile: Tile,
        target: &Target,
        step: u32,
    ) -> Result<bool> {
        self.gpu.check()?;
        let plan = plan(frame, target);
        let is_ready = |pass: &dyn Pass| {
            pass.recipes(&plan)
                .iter()
                .take(pass.essential_recipes())
                .all(|recipe| self.pipelines.best_for(recipe).is_some())
        };
        if !self.passes.iter().all(|pass| is_ready(&**pass)) {
            return Err(Error::NotReady);
        }
        let (haze, tables) = (frame.scene.haze, &mut self.bindings.tables);
        if needs_tables(frame) && tables.haze != Some(haze) && (haze == USUAL_HAZE || tables.haze.is_none()) {
            *tables = Tables::embedded(&self.gpu);
        }
        // Until its own tables are built, the frame has the air of those that there are.
        let air = Air::of_earth(tables.haze.filter(|_| needs_tables(frame)).unwrap_or(haze));
        #[cfg(test)]
        let air = self.air.unwrap_or(air);
        let mut uniforms = Uniforms::new(&plan, air).on_tile(tile);
        self.bindings.maps.describe(&mut uniforms);
        // A host that cannot wait draws the rest of the picture all the same.
        if step == 0
            && let Err(fault) = self.check_satellites(frame)
        {
            self.warn([fault.to_string()]);
        }
        let paints = (step + 1).is_multiple_of(passes::steps(frame, tile.size).1);
        let shot = Shot {
            tile,
            target,
            step,
            paints,
            uniforms,
            installs: self.installs,
            annotations: &self.annotations,
            satellites: &self.satellites,
        };

        let mut recorder = Recorder::new(&self.gpu, encoder, &self.pipelines, &self.bindings, frame.scene.view());
        self.stopwatch.mark(recorder.encoder, "start");
        for pass in self.passes.iter_mut().filter(|pass| !pass.recipes(&plan).is_empty()) {
            pass.record(&mut recorder, &plan, &shot);
            self.stopwatch.mark(recorder.encoder, pass.name());
        }
        self.gpu.check().map(|()| paints)
    }

    fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        let new: Vec<_> = warnings.into_iter().filter(|warning| !self.warnings.0.contains(warning)).collect();
        self.warnings.0.extend(new);
    }

    fn missing_inputs(&self, frame: &Frame) -> Vec<Input> {
        Input::all(frame, &*self.files).into_iter().filter(|input| !self.installed.contains(input)).collect()
    }

    fn missing_tables(&self, frame: &Frame) -> Option<Job> {
        let haze = frame.scene.haze;
        let lacks_tables = needs_tables(frame) && haze != USUAL_HAZE && self.bindings.tables.haze != Some(haze);
        lacks_tables.then(|| Job { task: Task::Bake(haze), gpu: self.gpu.clone() })
    }

    fn job(&self, input: Input) -> Job {
        Job { task: Task::Load(input, self.files.clone(), self.spares.clone()), gpu: self.gpu.clone() }
    }

    /// Whether any whole map of the input's kind is installed.
    fn has_map_like(&self, input: &Input) -> bool {
        let wholes = self.installed.iter().filter(|other| !matches!(other, Input::Pieces { .. }));
        wholes.map(Input::map_kind).any(|kind| kind == input.map_kind())
    }

    fn missing_pipelines(&self, frame: &Frame, like: &Target) -> impl Iterator<Item = Job> {
        let plan = plan(frame, like);
        let recipes: Vec<_> = self.passes.iter().flat_map(|pass| pass.recipes(&plan)).collect();
        let missing = recipes.into_iter().filter(|recipe| !self.pipelines.has(recipe));
        missing.map(|recipe| Job { task: Task::Build(recipe, self.bindings.layout.clone()), gpu: self.gpu.clone() })
    }
}

fn needs_tables(frame: &Frame) -> bool {
    frame.layers.has(Layer::Atmosphere) && frame.scene.pipeline != Pipeline::Reference
}

fn plan<'a>(frame: &'a Frame, target: &Target) -> Plan<'a> {
    let heavens = Heavens::new(frame);
    let variant = Variant::new(frame, &heavens, target.is_linear());
    Plan { frame, heavens, variant, format: target.format(), can_store: target.can_store() }
}
