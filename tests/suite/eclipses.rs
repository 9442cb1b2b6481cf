//! Solar eclipses from the ground.

use crate::{
    astronomy::table,
    studio::{Pixels, Studio, frame},
    support::{Folder, at_most},
};
use chrono::{DateTime, TimeDelta, Utc};
use daylit::{
    scene::Frame,
    world::{Ephemeris, LatLon, Observer},
};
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
            // The Sun is 46,000, and the corona at its brightest about five millionths of that.
            at_most(0.3, &format!("totality, {lens}, {keys}"), studio.light(&frame).colors().map(DVec3::max_element));
        }
        let luxor = LatLon { lat: 25.7, lon: 32.64 };
        let total =
            disc(&mut studio, luxor, "2027-08-02T10:05:00Z".parse().unwrap(), &format!("size = '96x96'; {keys}"));
        assert!(total[0].len() > 300 && total[1].is_empty());
        assert_reads(&total, keys);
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

/// The pixels that are so many of the Sun's radii from its centre, which is the frame's.
fn ring(picture: &Pixels, frame: &Frame, radii: f64) -> Vec<(DVec2, DVec3)> {
    let pixels = radii * 696_000.0 / frame.ephemeris.sun_km.length() * frame.camera.scale.x;
    picture.0.iter().copied().filter(|(at, _)| (at.distance(frame.camera.origin) - pixels).abs() < 0.5).collect()
}

#[test]
fn the_corona_has_streamers_and_half_a_full_moons_light_in_every_pipeline() {
    let mut studio = Studio::new();
    for pipeline in ["'raster'", "'compute'", "'reference'; samples = 4"] {
        let keys = format!("{LUXOR}; time = '2027-08-02T10:05:17Z'; fov = 3; size = '160x160'; pipeline = {pipeline}");
        let frame = frame(&format!("{keys}; hide = 'atmosphere,stars'"));
        let shown = Pixels::of(&studio.image(&frame));
        let [inner, outer] = [1.25, 2.5].map(|radii| {
            let levels = ring(&shown, &frame, radii).into_iter().map(|(_, color)| color.y);
            levels.fold((255.0_f64, 0.0_f64), |(least, most), level| (least.min(level), most.max(level)))
        });
        assert!(inner.1 > 150.0 && inner.0 > outer.1 && outer.1 > 2.0 * outer.0, "{pipeline}: {inner:?} {outer:?}");
        // Allen gives 0.8 to 1.3 millionths of the Sun's light from 1.03 radii out. This Moon covers 1.08.
        let light: f64 = studio.light(&frame).colors().map(|light| light.y).sum();
        let millionths = 1e6 * light / frame.camera.scale.element_product() / std::f64::consts::PI;
        assert!((0.5..1.3).contains(&millionths), "{pipeline}: {millionths}");
    }
}

#[test]
fn a_diamond_shines_on_the_last_of_the_sun_and_leaves_the_moon_dark() {
    let mut studio = Studio::new();
    let dallas = LatLon { lat: 32.78, lon: -96.8 };
    for time in ["2024-04-08T18:40:38Z", "2024-04-08T18:44:40Z"] {
        assert_reads(&disc(&mut studio, dallas, time.parse().unwrap(), "size = '240x240'"), time);
        let frame = frame(&format!("view = 'sky'; place = '32.78,-96.8'; time = '{time}'; fov = 2; size = '240x240'"));
        let moon = frame.camera.project_direction(frame.ephemeris.moon_km - frame.eye_km()).unwrap();
        let sun = frame.camera.project_direction(frame.ephemeris.sun_km - frame.eye_km()).unwrap();
        let shown = Pixels::of(&studio.image(&frame));
        let [bead, opposite] = [1.0, -1.0].map(|side| {
            shown.mean(|at| at.distance(frame.camera.origin + side * 42.0 * (sun - moon).normalize()) < 4.0).y
        });
        assert!(bead > 200.0 && bead > 1.5 * opposite, "{time}: {bead} {opposite}");
    }
}

#[test]
fn totality_has_a_warm_glow_all_round_the_horizon_under_a_blue_sky() {
    let mut studio = Studio::new();
    let keys = format!("{LUXOR}; time = '2027-08-02T10:05:17Z'; projection = 'equirectangular'; size = '360x180'");
    let sky = studio.shown(&keys);
    for quarter in [0.0, 1.0, 2.0, 3.0] {
        let [low, high] = [88.5, 50.5].map(|row| sky.mean(|at| at.y == row && (at.x / 90.0).floor() == quarter));
        assert!(low.x > 1.3 * low.z && low.x > 2.0 * high.x && high.z > 1.3 * high.x, "{low} {high}");
    }
}

#[test]
fn venus_and_bright_stars_come_out_at_totality() {
    let mut studio = Studio::new();
    let [before, total] = ["09:30", "10:05"].map(|clock| {
        let keys = format!("{LUXOR}; time = '2027-08-02T{clock}Z'; projection = 'fisheye'; size = '400x400'");
        let bare = studio.shown(&format!("{keys}; hide = 'stars'"));
        ["hide = 'planets'", "hide = 'stars'; show = 'planets'"].map(|layers| {
            let shown = studio.shown(&format!("{keys}; {layers}"));
            shown.colors().zip(bare.colors()).filter(|(shown, bare)| shown.y > bare.y + 30.0).count()
        })
    });
    assert!(before == [0, 0] && (3..120).contains(&total[0]) && total[1] >= 3, "{before:?} {total:?}");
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
