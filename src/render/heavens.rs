//! Where the camera sees the Sun and the Moon, and how far the eye has opened.

use super::exposure::{Exposure, moon_glow, moon_share};
use crate::{
    scene::{Frame, Layer, Lens, Projection},
    world::{self, AU_KM, EARTH_RADIUS_KM, Horizon, MOON_RADIUS_KM, Occultation, SUN_RADIUS_KM, air},
};
use glam::{DVec2, DVec3, dvec2};

/// The halo's reach, in radii of the Sun.
pub(super) const GLARE_RADII: f64 = 24.0;
const MOON_RADII: f64 = 1.5;
/// The reach of the Moon's glow, in its radii.
pub(super) const MOON_GLOW_RADII: f64 = 48.0;
/// The share of the Sun's light that drowns its corona.
pub(super) const CORONA_SUN_LEFT: f64 = 0.04;

/// The air's optical depth overhead, as it dims the stars.
pub(super) const STAR_DIMMING: DVec3 = DVec3::new(0.1, 0.14, 0.2);

/// A sphere as seen from the camera, Earth-fixed.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub direction: DVec3,
    pub sine_radius: f64,
    /// Its height over its width.
    pub flattening: f64,
}

impl Disc {
    /// The angle of so many of its radii.
    fn angle(self, radii: f64) -> f64 {
        (radii * self.sine_radius).min(1.0).asin()
    }
}

/// The Sun and the Moon in one frame.
pub(super) struct Heavens {
    pub sun: Disc,
    pub moon: Disc,
    /// Whether each layer is on and could touch the frame.
    pub shows_sun: bool,
    pub shows_moon: bool,
    pub shows_corona: bool,
    /// Whether the Moon's shadow could touch the Earth.
    pub is_eclipse: bool,
    pub moon_is_in_front: bool,
    /// The observer's up, in the sky view.
    pub zenith: DVec3,
    horizon: Horizon,
    /// Whether the Moon's light on the air counts.
    pub is_moonlit: bool,
    pub exposure: Exposure,
    /// The share of the Sun's light that an eclipse leaves to the sky round the observer.
    pub sunlight: f64,
    /// The share of it that the Moon's disc leaves.
    pub sun_left: f64,
    /// The share of it that the air over the observer leaves.
    pub through_air: DVec3,
    /// The share of it that reaches the camera.
    pub sun_seen: DVec3,
}

impl Heavens {
    pub fn new(frame: &Frame) -> Self {
        let ephemeris = &frame.ephemeris;
        let has = |layer| frame.layers.has(layer);
        let place = frame.scene.spot().filter(|_| matches!(frame.camera.lens, Lens::Sky(_)));
        let eye_km = frame.eye_km();
        let disc = |km: DVec3, radius_km: f64| Disc {
            direction: km.normalize(),
            sine_radius: (radius_km / km.length()).min(0.99),
            flattening: 1.0,
        };
        // Only the real Sun has parallax, and only it is ever behind the Moon.
        let is_real = frame.scene.sun_model() == world::SunModel::Precise;
        let sun_km = if is_real { ephemeris.sun_km - eye_km } else { frame.to_sun * AU_KM };
        let (sun, moon) = (disc(sun_km, SUN_RADIUS_KM), disc(ephemeris.moon_km - eye_km, MOON_RADIUS_KM));

        let (toward, moon_km) = (ephemeris.sun_km.normalize(), ephemeris.moon_km);
        let penumbra_km = MOON_RADIUS_KM + moon_km.length() * SUN_RADIUS_KM / ephemeris.sun_km.length();
        let is_eclipse = has(Layer::Eclipse)
            && is_real
            && moon_km.dot(toward) > 0.0
            && moon_km.cross(toward).length() < 1.02 * (EARTH_RADIUS_KM + penumbra_km);
        let past_moon = if is_real { Occultation::seen_from(ephemeris, eye_km).light_left() } else { 1.0 };
        let sun_left = if has(Layer::Moon) { past_moon } else { 1.0 };

        let mut heavens = Self {
            sun,
            moon,
            shows_sun: false,
            shows_moon: false,
            shows_corona: false,
            is_eclipse,
            moon_is_in_front: place.is_none() && (moon_km - eye_km).dot(eye_km) < 0.0 && moon_km.dot(eye_km) > 0.0,
            zenith: place.map_or(DVec3::Z, |place| place.unit()),
            horizon: frame.camera.horizon(),
            is_moonlit: false,
            exposure: Exposure::FIXED,
            sunlight: if is_eclipse { past_moon } else { 1.0 },
            sun_left,
            through_air: DVec3::ONE,
            sun_seen: DVec3::splat(sun_left),
        };
        if place.is_some() {
            heavens.see_from_place(frame);
        } else if has(Layer::Sun) {
            heavens.sun_seen *= past_limb(eye_km, sun, has(Layer::Atmosphere));
        }
        let is_behind_globe = || {
            place.is_none()
                && past_limb(eye_km, Disc { sine_radius: 1.2 * sun.sine_radius, ..sun }, false) == DVec3::ZERO
        };
        heavens.shows_sun =
            has(Layer::Sun) && sun_left > 0.0 && touches(frame, heavens.sun, GLARE_RADII) && !is_behind_globe();
        let moon_radii = if moon_glow(frame, heavens.exposure) > 0.0 { MOON_GLOW_RADII } else { MOON_RADII };
        heavens.shows_moon = has(Layer::Moon) && touches(frame, heavens.moon, moon_radii);
        heavens.shows_corona = place.is_some()
            && has(Layer::Sun)
            && sun_left < CORONA_SUN_LEFT
            && touches(frame, heavens.sun, GLARE_RADII);
        heavens
    }

