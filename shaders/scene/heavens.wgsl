// The Sun's and the Moon's discs.

// Where a line of sight is on a disc, in its radii; far outside it on the opposite side of the sky.
fn on_disc(disc: Disc, direction: vec3f) -> vec3f {
    let along = dot(direction, disc.direction);
    let offset = direction - disc.direction * along;
    let rounded = offset + disc.up * dot(offset, disc.up) * (1.0 / disc.flattening - 1.0);
    return select(vec3f(1e6), rounded / disc.sine_radius, along > 0.0);
}

// The share of a pixel inside the edge of a disc, from their radii in the disc's. A disc smaller than a pixel is
// drawn a pixel wide.
fn inside_edge(radius: f32, pixel: f32) -> f32 {
    return saturate((max(1.0, pixel) - radius) / pixel + 0.5);
}

// What a disc that is drawn so is dimmed by, to keep its total.
fn spread(pixel: f32) -> f32 {
    return 1.0 / (square(max(1.0, pixel)) + pixel * pixel / 12.0);
}

// The share of a pixel that is inside the Moon's edge.
fn moon_cover(view: ViewRay) -> f32 {
    if !MOON {
        return 0.0;
    }
    return inside_edge(length(on_disc(u.moon, view.direction)), view.angle / u.moon.sine_radius);
}

// The Sun is 46,000 times white, so nothing may leak past the Moon. Where the discs are resolved, the Moon's share of
// the pixel is taken from the Sun's. Where they are not, the Sun is dimmed as a whole.
fn sun_disc(view: ViewRay) -> vec3f {
    if !SUN {
        return vec3f(0.0);
    }
    let radius = length(on_disc(u.sun, view.direction));
    let pixel = view.angle / u.sun.sine_radius;
    var open = inside_edge(radius, pixel);
    if MOON {
        open = mix(max(open - moon_cover(view), 0.0), open * u.sun_left, saturate(2.0 * pixel - 1.0));
    }
    let limb = (1.0 - LIMB_DARKENING * (1.0 - leg(min(radius, 1.0)))) / (1.0 - LIMB_DARKENING / 3.0);
    let mean = select(u.sun_gain, adaptation() / square(u.sun.sine_radius), LINEAR);
    return u.sun_color * (mean * mix(limb, 1.0, saturate(pixel)) * open * spread(pixel));
}

// The halo that a lens or an eye adds round the Sun, even across its disc.
fn glare(view: ViewRay) -> vec3f {
    if !SUN | LINEAR {
        return vec3f(0.0);
    }
    let radius = max(length(on_disc(u.sun, view.direction)), 1.0);
    return u.glare * square(saturate(1.0 - radius / GLARE_RADII)) / (1.0 + radius * radius);
}

// The Moon's radiance and, in alpha, the share of the pixel that it covers.
fn moon_disc(view: ViewRay) -> vec4f {
    if !MOON {
        return vec4f(0.0);
    }
    let offset = on_disc(u.moon, view.direction);
    let radius = length(offset);
    let cos_view = leg(min(radius, 0.995));
    let normal = normalize(offset / max(radius, 1.0) - u.moon.direction * cos_view);
    let albedo = moon_at(map_uv(normal * u.world_from_moon), log2(view.angle / u.moon.sine_radius));

    let point = u.moon_km.xyz + normal * u.moon_km.w;
    let sun = vec4f(u.sun_km.xyz - point, u.sun_km.w);
    // Dust scatters by the Lommel-Seeliger law, which is why the full Moon looks flat.
    let cos_sun = max(dot(normal, normalize(sun.xyz)), 0.0);
    let dust = 2.0 * cos_sun / (cos_sun + cos_view);
    // The air widens the Earth's shadow by a fiftieth, and bends red light into it. That and the earthshine are shown
    // far brighter than they are.
    let umbra = vec3f(0.2, 0.045, 0.015) * select(1.0, 1.3e-3, LINEAR);
    let sunlight = max(vec3f(sunlight_past(sun, vec4f(-point, 1.02 * RADIUS), LIMB_DARKENING)), umbra);
    let earthshine = select(0.008, 0.001, LINEAR) * saturate(dot(normalize(point), normalize(sun.xyz)));
    let light = u.sun_color * vec3f(1.0, 0.97, 0.92) * (dust * sunlight + earthshine) * u.moon_gain;
    let pixel = view.angle / u.moon.sine_radius;
    var radiance = albedo * light;
    if LINEAR & (VIEW == SKY) {
        // One point cannot stand for a disc that is smaller than a pixel, so that has just the light that it sheds.
        let mean = length(u.moonlight) / square(u.moon.sine_radius);
        radiance = mix(radiance, u.sun_color * vec3f(1.03, 1.0, 0.95) * mean, saturate(pixel - 1.0) * sign(mean) * (1.0 - u.in_space));
    }
    return vec4f(radiance, 1.0) * inside_edge(radius, pixel) * spread(pixel);
}

