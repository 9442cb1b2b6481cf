//! The built-in list of cities, from GeoNames.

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
    let start = CITIES[..found].rfind('\n').map_or(0, |newline| newline + 1);
    City::read(CITIES[start..].lines().next()?)
}

fn same(a: &str, b: &str) -> bool {
    fold(a).eq(fold(b))
}

fn names(line: &'static str) -> impl Iterator<Item = &'static str> {
    line.split_once('\t').map_or(line, |(names, _)| names).split('|')
}

/// The cities that match `NAME[, STATE][, COUNTRY]`, most populous first. With `partial`, the name may be unfinished.
pub(super) fn matching(text: &str, partial: bool) -> impl Iterator<Item = City> {
    let mut parts = text.split([',', '，', '、']);
    let typed: Vec<char> = fold(parts.next().unwrap_or(text)).collect();
    let regions = parts.filter(|region| !region.trim().is_empty());
    let is_named = move |name: &str| {
        // Most names differ in a plain first letter, which is much quicker to see than to fold.
        let differs =
            |(byte, &c): (u8, &char)| byte.is_ascii_alphabetic() && char::from(byte.to_ascii_lowercase()) != c;
        if name.bytes().next().zip(typed.first()).is_none_or(differs) {
            return false;
        }
        let mut letters = fold(name);
        typed.iter().all(|&c| letters.next() == Some(c)) && (partial || letters.next().is_none())
    };
    let named = CITIES.lines().filter(move |line| names(line).any(&is_named)).filter_map(City::read);
    named.filter(move |city| regions.clone().all(|region| city.lies_in(region)))
}

/// The most populous city that matches, or an error with near names.
pub(super) fn find(text: &str) -> Result<City> {
    // People also leave out the comma: `Paris France`.
    let with_comma =
        || text.rsplit_once(' ').and_then(|(name, region)| matching(&format!("{name},{region}"), false).next());
    matching(text, false).next().or_else(with_comma).ok_or_else(|| {
        let name = text.split(',').next().unwrap_or(text);
        let candidates = CITIES.lines().flat_map(|line| names(line).map(move |name| (name, line)));
        let remedy = did_you_mean(name, candidates, |line| City::read(line).map_or(String::new(), |city| city.label()))
            .unwrap_or("give a larger city nearby, or coordinates as LAT,LON".into());
        invalid!("unknown city `{text}`; {remedy}")
    })
}
