//! JPEG, which can be decoded straight to a smaller size.

use std::ops::Range;

use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale, ScanlineReadStatus, ScanlineStatus};

use super::codec::{Codec, Decoded, Fault, Input, Layout, Opened, Tags};
use super::colour::is_for_inks;
use crate::media::rows::extend;

/// The sizes that one, two and three halvings give. A block of 8x8 pixels can be reduced to one.
const SCALES: [JpegScale; 3] = [JpegScale::Half, JpegScale::Quarter, JpegScale::Eighth];
/// Room for the rows that the codec makes together, which saves it a copy.
const STRIPE: usize = 36;

struct Jpeg {
    decoder: JpegDecoder<ZCursor<Vec<u8>>>,
    colours: ColorSpace,
    halvings: u32,
    /// In all components, of which those for colour may be smaller than the picture.
    stored_samples: u64,
}

pub fn open(mut input: Input) -> Opened {
    // The codec reads a byte at a time, which is quick only from memory.
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), any_size());
    decoder.decode_headers()?;

    let mut tags = Tags::new(decoder.exif().map(Vec::as_slice), decoder.icc_profile().as_deref());
    let colours = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => ColorSpace::Luma,
        Some(ColorSpace::CMYK | ColorSpace::YCCK) if tags.profile.as_ref().is_some_and(is_for_inks) => ColorSpace::CMYK,
        _ => ColorSpace::RGB,
    };
    // A profile for inks would take the fourth sample of RGBA for black.
    tags.profile.take_if(|profile| colours != ColorSpace::CMYK && is_for_inks(profile));
    let planes = decoder.raw_output().layout().unwrap_or_default();
    let stored_samples = planes.iter().map(|plane| plane.byte_size as u64).sum();
    let mut jpeg = Jpeg { decoder, colours, halvings: 0, stored_samples };
    jpeg.configure();
    Ok((Box::new(jpeg), tags))
}

/// Sizes are the caller's to check.
fn any_size() -> DecoderOptions {
    DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX).set_strict_mode(false)
}

impl Jpeg {
    /// Padding among the headers does no harm. But pixels are read strictly, or those that are missing come out grey.
    fn configure(&mut self) {
        let options = any_size().set_strict_mode(true).jpeg_set_out_colorspace(self.colours);
        self.decoder.set_options(match self.halvings.checked_sub(1) {
            Some(index) => options.jpeg_set_scale(SCALES[index as usize]),
            None => options,
        });
    }

    fn keeps_coefficients(&self) -> bool {
        self.decoder.buffers_all_coefficients() == Some(true)
    }

    fn append_stripe(&mut self, rows: &mut Vec<u8>) -> Decoded<()> {
        let (layout, start) = (self.layout(), rows.len());
        let mut session = self.decoder.scanline_output();
        let status = session.read_scanlines(extend(rows, STRIPE * layout.stride())?, layout.stride())?;
        let ScanlineReadStatus::RowsProcessed { rows: count } = status else { return Err(Fault::cut_short()) };
        rows.truncate(start + count * layout.stride());
        if session.output_scanline() == layout.size.1 as usize && session.finish()? != ScanlineStatus::Complete {
            return Err(Fault::cut_short());
        }
        Ok(())
    }
}

impl Codec for Jpeg {
    fn layout(&self) -> Layout {
        let (width, height) = self.decoder.dimensions().unwrap_or_default();
        let size = ((width >> self.halvings) as u32, (height >> self.halvings) as u32);
        Layout { size, samples: self.colours.num_components(), sample_bytes: 1, has_alpha: false }
    }

    fn memory(&self) -> u64 {
        // Two bytes and a bit for each coefficient. A reduced picture is made a plane at a time, and then joined.
        let coefficients = if self.keeps_coefficients() { self.stored_samples * 17 / 8 } else { 0 };
        match self.halvings {
            0 if coefficients == 0 => 0,
            0 => coefficients + self.layout().bytes(),
            _ => coefficients + 2 * self.layout().bytes(),
        }
    }

    fn held_whole_as(&self) -> Option<&'static str> {
        self.keeps_coefficients().then_some("a progressive JPEG")
    }

    fn prepare_map(&mut self, halvings: u32) -> u32 {
        let (width, height) = self.layout().size;
        // The codec rounds up by adding to the picture, so it takes only the halvings that divide exactly.
        self.halvings = halvings.min((width | height).trailing_zeros()).min(SCALES.len() as u32);
        if self.decoder.input_colorspace() == Some(ColorSpace::YCbCr) {
            self.colours = ColorSpace::RGBA;
        }
        self.configure();
        self.halvings
    }

    fn append(&mut self, wanted: Range<usize>, rows: &mut Vec<u8>) -> Decoded<()> {
        let start = rows.len();
        if wanted.len() == self.layout().size.1 as usize || self.halvings > 0 || self.keeps_coefficients() {
            *rows = self.decoder.decode()?;
        } else {
            self.append_stripe(rows)?;
        }
        if self.colours == ColorSpace::CMYK {
            // Adobe's files hold how much of each ink is absent.
            rows[start..].iter_mut().for_each(|ink| *ink = !*ink);
        }
        Ok(())
    }
}

impl From<DecodeErrors> for Fault {
    fn from(error: DecodeErrors) -> Self {
        match error {
            DecodeErrors::Unsupported(_) => Self::Unsupported(error.to_string()),
            DecodeErrors::FormatStatic(cause) if cause.contains("not allocate") => {
                Self::Unreadable(std::io::ErrorKind::OutOfMemory.into())
            }
            _ if error.is_recoverable_eof() => Self::cut_short(),
            _ => Self::damaged(error),
        }
    }
}
