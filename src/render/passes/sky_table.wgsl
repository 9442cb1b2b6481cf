// Fills the sky table for one frame. `scene/slant.wgsl` has its layout.
//
// The air is lit by the Sun and the Moon, and by the ground and the clouds, whose maps it reads coarsely.

@group(1) @binding(0) var table: Output;

// The ground and the clouds round one part of a line of sight.
struct Surroundings {
    // Radiances.
    ground: vec3f,
    cloud_top: vec3f,
    underside: vec3f,
    // The share of the Sun's beam, and of the sky, that the clouds stop.
    cloud: vec2f,
}

fn surroundings(up: vec3f, width_km: f32) -> Surroundings {
    let spot = spot_at(up, square(width_km / RADIUS));
    let cos_sun = dot(up, u.to_sun);
    let sun = with_totality_light(eclipse_at(up, 0.0));
    var cover = 0.0;
    if CLOUDS {
        cover = cloud_cover(spot, vec3f(0.0));
    }
    let cloud = vec2f(cloud_opacity(cover, cos_sun), cloud_opacity(cover, 0.6));
    // Water sends about a twentieth of the light back as glint, in one direction or another.
    let ground = ground_at(spot);
    let matte = Ground(ground.albedo + 0.04 * ground.water * f32(GLINT), vec3f(0.0), 0.0, ground.glow);
    let top = cloud_top(up, sun, 1.0);
    let below = ground_radiance(matte, up, up, cloud, sun);
    return Surroundings(below, top, top * underside_share(cover, cos_sun) + CLOUD_ALBEDO * below, cloud);
}

// The radiance per kilometre that the air scatters of what its surroundings send up and down.
fn source_from_around(at: Ray, medium: Medium, around: Surroundings, is_under: bool) -> vec3f {
    // The air sends a share of the ground's light back, and the share of it that is below the point does so first.
    let above = exp(-at.height / u.air.rayleigh_scale);
    var rising = around.ground * (1.0 - u.air.spherical_albedo * (1.0 - above));
    var falling = around.ground * u.air.spherical_albedo * above;
    if is_under {
        falling = mix(falling, around.underside, around.cloud.y);
    } else {
        let returned = 0.5 * u.air.spherical_albedo;
        rising = mix(rising, around.cloud_top * (1.0 - returned * (1.0 - 2.0 * above)), around.cloud.y);
        falling = mix(falling, around.cloud_top * returned * 2.0 * above, around.cloud.y);
    }
    let third = (rising + falling) / 6.0;
    let sky = Skylight(vec3f(0.0), (falling - rising) / 4.0, third, third, third, vec3f(0.0));
    return scatter_skylight(medium, sky, 0.0, dot(at.up, at.direction));
}

// The same from the Sun and the Moon. `stopped` is the share of the beam, and of the sky, that clouds overhead stop.
fn source_from_lights(at: Ray, medium: Medium, stopped: vec2f) -> vec3f {
    let sun = eclipse_at(at.up, at.height);
    // In totality all light is diffuse, which by day is a quarter of it.
    let strengths = vec2f(sun, mix(4.0 * TOTALITY_LIGHT, 1.0, sun)) * u.adaptation;
    var source = source_at(at, u.to_sun, OVER_BLACK, medium, strengths * (1.0 - stopped), 1.0);
    if MOONLIT {
        source += source_at(at, normalize(u.moonlight), OVER_BLACK, medium, vec2f(length(u.moonlight) * (1.0 - stopped.y)), 1.0);
    }
    return source * u.sun_color;
}

// What the aerosols' forward peak adds for an eye among them.
fn aureole_at(slant: Slant) -> vec3f {
    let column = sqrt(saturate(arcsine(-slant.nadir.y) * (2.0 / PI)));
    let row = sqrt(saturate(0.5 - 0.5 * dot(slant.outward, u.sunward)));
    let slice = sun_coordinate(u.phase.x) * (AUREOLE_SIZE.z - 1.0);
    let texel = vec2f(texel_position(column, AUREOLE_SIZE.x), texel_position(row, AUREOLE_SIZE.y));
    let uv = (texel / AUREOLE_SIZE.xy + vec2f(0.0, floor(slice))) / vec2f(1.0, AUREOLE_SIZE.z);
    let next = textureSampleLevel(aureole_table, table_sampler, uv + vec2f(0.0, 1.0 / AUREOLE_SIZE.z), 0.0);
    let factor = mix(textureSampleLevel(aureole_table, table_sampler, uv, 0.0), next, fract(slice)).rgb;
    return mix(vec3f(1.0), factor, exp(-u.eye_height / u.air.mie_scale) * f32(!MOONLIT));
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

    // A row's step is about a twentieth of the way out.
    let width_km = max(25.0, 0.05 * RADIUS * low.ring.y);
    let aureole = aureole_at(slant);
    var haze = Haze(vec3f(0.0), vec3f(0.0), vec3f(1.0));
    for (var stretch = 0; stretch < 4; stretch++) {
        let near = stops[stretch];
        let far = stops[stretch + 1];
        let is_under = stretch == 1 || stretch == 2;
        let around = surroundings(advance(ray, select(far, near, stretch >= 2)).up, width_km);
        let steps = select(20u, 8u, is_under);
        for (var index = 0u; index < steps && far > near; index++) {
            let step = step_along(ray, near, far, index, steps);
            let at = advance(ray, step.x);
            let medium = medium_at(u.air, at.height);
            let source = source_from_lights(at, medium, around.cloud * f32(is_under)) * aureole
                + source_from_around(at, medium, around, is_under);
            haze = past_step(haze, source, medium.extinction - mie_peak(dot(at.up, at.direction)) * medium.mie, step.y);
        }
        if stretch == 0 {
            store(id.xy, LIGHT_TO_ENTRY, haze.light);
            store(id.xy, THROUGH_TO_ENTRY, haze.through);
        } else if stretch == 2 {
            // A cloud that is seen from below gives back the ground's light.
            store(id.xy, LIGHT_TO_EXIT, haze.light + haze.through * CLOUD_ALBEDO * around.ground);
            store(id.xy, THROUGH_TO_EXIT, haze.through);
        }
    }
    store(id.xy, LIGHT_TO_END, haze.light);
}
