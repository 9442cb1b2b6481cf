// The real-time shading of one pixel of the globe or a map, for the raster and compute pipelines alike.

@group(1) @binding(0) var haze_table: texture_2d<f32>;

fn haze_at(is_left: bool, column: f32, row: f32) -> vec4f {
    let x = select(BAND, 0.0, is_left) + texel_position(column, BAND);
    let uv = vec2f(x, texel_position(row, HAZE_SIZE.y)) * (1.0 / AIR_TEXTURE_SIZE);
    return textureSampleLevel(haze_table, table_sampler, uv, 0.0);
}

// What the air adds to a pixel in front of the ground and, times its share of the pixel, in front of space.
struct InScatter {
    // Alpha is the share above the clouds.
    ground: vec4f,
    space: vec3f,
}

// The air thins within a fraction of a pixel, so a pixel on the limb takes four more samples across it. They are
// turns of one loop, which other pixels leave early even in software, where both sides of a branch are run.
fn globe_in_scatter(view: ViewRay) -> InScatter {
    let range = ring_range(view.ring);
    let row = (dusk_warp(dot(view.normal, u.to_sun)) - range.x) / (range.y - range.x);
    let heights = saturate((view.height + vec2f(-0.5, 0.5) * view.height_per_pixel) * (1.0 / u.air.top));
    let share = 0.25 * min((heights.y - heights.x) * u.air.top / view.height_per_pixel, 1.0);
    let on_ground = view.sin_view / (1.0 + view.cos_view);
    // The ground's sample comes last, and can be repeated: Mesa 22 goes on running a loop for pixels that have left.
    var in_scatter: InScatter;
    var part = select(1.125, 0.125, share > 0.0);
    loop {
        let is_ground = part > 1.0;
        in_scatter.ground = haze_at(is_ground, select(sqrt(mix(heights.x, heights.y, part)), on_ground, is_ground), row);
        if is_ground {
            break;
        }
        in_scatter.space += in_scatter.ground.rgb * share;
        part += 0.25;
    }
    return in_scatter;
}

fn in_scatter_at(view: ViewRay) -> InScatter {
    if !ATMOSPHERE {
        return InScatter();
    } else if VIEW == GLOBE {
        return globe_in_scatter(view);
    }
    return InScatter(haze_at(true, 0.0, sun_coordinate(dot(view.normal, u.to_sun))), vec3f(0.0));
}

// The share of the Sun or the Moon that shows past the ground and through the air.
fn seen_of_space(view: ViewRay) -> vec3f {
    let open = vec3f(1.0 - view.ground);
    if !ATMOSPHERE {
        return open;
    }
    let height = clamp(view.height, 0.0, u.air.top);
    let half = transmittance(Ray(vec3f(0.0, 0.0, 1.0), height, vec3f(1.0, 0.0, 0.0)));
    return open * half * half;
}

// The clouds that a pixel sees.
struct Cloud {
    // The share of the light from all round that they stop, and of the line of sight.
    mean_opacity: f32,
    opacity: f32,
    relief: f32,
    // The share of the Sun that they hide from the ground.
    shadow: f32,
}

fn cloud_at(view: ViewRay, spot: Spot) -> Cloud {
    if !CLOUDS {
        return Cloud(0.0, 0.0, 1.0, 0.0);
    }
    // Past the limb, the air that is seen best lies nearer than the point that the ray grazes.
    let offset = to_clouds(-view.direction, view.cos_view) * max(view.ground, 0.5);
    let cover = cloud_cover(spot, offset);
    // Near the limb much of what is seen has been turned by the air, and left the clouds at a steeper angle.
    let opacity = cloud_opacity(cover, view.cos_view + 0.1 * (1.0 - view.cos_view));
    // On a whole globe a shadow is about a pixel long, or lost in the dusk, so the relief's reading serves for it too.
    let cos_sun = dot(view.normal, u.to_sun);
    var to_shadow = sunward_of(spot, offset);
    if EVENED | MAGNIFIED | LINEAR | !NATURAL | !ATMOSPHERE {
        to_shadow = to_clouds(u.to_sun, cos_sun);
    }
    let shadow = cloud_opacity(cloud_cover(spot, to_shadow), cos_sun);
    return Cloud(cover * (1.3 - 0.3 * cover), opacity, cloud_relief(spot, offset, cover), shadow);
}

