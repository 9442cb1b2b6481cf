//! The haze table: the light that the air adds to each line of sight of one frame.

use super::{Pass, Plan, Shot};
use crate::{
    render::{
        Gpu,
        program::{Binding, COMMON, Program, Recipe, SCATTERING, Stages},
        recorder::Recorder,
        uniforms::Uniforms,
    },
    scene::{Layer, Pipeline, Size, View},
};

pub(in crate::render) const HAZE_SIZE: Size = Size { width: 64, height: 64 };

static HAZE: Program = Program {
    label: "haze",
    source: &[COMMON, SCATTERING, include_str!("haze.wgsl")],
    bindings: &[Binding::Output],
    stages: Stages::Compute,
};

pub(super) struct Haze {
    pub table: wgpu::TextureView,
    /// What it was last made for, so that the tiles of a frame share it.
    made_for: Option<(Uniforms, View)>,
}

impl Haze {
    pub fn new(gpu: &Gpu) -> Self {
        let table = gpu.texture("haze table", HAZE_SIZE, 1, gpu.table_format(), wgpu::TextureUsages::STORAGE_BINDING);
        Self { table: table.create_view(&Default::default()), made_for: None }
    }

    fn recipe(&self, plan: &Plan) -> Recipe {
        Recipe { program: &HAZE, variant: plan.variant.of_view(), format: self.table.texture().format() }
    }
}

impl Pass for Haze {
    fn name(&self) -> &'static str {
        HAZE.label
    }

    fn recipes(&self, plan: &Plan) -> Vec<Recipe> {
        let is_used = plan.frame.layers.has(Layer::Atmosphere) && plan.frame.scene.pipeline != Pipeline::Reference;
        is_used.then(|| self.recipe(plan)).into_iter().collect()
    }

    fn essential_recipes(&self) -> usize {
        1
    }

    fn record(&mut self, recorder: &mut Recorder, plan: &Plan, shot: &Shot) {
        let wanted = Some((shot.uniforms.of_frame(), plan.variant.view));
        let table = wgpu::BindingResource::TextureView(&self.table);
        if self.made_for != wanted
            && let Some(bound) = recorder.bind(&self.recipe(plan), &shot.uniforms, vec![table])
        {
            let columns = if plan.variant.view == View::Map { 1 } else { HAZE_SIZE.width };
            recorder.dispatch(&bound, [columns, HAZE_SIZE.height]);
            self.made_for = wanted;
        }
    }
}
