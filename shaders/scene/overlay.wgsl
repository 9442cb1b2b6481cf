// What the overlay passes share. Each instance is a quad over the finished frame.
// Lengths are in the whole frame's pixels, and colours are sRGB.

// Whether the target holds linear light.
override LINEAR: bool = false;

struct Tile {
    origin: vec2f,
    size: vec2f,
}

@group(0) @binding(0) var<uniform> tile: Tile;

fn clip_from_pixel(pixel: vec2f) -> vec4f {
    return vec4f(((pixel - tile.origin) / tile.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// Which corner of its quad a vertex is, as 0 or 1 along each side.
fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex, vertex >> 1u) & vec2u(1u));
}

fn premultiplied(packed: u32) -> vec4f {
    let color = unpack4x8unorm(packed);
    return vec4f(select(color.rgb, linear_from_srgb(color.rgb), LINEAR) * color.a, color.a);
}
