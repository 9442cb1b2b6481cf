// Fills the sky table for one frame. `scene/slant.wgsl` has its layout.
//
// The air is lit by the Sun and the Moon, and by the ground and the clouds, whose maps it reads coarsely.

@group(1) @binding(0) var table: Output;

// The ground and the clouds round one part of a line of sight.
struct Surroundings {
    // The radiances of the ground, and of the clouds from beneath: lit from above, and lit by the ground.
    ground: vec3f,
    underside: vec3f,
    echo: vec3f,
    // The share of the Sun's beam, and of the sky, that the clouds stop.
    cloud: vec2f,
}

fn surroundings(up: vec3f, width_km: f32) -> Surroundings {
    let footprint = square(width_km / RADIUS);
    let spot = spot_at(up, footprint);
    let cos_sun = dot(up, u.to_sun);
    let sun = with_totality_light(eclipse_at(up, 0.0));
    var cover = 0.0;
    var sunward_cover = 0.0;
    if CLOUDS {
        cover = cloud_cover(spot, vec3f(0.0));
        sunward_cover = cloud_cover(spot_at(normalize(up + 0.8 * to_clouds(u.to_sun, cos_sun)), footprint), vec3f(0.0));
    }
    let cloud = vec2f(cloud_opacity(sunward_cover, cos_sun), cloud_opacity(cover, 0.7));
    // Glint and backscatter are averaged over all directions, whose mean square towards the Sun is a sixth.
    let ground = ground_at(spot);
    let glint = (0.005 + sheen(max(cos_sun, 0.0)).x) * saturate(4.0 * cos_sun - 0.1) * (1.0 - cloud.x);
    let matte = Ground(ground.albedo + glint * ground.water * f32(GLINT), vec3f(0.0), 0.0, ground.glow);
    let below = ground_radiance(matte, up, 0.6 * up + 0.41 * normalize(u.to_sun - up * cos_sun + 1e-6), cloud, sun);
    let lower = lower_air();
    let echo = CLOUD_ALBEDO * below * lower.passed / (1.0 - CLOUD_ALBEDO * lower.returned);
    return Surroundings(below, underside_of(cloud_top(up, sun, 1.0, cloud.y), cover, cos_sun), echo, cloud);
}

fn between(a: Surroundings, b: Surroundings, share: f32) -> Surroundings {
    let ground = mix(a.ground, b.ground, share);
    return Surroundings(ground, mix(a.underside, b.underside, share), mix(a.echo, b.echo, share), mix(a.cloud, b.cloud, share));
}

// The radiance that comes up to a height from the ground, and down to it from the clouds, along lines that cross
// `slant` times as much air as the light on a level surface does.
fn streams(height: f32, around: Surroundings, is_under: bool, slant: f32) -> mat2x3f {
    // The air sends a share of the ground's light back, and the share of it that is below the point does so first.
    let returned = slant * u.air.spherical_albedo / (1.0 + (slant - 1.0) * u.air.spherical_albedo);
    let molecules = u.air.rayleigh * u.air.rayleigh_scale;
    let aerosols = 0.29 * u.air.mie * u.air.mie_scale;
    let above = mix(vec3f(exp(-height / u.air.rayleigh_scale)), vec3f(exp(-height / u.air.mie_scale)), aerosols / (molecules + aerosols));
    let lower = lower_air();
    let absorbed = slant * (1.0 - lower.returned - lower.passed) * (1.0 - exp(-height / u.air.mie_scale));
    let dip = (slant - 1.0) * horizon_cosine(height);
    let rising = around.ground * (1.0 - returned * (1.0 - above)) * (1.0 + dip) / (1.0 + absorbed);
    let falling = around.ground * returned * above * (1.0 - around.cloud.y);
    if !(CLOUDS && is_under) {
        return mat2x3f(rising * (1.0 - around.cloud.y), falling);
    }
    let depth = square(1.0 - height / CLOUD_HEIGHT);
    let ceiling = (around.underside + around.echo) * around.cloud.y;
    let passed = 1.0 / (1.0 + slant * (1.0 / lower.passed - 1.0));
    return mat2x3f(rising + ceiling * slant * lower.returned * passed * (1.0 - depth), falling + ceiling * mix(vec3f(1.0), passed, depth));
}

