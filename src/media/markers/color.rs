//! Colours as xplanet and the web write them.

use std::{collections::HashMap, sync::LazyLock};

use crate::{Result, error::invalid};

/// A line for each colour: its name in lower case without spaces, then six hexadecimal digits.
const NAMED: &str = include_str!("../../../assets/colors.txt");

/// Reads an X11 name, `0xRRGGBB`, `#rrggbb`, `#rgb`, `{r,g,b}` or `rgb(r,g,b)`. As in xplanet, whatever follows the
/// third channel of a list is passed over.
pub(super) fn parse(text: &str) -> Result<[u8; 3]> {
    static BY_NAME: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| NAMED.lines().filter_map(|line| line.split_once(' ')).collect());
    let plain = text.to_lowercase().replace(' ', "");
    let color = match (plain.strip_prefix('#'), plain.strip_prefix("0x"), BY_NAME.get(plain.as_str())) {
        (Some(short), ..) if short.len() == 3 => hex(&short.chars().flat_map(|c| [c, c]).collect::<String>()),
        (Some(digits), ..) => hex(digits).filter(|_| digits.len() == 6),
        (_, Some(digits), _) | (.., Some(&digits)) => hex(digits),
        _ => channels(plain.trim_start_matches("rgba").trim_start_matches("rgb").trim_matches(['{', '}', '(', ')'])),
    };
    color.ok_or_else(|| invalid!("`{text}` is not a colour such as SkyBlue, 0x87ceeb, #87ceeb or {{135,206,235}}"))
}

fn hex(digits: &str) -> Option<[u8; 3]> {
    let [excess, color @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    (excess == 0).then_some(color)
}

fn channels(list: &str) -> Option<[u8; 3]> {
    list.split(',').take(3).map(|channel| channel.parse::<u8>().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}
