//! KML: a placemark's points are markers, and its lines, tracks and outlines are arcs.

use std::{collections::HashMap, mem::take};

use super::{Course, MOST_ARC_SEGMENTS, Position, Reader, Style, outline::Vertex, too_many_arcs, xml::Element};
use crate::{Result, error::invalid};

/// What a `<Style>` says of points and of lines.
#[derive(Clone, Copy, Default)]
struct Look {
    point_color: Option<[u8; 3]>,
    line_color: Option<[u8; 4]>,
    line_width: Option<f32>,
}

/// The document's shared styles, by their ids.
#[derive(Default)]
struct Looks {
    styles: HashMap<String, Look>,
    /// The style that each `<StyleMap>` gives to what is not highlighted.
    maps: HashMap<String, String>,
}

enum Shape {
    Point,
    Line,
    Ring,
}

/// Its parts may come in any order, so it is added once it closes.
#[derive(Default)]
struct Placemark {
    name: String,
    style_url: String,
    own_look: Look,
    shapes: Vec<(Shape, Vec<Vertex>)>,
    /// Of the track that is being read.
    track: Vec<Vertex>,
    vertices: usize,
}

impl Reader<'_> {
    pub(super) fn read_kml(&mut self, text: &str) -> Result<()> {
        let looks = self.read_looks(text)?;
        let mut mark = Placemark::default();
        self.walk(text, |reader, ancestors, element| {
            let (parent, text) = (ancestors.last().map_or("", Element::name), element.text());
            match (parent, element.name()) {
                ("Placemark", "name") => mark.name = text.into(),
                ("Placemark", "styleUrl") => mark.style_url = text.into(),
                ("Point", "coordinates") => mark.add(Shape::Point, text)?,
                ("LineString", "coordinates") => mark.add(Shape::Line, text)?,
                ("LinearRing", "coordinates") => mark.add(Shape::Ring, text)?,
                ("Track", "coord") if !text.is_empty() => mark.track.push(vertex(text)?),
                (_, "Track") if !mark.track.is_empty() => mark.shapes.push((Shape::Line, take(&mut mark.track))),
                (_, "Placemark") => reader.add_placemark(take(&mut mark), &looks)?,
                (_, kind @ ("NetworkLink" | "GroundOverlay" | "ScreenOverlay" | "PhotoOverlay" | "Model")) => {
                    reader.warn(format_args!("a <{kind}> is left out: only points, lines and outlines are drawn"));
                }
                _ if ancestors.iter().nth_back(2).is_some_and(|owner| owner.name() == "Placemark") => {
                    mark.own_look.note(parent, element);
                }
                _ => {}
            }
            Ok(())
        })
    }

    /// A style may come after the placemarks that name it, so styles get a pass of their own.
    fn read_looks(&mut self, text: &str) -> Result<Looks> {
        let mut looks = Looks::default();
        let mut look = Look::default();
        let (mut pair_key, mut pair_url) = (String::new(), String::new());
        self.walk(text, |_, ancestors, element| {
            let parent = ancestors.last();
            match (parent.map_or("", Element::name), element.name()) {
                (_, "Style") => looks.styles.extend(element.attribute("id").zip(Some(take(&mut look)))),
                ("Pair", "key") => pair_key = element.text().into(),
                ("Pair", "styleUrl") => pair_url = element.text().into(),
                ("StyleMap", "Pair") if pair_key == "normal" => {
                    looks.maps.extend(parent.and_then(|map| map.attribute("id")).zip(Some(take(&mut pair_url))));
                }
                (parent, _) => look.note(parent, element),
            }
            Ok(())
        })?;
        Ok(looks)
    }

    fn add_placemark(&mut self, mark: Placemark, looks: &Looks) -> Result<()> {
        let (own, shared) = (mark.own_look, looks.at(&mark.style_url));
        let point = Style { color: own.point_color.or(shared.point_color), ..Style::default() };
        let line_color = own.line_color.or(shared.line_color);
        let line = Style {
            color: line_color.map(|[red, green, blue, _]| [red, green, blue]),
            opacity: line_color.map(|[.., alpha]| f32::from(alpha) * 100.0 / 255.0),
            thickness: own.line_width.or(shared.line_width),
            ..Style::default()
        };
        mark.shapes.iter().try_for_each(|(shape, vertices)| match shape {
            Shape::Point => vertices
                .iter()
                .try_for_each(|at| self.add_marker(Position::Ground(at.place()), &mark.name, point.clone())),
            Shape::Line => self.add_line(vertices, Course::GreatCircle, &line),
            Shape::Ring => self.add_outline(vertices, Course::GreatCircle, &mark.name, &line),
        })
    }
}

impl Look {
    /// Takes from an element what it says of the look, if anything.
    fn note(&mut self, parent: &str, element: &Element) {
        let text = element.text();
        // KML writes `aabbggrr`.
        let color = || u32::from_str_radix(text.trim_start_matches('#'), 16).ok().map(u32::to_le_bytes);
        match (parent, element.name()) {
            ("IconStyle", "color") => self.point_color = color().map(|[red, green, blue, _]| [red, green, blue]),
            ("LineStyle", "color") => self.line_color = color(),
            ("LineStyle", "width") => self.line_width = text.parse().ok().filter(|width| (0.0..=100.0).contains(width)),
            _ => {}
        }
    }
}

impl Looks {
    fn at(&self, url: &str) -> Look {
        let url = self.maps.get(url.trim_start_matches('#')).map_or(url, String::as_str);
        self.styles.get(url.trim_start_matches('#')).copied().unwrap_or_default()
    }
}

impl Placemark {
    /// Spaces part the tuples of `<coordinates>`, but people put them after the commas too.
    fn add(&mut self, shape: Shape, coordinates: &str) -> Result<()> {
        let mut tight = String::with_capacity(coordinates.len());
        tight.extend(coordinates.split(',').flat_map(|part| [",", part.trim()]).skip(1));
        self.vertices += tight.split_whitespace().count();
        if self.vertices as f64 > 2.0 * MOST_ARC_SEGMENTS {
            return Err(too_many_arcs());
        }
        self.shapes.push((shape, tight.split_whitespace().map(vertex).collect::<Result<_>>()?));
        Ok(())
    }
}

fn vertex(tuple: &str) -> Result<Vertex> {
    const ORDER: &str = "KML has longitude,latitude, in degrees";
    let mut numbers = tuple.split([',', ' ', '\t', '\n']).filter(|number| !number.is_empty()).map(str::parse);
    let (Some(Ok(lon)), Some(Ok(lat))) = (numbers.next(), numbers.next()) else {
        return Err(invalid!("`{tuple:.40}` is not a position; {ORDER}"));
    };
    Vertex::new(lon, lat).map_err(|cause| invalid!("{cause} ({ORDER})"))
}
