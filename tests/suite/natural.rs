//! The natural look from space.

mod clouds;
mod night;
mod seasons;

use crate::{
    astronomy::{point, table},
    studio::{Pixels, Studio, frame, paint_map},
    support::{Folder, at_most},
};
use daylit::world::LatLon;
use glam::{DVec2, DVec3};

const LAYERS: &str = "atmosphere,clouds,lights,glint,relief,seasons,eclipse,moon,stars,sun";

#[test]
fn real_time_is_near_the_path_tracer_and_raster_is_near_compute() {
    let mut studio = Studio::new();
    let overcast = format!("center = '0,30'; zoom = 30; shift = '0,-13.3'; cloud-map = {}", studio.white_map());
    for (name, keys) in [
        ("day", "center = '20,10'; zoom = 4"),
        ("terminator", "center = '25,100'; zoom = 6"),
        ("limb", "center = '0,30'; zoom = 30; shift = '0,-13.3'"),
        ("overcast limb", &overcast),
        ("low orbit", "center = '30,80'; distance = 6800; zoom = 4; shift = '0,-1.7'"),
        ("map", "view = 'map'"),
    ] {
        let [reference, compute] = studio.flip_between_pipelines(&format!("time = '2024-06-21T12:00Z'; {keys}"));
        at_most(0.05, &format!("{name}, FLIP from the path tracer"), [reference]);
        at_most(0.01, &format!("{name}, FLIP from compute"), [compute]);
    }
}

#[test]
fn the_moons_shadow_is_centred_within_20_km_of_de421() {
    let mut studio = Studio::new();
    let keys = format!("look = 'lambert'; ambient = 0; projection = 'azimuthal'; day-map = {}", studio.white_map());
    let km_per_pixel = std::f64::consts::PI * 6371.0 / (0.45 * 300.0 * 24.0);
    let misses = table("eclipse_shadow").into_iter().map(|row| {
        let (time, LatLon { lat, lon }) = (&row["time"], point(&row, ""));
        let keys = format!("{keys}; size = '300x300'; zoom = 24; time = '{time}'; center = '{lat},{lon}'");
        let [open, shaded] = ["", "eclipse"].map(|layer| studio.light(&frame(&format!("{keys}; show = '{layer}'"))));
        let share =
            Pixels(shaded.0.iter().zip(open.colors()).map(|(&(at, shaded), open)| (at, shaded / open)).collect());
        let least = share.colors().map(|share| share.y).fold(1.0, f64::min);
        assert!(least < 0.2, "{time}");
        share.centroid(|_, share| (least + 0.01 - share.y).max(0.0)).distance(DVec2::splat(150.0)) * km_per_pixel
    });
    at_most(20.0, "km from the shadow's centre", misses);
}

#[test]
fn the_shadow_falls_on_the_day_side_only_and_not_at_an_ordinary_new_moon() {
    let mut studio = Studio::new();
    for (time, is_eclipse) in [("2024-04-08T18:17Z", true), ("2024-05-08T03:22Z", false), ("2025-03-14T06:59Z", false)]
    {
        let keys = format!("time = '{time}'; view = 'map'; size = '360x180'");
        let [with, without] = ["", "eclipse"].map(|layer| studio.shown(&format!("{keys}; hide = '{layer}'")));
        let changed = with.0.iter().zip(without.colors()).filter(|((_, a), b)| (*a - *b).abs().max_element() > 1.0);
        let columns: Vec<f64> = changed.map(|((at, _), _)| at.x).collect();
        assert_eq!(columns.len() > 1000, is_eclipse, "{time}");
        assert!(columns.iter().all(|&column| is_eclipse && column < 180.0), "{time}: the east is in the night");
    }
}

#[test]
fn each_layer_changes_the_picture_and_with_none_the_light_is_lamberts() {
    let mut studio = Studio::new();
    // From here the Moon is beside the Sun, and both are just past the Earth's limb.
    let behind = "time = '2024-04-09T06:00Z'; orbit = '165,0'; zoom = 0.3";
    for layer in LAYERS.split(',') {
        let keys = if ["moon", "stars", "sun"].contains(&layer) {
            behind
        } else {
            "time = '2024-04-08T18:17Z'; center = '25,-50'"
        };
        let [with, without] =
            ["", layer].map(|hide| studio.image(&frame(&format!("{keys}; size = '320x240'; hide = '{hide}'"))));
        assert!(with != without, "{layer}");
    }
    let keys = format!("time = '2024-03-20T12:00Z'; view = 'map'; size = '360x1'; day-map = {}", studio.white_map());
    let bare = format!("{keys}; hide = '{LAYERS}'; ambient = 0");
    for power in [1, 2] {
        let frame = frame(&format!("{bare}; power = {power}"));
        let light = studio.light(&frame);
        let cosine = |at: DVec2| crate::studio::unit(0.0, at.x - 180.0).dot(frame.to_sun).max(0.0);
        let peak = light.colors().map(|light| light.y).fold(0.0, f64::max);
        at_most(0.003, "from the cosine", light.0.iter().map(|(at, light)| light.y / peak - cosine(*at).powi(power)));
    }
}

