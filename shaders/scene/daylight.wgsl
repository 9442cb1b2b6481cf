// The light on the ground and the clouds, from the tables.

// Light from beyond the Moon's shadow keeps what is inside it from going black.
fn with_totality_light(sun: f32) -> f32 {
    return select(sun, mix(TOTALITY_LIGHT, 1.0, sun), ECLIPSE & ATMOSPHERE);
}

fn daylight(row: i32, cosine: f32) -> vec3f {
    let column = texel_position(sun_coordinate(cosine), DAYLIGHT_COLUMNS);
    return textureLoad(daylight_table, vec2i(i32(column), row), 0).rgb * (1.0 / DAYLIGHT_SCALE);
}

// The offset in radians from the ground to where a direction with this cosine meets the clouds.
fn to_clouds(direction: vec3f, cosine: f32) -> vec3f {
    return direction * (sqrt(cosine * cosine + 2.0 * CLOUD_HEIGHT / RADIUS) - abs(cosine));
}

// The shares of diffuse light that the air under the clouds sends back and lets through, in two streams.
struct LowerAir {
    returned: vec3f,
    passed: vec3f,
}

fn lower_air() -> LowerAir {
    let aerosols = u.air.mie * u.air.mie_scale;
    let backward = 0.85 * (0.53 * u.air.rayleigh * u.air.rayleigh_scale + 0.5 * aerosols * u.air.mie_albedo);
    let passed = 1.0 / (1.0 + backward + 2.0 * aerosols * (1.0 - u.air.mie_albedo));
    return LowerAir(backward * passed, passed);
}

// What the clouds' underside shows of the Sun, with what the air under it sends back.
fn underside_of(top: vec3f, cover: f32, cos_sun: f32) -> vec3f {
    return top * underside_share(cover, cos_sun) / (1.0 - CLOUD_ALBEDO * lower_air().returned);
}

// The mean radiance of the sky over level ground, of which clouds cover a share.
fn sky_over(up: vec3f, cover: f32, sun: f32) -> vec3f {
    let cos_sun = dot(up, u.to_sun);
    let clear = daylight(SKY_ON_GROUND, cos_sun) * (sun * adaptation() * (1.0 - cover)) * u.light_color;
    if CLOUDS & (VIEW == SKY) {
        return clear + underside_of(cloud_top(up, sun, 1.0, cover), cover, cos_sun) * lower_air().passed * cover;
    }
    return clear;
}

// The radiance of the ground itself. `sun` is the Sun's strength there, and `stopped` the share of its beam and of the
// sky that clouds stop.
fn ground_radiance(ground: Ground, up: vec3f, to_eye: vec3f, stopped: vec2f, sun: f32) -> vec3f {
    let cos_sun = dot(up, u.to_sun);
    if !ATMOSPHERE {
        return sunlit_ground(ground, up, to_eye, vec3f(sun * (1.0 - stopped.x)));
    }
    let beam = daylight(BEAM_ON_GROUND, cos_sun) * (sun * adaptation() * (1.0 - stopped.x));
    let sky = sky_over(up, stopped.y, sun);
    // Light goes back and forth between the ground and the air and clouds above it.
    let returned = mix(u.air.spherical_albedo, vec3f(CLOUD_ALBEDO), stopped.y) * ground.albedo;
    return (sunlit_ground(ground, up, to_eye, beam) + ground.albedo * sky) * (1.0 + returned * (1.0 + returned * 1.5));
}

// The radiance of the top of a cloud, among others that cover a share of the ground.
fn cloud_top(up: vec3f, sun: f32, relief: f32, cover: f32) -> vec3f {
    let cos_sun = dot(up, u.to_sun);
    let least = night_light_on_cloud(up);
    if !ATMOSPHERE {
        return CLOUD_ALBEDO * lambert(vec3f(sun * relief * max(cos_sun, 0.0)), least);
    }
    // The air above has less to send back where there are gaps, by a share that is fitted to the path tracer.
    let unreturned = (0.01 + 0.22 * u.air.rayleigh_scale * u.air.rayleigh) * sqrt(saturate(1.0 - cover));
    let strength = sun * adaptation() * (1.0 - unreturned);
    // As on the ground, the floor is under the direct light alone.
    let diffuse = 1.2 * strength * daylight(SKY_ON_GROUND, cos_sun);
    let direct = (daylight(LIGHT_ON_CLOUD, cos_sun) * strength - diffuse) * relief;
    return CLOUD_ALBEDO * (lambert(direct, least) + diffuse * u.light_color);
}
