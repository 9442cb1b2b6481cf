//! Time zones.

use std::{fmt, str::FromStr};

use chrono::{DateTime, FixedOffset, MappedLocalTime, NaiveDate, NaiveDateTime, Offset, TimeDelta, TimeZone, Utc};
use chrono_tz::{TZ_VARIANTS, Tz};

use super::{LatLon, suggest::did_you_mean};
use crate::{Error, Result, error::invalid};

/// An IANA time zone or a fixed offset from UTC.
///
/// ```
/// # use daylit::world::Zone;
/// let noon = "2024-06-21T12:00:00Z".parse().unwrap();
/// let berlin: Zone = "Europe/Berlin".parse()?;
/// assert_eq!(berlin.local(noon).to_rfc3339(), "2024-06-21T14:00:00+02:00");
/// assert_eq!(berlin.abbreviation(noon), "CEST");
/// # Ok::<(), daylit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zone(Rule);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rule {
    Named(Tz),
    Fixed(FixedOffset),
}

impl Zone {
    /// Coordinated Universal Time.
    pub const UTC: Self = Self(Rule::Named(Tz::UTC));

    /// The zone that a point lies in; on the high seas, the nautical one. This takes a few milliseconds.
    pub fn containing(point: LatLon) -> Self {
        let finder = tzf_rs::EmbeddedFinder::new();
        // The polygons do not include their own edges at the poles and the antimeridian.
        let name = finder.get_tz_name(point.lon.clamp(-179.9999, 179.9999), point.lat.clamp(-89.9999, 89.9999));
        name.parse().map(Rule::Named).map(Self).unwrap_or_else(|_| {
            let hours = (point.lon / 15.0).round() as i32;
            FixedOffset::east_opt(hours.saturating_mul(3600)).map_or(Self::UTC, Self::from)
        })
    }

    /// What the zone's clocks show at an instant.
    pub fn local(self, time: DateTime<Utc>) -> DateTime<FixedOffset> {
        time.with_timezone(&match self.0 {
            Rule::Named(tz) => tz.offset_from_utc_datetime(&time.naive_utc()).fix(),
            Rule::Fixed(offset) => offset,
        })
    }

    /// The zone's short name at an instant, such as `CEST` or `+09:00`.
    pub fn abbreviation(self, at: DateTime<Utc>) -> String {
        match self.0 {
            Rule::Named(tz) => tz.offset_from_utc_datetime(&at.naive_utc()).to_string(),
            Rule::Fixed(offset) => offset.to_string(),
        }
    }

    /// The first instant of a date, which is not midnight where a clock change skips that.
    pub fn start_of(self, date: NaiveDate) -> DateTime<Utc> {
        self.nearest_instant(date.into())
    }

    /// Whether the zone's calendar has a date. A few skipped one when they crossed the date line.
    pub fn has_date(self, date: NaiveDate) -> bool {
        self.local(self.start_of(date)).date_naive() == date
    }

    /// The instants, none to two, at which the zone's clocks show `wall`.
    pub(super) fn instants(self, wall: NaiveDateTime) -> MappedLocalTime<DateTime<FixedOffset>> {
        match self.0 {
            Rule::Named(tz) => tz.from_local_datetime(&wall).map(|time| time.fixed_offset()),
            Rule::Fixed(offset) => offset.from_local_datetime(&wall),
        }
    }

    /// The first instant that shows `wall`; a skipped time is read on a clock that has not been changed yet.
    pub(super) fn nearest_instant(self, wall: NaiveDateTime) -> DateTime<Utc> {
        self.instants(wall).earliest().map(|time| time.to_utc()).unwrap_or_else(|| {
            let day_before = wall.checked_sub_signed(TimeDelta::days(1)).unwrap_or(wall).and_utc();
            wall.checked_sub_offset(*self.local(day_before).offset()).unwrap_or(wall).and_utc()
        })
    }
}

impl Default for Zone {
    fn default() -> Self {
        Self::UTC
    }
}

impl From<FixedOffset> for Zone {
    fn from(offset: FixedOffset) -> Self {
        Self(Rule::Fixed(whole_minutes(offset)))
    }
}

/// RFC 3339 cannot write the seconds that the local mean times of a century ago have in their offsets.
pub(super) fn whole_minutes(offset: FixedOffset) -> FixedOffset {
    FixedOffset::east_opt(offset.local_minus_utc() / 60 * 60).unwrap_or(offset)
}

/// Reads `Z`, `UTC`, `+09:00`, `+0900`, `+9` or `UTC+9`.
pub(super) fn parse_offset(text: &str) -> Option<FixedOffset> {
    const FURTHEST_MINUTES: i32 = 18 * 60;
    let text = text.trim().to_ascii_uppercase();
    if ["Z", "UTC", "GMT"].contains(&text.as_str()) {
        return Some(Utc.fix());
    }
    let signed = text.strip_prefix("UTC").or(text.strip_prefix("GMT")).unwrap_or(&text);
    let sign = if signed.starts_with('+') { 1 } else { -1 };
    let digits = signed.strip_prefix(['+', '-', '−'])?;
    let (hours, minutes) = match digits.split_once(':') {
        Some(parts) => parts,
        None if digits.len() == 4 => digits.split_at_checked(2)?,
        None => (digits, "00"),
    };
    let [hours, minutes] = [(hours, 1), (minutes, 2)].map(|(part, least)| super::time::digits(part, least..=2));
    let total = (hours? * 60 + minutes.filter(|&minutes| minutes < 60)?) as i32;
    FixedOffset::east_opt(sign * total * 60).filter(|_| total <= FURTHEST_MINUTES)
}

impl FromStr for Zone {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().replace(' ', "_");
        if let Ok(tz) = Tz::from_str_insensitive(&name) {
            return Ok(Self(Rule::Named(tz)));
        }
        parse_offset(text).map(Self::from).ok_or_else(|| {
            let candidates = TZ_VARIANTS.iter().map(|tz| tz.name()).flat_map(|full| {
                let city = full.rsplit('/').next().unwrap_or(full);
                [(full, full), (city, full)]
            });
            let remedy = did_you_mean(&name, candidates, str::to_owned)
                .unwrap_or("use an IANA name such as Europe/Berlin, or an offset such as +09:00".into());
            invalid!("unknown time zone `{text}`; {remedy}")
        })
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Rule::Named(tz) => f.pad(tz.name()),
            Rule::Fixed(offset) => offset.fmt(f),
        }
    }
}
