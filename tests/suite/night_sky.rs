//! The planets, the Milky Way and the Moon, as they are shown and in true units.

use crate::{
    astronomy::table,
    studio::{Pixels, Studio, frame, paint_map, unit},
    support::at_most,
};
use daylit::{
    scene::{Frame, Layer},
    world::LatLon,
};
use glam::{DVec2, DVec3};
use std::f64::consts::PI;

/// The middle of the Galaxy is nearly overhead, and the Moon is new.
const ATACAMA: &str = "view = 'sky'; place = '-24,-69'; time = '2024-07-06T03:30Z'";
/// The Moon is full and overhead.
const FULL_MOON: &str = "view = 'sky'; place = '24,94'; time = '2024-01-25T18:00Z'";
/// Half floats hold the night only if it is raised.
const STOPS: i32 = 16;
const SUN_LUX: f64 = 133_000.0;

/// The magnitude of all the light in a narrow frame that is raised by `STOPS`.
fn magnitude(light: &Pixels, frame: &Frame) -> f64 {
    let sum: f64 = light.colors().map(|light| light.y).sum();
    -26.74 - 2.5 * (sum / 2_f64.powi(STOPS) / frame.camera.scale.element_product() / PI).log10()
}

/// Where a declination and a right ascension are in the frame.
fn pixel_of(frame: &Frame, declination: f64, ascension: f64) -> DVec2 {
    frame.camera.project_direction(frame.ephemeris.earth_from_stars * unit(declination, ascension)).unwrap()
}

/// What the Milky Way adds to each pixel, from 0 to 255.
fn milky_way(studio: &mut Studio, keys: &str, hide: &str) -> Pixels {
    let [with, without] = ["", "milky-way"].map(|also| studio.shown(&format!("{keys}; hide = '{hide},{also}'")));
    Pixels(with.0.iter().zip(without.colors()).map(|((at, with), without)| (*at, *with - without)).collect())
}

fn greatest(pixels: &Pixels) -> f64 {
    pixels.colors().map(DVec3::max_element).fold(0.0, f64::max)
}

#[test]
fn the_planets_and_the_milky_way_are_on_wherever_the_stars_are() {
    for (keys, expected) in [
        ("view = 'globe'", [true, true]),
        ("view = 'map'", [false, false]),
        ("hide = 'stars'", [false, false]),
        ("hide = 'planets'", [false, true]),
        ("hide = 'stars'; show = 'planets'", [true, false]),
        ("background = 'transparent'", [false, false]),
        ("look = 'lambert'", [false, false]),
        ("look = 'lambert'; show = 'stars'", [true, true]),
        ("look = 'lambert'; view = 'sky'; place = 'Oslo'", [true, true]),
    ] {
        let layers = frame(keys).layers;
        assert_eq!([Layer::Planets, Layer::MilkyWay].map(|layer| layers.has(layer)), expected, "{keys}");
    }
}

#[test]
fn planets_are_drawn_at_de421s_places_and_magnitudes() {
    let mut studio = Studio::new();
    let rows = table("planets");
    let misses = rows.iter().filter(|row| row["elevation"].parse::<f64>().unwrap() > 2.0).take(25).map(|row| {
        let [time, lat, lon, azimuth, elevation] = ["time", "lat", "lon", "azimuth", "elevation"].map(|key| &row[key]);
        let frame = frame(&format!(
            "view = 'sky'; time = '{time}'; place = '{lat},{lon}'; heading = '{azimuth},{elevation}'; fov = 1; \
             size = '16x16'; show = 'planets'; hide = 'atmosphere,stars,sun,moon'; exposure = {STOPS}"
        ));
        let light = studio.light(&frame);
        let degrees = light.centroid(|_, light| light.y).distance(DVec2::splat(8.0)) / 16.0;
        (degrees, magnitude(&light, &frame) - row["magnitude"].parse::<f64>().unwrap())
    });
    let (degrees, magnitudes): (Vec<_>, Vec<_>) = misses.unzip();
    at_most(0.03, "degrees", degrees);
    at_most(0.3, "magnitudes", magnitudes);
}

