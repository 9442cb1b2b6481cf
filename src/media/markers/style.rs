//! The keys that say how a marker or an arc looks. One that cannot be honoured is a warning.

use std::ops::RangeInclusive;

use super::{Kind, Reader, Style, Symbol, color};
use crate::{Result, error::invalid, world::Zone};

/// The names of the column or property that holds the label, best first.
const LABELS: &[&str] = &[
    "name",
    "label",
    "title",
    "placename",
    "cityname",
    "sitename",
    "stationname",
    "locationname",
    "city",
    "place",
    "town",
    "site",
    "station",
    "location",
    "text",
    "nom",
    "nombre",
    "nome",
    "naam",
    "ort",
];

/// A heading's letters and digits in lower case, without a unit in brackets: `Latitude (°N)` is `latitude`.
pub(super) fn plain_name(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or(heading);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Which of these plain names holds the label: the best of [`LABELS`], or else the first that ends in `name`.
pub(super) fn label_among<'n>(mut names: impl Iterator<Item = &'n str> + Clone) -> Option<usize> {
    let known = LABELS.iter().find_map(|label| names.clone().position(|name| name == *label));
    known.or_else(|| names.position(|name| name.ends_with("name")))
}

/// The key that a column or property stands for. Tables hold other data too, so only unmistakable names count.
pub(super) fn key_of(plain_name: &str) -> Option<&'static str> {
    Some(match plain_name {
        "color" | "colour" | "markercolor" | "stroke" => "color",
        "thickness" | "strokewidth" => "thickness",
        "timezone" | "tz" => "timezone",
        "align" => "align",
        "fontsize" => "fontsize",
        "symbolsize" => "symbolsize",
        "opacity" => "opacity",
        "outlined" => "outlined",
        "image" => "image",
        "transparent" => "transparent",
        _ => return None,
    })
}

/// Whose keys they are. Some mean one thing to xplanet and another elsewhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Dialect {
    /// `symbolsize` is a ring's radius, and `timezone` a value of `TZ`.
    Xplanet,
    /// `symbolsize` is a dot's diameter, and `timezone` is written as on the command line.
    Data,
}

impl Reader<'_> {
    /// The style that a row's columns or a feature's properties give. Published data has zones and pictures for its
    /// own ends, so a zone counts only for a label that shows a time, and an image only if it is not on the web.
    pub(super) fn data_style<'t>(
        &mut self,
        label: &str,
        keys: impl IntoIterator<Item = (&'t str, &'t str)>,
    ) -> Result<Style> {
        let is_ours = |&(key, value): &(&str, &str)| match key {
            "timezone" => label.contains('%'),
            "image" => !value.contains("://"),
            _ => true,
        };
        self.style(Dialect::Data, keys.into_iter().filter(is_ours))
    }

    /// The style that one row's keys and values give.
    pub(super) fn style<'t>(
        &mut self,
        dialect: Dialect,
        keys: impl IntoIterator<Item = (&'t str, &'t str)>,
    ) -> Result<Style> {
        let (mut style, mut image, mut transparent) = (Style::default(), None, None);
        for (key, value) in keys.into_iter().filter(|(_, value)| !value.is_empty()) {
            let outcome = match key {
                "color" | "colour" => color::parse(value).map(|color| style.color = Some(color)),
                "transparent" => color::parse(value).map(|color| transparent = Some(color)),
                "opacity" => number(value, 0.0..=100.0, &mut style.opacity),
                "thickness" => number(value, 0.0..=100.0, &mut style.thickness),
                "symbolsize" => number(value, 0.0..=500.0, &mut style.symbol_size),
                "fontsize" => number(value, 1.0..=500.0, &mut style.font_size),
                "radius" if self.kind == Kind::Arcs && style.radius.is_some() => {
                    number(value, 1.0..=1000.0, &mut style.end_radius)
                }
                "radius" => number(value, 1.0..=1000.0, &mut style.radius),
                "min_radius" => number(value, 0.0..=1e6, &mut style.min_radius),
                "max_radius" => number(value, 0.0..=1e6, &mut style.max_radius),
                "align" => word(value, ALIGNMENTS).map(|side| style.align = Some(side)),
                "outlined" => word(value, &[("true", false), ("false", true)]).map(|bare| style.bare = bare),
                "timezone" => {
                    style.zone = Some(self.zone(value, dialect));
                    Ok(())
                }
                "image" => {
                    image = Some(value);
                    Ok(())
                }
                // How finely xplanet divides an arc. Here every arc is smooth.
                "spacing" => Ok(()),
                "font" => Err(invalid!("labels use the built-in font")),
                "lang" => Err(invalid!("days and months are named in English")),
                _ => Err(invalid!("there is no such key")),
            };
            if let Err(cause) = outcome {
                self.warn(format_args!("{key} is ignored: {cause}"));
            }
        }
        style.symbol = match image {
            Some(name) => self.icon(name, transparent)?,
            None if dialect == Dialect::Xplanet && style.symbol_size.is_some() => Symbol::Ring,
            None => Symbol::Dot,
        };
        Ok(style)
    }

    fn zone(&mut self, value: &str, dialect: Dialect) -> Zone {
        let key = (value.to_owned(), dialect);
        if let Some(known) = self.zones.get(&key) {
            return *known;
        }
        let zone = match dialect {
            Dialect::Xplanet => Zone::from_tz(value),
            Dialect::Data => value.parse(),
        };
        let zone = zone.unwrap_or_else(|cause| {
            self.warn(format_args!("times are shown in UTC: {cause}"));
            Zone::UTC
        });
        *self.zones.entry(key).or_insert(zone)
    }
}

const ALIGNMENTS: &[(&str, [i8; 2])] =
    &[("right", [1, 0]), ("left", [-1, 0]), ("above", [0, -1]), ("below", [0, 1]), ("center", [0, 0])];

/// xplanet goes by the first letter, so files have `r`, `bottom` and `centre`.
fn word<T: Copy>(text: &str, meanings: &[(&str, T)]) -> Result<T> {
    let initial = text.chars().next().map(|letter| letter.to_ascii_lowercase());
    meanings.iter().find(|(word, _)| word.chars().next() == initial).map(|(_, meaning)| *meaning).ok_or_else(|| {
        invalid!("`{text}` is not one of {}", meanings.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", "))
    })
}

fn number(text: &str, range: RangeInclusive<f32>, slot: &mut Option<f32>) -> Result<()> {
    let number = text.replace(',', ".").parse().ok().filter(|number| range.contains(number));
    *slot = Some(number.ok_or_else(|| invalid!("`{text}` is not a number from {} to {}", range.start(), range.end()))?);
    Ok(())
}
