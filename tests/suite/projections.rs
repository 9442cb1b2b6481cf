//! The map projections against PROJ's, through the proj4rs crate.

use crate::{
    studio::{Studio, frame, paint_map, unit},
    support::{at_most, for_any},
};
use daylit::scene::Frame;
use glam::{DVec2, DVec3, dvec2};
use proj4rs::{Proj, transform::transform};

const PROJECTIONS: [(&str, &str); 7] = [
    ("equirectangular", "eqc"),
    ("mercator", "merc"),
    ("equal-earth", "eqearth"),
    ("robinson", "robin"),
    ("mollweide", "moll"),
    ("azimuthal", "aeqd"),
    ("orthographic", "ortho"),
];

/// The pixel at which PROJ puts a point, given the frame's origin and scale.
fn by_proj(frame: &Frame, name: &str, lat: f64, lon: f64) -> Option<DVec2> {
    let center = frame.scene.center().unwrap();
    let lat_0 = if ["aeqd", "ortho"].contains(&name) { center.lat } else { 0.0 };
    let [sphere, plane] = ["+proj=latlong".into(), format!("+proj={name} +lon_0={} +lat_0={lat_0}", center.lon)]
        .map(|definition: String| Proj::from_proj_string(&format!("{definition} +R=1")).unwrap());
    let mut point = (lon.to_radians(), lat.to_radians(), 0.0);
    transform(&sphere, &plane, &mut point).ok()?;
    Some(frame.camera.origin + dvec2(point.0, -point.1) * frame.camera.scale)
}

#[test]
fn each_projection_is_within_a_pixel_of_proj_at_4k() {
    for (ours, theirs) in PROJECTIONS {
        let mut misses = Vec::new();
        for_any(200, (-90.0..90.0, -180.0..180.0, -85.0..85.0, -180.0..180.0), |(lat_0, lon_0, lat, lon)| {
            let frame = frame(&format!(
                "time = '2024-01-01'; size = '3840x2160'; projection = '{ours}'; center = '{lat_0},{lon_0}'"
            ));
            let (got, expected) = (frame.camera.project(unit(lat, lon)), by_proj(&frame, theirs, lat, lon));
            assert_eq!(got.is_some(), expected.is_some());
            misses.extend(got.zip(expected).map(|(got, expected)| got.distance(expected)));
        });
        at_most(1.0, ours, misses);
    }
}

#[test]
fn the_shaders_inverse_draws_each_point_where_the_projection_puts_it() {
    let mut studio = Studio::new();
    let nearest_dot = |point: DVec3| {
        let [lat, lon] =
            [point.z.asin(), point.y.atan2(point.x)].map(|angle| (angle.to_degrees() / 30.0).round() * 30.0);
        unit(lat, lon)
    };
    let dot = |point: DVec3| DVec3::splat((1.0 - point.distance(nearest_dot(point)).to_degrees()).max(0.0));
    let map = studio.keep("dots.png", &paint_map(2048, dot));
    for (index, (name, _)) in PROJECTIONS.into_iter().enumerate() {
        let mut misses = Vec::new();
        for_any(2, (-80.0..80.0, -180.0..180.0), |(lat_0, lon_0)| {
            let pipeline = ["raster", "compute"][(index + misses.len().min(1)) % 2];
            let frame = frame(&format!(
                "time = '2024-01-01'; look = 'lambert'; ambient = 1; size = '900x600'; day-map = {map}
                projection = '{name}'; center = '{lat_0},{lon_0}'; pipeline = '{pipeline}'"
            ));
            let mut light = studio.light(&frame);
            light.0.retain(|(_, light)| light.y > 0.0);
            for (lat, lon) in
                (-2..=2).flat_map(|row| (0..12).map(move |column| (f64::from(row) * 30.0, f64::from(column) * 30.0)))
            {
                // A dot that an edge cuts, or that is drawn out or squeezed to a line, has its middle elsewhere.
                let pixel = |north: f64, east: f64| frame.camera.project(unit(lat + north, lon + east));
                let is_near = |pixel: Option<DVec2>, at: DVec2| {
                    pixel.is_some_and(|pixel| pixel.distance(at) < 16.0 && (0.0..600.0).contains(&pixel.y))
                };
                let around = [(2.5, 0.0), (-2.5, 0.0), (0.0, 4.0), (0.0, -4.0)];
                let is_edge_on = name == "orthographic" && unit(lat, lon).dot(unit(lat_0, lon_0)) < 0.3;
                if let Some(at) = pixel(0.0, 0.0)
                    .filter(|_| !is_edge_on)
                    .filter(|&at| around.iter().all(|&(y, x)| is_near(pixel(y, x), at)))
                {
                    misses.push(
                        light.centroid(|pixel, light| light.y * f64::from(pixel.distance(at) < 9.0)).distance(at),
                    );
                }
            }
        });
        assert!(misses.len() > 30, "{name}");
        at_most(0.5, name, misses);
    }
}
