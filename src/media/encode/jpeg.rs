//! JPEG.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::mpsc::Receiver;

use jpeg_encoder::{Encoder, EncodingError, ImageBuffer, JpegColorType, SamplingFactor, rgb_to_ycbcr};

use super::Stamp;

const QUALITY: u8 = 92;
/// An application segment that no standard claims.
const STAMP_SEGMENT: u8 = 15;

/// Exif data whose only fact is that the colours are sRGB.
#[rustfmt::skip]
const EXIF_SRGB: [u8; 44] = [
    b'M', b'M', 0, 42, 0, 0, 0, 8,                               // Big-endian TIFF, with a directory at byte 8
    0, 1, 0x87, 0x69, 0, 4, 0, 0, 0, 1, 0, 0, 0, 26, 0, 0, 0, 0, // One entry: Exif's directory is at byte 26
    0, 1, 0xa0, 0x01, 0, 3, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0,  // One entry: ColorSpace is 1
];

pub fn encode(
    file: &mut impl Write,
    width: u32,
    height: u32,
    stamp: Option<Stamp>,
    rows: Receiver<Vec<u8>>,
) -> io::Result<()> {
    let mut encoder = Encoder::new(file, QUALITY);
    // Full colour resolution keeps thin lines and labels clean.
    encoder.set_sampling_factor(SamplingFactor::F_1_1);
    if let Some(stamp) = stamp {
        encoder.add_app_segment(STAMP_SEGMENT, stamp.to_string().into_bytes()).map_err(io::Error::other)?;
    }
    let picture = Picture { width: width as u16, height: height as u16, rows, latest: RefCell::default() };
    encoder.add_exif_metadata(&EXIF_SRGB).and_then(|()| encoder.encode_image(picture)).map_err(|error| match error {
        EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    })
}

/// With standard Huffman tables the encoder asks for each row in order, and then for the last again as padding.
struct Picture {
    width: u16,
    height: u16,
    rows: Receiver<Vec<u8>>,
    latest: RefCell<(Option<u16>, Vec<u8>)>,
}

impl ImageBuffer for Picture {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        self.width
    }

    fn height(&self) -> u16 {
        self.height
    }

    fn fill_buffers(&self, y: u16, [luma, blue, red, _]: &mut [Vec<u8>; 4]) {
        let mut latest = self.latest.borrow_mut();
        if latest.0 != Some(y) {
            // The encoder cannot be stopped, so an abandoned picture runs out in black.
            *latest = (Some(y), self.rows.recv().unwrap_or_else(|_| vec![0; usize::from(self.width) * 4]));
        }
        let pixels = latest.1.as_chunks().0.iter().map(|&[r, g, b, _]| rgb_to_ycbcr(r, g, b));
        luma.extend(pixels.clone().map(|pixel| pixel.0));
        blue.extend(pixels.clone().map(|pixel| pixel.1));
        red.extend(pixels.map(|pixel| pixel.2));
    }
}
