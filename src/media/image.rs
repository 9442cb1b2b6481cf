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
                let mut data = vec![0; self.data.len() / 4 * 3];
                over_black::<4, 3>(&self.data, &mut data);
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

/// Multiplies the colours in pixels of `OLD` bytes by their alpha, which comes last, as a viewer does over black. New
/// pixels of as many bytes keep the alpha.
pub(super) fn over_black<const OLD: usize, const NEW: usize>(old: &[u8], new: &mut [u8]) {
    for (new, old) in new.as_chunks_mut::<NEW>().0.iter_mut().zip(old.as_chunks::<OLD>().0) {
        let alpha = old[OLD - 1];
        let dimmed = |colour: u8| ((u16::from(colour) * u16::from(alpha) + 127) / 255) as u8;
        *new = std::array::from_fn(|channel| if channel == OLD - 1 { alpha } else { dimmed(old[channel]) });
    }
}

/// Turns pixels of `N` bytes, whose sRGB values are premultiplied by the last, into straight alpha. Over black they give
/// those values back.
pub(crate) fn unpremultiply<const N: usize>(pixels: &mut [u8]) {
    for pixel in pixels.as_chunks_mut::<N>().0 {
        // A glow can add more light than it hides, which straight alpha can hold only by hiding more.
        let alpha = u16::from(pixel.iter().fold(0, |most, &byte| byte.max(most)));
        if alpha != 0 && alpha != 255 {
            *pixel = pixel.map(|colour| ((u16::from(colour) * 255 + alpha / 2) / alpha) as u8);
        }
        pixel[N - 1] = alpha as u8;
    }
}

/// Widens pixels of grey, grey and alpha, or RGB.
pub(super) fn to_rgba(channels: usize, old: &[u8], new: &mut [u8]) {
    let new = new.as_chunks_mut::<4>().0.iter_mut();
    match channels {
        1 => new.zip(old).for_each(|(new, &grey)| *new = [grey, grey, grey, 255]),
        2 => new.zip(old.as_chunks().0).for_each(|(new, &[grey, alpha])| *new = [grey, grey, grey, alpha]),
        _ => new.zip(old.as_chunks().0).for_each(|(new, &[red, green, blue])| *new = [red, green, blue, 255]),
    }
}
