// Stars, as small Gaussian spots added to the finished picture.

struct Corner {
    @builtin(position) position: vec4f,
    // The centre in the target's pixels, then the spot's standard deviation.
    @location(0) @interpolate(flat, either) spot: vec3f,
    @location(1) @interpolate(flat, either) light: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) spot: vec3f, @location(1) light: vec3f, @location(2) direction: vec3f) -> Corner {
    let pixel = spot.xy + (2.0 * corner_of(index) - 1.0) * (3.0 * spot.z + 1.0);
    return Corner(clip_from_pixel(pixel), vec3f(spot.xy - uniforms.tile_origin, spot.z), light * open_sky(direction));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    let offset = (corner.position.xy - corner.spot.xy) / corner.spot.z;
    // It reaches nothing at three deviations, just inside the quad.
    let light = corner.light * max(exp(-0.5 * dot(offset, offset)) - 0.012, 0.0);
    return vec4f(select(srgb_from_linear(tone_curve(light, SKY_FILM)), light, LINEAR), 0.0);
}
