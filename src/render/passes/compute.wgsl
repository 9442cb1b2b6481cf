// The compute pipeline: the same shading, with no mesh.

@group(1) @binding(1) var picture: Output;

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    u = uniforms;
    let pixel = u.first_pixel + vec2f(id.xy) + 0.5;
    if all(pixel < u.tile_size) {
        textureStore(picture, vec2u(pixel), shade(u.tile_origin + pixel));
    }
}
