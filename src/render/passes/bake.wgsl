// Builds the tables that depend on the air alone. Those for the usual haze are kept in `assets/air`.
// `bake.rs` adds the entry point that calls one of these for each texel.

@group(1) @binding(0) var table: Output;

fn coordinates(id: vec2u) -> vec2f {
    return vec2f(id) / vec2f(textureDimensions(table) - 1u);
}

fn bake_depth(id: vec2u) {
    let at = coordinates(id) * coordinates(id);
    let height = at.y * u.air.top;
    let ray = Ray(UP, height, leaning(mix(horizon_cosine(height), 1.0, at.x)));
    textureStore(table, id, vec4f(depth_to_space(u.air, ray, 128u), 1.0));
}

// Nothing comes up from black ground, so the net flux there is the sky's.
fn sky_on_ground(cos_sun: f32) -> vec3f {
    return max(4.0 * skylight_at(0.0, cos_sun, OVER_BLACK).z, vec3f(0.0));
}

fn light_on_cloud(cos_sun: f32) -> vec3f {
    // The irradiance of a radiance known to second order (Ramamoorthi and Hanrahan 2001).
    let sky = skylight_at(CLOUD_HEIGHT, cos_sun, OVER_CLOUD);
    let diffuse = 0.375 * (sky.xx + sky.yy + sky.zz) + 2.0 * sky.z + 1.875 * sky.zz;
    return beam_at(UP, CLOUD_HEIGHT, leaning(cos_sun)) * cloud_cosine(cos_sun) + max(diffuse, vec3f(0.0));
}

// The radiance of a floor.
fn even_ground(over: u32, up: vec3f, to_sun: vec3f) -> vec3f {
    if over == OVER_CLOUD {
        return CLOUD_ALBEDO * light_on_cloud(dot(up, to_sun));
    }
    let albedo = select(vec3f(0.0), EARTH_ALBEDO, over == OVER_EARTH);
    let cos_sun = dot(up, to_sun);
    let light = beam_at(up, 0.0, to_sun) * max(cos_sun, 0.0) + sky_on_ground(cos_sun);
    return albedo * light / (1.0 - u.air.spherical_albedo * albedo);
}

// The radiance that meets a ray, apart from the Sun's own disc.
fn diffuse_along(ray: Ray, to_sun: vec3f, over: u32) -> vec3f {
    let floor = crossings(ray, floor_height(over));
    let is_ground = rise(ray) < 0.0 && floor.y >= 0.0;
    let end = max(select(crossings(ray, u.air.top).y, floor.x, is_ground), 0.0);
    let haze = march(Path(ray, turning_point(ray, end), end, to_sun, over), 8u);
    return haze.light + haze.through * even_ground(over, advance(ray, end).up, to_sun) * f32(is_ground);
}

// One more order of scattering, from the last table. Each invocation writes the six moments of one point.
fn bake_skylight(id: vec2u) {
    let rings = u.sample; // above the horizon, and as many below
    let spokes = rings / 2u + 1u; // on one side of the Sun's plane
    let rows = u32(SKYLIGHT_ROWS);
    let over = id.y / rows;
    let height = mix(floor_height(over), u.air.top, square(f32(id.y % rows) / (SKYLIGHT_ROWS - 1.0)));
    let to_sun = leaning(sun_cosine(coordinates(id).x));
    let horizon = horizon_cosine(max(height - floor_height(over), 0.0));
    var moments: array<vec3f, 6>;
    for (var index = 0u; index < 2u * rings * spokes; index++) {
        // Rings crowd towards the horizon, where the light changes fastest.
        let is_ground = index >= rings * spokes;
        let ring = (f32(index / spokes % rings) + 0.5) / f32(rings);
        let span = select(1.0, -1.0, is_ground) - horizon;
        let z = horizon + span * ring * ring;
        let azimuth = (f32(index % spokes) + 0.5) * PI / f32(spokes);
        let d = vec3f(vec2f(cos(azimuth), sin(azimuth)) * leg(z), z);
        let light = diffuse_along(Ray(UP, height, d), to_sun, over) * abs(span) * ring / f32(rings * spokes);
        moments[0] += light * d.x;
        moments[1] += light * d.z;
        moments[2] += light * d.x * d.x;
        moments[3] += light * d.y * d.y;
        moments[4] += light * d.z * d.z;
        moments[5] += light * d.x * d.z;
    }
    for (var moment = 0u; moment < 6u; moment++) {
        let texel = vec2u(id.x, (6u * over + moment) * rows + id.y % rows);
        textureStore(table, texel, vec4f(moments[moment] / twilight_envelope(to_sun.z), 1.0));
    }
}

