//! From a picture of clouds to the share of the sky that they cover.

use super::Image;
use rayon::prelude::*;

/// Cover rises from none at the threshold to full at white.
pub(super) fn cloud_cover(image: &Image, threshold: u8) -> Image {
    let clear = u32::from(threshold);
    let cover: [u8; 256] =
        std::array::from_fn(|grey| ((grey as u32).saturating_sub(clear) * 255 / (255 - clear).max(1)) as u8);
    let grey = |pixel: &[u8]| pixel.iter().take(3).map(|&byte| usize::from(byte)).sum::<usize>() / pixel.len().min(3);
    let data = image.data.par_chunks_exact(image.channels).map(|pixel| cover[grey(pixel)]).collect();
    Image { channels: 1, data, ..*image }
}
