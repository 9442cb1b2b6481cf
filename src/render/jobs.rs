//! The slow work that a frame needs first: reading files, uploading maps and compiling. The host decides where it runs.

use super::{
    Gpu,
    inputs::{Contents, Input, Loaded},
    maps,
    passes::bake,
    pieces::Atlas,
    program::{Pipeline, Recipe},
    tables::Tables,
};
use crate::{
    Result,
    media::{Annotations, BuiltIn, MapKind, MapSource, Source, Spares},
    world::Satellites,
};
use std::sync::Arc;

/// One piece of that work. It holds all that it needs, so it can run on any thread. Equal jobs make equal things.
#[derive(Clone)]
pub struct Job {
    pub(super) task: Task,
    pub(super) gpu: Gpu,
}

#[derive(Clone)]
pub(super) enum Task {
    Load(Input, Arc<dyn Source>, Arc<Spares>),
    Build(Recipe, wgpu::BindGroupLayout),
    /// The air's tables for a haze.
    Bake(f64),
}

/// What a [`Job`] made, for [`Renderer::install`](super::Renderer::install).
pub struct Finished(pub(super) Product);

pub(super) enum Product {
    Input { input: Input, resident: Resident, warnings: Vec<String> },
    Pipeline(Recipe, Pipeline),
    Tables(Tables),
}

/// An input as the passes use it.
pub(super) enum Resident {
    Map(MapKind, wgpu::TextureView),
    Pieces(MapKind, Atlas),
    Annotations(Annotations),
    Satellites(Satellites),
}

impl Job {
    /// Does the work, which may take seconds.
    pub fn run(&self) -> Result<Finished> {
        match &self.task {
            Task::Load(input, files, spares) => upload(&self.gpu, input.load(&**files, spares)?),
            Task::Bake(haze) => Ok(Finished(Product::Tables(bake::tables(&self.gpu, *haze, self.gpu.table_format())?))),
            Task::Build(recipe, shared) => Ok(Finished(Product::Pipeline(*recipe, recipe.build(&self.gpu, shared)?))),
        }
    }

    /// In a browser, the built-in map that must be in the renderer's source first. `maps/x.jpg` is `assets/maps/x.jpg`.
    pub fn to_fetch(&self) -> Option<&'static str> {
        let Task::Load(Input::Map { kind, source: MapSource::BuiltIn, width, .. }, ..) = &self.task else {
            return None;
        };
        BuiltIn::for_width(*kind, *width).to_fetch()
    }

    /// Whether it reads a file or builds the air's tables, and is not a compile.
    pub fn is_input(&self) -> bool {
        !matches!(self.task, Task::Build(..))
    }

    /// How much a first picture needs it.
    pub fn urgency(&self) -> Urgency {
        match &self.task {
            Task::Load(Input::Pieces { .. }, ..) => Urgency::Detail,
            Task::Load(Input::Map { source, .. }, ..) if source.is_downloaded() => Urgency::Download,
            _ => Urgency::Essential,
        }
    }
}

/// A host that draws while jobs run should let none wait for one of another urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// A pipeline or a local file.
    Essential,
    /// A map that may wait for the network. A built-in one stands in for it.
    Download,
    /// The sharper pieces of a map.
    Detail,
}

impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        match (&self.task, &other.task) {
            (Task::Load(this, ..), Task::Load(other, ..)) => this == other,
            (Task::Build(this, _), Task::Build(other, _)) => this == other,
            (Task::Bake(this), Task::Bake(other)) => this == other,
            _ => false,
        }
    }
}

pub(super) fn upload(gpu: &Gpu, Loaded { input, contents, warnings }: Loaded) -> Result<Finished> {
    let resident = match contents {
        Contents::Map(kind, map) => Resident::Map(kind, maps::upload(gpu, kind, map)?),
        Contents::Pieces(kind, pieces) => Resident::Pieces(kind, Atlas::upload(gpu, kind, pieces)?),
        Contents::Annotations(annotations) => Resident::Annotations(annotations),
        Contents::Satellites(satellites) => Resident::Satellites(satellites),
    };
    Ok(Finished(Product::Input { input, resident, warnings }))
}
