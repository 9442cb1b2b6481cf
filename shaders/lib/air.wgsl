// The medium: molecules, aerosols and ozone. The tables and the path tracer share it.
//
// Radiance is in units of a white surface facing the Sun above the air, and phase functions have a mean of 1.
// So a beam of strength 1 adds `scattering * phase / 4` to a ray in each kilometre.

// `world::air`, with coefficients per kilometre.
struct Air {
    rayleigh: vec3f,
    rayleigh_scale: f32,
    // The aerosols' extinction with that of the gases among them, and below the share of it that is scattering.
    mie: vec3f,
    mie_scale: f32,
    ozone: vec3f,
    ozone_peak: f32,
    // The share of the ground's light that the air sends back down.
    spherical_albedo: vec3f,
    ozone_half_width: f32,
    mie_albedo: vec3f,
    top: f32,
}

struct Medium {
    rayleigh: vec3f,
    mie: vec3f,
    extinction: vec3f,
    // The second Legendre coefficient of the molecules' phase function.
    anisotropy: vec3f,
}

const CLOUD_HEIGHT = 6.0;
const CLOUD_ALBEDO = 0.88;
// Aerosols scatter in two Henyey-Greenstein lobes, forward and back.
const MIE_LOBES = vec2f(0.69, -0.5);
const MIE_SHARES = vec2f(0.985, 0.015);

fn medium_at(air: Air, height: f32) -> Medium {
    // Near the US Standard Atmosphere, whose cold upper air thins faster than the lower. That sets twilight's pace.
    let rayleigh = air.rayleigh / (0.693 * exp(min(1.194 * height / air.rayleigh_scale, 60.0)) + 0.307);
    let mie = air.mie * exp(-height / air.mie_scale);
    let ozone = air.ozone * max(1.0 - abs(height - air.ozone_peak) / air.ozone_half_width, 0.0);
    // Polarisation adds 0.3 to the coefficient of light that molecules scatter twice. That is a share of about four
    // times the optical depth overhead.
    let polarised = min(1.2 * rayleigh * air.rayleigh_scale, vec3f(0.3));
    return Medium(rayleigh, mie * air.mie_albedo, rayleigh + mie + ozone + 1e-12, 0.5 + polarised);
}

fn rayleigh_phase(cosine: f32) -> f32 {
    return 0.75 * (1.0 + cosine * cosine);
}

fn lobe(g: f32, cosine: f32) -> f32 {
    let base = 1.0 + g * (g - 2.0 * cosine);
    return (1.0 - g * g) / (base * sqrt(base));
}

// Maps the unit square to directions that are spread as a lobe about an axis.
fn from_lobe(axis: vec3f, g: f32, spread: vec2f) -> vec3f {
    let even = 2.0 * spread.x - 1.0;
    let cosine = (1.0 + g * g - square((1.0 - g * g) / (1.0 + g * even))) / (2.0 * g);
    return around(axis, select(clamp(cosine, -1.0, 1.0), even, g == 0.0), spread.y);
}

// The medium's scattering times its phase function.
fn scattering_at(medium: Medium, cosine: f32) -> vec3f {
    let mie_phase = MIE_SHARES.x * lobe(MIE_LOBES.x, cosine) + MIE_SHARES.y * lobe(MIE_LOBES.y, cosine);
    return medium.rayleigh * (1.0 + medium.anisotropy * (1.5 * cosine * cosine - 0.5)) + medium.mie * mie_phase;
}

// The middle and the length of one of `count` steps from `near` to `far`, over which the ray only falls or only
// rises. Steps are shortest at the low end, where the air is densest.
fn step_along(ray: Ray, near: f32, far: f32, index: u32, count: u32) -> vec2f {
    let along = (f32(index) + 0.5) / f32(count);
    let falling = rise(ray) + 0.5 * (near + far) < 0.0;
    let from_low = select(along, 1.0 - along, falling);
    let offset = (far - near) * from_low * from_low;
    return vec2f(select(near + offset, far - offset, falling), (far - near) * 2.0 * from_low / f32(count));
}

// As `step_along`, for `count` steps to `turn` and as many again from there to `end`.
fn step_through(ray: Ray, turn: f32, end: f32, index: u32, count: u32) -> vec2f {
    let second = index >= count;
    return step_along(ray, select(0.0, turn, second), select(turn, end, second), index - select(0u, count, second), count);
}

// Where to divide a ray for `step_through`: at its lowest point or, if that is an end, near that end.
fn turning_point(ray: Ray, end: f32) -> f32 {
    let lowest = -rise(ray);
    return select(select(lowest, 0.9 * end, lowest >= end), 0.1 * end, lowest <= 0.0);
}

// The optical depth from the ray's start to space, for a ray that misses the ground.
fn depth_to_space(air: Air, ray: Ray, count: u32) -> vec3f {
    let end = max(crossings(ray, air.top).y, 0.0);
    let turn = turning_point(ray, end);
    var depth = vec3f(0.0);
    for (var index = 0u; index < 2u * count; index++) {
        let step = step_through(ray, turn, end, index, count);
        depth += medium_at(air, max(height_at(ray, step.x), 0.0)).extinction * step.y;
    }
    return depth;
}
