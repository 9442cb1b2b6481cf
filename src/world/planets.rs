//! The five bright planets: places from Simon and others' theory in SOFA, and magnitudes by Mallama and Hilton (2018).

use glam::DVec3;
use sofars::{consts::DJ00, eph};

use super::{
    AU_KM, Ephemeris, LatLon,
    ephemeris::{from_au, retarded},
    knots::Motion,
    timescale::Epoch,
};

/// The declination and right ascension of the pole of Saturn's rings.
const SATURN_POLE: LatLon = LatLon { lat: 83.537, lon: 40.589 };

/// A planet that the naked eye sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planet {
    /// Never more than 28° from the Sun.
    Mercury = 1,
    /// The brightest.
    Venus = 2,
    /// The red one.
    Mars = 4,
    /// The largest.
    Jupiter = 5,
    /// Its magnitude includes its rings.
    Saturn = 6,
}

/// How a planet appears from the Earth's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlanetSight {
    /// Its apparent position, Earth-fixed, with light time and aberration.
    pub km: DVec3,
    /// Its visual magnitude above the air.
    pub magnitude: f64,
}

impl Planet {
    /// Outward from the Sun.
    pub const ALL: [Self; 5] = [Self::Mercury, Self::Venus, Self::Mars, Self::Jupiter, Self::Saturn];

    /// Its name, such as `Venus`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mercury => "Mercury",
            Self::Venus => "Venus",
            Self::Mars => "Mars",
            Self::Jupiter => "Jupiter",
            Self::Saturn => "Saturn",
        }
    }

    /// Its magnitude at 1 au from both the Sun and the Earth, for its directions from each in the ICRS.
    fn reduced_magnitude(self, from_sun: DVec3, from_earth: DVec3) -> f64 {
        let phase = from_sun.angle_between(from_earth).to_degrees();
        let series = |terms: &[f64]| terms.iter().rfold(0.0, |sum, term| sum * phase + term);
        match self {
            Self::Mercury => series(&[-0.613, 6.328e-2, -1.6336e-3, 3.3644e-5, -3.4265e-7, 1.6893e-9, -3.0334e-12]),
            Self::Venus if phase < 163.7 => series(&[-4.384, -1.044e-3, 3.687e-4, -2.814e-6, 8.938e-9]),
            Self::Venus => series(&[236.058_28, -2.819_14, 8.390_34e-3]),
            Self::Mars => series(&[-1.601, 2.267e-2, -1.302e-4]),
            Self::Jupiter => series(&[-9.395, -3.7e-4, 6.16e-4]),
            Self::Saturn => {
                // The rings add nothing while we see their unlit side.
                let [lit, seen] = [from_sun, from_earth].map(|direction| direction.dot(SATURN_POLE.unit()));
                let openness = (lit * seen).max(0.0).sqrt();
                series(&[-8.914, 0.026]) - openness * (1.825 + 0.378 * (-2.25 * phase).exp())
            }
        }
    }
}

impl Ephemeris {
    /// Where a planet is, to 0.03°, and how bright. It solves one orbit, so it suits every frame.
    ///
    /// ```
    /// # use daylit::world::{Ephemeris, LatLon, Observer, Planet};
    /// let venus = Ephemeris::at("2015-05-22T04:10:41Z".parse().unwrap()).planet(Planet::Venus);
    /// let seen = Observer::new(LatLon::new(23.176, -115.539)?).sees(venus.km);
    /// assert_eq!(format!("{:.0} {:.0} {:.1}", seen.elevation(), seen.azimuth(), venus.magnitude), "19 290 -4.3");
    /// # Ok::<(), daylit::Error>(())
    /// ```
    pub fn planet(&self, planet: Planet) -> PlanetSight {
        let orbit = from_au(eph::plan94(DJ00, Epoch::of(self.time).tt, planet as i32).unwrap_or_default().0);
        let earth = self.heliocentric_earth;
        let km = retarded(Motion { km: orbit.km - earth.km, km_per_day: orbit.km_per_day - earth.km_per_day });
        let dimming = 5.0 * (orbit.km.length() / AU_KM * km.length() / AU_KM).log10();
        PlanetSight {
            km: self.earth_from_stars * km,
            magnitude: planet.reduced_magnitude(orbit.km.normalize(), km.normalize()) + dimming,
        }
    }
}
