//! GPX: waypoints are markers, and routes and the segments of tracks are arcs.

use std::mem::take;

use super::{Course, Position, Reader, Style, lat_lon, xml::Element};
use crate::{Result, error::invalid, world::LatLon};

impl Reader<'_> {
    pub(super) fn read_gpx(&mut self, text: &str) -> Result<()> {
        let mut label = String::new();
        let mut points = Vec::new();
        self.walk(text, |reader, ancestors, element| {
            match (ancestors.last().map_or("", Element::name), element.name()) {
                ("wpt", "name") => label = element.text().into(),
                ("gpx", "wpt") => {
                    reader.add_marker(Position::Ground(place(element)?), &take(&mut label), Style::default())?;
                }
                ("trkseg", "trkpt") | ("rte", "rtept") => points.push(place(element)?),
                ("trk", "trkseg") | ("gpx", "rte") if points.len() < 2 => points.clear(),
                ("trk", "trkseg") | ("gpx", "rte") => {
                    reader.add_arc(take(&mut points), Course::GreatCircle, Style::default())?;
                }
                _ => {}
            }
            Ok(())
        })
    }
}

fn place(point: &Element) -> Result<LatLon> {
    let degrees = |name| point.attribute(name).ok_or_else(|| invalid!("this <{}> has no {name}", point.name()));
    lat_lon(&degrees("lat")?, &degrees("lon")?)
}
