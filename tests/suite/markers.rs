//! Marker and arc files as people save them.

mod gis;

use std::path::PathBuf;

use daylit::{
    media::{Annotations, Disk, Memory, Position, Symbol},
    world::LatLon,
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::Folder;

/// The path of a file in `tests/data/cases`.
pub fn case(name: &str) -> String {
    format!("{}/tests/data/cases/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// One list of markers in every form that must give the same picture.
pub fn spellings() -> Vec<(&'static str, Vec<u8>)> {
    let csv = "name,lat,lon\nTokyo,35.68,139.69\nSão Paulo,-23.55,-46.63\n\"Paris, TX\",33.66,-95.56\n";
    let tabs = "Name\tLatitude\tLongitude\nTokyo\t35.68\t139.69\nSão Paulo\t-23.55\t-46.63\nParis, TX\t33.66\t-95.56\n";
    let utf16 = format!("\u{feff}{}", tabs.replace('\n', "\r\n"));
    let point = |name, lon, lat| {
        format!(
            r#"{{"type":"Feature","properties":{{"NAME":"{name}","rank":3}},"geometry":{{"type":"Point","coordinates":[{lon},{lat},9]}}}}"#
        )
    };
    let features =
        [point("Tokyo", 139.69, 35.68), point("São Paulo", -46.63, -23.55), point("Paris, TX", -95.56, 33.66)];
    let kml = r#"<?xml version="1.0"?><k:kml xmlns:k="http://www.opengis.net/kml/2.2"><k:Folder><k:name>Trip</k:name>
        <k:Placemark><k:name>Tokyo</k:name><k:Point><k:coordinates>139.69,35.68,9</k:coordinates></k:Point></k:Placemark>
        <k:Placemark><k:Point><k:coordinates> -46.63, -23.55 </k:coordinates></k:Point><k:name>São Paulo</k:name>
        <k:description>a&nbsp;b</k:description></k:Placemark><k:Placemark><k:name>Paris, TX</k:name><k:MultiGeometry>
        <k:Point><k:coordinates>-95.56,33.66</k:coordinates></k:Point></k:MultiGeometry></k:Placemark></k:Folder></k:kml>"#;
    let texts = [
        (
            "xplanet",
            "# name, lat, lon\n35.68 139.69 \"Tokyo\" # JP\n\n-23.55, -46.63\t{São Paulo}\n33.66 -95.56 “Paris, TX”",
        ),
        ("plain.csv", csv),
        ("table.txt", csv),
        ("BOM.CSV", &format!("\u{feff}{}", csv.replace('\n', "\r\n"))),
        ("mac.csv", &csv.replace('\n', "\r")),
        ("tabs.tsv", tabs),
        (
            "german.csv",
            "sep=;\nMy \"cities\", 2024;;\n;;\nLNG;Notes; Lat (°N) ;LABEL\n139,69;a;35,68;Tokyo\n\n;;;\n\
             -46,63;\"two\nlines\";−23,55;São Paulo\n95,56 W;;33,66° N;Paris, TX;;\n",
        ),
        (
            "list.gpx",
            r#"<gpx version="1.1"><metadata><name>Trip</name></metadata><wpt lat="35.68" lon="139.69"><name>Tokyo</name>
            </wpt><wpt lon='-46.63' lat='-23.55'><name>S&#227;o Paulo</name><link><text>x</text></link></wpt>
            <wpt lat="33.66" lon="-95.56"><name><![CDATA[Paris, TX]]></name></wpt></gpx>"#,
        ),
        ("list.kml", kml),
        ("list.geojson", &format!(r#"{{"features":[{}],"type":"FeatureCollection"}}"#, features.join(",\n"))),
    ];
    let mut files: Vec<_> = texts.iter().map(|(name, text)| (*name, text.as_bytes().to_vec())).collect();
    files.push(("little.txt", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()));
    files.push(("big.csv", utf16.encode_utf16().flat_map(u16::to_be_bytes).collect()));
    files.push(("excel.csv", csv.replace('\n', "\r\n").chars().map(|c| u8::try_from(c).unwrap()).collect()));
    files.push(("list.kmz", zipped(&[("files/other.kml", "<kml/>"), ("doc.kml", kml)])));
    files
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn read(name: &str, contents: impl AsRef<[u8]>, are_arcs: bool) -> Result<Annotations, String> {
    let folder = Folder::new();
    folder.write(name, contents);
    let path = [folder.path(name)];
    let (markers, arcs): (&[PathBuf], &[PathBuf]) = if are_arcs { (&[], &path) } else { (&path, &[]) };
    Annotations::read(&Disk, markers, arcs).map_err(|error| error.to_string())
}

fn read_case(name: &str, are_arcs: bool) -> Result<Annotations, String> {
    read(name, std::fs::read(case(name)).unwrap(), are_arcs)
}

fn labels(found: &Annotations) -> Vec<&str> {
    found.markers.iter().map(|marker| marker.label.as_str()).collect()
}

fn ground(lat: f64, lon: f64) -> Position {
    Position::Ground(LatLon { lat, lon })
}

#[test]
fn every_spelling_gives_the_same_markers() {
    let expected =
        [("Tokyo", ground(35.68, 139.69)), ("São Paulo", ground(-23.55, -46.63)), ("Paris, TX", ground(33.66, -95.56))];
    for (name, contents) in spellings() {
        let found = read(name, contents, false).unwrap();
        let markers: Vec<_> = found.markers.iter().map(|marker| (marker.label.as_str(), marker.position)).collect();
        assert_eq!((&markers[..], &found.warnings[..]), (&expected[..], &[][..]), "{name}");
    }
}

#[test]
fn every_spelling_gives_the_same_arc() {
    let geojson = r##"{"type":"Feature","properties":{"stroke":"#00ff7f","stroke-width":2},
        "geometry":{"type":"LineString","coordinates":[[-118.5,33.9],[4.8,52.3]]}}"##;
    for (name, text) in [
        ("arcs", "33.9 241.5 52.3 4.8 color=SpringGreen spacing=0.5 thickness=2 # LAX-AMS"),
        ("a.csv", "lat1,lon1,lat2,lon2,color,thickness\n33.9,-118.5,52.3,4.8,spring green,2"),
        ("b.csv", "To Lat;To Lng;From Lat;From Lng;Colour;Thickness\n52,3;4,8;33,9;-118,5;0x00ff7f;2,0"),
        ("a.json", geojson),
    ] {
        let found = read(name, text, true).unwrap();
        let [arc] = &found.arcs[..] else { panic!("{name}: {found:?}") };
        assert_eq!(arc.points, [LatLon { lat: 33.9, lon: -118.5 }, LatLon { lat: 52.3, lon: 4.8 }], "{name}");
        assert_eq!((arc.style.color, arc.style.thickness), (Some([0, 255, 127]), Some(2.0)), "{name}");
        assert_eq!(found.warnings, [""; 0]);
    }
}

#[test]
fn a_row_that_cannot_be_placed_is_an_error_with_its_line() {
    let collection = |second: &str| {
        let first = r#"{"type":"Feature","properties":null,"geometry":{"type":"Point","coordinates":[1,2]}}"#;
        format!("{{\"type\":\"FeatureCollection\",\"features\":[\n{first},\n{{\"type\":\"Feature\",\n{second}}}]}}")
    };
    let swapped = collection(r#""properties":{},"geometry":{"type":"Point","coordinates":[35.68,139.69]}"#);
    for (name, text, line, cause) in [
        ("m.csv", "Title\n\nname,lat,lon\n\n\"a\nb\",1,2\n\n\nTokyo,139.69,35.68", 9, "swapped"),
        ("m", "1 2\r\n\r\n139.69 135.68 \"x\"", 3, "swapped"),
        ("m.json", &swapped, 3, "swapped"),
        ("m.json", &collection(r#""properties":{,}"#), 4, "not valid GeoJSON"),
        ("m.json", "[1, 2]", 1, "not valid GeoJSON"),
        ("m.csv", "lat,lon\n1,\n", 2, "lacks"),
        ("m.csv", "lat,lon\nNaN,2\n", 2, "not a latitude"),
        ("m.csv", "lat,lon\n1,1e9\n", 2, "longitude"),
        ("m.csv", "lat,lon\n35,68,139,69\n", 2, "more cells"),
        ("m.csv", "lat,lon,name\n1,2,\"open\n3,4,lost\n", 2, "closing"),
        ("m.csv", "lat,latitude,lon\n1,2,3\n", 1, "mean the same"),
        ("m.csv", "Tokyo,35.68,139.69\n", 1, "add a header"),
        ("m", "35,68 139,69 \"Tokyo\"", 1, "decimal points"),
        ("m", "1 2 3 4", 1, "--arcs"),
        ("m", "1 2 \"open", 1, "closing"),
        ("m", "\"Tokyo\"", 1, "lat lon"),
        ("m", "1 2 \"a\" \"b\"", 1, "two labels"),
        ("m.gpx", "<gpx>\n<wpt lat='139' lon='35'>\n</wpt></gpx>", 2, "swapped"),
        ("m.gpx", "<gpx>\n<wpt lat='1'/></gpx>", 2, "no lon"),
        ("m.gpx", "<gpx>\n<trk>\n</gpx>", 3, "not valid XML"),
        ("m.kml", "<kml>\n<Placemark><Point>", 2, "cut short"),
        ("m.kml", "<kml><Placemark><Point>\n<coordinates>35,139</coordinates></Point></Placemark></kml>", 2, "swapped"),
        ("m.kml", &format!("<kml>{}", "<Folder>".repeat(100_000)), 1, "nested"),
        ("m.kml", "<!DOCTYPE html><html>Not found</html>", 1, "<html>"),
    ] {
        let message = read(name, text, false).unwrap_err();
        assert!(message.contains(&format!("{name}, line {line}: ")) && message.contains(cause), "{text}: {message}");
    }
    assert!(read("m.xlsx", zipped(&[("sheet.xml", "")]), false).unwrap_err().contains("as CSV"));
    assert!(read("m.kmz", &zipped(&[("doc.kml", "<kml/>")])[..50], false).unwrap_err().contains("damaged"));
    assert!(read("m", std::fs::read(case("../images/colour.png")).unwrap(), false).unwrap_err().contains("not text"));
    assert!(read("a", "1 2 \"Tokyo\"", true).unwrap_err().contains("lat1 lon1 lat2 lon2"));
}

#[test]
fn keys_are_read_and_those_that_cannot_be_honoured_are_warnings() {
    let text = "1 2 \"#1\" color={10, 20,30} align=below fontsize=9 symbolsize=3 opacity=50 outlined=false\n\
                20 -10 {a \"b\"} position=pixel image=none color=#f80#comment\n\
                position=sun color=0xff\n\
                1 2 color=gray font=10x20 colr=red fontsize=nan image=lost.png\n";
    let Annotations { markers, warnings, .. } = read("m", text, false).unwrap();
    let colors: Vec<_> = markers.iter().map(|marker| marker.style.color.unwrap()).collect();
    assert_eq!(colors, [[10, 20, 30], [255, 136, 0], [0, 0, 255], [190, 190, 190]]);
    let style = &markers[0].style;
    assert_eq!((style.align, style.font_size, style.symbol_size), (Some([0, 1]), Some(9.0), Some(3.0)));
    assert_eq!((markers[0].label.as_str(), style.opacity, style.bare), ("#1", Some(50.0), true));
    assert_eq!((markers[1].label.as_str(), markers[1].position), ("a \"b\"", Position::Pixel([-10.0, 20.0])));
    assert_eq!((&markers[1].style.symbol, markers[2].position), (&Symbol::None, Position::Sun));
    assert_eq!(warnings.len(), 4, "{warnings:?}");
    for (warning, cause) in warnings.iter().zip(["font", "colr", "nan", "lost.png"]) {
        assert!(warning.contains("m, line 4: ") && warning.contains(cause), "{warning}");
    }
    assert_eq!(read("m", "1 2 font=x\n".repeat(500), false).unwrap().warnings.len(), 21);
    assert!(read("m.csv", "name,lat,lon\na,1,2\nTotal,1,2", false).unwrap().warnings[0].contains("line 3: this looks"));
}

#[test]
fn a_label_with_a_zone_shows_its_local_time() {
    let text = "1 2 \"New York %H:%M %Z (%a)\" timezone=America/New_York\n\
                1 2 \"50% off, %R\" timezone=Asia/Kathmandu\n\
                1 2 \"100%d\"";
    let found = read("m", text, false).unwrap();
    let time = "2024-06-21T02:00:00Z".parse().unwrap();
    let texts: Vec<_> = found.markers.iter().map(|marker| marker.text(time)).collect();
    assert_eq!(texts, ["New York 22:00 EDT (Thu)", "50% off, 07:45", "100%d"]);
}

#[test]
fn a_zone_is_a_value_of_tz_in_xplanets_files_and_an_offset_in_tables() {
    let noon = "2024-06-21T12:00:00Z".parse().unwrap();
    let found = read_case("posix-zones.txt", false).unwrap();
    let texts: Vec<_> = found.markers.iter().map(|marker| marker.text(noon)).collect();
    assert_eq!(texts, ["East 21:00", "West 08:00", "Sign 14:00", "Sign2 09:00"]);
    assert_eq!(found.warnings, [""; 0]);
    assert_eq!(read("m", "1 2 \"%R %Z\" timezone=JST-9", false).unwrap().markers[0].text(noon), "21:00 JST");
    assert_eq!(read("m", "lat,lon,name,tz\n1,2,%R,UTC+3", false).unwrap().markers[0].text(noon), "15:00");
}

#[test]
fn xplanets_looser_spellings_mean_what_they_mean_to_it() {
    let found = read_case("four-part-colour.txt", true).unwrap();
    assert_eq!((found.arcs[0].style.color, found.warnings.len()), (Some([31, 239, 232]), 0));
    let found = read("m", "position=jupiter \"J\"\n1 2 \"Kept\" align=Bottom outlined=f", false).unwrap();
    assert_eq!(labels(&found), ["Kept"]);
    assert_eq!((found.markers[0].style.align, found.markers[0].style.bare), (Some([0, 1]), true));
    assert!(matches!(&found.warnings[..], [only] if only.contains("line 1: ") && only.contains("position=jupiter")));
}

#[test]
fn windows_code_pages_read_as_their_text() {
    assert_eq!(labels(&read_case("latin1-comment.txt", false).unwrap()), ["Here"]);
    for (bytes, name) in [
        (&b"Z\xfcrich"[..], "Zürich"),
        (b"A Coru\xf1a", "A Coruña"),
        (b"Reykjav\xedk", "Reykjavík"),
        (b"Troms\xf8", "Tromsø"),
        (b"Li\xe8ge", "Liège"),
        (b"Besan\xe7on", "Besançon"),
        (b"St John\x92s", "St John’s"),
        (b"\xcc\xee\xf1\xea\xe2\xe0", "Москва"),
        (b"\x93\x8c\x8b\x9e\x83\x5e\x83\x8f\x81\x5b", "東京タワー"),
    ] {
        let found = read("m.csv", [b"name,lat,lon\r\n", bytes, b",1,2\r\n"].concat(), false).unwrap();
        assert_eq!(labels(&found), [name]);
    }
}

#[test]
fn a_column_that_ends_in_name_is_the_label_when_no_other_is() {
    assert_eq!(labels(&read_case("name-column.csv", false).unwrap()), ["Smoky"]);
    assert_eq!(labels(&read("m", "File Name,lat,lon,Title\na,1,2,b", false).unwrap()), ["b"]);
    let feature = r#"{"type":"Feature","properties":{"V_Name":"a"},"geometry":{"type":"Point","coordinates":[1,2]}}"#;
    assert_eq!(labels(&read("m", feature, false).unwrap()), ["a"]);
}

#[test]
fn a_table_without_a_header_is_asked_for_one_under_any_name() {
    let airports = std::fs::read_to_string(case("headerless.csv")).unwrap();
    for text in [&airports, "Tokyo,35.68,139.69", "7;Tokyo;35,68;139,69", "Tokyo\t35.68\t139.69"] {
        for (name, are_arcs) in [("m.csv", false), ("airports.dat", false), ("routes", true)] {
            let message = read(name, text, are_arcs).unwrap_err();
            assert!(message.contains("add a header"), "{name}: {text}: {message}");
        }
    }
}

#[test]
fn images_over_16_million_pixels_in_all_are_refused_but_one_may_be_shown_many_times() {
    let mut png = Vec::new();
    png::Encoder::new(&mut png, 2000, 2000).write_header().unwrap().write_image_data(&vec![9; 4_000_000]).unwrap();
    let files = Memory::default();
    for number in 0..200 {
        files.insert(format!("{number}.png"), &png[..]);
    }
    files.insert("many", (0..200).map(|number| format!("1 2 image={number}.png\n")).collect::<String>().into_bytes());
    files.insert("one", "1 2 image=0.png\n".repeat(200).into_bytes());
    let message = Annotations::read(&files, &["many".into()], &[]).unwrap_err().to_string();
    assert!(message.contains("many, line 5: ") && message.contains("16 million pixels"), "{message}");
    assert_eq!(Annotations::read(&files, &vec!["one".into(); 20], &[]).unwrap().markers.len(), 4000);
}

#[test]
fn a_label_too_long_to_draw_is_not_kept() {
    let (name, points) = ("x".repeat(100_000), vec!["[1,2]"; 10_000].join(","));
    let geometry = format!(r#"{{"type":"MultiPoint","coordinates":[{points}]}}"#);
    let feature = format!(r#"{{"type":"Feature","properties":{{"name":"{name}"}},"geometry":{geometry}}}"#);
    let found = read("m", feature, false).unwrap();
    assert!(labels(&found) == [""; 10_000] && found.warnings[0].contains("400 characters"));
    assert_eq!(labels(&read("m", format!("1 2 {}", "é".repeat(400)), false).unwrap()), ["é".repeat(400)]);
}

#[test]
fn debians_xplanet_files_are_read_whole() {
    let count = |path: &PathBuf| {
        let text = std::fs::read_to_string(path).expect("Debian's xplanet package is installed");
        text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#')).count()
    };
    let arcs = [PathBuf::from("/usr/share/xplanet/arcs/constellations")];
    for name in ["earth", "mars", "moon", "brightStars"] {
        let markers = [PathBuf::from("/usr/share/xplanet/markers").join(name)];
        let found = Annotations::read(&Disk, &markers, &arcs).unwrap();
        assert_eq!((found.markers.len(), found.arcs.len()), (count(&markers[0]), count(&arcs[0])), "{name}");
        match &found.warnings[..] {
            [only] if name == "earth" => assert!(only.contains("Asia/Pyonyang") && only.contains("Asia/Pyongyang")),
            warnings => assert!(warnings.is_empty() && name != "earth", "{name}: {warnings:?}"),
        }
    }
}

#[test]
fn the_limit_is_100_000_markers() {
    assert_eq!(read("m", "1 2\n".repeat(100_000), false).unwrap().markers.len(), 100_000);
    assert!(read("m", "1 2\n".repeat(100_001), false).unwrap_err().contains("line 100001: there are more than"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_or_refused_with_a_line(
        text in r##"(lat,lon,name\n|1 2 |<gpx>|<kml>)?([-0-9.]{1,4}|</?(wpt|Point|coordinates)/?>|&|[ ,;"{}#=“é\n]|color=|timezone=UTC|%[a-zA-Z#:]){0,12}"##,
        are_arcs: bool,
    ) {
        match read("m", text, are_arcs) {
            Ok(found) => for marker in found.markers {
                prop_assert!(matches!(marker.position, Position::Ground(at) if at.lat.abs() <= 90.0));
                prop_assert_eq!(marker.text(Default::default()).is_empty(), marker.label.is_empty());
            },
            Err(message) => prop_assert!(message.contains(", line "), "{}", message),
        }
    }
}
