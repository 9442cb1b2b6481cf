// The game's own shader: Lambert's law under daylit's Sun, Moon and sky.

struct Scene {
    clip_from_world: mat4x4f,
    to_sun: vec4f,
    sunlight: vec4f,
    to_moon: vec4f,
    moonlight: vec4f,
    skylight: vec4f,
}

@group(0) @binding(0) var<uniform> scene: Scene;

struct Vertex {
    @builtin(position) position: vec4f,
    @location(0) normal: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f) -> Vertex {
    return Vertex(scene.clip_from_world * vec4f(position, 1.0), normal);
}

@fragment
fn fragment(in: Vertex) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let light = scene.sunlight.rgb * max(dot(normal, scene.to_sun.xyz), 0.0)
        + scene.moonlight.rgb * max(dot(normal, scene.to_moon.xyz), 0.0)
        + scene.skylight.rgb * (0.6 + 0.4 * normal.z);
    return vec4f(vec3f(0.8, 0.72, 0.62) * light, 1.0);
}
