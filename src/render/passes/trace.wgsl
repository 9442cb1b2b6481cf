// The reference: a Monte Carlo path tracer through the same air and over the same ground, using none of the tables.
// Each dispatch adds one path to each pixel of a strip.

@group(1) @binding(0) var<storage, read_write> sums: array<vec4f>;

const STEPS = 10u;
const MAX_BOUNCES = 32u;
// The width of the lobe in which paths are sent to look for twilight.
const GLOW_LOBE = 0.72;
// The share of paths under a cloud that go on from its top.
const THROUGH_CLOUD = 0.3;

var<private> pixel_seed: u32;
var<private> dimension: u32;

// The PCG hash (Jarzynski and Olano 2020).
fn hash(value: u32) -> u32 {
    let state = value * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// From one path to the next, each of a pixel's numbers moves round the unit interval by a stride of its own. That
// spreads them more evenly than chance, so the picture converges sooner.
fn random() -> f32 {
    dimension++;
    return f32((hash(pixel_seed + dimension) + hash(dimension) * u.sample) >> 8u) / 16777216.0;
}

fn phase_at(height: f32, cosine: f32) -> vec3f {
    let medium = medium_at(u.air, height);
    return scattering_at(medium, cosine) / (medium.rayleigh + medium.mie + 1e-20);
}

struct Scattered {
    direction: vec3f,
    weight: vec3f,
}

// A new direction: from the aerosols' forward lobe, towards the glow over a Sun that is low, or any.
fn scatter(at: Ray) -> Scattered {
    let medium = medium_at(u.air, at.height);
    let cos_sun = dot(at.up, u.to_sun);
    let to_glow = normalize(u.to_sun + at.up * max(0.15 - cos_sun, 0.0));
    let glow = 0.6 * (1.0 - smoothstep(-0.02, 0.1, abs(cos_sun + 0.1) - 0.1));
    let forward = (1.0 - glow) * 0.9 * medium.mie.g / (medium.rayleigh.g + medium.mie.g + 1e-20);
    let choice = random();
    let g = select(select(0.0, MIE_LOBES.x, choice < glow + forward), GLOW_LOBE, choice < glow);
    let direction = from_lobe(select(at.direction, to_glow, choice < glow), g, vec2f(random(), random()));
    let cosine = dot(direction, at.direction);
    let density = glow * lobe(GLOW_LOBE, dot(direction, to_glow)) + forward * lobe(MIE_LOBES.x, cosine) + 1.0 - glow - forward;
    return Scattered(direction, phase_at(at.height, cosine) / density);
}

fn cover_at(ray: Ray, distance: f32, end: f32, footprint: f32) -> f32 {
    if CLOUDS {
        if distance > 0.0 && distance < end {
            let up = advance(ray, distance).up;
            return cloud_opacity(cloud_cover(spot_at(up, footprint), vec3f(0.0)), dot(up, ray.direction));
        }
    }
    return 0.0;
}

// The distances at which a ray crosses the clouds before `end`, then the cover at each; 0 where it does not.
fn clouds_along(ray: Ray, end: f32, footprint: f32) -> vec4f {
    let distances = crossings(ray, CLOUD_HEIGHT);
    return vec4f(distances, cover_at(ray, distances.x, end, footprint), cover_at(ray, distances.y, end, footprint));
}

// The share of the light from a direction that reaches a point. Clouds further away than `reach` cast no shadow.
fn reaching(at: Ray, to_light: vec3f, reach: f32, footprint: f32) -> vec3f {
    let ray = Ray(at.up, at.height, to_light);
    let clouds = clouds_along(ray, reach, footprint);
    let open = f32(!hits_ground(ray)) * (1.0 - clouds.z) * (1.0 - clouds.w);
    if !ATMOSPHERE {
        return vec3f(open);
    }
    return exp(-depth_to_space(u.air, ray, STEPS)) * open;
}

fn beam_at(at: Ray, reach: f32, footprint: f32) -> vec3f {
    return reaching(at, u.to_sun, reach, footprint) * (eclipse_at(at.up, at.height) * adaptation());
}

// One point of scattering, picked from a ray's steps in proportion to their importance.
struct Pick {
    random: f32,
    total: f32,
    distance: f32,
    // Times `total`, what makes it stand for the whole ray.
    weight: vec3f,
}

// The random number is stretched back over the unit interval after each step, so one serves for all.
fn offer(pick: Pick, distance: f32, scattered: vec3f, worth: f32) -> Pick {
    let importance = brightest(scattered) * worth + 1e-30;
    let total = pick.total + importance;
    let drawn = pick.random * total;
    if drawn >= pick.total {
        return Pick(min((drawn - pick.total) / importance, 0.999999), total, distance, scattered / importance);
    }
    return Pick(drawn / pick.total, total, pick.distance, pick.weight);
}

struct Crossing {
    through: vec3f,
    // Where to look for the Sun, and where to go on from.
    lit: Pick,
    onward: Pick,
}

fn cross_air(ray: Ray, end: f32) -> Crossing {
    var crossing = Crossing(vec3f(1.0), Pick(random(), 0.0, 0.0, vec3f(0.0)), Pick(random(), 0.0, 0.0, vec3f(0.0)));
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
        let sunlit = smoothstep(-0.01, 0.06, dot(at.up, u.to_sun) - horizon_cosine(at.height));
        let distance = clamp(step.x + jitter * step.y, 0.0, end);
        crossing.lit = offer(crossing.lit, distance, scattered, sunlit + 1e-4);
        crossing.onward = offer(crossing.onward, distance, scattered, 1.0 + 2.0 * sunlit);
        crossing.through *= passed;
    }
    return crossing;
}

