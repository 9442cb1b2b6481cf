// Rays about the Earth. Lengths are in kilometres.

const PI = 3.14159265;

// The start is a direction and a height, because f32 holds a position near the ground only to half a metre.
struct Ray {
    up: vec3f,
    height: f32,
    direction: vec3f,
}

fn square(x: f32) -> f32 {
    return x * x;
}

// The other leg of a right triangle whose hypotenuse is 1.
fn leg(x: f32) -> f32 {
    return sqrt(max((1.0 - x) * (1.0 + x), 0.0));
}

// How far the ray's start is past its point nearest to the Earth's centre.
fn rise(ray: Ray) -> f32 {
    return (RADIUS + ray.height) * dot(ray.up, ray.direction);
}

fn height_at(ray: Ray, t: f32) -> f32 {
    let excess = ray.height * (2.0 * RADIUS + ray.height) + t * (2.0 * rise(ray) + t); // r² - R²
    return excess / (sqrt(max(RADIUS * RADIUS + excess, 0.0)) + RADIUS);
}

fn advance(ray: Ray, t: f32) -> Ray {
    let up = normalize(ray.up * (RADIUS + ray.height) + ray.direction * t);
    return Ray(up, max(height_at(ray, t), 0.0), ray.direction);
}

// The distances to where the ray's line enters and leaves the shell at a height. Both are -1 if it passes above.
fn crossings(ray: Ray, height: f32) -> vec2f {
    let half_chord2 = square(rise(ray)) + (height - ray.height) * (2.0 * RADIUS + height + ray.height);
    return select(vec2f(-1.0), vec2f(-1.0, 1.0) * sqrt(max(half_chord2, 0.0)) - rise(ray), half_chord2 >= 0.0);
}

fn hits_ground(ray: Ray) -> bool {
    return rise(ray) < 0.0 && crossings(ray, 0.0).y >= 0.0;
}

// The cosine of the horizon's zenith angle from a height.
fn horizon_cosine(height: f32) -> f32 {
    return -sqrt(height * (2.0 * RADIUS + height)) / (RADIUS + height);
}

// A unit vector in the x-z plane with this cosine from z.
fn leaning(cosine: f32) -> vec3f {
    return vec3f(leg(cosine), 0.0, cosine);
}

// The direction at this cosine from an axis, and this share of a turn about it.
fn around(axis: vec3f, cosine: f32, turns: f32) -> vec3f {
    let side = normalize(cross(axis, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(axis.x) > 0.7)));
    let turn = 2.0 * PI * turns;
    return normalize(axis * cosine + (side * cos(turn) + cross(axis, side) * sin(turn)) * leg(cosine));
}

// Two arctangents of y / x, in half turns, within 2e-6 radians. Drivers' own are slower, some are less exact,
// and Metal's is undefined where y is 0.
fn half_turns(y: vec2f, x: vec2f) -> vec2f {
    let t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), vec2f(1e-20));
    let t2 = t * t;
    let t4 = t2 * t2;
    let series = 0.9999757 - 0.3325857 * t2 + t4 * (0.1932969 - 0.1157903 * t2 + t4 * (0.05193274 - 0.01143122 * t2));
    let octant = t * (1.0 / PI) * series;
    let quadrant = select(octant, 0.5 - octant, abs(y) > abs(x));
    let half = select(quadrant, 1.0 - quadrant, x < vec2f(0.0));
    return select(half, -half, y < vec2f(0.0));
}

fn arcsine(sine: f32) -> f32 {
    return PI * half_turns(vec2f(sine), vec2f(leg(sine))).x;
}

// Where a unit vector lies on an equirectangular map.
fn map_uv(point: vec3f) -> vec2f {
    return 0.5 + half_turns(point.yz, vec2f(point.x, length(point.xy))) * vec2f(0.5, -1.0);
}

// Within 0.05 of `log2`, from the number's exponent and mantissa.
fn rough_log2(x: f32) -> f32 {
    return f32(bitcast<i32>(x)) * (1.0 / 8388608.0) - 126.957;
}
