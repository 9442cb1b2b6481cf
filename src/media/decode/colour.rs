//! From a file's own colours and depth to eight bits of sRGB.

use std::sync::Arc;

use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout as Pixel, TransformExecutor, TransformOptions};

use super::codec::Layout;
use crate::media::Rows;

/// Profiles of sRGB differ in how they round. One that moves no colour by more than this is taken for sRGB.
const ROUNDING: u8 = 2;

type Transform<T> = Arc<dyn TransformExecutor<T> + Send + Sync>;
type Create<T> = fn(&ColorProfile, Pixel, &ColorProfile, Pixel, TransformOptions) -> Result<Transform<T>, CmsError>;

/// A profile that does not suit the pixels is passed over, as a browser does.
pub fn to_srgb<'a>(rows: Rows<'a>, layout: Layout, profile: Option<&ColorProfile>) -> Rows<'a> {
    let samples = layout.samples;
    let profile = profile.filter(|profile| !is_srgb(profile));
    if layout.sample_bytes == 1 {
        return match profile.and_then(|profile| transform(profile, samples, ColorProfile::create_transform_8bit)) {
            Some((transform, channels)) => rows.map(channels, move |old, new| apply(&transform, old, new)),
            None => rows,
        };
    }
    // Linear light needs all sixteen bits until it has been converted.
    match profile.and_then(|profile| transform(profile, samples, ColorProfile::create_transform_16bit)) {
        Some((transform, channels)) => rows.map(channels, move |old, new| {
            let old: Vec<u16> = old.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect();
            let mut words = vec![0; new.len()];
            apply(&transform, &old, &mut words);
            new.iter_mut().zip(words).for_each(|(new, word)| *new = (word >> 8) as u8);
        }),
        None => rows.map(samples, |old, new| {
            new.iter_mut().zip(old.as_chunks::<2>().0).for_each(|(new, [high, _])| *new = *high);
        }),
    }
}

/// Whether a profile can turn four inks into RGB.
pub fn is_for_inks(profile: &ColorProfile) -> bool {
    profile.color_space == DataColorSpace::Cmyk && transform(profile, 4, ColorProfile::create_transform_8bit).is_some()
}

/// The way to sRGB for pixels of so many samples, and how many it leaves.
fn transform<T>(profile: &ColorProfile, samples: usize, create: Create<T>) -> Option<(Transform<T>, usize)> {
    let (from, to, channels) = match (profile.color_space, samples) {
        (DataColorSpace::Gray, 1) => (Pixel::Gray, Pixel::Gray, 1),
        (DataColorSpace::Gray, 2) => (Pixel::GrayAlpha, Pixel::GrayAlpha, 2),
        (DataColorSpace::Rgb, 3) => (Pixel::Rgb, Pixel::Rgb, 3),
        (DataColorSpace::Rgb, 4) => (Pixel::Rgba, Pixel::Rgba, 4),
        (DataColorSpace::Cmyk, 4) => (Pixel::Rgba, Pixel::Rgb, 3),
        _ => return None,
    };
    let srgb = if samples < 3 { grey_of(ColorProfile::new_srgb()) } else { ColorProfile::new_srgb() };
    Some((create(profile, from, &srgb, to, TransformOptions::default()).ok()?, channels))
}

/// The profile for grey that has the curve of one for RGB.
pub fn grey_of(rgb: ColorProfile) -> ColorProfile {
    let mut grey = ColorProfile::new_gray_with_gamma(1.0);
    grey.gray_trc = rgb.green_trc;
    grey
}

fn apply<T: Copy + Default>(transform: &Transform<T>, old: &[T], new: &mut [T]) {
    transform.transform(old, new).expect("both hold the same number of pixels");
}

/// Whether the profile changes nothing, so that the pixels can be left alone.
fn is_srgb(profile: &ColorProfile) -> bool {
    const LEVELS: [u8; 6] = [0, 10, 40, 110, 180, 255];
    let samples = if profile.color_space == DataColorSpace::Gray { 1 } else { 3 };
    let colours: Vec<u8> =
        (0..216).flat_map(|index| [index / 36, index / 6 % 6, index % 6]).map(|i| LEVELS[i]).collect();
    transform(profile, samples, ColorProfile::create_transform_8bit).is_some_and(|(transform, _)| {
        let mut converted = colours.clone();
        apply(&transform, &colours, &mut converted);
        colours.iter().zip(converted).all(|(before, after)| before.abs_diff(after) <= ROUNDING)
    })
}
