//! Tables as spreadsheets save them. The header is the first row that names the coordinates, and it shows the delimiter.

use csv::{ReaderBuilder, StringRecord};

use super::{
    Course, Kind, Position, Reader, has_extension, lat_lon,
    style::{key_of, label_among, plain_name},
};
use crate::{Error, Result, error::invalid, world::LatLon};

pub(in crate::media) const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many lines of titles and notes may come before the header.
pub(in crate::media) const HEADER_WITHIN: usize = 100;

/// The names of a coordinate. The last, `y` or `x`, counts only where there is no other.
const LATITUDE: &[&str] = &["lat", "latitude", "latitud", "latitudine", "breite", "breitengrad", "緯度", "纬度", "y"];
const LONGITUDE: &[&str] =
    &["lon", "lng", "long", "longitude", "longitud", "longitudine", "länge", "längengrad", "経度", "经度", "x"];
/// What may come before or after such a name: for a marker, and for each end of an arc.
const POINT: &[&str] = &["", "deg", "degrees", "dd", "decimal", "gps", "geo", "wgs84"];
const START: &[&str] = &["1", "from", "start", "origin", "source", "src"];
const END: &[&str] = &["2", "to", "end", "dest", "destination", "target", "dst"];

struct Header {
    names: Vec<String>,
    /// The columns of each point's latitude and longitude.
    points: Vec<[usize; 2]>,
    label: Option<usize>,
    keys: Vec<(&'static str, usize)>,
}

impl Header {
    fn of(row: &StringRecord, kind: Kind) -> Result<Option<Self>> {
        let names: Vec<String> = row.iter().map(plain_name).collect();
        let column = |spellings: &[&str], affixes: &[&str]| {
            let named = |spellings: &[&str]| -> Vec<usize> {
                let spells = |name: &str, word| {
                    [name.strip_prefix(word), name.strip_suffix(word)]
                        .iter()
                        .flatten()
                        .any(|rest| affixes.contains(rest))
                };
                (0..names.len()).filter(|&at| spellings.iter().any(|word| spells(&names[at], *word))).collect()
            };
            let (words, letter) = spellings.split_at(spellings.len() - 1);
            Some(named(words)).filter(|columns| !columns.is_empty()).unwrap_or_else(|| named(letter))
        };
        let ends: &[_] = if kind == Kind::Markers { &[POINT] } else { &[START, END] };
        let columns: Vec<_> = ends.iter().flat_map(|end| [column(LATITUDE, end), column(LONGITUDE, end)]).collect();
        if columns.iter().any(Vec::is_empty) {
            return Ok(None);
        }
        if let Some([a, b, ..]) = columns.iter().map(Vec::as_slice).find(|columns| columns.len() > 1) {
            return Err(invalid!("the columns `{}` and `{}` mean the same; remove or rename one", &row[*a], &row[*b]));
        }
        Ok(Some(Self {
            points: columns.chunks(2).map(|pair| [pair[0][0], pair[1][0]]).collect(),
            label: label_among(names.iter().map(String::as_str)),
            keys: names.iter().enumerate().filter_map(|(at, name)| Some((key_of(name)?, at))).collect(),
            names,
        }))
    }
}

impl Reader<'_> {
    /// Whether the text is a table.
    pub(super) fn read_table(&mut self, text: &str) -> Result<bool> {
        let must_be_table = has_extension(self.path, &["csv", "tsv"]);
        let mut start = 0;
        for (number, line) in (1..=HEADER_WITHIN).zip(text.split_inclusive('\n')) {
            self.line = number;
            // A comment in an xplanet file may well name the columns.
            for delimiter in DELIMITERS.into_iter().filter(|_| must_be_table || !line.trim_start().starts_with('#')) {
                let mut rows = rows(&text[start..], delimiter).peekable();
                let has_cells = line.contains(char::from(delimiter));
                if has_cells && let Some(header) = rows.peek().map_or(Ok(None), |row| Header::of(&row.2, self.kind))? {
                    return self.read_rows(&header, rows.skip(1)).map(|()| true);
                }
            }
            start += line.len();
        }
        self.line = 1;
        if must_be_table && !text.trim().is_empty() { Err(self.lacks_header()) } else { Ok(false) }
    }

