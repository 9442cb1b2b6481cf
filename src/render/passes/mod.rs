//! The passes of a frame. Each file owns one: its programs, its resources and its drawing, beside its shader.

pub(super) mod bake;
mod haze;
mod milky_way;
mod overlay;
mod shade;
mod stars;
mod trace;

pub(super) use haze::{AIR_TEXTURE_SIZE, HAZE_SIZE, SKY_SIZE};
pub(super) use trace::steps;

use super::{
    Gpu, Target, Tile, heavens::Heavens, program::Recipe, recorder::Recorder, uniforms::Uniforms, variant::Variant,
};
use crate::{media::Annotations, scene::Frame, world::Satellites};
use std::sync::Arc;

/// Every pass, in the order that they run.
pub(super) fn all(gpu: &Gpu) -> Vec<Box<dyn Pass>> {
    let haze = haze::Haze::new(gpu);
    let shade = shade::Shade { haze: haze.table.clone() };
    vec![
        Box::new(haze),
        Box::new(shade),
        Box::new(trace::Trace::default()),
        Box::new(milky_way::MilkyWay::default()),
        Box::new(stars::Stars),
        Box::new(overlay::Overlay::default()),
    ]
}

pub(super) trait Pass: Send + Sync {
    /// Its name in timings.
    fn name(&self) -> &'static str;

    /// The pipelines that it needs. With none, it has no part in the frame and is not asked to record.
    fn recipes(&self, plan: &Plan) -> Vec<Recipe>;

    /// How many of them, from the first, there is no picture without.
    fn essential_recipes(&self) -> usize {
        0
    }

    /// Records its work for one step of a tile, leaving out whatever has no pipeline yet.
    fn record(&mut self, recorder: &mut Recorder, plan: &Plan, shot: &Shot);
}

/// What decides which pipelines a frame needs.
pub(super) struct Plan<'a> {
    pub frame: &'a Frame,
    pub heavens: Heavens,
    pub variant: Variant,
    /// The target's.
    pub format: wgpu::TextureFormat,
    /// Whether a compute shader can write to the target.
    pub can_store: bool,
}

/// One step of one tile.
pub(super) struct Shot<'a> {
    pub tile: Tile,
    pub target: &'a Target,
    pub step: u32,
    /// Whether this step leaves a new picture. If not, no pass may touch the target.
    pub paints: bool,
    /// For the whole tile.
    pub uniforms: Uniforms,
    /// Goes up whenever a map or a pipeline is installed.
    pub installs: u64,
    pub annotations: &'a Arc<Annotations>,
    pub satellites: &'a Arc<Satellites>,
}

impl Plan<'_> {
    /// A program that draws on the target.
    fn recipe(&self, program: &'static super::program::Program, variant: Variant) -> Recipe {
        Recipe { program, variant, format: self.format }
    }
}
