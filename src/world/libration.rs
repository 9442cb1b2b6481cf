//! How the Moon is turned, by the IAU's rotational elements (Archinal and others, 2011).

use glam::{DMat3, DVec3, dvec3};

use super::{Ephemeris, timescale::Epoch};

/// In degrees, at J2000 and for each day: the pole's right ascension and declination, and the prime meridian's angle.
const MEAN: DVec3 = dvec3(269.9949, 66.5392, 38.3213);
const DRIFT: DVec3 = dvec3(0.0031 / 36_525.0, 0.0130 / 36_525.0, 13.176_358_15);
/// The terms over 0.01°: an argument at J2000, its change in a century, and what it adds to each of the three.
const TERMS: [(f64, f64, DVec3); 5] = [
    (125.045, -1_935.536_452_5, dvec3(-3.8787, 1.5419, 3.5610)),
    (250.089, -3_871.072_905, dvec3(-0.1204, 0.0239, 0.1208)),
    (260.008, 475_263.332_872_5, dvec3(0.0700, -0.0278, -0.0642)),
    (176.625, 487_269.629_985, dvec3(-0.0172, 0.0068, 0.0158)),
    (357.529, 35_999.050_957_5, dvec3(0.0, 0.0, 0.0252)),
];

impl Ephemeris {
    /// Selenographic axes to Earth-fixed ones, with libration, to 0.03°. The Moon's x is at 0°N 0°E on its maps, the
    /// middle of the near side; y is at 90°E, beyond Mare Crisium; z is its north pole.
    ///
    /// ```
    /// # use daylit::world::{Ephemeris, LatLon};
    /// let sky = Ephemeris::at("1992-04-12T00:00:00Z".parse().unwrap());
    /// let facing_us = LatLon::from_unit(sky.earth_from_moon().transpose() * -sky.moon_km);
    /// assert_eq!(format!("{facing_us:#.1}"), "4.2°N 1.2°W");
    /// ```
    pub fn earth_from_moon(&self) -> DMat3 {
        let days = Epoch::of(self.time).tt;
        let swings = TERMS.iter().map(|(start, per_century, degrees)| {
            let (sin, cos) = (start + per_century * days / 36_525.0).to_radians().sin_cos();
            degrees * dvec3(sin, cos, sin)
        });
        let [right_ascension, declination, meridian] = (MEAN + DRIFT * days + swings.sum::<DVec3>()).to_array();
        self.earth_from_stars
            * DMat3::from_rotation_z((90.0 + right_ascension).to_radians())
            * DMat3::from_rotation_x((90.0 - declination).to_radians())
            * DMat3::from_rotation_z(meridian.to_radians())
    }
}
