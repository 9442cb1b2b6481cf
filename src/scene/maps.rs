//! What a frame needs of each map: the whole at some width, and sharper windows on what is in view.

use super::{Frame, Layer, Layers, Months, Scene, sight::Sight};
use crate::{
    Result,
    error::invalid,
    media::{Download, Imagery, MapFile, MapKind, MapSource, Service, Source, TILE, Window},
};
use chrono::Datelike;
use std::{collections::BTreeSet, path::Path};

/// What a satellite's picture of the day has already.
pub(super) const IN_A_MOSAIC: Layers = Layers::of(&[Layer::Clouds, Layer::Glint, Layer::Relief, Layer::Seasons]);

/// A frame of up to this many pixels takes at most so many tiles, and a larger one more in proportion.
const FULL_HD: u64 = 1920 * 1080;
const MOST_TILES: u64 = 100;
/// Likewise for the texels in a file's windows.
const MOST_TEXELS: u64 = 16_000_000;

/// The widths that a map is asked for at: doublings, so that zooming seldom reloads.
struct Ladder {
    least: u32,
    /// Up to this width the map is always held whole.
    whole: u32,
    /// Its width behind the windows.
    behind_windows: u32,
    greatest: u32,
    step: u32,
}

const FILES: Ladder = Ladder { least: 675, whole: 5400, behind_windows: 2700, greatest: 43_200, step: 256 };
const TILES: Ladder = Ladder { least: 640, whole: 2560, behind_windows: 2560, greatest: 163_840, step: TILE };

impl Ladder {
    fn rungs(&self) -> impl Iterator<Item = u32> {
        (0..=(self.greatest / self.least).ilog2()).map(|doublings| self.least << doublings)
    }

    fn rung_for(&self, needed: f64) -> u32 {
        self.rungs().find(|width| f64::from(*width) >= needed).unwrap_or(self.greatest)
    }
}

/// What a frame needs of one map.
pub(crate) struct MapPlan {
    pub source: MapSource,
    /// Of the whole map.
    pub width: u32,
    /// The sharpest first, each from a map half as wide as the one before.
    pub windows: Vec<Window>,
    pub warning: Option<String>,
}

impl MapPlan {
    pub fn downloads(&self) -> BTreeSet<Download> {
        match &self.source {
            MapSource::Mosaic(date) => {
                let whole = Window::whole(self.width);
                self.windows.iter().chain([&whole]).flat_map(|window| window.tiles(*date)).collect()
            }
            MapSource::Files { first: MapFile::Named(imagery), .. } => {
                let widths = (!self.windows.is_empty()).then_some(u32::MAX).into_iter().chain([self.width]);
                widths.map(|width| imagery.download(width)).collect()
            }
            _ => BTreeSet::new(),
        }
    }
}

impl Scene {
    fn map_name(&self, kind: MapKind) -> Option<&Path> {
        match kind {
            MapKind::Day => self.day_map.as_deref(),
            MapKind::Clouds => self.cloud_map.as_deref(),
            MapKind::Night => self.night_map.as_deref(),
            _ => None,
        }
    }

    /// The service that a map's name stands for, if it is not a file.
    pub(crate) fn map_service(&self, kind: MapKind) -> Option<Service> {
        Service::named(kind.key(), self.map_name(kind)?)
    }

    /// Whether the day map is `nasa-daily`.
    pub(crate) fn shows_mosaic(&self) -> bool {
        self.map_service(MapKind::Day) == Some(Service::Mosaics)
    }
}

impl Frame {
    /// Which of the maps that a scene can name are drawn.
    pub(crate) fn shown_maps(&self) -> impl Iterator<Item = MapKind> {
        MapKind::REPLACEABLE.into_iter().filter(|kind| match kind {
            MapKind::Clouds => self.layers.has(Layer::Clouds),
            MapKind::Night => self.layers.has(Layer::Lights),
            _ => true,
        })
    }

    /// The width at which a built-in map is needed.
    pub(crate) fn built_in_width(&self) -> u32 {
        FILES.rung_for(self.needed_width())
    }

    /// Whether a map may have windows. This is quick to tell, and [`map_plan`](Self::map_plan) is less so.
    pub(crate) fn is_in_pieces(&self, kind: MapKind) -> bool {
        self.scene.map_name(kind).is_some() && self.needed_width() > self.ladder(kind).whole.into()
    }

