// Fills the haze table for one frame. `scene/scattering.wgsl` has its layout.

@group(1) @binding(0) var table: texture_storage_2d<rgba16float, write>;

// Here z points at the camera, and x from the Earth's centre towards the line of sight.
fn globe_path(is_ground: bool, column: f32, row: f32) -> Path {
    let height = select(column * column * u.air.top, 0.0, is_ground);
    let nearest = select(1.0 + height / RADIUS, 2.0 * column / (1.0 + column * column), is_ground);
    let sine = nearest / u.distance;
    let direction = vec3f(sine, 0.0, -leg(sine));
    let up = normalize(vec3f(leg(sine), 0.0, sine) * nearest - direction * leg(nearest));
    let range = ring_range(up.zx);
    let sunward = (dusk_unwarp(mix(range.x, range.y, row)) - up.z * u.phase.x) / max(up.x * u.phase.y, 1e-4);
    let to_sun = vec3f(leaning(clamp(sunward, -1.0, 1.0)).zx * u.phase.y, u.phase.x);
    return path_from_space(Ray(up, height, direction), is_ground, to_sun);
}

fn sky_path(is_sky: bool, column: f32, row: f32) -> Path {
    let horizon = horizon_cosine(EYE_HEIGHT);
    let sine = select(max(horizon - column * column, -1.0), sin(horizon + column * column * 0.5 * PI), is_sky);
    let ray = Ray(UP, EYE_HEIGHT, vec3f(leaning(1.0 - 2.0 * row * row).zx * leg(sine), sine));
    let to_ground = select(-rise(ray), crossings(ray, 0.0).x, hits_ground(ray));
    let end = select(to_ground, crossings(ray, u.air.top).y, is_sky);
    return Path(ray, turning_point(ray, end), end, leaning(dot(u.zenith, u.to_sun)), OVER_MEADOW);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    u = uniforms;
    let texel = vec2f(id.xy);
    let is_wide = texel.x < WIDE_BAND;
    let column = select((texel.x - WIDE_BAND) / (HAZE_SIZE.x - WIDE_BAND - 1.0), texel.x / (WIDE_BAND - 1.0), is_wide);
    let row = texel.y / (HAZE_SIZE.y - 1.0);
    var path: Path;
    if VIEW == GLOBE {
        path = globe_path(is_wide, column, row);
    } else if VIEW == MAP {
        path = path_from_space(Ray(UP, 0.0, -UP), true, leaning(sun_cosine(row)));
    } else {
        path = sky_path(is_wide, column, row);
    }
    // From the ground, the edge of the Earth's shadow fills the sky and needs finer steps.
    let haze = march(path, select(6u, 24u, VIEW == SKY));
    let alpha = select(haze.light_before_turn.g / max(haze.light.g, 1e-20), haze.through.g, VIEW == SKY);
    textureStore(table, id.xy, vec4f(haze.light * u.adaptation, alpha));
}
