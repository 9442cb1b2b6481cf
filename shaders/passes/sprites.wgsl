// Labels and images. Their texels lie end to end in one buffer, so there is no atlas to outgrow.

struct Sprite {
    corner: vec2f,
    size: vec2u,
    first_texel: u32,
    scale: f32,
    opacity: f32,
}

@group(0) @binding(1) var<storage> sprites: array<Sprite>;
@group(0) @binding(2) var<storage> texels: array<u32>;

struct SpriteQuad {
    @builtin(position) position: vec4f,
    // Corner, scale and opacity.
    @location(0) @interpolate(flat, either) place: vec4f,
    // Width, height and first texel.
    @location(1) @interpolate(flat, either) picture: vec3u,
}

@vertex
fn corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> SpriteQuad {
    let sprite = sprites[index];
    let pixel = sprite.corner + (corner_of(vertex) * (vec2f(sprite.size) + 2.0) - 1.0) * sprite.scale;
    let place = vec4f(sprite.corner, sprite.scale, sprite.opacity);
    return SpriteQuad(clip_from_pixel(pixel), place, vec3u(sprite.size, sprite.first_texel));
}

// Clear outside the picture.
fn texel(picture: vec3u, at: vec2i) -> vec4f {
    let inside = min(vec2u(at), picture.xy - 1u);
    return premultiplied(select(0u, texels[picture.z + inside.y * picture.x + inside.x], all(inside == vec2u(at))));
}

@fragment
fn shade(quad: SpriteQuad) -> @location(0) vec4f {
    let at = (quad.position.xy + tile.origin - quad.place.xy) / quad.place.z - 0.5;
    let first = vec2i(floor(at));
    let weight = fract(at);
    let upper = mix(texel(quad.picture, first), texel(quad.picture, first + vec2i(1, 0)), weight.x);
    let lower = mix(texel(quad.picture, first + vec2i(0, 1)), texel(quad.picture, first + vec2i(1, 1)), weight.x);
    return mix(upper, lower, weight.y) * quad.place.w;
}