#[test]
fn a_stars_pixels_add_up_to_its_magnitude() {
    let mut studio = Studio::new();
    // Vega, of magnitude 0.03.
    let time = "2024-07-06T03:30Z";
    let LatLon { lat, lon } =
        LatLon::from_unit(frame(&format!("time = '{time}'")).ephemeris.earth_from_stars * unit(38.784, 279.235));
    let misses = [(1, 15), (2, 64)].map(|(fov, side)| {
        let frame = frame(&format!(
            "view = 'sky'; time = '{time}'; place = '{lat},{lon}'; heading = '0,90'; fov = {fov}; \
             size = '{side}x{side}'; hide = 'atmosphere,milky-way'; exposure = {STOPS}"
        ));
        magnitude(&studio.light(&frame), &frame) - 0.03
    });
    at_most(0.05, "magnitudes", misses);
}

#[test]
fn the_moons_disc_adds_up_to_its_light_at_every_phase() {
    let mut studio = Studio::new();
    let misses = ["15T12", "18T04", "21T12", "25T18", "30T00"].map(|day| {
        let time = format!("time = '2024-01-{day}:00Z'");
        let LatLon { lat, lon } = LatLon::from_unit(frame(&time).ephemeris.moon_km);
        let frame = frame(&format!(
            "{time}; view = 'sky'; place = '{lat},{lon}'; heading = 'moon'; fov = 1; size = '96x96'; \
             hide = 'atmosphere,stars'; exposure = {STOPS}"
        ));
        magnitude(&studio.light(&frame), &frame) - (-26.74 - 2.5 * frame.ephemeris.moonlight().log10())
    });
    at_most(0.15, "magnitudes from Allen's law", misses);
}

#[test]
fn the_whole_sky_gives_the_published_lux_by_a_full_moon_and_with_none() {
    let mut studio = Studio::new();
    let mut lux = |keys: &str| {
        let frame = frame(&format!("{keys}; projection = 'fisheye'; size = '192x192'; exposure = {STOPS}"));
        let step = frame.camera.scale.x.recip();
        let on_level_ground = |(at, light): &(DVec2, DVec3)| {
            let angle = (at.distance(frame.camera.origin) * step).min(PI / 2.0);
            light.y * angle.cos() * angle.sin() / angle * step * step
        };
        studio.light(&frame).0.iter().map(on_level_ground).sum::<f64>() / PI / 2_f64.powi(STOPS) * SUN_LUX
    };
    let (moonlit, moonless) = (lux(FULL_MOON), lux(ATACAMA));
    println!("lux by a full Moon: {moonlit:.3}, and with none: {moonless:.4}");
    assert!((0.2..0.35).contains(&moonlit) && (0.0005..0.002).contains(&moonless), "{moonlit} {moonless}");
}

#[test]
fn the_milky_way_is_brightest_in_sagittarius_in_every_pipeline() {
    let mut studio = Studio::new();
    for pipeline in ["'raster'", "'compute'", "'reference'; samples = 1"] {
        let keys = format!("{ATACAMA}; projection = 'fisheye'; size = '180x180'; pipeline = {pipeline}");
        let (added, frame) = (milky_way(&mut studio, &keys, ""), frame(&keys));
        // The Large Sagittarius Star Cloud, the Great Rift in Serpens, and Capricornus, 35° from the Galaxy's plane.
        let [cloud, rift, beside] = [(-29.5, 271.0), (-3.0, 275.0), (-20.0, 315.0)].map(|(declination, ascension)| {
            added.mean(|at| at.distance(pixel_of(&frame, declination, ascension)) < 2.0).y
        });
        assert!(cloud > 40.0 && rift < 0.4 * cloud && beside < 3.0, "{pipeline}: {cloud} {rift} {beside}");
    }
}

