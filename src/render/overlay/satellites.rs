//! Satellites as points, and a tracked one's label, ground track and footprint.

use glam::{DVec2, DVec3};

use super::{
    ink::Ink,
    paint::Point,
    sheet::{SIDES, Sheet},
};
use crate::{
    scene::{Frame, Lens},
    world::{EARTH_RADIUS_KM, Fix, Horizon, Satellite, Satellites},
};

const SUNLIT: [u8; 3] = [255, 250, 232];
const SHADOWED: [u8; 3] = [104, 124, 164];
/// The diameters of a point in a small group and in a swarm, and the counts between which it shrinks.
const POINT_SIZES: [f64; 2] = [4.0, 1.7];
const GROUP_COUNTS: [f64; 2] = [50.0, 5000.0];
const MINT: [u8; 3] = [120, 240, 208];
const TRACKED_SIZE: f64 = 5.5;
const RING: Ink = Ink { halo: 0.7, ..Ink::line(MINT, 1.0, 1.5) };
const RING_RADIUS: f64 = 6.5;
const LABEL: Ink = Ink::text([220, 255, 246], 14.0);
const FOOTPRINT: Ink = Ink::line(MINT, 0.6, 1.1);
/// The parts of a track, in orbits from now.
const TRACK: [([f64; 2], Ink); 2] =
    [([0.0, 1.0], Ink::line(MINT, 0.9, 1.5)), ([-0.5, 0.0], Ink::line(MINT, 0.6, 1.3).dashed(8.0))];
const STEPS_PER_ORBIT: f64 = 720.0;
/// What is this near the eye is the ridden satellite, or is docked to it.
const ABOARD_KM: f64 = 25.0;

pub(super) fn draw(sheet: &mut Sheet, satellites: &Satellites) {
    let view = Viewpoint::of(sheet.frame);
    let tracked = tracked(sheet.frame, satellites);
    labels(sheet, &view, &tracked);
    points(sheet, &view, satellites);
    tracks(sheet, &view, &tracked);
}

fn labels(sheet: &mut Sheet, view: &Viewpoint, tracked: &[(&Satellite, Fix)]) {
    for (satellite, fix) in tracked {
        let Some(spot) = view.pixel(fix).filter(|&spot| is_near(sheet.size, spot, 2.0 * RING_RADIUS * sheet.unit))
        else {
            continue;
        };
        let radius = RING_RADIUS * sheet.unit;
        sheet.dot(spot, Ink::line(color(fix.sunlit(sheet.frame.to_sun)), 1.0, TRACKED_SIZE));
        sheet.ring(spot, radius, RING);
        sheet.room.take(spot, DVec2::splat(2.0 * radius));
        sheet.label_beside(&satellite.name, LABEL, spot, radius + 5.0 * sheet.unit, &SIDES);
    }
}

fn points(sheet: &mut Sheet, view: &Viewpoint, satellites: &Satellites) {
    let frame = sheet.frame;
    let [few, many] = GROUP_COUNTS.map(f64::ln);
    let crowding = (((satellites.iter().len() as f64).ln() - few) / (many - few)).clamp(0.0, 1.0);
    let size = POINT_SIZES[0] + (POINT_SIZES[1] - POINT_SIZES[0]) * crowding;
    let frame_size = sheet.size;
    let radius = size * sheet.unit / 2.0;
    let halo_width = if crowding < 0.5 { 1.2 * sheet.unit } else { 0.0 };
    let place = |fix: Fix| {
        let spot = view.pixel(&fix).filter(|&spot| is_near(frame_size, spot, radius + halo_width + 1.0))?;
        let [red, green, blue] = color(fix.sunlit(frame.to_sun));
        Some(Point {
            shape: [spot.x, spot.y, radius, halo_width].map(|length| length as f32),
            color: [red, green, blue, 255],
        })
    };
    sheet.points(satellites.at(frame.time).filter_map(place));
}

fn tracks(sheet: &mut Sheet, view: &Viewpoint, tracked: &[(&Satellite, Fix)]) {
    let frame = sheet.frame;
    for &(satellite, fix) in tracked {
        for ([from, to], ink) in TRACK {
            let steps = (from * STEPS_PER_ORBIT) as i32..=(to * STEPS_PER_ORBIT) as i32;
            let fixes = steps.filter_map(|step| satellite.orbits_from(frame.time, f64::from(step) / STEPS_PER_ORBIT));
            let fixes: Vec<_> = fixes.collect();
            sheet.lines(&sheet.tracer.path(fixes.iter().map(|fix| fix.up)), ink);
            if view.sky_eye_km.is_some() && view.point(&fix).is_some() {
                sheet.lines(&sheet.tracer.polyline(fixes.iter().filter_map(|fix| view.point(fix))), ink);
            }
        }
        if let Lens::Globe { .. } = frame.camera.lens {
            sheet.lines(&sheet.tracer.polyline([fix.up].into_iter().chain(view.point(&fix))), FOOTPRINT);
        }
        // From aboard, the footprint is the horizon itself.
        if view.point(&fix).is_some() {
            let reach = Horizon { height_km: fix.altitude_km }.dip_deg();
            sheet.lines(&sheet.tracer.circle(fix.up, 90.0 - reach), FOOTPRINT);
        }
    }
}

/// Those that cannot be placed are left out; the renderer reports them.
fn tracked<'a>(frame: &Frame, satellites: &'a Satellites) -> Vec<(&'a Satellite, Fix)> {
    let found = frame.scene.track.iter().filter_map(|name| satellites.find(name).ok());
    let mut tracked: Vec<_> = found.filter_map(|one| Some((one, one.at(frame.time).ok()?))).collect();
    tracked.sort_by_key(|(satellite, _)| satellite.number);
    tracked.dedup_by_key(|(satellite, _)| satellite.number);
    tracked
}

fn color(sunlit: f64) -> [u8; 3] {
    let [dark, light] = [SHADOWED, SUNLIT].map(|color| DVec3::from(color.map(f64::from)));
    (dark.lerp(light, sunlit) + 0.5).as_u8vec3().into()
}

/// Whether a spot is within so many pixels of a frame.
fn is_near(frame_size: DVec2, spot: DVec2, reach: f64) -> bool {
    (spot - spot.clamp(DVec2::ZERO, frame_size)).abs().max_element() <= reach
}

/// Puts satellites, which are placed over WGS 84, round the sphere that is drawn.
struct Viewpoint<'a> {
    frame: &'a Frame,
    sky_eye_km: Option<DVec3>,
}

impl<'a> Viewpoint<'a> {
    fn of(frame: &'a Frame) -> Self {
        Self { frame, sky_eye_km: matches!(frame.camera.lens, Lens::Sky(_)).then(|| frame.eye_km()) }
    }

    /// In Earth radii. From above it keeps its place and altitude, and in the sky its direction and distance.
    fn point(&self, fix: &Fix) -> Option<DVec3> {
        let Some(eye_km) = self.sky_eye_km else { return Some(fix.up * (1.0 + fix.altitude_km / EARTH_RADIUS_KM)) };
        let sight_km = fix.km - eye_km;
        (sight_km.length() > ABOARD_KM).then(|| self.frame.camera.eye + sight_km / EARTH_RADIUS_KM)
    }

    fn pixel(&self, fix: &Fix) -> Option<DVec2> {
        self.frame.camera.project(self.point(fix)?)
    }
}
