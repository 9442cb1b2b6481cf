//! Rows of numbers on standard output, for `sun`, `almanac` and `events`.

use std::ops::Range;

use chrono::{DateTime, Utc};
use rayon::prelude::*;

use super::print;
use crate::{
    Result,
    world::{TimeSpec, Zone},
};

/// How rows are written.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// For reading
    #[default]
    Text,
    /// One object a line
    Json,
    /// With a header
    Csv,
}

/// Prints `count` items in order. All cores each `write` a batch of up to `batch` items at a time, so output starts
/// at once and memory does not grow.
pub(super) fn stream(count: usize, batch: usize, write: impl Fn(Range<usize>, &mut String) + Sync) -> Result<()> {
    const BATCHES_PER_CORE: usize = 4;
    if count == 1 {
        let mut text = String::new();
        write(0..1, &mut text);
        return print(&text);
    }
    let mut texts = vec![String::new(); BATCHES_PER_CORE * rayon::current_num_threads()];
    let batch = count.div_ceil(texts.len()).clamp(1, batch);
    for first in (0..count).step_by(batch * texts.len()) {
        texts.par_iter_mut().enumerate().for_each(|(index, text)| {
            text.clear();
            write((first + index * batch).min(count)..(first + (index + 1) * batch).min(count), text);
        });
        texts.iter().try_for_each(|text| print(text))?;
    }
    Ok(())
}

/// A word that is safe in any format as it stands: a name of ours, a date or a zone.
pub(super) type Word<'a> = &'a dyn std::fmt::Display;

/// A user's text, quoted once for its format.
pub(super) struct Quoted(String);

