//! Offsets from UTC as people write them.

use std::ops::RangeInclusive;

use chrono::{FixedOffset, Offset, Utc};

/// A run of ASCII digits of a given length.
pub(in crate::world) fn digits(text: &str, length: RangeInclusive<usize>) -> Option<u32> {
    (length.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
}

/// RFC 3339 cannot write the seconds that the local mean times of a century ago have in their offsets.
pub(in crate::world) fn whole_minutes(offset: FixedOffset) -> FixedOffset {
    FixedOffset::east_opt(offset.local_minus_utc() / 60 * 60).unwrap_or(offset)
}

/// Reads `Z`, `UTC`, `+09:00`, `+0900`, `+9` or `UTC+9`.
pub(in crate::world) fn parse_offset(text: &str) -> Option<FixedOffset> {
    const FURTHEST_MINUTES: i32 = 18 * 60;
    let text = text.trim().to_ascii_uppercase();
    if ["Z", "UTC", "GMT"].contains(&text.as_str()) {
        return Some(Utc.fix());
    }
    let signed = text.strip_prefix("UTC").or(text.strip_prefix("GMT")).unwrap_or(&text);
    let sign = if signed.starts_with('+') { 1 } else { -1 };
    let clock = signed.strip_prefix(['+', '-', '−'])?;
    let (hours, minutes) = match clock.split_once(':') {
        Some(parts) => parts,
        None if clock.len() == 4 => clock.split_at_checked(2)?,
        None => (clock, "00"),
    };
    let [hours, minutes] = [(hours, 1), (minutes, 2)].map(|(part, least)| digits(part, least..=2));
    let total = (hours? * 60 + minutes.filter(|&minutes| minutes < 60)?) as i32;
    FixedOffset::east_opt(sign * total * 60).filter(|_| total <= FURTHEST_MINUTES)
}
