// The reference: a Monte Carlo path tracer through the same air and over the same ground, using none of the tables.
// Each dispatch adds one path to each pixel and develops the mean so far.

@group(1) @binding(0) var<storage, read_write> sums: array<vec4f>;
@group(1) @binding(1) var picture: texture_storage_2d<rgba8unorm, write>;

const STEPS = 10u;
const MAX_BOUNCES = 32u;

var<private> seed: u32;

// The PCG hash (Jarzynski and Olano 2020).
fn hash(value: u32) -> u32 {
    let state = value * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

fn random() -> f32 {
    seed = hash(seed);
    return f32(seed >> 8u) / 16777216.0;
}

// A direction at this cosine from an axis, at a random turn about it.
fn around(axis: vec3f, cosine: f32) -> vec3f {
    let side = normalize(cross(axis, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(axis.x) > 0.7)));
    let turn = 2.0 * PI * random();
    return normalize(axis * cosine + (side * cos(turn) + cross(axis, side) * sin(turn)) * leg(cosine));
}

// A scattering angle's cosine, drawn from the aerosols' phase function or else evenly.
fn random_cosine(is_mie: bool) -> f32 {
    let even = 2.0 * random() - 1.0;
    let g = select(MIE_LOBES.y, MIE_LOBES.x, random() < MIE_SHARES.x);
    return select(even, clamp((1.0 + g * g - square((1.0 - g * g) / (1.0 + g * even))) / (2.0 * g), -1.0, 1.0), is_mie);
}

// The distances at which a ray crosses the clouds before `end`, then the cover at each; 0 where it does not.
fn clouds_along(ray: Ray, end: f32, footprint: f32) -> vec4f {
    var found = vec4f(crossings(ray, CLOUD_HEIGHT), 0.0, 0.0);
    for (var index = 0; CLOUDS && index < 2; index++) {
        if found[index] > 0.0 && found[index] < end {
            found[index + 2] = cloud_cover(spot_at(advance(ray, found[index]).up, footprint), vec3f(0.0));
        }
    }
    return found;
}

fn beam_at(at: Ray, footprint: f32) -> vec3f {
    let ray = Ray(at.up, at.height, u.to_sun);
    let clouds = clouds_along(ray, 1e9, footprint);
    let open = f32(!hits_ground(ray)) * (1.0 - clouds.z) * (1.0 - clouds.w) * eclipse_at(at.up, at.height);
    if !ATMOSPHERE {
        return vec3f(open);
    }
    return exp(-depth_to_space(u.air, ray, STEPS)) * (open * u.adaptation);
}

struct Crossing {
    through: vec3f,
    // One point of scattering, and the weight that makes it stand for the whole ray, per unit of scattering there.
    distance: f32,
    weight: vec3f,
}

// Picks one step in proportion to the light that it is likely to scatter.
fn cross_air(ray: Ray, end: f32) -> Crossing {
    var crossing = Crossing(vec3f(1.0), 0.0, vec3f(0.0));
    var total = 0.0;
    let turn = turning_point(ray, end);
    let jitter = random() - 0.5;
    for (var index = 0u; ATMOSPHERE && index < 4u * STEPS; index++) {
        let step = step_through(ray, turn, end, index, 2u * STEPS);
        let at = advance(ray, step.x);
        let medium = medium_at(u.air, at.height);
        let depth = medium.extinction * step.y;
        let passed = exp(-depth);
        let stopped = select(1.0 - passed, depth * (1.0 - 0.5 * depth), depth < vec3f(0.01));
        let scattered = crossing.through * stopped * (medium.rayleigh + medium.mie) / medium.extinction;
        // At dusk the thin air that the Sun still reaches matters most.
        let sunlit = smoothstep(0.0, 0.03, dot(at.up, u.to_sun) - horizon_cosine(at.height));
        let importance = brightest(scattered) * (0.04 + sunlit);
        total += importance;
        if random() * total < importance {
            crossing.distance = clamp(step.x + jitter * step.y, 0.0, end);
            crossing.weight = scattered / importance;
        }
        crossing.through *= passed;
    }
    crossing.weight *= total;
    return crossing;
}

// Where a line of sight enters the air.
fn first_ray(sight: Sight) -> Ray {
    if VIEW == SKY {
        return Ray(u.zenith, EYE_HEIGHT, sight.direction);
    }
    let low = Ray(sight.normal, max(sight.height, 0.0), -sight.direction);
    let entry = advance(low, max(crossings(low, u.air.top).y, 0.0));
    return Ray(entry.up, entry.height, sight.direction);
}

