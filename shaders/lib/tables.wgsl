// What the atmosphere's tables hold, and how their texels map to heights and angles. Coordinates run from 0 to 1.

// Spreads the cosine of the Sun's zenith angle so that most texels go to dawn and dusk.
fn dusk_warp(cos_sun: f32) -> f32 {
    return (cos_sun + 0.03) / (abs(cos_sun + 0.03) + 0.25);
}

fn dusk_unwarp(warped: f32) -> f32 {
    return 0.25 * warped / (1.0 - abs(warped)) - 0.03;
}

// 20° below the horizon, the Sun no longer counts.
const NIGHT = -0.35;

fn sun_coordinate(cos_sun: f32) -> f32 {
    return saturate((dusk_warp(cos_sun) - dusk_warp(NIGHT)) * (1.0 / (dusk_warp(1.0) - dusk_warp(NIGHT))));
}

fn sun_cosine(coordinate: f32) -> f32 {
    return min(dusk_unwarp(mix(dusk_warp(NIGHT), dusk_warp(1.0), coordinate)), 1.0);
}

// Puts 0 and 1 at the centres of the first and last of `count` texels.
fn texel_position(coordinate: f32, count: f32) -> f32 {
    return 0.5 + saturate(coordinate) * (count - 1.0);
}

// The depth table: optical depth to space, by the square roots of the cosine above the horizon and of the height.
fn depth_coordinates(air: Air, height: f32, cosine: f32) -> vec2f {
    let horizon = horizon_cosine(height);
    return sqrt(saturate(vec2f((cosine - horizon) / (1.0 - horizon), height / air.top)));
}

// The skylight table: the diffuse radiance at a point, as its mean times each product of up to two components of
// the direction, where z is up and x is towards the Sun. Rayleigh scattering depends on nothing else, so this gives
// its multiple scattering exactly, and that of aerosols to second order.
struct Skylight {
    x: vec3f,
    z: vec3f,
    xx: vec3f,
    yy: vec3f,
    zz: vec3f,
    xz: vec3f,
}

// Each moment is one slice of rows, by the square root of the height. The six are repeated over three floors.
const SKYLIGHT_ROWS = 24.0;
const OVER_BLACK = 0u;
const OVER_EARTH = 1u;
const OVER_CLOUD = 2u;
const EARTH_ALBEDO = vec3f(0.2);

fn floor_height(over: u32) -> f32 {
    return select(0.0, CLOUD_HEIGHT, over == OVER_CLOUD);
}

// Roughly how twilight fades. The table is divided by this, to fit half floats and to interpolate well.
fn twilight_envelope(cos_sun: f32) -> f32 {
    return exp(25.0 * (cos_sun - sqrt(cos_sun * cos_sun + 0.0016)));
}

// Second order cannot hold the aerosols' narrow forward peak. So this share of what they scatter is taken to go
// straight on, and only the rest is scattered from the table (the delta-M method, Wiscombe 1977). It is less for a
// level ray, which the peak's few degrees turn out of so thin a layer.
fn mie_peak(z: f32) -> f32 {
    return min(0.05 + 1.0 * abs(z), 0.35);
}

// The radiance per kilometre that the medium scatters from the skylight into a line of sight with these x and z.
fn scatter_skylight(medium: Medium, sky: Skylight, x: f32, z: f32) -> vec3f {
    let mean = sky.xx + sky.yy + sky.zz;
    let first = sky.x * x + sky.z * z;
    let second = 1.5 * (sky.xx * x * x + sky.yy * (1.0 - x * x - z * z) + sky.zz * z * z + 2.0 * sky.xz * x * z) - 0.5 * mean;
    let peak = mie_peak(z);
    let mie = (1.0 - peak) * mean + 3.0 * (dot(MIE_SHARES, MIE_LOBES) - peak) * first
        + 5.0 * (dot(MIE_SHARES, MIE_LOBES * MIE_LOBES) - peak) * second;
    return medium.rayleigh * (mean + medium.anisotropy * second) + medium.mie * max(mie, vec3f(0.0));
}

// The aureole table: the factor by which the sky from the ground differs when the aerosols' peak is followed in full.
// Columns go by the square root of the elevation and rows by the sine of half the azimuth from the Sun, with a slice of
// rows for each `sun_coordinate`.
const AUREOLE_SIZE = vec3f(16.0, 12.0, 24.0);

// The daylight table has these rows, each by `sun_coordinate` of the Sun's or the viewer's cosine.
const BEAM_ON_GROUND = 0;
const SKY_ON_GROUND = 1;
// On an overcast, with what the air sends back to it.
const LIGHT_ON_CLOUD = 2;
// The share of a wide surface's radiance that reaches space, directly or scattered.
const SEEN_OF_GROUND = 3;
const SEEN_OF_CLOUD = 4;
// Lifts deep twilight into the range of half floats.
const DAYLIGHT_SCALE = 4096.0;

// Clouds have sides, so they catch a Sun on their horizon.
fn cloud_cosine(cos_sun: f32) -> f32 {
    return 0.78 * max(cos_sun, 0.0) + 0.22;
}
