// The raster pipeline. The mesh is the Earth's outline, and each fragment finds its own point on the true sphere:
// normals interpolated across any affordable mesh are several 8-bit steps off at the limb.

const SIDES = 16u;

// A strip that zigzags across a polygon round `u.outline`.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let side = f32((index + 1u) / 2u) * select(1.0, -1.0, index % 2u == 1u);
    let turn = side * 2.0 * PI / f32(SIDES);
    let pixel = u.outline.xy + vec2f(cos(turn), sin(turn)) * u.outline.z / cos(PI / f32(SIDES));
    return vec4f((2.0 * pixel / u.tile_size - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return shade(u.tile_origin + position.xy);
}
