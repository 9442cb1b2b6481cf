//! The monitors' pictures, and the files that a desktop reads them from.

use std::path::{Path, PathBuf};

use glam::{DVec2, uvec2};

use super::monitor::{Area, Monitor};
use crate::error::invalid;
use crate::export::read_pixels;
use crate::media::{Alpha, AtomicFile, Image, Rows, create_folder};
use crate::render::{AdapterChoice, Renderer};
use crate::scene::{Frame, Size};
use crate::{Result, machine};

/// One of the two sets of files that take turns, because desktops cache by file name.
pub struct Files {
    folder: PathBuf,
    stem: &'static str,
}

impl Files {
    /// The set that does not hold `showing`. Where that is unknown, it becomes the picture that was saved last.
    pub fn other_than(showing: &mut Option<PathBuf>, folder: &Path) -> Self {
        let [a, b] = ["wallpaper-a", "wallpaper-b"].map(|stem| Self { folder: folder.into(), stem });
        let dated = |file: PathBuf| Some((file.metadata().ok()?.modified().ok()?, file));
        *showing = showing.take().or_else(|| Some([a.path(0), b.path(0)].into_iter().filter_map(dated).max()?.1));
        if showing.as_deref().is_some_and(|file| a.holds(file)) { b } else { a }
    }

    fn path(&self, index: usize) -> PathBuf {
        let number = if index == 0 { String::new() } else { (index + 1).to_string() };
        self.folder.join(format!("{}{number}.png", self.stem))
    }

    fn holds(&self, file: &Path) -> bool {
        let name = file.strip_prefix(&self.folder).ok().and_then(Path::to_str);
        name.is_some_and(|name| name.starts_with(self.stem))
    }
}

pub struct Wall {
    /// Each with the index of its picture.
    monitors: Vec<(Monitor, usize)>,
    /// In RGBA. Monitors that show the same frame share one.
    pictures: Vec<Image>,
    alpha: Alpha,
    files: Files,
}

impl Wall {
    /// Draws the frame of each of one or more monitors. Nothing is saved yet, so a failure changes no file.
    pub fn draw(shown: Vec<(Monitor, Frame)>, adapter: AdapterChoice, files: Files) -> Result<Self> {
        let mut frames: Vec<Frame> = Vec::new();
        let mut monitors = Vec::new();
        for (monitor, frame) in shown {
            let twin = frames.iter().position(|other| other.scene == frame.scene && other.camera == frame.camera);
            monitors.push((monitor, twin.unwrap_or(frames.len())));
            frames.extend(twin.is_none().then_some(frame));
        }
        let scenes = || frames.iter().map(|frame| &frame.scene);
        let inputs: Vec<_> =
            scenes().flat_map(|scene| scene.inputs().into_iter().chain(scene.marker_images())).collect();
        (0..frames.len()).try_for_each(|index| AtomicFile::check_not_input(&files.path(index), &inputs))?;
        let has_alpha = scenes().any(|scene| scene.background.alpha() == Alpha::Kept);

        let mut renderer = Renderer::open(adapter, &frames[0])?;
        let pictures = frames.iter().map(|frame| read_pixels(&mut renderer, frame)).collect::<Result<_>>()?;
        machine::print_warnings(&renderer.take_warnings());
        Ok(Self { monitors, pictures, alpha: if has_alpha { Alpha::Kept } else { Alpha::Ignored }, files })
    }

    /// Whether every monitor shows the same picture.
    pub fn is_uniform(&self) -> bool {
        self.pictures.len() == 1
    }

    /// Saves the picture of the leftmost monitor.
    pub fn save_first(&self) -> Result<PathBuf> {
        self.save(&self.pictures[0], 0)
    }

    /// Saves every picture, and gives each monitor's file.
    pub fn save_each(&self) -> Result<Vec<(&Monitor, PathBuf)>> {
        self.pictures.iter().zip(0..).try_for_each(|(picture, index)| self.save(picture, index).map(drop))?;
        Ok(self.monitors.iter().map(|(monitor, index)| (monitor, self.files.path(*index))).collect())
    }

    pub fn save_layout(&self) -> Result<PathBuf> {
        self.save(&self.layout()?, 0)
    }

    pub fn area(&self) -> Area {
        Area::round(self.monitors.iter().map(|(monitor, _)| monitor))
    }

    /// One picture of the whole [`area`](Self::area), with each monitor's in the middle of its place.
    pub fn layout(&self) -> Result<Image> {
        let (whole, scale) = (self.area(), finest_scale(self.monitors.iter().map(|(monitor, _)| monitor)));
        let size @ Size { width, height } = whole.pixels(scale);
        if width.max(height) > Size::MAX_SIDE {
            return Err(invalid!("the monitors span {size} pixels, and a side is at most {}", Size::MAX_SIDE));
        }
        let mut layout = Image { width, height, channels: 4, data: vec![0; width as usize * height as usize * 4] };
        let pixel = |point: DVec2| ((point - whole.start.as_dvec2()) * scale).round().as_uvec2();
        for (monitor, index) in &self.monitors {
            let picture = &self.pictures[*index];
            let (start, end) = (pixel(monitor.area.start.as_dvec2()), pixel(monitor.area.end.as_dvec2()));
            let own = uvec2(picture.width, picture.height);
            let shown = own.min(end - start);
            let (from, to) = ((own - shown) / 2, start + (end - start - shown) / 2);
            let rows = picture.data.chunks(picture.stride()).skip(from.y as usize).take(shown.y as usize);
            let length = shown.x as usize * 4;
            for (row, target) in rows.zip(layout.data.chunks_mut(width as usize * 4).skip(to.y as usize)) {
                target[to.x as usize * 4..][..length].copy_from_slice(&row[from.x as usize * 4..][..length]);
            }
        }
        Ok(layout)
    }

    fn save(&self, picture: &Image, index: usize) -> Result<PathBuf> {
        let path = self.files.path(index);
        create_folder(&self.files.folder)?;
        AtomicFile::save(&path, &Rows::of(picture).into_png(self.alpha)?).map(|()| path)
    }
}

fn finest_scale<'a>(monitors: impl Iterator<Item = &'a Monitor>) -> f64 {
    monitors.map(Monitor::scale).fold(0.0, f64::max)
}

/// One picture has one scale, so for a [layout](Wall::layout) all monitors are drawn at the finest one's.
pub fn share_a_scale(monitors: &mut [Monitor]) {
    let finest = finest_scale(monitors.iter());
    for monitor in monitors.iter_mut().filter(|monitor| monitor.scale() < finest) {
        monitor.pixels = monitor.area.pixels(finest);
    }
}