// The ground, its clouds and the air in front of them. `sun` is the Sun's strength there.
fn shade_ground(view: ViewRay, spot: Spot, ground: Ground, cloud: Cloud, haze: vec4f, sun: f32, lift: Lift) -> vec3f {
    var top = vec3f(0.0);
    if CLOUDS {
        top = cloud_top(view.normal, sun * lift.cloud, cloud.relief, cloud.mean_opacity);
    }
    var clear = ground_radiance(ground, view.normal, -view.direction, vec2f(cloud.shadow, cloud.mean_opacity), sun * lift.ground);
    if ATMOSPHERE {
        let in_scatter = haze.rgb * u.sun_color * (sun * lift.air);
        // The air under the clouds is in their shadow too.
        clear = clear * daylight(SEEN_OF_GROUND, view.cos_view) + in_scatter * (1.0 - 0.5 * (1.0 - haze.a) * (cloud.shadow + cloud.mean_opacity));
        if CLOUDS {
            // Alpha is for green. Less of the blue comes from under the clouds, and more of the red.
            let hue = vec3f(1.1, 1.0, 0.91) + vec3f(0.17, 0.045, -0.2) * square(square(1.0 - view.cos_view));
            top = top * daylight(SEEN_OF_CLOUD, view.cos_view) + in_scatter * (1.0 - (1.0 - haze.a) * hue);
        }
    }
    return mix(clear, top, cloud.opacity);
}

// How much brighter the globe's limb is than over black ground. The ground fills half of the air's sky, which scatters
// half of that radiance, where it scatters a quarter of the Sun's light times the phase function.
// Less of the blue gets down and up again.
fn lit_from_below(view: ViewRay, albedo: vec3f) -> vec3f {
    if VIEW != GLOBE {
        return vec3f(1.0);
    }
    return 1.0 + albedo * vec3f(1.65, 1.6, 1.55) * (max(dot(view.normal, u.to_sun), 0.0) / rayleigh_phase(u.phase.x));
}

// `pixel` is in the whole frame.
fn shade(pixel: vec2f) -> vec4f {
    let view = view_ray_at(pixel, 1.0);
    // Light from beyond the Moon's shadow keeps the air inside it from going black.
    let sun = max(eclipse_at(view.normal, 0.0), select(0.0, 2e-4, ATMOSPHERE));
    let in_scatter = in_scatter_at(view);
    // Past the limb, the ground only lights the air, and does so from far around.
    let far_around = select(0.0, square(400.0 / RADIUS), (VIEW == GLOBE) & (view.ground == 0.0));
    // A foreshortened pixel is long, and a mip level for its area alone would shimmer.
    let footprint = view.footprint * (0.65 + 0.35 / max(view.cos_view, 0.05));
    let spot = spot_at(view.normal, max(footprint, far_around));
    let ground = ground_at(spot);
    let cloud = cloud_at(view, spot);
    let lift = lift_at(view.normal);
    let earth = shade_ground(view, spot, ground, cloud, in_scatter.ground, sun, lift);
    var light = earth * view.ground;
    if ATMOSPHERE {
        let below = mix(ground.albedo, vec3f(CLOUD_ALBEDO), 0.75 * cloud.mean_opacity);
        light += in_scatter.space * lit_from_below(view, below) * u.sun_color * (sun * lift.air);
    }
    if CLOUDS & (VIEW == GLOBE) {
        // Clouds stand a little past the limb.
        let past_limb = saturate((CLOUD_HEIGHT - view.height) / view.height_per_pixel + 0.5) - view.ground;
        light = mix(light, earth, saturate(past_limb * cloud.opacity));
    }
    return encode(with_heavens(view, light, seen_of_space(view)) * view.inside, pixel);
}
