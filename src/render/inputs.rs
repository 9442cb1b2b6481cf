//! The files that a frame needs. They load on any thread, with no GPU.

use super::{heavens::Heavens, overlay::has_annotations, variant::magnification};
use crate::{
    Error, Result,
    media::{Annotations, BuiltIn, MapKind, MapSource, Mipmap, Source},
    scene::{Frame, Layer, Months},
    world::Satellites,
};
use std::{f64::consts::TAU, path::PathBuf};

/// Something to load. Equal inputs load equal things.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Input {
    Map { kind: MapKind, source: MapSource, width: u32, warning: Option<String> },
    Annotations { markers: Vec<PathBuf>, arcs: Vec<PathBuf> },
    Satellites(Vec<PathBuf>),
}

/// An input in memory.
pub(crate) struct Loaded {
    pub(super) input: Input,
    pub(super) contents: Contents,
    pub(super) warnings: Vec<String>,
}

pub(super) enum Contents {
    Map(MapKind, Mipmap),
    Annotations(Annotations),
    Satellites(Satellites),
}

impl Input {
    /// Everything that drawing the frame needs.
    pub fn all(frame: &Frame, files: &dyn Source) -> Vec<Self> {
        let (scene, has) = (&frame.scene, |layer| frame.layers.has(layer));
        let map = |kind: MapKind, file: &Option<PathBuf>, width: u32| {
            let Some(name) = file else {
                return Self::Map {
                    kind,
                    source: MapSource::BuiltIn,
                    width: width.min(BuiltIn::for_width(kind, width).serves),
                    warning: None,
                };
            };
            let months = Months::find(files, name);
            let (first, second) = months.blend(frame.time);
            let cloud_threshold = scene.cloud_threshold.filter(|_| kind == MapKind::Clouds).map(|grey| grey as u8);
            let source = MapSource::Files { first, second, cloud_threshold };
            // Reducing a small map as it is read would save little, and round it once more.
            Self::Map { kind, source, width: width.max(1350), warning: months.warning() }
        };
        let width = map_width(frame);
        let wanted = [
            has_annotations(frame)
                .then(|| Self::Annotations { markers: scene.markers.clone(), arcs: scene.arcs.clone() }),
            (!scene.satellites.is_empty()).then(|| Self::Satellites(scene.satellites.clone())),
            Some(map(MapKind::Day, &scene.day_map, width)),
            has(Layer::Clouds).then(|| map(MapKind::Clouds, &scene.cloud_map, width)),
            has(Layer::Lights).then(|| map(MapKind::Night, &scene.night_map, width)),
            (has(Layer::Glint) || has(Layer::Relief) || has(Layer::Seasons) && scene.day_map.is_some())
                .then(|| map(MapKind::Terrain, &None, width)),
            Heavens::new(frame).shows_moon.then(|| map(MapKind::Moon, &None, u32::MAX)),
            has(Layer::Seasons).then(|| map(MapKind::Seasons, &None, width.max(2700))),
            (magnification(frame) > 0.0).then(|| map(MapKind::Grain, &None, u32::MAX)),
        ];
        wanted.into_iter().flatten().collect()
    }

    /// Reads and decodes it.
    pub fn load(&self, files: &dyn Source) -> Result<Loaded> {
        let read = || match self {
            Self::Map { kind, source, width, warning } => {
                let map = Mipmap::load(files, *kind, source, *width)?;
                Ok((Contents::Map(*kind, map), warning.iter().cloned().collect()))
            }
            Self::Annotations { markers, arcs } => {
                let mut annotations = Annotations::read(files, markers, arcs)?;
                let warnings = std::mem::take(&mut annotations.warnings);
                Ok((Contents::Annotations(annotations), warnings))
            }
            Self::Satellites(paths) => Ok((Contents::Satellites(Satellites::read(files, paths)?), Vec::new())),
        };
        let (contents, warnings) = read().map_err(|error| match error {
            Error::Invalid(message) => Error::BadFile { key: self.key(), message },
            other => other,
        })?;
        Ok(Loaded { input: self.clone(), contents, warnings })
    }

    /// Whether loading one puts the other out of use.
    pub(super) fn replaces(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Map { kind, .. }, Self::Map { kind: other, .. }) => kind == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// The scene key that names it.
    fn key(&self) -> &'static str {
        match self {
            Self::Map { kind: MapKind::Clouds, .. } => "cloud-map",
            Self::Map { kind: MapKind::Night, .. } => "night-map",
            Self::Map { .. } => "day-map",
            Self::Annotations { .. } => "markers",
            Self::Satellites(_) => "satellites",
        }
    }
}

/// A width from a short list of doublings, so that zooming seldom reloads, with at least 0.7 texels to a pixel at
/// the middle of the picture, where pixels are smallest.
fn map_width(frame: &Frame) -> u32 {
    let needed = 0.7 * TAU * frame.camera.pixels_per_radian_of_ground();
    [675, 1350, 2700, 5400].into_iter().find(|width| f64::from(*width) >= needed).unwrap_or(10_800)
}
