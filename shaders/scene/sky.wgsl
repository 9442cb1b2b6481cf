// The real-time shading of one pixel of the sky view, from any height.

@group(1) @binding(0) var sky_table: texture_2d<f32>;

fn sky_at(layer: i32, texel: vec2f) -> vec3f {
    if !ATMOSPHERE {
        return vec3f(f32(layer == THROUGH_TO_EXIT || layer == THROUGH_TO_ENTRY));
    }
    let uv = (texel + vec2f(0.0, f32(layer) * SKY_SIZE.y)) * (1.0 / AIR_TEXTURE_SIZE);
    return textureSampleLevel(sky_table, table_sampler, uv, 0.0).rgb;
}

// The sky's brightening round the Sun, as the sea has it from the aerosols that are below the eye.
fn halo_under_eye(direction: vec3f, rise: f32, cos_sun: f32) -> vec3f {
    let depth = u.air.mie * (u.air.mie_scale * (1.0 - exp(-u.eye_height / u.air.mie_scale)) / rise);
    // Light that they scatter again keeps near the Sun too. The rest of the sky is counted already.
    let phase = max(1.3 * lobe(MIE_LOBES.x, min(dot(direction, u.to_sun), 1.0)) - 0.3, 0.0);
    let beam = daylight(BEAM_ON_GROUND, cos_sun) * u.light_color * adaptation();
    return beam * u.air.mie_albedo * depth / (1.0 + 0.5 * depth) * (0.25 * phase);
}

// What comes along one line of sight, which ends wholly on the ground or wholly in space, and wholly crosses the
// clouds' shell or passes over it. Alpha is the share of it that clouds leave open.
fn along_slant(slant: Slant, is_ground: bool, crosses_shell: bool, angle: f32) -> vec4f {
    let low = lowest_point(slant.nadir);
    let up = up_at(slant, low.ring);
    let column = select(SKY_BAND, 0.0, is_ground) + texel_position(sky_column(slant.nadir, is_ground), SKY_BAND);
    let texel = vec2f(column, texel_position(sky_row(slant.outward, low.ring), SKY_SIZE.y));
    var light = sky_at(LIGHT_TO_END, texel);
    if !(GROUND | CLOUDS) {
        return vec4f(light, 1.0);
    }
    let sun = with_totality_light(eclipse_at(up, 0.0));
    let through = sky_at(THROUGH_TO_EXIT, texel);
    let cos_sun = dot(up, u.to_sun);

    // Two places on the clouds matter. The near one is the first that the line crosses. The far one shades the ground,
    // or is where a line from above comes out again.
    let is_above = u.eye_height > CLOUD_HEIGHT;
    let near = meeting(slant.nadir, CLOUD_HEIGHT, select(-1.0, 1.0, is_above));
    let exit = meeting(slant.nadir, CLOUD_HEIGHT, -1.0);
    let near_spot = spot_at(up_at(slant, near.ring), footprint_at(near, angle));
    let far_up = select(up_at(slant, exit.ring), normalize(up + to_clouds(u.to_sun, cos_sun)), is_ground);
    var near_cover = 0.0;
    var far_cover = 0.0;
    if CLOUDS {
        near_cover = cloud_cover(near_spot, vec3f(0.0));
        let footprint = select(footprint_at(exit, angle), footprint_at(low, angle), is_ground);
        far_cover = cloud_cover(spot_at(far_up, footprint), vec3f(0.0));
    }
    if GROUND {
        let ground = ground_at(spot_at(up, footprint_at(low, angle)));
        let cloud = vec2f(cloud_opacity(far_cover, cos_sun), cloud_opacity(far_cover, 0.7));
        var radiance = ground_radiance(ground, up, -direction_of(slant), cloud, sun);
        if GLINT & ATMOSPHERE {
            // The table's sky is the sea's only while the eye is low.
            let mirror = sheen(low.cosine);
            let column = SKY_BAND + texel_position(sky_column(vec2f(leg(mirror.y), -mirror.y), false), SKY_BAND);
            let overhead = sky_at(LIGHT_TO_END, vec2f(column, texel.y));
            // An overcast is dimmer towards the horizon.
            let even = sky_over(up, cloud.y, sun) * mix(1.0, 0.82 + 0.25 * mirror.y, cloud.y);
            let sky = mix(even, overhead, exp(-square(u.eye_height / 5.0)) * (1.0 - cloud.y));
            let mirrored = slant.outward * low.ring.x - u.zenith * low.ring.y;
            let halo = halo_under_eye(mirrored * leg(mirror.y) + up * mirror.y, mirror.y, cos_sun) * sun * (1.0 - cloud.x);
            radiance += (sky + halo) * (ground.water * mirror.x);
        }
        light += through * radiance * f32(is_ground);
    }
    if !CLOUDS {
        return vec4f(light, 1.0);
    }

    let crosses = f32(crosses_shell | !is_above);
    let near_light = cloud_top(near_spot.up, sun, cloud_relief(near_spot, vec3f(0.0), near_cover), cloud_opacity(near_cover, 0.6));
    let under_cover = select(near_cover, far_cover, is_above);
    let under_up = select(near_spot.up, far_up, is_above);
    let under_top = select(near_light, cloud_top(far_up, sun, 1.0, far_cover), is_above);
    let underside = underside_of(under_top, under_cover, dot(under_up, u.to_sun));
    let from_below = cloud_opacity(under_cover, exit.cosine) * crosses * clearing(exit.length * RADIUS) * f32(!is_ground);
    let from_above = cloud_opacity(near_cover, near.cosine) * crosses * clearing(near.length * RADIUS) * f32(is_above);
    light = mix(light, sky_at(LIGHT_TO_EXIT, texel) + through * underside, from_below);
    light = mix(light, sky_at(LIGHT_TO_ENTRY, texel) + sky_at(THROUGH_TO_ENTRY, texel) * near_light, from_above);
    return vec4f(light, (1.0 - from_below) * (1.0 - from_above));
}