// The radiance per kilometre that the air scatters of those. Light from all round has crossed about twice as much air.
fn source_from_around(at: Ray, medium: Medium, around: Surroundings, is_under: bool) -> vec3f {
    let steep = streams(at.height, around, is_under, 1.0);
    let zz = steep * vec2f(1.0 / 6.0);
    let xx = 0.5 * (streams(at.height, around, is_under, 2.0) * vec2f(0.5) - zz);
    let sky = Skylight(vec3f(0.0), steep * vec2f(-0.25, 0.25), xx, xx, zz, vec3f(0.0));
    return scatter_skylight(medium, sky, 0.0, dot(at.up, at.direction));
}

// The same from the Sun or the Moon, and from the tops of the clouds. `strengths` are the beam's and the skylight's.
fn source_from_light(at: Ray, medium: Medium, to_light: vec3f, strengths: vec2f, cloud: vec2f, is_under: bool) -> vec3f {
    var beam = source_from_beam(at, to_light, medium);
    var sky = source_from_sky(at, to_light, OVER_BLACK, medium);
    if CLOUDS {
        beam *= 1.0 - cloud.x * select(1.0 - risen(dot(at.up, to_light), at.height - CLOUD_HEIGHT), 1.0, is_under);
        // A little of what the air sends back to the clouds comes down through their gaps.
        let reached = select(1.0, 0.12 * (1.0 - cloud.y), is_under);
        sky = mix(sky, source_from_sky(at, to_light, OVER_CLOUD, medium) * reached, cloud.y);
    }
    return beam * strengths.x + sky * strengths.y;
}

fn source_from_lights(at: Ray, medium: Medium, cloud: vec2f, is_under: bool) -> vec3f {
    let sun = eclipse_at(at.up, at.height);
    // In totality all light is diffuse. It comes from beyond the shadow, by level paths that the low air blocks.
    let from_beyond = TOTALITY_LIGHT * mix(0.3, 14.0, saturate(at.height / 14.0 - 0.3));
    let strengths = vec2f(sun, mix(from_beyond, 1.0, sun)) * u.adaptation;
    var source = source_from_light(at, medium, u.to_sun, strengths, cloud, is_under);
    if MOONLIT {
        source += source_from_light(at, medium, normalize(u.moonlight), vec2f(length(u.moonlight)), cloud.yy, is_under);
    }
    return source * u.sun_color;
}

// What the aerosols' forward peak adds to a line that passes among them, from an eye that is not far above.
fn aureole_at(slant: Slant) -> vec3f {
    let column = sqrt(saturate(arcsine(-slant.nadir.y) * (2.0 / PI)));
    let row = sqrt(saturate(0.5 - 0.5 * dot(slant.outward, u.sunward)));
    let slice = sun_coordinate(u.phase.x) * (AUREOLE_SIZE.z - 1.0);
    let texel = vec2f(texel_position(column, AUREOLE_SIZE.x), texel_position(row, AUREOLE_SIZE.y));
    let uv = (texel / AUREOLE_SIZE.xy + vec2f(0.0, floor(slice))) / vec2f(1.0, AUREOLE_SIZE.z);
    let next = textureSampleLevel(aureole_table, table_sampler, uv + vec2f(0.0, 1.0 / AUREOLE_SIZE.z), 0.0);
    let factor = mix(textureSampleLevel(aureole_table, table_sampler, uv, 0.0), next, fract(slice)).rgb;
    let among = exp(-max(lowest_height(slant.nadir), 0.0) / u.air.mie_scale - u.eye_height / 12.0);
    return mix(vec3f(1.0), factor, among * f32(!MOONLIT));
}

