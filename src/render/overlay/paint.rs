//! What the overlays come to: strokes and sprites in the whole frame's pixels, for the overlay pass to draw.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, dvec2};

use crate::media::Image;

/// The overlays of a whole frame, from the bottom up.
#[derive(Default)]
pub(in crate::render) struct Drawing {
    pub strokes: Vec<Stroke>,
    pub points: Vec<Point>,
    pub sprites: Vec<Sprite>,
}

/// One of a swarm of dots. The shader describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::render) struct Point {
    pub shape: [f32; 4],
    pub color: [u8; 4],
}

/// A segment of a line, or a dot. The shader describes the fields.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::render) struct Stroke {
    pub ends: [[f32; 2]; 2],
    pub joints: [[i16; 2]; 2],
    pub color: [u8; 4],
    pub halo_color: [u8; 4],
    pub radius: f32,
    pub halo_width: f32,
    pub dash: f32,
    pub along: f32,
}

impl Stroke {
    pub fn between(self, ends: [DVec2; 2], joints: [DVec2; 2], along: f64) -> Self {
        let joints = joints.map(|joint| (joint * f64::from(i16::MAX)).as_i16vec2().into());
        Self { ends: ends.map(|end| end.as_vec2().into()), joints, along: along as f32, ..self }
    }

    /// Of a box that holds it.
    pub fn corners(&self) -> [Vec2; 2] {
        let ([from, to], reach) = (self.ends.map(Vec2::from), self.radius + self.halo_width + 1.0);
        [from.min(to) - reach, from.max(to) + reach]
    }
}

/// An RGBA picture in its place.
pub(in crate::render) struct Sprite {
    pub image: Arc<Image>,
    pub corner: DVec2,
    pub scale: f64,
    pub opacity: f32,
}

impl Sprite {
    /// The corner is a whole pixel, which keeps text sharp.
    pub fn centered(image: Arc<Image>, center: DVec2, scale: f64, opacity: f32) -> Self {
        let sprite = Self { image, corner: center, scale, opacity };
        Self { corner: (center - sprite.size() / 2.0).round(), ..sprite }
    }

    /// Of a box that holds it.
    pub fn corners(&self) -> [Vec2; 2] {
        [self.corner - self.scale, self.corner + self.size() + self.scale].map(|corner| corner.as_vec2())
    }

    fn size(&self) -> DVec2 {
        dvec2(self.image.width.into(), self.image.height.into()) * self.scale
    }
}
