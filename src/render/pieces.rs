//! A map's sharper pieces on the device: one above another in a texture, with a table of where each belongs.

use super::{
    Gpu,
    inputs::Input,
    maps::{self, LEVEL_BIAS},
};
use crate::{
    Result,
    media::{MapKind, Piece},
    scene::Size,
};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, dvec2};
use std::f32::consts::TAU;

/// As in `shaders/scene/maps.wgsl`, which describes the fields of these two.
const MOST_PIECES: usize = 6;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Placement {
    corner: [f32; 2],
    span: [f32; 2],
    start: [f32; 2],
    scale: [f32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Table {
    placements: [Placement; MOST_PIECES],
    level: f32,
    whole_level: f32,
    count: u32,
    _padding: u32,
}

/// The pieces of one map, if it has any.
#[derive(Default)]
pub(super) struct Atlas(Option<(wgpu::TextureView, Box<Table>)>);

impl Atlas {
    /// Leaves out the sharpest pieces if the device has no texture large enough.
    pub fn upload(gpu: &Gpu, kind: MapKind, mut pieces: Vec<Piece>) -> Result<Self> {
        let size_of = |pieces: &[Piece]| Size {
            width: pieces.iter().map(|piece| piece.image.width).max().unwrap_or_default(),
            height: pieces.iter().map(|piece| piece.image.height).sum(),
        };
        let fits = |size: Size| size.width.max(size.height) <= gpu.device.limits().max_texture_dimension_2d;
        while !fits(size_of(&pieces)) {
            pieces.remove(0);
        }
        let Some(sharpest) = pieces.first() else { return Ok(Self(None)) };
        let size = size_of(&pieces);
        let texture = maps::texture(gpu, &format!("{kind:?} pieces"), size, 1, sharpest.image.channels);
        let mut table = Table {
            // The half makes truncation choose the nearest level, as the whole map's sampler does.
            level: (sharpest.map_size.0 as f32 / TAU).log2() + LEVEL_BIAS + 0.5,
            whole_level: sharpest.halvings_to_whole as f32,
            count: pieces.len() as u32,
            ..Table::zeroed()
        };
        let mut top = 0;
        let images = pieces.into_iter().zip(&mut table.placements).map(|(piece, placement)| {
            *placement = Placement::new(&piece, top, size);
            let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
            top += piece.image.height;
            (wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }, piece.image)
        });
        maps::write(gpu, images)?;
        Ok(Self(Some((texture.create_view(&Default::default()), Box::new(table)))))
    }
}

impl Placement {
    fn new(Piece { image, map_size, corner, .. }: &Piece, top: u32, atlas: Size) -> Self {
        let pair = |pair: DVec2| pair.as_vec2().to_array();
        let map = dvec2(map_size.0.into(), map_size.1.into());
        let atlas = dvec2(atlas.width.into(), atlas.height.into());
        Self {
            corner: pair((dvec2(corner.0.into(), corner.1.into()) + 0.5) / map),
            span: pair((dvec2(image.width.into(), image.height.into()) - 1.0) / map),
            start: pair((dvec2(0.0, top.into()) + 0.5) / atlas),
            scale: pair(map / atlas),
        }
    }
}

/// In the order of [`MapKind::REPLACEABLE`].
pub(super) struct Atlases {
    atlases: [Atlas; Self::TEXTURES],
    pub tables: wgpu::Buffer,
}

impl Atlases {
    pub const TEXTURES: usize = MapKind::REPLACEABLE.len();

    pub fn new(gpu: &Gpu) -> Self {
        Self { atlases: Default::default(), tables: buffer(gpu, Zeroable::zeroed()) }
    }

    pub fn set(&mut self, kind: MapKind, atlas: Atlas) {
        if let Some(index) = MapKind::REPLACEABLE.iter().position(|other| *other == kind) {
            self.atlases[index] = atlas;
        }
    }

    /// Shows the pieces whose whole map is installed too, so that two days or two files are never mixed.
    pub fn match_to(&mut self, gpu: &Gpu, installed: &[Input]) {
        let table = |index: usize| {
            let sources = installed.iter().filter_map(|input| match input {
                Input::Map { kind, source, .. } | Input::Pieces { kind, source, .. } => {
                    (*kind == MapKind::REPLACEABLE[index]).then_some(source)
                }
                _ => None,
            });
            let is_matched = matches!(sources.collect::<Vec<_>>()[..], [one, other] if one == other);
            self.atlases[index].0.as_ref().filter(|_| is_matched).map_or(Table::zeroed(), |(_, table)| **table)
        };
        self.tables = buffer(gpu, std::array::from_fn(table));
    }

    pub fn views(&self) -> impl Iterator<Item = Option<&wgpu::TextureView>> {
        self.atlases.iter().map(|atlas| atlas.0.as_ref().map(|(view, _)| view))
    }
}

fn buffer(gpu: &Gpu, tables: [Table; Atlases::TEXTURES]) -> wgpu::Buffer {
    gpu.buffer_of("pieces", bytemuck::cast_slice(&tables), wgpu::BufferUsages::UNIFORM)
}
