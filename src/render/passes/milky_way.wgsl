// The Milky Way, behind the ground, the air, the clouds and the Moon.

// The square root of its radiance, by right ascension and declination.
@group(1) @binding(0) var milky_way_map: texture_2d<f32>;

// The radiance of the map's white, which is the star clouds of Sagittarius: 20 magnitudes to the square arcsecond.
const BRIGHTEST = 2.5e-8;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(2.0 * corner_of(index) - 1.0, 0.0, 1.0);
}

// The share of its light that the air lets through, by Rozenberg's air mass.
fn past_air(view: ViewRay) -> vec3f {
    if !ATMOSPHERE {
        return vec3f(1.0);
    }
    let rise = select(0.0, max(dot(view.direction, u.zenith), 0.0), VIEW == SKY);
    let air_mass = exp(-max(view.height, 0.0) / u.air.rayleigh_scale) / (rise + 0.025 * exp(-11.0 * rise));
    return exp(-STAR_DIMMING * air_mass);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    u = uniforms;
    let pixel = u.tile_origin + position.xy;
    let view = view_ray_at(pixel, 1.0);
    var open = view.inside * (1.0 - view.ground) * (1.0 - moon_cover(view));
    if CLOUDS {
        open *= open_sky(view.direction);
    }
    let level = textureSampleLevel(milky_way_map, map_sampler, map_uv(view.direction * u.world_from_stars), 0.0).r;
    // Its bright middle is of old, yellow stars, and its faint arms of young ones.
    let color = mix(vec3f(0.85, 1.0, 1.3), vec3f(1.04, 0.99, 0.98), smoothstep(0.15, 0.8, level));
    let light = color * past_air(view) * (level * level * open * u.exposure);
    if LINEAR {
        return vec4f(light * BRIGHTEST, 0.0);
    }
    let shown = min(pow(light, vec3f(0.7)) * (select(0.22, 0.46, VIEW == SKY) * u.milky_way), vec3f(1.0));
    return vec4f(max(shown + dither(pixel), vec3f(0.0)), 0.0);
}
