//! xplanet's lines: `lat lon "label" key=value` for a marker and `lat1 lon1 lat2 lon2 key=value` for an arc.

use super::{Kind, Position, Reader, lat_lon};
use crate::{Result, error::invalid};

/// What may open a label or a value, and what then closes it.
const QUOTES: [(char, char); 3] = [('"', '"'), ('{', '}'), ('“', '”')];

#[derive(Default)]
struct Line<'t> {
    /// Whatever is neither quoted nor a key: the coordinates, and a label that lacks its quotes.
    words: Vec<&'t str>,
    label: Option<&'t str>,
    keys: Vec<(String, &'t str)>,
}

impl Reader<'_> {
    pub(super) fn read_xplanet(&mut self, text: &str) -> Result<()> {
        for (number, text) in (1..).zip(text.lines()) {
            self.line = number;
            let Line { words, label, keys } = split(text)?;
            if words.is_empty() && label.is_none() && keys.is_empty() {
                continue;
            }
            let (position, keys): (Vec<_>, Vec<_>) = keys.iter().partition(|(key, _)| key == "position");
            let style = self.style(keys.iter().map(|(key, value)| (key.as_str(), *value)));
            match (self.kind, &words[..]) {
                (Kind::Arcs, [lat1, lon1, lat2, lon2]) => {
                    self.add_arc(vec![lat_lon(lat1, lon1)?, lat_lon(lat2, lon2)?], style)?;
                }
                (Kind::Arcs, _) => {
                    return Err(invalid!("an arc is `lat1 lon1 lat2 lon2`, or a row under a header that names those"));
                }
                (Kind::Markers, _) => {
                    let (position, rest) = place(position.last().map(|(_, value)| *value), &words)?;
                    if rest.first().is_some_and(|word| label.is_some() || word.parse::<f64>().is_ok()) {
                        return Err(invalid!(
                            "`{}` is one value too many; a marker is `lat lon \"label\" key=value`, with decimal \
                             points, and an arc file goes to --arcs",
                            rest[0]
                        ));
                    }
                    self.add_marker(position, label.unwrap_or(&rest.join(" ")), style)?;
                }
            }
        }
        Ok(())
    }
}

/// The position, and the words that it leaves.
fn place<'w>(position: Option<&str>, words: &'w [&'w str]) -> Result<(Position, &'w [&'w str])> {
    let pixel = |text: &str| {
        text.parse().ok().filter(|pixels: &f64| pixels.is_finite()).ok_or_else(|| invalid!("`{text}` is not a pixel"))
    };
    let is_numeric = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    let after_numbers = &words[words.iter().take(2).take_while(|word| is_numeric(word)).count()..];
    Ok(match (position.map(str::to_lowercase).as_deref(), words) {
        (Some("sun"), _) => (Position::Sun, after_numbers),
        (Some("moon"), _) => (Position::Moon, after_numbers),
        (Some("pixel"), [y, x, rest @ ..]) => (Position::Pixel([pixel(x)?, pixel(y)?]), rest),
        (Some("absolute"), [y, x, rest @ ..]) => (Position::Absolute([pixel(x)?, pixel(y)?]), rest),
        (None, [lat, lon, rest @ ..]) if is_numeric(lat) => (Position::Ground(lat_lon(lat, lon)?), rest),
        (None | Some("pixel" | "absolute"), _) => {
            return Err(invalid!("a marker is `lat lon \"label\"`, or a row under a header that names lat and lon"));
        }
        (Some(other), _) => return Err(invalid!("position={other} is not one of pixel, absolute, sun, moon")),
    })
}

fn split(text: &str) -> Result<Line<'_>> {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let (mut line, mut rest) = (Line::default(), text);
    loop {
        rest = rest.trim_start_matches(is_gap);
        if rest.is_empty() || rest.starts_with('#') {
            return Ok(line);
        }
        if let Some((label, after)) = quoted(rest)? {
            if line.label.replace(label).is_some() {
                return Err(invalid!("there are two labels; to have quotes in one, put it in {{braces}}"));
            }
            rest = after;
            continue;
        }
        let (word, after) = cut(rest, |c| is_gap(c) || "=#\"{“".contains(c));
        rest = match after.trim_start().strip_prefix('=').map(str::trim_start) {
            Some(value) => {
                // A `#` starts a comment, unless it starts a colour.
                let mut is_first = true;
                let ends = |c: char| (!std::mem::take(&mut is_first) && c == '#') || c.is_whitespace();
                let (value, after) = quoted(value)?.unwrap_or_else(|| cut(value, ends));
                line.keys.push((word.to_lowercase(), value));
                after
            }
            None => {
                line.words.push(word);
                after
            }
        };
    }
}

fn cut(text: &str, ends: impl FnMut(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(ends).unwrap_or(text.len()))
}

/// If the text opens a quotation: what is inside, and what follows.
fn quoted(text: &str) -> Result<Option<(&str, &str)>> {
    let opened = QUOTES.iter().find_map(|&(open, close)| Some((text.strip_prefix(open)?, close)));
    opened
        .map(|(rest, close)| rest.split_once(close).ok_or_else(|| invalid!("a closing {close} is missing")))
        .transpose()
}
