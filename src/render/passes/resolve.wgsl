// Puts the mean of the path tracer's samples on the target.

@group(1) @binding(0) var<storage> sums: array<vec4f>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index, index >> 1u) & vec2u(1u)) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    u = uniforms;
    let sum = sums[u32(position.y) * u32(u.tile_size.x) + u32(position.x)];
    return encode(sum / f32(u.sample + 1u), u.tile_origin + position.xy);
}
