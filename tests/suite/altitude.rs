//! The sky view from any height.

use crate::{
    studio::{Pixels, Studio, frame, paint_map, unit},
    support::{Folder, at_most},
};
use daylit::export::compare;
use glam::{DVec2, DVec3, dvec2};

const NATURAL: &str = "atmosphere,clouds,lights,glint,relief,seasons,eclipse,moon,stars,sun";

/// Where a pinhole camera over a sphere of 6371 km sees a point of it, in a picture of 200x150 with a field of 60°.
fn pinhole([lat, lon, km]: [f64; 3], [azimuth, elevation, roll]: [f64; 3], point: DVec3) -> DVec2 {
    let up = unit(lat, lon);
    let east = DVec3::Z.cross(up).normalize();
    let [azimuth, elevation, roll] =
        [azimuth, elevation, roll].map(|degrees: f64| DVec2::from_angle(degrees.to_radians()));
    let level = up.cross(east) * azimuth.x + east * azimuth.y;
    let (forward, right) = (level * elevation.x + up * elevation.y, level.cross(up));
    let sight = point * 6371.0 - up * (6371.0 + km);
    let plane = roll.rotate(dvec2(sight.dot(right), sight.dot(right.cross(forward))) / sight.dot(forward));
    dvec2(100.0, 75.0) + plane * dvec2(1.0, -1.0) * 75.0 / 30_f64.to_radians().tan()
}

#[test]
fn the_equator_and_a_meridian_cross_within_a_pixel_of_where_a_pinhole_camera_puts_them() {
    let mut studio = Studio::new();
    // Red and green pass through a half at 0°N and 0°E, however much they are filtered.
    let map = paint_map(2048, |point| DVec3::new(f64::from(point.z > 0.0), f64::from(point.y > 0.0), 0.0));
    let keys = format!("view = 'sky'; look = 'lambert'; ambient = 1; light-color = 'white'; hide = '{NATURAL}'");
    let keys =
        format!("{keys}; day-map = {}; size = '200x150'; fov = 60; samples = 8", studio.keep("quadrants.png", &map));
    for (eye, aim) in [
        ([0.05, -0.08, 30.0], [110.0, -60.0, 0.0]),
        ([-2.0, 3.0, 420.0], [310.0, -50.0, 25.0]),
        ([20.0, 10.0, 5000.0], [190.0, -75.0, -140.0]),
        ([-5.0, 25.0, 20_000.0], [0.0, -90.0, 90.0]),
    ] {
        let ([lat, lon, km], [azimuth, elevation, roll]) = (eye, aim);
        for pipeline in ["raster", "compute", "reference"] {
            let camera =
                format!("place = '{lat},{lon}'; altitude = {km}; heading = '{azimuth},{elevation}'; roll = {roll}");
            let frame = frame(&format!("{keys}; {camera}; pipeline = '{pipeline}'"));
            let expected = pinhole(eye, aim, DVec3::X);
            at_most(1e-6, "the library's pixel", [frame.camera.project(DVec3::X).unwrap().distance(expected)]);
            let picture = Pixels::of(&studio.image(&frame));
            // Within a pixel of the crossing, each of the two is both below a half and above it.
            let near: Vec<_> = picture.0.iter().filter(|(at, _)| (*at - expected).abs().max_element() < 1.5).collect();
            for channel in [0, 1] {
                let above = near.iter().filter(|(_, color)| color[channel] > 127.5).count();
                assert!((1..near.len()).contains(&above), "{camera}, {pipeline}: {near:?}");
            }
        }
    }
}

#[test]
fn the_horizon_dips_by_the_formula_at_every_height() {
    let mut studio = Studio::new();
    let keys = format!(
        "view = 'sky'; place = '0,0'; look = 'lambert'; ambient = 1; light-color = 'white'; hide = '{NATURAL}'"
    );
    let keys = format!("{keys}; day-map = {}; size = '200x200'; fov = 0.5", studio.white_map());
    let misses = [0.02, 0.5, 12.0, 420.0, 100_000.0].map(|km: f64| {
        let dip = (6371.0 / (6371.0 + km)).acos().to_degrees();
        let keys = format!("{keys}; altitude = {km}; heading = '40,{}'", -dip);
        studio.light(&frame(&keys)).mean(|at| at.x == 100.5).y * 200.0 - 100.0
    });
    at_most(0.5, "pixels from the middle", misses);
}

