//! Curves on the sphere as runs of pixels: halved until they are smooth, and broken where they go out of sight or
//! jump across a map's edge. Halves that cannot reach the frame are dropped, so zooming in adds little work.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use crate::scene::{Camera, Lens, Projection};

/// In radians: the longest step whose ends say where it lies, and the longest that is hidden if both its ends are.
const LONGEST_STEP: f64 = 0.2;
const HIDDEN_STEP: f64 = 0.05;
/// In Earth radii: a raised arc that passes nearer to the eye than this is traced no finer.
const NEAREST: f64 = 1e-6;
/// In pixels: chords that are straight without asking, the longest that can be, and how far a curve may stray.
const SHORT_CHORD: f64 = 4.0;
const LONG_CHORD: f64 = 96.0;
const TOLERANCE: f64 = 0.12;

/// An unbroken part of a curve.
pub(super) type Run = Vec<DVec2>;

/// What a vector stands for in the sky view. In the other views it is always a point.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Space {
    /// A point, in Earth radii.
    Ground,
    /// A direction from the eye.
    Sky,
}

pub(super) struct Tracer {
    pub space: Space,
    camera: Camera,
    size: DVec2,
    /// How far outside the frame a line may lie and still show.
    reach: f64,
    /// A step this short that is still not smooth is a break.
    finest_step: f64,
}

#[derive(Clone, Copy)]
struct Node {
    point: DVec3,
    pixel: Option<DVec2>,
}

impl Tracer {
    pub fn new(camera: Camera, size: DVec2, reach: f64) -> Self {
        Self { space: Space::Ground, camera, size, reach, finest_step: 0.02 / camera.pixels_per_radian().max(1.0) }
    }

    /// The pixel of an Earth-fixed point, if the picture shows it.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        if self.camera.lens == Lens::Map(Projection::Mercator) && point.z.abs() > PI.tanh() * point.length() {
            return None;
        }
        // Rounding would throw a curve that runs along the limb or a map's edge from side to side.
        let axes = self.camera.earth_from_camera;
        let nudge = if self.has_cut() { axes.y_axis * point.truncate().length() } else { axes.x_axis };
        match (self.camera.lens, self.space) {
            (Lens::Sky(_), Space::Sky) => self.camera.project_direction(point + nudge * 1e-12),
            _ => self.camera.project(point + nudge * 1e-12),
        }
    }

    /// Pixels per radian of what is being traced; for the ground in the sky view, of the nearest that is in the frame.
    pub fn pixels_per_radian(&self) -> f64 {
        let Camera { eye, earth_from_camera, scale, .. } = self.camera;
        if !self.looks_at_ground() {
            return self.camera.pixels_per_radian();
        }
        let half_field = (self.size.length() / 2.0 / scale.min_element()).atan();
        let is_perspective = self.camera.lens == Lens::Sky(Projection::Perspective);
        let off_nadir =
            if is_perspective { (earth_from_camera.x_axis.angle_between(-eye) - half_field).max(0.0) } else { 0.0 };
        let (across, along) = off_nadir.min((1.0 / eye.length()).asin()).sin_cos();
        let distance = eye.length() * along - (1.0 - eye.length_squared() * across * across).max(0.0).sqrt();
        self.camera.pixels_per_radian() / distance
    }

    fn looks_at_ground(&self) -> bool {
        matches!((self.camera.lens, self.space), (Lens::Sky(_), Space::Ground))
    }

    /// Whether the picture is a map with straight parallels, which is cut along the meridian opposite its centre.
    pub fn has_cut(&self) -> bool {
        matches!(self.camera.lens, Lens::Map(projection) if projection.has_straight_parallels())
    }

    /// Great circles from each unit vector to the next.
    pub fn path(&self, points: impl IntoIterator<Item = DVec3>) -> Vec<Run> {
        self.trace(points, &halfway)
    }

    /// A great circle whose height changes evenly from one point's to the other's. A map shows no height.
    pub fn raised(&self, from: DVec3, to: DVec3) -> Vec<Run> {
        if matches!(self.camera.lens, Lens::Map(_)) {
            return self.path([from.normalize(), to.normalize()]);
        }
        self.trace([from, to], &|a, b| halfway(a.normalize(), b.normalize()) * a.length().midpoint(b.length()))
    }

    /// Lines that are straight in longitude and latitude, the short way from each unit vector to the next. At a pole
    /// a vector must lean, however slightly, towards its longitude.
    pub fn plotted(&self, points: impl IntoIterator<Item = DVec3>) -> Vec<Run> {
        self.trace(points, &|a, b| {
            let ((a_east, a_cos), (b_east, b_cos)) =
                (a.truncate().normalize_and_length(), b.truncate().normalize_and_length());
            let lat = DVec2::new(a_cos + b_cos, a.z + b.z).normalize();
            ((a_east + b_east).normalize() * lat.x).extend(lat.y)
        })
    }

    /// The circle at a latitude, in degrees, about a pole.
    pub fn circle(&self, pole: DVec3, latitude: f64) -> Vec<Run> {
        let (height, radius) = latitude.to_radians().sin_cos();
        self.ring(pole * height, pole, radius)
    }

    /// A circle in space, square to a unit vector.
    pub fn ring(&self, center: DVec3, pole: DVec3, radius: f64) -> Vec<Run> {
        let (u, v) = pole.any_orthonormal_pair();
        let corners = [u, v, -u, -v, u].map(|spoke| center + spoke * radius);
        self.trace(corners, &|a, b| center + (a + b - 2.0 * center).normalize_or_zero() * radius)
    }

    /// A straight line through space.
    pub fn straight(&self, from: DVec3, to: DVec3) -> Vec<Run> {
        self.polyline([from, to])
    }

    /// Straight lines through space from each point to the next.
    pub fn polyline(&self, points: impl IntoIterator<Item = DVec3>) -> Vec<Run> {
        self.trace(points, &DVec3::midpoint)
    }

    fn trace(&self, points: impl IntoIterator<Item = DVec3>, middle: &impl Fn(DVec3, DVec3) -> DVec3) -> Vec<Run> {
        let mut runs = Vec::new();
        points.into_iter().map(|point| self.node(point)).reduce(|a, b| {
            self.step(a, b, middle, &mut runs);
            b
        });
        runs
    }

    fn node(&self, point: DVec3) -> Node {
        Node { point, pixel: self.project(point) }
    }

    fn step(&self, a: Node, b: Node, middle: &impl Fn(DVec3, DVec3) -> DVec3, runs: &mut Vec<Run>) {
        // Ground that is near the eye spans a wider angle from there than from the Earth's centre.
        let nearness = if self.looks_at_ground() {
            a.point.distance_squared(self.camera.eye).clamp(NEAREST * NEAREST, 1.0)
        } else {
            1.0
        };
        let length = (a.point.distance_squared(b.point) / (a.point.length_squared().max(1.0) * nearness)).sqrt();
        let chord = a.pixel.zip(b.pixel).filter(|_| length <= LONGEST_STEP);
        match chord {
            Some((p, q)) if self.misses_frame(p, q) => return,
            Some((p, q)) if p.distance(q) < SHORT_CHORD => return extend(runs, p, q),
            None if a.pixel.or(b.pixel).is_none() && length < HIDDEN_STEP => return,
            _ if length < self.finest_step => return,
            _ => {}
        }
        let half = self.node(middle(a.point, b.point));
        if let Some(((p, q), m)) = chord.zip(half.pixel)
            && is_straight(p, m, q)
        {
            return extend(runs, p, q);
        }
        self.step(a, half, middle, runs);
        self.step(half, b, middle, runs);
    }

    /// A short step strays from its chord by less than the chord's length.
    fn misses_frame(&self, p: DVec2, q: DVec2) -> bool {
        let margin = p.distance(q) + self.reach;
        (p.max(q) + margin).cmplt(DVec2::ZERO).any() || (p.min(q) - margin).cmpgt(self.size).any()
    }
}

