// Fills the viewport with a picture whose values are sRGB-encoded and premultiplied, over a checkerboard.

// Whether the target encodes what it is given, so that the picture must be decoded first.
override TARGET_IS_SRGB: bool;

const SQUARE_PIXELS = 16u;

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(vec2u(index & 1u, index >> 1u));
    return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

@fragment
fn blit(in: Corner) -> @location(0) vec4f {
    let texel = textureSampleLevel(picture, picture_sampler, in.uv, 0.0);
    let square = vec2u(in.position.xy) / SQUARE_PIXELS;
    let encoded = texel.rgb + (1.0 - texel.a) * select(0.2, 0.28, ((square.x ^ square.y) & 1u) == 1u);
    if TARGET_IS_SRGB {
        return vec4f(select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045)), 1.0);
    }
    return vec4f(encoded, 1.0);
}
