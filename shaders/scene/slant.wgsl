// The sky view's lines of sight, from any height: where they meet the ground and the clouds, and their place in the
// sky table. Lengths are in Earth radii. Each formula keeps its digits from 20 m to 100,000 km.

// A direction from the eye.
struct Slant {
    // The level unit vector beneath it, and the sine and cosine of its angle from the nadir.
    outward: vec3f,
    nadir: vec2f,
}

fn slant_of(direction: vec3f) -> Slant {
    let level = cross(cross(u.zenith, direction), u.zenith) + 1e-9 * u.sunward;
    let sine = length(level);
    return Slant(level / sine, vec2f(sine, -dot(direction, u.zenith)));
}

fn direction_of(slant: Slant) -> vec3f {
    return slant.outward * slant.nadir.x - u.zenith * slant.nadir.y;
}

// The same, raised by the angle that has this sine and cosine.
fn raised(nadir: vec2f, by: vec2f) -> vec2f {
    return vec2f(nadir.x * by.y + nadir.y * by.x, nadir.y * by.y - nadir.x * by.x);
}

// The sine of the angle above the horizon.
fn sine_above_horizon(nadir: vec2f) -> f32 {
    return nadir.x * u.horizon.y - nadir.y * u.horizon.x;
}

// The chord of that angle, which goes on growing past a right angle.
fn chord_above_horizon(nadir: vec2f) -> f32 {
    return distance(nadir, u.horizon) * select(-1.0, 1.0, sine_above_horizon(nadir) > 0.0);
}

// The square of half the line's chord through the Earth. It is negative if the line misses.
fn half_chord2(nadir: vec2f) -> f32 {
    return -square(u.distance) * sine_above_horizon(nadir) * (nadir.x * u.horizon.y + nadir.y * u.horizon.x);
}

// Where a line of sight crosses a shell.
struct Meeting {
    // The cosine and sine of the angle from the eye at the Earth's centre.
    ring: vec2f,
    // The cosine of the line's angle from the vertical there, which is 0 if it only comes nearest.
    cosine: f32,
    length: f32,
}

// `side` is 1 for the way in and -1 for the way out.
fn meeting(nadir: vec2f, height_km: f32, side: f32) -> Meeting {
    let height = height_km / RADIUS;
    let half_chord = side * sqrt(max(half_chord2(nadir) + height * (2.0 + height), 0.0));
    let at = normalize(vec2f(u.distance * nadir.x, half_chord));
    let ring = vec2f(at.y * nadir.y + at.x * nadir.x, at.x * nadir.y - at.y * nadir.x);
    return Meeting(ring, abs(at.y), u.distance * nadir.y - half_chord);
}

fn up_at(slant: Slant, ring: vec2f) -> vec3f {
    return u.zenith * ring.x + slant.outward * ring.y;
}

// A pixel's area there, in square radians of the shell.
fn footprint_at(there: Meeting, angle: f32) -> f32 {
    return square(angle * there.length) / max(there.cosine, 0.01) + 1e-20;
}

// Where the line meets the ground or else comes nearest to it, which for a rising line is at the eye.
fn lowest_point(nadir: vec2f) -> Meeting {
    var low = meeting(nadir, 0.0, 1.0);
    let rises = nadir.y <= 0.0;
    return Meeting(select(low.ring, vec2f(1.0, 0.0), rises), select(low.cosine, 0.0, rises), select(low.length, 0.0, rises));
}

// That point's height in kilometres, or how far below the ground the line would pass.
fn lowest_height(nadir: vec2f) -> f32 {
    return select(-RADIUS * half_chord2(nadir) / (1.0 + u.distance * nadir.x), u.eye_height, nadir.y <= 0.0);
}

// Clouds thin out round the eye, so that it rises through them with no jump.
fn clearing(length_km: f32) -> f32 {
    return smoothstep(0.0, 4.0, length_km);
}

// The sky table has these layers, one below the other. Each holds the air's light or its transmittance, from the eye
// to where a line of sight enters the clouds' shell, to where it leaves the shell or meets the ground, or to its end.
const LIGHT_TO_END = 0;
const THROUGH_TO_EXIT = 1;
const LIGHT_TO_EXIT = 2;
const LIGHT_TO_ENTRY = 3;
const THROUGH_TO_ENTRY = 4;
// Columns are in two bands, below the horizon and above it, and crowd towards it.
const SKY_BAND = SKY_SIZE.x / 2.0;

// From high up, the air is a sliver of `u.limb_angle`, and gets half of the upper band.
fn limb_warp(chord: f32) -> f32 {
    return chord / (chord + u.limb_angle);
}

fn zenith_warp() -> f32 {
    return limb_warp(distance(vec2f(0.0, -1.0), u.horizon));
}

// From 0 at the horizon to 1 at the nadir or the zenith.
fn sky_column(nadir: vec2f, is_ground: bool) -> f32 {
    let half_tangent = u.distance * nadir.x / (1.0 + sqrt(max(half_chord2(nadir), 0.0)));
    return sqrt(saturate(select(limb_warp(distance(nadir, u.horizon)) / zenith_warp(), 1.0 - half_tangent, is_ground)));
}

fn column_nadir(column: f32, is_ground: bool) -> vec2f {
    let half_tangent = 1.0 - column * column;
    let secant2 = 1.0 + half_tangent * half_tangent;
    let cos_view = column * column * (1.0 + half_tangent) / secant2;
    let height = u.eye_height / RADIUS;
    let down = vec2f(2.0 * half_tangent / secant2, sqrt(height * (2.0 + height) + cos_view * cos_view)) / u.distance;

    let warp = column * column * zenith_warp();
    let half_chord = 0.5 * u.limb_angle * warp / (1.0 - warp);
    let up = raised(u.horizon, vec2f(2.0 * half_chord * leg(half_chord), 1.0 - 2.0 * half_chord * half_chord));
    return select(vec2f(max(up.x, 0.0), up.y), down, is_ground);
}

// Rows go once round the eye, with the Sun in the middle, and crowd where a ring crosses from day to night.
// These are the mean and the swing of the Sun's cosine round the ring, and the range of its `dusk_warp`.
fn sun_round(ring: vec2f) -> vec4f {
    let middle = ring.x * u.phase.x;
    let swing = max(ring.y * u.phase.y, 0.02);
    return vec4f(middle, swing, dusk_warp(middle - swing), dusk_warp(middle + swing));
}

fn sky_row(outward: vec3f, ring: vec2f) -> f32 {
    let sun = sun_round(ring);
    let share = saturate((dusk_warp(sun.x + sun.y * dot(outward, u.sunward)) - sun.z) / (sun.w - sun.z));
    let side = select(-1.0, 1.0, dot(outward, cross(u.zenith, u.sunward)) > 0.0);
    return 0.5 + side * half_turns(vec2f(sqrt(1.0 - share)), vec2f(sqrt(share))).x;
}

fn row_outward(row: f32, ring: vec2f) -> vec3f {
    let sun = sun_round(ring);
    let cosine = clamp((dusk_unwarp(mix(sun.z, sun.w, square(sin(PI * row)))) - sun.x) / sun.y, -1.0, 1.0);
    return u.sunward * cosine + cross(u.zenith, u.sunward) * (leg(cosine) * sign(row - 0.5));
}
