//! How a line, a dot or a text looks.

/// Lengths are in units, which are pixels at text scale 1.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    /// In sRGB.
    pub color: [u8; 3],
    pub opacity: f32,
    /// A line's width, a dot's diameter or the size of a font.
    pub size: f64,
    /// The opacity of the edge that sets it off from a picture of its own colour.
    pub halo: f32,
    /// The distance from one dash to the next; 0 for a solid line.
    pub dash: f64,
}

impl Ink {
    pub const fn line(color: [u8; 3], opacity: f32, size: f64) -> Self {
        Self { color, opacity, size, halo: 0.4, dash: 0.0 }
    }

    pub const fn text(color: [u8; 3], size: f64) -> Self {
        Self { color, opacity: 1.0, size, halo: 0.7, dash: 0.0 }
    }

    pub const fn dashed(self, dash: f64) -> Self {
        Self { dash, ..self }
    }

    /// Black, or white round a colour so dark that it would be lost in the night.
    pub fn halo_grey(self) -> u8 {
        let [red, green, blue] = self.color.map(f32::from);
        if 0.3 * red + 0.59 * green + 0.11 * blue < 60.0 { 255 } else { 0 }
    }
}
