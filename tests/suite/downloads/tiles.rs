//! `nasa-daily`

use super::stand_in::{Reply, StandIn, jpeg};
use crate::{studio::frame, support::at_most};
use daylit::media::Image;
use glam::{DVec2, dvec2};
use std::{array, collections::BTreeSet, f64::consts::TAU};

const PLAIN: &str = "time = '2005-08-28T17:00Z'; look = 'lambert'; ambient = 1; light-color = 'white'";
const DAILY: &str = "--day-map nasa-daily --time 2005-08-28T17:00Z";

/// Waves that tell a place on a level to a fraction of a pixel, and fit the Earth's girth.
fn wave(pixels: f64) -> f64 {
    128.0 + 100.0 * (TAU * pixels / 80.0).sin()
}

/// As GIBS answers: red is a wave eastward, green one southward, and blue tells the level.
fn gibs(path: &str) -> Reply {
    let mut numbers = path.trim_end_matches(".jpg").rsplit('/').map(|number| number.parse::<u32>().unwrap());
    let [column, row, level] = array::from_fn(|_| numbers.next().unwrap());
    let (width, height) = (640 << level, 320 << level);
    if level > 8 || 512 * column >= width || 512 * row >= height {
        return Reply::Whole(400, b"<ExceptionReport/>".into());
    }
    let [reds, greens] =
        [column, row].map(|nth| array::from_fn::<_, 512, _>(|at| wave(f64::from(512 * nth) + at as f64 + 0.5)));
    let paint = |x: u32, y: u32| match 512 * column + x < width && 512 * row + y < height {
        true => [reds[x as usize].round() as u8, greens[y as usize].round() as u8, 40 + 20 * level as u8],
        false => [0; 3],
    };
    Reply::Whole(200, jpeg(512, 512, paint))
}

