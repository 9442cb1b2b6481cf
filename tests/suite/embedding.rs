//! The renderer on a caller's device, encoder and files.

use crate::studio::{Studio, frame, paint_map};
use daylit::{
    Error, GpuError,
    export::read_pixels,
    media::Memory,
    render::{Gpu, Profile, Renderer, Target},
    scene::{Frame, Scene, Size},
};
use glam::DVec3;
use std::sync::Arc;

const SIZE: Size = Size { width: 96, height: 64 };

/// A device as a game opens it: no features, the default limits, and a panic on any error.
fn callers_gpu() -> Gpu {
    let Gpu { adapter, profile, .. } = Gpu::open(None).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let mut gpu = Gpu::new(&adapter, &device, &queue);
    gpu.profile = profile;
    gpu
}

fn small(keys: &str) -> Frame {
    frame(&format!("size = '{SIZE}'; {keys}"))
}

fn complete(renderer: &mut Renderer, frame: &Frame, target: &Target) {
    let jobs = renderer.missing(frame, target);
    let finished = std::thread::spawn(move || jobs.iter().map(|job| job.run().unwrap()).collect::<Vec<_>>());
    finished.join().unwrap().into_iter().for_each(|finished| renderer.install(finished));
    assert!(renderer.missing(frame, target).is_empty());
}

#[test]
fn frames_recorded_into_one_encoder_are_those_drawn_alone_and_wait_for_the_callers_submit() {
    let gpu = callers_gpu();
    let mut renderer = Renderer::new(&gpu);
    let frames = [
        "time = '2024-04-09T06:00Z'; orbit = '165,0'; zoom = 0.3; show = 'clock,axis'",
        "time = '2024-06-21T18:00Z'; view = 'sky'; place = 'Oslo'",
        "time = '2024-06-21T12:00Z'; zoom = 0.3; pipeline = 'compute'",
    ]
    .map(small);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let targets = frames.each_ref().map(|frame| {
        let target = Target::new(&gpu, SIZE, false);
        complete(&mut renderer, frame, &target);
        renderer.record(&mut encoder, frame, &target).unwrap();
        target
    });
    assert!(targets[0].read(&gpu).unwrap().iter().all(|&byte| byte == 0));
    gpu.queue.submit([encoder.finish()]);
    for (frame, target) in frames.iter().zip(targets) {
        assert!(target.read(&gpu).unwrap() == Studio::on(&gpu).image(frame).data);
    }
}

#[test]
fn a_windows_kind_of_texture_gets_the_same_picture_from_every_pipeline() {
    let gpu = callers_gpu();
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE.width, height: SIZE.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Bgra8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let (target, mut renderer) = (Target::of(&texture).unwrap(), Renderer::new(&gpu));
    for pipeline in ["'raster'", "'compute'", "'reference'; samples = 2"] {
        let frame = small(&format!("time = '2024-06-21T12:00Z'; look = 'lambert'; pipeline = {pipeline}"));
        complete(&mut renderer, &frame, &target);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.record(&mut encoder, &frame, &target).unwrap();
        gpu.queue.submit([encoder.finish()]);
        let rgba =
            target.read(&gpu).unwrap().as_chunks().0.iter().flat_map(|&[b, g, r, a]| [r, g, b, a]).collect::<Vec<_>>();
        let expected = read_pixels(&mut renderer, &frame).unwrap().data;
        assert!(rgba.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{pipeline}");
    }
}

#[test]
fn recording_makes_do_with_a_like_pipeline_and_says_when_it_has_none() {
    let gpu = callers_gpu();
    let (mut renderer, target) = (Renderer::new(&gpu), Target::new(&gpu, SIZE, false));
    let [plain, shaped, map] = ["", "power = 2", "view = 'map'"]
        .map(|keys| small(&format!("time = '2024-06-21T12:00Z'; look = 'lambert'; {keys}")));
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    assert!(matches!(renderer.record(&mut encoder, &plain, &target), Err(Error::NotReady)));
    complete(&mut renderer, &plain, &target);
    assert!(matches!(renderer.record(&mut encoder, &map, &target), Err(Error::NotReady)));
    assert_eq!(renderer.missing(&shaped, &target).len(), 1);
    renderer.record(&mut encoder, &shaped, &target).unwrap();
    gpu.queue.submit([encoder.finish()]);
    assert!(target.read(&gpu).unwrap() == read_pixels(&mut renderer, &plain).unwrap().data);
}

#[test]
fn files_come_from_the_host_and_errors_can_be_matched() {
    let files = Arc::new(Memory::default());
    files.insert("red.png", paint_map(16, |_| DVec3::X).to_png().unwrap());
    files.insert("words.png", &b"no picture"[..]);
    let mut renderer = Renderer::with_source(&callers_gpu(), files);
    let mut with = |map: &str| {
        read_pixels(&mut renderer, &small(&format!("look = 'lambert'; view = 'map'; ambient = 1; day-map = '{map}'")))
    };
    assert!(with("red.png").unwrap().data.chunks(4).all(|pixel| pixel == [255, 0, 0, 255]));
    assert!(matches!(with("words.png"), Err(Error::BadFile { key: "day-map", .. })));
    assert!(
        matches!(with("Cargo.toml"), Err(Error::Io { source, .. }) if source.kind() == std::io::ErrorKind::NotFound)
    );

    assert!(matches!(Scene::from_toml("zom = 2"), Err(Error::UnknownKey { nearest, .. }) if nearest == "zoom"));
    assert!(matches!(Scene::from_toml("zoom = -2"), Err(Error::BadValue { key, .. }) if key == "zoom"));
    assert!(matches!(Scene::from_toml("format = 99"), Err(Error::NewerFormat(99))));
    assert!(matches!(Gpu::open(Some("voodoo")), Err(Error::Gpu(GpuError::NoMatch { .. }))));
}

#[test]
fn either_profile_can_be_forced_and_both_draw_the_same() {
    let mut gpu = Gpu::open(None).unwrap();
    let [software, hardware] = [Profile::Software, Profile::Hardware].map(|profile| {
        gpu.profile = profile;
        Studio::on(&gpu).image(&frame("time = '2024-06-21T12:00Z'; size = '480x270'"))
    });
    assert!(software != hardware && daylit::export::compare(&software, &hardware).unwrap().flip_mean <= 0.015);
}
