//! The Milky Way, laid over the finished picture wherever space shows. It has no part in a frame that would drown it.

use super::{Pass, Plan, Shot};
use crate::{
    media::decode_map,
    render::{
        Gpu,
        exposure::milky_way,
        program::{Binding, COMMON, PIXEL, Program, Recipe, Stages, wgsl},
        recorder::Recorder,
        variant::Variant,
    },
    scene::Size,
};

static MILKY_WAY: Program = Program {
    label: "milky way",
    source: &[
        COMMON,
        PIXEL,
        wgsl!("scene/quads"),
        include_str!("stars_past_clouds.wgsl"),
        include_str!("milky_way.wgsl"),
    ],
    bindings: &[Binding::Texture],
    stages: Stages::Render { in_software: None, instances: None, blend },
};

#[derive(Default)]
pub(super) struct MilkyWay {
    /// Made for the first frame that shows it.
    map: Option<wgpu::TextureView>,
}

impl Pass for MilkyWay {
    fn name(&self) -> &'static str {
        MILKY_WAY.label
    }

    fn recipes(&self, plan: &Plan) -> Vec<Recipe> {
        let shows = milky_way(plan.frame, plan.heavens.exposure) > 0.0;
        shows.then(|| plan.recipe(&MILKY_WAY, plan.variant.of_deep_sky())).into_iter().collect()
    }

    fn record(&mut self, recorder: &mut Recorder, plan: &Plan, shot: &Shot) {
        let recipe = self.recipes(plan)[0];
        let map = wgpu::BindingResource::TextureView(self.map.get_or_insert_with(|| upload(recorder.gpu)));
        if shot.paints
            && let Some(bound) = recorder.bind(&recipe, &shot.uniforms, vec![map])
        {
            let mut pass = recorder.begin(MILKY_WAY.label, shot.target, wgpu::LoadOp::Load);
            bound.set(&mut pass);
            pass.draw(0..4, 0..1);
        }
    }
}

fn upload(gpu: &Gpu) -> wgpu::TextureView {
    let bytes = include_bytes!("../../../assets/maps/milky-way-2048.jpg");
    let image = decode_map(bytes, MILKY_WAY.label, 0).expect("the built-in map is valid");
    let size = Size { width: image.width, height: image.height };
    let texture = gpu.texture(MILKY_WAY.label, size, 1, wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::COPY_DST);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(image.width), ..Default::default() };
    gpu.queue.write_texture(texture.as_image_copy(), &image.data, layout, texture.size());
    texture.create_view(&Default::default())
}

/// Light adds. Encoded values are screened, which in a dark sky comes to nearly the same.
fn blend(variant: Variant) -> Option<wgpu::BlendState> {
    let dst_factor = if variant.linear { wgpu::BlendFactor::One } else { wgpu::BlendFactor::OneMinusSrc };
    let both = wgpu::BlendComponent { dst_factor, ..wgpu::BlendComponent::REPLACE };
    Some(wgpu::BlendState { color: both, alpha: both })
}
