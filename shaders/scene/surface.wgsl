// The ground. The real-time shaders and the path tracer share it.

// The slope at either end of the terrain map's range, and how much steeper it is drawn: mountains are far steeper
// than the map's 15 km texels can tell.
const STEEPEST = 0.1;
const RELIEF_GAIN = 5.0;
// The sea's mean square slope in a 6 m/s wind (Cox and Munk 1954).
const SEA_ROUGHNESS = 0.034;
// For each unit of `backscatter`: the share of its albedo that land adds, and the albedo of steep waves, foam and
// spray. Both are fitted to photographs from DSCOVR EPIC.
const LAND_BACKSCATTER = 1.4;
const SEA_BACKSCATTER = 0.075;

// A place on the maps.
struct Spot {
    up: vec3f,
    // The same, Earth-fixed.
    point: vec3f,
    east: vec3f,
    north: vec3f,
    uv: vec2f,
    // The change in `uv` for one radian east and one north.
    uv_per_radian: vec2f,
    // The pixel's width in radians, and its base-2 logarithm.
    width: f32,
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
    return Spot(up, on_earth, east, cross(up, east), map_uv(on_earth), uv_per_radian, sqrt(footprint), 0.5 * rough_log2(footprint));
}

// Satellite maps are made for viewing: bright ground is paler than it is, and the sea is bluer than water is without
// the sky above it. This undoes both, leaves snow white, and adds the sheen of skylight that every surface has.
fn reflectance(shown: vec3f) -> vec3f {
    let blue = max(min(shown.b, mix(shown.b, shown.g, 0.72)) - 0.12 * max(shown.r - shown.b, 0.0), 0.0);
    return vec3f(shown.rg, blue) * (1.0 / (0.62 + 1.6 * brightest(shown) - 1.02 * shown.b)) + 0.002;
}

// The two parts of a pixel of the day map, in sRGB, and the water's share.
struct Shore {
    land: vec3f,
    sea: vec3f,
    water: f32,
}

// The built-in map's water is all of one blue, which draws a sharper coast than the terrain map does.
fn shore_in(color: vec3f, grain: Grain) -> Shore {
    const DEEP_SEA = vec3f(0.027, 0.1, 0.21);
    let blueness = color.b - color.r;
    let is_dark = saturate(2.0 - 5.0 * color.r);
    let water = saturate(14.0 * blueness - 0.4) * is_dark;
    if !(MAGNIFIED & NATURAL) {
        return Shore(color, color, water);
    }
    // Texels that are part land and part sea are parted along a ragged line.
    let inland = vec3f(max(color.r, 0.9 * color.g), 1.1 * color.g, 0.45 * color.g);
    let land = mix(color, inland, u.magnification * saturate(9.0 * blueness + 0.6) * is_dark);
    return Shore(
        land * (1.0 + 0.5 * grain.ground * (1.0 - color.b)),
        mix(color, DEEP_SEA, u.magnification * saturate(2.2 - 12.0 * blueness)),
        mix(water, saturate(35.0 * blueness - 1.5 + 4.5 * grain.ground) * is_dark, u.magnification),
    );
}

