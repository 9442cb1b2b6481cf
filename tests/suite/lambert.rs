//! The Lambert look against its formula, worked out here in f64 by casting each pixel's ray at a sphere.

use crate::{
    studio::{Pixels, Studio, encode, frame, paint_map, unit},
    support::{Folder, at_most, for_any},
};
use daylit::scene::{Follow, Frame, Pair};
use glam::{DMat3, DVec2, DVec3, dvec2, dvec3};
use proptest::sample::select;

const PIPELINES: [&str; 2] = ["raster", "compute"];

fn smooth(point: DVec3) -> DVec3 {
    0.5 + 0.4 * point
}

/// Where a pixel is from the middle of the disc, in the disc's radii, and that radius in pixels.
fn on_disc(frame: &Frame, pixel: DVec2) -> (DVec2, f64) {
    let (scene, Pair(right, up)) = (&frame.scene, frame.scene.shift);
    let size = dvec2(scene.size.width.into(), scene.size.height.into());
    let radius = 0.45 * scene.zoom * size.min_element();
    (((pixel - size / 2.0) * dvec2(1.0, -1.0) - dvec2(right, up) * size.min_element()) / radius, radius)
}

/// The Earth-fixed point that a pixel sees, if all of the pixel is inside the limb.
fn ground_under(frame: &Frame, pixel: DVec2) -> Option<DVec3> {
    let scene = &frame.scene;
    let axes = match scene.spot().filter(|_| scene.follow() == Follow::Earth) {
        Some(at) => DMat3::from_cols(unit(at.lat, at.lon), unit(0.0, at.lon + 90.0), unit(at.lat + 90.0, at.lon)),
        None => frame.camera.earth_from_camera,
    };
    let ((plane, radius), distance) = (on_disc(frame, pixel), scene.distance / 6371.0);
    let (eye, ray) = (DVec3::X * distance, dvec3(-(distance * distance - 1.0).sqrt(), plane.x, plane.y).normalize());
    let nearest = eye - ray * eye.dot(ray);
    (plane.length() < 1.0 - 0.75 / radius).then(|| axes * (nearest - ray * (1.0 - nearest.length_squared()).sqrt()))
}

/// The largest distance from the formula inside the limb, in 8-bit steps. Outside it, all must be black.
fn worst_error(frame: &Frame, picture: &Pixels, albedo: fn(DVec3) -> DVec3) -> f64 {
    let scene = &frame.scene;
    let error = |&(pixel, shown): &(DVec2, DVec3)| {
        let (plane, radius) = on_disc(frame, pixel);
        assert!(plane.length() < 1.0 + 0.75 / radius || shown == DVec3::ZERO, "{pixel} is not black");
        let normal = ground_under(frame, pixel)?;
        let shading = scene.ambient().max(normal.dot(frame.to_sun)).powf(scene.power) * scene.exposure.exp2();
        Some((shown - encode(albedo(normal) * shading * frame.light_color.as_dvec3())).abs().max_element())
    };
    picture.0.iter().filter_map(error).reduce(f64::max).expect("some pixel sees the ground")
}

#[test]
fn pixels_are_within_1_5_steps_of_the_formula_at_any_time_place_distance_and_setting() {
    let mut studio = Studio::new();
    let maps = [
        (studio.white_map(), (|_| DVec3::ONE) as fn(_) -> _),
        (studio.keep("smooth.png", &paint_map(1024, smooth)), smooth),
    ];
    let when = (-2_200_000_000_i64..4_100_000_000, select(&["precise", "simple", "region"]));
    let camera = (-90.0..90.0, -180.0..180.0, 3.813..6.69, 0.6..3.0, -0.3..0.3, select(&["earth", "sun", "stars"]));
    let light = (-0.3..1.0, -2.5..2.5, -2.0..2.0, select(&["auto", "white", "#ff8020", "3200K"]), 0.0..0.5);
    let mut errors = Vec::new();
    for_any(24, (when, camera, light), |((time, model), camera, light)| {
        let ((lat, lon, distance, zoom, shift, follow), (ambient, power, exposure, color, floor)) = (camera, light);
        let (distance, ambient, power) = (10_f64.powf(distance), f64::max(ambient, 0.0), f64::exp2(power));
        for ((map, albedo), pipeline) in maps.iter().flat_map(|map| PIPELINES.map(|pipeline| (map, pipeline))) {
            let frame = frame(&format!(
                "look = 'lambert'; size = '401x300'; pipeline = '{pipeline}'; day-map = {map}; time = '@{time}'
                sun-model = '{model}'; place = '{lat},{lon}'; follow = '{follow}'; distance = {distance}; zoom = {zoom}
                shift = '{shift},0.1'; ambient = {ambient}; power = {power}; exposure = {exposure}
                light-color = '{color}'; light-floor = {floor}"
            ));
            errors.push(worst_error(&frame, &Pixels::of(&studio.image(&frame)), *albedo));
        }
    });
    at_most(1.5, "8-bit steps from the Lambert formula", errors);
}

