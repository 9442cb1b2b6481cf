//! The CCSDS Orbit Mean-Elements Message, with the flat keywords that CelesTrak and Space-Track serve.

use chrono::DateTime;
use serde_json::{Deserializer, Map, Value, value::RawValue};

use super::Sink;
use crate::{
    Result,
    error::invalid,
    media::markers::table::{DELIMITERS, HEADER_WITHIN, rows, unpadded},
    world::{Elements, TimeSpec, Zone},
};

/// An array of objects, or objects one after another.
pub(super) fn read_json(text: &str, sink: &mut Sink) -> Result<()> {
    let mut line = 1;
    let mut counted = 0;
    for value in Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = match value {
            Ok(value) => value,
            Err(cause) => return sink(cause.line(), Err(invalid!("this is not valid JSON: {cause}"))),
        };
        for object in serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value]) {
            let start = object.get().as_ptr().addr() - text.as_ptr().addr();
            line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
            sink(line, from_object(object.get()))?;
        }
    }
    Ok(())
}

fn from_object(json: &str) -> Result<Elements> {
    let fields: Map<_, _> = serde_json::from_str(json).map_err(|_| invalid!("an element set must be a JSON object"))?;
    elements(|keyword| match fields.get(keyword).or_else(|| Some(fields.iter().find(|(key, _)| is(key, keyword))?.1)) {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.trim().into(),
        Some(other) => other.to_string(),
    })
}

/// Gives nothing unless a row near the top is an OMM's header.
pub(super) fn read_table(text: &str, sink: &mut Sink) -> Option<Result<()>> {
    let mut start = 0;
    for (header_line, line) in (1..=HEADER_WITHIN).zip(text.split_inclusive('\n')) {
        let header_by = |delimiter| {
            let (.., header) = rows(line, delimiter).next()?;
            header.iter().any(|title| is(title, "MEAN_MOTION")).then_some((delimiter, header))
        };
        if let Some((delimiter, header)) = DELIMITERS.into_iter().find_map(header_by) {
            let is_note = |first: &str| first.starts_with('#');
            let sets = rows(&text[start..], delimiter).filter(|(.., row)| *row != header && !is_note(&row[0]));
            let mut sets = sets.filter(|(.., row)| row.iter().any(|cell| !cell.trim().is_empty()));
            return Some(sets.try_for_each(|(lines_down, _, row)| {
                let cell = |keyword: &str| {
                    let cell = header.iter().position(|title| is(title, keyword)).and_then(|column| row.get(column));
                    // A spreadsheet marks a number that it keeps as text with an apostrophe.
                    cell.map_or("", unpadded).trim_start_matches('\'').to_owned()
                };
                let set = match row.iter().skip(header.len()).all(|cell| cell.trim().is_empty()) {
                    true => elements(cell),
                    false => Err(invalid!("this row has more cells than the header; quote any that holds a comma")),
                };
                sink(header_line + lines_down, set)
            }));
        }
        start += line.len();
    }
    None
}

/// Whether a title is a keyword, in any letter case and with any marks between its words.
fn is(title: &str, keyword: &str) -> bool {
    let letters = title.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_uppercase());
    letters.eq(keyword.bytes().filter(u8::is_ascii_alphanumeric))
}

/// `field` gives a keyword's text, which is empty if there is none.
fn elements(field: impl Fn(&str) -> String) -> Result<Elements> {
    let name = field("OBJECT_NAME");
    let refusal = |keyword: &str, wanted: &str| {
        let set = if name.is_empty() { "this element set".into() } else { super::plain(&name) };
        match super::plain(&field(keyword)).as_str() {
            "" => invalid!("{set} lacks its {keyword}"),
            text => invalid!("the {keyword} of {set} is `{text}`; it must be {wanted}"),
        }
    };
    // No element reaches a thousand, so a comma in one can only be a decimal comma.
    let number =
        |keyword| field(keyword).replace(',', ".").replace('−', "-").parse().map_err(|_| refusal(keyword, "a number"));
    let epoch = field("EPOCH");
    // A spreadsheet that drops the seconds would move the satellite by hundreds of kilometres.
    let epoch = epoch.parse::<TimeSpec>().ok().filter(|_| epoch.matches(':').count() >= 2);
    let epoch = epoch.and_then(|epoch| epoch.resolve(DateTime::UNIX_EPOCH, Zone::UTC).ok());
    Ok(Elements {
        number: field("NORAD_CAT_ID")
            .trim_end_matches(".0")
            .parse()
            .map_err(|_| refusal("NORAD_CAT_ID", "a whole number"))?,
        epoch: epoch.ok_or_else(|| refusal("EPOCH", "a time such as 2026-04-27T08:40:14.575584"))?,
        turns_per_day: number("MEAN_MOTION")?,
        eccentricity: number("ECCENTRICITY")?,
        inclination: number("INCLINATION")?,
        ascending_node: number("RA_OF_ASC_NODE")?,
        argument_of_perigee: number("ARG_OF_PERICENTER")?,
        mean_anomaly: number("MEAN_ANOMALY")?,
        drag: number("BSTAR")?,
        name: name.clone(),
    })
}
