//! What can only be checked from inside: layouts, the tables, and the path tracer in airs with known answers.

use super::{tables::Table, uniforms::Disc, *};
use crate::{
    scene::{Projection, Scene},
    world::LatLon,
};
use glam::DVec3;
use half::f16;
use std::f64::consts::PI;
use wgpu::naga;

pub(super) fn frame(toml: &str) -> Frame {
    Frame::new(&Scene::from_toml(&format!("time = '2024-03-20T12:00Z'\n{toml}")).unwrap()).unwrap()
}

pub(super) fn floats(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|half| f16::from_le_bytes(*half).to_f64()).collect()
}

/// The recipes of every pass, over scenes that switch each constant both ways.
fn recipes(gpu: &Gpu) -> Vec<program::Recipe> {
    let scenes = [
        "look = 'lambert'\npower = 2\nshow = 'grid'\nbackground = 'transparent'\nsatellites = 'any'",
        "time = '2024-04-08T18:17Z'\norbit = '165,0'\nzoom = 0.3",
        "time = '2024-04-08T18:42Z'\nview = 'sky'\nplace = 'Dallas'",
        "time = '2024-01-25T20:00Z'\nview = 'sky'\nplace = 'Cairo'\naltitude = 420",
    ];
    let scenes = scenes.map(String::from).into_iter();
    let scenes = scenes.chain(Projection::WORDS.iter().map(|name| format!("projection = '{name}'\nplace = '0,0'")));
    let (passes, mut recipes) = (passes::all(gpu), Vec::new());
    for (keys, linear) in scenes.zip([false, true].into_iter().cycle()) {
        let target = Target::new(gpu, Size { width: 1, height: 1 }, linear);
        for pipeline in ["raster", "compute", "reference"] {
            let scene = Scene::from_toml(&format!("{keys}\npipeline = '{pipeline}'")).unwrap();
            let frame = Frame::new(&scene.resolve(Default::default()).unwrap()).unwrap();
            recipes.extend(passes.iter().flat_map(|pass| pass.recipes(&plan(&frame, &target))));
        }
    }
    recipes
}

#[test]
fn every_shader_is_valid_whole_and_pruned() {
    let recipes = recipes(&Gpu::open(None).unwrap());
    let labels: std::collections::BTreeSet<_> = recipes.iter().map(|recipe| recipe.program.label).collect();
    assert_eq!(labels.len(), 14, "{labels:?}");
    for source in recipes.iter().map(program::Recipe::source) {
        let whole =
            naga::front::wgsl::parse_str(&source).unwrap_or_else(|fault| panic!("{}", fault.emit_to_string(&source)));
        for module in [whole, specialise::without_dead_code(&source).unwrap()] {
            let checked =
                naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default()).validate(&module);
            checked.unwrap_or_else(|fault| panic!("{}", fault.emit_to_string(&source)));
        }
        assert!(!source.contains("atan2("), "Metal's is undefined where y is 0; use `half_turns`");
    }
}

#[test]
fn the_shaders_lay_out_the_uniforms_as_rust_does() {
    let module = naga::front::wgsl::parse_str(&(Variant::PLAIN.constants() + program::COMMON)).unwrap();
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
    let gpu = Gpu::open(None).unwrap();
    let baked =
        passes::bake::tables(&gpu, USUAL_HAZE, wgpu::TextureFormat::Rgba16Float).unwrap().views.map(Option::unwrap);
    for ((name, view), table) in ["depth", "skylight", "daylight", "aureole"].into_iter().zip(baked).zip(Table::ALL) {
        let built = Target { texture: view.texture().clone(), view }.read(&gpu).unwrap();
        if std::env::var_os("DAYLIT_BLESS").is_some() {
            std::fs::write(format!("{}/assets/air/{name}.bin", env!("CARGO_MANIFEST_DIR")), built).unwrap();
            continue;
        }
        let (built, embedded) = (floats(&built), floats(table.texels));
        // Drivers round and filter differently, most of all where twilight's last light is nearly nothing.
        let close = built.iter().zip(&embedded).filter(|(a, b)| (*a - *b).abs() <= 0.02 * b.abs() + 2e-4).count();
        let apart = built.len() - close;
        assert!(built.len() == embedded.len() && apart * 100 < built.len(), "{apart} values of {name} are out of date");
        let off = built.iter().zip(&embedded).map(|(a, b)| (a - b).abs() / (b.abs() + 0.01));
        let worst = off.max_by(f64::total_cmp).unwrap();
        println!("{name}: {apart} apart, the worst by {worst}");
        assert!(worst < 0.1, "a value of {name} is off by {worst}");
    }
}

