// Light along a ray through the air, from the tables.

// The share of light from space that reaches the ray's start along it.
fn transmittance(ray: Ray) -> vec3f {
    let cosine = dot(ray.up, ray.direction);
    let size = vec2f(textureDimensions(depth_table));
    let at = depth_coordinates(u.air, ray.height, cosine);
    let uv = vec2f(texel_position(at.x, size.x), texel_position(at.y, size.y)) / size;
    return exp(-textureSampleLevel(depth_table, table_sampler, uv, 0.0).rgb);
}

// The share of the Sun's disc that is above the horizon of a floor so far below.
fn risen(cos_sun: f32, height: f32) -> f32 {
    return saturate((cos_sun - horizon_cosine(max(height, 0.0))) / 0.008 + 0.5);
}

fn beam_at(up: vec3f, height: f32, to_sun: vec3f) -> vec3f {
    return transmittance(Ray(up, height, to_sun)) * risen(dot(up, to_sun), height);
}

fn skylight_at(height: f32, cos_sun: f32, over: u32) -> Skylight {
    let size = vec2f(textureDimensions(skylight_table));
    let share = max(height - floor_height(over), 0.0) / (u.air.top - floor_height(over));
    let row = f32(6u * over) * SKYLIGHT_ROWS + texel_position(sqrt(share), SKYLIGHT_ROWS);
    let uv = vec2f(texel_position(sun_coordinate(cos_sun), size.x), row) / size;
    let slice = vec2f(0.0, SKYLIGHT_ROWS / size.y);
    let envelope = twilight_envelope(cos_sun);
    return Skylight(
        textureSampleLevel(skylight_table, table_sampler, uv, 0.0).rgb * envelope,
        textureSampleLevel(skylight_table, table_sampler, uv + slice, 0.0).rgb * envelope,
        textureSampleLevel(skylight_table, table_sampler, uv + 2.0 * slice, 0.0).rgb * envelope,
        textureSampleLevel(skylight_table, table_sampler, uv + 3.0 * slice, 0.0).rgb * envelope,
        textureSampleLevel(skylight_table, table_sampler, uv + 4.0 * slice, 0.0).rgb * envelope,
        textureSampleLevel(skylight_table, table_sampler, uv + 5.0 * slice, 0.0).rgb * envelope,
    );
}

const UP = vec3f(0.0, 0.0, 1.0);

// A line of sight with a place to divide it and an end, and the light that it meets.
struct Path {
    ray: Ray,
    turn: f32,
    end: f32,
    to_sun: vec3f,
    over: u32,
}

struct Haze {
    // What the air adds to the ray, in all and before `turn`.
    light: vec3f,
    light_before_turn: vec3f,
    through: vec3f,
}

// The light that is scattered into a ray in each kilometre at one point: from the Sun's beam, and from the skylight.
fn source_from_beam(at: Ray, to_sun: vec3f, medium: Medium) -> vec3f {
    return scattering_at(medium, dot(at.direction, to_sun)) / 4.0 * beam_at(at.up, at.height, to_sun);
}

fn source_from_sky(at: Ray, to_sun: vec3f, over: u32, medium: Medium) -> vec3f {
    let cos_sun = dot(at.up, to_sun);
    let z = dot(at.up, at.direction);
    let x = clamp((dot(at.direction, to_sun) - z * cos_sun) / max(leg(cos_sun), 1e-3), -leg(z), leg(z));
    return scatter_skylight(medium, skylight_at(at.height, cos_sun, over), x, z);
}

fn source_at(at: Ray, to_sun: vec3f, over: u32, medium: Medium) -> vec3f {
    let is_shaded = over == OVER_CLOUD && dot(at.up, to_sun) < horizon_cosine(max(at.height - CLOUD_HEIGHT, 0.0));
    return source_from_beam(at, to_sun, medium) * f32(!is_shaded) + source_from_sky(at, to_sun, over, medium);
}

fn past_step(haze: Haze, source: vec3f, extinction: vec3f, length: f32) -> Haze {
    let depth = extinction * length;
    let passed = exp(-depth);
    // The mean of exp(-σ t) over the step, by its series where 1 - exp would lose every digit.
    let mean = select((1.0 - passed) / max(depth, vec3f(1e-9)), 1.0 - 0.5 * depth, depth < vec3f(0.01));
    return Haze(haze.light + haze.through * source * mean * length, haze.light_before_turn, haze.through * passed);
}

// Integrates along a path, in `count` steps to its turn and as many from there to its end.
fn march(path: Path, count: u32) -> Haze {
    var haze = Haze(vec3f(0.0), vec3f(0.0), vec3f(1.0));
    for (var index = 0u; index < 2u * count; index++) {
        let step = step_through(path.ray, path.turn, path.end, index, count);
        let at = advance(path.ray, step.x);
        let medium = medium_at(u.air, at.height);
        let extinction = medium.extinction - mie_peak(dot(at.up, at.direction)) * medium.mie;
        haze = past_step(haze, source_at(at, path.to_sun, path.over, medium), extinction, step.y);
        haze.light_before_turn = select(haze.light_before_turn, haze.light, index < count);
    }
    return haze;
}

// From the top of the air to a point `low` on the line of sight, which is on the ground or nearest to it.
// Light off the ground is left to the pixel, which knows the ground's colour.
fn path_from_space(low: Ray, is_ground: bool, to_sun: vec3f) -> Path {
    let back = Ray(low.up, low.height, -low.direction);
    let length = max(crossings(back, u.air.top).y, 0.0);
    let top = advance(back, length);
    let ray = Ray(top.up, top.height, low.direction);
    if is_ground {
        return Path(ray, length - crossings(back, CLOUD_HEIGHT).y, length, to_sun, OVER_BLACK);
    }
    return Path(ray, length, 2.0 * length, to_sun, OVER_BLACK);
}

// The haze table is made for each frame. The globe and a map are symmetric about the plane of the Sun, so two numbers tell their
// lines of sight apart. The columns are in two bands, so that ground and sky never blend:
//
//   View    Left band                         Right band                  Rows
//   globe   tan(half the ground's view angle) √height of a passing ray    the Sun's cosine, over its range in that ring
//   map     one column                                                    the Sun's cosine
const BAND = HAZE_SIZE.x / 2.0;

// The least and greatest `dusk_warp` of the Sun's cosine, round a ring of the globe, given as in `ViewRay`.
fn ring_range(ring: vec2f) -> vec2f {
    let middle = ring.x * u.phase.x;
    let reach = max(ring.y * u.phase.y, 1e-4);
    return vec2f(dusk_warp(middle - reach), dusk_warp(middle + reach));
}
