//! The keys that say how a marker or an arc looks. One that cannot be honoured is a warning.

use std::{ops::RangeInclusive, path::Path, sync::Arc};

use super::{Reader, Style, Symbol, color};
use crate::{
    Result,
    error::invalid,
    media::{Image, decode, dimensions},
    world::Zone,
};

const LARGEST_IMAGE: u32 = 2048;

/// The names of the column or property that holds the label, best first.
pub(super) const LABELS: &[&str] = &[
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

impl Reader<'_> {
    /// The style that one row's keys and values give.
    pub(super) fn style<'t>(&mut self, keys: impl IntoIterator<Item = (&'t str, &'t str)>) -> Style {
        let (mut style, mut image, mut transparent) = (Style::default(), None, None);
        for (key, value) in keys.into_iter().filter(|(_, value)| !value.is_empty()) {
            let outcome = match key {
                "color" | "colour" => color::parse(value).map(|color| style.color = Some(color)),
                "transparent" => color::parse(value).map(|color| transparent = Some(color)),
                "opacity" => number(value, 0.0..=100.0, &mut style.opacity),
                "thickness" => number(value, 0.0..=100.0, &mut style.thickness),
                "symbolsize" => number(value, 0.0..=500.0, &mut style.symbol_size),
                "fontsize" => number(value, 1.0..=500.0, &mut style.font_size),
                "radius" => number(value, 1.0..=1000.0, &mut style.radius),
                "min_radius" => number(value, 0.0..=1e6, &mut style.min_radius),
                "max_radius" => number(value, 0.0..=1e6, &mut style.max_radius),
                "align" => word(value, ALIGNMENTS).map(|side| style.align = Some(side)),
                "outlined" => word(value, &[("true", false), ("false", true)]).map(|bare| style.bare = bare),
                "timezone" => {
                    style.zone = Some(self.zone(value));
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
        style.symbol = image.map_or(Symbol::Dot, |name| self.symbol(name, transparent));
        style
    }

    fn zone(&mut self, name: &str) -> Zone {
        if let Some(known) = self.zones.get(name) {
            return *known;
        }
        let zone = name.parse().unwrap_or_else(|cause| {
            self.warn(format_args!("times are shown in UTC: {cause}"));
            Zone::UTC
        });
        self.zones.insert(name.into(), zone);
        zone
    }

    fn symbol(&mut self, name: &str, transparent: Option<[u8; 3]>) -> Symbol {
        if name.eq_ignore_ascii_case("none") {
            return Symbol::None;
        }
        let key = (name.to_owned(), transparent);
        if let Some(known) = self.images.get(&key) {
            return known.clone();
        }
        let symbol =
            self.image(name, transparent).map(|image| Symbol::Image(Arc::new(image))).unwrap_or_else(|cause| {
                self.warn(format_args!("a dot is drawn for the image: {cause}"));
                Symbol::Dot
            });
        self.images.entry(key).or_insert(symbol).clone()
    }

    /// xplanet keeps `images` beside `markers`, so that folder is tried too.
    fn image(&mut self, name: &str, transparent: Option<[u8; 3]>) -> Result<Image> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let path = [folder.join(name), folder.join("../images").join(name), name.into()]
            .into_iter()
            .find(|path| self.files.has(path))
            .ok_or_else(|| invalid!("there is no {name} beside this file, in ../images or in the current folder"))?;
        let bytes = self.files.read(&path, 100_000_000)?;
        self.found.images.push(path);
        let (width, height) = dimensions(&bytes, name)?;
        if width.max(height) > LARGEST_IMAGE {
            return Err(invalid!(
                "{name} is {width}x{height}, over the limit of {LARGEST_IMAGE} a side; scale it down"
            ));
        }
        let image = decode(&bytes, name)?;
        let rgba = |pixel: &[u8]| {
            let color = if let [r, g, b, ..] = *pixel { [r, g, b] } else { [pixel[0]; 3] };
            let alpha = if Some(color) == transparent { 0 } else { pixel.get(3).copied().unwrap_or(255) };
            [color[0], color[1], color[2], alpha]
        };
        Ok(Image { width, height, channels: 4, data: image.data.chunks(image.channels).flat_map(rgba).collect() })
    }
}

const ALIGNMENTS: &[(&str, [i8; 2])] =
    &[("right", [1, 0]), ("left", [-1, 0]), ("above", [0, -1]), ("below", [0, 1]), ("center", [0, 0])];

fn word<T: Copy>(text: &str, meanings: &[(&str, T)]) -> Result<T> {
    meanings.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, meaning)| *meaning).ok_or_else(|| {
        invalid!("`{text}` is not one of {}", meanings.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", "))
    })
}

fn number(text: &str, range: RangeInclusive<f32>, slot: &mut Option<f32>) -> Result<()> {
    let number = text.replace(',', ".").parse().ok().filter(|number| range.contains(number));
    *slot = Some(number.ok_or_else(|| invalid!("`{text}` is not a number from {} to {}", range.start(), range.end()))?);
    Ok(())
}
