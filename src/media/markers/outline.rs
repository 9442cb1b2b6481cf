//! Lines and polygons as GIS files hold them: on a flat sheet of longitude and latitude. A polygon that crosses the
//! sheet's edge is cut there, and one that holds a pole runs along it. Neither is a part of its outline on the globe.

use std::{collections::BTreeMap, mem};

use super::{Course, LONGEST_LABEL, MOST_ARC_SEGMENTS, Reader, Style, checked, too_many_arcs};
use crate::{Result, world::LatLon};

/// The longitudes of a sheet's left and right edges, in its two usual spans.
const EDGES: [[f64; 2]; 2] = [[-180.0, 180.0], [0.0, 360.0]];
/// In degrees: how far from an edge, and from a pole, published data puts what is meant to be on it.
const EDGE_TOLERANCE: f64 = 1.1e-4;
const POLE_TOLERANCE: f64 = 0.01;
/// In degrees of longitude: a straight step that plainly goes the short way round.
const LONGEST_STEP: f64 = 179.0;

/// A valid position whose longitude is as it was written, since that says which way a line goes round.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    lon: f64,
    lat: f64,
}

impl Vertex {
    pub fn new(lon: f64, lat: f64) -> Result<Self> {
        // Reprojection leaves a pole a rounding error out.
        let lat = if (lat.abs() - 90.0).abs() < 1e-9 { lat.round() } else { lat };
        checked(lat, lon).map(|_| Self { lon, lat })
    }

    pub fn place(self) -> LatLon {
        LatLon::new(self.lat, self.lon).unwrap_or_default()
    }
}

/// The sides of a file's polygons that lie on an edge. Polygons with one name and colour are parts of one shape.
#[derive(Default)]
pub(super) struct Cuts {
    shapes: BTreeMap<Shape, (Style, Vec<End>)>,
    sides: usize,
}

/// A name, a colour, and an index into [`EDGES`].
type Shape = (String, Option<[u8; 3]>, usize);

/// Where such a side starts or stops.
struct End {
    lat: f64,
    /// 0 on the left edge, and 1 on the right.
    edge: usize,
    /// 1 at the southern end, and -1 at the northern.
    change: i32,
}

impl Reader<'_> {
    /// A line of fewer than two vertices is passed over.
    pub(super) fn add_line(&mut self, vertices: &[Vertex], course: Course, style: &Style) -> Result<()> {
        let [first, _, ..] = vertices else { return Ok(()) };
        let mut points = Vec::with_capacity(vertices.len());
        points.push(first.place());
        for [from, to] in vertices.array_windows() {
            let steps =
                if course == Course::Straight { ((to.lon - from.lon).abs() / LONGEST_STEP).ceil() } else { 1.0 };
            let between = |share: f64| Vertex {
                lon: from.lon + (to.lon - from.lon) * share,
                lat: from.lat + (to.lat - from.lat) * share,
            };
            points.extend((1..steps as u32).map(|step| between(f64::from(step) / steps).place()));
            points.push(to.place());
        }
        self.add_arc(points, course, style.clone())
    }

    /// Adds a polygon's ring. Its sides on an edge wait for [`Self::mend_cuts`].
    pub(super) fn add_outline(&mut self, ring: &[Vertex], course: Course, name: &str, style: &Style) -> Result<()> {
        let mut start = 0;
        for (at, &[from, to]) in ring.array_windows().enumerate() {
            let is_on = |lon: f64| (from.lon - lon).abs().max((to.lon - lon).abs()) < EDGE_TOLERANCE;
            let on_edge = EDGES.as_flattened().iter().position(|&lon| is_on(lon));
            let is_on_pole = (from.lat + to.lat).abs() > 180.0 - POLE_TOLERANCE;
            if on_edge.is_none() && !is_on_pole {
                continue;
            }
            self.add_line(&ring[start..=at], course, style)?;
            start = at + 1;
            if let Some(index) = on_edge {
                let shape = (name.chars().take(LONGEST_LABEL).collect(), style.color, index / 2);
                let (_, ends) = self.cuts.shapes.entry(shape).or_insert_with(|| (style.clone(), Vec::new()));
                let end = |lat, change| End { lat, edge: index % 2, change };
                ends.extend([end(from.lat.min(to.lat), 1), end(from.lat.max(to.lat), -1)]);
                self.cuts.sides += 1;
            }
            if self.cuts.sides as f64 > MOST_ARC_SEGMENTS {
                return Err(too_many_arcs());
            }
        }
        self.add_line(&ring[start..], course, style)
    }

    /// Adds those stretches of the edges that a shape touches from one side only. The rest are cuts.
    pub(super) fn mend_cuts(&mut self) -> Result<()> {
        for ((.., span), (style, mut ends)) in mem::take(&mut self.cuts).shapes {
            ends.sort_by(|a, b| a.lat.total_cmp(&b.lat));
            let (mut sides, mut since) = ([0; 2], None);
            for here in ends.chunk_by(|a, b| b.lat - a.lat < EDGE_TOLERANCE) {
                for end in here {
                    sides[end.edge] += end.change;
                }
                let vertex = Vertex { lon: EDGES[span][0], lat: here[0].lat };
                if (sides[0] > 0) != (sides[1] > 0) {
                    since.get_or_insert(vertex);
                } else if let Some(start) = since.take() {
                    self.add_line(&[start, vertex], Course::Straight, &style)?;
                }
            }
        }
        Ok(())
    }
}
