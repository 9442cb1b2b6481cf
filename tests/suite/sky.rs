//! The sky from the ground.

use crate::{
    studio::{Studio, frame},
    support::{Folder, at_most},
};
use glam::{DVec2, DVec3, dvec2};
use std::f64::consts::PI;

const OSLO: &str = "view = 'sky'; place = '59.91,10.75'";
const NOON: &str = "time = '2024-03-20T11:24Z'";
const SUNSET: &str = "time = '2024-03-20T17:20Z'";
const CIVIL_DUSK: &str = "time = '2024-03-20T18:12Z'";
const NIGHT: &str = "time = '2024-01-11T23:00Z'";

#[test]
fn real_time_is_near_the_path_tracer_at_noon_sunset_and_civil_dusk() {
    let mut studio = Studio::new();
    for time in [NOON, SUNSET, CIVIL_DUSK] {
        let [reference, compute] = studio.flip_between_pipelines(&format!("{OSLO}; {time}"));
        at_most(0.05, &format!("{time}, FLIP from the path tracer"), [reference]);
        at_most(0.01, &format!("{time}, FLIP from compute"), [compute]);
    }
}

#[test]
fn the_suns_disc_is_where_the_sun_command_says_under_every_model_and_projection() {
    let (mut studio, folder) = (Studio::new(), Folder::new());
    for (model, time) in [("precise", "09:00"), ("precise", "16:55"), ("simple", "14:00"), ("region", "12:30")] {
        let options = format!("--place 59.91,10.75 --time 2024-03-20T{time}Z --sun-model {model}");
        let row: serde_json::Value = folder.ok(&format!("sun {options} --format json")).parse().unwrap();
        let [azimuth, elevation] = ["azimuth", "apparent_elevation"].map(|field| row[field].as_f64().unwrap());
        let mut disc = |keys: &str| {
            let scene = format!("{OSLO}; time = '2024-03-20T{time}Z'; sun-model = '{model}'; {keys}");
            studio.light(&frame(&scene)).centroid(|_, light| f64::from(light.x > 50.0))
        };
        let close = disc(&format!("size = '200x200'; fov = 2; heading = '{azimuth},{elevation}'"));
        at_most(0.005, "degrees from the middle", [close.distance(DVec2::splat(100.0)) / 100.0]);
        let all_round = disc("size = '1440x720'; projection = 'equirectangular'");
        let overhead = disc("size = '1000x1000'; projection = 'fisheye'");
        // North is in the middle of the one. The other looks up, so north is at the top and east on the left.
        let (sin, cos) = azimuth.to_radians().sin_cos();
        let misses = [
            all_round.distance(dvec2((azimuth + 180.0) % 360.0, 90.0 - elevation) * 4.0),
            overhead.distance(500.0 - dvec2(sin, cos) * 490.0 * (1.0 - elevation / 90.0)),
        ];
        at_most(1.0, "pixels from its place", misses);
    }
}

#[test]
fn noon_is_blue_sunset_is_red_and_night_is_dark_with_stars_under_both_looks() {
    let mut studio = Studio::new();
    for look in ["natural", "lambert"] {
        let mut sky = |keys: &str| studio.shown(&format!("{OSLO}; look = '{look}'; size = '320x320'; {keys}"));
        let noon = sky(&format!("{NOON}; heading = '0,35'")).mean(|_| true);
        assert!(noon.z > 1.4 * noon.x && noon.z > 120.0, "{noon}");
        let sunset = sky(&format!("{SUNSET}; heading = '264,2'; fov = 3")).mean(|_| true);
        assert!(sunset.x > 1.4 * sunset.z && sunset.x > 150.0, "{sunset}");
        let night = sky(&format!("{NIGHT}; heading = '180,40'"));
        assert!(night.mean(|_| true).max_element() < 25.0 && night.colors().filter(|star| star.y > 80.0).count() > 30);
        // Polaris is 0.7° from the pole, which is as high as the latitude.
        let polaris = sky(&format!("{NIGHT}; heading = '0,59.91'; fov = 8")).brightest();
        at_most(0.1, "Polaris", [polaris.distance(DVec2::splat(160.0)) / 40.0 - 0.63]);
    }
}

