// The share of a star's light that the clouds overhead let through.
fn open_sky(direction: vec3f) -> f32 {
    u = uniforms;
    let slant = slant_of(direction);
    let exit = meeting(slant.nadir, CLOUD_HEIGHT, -1.0);
    let cover = cloud_cover(spot_at(up_at(slant, exit.ring), footprint_at(exit, 1.0 / u.scale.y)), vec3f(0.0));
    return square(1.0 - cloud_opacity(cover, exit.cosine) * clearing(exit.length * RADIUS) * f32(exit.cosine > 0.0));
}
