//! Times as people write them.

use std::{fmt, str::FromStr};

use chrono::{DateTime, Datelike, FixedOffset, MappedLocalTime, NaiveDate, NaiveTime, SecondsFormat, Timelike, Utc};

use super::{
    Span, Zone,
    timescale::is_leap_second,
    years::{YEARS, check_year, out_of_range},
    zone::offset::{digits, parse_offset, whole_minutes},
};
use crate::{Error, Result, error::invalid};

/// A time that may still need the present moment or a zone to become an instant.
///
/// ```
/// # use daylit::world::TimeSpec;
/// # let now = chrono::DateTime::UNIX_EPOCH;
/// let noon: TimeSpec = "2024-06-21 12:00".parse()?;
/// assert_eq!(noon.resolve(now, "Asia/Tokyo".parse()?)?.to_rfc3339(), "2024-06-21T03:00:00+00:00");
/// assert!("2023-02-29".parse::<TimeSpec>().is_err());
/// # Ok::<(), daylit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeSpec(Form);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    AfterNow(Span),
    Instant(DateTime<FixedOffset>),
    Wall(NaiveDate, NaiveTime),
    Date(NaiveDate),
}

impl TimeSpec {
    /// The present moment.
    pub const NOW: Self = Self(Form::AfterNow(Span::ZERO));

    /// The instant meant, within [`YEARS`]. `zone` reads a time that has no offset.
    pub fn resolve(self, now: DateTime<Utc>, zone: Zone) -> Result<DateTime<Utc>> {
        let time = self.any_instant(now, zone)?;
        check_year(time).map(|()| time)
    }

    /// As [`resolve`](Self::resolve), for the excluded end of a range, which may be the first instant past [`YEARS`].
    pub fn resolve_end(self, now: DateTime<Utc>, zone: Zone) -> Result<DateTime<Utc>> {
        let time = self.any_instant(now, zone)?;
        let just_before = time.checked_sub_signed(chrono::TimeDelta::nanoseconds(1)).unwrap_or(time);
        check_year(time).or_else(|error| check_year(just_before).map_err(|_| error)).map(|()| time)
    }

    /// The calendar date meant, in `zone`.
    pub fn resolve_date(self, now: DateTime<Utc>, zone: Zone) -> Result<NaiveDate> {
        match self.0 {
            Form::Date(date) | Form::Wall(date, _) if YEARS.contains(&date.year()) => existing(date, zone),
            Form::Date(_) | Form::Wall(..) => Err(out_of_range(self)),
            _ => Ok(zone.local(self.resolve(now, zone)?).date_naive()),
        }
    }

    /// Whether it depends on the present moment.
    pub fn is_relative(self) -> bool {
        matches!(self.0, Form::AfterNow(_))
    }

    /// The instant, if that needs neither the present moment nor a zone.
    pub fn instant(self) -> Option<DateTime<Utc>> {
        if let Form::Instant(time) = self.0 { Some(time.to_utc()) } else { None }
    }

    fn any_instant(self, now: DateTime<Utc>, zone: Zone) -> Result<DateTime<Utc>> {
        let time = match self.0 {
            Form::AfterNow(span) => span.after(now, 1, zone).ok_or_else(|| out_of_range(self))?,
            Form::Instant(time) => time.to_utc(),
            Form::Date(date) => zone.start_of(existing(date, zone)?),
            Form::Wall(date, time) => match zone.instants(date.and_time(time)) {
                MappedLocalTime::Single(time) => time.to_utc(),
                MappedLocalTime::Ambiguous(first, second) => {
                    let (first, second) = (Self::from(first), Self::from(second));
                    return Err(invalid!(
                        "{self} is ambiguous: it happens twice in {zone}, where a clock change repeats it; \
                         write {first} or {second}"
                    ));
                }
                MappedLocalTime::None => {
                    let later = Self::from(zone.local(zone.nearest_instant(date.and_time(time))));
                    return Err(invalid!(
                        "{self} does not exist in {zone}, where a clock change skips it; did you mean {later}?"
                    ));
                }
            },
        };
        if time.nanosecond() >= 1_000_000_000 && !is_leap_second(time) {
            return Err(invalid!("{self} does not exist: there was no leap second then"));
        }
        Ok(time)
    }
}

fn existing(date: NaiveDate, zone: Zone) -> Result<NaiveDate> {
    zone.has_date(date)
        .then_some(date)
        .ok_or_else(|| invalid!("{date} does not exist in {zone}, which skipped that day"))
}

impl Default for TimeSpec {
    fn default() -> Self {
        Self::NOW
    }
}

impl From<DateTime<Utc>> for TimeSpec {
    fn from(time: DateTime<Utc>) -> Self {
        Self(Form::Instant(time.fixed_offset()))
    }
}

impl From<DateTime<FixedOffset>> for TimeSpec {
    fn from(time: DateTime<FixedOffset>) -> Self {
        Self(Form::Instant(time.with_timezone(&whole_minutes(*time.offset()))))
    }
}

impl fmt::Display for TimeSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Form::AfterNow(Span::ZERO) => f.write_str("now"),
            Form::AfterNow(span) => write!(f, "now{}{span}", if span.seconds() > 0.0 { "+" } else { "" }),
            Form::Instant(time) => f.write_str(&time.to_rfc3339_opts(SecondsFormat::AutoSi, true)),
            Form::Wall(date, time) => write!(f, "{date} {time}"),
            Form::Date(date) => date.fmt(f),
        }
    }
}

