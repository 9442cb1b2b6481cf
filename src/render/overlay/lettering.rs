//! Text as small pictures with a halo. Each depends on its text, size and colour alone, never on earlier ones.

use std::sync::Arc;

use epaint::{
    Color32, FontId, Galley, Rect,
    text::{FallbackRequest, FontDefinitions, FontProvider, Fonts, LayoutJob, TextOptions},
};
use glam::{DVec2, dvec2};

use super::ink::Ink;
use crate::media::Image;

/// Larger text is drawn at this many pixels and magnified.
const LARGEST_SIZE: f64 = 128.0;
/// Half an atlas of this side holds a text of [`LONGEST_TEXT`] characters at the largest size.
const ATLAS_SIDE: usize = 4096;
pub(super) const LONGEST_TEXT: usize = 400;

/// The system's fonts, for scripts that the bundled ones lack. They are listed only when first needed, and the locale
/// is fixed, so that the choice does not follow the environment.
pub(crate) fn system_fonts() -> Arc<dyn FontProvider> {
    #[cfg(all(feature = "viewer", not(target_family = "wasm")))]
    {
        let fonts =
            std::sync::LazyLock::new(|| egui_system_font_provider::SystemFontProvider::new().with_locale(Some("ja")));
        Arc::new(move |request: &FallbackRequest| fonts.font_for(request))
    }
    #[cfg(not(all(feature = "viewer", not(target_family = "wasm"))))]
    Arc::new(|_: &FallbackRequest| None)
}

pub(crate) struct Lettering {
    /// Made at first use.
    fonts: Option<Fonts>,
    system_fonts: Arc<dyn FontProvider>,
}

/// Text that has been laid out, and can be drawn until the next is.
pub(crate) struct Text<'a> {
    fonts: &'a Fonts,
    galley: Galley,
    font_size: f64,
    /// Pixels of the frame for each of the picture's.
    pub magnification: f64,
}

impl Default for Lettering {
    fn default() -> Self {
        Self { fonts: None, system_fonts: system_fonts() }
    }
}

impl Lettering {
    pub fn set(&mut self, text: &str, size: f64) -> Text<'_> {
        let fresh = || {
            let options = TextOptions { max_texture_side: ATLAS_SIDE, ..TextOptions::default() };
            Fonts::new(options, FontDefinitions::default()).with_font_providers(vec![self.system_fonts.clone()])
        };
        let fonts = match self.fonts.take().filter(|fonts| fonts.font_atlas_fill_ratio() < 0.5) {
            Some(fonts) if fonts.discovered_fonts().is_empty() => fonts,
            // A font that was found for one text would otherwise be preferred for the next.
            Some(fonts) => fonts.with_font_providers(vec![self.system_fonts.clone()]),
            None => fresh(),
        };
        let fonts = self.fonts.insert(fonts);
        let font_size = size.clamp(1.0, LARGEST_SIZE);
        let job = LayoutJob::simple(text.into(), FontId::proportional(font_size as f32), Color32::WHITE, f32::INFINITY);
        let galley = fonts.layout_uncached(1.0, Arc::new(job));
        Text { fonts, galley, font_size, magnification: (size / font_size).max(1.0) }
    }
}

impl Text<'_> {
    fn bounds(&self) -> Rect {
        let bounds = self.galley.rect.union(self.galley.mesh_bounds);
        Rect::from_min_max(bounds.min.floor(), bounds.max.ceil())
    }

    /// In the frame's pixels, without the halo.
    pub fn size(&self) -> DVec2 {
        dvec2(self.bounds().width().into(), self.bounds().height().into()) * self.magnification
    }

    /// How far the first line's baseline is below the middle, in the frame's pixels.
    pub fn baseline(&self) -> f64 {
        let first = self.galley.rows.first().and_then(|row| Some(row.pos.y + row.glyphs.first()?.pos.y));
        first.map_or(0.0, |y| f64::from(y - self.bounds().center().y)) * self.magnification
    }

    /// The text over its halo, which adds the same margin on every side.
    pub fn picture(&self, ink: Ink) -> Image {
        let radius = (self.font_size / 13.0).round().max(1.0) as usize;
        let bounds = self.bounds().expand(2.0 * radius as f32);
        let (width, height) = (bounds.width() as usize, bounds.height() as usize);
        let atlas = self.fonts.texture_atlas().image();
        let ([red, green, blue], grey) = (ink.color, Color32::from_gray(ink.halo_grey()));
        let mut letters = vec![Color32::TRANSPARENT; width * height];
        for (row, glyph) in self.galley.rows.iter().flat_map(|row| row.glyphs.iter().map(move |glyph| (row, glyph))) {
            let corner = (glyph.pos + glyph.uv_rect.offset).round() + row.pos.round().to_vec2() - bounds.min;
            let ([left, top], [right, bottom]) =
                (glyph.uv_rect.min.map(usize::from), glyph.uv_rect.max.map(usize::from));
            let tint = if glyph.is_color { Color32::WHITE } else { Color32::from_rgb(red, green, blue) };
            for (line, y) in letters.chunks_mut(width).skip(corner.y as usize).zip(top..bottom) {
                for (pixel, x) in line.iter_mut().skip(corner.x as usize).zip(left..right) {
                    *pixel = pixel.blend(atlas[(x, y)] * tint);
                }
            }
        }

        let mut halo: Vec<f32> = letters.iter().map(|pixel| f32::from(pixel.a()) / 255.0).collect();
        for length in [width, height, width, height] {
            halo = blur_and_transpose(&halo, length, radius);
        }
        let over_halo = |(pixel, halo): (&Color32, f32)| {
            let rest = 1.0 - (halo * 4.5).min(1.0);
            let halo = grey.gamma_multiply((1.0 - rest * rest) * ink.halo);
            halo.blend(*pixel).to_srgba_unmultiplied()
        };
        let data = letters.iter().zip(halo).flat_map(over_halo).collect();
        Image { width: width as u32, height: height as u32, channels: 4, data }
    }
}

/// A box blur along rows of `length`, which come out as columns.
fn blur_and_transpose(values: &[f32], length: usize, radius: usize) -> Vec<f32> {
    let (rows, mut blurred) = (values.len() / length, vec![0.0; values.len()]);
    for (y, row) in values.chunks(length).enumerate() {
        let mut sum: f32 = row[..radius].iter().sum();
        for x in 0..length {
            sum += row.get(x + radius).unwrap_or(&0.0);
            blurred[x * rows + y] = sum.max(0.0) / (2 * radius + 1) as f32;
            sum -= x.checked_sub(radius).map_or(0.0, |oldest| row[oldest]);
        }
    }
    blurred
}