fn ground_at(spot: Spot) -> Ground {
    var ground: Ground;
    let grain = grain_at(spot.point, spot.log_width);
    var terrain = vec4f(0.0);
    if GLINT | RELIEF | (SEASONS & !BUILT_IN_GROUND) {
        terrain = terrain_at(spot.uv, spot.log_width);
    }
    let slope = (terrain.xy - 128.0 / 255.0) * (2.0 * STEEPEST * RELIEF_GAIN * (1.0 - terrain.z) * f32(RELIEF));
    // Close up, steep country is rugged.
    let ruggedness = min(0.2 * (1.0 - terrain.z) + 14.0 * length(slope), 1.6) * f32(MAGNIFIED);
    let rugged = slope + ruggedness * vec2f(0.5 * grain.ground, 0.3 * grain.cloud);
    ground.tilt = -(spot.east * rugged.x + spot.north * rugged.y);

    let color = day_at(spot.uv, spot.log_width);
    var shore = Shore(color, color, terrain.z);
    if BUILT_IN_GROUND & (NATURAL | SEASONS) {
        shore = shore_in(color, grain);
    }
    ground.water = shore.water;
    if SEASONS {
        let season = season_at(spot);
        var ice = ice_in(season, grain.ground);
        if BUILT_IN_GROUND {
            shore.land = land_in(season, shore.land, grain.ground * (0.8 + 0.4 * ruggedness));
        } else {
            // Another map has snow and plants of its own, and gets ice only where its water is dark.
            ice.a *= saturate(3.0 - 6.0 * color.r);
        }
        shore.sea = mix(shore.sea, ice.rgb, ice.a);
        ground.water *= 1.0 - ice.a;
    }
    ground.albedo = linear_from_srgb(mix(shore.land, shore.sea, shore.water));
    if NATURAL {
        ground.albedo = reflectance(ground.albedo);
    }
    if (VIEW == SKY) & MAGNIFIED {
        // Underfoot, land is mottled and the sea has waves.
        let near = grain_tile(grain_place(spot.point), 5000.0, spot.log_width - 1.0);
        ground.albedo *= 1.0 + 0.9 * near.g * (1.0 - 0.8 * saturate(ground.albedo.b));
        ground.water *= max(1.0 + 2.2 * near.r, 0.0);
    }
    if LIGHTS {
        // Lamps come on between a Sun 1° above the horizon and 6° below. A grey map gets sodium's orange, which
        // whitens in the bright cores of cities.
        let dusk = saturate(0.2 - 8.0 * dot(spot.up, u.to_sun));
        let night = min(night_at(spot.uv, spot.log_width) * grain.lamps, vec3f(1.2));
        let tinted = night.r * mix(vec3f(1.1, 0.8, 0.46), vec3f(1.0, 0.88, 0.68), night.r);
        let shown = mix(night, tinted, u.night_map_is_grey);
        // The built-in map is stored dim, to leave room for the cores of cities.
        ground.glow = shown * shown * (dusk * dusk * select(1.0, 1.7, BUILT_IN_LIGHTS) * select(1.0, u.lamp_gain, VIEW == SKY));
    }
    return ground;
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

// The least light that a level surface gets: the ambient floor, and the Moon's.
fn night_light(up: vec3f) -> vec3f {
    if !NATURAL {
        return u.ambient;
    }
    return u.ambient + vec3f(0.72, 0.95, 1.35) * max(dot(up, u.moonlight), 0.0);
}

// Lambert's law with a floor and an exponent, for light that is already scaled by the cosine.
fn lambert(light: vec3f, least: vec3f) -> vec3f {
    let floored = max(least, light);
    if SHAPED {
        return select(pow(floored, vec3f(u.power)), vec3f(0.0), floored <= vec3f(0.0)) * u.light_color;
    }
    return floored * u.light_color;
}

// A light in a rough sea: facets with Gaussian slopes, and Schlick's fit to Fresnel's reflectance of water.
fn glint(up: vec3f, to_eye: vec3f, to_light: vec3f) -> f32 {
    let sum = to_eye + to_light;
    let sum2 = dot(sum, sum);
    let secant2 = min(sum2 / max(square(dot(sum, up)), 1e-6), 5.0);
    // exp(-x) as (1 - x / 16)^16.
    let bell = square(square(square(square(max(1.0 + (1.0 - secant2) * (1.0 / 16.0 / SEA_ROUGHNESS), 0.0)))));
    let facets = bell * secant2 * secant2 * (1.0 / SEA_ROUGHNESS);
    let grazing = 1.0 - 0.5 * sqrt(sum2);
    let fresnel = 0.02 + 0.98 * grazing * square(grazing * grazing);
    // Waves hide each other from a low Sun and a low eye.
    return fresnel * facets * saturate(dot(up, to_light) * 8.0) / (4.0 * (max(dot(up, to_eye), 0.0) + 0.25));
}

// The share of the sky that the sea mirrors, by Schlick's fit, and the sine of the elevation that it mirrors. The waves
// that show lean towards a low eye. From space the air hides this, so only the sky view has it.
fn sheen(cos_view: f32) -> vec2f {
    let facing = 0.14 + 0.86 * cos_view;
    return vec2f(0.02 + 0.98 * (1.0 - facing) * square(square(1.0 - facing)), min(facing + 0.14 * (1.0 - facing), 1.0));
}

// How much a rough surface turns towards an eye that has the Sun behind it, in the manner of Oren and Nayar (1994).
// It is why the limb of a full Earth is paler than its air alone would make it.
fn backscatter(up: vec3f, to_eye: vec3f) -> f32 {
    let cos_sun = max(dot(up, u.to_sun), 0.0);
    let cos_view = dot(up, to_eye);
    return square(max(dot(to_eye, u.to_sun) - cos_sun * cos_view, 0.0)) * cos_sun / max(max(cos_sun, cos_view), 0.1);
}

// The ground's radiance from its lamps and from a direct beam of this strength.
fn sunlit_ground(ground: Ground, up: vec3f, to_eye: vec3f, beam: vec3f) -> vec3f {
    var cosine = dot(up, u.to_sun);
    let back = backscatter(up, to_eye);
    if RELIEF {
        cosine += dot(ground.tilt, u.to_sun) * saturate(cosine * 10.0) + LAND_BACKSCATTER * back * (1.0 - ground.albedo.b);
    }
    let least = night_light(up);
    var radiance = ground.albedo * lambert(beam * max(cosine, 0.0), least);
    if EVENED {
        // Forest is as dark as the sea, so by night the land is paled to show its coasts, in the blue of moonlight.
        let pallor = mix(vec3f(0.15, 0.2, 0.3), vec3f(0.02, 0.04, 0.11), ground.water) * (1.0 - ground.albedo.b);
        radiance += least * pallor * (u.evenness * saturate(0.3 - 12.0 * dot(up, u.to_sun)));
    }
    if GLINT {
        radiance += ground.water * (glint(up, to_eye, u.to_sun) + SEA_BACKSCATTER * back) * beam * u.light_color;
    }
    if GLINT & MOONLIT {
        // About half of the Moon's beam gets through the air.
        radiance += ground.water * glint(up, to_eye, normalize(u.moonlight)) * 0.5 * length(u.moonlight) * u.light_color;
    }
    if LIGHTS {
        radiance += ground.glow;
    }
    return radiance;
}
