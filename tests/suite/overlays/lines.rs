//! Where the lines of each format run.

use glam::DVec2;

use super::{MAP, Marks, case, on_map};
use crate::support::Folder;

/// The marks must be the path through these pixels: all of it, and nothing else.
#[track_caller]
fn assert_path(marks: &Marks, corners: &[DVec2]) {
    let steps = |&[a, b]: &[DVec2; 2]| (0..=720).map(move |step| a.lerp(b, f64::from(step) / 720.0));
    let path: Vec<_> = corners.array_windows().flat_map(steps).collect();
    assert_eq!(path.iter().find(|point| !marks.reaches(**point)), None, "a gap");
    assert_eq!(marks.points().find(|mark| path.iter().all(|point| point.distance(*mark) > 1.5)), None, "a stray");
}

#[test]
fn pieces_under_a_pixel_make_one_bright_line_in_any_format_order_and_view() {
    let folder = Folder::new();
    let text = std::fs::read_to_string(case("short-segments.txt")).unwrap();
    let pieces: Vec<Vec<_>> = text.lines().map(|line| line.split(' ').collect()).collect();
    let shuffled: Vec<_> = (0..pieces.len()).map(|at| &pieces[at * 151 % pieces.len()]).collect();
    let rows = shuffled.iter().map(|piece| piece[..4].join(",") + ",yellow\n");
    let lines = pieces.iter().map(|piece| format!("[[{},{}],[{},{}]]", piece[3], piece[2], piece[1], piece[0]));
    let geometry = format!(r#"{{"type":"MultiLineString","coordinates":[{}]}}"#, lines.collect::<Vec<_>>().join(","));
    folder.write("in-order", &text);
    folder.write("shuffled", format!("lat1,lon1,lat2,lon2,color\n{}", rows.collect::<String>()));
    folder.write(
        "backwards",
        format!(r#"{{"type":"Feature","properties":{{"stroke":"yellow"}},"geometry":{geometry}}}"#),
    );
    for name in ["in-order", "shuffled", "backwards"] {
        let bright = |view| Marks::of(&folder, &format!("{view} --arcs {name}")).only(|_, color| color[0] > 150);
        assert_path(&bright(MAP), &[on_map(-30.0, -140.0), on_map(-30.0, -100.0)]);
        let on_globe = bright("--center -30,-120 --size 200x200");
        let [low, high] = on_globe.bounds();
        assert!(high.x - low.x > 50.0, "{name}");
        assert!((low.x as i32..high.x as i32).all(|x| on_globe.points().any(|point| point.x as i32 == x)), "{name}");
    }
}

#[test]
fn geojson_is_straight_in_longitude_and_latitude() {
    let folder = Folder::new();
    let draw = |path: &str| Marks::of(&folder, &format!("{MAP} --arcs '{path}'"));
    let corners = [(30.0, -60.0), (30.0, 60.0), (50.0, 60.0), (50.0, -60.0), (30.0, -60.0)];
    assert_path(&draw(&case("box.geojson")), &corners.map(|(lat, lon)| on_map(lat, lon)));
    assert_path(&draw(&case("parallel.geojson")), &[on_map(-40.0, -180.0), on_map(-40.0, 180.0)]);
    folder.write("long-way", r#"{"type":"LineString","coordinates":[[170,-60],[-170,90],[-100,-90]]}"#);
    assert_path(&draw("long-way"), &[on_map(-60.0, 170.0), on_map(90.0, -170.0), on_map(-90.0, -100.0)]);
    folder.write("short-way", r#"{"type":"LineString","coordinates":[[170,-60],[190,60]]}"#);
    assert_path(&draw("short-way' --center '0,180"), &[on_map(-60.0, -10.0), on_map(60.0, 10.0)]);
}

#[test]
fn a_polygon_has_no_line_down_its_cut_and_no_spoke_to_a_pole() {
    let folder = Folder::new();
    let marks = Marks::of(&folder, &format!("{MAP} --center 0,180 --arcs '{}'", case("cut-at-180.geojson")));
    let corners = [(-10.0, -10.0), (-10.0, 10.0), (10.0, 10.0), (10.0, -10.0), (-10.0, -10.0)];
    assert_path(&marks, &corners.map(|(lat, lon)| on_map(lat, lon)));

    // From above the pole, the parallel of 60° is a circle of half the disc's radius of 90.
    let circle: Vec<_> =
        (0..=24).map(|step| DVec2::from_angle(f64::from(step * 15).to_radians()) * 45.0 + 100.0).collect();
    for (west, east, pole) in [(-180.0, 180.0, -90.0), (0.0, 360.0, -90.0), (-180.0, 179.999_999, -89.9989)] {
        let ring = [[west, -60.0], [east, -60.0], [east, pole], [west, pole], [west, -60.0]];
        folder.write("cap", format!(r#"{{"type":"Polygon","coordinates":[{ring:?}]}}"#));
        assert_path(&Marks::of(&folder, "--projection orthographic --center -90,0 --size 200x200 --arcs cap"), &circle);
    }
}

#[test]
fn a_later_arc_lies_over_an_earlier_one() {
    let folder = Folder::new();
    folder.write("arcs", "0 -20 0 20 color=red thickness=8\n0 -20 0 20 color=green thickness=2");
    let marks = Marks::of(&folder, &format!("{MAP} --arcs arcs"));
    assert!(marks.only(|_, color| color == [0, 255, 0]).reaches(on_map(0.0, 0.0)));
}