fn trace(sight: Sight, first_choice: f32) -> vec3f {
    var ray = first_ray(sight);
    var light = vec3f(0.0);
    var weight = vec3f(1.0);
    var seen_of_space = vec3f(0.0);
    for (var bounce = 0u; bounce < MAX_BOUNCES; bounce++) {
        // What ends this ray: a cloud, the ground or space.
        let is_ground = hits_ground(ray);
        var end = max(select(crossings(ray, u.air.top).y, crossings(ray, 0.0).x, is_ground), 0.0);
        let clouds = clouds_along(ray, end, sight.footprint);
        // A pixel's first choices are spread evenly by the golden ratio, which converges far sooner than chance.
        let is_cloud_top = select(random(), fract(first_choice + f32(u.sample) * 0.618034), bounce == 0u) < clouds.z;
        let is_cloud = is_cloud_top || random() < clouds.w;
        end = select(end, select(clouds.y, clouds.x, is_cloud_top), is_cloud);
        let air = cross_air(ray, end);
        if bounce == 0u && !is_cloud && !is_ground {
            seen_of_space = air.through;
        }

        // The Sun's light from the surface, and from one point in the air.
        var surface = advance(ray, end);
        let is_underside = is_cloud && !is_cloud_top;
        surface.height = select(0.0, CLOUD_HEIGHT + select(0.002, -0.002, is_underside), is_cloud);
        let beam = beam_at(surface, sight.footprint);
        let cos_sun = dot(surface.up, u.to_sun);
        var albedo = vec3f(CLOUD_ALBEDO * f32(is_cloud));
        if is_cloud_top {
            light += weight * air.through * albedo * lambert(beam * select(max(cos_sun, 0.0), cloud_cosine(cos_sun), ATMOSPHERE));
        } else if is_ground && !is_cloud {
            let ground = ground_at(spot_at(surface.up, sight.footprint));
            albedo = ground.albedo;
            light += weight * air.through * sunlit_ground(ground, surface.up, -ray.direction, beam);
        }
        if !ATMOSPHERE {
            break;
        }
        let point = advance(ray, air.distance);
        let medium = medium_at(u.air, point.height);
        let mie_share = medium.mie / (medium.rayleigh + medium.mie + 1e-20);
        let cos_scatter = dot(ray.direction, u.to_sun);
        let phase = mix(vec3f(rayleigh_phase(cos_scatter)), vec3f(mie_phase(cos_scatter)), mie_share);
        light += weight * air.weight * phase / 4.0 * beam_at(point, sight.footprint) * u.sun_color;

        // Go on from one of the two, or stop, in proportion to what each carries.
        let off_surface = weight * air.through * albedo;
        let off_air = weight * air.weight;
        var odds = vec2f(brightest(off_surface), brightest(off_air));
        odds *= min(8.0, 1.0 / max(odds.x + odds.y, 1e-9));
        let choice = random();
        if choice < odds.x {
            weight = off_surface / odds.x;
            let normal = select(surface.up, -surface.up, is_underside);
            ray = Ray(surface.up, surface.height, around(normal, sqrt(mix(1e-6, 1.0, random()))));
        } else if choice < odds.x + odds.y {
            let cosine = random_cosine(random() < mie_share.g);
            let onward = mix(vec3f(rayleigh_phase(cosine)), vec3f(mie_phase(cosine)), mie_share);
            weight = off_air / odds.y * onward / mix(1.0, mie_phase(cosine), mie_share.g);
            ray = Ray(point.up, point.height, around(ray.direction, cosine));
        } else {
            break;
        }
    }
    return with_heavens(sight, light, seen_of_space) * sight.inside;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    u = uniforms;
    let texel = vec2u(u.first_pixel) + id.xy;
    if any(texel >= vec2u(u.tile_size)) {
        return;
    }
    let corner = u.tile_origin + vec2f(texel);
    seed = u32(corner.x) + hash(u32(corner.y));
    let first_choice = random();
    seed += hash(u.sample);
    // The R2 sequence spreads a pixel's paths evenly, and the first goes through its centre.
    let offset = vec2f((vec2u(3242174889u, 2447445414u) * u.sample + 2147483648u) >> vec2u(8u)) / 16777216.0;
    let index = texel.y * u32(u.tile_size.x) + texel.x;
    let sum = select(vec3f(0.0), sums[index].rgb, u.sample > 0u) + trace(sight_at(corner + offset, 1e4), first_choice);
    sums[index] = vec4f(sum, 0.0);
    textureStore(picture, texel, develop(sum / f32(u.sample + 1u), corner + 0.5));
}
