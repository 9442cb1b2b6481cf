//! Solar eclipses from the ground.

use crate::{
    astronomy::table,
    studio::{Pixels, Studio, frame},
    support::{Folder, at_most},
};
use chrono::{DateTime, TimeDelta, Utc};
use daylit::world::{Ephemeris, LatLon, Observer};
use glam::{DVec2, DVec3};

const LUXOR: &str = "view = 'sky'; place = 'Luxor'";

/// The covered and the open pixels of the Sun's disc in a frame of 2°, by the angles between the bodies. Those within
/// a pixel of an edge are in neither.
fn disc(studio: &mut Studio, at: LatLon, time: DateTime<Utc>, keys: &str) -> [Vec<DVec3>; 2] {
    let LatLon { lat, lon } = at;
    let frame = frame(&format!("view = 'sky'; place = '{lat},{lon}'; time = '@{}'; fov = 2; {keys}", time.timestamp()));
    let [sun, moon] = [(frame.ephemeris.sun_km, 696_000.0), (frame.ephemeris.moon_km, 1737.4)].map(|(km, radius)| {
        let seen = Observer::new(at).sees(km);
        let (level, up) = (seen.local.truncate().normalize(), seen.apparent_elevation().to_radians());
        let direction = at.earth_from_local() * (level * up.cos()).extend(up.sin());
        (frame.camera.project_direction(direction).unwrap(), radius / km.distance(at.wgs84_km()) * frame.camera.scale.x)
    });
    let outside = |(centre, radius): (DVec2, f64), pixel: DVec2| pixel.distance(centre) - radius;
    let picture = Pixels::of(&studio.image(&frame));
    [-1.0, 1.0].map(|side| {
        let kept =
            picture.0.iter().filter(|(pixel, _)| outside(sun, *pixel) < -1.0 && side * outside(moon, *pixel) > 1.0);
        kept.map(|(_, color)| *color).collect()
    })
}

#[track_caller]
fn assert_reads([covered, open]: &[Vec<DVec3>; 2], what: &str) {
    let brightest = covered.iter().map(|color| color.max_element()).fold(0.0, f64::max);
    let darkest = open.iter().map(|color| color.min_element()).fold(255.0, f64::min);
    assert!(brightest < 150.0 && darkest > 150.0, "{what}: covered up to {brightest}, open down to {darkest}");
}

#[test]
fn the_covered_part_of_the_sun_is_dark_and_the_rest_bright_in_every_phase() {
    let mut studio = Studio::new();
    for row in table("local_eclipses") {
        let at = LatLon::new(row["lat"].parse().unwrap(), row["lon"].parse().unwrap()).unwrap();
        let [begin, peak]: [DateTime<Utc>; 2] = ["begin", "peak"].map(|name| row[name].parse().unwrap());
        let early = disc(&mut studio, at, begin + (peak - begin) / 5, "size = '240x240'");
        assert!(early.iter().all(|part| part.len() > 20));
        assert_reads(&early, &row["begin"]);
        let greatest = disc(&mut studio, at, peak, "size = '240x240'");
        assert!(greatest[0].len() > 20 && (row["type"] != "total" || greatest[1].is_empty()));
        assert_reads(&greatest, &row["peak"]);
    }
}

#[test]
fn every_pipeline_and_look_hides_the_sun_at_totality_and_leaves_a_ring_in_an_annular_eclipse() {
    let mut studio = Studio::new();
    for keys in
        ["pipeline = 'raster'", "pipeline = 'compute'", "pipeline = 'reference'; samples = 16", "look = 'lambert'"]
    {
        let [lat, lon] = [32.971, 16.062];
        let ring = disc(
            &mut studio,
            LatLon { lat, lon },
            "1976-04-29T10:16:16Z".parse().unwrap(),
            &format!("size = '320x320'; {keys}"),
        );
        assert!(ring.iter().all(|part| !part.is_empty()));
        assert_reads(&ring, keys);
        // From a disc of many pixels to one that is smaller than a pixel.
        for lens in ["fov = 3", "fov = 70", "projection = 'fisheye'"] {
            let frame = frame(&format!("{LUXOR}; time = '2027-08-02T10:05Z'; size = '96x96'; {lens}; {keys}"));
            let sun = frame.camera.project_direction(frame.to_sun).unwrap();
            let total = Pixels::of(&studio.image(&frame));
            let near_sun = total.0.iter().filter(|(at, _)| at.distance(sun) < 20.0);
            at_most(150.0, &format!("totality, {lens}, {keys}"), near_sun.map(|(_, color)| color.max_element()));
        }
    }
}

#[test]
fn a_film_darkens_steadily_into_totality_and_brightens_steadily_after() {
    let mut studio = Studio::new();
    // Totality in Dallas lasts from about 18:40:45 to 18:44:35.
    let middle: DateTime<Utc> = "2024-04-08T18:42:40Z".parse().unwrap();
    for (lens, side) in
        ["fov = 70", "fov = 2", "projection = 'fisheye'"].into_iter().flat_map(|lens| [(lens, -1), (lens, 1)])
    {
        let levels = [0, 100, 120, 130, 150, 180, 240, 400, 900, 2400].map(|seconds| {
            let time = (middle + TimeDelta::seconds(side * seconds)).timestamp();
            let keys = format!("view = 'sky'; place = 'Dallas'; time = '@{time}'; size = '96x64'; {lens}");
            studio.shown(&keys).mean(|_| true).element_sum() / 3.0
        });
        assert!(levels.is_sorted_by(|a, b| *b > a - 0.1) && levels[9] > 4.0 * levels[0], "{lens}: {levels:?}");
    }
}

#[test]
fn the_sky_dims_as_much_in_real_time_as_in_the_path_tracer() {
    let mut studio = Studio::new();
    let [real_time, traced] = ["'raster'", "'reference'; samples = 64"].map(|pipeline| {
        let keys = format!(
            "{LUXOR}; time = '2027-08-02T09:50Z'; heading = '0,45'; size = '24x24'; fov = 20; pipeline = {pipeline}"
        );
        let [shaded, open] =
            ["", "eclipse"].map(|layer| studio.light(&frame(&format!("{keys}; hide = '{layer}'"))).mean(|_| true));
        shaded.z / open.z
    });
    assert!(real_time < 0.3);
    at_most(0.05, "from the path tracer's share", [real_time / traced - 1.0]);
}

#[test]
fn the_covered_share_is_de421s_and_the_suns_lux_follows_it() {
    let (folder, rows) = (Folder::new(), table("local_eclipses"));
    let mut misses = Vec::new();
    for row in &rows {
        let at = LatLon::new(row["lat"].parse().unwrap(), row["lon"].parse().unwrap()).unwrap();
        let covered: f64 = row["obscuration"].parse().unwrap();
        misses.push(Observer::new(at).obscuration(&Ephemeris::at(row["peak"].parse().unwrap())) - covered);
        let sun = folder.ok(&format!("sun --place {},{} --time {} --format json", at.lat, at.lon, row["peak"]));
        let [lux, elevation, au] = ["lux", "elevation", "distance_au"]
            .map(|field| sun.parse::<serde_json::Value>().unwrap()[field].as_f64().unwrap());
        misses.push(lux / daylit::world::Beam::new(elevation, au).lux - (1.0 - covered));
    }
    at_most(0.002, "of the Sun's area", misses);
    assert!(folder.ok("sun --place Luxor --time 2027-08-02T10:05Z --format json").contains("\"lux\":0.0"));
}