/// The path tracer's green light in each pixel of a map, seen from straight above, after the Sun's angle from there.
fn trace(air: Air, ground: u8, samples: u32) -> Vec<(f64, f64)> {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("ground.png");
    crate::media::Image { width: 2, height: 1, channels: 3, data: vec![ground; 6] }.save(&map).unwrap();
    // The simple Sun stands over the centre, so each pixel's distance from there is the Sun's from its zenith.
    let keys = "look = 'lambert'\nshow = 'atmosphere'\nambient = 0\nsun-model = 'simple'\nprojection = 'azimuthal'";
    let LatLon { lat, lon } = LatLon::from_unit(frame(keys).to_sun);
    let frame = frame(&format!(
        "{keys}\ncenter = '{lat},{lon}'\nsize = '90x90'\npipeline = 'reference'\nsamples = {samples}\nday-map = '{}'",
        map.display()
    ));
    let gpu = Gpu::open(None).unwrap();
    let (mut renderer, target) =
        (Renderer { air: Some(air), ..Renderer::new(&gpu) }, Target::new(&gpu, frame.scene.size, true));
    renderer.prepare(&frame).unwrap();
    renderer.draw(&frame, Tile::whole(target.size()), &target).unwrap();
    let angle = |at: u32| (f64::from(at % 90) - 44.5).hypot(f64::from(at / 90) - 44.5) * PI / 40.5;
    let light = floats(&target.read(&gpu).unwrap());
    (0..).map(angle).zip(light.into_iter().skip(1).step_by(4)).filter(|(angle, _)| *angle < PI).collect()
}

/// Air with only molecules and aerosols, of these optical depths.
fn air(rayleigh: f32, mie: f32, mie_albedo: f32) -> Air {
    let earth = Air::of_earth(USUAL_HAZE);
    let (rayleigh, mie) = ([rayleigh / earth.rayleigh_scale; 3], [mie / earth.mie_scale; 3]);
    Air { rayleigh, mie, mie_albedo: [mie_albedo; 3], ozone: [0.0; 3], ..earth }
}

/// The traced light over that of a formula in the Sun's cosine, where the Sun is high enough for the air to be flat.
fn over_formula(traced: &[(f64, f64)], formula: impl Fn(f64) -> f64) -> f64 {
    let high = || traced.iter().filter(|(angle, _)| *angle < 1.0);
    high().map(|(_, light)| light).sum::<f64>() / high().map(|(angle, _)| formula(angle.cos())).sum::<f64>()
}

#[test]
fn traced_through_air_that_only_absorbs_the_ground_follows_beers_law() {
    for depth in [0.0, 0.5] {
        let ratio =
            over_formula(&trace(air(0.0, depth as f32, 0.0), 255, 16), |cos| cos * (-depth * (1.0 + 1.0 / cos)).exp());
        assert!((ratio - 1.0).abs() < 0.01, "{depth}: {ratio}");
    }
}

#[test]
fn traced_thin_air_over_black_ground_scatters_once_by_rayleighs_law() {
    const DEPTH: f64 = 0.002;
    let once =
        |cos: f64| 0.75 * (1.0 + cos * cos) / 4.0 * cos / (1.0 + cos) * (1.0 - (-DEPTH * (1.0 + 1.0 / cos)).exp());
    let ratio = over_formula(&trace(air(DEPTH as f32, 0.0, 1.0), 0, 16), once);
    assert!((ratio - 1.0).abs() < 0.015, "{ratio}");
}

/// A white furnace. Under light from all sides such a planet is as bright as that light, so by symmetry its mean
/// brightness under one Sun is a quarter, as with no air.
#[test]
fn traced_air_that_absorbs_nothing_over_white_ground_loses_no_light() {
    for air in [air(1.0, 0.0, 1.0), air(0.2, 0.8, 1.0)] {
        let traced = trace(air, 255, 128);
        let area = |angle: f64| angle.sin() / angle;
        let total: f64 = traced.iter().map(|(angle, _)| area(*angle)).sum();
        let mean = traced.iter().map(|(angle, light)| light * area(*angle)).sum::<f64>() / total;
        assert!((4.0 * mean - 1.0).abs() < 0.015, "{mean}");
    }
}

#[test]
fn the_tabulated_beam_is_the_one_that_the_sun_command_integrates() {
    let beam = floats(Table::ALL[2].texels);
    for elevation in [2.0_f64, 5.0, 15.0, 45.0, 90.0] {
        // `sun_coordinate` in `tables.wgsl`.
        let warp = |cos: f64| (cos + 0.03) / ((cos + 0.03).abs() + 0.25);
        let column = (warp(elevation.to_radians().sin()) - warp(-0.35)) / (warp(1.0) - warp(-0.35)) * 4095.0;
        let tabulated = DVec3::from_slice(&beam[4 * column.round() as usize..]) / 4096.0;
        let error = tabulated / crate::world::air::transmittance(elevation) - 1.0;
        assert!(error.abs().max_element() < 0.03, "{elevation}°: {error}");
    }
}
