// The clouds: a matte shell. The real-time shaders and the path tracer share them.

// The width of a texel of the sharper built-in map, in radians.
const CLOUD_TEXEL = 2.0 * PI / 4096.0;

// The share of the sky that clouds cover, a small offset in radians from the spot.
fn cloud_cover(spot: Spot, offset: vec3f) -> f32 {
    if !MAGNIFIED {
        let uv = spot.uv + vec2f(dot(offset, spot.east), dot(offset, spot.north)) * spot.uv_per_radian;
        return clouds_at(uv, spot.log_width);
    }
    // Close up, that shortcut would show as a swirl round each pole.
    let point = normalize(spot.point + offset * u.world_from_earth);
    let grain = grain_at(point, spot.log_width);
    let depth = sqrt(clouds_at(map_uv(point + grain.warp * (1.2 * CLOUD_TEXEL)), spot.log_width));
    // Clear sky and overcast have no grain, and broken cloud has most.
    return square(saturate(depth * (1.0 + 3.0 * grain.cloud * (1.0 - depth))));
}

// The share of a ray that cloud stops, by the ray's cosine from the vertical. Clouds have sides, so the gaps between
// them close at a slant.
fn cloud_opacity(cover: f32, cosine: f32) -> f32 {
    return select(1.0, u.cloud_share, VIEW == SKY) * cover / mix(0.25 + 0.75 * abs(cosine), 1.0, cover);
}

// The radiance of a cloud's underside over that of its top. Thin cloud passes more, and a low Sun shines in beneath.
// From space this light is hidden by the cloud itself, so only the sky view has it.
fn underside_share(cover: f32, cos_sun: f32) -> f32 {
    return mix(mix(0.85, 0.26, cover), 0.9, saturate(1.0 - 9.0 * cos_sun));
}

// How far, in radians, a cloud's slope is measured over: as the map allows, and as the pixel does.
fn relief_stride(spot: Spot) -> vec2f {
    let least = select(1.6 * CLOUD_TEXEL, CLOUD_TEXEL * (1.6 - 1.1 * u.magnification), MAGNIFIED);
    return vec2f(least, max(least, spot.width));
}

// That far towards the Sun from an offset.
fn sunward_of(spot: Spot, offset: vec3f) -> vec3f {
    return offset + (u.to_sun - spot.up * dot(spot.up, u.to_sun)) * relief_stride(spot).y;
}

// What the slope of a cloud's top multiplies its light by. Thicker cloud is taller, and a low Sun shows it.
fn cloud_relief(spot: Spot, offset: vec3f, cover: f32) -> f32 {
    let cos_sun = dot(spot.up, u.to_sun);
    let stride = relief_stride(spot);
    let fall = (cover - cloud_cover(spot, sunward_of(spot, offset))) * stride.x / stride.y;
    let tilt = 0.5 * fall * saturate(1.0 + 12.0 * cos_sun);
    return 1.0 + 0.6 * tilt / (0.6 * cloud_cosine(cos_sun) + abs(tilt));
}

// An evened picture keeps its clouds dim by night, so that they do not hide the coasts.
fn night_light_on_cloud(up: vec3f) -> vec3f {
    return night_light(up) * select(1.0, 1.0 - 0.6 * u.evenness, EVENED);
}
