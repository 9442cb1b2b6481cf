// Each pixel's line of sight, and what it meets.

struct ViewRay {
    // Away from the eye.
    direction: vec3f,
    // The ground's unit normal where the pixel meets it, or passes nearest to it.
    normal: vec3f,
    cos_view: f32,
    sin_view: f32,
    // The share of the pixel that the ground covers, and the share inside the projection's edge.
    ground: f32,
    inside: f32,
    // The pixel's area in square radians of ground, and its width in radians of the camera's view.
    footprint: f32,
    angle: f32,
    // Except on a map: the cosine and sine of the normal's angle from the camera, and the least height of the line of
    // sight in kilometres, with how much greater that is one pixel further out.
    ring: vec2f,
    height: f32,
    height_per_pixel: f32,
}

// A line of sight at angle θ from the Earth's centre passes it at D sin θ. Working from that point, and not from the
// eye, leaves no large terms to cancel, so the limb is clean at any distance.
fn globe_ray(plane: vec2f, sharpness: f32) -> ViewRay {
    let radius2 = dot(plane, plane) + 1e-18;
    let radius = sqrt(radius2);
    let cosine = inverseSqrt(1.0 + radius2 * square(u.tan_limb));
    let sine = radius * u.tan_limb * cosine;
    let outward = (u.world_from_camera[1] * plane.x + u.world_from_camera[2] * plane.y) * (1.0 / radius);
    let to_eye = u.world_from_camera[0];

    // A pixel on the limb is shaded at the middle of its part of the ground.
    let inner = saturate(min(radius, 0.5 * (radius + 1.0 - u.half_pixel / sharpness)));
    let cos_view = leg(inner) * cosine;
    let sin_view = min(inner * u.limb_reach * cosine + f32(inner >= 1.0), 1.0);
    let ring = vec2f(sin_view * sine + cos_view * cosine, sin_view * cosine - cos_view * sine);
    let angle = u.pixel_angle * cosine;
    return ViewRay(
        outward * sine - to_eye * cosine,
        to_eye * ring.x + outward * ring.y,
        cos_view,
        sin_view,
        saturate((1.0 - radius) * u.scale.x * sharpness + 0.5),
        1.0,
        square(angle * (u.distance * cosine - cos_view)) * cosine / max(cos_view, 0.02),
        angle,
        ring,
        (u.distance * sine - 1.0) * RADIUS,
        angle * u.distance * cosine * cosine * RADIUS,
    );
}

// `sharpness` is 1 to filter edges over a pixel, and large for a point.
fn view_ray_at(pixel: vec2f, sharpness: f32) -> ViewRay {
    let plane = (pixel - u.origin) * u.unit_per_pixel;
    if VIEW == GLOBE {
        return globe_ray(plane, sharpness);
    }
    let point = unproject(plane);
    let vector = u.world_from_camera * point.xyz;
    let inside = saturate(point.w * sharpness + 0.5 + f32(PROJECTION == PERSPECTIVE));
    if VIEW == MAP {
        // Each point is seen from straight above.
        let footprint = -u.unit_per_pixel.x * u.unit_per_pixel.y / select(1.0, max(point.x, 0.02), PROJECTION == ORTHOGRAPHIC);
        return ViewRay(-vector, vector, 1.0, 0.0, 1.0, inside, footprint, 0.0, vec2f(0.0), 0.0, 0.0);
    }
    let angle = select(1.0, point.x, PROJECTION == PERSPECTIVE) / u.scale.y;
    let slant = slant_of(vector);
    let low = lowest_point(slant.nadir);
    let ground = saturate(0.5 - chord_above_horizon(slant.nadir) / angle * sharpness);
    let height = lowest_height(slant.nadir);
    let footprint = footprint_at(low, angle);
    let up = up_at(slant, low.ring);
    let height_per_pixel = angle * low.length * RADIUS;
    return ViewRay(vector, up, low.cosine, leg(low.cosine), ground, inside, footprint, angle, low.ring, height, height_per_pixel);
}
