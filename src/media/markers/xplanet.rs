//! xplanet's lines: `lat lon "label" key=value` for a marker and `lat1 lon1 lat2 lon2 key=value` for an arc.

use super::{Course, Kind, Position, Reader, lat_lon, style::Dialect, table::is_row};
use crate::{Error, Result, error::invalid};

/// What may open a label or a value, and what then closes it.
const QUOTES: [(char, char); 3] = [('"', '"'), ('{', '}'), ('“', '”')];

#[derive(Default)]
struct Line<'t> {
    /// Whatever is neither quoted nor a key: the coordinates, and a label that lacks its quotes.
    words: Vec<&'t str>,
    labels: Vec<&'t str>,
    keys: Vec<(String, &'t str)>,
}

impl Reader<'_> {
    pub(super) fn read_xplanet(&mut self, text: &str) -> Result<()> {
        for (number, text) in (1..).zip(text.lines()) {
            self.line = number;
            let line = split(text)?;
            if line.words.is_empty() && line.labels.is_empty() && line.keys.is_empty() {
                continue;
            }
            match self.kind {
                Kind::Markers => self.read_marker(&line, text)?,
                Kind::Arcs => self.read_arc(&line, text)?,
            }
        }
        Ok(())
    }

    fn read_arc(&mut self, line: &Line, text: &str) -> Result<()> {
        let [lat1, lon1, lat2, lon2] = line.words[..] else {
            let cause = invalid!("an arc is `lat1 lon1 lat2 lon2`, or a row under a header that names those");
            return Err(self.misshapen(line, text, cause));
        };
        let style = self.style(Dialect::Xplanet, line.style_keys())?;
        self.add_arc(vec![lat_lon(lat1, lon1)?, lat_lon(lat2, lon2)?], Course::GreatCircle, style)
    }

    fn read_marker(&mut self, line: &Line, text: &str) -> Result<()> {
        let words = &line.words[..];
        let is_numeric = |word: &str| word.contains(|c: char| c.is_ascii_digit());
        let numbers = words.iter().take(2).take_while(|word| is_numeric(word)).count();
        let position = line.keys.iter().rfind(|(key, _)| key == "position").map(|(_, value)| value.to_lowercase());
        if let Some(cause) = misshaping(&words[numbers..], &line.labels) {
            return Err(self.misshapen(line, text, cause));
        }
        let position = match (position.as_deref(), &words[..numbers]) {
            (Some("sun"), _) => Position::Sun,
            (Some("moon"), _) => Position::Moon,
            (Some("pixel" | "pixels"), [y, x]) => Position::Pixel([pixel(x)?, pixel(y)?]),
            (Some("absolute"), [y, x]) => Position::Absolute([pixel(x)?, pixel(y)?]),
            (None | Some("earth"), [lat, lon]) => Position::Ground(lat_lon(lat, lon)?),
            (None | Some("earth" | "pixel" | "pixels" | "absolute"), _) => {
                let cause = invalid!("a marker is `lat lon \"label\"`, or a row under a header that names lat and lon");
                return Err(self.misshapen(line, text, cause));
            }
            (Some(other), _) => {
                self.warn(format_args!("this row is left out: position={other} is not pixel, absolute, sun or moon"));
                return Ok(());
            }
        };
        let style = self.style(Dialect::Xplanet, line.style_keys())?;
        self.add_marker(position, line.labels.first().copied().unwrap_or(&words[numbers..].join(" ")), style)
    }

    /// A line that is not in xplanet's form may belong to a table that has lost its header.
    fn misshapen(&self, line: &Line, text: &str, cause: Error) -> Error {
        if line.keys.is_empty() && is_row(text) { self.lacks_header() } else { cause }
    }
}

impl Line<'_> {
    fn style_keys(&self) -> impl Iterator<Item = (&str, &str)> {
        self.keys.iter().map(|(key, value)| (key.as_str(), *value)).filter(|(key, _)| *key != "position")
    }
}

/// What is wrong with the words that follow a marker's position, and with its labels.
fn misshaping(rest: &[&str], labels: &[&str]) -> Option<Error> {
    if labels.len() > 1 {
        return Some(invalid!("there are two labels; to have quotes in one, put it in {{braces}}"));
    }
    let extra = rest.first().filter(|word| !labels.is_empty() || word.parse::<f64>().is_ok())?;
    Some(invalid!(
        "`{extra}` is one value too many; a marker is `lat lon \"label\" key=value`, with decimal points, and an arc \
         file goes to --arcs"
    ))
}

fn pixel(text: &str) -> Result<f64> {
    text.parse().ok().filter(|pixels: &f64| pixels.is_finite()).ok_or_else(|| invalid!("`{text}` is not a pixel"))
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
            line.labels.push(label);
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
