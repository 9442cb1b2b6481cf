// From stored colours to light, and from light to pixels.

// The sRGB curves are minimax polynomials, which a processor works out several times as fast as `pow`.

// Within 0.04% of ((srgb + 0.055) / 1.055)^2.4.
fn linear_from_srgb(srgb: vec3f) -> vec3f {
    let s2 = srgb * srgb;
    let curve = 0.0008858926 + 0.03381521 * srgb + s2 * (0.5089247 + 0.703812 * srgb + s2 * (0.1095354 * srgb - 0.3569692));
    return select(curve, srgb * (1.0 / 12.92), srgb <= vec3f(0.04045));
}

// Within a tenth of an 8-bit step of 1.055 light^(1 / 2.4) - 0.055, for light from 0 to 1.
fn srgb_from_linear(light: vec3f) -> vec3f {
    let even = -0.03998358 + light * (-1.380521 - 1.545494 * light);
    let curve = even + sqrt(light) * (1.514882 + light * (1.96753 + 0.4835893 * light));
    return select(curve, 12.92 * light, light <= vec3f(0.0031308));
}

fn brightest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

struct Film {
    toe: f32,
    knee: f32,
}

const SKY_FILM = Film(0.06, 0.55);
// Harder, which keeps the sea deep and the tops of clouds apart.
const EARTH_FILM = Film(0.038, 0.74);

// A toe that deepens the shadows, a straight part, and from the knee a shoulder towards 1. It scales all channels
// alike, which keeps the hue, and then lets light far above white fade to white.
fn tone_curve(light: vec3f, film: Film) -> vec3f {
    let gain = 1.6 * (brightest(light) + film.toe) / (brightest(light) + 0.2);
    let peak = max(brightest(light) * gain, film.knee);
    let over = peak - film.knee;
    let shown = film.knee + over * (1.0 - film.knee) / (over + (1.0 - film.knee));
    let faded = over * over / (over * (over + 8.0) + 4.0);
    return mix(light * (gain / peak), vec3f(1.0), faded) * shown;
}

// Interleaved gradient noise (Jimenez 2014), just short of half an 8-bit step either way, so that black stays black.
fn dither(pixel: vec2f) -> f32 {
    return (fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715)))) - 0.5) * (0.94 / 255.0);
}
