//! The uniform buffer: a frame as the shaders see it. `shaders/scene/bindings.wgsl` describes each field.

use super::{
    Tile,
    bounds::Bounds,
    exposure::{
        airglow, cloud_share, evenness, lamp_gain, milky_way, moon_gain, moon_glow, moonlight, night_floor,
        night_vision,
    },
    heavens::{self, Heavens},
    passes::Plan,
    variant::magnification,
};
use crate::{
    scene::{Background, Frame, Layer, Look, View},
    world::{AU_KM, EARTH_RADIUS_KM, LightColor, MOON_RADIUS_KM, SUN_RADIUS_KM, air, srgb_to_linear},
};
use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec2, DVec3, FloatExt, Vec3, vec3};

/// Declares a `#[repr(C)]` struct whose layout a test checks against the WGSL struct of the same name.
macro_rules! shared {
    ($name:ident {$($field:ident: $type:ty),* $(,)?}) => {
        #[repr(C)]
        #[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
        pub(super) struct $name {$(pub $field: $type,)*}

        #[cfg(test)]
        impl $name {
            pub const OFFSETS: &[(&str, usize)] = &[$((stringify!($field), std::mem::offset_of!(Self, $field))),*];
        }
    };
}

/// The white balance of the view from space. It makes white cloud neutral through the ozone and the blue haze, which
/// is how pictures of the Earth are balanced. From the ground, the eye takes the Sun itself for white, and linear
/// light has its true colour.
const DAYLIGHT_FILM: DVec3 = DVec3::new(0.913, 1.0, 0.95);

type Matrix = [[f32; 4]; 3];

shared!(Air {
    rayleigh: [f32; 3],
    rayleigh_scale: f32,
    mie: [f32; 3],
    mie_scale: f32,
    ozone: [f32; 3],
    ozone_peak: f32,
    spherical_albedo: [f32; 3],
    ozone_half_width: f32,
    mie_albedo: [f32; 3],
    top: f32,
});

shared!(Disc { direction: [f32; 3], sine_radius: f32, up: [f32; 3], flattening: f32 });

shared!(Uniforms {
    air: Air,
    world_from_earth: Matrix,
    world_from_camera: Matrix,
    world_from_moon: Matrix,
    world_from_stars: Matrix,
    to_sun: [f32; 3],
    power: f32,
    light_color: [f32; 3],
    exposure: f32,
    ambient: [f32; 3],
    adaptation: f32,
    sun_color: [f32; 3],
    night_map_is_grey: f32,
    zenith: [f32; 3],
    distance: f32,
    tan_limb: f32,
    limb_reach: f32,
    pixel_angle: f32,
    half_pixel: f32,
    phase: [f32; 2],
    unit_per_pixel: [f32; 2],
    origin: [f32; 2],
    scale: [f32; 2],
    extent: [f32; 2],
    tile_origin: [f32; 2],
    tile_size: [f32; 2],
    first_pixel: [f32; 2],
    outline: [f32; 3],
    sample: u32,
    map_levels: [f32; 4],
    sun: Disc,
    moon: Disc,
    glare: [f32; 3],
    moon_is_in_front: f32,
    sun_left: f32,
    sun_gain: f32,
    moon_gain: f32,
    in_space: f32,
    sun_km: [f32; 4],
    moon_km: [f32; 4],
    background: [f32; 4],
    greatest_value: f32,
    evenness: f32,
    year: [f32; 2],
    moonlight: [f32; 3],
    magnification: f32,
    sunward: [f32; 3],
    eye_height: f32,
    horizon: [f32; 2],
    limb_angle: f32,
    cloud_share: f32,
    airglow: [f32; 3],
    lamp_gain: f32,
    night_vision: [f32; 2],
    moon_glow: f32,
    corona_gain: f32,
    milky_way: f32,
    _padding: [f32; 3],
});

impl Air {
    pub fn of_earth(haze: f64) -> Self {
        let mie = air::MIE * (haze / air::USUAL_HAZE);
        // For the two-stream approximation. Aerosols send most of what they scatter onwards.
        let backward_depth = air::RAYLEIGH * air::RAYLEIGH_SCALE_KM + 0.29 * mie * air::MIE_SCALE_KM;
        Self {
            rayleigh: air::RAYLEIGH.as_vec3().into(),
            rayleigh_scale: air::RAYLEIGH_SCALE_KM as f32,
            mie: (mie + air::VAPOUR).as_vec3().into(),
            mie_scale: air::MIE_SCALE_KM as f32,
            ozone: air::OZONE.as_vec3().into(),
            ozone_peak: air::OZONE_PEAK_KM as f32,
            spherical_albedo: (1.0 - 1.0 / (1.0 + 0.85 * backward_depth)).as_vec3().into(),
            ozone_half_width: air::OZONE_HALF_WIDTH_KM as f32,
            mie_albedo: (air::MIE_ALBEDO * mie / (mie + air::VAPOUR)).as_vec3().into(),
            top: air::TOP_KM as f32,
        }
    }
}

