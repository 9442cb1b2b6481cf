//! GeoJSON: points are markers, and lines and outlines are arcs. Features are taken one at a time, to know their lines.

use std::{cell::Cell, fmt, io};

use geojson::{Feature, GeoJson, GeometryValue, JsonObject, JsonValue};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{
    Course, Position, Reader, Style,
    outline::Vertex,
    style::{key_of, label_among, plain_name},
};
use crate::{Error, Result, error::invalid};

impl Reader<'_> {
    pub(super) fn read_geojson(&mut self, text: &str) -> Result<()> {
        let line = Cell::new(1);
        let mut json = serde_json::Deserializer::from_reader(LineCounter { rest: text.as_bytes(), line: &line });
        let mut walk = Walk { reader: self, line: &line, fault: None };
        let members = json.deserialize_map(&mut walk).and_then(|members| json.end().map(|()| members));
        let members = match (walk.fault, members) {
            (Some(fault), _) => return Err(fault),
            (None, members) => members.map_err(|cause| self.malformed(&cause))?,
        };
        let Some(members) = members else { return Ok(()) };
        match serde_json::from_value(members.into()).map_err(|cause| self.malformed(&cause))? {
            GeoJson::Feature(feature) => self.add_feature(feature),
            GeoJson::Geometry(geometry) => self.add_feature(geometry.into()),
            GeoJson::FeatureCollection(_) => Ok(()),
        }
    }

    fn malformed(&mut self, cause: &serde_json::Error) -> Error {
        self.line = cause.line().max(1);
        let cause = cause.to_string();
        invalid!("this is not valid GeoJSON: {}", cause.split(" at line ").next().unwrap_or_default())
    }

    fn add_feature(&mut self, feature: Feature) -> Result<()> {
        let Some(geometry) = feature.geometry else { return Ok(()) };
        let text = |(name, value): (String, JsonValue)| {
            let name = plain_name(&name);
            // Where a key of ours takes a word, a number or a truth value is somebody else's.
            let takes_word = matches!(key_of(&name), Some("color" | "transparent" | "align" | "timezone" | "image"));
            match value {
                JsonValue::String(text) => Some((name, text)),
                JsonValue::Number(_) | JsonValue::Bool(_) if !takes_word => Some((name, value.to_string())),
                _ => None,
            }
        };
        let properties: Vec<_> = feature.properties.into_iter().flatten().filter_map(text).collect();
        let label = label_among(properties.iter().map(|(name, _)| name.as_str())).map_or("", |at| &properties[at].1);
        let keys = properties.iter().filter_map(|(name, value)| Some((key_of(name)?, value.trim())));
        let style = self.data_style(label, keys)?;
        self.add_geometry(&geometry.value, label, &style)
    }

    fn add_geometry(&mut self, geometry: &GeometryValue, label: &str, style: &Style) -> Result<()> {
        let mut point = |at| self.add_marker(Position::Ground(vertex(at)?.place()), label, style.clone());
        let (lines, rings): (Vec<_>, Vec<_>) = match geometry {
            GeometryValue::Point { coordinates } => return point(coordinates),
            GeometryValue::MultiPoint { coordinates } => return coordinates.iter().try_for_each(point),
            GeometryValue::GeometryCollection { geometries } => {
                return geometries.iter().try_for_each(|part| self.add_geometry(&part.value, label, style));
            }
            GeometryValue::LineString { coordinates } => (vec![coordinates], vec![]),
            GeometryValue::MultiLineString { coordinates } => (coordinates.iter().collect(), vec![]),
            GeometryValue::Polygon { coordinates } => (vec![], coordinates.iter().collect()),
            GeometryValue::MultiPolygon { coordinates } => (vec![], coordinates.iter().flatten().collect()),
        };
        lines.into_iter().try_for_each(|line| self.add_line(&vertices(line)?, Course::Straight, style))?;
        rings.into_iter().try_for_each(|ring| self.add_outline(&vertices(ring)?, Course::Straight, label, style))
    }
}

fn vertices(line: &[geojson::Position]) -> Result<Vec<Vertex>> {
    if line.len() == 1 {
        return Err(invalid!("a line needs at least two positions"));
    }
    line.iter().map(vertex).collect()
}

fn vertex(position: &geojson::Position) -> Result<Vertex> {
    const ORDER: &str = "GeoJSON has [longitude, latitude], in degrees";
    let [lon, lat, ..] = *position.as_slice() else { return Err(invalid!("a position is too short; {ORDER}")) };
    Vertex::new(lon, lat).map_err(|cause| invalid!("{cause} ({ORDER})"))
}

/// The parser takes a byte at a time, so this knows the line that it has reached.
struct LineCounter<'a> {
    rest: &'a [u8],
    line: &'a Cell<usize>,
}

impl io::Read for LineCounter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(slot), Some((&byte, rest))) = (buffer.first_mut(), self.rest.split_first()) else { return Ok(0) };
        (*slot, self.rest) = (byte, rest);
        self.line.update(|line| line + usize::from(byte == b'\n'));
        Ok(1)
    }
}

/// Visits the outermost object, giving its members unless it is a collection, whose features it adds as they come.
struct Walk<'w, 'r> {
    reader: &'w mut Reader<'r>,
    line: &'w Cell<usize>,
    /// What was wrong with a feature that was well formed.
    fault: Option<Error>,
}

impl<'de> Visitor<'de> for &mut Walk<'_, '_> {
    type Value = Option<JsonObject>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a FeatureCollection with a list of features, a Feature or a geometry")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut members, mut is_collection) = (JsonObject::new(), false);
        while let Some(key) = map.next_key::<String>()? {
            if key == "features" {
                is_collection = true;
                map.next_value_seed(Features(self))?;
            } else {
                members.insert(key, map.next_value()?);
            }
        }
        Ok((!is_collection).then_some(members))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut features: A) -> Result<Self::Value, A::Error> {
        while let Some((line, feature)) = features.next_element_seed(Numbered(self.line))? {
            self.reader.line = line;
            self.fault = self.reader.add_feature(feature).err();
            if self.fault.is_some() {
                return Err(de::Error::custom("a feature cannot be placed"));
            }
        }
        Ok(None)
    }
}

struct Features<'f, 'w, 'r>(&'f mut Walk<'w, 'r>);

impl<'de> DeserializeSeed<'de> for Features<'_, '_, '_> {
    type Value = Option<JsonObject>;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Self::Value, D::Error> {
        json.deserialize_seq(self.0)
    }
}

/// A feature with the line on which it starts.
struct Numbered<'a>(&'a Cell<usize>);

impl<'de> DeserializeSeed<'de> for Numbered<'_> {
    type Value = (usize, Feature);

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Self::Value, D::Error> {
        Ok((self.0.get(), Feature::deserialize(json)?))
    }
}