impl Quoted {
    pub(super) fn new(text: &str, format: Format) -> Self {
        // An apostrophe keeps a spreadsheet from running the cell as a formula.
        let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
        Self(match format {
            Format::Text => text.to_owned(),
            Format::Json => serde_json::Value::from(text).to_string(),
            Format::Csv => format!("\"{guard}{}\"", text.replace('"', "\"\"")),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Json,
    Csv,
    CsvHeader,
}

/// One line of JSON or CSV. It writes straight into the output, because formatting is most of a long series' time.
pub(super) struct Record<'a> {
    out: &'a mut String,
    syntax: Syntax,
    is_empty: bool,
    /// What the names in a CSV header start with.
    prefix: String,
}

impl<'a> Record<'a> {
    /// Appends the line that `fields` describes.
    pub(super) fn write(out: &'a mut String, format: Format, fields: impl FnOnce(&mut Record)) {
        Self::nested(out, if format == Format::Json { Syntax::Json } else { Syntax::Csv }, fields);
        out.push('\n');
    }

    /// The CSV header for the line that `fields` describes.
    pub(super) fn header(fields: impl FnOnce(&mut Record)) -> String {
        let mut out = String::new();
        Record::nested(&mut out, Syntax::CsvHeader, fields);
        out + "\n"
    }

    fn nested(out: &mut String, syntax: Syntax, fields: impl FnOnce(&mut Record)) {
        out.extend((syntax == Syntax::Json).then_some('{'));
        fields(&mut Record { out, syntax, is_empty: true, prefix: String::new() });
        out.extend((syntax == Syntax::Json).then_some('}'));
    }

    #[inline]
    fn field(&mut self, name: &str, value: impl FnOnce(&mut String)) {
        if !std::mem::take(&mut self.is_empty) {
            self.out.push(',');
        }
        match self.syntax {
            Syntax::CsvHeader => return self.out.extend([&self.prefix, name]),
            Syntax::Json => self.out.extend(["\"", name, "\":"]),
            Syntax::Csv => {}
        }
        value(self.out);
    }

    pub(super) fn number(&mut self, name: &str, value: f64, decimals: usize) {
        self.field(name, |out| fixed(out, value, decimals));
    }

    /// An array in JSON, and in CSV a column for each letter of `parts`.
    pub(super) fn vector<const N: usize>(&mut self, name: &str, parts: &str, values: [f64; N], decimals: usize) {
        match self.syntax {
            Syntax::CsvHeader => parts.chars().for_each(|part| self.blank(&format!("{name}_{part}"))),
            Syntax::Csv => values.into_iter().for_each(|value| self.number(name, value, decimals)),
            Syntax::Json => self.array(name, values, |out, value| fixed(out, value, decimals)),
        }
    }

    /// A JSON object, and in CSV its fields as columns whose names start with this one.
    pub(super) fn object(&mut self, name: &str, fields: impl FnOnce(&mut Record)) {
        if self.syntax == Syntax::Json {
            return self.field(name, |out| Record::nested(out, Syntax::Json, fields));
        }
        let outer = std::mem::replace(&mut self.prefix, format!("{name}_"));
        fields(self);
        self.prefix = outer;
    }

    /// A JSON array of objects.
    pub(super) fn objects<T>(&mut self, name: &str, items: &[T], fields: impl Fn(&mut Record, &T)) {
        self.array(name, items, |out, item| Record::nested(out, Syntax::Json, |record| fields(record, item)));
    }

    fn array<T>(&mut self, name: &str, items: impl IntoIterator<Item = T>, write: impl Fn(&mut String, T)) {
        self.field(name, |out| {
            out.push('[');
            for (index, item) in items.into_iter().enumerate() {
                out.extend((index > 0).then_some(','));
                write(out, item);
            }
            out.push(']');
        });
    }

    pub(super) fn flag(&mut self, name: &str, value: bool) {
        self.field(name, |out| out.push_str(if value { "true" } else { "false" }));
    }

    pub(super) fn word(&mut self, name: &str, word: Word) {
        let quote = if self.syntax == Syntax::Json { "\"" } else { "" };
        self.field(name, |out| append!(out, "{quote}{word}{quote}"));
    }

    pub(super) fn time(&mut self, name: &str, time: DateTime<Utc>, zone: Zone) {
        self.word(name, &TimeSpec::from(zone.local(time)));
    }

    pub(super) fn text(&mut self, name: &str, text: &Quoted) {
        self.field(name, |out| out.push_str(&text.0));
    }

    /// An empty cell in CSV, and null in JSON.
    pub(super) fn null(&mut self, name: &str) {
        let text = if self.syntax == Syntax::Json { "null" } else { "" };
        self.field(name, |out| out.push_str(text));
    }

    /// An empty cell in CSV, and nothing in JSON.
    pub(super) fn blank(&mut self, name: &str) {
        if self.syntax != Syntax::Json {
            self.field(name, |_| ());
        }
    }
}

/// `write!` to a `String`, which cannot fail.
macro_rules! append {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt($out, format_args!($($format)*));
    }};
}
pub(super) use append;

/// As `{:.decimals$}` but several times as fast, and with no sign on a zero.
#[inline]
fn fixed(out: &mut String, value: f64, decimals: usize) {
    let scale = 10_u64.pow(decimals as u32);
    let scaled = value.abs() * scale as f64 + 0.5;
    if scaled.is_nan() || scaled >= 1e18 {
        return append!(out, "{value:.decimals$}");
    }
    let (scaled, mut digits) = (scaled as u64, itoa::Buffer::new());
    out.extend((value < 0.0 && scaled > 0).then_some('-'));
    let digits = digits.format(scaled);
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    out.push_str(if whole.is_empty() { "0" } else { whole });
    if decimals > 0 {
        out.push_str(&".000000000000000000"[..=decimals - fraction.len()]);
        out.push_str(fraction);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fixed_agrees_with_the_standard_library() {
        for value in [0.0, 1.0, -1.0, 0.000_281_358, -23.439_281_7, 0.999_999_999_96, 384_400.04, 3e25] {
            for decimals in [0, 1, 7, 9] {
                let mut text = String::new();
                fixed(&mut text, value, decimals);
                assert_eq!(text, format!("{value:.decimals$}"));
            }
        }
    }
}