impl FromStr for TimeSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let typed = text.trim();
        let lower = typed.to_ascii_lowercase();
        if let Some(rest) = lower.strip_prefix("now").map(str::trim)
            && (rest.is_empty() || rest.starts_with(['+', '-']))
        {
            return Ok(if rest.is_empty() { Self::NOW } else { Self(Form::AfterNow(rest.parse()?)) });
        }
        let form = match lower.strip_prefix('@') {
            Some(seconds) => unix(seconds),
            None => xplanet(&lower).unwrap_or_else(|| calendar(&lower)),
        };
        let spec = form.map(Self).map_err(|fault| match fault {
            Fault::Unreadable => invalid!(
                "cannot read the time `{typed}`; write now, now+3h, 2024-06-21, 2024-06-21 12:00, \
                 2024-06-21T12:00:00Z or @1718971200"
            ),
            Fault::YearNotFirst => {
                invalid!("the date `{typed}` is ambiguous; write the year first and in full, as in 2024-06-21")
            }
            Fault::NoSuchDate => invalid!("the date `{typed}` does not exist; check its month and day"),
            Fault::NoSuchTime => invalid!("the time `{typed}` does not exist; a day runs from 00:00 to 23:59:59"),
            Fault::OutOfRange => out_of_range(typed),
        })?;
        // An instant may never be resolved, so its leap second is checked now.
        spec.instant().map_or(Ok(spec), |time| spec.any_instant(time, Zone::UTC).map(|_| spec))
    }
}

enum Fault {
    Unreadable,
    YearNotFirst,
    NoSuchDate,
    NoSuchTime,
    OutOfRange,
}

/// Splits off a decimal fraction, as nanoseconds.
fn split_fraction(text: &str) -> Result<(&str, u32), Fault> {
    let Some((whole, fraction)) = text.split_once(['.', ',']) else { return Ok((text, 0)) };
    if fraction.is_empty() || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Fault::Unreadable);
    }
    Ok((whole, digits(&format!("{fraction:0<9.9}"), 9..=9).ok_or(Fault::Unreadable)?))
}

/// `1718971200`, seconds since 1970.
fn unix(text: &str) -> Result<Form, Fault> {
    let (whole, nanos) = split_fraction(text)?;
    let seconds: i64 = whole.parse().map_err(|_| Fault::Unreadable)?;
    let fraction = if whole.starts_with('-') { -i64::from(nanos) } else { nanos.into() };
    let nanos = seconds.checked_mul(1_000_000_000).and_then(|nanos| nanos.checked_add(fraction));
    Ok(Form::Instant(DateTime::from_timestamp_nanos(nanos.ok_or(Fault::OutOfRange)?).fixed_offset()))
}

/// `20240621.120000`, in UTC.
fn xplanet(text: &str) -> Option<Result<Form, Fault>> {
    let (date, time) = text.split_once('.')?;
    let (date, time) = (digits(date, 8..=8)?, digits(time, 6..=6)?);
    let [date, time] = [date, time].map(|packed| [packed / 10_000, packed / 100 % 100, packed % 100]);
    Some(
        date_from(date).and_then(|date| Ok(Form::Instant(date.and_time(time_from(time, 0)?).and_utc().fixed_offset()))),
    )
}

/// A date, then perhaps a time of day, then perhaps an offset.
fn calendar(text: &str) -> Result<Form, Fault> {
    let (date, rest) =
        text.split_once(|c: char| c == 't' || c.is_whitespace()).map_or((text, None), |(d, r)| (d, Some(r.trim())));
    let [year, month, day] = date.split(['-', '/', '.']).collect::<Vec<_>>()[..] else { return Err(Fault::Unreadable) };
    let date = match (digits(year, 1..=9), digits(month, 1..=2), digits(day, 1..=4)) {
        (Some(_), Some(_), Some(_)) if year.len() <= 2 => return Err(Fault::YearNotFirst),
        (Some(year), Some(month), Some(day)) => date_from([year, month, day])?,
        _ => return Err(Fault::Unreadable),
    };
    let Some(rest) = rest else { return Ok(Form::Date(date)) };
    let (clock, offset) = rest.split_at(rest.find(|c| !matches!(c, '0'..='9' | ':' | '.' | ',')).unwrap_or(rest.len()));
    let time = match split_fraction(clock)? {
        (whole, nanos) if let [hour, minute, second] = whole.split(':').collect::<Vec<_>>()[..] => {
            clock_time([hour, minute, second], nanos)?
        }
        _ => clock.split_once(':').ok_or(Fault::Unreadable).and_then(|(h, m)| clock_time([h, m, "00"], 0))?,
    };
    if offset.is_empty() {
        return Ok(Form::Wall(date, time));
    }
    let offset = parse_offset(offset).ok_or(Fault::Unreadable)?;
    date.and_time(time).and_local_timezone(offset).single().map(Form::Instant).ok_or(Fault::OutOfRange)
}

fn date_from([year, month, day]: [u32; 3]) -> Result<NaiveDate, Fault> {
    if !(1000..=9999).contains(&year) {
        return Err(Fault::OutOfRange);
    }
    NaiveDate::from_ymd_opt(year as i32, month, day).ok_or(Fault::NoSuchDate)
}

fn clock_time([hour, minute, second]: [&str; 3], nanos: u32) -> Result<NaiveTime, Fault> {
    match (digits(hour, 1..=2), digits(minute, 2..=2), digits(second, 2..=2)) {
        (Some(hour), Some(minute), Some(second)) => time_from([hour, minute, second], nanos),
        _ => Err(Fault::Unreadable),
    }
}

fn time_from([hour, minute, second]: [u32; 3], nanos: u32) -> Result<NaiveTime, Fault> {
    // chrono holds a leap second as a 59th second that lasts for two.
    let (second, nanos) = if second == 60 { (59, nanos + 1_000_000_000) } else { (second, nanos) };
    NaiveTime::from_hms_nano_opt(hour, minute, second, nanos).ok_or(Fault::NoSuchTime)
}
