// Fills the haze table for one frame. `scene/scattering.wgsl` has its layout.

@group(1) @binding(0) var table: Output;

// Here z points at the camera, and x from the Earth's centre towards the line of view.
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

fn aureole_at(column: f32, row: f32, cos_sun: f32) -> vec3f {
    let slice = sun_coordinate(cos_sun) * (AUREOLE_SIZE.z - 1.0);
    let texel = vec2f(texel_position(column, AUREOLE_SIZE.x), texel_position(row, AUREOLE_SIZE.y));
    let uv = (texel / AUREOLE_SIZE.xy + vec2f(0.0, floor(slice))) / vec2f(1.0, AUREOLE_SIZE.z);
    let next = textureSampleLevel(aureole_table, table_sampler, uv + vec2f(0.0, 1.0 / AUREOLE_SIZE.z), 0.0);
    return mix(textureSampleLevel(aureole_table, table_sampler, uv, 0.0), next, fract(slice)).rgb;
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    u = uniforms;
    let texel = vec2f(id.xy);
    let is_left = texel.x < BAND;
    let column = (texel.x - select(BAND, 0.0, is_left)) / (BAND - 1.0);
    let row = texel.y / (HAZE_SIZE.y - 1.0);
    var path: Path;
    var gain = vec3f(u.adaptation);
    if VIEW == GLOBE {
        path = globe_path(is_left, column, row);
    } else if VIEW == MAP {
        path = path_from_space(Ray(UP, 0.0, -UP), true, leaning(sun_cosine(row)));
    } else {
        path = sky_path(is_left, column, row, dot(u.zenith, u.to_sun));
        gain *= aureole_at(select(0.0, column, is_left), row, path.to_sun.z);
    }
    // From the ground, the edge of the Earth's shadow fills the sky and needs finer steps.
    let haze = march(path, select(6u, 24u, VIEW == SKY));
    let alpha = select(haze.light_before_turn.g / max(haze.light.g, 1e-20), haze.through.g, VIEW == SKY);
    textureStore(table, id.xy, vec4f(haze.light * gain, alpha));
}
