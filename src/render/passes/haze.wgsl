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

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    u = uniforms;
    let texel = vec2f(id.xy);
    let is_left = texel.x < BAND;
    let column = (texel.x - select(BAND, 0.0, is_left)) / (BAND - 1.0);
    let row = texel.y / (HAZE_SIZE.y - 1.0);
    var path = path_from_space(Ray(UP, 0.0, -UP), true, leaning(sun_cosine(row)));
    if VIEW == GLOBE {
        path = globe_path(is_left, column, row);
    }
    let haze = march(path, 6u);
    textureStore(table, id.xy, vec4f(haze.light, haze.light_before_turn.g / max(haze.light.g, 1e-20)));
}
