//! Real-time shading, by the raster pipeline or the compute one. Both run `shaders/scene/shade.wgsl`.

use super::{Pass, Plan, Shot};
use crate::{
    render::{
        bounds::{Bounds, OUTLINE_SIDES},
        program::{Binding, COMMON, PIXEL, Program, Recipe, SCATTERING, Stages, wgsl},
        recorder::Recorder,
    },
    scene::Pipeline,
};
use wgpu::BindingResource::TextureView;

const SHADE: &str = wgsl!("scene/shade");

static RASTER: Program = Program {
    label: "raster",
    source: &[COMMON, PIXEL, SCATTERING, SHADE, include_str!("raster.wgsl")],
    bindings: &[Binding::Texture],
    stages: Stages::Render { in_software: Some(["relay_uniforms", "shade_relayed"]), instances: None, blend: |_| None },
};

static COMPUTE: Program = Program {
    label: "compute",
    source: &[COMMON, PIXEL, SCATTERING, SHADE, include_str!("compute.wgsl")],
    bindings: &[Binding::Texture, Binding::Output],
    stages: Stages::Compute,
};

pub(super) struct Shade {
    pub haze: wgpu::TextureView,
}

impl Pass for Shade {
    fn name(&self) -> &'static str {
        "shade"
    }

    /// One for the view, and one for the Sun and the Moon if they are shaded apart.
    fn recipes(&self, plan: &Plan) -> Vec<Recipe> {
        let program = match plan.frame.scene.pipeline {
            Pipeline::Reference => return Vec::new(),
            Pipeline::Compute if plan.can_store => &COMPUTE,
            _ => &RASTER,
        };
        let mut recipes =
            [plan.variant.without_discs(), plan.variant].map(|variant| plan.recipe(program, variant)).to_vec();
        recipes.dedup();
        recipes
    }

    fn essential_recipes(&self) -> usize {
        1
    }

    fn record(&mut self, recorder: &mut Recorder, plan: &Plan, shot: &Shot) {
        let recipes = self.recipes(plan);
        let is_compute = matches!(recipes[0].program.stages, Stages::Compute);
        let own = [TextureView(&self.haze), TextureView(&shot.target.view)];
        let discs =
            Bounds::of_discs(plan.frame, &plan.heavens, shot.tile).filter_map(|disc| Some((disc, recipes.get(1)?)));
        let parts = [(Bounds::of_view(plan.frame, shot.tile), &recipes[0])].into_iter().chain(discs);
        let bind = |(bounds, recipe): (Bounds, &Recipe)| {
            let bound =
                recorder.bind(recipe, &shot.uniforms.within(&bounds), own[..recipe.program.bindings.len()].to_vec())?;
            Some((bounds, bound))
        };
        let parts: Vec<_> = parts.filter(|(bounds, _)| !bounds.is_empty()).filter_map(bind).collect();

        let mut pass = recorder.begin("shade", shot.target, wgpu::LoadOp::Clear(shot.uniforms.clear_color()));
        if is_compute {
            drop(pass);
            return parts.iter().for_each(|(bounds, bound)| recorder.dispatch(bound, bounds.size));
        }
        for (Bounds { first, size, .. }, bound) in &parts {
            bound.set(&mut pass);
            pass.set_scissor_rect(first[0], first[1], size[0], size[1]);
            pass.draw(0..OUTLINE_SIDES, 0..1);
        }
    }
}
