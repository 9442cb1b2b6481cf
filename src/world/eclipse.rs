//! The geometry of eclipses, with the conventions of Espenak and Meeus's catalogues.

use glam::DVec3;

use super::{
    Ephemerides, Ephemeris, LatLon, SUN_RADIUS_KM,
    coords::{EQUATOR_KM, POLAR_RATIO},
    solve::{instant, root, turning_point},
};

/// The Moon's mean limb, which makes partial phases.
const MOON_LIMB_KM: f64 = 0.272_488 * EQUATOR_KM;
/// The Moon's valley floors, through which the last of the Sun shines.
const MOON_VALLEYS_KM: f64 = 0.272_281 * EQUATOR_KM;
/// The air enlarges the Earth's shadow by a fiftieth.
const SHADOW_ENLARGEMENT: f64 = 1.02;
/// The Earth's radius at 45°, which stands for its flattened outline.
const EARTH_OUTLINE_KM: f64 = 0.998_340 * EQUATOR_KM;
/// Scales WGS 84 to the unit sphere.
const TO_SPHERE: DVec3 = DVec3::new(1.0 / EQUATOR_KM, 1.0 / EQUATOR_KM, 1.0 / (EQUATOR_KM * POLAR_RATIO));
const HOUR_S: f64 = 3600.0;

/// How much of the Sun or Moon an eclipse hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EclipseType {
    /// All of it.
    Total,
    /// All of the Sun but a ring.
    Annular,
    /// Total along part of its path and annular along the rest.
    Hybrid,
    /// Part of it.
    Partial,
    /// The Moon is only dimmed, in the Earth's penumbra.
    Penumbral,
}

impl EclipseType {
    /// Its name in `daylit events`, such as `total`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Total => "total",
            Self::Annular => "annular",
            Self::Hybrid => "hybrid",
            Self::Partial => "partial",
            Self::Penumbral => "penumbral",
        }
    }
}

/// An eclipse at its greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eclipse {
    /// Its type.
    pub kind: EclipseType,
    /// For a central solar eclipse, the ratio of the diameters, and for any other the covered share of the Sun's.
    /// For a lunar eclipse, the share of the Moon's diameter in the umbra, or in the penumbra if it misses that.
    pub magnitude: f64,
    /// How far the shadow's axis passes north of the eclipsed body's centre (solar), or the Moon north of the axis
    /// (lunar), in equatorial radii of the Earth.
    pub gamma: f64,
    /// Where a solar eclipse is greatest, or where the eclipsed Moon is overhead.
    pub at: LatLon,
}

/// A line from the Sun past the Moon: the shadow's axis, or a ray along its edge.
pub(super) struct Axis {
    pub sun_km: DVec3,
    pub moon_km: DVec3,
}

impl Axis {
    pub fn of(ephemeris: &Ephemeris) -> Self {
        let (sun_km, moon_km) = ephemeris.shadow_casters();
        Self { sun_km, moon_km }
    }

    /// Its nearest point to the Earth's centre.
    pub fn offset_km(&self) -> DVec3 {
        self.moon_km.reject_from(self.sun_km - self.moon_km)
    }

    /// The same where the Earth is a unit sphere, so that a length under 1 is a hit.
    pub fn offset_on_sphere(&self) -> DVec3 {
        (self.moon_km * TO_SPHERE).reject_from((self.sun_km - self.moon_km) * TO_SPHERE)
    }

    /// Where it meets the ground, or else the point of the Earth's edge that it passes closest to.
    pub fn ground_km(&self) -> DVec3 {
        let (offset, sunward) = (self.offset_on_sphere(), ((self.sun_km - self.moon_km) * TO_SPHERE).normalize());
        (offset + sunward * (1.0 - offset.length_squared()).max(0.0).sqrt()).normalize() / TO_SPHERE
    }

    /// From that point: the angular radii of the Sun and of a Moon of this size, and the angle between their centres.
    fn discs(&self, moon_radius_km: f64) -> [f64; 3] {
        let [sun, moon] = [self.sun_km, self.moon_km].map(|body| body - self.ground_km());
        [(SUN_RADIUS_KM / sun.length()).asin(), (moon_radius_km / moon.length()).asin(), angle(sun, moon)]
    }

