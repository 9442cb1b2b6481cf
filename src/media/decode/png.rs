//! PNG.

use std::ops::Range;

use moxcms::{Chromaticity, CicpProfile, ColorPrimaries, ColorProfile, MatrixCoefficients, curve_from_gamma};
use png::{BitDepth, Decoder, DecodingError, Info, Reader, ScaledFloat, Transformations};

use super::codec::{Codec, Decoded, Fault, Input, Layout, Opened, Tags};
use super::colour::grey_of;
use crate::media::rows::extend;

/// Programs write a gamma of 1/2.2, however rounded, when they mean sRGB.
const SRGB_GAMMA: Range<f32> = 0.445..0.465;

pub fn open(input: Input, limit: (u32, u32)) -> Opened {
    let mut decoder = Decoder::new(input);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    // The next step makes room for rows.
    Fault::check_size(decoder.read_header_info()?.size(), limit)?;
    let reader = decoder.read_info()?;

    let info = reader.info();
    let mut tags = Tags::new(info.exif_metadata.as_deref(), info.icc_profile.as_deref());
    let for_pixels = |profile| if reader.layout().samples < 3 { grey_of(profile) } else { profile };
    // The order in which the specification ranks the chunks.
    tags.profile =
        (code_points(info).map(for_pixels)).or(tags.profile).or_else(|| gamma_and_primaries(info).map(for_pixels));
    Ok((Box::new(reader), tags))
}

fn code_points(info: &Info) -> Option<ColorProfile> {
    let points = info.coding_independent_code_points?;
    let profile = ColorProfile::new_from_cicp(CicpProfile {
        color_primaries: points.color_primaries.try_into().ok()?,
        transfer_characteristics: points.transfer_function.try_into().ok()?,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: points.is_video_full_range_image,
    });
    profile.green_trc.is_some().then_some(profile)
}

fn gamma_and_primaries(info: &Info) -> Option<ColorProfile> {
    if info.srgb.is_some() || (info.gama_chunk.is_none() && info.chrm_chunk.is_none()) {
        return None;
    }
    let mut profile = ColorProfile::new_srgb();
    profile.cicp = None;
    let gamma = info.gama_chunk.map(ScaledFloat::into_value);
    if let Some(gamma) = gamma.filter(|gamma| *gamma > 0.0 && !SRGB_GAMMA.contains(gamma)) {
        [profile.red_trc, profile.green_trc, profile.blue_trc] = [(); 3].map(|()| Some(curve_from_gamma(1.0 / gamma)));
    }
    if let Some(points) = info.chrm_chunk {
        let [white, red, green, blue] = [points.white, points.red, points.green, points.blue]
            .map(|(x, y)| Chromaticity::new(x.into_value(), y.into_value()));
        profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
    }
    profile.colorant_matrix().v.as_flattened().iter().all(|value| value.is_finite()).then_some(profile)
}

impl Codec for Reader<Input<'_>> {
    fn layout(&self) -> Layout {
        let (colours, depth) = self.output_color_type();
        let (samples, sample_bytes) = (colours.samples(), if depth == BitDepth::Sixteen { 2 } else { 1 });
        Layout { size: self.info().size(), samples, sample_bytes, has_alpha: samples.is_multiple_of(2) }
    }

    fn memory(&self) -> u64 {
        if self.info().interlaced { self.layout().bytes() } else { 0 }
    }

    fn held_whole_as(&self) -> Option<&'static str> {
        self.info().interlaced.then_some("an interlaced PNG")
    }

    fn append(&mut self, wanted: Range<usize>, rows: &mut Vec<u8>) -> Decoded<()> {
        let (stride, height) = (self.layout().stride(), self.info().height as usize);
        if self.info().interlaced {
            self.next_frame(extend(rows, height * stride)?)?;
        } else {
            for row in extend(rows, wanted.len() * stride)?.chunks_exact_mut(stride) {
                self.read_row(row)?.ok_or_else(Fault::cut_short)?;
            }
        }
        if self.info().interlaced || wanted.end == height {
            self.finish()?;
        }
        Ok(())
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

/// Other programs may store a text again in another kind of chunk, or after the pixels.
pub fn text(input: Input, key: &str) -> Decoded<Option<String>> {
    let mut reader = Decoder::new(input).read_info()?;
    reader.finish()?;
    let info = reader.info();
    let utf8 = info.utf8_text.iter().find(|chunk| chunk.keyword == key).cloned();
    let packed = info.compressed_latin1_text.iter().find(|chunk| chunk.keyword == key).cloned();
    // `decompress_text` has a limit on its output, which `get_text` lacks.
    Ok(match (utf8, packed) {
        (Some(mut chunk), _) => Some(chunk.decompress_text().and_then(|()| chunk.get_text())?),
        (_, Some(mut chunk)) => Some(chunk.decompress_text().and_then(|()| chunk.get_text())?),
        _ => info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == key).map(|chunk| chunk.text.clone()),
    })
}
