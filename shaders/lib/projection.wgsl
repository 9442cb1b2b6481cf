// The inverses of `scene::Projection::forward`. The sphere's x axis is the middle of the picture, y is right, z is up.

const EQUIRECTANGULAR = 0u;
const MERCATOR = 1u;
const EQUAL_EARTH = 2u;
const ROBINSON = 3u;
const MOLLWEIDE = 4u;
const AZIMUTHAL = 5u;
const ORTHOGRAPHIC = 6u;
const PERSPECTIVE = 7u;
const FISHEYE = 8u;

// Robinson's table in x and y.
alias Parallels = array<vec4f, 19>;

// The cubic through four rows, at `t` rows after the first.
fn cubic(rows: mat4x2f, t: f32) -> vec2f {
    let d = t - vec4f(0.0, 1.0, 2.0, 3.0);
    return rows * (d.yxxx * d.zzyy * d.wwwz * vec4f(-1.0 / 6.0, 0.5, -0.5, 1.0 / 6.0));
}

fn robinson_parallel(table: Parallels, height: f32) -> vec2f {
    var rows = mat4x2f(table[0].xy, table[1].xy, table[2].xy, table[3].xy);
    var first = 0.0;
    for (var row = 1; row <= 15; row++) {
        if height >= table[row + 1].y {
            rows = mat4x2f(rows[1], rows[2], rows[3], table[row + 3].xy);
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
fn parallel_at(projection: u32, y: f32, table: Parallels) -> vec2f {
    if projection == MERCATOR {
        return vec2f(2.0 * atan(exp(y)) - 0.5 * PI, 1.0);
    } else if projection == EQUAL_EARTH {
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
        return vec2f(atan2(sine, leg(sine) + 1e-9), cos(theta) / (M * slope));
    } else if projection == ROBINSON {
        return robinson_parallel(table, y / 1.3523);
    } else if projection == MOLLWEIDE {
        let sin_theta = min(y / sqrt(2.0), 1.0);
        let cos_theta = leg(sin_theta) + 1e-9;
        let sine = 2.0 * (atan2(sin_theta, cos_theta) + sin_theta * cos_theta) / PI;
        return vec2f(atan2(sine, leg(sine) + 1e-9), 2.0 * sqrt(2.0) / PI * cos_theta);
    }
    return vec2f(y, 1.0);
}

// The unit vector at a point of the plane and, in w, how many pixels inside the map's edge that point is.
fn unproject(projection: u32, plane: vec2f, extent: vec2f, scale: vec2f, table: Parallels) -> vec4f {
    if projection == PERSPECTIVE {
        return vec4f(normalize(vec3f(1.0, plane)), 1.0);
    }
    if projection >= AZIMUTHAL {
        let radius = max(length(plane), 1e-9);
        let inside = min(radius, extent.x);
        let turn = select(vec2f(cos(inside), sin(inside)), vec2f(leg(inside), inside), projection == ORTHOGRAPHIC);
        return vec4f(turn.x, plane * (turn.y / radius), (extent.x - radius) * scale.x);
    }
    let y = min(abs(plane.y), extent.y);
    let parallel = parallel_at(projection, y, table);
    var from_side = (PI * parallel.y - abs(plane.x)) * scale.x;
    if projection > MERCATOR {
        let slant = (parallel_at(projection, abs(y - 1.0 / scale.y), table).y - parallel.y) * PI * scale.x;
        from_side *= inverseSqrt(1.0 + slant * slant);
    }
    let longitude = clamp(plane.x / parallel.y, -PI, PI);
    let point = vec3f(cos(parallel.x) * vec2f(cos(longitude), sin(longitude)), sign(plane.y) * sin(parallel.x));
    return vec4f(point, min(from_side, (extent.y - abs(plane.y)) * scale.y));
}
