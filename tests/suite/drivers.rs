//! Adapters that are missing, modest or failing.

use crate::{
    studio::{Studio, frame, modest_gpu},
    support::{Folder, at_most, is_refused, succeeds},
};
use daylit::{
    export::{compare, read_pixels, save_still},
    media::{Image, png_text},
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

/// The picture that `render` draws with these variables and no others, and the adapter that it names.
fn drawn_with(folder: &Folder, variables: &[(&str, &str)], options: &str) -> (Image, String) {
    succeeds(folder.bare_command(&format!("render {options} -o a.png")).envs(variables.iter().copied()));
    let adapter = png_text(&std::fs::read(folder.path("a.png")).unwrap(), "daylit.adapter");
    (folder.image("a.png"), adapter.unwrap().unwrap())
}

#[test]
fn four_drivers_agree_in_silence_with_an_empty_environment() {
    let folder = Folder::new();
    let swiftshader = std::env::var("SWIFTSHADER_ICD").unwrap_or("/usr/lib/chromium/vk_swiftshader_icd.json".into());
    for scene in ["--time 2024-06-21T18:00Z --show grid,cities", "--time 2024-03-20T17:20Z --view sky --place Oslo"] {
        let drivers: [(&[_], _); 4] = [
            (&[], ""),
            (&[("DAYLIT_PROFILE", "hardware")], ""),
            (&[("WGPU_BACKEND", "gl")], "OpenGL"),
            (&[("VK_DRIVER_FILES", &swiftshader)], "SwiftShader"),
        ];
        let pictures = drivers.map(|(variables, name)| {
            let (picture, adapter) = drawn_with(&folder, variables, &format!("{scene} --size 480x270"));
            assert!(adapter.contains(name) && picture.data.iter().any(|&value| value > 100), "{adapter}");
            picture
        });
        let pairs = (0..4).flat_map(|a| (0..a).map(move |b| (a, b)));
        at_most(0.015, scene, pairs.map(|(a, b)| compare(&pictures[a], &pictures[b]).unwrap().flip_mean));
    }
}

#[test]
fn a_card_under_opengl_comes_before_software_under_vulkan() {
    let folder = Folder::new();
    // Mesa's OpenGL passes for a card under another name.
    let (_, adapter) = drawn_with(&folder, &[("force_gl_renderer", "Card"), ("MESA_DEBUG", "silent")], "--size 8x8");
    let listed =
        succeeds(folder.bare_command("adapters").envs([("force_gl_renderer", "Card"), ("MESA_DEBUG", "silent")]));
    assert!(!adapter.contains("llvmpipe") && listed.starts_with(&adapter), "{adapter}\n{listed}");
    assert!(listed.find("Card, OpenGL").unwrap() < listed.find("llvmpipe").unwrap());
}

#[test]
fn the_next_adapter_is_tried_when_one_fails_but_not_when_the_job_does() {
    let mut tried = Vec::new();
    let second = Gpu::first_that(None, |gpu| {
        tried.push(gpu.description());
        if tried.len() == 1 {
            drop(gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl("?".into()),
            }));
        }
        gpu.check().map(|()| gpu.description())
    });
    assert!(tried.len() == 2 && tried[0] != tried[1] && second.unwrap() == tried[1]);

    let mut count = 0;
    let refused = Gpu::first_that(None, |_| {
        count += 1;
        "Atlantis/Poseidonis".parse::<daylit::world::Zone>()
    });
    assert!(refused.is_err() && count == 1);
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
    let modest = modest_gpu();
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
    let is_told = (500..6000).step_by(50).any(|megabytes| {
        let render =
            "daylit render --adapter llvmpipe --look lambert --view map --size 10800x5400 --day-map big.jpg -o old.png";
        let output = folder.shell(&format!("ulimit -c 0 -v {megabytes}000; exec {render}")).output().unwrap();
        assert_eq!(std::fs::read(folder.path("old.png")).unwrap(), b"old");
        output.status.code() == Some(2) && output.stderr.starts_with(b"error: the adapter is out of memory")
    });
    assert!(is_told);
}

#[test]
fn an_exr_of_the_night_sky_keeps_its_precision() {
    let folder = Folder::new();
    let night = "--view sky --place Oslo --time 2024-01-11T23:00Z --hide stars,moon --heading 0,50 --size 32x32";
    let [plain, raised] = [0, 16].map(|stops| {
        folder.ok(&format!("render {night} --exposure {stops} -o night.exr"));
        folder.exr("night.exr").remove("G").unwrap()
    });
    at_most(1e-3, "from 16 stops less", plain.iter().zip(&raised).map(|(a, b)| f64::from(a * 65_536.0 / b - 1.0)));
    // A moonless sky is some ten-thousandths of a cd/m², and 1.0 is 42,000.
    assert!(plain.iter().all(|light| (1e-4..3e-3).contains(&(light * 42_000.0))), "{}", plain[0]);
}
