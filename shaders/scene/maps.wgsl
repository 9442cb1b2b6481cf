// Reading the maps. No other file knows how they are stored.

@group(0) @binding(7) var day_map: texture_2d<f32>;
@group(0) @binding(8) var terrain_map: texture_2d<f32>;
@group(0) @binding(9) var cloud_map: texture_2d<f32>;
@group(0) @binding(10) var night_map: texture_2d<f32>;
@group(0) @binding(11) var moon_map: texture_2d<f32>;
// These two are always whole, and `seasons.wgsl` and `grain.wgsl` read them.
@group(0) @binding(12) var seasons_map: texture_2d<f32>;
@group(0) @binding(13) var grain_map: texture_2d<f32>;

// Each takes a place on the whole Earth, and the base-2 logarithm of the pixel's width in radians of ground.

// In sRGB.
fn day_at(uv: vec2f, log_width: f32) -> vec3f {
    return textureSampleLevel(day_map, map_sampler, uv, u.map_levels.x + log_width).rgb;
}

// The slope east, the slope north and the share of water.
fn terrain_at(uv: vec2f, log_width: f32) -> vec4f {
    return textureSampleLevel(terrain_map, map_sampler, uv, u.map_levels.y + log_width);
}

// The share of the sky that is covered.
fn clouds_at(uv: vec2f, log_width: f32) -> f32 {
    return textureSampleLevel(cloud_map, map_sampler, uv, u.map_levels.z + log_width).r;
}

// In sRGB, or in red alone if `u.night_map_is_grey`.
fn night_at(uv: vec2f, log_width: f32) -> vec3f {
    return textureSampleLevel(night_map, map_sampler, uv, u.map_levels.w + log_width).rgb;
}

// The Moon's albedo. The width is in radians of its ground.
fn moon_at(uv: vec2f, log_width: f32) -> f32 {
    let level = log_width + log2(f32(textureDimensions(moon_map).x) / (2.0 * PI));
    return square(textureSampleLevel(moon_map, map_sampler, uv, level).r);
}
