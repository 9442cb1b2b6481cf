//! Markers and arcs, from xplanet's files, CSV and GeoJSON. The three are told apart by their contents.

mod color;
mod geojson;
mod style;
mod table;
mod xplanet;

use std::{
    collections::HashMap,
    fmt::{Display, Write},
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use chrono::{
    DateTime, Utc,
    format::{Fixed, Item, StrftimeItems},
};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Image, Source};
use crate::{
    Error, Result,
    error::invalid,
    world::{LatLon, Zone, parse_latitude, parse_longitude},
};

const MOST_MARKERS: usize = 100_000;
const MOST_ARCS: usize = 100_000;
const MOST_ARC_SEGMENTS: f64 = 4e6;
const MOST_MEGABYTES: usize = 100;
const MOST_WARNINGS: usize = 20;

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

/// A symbol with a label.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// Where it is.
    pub position: Position,
    /// Its text, or with a zone its `strftime` pattern.
    pub label: String,
    /// How it is drawn.
    pub style: Style,
}

/// Where a marker is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    /// On or above the ground.
    Ground(LatLon),
    /// Under the Sun.
    Sun,
    /// Under the Moon.
    Moon,
    /// Pixels across and down from the top left; negative ones count from the right and the bottom.
    Pixel([f64; 2]),
    /// Pixels across and down from the top left, whatever their sign.
    Absolute([f64; 2]),
}

/// Points joined by great circles.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Two or more.
    pub points: Vec<LatLon>,
    /// How it is drawn.
    pub style: Style,
}

/// The keys of a marker or an arc. `None` leaves the choice to the renderer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    /// In sRGB.
    pub color: Option<[u8; 3]>,
    /// From 0 to 100.
    pub opacity: Option<f32>,
    /// Whether the outline that sets it off from the picture is left out.
    pub bare: bool,
    /// An arc's width in pixels.
    pub thickness: Option<f32>,
    /// What marks the spot.
    pub symbol: Symbol,
    /// The dot's diameter in pixels.
    pub symbol_size: Option<f32>,
    /// In points.
    pub font_size: Option<f32>,
    /// The side on which the label goes, as a step across and down; `[0, 0]` is on the spot.
    pub align: Option<[i8; 2]>,
    /// The zone whose time the label shows.
    pub zone: Option<Zone>,
    /// The distance from the Earth's centre, in its radii.
    pub radius: Option<f32>,
    /// Hides it while the globe's radius is a smaller share of the frame's height.
    pub min_radius: Option<f32>,
    /// Hides it while the globe's radius is a larger share of the frame's height.
    pub max_radius: Option<f32>,
}

/// What marks a marker's spot.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Symbol {
    /// A dot.
    #[default]
    Dot,
    /// Nothing.
    None,
    /// A picture, in RGBA.
    Image(Arc<Image>),
}

impl Marker {
    /// The label as it reads at an instant.
    pub fn text(&self, time: DateTime<Utc>) -> String {
        let Some(zone) = self.style.zone.filter(|_| self.label.contains('%')) else { return self.label.clone() };
        let items = StrftimeItems::new_lenient(&self.label).map(|item| match item {
            Item::Fixed(Fixed::TimezoneName) => Item::OwnedLiteral(zone.abbreviation(time).into()),
            item => item,
        });
        let mut text = String::new();
        write!(text, "{}", zone.local(time).format_with_items(items)).map_or_else(|_| self.label.clone(), |()| text)
    }
}

impl Annotations {
    /// Reads the files. A GeoJSON file gives both its points and its lines, whichever list names it.
    pub fn read(files: &dyn Source, markers: &[PathBuf], arcs: &[PathBuf]) -> Result<Self> {
        let mut found = Self::default();
        for (kind, paths) in [(Kind::Markers, markers), (Kind::Arcs, arcs)] {
            for path in paths {
                let text = read_text(files, path)?;
                if kind == Kind::Markers || !markers.contains(path) || !geojson::is_geojson(path, &text) {
                    Reader::new(files, path, kind, &mut found).read(&text)?;
                }
            }
        }
        Ok(found)
    }

