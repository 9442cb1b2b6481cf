// The inverses of `scene::Projection::forward`. The sphere's x axis is the middle of the picture, y is right, z is up.

// The cubic through four rows, at `t` rows after the first.
fn cubic(rows: mat4x2f, t: f32) -> vec2f {
    let d = t - vec4f(0.0, 1.0, 2.0, 3.0);
    return rows * (d.yxxx * d.zzyy * d.wwwz * vec4f(-1.0 / 6.0, 0.5, -0.5, 1.0 / 6.0));
}

fn robinson_parallel(height: f32) -> vec2f {
    var rows = mat4x2f(ROBINSON_ROWS[0], ROBINSON_ROWS[1], ROBINSON_ROWS[2], ROBINSON_ROWS[3]);
    var first = 0.0;
    for (var row = 1; row <= 15; row++) {
        if height >= ROBINSON_ROWS[row + 1].y {
            rows = mat4x2f(rows[1], rows[2], rows[3], ROBINSON_ROWS[row + 3]);
            first += 1.0;
        }
    }
    var t = 1.5;
    for (var round = 0; round < 4; round++) {
        t += (height - cubic(rows, t).y) / (cubic(rows, t + 0.5).y - cubic(rows, t - 0.5).y);
    }
    return vec2f(radians(5.0) * (first + t), 0.8487 * cubic(rows, t).x);
}

// For a projection with straight parallels: the latitude at a height of at least 0, and that parallel's length
// per radian of longitude.
fn parallel_at(y: f32) -> vec2f {
    if PROJECTION == MERCATOR {
        return vec2f(2.0 * atan(exp(y)) - 0.5 * PI, 1.0);
    } else if PROJECTION == EQUAL_EARTH {
        const A = vec4f(1.340264, -0.081106, 0.000893, 0.003796);
        const M = 0.8660254;
        var theta = y / A.x;
        var slope = A.x;
        for (var round = 0; round < 4; round++) {
            let t2 = theta * theta;
            let terms = A * vec4f(1.0, t2, t2 * t2 * t2, t2 * t2 * t2 * t2);
            slope = dot(terms, vec4f(1.0, 3.0, 7.0, 9.0));
            theta -= (theta * dot(terms, vec4f(1.0)) - y) / slope;
        }
        let sine = sin(theta) / M;
        return vec2f(arcsine(sine), cos(theta) / (M * slope));
    } else if PROJECTION == ROBINSON {
        return robinson_parallel(y / 1.3523);
    } else if PROJECTION == MOLLWEIDE {
        let sin_theta = min(y / sqrt(2.0), 1.0);
        let cos_theta = leg(sin_theta) + 1e-9;
        let sine = 2.0 * (arcsine(sin_theta) + sin_theta * cos_theta) / PI;
        return vec2f(arcsine(sine), 2.0 * sqrt(2.0) / PI * cos_theta);
    }
    return vec2f(y, 1.0);
}

// The unit vector at a point of the plane and, in w, how many pixels inside the map's edge that point is.
fn unproject(plane: vec2f) -> vec4f {
    if PROJECTION == PERSPECTIVE {
        return vec4f(normalize(vec3f(1.0, plane)), 1.0);
    }
    if PROJECTION >= AZIMUTHAL {
        let radius = max(length(plane), 1e-9);
        let inside = min(radius, u.extent.x);
        let turn = select(vec2f(cos(inside), sin(inside)), vec2f(leg(inside), inside), PROJECTION == ORTHOGRAPHIC);
        return vec4f(turn.x, plane * (turn.y / radius), (u.extent.x - radius) * u.scale.x);
    }
    let y = min(abs(plane.y), u.extent.y);
    let parallel = parallel_at(y);
    var from_side = (PI * parallel.y - abs(plane.x)) * u.scale.x;
    if PROJECTION > MERCATOR {
        let slant = (parallel_at(abs(y - 1.0 / u.scale.y)).y - parallel.y) * PI * u.scale.x;
        from_side *= inverseSqrt(1.0 + slant * slant);
    }
    let longitude = clamp(plane.x / parallel.y, -PI, PI);
    let point = vec3f(cos(parallel.x) * vec2f(cos(longitude), sin(longitude)), sign(plane.y) * sin(parallel.x));
    return vec4f(point, min(from_side, (u.extent.y - abs(plane.y)) * u.scale.y));
}