/// The real-time pipelines shade only the pixels round each disc, and the path tracer shades them all.
#[test]
fn the_suns_halo_and_the_moon_are_whole_beside_the_globe_at_its_limb_and_in_front_of_it() {
    let mut studio = Studio::new();
    for keys in [
        "time = '2024-04-09T06:00Z'; orbit = '165,0'; zoom = 0.3",
        "time = '2024-04-09T06:00Z'; orbit = '171.3,0'",
        "time = '2024-04-09T06:00Z'; orbit = '120,0'; distance = 7500; zoom = 0.2",
        "time = '2024-04-08T18:17Z'; orbit = '0,0'; distance = 1500000; zoom = 0.7",
    ] {
        let [traced, others @ ..] = ["'reference'; samples = 1", "'raster'", "'compute'"].map(|pipeline| {
            let keys = format!("{keys}; size = '320x240'; hide = 'atmosphere,clouds,stars'; pipeline = {pipeline}");
            studio.shown(&format!("{keys}; ambient = 0.5"))
        });
        for picture in others {
            let unlit =
                traced.colors().zip(picture.colors()).filter(|(traced, shown)| traced.y > 2.0 && shown.y == 0.0);
            assert_eq!(unlit.count(), 0, "{keys}");
            at_most(0.5, keys, (picture.mean(|_| true) - traced.mean(|_| true)).to_array());
        }
    }
}

#[test]
fn the_limb_is_blue_all_round_and_the_terminator_is_red() {
    let mut studio = Studio::new();
    for distance in [6500, 42_164, 1_500_000, 5_000_000] {
        let keys = format!("time = '2024-03-20T12:00Z'; center = '0,2'; distance = {distance}; size = '256x256'");
        let light = studio.light(&frame(&format!("{keys}; hide = 'clouds,stars,moon'")));
        let offset = |at: DVec2| at - 128.0;
        let in_sector = |at, sector| ((offset(at).to_angle().to_degrees() + 180.0) / 30.0).floor() == f64::from(sector);
        let sectors: Vec<DVec3> = (0..12)
            .map(|sector| light.mean(|at| in_sector(at, sector) && (115.5..119.0).contains(&offset(at).length())))
            .collect();
        let mean = sectors.iter().sum::<DVec3>() / 12.0;
        assert!(mean.z > 1.1 * mean.x, "{distance}: {mean}");
        at_most(0.3, "unevenness of the limb", sectors.iter().map(|sector| sector.z / mean.z - 1.0));
    }
    let overcast = studio.white_map();
    let keys = format!("time = '2024-03-20T12:00Z'; view = 'map'; size = '720x1'; ambient = 0; cloud-map = {overcast}");
    let light = studio.light(&frame(&keys));
    let [noon, sunset] = [2.0, 90.0].map(|lon: f64| light.mean(|at| (at.x - 2.0 * (180.0 + lon)).abs() < 1.0));
    assert!(sunset.x / sunset.z > 1.5 * noon.x / noon.z, "{noon} {sunset}");
}

#[test]
fn ambient_is_a_floor_and_a_light_colour_tints() {
    let mut studio = Studio::new();
    let mut at = |center: &str, more: &str| {
        let keys = format!("time = '2024-03-20T12:00Z'; size = '8x8'; zoom = 50; center = '{center}'; {more}");
        studio.light(&frame(&format!("{keys}; hide = 'lights'"))).mean(|_| true)
    };
    let night = ["ambient = 0", "ambient = 0.1", "ambient = 0.4"].map(|ambient| at("-25,135", ambient).y);
    assert!(night[0] < 1e-5 && (3.5..4.5).contains(&(night[2] / night[1])), "{night:?}");
    let tint = at("22,10", "light-color = '#ff8000'") / at("22,10", "light-color = 'white'");
    at_most(0.01, "from #ff8000 over the light floor", (tint - DVec3::new(1.0, 0.2159, 0.1)).to_array());
}

#[test]
fn the_tone_curve_keeps_the_hue_and_never_dims_as_light_grows() {
    let mut studio = Studio::new();
    let map = studio.keep("orange.png", &paint_map(16, |_| DVec3::new(0.6, 0.25, 0.05)));
    let keys = format!("time = '2024-03-20T12:00Z'; center = '0,0'; size = '16x16'; zoom = 50; day-map = {map}");
    let shown = [-3, -1, 0, 2, 4].map(|stops| {
        let shown = studio.shown(&format!("{keys}; hide = '{LAYERS}'; exposure = {stops}")).mean(|_| true);
        (shown / 255.0).map(|x| ((x + 0.055) / 1.055).powf(2.4))
    });
    let hue = |light: DVec3| (light.y - light.z) / (light.x - light.z);
    at_most(0.03, "drift of the hue", shown.map(|light| hue(light) - hue(shown[1])));
    assert!(shown.is_sorted_by(|a, b| a.cmplt(*b).all()), "{shown:?}");
}

#[test]
fn an_exr_holds_linear_light_above_white() {
    let folder = Folder::new();
    paint_map(16, |_| DVec3::ONE).save(&folder.path("white.png")).unwrap();
    let scene = "--look lambert --day-map white.png --size 1x1 --zoom 500 --sun-model simple --time 2023-06-22T12:00Z";
    folder.ok(&format!("render {scene} --place 83.44,0 --light-color white --exposure 3 -o light.exr"));
    at_most(0.01, "from 8 cos 60°", folder.exr("light.exr").into_values().flatten().map(|x| f64::from(x) - 4.0));
}