#[test]
fn the_moon_has_its_size_and_phase_and_reddens_in_the_earths_shadow() {
    let (mut studio, folder) = (Studio::new(), Folder::new());
    let mut moon = |time: &str| {
        let row: serde_json::Value = folder.ok(&format!("sun --time {time} --format json")).parse().unwrap();
        let [lat, lon, km, lit] =
            ["sublunar_lat", "sublunar_lon", "moon_km", "moon_lit"].map(|key| row[key].as_f64().unwrap());
        let keys = format!(
            "view = 'sky'; time = '{time}'; place = '{lat},{lon}'; heading = '0,90'; fov = 1; size = '200x200'"
        );
        let radius = 200.0 * (1737.4 / (km - 6371.0)).to_degrees();
        (
            studio.light(&frame(&format!("{keys}; hide = 'atmosphere,stars'"))),
            lit * std::f64::consts::PI * radius * radius,
        )
    };
    for time in ["2024-01-15T12:00Z", "2024-01-18T04:00Z", "2024-01-25T18:00Z"] {
        let (light, lit_area) = moon(time);
        at_most(0.05, time, [light.colors().filter(|light| light.y > 3e-4).count() as f64 / lit_area - 1.0]);
    }
    let [full, eclipsed] = ["2024-01-25T18:00Z", "2025-03-14T06:59Z"].map(|time| moon(time).0.mean(|_| true));
    assert!(eclipsed.x > 5.0 * eclipsed.z && eclipsed.y < 0.1 * full.y, "{full} {eclipsed}");
}

#[test]
fn twilight_lights_level_ground_within_a_factor_of_two_of_the_published_lux() {
    let mut studio = Studio::new();
    let stops = [(-0.833, 500.0), (-6.0, 3.4), (-12.0, 0.008), (-25.0, 0.001)].map(|(elevation, published)| {
        // The Sun is on the level over 88.17°W, and a degree higher for each degree east.
        let keys =
            format!("view = 'sky'; time = '2024-03-20T12:00Z'; exposure = 12; place = '0,{}'", elevation - 88.17);
        let sky = studio.light(&frame(&format!(
            "{keys}; projection = 'equirectangular'; size = '128x64'; hide = 'sun,moon,stars'"
        )));
        let weight = |row: f64| (row * PI / 32.0).sin().max(0.0) * PI / 64.0 / 128.0;
        let light: DVec3 = sky.0.iter().map(|(at, light)| *light * weight(at.y)).sum();
        (133_000.0 / 4096.0 * light.dot(DVec3::new(0.2126, 0.7152, 0.0722)) / published).log2()
    });
    at_most(1.0, "stops from the published", stops);
}

#[test]
fn twilight_has_no_bands() {
    let keys = format!("{OSLO}; {CIVIL_DUSK}; heading = '280,30'; fov = 4; size = '128x512'; hide = 'stars'");
    let picture = Studio::new().shown(&keys);
    let rows: Vec<f64> =
        picture.0.chunks(128).map(|row| row.iter().map(|(_, shown)| shown.z).sum::<f64>() / 128.0).collect();
    assert!(rows[511] - rows[0] > 5.0, "there is a gradient");
    // The edge of a band would be a whole step between one row and the next.
    at_most(0.35, "steps between rows", rows.windows(2).map(|pair| pair[1] - pair[0]));
}

#[test]
fn haze_dims_the_beam_by_beers_law_and_its_tables_agree_with_the_path_tracer() {
    let folder = Folder::new();
    let [clear, hazy] = [0.0, 0.8].map(|haze| {
        let row = folder.ok(&format!("sun --place 0,2 --time 2024-03-20T12:00Z --haze {haze} --format json"));
        row.parse::<serde_json::Value>().unwrap()["lux"].as_f64().unwrap()
    });
    // The eye's light is at 555 nm, and the Ångström exponent is 1.14.
    at_most(0.03, "from Beer's law", [hazy / clear / (-0.8 * (555.0_f64 / 500.0).powf(-1.14)).exp() - 1.0]);

    let mut studio = Studio::new();
    let usual = studio.image(&frame(&format!("{OSLO}; {NOON}; size = '48x27'")));
    for keys in [format!("{OSLO}; {NOON}; haze = 0.6"), format!("{NOON}; center = '20,10'; zoom = 4; haze = 0.6")] {
        at_most(0.05, &keys, studio.flip_between_pipelines(&keys));
    }
    assert!(studio.image(&frame(&format!("{OSLO}; {NOON}; size = '48x27'; haze = 0.6"))) != usual);
    assert!(studio.image(&frame(&format!("{OSLO}; {NOON}; size = '48x27'"))) == usual);
}
