//! The years that are supported.

use std::{fmt, ops::Range};

use chrono::{DateTime, Datelike, SecondsFormat, Utc};

use crate::{Error, Result, error::invalid};

/// The years, in UTC, over which the astronomy holds its accuracy.
pub const YEARS: Range<i32> = 1900..2100;

/// Refuses a time outside [`YEARS`].
pub fn check_year(time: DateTime<Utc>) -> Result<()> {
    if YEARS.contains(&time.year()) { Ok(()) } else { Err(out_of_range(in_utc(time))) }
}

/// An instant as an error names it.
pub(super) fn in_utc(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::AutoSi, true)
}

pub(super) fn out_of_range(what: impl fmt::Display) -> Error {
    invalid!("{what} is outside the supported years, {} to {}", YEARS.start, YEARS.end - 1)
}
