//! Pixels, rectangles and text, drawn on the CPU.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use glam::{Vec2, Vec3};

use crate::{Error, Result, media::Image};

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
    font: FontRef<'static>,
}

impl Canvas {
    pub fn new(width: u32, height: u32, background: Vec3) -> Result<Self> {
        let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)
            .map_err(|cause| Error::System(format!("cannot read the built-in font: {cause}")))?;
        let data = background.as_u8vec3().to_array().repeat(width as usize * height as usize);
        Ok(Self { image: Image { width, height, channels: 3, data }, font })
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

    pub fn can_write(&self, text: &str) -> bool {
        text.chars().all(|c| self.font.glyph_id(c).0 != 0)
    }

    pub fn width_of(&self, text: &str, size: f32) -> f32 {
        text.chars().map(|c| self.font.as_scaled(size).h_advance(self.font.glyph_id(c))).sum()
    }

    /// Writes on the baseline `at.y`, and returns the width.
    pub fn write(&mut self, text: &str, at: Vec2, anchor: f32, style: Style) -> f32 {
        let width = self.width_of(text, style.size);
        let mut x = at.x - anchor * width;
        for id in text.chars().map(|c| self.font.glyph_id(c)).collect::<Vec<_>>() {
            if let Some(outline) =
                self.font.outline_glyph(id.with_scale_and_position(style.size, point(x, at.y.round())))
            {
                let corner = outline.px_bounds().min;
                // Light strokes on a dark ground look thin when coverage is mixed in sRGB.
                outline.draw(|dx, dy, cover| {
                    self.blend(corner.x as u32 + dx, corner.y as u32 + dy, style.color, cover.max(0.0).powf(0.7));
                });
            }
            x += self.font.as_scaled(style.size).h_advance(id);
        }
        width
    }
}
