//! What the targets assert beyond not panicking.

use std::{fmt::Debug, str::FromStr};

use daylit::world::Zone;

/// Whatever parses must print as something that parses to the same.
pub fn survives<T: FromStr<Err = daylit::Error> + ToString + PartialEq + Debug>(text: &str) -> Option<T> {
    let value: T = text.parse().ok()?;
    assert_eq!(value.to_string().parse::<T>().unwrap(), value);
    Some(value)
}

/// A zone that has skipped hours, midnights and a whole day.
pub fn awkward_zone() -> Zone {
    "Pacific/Apia".parse().unwrap()
}

/// Reads the bytes, after the first, as each kind of marker or arc file that the first selects.
#[cfg(feature = "render")]
pub fn read_annotations(bytes: &[u8], as_arcs: bool) {
    let Some((kind, contents)) = bytes.split_first() else { return };
    let suffix = ["", ".csv", ".geojson"][usize::from(*kind) % 3];
    let file = tempfile::Builder::new().suffix(suffix).tempfile().unwrap();
    std::fs::write(&file, contents).unwrap();
    let paths = &[file.path().to_owned()][..];
    let (markers, arcs) = if as_arcs { (&[][..], paths) } else { (paths, &[][..]) };
    for marker in daylit::media::Annotations::read(&daylit::media::Disk, markers, arcs).iter().flat_map(|read| &read.markers) {
        marker.text(chrono::DateTime::UNIX_EPOCH);
    }
}
