//! A picture in memory.

use std::borrow::Cow;

/// Eight-bit sRGB pixels in rows from the top, without padding.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Bytes in a pixel: 1 for grey, 3 for RGB, 4 for RGB with straight alpha.
    pub channels: usize,
    /// `width * height * channels` bytes.
    pub data: Vec<u8>,
}

impl Image {
    /// Bytes in a row.
    pub fn stride(&self) -> usize {
        self.width as usize * self.channels
    }

    /// The picture in RGB: grey is repeated, and RGBA is laid over black.
    pub(crate) fn rgb(&self) -> Cow<'_, Self> {
        let data = match self.channels {
            1 => self.data.iter().flat_map(|&grey| [grey; 3]).collect(),
            4 => {
                let mut data = self.data.clone();
                let length = over_black::<4>(&mut data);
                data.truncate(length);
                data
            }
            _ => return Cow::Borrowed(self),
        };
        Cow::Owned(Self { channels: 3, data, ..*self })
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Image({}x{}, {} channels)", self.width, self.height, self.channels)
    }
}

/// Composites pixels of `N` bytes, alpha last, over black as an image viewer does. They are packed at the front, and
/// their new length is returned.
pub(super) fn over_black<const N: usize>(pixels: &mut [u8]) -> usize {
    let count = pixels.len() / N;
    for pixel in 0..count {
        let alpha = u32::from(pixels[pixel * N + N - 1]);
        for channel in 0..N - 1 {
            pixels[pixel * (N - 1) + channel] = ((u32::from(pixels[pixel * N + channel]) * alpha + 127) / 255) as u8;
        }
    }
    count * (N - 1)
}
