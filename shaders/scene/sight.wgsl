// What a pixel looks at.

struct Sight {
    // Away from the eye.
    direction: vec3f,
    // The ground's unit normal where the pixel meets it, or passes nearest to it.
    normal: vec3f,
    cos_view: f32,
    // The share of the pixel that the ground covers, and the share inside the projection's edge.
    ground: f32,
    inside: f32,
    // The pixel's width in radians of ground, and in radians of the camera's view.
    footprint: f32,
    angle: f32,
    // For the globe: the point of the line of sight nearest to the Earth's centre, in Earth radii, and how much
    // further out that is one pixel away.
    nearest: vec3f,
    nearest_per_pixel: f32,
}

// A line of sight at angle θ from the Earth's centre passes it at D sin θ. Working from that point, and not from the
// eye, leaves no large terms to cancel, so the limb is clean at any distance.
fn globe_sight(plane: vec2f, pixels: f32) -> Sight {
    let radius = max(length(plane), 1e-9);
    let outward = u.world_from_camera * vec3f(0.0, plane / radius);
    let to_eye = u.world_from_camera[0];
    let tan_limb = inverseSqrt(u.distance * u.distance - 1.0);
    let cosine = inverseSqrt(1.0 + square(radius * tan_limb));
    let sine = radius * tan_limb * cosine;
    let direction = outward * sine - to_eye * cosine;
    let across = outward * cosine + to_eye * sine;

    // A pixel on the limb is shaded at the middle of its part of the ground.
    let inner = saturate(min(radius, 0.5 * (radius + 1.0 - 0.5 / pixels)));
    let cos_view = leg(inner) * cosine;
    let normal = across * (inner * tan_limb * u.distance * cosine) - direction * cos_view;
    let angle = tan_limb / u.scale.x * cosine;
    // The geometric mean of the footprint's two sides.
    let footprint = angle * (u.distance * cosine - cos_view) * sqrt(cosine / max(cos_view, 0.02));
    let ground = saturate((1.0 - radius) * pixels + 0.5);
    let nearest = across * (u.distance * sine);
    return Sight(direction, normalize(normal), cos_view, ground, 1.0, footprint, angle, nearest, angle * u.distance * cosine * cosine);
}

// `sharpness` is 1 to filter edges over a pixel, and large for a point.
fn sight_at(pixel: vec2f, sharpness: f32) -> Sight {
    let plane = (pixel - u.origin) / u.scale * vec2f(1.0, -1.0);
    if VIEW == GLOBE {
        return globe_sight(plane, u.scale.x * sharpness);
    }
    let point = unproject(PROJECTION, plane, u.extent, u.scale, u.robinson);
    let vector = u.world_from_camera * point.xyz;
    let inside = saturate(point.w * sharpness + 0.5 + f32(PROJECTION == PERSPECTIVE));
    if VIEW == MAP {
        // Each point is seen from straight above.
        return Sight(-vector, vector, 1.0, 1.0, inside, inverseSqrt(u.scale.x * u.scale.y), 0.0, vec3f(0.0), 0.0);
    }
    let angle = select(1.0, point.x, PROJECTION == PERSPECTIVE) / u.scale.y;
    let cos_view = -dot(vector, u.zenith);
    let ground = saturate((cos_view + horizon_cosine(EYE_HEIGHT)) / angle * sharpness + 0.5);
    return Sight(vector, u.zenith, max(cos_view, 0.0), ground, inside, 0.0, angle, vec3f(0.0), 0.0);
}