// The scattered share of a floor's radiance is what it adds to the haze when it is lit, for each unit of its own.
fn seen_of(over: u32, cos_view: f32) -> vec3f {
    var path = path_from_space(Ray(UP, 0.0, -leaning(max(cos_view, 0.0))), true, UP);
    path.end = select(path.end, path.turn, over == OVER_CLOUD);
    let over_black = march(path, 32u);
    path.over = over;
    return over_black.through + (march(path, 32u).light - over_black.light) / even_ground(over, UP, UP);
}

fn bake_daylight(id: vec2u) {
    let cosine = sun_cosine(coordinates(id).x);
    let row = i32(id.y);
    var value = beam_at(UP, 0.0, leaning(cosine));
    if row == SKY_ON_GROUND {
        value = sky_on_ground(cosine);
    } else if row == LIGHT_ON_CLOUD {
        value = light_on_cloud(cosine);
    } else if row >= SEEN_OF_GROUND {
        value = seen_of(select(OVER_EARTH, OVER_CLOUD, row == SEEN_OF_CLOUD), cosine);
    }
    if row <= SEEN_OF_CLOUD {
        textureStore(table, id, vec4f(value * DAYLIGHT_SCALE, 1.0));
    }
}

// Marches a line of sight again, but gathers the aerosols' skylight from their true phase function.
fn bake_aureole(id: vec2u) {
    const STEPS = 8u;
    const RAYS = 16u; // at each step
    let rows = u32(AUREOLE_SIZE.y);
    let at = vec3f(vec3u(id.x, id.y % rows, id.y / rows)) / (AUREOLE_SIZE - 1.0);
    let sine = sin(at.x * at.x * 0.5 * PI);
    let ray = Ray(UP, 0.0, vec3f(leaning(1.0 - 2.0 * at.y * at.y).zx * leg(sine), sine));
    let end = crossings(ray, u.air.top).y;
    let path = Path(ray, turning_point(ray, end), end, leaning(sun_cosine(at.z)), OVER_BLACK);
    var haze = Haze(vec3f(0.0), vec3f(0.0), vec3f(1.0));
    var gathered = vec3f(0.0);
    for (var index = 0u; index < 2u * STEPS * RAYS; index++) {
        let step = step_through(path.ray, path.turn, path.end, index / RAYS, STEPS);
        var point = advance(path.ray, step.x);
        // Even steps through the lobe, and irrational ones round it and between the two lobes.
        let spread = fract(vec3f(1.0 / f32(RAYS) + 0.0013, 0.618034, 0.414214) * f32(index) + 0.5);
        let direction = from_lobe(point.direction, select(MIE_LOBES.y, MIE_LOBES.x, spread.z < MIE_SHARES.x), spread.xy);
        gathered += diffuse_along(Ray(point.up, point.height, direction), path.to_sun, path.over) / f32(RAYS);
        if index % RAYS == RAYS - 1u {
            let medium = medium_at(u.air, point.height);
            let molecules = Medium(medium.rayleigh, vec3f(0.0), medium.extinction, medium.anisotropy);
            let source = source_from_beam(point, path.to_sun, medium) + medium.mie * gathered
                + source_from_sky(point, path.to_sun, path.over, molecules);
            haze = past_step(haze, source, medium.extinction, step.y);
            gathered = vec3f(0.0);
        }
    }
    let factor = (haze.light + 1e-20) / (march(path, STEPS).light + 1e-20);
    textureStore(table, id, vec4f(clamp(factor, vec3f(0.5), vec3f(2.0)), 1.0));
}