#[test]
fn the_milky_way_needs_a_dark_open_sky() {
    let mut studio = Studio::new();
    let place = "view = 'sky'; place = '-24,-69'; size = '96x96'";
    for (what, time) in [("day", "2024-01-06T15:30Z"), ("dusk", "2024-09-03T23:00Z"), ("moon", "2024-07-21T03:00Z")] {
        let keys = format!("{place}; time = '{time}'; heading = '0,90'");
        assert_eq!(greatest(&milky_way(&mut studio, &keys, "")), 0.0, "{what}");
    }
    let panorama = format!("{ATACAMA}; projection = 'equirectangular'; size = '180x90'");
    let [in_air, airless] = ["", "atmosphere"].map(|hide| milky_way(&mut studio, &panorama, hide));
    assert_eq!(airless.mean(|at| at.y > 46.0), DVec3::ZERO, "through the ground");
    let low = |added: &Pixels| added.mean(|at| at.y == 44.5).y;
    assert!(low(&in_air) < 0.3 * low(&airless), "through the low air");

    let overcast = studio.keep("overcast.png", &paint_map(16, |_| DVec3::ONE));
    let keys = format!("{ATACAMA}; size = '96x96'; heading = '0,90'; show = 'clouds'; cloud-map = {overcast}");
    let clouded = milky_way(&mut studio, &format!("{keys}; cloud-threshold = 0"), "");
    assert!(greatest(&clouded) < 0.1 * greatest(&in_air), "through clouds");
}

#[test]
fn beside_the_globe_the_milky_way_shows_only_round_the_night_side() {
    let mut studio = Studio::new();
    // In June the Sun is opposite the middle of the Galaxy, and in December in front of it.
    let day = milky_way(&mut studio, "time = '2024-06-21T12:00Z'; size = '160x90'", "");
    let night = milky_way(&mut studio, "time = '2024-12-21T12:00Z'; size = '160x90'; orbit = '180,0'", "");
    assert!(greatest(&day) == 0.0 && greatest(&night) > 15.0, "{}", greatest(&night));
    assert_eq!(night.mean(|at| at.distance(DVec2::new(80.0, 45.0)) < 38.0), DVec3::ZERO);
}

#[test]
fn libration_carries_mare_crisium_towards_the_limb_and_back() {
    let mut studio = Studio::new();
    // The Moon is turned far to the east and to the west. Mare Crisium is at 17°N 59°E, between brighter highlands.
    let [inward, outward] = ["2024-01-20T12:00Z", "2024-06-19T12:00Z"].map(|time| {
        let LatLon { lat, lon } = LatLon::from_unit(frame(&format!("time = '{time}'")).ephemeris.moon_km);
        let frame = frame(&format!(
            "view = 'sky'; time = '{time}'; place = '{lat},{lon}'; heading = 'moon'; fov = 0.6; size = '400x400'; \
             hide = 'atmosphere,stars'"
        ));
        let light = studio.light(&frame);
        let [mare, west, east] = [59.1, 47.0, 71.5].map(|lon| {
            let km = frame.ephemeris.moon_km + frame.ephemeris.earth_from_moon() * unit(17.0, lon) * 1737.4;
            let pixel = frame.camera.project_direction(km - frame.eye_km()).unwrap();
            light.mean(|at| at.distance(pixel) < 2.5).y
        });
        assert!(mare < 0.75 * west.min(east), "{time}: {mare} {west} {east}");
        LatLon::from_unit(frame.ephemeris.earth_from_moon().transpose() * -frame.ephemeris.moon_km).lon
    });
    assert!(inward > 4.0 && outward < -4.0, "{inward} {outward}");
}

#[test]
fn a_moonlit_night_is_blue_and_the_moon_glows_only_in_a_wide_field() {
    let mut studio = Studio::new();
    let desert = "view = 'sky'; place = '24,12'; time = '2024-01-25T23:30Z'; size = '128x128'";
    let level = studio.shown(&format!("{desert}; heading = '0,0'"));
    for color in [level.mean(|at| at.y < 40.0), level.mean(|at| at.y > 80.0)] {
        assert!(color.z > 1.15 * color.x && (35.0..110.0).contains(&color.z), "{color}");
    }
    let [wide, narrow] = [60.0, 4.0].map(|fov: f64| {
        let frame = frame(&format!("{desert}; heading = 'moon'; fov = {fov}; hide = 'stars'"));
        let moon = frame.camera.project_direction(frame.ephemeris.moon_km - frame.eye_km()).unwrap();
        let picture = Pixels::of(&studio.image(&frame));
        let ring = |degrees: f64| picture.mean(|at| (at.distance(moon) - degrees * 128.0 / fov).abs() < 1.0);
        ring(0.9).y - ring(1.9).y
    });
    assert!(wide > 20.0 && narrow < 10.0, "{wide} {narrow}");
}
