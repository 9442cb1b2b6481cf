//! Angles as people write them: `-33.9`, `33.9S`, `S 33 54`, `33°54′10″S`.

use crate::{Result, error::invalid};

const LATITUDE: [char; 2] = ['N', 'S'];
const LONGITUDE: [char; 2] = ['E', 'W'];
const DEGREE_MARKS: [char; 4] = ['°', 'º', '˚', 'd'];
const MINUTE_MARKS: [char; 5] = ['\'', '′', '’', '´', 'm'];
const SECOND_MARKS: [&str; 6] = ["\"", "″", "”", "''", "′′", "’’"];

/// Reads degrees north: a decimal, or degrees, minutes and seconds, with a sign or with N or S.
/// [`LatLon::new`](super::LatLon::new) checks the range.
pub fn parse_latitude(text: &str) -> Result<f64> {
    degrees(text, LATITUDE).ok_or_else(|| invalid!("`{text}` is not a latitude such as -33.9, 33.9S or 33°54'S"))
}

/// Reads degrees east, as [`parse_latitude`] does degrees north.
pub fn parse_longitude(text: &str) -> Result<f64> {
    degrees(text, LONGITUDE).ok_or_else(|| invalid!("`{text}` is not a longitude such as -0.13, 0.13W or 0°08'W"))
}

/// Cuts a position into its latitude and its longitude, if there is just one way to.
pub(super) fn split_pair(text: &str) -> Option<(&str, &str)> {
    const LONGEST: usize = 1000;
    let text = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    if text.len() > LONGEST {
        return None;
    }
    let reads = |(lat, lon): &(&str, &str)| degrees(lat, LATITUDE).and(degrees(lon, LONGITUDE)).is_some();
    // Longitude may come first only where its letter says so.
    let ordered = |(a, b)| {
        let lettered = str::contains(a, LONGITUDE) || str::contains(a, ['e', 'w']);
        Some((a, b)).filter(reads).or(Some((b, a)).filter(|pair| lettered && reads(pair)))
    };
    if let Some((a, b)) = text.split_once([',', ';', '/']) {
        return ordered((a, b)).or((!b.contains([',', ';', '/']) && !a.contains(' ')).then_some((a, b)));
    }
    let is_letter = |c: char| "NSEWnsew".contains(c);
    let cuts = text.char_indices().zip(text.chars().skip(1)).filter_map(|((at, before), after)| {
        let between = !before.is_whitespace() && (after.is_whitespace() || is_letter(before) || is_letter(after));
        between.then(|| text.split_at(at + before.len_utf8()))
    });
    let lettered_alike = |(a, b): &(&str, &str)| a.contains(is_letter) == b.contains(is_letter);
    let mut pairs = cuts.filter(lettered_alike).filter_map(ordered);
    pairs.next().filter(|_| pairs.next().is_none())
}

fn degrees(text: &str, [positive, negative]: [char; 2]) -> Option<f64> {
    let text = text.trim();
    let without = |letter: char| {
        let cases = [letter, letter.to_ascii_lowercase()];
        text.strip_suffix(cases).or(text.strip_prefix(cases))
    };
    // In `33d54m10s` the last letter means seconds, not south.
    let ends_in_seconds = text.contains('m') && text.ends_with('s');
    let (sign, unsigned) = match (without(positive), without(negative).filter(|_| !ends_in_seconds)) {
        (Some(rest), _) => (1.0, rest),
        (_, Some(rest)) => (-1.0, rest),
        _ => match text.strip_prefix(['-', '−', '–']) {
            Some(rest) => (-1.0, rest),
            None => (1.0, text.strip_prefix('+').unwrap_or(text)),
        },
    };
    Some(sign * sexagesimal(unsigned.trim())?)
}

/// Unsigned degrees, then optional minutes and seconds; only the last part may have a fraction.
fn sexagesimal(text: &str) -> Option<f64> {
    if text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && let Ok(decimal) = text.parse::<f64>()
    {
        return decimal.is_finite().then_some(decimal);
    }
    let (mut rest, mut total) = (text, 0.0);
    for (place, divisor) in [1.0, 60.0, 3600.0].into_iter().enumerate() {
        let (digits, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len()));
        let value: f64 =
            digits.parse().ok().filter(|&value: &f64| value.is_finite() && (place == 0 || value < 60.0))?;
        total += value / divisor;
        let tail = tail.trim_start();
        let marked = match place {
            0 => tail.strip_prefix(DEGREE_MARKS).or(tail.strip_prefix(':')),
            1 => tail.strip_prefix(MINUTE_MARKS).or(tail.strip_prefix(':')),
            _ => SECOND_MARKS
                .iter()
                .find_map(|mark| tail.strip_prefix(mark))
                .or(tail.strip_prefix('s').filter(|_| text.contains('m'))),
        };
        rest = marked.unwrap_or(tail).trim_start();
        if rest.is_empty() {
            return Some(total);
        }
        if digits.contains('.') {
            return None;
        }
    }
    None
}
