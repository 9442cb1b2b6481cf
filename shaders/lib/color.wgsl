// From stored colours to light, and from light to pixels.

fn linear_from_srgb(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn srgb_from_linear(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308));
}

fn brightest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// A toe that deepens the shadows, a straight part, and from the knee a shoulder towards 1. It scales all channels
// alike, which keeps the hue, and then lets light far above white fade to white.
fn tone_curve(light: vec3f) -> vec3f {
    const KNEE = 0.55;
    let gain = 1.6 * (brightest(light) + 0.06) / (brightest(light) + 0.2);
    let peak = max(brightest(light) * gain, KNEE);
    let over = peak - KNEE;
    let shown = KNEE + over * (1.0 - KNEE) / (over + 1.0 - KNEE);
    let lost = 0.15 * (peak - shown);
    return (light * (gain * shown / peak) + lost * shown) / (1.0 + lost);
}

// Interleaved gradient noise (Jimenez 2014), just short of half an 8-bit step either way, so that black stays black.
fn dither(pixel: vec2f) -> f32 {
    return (fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715)))) - 0.5) * (0.94 / 255.0);
}
