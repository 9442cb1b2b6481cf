// The raster pipeline. The mesh is the Earth's outline, and each fragment finds its own point on the true sphere:
// normals interpolated across any affordable mesh are several 8-bit steps off at the limb.

// A strip that zigzags across a polygon round `u.outline`.
fn outline_corner(index: u32) -> vec4f {
    let side = f32((index + 1u) / 2u) * select(1.0, -1.0, index % 2u == 1u);
    let turn = side * 2.0 * PI / f32(OUTLINE_SIDES);
    let pixel = u.outline.xy + vec2f(cos(turn), sin(turn)) * u.outline.z / cos(PI / f32(OUTLINE_SIDES));
    return vec4f((2.0 * pixel / u.tile_size - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    u = uniforms;
    return outline_corner(index);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    u = uniforms;
    return shade(u.tile_origin + position.xy);
}

// The software profile's entry points. The uniforms that nearly every fragment needs come from the vertex shader,
// because lavapipe fetches a fragment's uniforms lane by lane, which would take a third of its time.
struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) earth_x: vec4f,
    @location(1) @interpolate(flat, either) moonlight: vec4f,
    @location(2) @interpolate(flat, either) earth_z: vec4f,
    @location(3) @interpolate(flat, either) camera_x: vec4f,
    @location(4) @interpolate(flat, either) camera_y: vec4f,
    @location(5) @interpolate(flat, either) camera_z: vec4f,
    @location(6) @interpolate(flat, either) sun: vec4f,
    @location(7) @interpolate(flat, either) light: vec4f,
    @location(8) @interpolate(flat, either) ambient: vec4f,
    @location(9) @interpolate(flat, either) sun_color: vec4f,
    @location(10) @interpolate(flat, either) air: vec4f,
    @location(11) @interpolate(flat, either) lens: vec4f,
    @location(12) @interpolate(flat, either) plane: vec4f,
    @location(13) @interpolate(flat, either) map_levels: vec4f,
    @location(14) @interpolate(flat, either) view: vec4f,
}

@vertex
fn relay_uniforms(@builtin(vertex_index) index: u32) -> Varyings {
    u = uniforms;
    return Varyings(
        outline_corner(index),
        vec4f(u.world_from_earth[0], u.tile_origin.x),
        vec4f(u.moonlight, u.tile_origin.y),
        vec4f(u.world_from_earth[2], u.distance),
        vec4f(u.world_from_camera[0], u.scale.x),
        vec4f(u.world_from_camera[1], u.scale.y),
        vec4f(u.world_from_camera[2], u.year.x),
        vec4f(u.to_sun, u.year.y),
        vec4f(u.light_color, u.exposure),
        vec4f(u.ambient, u.adaptation),
        vec4f(u.sun_color, u.night_map_is_grey),
        vec4f(u.air.spherical_albedo, u.air.top),
        select(vec4f(u.zenith, u.eye_height), vec4f(u.tan_limb, u.limb_reach, u.pixel_angle, u.half_pixel), VIEW == GLOBE),
        vec4f(u.origin, u.unit_per_pixel),
        u.map_levels,
        vec4f(u.phase, u.extent),
    );
}

@fragment
fn shade_relayed(in: Varyings) -> @location(0) vec4f {
    u = uniforms;
    u.world_from_earth = mat3x3f(in.earth_x.xyz, cross(in.earth_z.xyz, in.earth_x.xyz), in.earth_z.xyz);
    u.moonlight = in.moonlight.xyz;
    u.distance = in.earth_z.w;
    u.world_from_camera = mat3x3f(in.camera_x.xyz, in.camera_y.xyz, in.camera_z.xyz);
    u.scale = vec2f(in.camera_x.w, in.camera_y.w);
    u.to_sun = in.sun.xyz;
    u.year = vec2f(in.camera_z.w, in.sun.w);
    u.light_color = in.light.rgb;
    u.exposure = in.light.w;
    u.ambient = in.ambient.rgb;
    u.adaptation = in.ambient.w;
    u.sun_color = in.sun_color.rgb;
    u.night_map_is_grey = in.sun_color.w;
    u.air.spherical_albedo = in.air.rgb;
    u.air.top = in.air.w;
    // The globe needs only the one, and the sky only the other.
    u.tan_limb = in.lens.x;
    u.limb_reach = in.lens.y;
    u.pixel_angle = in.lens.z;
    u.half_pixel = in.lens.w;
    u.zenith = in.lens.xyz;
    u.eye_height = in.lens.w;
    u.origin = in.plane.xy;
    u.unit_per_pixel = in.plane.zw;
    u.map_levels = in.map_levels;
    u.phase = in.view.xy;
    u.extent = in.view.zw;
    return shade(vec2f(in.earth_x.w, in.moonlight.w) + in.position.xy);
}
