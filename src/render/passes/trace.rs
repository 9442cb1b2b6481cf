//! The reference: a path tracer, in steps short enough for any driver's watchdog.
//!
//! A step adds one path to each pixel of a strip. After the last strip, the mean so far is put on the target.

use super::{Pass, Plan, Shot};
use crate::{
    render::{
        bounds::Bounds,
        program::{Binding, COMMON, PIXEL, Program, Recipe, Stages, WORKGROUP},
        recorder::Recorder,
        uniforms::Uniforms,
    },
    scene::{Frame, Pipeline, Size},
};

/// A few milliseconds of work for a small GPU.
const PATHS_PER_STEP: u32 = 1 << 17;

static TRACE: Program = Program {
    label: "trace",
    source: &[COMMON, PIXEL, include_str!("trace.wgsl")],
    bindings: &[Binding::Storage { read_only: false }],
    stages: Stages::Compute,
};

static RESOLVE: Program = Program {
    label: "resolve",
    source: &[COMMON, PIXEL, include_str!("resolve.wgsl")],
    bindings: &[Binding::Storage { read_only: true }],
    stages: Stages::Render { in_software: None, instances: None, blend: |_| None },
};

/// How many steps a tile of a frame takes, and how many of them make one picture.
pub(in crate::render) fn steps(frame: &Frame, tile: Size) -> (u32, u32) {
    let strips = tile.height.div_ceil(strip_rows(tile));
    if frame.scene.pipeline == Pipeline::Reference { (frame.scene.samples * strips, strips) } else { (1, 1) }
}

/// Whole workgroups, so that no pixel is traced twice.
fn strip_rows(tile: Size) -> u32 {
    (PATHS_PER_STEP / tile.width).max(1).next_multiple_of(WORKGROUP)
}

#[derive(Default)]
pub(super) struct Trace {
    /// Each pixel's running total of light and coverage.
    sums: Option<wgpu::Buffer>,
}

impl Pass for Trace {
    fn name(&self) -> &'static str {
        TRACE.label
    }

    fn recipes(&self, plan: &Plan) -> Vec<Recipe> {
        let programs: &[_] = if plan.frame.scene.pipeline == Pipeline::Reference { &[&TRACE, &RESOLVE] } else { &[] };
        programs.iter().map(|program| plan.recipe(program, plan.variant)).collect()
    }

    fn essential_recipes(&self) -> usize {
        2
    }

    fn record(&mut self, recorder: &mut Recorder, plan: &Plan, shot: &Shot) {
        let (recipes, tile) = (self.recipes(plan), shot.tile);
        let bytes = size_of::<[f32; 4]>() as u64 * u64::from(tile.size.width) * u64::from(tile.size.height);
        self.sums.take_if(|sums| sums.size() != bytes);
        let sums =
            self.sums.get_or_insert_with(|| recorder.gpu.buffer("path sums", bytes, wgpu::BufferUsages::STORAGE));

        let has_discs = Bounds::of_discs(plan.frame, &plan.heavens, tile).any(|disc| !disc.is_empty());
        let bounds = if has_discs { Bounds::whole(tile) } else { Bounds::of_view(plan.frame, tile) };
        let (rows, (_, strips)) = (strip_rows(tile.size), steps(plan.frame, tile.size));
        let uniforms = Uniforms { sample: shot.step / strips, ..shot.uniforms };
        let strip = bounds.rows(shot.step % strips * rows, rows);
        if !strip.is_empty()
            && let Some(tracer) = recorder.bind(&recipes[0], &uniforms.within(&strip), vec![sums.as_entire_binding()])
        {
            recorder.dispatch(&tracer, strip.size);
        }
        if shot.paints
            && let Some(resolver) = recorder.bind(&recipes[1], &uniforms, vec![sums.as_entire_binding()])
        {
            let mut pass = recorder.begin(RESOLVE.label, shot.target, wgpu::LoadOp::Clear(uniforms.clear_color()));
            resolver.set(&mut pass);
            pass.set_scissor_rect(bounds.first[0], bounds.first[1], bounds.size[0], bounds.size[1]);
            pass.draw(0..4, 0..1);
        }
    }
}
