//! GeoJSON, GPX and KML.

use daylit::media::{Annotations, Course, Disk};

use super::{case, labels, read, read_case};

/// Each arc's longitudes and latitudes.
fn lines(found: &Annotations) -> Vec<Vec<[f64; 2]>> {
    found.arcs.iter().map(|arc| arc.points.iter().map(|at| [at.lon, at.lat]).collect()).collect()
}

fn feature(properties: &str, kind: &str, coordinates: &str) -> String {
    let geometry = format!(r#"{{"type":"{kind}","coordinates":{coordinates}}}"#);
    format!(r#"{{"type":"Feature","properties":{{{properties}}},"geometry":{geometry}}}"#)
}

fn collection(features: &[String]) -> Annotations {
    read("m", format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(",")), false).unwrap()
}

#[test]
fn features_with_no_geometry_are_passed_over() {
    let found = read_case("null-geometry.geojson", false).unwrap();
    assert_eq!((labels(&found), found.warnings.len()), (vec!["A"], 0));
    let empty = ["LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon"];
    let found =
        collection(&[&empty.map(|kind| feature("", kind, "[]"))[..], &[feature("", "Point", "[1,2]")]].concat());
    assert_eq!((found.markers.len(), found.arcs.len(), found.warnings.len()), (1, 0, 0));
}

#[test]
fn other_peoples_properties_get_no_warning_but_a_slip_in_ours_does() {
    let found = read_case("usgs-tz.geojson", false).unwrap();
    assert_eq!((labels(&found), found.warnings.len()), (vec!["Quake"], 0));
    let theirs = r#""title":"5%","tz":-480,"color":7,"stroke":true,"image":"https://example.org/a.png","font":"x""#;
    assert_eq!(collection(&[feature(theirs, "Point", "[1,2]")]).warnings, [""; 0]);
    assert_eq!(read("m", "name,lat,lon,timezone\na,1,2,Eastern", false).unwrap().warnings, [""; 0]);
    assert!(collection(&[feature(r#""color":"rde""#, "Point", "[1,2]")]).warnings[0].contains("rde"));
}

#[test]
fn only_what_a_shape_has_on_both_sides_of_the_antimeridian_is_a_cut() {
    let west = |name| feature(name, "Polygon", "[[[170,0],[180,0],[180,30],[170,30],[170,0]]]");
    let east = |name| feature(name, "Polygon", "[[[-180,10],[-170,10],[-170,30],[-180,30],[-180,10]]]");
    let on_antimeridian = |features: &[String]| {
        let lines = lines(&collection(features));
        let sides = lines.iter().filter(|line| line.iter().all(|[lon, _]| lon.abs() == 180.0));
        sides.map(|line| [line[0][1], line[1][1]]).collect::<Vec<_>>()
    };
    assert_eq!(on_antimeridian(&[west("")]), [[0.0, 30.0]]);
    assert_eq!(on_antimeridian(&[west(""), east("")]), [[0.0, 10.0]]);
    assert_eq!(on_antimeridian(&[west(r#""name":"a""#), east(r#""name":"b""#)]), [[0.0, 30.0], [10.0, 30.0]]);
}

#[test]
fn gpx_gives_each_route_and_segment_as_a_line_once_under_either_option() {
    let path = [case("track.gpx").into()];
    let found = Annotations::read(&Disk, &path, &path).unwrap();
    assert_eq!((lines(&found), found.arcs[0].course), (vec![vec![[10.0, 10.0], [30.0, 20.0]]], Course::GreatCircle));
    let text = r#"<gpx><rte><rtept lat="1" lon="2"><name>Turn</name></rtept><rtept lat="3" lon="180"/></rte><trk>
        <trkseg><trkpt lat="9" lon="9"/></trkseg><trkseg/><trkseg><trkpt lat="5" lon="6"><time>noon</time><hr>99</hr>
        </trkpt><trkpt lat="7" lon="8"/></trkseg></trk><wpt lat="0" lon="0"/></gpx>"#;
    let found = read("walk", text, true).unwrap();
    assert_eq!(lines(&found), [[[2.0, 1.0], [180.0, 3.0]], [[6.0, 5.0], [8.0, 7.0]]]);
    assert_eq!((labels(&found), found.warnings.len()), (vec![""], 0));
}

#[test]
fn kml_gives_lines_tracks_and_outlines_in_their_styles() {
    let text = r##"<kml xmlns:gx="http://www.google.com/kml/ext/2.2"><Document>
        <Placemark><styleUrl>#map</styleUrl><LineString><coordinates>1,2,0
            3,4,0</coordinates></LineString></Placemark>
        <Placemark><Style><LineStyle><color>ffff0000</color></LineStyle></Style><styleUrl>#usual</styleUrl>
            <gx:Track><when>2024-06-21</when><gx:coord>5 6 0</gx:coord><gx:coord>7 8 0</gx:coord></gx:Track></Placemark>
        <Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>1,1 2,1 2,2 1,1</coordinates></LinearRing>
            </outerBoundaryIs></Polygon></Placemark>
        <Placemark><name>A &amp; B</name><styleUrl>#usual</styleUrl><Point><coordinates>1,2</coordinates></Point></Placemark>
        <NetworkLink><name>Elsewhere</name></NetworkLink>
        <StyleMap id="map"><Pair><key>normal</key><styleUrl>#usual</styleUrl></Pair>
            <Pair><key>highlight</key><styleUrl>#other</styleUrl></Pair></StyleMap>
        <Style id="usual"><IconStyle><color>ff00ff00</color></IconStyle>
            <LineStyle><color>330080ff</color><width>3</width></LineStyle></Style></Document></kml>"##;
    let found = read("m", text, true).unwrap();
    let ring = vec![[1.0, 1.0], [2.0, 1.0], [2.0, 2.0], [1.0, 1.0]];
    assert_eq!(lines(&found), [vec![[1.0, 2.0], [3.0, 4.0]], vec![[5.0, 6.0], [7.0, 8.0]], ring]);
    let looks: Vec<_> =
        found.arcs.iter().map(|arc| (arc.style.color, arc.style.opacity, arc.style.thickness)).collect();
    let (orange, blue) = (Some([255, 128, 0]), Some([0, 0, 255]));
    assert_eq!(looks, [(orange, Some(20.0), Some(3.0)), (blue, Some(100.0), Some(3.0)), (None, None, None)]);
    assert_eq!((labels(&found), found.markers[0].style.color), (vec!["A & B"], Some([0, 255, 0])));
    assert!(matches!(&found.warnings[..], [only] if only.contains("line 9: a <NetworkLink>")), "{:?}", found.warnings);
}