impl Disc {
    fn new(frame: &Frame, heavens: &Heavens, disc: heavens::Disc) -> Self {
        Self {
            direction: world(frame, disc.direction).into(),
            sine_radius: disc.sine_radius as f32,
            up: world(frame, heavens.zenith.reject_from_normalized(disc.direction).normalize_or_zero()).into(),
            flattening: disc.flattening as f32,
        }
    }
}

impl Uniforms {
    /// All but what depends on the maps that are loaded, and on the part of the frame that is drawn.
    pub fn new(plan: &Plan, air: Air) -> Self {
        let (frame, linear) = (plan.frame, plan.variant.linear);
        let of_scene = Self {
            air,
            world_from_earth: matrix(frame.ephemeris.world_from_earth),
            background: background(frame.scene.background, linear),
            greatest_value: if plan.format == wgpu::TextureFormat::Rgba16Float { half::f16::MAX.into() } else { 1e30 },
            year: pair(time_of_year(frame)),
            magnification: magnification(frame) as f32,
            cloud_share: cloud_share(frame) as f32,
            ..Self::zeroed()
        };
        of_scene.with_camera(plan).with_light(plan).with_sun(plan).with_night(plan)
    }

    /// Where the camera is, and how it projects.
    fn with_camera(self, Plan { frame, heavens, .. }: &Plan) -> Self {
        let (camera, zenith) = (&frame.camera, heavens.zenith);
        let (distance, to_eye) = (camera.eye.length().max(1.0 + 1e-9), camera.eye.normalize_or_zero());
        let tan_limb = (distance * distance - 1.0).sqrt().recip();
        let sunward = frame.to_sun.reject_from_normalized(zenith).normalize_or(zenith.any_orthonormal_vector());
        Self {
            world_from_camera: matrix(frame.ephemeris.world_from_earth * camera.earth_from_camera),
            zenith: world(frame, zenith).into(),
            distance: distance as f32,
            tan_limb: tan_limb as f32,
            limb_reach: (tan_limb * distance) as f32,
            pixel_angle: (tan_limb / camera.scale.x) as f32,
            half_pixel: (0.5 / camera.scale.x) as f32,
            phase: pair(DVec2::new(to_eye.dot(frame.to_sun), to_eye.cross(frame.to_sun).length())),
            unit_per_pixel: pair(DVec2::new(1.0, -1.0) / camera.scale),
            origin: pair(camera.origin),
            scale: pair(camera.scale),
            extent: pair(frame.scene.projection().extent()),
            in_space: camera.in_space() as f32,
            sunward: world(frame, sunward).into(),
            eye_height: camera.horizon().height_km as f32,
            horizon: pair(DVec2::new(1.0, tan_limb.recip()) / distance),
            limb_angle: (40.0 / EARTH_RADIUS_KM * tan_limb).min(2.0) as f32,
            ..self
        }
    }

    /// The light on the Earth, and how it is exposed.
    fn with_light(self, Plan { frame, heavens, variant, .. }: &Plan) -> Self {
        let (scene, exposure, linear) = (&frame.scene, heavens.exposure, variant.linear);
        let evenness = if linear { 0.0 } else { evenness(frame) };
        // In true units, the sky view's own air is all that lights the night.
        let is_true =
            linear && scene.ambient.is_none() && frame.layers.has(Layer::Atmosphere) && scene.view() == View::Sky;
        let floor = if is_true { 1.5 * airglow(frame, exposure, linear).y } else { night_floor(frame, evenness) };
        let ambient = Vec3::splat(floor as f32);
        let (light_color, sun_color, ambient) = match scene.look {
            Look::Natural => {
                let from_ground = if linear { air::SUN_COLOR } else { DVec3::ONE };
                let balanced = from_ground.lerp(air::SUN_COLOR * DAYLIGHT_FILM, frame.camera.in_space());
                let sun = frame.light_color * (balanced * (AU_KM / frame.ephemeris.sun_km.length()).powi(2)).as_vec3();
                // A faint floor is moonlight blue, and a full one is white.
                (sun, sun, vec3(ambient.x.powf(1.12), ambient.y.powf(1.02), ambient.z.powf(0.9)))
            }
            // `auto` stands in for the air, so it must not tint the air as well.
            Look::Lambert if scene.light_color == LightColor::Auto => (frame.light_color, Vec3::ONE, ambient),
            Look::Lambert => (frame.light_color, frame.light_color, ambient),
        };
        Self {
            to_sun: world(frame, frame.to_sun).into(),
            power: scene.power as f32,
            light_color: light_color.into(),
            exposure: (scene.exposure.exp2() * if linear { 1.0 } else { exposure.through_filter }) as f32,
            ambient: ambient.into(),
            adaptation: exposure.adaptation() as f32,
            sun_color: sun_color.into(),
            evenness: evenness as f32,
            ..self
        }
    }

