//! The clouds: built in, and from a user's picture.

use crate::{
    studio::{Pixels, Studio, frame},
    support::at_most,
};
use daylit::media::Image;
use glam::{DVec2, DVec3};

/// Keys under which a pixel's light is in proportion to the cloud's cover.
fn cover_alone(studio: &Studio) -> String {
    let black = studio.keep("black.png", &Image { width: 2, height: 1, channels: 1, data: vec![0; 2] });
    format!("time = '2024-12-21'; look = 'lambert'; ambient = 1; show = 'clouds'; day-map = {black}")
}

#[test]
fn the_built_in_clouds_do_not_streak_to_either_pole() {
    const SIDE: usize = 400;
    let mut studio = Studio::new();
    let keys = format!("{}; size = '{SIDE}x{SIDE}'; projection = 'azimuthal'", cover_alone(&studio));
    for pole in [-90, 90] {
        // A degree is 20 pixels.
        let light = studio.light(&frame(&format!("{keys}; center = '{pole},0'; zoom = 20")));
        let cover = |at: usize| light.0[at].1.y;
        let mut change = DVec2::ZERO;
        for (at, (pixel, _)) in light.0.iter().enumerate() {
            let outward = *pixel - SIDE as f64 / 2.0;
            if outward.length() < 60.0 {
                let slope = DVec2::new(cover(at + 1) - cover(at - 1), cover(at + SIDE) - cover(at - SIDE));
                change += DVec2::new(slope.dot(outward), slope.perp_dot(outward)).abs() / outward.length();
            }
        }
        // Cloud with no direction of its own changes as fast round the pole as away from it.
        assert!(change.x > 20.0 && (0.7..1.4).contains(&(change.y / change.x)), "{pole}: {change}");
    }
}

/// Weather with every grey from 0 to 1, as a picture whose greys `shown` gives by that and the latitude.
fn weather(shown: impl Fn(f64, f64) -> f64) -> Image {
    let grey = |at: u32| {
        let (x, y) = (f64::from(at % 360), f64::from(at / 360));
        let thickness = (2.0 * ((x + 3.0 * y) / 40.0).fract() - 1.0).abs();
        (255.0 * shown(thickness, 89.5 - y)).round() as u8
    };
    Image { width: 360, height: 180, channels: 1, data: (0..360 * 180).map(grey).collect() }
}

#[test]
fn auto_gives_a_dark_picture_and_a_bright_one_the_same_clouds_and_a_number_keeps_its_meaning() {
    let mut studio = Studio::new();
    let keys = format!("{}; size = '360x180'; view = 'map'", cover_alone(&studio));
    let mut cover = |name: &str, picture: Image, more: &str| {
        let map = studio.keep(name, &picture);
        let light = studio.light(&frame(&format!("{keys}; cloud-map = {map}; {more}")));
        light.0.into_iter().map(|(at, light)| (90.0 - at.y, light.y / 0.88)).collect::<Vec<_>>()
    };
    let dark = cover("dark.png", weather(|thickness, _| 0.5 * thickness.powf(1.5)), "");
    let bright = cover("bright.png", weather(|thickness, _| 0.5 + 0.4 * thickness.sqrt()), "");
    at_most(0.04, "between a dark and a bright picture", dark.iter().zip(&bright).map(|(a, b)| a.1 - b.1));
    let mean = |cover: &[(f64, f64)], south: f64, north: f64| {
        let kept: Vec<f64> = cover.iter().filter(|(lat, _)| (south..north).contains(lat)).map(|at| at.1).collect();
        kept.iter().sum::<f64>() / kept.len() as f64
    };
    // Clouds give the Earth an albedo of about 0.2.
    at_most(0.04, "from the Earth's cloud", [0.88 * mean(&dark, -60.0, 60.0) - 0.2]);

    // In infrared, clear sky over a cold sea is as bright as cloud over a warm one.
    let infrared = weather(|thickness, lat| 0.45 * thickness + 0.5 * (lat.abs() / 60.0).min(1.0));
    let infrared = cover("infrared.png", infrared, "");
    assert!(mean(&infrared, -10.0, 10.0) > 0.07 && mean(&infrared, 50.0, 65.0) < 0.5);
    let round_the_pole = infrared.iter().filter(|(lat, _)| (85.0..86.0).contains(lat));
    at_most(0.01, "streaks round the pole", round_the_pole.map(|at| at.1 - mean(&infrared, 85.0, 86.0)));

    let halves = cover("halves.png", weather(|_, lat| f64::from(lat > 0.0)), "");
    at_most(0.01, "from white and black", [mean(&halves, 5.0, 60.0) - 1.0, mean(&halves, -60.0, -5.0)]);
    let fixed = cover("grey.png", weather(|_, _| 0.6), "cloud-threshold = 51");
    at_most(0.01, "from half way to white", fixed.iter().map(|at| at.1 - 0.5));
}

#[test]
fn cloud_is_neutral_at_noon_and_has_relief_under_a_low_sun() {
    let mut studio = Studio::new();
    let overcast = studio.white_map();
    let keys = "time = '2024-03-20T12:07Z'; size = '64x64'; zoom = 20";
    let noon = studio.shown(&format!("{keys}; center = '0,0'; cloud-map = {overcast}")).mean(|_| true);
    assert!(noon.min_element() > 215.0 && noon.max_element() - noon.min_element() < 4.0, "{noon}");

    // Ridges run north and south, every two degrees.
    let ridge = |at: u32| [160, 200, 240, 200][at as usize % 4];
    let ridges = Image { width: 720, height: 360, channels: 1, data: (0..720 * 360).map(ridge).collect() };
    let keys = format!(
        "time = '2024-03-20T12:07Z'; view = 'map'; size = '1440x1'; cloud-threshold = 0; cloud-map = {}",
        studio.keep("ridges.png", &ridges)
    );
    let light = studio.light(&frame(&format!("{keys}; hide = 'glint,relief'")));
    // Pixels 3 and 6 of each eight are equally high up the west and the east side of a ridge.
    let west_over_east = |lon: usize| light.0[4 * (180 + lon) + 3].1.y / light.0[4 * (180 + lon) + 6].1.y;
    let [noon, evening] = [0, 86].map(west_over_east);
    assert!((noon - 1.0).abs() < 0.02 && evening > 1.08, "{noon} {evening}");
}

#[test]
fn close_up_clouds_and_lights_have_detail_finer_than_their_texels_and_keep_their_brightness() {
    let mut studio = Studio::new();
    let lights = "time = '2024-12-21T23:00Z'; look = 'lambert'; ambient = 0; show = 'lights'; center = '45.3,10'";
    for keys in [format!("{}; center = '-25,-100'", cover_alone(&studio)), lights.into()] {
        let [far, close] =
            [40, 400].map(|side| studio.light(&frame(&format!("{keys}; zoom = 50; size = '{side}x{side}'"))));
        let mean = |light: &Pixels| light.mean(|_| true).y;
        at_most(0.2, "change in brightness", [mean(&close) / mean(&far) - 1.0]);
        // Between texels that are ten pixels apart, plain interpolation is nearly straight.
        let colors: Vec<DVec3> = close.colors().collect();
        let bend: f64 = colors.windows(3).map(|row| (row[0].y + row[2].y - 2.0 * row[1].y).abs()).sum();
        assert!(bend / colors.len() as f64 > 0.1 * mean(&close), "{keys}");
    }
}
