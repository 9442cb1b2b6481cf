// What the passes that put quads on the finished frame share. Lengths are in the whole frame's pixels.

fn clip_from_pixel(pixel: vec2f) -> vec4f {
    return vec4f(((pixel - uniforms.tile_origin) / uniforms.tile_size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// Which corner of its quad a vertex is, as 0 or 1 along each side.
fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex, vertex >> 1u) & vec2u(1u));
}

// From sRGB with straight alpha to what the target blends.
fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(select(color.rgb, linear_from_srgb(color.rgb), LINEAR) * color.a, color.a);
}
