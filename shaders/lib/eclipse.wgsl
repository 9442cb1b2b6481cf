// One disc in front of another. Radii and separations are in radii of the Sun.

// The area that a disc of radius `a` shares with one of radius `b`, over π: the sum of two circular segments.
fn overlap(a: f32, b: f32, apart: f32) -> f32 {
    let d = max(apart, 1e-4);
    let cosines = clamp((d * d + vec2f(1.0, -1.0) * (a * a - b * b)) / (2.0 * d * vec2f(a, b)), vec2f(-1.0), vec2f(1.0));
    let sines = vec2f(leg(cosines.x), leg(cosines.y));
    return dot(vec2f(a * a, b * b), half_turns(sines, cosines) - sines * cosines / PI);
}

// The share of the Sun's light that passes a disc. The Sun is dimmer by `darkening` at its limb, by the linear law,
// which is drawn as an even disc with three smaller ones stacked on it.
fn uncovered(radius: f32, apart: f32, darkening: f32) -> f32 {
    var all = 1.0 - darkening;
    var hidden = all * overlap(1.0, radius, apart);
    for (var level = 0.5; level < 3.0; level += 1.0) {
        let inner = leg(level / 3.0);
        all += darkening / 3.0 * inner * inner;
        hidden += darkening / 3.0 * overlap(inner, radius, apart);
    }
    return saturate(1.0 - hidden / all);
}

// The same for two spheres, each given as its place from the observer and its radius.
fn sunlight_past(sun: vec4f, body: vec4f, darkening: f32) -> f32 {
    let sun_angle = sun.w / length(sun.xyz);
    let apart = distance(normalize(sun.xyz), normalize(body.xyz));
    return uncovered(body.w / length(body.xyz) / sun_angle, apart / sun_angle, darkening);
}