// The share of the Sun or the Moon that gets through the air.
fn through_air(view: ViewRay) -> vec3f {
    if !ATMOSPHERE {
        return vec3f(1.0);
    }
    // A falling line passes the air twice from its lowest point, less what is behind the eye.
    let rising = transmittance(Ray(UP, min(u.eye_height, u.air.top), leaning(abs(dot(view.direction, u.zenith)))));
    let level = transmittance(Ray(UP, clamp(view.height, 0.0, u.air.top), vec3f(1.0, 0.0, 0.0)));
    return select(rising, min(level * level / max(rising, vec3f(1e-12)), level), dot(view.direction, u.zenith) < 0.0);
}

// The clouds' own horizon, in pixels above a line of sight. From beneath they have none.
fn cloud_horizon(nadir: vec2f, angle: f32) -> f32 {
    let height = max(u.eye_height - CLOUD_HEIGHT, 0.0) / (RADIUS + CLOUD_HEIGHT);
    let edge = vec2f(1.0, sqrt(height * (2.0 + height))) / (1.0 + height);
    let is_over = CLOUDS & (height > 0.0) & (nadir.y > -0.9);
    return select(-0.5, (edge.x * nadir.y - edge.y * nadir.x) / angle, is_over);
}

// A pixel is parted at the ground's horizon and the clouds', and from afar the air above them is cut into four slices.
// One that is long on the ground is cut into four strips. The parts are turns of one loop, which other pixels leave
// early even in software, where both sides of a branch are run.
fn shade(pixel: vec2f) -> vec4f {
    let view = view_ray_at(pixel, 1.0);
    let slant = slant_of(view.direction);
    let is_sliver = view.height_per_pixel > 1.5 && view.height < u.air.top + 0.5 * view.height_per_pixel;
    // In pixels above the middle of this one.
    let horizon = view.ground - 0.5;
    let edge = clamp(cloud_horizon(slant.nadir, view.angle), horizon, 0.5);
    let top = select(0.5, clamp((u.air.top - view.height) / view.height_per_pixel, edge, 0.5), is_sliver);
    let slices = select(select(1.0, 4.0, is_sliver), 0.0, edge >= 0.5);
    let parts_of_sky = slices + f32(edge > horizon);
    let is_long = view.cos_view < 0.25 && view.footprint > square(2.0 / RADIUS) * view.cos_view;
    let strips = select(1.0, 4.0, is_long);
    let parts = parts_of_sky + strips * f32(view.ground > 0.0);

    var light = vec3f(0.0);
    var open = 0.5 - top;
    for (var part = 0.0; part < parts; part += 1.0) {
        let is_ground = part >= parts_of_sky;
        let is_low = part >= slices;
        let slice = mix(vec2f(edge), vec2f(top), (part + vec2f(0.0, 1.0)) / max(slices, 1.0));
        let strip = (part - parts_of_sky + vec2f(0.0, 1.0)) * (view.ground / strips) - 0.5;
        let span = select(slice, select(vec2f(horizon, edge), strip, is_ground), is_low);
        // Mesa 22 goes on running a loop for pixels that have left it.
        let share = (span.y - span.x) * f32(part < parts);
        let middle = 0.5 * (span.x + span.y) * view.angle;
        let sight = Slant(slant.outward, normalize(raised(slant.nadir, vec2f(middle, 1.0))));
        let seen = along_slant(sight, is_ground, is_low, view.angle * select(1.0, inverseSqrt(strips), is_ground));
        light += seen.rgb * share;
        open += seen.a * share * f32(!is_ground);
    }
    return encode(with_heavens(view, light, open * through_air(view)) * view.inside, pixel);
}
