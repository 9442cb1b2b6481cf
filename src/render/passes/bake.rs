//! Building the tables that depend on the air alone. It takes a second or two in software, in short submissions.

use crate::{
    Result,
    render::{
        Gpu,
        bindings::Bindings,
        program::{Binding, COMMON, Program, Recipe, SCATTERING, Stages},
        recorder::{Pipelines, Recorder},
        tables::{Table, Tables},
        uniforms::{Air, Uniforms},
        variant::Variant,
    },
    scene::View,
};
use bytemuck::Zeroable;
use wgpu::TextureUsages;

/// The rings of directions that each order of scattering is gathered from. The first only need to be near.
const RINGS: [u32; 10] = [4, 4, 4, 4, 4, 4, 4, 6, 12, 12];
/// Texels in a submission, so that frames can be drawn between two.
const TEXELS_PER_SUBMISSION: u32 = 1024;

macro_rules! baker {
    ($table:literal) => {
        Program {
            label: $table,
            source: &[
                COMMON,
                SCATTERING,
                include_str!("bake.wgsl"),
                concat!(
                    "@compute @workgroup_size(WORKGROUP, WORKGROUP)\n",
                    "fn main(@builtin(global_invocation_id) id: vec3u) {\n",
                    "    u = uniforms;\n",
                    "    bake_",
                    $table,
                    "(id.xy + vec2u(u.first_pixel));\n",
                    "}"
                ),
            ],
            bindings: &[Binding::Output],
            stages: Stages::Compute,
        }
    };
}

/// In the order of [`Table::ALL`]. Each reads the tables before it.
static BAKERS: [Program; 4] = [baker!("depth"), baker!("skylight"), baker!("daylight"), baker!("aureole")];

pub(in crate::render) fn tables(gpu: &Gpu, haze: f64, format: wgpu::TextureFormat) -> Result<Tables> {
    let mut bindings = Bindings::new(gpu);
    for (index, (program, table)) in BAKERS.iter().zip(Table::ALL).enumerate() {
        let recipe = Recipe { program, variant: Variant::PLAIN, format };
        let pipelines = Pipelines(vec![(recipe, recipe.build(gpu, &bindings.layout)?)]);
        // One invocation writes all six of a point's moments.
        let (rounds, moments) = if program.label == "skylight" { (&RINGS[..], 6) } else { (&[0][..], 1) };
        let (width, height) = (table.size.width, table.size.height / moments);
        let rows = (TEXELS_PER_SUBMISSION / width).max(8);
        for &sample in rounds {
            let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
            let view = gpu.texture(program.label, table.size, 1, format, usage).create_view(&Default::default());
            for row in (0..height).step_by(rows as usize) {
                let uniforms =
                    Uniforms { air: Air::of_earth(haze), sample, first_pixel: [0.0, row as f32], ..Uniforms::zeroed() };
                let mut encoder = gpu.encoder(program.label);
                let mut recorder = Recorder::new(gpu, &mut encoder, &pipelines, &bindings, View::Globe);
                if let Some(bound) = recorder.bind(&recipe, &uniforms, vec![wgpu::BindingResource::TextureView(&view)])
                {
                    recorder.dispatch(&bound, [width, rows.min(height - row)]);
                }
                gpu.wait(Some(gpu.queue.submit([encoder.finish()])))?;
            }
            bindings.tables.views[index] = Some(view);
        }
    }
    Ok(Tables { haze: Some(haze), ..bindings.tables })
}
