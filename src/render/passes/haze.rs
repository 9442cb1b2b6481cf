//! The light that the air adds to each line of sight of one frame: the haze table, or the sky view's larger one.

use super::{Pass, Plan, Shot};
use crate::{
    render::{
        Gpu, needs_tables,
        program::{Binding, COMMON, DAYLIGHT, PIXEL, Program, Recipe, SCATTERING, Stages},
        recorder::Recorder,
        uniforms::Uniforms,
    },
    scene::{Size, View},
};

pub(in crate::render) const HAZE_SIZE: Size = Size { width: 64, height: 64 };
/// Of each of the sky table's five layers.
pub(in crate::render) const SKY_SIZE: Size = Size { width: 96, height: 128 };
/// Either table is in a texture of this size.
pub(in crate::render) const AIR_TEXTURE_SIZE: Size = Size { width: SKY_SIZE.width, height: 5 * SKY_SIZE.height };

static HAZE: Program = Program {
    label: "haze",
    source: &[COMMON, SCATTERING, include_str!("haze.wgsl")],
    bindings: &[Binding::Output],
    stages: Stages::Compute,
};

static SKY: Program = Program {
    label: "sky table",
    source: &[COMMON, PIXEL, SCATTERING, DAYLIGHT, include_str!("sky_table.wgsl")],
    bindings: &[Binding::Output],
    stages: Stages::Compute,
};

pub(super) struct Haze {
    pub table: wgpu::TextureView,
    /// What it was last made for, so that the tiles of a frame share it.
    made_for: Option<(Uniforms, Recipe, u64)>,
}

impl Haze {
    pub fn new(gpu: &Gpu) -> Self {
        let table =
            gpu.texture("haze table", AIR_TEXTURE_SIZE, 1, gpu.table_format(), wgpu::TextureUsages::STORAGE_BINDING);
        Self { table: table.create_view(&Default::default()), made_for: None }
    }

    fn recipe(&self, plan: &Plan) -> Recipe {
        let (program, variant) = match plan.variant.view {
            View::Sky => (&SKY, plan.variant.of_surfaces()),
            _ => (&HAZE, plan.variant.of_view()),
        };
        Recipe { program, variant, format: self.table.texture().format() }
    }
}

impl Pass for Haze {
    fn name(&self) -> &'static str {
        HAZE.label
    }

    fn recipes(&self, plan: &Plan) -> Vec<Recipe> {
        needs_tables(plan.frame).then(|| self.recipe(plan)).into_iter().collect()
    }

    fn essential_recipes(&self) -> usize {
        1
    }

    fn record(&mut self, recorder: &mut Recorder, plan: &Plan, shot: &Shot) {
        let wanted = Some((shot.uniforms.of_frame(), self.recipe(plan), shot.installs));
        let table = wgpu::BindingResource::TextureView(&self.table);
        if self.made_for != wanted
            && let Some(bound) = recorder.bind(&self.recipe(plan), &shot.uniforms, vec![table])
        {
            let Size { width, height } = if plan.variant.view == View::Sky { SKY_SIZE } else { HAZE_SIZE };
            recorder.dispatch(&bound, [if plan.variant.view == View::Map { 1 } else { width }, height]);
            self.made_for = wanted;
        }
    }
}
