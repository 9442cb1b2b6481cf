//! Where the camera sees the Sun and the Moon, and how far the eye has opened.

use crate::{
    scene::{Frame, Layer, Lens, Projection},
    world::{self, AU_KM, EARTH_RADIUS_KM, MOON_RADIUS_KM, SUN_RADIUS_KM, air},
};
use glam::{DMat3, DVec2, DVec3, FloatExt, dvec2};

/// The halo's reach, in radii of the Sun, as `glare` in `heavens.wgsl` draws it.
const GLARE_RADII: f64 = 24.0;
const MOON_RADII: f64 = 1.5;
/// Stops of exposure by the Sun's elevation. They follow about two thirds of the sky's fading, so dusk looks like dusk.
const ADAPTATION: [(f64, f64); 9] = [
    (-18.0, 17.0),
    (-12.0, 16.0),
    (-9.0, 13.2),
    (-6.0, 9.7),
    (-3.0, 6.0),
    (0.0, 3.6),
    (4.0, 2.2),
    (12.0, 1.3),
    (35.0, 0.9),
];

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
    /// Whether the Moon's shadow could touch the Earth.
    pub is_eclipse: bool,
    pub moon_is_in_front: bool,
    /// The observer's up, in the sky view.
    pub zenith: DVec3,
    /// What the sky view multiplies sunlight by, and 1 in the others.
    pub adaptation: f64,
    /// The share of the Sun's light that reaches the camera.
    pub sun_seen: DVec3,
}

impl Heavens {
    pub fn new(frame: &Frame) -> Self {
        let ephemeris = &frame.ephemeris;
        let has = |layer| frame.layers.has(layer);
        let place = frame.scene.spot().filter(|_| matches!(frame.camera.lens, Lens::Sky(_)));
        let eye_km = match frame.camera.lens {
            Lens::Globe { distance } => frame.camera.earth_from_camera.x_axis * distance * EARTH_RADIUS_KM,
            _ => place.map_or(DVec3::ZERO, |place| place.wgs84_km()),
        };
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
        let apart = sun.direction.distance(moon.direction) + sun.sine_radius - moon.sine_radius;
        let past_moon = if has(Layer::Moon) { (apart / (2.0 * sun.sine_radius)).clamp(0.0, 1.0) } else { 1.0 };

        let mut heavens = Self {
            sun,
            moon,
            shows_sun: false,
            shows_moon: false,
            is_eclipse,
            moon_is_in_front: place.is_none() && (moon_km - eye_km).dot(eye_km) < 0.0 && moon_km.dot(eye_km) > 0.0,
            zenith: place.map_or(DVec3::Z, |place| place.unit()),
            adaptation: 1.0,
            sun_seen: DVec3::splat(past_moon),
        };
        if place.is_some() {
            heavens.stand_on_ground(has(Layer::Atmosphere), if is_eclipse { past_moon } else { 1.0 });
        } else if has(Layer::Sun) {
            heavens.sun_seen *= past_limb(eye_km, sun, has(Layer::Atmosphere));
        }
        let is_behind_globe = || {
            place.is_none()
                && past_limb(eye_km, Disc { sine_radius: 1.2 * sun.sine_radius, ..sun }, false) == DVec3::ZERO
        };
        heavens.shows_sun = has(Layer::Sun) && touches(frame, heavens.sun, GLARE_RADII) && !is_behind_globe();
        heavens.shows_moon = has(Layer::Moon) && touches(frame, heavens.moon, MOON_RADII);
        heavens
    }

    /// The axis and the angle, in radians, within which each of the two that shows is drawn.
    pub fn cones(&self) -> impl Iterator<Item = (DVec3, f64)> + use<> {
        let cone = |disc: Disc, radii| (disc.direction, disc.angle(radii));
        [self.shows_sun.then(|| cone(self.sun, GLARE_RADII)), self.shows_moon.then(|| cone(self.moon, MOON_RADII))]
            .into_iter()
            .flatten()
    }

    /// Refraction, the horizon and the eye. `sunlight` is the share that an eclipse leaves.
    fn stand_on_ground(&mut self, has_air: bool, sunlight: f64) {
        if has_air {
            let elevation = self.elevation(self.sun.direction);
            let after = ADAPTATION.iter().position(|(at, _)| *at > elevation).unwrap_or(ADAPTATION.len() - 1).max(1);
            let ((low, more), (high, fewer)) = (ADAPTATION[after - 1], ADAPTATION[after]);
            let stops = elevation.clamp(low, high).remap(low, high, more, fewer);
            self.adaptation = stops.exp2() * sunlight.max(2e-4).powf(-0.65);
            (self.sun, self.moon) = (self.refract(self.sun), self.refract(self.moon));
            self.sun_seen *= air::transmittance(self.elevation(self.sun.direction));
        }
        self.sun_seen *= (0.5 + self.sun.direction.dot(self.zenith) / (2.0 * self.sun.sine_radius)).clamp(0.0, 1.0);
    }

    /// Degrees above the horizon.
    pub fn elevation(&self, direction: DVec3) -> f64 {
        direction.dot(self.zenith).clamp(-1.0, 1.0).asin().to_degrees()
    }

    /// Where the air makes a direction appear.
    pub fn lift(&self, direction: DVec3) -> DVec3 {
        let bend = world::refraction_deg(self.elevation(direction)).to_radians();
        direction * bend.cos() + self.zenith.reject_from_normalized(direction).normalize_or_zero() * bend.sin()
    }

    fn refract(&self, disc: Disc) -> Disc {
        let (elevation, radius) = (self.elevation(disc.direction), disc.sine_radius.to_degrees());
        let squeeze = world::refraction_deg(elevation - radius) - world::refraction_deg(elevation + radius);
        Disc { direction: self.lift(disc.direction), flattening: (1.0 - squeeze / (2.0 * radius)).min(1.0), ..disc }
    }
}

/// The Moon's axes: it keeps one face to the Earth and its pole near the ecliptic's. Libration is left out.
pub(super) fn world_from_moon(frame: &Frame) -> DMat3 {
    let to_earth = -(frame.ephemeris.world_from_earth * frame.ephemeris.moon_km).normalize();
    let east = DVec3::Z.cross(to_earth).normalize();
    DMat3::from_cols(to_earth, east, to_earth.cross(east))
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
    let (camera, size) = (&frame.camera, frame.scene.size);
    let (forward, tangent_per_unit) = match camera.lens {
        Lens::Globe { distance } => (-camera.earth_from_camera.x_axis, (distance * distance - 1.0).sqrt().recip()),
        Lens::Sky(Projection::Perspective) => (camera.earth_from_camera.x_axis, 1.0),
        _ => return true,
    };
    let corner: DVec2 = camera.origin.abs().max((dvec2(size.width.into(), size.height.into()) - camera.origin).abs());
    let field = ((corner + 2.0) / camera.scale * tangent_per_unit).length().atan();
    disc.direction.angle_between(forward) < field + disc.angle(radii)
}
