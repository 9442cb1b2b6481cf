//! Projections of the unit sphere, forward. `shaders/scene/projection.wgsl` has the inverses.
//!
//! The sphere's x axis points at the middle of the picture, y to the right and z up. Formulas are from Snyder's
//! *Map Projections: A Working Manual* (1987) and, for Equal Earth, Šavrič, Patterson and Jenny (2018).

use super::Projection;
use glam::{DVec2, DVec3, dvec2};
use std::f64::consts::{FRAC_PI_2, PI, SQRT_2};

/// Robinson's table: the length of each fifth parallel and its distance from the equator.
#[rustfmt::skip]
pub(crate) const ROBINSON: [[f64; 2]; 19] = [
    [1.0000, 0.0000], [0.9986, 0.0620], [0.9954, 0.1240], [0.9900, 0.1860], [0.9822, 0.2480],
    [0.9730, 0.3100], [0.9600, 0.3720], [0.9427, 0.4340], [0.9216, 0.4958], [0.8962, 0.5571],
    [0.8679, 0.6176], [0.8350, 0.6769], [0.7986, 0.7346], [0.7597, 0.7903], [0.7186, 0.8435],
    [0.6732, 0.8936], [0.6213, 0.9394], [0.5722, 0.9761], [0.5322, 1.0000],
];

impl Projection {
    /// Where a unit vector lands, if the projection shows it.
    pub fn forward(self, point: DVec3) -> Option<DVec2> {
        let across = dvec2(point.y, point.z);
        match self {
            Self::Orthographic => (point.x >= 0.0).then_some(across),
            Self::Perspective => (point.x > 1e-6).then(|| across / point.x),
            Self::Azimuthal | Self::Fisheye => {
                let angle = across.length().atan2(point.x);
                (angle <= self.extent().x).then(|| across.normalize_or(DVec2::X) * angle)
            }
            _ => Some(self.graticule(point.y.atan2(point.x), point.z.atan2(point.x.hypot(point.y)))),
        }
    }

    /// Whether parallels are straight, so that the map is centred in longitude only and cut opposite its centre.
    pub fn has_straight_parallels(self) -> bool {
        !matches!(self, Self::Azimuthal | Self::Orthographic | Self::Perspective | Self::Fisheye)
    }

    /// Half the width and height of the whole map.
    pub fn extent(self) -> DVec2 {
        match self {
            Self::Orthographic | Self::Perspective => DVec2::ONE,
            Self::Azimuthal => DVec2::splat(PI),
            Self::Fisheye => DVec2::splat(FRAC_PI_2),
            _ => dvec2(self.graticule(PI, 0.0).x, self.graticule(0.0, FRAC_PI_2).y),
        }
    }

    /// The projections with straight parallels, from radians.
    fn graticule(self, lon: f64, lat: f64) -> DVec2 {
        match self {
            // Cut at 85°, where the map is square.
            Self::Mercator => dvec2(lon, lat.tan().asinh().clamp(-PI, PI)),
            Self::EqualEarth => {
                let [a1, a2, a3, a4] = [1.340264, -0.081106, 0.000893, 0.003796];
                let m = 3_f64.sqrt() / 2.0;
                let theta = (m * lat.sin()).asin();
                let (t2, t6) = (theta.powi(2), theta.powi(6));
                let slope = a1 + 3.0 * a2 * t2 + t6 * (7.0 * a3 + 9.0 * a4 * t2);
                dvec2(lon * theta.cos() / (m * slope), theta * (a1 + a2 * t2 + t6 * (a3 + a4 * t2)))
            }
            Self::Robinson => {
                let row = robinson(lat.abs().to_degrees() / 5.0);
                dvec2(0.8487 * lon * row.x, 1.3523 * row.y.copysign(lat))
            }
            Self::Mollweide => {
                // Solves u - sin u = π (1 - sin |lat|) for u = π - 2 |θ|, which stays well conditioned at the poles.
                let area = PI * (1.0 - lat.abs().sin());
                let newton = |u: f64, _| if u < 1e-3 { u } else { u - (u - u.sin() - area) / (1.0 - u.cos()) };
                let theta = (FRAC_PI_2 - (0..4).fold((6.0 * area).cbrt(), newton) / 2.0).copysign(lat);
                dvec2(2.0 * SQRT_2 / PI * lon * theta.cos(), SQRT_2 * theta.sin())
            }
            _ => dvec2(lon, lat),
        }
    }
}

/// The cubic through the four rows of the table nearest to a fractional row.
fn robinson(row: f64) -> DVec2 {
    let first = (row as usize).clamp(1, 16) - 1;
    let t = row - first as f64;
    let (a, b, c) = (t - 1.0, t - 2.0, t - 3.0);
    let weights = [-a * b * c / 6.0, t * b * c / 2.0, -t * a * c / 2.0, t * a * b / 6.0];
    ROBINSON[first..].iter().zip(weights).map(|(row, weight)| DVec2::from(*row) * weight).sum()
}