    pub(super) fn lacks_header(&self) -> Error {
        let example = if self.kind == Kind::Markers { "name,lat,lon" } else { "lat1,lon1,lat2,lon2" };
        invalid!("no row names the columns; add a header such as {example}")
    }

    fn read_rows<'t>(&mut self, header: &Header, rows: impl Iterator<Item = Row<'t>>) -> Result<()> {
        let header_line = self.line;
        for (lines_down, source, row) in rows {
            self.line = header_line + lines_down;
            if source.trim_end().contains('\n') && source.matches('"').count() % 2 == 1 {
                return Err(invalid!("a closing \" is missing"));
            }
            let cell = |at: usize| row.get(at).map_or("", unpadded);
            let points = header.points.iter().map(|&[lat, lon]| point(cell(lat), cell(lon)));
            let points = match points.collect::<Result<Vec<_>>>() {
                Err(_) if (0..row.len()).all(|at| cell(at).is_empty()) => continue,
                Err(_) if cell(0).starts_with('#') && header.points[0].iter().all(|&at| !has_digit(cell(at), at)) => {
                    continue;
                }
                Err(_) if row.iter().map(plain_name).eq(header.names.iter().cloned()) => continue,
                _ if (header.names.len()..row.len()).any(|at| !cell(at).is_empty()) => {
                    return Err(invalid!("this row has more cells than the header; quote any that holds a comma"));
                }
                points => points?,
            };
            if ["total", "sum", "grand total"].iter().any(|word| cell(0).eq_ignore_ascii_case(word)) {
                self.warn("this looks like a row of totals, and it is drawn; remove it if it is one");
            }
            let label = header.label.map_or("", cell);
            let style = self.data_style(label, header.keys.iter().map(|&(key, at)| (key, cell(at))))?;
            match points[..] {
                [at] => self.add_marker(Position::Ground(at), label, style)?,
                _ => self.add_arc(points, Course::GreatCircle, style)?,
            }
        }
        Ok(())
    }
}

/// Whether a line looks like a table's row: three cells or more, of which two are numbers.
pub(super) fn is_row(line: &str) -> bool {
    DELIMITERS.into_iter().flat_map(|delimiter| rows(line, delimiter)).any(|(_, _, row)| {
        let numbers = row.iter().filter(|cell| unpadded(cell).replace(',', ".").parse::<f64>().is_ok()).count();
        row.len() >= 3 && numbers >= 2
    })
}

/// Whether a cell of a row that starts with `#` could be a coordinate, which would make the row more than a comment.
fn has_digit(cell: &str, column: usize) -> bool {
    column > 0 && cell.contains(|c: char| c.is_ascii_digit())
}

/// How many lines down a row starts, its text and its cells.
type Row<'t> = (usize, &'t str, StringRecord);

pub(in crate::media) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row<'_>> {
    let mut reader =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    std::iter::from_fn(move || {
        let (start, mut row) = (reader.position().clone(), StringRecord::new());
        // Reading valid text with any number of cells cannot fail.
        reader.read_record(&mut row).ok().filter(|&has_row| has_row)?;
        let source = text.get(start.byte() as usize..reader.position().byte() as usize)?;
        let blank_lines = source.len() - source.trim_start_matches('\n').len();
        Some((start.line() as usize - 1 + blank_lines, &source[blank_lines..], row))
    })
}

/// A cell without its padding, nor the quotes that padding hid from the parser.
pub(in crate::media) fn unpadded(cell: &str) -> &str {
    let trimmed = cell.trim();
    let inner = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|_| !cell.starts_with('"')).unwrap_or(trimmed)
}

/// No coordinate reaches a thousand, so a comma in one can only be a decimal comma.
fn point(lat: &str, lon: &str) -> Result<LatLon> {
    if lat.is_empty() || lon.is_empty() {
        return Err(invalid!("this row lacks a latitude or a longitude; fill it in or remove the row"));
    }
    // A spreadsheet marks a number that it keeps as text with an apostrophe.
    let [lat, lon] = [lat, lon].map(|cell| cell.trim_start_matches('\'').replace(',', "."));
    lat_lon(&lat, &lon)
}