fn store(id: vec2u, layer: i32, value: vec3f) {
    textureStore(table, vec2i(id) + vec2i(0, layer * i32(SKY_SIZE.y)), vec4f(value, 1.0));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    u = uniforms;
    let is_ground = f32(id.x) < SKY_BAND;
    let nadir = column_nadir((f32(id.x) - select(SKY_BAND, 0.0, is_ground)) / (SKY_BAND - 1.0), is_ground);
    let low = lowest_point(nadir);
    let slant = Slant(row_outward(f32(id.y) / (SKY_SIZE.y - 1.0), low.ring), nadir);

    // Distances are from the lowest point, which keeps their digits when the eye is far away.
    let ray = Ray(up_at(slant, low.ring), select(max(lowest_height(nadir), 0.0), 0.0, is_ground), direction_of(slant));
    let air = select(vec2f(0.0), crossings(ray, u.air.top), ray.height < u.air.top);
    let shell = select(vec2f(0.0), crossings(ray, CLOUD_HEIGHT), ray.height < CLOUD_HEIGHT);
    let start = max(air.x, -low.length * RADIUS);
    let onward = select(vec2f(shell.y, air.y), vec2f(0.0), is_ground);
    // Four stretches, over each of which the line only falls or only rises. The middle two are under the clouds.
    var stops = array(start, max(shell.x, start), 0.0, onward.x, onward.y);

    // A line that only just dips under the clouds is blended with its neighbour above them, so it is lit like that one.
    let is_grazing = u.eye_height > CLOUD_HEIGHT && ray.height > CLOUD_HEIGHT - 1.5;
    // A row's step is about a twentieth of the way out.
    let width_km = max(25.0, 0.05 * RADIUS * low.ring.y);
    let aureole = aureole_at(slant);
    var haze = Haze(vec3f(0.0), vec3f(0.0), vec3f(1.0));
    for (var stretch = 0; stretch < 4; stretch++) {
        let near = stops[stretch];
        let far = stops[stretch + 1];
        let is_inner = stretch == 1 || stretch == 2;
        let is_under = is_inner && !is_grazing;
        // Most of a stretch's air is within a scale height of its low end, and sees several times its height around.
        let foot = advance(ray, select(far, near, stretch >= 2));
        let climbing = Ray(foot.up, foot.height, ray.direction * select(-1.0, 1.0, stretch >= 2));
        let reach = clamp(crossings(climbing, foot.height + u.air.rayleigh_scale).y, 0.0, max(far - near, 0.0));
        let head = advance(climbing, reach);
        let at_foot = surroundings(advance(climbing, 0.15 * reach).up, max(width_km, 0.25 * reach));
        let at_head = surroundings(head.up, max(max(width_km, 0.6 * reach), 4.0 * head.height));
        let steps = select(20u, 8u, is_inner);
        for (var index = 0u; index < steps && far > near; index++) {
            let step = step_along(ray, near, far, index, steps);
            let at = advance(ray, step.x);
            let medium = medium_at(u.air, at.height);
            let along = select(far - step.x, step.x - near, stretch >= 2) / max(reach, 1e-3);
            let around = between(at_foot, at_head, saturate(1.2 * along - 0.2));
            let source = source_from_lights(at, medium, around.cloud, is_under) * aureole
                + source_from_around(at, medium, around, is_under);
            haze = past_step(haze, source, medium.extinction - mie_peak(dot(at.up, at.direction)) * medium.mie, step.y);
        }
        if stretch == 0 {
            store(id.xy, LIGHT_TO_ENTRY, haze.light);
            store(id.xy, THROUGH_TO_ENTRY, haze.through);
        } else if stretch == 2 {
            // A cloud that is seen from below gives back the ground's light.
            store(id.xy, LIGHT_TO_EXIT, haze.light + haze.through * at_head.echo);
            store(id.xy, THROUGH_TO_EXIT, haze.through);
        }
    }
    store(id.xy, LIGHT_TO_END, haze.light);
}