    /// The image files that one file's markers show. Most files name none, and are then not parsed.
    pub(crate) fn images_of(files: &dyn Source, markers: &Path) -> Result<Vec<PathBuf>> {
        let (text, mut found) = (read_text(files, markers)?, Self::default());
        if text.to_ascii_lowercase().contains("image") {
            Reader::new(files, markers, Kind::Markers, &mut found).read(&text)?;
        }
        Ok(found.images)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Markers,
    Arcs,
}

/// What the three formats share: the place in the file, the limits and the warnings.
struct Reader<'a> {
    files: &'a dyn Source,
    path: &'a Path,
    kind: Kind,
    line: usize,
    found: &'a mut Annotations,
    arc_segments: f64,
    warnings: usize,
    zones: HashMap<String, Zone>,
    images: HashMap<(String, Option<[u8; 3]>), Symbol>,
}

impl<'a> Reader<'a> {
    fn new(files: &'a dyn Source, path: &'a Path, kind: Kind, found: &'a mut Annotations) -> Self {
        let arc_segments = found.arcs.iter().map(|arc| segments(&arc.points)).sum();
        Self {
            files,
            path,
            kind,
            line: 1,
            found,
            arc_segments,
            warnings: 0,
            zones: HashMap::new(),
            images: HashMap::new(),
        }
    }

    fn read(mut self, text: &str) -> Result<()> {
        let count = |found: &Annotations| found.markers.len() + found.arcs.len();
        let before = count(self.found);
        let outcome = if geojson::is_geojson(self.path, text) {
            self.read_geojson(text)
        } else {
            self.read_table(text).and_then(|is_table| if is_table { Ok(()) } else { self.read_xplanet(text) })
        };
        outcome.map_err(|cause| Error::Invalid(self.located(cause)))?;
        let name = self.path.display();
        if self.warnings > MOST_WARNINGS {
            self.found.warnings.push(format!("{name}: and {} more warnings", self.warnings - MOST_WARNINGS));
        } else if count(self.found) == before {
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
        let label = label.trim().replace(|c: char| c.is_control() && c != '\n', " ");
        self.found.markers.push(Marker { position, label, style });
        Ok(())
    }

    fn add_arc(&mut self, points: Vec<LatLon>, style: Style) -> Result<()> {
        self.arc_segments += segments(&points);
        if self.found.arcs.len() == MOST_ARCS || self.arc_segments > MOST_ARC_SEGMENTS {
            return Err(invalid!("the limit is 100,000 arcs and 4,000,000 segments of up to 5°; thin them out"));
        }
        self.found.arcs.push(Route { points, style });
        Ok(())
    }
}

/// About how many straight pieces it takes to draw an arc.
fn segments(points: &[LatLon]) -> f64 {
    points.array_windows().map(|[a, b]| (a.unit().angle_between(b.unit()).to_degrees() / 5.0).max(1.0)).sum()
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

/// The file's text, with `\n` ending its lines.
fn read_text(files: &dyn Source, path: &Path) -> Result<String> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let decoded = |file| DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    files
        .open(path)
        .and_then(|file| decoded(file).take((MOST_MEGABYTES as u64 * 1_000_000) + 1).read_to_end(&mut bytes))
        .map_err(Error::io(format!("read {name}")))?;
    if bytes.len() > MOST_MEGABYTES * 1_000_000 {
        return Err(invalid!("{name} is over the limit of {MOST_MEGABYTES} MB for markers or arcs; thin it out"));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        invalid!("{name}, line {line}: this is not UTF-8 text; save it as UTF-8 (from a spreadsheet, as CSV UTF-8)")
    })?;
    if text.contains('\0') {
        return Err(invalid!("{name} is not UTF-8 text; save it as UTF-8 (from a spreadsheet, as CSV UTF-8)"));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}
