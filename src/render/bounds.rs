//! The parts of a tile that can be other than background. Nothing else is shaded.

use super::{Tile, heavens::Heavens, program::WORKGROUP};
use crate::{
    scene::{Frame, Layer, Lens, Projection},
    world::{EARTH_RADIUS_KM, air},
};
use glam::{DQuat, DVec2, DVec3, dvec3};
use std::f64::consts::{FRAC_PI_2, TAU};

/// The sides of the polygon that the raster pipeline draws round an outline.
pub(super) const OUTLINE_SIDES: u32 = 32;

/// A rectangle in a tile's pixels.
pub(super) struct Bounds {
    pub first: [u32; 2],
    pub size: [u32; 2],
    /// The centre and radius of a circle that also holds all that is to be shaded.
    pub outline: DVec3,
}

impl Bounds {
    /// The globe with its air, or the whole of a map or of the sky.
    pub fn of_view(frame: &Frame, tile: Tile) -> Self {
        let camera = &frame.camera;
        let (extent, is_round) = match camera.lens {
            Lens::Globe { distance } => {
                let top = if frame.layers.has(Layer::Atmosphere) { 1.0 + air::TOP_KM / EARTH_RADIUS_KM } else { 1.0 };
                (DVec2::splat(top * ((distance * distance - 1.0) / (distance * distance - top * top)).sqrt()), true)
            }
            Lens::Sky(Projection::Perspective) => (DVec2::INFINITY, false),
            Lens::Map(projection) | Lens::Sky(projection) => {
                (projection.extent(), !projection.has_straight_parallels())
            }
        };
        Self::about(camera.origin, extent * camera.scale + 1.0, is_round, tile)
    }

    /// The Sun with its halo, and the Moon, where they show beside or over the globe.
    pub fn of_discs(frame: &Frame, heavens: &Heavens, tile: Tile) -> impl Iterator<Item = Self> {
        const SIDES: u32 = 16;
        let is_globe = matches!(frame.camera.lens, Lens::Globe { .. });
        heavens.cones().filter(move |_| is_globe).map(move |(axis, angle)| {
            let rim = DQuat::from_axis_angle(axis.any_orthonormal_vector(), angle) * axis;
            let turned = |side| DQuat::from_axis_angle(axis, TAU * f64::from(side) / f64::from(SIDES)) * rim;
            let Some(pixels) =
                (0..SIDES).map(|side| frame.camera.project_direction(turned(side))).collect::<Option<Vec<_>>>()
            else {
                return Self::whole(tile);
            };
            let centre = pixels.iter().sum::<DVec2>() / f64::from(SIDES);
            let radius = pixels.iter().map(|pixel| pixel.distance(centre)).fold(0.0, f64::max);
            Self::about(centre, DVec2::splat(1.05 * radius + 4.0), true, tile)
        })
    }

    pub fn whole(tile: Tile) -> Self {
        Self::about(DVec2::ZERO, DVec2::INFINITY, false, tile)
    }

    pub fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    /// The part within so many rows of the tile.
    pub fn rows(&self, first: u32, count: u32) -> Self {
        let top = self.first[1].max(first);
        let bottom = (self.first[1] + self.size[1]).min(first + count);
        Self { first: [self.first[0], top], size: [self.size[0], bottom.saturating_sub(top)], outline: self.outline }
    }

    fn about(centre: DVec2, reach: DVec2, is_round: bool, tile: Tile) -> Self {
        let centre = centre - tile.origin();
        let within = |corner: DVec2| corner.clamp(DVec2::ZERO, tile.extent());
        let (first, end) = (within((centre - reach).floor()), within((centre + reach).ceil()));
        let round_box = ((first + end) / 2.0).extend(first.distance(end) / 2.0);
        let outline = if is_round && reach.x < round_box.z { centre.extend(reach.x) } else { round_box };
        Self { first: first.as_uvec2().into(), size: (end - first).as_uvec2().into(), outline }
    }
}

/// The row of the sky view above which there is no ground. It is a whole number of workgroups from the top.
pub(super) fn first_row_of_ground(frame: &Frame) -> u32 {
    let (camera, size) = (&frame.camera, frame.scene.size);
    let nadir = camera.earth_from_camera.transpose() * -camera.eye.normalize();
    // A pixel's width is spared, for the smooth edge.
    let reach = FRAC_PI_2 - camera.horizon().dip_deg().to_radians() + camera.scale.y.recip();
    let has_ground = |row: &u32| {
        let up = (camera.origin.y - f64::from(*row) - 0.5) / camera.scale.y;
        match camera.lens {
            Lens::Sky(Projection::Perspective) => {
                let side = camera.origin.x.max(f64::from(size.width) - camera.origin.x) / camera.scale.x;
                let nearest = (nadir.y * (1.0 + up * up) / (nadir.x + nadir.z * up)).clamp(-side, side);
                [-side, nearest, side].iter().any(|&across| dvec3(1.0, across, up).angle_between(nadir) < reach)
            }
            Lens::Sky(Projection::Equirectangular) => (up - nadir.z.clamp(-1.0, 1.0).asin()).abs() < reach,
            // The fisheye ends at the level, where the sky's last half pixel stands for the horizon.
            _ => false,
        }
    };
    (0..size.height).find(has_ground).map_or(size.height, |row| row / WORKGROUP * WORKGROUP)
}
