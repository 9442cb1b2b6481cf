//! The files that a frame needs. They load on any thread, with no GPU.

use crate::{
    Result,
    media::{Annotations, MapKind, MapSource, Mipmap, Source},
    scene::{Frame, Layer, Months, View},
};
use std::{f64::consts::TAU, path::PathBuf};

/// Something to load. Equal requests load equal things.
#[derive(Clone, Debug, PartialEq)]
pub struct Request(pub(super) Wanted);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Wanted {
    Map { kind: MapKind, source: MapSource, width: u32 },
    Annotations { markers: Vec<PathBuf>, arcs: Vec<PathBuf> },
}

/// What a [`Request`] loaded, for [`Renderer::install`](super::Renderer::install).
pub struct Loaded {
    pub(super) request: Request,
    pub(super) contents: Contents,
}

pub(super) enum Contents {
    Map(MapKind, Mipmap),
    Annotations(Annotations),
}

impl Request {
    /// Everything that drawing the frame needs.
    pub fn all(frame: &Frame) -> Vec<Self> {
        let (scene, has) = (&frame.scene, |layer| frame.layers.has(layer));
        let map = |kind: MapKind, file: &Option<PathBuf>, width: u32| {
            let Some(name) = file else {
                return Self(Wanted::Map { kind, source: MapSource::BuiltIn, width: width.min(kind.built_in_width()) });
            };
            let (first, second) = Months::find(&crate::media::Disk, name).blend(frame.time);
            let cloud_threshold = if kind == MapKind::Clouds { scene.cloud_threshold as u8 } else { 0 };
            // Reducing a small map as it is read would save little, and round it once more.
            let width = width.max(1350);
            Self(Wanted::Map { kind, source: MapSource::Files { first, second, cloud_threshold }, width })
        };
        let width = map_width(frame);
        let wanted = [
            super::overlay::has_annotations(frame)
                .then(|| Self(Wanted::Annotations { markers: scene.markers.clone(), arcs: scene.arcs.clone() })),
            (scene.view() != View::Sky).then(|| map(MapKind::Day, &scene.day_map, width)),
            has(Layer::Clouds).then(|| map(MapKind::Clouds, &scene.cloud_map, width)),
            has(Layer::Lights).then(|| map(MapKind::Night, &scene.night_map, width)),
            (has(Layer::Glint) || has(Layer::Relief)).then(|| map(MapKind::Terrain, &None, width)),
            super::heavens::Heavens::new(frame).shows_moon.then(|| map(MapKind::Moon, &None, u32::MAX)),
        ];
        wanted.into_iter().flatten().collect()
    }

    /// Reads and decodes it.
    pub fn load(&self, files: &dyn Source) -> Result<Loaded> {
        let contents = match &self.0 {
            Wanted::Map { kind, source, width } => Contents::Map(*kind, Mipmap::load(files, *kind, source, *width)?),
            Wanted::Annotations { markers, arcs } => Contents::Annotations(Annotations::read(files, markers, arcs)?),
        };
        Ok(Loaded { request: self.clone(), contents })
    }

    /// Whether loading one puts the other out of use.
    pub(super) fn replaces(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Wanted::Map { kind, .. }, Wanted::Map { kind: other, .. }) => kind == other,
            (this, other) => std::mem::discriminant(this) == std::mem::discriminant(other),
        }
    }
}

/// A width from a short list of doublings, so that zooming seldom reloads, with at least 0.7 texels to a pixel at
/// the middle of the picture, where pixels are smallest.
fn map_width(frame: &Frame) -> u32 {
    let needed = 0.7 * TAU * frame.camera.pixels_per_radian();
    [675, 1350, 2700, 5400].into_iter().find(|width| f64::from(*width) >= needed).unwrap_or(10_800)
}
