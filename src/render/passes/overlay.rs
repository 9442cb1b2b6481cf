//! Lines and labels. They are laid out once for the whole frame, and then put on each tile. Each stroke and sprite is
//! one quad, shaded from the whole frame's coordinates, so it comes out the same in whichever tile it falls.

use super::{Pass, Plan, Shot};
use crate::{
    media::Annotations,
    render::{
        overlay::{Drawing, Lettering, Point, Sprite, Stroke, is_overlaid, lay_out},
        program::{Binding, COMMON, Program, Recipe, Stages, wgsl},
        recorder::Recorder,
        variant::Variant,
    },
    scene::{Camera, Scene},
    world::Satellites,
};
use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use std::{collections::HashMap, sync::Arc};

/// How many quads, and how many bytes of sprites, go in one buffer.
const BATCH_QUADS: usize = 1 << 15;
const BATCH_BYTES: usize = 32 << 20;

static STROKES: Program = Program {
    label: "strokes",
    source: &[COMMON, wgsl!("scene/quads"), include_str!("strokes.wgsl")],
    bindings: &[],
    stages: Stages::quads::<Stroke>(
        &wgpu::vertex_attr_array![0 => Float32x4, 1 => Snorm16x4, 2 => Unorm8x4, 3 => Unorm8x4, 4 => Float32x4],
        over,
    ),
};

static SPRITES: Program = Program {
    label: "sprites",
    source: &[COMMON, wgsl!("scene/quads"), include_str!("sprites.wgsl")],
    bindings: &[Binding::Storage { read_only: true }],
    stages: Stages::quads::<Placement>(&wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint32x3], over),
};

/// Triangles in one draw, because lavapipe spends longer on starting an instance than on shading a dot.
static POINTS: Program = Program {
    label: "points",
    source: &[COMMON, wgsl!("scene/quads"), include_str!("points.wgsl")],
    bindings: &[],
    stages: Stages::of_buffer::<Point>(
        wgpu::VertexStepMode::Vertex,
        &wgpu::vertex_attr_array![0 => Float32x4, 1 => Unorm8x4],
        over,
    ),
};

fn over(_: Variant) -> Option<wgpu::BlendState> {
    Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)
}

/// A sprite as the vertex shader takes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Placement {
    corner: [f32; 2],
    scale: f32,
    opacity: f32,
    size: [u32; 2],
    first_texel: u32,
}

/// A layout, with what it was made from.
type LaidOut = ((Scene, Camera), Arc<Annotations>, Arc<Satellites>, Drawing);

#[derive(Default)]
pub(super) struct Overlay {
    lettering: Lettering,
    last: Option<LaidOut>,
}

impl Pass for Overlay {
    fn name(&self) -> &'static str {
        "overlay"
    }

    fn recipes(&self, plan: &Plan) -> Vec<Recipe> {
        let programs: &[_] = match is_overlaid(plan.frame) {
            false => &[],
            true if plan.frame.scene.satellites.is_empty() => &[&STROKES, &SPRITES],
            true => &[&STROKES, &SPRITES, &POINTS],
        };
        programs.iter().map(|program| plan.recipe(program, plan.variant.of_target())).collect()
    }

    fn record(&mut self, recorder: &mut Recorder, plan: &Plan, shot: &Shot) {
        if !shot.paints {
            return;
        }
        let (recipes, frame) = (self.recipes(plan), plan.frame);
        self.last.take_if(|((scene, camera), annotations, satellites, _)| {
            *scene != frame.scene
                || *camera != frame.camera
                || !Arc::ptr_eq(annotations, shot.annotations)
                || !Arc::ptr_eq(satellites, shot.satellites)
        });
        let (.., drawing) = self.last.get_or_insert_with(|| {
            let drawing = lay_out(frame, &mut self.lettering, shot.annotations, shot.satellites);
            ((frame.scene.clone(), frame.camera), shot.annotations.clone(), shot.satellites.clone(), drawing)
        });
        let (origin, size) = (shot.tile.origin().as_vec2(), shot.tile.extent().as_vec2());
        let touches = |[low, high]: [Vec2; 2]| high.cmpge(origin).all() && low.cmple(origin + size).all();

        let mut strokes = drawing.strokes.iter().filter(|stroke| touches(stroke.corners())).copied().peekable();
        while strokes.peek().is_some()
            && let Some(bound) = recorder.bind(&recipes[0], &shot.uniforms, Vec::new())
        {
            recorder.draw_quads(&bound, shot.target, &strokes.by_ref().take(BATCH_QUADS).collect::<Vec<_>>());
        }
        if !drawing.points.is_empty()
            && let Some(bound) = recorder.bind(&recipes[2], &shot.uniforms, Vec::new())
        {
            let corners: Vec<_> = drawing.points.iter().map(|&point| [point; 3]).collect();
            recorder.draw_triangles(&bound, shot.target, corners.as_flattened());
        }
        let mut sprites = drawing.sprites.iter().filter(|sprite| touches(sprite.corners())).peekable();
        while sprites.peek().is_some() {
            let (placements, texels) = pack(&mut sprites);
            let texels = recorder.gpu.buffer_of("sprites' texels", &texels, wgpu::BufferUsages::STORAGE);
            let Some(bound) = recorder.bind(&recipes[1], &shot.uniforms, vec![texels.as_entire_binding()]) else {
                break;
            };
            recorder.draw_quads(&bound, shot.target, &placements);
        }
    }
}

/// Takes a batch of sprites, and lays their pictures end to end, each once.
fn pack<'a>(sprites: impl Iterator<Item = &'a Sprite>) -> (Vec<Placement>, Vec<u8>) {
    let (mut placements, mut texels, mut starts) = (Vec::new(), Vec::new(), HashMap::new());
    for Sprite { image, corner, scale, opacity } in sprites.take(BATCH_QUADS) {
        let first_texel = *starts.entry(Arc::as_ptr(image)).or_insert_with(|| {
            texels.extend_from_slice(&image.data);
            (texels.len() - image.data.len()) as u32 / 4
        });
        let size = [image.width, image.height];
        placements.push(Placement {
            corner: corner.as_vec2().into(),
            scale: *scale as f32,
            opacity: *opacity,
            size,
            first_texel,
        });
        if texels.len() > BATCH_BYTES {
            break;
        }
    }
    (placements, texels)
}
