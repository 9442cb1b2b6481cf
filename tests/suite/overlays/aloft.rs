//! Overlays in the sky view from above the ground, against a pinhole camera.

use glam::{DVec2, DVec3, dvec2};

use super::Marks;
use crate::{studio::unit, support::Folder};

const RADIUS_KM: f64 = 6371.0;
const SKY: &str = "--view sky --size 400x400 --fov 90 --hide atmosphere,sun,moon,stars";

/// The pixel of a point on the ground, from above 0°N 0°E, facing north and pitched down by some degrees.
fn pinhole(km: f64, pitch: f64, point: DVec3) -> DVec2 {
    let sight = point - DVec3::X * (1.0 + km / RADIUS_KM);
    let (sin, cos) = pitch.to_radians().sin_cos();
    let (forward, up) = (DVec3::Z * cos - DVec3::X * sin, DVec3::Z * sin + DVec3::X * cos);
    200.0 + dvec2(sight.y, -sight.dot(up)) * 200.0 / sight.dot(forward)
}

#[test]
fn markers_and_arcs_lie_on_the_ground_up_to_the_horizon_from_any_height() {
    for (km, pitch) in [(0.5, 10.0), (12.0, 20.0), (420.0, 40.0), (36_000.0, 90.0)] {
        let reach = (RADIUS_KM / (RADIUS_KM + km)).acos().to_degrees();
        let (near, aside) = (0.3 * reach, 0.1 * reach);
        let folder = Folder::new();
        folder.write("markers", format!("lat,lon\n{near},{}\n{},{}", -aside, 1.1 * reach, -aside));
        folder.write("arcs", format!("-80 {aside} 89 {aside}"));
        let view = format!("{SKY} --place 0,0 --altitude {km} --heading 0,-{pitch}");

        let marker = Marks::of(&folder, &format!("{view} --markers markers"));
        let expected = pinhole(km, pitch, unit(near, -aside));
        assert!(
            marker.center().distance(expected) < 1.0 && marker.points().all(|at| at.distance(expected) < 5.0),
            "{km}"
        );

        let arc = Marks::of(&folder, &format!("{view} --arcs arcs"));
        let along = |share: f64| pinhole(km, pitch, unit(share * reach, aside));
        assert!((20..99).all(|percent| arc.reaches(along(f64::from(percent) / 100.0))), "{km}");
        assert!(arc.bounds()[0].y > along(1.0).y - 2.0, "{km}");
    }
}

#[test]
fn layers_of_the_ground_lie_on_it_while_the_grid_stays_in_the_sky() {
    let (folder, view) = (Folder::new(), format!("{SKY} --place 0,0 --altitude 1000 --heading 0,-50"));
    let circles = Marks::of(&folder, &format!("{view} --show circles"));
    let dash = |lon: i32| circles.reaches(pinhole(1000.0, 50.0, unit(23.44, f64::from(lon) / 2.0)));
    assert!((0..6).any(dash) && circles.reaches(pinhole(1000.0, 50.0, unit(0.0, 2.0))));
    assert!(
        Marks::of(&folder, &format!("{view} --show cities")).reaches(pinhole(1000.0, 50.0, unit(6.454, 3.395))),
        "Lagos"
    );
    // The horizon is 30.2° down, so the line at -30° is the lowest.
    let grid = Marks::of(&folder, &format!("{view} --show grid"));
    assert!(grid.reaches(dvec2(200.0, 200.0 - 200.0 * 20_f64.to_radians().tan())));
    assert!(grid.only(|at, _| at.distance(DVec2::splat(200.0)) < 40.0).0.is_empty());
}