// The glow that an eye adds round the Moon in a dark sky.
fn moon_glow(view: ViewRay) -> vec3f {
    if !MOON | LINEAR | (VIEW != SKY) {
        return vec3f(0.0);
    }
    let true_radius = length(on_disc(u.moon, view.direction));
    let radius = max(true_radius / max(view.angle / u.moon.sine_radius, 1.0), 1.0);
    let profile = (3.0 / (1.0 + radius * radius) + 0.6 / (3.0 + radius)) * square(saturate(1.0 - true_radius / MOON_GLOW_RADII));
    return u.sun_color * vec3f(0.85, 0.93, 1.1) * (u.moon_glow * profile);
}

// In dim light the eye's rods take over. They are blind to red, and what they see seems blue.
fn seen_by_night(view: ViewRay, light: vec3f) -> vec3f {
    if LINEAR | !NATURAL | (VIEW != SKY) {
        return light;
    }
    let rods = dot(light, vec3f(0.15, 0.55, 0.3)) * mix(vec3f(0.42, 0.85, 1.9), vec3f(0.58, 0.98, 1.85), view.ground);
    return mix(light, rods, 0.85 * mix(u.night_vision.x, u.night_vision.y, view.ground));
}

// What the sky and the ground are multiplied by round totality. The glow on the horizon is shown brighter and warmer,
// as it seems to an eye under so blue a sky, and everything goes on darkening to the middle of the shadow.
fn totality_tint(view: ViewRay) -> vec3f {
    if !ECLIPSE | !ATMOSPHERE | LINEAR | (VIEW != SKY) {
        return vec3f(1.0);
    }
    let low = exp(-9.0 * abs(dot(view.direction, u.zenith))) * (1.0 - view.ground);
    let glow = 1.0 + vec3f(6.5, 2.8, 2.2) * low / (1.0 + 40.0 * u.sun_left);
    // In radii of the Sun: how far the Moon overlaps it when they are centred, and how far they are from that.
    let margin = max(u.moon.sine_radius / u.sun.sine_radius - 1.0, 0.0);
    let apart = distance(u.moon.direction, u.sun.direction) / u.sun.sine_radius;
    let depth = saturate((margin - apart) / max(margin, 0.055));
    return mix(glow * (1.0 - 0.35 * depth), vec3f(1.0), u.in_space);
}

// The night sky is never black: a layer of the upper air glows, most where it is seen edge on.
fn airglow(view: ViewRay) -> vec3f {
    const HEIGHT = 90.0;
    const THICKNESS = 9.0;
    if (VIEW != SKY) | !ATMOSPHERE {
        return vec3f(0.0);
    }
    let rise = dot(view.direction, u.zenith);
    // The square of the cosine at the layer, and as many kilometres below it as the line would come if it went both ways.
    let cosine2 = 1.0 - square(u.distance * RADIUS / (RADIUS + HEIGHT)) * (1.0 - rise * rise);
    let depth = 0.5 * RADIUS * cosine2;
    let path = inverseSqrt(abs(cosine2) + 2.0 * THICKNESS / RADIUS) * smoothstep(-THICKNESS, 0.0, depth);
    // The lower air hides some of it near the horizon.
    let is_inside = saturate((HEIGHT - u.eye_height) / THICKNESS + 0.5);
    let seen = mix(2.0 * f32(rise < 0.0), 1.0, is_inside) * mix(1.0, 0.6 + 0.4 * saturate(4.0 * rise), exp(-u.eye_height / 8.0));
    return u.airglow * (path * seen * (1.0 - view.ground));
}

// A pixel's light, from that of the Earth and its air and the share of what lies behind them that gets through.
// Alpha is the share of the pixel that is solid.
fn with_heavens(view: ViewRay, sunlit: vec3f, through: vec3f) -> vec4f {
    let earth = seen_by_night(view, sunlit) * totality_tint(view) + airglow(view);
    if !(SUN | MOON | CORONA) {
        return vec4f(earth, view.ground);
    }
    let moon = moon_disc(view);
    let beyond = (sun_disc(view) + round_eclipse(view) + moon_glow(view)) * through;
    let bodies = mix(earth + moon.rgb * through, earth * (1.0 - moon.a) + moon.rgb, u.moon_is_in_front);
    return vec4f(bodies + beyond + glare(view), mix(view.ground, 1.0, moon.a));
}
