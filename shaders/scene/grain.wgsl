// Detail finer than any map's, for close views. It is one tile, read at two sizes, and its mean changes nothing.

struct Grain {
    // Each is about zero, with a deviation of a sixth.
    cloud: f32,
    ground: f32,
    // A factor whose mean square is about 1.
    lamps: f32,
    // By which to move a map's reading, so that its texels lose their corners: up to about half in each direction.
    warp: vec3f,
}

// Each hemisphere's stereographic projection, which keeps shapes and has no pinch.
fn grain_place(point: vec3f) -> vec2f {
    return point.xy / (1.0 + abs(point.z)) + point.z * vec2f(0.12, 0.07);
}

fn grain_tile(place: vec2f, tiles_per_radian: f32, log_width: f32) -> vec3f {
    let level = log_width + log2(0.6 * 512.0 * tiles_per_radian);
    let texel = textureSampleLevel(grain_map, map_sampler, fract(place * tiles_per_radian), level);
    // Alpha is 0 until the tile has loaded.
    return (texel.rgb - vec3f(0.5, 0.5, 0.25)) * (texel.a * u.magnification);
}

// At an Earth-fixed unit vector.
fn grain_at(point: vec3f, log_width: f32) -> Grain {
    if !MAGNIFIED {
        return Grain(0.0, 0.0, 1.0, vec3f(0.0));
    }
    let place = grain_place(point);
    let coarse = grain_tile(place, 7.3, log_width);
    let fine = grain_tile(mat2x2f(0.8, 0.6, -0.6, 0.8) * place, 39.0, log_width);
    // A lamp's light is the square of its grey, to which the grain would add.
    let lamps = (1.0 + 1.6 * coarse.b * f32(BUILT_IN_LIGHTS)) * (1.0 + 3.2 * fine.b) * (1.0 - 0.12 * u.magnification);
    var blend = 0.85 * coarse + 0.53 * fine;
    if VIEW == SKY {
        // From beneath, a cloud is only a few kilometres away.
        blend += 0.4 * grain_tile(place.yx, 260.0, log_width);
    }
    return Grain(blend.r, blend.g, lamps, vec3f(coarse.rg, coarse.r - coarse.g));
}
