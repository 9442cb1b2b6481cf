//! The apparent Sun and Moon and the Earth's orientation, from the IAU's SOFA algorithms.
//!
//! The long series are evaluated only at knots on a fixed grid of dynamical time and interpolated between them. So
//! nearby instants share nearly all of the work, and an instant has the same answer alone as in any series.
//!
//! This uses routines derived from SOFA's, unchanged, through the `sofars` crate. It is not itself software provided
//! or endorsed by SOFA, whose terms are in `assets/licenses/sofa.txt`.

use chrono::{DateTime, Utc};
use glam::{DMat3, DVec3, FloatExt};
use sofars::{consts::DJ00, eph, erst, pnp};

use super::timescale::{DAY_S, Epoch};

/// The astronomical unit.
pub const AU_KM: f64 = 149_597_870.7;
/// The Sun's radius, as eclipse predictions take it.
pub const SUN_RADIUS_KM: f64 = 696_000.0;
/// The Moon's mean radius.
pub const MOON_RADIUS_KM: f64 = 1737.4;
pub(super) const LIGHT_KM_PER_DAY: f64 = 299_792.458 * DAY_S;

/// Knot spacings. Interpolation then adds under 0.01″ to the Sun and 0.1″ to the Moon.
const EARTH_KNOT_DAYS: f64 = 3.0;
const MOON_KNOT_DAYS: f64 = 0.5;

/// Where the Sun and the Moon are, and how the Earth is turned, at one instant.
///
/// ```
/// # use daylit::world::{Ephemeris, LatLon};
/// let solstice = Ephemeris::at("2024-06-21T12:00:00Z".parse().unwrap());
/// let subsolar = LatLon::from_unit(solstice.sun_km);
/// assert_eq!(format!("{:.2} {:.2}", subsolar.lat, subsolar.lon), "23.44 0.48");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ephemeris {
    /// The instant.
    pub time: DateTime<Utc>,
    /// The apparent Sun from the Earth's centre, Earth-fixed.
    pub sun_km: DVec3,
    /// The apparent Moon from the Earth's centre, Earth-fixed. Its length is the light's path, as JPL gives it.
    pub moon_km: DVec3,
    /// Earth-fixed to the ecliptic of date: x to the March equinox, z to ecliptic north.
    pub world_from_earth: DMat3,
    /// The ICRS (J2000 equatorial) to Earth-fixed.
    pub earth_from_stars: DMat3,
    moon_caster_km: DVec3,
}

impl Ephemeris {
    /// One instant, in about 0.1 ms. For many, [`Ephemerides`] is several hundred times as fast.
    ///
    /// Outside [`YEARS`](super::YEARS) the answer stays plausible, but loses its stated accuracy.
    pub fn at(time: DateTime<Utc>) -> Self {
        Ephemerides::default().at(time)
    }

    /// The Sun and the Moon, Earth-fixed, for casting shadows along straight lines: each is where the light that now
    /// reaches the Earth passed it, in the frame that moves with the Earth.
    pub fn shadow_casters(&self) -> (DVec3, DVec3) {
        (self.sun_km, self.moon_caster_km)
    }

    /// The sunlit share of the Moon's disc, from 0 to 1.
    pub fn moon_lit(&self) -> f64 {
        0.5 - 0.5 * (self.sun_km - self.moon_km).normalize().dot(self.moon_km.normalize())
    }
}

/// Gives exactly what [`Ephemeris::at`] does, and remembers the slow terms between calls. Keep one for a game's loop.
#[derive(Clone, Debug, Default)]
pub struct Ephemerides {
    earth: Knots<Motion>,
    moon: Knots<(Motion, Equator)>,
}

impl Ephemerides {
    /// The ephemeris at any instant; fastest within a day or two of the last one.
    pub fn at(&mut self, time: DateTime<Utc>) -> Ephemeris {
        let Epoch { tt, ut1 } = Epoch::of(time);
        let (earth, share) = self.earth.around(tt / EARTH_KNOT_DAYS, |knot| heliocentric_earth(knot * EARTH_KNOT_DAYS));
        let earth = Motion::between(earth, share, EARTH_KNOT_DAYS);
        let ([(moon_0, equator_0), (moon_1, equator_1)], share) = self.moon.around(tt / MOON_KNOT_DAYS, |knot| {
            let tt = knot * MOON_KNOT_DAYS;
            (Motion::from_au(eph::moon98(DJ00, tt)), Equator::at(tt))
        });
        let moon = Motion::between([moon_0, moon_1], share, MOON_KNOT_DAYS).retarded() + moon_correction_km(tt);
        let equator = equator_0.lerp(&equator_1, share);

        let sidereal_angle = erst::era00(DJ00, ut1) + equator.equinox_to_origin;
        let equator_from_earth = DMat3::from_rotation_z(sidereal_angle);
        let earth_from_stars = equator_from_earth.transpose() * equator.from_stars;
        let moon_caster_km = earth_from_stars * moon;
        let path_share = 1.0 - moon.normalize().dot(earth.km_per_day) / LIGHT_KM_PER_DAY;
        Ephemeris {
            time,
            sun_km: earth_from_stars * earth.retarded().normalize() * -earth.km.length(),
            moon_km: moon_caster_km * path_share,
            world_from_earth: DMat3::from_rotation_x(-equator.obliquity) * equator_from_earth,
            earth_from_stars,
            moon_caster_km,
        }
    }
}

