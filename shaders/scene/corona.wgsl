// What shows round the Moon when it covers nearly all of the Sun: the corona, prominences and the diamond ring.
// Lengths are in radii of the Sun.

fn lattice_value(cell: vec2f) -> f32 {
    let bits = vec2u(vec2i(cell) + 4096) * vec2u(1597334673u, 3812015801u);
    let mixed = (bits.x ^ bits.y) * 1597334673u;
    return f32(((mixed ^ (mixed >> 15u)) * 2246822519u) >> 8u) / 8388608.0 - 1.0;
}

// Noise from -1 to 1 round the Sun, with about six times `count` waves. It changes from one eclipse to the next.
fn rays(outward: vec2f, count: f32) -> f32 {
    let at = outward * count + 7.0 * u.year;
    let cell = floor(at);
    let part = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    let low = mix(lattice_value(cell), lattice_value(cell + vec2f(1.0, 0.0)), part.x);
    return mix(low, mix(lattice_value(cell + vec2f(0.0, 1.0)), lattice_value(cell + 1.0), part.x), part.y);
}

// The corona's radiance, as a share of that of the Sun's middle, in millionths. Baumbach (1937) gives its mean, and the
// streamers and plumes are invented. `at` has the ecliptic's north as y, which is within 8° of the Sun's.
fn corona(at: vec2f, pixel: f32) -> f32 {
    let radius = max(length(at), 1.0);
    let outward = at / max(length(at), 1e-6);
    // Further out, the magnetic field bends everything towards the equator.
    let foot = normalize(outward * vec2f(1.0, 1.0 + 1.1 * (1.0 - 1.0 / radius)) + 1e-6);
    let belt = 1.0 - square(square(foot.y));
    // Streamers are wide at the limb, and taper along the crests of the noise.
    let width = 0.16 + 0.9 / (radius * radius);
    let streamers = exp(-square(rays(outward, 1.7) / width)) * (0.25 + belt) * (1.0 + 0.7 * rays(outward.yx, 2.3));
    let sharpness = saturate(1.5 - 12.0 * pixel);
    let threads = (0.2 * rays(foot, 9.0) + 0.16 * rays(foot, 23.0) + 0.1 * rays(foot, 59.0) * sharpness) * (2.0 - 1.2 * belt);
    let electrons = (0.45 * pow(radius, -7.5) + 0.85 * streamers * pow(radius, -4.8)) * exp(1.3 * threads * sharpness);
    let dust = 0.0532 * pow(radius, -2.5);
    return dust + electrons + 2.565 * pow(radius, -17.0);
}

// The share of a pixel that the chromosphere and its prominences fill.
fn prominences(at: vec2f, pixel: f32) -> f32 {
    let outward = normalize(at + 1e-6);
    let top = 0.008 + 0.17 * max(rays(outward.yx, 9.0) - 0.5, 0.0) * (1.0 + 0.6 * rays(at, 40.0));
    return saturate((1.0 + top - length(at)) / pixel + 0.5) * saturate(top / pixel);
}

// The glare of the last bead of the Sun, with the spikes that an eye or a lens gives it.
fn diamond(at: vec2f, bead: vec2f, pixel: f32) -> f32 {
    let strength = smoothstep(0.0, 0.012, sqrt(u.sun_left)) * square(1.0 - u.sun_left / CORONA_SUN_LEFT);
    let offset = (at - bead) / max(0.2, 1.2 * pixel);
    let reach2 = dot(offset, offset);
    let spikes = pow(saturate(0.5 + 0.55 * rays(normalize(offset + 1e-6), 7.0)), 4.0);
    return strength * (9.0 / square(1.0 + reach2) + (0.3 + 2.5 * spikes) / (1.0 + reach2));
}

fn round_eclipse(view: ViewRay) -> vec3f {
    if !CORONA {
        return vec3f(0.0);
    }
    let east = normalize(cross(vec3f(0.0, 0.0, 1.0), u.sun.direction));
    let axes = mat2x3f(east, cross(u.sun.direction, east));
    // Like the discs, it is drawn at least a pixel wide.
    let drawn_radius = max(u.sun.sine_radius, view.angle);
    let at = on_disc(u.sun, view.direction) * axes * (u.sun.sine_radius / drawn_radius);
    let pixel = view.angle / drawn_radius;
    let open = 1.0 - moon_cover(view);
    let edge = saturate(1.0 - length(on_disc(u.sun, view.direction)) / GLARE_RADII);
    let radiance = corona(at, pixel) * edge;
    if LINEAR {
        // The Sun's middle is a quarter brighter than its mean.
        return u.sun_color * (1.25e-6 * radiance * open * adaptation() / square(drawn_radius));
    }
    // It spans four powers of ten, which the eye takes in at once and a screen cannot.
    let wide = saturate(3.0 * pixel - 0.3);
    let pearl = mix(vec3f(0.7, 0.88, 1.25), vec3f(0.94, 1.0, 1.12), saturate(radiance)) * mix(0.64, 2.2, wide) * pow(radiance, mix(0.84, 0.6, wide));
    let shown = mix(pearl, vec3f(1.3, 0.3, 0.42), prominences(at, pixel)) * square(1.0 - u.sun_left / CORONA_SUN_LEFT);
    let glare = diamond(at, normalize(on_disc(u.moon, u.sun.direction) * axes + 1e-6), pixel) * edge;
    // The Moon stays dark under the glare.
    return u.sun_color * u.corona_gain * (shown * open + mix(glare / (1.0 + glare / 0.16), glare, max(open, wide)));
}
