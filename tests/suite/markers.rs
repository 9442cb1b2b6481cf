//! Marker and arc files as people save them.

use std::path::PathBuf;

use daylit::{
    media::{Annotations, Position, Symbol},
    world::LatLon,
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::Folder;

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
        ("list.geojson", &format!(r#"{{"features":[{}],"type":"FeatureCollection"}}"#, features.join(",\n"))),
    ];
    let mut files: Vec<_> = texts.iter().map(|(name, text)| (*name, text.as_bytes().to_vec())).collect();
    files.push(("little.txt", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()));
    files.push(("big.csv", utf16.encode_utf16().flat_map(u16::to_be_bytes).collect()));
    files
}

fn read(name: &str, contents: impl AsRef<[u8]>, are_arcs: bool) -> Result<Annotations, String> {
    let folder = Folder::new();
    folder.write(name, contents);
    let path = [folder.path(name)];
    let (markers, arcs): (&[PathBuf], &[PathBuf]) = if are_arcs { (&[], &path) } else { (&path, &[]) };
    Annotations::read(&daylit::media::Disk, markers, arcs).map_err(|error| error.to_string())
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
        ("m.json", &collection(r#""properties":{},"geometry":null"#), 3, "no geometry"),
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
        ("m", "1 2 position=mars", 1, "position=mars"),
    ] {
        let message = read(name, text, false).unwrap_err();
        assert!(message.contains(&format!("{name}, line {line}: ")) && message.contains(cause), "{text}: {message}");
    }
    assert!(read("m.csv", b"name,lat,lon\nS\xe3o Paulo,1,2", false).unwrap_err().contains("line 2: this is not UTF-8"));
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
fn debians_xplanet_files_are_read_whole() {
    let count = |path: &PathBuf| {
        let text = std::fs::read_to_string(path).expect("Debian's xplanet package is installed");
        text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#')).count()
    };
    let arcs = [PathBuf::from("/usr/share/xplanet/arcs/constellations")];
    for name in ["earth", "mars", "moon", "brightStars"] {
        let markers = [PathBuf::from("/usr/share/xplanet/markers").join(name)];
        let found = Annotations::read(&daylit::media::Disk, &markers, &arcs).unwrap();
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
        text in r##"(lat,lon,name\n|1 2 )?([-0-9.]{1,4}|[ ,;"{}#=“é\n]|color=|timezone=UTC|%[a-zA-Z#:]){0,12}"##,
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