/// Checks that every pixel shows its own place, and returns the levels that they show.
fn levels_shown(server: &StandIn, keys: &str) -> BTreeSet<u32> {
    let frame = frame(&format!("{PLAIN}; {keys}; day-map = 'nasa-daily'"));
    server.folder.write("s.toml", frame.scene.to_toml());
    let picture = server.render("--scene s.toml");
    let (mut levels, mut errors) = (BTreeSet::new(), Vec::new());
    for (at, shown) in (0..).zip(picture.data.chunks(picture.channels)) {
        let pixel = dvec2((at % picture.width).into(), (at / picture.width).into()) + 0.5;
        if [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
            .iter()
            .any(|way| frame.camera.ground_at(pixel + 2.0 * way).is_none())
        {
            continue;
        }
        let point = frame.camera.ground_at(pixel).unwrap().point;
        let level = ((f64::from(shown[2]) - 40.0) / 20.0).round() as u32;
        let degrees = dvec2(180.0 + point.y.atan2(point.x).to_degrees(), 90.0 - point.z.asin().to_degrees());
        let place = degrees / 0.5625 * f64::from(1 << level);
        levels.insert(level);
        errors.push(f64::from(shown[1]) - wave(place.y));
        // Close to a pole a tile's columns are narrower than the 0.4 m that a shader's floats can tell on the Earth.
        let column_metres = 62_600.0 / f64::from(1 << level) * point.truncate().length();
        errors.push((f64::from(shown[0]) - wave(place.x)) * (column_metres / 0.4).min(1.0));
    }
    // One pixel of a tile is up to 8.
    at_most(7.0, keys, errors);
    levels
}

#[test]
fn tiles_lie_in_their_place_at_every_level_across_the_date_line_and_at_both_poles() {
    let server = StandIn::new(gibs);
    for level in 0..=8 {
        let centre = ["90,180", "-90,-180", "25.7,-87.7", "0,180"][level as usize % 4];
        let keys = format!("view = 'map'; size = '160x80'; center = '{centre}'; zoom = {}", (4 << level).min(1000));
        assert_eq!(levels_shown(&server, &keys), [level].into(), "{keys}");
    }
    let folder = "/gibs.earthdata.nasa.gov/wmts/epsg4326/best/MODIS_Terra_CorrectedReflectance_TrueColor/default";
    assert!(server.asked().contains(&format!("{folder}/2005-08-28/250m/2/2/4.jpg")));
}

#[test]
fn tiles_lie_in_their_place_on_the_globe_and_in_other_projections() {
    let server = StandIn::new(gibs);
    for (keys, level) in [
        ("center = '90,0'; zoom = 20", 4),
        ("center = '-89,100'; zoom = 20; pipeline = 'compute'", 4),
        ("center = '-40,-179'; zoom = 80; roll = 30", 6),
        ("center = '60,170'; zoom = 100; projection = 'azimuthal'", 4),
        ("center = '-50,179'; zoom = 120; projection = 'mollweide'", 5),
    ] {
        assert_eq!(levels_shown(&server, &format!("size = '161x120'; {keys}")), [level].into(), "{keys}");
    }
}

#[test]
fn a_1080p_view_asks_for_at_most_100_tiles_six_at_a_time_and_for_none_the_second_time() {
    let server = StandIn::new(|_| Reply::Whole(404, Vec::new()));
    server.always(Reply::Whole(200, jpeg(512, 512, |x, y| [x as u8, y as u8, 99])));
    let options = format!("{DAILY} --look lambert --center 66,-20 --zoom 40");
    let first = server.render(&options);
    let asked = server.asked();
    assert!(asked.len() <= 100 && asked.len() == BTreeSet::from_iter(&asked).len(), "{}", asked.len());
    assert!(server.most_at_once() <= 6);
    assert!(server.render(&options) == first && server.asked().is_empty());

    for lens in
        ["view = 'globe'", "distance = 6600", "view = 'map'", "projection = 'mercator'", "projection = 'azimuthal'"]
    {
        for latitude in [-90, -75, 0, 30, 60, 85] {
            for zoom in [1.0, 1.1, 2.2, 4.5, 9.0, 17.0, 35.0, 70.0, 1000.0] {
                let keys = format!("{PLAIN}; day-map = 'nasa-daily'; {lens}; center = '{latitude},175'; zoom = {zoom}");
                let tiles = frame(&keys).downloads(&daylit::media::Disk).len();
                assert!((6..=100).contains(&tiles), "{keys}: {tiles}");
            }
        }
    }
}

#[test]
fn black_gaps_show_the_usual_ground_with_no_dark_fringe() {
    let server = StandIn::new(|_| Reply::Whole(404, Vec::new()));
    server.always(Reply::Whole(200, jpeg(512, 512, |x, y| if (x + y / 3) % 128 < 50 { [0; 3] } else { [250; 3] })));
    // The Sahara, which is bright.
    let view = "--view map --look lambert --ambient 1 --size 200x100 --center 22,5 --zoom 40 --time 2005-08-28";
    let (daily, usual) = (server.render(&format!("{view} --day-map nasa-daily")), server.render(view));
    let reds = |picture: &Image| -> Vec<_> {
        picture.data.iter().step_by(picture.channels).map(|red| f64::from(*red)).collect()
    };
    let pairs: Vec<_> = reds(&daily).into_iter().zip(reds(&usual)).collect();
    let filled = pairs.iter().filter(|(daily, usual)| (daily - usual).abs() < 20.0 && *daily < 240.0).count();
    assert!((6000..12_000).contains(&filled), "{filled}");
    at_most(45.0, "darker than the ground", pairs.iter().map(|(daily, usual)| (usual - daily).max(0.0)));
}

#[test]
fn each_day_comes_from_an_instrument_that_flew_then_and_has_its_own_clouds() {
    let server = StandIn::new(gibs);
    for (date, instrument) in
        [("2000-02-24", "MODIS_Terra"), ("2016-01-01", "VIIRS_SNPP"), ("2018-01-05", "VIIRS_NOAA20")]
    {
        server.render(&format!("--day-map nasa-daily --look lambert --size 32x32 --time {date}T23:59Z"));
        let part = format!("/{instrument}_CorrectedReflectance_TrueColor/default/{date}/250m/0/0/");
        assert_eq!(server.asked().iter().filter(|path| path.contains(&part)).count(), 2);
    }
    for date in ["2000-02-23", "2099-01-01"] {
        server.refuses(&format!("render --day-map nasa-daily --time {date} -o a.png"), "runs from 2000-02-24 to today");
    }
    assert!(server.asked().is_empty());
    let has_clouds = |keys| frame(&format!("time = '2005-08-28'; {keys}")).layers.has(daylit::scene::Layer::Clouds);
    assert!(!has_clouds("day-map = 'nasa-daily'"));
    assert!(has_clouds("day-map = 'nasa-daily'; show = 'clouds'") && has_clouds("day-map = 'nasa'"));
}

#[test]
fn todays_tiles_are_fetched_again_as_they_fill_in_and_older_ones_never() {
    let server = StandIn::new(gibs);
    for (time, again) in [
        ("2005-08-28", 0),
        (&chrono::DateTime::<chrono::Utc>::from(std::time::SystemTime::now()).format("%F").to_string(), 2),
    ] {
        let options = format!("--day-map nasa-daily --look lambert --size 32x32 --time {time}");
        server.render(&options);
        server.age_cache(90);
        assert_eq!(server.asked().len(), 2);
        server.render(&options);
        assert_eq!(server.asked().len(), again);
    }
}

#[test]
fn a_films_frames_equal_stills_and_one_too_large_for_the_cache_says_so_first() {
    let server = StandIn::new(gibs);
    let film = "timelapse --day-map nasa-daily --look lambert --zoom 20";
    server.refuses(
        &format!("{film} --from 2005-01-01 --to 2015-01-01 --step 1d -o years"),
        "more downloads than the cache",
    );
    assert!(server.asked().is_empty() && !server.folder.path("years").exists());

    server.ok(&format!("{film} --from 2005-08-28T23:00Z --to 2005-08-29T01:00Z --frames 4 --size 96x64 -o film"));
    let asked = server.asked();
    assert_eq!(asked.len(), BTreeSet::from_iter(&asked).len());
    for entry in server.folder.path("film").read_dir().unwrap() {
        let name = format!("film/{}", entry.unwrap().file_name().display());
        assert!(server.render(&format!("--scene {name} --offline")) == server.folder.image(&name), "{name}");
    }
}
