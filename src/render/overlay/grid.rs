//! Lines that hang on the Earth's axis or the zenith: the grid, the named parallels, and the axis itself.

use glam::{DMat3, DVec2, DVec3, dvec2};

use super::{
    ink::Ink,
    sheet::{Sheet, beside},
    trace::Run,
};
use crate::{
    scene::Lens,
    world::{Horizon, LatLon},
};

/// Degrees between lines. The finest that keeps them [`CLOSEST`] units apart is used.
const STEPS: [f64; 11] = [30.0, 15.0, 5.0, 2.0, 1.0, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01];
const CLOSEST: f64 = 100.0;
/// No more than this many lines are drawn on either side of the frame's middle.
const MOST_LINES: f64 = 1000.0;
/// As near to a pole as still has a longitude.
const POLE: f64 = 89.999_99;
const COMPASS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

const LINE: Ink = Ink::line([225, 236, 255], 0.28, 1.0);
/// Against a smooth sky a halo would read as a second line.
const SKY_LINE: Ink = Ink { halo: 0.0, ..Ink::line([255; 3], 0.3, 1.0) };
const EQUATOR_OPACITY: f32 = 0.45;
const DEGREES: Ink = Ink { opacity: 0.85, ..Ink::text([215, 226, 240], 12.0) };
const COMPASS_POINT: Ink = Ink::text([255; 3], 17.0);
const CIRCLE: Ink = Ink::line([190, 232, 235], 0.62, 1.0).dashed(9.0);
const CIRCLE_NAME: Ink = Ink::text(CIRCLE.color, 12.0);
const AXIS: Ink = Ink::line([240, 244, 255], 1.0, 2.0);
/// Where the axis ends, in Earth radii.
const AXIS_TIP: f64 = 1.2;

/// Latitude and longitude or, in the sky, elevation and azimuth.
struct Graticule {
    earth_from_grid: DMat3,
    is_sky: bool,
    /// The lowest latitude; in the sky, the horizon's elevation.
    bottom: f64,
}

pub(super) fn grid(sheet: &mut Sheet) {
    let is_sky = matches!(sheet.frame.camera.lens, Lens::Sky(_));
    let local = sheet.frame.scene.spot().unwrap_or_default().earth_from_local();
    let compass = DMat3::from_cols(local.y_axis, local.x_axis, local.z_axis);
    let bottom = if is_sky { -Horizon { height_km: sheet.frame.scene.altitude }.dip_deg() } else { -POLE };
    let grid = Graticule { earth_from_grid: if is_sky { compass } else { DMat3::IDENTITY }, is_sky, bottom };
    let ink = if is_sky { SKY_LINE } else { LINE };
    let middle = grid.middle(sheet);
    let (lat_step, lon_step) = grid.steps(sheet, middle);
    let most = (2.0 * sheet.size.length() / (CLOSEST * sheet.unit)).clamp(12.0, MOST_LINES);

    if is_sky {
        for (point, name) in (0..).zip(COMPASS) {
            grid.label_horizon(sheet, 45.0 * f64::from(point), name, COMPASS_POINT);
        }
    }
    for lat in around(middle.lat, lat_step, most).filter(|&lat| lat.abs() < POLE && lat >= bottom) {
        let runs = sheet.tracer.circle(grid.earth_from_grid.z_axis, lat);
        sheet.lines(&runs, if lat == 0.0 { Ink { opacity: EQUATOR_OPACITY, ..ink } } else { ink });
        if lat != bottom {
            let sign = if is_sky && lat < 0.0 { "-" } else { "" };
            let size = degrees(lat, if is_sky { ["", ""] } else { ["N", "S"] });
            label_left_end(sheet, &runs, &format!("{sign}{size}"), DEGREES);
        }
    }

    let outline = sheet.tracer.has_cut().then(|| LatLon::from_unit(-sheet.frame.camera.earth_from_camera.x_axis).lon);
    for lon in around(middle.lon, lon_step, most.min(180.0 / lon_step)).map(|lon| (lon + 540.0) % 360.0 - 180.0) {
        // Where they converge, only four reach the pole.
        let top = if outline.is_some() || lon % 90.0 == 0.0 { POLE } else { 90.0 - lat_step };
        let runs = grid.meridian(sheet, lon, top);
        if outline.is_none_or(|edge| ((lon - edge) / 2.0).to_radians().sin().abs() > 1e-9) {
            sheet.lines(&runs, ink);
        }
        let foot = furthest(sheet, &runs, DVec2::Y).filter(|foot| foot.y > sheet.size.y - 1.0);
        if is_sky && lon % 45.0 != 0.0 {
            grid.label_horizon(sheet, lon, &degrees(lon.rem_euclid(360.0), ["", ""]), DEGREES);
        } else if let Some(foot) = foot.filter(|_| !is_sky) {
            sheet.label_on(&degrees(lon, ["E", "W"]), DEGREES, foot);
        }
    }
    for lon in outline.into_iter().flat_map(|edge| [edge - 1e-5, edge + 1e-5]) {
        sheet.lines(&grid.meridian(sheet, lon, POLE), ink);
    }
}

impl Graticule {
    fn point(&self, lat: f64, lon: f64) -> DVec3 {
        self.earth_from_grid * LatLon { lat, lon }.unit()
    }