/// The last few knots used, each in the slot that its index gives.
#[derive(Clone, Debug)]
struct Knots<T>([Option<(i64, T)>; 8]);

impl<T: Copy> Default for Knots<T> {
    fn default() -> Self {
        Self([None; 8])
    }
}

impl<T: Copy> Knots<T> {
    /// The knots on either side of a fractional index, and the share of the way between them.
    fn around(&mut self, index: f64, evaluate: impl Fn(f64) -> T) -> ([T; 2], f64) {
        let first = index.floor();
        let pair = [first as i64, first as i64 + 1].map(|knot| {
            let slot = &mut self.0[knot.rem_euclid(8) as usize];
            match *slot {
                Some((held, value)) if held == knot => value,
                _ => slot.insert((knot, evaluate(knot as f64))).1,
            }
        });
        (pair, index - first)
    }
}

/// A position and velocity along the ICRS axes.
#[derive(Clone, Copy, Debug)]
struct Motion {
    km: DVec3,
    km_per_day: DVec3,
}

impl Motion {
    fn from_au([au, au_per_day]: [[f64; 3]; 2]) -> Self {
        Self { km: DVec3::from(au) * AU_KM, km_per_day: DVec3::from(au_per_day) * AU_KM }
    }

    /// The cubic that has both knots' positions and velocities.
    fn between([a, b]: [Self; 2], share: f64, days: f64) -> Self {
        let chord = (b.km - a.km) / days;
        let square = 3.0 * chord - 2.0 * a.km_per_day - b.km_per_day;
        let cube = a.km_per_day + b.km_per_day - 2.0 * chord;
        Self {
            km: a.km + (a.km_per_day + (square + cube * share) * share) * (share * days),
            km_per_day: a.km_per_day + (2.0 * square + 3.0 * share * cube) * share,
        }
    }

    /// The position one light time ago. Between two bodies that is light time and aberration together, to 0.003″.
    fn retarded(self) -> DVec3 {
        self.km - self.km_per_day * (self.km.length() / LIGHT_KM_PER_DAY)
    }
}

fn heliocentric_earth(tt: f64) -> Motion {
    // SOFA's theory spans a century either side of J2000. Beyond that, repeat its first or last orbit.
    const REACH_DAYS: f64 = 36_525.0;
    const ORBIT_DAYS: f64 = 365.256_363;
    let orbits_beyond = ((tt.abs() - REACH_DAYS) / ORBIT_DAYS).ceil().max(0.0);
    let within = (tt - (orbits_beyond * ORBIT_DAYS).copysign(tt)).clamp(-REACH_DAYS, REACH_DAYS);
    Motion::from_au(eph::epv00(DJ00, within).unwrap_or_default().0)
}

/// What JPL's DE440 has that SOFA's short theory of the Moon leaves out: up to 18″.
fn moon_correction_km(tt: f64) -> DVec3 {
    const ROWS: &[[u8; 3]] = include_bytes!("../../assets/moon.bin").as_chunks().0;
    const FIRST_TT: f64 = -36_540.0;
    const STEP_DAYS: f64 = 1.5;
    const UNIT_KM: f64 = 0.4;
    let index = (tt - FIRST_TT) / STEP_DAYS;
    let rows = (index as usize).checked_sub(1).and_then(|first| ROWS.get(first..)?.first_chunk());
    rows.map_or(DVec3::ZERO, |rows: &[_; 4]| {
        let [a, b, c, d] = rows.map(|row| DVec3::from(row.map(|byte| f64::from(byte as i8))) * UNIT_KM);
        let knots = [(b, c - a), (c, d - b)].map(|(km, across)| Motion { km, km_per_day: across / (2.0 * STEP_DAYS) });
        Motion::between(knots, index.fract(), STEP_DAYS).km
    })
}

/// The true equator and equinox of date: IAU 2006 precession with IAU 2000B nutation.
#[derive(Clone, Copy, Debug)]
struct Equator {
    from_stars: DMat3,
    obliquity: f64,
    /// Sidereal time minus the Earth's rotation angle.
    equinox_to_origin: f64,
}

impl Equator {
    fn at(tt: f64) -> Self {
        let (gamma, phi, psi, mean_obliquity) = pnp::pfw06(DJ00, tt);
        let (nutation_longitude, nutation_obliquity) = pnp::nut00b(DJ00, tt);
        let obliquity = mean_obliquity + nutation_obliquity;
        let rows = pnp::fw2m(gamma, phi, psi + nutation_longitude, obliquity);
        let precession = sofars::vm::anpm(erst::gmst06(DJ00, 0.0, DJ00, tt) - erst::era00(DJ00, 0.0));
        Self {
            from_stars: DMat3::from_cols_array_2d(&rows).transpose(),
            obliquity,
            equinox_to_origin: precession + nutation_longitude * mean_obliquity.cos(),
        }
    }

    fn lerp(&self, next: &Self, share: f64) -> Self {
        Self {
            from_stars: self.from_stars + (next.from_stars - self.from_stars) * share,
            obliquity: self.obliquity.lerp(next.obliquity, share),
            equinox_to_origin: self.equinox_to_origin.lerp(next.equinox_to_origin, share),
        }
    }
}
