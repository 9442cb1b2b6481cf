//! Durations, in clock time and in calendar time.

use std::{fmt, str::FromStr};

use chrono::{DateTime, Months, TimeDelta, Utc};

use super::{
    Zone,
    years::{check_year, in_utc, out_of_range},
};
use crate::{Error, Result, error::invalid};

const SECOND: i64 = 1_000_000_000;
const DAY: i64 = 86_400 * SECOND;
const MONTH_DAYS: f64 = 365.25 / 12.0;
const LONGEST_YEARS: f64 = 250.0;

/// A signed duration such as `90s`, `1h30m`, `7d`, `1mo` or `1y`.
///
/// Days, months and years follow the calendar and keep the local time of day, so `1d` may be 25 hours.
///
/// ```
/// # use daylit::world::{Span, Zone};
/// let start = "2024-01-31T09:00:00Z".parse().unwrap();
/// let month: Span = "1mo".parse()?;
/// assert_eq!(month.add_to(start, 1, Zone::UTC)?.to_string(), "2024-02-29 09:00:00 UTC");
/// assert_eq!(month.add_to(start, 2, Zone::UTC)?.to_string(), "2024-03-31 09:00:00 UTC");
/// # Ok::<(), daylit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    // The three parts never differ in sign.
    months: i64,
    days: i64,
    nanos: i64,
}

impl Span {
    /// No time at all.
    pub const ZERO: Self = Self { months: 0, days: 0, nanos: 0 };

    /// Seconds of clock time.
    pub const fn from_seconds(seconds: i64) -> Self {
        Self { nanos: seconds.saturating_mul(SECOND), ..Self::ZERO }
    }

    /// Calendar days.
    pub const fn from_days(days: i64) -> Self {
        Self { days, ..Self::ZERO }
    }

    /// Calendar months.
    pub const fn from_months(months: i64) -> Self {
        Self { months, ..Self::ZERO }
    }

    /// Seconds of clock time, to the nanosecond.
    pub fn from_seconds_f64(seconds: f64) -> Self {
        Self { nanos: (seconds * SECOND as f64).round() as i64, ..Self::ZERO }
    }

    /// The nominal length, with days of 24 hours and years of 365.25 days.
    pub fn seconds(self) -> f64 {
        (self.months as f64 * MONTH_DAYS + self.days as f64) * 86_400.0 + self.nanos as f64 / SECOND as f64
    }

    /// `time` moved by this span `times` over, in one step so that short months leave no drift.
    /// A day that its month lacks becomes the month's last; a time that a clock change skips moves on with the clock.
    pub fn add_to(self, time: DateTime<Utc>, times: i64, zone: Zone) -> Result<DateTime<Utc>> {
        let moved = self.after(time, times, zone);
        let moved = moved.ok_or_else(|| out_of_range(format!("{times} × {self} from {}", in_utc(time))))?;
        check_year(moved).map(|()| moved)
    }

    /// As [`add_to`](Self::add_to), for any year that chrono can hold.
    pub(super) fn after(self, mut time: DateTime<Utc>, times: i64, zone: Zone) -> Option<DateTime<Utc>> {
        let (months, days) = (self.months.checked_mul(times)?, self.days.checked_mul(times)?);
        if (months, days) != (0, 0) {
            let wall = time.naive_utc().checked_add_offset(*zone.local(time).offset())?;
            let count = Months::new(months.unsigned_abs().try_into().ok()?);
            let wall = if months < 0 { wall.checked_sub_months(count) } else { wall.checked_add_months(count) }?;
            time = zone.nearest_instant(wall.checked_add_signed(TimeDelta::try_days(days)?)?);
        }
        time.checked_add_signed(from_nanos(i128::from(self.nanos) * i128::from(times))?)
    }

    /// `amount` of a unit, unsigned.
    fn part(amount: &str, unit: &str) -> Option<Self> {
        let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
        let number: i64 = format!("{whole}{fraction}").parse().ok()?;
        let scale = 10_i128.checked_pow(fraction.len().try_into().ok()?)?;
        let times = |size: i64| i128::from(number) * i128::from(size);
        let exactly = |size| i64::try_from(times(size) / scale).ok().filter(|_| times(size) % scale == 0);
        let clock = |size| Some(Self { nanos: (times(size) / scale).try_into().ok()?, ..Self::ZERO });
        let days = |size| exactly(size).map(Self::from_days).or_else(|| clock(size * DAY));
        match unit {
            "ms" => clock(SECOND / 1000),
            "s" | "sec" | "secs" | "second" | "seconds" => clock(SECOND),
            "m" | "min" | "mins" | "minute" | "minutes" => clock(60 * SECOND),
            "h" | "hr" | "hrs" | "hour" | "hours" => clock(3600 * SECOND),
            "d" | "day" | "days" => days(1),
            "w" | "week" | "weeks" => days(7),
            "mo" | "month" | "months" => exactly(1).map(Self::from_months),
            "y" | "yr" | "year" | "years" => exactly(12).map(Self::from_months),
            _ => None,
        }
    }
}

/// A duration of any length that chrono can hold.
pub(super) fn from_nanos(nanos: i128) -> Option<TimeDelta> {
    if let Ok(nanos) = i64::try_from(nanos) {
        return Some(TimeDelta::nanoseconds(nanos));
    }
    TimeDelta::new(nanos.div_euclid(SECOND.into()).try_into().ok()?, nanos.rem_euclid(SECOND.into()) as u32)
}

impl FromStr for Span {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unreadable = || invalid!("cannot read the duration `{text}`; write 90s, 10m, 1h30m, 7d, 1mo or 1y");
        let trimmed = text.trim();
        let sign = if trimmed.starts_with(['-', '−']) { -1 } else { 1 };
        let mut rest = trimmed.strip_prefix(['+', '-', '−']).unwrap_or(trimmed).trim_start();
        let mut span = Self::ZERO;
        loop {
            let (amount, tail) = split_while(rest, |c| c.is_ascii_digit() || c == '.');
            let (unit, tail) = split_while(tail, char::is_alphabetic);
            // `1M` is a month to some and a minute to others.
            let part = Self::part(amount, &unit.to_ascii_lowercase()).filter(|_| unit != "M").ok_or_else(unreadable)?;
            if span.seconds().abs() + part.seconds() > Self::from_months(12).seconds() * LONGEST_YEARS {
                return Err(invalid!("the duration `{text}` is longer than {LONGEST_YEARS} years"));
            }
            span.months += sign * part.months;
            span.days += sign * part.days;
            span.nanos += sign * part.nanos;
            rest = tail;
            if rest.is_empty() {
                return Ok(span);
            }
        }
    }
}

/// The leading characters that pass a test, and what follows them and any spaces.
fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    let (head, tail) = text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()));
    (head, tail.trim_start())
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.seconds() < 0.0 {
            f.write_str("-")?;
        }
        let [months, days, nanos] = [self.months, self.days, self.nanos].map(i64::unsigned_abs);
        let (minutes, nanos) = (nanos / (60 * SECOND as u64), nanos % (60 * SECOND as u64));
        let parts = [(months / 12, "y"), (months % 12, "mo"), (days, "d"), (minutes / 60, "h"), (minutes % 60, "m")];
        for (amount, unit) in parts.into_iter().filter(|(amount, _)| *amount > 0) {
            write!(f, "{amount}{unit}")?;
        }
        if nanos > 0 || *self == Self::ZERO {
            write!(f, "{}s", nanos as f64 / SECOND as f64)?;
        }
        Ok(())
    }
}
