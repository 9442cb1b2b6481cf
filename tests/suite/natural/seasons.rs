//! Snow, sea ice and vegetation by date.

use crate::{
    studio::{Pixels, Studio, frame, paint_map, unit},
    support::at_most,
};
use glam::{DVec2, DVec3};

/// The unlit ground, at two pixels to a degree.
fn ground(studio: &mut Studio, date: &str, more: &str) -> Pixels {
    let keys = "view = 'map'; size = '720x360'; look = 'lambert'; ambient = 1; light-color = 'white'";
    studio.shown(&format!("{keys}; time = '{date}'; {more}"))
}

fn near(ground: &Pixels, [lat, lon]: [f64; 2]) -> DVec3 {
    ground.mean(|at| at.distance(2.0 * DVec2::new(180.0 + lon, 90.0 - lat)) < 2.0)
}

const SEASONS: &str = "show = 'seasons'";
const HUDSON_BAY: [f64; 2] = [60.0, -86.0];
const KAZAKH_STEPPE: [f64; 2] = [51.0, 68.0];

#[test]
fn snow_ice_and_leaves_come_and_go_in_each_hemispheres_own_winter() {
    let mut studio = Studio::new();
    let [march, august, september] =
        ["03", "08", "09"].map(|month| ground(&mut studio, &format!("2024-{month}-15"), SEASONS));
    for (name, place, white_in) in [
        ("Hudson Bay", HUDSON_BAY, [true, false, false]),
        ("the Kazakh steppe", KAZAKH_STEPPE, [true, false, false]),
        ("the Southern Ocean", [-62.0, 10.0], [false, true, true]),
        ("the North Pole", [88.0, 0.0], [true; 3]),
        ("Greenland", [73.0, -40.0], [true; 3]),
        ("the Norwegian Sea", [68.0, 5.0], [false; 3]),
        ("France", [47.0, 1.0], [false; 3]),
    ] {
        assert_eq!([&march, &august, &september].map(|month| near(month, place).z > 140.0), white_in, "{name}");
    }
    assert!(near(&august, [70.0, -108.0]).z < 70.0, "Victoria Island thaws");
    let greenness = |month: &Pixels, place| near(month, place).y / near(month, place).x;
    for (name, place, wet, dry) in [
        ("the Sahel", [11.0, -3.0], &september, &march),
        ("Zambia", [-14.0, 27.0], &march, &september),
        ("Kentucky", [37.5, -85.0], &august, &march),
    ] {
        assert!(greenness(wet, place) > 1.1 * greenness(dry, place), "{name}");
    }
}

/// The National Snow and Ice Data Center's mean extents for 1981 to 2010, in millions of km².
#[test]
fn sea_ice_has_its_real_extent() {
    let mut studio = Studio::new();
    let bare = ground(&mut studio, "2024-03-15", "");
    for (date, north, south) in [("2024-03-15", 15.4, 4.0), ("2024-09-15", 6.4, 18.5)] {
        let mut extent = [0.0; 2];
        for ((at, color), bare) in ground(&mut studio, date, SEASONS).0.into_iter().zip(bare.colors()) {
            if bare.z > bare.x + 20.0 && color.x > 60.0 {
                extent[usize::from(at.y > 180.0)] += 0.003091 * (at.y / 2.0).to_radians().sin();
            }
        }
        at_most(2.5, "millions of km² of ice", [extent[0] - north, extent[1] - south]);
    }
}

#[test]
fn no_day_of_the_year_is_a_jump() {
    let mut studio = Studio::new();
    let keys = format!("{SEASONS}; view = 'map'; size = '96x48'; look = 'lambert'; ambient = 1");
    let days: Vec<Pixels> =
        (0..=366).map(|day| studio.shown(&format!("{keys}; time = '@{}'", 1_700_000_000 + day * 86_400))).collect();
    let change = |pair: &[Pixels]| {
        pair[0].colors().zip(pair[1].colors()).map(|(a, b)| (a - b).abs().max_element()).fold(0.0, f64::max)
    };
    at_most(32.0, "levels in a day", days.windows(2).map(change));
}

#[test]
fn a_users_map_gets_sea_ice_and_no_snow_and_ice_has_no_glint() {
    let mut studio = Studio::new();
    let dark = studio.keep("dark.png", &paint_map(16, |_| DVec3::splat(0.02)));
    let [with, without] =
        [SEASONS, ""].map(|show| ground(&mut studio, "2024-02-15", &format!("day-map = {dark}; {show}")));
    assert_eq!(near(&with, KAZAKH_STEPPE), near(&without, KAZAKH_STEPPE));
    assert!(near(&with, HUDSON_BAY).z > 140.0);

    // The Sun is as high on these two days, and Hudson Bay lies where it is mirrored to a camera beyond the pole.
    let glint = |date: &str| {
        let keys =
            format!("time = '{date}T17:45Z'; look = 'lambert'; size = '200x200'; center = '70,94'; distance = 1e6");
        let frames = ["seasons,glint", "seasons"].map(|show| frame(&format!("{keys}; show = '{show}'")));
        let bay = frames[0].camera.project(unit(HUDSON_BAY[0], HUDSON_BAY[1])).unwrap();
        let [with, without] = frames.map(|frame| studio.light(&frame).mean(|at| at.distance(bay) < 1.0).y);
        with - without
    };
    let [frozen, open] = ["2024-04-15", "2024-08-27"].map(glint);
    assert!(frozen.abs() < 1e-3 && open > 0.01, "{frozen} {open}");
}
