//! Puts a drawing on a tile. Each stroke and sprite is one quad, shaded from the whole frame's coordinates, so it
//! comes out the same in whichever tile it falls.

use std::{collections::HashMap, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, dvec2};
use wgpu::BufferUsages;

use crate::{
    Result,
    media::Image,
    render::{
        Gpu, Target, Tile,
        bindings::group,
        passes::{paint, render_pipeline},
    },
};

const COMMON: &str =
    concat!(include_str!("../../../shaders/lib/color.wgsl"), include_str!("../../../shaders/scene/overlay.wgsl"));
const STROKES: &str = include_str!("../../../shaders/passes/strokes.wgsl");
const SPRITES: &str = include_str!("../../../shaders/passes/sprites.wgsl");
/// How many quads, and how many bytes of sprites, go in one submission. This bounds the driver's memory.
const BATCH_QUADS: usize = 1 << 15;
const BATCH_BYTES: usize = 32 << 20;

/// The overlays of a whole frame, from the bottom up.
#[derive(Default)]
pub(super) struct Drawing {
    pub strokes: Vec<Stroke>,
    pub sprites: Vec<Sprite>,
}

/// A segment of a line, or a dot. The shader describes the fields.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stroke {
    pub ends: [[f32; 2]; 2],
    pub joints: [[i16; 2]; 2],
    pub color: [u8; 4],
    pub halo_color: [u8; 4],
    pub radius: f32,
    pub halo_width: f32,
    pub dash: f32,
    pub along: f32,
}

impl Stroke {
    pub fn between(self, ends: [DVec2; 2], joints: [DVec2; 2], along: f64) -> Self {
        let joints = joints.map(|joint| (joint * f64::from(i16::MAX)).as_i16vec2().into());
        Self { ends: ends.map(|end| end.as_vec2().into()), joints, along: along as f32, ..self }
    }
}

/// An RGBA picture in its place.
pub(super) struct Sprite {
    image: Arc<Image>,
    corner: DVec2,
    scale: f64,
    opacity: f32,
}

impl Sprite {
    /// The corner is a whole pixel, which keeps text sharp.
    pub fn centered(image: Arc<Image>, center: DVec2, scale: f64, opacity: f32) -> Self {
        let sprite = Self { image, corner: center, scale, opacity };
        Self { corner: (center - sprite.size() / 2.0).round(), ..sprite }
    }

    fn size(&self) -> DVec2 {
        dvec2(self.image.width.into(), self.image.height.into()) * self.scale
    }
}

/// The shader's `Sprite`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Placement {
    corner: [f32; 2],
    size: [u32; 2],
    first_texel: u32,
    scale: f32,
    opacity: f32,
    padding: u32,
}

/// The pipelines by shader and by whether the target is linear, each compiled at first use.
#[derive(Default)]
pub(super) struct Painter(HashMap<(&'static str, bool), wgpu::RenderPipeline>);

impl Painter {
    pub fn paint(&mut self, gpu: &Gpu, drawing: &Drawing, tile: Tile, target: &Target) -> Result<()> {
        let (origin, size) = (tile.origin().as_vec2(), tile.extent().as_vec2());
        let touches = |low: Vec2, high: Vec2| high.cmpge(origin).all() && low.cmple(origin + size).all();
        let mut previous = None;
        let mut draw = |shader, quads: usize, stored: &[&[u8]]| {
            let linear = target.is_linear();
            let pipeline = self.0.entry((shader, linear)).or_insert_with(|| pipeline(gpu, shader, linear));
            let group = bind(gpu, pipeline, bytemuck::bytes_of(&[origin, size].map(<[f32; 2]>::from)), stored);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let mut pass = paint(&mut encoder, target, false);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..4, 0..quads as u32);
            drop(pass);
            // Only a drawing of many batches waits for the device.
            let submission = gpu.queue.submit([encoder.finish()]);
            let is_full = quads == BATCH_QUADS || stored.iter().any(|bytes| bytes.len() > BATCH_BYTES);
            match std::mem::replace(&mut previous, is_full.then_some(submission)) {
                None => Ok(()),
                full => gpu.wait(full),
            }
        };

        let strokes = drawing.strokes.iter().filter(|stroke| {
            let ([from, to], reach) = (stroke.ends.map(Vec2::from), stroke.radius + stroke.halo_width + 1.0);
            touches(from.min(to) - reach, from.max(to) + reach)
        });
        let mut strokes = strokes.copied().peekable();
        while strokes.peek().is_some() {
            let batch: Vec<_> = strokes.by_ref().take(BATCH_QUADS).collect();
            draw(STROKES, batch.len(), &[bytemuck::cast_slice(&batch)])?;
        }

        let sprites = drawing.sprites.iter().filter(|sprite| {
            touches((sprite.corner - sprite.scale).as_vec2(), (sprite.corner + sprite.size() + sprite.scale).as_vec2())
        });
        let mut sprites = sprites.peekable();
        while sprites.peek().is_some() {
            let (placements, texels) = pack(&mut sprites);
            draw(SPRITES, placements.len(), &[bytemuck::cast_slice(&placements), &texels])?;
        }
        Ok(())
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
        let (corner, size, scale) = (corner.as_vec2().into(), [image.width, image.height], *scale as f32);
        placements.push(Placement { corner, size, first_texel, scale, opacity: *opacity, padding: 0 });
        if texels.len() > BATCH_BYTES {
            break;
        }
    }
    (placements, texels)
}

fn bind(gpu: &Gpu, pipeline: &wgpu::RenderPipeline, uniform: &[u8], stored: &[&[u8]]) -> wgpu::BindGroup {
    let mut buffers = vec![gpu.buffer_of(uniform, BufferUsages::UNIFORM)];
    buffers.extend(stored.iter().map(|bytes| gpu.buffer_of(bytes, BufferUsages::STORAGE)));
    group(gpu, &pipeline.get_bind_group_layout(0), buffers.iter().map(wgpu::Buffer::as_entire_binding).collect())
}

fn pipeline(gpu: &Gpu, shader: &str, linear: bool) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl([COMMON, shader].concat().into());
    let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("overlay"), source });
    let options = wgpu::PipelineCompilationOptions { constants: &[("LINEAR", linear.into())], ..Default::default() };
    let keep = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Zero,
        dst_factor: wgpu::BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    };
    let blend = Some(wgpu::BlendState { color: wgpu::BlendComponent::OVER, alpha: keep });
    render_pipeline(
        gpu,
        &module,
        None,
        options,
        None,
        wgpu::ColorTargetState { blend, ..Target::format(linear).into() },
    )
}