    /// The Sun's disc, halo and corona, in the colour that [`Self::with_light`] gave it.
    fn with_sun(self, Plan { frame, heavens, .. }: &Plan) -> Self {
        let exposure = heavens.exposure;
        // The disc is shown only just white, so that its edge is smooth, and a low Sun dimmer, which keeps it red.
        let through_air = heavens.through_air.max_element();
        let white = 1.0 / exposure.through_filter / through_air;
        let shown_disc = (1.2 + 13.0 * (heavens.through_air.y / through_air).powi(2)) * white;
        let open_halo = 6.0.lerp(12.0, frame.camera.in_space()) * exposure.for_dusk.min(16.0) * exposure.for_eclipse;
        // Through the filter the halo is faint.
        let halo = open_halo * (0.06 * exposure.for_eclipse * white / open_halo).min(1.0).powf(exposure.filter);
        Self {
            sun: Disc::new(frame, heavens, heavens.sun),
            sun_km: world(frame, frame.ephemeris.shadow_casters().0).extend(SUN_RADIUS_KM as f32).into(),
            sun_left: heavens.sun_left as f32,
            sun_gain: (exposure.adaptation() / heavens.sun.sine_radius.powi(2)).min(shown_disc) as f32,
            glare: (Vec3::from(self.sun_color) * (heavens.sun_seen * halo).as_vec3()).into(),
            corona_gain: white.min(1e4) as f32,
            ..self
        }
    }

    /// The Moon, and the other lights of the night.
    fn with_night(self, Plan { frame, heavens, variant, .. }: &Plan) -> Self {
        let (ephemeris, exposure, linear) = (&frame.ephemeris, heavens.exposure, variant.linear);
        let moon_km = ephemeris.shadow_casters().1;
        // From the lower air the Moon is up to a degree lower than from the Earth's centre, which tells at moonrise.
        let to_moon = (moon_km - frame.eye_km() * (1.0 - frame.camera.in_space())).normalize();
        Self {
            moon: Disc::new(frame, heavens, heavens.moon),
            moon_km: world(frame, moon_km).extend(MOON_RADIUS_KM as f32).into(),
            world_from_moon: matrix(ephemeris.world_from_earth * ephemeris.earth_from_moon()),
            world_from_stars: matrix(ephemeris.world_from_earth * ephemeris.earth_from_stars),
            moon_is_in_front: f32::from(u8::from(heavens.moon_is_in_front)),
            moon_gain: moon_gain(frame, heavens, linear) as f32,
            moon_glow: moon_glow(frame, exposure) as f32,
            moonlight: world(frame, to_moon * moonlight(frame, exposure, linear)).into(),
            airglow: airglow(frame, exposure, linear).as_vec3().into(),
            lamp_gain: lamp_gain(frame) as f32,
            night_vision: pair(night_vision(frame, exposure)),
            milky_way: milky_way(frame, exposure) as f32,
            ..self
        }
    }

    /// These, for a tile.
    pub fn on_tile(self, tile: Tile) -> Self {
        Self { tile_origin: tile.origin().as_vec2().into(), tile_size: tile.extent().as_vec2().into(), ..self }
    }

    /// These, without what differs between the tiles of a frame.
    pub fn of_frame(self) -> Self {
        Self { tile_origin: [0.0; 2], tile_size: [0.0; 2], ..self }
    }

    /// These, for shading a part of the tile.
    pub fn within(self, bounds: &Bounds) -> Self {
        Self { first_pixel: bounds.first.map(|pixel| pixel as f32), outline: bounds.outline.as_vec3().into(), ..self }
    }

    pub fn clear_color(&self) -> wgpu::Color {
        let [r, g, b, a] = self.background.map(f64::from);
        wgpu::Color { r, g, b, a }
    }
}

/// The cosine and sine of the share of a turn since the new year, in years that keep step with the seasons.
fn time_of_year(frame: &Frame) -> DVec2 {
    const YEAR_S: f64 = 365.2422 * 86_400.0;
    DVec2::from_angle(std::f64::consts::TAU * frame.time.timestamp() as f64 / YEAR_S)
}

/// As the target holds it.
fn background(background: Background, linear: bool) -> [f32; 4] {
    let Background::Color(color) = background else { return [0.0; 4] };
    let encoded = DVec3::from(color.map(f64::from)) / 255.0;
    (if linear { encoded.map(srgb_to_linear) } else { encoded }).as_vec3().extend(1.0).into()
}

fn world(frame: &Frame, earth_fixed: DVec3) -> Vec3 {
    (frame.ephemeris.world_from_earth * earth_fixed).as_vec3()
}

fn pair(pair: DVec2) -> [f32; 2] {
    pair.as_vec2().into()
}

fn matrix(matrix: DMat3) -> Matrix {
    matrix.as_mat3().to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0])
}
