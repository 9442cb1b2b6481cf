//! WebP, lossy or lossless.

use std::io::Cursor;

use image_webp::WebPDecoder;

use super::rows::{Rows, append_with};
use super::{Decoded, OUT_OF_MEMORY};

pub type WebP<'a> = WebPDecoder<Cursor<&'a [u8]>>;

pub fn open(bytes: &[u8]) -> Decoded<WebP<'_>> {
    // The codec forgives a missing byte or two, but the header gives the file's length.
    let length = bytes[4..].first_chunk().map_or(0, |length| u32::from_le_bytes(*length));
    if bytes.len() - 8 < length as usize {
        return Err("its end is missing".into());
    }
    Ok(WebP::new(Cursor::new(bytes))?)
}

impl Rows for WebP<'_> {
    fn size(&self) -> (u32, u32) {
        self.dimensions()
    }

    fn samples(&self) -> usize {
        3 + usize::from(self.has_alpha())
    }

    fn append(&mut self, rows: &mut Vec<u8>) -> Decoded<()> {
        let length = self.output_buffer_size().ok_or(OUT_OF_MEMORY)?;
        Ok(append_with(rows, length, |all| self.read_image(all))??)
    }
}
