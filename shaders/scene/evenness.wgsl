// A map, or a close view, is exposed for the Sun's height at each point, as through a graduated filter.

// What sunlight is multiplied by, for what it lights first. The ground gains most, so that it shows through the haze.
struct Lift {
    ground: f32,
    cloud: f32,
    air: f32,
}

fn lift_at(up: vec3f) -> Lift {
    if !EVENED {
        return Lift(1.0, 1.0, 1.0);
    }
    let cos_sun = dot(up, u.to_sun);
    // The cosine, rounded off at the horizon as twilight rounds off the day.
    let daylight = 0.5 * (cos_sun + sqrt(cos_sun * cos_sun + 0.004));
    let gains = exp2(log2(daylight) * u.evenness * vec3f(-1.0, -0.5, -0.45));
    return Lift(gains.x, gains.y, gains.z);
}
