//! Conversions between sRGB, chromaticity and colour temperature.

use glam::{DMat3, DVec2, DVec3};

/// IEC 61966-2-1's primaries and white, a column for each of red, green and blue.
const XYZ_FROM_RGB: DMat3 = DMat3::from_cols_array(&[
    0.412_391, 0.212_639, 0.019_331, 0.357_584, 0.715_169, 0.119_195, 0.180_481, 0.072_192, 0.950_532,
]);

pub(super) const COOLEST_K: f64 = 1000.0;
pub(super) const HOTTEST_K: f64 = 40_000.0;

/// Decodes one sRGB channel, from 0 to 1, to linear light.
pub fn srgb_to_linear(encoded: f64) -> f64 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// Encodes one channel of linear light, from 0 to 1, as sRGB.
pub fn linear_to_srgb(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// CIE 1931 XYZ of linear sRGB.
pub(super) fn xyz(rgb: DVec3) -> DVec3 {
    XYZ_FROM_RGB * rgb
}

/// The nearest colour within sRGB's gamut, scaled so that its largest channel is 1.
pub(super) fn tint(rgb: DVec3) -> DVec3 {
    rgb.max(DVec3::ZERO) / rgb.max_element()
}

/// A black body's chromaticity in CIE 1960 uv, by Krystek's (1985) rational fit.
fn black_body_uv(kelvin: f64) -> DVec2 {
    let quadratic = |a: f64, b: f64, c: f64| a + kelvin * (b + kelvin * c);
    DVec2::new(
        quadratic(0.860_117_757, 1.541_182_54e-4, 1.286_412_12e-7) / quadratic(1.0, 8.424_202_35e-4, 7.081_451_63e-7),
        quadratic(0.317_398_726, 4.228_062_45e-5, 4.204_816_91e-8) / quadratic(1.0, -2.897_418_16e-5, 1.614_560_53e-7),
    )
}

/// A black body's colour in linear sRGB, with its largest channel 1.
pub(crate) fn black_body(kelvin: f64) -> DVec3 {
    let [u, v] = black_body_uv(kelvin).to_array();
    tint(XYZ_FROM_RGB.inverse() * DVec3::new(3.0 * u, 2.0 * v, 4.0 - u - 10.0 * v))
}

/// The correlated colour temperature: that of the black body nearest in uv.
pub(super) fn kelvin(xyz: DVec3) -> f64 {
    let uv = DVec2::new(4.0 * xyz.x, 6.0 * xyz.y) / xyz.dot(DVec3::new(1.0, 15.0, 3.0));
    // The locus is nearly straight and even in reciprocal temperature, so sliding along its tangent soon settles.
    let mired = (0..4).fold(250.0, |mired: f64, _| {
        let here = black_body_uv(1e6 / mired);
        let tangent = black_body_uv(1e6 / (mired + 1.0)) - here;
        (mired + (uv - here).dot(tangent) / tangent.length_squared()).clamp(1e6 / HOTTEST_K, 1e6 / COOLEST_K)
    });
    1e6 / mired
}
