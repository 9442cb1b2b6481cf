//! JPEG, which can be decoded straight to a smaller size.

use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::{Decoded, Image, OUT_OF_MEMORY};

/// A block of 8x8 pixels can be reduced to one.
pub const MAX_HALVINGS: u32 = 3;

pub fn dimensions(bytes: &[u8]) -> Decoded<(u32, u32)> {
    let (width, height) = open(bytes, options())?.dimensions().unwrap_or_default();
    Ok((width as u32, height as u32))
}

/// With `padded`, the usual kind of colour JPEG gets an opaque alpha.
pub fn decode(bytes: &[u8], halvings: u32, padded: bool) -> Decoded<Image> {
    let colours = match open(bytes, options())?.input_colorspace() {
        Some(ColorSpace::Luma) => ColorSpace::Luma,
        Some(ColorSpace::YCbCr) if padded => ColorSpace::RGBA,
        _ => ColorSpace::RGB,
    };
    let options = options().jpeg_set_out_colorspace(colours);
    let options = match halvings {
        0 => options,
        1 => options.jpeg_set_scale(JpegScale::Half),
        2 => options.jpeg_set_scale(JpegScale::Quarter),
        _ => options.jpeg_set_scale(JpegScale::Eighth),
    };
    let mut decoder = open(bytes, options)?;
    let data = decoder.decode().map_err(|cause| match cause.to_string() {
        cause if cause.contains("not allocate") => OUT_OF_MEMORY.into(),
        cause => cause,
    })?;
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    Ok(Image { width: width as u32, height: height as u32, channels: colours.num_components(), data })
}

/// Strict, because otherwise the missing part of a truncated file comes out grey. Sizes are the caller's to check.
fn options() -> DecoderOptions {
    DecoderOptions::default().set_strict_mode(true).set_max_width(usize::MAX).set_max_height(usize::MAX)
}

fn open(bytes: &[u8], options: DecoderOptions) -> Decoded<JpegDecoder<ZCursor<&[u8]>>> {
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    Ok(decoder)
}
