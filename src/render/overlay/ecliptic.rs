//! On the globe: an arrow to the Sun, and the plane of the Earth's orbit.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::{
    ink::Ink,
    sheet::{SIDES, Sheet},
    sun::GOLD,
};

const ARROW: Ink = Ink::line(GOLD, 1.0, 2.4);
const FOOT: Ink = Ink::line(GOLD, 1.0, 6.0);
const NAME: Ink = Ink::text([255, 232, 178], 14.0);
/// The length of the arrow's barbs in units, and their angle from its shaft in radians.
const BARB: f64 = 13.0;
const BARB_ANGLE: f64 = 0.42;
/// Where the arrow may end, in Earth radii. The furthest that is in the frame is used.
const TIPS: [f64; 6] = [1.6, 1.5, 1.4, 1.3, 1.2, 1.1];
const PLANE: Ink = Ink { halo: 0.0, ..Ink::line([255, 226, 160], 0.22, 1.0) };
const RIM: Ink = Ink { opacity: 0.6, halo: 0.3, ..PLANE };
const PLANE_NAME: Ink = Ink { opacity: 0.85, ..Ink::text(PLANE.color, 12.0) };
/// The radii of the plane's rings, from the ground to its rim.
const RINGS: [f64; 4] = [1.0, 1.15, 1.3, 1.45];
/// The Sun passes one in about a month.
const SPOKES: u8 = 12;

pub(super) fn draw(sheet: &mut Sheet) {
    arrow(sheet);
    plane(sheet);
}

fn arrow(sheet: &mut Sheet) {
    let to_sun = sheet.frame.to_sun;
    let tip = TIPS.into_iter().find(|&tip| sheet.spot(to_sun * tip, 0.0).is_some()).unwrap_or(TIPS[0]);
    let shaft = sheet.tracer.straight(to_sun, to_sun * tip);
    sheet.lines(&shaft, ARROW);
    sheet.keep_clear(&shaft, ARROW);
    if let Some(foot) = sheet.spot(to_sun, FOOT.size) {
        sheet.dot(foot, FOOT);
    }
    let Some(point) = sheet.spot(to_sun * tip, BARB) else { return };
    // An arrow that points at the eye is only its foot.
    if let Some(back) = shaft.last().map(|run| (run[0] - point).clamp_length_max(BARB * sheet.unit)) {
        let [left, right] = [BARB_ANGLE, -BARB_ANGLE].map(|angle| point + DVec2::from_angle(angle).rotate(back));
        sheet.lines(&[vec![left, point, right]], ARROW);
    }
    sheet.label_beside("To the Sun", NAME, point, 10.0 * sheet.unit, &[&SIDES[2..], &SIDES[..2]].concat());
}

fn plane(sheet: &mut Sheet) {
    let earth_from_world = sheet.frame.ephemeris.world_from_earth.transpose();
    let [ground, .., rim] = RINGS;
    for radius in RINGS {
        let ink = if radius == ground || radius == rim { RIM } else { PLANE };
        sheet.lines(&sheet.tracer.ring(DVec3::ZERO, earth_from_world.z_axis, radius), ink);
    }
    let spoke = |number| earth_from_world * DVec2::from_angle(TAU * f64::from(number) / f64::from(SPOKES)).extend(0.0);
    let spokes: Vec<_> = (0..SPOKES).map(spoke).collect();
    for &spoke in &spokes {
        sheet.lines(&sheet.tracer.straight(spoke * ground, spoke * rim), PLANE);
    }
    // The name goes at the side of the rim that is away from the arrow.
    let right = sheet.frame.camera.earth_from_camera.y_axis;
    let away = -right.dot(sheet.frame.to_sun).signum();
    let ends = spokes.iter().filter_map(|&spoke| sheet.spot(spoke * rim, 0.0));
    if let Some(end) = ends.max_by(|a, b| (a.x * away).total_cmp(&(b.x * away))) {
        let outward = away as i8;
        sheet.label_beside("Ecliptic", PLANE_NAME, end, 6.0 * sheet.unit, &[[outward, 0], [0, -1], [-outward, -1]]);
    }
}
