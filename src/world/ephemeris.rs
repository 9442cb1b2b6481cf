//! The apparent Sun and Moon and the Earth's orientation, from the IAU's SOFA algorithms.
//!
//! The long series are evaluated only at knots on a fixed grid of dynamical time and interpolated between them. So
//! nearby instants share nearly all of the work, and an instant has the same answer alone as in any series.
//!
//! This uses routines derived from SOFA's, unchanged, through the `sofars` crate. It is not itself software provided
//! or endorsed by SOFA, whose terms are in `assets/licenses/sofa.txt`.

use chrono::{DateTime, Utc};
use glam::{DMat3, DVec3};
use sofars::{consts::DJ00, eph, erst, pnp};

use super::{
    knots::{Knots, Motion, Stencil},
    timescale::{DAY_S, Epoch},
};

/// The astronomical unit.
pub const AU_KM: f64 = 149_597_870.7;
/// The Sun's radius, as eclipse predictions take it.
pub const SUN_RADIUS_KM: f64 = 696_000.0;
/// The Moon's mean radius.
pub const MOON_RADIUS_KM: f64 = 1737.4;
pub(super) const LIGHT_KM_PER_DAY: f64 = 299_792.458 * DAY_S;

/// Knot spacings. Interpolation then adds under 0.01″ to the Sun and 0.2″ to the Moon.
const EARTH_KNOT_DAYS: f64 = 5.0;
const MOON_KNOT_DAYS: f64 = 2.0;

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
    /// In the ICRS.
    pub(super) heliocentric_earth: Motion,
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
    /// The ephemeris at any instant; fastest within a few days of the last one.
    pub fn at(&mut self, time: DateTime<Utc>) -> Ephemeris {
        let Epoch { tt, ut1 } = Epoch::of(time);
        let earth = self.heliocentric_earth(tt);
        let stencil = Stencil::around(tt / MOON_KNOT_DAYS, i64::MAX);
        let knots = self.moon.of(&stencil, |knot| {
            let tt = knot * MOON_KNOT_DAYS;
            (from_au(eph::moon98(DJ00, tt)), Equator::at(tt))
        });
        let moon = retarded(stencil.motion(knots.map(|(moon, _)| moon), MOON_KNOT_DAYS)) + moon_correction_km(tt);
        let equators = knots.map(|(_, equator)| equator);

        let sidereal_angle = erst::era00(DJ00, ut1) + stencil.cubic(equators.map(|equator| equator.equinox_to_origin));
        let obliquity = stencil.cubic(equators.map(|equator| equator.obliquity));
        let equator_from_earth = DMat3::from_rotation_z(sidereal_angle);
        let earth_from_stars =
            equator_from_earth.transpose() * stencil.cubic(equators.map(|equator| equator.from_stars));
        let moon_caster_km = earth_from_stars * moon;
        let path_share = 1.0 - moon.normalize().dot(earth.km_per_day) / LIGHT_KM_PER_DAY;
        Ephemeris {
            time,
            sun_km: earth_from_stars * retarded(earth).normalize() * -earth.km.length(),
            moon_km: moon_caster_km * path_share,
            world_from_earth: DMat3::from_rotation_x(-obliquity) * equator_from_earth,
            earth_from_stars,
            moon_caster_km,
            heliocentric_earth: earth,
        }
    }

    fn heliocentric_earth(&mut self, tt: f64) -> Motion {
        // SOFA's theory spans a century either side of J2000. From two days beyond that, its end orbit repeats.
        const REACH_DAYS: f64 = 36_525.0;
        const ORBIT_DAYS: f64 = 365.256_363;
        let orbits_beyond = ((tt.abs() - REACH_DAYS - 2.0) / ORBIT_DAYS).ceil().max(0.0);
        let tt = tt - (orbits_beyond * ORBIT_DAYS).copysign(tt);
        let stencil = Stencil::around(tt / EARTH_KNOT_DAYS, (REACH_DAYS / EARTH_KNOT_DAYS) as i64);
        let knots =
            self.earth.of(&stencil, |knot| from_au(eph::epv00(DJ00, knot * EARTH_KNOT_DAYS).unwrap_or_default().0));
        stencil.motion(knots, EARTH_KNOT_DAYS)
    }
}

pub(super) fn from_au([au, au_per_day]: [[f64; 3]; 2]) -> Motion {
    Motion { km: DVec3::from(au) * AU_KM, km_per_day: DVec3::from(au_per_day) * AU_KM }
}

/// The position one light time ago. Between two bodies that is light time and aberration together, to 0.003″.
pub(super) fn retarded(Motion { km, km_per_day }: Motion) -> DVec3 {
    km - km_per_day * (km.length() / LIGHT_KM_PER_DAY)
}

/// What JPL's DE440 has that SOFA's short theory of the Moon leaves out: up to 18″.
fn moon_correction_km(tt: f64) -> DVec3 {
    /// Signed bytes along the ICRS axes. The middle row is at J2000.
    const ROWS: &[[u8; 3]] = include_bytes!("../../assets/moon.bin").as_chunks().0;
    const REACH: i64 = ROWS.len() as i64 / 2;
    const STEP_DAYS: f64 = 1.5;
    const UNIT_KM: f64 = 0.4;
    let stencil = Stencil::around((tt / STEP_DAYS).clamp(-REACH as f64, REACH as f64), REACH);
    let rows = [0, 1, 2, 3].map(|row| ROWS[(REACH + stencil.first + row) as usize]);
    stencil.cubic(rows.map(|row| DVec3::from(row.map(|byte| f64::from(byte as i8))))) * UNIT_KM
}

/// The true equator and equinox of date: IAU 2006 precession with IAU 2000B nutation.
#[derive(Clone, Debug, Default)]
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
}
