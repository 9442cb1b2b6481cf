//! Large maps, of which a frame reads only what it sees.

use crate::{
    studio::frame,
    support::{Folder, at_most},
};
use daylit::{
    export::read_pixels,
    media::{Memory, Source, Stream},
    render::{Gpu, Renderer, Target, Urgency},
    scene::Size,
};
use glam::dvec2;
use std::{
    f64::consts::TAU,
    io,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

const PLAIN: &str = "look = 'lambert'; ambient = 1; light-color = 'white'; day-map = 'big.jpg'";

/// Waves half a degree long: red's eastward and green's southward. A map 2700 wide loses most of their height.
struct Waves {
    reds: Vec<u8>,
    height: u16,
}

fn wave(degrees: f64) -> f64 {
    128.0 + 60.0 * (TAU * degrees / 0.5).sin()
}

impl jpeg_encoder::ImageBuffer for Waves {
    fn get_jpeg_color_type(&self) -> jpeg_encoder::JpegColorType {
        jpeg_encoder::JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        self.reds.len() as u16
    }

    fn height(&self) -> u16 {
        self.height
    }

    fn fill_buffers(&self, y: u16, buffers: &mut [Vec<u8>; 4]) {
        let green = wave((f64::from(y) + 0.5) * 180.0 / f64::from(self.height)).round() as u8;
        let by_red: [[u8; 3]; 256] = std::array::from_fn(|red| jpeg_encoder::rgb_to_ycbcr(red as u8, green, 99).into());
        for (channel, buffer) in buffers[..3].iter_mut().enumerate() {
            buffer.extend(self.reds.iter().map(|red| by_red[usize::from(*red)][channel]));
        }
    }
}

fn waves(width: u16, height: u16, quality: u8) -> Vec<u8> {
    let reds = (0..width).map(|x| wave((f64::from(x) + 0.5) * 360.0 / f64::from(width)).round() as u8).collect();
    let mut file = Vec::new();
    jpeg_encoder::Encoder::new(&mut file, quality).encode_image(Waves { reds, height }).unwrap();
    file
}

/// Counts how often a file is opened.
#[derive(Default)]
struct Counted(Memory, AtomicUsize);

impl Source for Counted {
    fn open(&self, name: &Path) -> io::Result<Box<dyn Stream>> {
        self.1.fetch_add(1, Relaxed);
        self.0.open(name)
    }
}

#[test]
fn a_close_view_is_sharp_and_in_place_whatever_came_before_and_a_pan_seldom_reads_the_file() {
    let files = Arc::new(Counted::default());
    // Odd sides, which no halving divides.
    files.0.insert("big.jpg", waves(11_001, 5501, 95));
    let gpu = Gpu::open(None).unwrap();
    let mut renderer = Renderer::with_source(&gpu, files.clone());
    let view = |keys: &str| frame(&format!("time = '2024-01-01'; {PLAIN}; size = '121x80'; {keys}"));
    for keys in [
        "center = '10,180'; zoom = 200",
        "center = '-89.5,20'; zoom = 200; view = 'map'",
        "center = '45,-179.9'; zoom = 60",
        "center = '90,0'; zoom = 25",
        "center = '50,12'; zoom = 150; projection = 'equal-earth'",
    ] {
        let frame = view(keys);
        let picture = read_pixels(&mut renderer, &frame).unwrap();
        let errors = (0..).zip(picture.data.chunks(4)).filter(|(at, _)| *at / 121 < 78).flat_map(|(at, shown)| {
            let point = frame.camera.ground_at(dvec2((at % 121).into(), (at / 121).into()) + 0.5).unwrap().point;
            let [east, south] = [180.0 + point.y.atan2(point.x).to_degrees(), 90.0 - point.z.asin().to_degrees()];
            [f64::from(shown[0]) - wave(east), f64::from(shown[1]) - wave(south)]
        });
        // One texel of the file is up to 25.
        at_most(14.0, keys, errors);
    }

    let before = files.1.load(Relaxed);
    let pan = |step: u32| view(&format!("center = '0,{}'; zoom = 100", 2 * step));
    let last = (0..40).map(|step| read_pixels(&mut renderer, &pan(step)).unwrap()).last().unwrap();
    assert!(files.1.load(Relaxed) - before <= 2);
    assert!(last == read_pixels(&mut Renderer::with_source(&gpu, files), &pan(39)).unwrap());
}

#[test]
fn a_host_has_the_built_in_ground_to_draw_until_a_download_arrives() {
    let gpu = Gpu::open(None).unwrap();
    let mut renderer = Renderer::with_source(&gpu, Arc::new(Memory::default()));
    let target = Target::new(&gpu, Size { width: 8, height: 8 }, false);
    let frame = frame("time = '2005-08-28'; look = 'lambert'; day-map = 'nasa-daily'; zoom = 9");
    let (downloads, others): (Vec<_>, Vec<_>) =
        renderer.missing(&frame, &target).into_iter().partition(|job| job.urgency() != Urgency::Essential);
    assert_eq!(others.iter().filter(|job| job.is_input()).count(), 1);
    others.iter().for_each(|job| renderer.install(job.run().unwrap()));
    assert!(renderer.missing(&frame, &target) == downloads && downloads.len() == 2);
    assert!(downloads[0].run().is_err_and(|error| error.to_string().contains("cannot be downloaded here")));
}

#[cfg(target_os = "linux")]
#[test]
fn a_close_view_of_a_21600_jpeg_takes_under_300_mb() {
    use std::{io::Read, process::Stdio};
    let folder = Folder::new();
    folder.write("big.jpg", waves(21_600, 10_800, 40));
    let mut command = folder.command("render --time 2024-06-21T12:00Z --place Rome --zoom 10 --day-map big.jpg -o -");
    let mut run =
        command.env("RAYON_NUM_THREADS", "2").env("LP_NUM_THREADS", "2").stdout(Stdio::piped()).spawn().unwrap();
    let (mut picture, mut peaks) = (run.stdout.take().unwrap(), Vec::new());
    // It cannot end while more than a pipeful is unread.
    while picture.read(&mut [0; 1 << 16]).unwrap() > 0 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap();
        let kibibytes = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
        peaks.extend(kibibytes.map(|number| number.parse::<f64>().unwrap() * 1024e-6));
    }
    assert!(run.wait().unwrap().success());
    at_most(300.0, "megabytes", peaks);
}
