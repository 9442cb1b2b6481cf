// Fills the viewport with a picture whose values are sRGB-encoded.

// Whether the target encodes what it is given, so that the picture must be decoded first.
override TARGET_IS_SRGB: bool;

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
    let encoded = textureSampleLevel(picture, picture_sampler, in.uv, 0.0).rgb;
    if TARGET_IS_SRGB {
        return vec4f(select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045)), 1.0);
    }
    return vec4f(encoded, 1.0);
}
