// What every pass is given. Directions are in the world frame. Constants in capitals that no file declares, such as
// `VIEW` and the layers, come from `src/render/variant.rs`.

// The Sun or the Moon as the camera sees it.
struct Disc {
    direction: vec3f,
    sine_radius: f32,
    // Refraction flattens a disc by this factor along `up`.
    up: vec3f,
    flattening: f32,
}

struct Uniforms {
    air: Air,
    // The model matrix: it turns and tilts the Earth.
    world_from_earth: mat3x3f,
    world_from_camera: mat3x3f,
    world_from_moon: mat3x3f,
    world_from_stars: mat3x3f,

    to_sun: vec3f,
    power: f32,
    light_color: vec3f,
    exposure: f32,
    ambient: vec3f,
    // How much the sky view's eye has opened. It scales the Sun.
    adaptation: f32,
    // The Sun's colour for the air and the discs.
    sun_color: vec3f,
    night_map_is_grey: f32,

    // The observer's up in the sky view.
    zenith: vec3f,
    // The camera from the Earth's centre, in Earth radii.
    distance: f32,
    // For the globe: the tangent of the limb's angle from the centre, and that times the distance.
    tan_limb: f32,
    limb_reach: f32,
    // The central pixel's width in radians, and half a pixel in the plane.
    pixel_angle: f32,
    half_pixel: f32,
    // The cosine and sine of the angle between the camera and the Sun, at the Earth's centre.
    phase: vec2f,
    unit_per_pixel: vec2f,
    // The pixel at the plane's origin, pixels per unit of the plane, and half the size of a map.
    origin: vec2f,
    scale: vec2f,
    extent: vec2f,
    // Where the target's first pixel is in the frame, and the target's size.
    tile_origin: vec2f,
    tile_size: vec2f,
    // The first pixel of the target to be shaded.
    first_pixel: vec2f,
    // The centre and the radius of a circle, in the target, that holds everything to be shaded.
    outline: vec3f,
    // How many paths each pixel has had.
    sample: u32,
    // The mip level of the day, terrain, cloud and night maps at which a texel is one radian.
    map_levels: vec4f,

    sun: Disc,
    moon: Disc,
    glare: vec3f,
    moon_is_in_front: f32,
    // The share of the Sun's light that the Moon's disc leaves.
    sun_left: f32,
    // The mean radiance at which each disc is shown.
    sun_gain: f32,
    moon_gain: f32,
    // From 0 in the lower air to 1 in space.
    in_space: f32,
    // From the Earth's centre, with their radii, in kilometres.
    sun_km: vec4f,
    moon_km: vec4f,
    // As the target holds it, premultiplied.
    background: vec4f,
    // What a linear target can hold.
    greatest_value: f32,
    // From 0 to 1: how far the exposure follows the Sun's height at each point.
    evenness: f32,
    // The cosine and sine of the time of year.
    year: vec2f,
    // Towards the Moon, and as long as its light is strong.
    moonlight: vec3f,
    // From 0 to 1: how much grain there is.
    magnification: f32,

    // For the sky view: the level direction of the Sun, and the eye's height in kilometres.
    sunward: vec3f,
    eye_height: f32,
    // The sine and cosine of the horizon's angle from the nadir, and the angle above it that the lower air takes up.
    horizon: vec2f,
    limb_angle: f32,
    // What the clouds' opacity is multiplied by.
    cloud_share: f32,
    // The radiance of the air's own glow, straight through it, and what lamps are multiplied by.
    airglow: vec3f,
    lamp_gain: f32,
    // From 0 to 1: how far the sky and the ground lose their colours, and how strongly the Moon glows.
    night_vision: vec2f,
    moon_glow: f32,
    // The radiance beside the Sun that is shown as white.
    corona_gain: f32,
    // From 0 to 1: how well the Milky Way shows.
    milky_way: f32,
}

// Each entry point starts by copying `uniforms` here. Software drivers fetch a uniform once for all their lanes only
// at the top of a shader, and lane by lane anywhere else.
var<private> u: Uniforms;

// Only the sky view's eye opens.
fn adaptation() -> f32 {
    return select(1.0, u.adaptation, VIEW == SKY);
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var map_sampler: sampler;
@group(0) @binding(2) var table_sampler: sampler;
@group(0) @binding(3) var depth_table: texture_2d<f32>;
@group(0) @binding(4) var skylight_table: texture_2d<f32>;
@group(0) @binding(5) var daylight_table: texture_2d<f32>;
@group(0) @binding(6) var aureole_table: texture_2d<f32>;
// The rest are in `maps.wgsl`.
