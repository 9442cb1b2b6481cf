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
    let paths = &[std::path::PathBuf::from(["file", "file.csv", "file.geojson"][usize::from(*kind) % 3])][..];
    let start = ["", "<gpx>", "<kml><Placemark>"][usize::from(*kind) / 3 % 3];
    let files = daylit::media::Memory::default();
    files.insert(&paths[0], [start.as_bytes(), contents].concat());
    let (markers, arcs) = if as_arcs { (&[][..], paths) } else { (paths, &[][..]) };
    for marker in daylit::media::Annotations::read(&files, markers, arcs).iter().flat_map(|read| &read.markers) {
        marker.text(chrono::DateTime::UNIX_EPOCH);
    }
}