/// The middle of the great circle between two unit vectors. Every way between opposite ones is as short as another.
fn halfway(a: DVec3, b: DVec3) -> DVec3 {
    if a.distance(-b) < 1e-9 { a.any_orthonormal_vector() } else { (a + b).normalize() }
}

/// Whether a run goes this many pixels from its start.
pub(super) fn spans(run: &Run, pixels: f64) -> bool {
    run.iter().any(|point| point.distance_squared(run[0]) >= pixels * pixels)
}

/// The parts of some runs that are outside a circle.
pub(super) fn outside(runs: &[Run], center: DVec2, radius: f64) -> Vec<Run> {
    let mut parts = Vec::new();
    for &[from, to] in runs.iter().flat_map(|run| run.array_windows()) {
        let (direction, length) = (to - from).normalize_and_length();
        let nearest = (center - from).dot(direction);
        let half_chord = (radius * radius - (center - from).length_squared() + nearest * nearest).max(0.0).sqrt();
        let (enters, leaves) = (nearest - half_chord, nearest + half_chord);
        if half_chord == 0.0 || enters >= length || leaves <= 0.0 {
            extend(&mut parts, from, to);
            continue;
        }
        if enters > 0.0 {
            extend(&mut parts, from, from + direction * enters);
        }
        if leaves < length {
            extend(&mut parts, from + direction * leaves, to);
        }
    }
    parts
}

/// Across a jump the middle lies at one end of the chord, however straight that is.
fn is_straight(p: DVec2, middle: DVec2, q: DVec2) -> bool {
    let ((direction, length), offset) = ((q - p).normalize_and_length(), middle - p.midpoint(q));
    length < LONG_CHORD && offset.perp_dot(direction).abs() < TOLERANCE && offset.dot(direction).abs() < length / 4.0
}

fn extend(runs: &mut Vec<Run>, from: DVec2, to: DVec2) {
    match runs.last_mut() {
        Some(run) if run.last() == Some(&from) => run.push(to),
        _ => runs.push(vec![from, to]),
    }
}
