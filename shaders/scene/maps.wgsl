// Reading the maps. No other file knows how they are stored.

@group(0) @binding(7) var day_map: texture_2d<f32>;
@group(0) @binding(8) var terrain_map: texture_2d<f32>;
@group(0) @binding(9) var cloud_map: texture_2d<f32>;
@group(0) @binding(10) var night_map: texture_2d<f32>;
@group(0) @binding(11) var moon_map: texture_2d<f32>;
// These two are always whole, and `seasons.wgsl` and `grain.wgsl` read them.
@group(0) @binding(12) var seasons_map: texture_2d<f32>;
@group(0) @binding(13) var grain_map: texture_2d<f32>;
@group(0) @binding(14) var day_pieces: texture_2d<f32>;
@group(0) @binding(15) var cloud_pieces: texture_2d<f32>;
@group(0) @binding(16) var night_pieces: texture_2d<f32>;
@group(0) @binding(17) var<uniform> pieces: array<Pieces, 3>;

// A sharper rectangle of a map, from the middle of its first texel to the middle of its last.
struct Placement {
    // On the whole Earth.
    corner: vec2f,
    span: vec2f,
    // In the texture of pieces.
    start: vec2f,
    scale: vec2f,
}

// A map's pieces, each half as sharp as the one before.
struct Pieces {
    placements: array<Placement, 6>,
    // The piece in which a texel would be one radian, and the one that would be as soft as the whole map.
    level: f32,
    whole_level: f32,
    count: u32,
}

// A place in a map's texture of pieces. It is negative where the whole map serves.
fn in_pieces(map: u32, uv: vec2f, log_width: f32) -> vec2f {
    let level = max(pieces[map].level + log_width, 0.0);
    let count = select(0u, pieces[map].count, level < pieces[map].whole_level);
    for (var nth = min(u32(level), count - 1u); nth < count; nth++) {
        let piece = pieces[map].placements[nth];
        let within = vec2f(fract(uv.x - piece.corner.x), saturate(uv.y) - piece.corner.y);
        if (within.y >= 0.0) & all(within <= piece.span) {
            return piece.start + within * piece.scale;
        }
    }
    return vec2f(-1.0);
}

// Each takes a place on the whole Earth, and the base-2 logarithm of the pixel's width in radians of ground.

// In sRGB.
fn day_at(uv: vec2f, log_width: f32) -> vec3f {
    if DAY_MAP_IN_PIECES {
        let place = in_pieces(0u, uv, log_width);
        if place.x >= 0.0 {
            return textureSampleLevel(day_pieces, map_sampler, place, 0.0).rgb;
        }
    }
    return textureSampleLevel(day_map, map_sampler, uv, u.map_levels.x + log_width).rgb;
}

// The slope east, the slope north and the share of water.
fn terrain_at(uv: vec2f, log_width: f32) -> vec4f {
    return textureSampleLevel(terrain_map, map_sampler, uv, u.map_levels.y + log_width);
}

// The share of the sky that is covered.
fn clouds_at(uv: vec2f, log_width: f32) -> f32 {
    if CLOUD_MAP_IN_PIECES {
        let place = in_pieces(1u, uv, log_width);
        if place.x >= 0.0 {
            return textureSampleLevel(cloud_pieces, map_sampler, place, 0.0).r;
        }
    }
    return textureSampleLevel(cloud_map, map_sampler, uv, u.map_levels.z + log_width).r;
}

// In sRGB, or in red alone if `u.night_map_is_grey`.
fn night_at(uv: vec2f, log_width: f32) -> vec3f {
    if NIGHT_MAP_IN_PIECES {
        let place = in_pieces(2u, uv, log_width);
        if place.x >= 0.0 {
            return textureSampleLevel(night_pieces, map_sampler, place, 0.0).rgb;
        }
    }
    return textureSampleLevel(night_map, map_sampler, uv, u.map_levels.w + log_width).rgb;
}

// The Moon's albedo. The width is in radians of its ground.
fn moon_at(uv: vec2f, log_width: f32) -> f32 {
    let level = log_width + log2(f32(textureDimensions(moon_map).x) / (2.0 * PI));
    return square(textureSampleLevel(moon_map, map_sampler, uv, level).r);
}
