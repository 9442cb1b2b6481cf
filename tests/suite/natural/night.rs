//! Exposure at dusk, on a map, and by the Moon.

use crate::{
    studio::{Studio, frame, paint_map},
    support::at_most,
};
use glam::{DVec2, DVec3};

#[test]
fn a_close_view_at_dusk_is_readable_and_fades_without_flicker() {
    let mut studio = Studio::new();
    let mut level = |minute: u32, zoom: f64| {
        let keys =
            format!("time = '@{}'; center = '42,12.5'; size = '96x54'; zoom = {zoom}", 1_710_950_400 + 60 * minute);
        studio.shown(&format!("{keys}; hide = 'lights,moon'")).mean(|_| true).y
    };
    // From 16:00 at the March equinox. The Sun sets on Rome at 17:22.
    let levels: Vec<f64> = (0..40).map(|step| level(4 * step, 10.0)).collect();
    assert!(levels[20] > 40.0 && levels[39] > 15.0, "{levels:?}");
    assert!(levels.windows(2).all(|pair| (-0.2..3.0).contains(&(pair[0] - pair[1]))), "{levels:?}");
    let zooming: Vec<f64> = (0..40).map(|step| level(80, 1.3 * 1.04_f64.powi(step))).collect();
    at_most(3.0, "levels in a step of a zoom", zooming.windows(2).map(|pair| pair[0] - pair[1]));
}

#[test]
fn a_map_is_even_by_day_and_shows_its_coasts_by_night() {
    let mut studio = Studio::new();
    let keys = "view = 'map'; size = '360x180'; hide = 'clouds,glint,lights,moon,seasons'";
    let near = |lat: f64, lon: f64| move |at: DVec2| at.distance(DVec2::new(180.0 + lon, 90.0 - lat)) < 2.0;
    let sand = studio.keep("sand.png", &paint_map(16, |_| DVec3::splat(0.3)));
    let day = studio.shown(&format!("{keys}; time = '2024-03-20T12:07Z'; day-map = {sand}"));
    let over_noon = [30.0, 60.0, 75.0].map(|lon| day.mean(near(0.0, lon)).y / day.mean(near(0.0, 0.0)).y - 1.0);
    at_most(0.15, "unevenness of the day", over_noon);
    let night = studio.shown(&format!("{keys}; time = '2024-03-20T03:00Z'"));
    let [amazon, atlantic] = [near(-4.0, -63.0), near(10.0, -40.0)].map(|place| night.mean(place).y);
    assert!(amazon > atlantic + 12.0 && amazon < 60.0, "{amazon} {atlantic}");
}

#[test]
fn the_moon_lights_the_night_by_its_phase_where_it_is_up() {
    let mut studio = Studio::new();
    let keys =
        format!("size = '4x4'; zoom = 50; ambient = 0; hide = 'clouds,lights'; day-map = {}", studio.white_map());
    let mut shown = |time: &str, center: &str| {
        studio.shown(&format!("{keys}; time = '{time}'; center = '{center}'")).mean(|_| true).y
    };
    let [full, half, set, new, eclipsed] = [
        ("2024-01-25T18:00Z", "20,90"),
        ("2024-01-18T04:00Z", "10,-120"),
        ("2024-01-18T04:00Z", "10,-40"),
        ("2024-01-11T12:00Z", "20,180"),
        ("2025-03-14T06:59Z", "3,-102"),
    ]
    .map(|(time, center)| shown(time, center));
    assert!(full > 50.0 && (10.0..0.6 * full).contains(&half), "{full} {half}");
    at_most(0.5, "light with no Moon", [set, new, eclipsed]);

    // A full Moon overhead gives about 0.27 lux, where the Sun above the air gives 133,000.
    let light = studio.light(&frame(&format!("{keys}; time = '2024-01-25T18:00Z'; center = '20,90'; exposure = 16")));
    at_most(0.25, "from the Moon's true light", [light.mean(|_| true).y / 65_536.0 / (0.27 / 133_000.0) - 1.0]);
}