#[test]
fn real_time_is_near_the_path_tracer_at_every_height_by_day_at_sunrise_and_over_an_overcast_limb() {
    let mut studio = Studio::new();
    let overcast = format!("cloud-map = {}; show = 'clouds'", studio.white_map());
    let mut flips = Vec::new();
    // From low down more of the light has been scattered often, so the path tracer needs longer to settle.
    for (km, paths) in [(2.0, 384), (12.0, 1024), (100.0, 128), (420.0_f64, 128)] {
        let dip = (6371.0 / (6371.0 + km)).acos().to_degrees();
        // At the equinox the Sun is on the level over 88°W at noon, and a degree higher for each degree east.
        let sunrise = format!("place = '0,{}'; heading = '90,{}'", -87.0 - dip, -dip);
        let day = format!("place = '35,20'; heading = '60,{}'", -dip - 15.0);
        let limb = format!("place = '35,20'; heading = '60,{}'; fov = 20; {overcast}", -dip);
        for (name, keys) in [("day", day), ("sunrise", sunrise), ("overcast", limb)] {
            let keys = format!("view = 'sky'; time = '2024-03-20T12:00Z'; altitude = {km}; {keys}");
            let [reference, compute] = studio.flip_with_paths(&keys, paths);
            println!("{km} km, {name}: {reference:.3}");
            at_most(0.01, "FLIP from compute", [compute]);
            flips.push(reference);
        }
    }
    at_most(0.04, "FLIP from the path tracer", flips);
}

#[test]
fn there_is_no_jump_on_the_way_up_through_the_clouds_and_the_air() {
    let mut studio = Studio::new();
    for keys in
        ["time = '2024-03-20T14:00Z'", "time = '2024-03-20T19:40Z'; show = 'clouds'", "time = '2024-03-20T23:00Z'"]
    {
        let mut at = |km: f64| {
            studio.image(&frame(&format!(
                "view = 'sky'; place = '50,-20'; heading = '250,-10'; size = '96x64'; altitude = {km}; {keys}"
            )))
        };
        // Where one formula gives way to another.
        let flips = [0.0, 0.02, 4.0, 6.0, 10.0, 90.0, 100.0, 200.0]
            .map(|km| compare(&at(km * 0.999), &at(km * 1.001 + 1e-6)).unwrap().flip_mean);
        at_most(0.02, keys, flips);
    }
}

#[test]
fn on_the_ground_the_horizon_is_that_places_sea_sand_or_snow() {
    let mut studio = Studio::new();
    let [sea, sand, snow] = ["0,-25", "22,12", "-80,10"].map(|place| {
        let keys = format!(
            "view = 'sky'; time = '2024-01-10T12:00Z'; place = '{place}'; heading = '90,-30'; fov = 30; size = '32x32'"
        );
        studio.light(&frame(&keys)).mean(|_| true)
    });
    assert!(sea.z > sea.x && sea.y < 0.08 && sand.x > 1.5 * sand.z && snow.z > 3.0 * sand.z, "{sea} {sand} {snow}");
}

#[test]
fn clouds_overhead_are_off_until_asked_for_and_red_at_sunset() {
    let mut studio = Studio::new();
    let overcast = studio.white_map();
    let mut overhead = |time: &str, show: &str| {
        let keys = format!(
            "view = 'sky'; place = '0,-88'; heading = '0,70'; fov = 20; size = '16x16'; cloud-map = {overcast}"
        );
        let light =
            studio.light(&frame(&format!("{keys}; time = '2024-03-20T{time}Z'; show = '{show}'"))).mean(|_| true);
        light.x / light.z
    };
    let [clear, grey, red] = [overhead("15:00", ""), overhead("15:00", "clouds"), overhead("11:58", "clouds")];
    assert!(clear < 0.5 && (0.8..1.25).contains(&grey) && red > 1.6, "{clear} {grey} {red}");
}

#[test]
fn from_orbit_the_rising_sun_is_red_and_flattened() {
    // The Sun is 20.8° below the level here, and the horizon 20.3°.
    let keys = "view = 'sky'; time = '2024-03-20T12:00Z'; place = '0,-108.7'; altitude = 420; heading = '90,-20.1'";
    let light = Studio::new().light(&frame(&format!("{keys}; fov = 1; size = '200x200'")));
    let disc: Vec<_> = light.0.iter().filter(|(_, light)| light.x > 3.0).collect();
    let [width, height] = [0, 1].map(|axis| {
        let along = || disc.iter().map(|(at, _)| at[axis]);
        along().fold(0.0, f64::max) - along().fold(200.0, f64::min)
    });
    let color: DVec3 = disc.iter().map(|(_, light)| *light).sum();
    assert!(width > 90.0 && height < 0.5 * width && color.x > 5.0 * color.z, "{width}x{height} {color}");
}

#[test]
fn an_altitude_may_have_a_unit_and_a_roll_turns_the_globe_anticlockwise() {
    let folder = Folder::new();
    for (typed, km) in [("1500m", "1.5"), ("'420 KM'", "420.0"), ("10000ft", "3.048"), ("2", "2.0")] {
        assert!(folder.ok(&format!("scene --place Oslo --altitude {typed}")).contains(&format!("altitude = {km}\n")));
    }
    folder.refuses("scene --place Oslo --altitude 100001km", "100000");
    let rolled = frame("center = '0,0'; roll = 90; size = '100x100'").camera.project(unit(0.0, 30.0)).unwrap();
    assert!((rolled.x - 50.0).abs() < 1e-6 && rolled.y < 30.0, "east is up: {rolled}");
}
