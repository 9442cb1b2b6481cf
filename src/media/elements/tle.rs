//! Two-line element sets, each perhaps under a line with its name.

use super::Sink;
use crate::{Result, error::invalid, world::Elements};

const COLUMNS: usize = 69;

pub(super) fn read(text: &str, sink: &mut Sink) -> Result<()> {
    // Elements copied from a web page have spaces that do not break.
    let text = text.replace('\u{a0}', " ");
    let lines = (1..).zip(text.lines().map(|line| line.trim().trim_start_matches('\u{feff}')));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).peekable();
    let mut name = "";
    while let Some((number, line)) = lines.next() {
        if is_line("2 ", line) {
            sink(number, Err(invalid!("this second line of a TLE has no first line before it")))?;
        } else if !is_line("1 ", line) {
            name = line.strip_prefix("0 ").unwrap_or(line);
        } else if let Some((second_number, second)) = lines.next_if(|(_, next)| is_line("2 ", next)) {
            let elements = parse(std::mem::take(&mut name), [line, second]);
            let blames_second = elements.as_ref().is_err_and(|cause| cause.to_string().contains("TLE line 2"));
            sink(if blames_second { second_number } else { number }, elements)?;
        } else {
            sink(number, Err(invalid!("this first line of a TLE has no second line after it")))?;
        }
    }
    Ok(())
}

/// Whether a line starts so, and then has a catalogue number where a name would have words.
fn is_line(start: &str, line: &str) -> bool {
    line.strip_prefix(start).is_some_and(|rest| rest.bytes().take(5).any(|byte| byte.is_ascii_digit()))
}

fn parse(name: &str, lines: [&str; 2]) -> Result<Elements> {
    let columns = |which: usize| match lines[which - 1] {
        // Some programs add columns of their own.
        line if line.is_ascii() && line.as_bytes().get(COLUMNS).is_some_and(u8::is_ascii_whitespace) => {
            Ok(&line.as_bytes()[..COLUMNS])
        }
        line if line.is_ascii() && line.len() == COLUMNS => Ok(line.as_bytes()),
        line => Err(invalid!(
            "TLE line {which} must be {COLUMNS} ASCII characters with every space kept, and has {}",
            line.chars().count()
        )),
    };
    let set = sgp4::Elements::from_tle(None, columns(1)?, columns(2)?).map_err(|cause| invalid!("{cause}"))?;
    Ok(Elements {
        number: set.norad_id,
        name: name.into(),
        epoch: set.datetime.and_utc(),
        turns_per_day: set.mean_motion,
        eccentricity: set.eccentricity,
        inclination: set.inclination,
        ascending_node: set.right_ascension,
        argument_of_perigee: set.argument_of_perigee,
        mean_anomaly: set.mean_anomaly,
        drag: set.drag_term,
    })
}
