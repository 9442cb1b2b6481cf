// Small dots, each in a triangle of its own.

struct PointCorner {
    @builtin(position) position: vec4f,
    // The centre in the target's pixels, the radius and the halo's width.
    @location(0) @interpolate(flat, either) shape: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
}

const POINT_HALO = vec4f(0.0, 0.0, 0.0, 0.6);

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) shape: vec4f, @location(1) color: vec4f) -> PointCorner {
    // A right-angled triangle round the unit circle has legs of 2 + sqrt(2).
    let pixel = shape.xy + (3.42 * corner_of(index % 3u) - 1.0) * (shape.z + shape.w + 0.6);
    return PointCorner(clip_from_pixel(pixel), vec4f(shape.xy - uniforms.tile_origin, shape.zw), premultiplied(color));
}

@fragment
fn fragment(corner: PointCorner) -> @location(0) vec4f {
    let outside = distance(corner.position.xy, corner.shape.xy) - corner.shape.z;
    let halo = saturate(corner.shape.w + 0.5 - outside) * saturate(corner.shape.w);
    return mix(POINT_HALO * halo, corner.color, saturate(0.5 - outside));
}
