//! Pixels, rectangles and text, drawn on the CPU.

use glam::{Vec2, Vec3};

use crate::{
    media::Image,
    render::{Ink, Lettering},
};

/// sRGB from `0xrrggbb`, with channels from 0 to 255.
pub(super) const fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(red as f32, green as f32, blue as f32)
}

/// How text looks.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub size: f32,
    pub color: Vec3,
}

/// Which part of a text sits at its position, as a share of its width.
pub(super) const LEFT: f32 = 0.0;
pub(super) const RIGHT: f32 = 1.0;

pub(super) struct Canvas {
    pub image: Image,
    lettering: Lettering,
}

impl Canvas {
    pub fn new(width: u32, height: u32, background: Vec3) -> Self {
        let data = background.as_u8vec3().to_array().repeat(width as usize * height as usize);
        Self { image: Image { width, height, channels: 3, data }, lettering: Lettering::default() }
    }

    /// Lays a colour over one pixel.
    pub fn blend(&mut self, x: u32, y: u32, color: Vec3, opacity: f32) {
        let index = y as usize * self.image.width as usize + x as usize;
        if let Some(pixel) = self.image.data.as_chunks_mut::<3>().0.get_mut(index).filter(|_| x < self.image.width) {
            let mixed = Vec3::from(pixel.map(f32::from)).lerp(color, opacity.clamp(0.0, 1.0));
            *pixel = (mixed + 0.5).as_u8vec3().to_array();
        }
    }

    /// A rectangle with smooth edges.
    pub fn fill(&mut self, min: Vec2, size: Vec2, color: Vec3, opacity: f32) {
        let max = min + size;
        for y in min.y as u32..max.y.ceil() as u32 {
            for x in min.x as u32..max.x.ceil() as u32 {
                let corner = Vec2::new(x as f32, y as f32);
                self.blend(x, y, color, opacity * (max.min(corner + 1.0) - min.max(corner)).element_product());
            }
        }
    }

    pub fn width_of(&mut self, text: &str, size: f32) -> f32 {
        self.lettering.set(text, size.into()).size().x as f32
    }

    /// Writes on the baseline `at.y`, and returns the width.
    pub fn write(&mut self, text: &str, at: Vec2, anchor: f32, style: Style) -> f32 {
        let text = self.lettering.set(text, style.size.into());
        let width = text.size().x as f32;
        let center = at + Vec2::new((0.5 - anchor) * width, -text.baseline() as f32);
        let picture = text.picture(Ink { halo: 0.0, ..Ink::text(style.color.as_u8vec3().into(), style.size.into()) });
        let corner = (center - Vec2::new(picture.width as f32, picture.height as f32) / 2.0).round().as_uvec2();
        for (index, &[red, green, blue, alpha]) in (0..).zip(picture.data.as_chunks().0) {
            let color = Vec3::from([red, green, blue].map(f32::from));
            self.blend(
                corner.x + index % picture.width,
                corner.y + index / picture.width,
                color,
                f32::from(alpha) / 255.0,
            );
        }
        width
    }
}
