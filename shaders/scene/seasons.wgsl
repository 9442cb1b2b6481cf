// Snow, sea ice and plants by the time of year. `scripts/assets/seasons.py` makes their map, and says what the
// constants here were fitted to.

// The cosine and sine of the time of year on three days in the north: when the day map was seen, when most land is
// under snow, and when most sea is frozen.
const JUNE_15 = vec2f(-0.958, 0.288);
const JANUARY_28 = vec2f(0.894, 0.448);
const MARCH_11 = vec2f(0.362, 0.932);

struct Season {
    // Above 0 where there is any, and growing towards the depth of winter.
    snow: f32,
    ice: f32,
    // How long the snow lies: -1 for a day, and 1 for the whole year.
    winter: f32,
    // How far plants have given way to straw and soil since June.
    dryness: f32,
}

fn season_at(spot: Spot) -> Season {
    let texel = textureSampleLevel(seasons_map, map_sampler, spot.uv, spot.log_width + log2(1024.0 / (2.0 * PI)));
    let planes = (texel - 128.0 / 255.0) * vec4f(5.0, 5.0, 0.5, 0.5);
    let year = select(-u.year, u.year, spot.point.z > 0.0);
    // The map is black until it has loaded.
    let dryness = dot(planes.zw, u.year - JUNE_15) * f32(texel.x > 0.0);
    return Season(planes.x + dot(year, JANUARY_28), planes.y + dot(year, MARCH_11), planes.x, dryness);
}

// The built-in map's land in a season. Colours are in sRGB. Snow comes first to open ground and is brightest there,
// and that is the map's paler ground, so its edges are as fine as the map's.
fn land_in(season: Season, summer: vec3f, grain: f32) -> vec3f {
    const LEAVES = vec3f(0.1, 0.16, 0.05);
    let bare = max(summer + season.dryness * vec3f(1.15, 0.69, 0.69), min(summer, LEAVES));
    let openness = 0.87 * summer.g + 0.012 + 0.1 * grain;
    let lying = saturate(0.5 + 3.0 * (season.snow + 1.5 * openness) + 1.5 * grain);
    let depth = 15.7 * openness + 0.77 * season.winter + 0.35 * season.snow - 2.89;
    let shade = 0.68 + 0.29 * (depth + 0.35) * inverseSqrt(1.0 + square(depth + 0.35));
    // Among trees it is lit by the blue of the sky.
    let snow = shade + (1.0 - shade) * vec3f(-0.06, 0.0, 0.025);
    return mix(bare, max(bare, snow), lying);
}

// Sea ice in sRGB and, in alpha, the share of the water that it covers. Young ice is thin and grey.
fn ice_in(season: Season, grain: f32) -> vec4f {
    let age = season.ice + 0.45 * grain;
    let shade = 0.92 - 0.17 / (max(age, 0.0) + 0.55);
    return vec4f(shade * vec3f(0.95, 0.98, 1.01), saturate(0.5 + 8.0 * age));
}
