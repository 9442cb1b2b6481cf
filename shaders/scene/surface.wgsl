// The ground and the clouds. The real-time shaders and the path tracer share them.

const CLOUD_ALBEDO = 0.82;
// The slope at either end of the terrain map's range, and how much steeper it is drawn: mountains are far steeper
// than the map's 15 km texels can tell.
const STEEPEST = 0.1;
const RELIEF_GAIN = 5.0;
// The sea's mean square slope in a 6 m/s wind (Cox and Munk 1954).
const SEA_ROUGHNESS = 0.034;

// A place on the maps.
struct Spot {
    up: vec3f,
    east: vec3f,
    north: vec3f,
    uv: vec2f,
    // The change in `uv` for one radian east and one north.
    uv_per_radian: vec2f,
    // The base-2 logarithm of the pixel's width in radians.
    log_width: f32,
}

struct Ground {
    albedo: vec3f,
    // The normal's lean from the vertical.
    tilt: vec3f,
    water: f32,
    glow: vec3f,
}

fn spot_at(up: vec3f, footprint: f32) -> Spot {
    let on_earth = up * u.world_from_earth;
    let per_parallel = inverseSqrt(max(dot(on_earth.xy, on_earth.xy), 1e-4));
    let east = cross(u.world_from_earth[2], up) * per_parallel;
    let uv_per_radian = vec2f(per_parallel * (0.5 / PI), -1.0 / PI);
    return Spot(up, east, cross(up, east), map_uv(on_earth), uv_per_radian, 0.5 * rough_log2(footprint));
}

// Satellite maps are made for viewing: bright ground is paler than it is, and the sea is bluer than water is without
// the sky above it. This undoes both, leaves snow white, and adds the sheen of skylight that every surface has.
fn reflectance(shown: vec3f) -> vec3f {
    let blue = max(min(shown.b, mix(shown.b, shown.g, 0.72)) - 0.12 * max(shown.r - shown.b, 0.0), 0.0);
    return vec3f(shown.rg, blue) * (1.0 / (0.62 + 1.6 * brightest(shown) - 1.02 * shown.b)) + 0.002;
}

fn ground_at(spot: Spot) -> Ground {
    if VIEW == SKY {
        return Ground(MEADOW, vec3f(0.0), 0.0, vec3f(0.0));
    }
    var ground: Ground;
    ground.albedo = linear_from_srgb(day_at(spot.uv, spot.log_width));
    if NATURAL {
        ground.albedo = reflectance(ground.albedo);
    }
    if GLINT | RELIEF {
        let terrain = terrain_at(spot.uv, spot.log_width);
        let slope = (terrain.xy - 128.0 / 255.0) * (2.0 * STEEPEST * RELIEF_GAIN * (1.0 - terrain.z));
        ground.tilt = -(spot.east * slope.x + spot.north * slope.y);
        ground.water = terrain.z;
    }
    if LIGHTS {
        // Lamps come on between a Sun 1° above the horizon and 6° below. A grey map gets sodium's orange, which
        // whitens in the bright cores of cities.
        let dusk = saturate(0.2 - 8.0 * dot(spot.up, u.to_sun));
        let night = night_at(spot.uv, spot.log_width);
        let tinted = night.r * mix(vec3f(1.1, 0.8, 0.46), vec3f(1.0, 0.88, 0.68), night.r);
        let shown = mix(night, tinted, u.night_map_is_grey);
        ground.glow = shown * shown * dusk * dusk;
    }
    return ground;
}

// The share of the sky that clouds cover, a small offset in radians from the spot.
fn cloud_cover(spot: Spot, offset: vec3f) -> f32 {
    let uv = spot.uv + vec2f(dot(offset, spot.east), dot(offset, spot.north)) * spot.uv_per_radian;
    return clouds_at(uv, spot.log_width);
}

// The share of the Sun that the Moon leaves, at the point of WGS 84 that has this normal.
fn eclipse_at(up: vec3f, height: f32) -> f32 {
    if !ECLIPSE {
        return 1.0;
    }
    const E2 = 0.00669438;
    let axis = u.world_from_earth[2];
    let z = dot(up, axis);
    let point = vec4f((up - E2 * z * axis) * 6378.137 * inverseSqrt(1.0 - E2 * z * z) + up * height, 0.0);
    return sunlight_past(u.sun_km - point, u.moon_km - point, select(0.0, LIMB_DARKENING, NATURAL));
}

// Lambert's law with a floor and an exponent, for light that is already scaled by the cosine.
fn lambert(light: vec3f) -> vec3f {
    let floored = max(u.ambient, light);
    if SHAPED {
        return select(pow(floored, vec3f(u.power)), vec3f(0.0), floored <= vec3f(0.0)) * u.light_color;
    }
    return floored * u.light_color;
}

// The Sun in a rough sea: facets with Gaussian slopes, and Schlick's fit to Fresnel's reflectance of water.
fn glint(up: vec3f, to_eye: vec3f) -> f32 {
    let sum = to_eye + u.to_sun;
    let sum2 = dot(sum, sum);
    let secant2 = min(sum2 / max(square(dot(sum, up)), 1e-6), 5.0);
    // exp(-x) as (1 - x / 16)^16.
    let bell = square(square(square(square(max(1.0 + (1.0 - secant2) * (1.0 / 16.0 / SEA_ROUGHNESS), 0.0)))));
    let facets = bell * secant2 * secant2 * (1.0 / SEA_ROUGHNESS);
    let grazing = 1.0 - 0.5 * sqrt(sum2);
    let fresnel = 0.02 + 0.98 * grazing * square(grazing * grazing);
    // Waves hide each other from a low Sun and a low eye.
    return fresnel * facets * saturate(dot(up, u.to_sun) * 8.0) / (4.0 * (max(dot(up, to_eye), 0.0) + 0.25));
}

// The ground's radiance from its lamps and from a direct beam of this strength.
fn sunlit_ground(ground: Ground, up: vec3f, to_eye: vec3f, beam: vec3f) -> vec3f {
    var cosine = dot(up, u.to_sun);
    if RELIEF {
        cosine += dot(ground.tilt, u.to_sun) * saturate(cosine * 10.0);
    }
    var radiance = ground.albedo * lambert(beam * max(cosine, 0.0));
    if GLINT {
        radiance += ground.water * glint(up, to_eye) * beam * u.light_color;
    }
    if LIGHTS {
        radiance += ground.glow;
    }
    return radiance;
}
