//! Markers and arcs, from xplanet's files, CSV, GeoJSON, GPX and KML. The formats are told apart by their contents.

mod color;
mod geojson;
mod gpx;
mod icons;
mod kml;
mod model;
mod outline;
mod style;
pub(super) mod table;
pub(super) mod text;
mod xml;
mod xplanet;

use std::{
    collections::HashMap,
    fmt::Display,
    path::{Path, PathBuf},
};

pub use self::model::{Course, Marker, Position, Route, Style, Symbol};
use self::{icons::Icons, outline::Cuts, style::Dialect};
use super::Source;
use crate::{
    Error, Result,
    error::invalid,
    world::{LatLon, Zone, parse_latitude, parse_longitude},
};

const MOST_MARKERS: usize = 100_000;
const MOST_ARCS: usize = 100_000;
const MOST_ARC_SEGMENTS: f64 = 4e6;
const MOST_WARNINGS: usize = 20;
/// In characters.
const LONGEST_LABEL: usize = 400;

/// What a list of marker and arc files holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotations {
    /// In the files' order, which is also the order in which labels get room.
    pub markers: Vec<Marker>,
    /// In the files' order.
    pub arcs: Vec<Route>,
    /// The image files that the markers show.
    pub images: Vec<PathBuf>,
    /// What could not be honoured, each with its file and line.
    pub warnings: Vec<String>,
}

impl Annotations {
    /// Reads the files. GeoJSON, GPX and KML give both their points and their lines, whichever list names them.
    pub fn read(files: &dyn Source, markers: &[PathBuf], arcs: &[PathBuf]) -> Result<Self> {
        let mut reader = Reader::new(files);
        for (kind, paths) in [(Kind::Markers, markers), (Kind::Arcs, arcs)] {
            for path in paths {
                let text = text::read(files, path)?;
                if kind == Kind::Markers || !markers.contains(path) || Format::of(path, &text) == Format::Rows {
                    reader.read(path, kind, &text)?;
                }
            }
        }
        Ok(reader.found)
    }

    /// The image files that one file's markers show. Most files name none, and are then not parsed.
    pub(crate) fn images_of(files: &dyn Source, markers: &Path) -> Result<Vec<PathBuf>> {
        let text = text::read(files, markers)?;
        let mut reader = Reader::new(files);
        if text.to_ascii_lowercase().contains("image") {
            reader.read(markers, Kind::Markers, &text)?;
        }
        Ok(reader.found.images)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Markers,
    Arcs,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    GeoJson,
    Xml,
    /// A table or xplanet's lines, which hold one [`Kind`] only.
    Rows,
}

impl Format {
    fn of(path: &Path, text: &str) -> Self {
        let text = text.trim_start();
        let opens_object = text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        if text.starts_with('<') {
            Self::Xml
        } else if opens_object || has_extension(path, &["json", "geojson"]) {
            Self::GeoJson
        } else {
            Self::Rows
        }
    }
}

/// What the formats share: the place in the file, the limits and the warnings.
struct Reader<'a> {
    files: &'a dyn Source,
    path: &'a Path,
    kind: Kind,
    line: usize,
    /// Of this file.
    warnings: usize,
    cuts: Cuts,
    found: Annotations,
    arc_segments: f64,
    zones: HashMap<(String, Dialect), Zone>,
    icons: Icons,
}

impl<'a> Reader<'a> {
    fn new(files: &'a dyn Source) -> Self {
        Self {
            files,
            path: Path::new(""),
            kind: Kind::Markers,
            line: 1,
            warnings: 0,
            cuts: Cuts::default(),
            found: Annotations::default(),
            arc_segments: 0.0,
            zones: HashMap::new(),
            icons: Icons::default(),
        }
    }

    fn read(&mut self, path: &'a Path, kind: Kind, text: &str) -> Result<()> {
        (self.path, self.kind, self.line, self.warnings) = (path, kind, 1, 0);
        let count = |found: &Annotations| found.markers.len() + found.arcs.len();
        let before = count(&self.found);
        let outcome = match Format::of(path, text) {
            Format::GeoJson => self.read_geojson(text),
            Format::Xml => self.read_xml(text),
            Format::Rows => {
                self.read_table(text).and_then(|is_table| if is_table { Ok(()) } else { self.read_xplanet(text) })
            }
        };
        outcome.and_then(|()| self.mend_cuts()).map_err(|cause| Error::Invalid(self.located(cause)))?;
        let name = path.display();
        if self.warnings > MOST_WARNINGS {
            self.found.warnings.push(format!("{name}: and {} more warnings", self.warnings - MOST_WARNINGS));
        } else if count(&self.found) == before {
            self.found.warnings.push(format!("{name}: there is nothing in it to draw"));
        }
        Ok(())
    }

    fn located(&self, message: impl Display) -> String {
        format!("{}, line {}: {message}", self.path.display(), self.line)
    }

    fn warn(&mut self, message: impl Display) {
        self.warnings += 1;
        if self.warnings <= MOST_WARNINGS {
            self.found.warnings.push(self.located(message));
        }
    }

    fn add_marker(&mut self, position: Position, label: &str, style: Style) -> Result<()> {
        if self.found.markers.len() == MOST_MARKERS {
            return Err(invalid!("there are more than 100,000 markers, which is the limit; thin them out"));
        }
        let label = if is_too_long(label) {
            self.warn(format_args!("a label is left out: it is over the limit of {LONGEST_LABEL} characters"));
            String::new()
        } else {
            label.trim().replace(|c: char| c.is_control() && c != '\n', " ")
        };
        self.found.markers.push(Marker { position, label, style });
        Ok(())
    }

    fn add_arc(&mut self, points: Vec<LatLon>, course: Course, style: Style) -> Result<()> {
        self.arc_segments += segments(&points, course);
        if self.found.arcs.len() == MOST_ARCS || self.arc_segments > MOST_ARC_SEGMENTS {
            return Err(too_many_arcs());
        }
        self.found.arcs.push(Route { points, course, style });
        Ok(())
    }
}

fn too_many_arcs() -> Error {
    invalid!("the limit is 100,000 arcs and 4,000,000 segments of up to 5°; thin them out")
}

fn is_too_long(label: &str) -> bool {
    label.len() > LONGEST_LABEL && label.chars().nth(LONGEST_LABEL).is_some()
}

/// About how many straight pieces it takes to draw an arc.
fn segments(points: &[LatLon], course: Course) -> f64 {
    let degrees = |[a, b]: &[LatLon; 2]| match course {
        Course::GreatCircle => a.unit().angle_between(b.unit()).to_degrees(),
        Course::Straight => (b.lat - a.lat).hypot(180.0 - ((b.lon - a.lon).abs() - 180.0).abs()),
    };
    points.array_windows().map(|ends| (degrees(ends) / 5.0).max(1.0)).sum()
}

fn lat_lon(lat: &str, lon: &str) -> Result<LatLon> {
    checked(parse_latitude(lat)?, parse_longitude(lon)?)
}

fn checked(lat: f64, lon: f64) -> Result<LatLon> {
    if lat.abs() > 90.0 {
        return Err(invalid!("latitude {lat} is beyond 90; are the latitude and longitude columns swapped?"));
    }
    LatLon::new(lat, lon)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|actual| extensions.iter().any(|wanted| actual.eq_ignore_ascii_case(wanted)))
}
