//! Building the tables that depend on the air alone. That takes seconds in software, so only a test does it.

use crate::render::{
    Gpu, Target,
    bindings::Bindings,
    program::{Binding, COMMON, Program, Recipe, SCATTERING, Stages},
    recorder::{Pipelines, Recorder},
    tables::Table,
    uniforms::Uniforms,
    variant::Variant,
};

const ORDERS_OF_SCATTERING: usize = 12;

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
                    "fn main(@builtin(global_invocation_id) id: vec3u) { u = uniforms; bake_",
                    $table,
                    "(id); }"
                ),
            ],
            bindings: &[Binding::Output],
            stages: Stages::Compute,
        }
    };
}

/// In the order of [`Table::ALL`].
static BAKERS: [Program; 4] = [baker!("depth"), baker!("skylight"), baker!("daylight"), baker!("aureole")];

/// Each table's name and half floats, each built from those before it.
pub(in crate::render) fn tables(gpu: &Gpu, uniforms: &Uniforms) -> crate::Result<Vec<(&'static str, Vec<u8>)>> {
    let (mut bindings, mut built) = (Bindings::new(gpu), Vec::new());
    for (index, (program, table)) in BAKERS.iter().zip(Table::ALL).enumerate() {
        let recipe = Recipe { program, variant: Variant::PLAIN, format: wgpu::TextureFormat::Rgba16Float };
        let pipelines = Pipelines(vec![(recipe, recipe.build(gpu, &bindings.layout)?)]);
        // One invocation writes all six of a point's moments.
        let (rounds, moments) = if program.label == "skylight" { (ORDERS_OF_SCATTERING, 6) } else { (1, 1) };
        let mut texels = Vec::new();
        for _ in 0..rounds {
            let (target, mut encoder) = (Target::new(gpu, table.size, true), gpu.encoder(program.label));
            let mut recorder = Recorder::new(gpu, &mut encoder, &pipelines, &bindings);
            if let Some(bound) =
                recorder.bind(&recipe, uniforms, vec![wgpu::BindingResource::TextureView(&target.view)])
            {
                recorder.dispatch(&bound, [table.size.width, table.size.height / moments]);
            }
            gpu.queue.submit([encoder.finish()]);
            texels = target.read(gpu)?;
            bindings.tables[index] = Some(target.view);
        }
        built.push((program.label, texels));
    }
    Ok(built)
}
