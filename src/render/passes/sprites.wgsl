// Labels and images. Their texels lie end to end in one buffer, so there is no atlas to outgrow.

@group(1) @binding(0) var<storage> texels: array<u32>;

struct SpriteQuad {
    @builtin(position) position: vec4f,
    // Corner, scale and opacity.
    @location(0) @interpolate(flat, either) place: vec4f,
    // Width, height and first texel.
    @location(1) @interpolate(flat, either) picture: vec3u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) place: vec4f, @location(1) picture: vec3u) -> SpriteQuad {
    let pixel = place.xy + (corner_of(index) * (vec2f(picture.xy) + 2.0) - 1.0) * place.z;
    return SpriteQuad(clip_from_pixel(pixel), place, picture);
}

// Clear outside the picture.
fn texel(picture: vec3u, at: vec2i) -> vec4f {
    let inside = min(vec2u(at), picture.xy - 1u);
    let packed = select(0u, texels[picture.z + inside.y * picture.x + inside.x], all(inside == vec2u(at)));
    return premultiplied(unpack4x8unorm(packed));
}

@fragment
fn fragment(quad: SpriteQuad) -> @location(0) vec4f {
    let at = (quad.position.xy + uniforms.tile_origin - quad.place.xy) / quad.place.z - 0.5;
    let first = vec2i(floor(at));
    let weight = fract(at);
    let upper = mix(texel(quad.picture, first), texel(quad.picture, first + vec2i(1, 0)), weight.x);
    let lower = mix(texel(quad.picture, first + vec2i(0, 1)), texel(quad.picture, first + vec2i(1, 1)), weight.x);
    return mix(upper, lower, weight.y) * quad.place.w;
}
