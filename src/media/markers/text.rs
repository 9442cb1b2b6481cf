//! A file's text, whatever its encoding, and out of its archive if it is a KMZ.

use std::{
    io::{Cursor, Read},
    path::Path,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use zip::{ZipArchive, result::ZipResult};

use super::has_extension;
use crate::{Result, error::invalid, media::Source};

const MOST_MEGABYTES: usize = 100;
const MOST_BYTES: usize = MOST_MEGABYTES * 1_000_000;

/// The text, with `\n` ending its lines.
pub(super) fn read(files: &dyn Source, path: &Path) -> Result<String> {
    let name = path.display();
    let mut bytes = files.read(path, MOST_BYTES)?;
    if bytes.starts_with(b"PK\x03\x04") && bytes.len() <= MOST_BYTES {
        bytes =
            first_kml(&bytes).map_err(|cause| invalid!("{name} is a damaged archive: {cause}"))?.ok_or_else(|| {
                invalid!(
                    "{name} is an archive with no KML in it; save a spreadsheet as CSV, and a shapefile as GeoJSON"
                )
            })?;
    }
    if bytes.len() > MOST_BYTES {
        return Err(invalid!("{name} is over the limit of {MOST_MEGABYTES} MB for markers or arcs; thin it out"));
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(invalid!(
            "{name} is not text; markers and arcs are xplanet's files, CSV, GeoJSON, GPX, KML or KMZ"
        ));
    }
    Ok(text)
}

/// Any file's bytes as text, with `\n` ending its lines.
pub(in crate::media) fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and valid UTF-8 cannot change its guess.
    detector.feed(if str::from_utf8(bytes).is_ok() { &[] } else { bytes }, true);
    // A Western domain settles ties among the Latin code pages. With none, a short file's Liège is read as Ličge.
    let text = detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

/// A KMZ's main document, up to one byte over the limit: the first KML file of those nearest the root.
fn first_kml(archive: &[u8]) -> ZipResult<Option<Vec<u8>>> {
    let mut archive = ZipArchive::new(Cursor::new(archive))?;
    let documents = archive.file_names().enumerate().filter(|(_, name)| has_extension(Path::new(name), &["kml"]));
    let Some((index, _)) = documents.min_by_key(|(_, name)| name.matches('/').count()) else { return Ok(None) };
    let mut bytes = Vec::new();
    archive.by_index(index)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
