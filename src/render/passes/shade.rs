//! Real-time shading, by the raster pipeline or the compute one. Both run `scene/shade.wgsl`, or `scene/sky.wgsl`.

use super::{Pass, Plan, Shot};
use crate::{
    render::{
        Tile,
        bounds::{Bounds, OUTLINE_SIDES, first_row_of_ground},
        program::{Binding, COMMON, DAYLIGHT, PIXEL, Program, Recipe, SCATTERING, Stages, wgsl},
        recorder::Recorder,
    },
    scene::{Pipeline, View},
};
use wgpu::BindingResource::TextureView;

/// The raster and the compute program for one kind of shading.
macro_rules! programs {
    ($name:literal) => {
        [
            Program {
                label: concat!("raster ", $name),
                source: &[COMMON, PIXEL, SCATTERING, DAYLIGHT, wgsl!($name), include_str!("raster.wgsl")],
                bindings: &[Binding::Texture],
                stages: Stages::Render {
                    in_software: Some(["relay_uniforms", "shade_relayed"]),
                    instances: None,
                    blend: |_| None,
                },
            },
            Program {
                label: concat!("compute ", $name),
                source: &[COMMON, PIXEL, SCATTERING, DAYLIGHT, wgsl!($name), include_str!("compute.wgsl")],
                bindings: &[Binding::Texture, Binding::Output],
                stages: Stages::Compute,
            },
        ]
    };
}

static FROM_ABOVE: [Program; 2] = programs!("scene/shade");
static SKY: [Program; 2] = programs!("scene/sky");

pub(super) struct Shade {
    pub haze: wgpu::TextureView,
}

impl Pass for Shade {
    fn name(&self) -> &'static str {
        "shade"
    }

    fn recipes(&self, plan: &Plan) -> Vec<Recipe> {
        let mut recipes: Vec<_> = parts(plan, Tile::whole(plan.frame.scene.size)).map(|(_, recipe)| recipe).collect();
        recipes.dedup();
        recipes
    }

    fn essential_recipes(&self) -> usize {
        1
    }

    fn record(&mut self, recorder: &mut Recorder, plan: &Plan, shot: &Shot) {
        let own = [TextureView(&self.haze), TextureView(&shot.target.view)];
        let bind = |(bounds, recipe): (Bounds, Recipe)| {
            let own = own[..recipe.program.bindings.len()].to_vec();
            Some((recorder.bind(&recipe, &shot.uniforms.within(&bounds), own)?, bounds))
        };
        let parts: Vec<_> = parts(plan, shot.tile).filter(|(bounds, _)| !bounds.is_empty()).filter_map(bind).collect();

        let mut pass = recorder.begin("shade", shot.target, wgpu::LoadOp::Clear(shot.uniforms.clear_color()));
        if is_compute(plan) {
            drop(pass);
            return parts.iter().for_each(|(bound, bounds)| recorder.dispatch(bound, bounds.size));
        }
        for (bound, Bounds { first, size, .. }) in &parts {
            bound.set(&mut pass);
            pass.set_scissor_rect(first[0], first[1], size[0], size[1]);
            pass.draw(0..OUTLINE_SIDES, 0..1);
        }
    }
}

fn is_compute(plan: &Plan) -> bool {
    plan.frame.scene.pipeline == Pipeline::Compute && plan.can_store
}

/// The parts of a tile, each with a pipeline that has no more in it than the part needs.
fn parts(plan: &Plan, tile: Tile) -> impl Iterator<Item = (Bounds, Recipe)> {
    let Plan { frame, heavens, variant, .. } = plan;
    let programs = if variant.view == View::Sky { &SKY } else { &FROM_ABOVE };
    let recipe = |variant| plan.recipe(&programs[usize::from(is_compute(plan))], variant);
    let view = Bounds::of_view(frame, tile);
    let mut parts = Vec::new();
    if variant.view == View::Sky {
        let first = first_row_of_ground(frame);
        let row = first.saturating_sub(tile.y);
        parts.extend((first < frame.scene.size.height).then(|| (view.rows(row, tile.size.height), recipe(*variant))));
        parts.extend((first > 0).then(|| (view.rows(0, row), recipe(variant.without_ground()))));
    } else {
        parts.push((view, recipe(variant.without_discs())));
        parts.extend(Bounds::of_discs(frame, heavens, tile).map(|disc| (disc, recipe(*variant))));
    }
    parts.into_iter().filter(|_| frame.scene.pipeline != Pipeline::Reference)
}
