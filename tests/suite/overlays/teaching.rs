//! The layers that explain the seasons and eclipses.

use daylit::world::{Ephemeris, Observer};
use glam::{DVec2, dvec2};

use super::{MAP, Marks, on_map, under};
use crate::{
    astronomy::{point, table, utc},
    studio::unit,
    support::Folder,
};

const PANORAMA: &str = "--view sky --size 720x360 --projection equirectangular --hide atmosphere,sun,moon,stars";

fn marks_at(time: &str, options: &str) -> Marks {
    Marks::in_image(&Folder::new().render(&format!("--look lambert --exposure -16 --time {time} {options}")))
}

#[test]
fn the_eclipse_path_runs_through_de421s_shadow_all_that_day_and_on_no_other() {
    for row in table("eclipse_shadow").iter().step_by(5) {
        let (at, options) = (point(row, ""), format!("{MAP} --show eclipse-path"));
        let date = &row["time"][..10];
        assert!(marks_at(date, &options).reaches(on_map(at.lat, at.lon)), "{date}");
    }
    assert!(marks_at("2027-08-03T10:00Z", &format!("{MAP} --show eclipse-path")).0.is_empty());
}

#[test]
fn a_partial_eclipse_has_only_the_edge_of_its_penumbra() {
    let time = "2025-03-29T10:47Z";
    let (marks, sky) = (marks_at(time, &format!("{MAP} --show eclipse-path")), Ephemeris::at(utc(time)));
    let is_shaded = |pixel| Observer::new(daylit::world::LatLon::from_unit(under(pixel))).obscuration(&sky) > 0.0;
    let is_at_edge = |pixel: DVec2| {
        let around = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|step| is_shaded(pixel + 3.0 * step));
        around.contains(&true) && around.contains(&false)
    };
    let is_high = |pixel| under(pixel).dot(sky.sun_km.normalize()) > 0.1;
    assert!(marks.0.len() > 200 && marks.points().filter(|&pixel| is_high(pixel)).all(is_at_edge));
}

#[test]
fn the_analemma_is_the_equation_of_time_whatever_the_clocks_do() {
    // The Sun is 16.4 minutes fast on 3 November and 14.2 slow on 11 February.
    let map = marks_at("2024-06-21T12:00Z", &format!("{MAP} --show analemma --tz Europe/London"));
    for (lat, lon) in [(23.44, 0.45), (-23.44, -0.4), (-15.3, -4.1), (-14.1, 3.55)] {
        assert!(map.reaches(on_map(lat, lon)), "{lat}");
    }
    assert!(!map.reaches(on_map(-15.0, 0.0)));
    // From the equator at 07:00 UTC, June's Sun is overhead 75.45° to the east.
    let sky = marks_at("2024-06-21T07:00Z", &format!("{PANORAMA} --place 0,0 --tz Europe/London --show analemma"));
    let june = unit(23.44, 75.45);
    assert!(sky.reaches(on_map(june.x.asin().to_degrees(), june.y.atan2(june.z).to_degrees())));
}

#[test]
fn the_arrow_points_at_the_sun_along_the_ecliptic() {
    // Seen from the side with the ecliptic level, and with the Sun to the left or right.
    for (orbit, side) in [("90,0", -1.0), ("-90,0", 1.0)] {
        let options = format!("--follow sun --orbit={orbit} --show sun-direction --size 600x300");
        let marks = marks_at("2024-06-21T12:00Z", &options);
        let arrow = marks.only(|_, color| color == [255, 212, 112]);
        assert!(arrow.points().all(|pixel| (pixel.x - 300.0) * side > 130.0 && (pixel.y - 150.0).abs() < 8.0));
        assert!(arrow.reaches(dvec2(300.0 + side * 200.0, 150.0)));
        assert!((-180..180).all(|across| marks.reaches(dvec2(300.0 + f64::from(across), 150.0))));
    }
}

#[test]
fn the_suns_tracks_leave_its_disc_as_it_is() {
    // On the hour and on the first of the month, so that both have a dot there.
    for (lens, disc_radius) in [("--fov 3", 27.0), ("--fov 60 --heading 176.5,30.7", 4.0)] {
        let scene = format!("--view sky --place 52,0 --time 2024-03-01T12:00Z --size 300x300 {lens}");
        let [bare, tracked] =
            ["", "--show sunpath,analemma"].map(|show| Folder::new().render(&format!("{scene} {show}")));
        let pixels = bare.data.chunks(bare.channels).zip(tracked.data.chunks(bare.channels)).zip(0..);
        let changed =
            pixels.filter(|((a, b), _)| a != b).map(|(_, at)| dvec2(f64::from(at % 300), f64::from(at / 300)));
        let nearest = changed.map(|pixel| pixel.distance(DVec2::splat(150.0))).reduce(f64::min).unwrap();
        assert!((disc_radius..2.0 * disc_radius + 10.0).contains(&nearest), "{lens}: {nearest}");
    }
}
