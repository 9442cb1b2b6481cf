//! Markers and arcs as they are once read, whatever their format.

use std::{fmt::Write, sync::Arc};

use chrono::{
    DateTime, Utc,
    format::{Fixed, Item, StrftimeItems},
};

use crate::{
    media::Image,
    world::{LatLon, Zone},
};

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

/// A line through points.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Two or more.
    pub points: Vec<LatLon>,
    /// The way from each to the next.
    pub course: Course,
    /// How it is drawn.
    pub style: Style,
}

/// The way from one point to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    /// The shortest.
    GreatCircle,
    /// Straight in longitude and latitude, across less than 180° of longitude.
    Straight,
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
    /// A dot's diameter or a ring's radius, in pixels.
    pub symbol_size: Option<f32>,
    /// In points.
    pub font_size: Option<f32>,
    /// The side on which the label goes, as a step across and down; `[0, 0]` is on the spot.
    pub align: Option<[i8; 2]>,
    /// The zone whose time the label shows.
    pub zone: Option<Zone>,
    /// The distance of a marker, or of an arc's start, from the Earth's centre, in its radii.
    pub radius: Option<f32>,
    /// The same for an arc's end.
    pub end_radius: Option<f32>,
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
    /// A thin circle, through which the ground shows.
    Ring,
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