    fn ladder(&self, kind: MapKind) -> &'static Ladder {
        if self.scene.map_service(kind) == Some(Service::Mosaics) { &TILES } else { &FILES }
    }

    /// The plan for a map that the scene names.
    pub(crate) fn map_plan(&self, kind: MapKind, files: &dyn Source) -> Option<MapPlan> {
        let name = self.scene.map_name(kind)?;
        let cloud_threshold = self.scene.cloud_threshold.filter(|_| kind == MapKind::Clouds).map(|grey| grey as u8);
        let named = |imagery| MapSource::Files { first: MapFile::Named(imagery), second: None, cloud_threshold };
        let mut warning = None;
        let source = match self.scene.map_service(kind) {
            Some(Service::Mosaics) => MapSource::Mosaic(self.time.date_naive()),
            Some(Service::BlueMarble) => named(Imagery::BlueMarble { month: self.time.month() }),
            Some(Service::BlackMarble) => named(Imagery::BlackMarble),
            Some(Service::LiveClouds) => named(Imagery::LiveClouds),
            Some(Service::Celestrak) | None => {
                let months = Months::find(files, name);
                let (first, second) = months.blend(self.time);
                warning = months.warning();
                MapSource::Files { first: MapFile::Path(first), second, cloud_threshold }
            }
        };
        let (width, windows) = self.divide(kind, &source);
        Some(MapPlan { source, width, windows, warning })
    }

    fn divide(&self, kind: MapKind, source: &MapSource) -> (u32, Vec<Window>) {
        let ladder = self.ladder(kind);
        let sharpest = ladder.rung_for(self.needed_width());
        if sharpest <= ladder.whole {
            // Reducing a small map as it is read would save little, and round it once more.
            return (if let MapSource::Mosaic(_) = source { sharpest } else { sharpest.max(1350) }, Vec::new());
        }
        let sight = Sight::of(self);
        let mut width = ladder.behind_windows;
        let rungs = ladder.rungs().filter(|rung| (width + 1..=sharpest).contains(rung));
        let mut windows: Vec<_> = rungs.map_while(|rung| sight.window(rung, ladder.step)).collect();

        let pixels = u64::from(self.scene.size.width) * u64::from(self.scene.size.height);
        let (most, cost): (u64, fn(&Window) -> u64) = match source {
            MapSource::Mosaic(_) => (MOST_TILES - Window::whole(width).tile_count(), Window::tile_count),
            _ => (MOST_TEXELS, Window::texels),
        };
        // Nothing reads the windows far below what any pixel needs. Near a pole the sharpest may cost too much.
        let softest = ladder.rung_for(sight.least_width());
        let unread = |windows: &[Window]| {
            let softest = windows.last().map_or(softest, |sharpest| softest.min(sharpest.map_width));
            windows.iter().take_while(|window| window.map_width < softest / 2).count()
        };
        while windows[unread(&windows)..].iter().map(cost).sum::<u64>() > most * pixels.max(FULL_HD) / FULL_HD {
            windows.pop();
        }
        windows.drain(..unread(&windows));
        // A file that is mostly in view is held whole, so that it can turn.
        while let (MapSource::Files { .. }, Some(window)) = (source, windows.first())
            && window.map_width <= 10_800
            && window.texels() > Window::whole(window.map_width).texels() / 3
        {
            width = windows.remove(0).map_width;
        }
        windows.reverse();
        (width, windows)
    }

    /// What its maps need from the network.
    pub fn downloads(&self, files: &dyn Source) -> BTreeSet<Download> {
        let named = self.shown_maps().filter(|kind| self.scene.map_service(*kind).is_some());
        named.filter_map(|kind| self.map_plan(kind, files)).flat_map(|plan| plan.downloads()).collect()
    }
}

/// Downloads what a film needs before any of it is drawn, unless that is more than can be kept.
pub(crate) fn download_film(frames: impl IntoIterator<Item = Result<Frame>>, files: &dyn Source) -> Result<()> {
    let (mut downloads, mut bytes, mut last) = (BTreeSet::new(), 0, None);
    for (count, frame) in frames.into_iter().enumerate() {
        let frame = frame?;
        if frame.shown_maps().all(|kind| frame.scene.map_service(kind).is_none()) {
            break;
        }
        let view = (frame.camera, frame.time.date_naive());
        if last.replace(view) == Some(view) {
            continue;
        }
        for download in frame.downloads(files) {
            bytes += if downloads.contains(&download) { 0 } else { download.usual_bytes };
            downloads.insert(download);
        }
        let room = files.downloader()?.room();
        if bytes > room {
            return Err(invalid!(
                "this film needs more downloads than the cache's {} GB holds, which its first {count} frames would \
                 fill; draw it in parts with --only, or take fewer days or a smaller --size",
                room as f64 / 1e9
            ));
        }
    }
    if downloads.is_empty() { Ok(()) } else { files.downloader()?.prefetch(&Vec::from_iter(downloads)) }
}
