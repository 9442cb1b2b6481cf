//! A point with, perhaps, a name.

use std::{collections::HashSet, fmt, str::FromStr};

use super::{
    City, LatLon, Zone,
    angle::split_pair,
    cities::{Fit, city_at, find, matching},
};
use crate::{Error, Result, error::invalid};

/// A city or a position.
///
/// A city prints with its coordinates, so a saved place means the same point whatever becomes of the list of cities.
///
/// ```
/// # use daylit::world::Place;
/// let place: Place = "sao paulo".parse()?;
/// assert_eq!(place.name(), Some("São Paulo, BR"));
/// assert_eq!(place.zone().to_string(), "America/Sao_Paulo");
/// assert_eq!(place.to_string().parse::<Place>()?, place);
/// # Ok::<(), daylit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Where it is.
    pub at: LatLon,
    name: Option<String>,
}

impl Place {
    /// Its name, such as `Tokyo, JP`, unless it was given as coordinates alone.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The city's zone, or the one that the point lies in. This is a search, of up to a few milliseconds.
    pub fn zone(&self) -> Zone {
        let city = self.name.as_ref().and_then(|_| city_at(self.at));
        city.map_or_else(|| Zone::containing(self.at), |city| city.zone())
    }
}

/// Cities for a search box: those with just that name, then those whose usual name begins so, then those with another
/// name that does. Each group has its most populous first.
pub fn search_cities(text: &str, limit: usize) -> Vec<Place> {
    let mut seen = HashSet::new();
    let found = [Fit::Whole, Fit::StartOfUsual, Fit::Start].into_iter().flat_map(|fit| matching(text, fit));
    found.map(Place::from).filter(|place| seen.insert(place.to_string())).take(limit).collect()
}

impl From<LatLon> for Place {
    fn from(at: LatLon) -> Self {
        Self { at, name: None }
    }
}

impl From<City> for Place {
    fn from(city: City) -> Self {
        Self { at: city.at, name: Some(city.label()) }
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const LONGEST: usize = 1000;
        let text = text.trim();
        if text.is_empty() || text.len() > LONGEST {
            return Err(invalid!("a place must be a city such as Tokyo, or coordinates as LAT,LON"));
        }
        let is_position = |text: &str| text.contains(|c: char| c.is_ascii_digit()) && split_pair(text).is_some();
        if let Some((name, at)) = text.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("))
            && is_position(at)
            && !name.contains(char::is_control)
        {
            return Ok(Self { at: at.parse()?, name: Some(name.trim().to_owned()) });
        }
        // A few cities have digits in their names, so coordinates come first, but not their error.
        let letters = text.chars().filter(|c| c.is_alphabetic() && !"NSEWnsewdmº".contains(*c)).count();
        let looks_numeric = letters == 0 && text.contains(|c: char| c.is_ascii_digit());
        match text.parse::<LatLon>() {
            Ok(at) => Ok(at.into()),
            Err(error) if looks_numeric => Err(error),
            Err(error) => find(text).map(Self::from).map_err(|miss| if is_position(text) { error } else { miss }),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.name {
            Some(name) => {
                write!(f, "{name} (")?;
                self.at.fmt(f)?;
                f.write_str(")")
            }
            None => self.at.fmt(f),
        }
    }
}
