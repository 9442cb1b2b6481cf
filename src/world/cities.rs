//! The built-in list of cities, from GeoNames.

use std::iter;

use super::{
    LatLon, Zone,
    suggest::{did_you_mean, fold},
};
use crate::{Result, error::invalid};

/// A line for each city, most populous first: its names joined by `|`, then the fields that [`City`] reads. It is
/// searched in place, so nothing has to be unpacked or indexed first.
const CITIES: &str = include_str!("../../assets/cities.tsv");
/// A line for each country or state: its code (`US`, `US.TX`), then its names joined by `|`.
const REGIONS: &str = include_str!("../../assets/regions.tsv");
/// Zone names, a line each, which cities refer to by number.
const ZONES: &str = include_str!("../../assets/zones.txt");

/// A city of the built-in list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct City {
    /// Its usual name in English.
    pub name: &'static str,
    /// Its country's two-letter ISO 3166 code.
    pub country: &'static str,
    /// Its centre.
    pub at: LatLon,
    /// How many people live there, to the nearest thousand.
    pub population: u32,
    /// The country's code, and in some countries the state's: `US.TX`.
    region: &'static str,
    zone: usize,
}

impl City {
    fn read(line: &'static str) -> Option<Self> {
        let mut fields = line.split('\t');
        let (name, region) = (fields.next()?.split('|').next()?, fields.next()?);
        Some(Self {
            name,
            country: region.get(..2)?,
            region,
            at: LatLon { lat: fields.next()?.parse().ok()?, lon: fields.next()?.parse().ok()? },
            population: fields.next()?.parse::<u32>().ok()? * 1000,
            zone: fields.next()?.parse().ok()?,
        })
    }

    /// The city whose line starts at this byte of [`CITIES`].
    fn at_line(start: usize) -> Option<Self> {
        Self::read(CITIES[start..].lines().next()?)
    }

    /// The zone that its clocks keep.
    pub fn zone(&self) -> Zone {
        ZONES.lines().nth(self.zone).and_then(|name| name.parse().ok()).unwrap_or_else(|| Zone::containing(self.at))
    }

    /// `Tokyo, JP`, or `Paris, TX, US` where there are states.
    pub(super) fn label(&self) -> String {
        match self.region.split_once('.') {
            Some((country, state)) => format!("{}, {state}, {country}", self.name),
            None => format!("{}, {}", self.name, self.country),
        }
    }

    /// Whether `typed` is the code or a name of its country or state.
    fn lies_in(&self, typed: &str) -> bool {
        let mut regions = REGIONS.lines().filter_map(|line| line.split_once('\t'));
        self.region.split('.').any(|code| same(code, typed))
            || regions
                .any(|(code, names)| self.region.starts_with(code) && names.split('|').any(|name| same(name, typed)))
    }
}

/// Every built-in city, most populous first.
pub fn cities() -> impl Iterator<Item = City> {
    CITIES.lines().filter_map(City::read)
}

/// The city at exactly this point.
pub(super) fn city_at(point: LatLon) -> Option<City> {
    let found = CITIES.find(&format!("\t{}\t{}\t", point.lat, point.lon))?;
    City::at_line(CITIES[..found].rfind('\n').map_or(0, |newline| newline + 1))
}

fn same(a: &str, b: &str) -> bool {
    fold(a).eq(fold(b))
}

/// One name of one city.
#[derive(Clone, Copy)]
struct Name {
    /// Where in [`CITIES`] it starts.
    at: usize,
    /// Where its line does.
    line: usize,
}

impl Name {
    /// Every name in order. The separators are found many bytes at a time, and no text is read between them.
    fn all() -> impl Iterator<Item = Self> {
        let separators = memchr::memchr2_iter(b'|', b'\n', CITIES.trim_end().as_bytes());
        let mut line = 0;
        iter::once(Self { at: 0, line }).chain(separators.map(move |separator| {
            if CITIES.as_bytes()[separator] == b'\n' {
                line = separator + 1;
            }
            Self { at: separator + 1, line }
        }))
    }

    fn text(self) -> &'static str {
        CITIES[self.at..].split(['|', '\t']).next().unwrap_or_default()
    }

    /// A quick test that is false for most names: whether its first byte could fold to this letter.
    fn may_start_with(self, letter: char) -> bool {
        let byte = CITIES.as_bytes()[self.at];
        !byte.is_ascii_alphabetic() || char::from(byte.to_ascii_lowercase()) == letter
    }
}

/// What a typed name has to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fit {
    /// Any of a city's names.
    Whole,
    /// The start of its usual name.
    StartOfUsual,
    /// The start of any of them.
    Start,
}

/// The cities that match `NAME[, STATE][, COUNTRY]`, most populous first.
pub(super) fn matching(text: &str, fit: Fit) -> impl Iterator<Item = City> {
    let mut parts = text.split([',', '，', '、']);
    let typed: Vec<char> = fold(parts.next().unwrap_or(text)).collect();
    let regions = parts.filter(|region| !region.trim().is_empty());
    let fits = move |name: &Name| {
        typed.first().is_some_and(|&letter| name.may_start_with(letter))
            && (fit != Fit::StartOfUsual || name.at == name.line)
            && {
                let mut letters = fold(name.text());
                typed.iter().all(|&letter| letters.next() == Some(letter))
                    && (fit != Fit::Whole || letters.next().is_none())
            }
    };
    let named = Name::all().filter(fits).filter_map(|name| City::at_line(name.line));
    named.filter(move |city| regions.clone().all(|region| city.lies_in(region)))
}

/// The most populous city that matches, or an error with near names.
pub(super) fn find(text: &str) -> Result<City> {
    let first = |text: &str| matching(text, Fit::Whole).next();
    // People also leave out the comma: `Paris France`.
    let with_comma = || text.rsplit_once(' ').and_then(|(name, region)| first(&format!("{name},{region}")));
    first(text).or_else(with_comma).ok_or_else(|| {
        let typed = text.split(',').next().unwrap_or(text);
        let label = |line| City::at_line(line).map_or(String::new(), |city| city.label());
        let remedy = did_you_mean(typed, Name::all().map(|name| (name.text(), name.line)), label)
            .unwrap_or("give a larger city nearby, or coordinates as LAT,LON".into());
        invalid!("unknown city `{text}`; {remedy}")
    })
}
