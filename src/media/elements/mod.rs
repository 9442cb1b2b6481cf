//! Orbital elements from TLEs, and from OMM as JSON or CSV. The formats are told apart by their contents.

mod omm;
mod tle;

use std::path::PathBuf;

use super::{Source, markers::text::decode};
use crate::{
    Error, Result,
    error::invalid,
    world::{Elements, Satellites},
};

const MOST_MEGABYTES: usize = 100;
const MOST_SETS: usize = 200_000;
/// In characters.
const LONGEST_NAME: usize = 100;

/// Takes each set that a file holds, or what is wrong with it, with its line.
type Sink<'a> = dyn FnMut(usize, Result<Elements>) -> Result<()> + 'a;

impl Satellites {
    /// Reads files of TLEs, or of OMM as JSON or CSV. A satellite that comes more than once keeps all its elements.
    pub fn read(files: &dyn Source, paths: &[PathBuf]) -> Result<Self> {
        let mut satellites = Self::default();
        let mut count = 0;
        for path in paths {
            let bad_file =
                |why: String| Error::BadFile { key: "satellites", message: format!("{}{why}", path.display()) };
            let bytes = files.read(path, MOST_MEGABYTES * 1_000_000)?;
            if bytes.len() > MOST_MEGABYTES * 1_000_000 {
                return Err(bad_file(format!(" is over the limit of {MOST_MEGABYTES} MB for orbital elements")));
            }
            let count_before = count;
            read_text(&decode(&bytes), &mut |line, elements| {
                count += 1;
                let added = elements.and_then(|elements| match count {
                    ..=MOST_SETS => satellites.add(Elements { name: plain(&elements.name), ..elements }),
                    _ => Err(invalid!("that is over the limit of 200,000 element sets")),
                });
                added.map_err(|cause| bad_file(format!(", line {line}: {cause}")))
            })?;
            if count == count_before {
                return Err(bad_file(" holds no orbital elements; give TLEs, or OMM as JSON or CSV".into()));
            }
        }
        Ok(satellites)
    }
}

fn read_text(text: &str, sink: &mut Sink) -> Result<()> {
    if text.trim_start().trim_start_matches('[').trim_start().starts_with('{') {
        return omm::read_json(text, sink);
    }
    omm::read_table(text, sink).unwrap_or_else(|| tle::read(text, sink))
}

/// A name that is fit for one line of a label or a message.
fn plain(name: &str) -> String {
    name.replace(char::is_control, " ").trim().chars().take(LONGEST_NAME).collect()
}
