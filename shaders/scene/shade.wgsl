// The real-time shading of one pixel, for the raster and compute pipelines alike.

@group(1) @binding(0) var haze_table: texture_2d<f32>;

fn haze_at(is_wide: bool, column: f32, row: f32) -> vec4f {
    let x = select(WIDE_BAND + texel_position(column, HAZE_SIZE.x - WIDE_BAND), texel_position(column, WIDE_BAND), is_wide);
    return textureSampleLevel(haze_table, table_sampler, vec2f(x, texel_position(row, HAZE_SIZE.y)) / HAZE_SIZE, 0.0);
}

fn globe_row(up: vec3f) -> f32 {
    let to_eye = u.world_from_camera[0];
    let range = ring_range(dot(up, to_eye), length(cross(up, to_eye)));
    return (dusk_warp(dot(up, u.to_sun)) - range.x) / (range.y - range.x);
}

fn sky_row(direction: vec3f) -> f32 {
    let level = direction - u.zenith * dot(direction, u.zenith);
    let sunward = u.to_sun - u.zenith * dot(u.to_sun, u.zenith);
    return sqrt(saturate(0.5 - 0.5 * dot(level, sunward) * inverseSqrt(max(dot(level, level) * dot(sunward, sunward), 1e-12))));
}

// What the air adds in front of the ground. Alpha is the share of that above the clouds or, in the sky view, the
// share of the ground that shows through.
fn haze_over_ground(sight: Sight) -> vec4f {
    if VIEW == MAP {
        return haze_at(true, 0.0, sun_coordinate(dot(sight.normal, u.to_sun)));
    } else if VIEW == SKY {
        return haze_at(false, sqrt(saturate(sight.cos_view + horizon_cosine(EYE_HEIGHT))), sky_row(sight.direction));
    }
    return haze_at(true, leg(sight.cos_view) / (1.0 + sight.cos_view), globe_row(sight.normal));
}

// What the air adds in front of space, times the share of the pixel that is not ground.
fn haze_over_space(sight: Sight) -> vec3f {
    if VIEW == SKY {
        let sine = dot(sight.direction, u.zenith);
        let above = atan2(sine, leg(sine) + 1e-9) - horizon_cosine(EYE_HEIGHT);
        return haze_at(true, sqrt(saturate(above / (0.5 * PI))), sky_row(sight.direction)).rgb * (1.0 - sight.ground);
    }
    // The air thins within a fraction of a pixel, so average across it.
    let middle = length(sight.nearest);
    let heights = clamp((middle - 1.0 + vec2f(-0.5, 0.5) * sight.nearest_per_pixel) * RADIUS, vec2f(0.0), vec2f(u.air.top));
    let row = globe_row(sight.nearest / middle);
    var sum = vec3f(0.0);
    for (var part = 0.125; part < 1.0; part += 0.25) {
        sum += haze_at(false, sqrt(mix(heights.x, heights.y, part) / u.air.top), row).rgb;
    }
    return sum * (0.25 * min((heights.y - heights.x) / (sight.nearest_per_pixel * RADIUS), 1.0));
}

// The share of the Sun or the Moon that shows past the ground and through the air.
fn seen_of_space(sight: Sight) -> vec3f {
    let open = vec3f(1.0 - sight.ground);
    if !ATMOSPHERE {
        return open;
    } else if VIEW == SKY {
        return open * transmittance(Ray(u.zenith, EYE_HEIGHT, sight.direction));
    }
    let height = clamp((length(sight.nearest) - 1.0) * RADIUS, 0.0, u.air.top);
    let half = transmittance(Ray(vec3f(0.0, 0.0, 1.0), height, vec3f(1.0, 0.0, 0.0)));
    return open * half * half;
}

fn daylight(row: i32, cosine: f32) -> vec3f {
    let column = texel_position(sun_coordinate(cosine), f32(textureDimensions(daylight_table).x));
    return textureLoad(daylight_table, vec2i(i32(column), row), 0).rgb / DAYLIGHT_SCALE;
}

// The offset in radians from the ground to where a direction with this cosine meets the clouds.
fn to_clouds(direction: vec3f, cosine: f32) -> vec3f {
    return direction * (sqrt(cosine * cosine + 2.0 * CLOUD_HEIGHT / RADIUS) - abs(cosine));
}

// The ground, its clouds and the air in front of them. `sun` is the Sun's strength there.
fn shade_ground(sight: Sight, sun: f32) -> vec3f {
    let spot = spot_at(sight.normal, sight.footprint);
    let ground = ground_at(spot);
    let cos_sun = dot(sight.normal, u.to_sun);
    var cover = 0.0;
    var beam = vec3f(sun);
    if CLOUDS {
        cover = cloud_cover(spot, to_clouds(-sight.direction, sight.cos_view));
        beam *= 1.0 - cloud_cover(spot, to_clouds(u.to_sun, cos_sun));
    }
    if !ATMOSPHERE {
        let radiance = sunlit_ground(ground, sight.normal, -sight.direction, beam);
        return mix(radiance, CLOUD_ALBEDO * lambert(vec3f(sun * max(cos_sun, 0.0))), cover);
    }

    let sky = daylight(SKY_ON_GROUND, cos_sun) * (sun * u.adaptation * (1.0 - cover)) * u.light_color;
    beam *= daylight(BEAM_ON_GROUND, cos_sun) * u.adaptation;
    // Light goes back and forth between the ground and the air and clouds above it.
    let returned = mix(spherical_albedo(u.air), vec3f(0.6 * CLOUD_ALBEDO), cover) * ground.albedo;
    let radiance = (sunlit_ground(ground, sight.normal, -sight.direction, beam) + ground.albedo * sky) / (1.0 - returned);
    let haze = haze_over_ground(sight);
    let veil = haze.rgb * u.sun_color * sun;
    if VIEW == SKY {
        return radiance * haze.a + veil;
    }
    let clear = radiance * daylight(SEEN_OF_GROUND, sight.cos_view) + veil;
    if !CLOUDS {
        return clear;
    }
    let cloud = CLOUD_ALBEDO * lambert(daylight(LIGHT_ON_CLOUD, cos_sun) * sun);
    return mix(clear, cloud * daylight(SEEN_OF_CLOUD, sight.cos_view) + veil * haze.a, cover);
}

// `pixel` is in the whole frame.
fn shade(pixel: vec2f) -> vec4f {
    let sight = sight_at(pixel, 1.0);
    // Light from beyond the Moon's shadow keeps the air inside it from going black.
    let sun = max(eclipse_at(sight.normal, 0.0), select(0.0, 2e-4, ATMOSPHERE));
    var light = shade_ground(sight, sun) * sight.ground;
    if ATMOSPHERE && VIEW != MAP && sight.ground < 1.0 {
        light += haze_over_space(sight) * u.sun_color * sun;
    }
    return develop(with_heavens(sight, light, seen_of_space(sight)) * sight.inside, pixel);
}
