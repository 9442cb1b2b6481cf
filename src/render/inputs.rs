//! The files that a frame needs. They load on any thread, with no GPU.

use super::{heavens::Heavens, overlay::has_annotations, variant::magnification};
use crate::{
    Error, Result,
    media::{Annotations, BuiltIn, MapKind, MapSource, Mipmap, Piece, Source, Spares, Window},
    scene::{Frame, Layer, MapPlan},
    world::Satellites,
};
use std::path::PathBuf;

/// Something to load. Equal inputs load equal things.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Input {
    Map {
        kind: MapKind,
        source: MapSource,
        width: u32,
        warning: Option<String>,
    },
    /// Sharper parts of a map that is held whole at `width`.
    Pieces {
        kind: MapKind,
        source: MapSource,
        width: u32,
        windows: Vec<Window>,
    },
    /// A small built-in map, to draw with until a download arrives.
    StandIn(MapKind),
    Annotations {
        markers: Vec<PathBuf>,
        arcs: Vec<PathBuf>,
    },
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
    Pieces(MapKind, Vec<Piece>),
    Annotations(Annotations),
    Satellites(Satellites),
}

impl Input {
    /// Everything that drawing the frame needs, with the pieces last.
    pub fn all(frame: &Frame, files: &dyn Source) -> Vec<Self> {
        let (scene, has) = (&frame.scene, |layer| frame.layers.has(layer));
        let built_in = |kind: MapKind, width: u32| Self::Map {
            kind,
            source: MapSource::BuiltIn,
            width: width.min(BuiltIn::for_width(kind, width).serves),
            warning: None,
        };
        let width = frame.built_in_width();
        let (mut maps, mut pieces) = (Vec::new(), Vec::new());
        for kind in frame.shown_maps() {
            let Some(MapPlan { source, width, windows, warning }) = frame.map_plan(kind, files) else {
                maps.push(built_in(kind, width));
                continue;
            };
            pieces.extend(frame.is_in_pieces(kind).then(|| Self::Pieces {
                kind,
                source: source.clone(),
                width,
                windows,
            }));
            maps.push(Self::Map { kind, source, width, warning });
        }
        let others = [
            has_annotations(frame)
                .then(|| Self::Annotations { markers: scene.markers.clone(), arcs: scene.arcs.clone() }),
            (!scene.satellites.is_empty()).then(|| Self::Satellites(scene.satellites.clone())),
            (has(Layer::Glint) || has(Layer::Relief) || has(Layer::Seasons) && scene.day_map.is_some())
                .then(|| built_in(MapKind::Terrain, width)),
            Heavens::new(frame).shows_moon.then(|| built_in(MapKind::Moon, u32::MAX)),
            has(Layer::Seasons).then(|| built_in(MapKind::Seasons, width.max(2700))),
            (magnification(frame) > 0.0).then(|| built_in(MapKind::Grain, u32::MAX)),
        ];
        maps.into_iter().chain(others.into_iter().flatten()).chain(pieces).collect()
    }

    /// Finds what would stop it from loading. A map's whole is read to the end, so its pieces need no check.
    pub fn check(&self, files: &dyn Source) -> Result<()> {
        if let Self::Pieces { .. } = self { Ok(()) } else { self.load(files, &Spares::default()).map(drop) }
    }

    /// Reads and decodes it.
    pub fn load(&self, files: &dyn Source, spares: &Spares) -> Result<Loaded> {
        let read = || match self {
            Self::Map { kind, source, width, warning } => {
                spares.keep_only(*kind, source);
                let map = Mipmap::load(files, *kind, source, *width)?;
                Ok((Contents::Map(*kind, map), warning.iter().cloned().collect()))
            }
            Self::Pieces { kind, source, width, windows } => {
                Ok((Contents::Pieces(*kind, spares.load(files, (*kind, source), *width, windows)?), Vec::new()))
            }
            Self::StandIn(kind) => {
                Ok((Contents::Map(*kind, Mipmap::load(files, *kind, &MapSource::BuiltIn, 1350)?), Vec::new()))
            }
            Self::Annotations { markers, arcs } => {
                let mut annotations = Annotations::read(files, markers, arcs)?;
                let warnings = std::mem::take(&mut annotations.warnings);
                Ok((Contents::Annotations(annotations), warnings))
            }
            Self::Satellites(paths) => Ok((Contents::Satellites(Satellites::read(files, paths)?), Vec::new())),
        };
        let (contents, mut warnings) = read().map_err(|error| match error {
            Error::Invalid(message) => Error::BadFile { key: self.key(), message },
            other => other,
        })?;
        warnings.extend(files.downloader().map(|downloader| downloader.take_warnings()).unwrap_or_default());
        Ok(Loaded { input: self.clone(), contents, warnings })
    }

    /// Whether loading one puts the other out of use.
    pub(super) fn replaces(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && self.map_kind() == other.map_kind()
    }

    pub(super) fn map_kind(&self) -> Option<MapKind> {
        match self {
            Self::Map { kind, .. } | Self::Pieces { kind, .. } | Self::StandIn(kind) => Some(*kind),
            _ => None,
        }
    }

    /// What to draw with while this downloads.
    pub(super) fn stand_in(&self) -> Option<Self> {
        let Self::Map { kind, source, .. } = self else { return None };
        source.is_downloaded().then_some(Self::StandIn(*kind))
    }

    /// The scene key that names it.
    fn key(&self) -> &'static str {
        match self {
            Self::Map { kind, .. } | Self::Pieces { kind, .. } | Self::StandIn(kind) => kind.key(),
            Self::Annotations { .. } => "markers",
            Self::Satellites(_) => "satellites",
        }
    }
}
