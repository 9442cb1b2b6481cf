//! Drawing through the library, and measuring what comes out.

use crate::support::Folder;
use daylit::{
    export::{compare, read_pixels},
    media::Image,
    render::{Gpu, Renderer, Target, Tile},
    scene::{Frame, Scene},
};
use glam::{DVec2, DVec3, dvec2};
use half::f16;

pub fn unit(lat: f64, lon: f64) -> DVec3 {
    let (lat, lon) = (lat.to_radians(), lon.to_radians());
    DVec3::new(lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin())
}

/// IEC 61966-2-1, from 0 to 255 and not rounded.
pub fn encode(light: DVec3) -> DVec3 {
    light.map(|x| 255.0 * if x <= 0.0031308 { 12.92 * x } else { 1.055 * x.min(1.0).powf(1.0 / 2.4) - 0.055 })
}

/// Keys as lines of TOML, or separated by semicolons.
pub fn frame(keys: &str) -> Frame {
    let scene = Scene::from_toml(&keys.replace(';', "\n")).unwrap();
    Frame::new(&scene.resolve(Default::default()).unwrap()).unwrap()
}

/// An equirectangular map with this albedo at each point of the unit sphere.
pub fn paint_map(width: u32, albedo: impl Fn(DVec3) -> DVec3) -> Image {
    let step = 360.0 / f64::from(width);
    let texel = |at: u32| {
        let point = unit(90.0 - (f64::from(at / width) + 0.5) * step, (f64::from(at % width) + 0.5) * step - 180.0);
        encode(albedo(point)).round().to_array().map(|value| value as u8)
    };
    Image { width, height: width / 2, channels: 3, data: (0..width * width / 2).flat_map(texel).collect() }
}

/// Each pixel's centre, with its colour.
pub struct Pixels(pub Vec<(DVec2, DVec3)>);

impl Pixels {
    fn new(width: u32, colors: impl Iterator<Item = DVec3>) -> Self {
        Self((0..).map(|at| dvec2((at % width).into(), (at / width).into()) + 0.5).zip(colors).collect())
    }

    /// From 0 to 255.
    pub fn of(image: &Image) -> Self {
        let color = |pixel: &[u8]| DVec3::from_array([0, 1, 2].map(|channel| pixel[channel].into()));
        Self::new(image.width, image.data.chunks(image.channels).map(color))
    }

    pub fn colors(&self) -> impl Iterator<Item = DVec3> {
        self.0.iter().map(|(_, color)| *color)
    }

    #[track_caller]
    pub fn mean(&self, within: impl Fn(DVec2) -> bool) -> DVec3 {
        let kept: Vec<_> = self.0.iter().filter(|(at, _)| within(*at)).map(|(_, color)| *color).collect();
        assert!(!kept.is_empty());
        kept.iter().sum::<DVec3>() / kept.len() as f64
    }

    pub fn centroid(&self, weight: impl Fn(DVec2, DVec3) -> f64) -> DVec2 {
        let sum: DVec3 = self.0.iter().map(|&(at, color)| at.extend(1.0) * weight(at, color)).sum();
        sum.truncate() / sum.z
    }

    pub fn brightest(&self) -> DVec2 {
        self.0.iter().max_by(|a, b| a.1.element_sum().total_cmp(&b.1.element_sum())).unwrap().0
    }
}

/// The usual adapter, with wgpu's default limits in place of its own.
pub fn modest_gpu() -> Gpu {
    let Gpu { adapter, profile, .. } = Gpu::open(None).unwrap();
    pollster::block_on(Gpu::request(&adapter, wgpu::Limits::default(), profile)).unwrap()
}

/// A renderer, with a folder for its maps.
pub struct Studio {
    pub renderer: Renderer,
    folder: Folder,
}

impl Studio {
    pub fn new() -> Self {
        Self::on(&Gpu::open(None).unwrap())
    }

    pub fn on(gpu: &Gpu) -> Self {
        Self { renderer: Renderer::new(gpu), folder: Folder::new() }
    }

    /// Saves a map, and returns its path as a TOML string.
    pub fn keep(&self, name: &str, map: &Image) -> String {
        map.save(&self.folder.path(name)).unwrap();
        format!("'{}'", self.folder.path(name).display())
    }

    pub fn white_map(&self) -> String {
        self.keep("white.png", &paint_map(16, |_| DVec3::ONE))
    }

    pub fn image(&mut self, frame: &Frame) -> Image {
        read_pixels(&mut self.renderer, frame).unwrap()
    }

    pub fn shown(&mut self, keys: &str) -> Pixels {
        Pixels::of(&self.image(&frame(keys)))
    }

    /// Linear light, as in an EXR.
    pub fn light(&mut self, frame: &Frame) -> Pixels {
        let target = Target::new(self.renderer.gpu(), frame.scene.size, true);
        self.renderer.prepare(frame).unwrap();
        self.renderer.draw(frame, Tile::whole(target.size()), &target).unwrap();
        let bytes = target.read(self.renderer.gpu()).unwrap();
        let color = |pixel: &[u8]| [0, 2, 4].map(|at| f16::from_le_bytes([pixel[at], pixel[at + 1]]).to_f64()).into();
        Pixels::new(target.size().width, bytes.chunks(8).map(color))
    }

    /// The mean FLIP from the raster pipeline's picture to those of the path tracer and the compute pipeline.
    pub fn flip_between_pipelines(&mut self, keys: &str) -> [f64; 2] {
        self.flip_with_paths(keys, 256)
    }

    /// The same, with so many paths for each pixel.
    pub fn flip_with_paths(&mut self, keys: &str, paths: u32) -> [f64; 2] {
        let [raster, others @ ..] = ["'raster'", &format!("'reference'; samples = {paths}"), "'compute'"]
            .map(|pipeline| self.image(&frame(&format!("{keys}; size = '128x72'; pipeline = {pipeline}"))));
        others.map(|other| compare(&other, &raster).unwrap().flip_mean)
    }
}