    fn meridian(&self, sheet: &Sheet, lon: f64, top: f64) -> Vec<Run> {
        let foot = if self.is_sky { self.bottom } else { -top };
        sheet.tracer.path([foot, foot.midpoint(top), top].map(|lat| self.point(lat, lon)))
    }

    /// The point that shows nearest to the frame's middle, found by ever smaller steps from the camera's own.
    fn middle(&self, sheet: &Sheet) -> LatLon {
        let miss = |at: &LatLon| {
            let pixel = sheet.tracer.project(self.point(at.lat, at.lon));
            pixel.map_or(f64::INFINITY, |pixel| pixel.distance(sheet.size / 2.0))
        };
        let start = LatLon::from_unit(self.earth_from_grid.transpose() * sheet.frame.camera.earth_from_camera.x_axis);
        (0..80).fold(start, |best, round| {
            let step = 30.0 * 0.85_f64.powi(round);
            let near = [(0.0, 0.0), (step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)]
                .map(|(north, east)| LatLon { lat: (best.lat + north).clamp(-90.0, 90.0), lon: best.lon + east });
            near.into_iter().min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(best)
        })
    }

    /// Degrees between parallels, and between meridians, of which there are fewer near a pole.
    fn steps(&self, sheet: &Sheet, middle: LatLon) -> (f64, f64) {
        let units_per_degree = sheet.frame.camera.pixels_per_radian().to_radians() / sheet.unit;
        let step = |scale: f64| STEPS.into_iter().rfind(|step| step * units_per_degree * scale >= CLOSEST);
        let narrowing = if sheet.tracer.has_cut() { 1.0 } else { 2.0 * middle.lat.to_radians().cos() };
        (step(1.0).unwrap_or(STEPS[0]), step(narrowing.min(1.0)).unwrap_or(STEPS[0]))
    }

    fn label_horizon(&self, sheet: &mut Sheet, azimuth: f64, text: &str, ink: Ink) {
        let height = (16.0 * sheet.unit / sheet.frame.camera.pixels_per_radian()).to_degrees();
        // On the ground where the lens shows any, but from aloft in the sky, as the ground has labels of its own.
        let first = if self.bottom < 0.0 { 1.0 } else { -1.0 };
        let sides = [first, -first].map(|side| self.point((self.bottom + side * height.min(45.0)).max(-POLE), azimuth));
        if let Some(spot) = sides.into_iter().find_map(|point| sheet.spot(point, 1.0)) {
            sheet.label_on(text, ink, spot);
        }
    }
}

/// `count` multiples of `step` on each side of `middle`, without their rounding errors.
fn around(middle: f64, step: f64, count: f64) -> impl Iterator<Item = f64> {
    let count = count.round() as i32;
    (-count..count).map(move |n| (((middle / step).round() + f64::from(n)) * step * 100.0).round() / 100.0)
}

fn degrees(angle: f64, [positive, negative]: [&str; 2]) -> String {
    let size = (angle.abs() * 100.0).round() / 100.0;
    format!(
        "{size}°{}",
        if size % 180.0 == 0.0 {
            ""
        } else if angle > 0.0 {
            positive
        } else {
            negative
        }
    )
}

/// The point of a curve, within the frame, that lies furthest in a direction.
fn furthest(sheet: &Sheet, runs: &[Run], direction: DVec2) -> Option<DVec2> {
    let clipped = |&[from, to]: &[DVec2; 2]| {
        let [a, b] = [DVec2::ZERO, sheet.size].map(|corner| (corner - from) / (to - from));
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        (enters <= leaves).then(|| [from.lerp(to, enters), from.lerp(to, leaves)])
    };
    let points = runs.iter().flat_map(|run| run.array_windows()).filter_map(clipped).flatten();
    points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
}

fn label_left_end(sheet: &mut Sheet, runs: &[Run], text: &str, ink: Ink) {
    let Some(end) = furthest(sheet, runs, DVec2::NEG_X) else { return };
    let gap = dvec2(6.0, 2.0) * sheet.unit;
    sheet.label(text, ink, 2.0, |size| [[-1, 0], [1, -1], [1, 1]].map(|side| beside(end, gap, size, side)));
}

pub(super) fn circles(sheet: &mut Sheet) {
    let tilt = sheet.frame.ephemeris.world_from_earth.z_axis.z.acos().to_degrees();
    let named = [
        (0.0, "Equator"),
        (tilt, "Tropic of Cancer"),
        (-tilt, "Tropic of Capricorn"),
        (90.0 - tilt, "Arctic Circle"),
        (tilt - 90.0, "Antarctic Circle"),
    ];
    for (lat, name) in named {
        let runs = sheet.tracer.circle(DVec3::Z, lat);
        sheet.lines(&runs, if lat == 0.0 { CIRCLE.dashed(0.0) } else { CIRCLE });
        label_left_end(sheet, &runs, name, CIRCLE_NAME);
    }
}

pub(super) fn axis(sheet: &mut Sheet) {
    for pole in [DVec3::Z, DVec3::NEG_Z] {
        sheet.lines(&sheet.tracer.straight(pole, pole * AXIS_TIP), AXIS);
    }
}