    /// The axis and the angle, in radians, within which each of the two that shows is drawn.
    pub fn cones(&self) -> impl Iterator<Item = (DVec3, f64)> + use<> {
        let cone = |disc: Disc, radii| (disc.direction, disc.angle(radii));
        [self.shows_sun.then(|| cone(self.sun, GLARE_RADII)), self.shows_moon.then(|| cone(self.moon, MOON_RADII))]
            .into_iter()
            .flatten()
    }

    /// Refraction, the horizon and the eye.
    fn see_from_place(&mut self, frame: &Frame) {
        let dip = self.horizon.dip_deg();
        let above_horizon = self.elevation(self.sun.direction) + dip;
        if frame.layers.has(Layer::Atmosphere) {
            (self.sun, self.moon) = (self.refract(self.sun), self.refract(self.moon));
            self.through_air = self.horizon.transmittance(frame.scene.haze, self.elevation(self.sun.direction));
        }
        let height = 2.0 * self.sun.sine_radius.to_degrees() * self.sun.flattening;
        self.sun_seen *= self.through_air * (0.5 + (self.elevation(self.sun.direction) + dip) / height).clamp(0.0, 1.0);
        self.exposure = Exposure::of_sky(frame, self.sun, above_horizon, self.sunlight);
        // By day the Moon adds a millionth, and from high up some of the night is always in view.
        let sees_night = self.elevation(self.sun.direction) < dip - 4.0;
        let sees_moonlight = self.elevation(self.moon.direction) > -dip - 10.0 && moon_share(frame) > 1e-3;
        self.is_moonlit = frame.layers.has(Layer::Atmosphere) && sees_night && sees_moonlight;
    }

    /// Degrees above the horizon.
    pub fn elevation(&self, direction: DVec3) -> f64 {
        direction.dot(self.zenith).clamp(-1.0, 1.0).asin().to_degrees()
    }

    /// Where the air makes a direction appear.
    pub fn lift(&self, direction: DVec3) -> DVec3 {
        self.raise(direction, self.horizon.apparent_elevation(self.elevation(direction)))
    }

    /// The same azimuth at another elevation.
    fn raise(&self, direction: DVec3, elevation: f64) -> DVec3 {
        let bend = (elevation - self.elevation(direction)).to_radians();
        direction * bend.cos() + self.zenith.reject_from_normalized(direction).normalize_or_zero() * bend.sin()
    }

    /// The lower edge is lifted more than the upper.
    fn refract(&self, disc: Disc) -> Disc {
        let (elevation, radius) = (self.elevation(disc.direction), disc.sine_radius.to_degrees());
        let [low, high] = [-radius, radius].map(|offset| self.horizon.apparent_elevation(elevation + offset));
        let flattening = ((high - low) / (2.0 * radius)).clamp(0.01, 1.0);
        Disc { direction: self.raise(disc.direction, low.midpoint(high)), flattening, ..disc }
    }
}

/// Whether the ground leaves any of the frame open.
pub(super) fn sees_space(frame: &Frame) -> bool {
    let camera = &frame.camera;
    match camera.lens {
        Lens::Globe { .. } => half_diagonal(frame, 1.0).tan() > 1.0,
        Lens::Sky(Projection::Perspective) => {
            let furthest = camera.earth_from_camera.x_axis.angle_between(-camera.eye) + half_diagonal(frame, 1.0);
            furthest.to_degrees() > 90.0 - camera.horizon().dip_deg()
        }
        Lens::Sky(_) => true,
        Lens::Map(_) => false,
    }
}

/// The share of the Sun that shows past the Earth and through its air, summed over strips of the disc.
fn past_limb(eye_km: DVec3, sun: Disc, has_air: bool) -> DVec3 {
    const STRIPS: u32 = 32;
    let (centre, grazing) = (sun.direction.angle_between(-eye_km), air::transmittance(0.0).powf(2.0));
    let strip = |index: u32| {
        let angle = centre + sun.sine_radius * (f64::from(2 * index + 1) / f64::from(STRIPS) - 1.0);
        match eye_km.length() * angle.min(std::f64::consts::FRAC_PI_2).sin().abs() - EARTH_RADIUS_KM {
            height if height < 0.0 => DVec3::ZERO,
            height if has_air => grazing.powf((-height / air::RAYLEIGH_SCALE_KM).exp()),
            _ => DVec3::ONE,
        }
    };
    (0..STRIPS).map(strip).sum::<DVec3>() / f64::from(STRIPS)
}

/// Whether anything within `radii` of a disc's centre could be in the frame.
fn touches(frame: &Frame, disc: Disc, radii: f64) -> bool {
    let camera = &frame.camera;
    let (forward, tangent_per_unit) = match camera.lens {
        Lens::Globe { distance } => (-camera.earth_from_camera.x_axis, (distance * distance - 1.0).sqrt().recip()),
        Lens::Sky(Projection::Perspective) => (camera.earth_from_camera.x_axis, 1.0),
        Lens::Sky(_) => return true,
        Lens::Map(_) => return false,
    };
    disc.direction.angle_between(forward) < half_diagonal(frame, tangent_per_unit) + disc.angle(radii)
}

/// The angle from a perspective camera's axis to just past the frame's furthest corner.
pub(super) fn half_diagonal(frame: &Frame, tangent_per_unit: f64) -> f64 {
    let (camera, size) = (&frame.camera, frame.scene.size);
    let corner: DVec2 = camera.origin.abs().max((dvec2(size.width.into(), size.height.into()) - camera.origin).abs());
    ((corner + 2.0) / camera.scale * tangent_per_unit).length().atan()
}