    fn moon_looks_larger(&self) -> bool {
        let [sun, moon, _] = self.discs(MOON_VALLEYS_KM);
        moon > sun
    }
}

/// Unlike an arc cosine, this keeps its precision for small angles.
fn angle(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b))
}

pub(super) fn geodetic(surface_km: DVec3) -> LatLon {
    LatLon::from_unit(surface_km * TO_SPHERE * TO_SPHERE)
}

impl Ephemeris {
    /// Where the axis of the Moon's shadow meets WGS 84, if it does.
    pub fn shadow_center(&self) -> Option<LatLon> {
        let axis = Axis::of(self);
        let hits = axis.moon_km.dot(axis.sun_km) > 0.0 && axis.offset_on_sphere().length() < 1.0;
        hits.then(|| geodetic(axis.ground_km()))
    }
}

/// The solar eclipse of a new Moon, if it has one, with its Unix time.
pub(super) fn solar(ephemerides: &mut Ephemerides, new_moon: f64) -> Option<(f64, Eclipse)> {
    let mut axis_at = |time| Axis::of(&ephemerides.at(instant(time)));
    let greatest = turning_point(|time| axis_at(time).offset_km().length_squared(), new_moon, HOUR_S);
    let axis = axis_at(greatest);
    let [sun, moon, apart] = axis.discs(MOON_VALLEYS_KM);
    let covered = |moon: f64| (sun + moon - apart) / (2.0 * sun);
    let umbral_type = if moon > sun { EclipseType::Total } else { EclipseType::Annular };
    let depth = axis.offset_on_sphere().length() - 1.0;

    let (kind, magnitude) = if depth < 0.0 {
        // The ground is farthest from the Moon at the two ends of the path, so a hybrid is annular at one of them.
        let changes = [-4.0 * HOUR_S, 4.0 * HOUR_S].into_iter().any(|reach| {
            let mut miss = |time| axis_at(time).offset_on_sphere().length() - 1.0;
            let outside = (greatest + reach, miss(greatest + reach));
            let end = root(miss, (greatest, depth), outside);
            axis_at(end).moon_looks_larger() != axis.moon_looks_larger()
        });
        (if changes { EclipseType::Hybrid } else { umbral_type }, moon / sun)
    } else if apart < (sun - moon).abs() {
        (umbral_type, covered(moon))
    } else {
        (EclipseType::Partial, covered(axis.discs(MOON_LIMB_KM)[1]))
    };
    let eclipse = Eclipse { kind, magnitude, gamma: gamma(axis.offset_km()), at: geodetic(axis.ground_km()) };
    (magnitude > 0.0).then_some((greatest, eclipse))
}

/// The lunar eclipse of a full Moon, if it has one, with its Unix time.
pub(super) fn lunar(ephemerides: &mut Ephemerides, full_moon: f64) -> Option<(f64, Eclipse)> {
    let mut casters_at = |time| ephemerides.at(instant(time)).shadow_casters();
    let off_axis = |(sun, moon): (DVec3, DVec3)| angle(moon, -sun);
    let greatest = turning_point(|time| off_axis(casters_at(time)).powi(2), full_moon, HOUR_S);
    let (sun, moon) = casters_at(greatest);

    let radius = |size_km: f64, body: DVec3| (size_km / body.length()).asin();
    let parallaxes = radius(EARTH_OUTLINE_KM, moon) + radius(EQUATOR_KM, sun);
    let [penumbral, umbral] = [1.0, -1.0].map(|side| {
        let shadow = SHADOW_ENLARGEMENT * (parallaxes + side * radius(SUN_RADIUS_KM, sun));
        0.5 + 0.5 * (shadow - off_axis((sun, moon))) / radius(MOON_LIMB_KM, moon)
    });
    let (kind, magnitude) = match umbral {
        1.0.. => (EclipseType::Total, umbral),
        0.0.. => (EclipseType::Partial, umbral),
        _ => (EclipseType::Penumbral, penumbral),
    };
    let eclipse = Eclipse { kind, magnitude, gamma: gamma(moon.reject_from(sun)), at: LatLon::from_unit(moon) };
    (magnitude > 0.0).then_some((greatest, eclipse))
}

fn gamma(offset_km: DVec3) -> f64 {
    (offset_km.length() / EQUATOR_KM).copysign(offset_km.z)
}
