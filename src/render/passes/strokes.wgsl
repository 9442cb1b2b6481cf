// Segments of lines, and dots, shaded by their distance.

// Everything within a radius of a segment.
struct Stroke {
    @location(0) ends: vec4f,
    // At each end, the normal of the line along which it is cut; zero leaves the end round.
    @location(1) joints: vec4f,
    @location(2) color: vec4f,
    @location(3) halo_color: vec4f,
    // The radius; the halo's width; from one dash to the next, or zero; and how far along its line the segment starts.
    @location(4) lengths: vec4f,
}

struct StrokeQuad {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) ends: vec4f,
    @location(1) @interpolate(flat, either) joints: vec4f,
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) halo_color: vec4f,
    @location(4) @interpolate(flat, either) lengths: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, stroke: Stroke) -> StrokeQuad {
    let span = stroke.ends.zw - stroke.ends.xy;
    let forward = select(vec2f(1.0, 0.0), normalize(span), dot(span, span) > 1e-6);
    let side = corner_of(index);
    let outward = (side * 2.0 - 1.0) * (stroke.lengths.x + stroke.lengths.y + 0.6);
    let pixel = stroke.ends.xy + span * side.x + forward * outward.x + vec2f(-forward.y, forward.x) * outward.y;
    return StrokeQuad(
        clip_from_pixel(pixel),
        stroke.ends,
        stroke.joints,
        premultiplied(stroke.color),
        premultiplied(stroke.halo_color),
        stroke.lengths,
    );
}

@fragment
fn fragment(quad: StrokeQuad) -> @location(0) vec4f {
    let pixel = quad.position.xy + uniforms.tile_origin;
    let offset = pixel - quad.ends.xy;
    let span = quad.ends.zw - quad.ends.xy;
    let share = dot(offset, span) / max(dot(span, span), 1e-6);
    let outside = length(offset - span * saturate(share)) - quad.lengths.x;

    // The two segments at a joint make the same test, so just one of them draws each pixel.
    let is_before = dot(offset, quad.joints.xy) < 0.0;
    let is_past = dot(pixel - quad.ends.zw, quad.joints.zw) >= 0.0 && any(quad.joints.zw != vec2f(0.0));
    let period = max(quad.lengths.z, 1e-3);
    let from_dash = abs(fract((quad.lengths.w + share * length(span)) / period) - 0.5) * period;
    let dashed = select(1.0, saturate(0.3 * period + 0.5 - from_dash), quad.lengths.z > 0.0);

    let core = saturate(0.5 - outside);
    let halo = saturate((quad.lengths.y + 0.5 - outside) / max(quad.lengths.y, 1.0));
    return mix(quad.halo_color * halo, quad.color, core) * select(dashed, 0.0, is_before || is_past);
}