// Where a line of sight enters the air.
fn first_ray(view: ViewRay) -> Ray {
    if VIEW == SKY {
        if u.eye_height < u.air.top || dot(view.direction, u.zenith) >= 0.0 {
            return Ray(u.zenith, u.eye_height, view.direction);
        }
    }
    let low = Ray(view.normal, max(view.height, 0.0), -view.direction);
    let entry = advance(low, max(crossings(low, u.air.top).y, 0.0));
    return Ray(entry.up, entry.height, view.direction);
}

fn trace(view: ViewRay) -> vec4f {
    var ray = first_ray(view);
    // The paths' spread filters the maps over the pixel, so each reads them more sharply.
    let footprint = 0.3 * view.footprint;
    var light = vec3f(0.0);
    var weight = vec3f(1.0);
    var seen_of_space = vec3f(0.0);
    // The first surface that the path meets sets all three.
    var lift = lift_at(view.normal);
    for (var bounce = 0u; bounce < MAX_BOUNCES; bounce++) {
        dimension = 32u * bounce;
        // What ends this ray: a cloud, the ground or space.
        let is_ground = hits_ground(ray);
        var end = max(select(crossings(ray, u.air.top).y, crossings(ray, 0.0).x, is_ground), 0.0);
        // A low eye is much nearer to the clouds, or to the ground, than to the other.
        var cloud_footprint = footprint;
        var kept = vec2f(1.0);
        if VIEW == SKY {
            let nadir = slant_of(view.direction).nadir;
            let near = meeting(nadir, CLOUD_HEIGHT, select(-1.0, 1.0, u.eye_height > CLOUD_HEIGHT));
            let lengths = RADIUS * vec2f(near.length, meeting(nadir, CLOUD_HEIGHT, -1.0).length);
            cloud_footprint = select(footprint, 0.3 * footprint_at(near, view.angle), bounce == 0u);
            kept = select(kept, vec2f(clearing(lengths.x), clearing(lengths.y)), bounce == 0u);
        }
        let clouds = clouds_along(ray, end, cloud_footprint) * vec4f(1.0, 1.0, kept);
        let is_cloud_top = random() < clouds.z;
        let is_cloud = is_cloud_top | (random() < clouds.w);
        end = select(end, select(clouds.y, clouds.x, is_cloud_top), is_cloud);
        let air = cross_air(ray, end);
        if bounce == 0u && !is_cloud && !is_ground {
            seen_of_space = air.through;
        }

        // The Sun's light from the surface, and from one point in the air.
        var surface = advance(ray, end);
        // A path that meets a cloud from below takes the Sun's light on its top, and some go on from there.
        let is_below = is_cloud && !is_cloud_top;
        let sees_through = is_below & (VIEW == SKY);
        let goes_through = sees_through & (random() < THROUGH_CLOUD);
        let is_underside = is_below && !goes_through;
        surface.height = select(0.0, CLOUD_HEIGHT + select(0.002, -0.002, is_underside), is_cloud);
        // A cloud's top stands above the rest, so it keeps a Sun that is just under its horizon.
        let beam = beam_at(surface, select(1e9, 0.0, is_cloud_top | sees_through), footprint);
        let cos_sun = dot(surface.up, u.to_sun);
        var albedo = vec3f(CLOUD_ALBEDO * f32(is_cloud));
        var mirror = vec2f(0.0);
        if is_cloud_top | sees_through {
            let spot = spot_at(surface.up, cloud_footprint);
            let cover = cloud_cover(spot, vec3f(0.0));
            let relief = cloud_relief(spot, vec3f(0.0), cover);
            let share = select(1.0, underside_share(cover, cos_sun), sees_through);
            let cosine = select(max(cos_sun, 0.0), cloud_cosine(cos_sun), ATMOSPHERE) * relief;
            light += weight * air.through * albedo * share * lambert(beam * (cosine * lift.cloud), night_light_on_cloud(surface.up));
            albedo *= select(1.0, select(1.0 / (1.0 - THROUGH_CLOUD), share / THROUGH_CLOUD, goes_through), sees_through);
        } else if is_ground && !is_cloud {
            let ground = ground_at(spot_at(surface.up, footprint));
            albedo = ground.albedo;
            mirror = sheen(-dot(surface.up, ray.direction)) * vec2f(ground.water * f32(GLINT & (VIEW == SKY) & (bounce == 0u)), 1.0);
            light += weight * air.through * sunlit_ground(ground, surface.up, -ray.direction, beam * lift.ground);
        }
        if !ATMOSPHERE {
            break;
        }
        let lit = advance(ray, air.lit.distance);
        let phase = phase_at(lit.height, dot(ray.direction, u.to_sun));
        light += weight * air.lit.weight * air.lit.total * phase / 4.0 * beam_at(lit, 1e9, footprint) * u.sun_color * lift.air;
        if MOONLIT {
            let to_moon = normalize(u.moonlight);
            let moonlight = reaching(lit, to_moon, 1e9, footprint) * length(u.moonlight) * u.sun_color;
            light += weight * air.lit.weight * air.lit.total * phase_at(lit.height, dot(ray.direction, to_moon)) / 4.0 * moonlight;
        }

        // Go on from one of the two, or stop, in proportion to what each carries.
        let returned = brightest(albedo) + mirror.x + 1e-9;
        let is_mirrored = random() * returned < mirror.x;
        let off_surface = weight * air.through * select(albedo / (brightest(albedo) + 1e-9), vec3f(1.0), is_mirrored) * returned;
        let off_air = weight * air.onward.weight * air.onward.total;
        // A cloud's top sees only the dark sky, and the air above it sees the cloud.
        var odds = vec2f(brightest(off_surface) * select(1.0, 0.3, is_cloud_top && bounce == 0u), brightest(off_air));
        odds *= min(8.0, 1.0 / max(odds.x + odds.y, 1e-9));
        let choice = random();
        if choice < odds.x {
            weight = off_surface / odds.x;
            let gain = select(lift.ground, lift.cloud, is_cloud);
            lift = Lift(gain, gain, gain);
            let normal = select(surface.up, -surface.up, is_underside);
            let diffused = around(normal, sqrt(mix(1e-6, 1.0, random())), random());
            let onward = normalize(ray.direction - normal * dot(ray.direction, normal) + 1e-9);
            ray = Ray(surface.up, surface.height, select(diffused, onward * leg(mirror.y) + normal * mirror.y, is_mirrored));
        } else if choice < odds.x + odds.y {
            ray = advance(ray, air.onward.distance);
            let scattered = scatter(ray);
            weight = off_air / odds.y * scattered.weight;
            ray.direction = scattered.direction;
        } else {
            break;
        }
    }
    return with_heavens(view, light, seen_of_space) * view.inside;
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    u = uniforms;
    let texel = vec2u(u.first_pixel) + id.xy;
    if any(texel >= vec2u(u.tile_size)) {
        return;
    }
    let corner = u.tile_origin + vec2f(texel);
    pixel_seed = hash(u32(corner.x) + hash(u32(corner.y)));
    // The R2 sequence spreads a pixel's paths evenly, and the first goes through its centre.
    let offset = vec2f((vec2u(3242174889u, 2447445414u) * u.sample + 2147483648u) >> vec2u(8u)) / 16777216.0;
    let index = texel.y * u32(u.tile_size.x) + texel.x;
    sums[index] = select(vec4f(0.0), sums[index], u.sample > 0u) + trace(view_ray_at(corner + offset, 1e4));
}
