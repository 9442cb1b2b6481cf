//! WebP, lossy or lossless.

use std::io::SeekFrom;
use std::ops::Range;

use image_webp::{DecodingError, WebPDecoder};

use super::codec::{Codec, Decoded, Fault, Input, Layout, Opened, Tags};
use crate::media::rows::extend;

pub fn open(mut input: Input) -> Opened {
    // The codec forgives a missing byte or two, but the header gives the file's length.
    let mut header = [[0; 4]; 2];
    input.read_exact(header.as_flattened_mut())?;
    if input.seek(SeekFrom::End(0))? < 8 + u64::from(u32::from_le_bytes(header[1])) {
        return Err(Fault::cut_short());
    }
    input.rewind()?;
    let mut decoder = WebPDecoder::new(input)?;
    decoder.set_memory_limit(u32::from_le_bytes(header[1]) as usize);
    let tags = Tags::new(decoder.exif_metadata()?.as_deref(), decoder.icc_profile()?.as_deref());
    Ok((Box::new(decoder), tags))
}

impl Codec for WebPDecoder<Input<'_>> {
    fn layout(&self) -> Layout {
        let has_alpha = self.has_alpha();
        Layout { size: self.dimensions(), samples: 3 + usize::from(has_alpha), sample_bytes: 1, has_alpha }
    }

    fn memory(&self) -> u64 {
        // The codec's own copy, and an animation's canvas.
        self.layout().bytes() + self.layout().pixels() * if self.is_animated() { 12 } else { 6 }
    }

    fn held_whole_as(&self) -> Option<&'static str> {
        Some("a WebP")
    }

    fn append(&mut self, _: Range<usize>, rows: &mut Vec<u8>) -> Decoded<()> {
        let length = usize::try_from(self.layout().bytes()).unwrap_or(usize::MAX);
        Ok(self.read_image(extend(rows, length)?)?)
    }
}

impl From<DecodingError> for Fault {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(error) => error.into(),
            _ => Self::damaged(error),
        }
    }
}
