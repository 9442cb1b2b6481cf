//! What can only be checked from inside: layouts, the tables, and the path tracer in airs with known answers.

use super::{tables::Table, uniforms::Disc, *};
use crate::scene::Scene;
use half::f16;
use wgpu::naga;

pub(super) fn frame(toml: &str) -> Frame {
    Frame::new(&Scene::from_toml(&format!("time = '2024-03-20T12:00Z'\n{toml}")).unwrap()).unwrap()
}

pub(super) fn bytes(gpu: &Gpu, target: &Target) -> Vec<u8> {
    let mut readback = Readback::new(gpu, target.size(), target);
    readback.copy(target, 0, target.size().width);
    let length = (target.size().width * target.pixel_bytes()) as usize;
    readback.read(|rows, stride| Ok(rows.chunks(stride).flat_map(|row| &row[..length]).copied().collect())).unwrap()
}

pub(super) fn floats(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|half| f16::from_le_bytes(*half).to_f64()).collect()
}

#[test]
fn every_shader_is_valid_and_lays_out_the_uniforms_as_rust_does() {
    for pass in [Pass::Haze, Pass::Raster, Pass::Compute, Pass::Reference, Pass::Stars, Pass::Bake("")] {
        specialise::Parsed::new(&pass.source(false)).unwrap_or_else(|fault| panic!("{fault}"));
    }
    let module = naga::front::wgsl::parse_str(&Pass::Haze.source(false)).unwrap();
    for (name, offsets, size) in [
        ("Uniforms", Uniforms::OFFSETS, size_of::<Uniforms>()),
        ("Air", Air::OFFSETS, size_of::<Air>()),
        ("Disc", Disc::OFFSETS, size_of::<Disc>()),
    ] {
        let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
        let wgsl: Vec<_> =
            members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        let rust: Vec<_> = offsets.iter().copied().filter(|(field, _)| !field.starts_with('_')).collect();
        assert_eq!((wgsl, *span as usize), (rust, size));
    }
}

#[test]
fn the_embedded_tables_are_what_the_compute_shaders_build() {
    const ORDERS_OF_SCATTERING: usize = 12;
    let (gpu, frame) = (Gpu::open(None).unwrap(), frame(""));
    let mut renderer = Renderer::new(&gpu);
    let (heavens, tile) = (Heavens::new(&frame), Tile::whole(frame.scene.size));
    renderer.bindings.write(&Uniforms::new(&frame, &heavens, renderer.air, tile, &Region::new(&frame, &heavens, tile)));
    for (index, (name, table)) in ["depth", "skylight", "daylight"].into_iter().zip(Table::ALL).enumerate() {
        // One invocation writes all six of a point's moments.
        let (rounds, rows) =
            if name == "skylight" { (ORDERS_OF_SCATTERING, table.size.height / 6) } else { (1, table.size.height) };
        let mut built = Vec::new();
        for _ in 0..rounds {
            let (target, mut encoder) = (Target::new(&gpu, table.size, true), gpu.encoder());
            let variant = Variant::new(&frame, &heavens, false).plain(false);
            let bake = renderer.passes.compute(Pass::Bake(name), variant).unwrap();
            bake.dispatch(
                &mut encoder,
                &renderer.bindings.group(),
                vec![TextureView(&target.view)],
                [table.size.width, rows],
            );
            gpu.queue.submit([encoder.finish()]);
            built = bytes(&gpu, &target);
            renderer.bindings.tables[index] = Some(target.view);
        }
        if std::env::var_os("DAYLIT_BLESS").is_some() {
            std::fs::write(format!("{}/assets/air/{name}.bin", env!("CARGO_MANIFEST_DIR")), built).unwrap();
            continue;
        }
        let (built, embedded) = (floats(&built), floats(table.texels));
        // Drivers round and filter differently, most of all where twilight's last light is nearly nothing.
        let close = built.iter().zip(&embedded).filter(|(a, b)| (*a - *b).abs() <= 0.02 * b.abs() + 2e-4).count();
        let apart = built.len() - close;
        assert!(built.len() == embedded.len() && apart * 100 < built.len(), "{apart} values of {name} are out of date");
    }
}
