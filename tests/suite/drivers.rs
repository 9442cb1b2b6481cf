//! Adapters that are missing, modest or failing.

use crate::{
    studio::{Studio, frame},
    support::{Folder, at_most, is_refused},
};
use daylit::{
    export::{compare, read_pixels, save_still},
    render::{Gpu, Target},
    scene::Size,
};

const SCENES: [&str; 4] = [
    "look = 'lambert'; show = 'grid,cities'",
    "pipeline = 'compute'",
    "view = 'sky'; place = 'Oslo'; pipeline = 'raster'",
    "pipeline = 'reference'; samples = 2; hide = 'atmosphere'",
];

fn small(keys: &str) -> daylit::scene::Frame {
    frame(&format!("time = '2024-06-21T18:00Z'; size = '200x150'; {keys}"))
}

#[test]
fn render_works_in_silence_with_an_empty_environment() {
    let folder = Folder::new();
    let mut command = folder.command("render --size 64x64 -o earth.png");
    // These two tell the loaders where a driver is, on machines that keep it somewhere unusual.
    let kept = std::env::vars().filter(|(name, _)| ["VK_DRIVER_FILES", "LD_LIBRARY_PATH"].contains(&name.as_str()));
    let output = command.env_clear().envs(kept).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty() && output.stdout.is_empty(), "{output:?}");
    assert!(folder.image("earth.png").data.iter().any(|&value| value > 100));
}

#[test]
fn with_no_driver_one_message_names_the_package_and_the_numbers_still_work() {
    let folder = Folder::new();
    folder.ok("render --size 8x8 -o a.png");
    let before = folder.image("a.png");
    let without = |arguments: &str| {
        let mut command = folder.command(arguments);
        command.envs(
            ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"].map(|name| (name, "/none.json")),
        );
        command
    };
    for arguments in ["render -o a.png", "adapters", "timelapse --from 2024-01-01 --to 2024-01-02 --frames 2 -o frames"]
    {
        assert_eq!(is_refused(&mut without(arguments), "mesa-vulkan-drivers").lines().count(), 1);
    }
    for arguments in ["sun", "almanac --place Oslo", "compare a.png a.png"] {
        assert!(without(arguments).output().unwrap().status.success());
    }
    assert_eq!(folder.image("a.png"), before);
    folder.refuses("render --adapter voodoo -o a.png", "no adapter matches 'voodoo'");
}

#[test]
fn opengl_and_an_adapter_with_the_default_limits_draw_the_same_pictures() {
    let best = Gpu::open(None).unwrap();
    let modest = Gpu::with_limits(Gpu::open(None).unwrap().adapter, wgpu::Limits::default()).unwrap();
    let [mut best, mut modest, mut gl] = [best, modest, Gpu::open(Some("opengl")).unwrap()].map(|gpu| Studio::on(&gpu));
    for frame in SCENES.map(small) {
        let expected = best.image(&frame);
        assert_eq!(modest.image(&frame), expected);
        at_most(0.01, "FLIP from OpenGL", [compare(&gl.image(&frame), &expected).unwrap().flip_mean]);
    }
    let tiled = frame("time = '2024-06-21T18:00Z'; size = '9000x40'; view = 'map'; show = 'grid'");
    assert_eq!(modest.image(&tiled), best.image(&tiled));
}

#[test]
fn a_lost_device_is_one_clear_error_and_the_old_file_stays() {
    let folder = Folder::new();
    folder.write("old.png", "old");
    for (frame, is_warm) in SCENES.map(small).iter().flat_map(|frame| [(frame, false), (frame, true)]) {
        let mut studio = Studio::new();
        if is_warm {
            studio.image(frame);
        }
        studio.renderer.gpu().device.destroy();
        let error =
            save_still(&mut studio.renderer, frame, &folder.path("old.png"), true, drop).unwrap_err().to_string();
        assert!(error.contains("device was lost"), "{error}");
    }
    assert_eq!(std::fs::read(folder.path("old.png")).unwrap(), b"old");
}

#[test]
fn a_target_that_the_adapter_cannot_hold_is_an_error_from_then_on() {
    let mut studio = Studio::new();
    Target::new(studio.renderer.gpu(), Size { width: 1 << 20, height: 1 << 20 }, true);
    let error = read_pixels(&mut studio.renderer, &small("")).unwrap_err().to_string();
    assert!(error.contains("--adapter"), "{error}");
}

#[test]
fn an_adapter_that_runs_out_of_memory_says_so_and_the_old_file_stays() {
    let folder = Folder::new();
    folder.ok("render --view map --look lambert --size 10800x5400 -o big.jpg");
    folder.write("old.png", "old");
    // Somewhere on the way up there is room to read the map, but none for its texture.
    let is_told = (500..4000).step_by(100).any(|megabytes| {
        let render = "daylit render --adapter llvmpipe --look lambert --zoom 9 --day-map big.jpg -o old.png";
        let output = folder.shell(&format!("ulimit -c 0 -v {megabytes}000; exec {render}")).output().unwrap();
        assert_eq!(std::fs::read(folder.path("old.png")).unwrap(), b"old");
        output.status.code() == Some(2) && output.stderr.starts_with(b"error: the adapter is out of memory")
    });
    assert!(is_told);
}