#[test]
fn the_antimeridian_the_poles_far_distances_and_odd_widths_are_like_anywhere_else() {
    let mut studio = Studio::new();
    let map = studio.keep("smooth.png", &paint_map(2048, smooth));
    for case in [
        "place = '0,180'; size = '160x160'",
        "place = '30,180'; size = '801x600'; zoom = 6",
        "place = '90,0'; size = '301x301'",
        "place = '-90,0'; size = '301x301'; zoom = 20",
        "place = '10,20'; size = '800x800'; distance = 1500000",
        "place = '10,20'; size = '400x400'; distance = 5000000; zoom = 100; shift = '45,0'",
        "place = '10,20'; size = '400x400'; distance = 6500",
        "place = '10,20'; size = '1366x200'",
        "place = '10,20'; size = '1x200'; zoom = 200",
    ] {
        let errors = PIPELINES.map(|pipeline| {
            let keys =
                format!("time = '2024-06-21T08:00Z'; look = 'lambert'; pipeline = '{pipeline}'; day-map = {map}");
            let frame = frame(&format!("{keys}; {case}"));
            worst_error(&frame, &Pixels::of(&studio.image(&frame)), smooth)
        });
        at_most(1.5, case, errors);
    }
}

#[test]
fn the_worked_values_come_out_of_the_command_line() {
    let folder = Folder::new();
    paint_map(16, |_| DVec3::ONE).save(&folder.path("white.png")).unwrap();
    // The simple Sun stands over 23.44°N 0°E.
    let scene = "--look lambert --day-map white.png --size 1x1 --zoom 500 --sun-model simple --time 2023-06-22T12:00Z";
    for (options, value) in [
        ("--place 83.44,0 --light-color white", 187.5),
        ("--place -23.44,180 --light-color white", 123.6),
        ("--place -23.44,180 --light-color white --power 0.2", 221.2),
        ("--place 83.44,0 --light-color white --power 2", 137.0),
        ("--place 23.44,0 --light-color #000000", 89.0),
    ] {
        at_most(0.6, options, folder.render(&format!("{scene} {options}")).data.iter().map(|&x| f64::from(x) - value));
    }
}

#[test]
fn a_pixel_on_the_limb_has_the_light_of_the_share_that_the_disc_covers() {
    let mut studio = Studio::new();
    let keys = format!(
        "time = '2024-06-21'; look = 'lambert'; size = '100x100'; ambient = 1; day-map = {}",
        studio.white_map()
    );
    for (pipeline, distance) in PIPELINES.into_iter().zip([42_164, 1_500_000]) {
        let frame = frame(&format!("{keys}; pipeline = '{pipeline}'; distance = {distance}"));
        let covered = |pixel: DVec2| {
            let points = (0..1024).map(|at| pixel + (dvec2((at % 32).into(), (at / 32).into()) - 15.5) / 32.0);
            points.filter(|point| point.distance(DVec2::splat(50.0)) < 45.0).count() as f64 / 1024.0
        };
        at_most(0.06, "coverage", studio.light(&frame).0.iter().map(|(pixel, light)| light.y - covered(*pixel)));
    }
}

#[test]
fn a_map_finer_than_the_pixels_averages_its_light() {
    let mut studio = Studio::new();
    let mut checks = paint_map(1024, |_| DVec3::ZERO);
    checks.data.chunks_mut(3).enumerate().for_each(|(at, texel)| texel.fill(255 * ((at + at / 1024) % 2) as u8));
    let map = studio.keep("checks.png", &checks);
    let keys =
        "time = '2024-06-21'; look = 'lambert'; size = '64x64'; ambient = 1; center = '20,180'; light-color = 'white'";
    let picture = studio.shown(&format!("{keys}; day-map = {map}"));
    let inside = picture.0.iter().filter(|(pixel, _)| pixel.distance(DVec2::splat(32.0)) < 28.0);
    at_most(1.5, "from half of white", inside.map(|(_, shown)| shown.y - 187.5));
}

#[test]
fn each_solstice_lights_its_own_pole() {
    let mut studio = Studio::new();
    let keys =
        format!("look = 'lambert'; view = 'map'; size = '360x180'; ambient = 0; day-map = {}", studio.white_map());
    for (date, lit_row, dark_row) in [("2024-06-21", 0.5, 179.5), ("2024-12-21", 179.5, 0.5)] {
        let light = studio.light(&frame(&format!("{keys}; time = '{date}T12:00Z'")));
        let [lit, dark] = [lit_row, dark_row].map(|row| light.mean(|pixel| pixel.y == row).y);
        at_most(0.002, date, [lit - 23.44_f64.to_radians().sin(), dark]);
    }
}
