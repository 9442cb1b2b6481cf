//! Satellites: their positions against Skyfield's, their files, and their pictures.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use chrono::{DateTime, TimeDelta, Utc};
use daylit::{
    glam::{DVec2, DVec3, dvec2},
    media::{Memory, Source, Stream},
    scene::{Frame, Framer, Scene},
    world::{Ephemeris, LatLon, Satellites},
};
use serde_json::Value;

use crate::{
    studio::{Pixels, Studio, frame, paint_map},
    support::{Folder, at_most},
};

const TLE: &str = include_str!("../data/satellites/stations.tle");
const JSON: &str = include_str!("../data/satellites/stations.json");
const STATIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/satellites/stations.tle");
/// When the ISS is over the Pacific, in sunlight.
const TIME: &str = "2026-04-27T17:03:29Z";

struct Known {
    number: String,
    time: DateTime<Utc>,
    at: LatLon,
    altitude_km: f64,
    is_sunlit: bool,
}

impl Known {
    fn km(&self) -> DVec3 {
        self.at.wgs84_km() + self.at.unit() * self.altitude_km
    }
}

fn known() -> Vec<Known> {
    let row = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        let [lat, lon, altitude_km] = [2, 3, 4].map(|at| cells[at].parse().unwrap());
        let time = cells[1].parse().unwrap();
        Known { number: cells[0].into(), time, at: LatLon { lat, lon }, altitude_km, is_sunlit: cells[5] == "true" }
    };
    include_str!("../data/satellites/positions.csv").lines().skip(1).map(row).collect()
}

fn read<T: AsRef<[u8]>>(bytes: T) -> daylit::Result<Satellites> {
    let files = Memory::default();
    files.insert("sets", bytes.as_ref());
    Satellites::read(&files, &[PathBuf::from("sets")])
}

fn table() -> String {
    let sets: Vec<serde_json::Map<String, Value>> = serde_json::from_str(JSON).unwrap();
    let line = |cells: Vec<String>| cells.join(",") + "\n";
    let rows = sets.iter().map(|set| line(set.values().map(Value::to_string).collect()));
    line(sets[0].keys().cloned().collect()) + &rows.collect::<String>()
}

/// One satellite's three lines.
fn set_of(number: &str) -> String {
    let lines: Vec<_> = TLE.lines().collect();
    lines.chunks(3).find(|set| set[1][2..7] == *number).unwrap().join("\n")
}

#[test]
fn positions_are_within_half_a_kilometre_of_skyfields_from_every_form_of_file() {
    let unnamed: Vec<_> = TLE.lines().filter(|line| line.len() == 69).collect();
    let utf_16: Vec<u8> = format!("\u{feff}{TLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let quoted = |set: &serde_json::Map<String, Value>| {
        let fields = set.iter().map(|(key, value)| (key.clone(), value.to_string().replace('"', "").into()));
        format!("{:#}\n", Value::Object(fields.collect()))
    };
    let as_strings: String = serde_json::from_str::<Vec<_>>(JSON).unwrap().iter().map(quoted).collect();
    for (form, bytes) in [
        ("TLE", TLE.into()),
        ("TLE with no names", unnamed.join("\n").into()),
        (
            "TLE from a web page",
            format!("# Stations\n\n{TLE}").replace(' ', "\u{a0}").replace('\n', " \r\n\r\n ").into(),
        ),
        ("TLE in UTF-16", utf_16),
        ("JSON", JSON.into()),
        ("JSON objects of strings", as_strings.into()),
        ("CSV", table().into()),
        (
            "CSV from a spreadsheet",
            format!("\u{feff}Stations\n{};;\n", table().replace(',', ";").replace(";0.", ";0,")).into(),
        ),
    ] {
        let satellites = read::<Vec<u8>>(bytes).unwrap();
        let miss = |known: Known| {
            let fix = satellites.find(&known.number).unwrap().at(known.time).unwrap();
            assert_eq!(fix.sunlit(Ephemeris::at(known.time).sun_km.normalize()), f64::from(known.is_sunlit));
            assert!((fix.spot().wgs84_km() + fix.up * fix.altitude_km).distance(fix.km) < 1e-3);
            fix.km.distance(known.km())
        };
        at_most(0.5, &format!("km from Skyfield, {form}"), known().into_iter().map(miss));
    }
}

#[test]
fn a_bad_set_is_named_by_its_file_and_line() {
    let without_line = |gone: usize| {
        TLE.lines().enumerate().filter(|(at, _)| at + 1 != gone).map(|(_, line)| format!("{line}\n")).collect()
    };
    let cases: [(String, &str); 10] = [
        (TLE.replacen("51.6320", "51.6321", 1), "sets, line 3: TLE parse error: Bad line checksum"),
        (TLE.replacen("98067A   ", "98067A ", 1), "sets, line 2: TLE line 1 must be 69"),
        (without_line(5), "sets, line 5: this second line"),
        (without_line(6), "sets, line 5: this first line"),
        (JSON.replacen("\"BSTAR\"", "\"B\"", 1), "sets, line 2: ISS (ZARYA) lacks its BSTAR"),
        (JSON.replacen("0.0007016", "1.5", 1), "sets, line 2: the eccentricity is 1.5"),
        (JSON[..500].into(), "sets, line 3: this is not valid JSON"),
        (table().replacen("15.48988133", "NaN", 1), "sets, line 2: the mean motion is NaN"),
        (table().replacen("08:40:14.575584", "08:40", 1), "sets, line 2: the EPOCH of ISS"),
        ("No GP data found".into(), "sets holds no orbital elements"),
    ];
    for (text, cause) in cases {
        let message = read(text).unwrap_err().to_string();
        assert!(message.starts_with(cause), "{message}");
    }
}

#[test]
fn a_satellite_is_found_by_number_or_name_and_uses_its_nearest_elements() {
    let sets: Vec<Value> = serde_json::from_str(JSON).unwrap();
    let copy = |number: u64, name: &str, epoch: &str| {
        let mut set = sets[0].clone();
        (set["NORAD_CAT_ID"], set["OBJECT_NAME"], set["EPOCH"]) = (number.into(), name.into(), epoch.into());
        set.to_string()
    };
    let named = [(7, "ISSAC"), (900_001, "ISS DEB"), (25_544, "ISS (ZARYA)"), (8, "STAR-100"), (9, "STAR-10")];
    let text = named.map(|(number, name)| copy(number, name, TIME)).concat() + &copy(9, "", "2020-01-01T00:00:00");
    let satellites = read(text).unwrap();
    for (wanted, number) in [("iss", 25_544), ("ISS D", 900_001), ("900001", 900_001), ("star 10", 9), ("00007", 7)] {
        assert_eq!(satellites.find(wanted).unwrap().number, number, "{wanted}");
    }
    assert!(satellites.find("ISAC").unwrap_err().to_string().contains("did you mean `ISSAC`?"));
    let has_fix = |time: &str| satellites.find("9").unwrap().at(time.parse().unwrap()).is_ok();
    assert_eq!([TIME, "2023-01-01T00:00:00Z", "2020-01-02T00:00:00Z"].map(has_fix), [true, false, true]);
}

#[test]
fn elements_over_14_days_off_get_one_warning_and_cannot_be_tracked_or_ridden() {
    let folder = Folder::new();
    folder.write("iss.tle", set_of("25544"));
    let scene = "--look lambert --view map --size 64x32";
    let [fresh, stale] = ["2026-05-11T08:40Z", "2026-05-11T08:41Z"];
    assert!(
        folder.render(&format!("{scene} --time {fresh} --satellites iss.tle"))
            != folder.render(&format!("{scene} --time {fresh}"))
    );
    let film = format!("timelapse {scene} --satellites iss.tle --from 2026-05-10 --to 2026-05-15 --step 1d -o film");
    for command in [format!("render {scene} --satellites iss.tle --time {stale} -o stale.png"), film.clone()] {
        let output = folder.run(&command);
        assert!(output.status.success());
        assert_eq!(String::from_utf8_lossy(&output.stderr).matches("14 days").count(), 1, "{command}");
    }
    assert!(folder.image("stale.png") == folder.render(&format!("{scene} --time {stale}")));
    for option in ["--track ISS", "--ride ISS"] {
        folder.refuses(&format!("render --satellites iss.tle {option} --time {stale} -o x.png"), "14 days");
        folder.refuses(&format!("{film}2 {option}"), "14 days");
        folder.refuses(&format!("render {option} -o x.png"), "--satellites");
    }
    folder.refuses("sun --satellites iss.tle --ride ISS --from 2026-05-01 --to 2026-06-01 --step 1h", "14 days");
    folder.refuses("render --satellites iss.tle --ride ISS --place Oslo -o x.png", "--ride");
    folder.refuses("render --view sky --place Oslo --heading forward -o x.png", "--ride");
    assert!(!folder.path("x.png").exists() && !folder.path("film2").exists());
}

#[test]
fn sun_adds_the_ridden_satellites_position_and_is_lit_when_it_is() {
    let folder = Folder::new();
    folder.write("sets.json", JSON);
    let miss = |known: Known| {
        let options = format!("--satellites sets.json --ride {} --time {}", known.number, known.time.to_rfc3339());
        let row: Value = folder.ok(&format!("sun {options} --format json")).parse().unwrap();
        let [lat, lon, altitude_km, lux] = ["lat", "lon", "altitude_km", "lux"].map(|name| row[name].as_f64().unwrap());
        assert_eq!(lux > 100_000.0, known.is_sunlit, "{options}");
        known.km().distance(Known { at: LatLon { lat, lon }, altitude_km, ..known }.km())
    };
    at_most(0.5, "km from Skyfield", known().into_iter().map(miss));
    let rows = folder.ok(&format!("sun --satellites sets.json --ride ISS --time {TIME} --format csv"));
    assert!(rows.lines().next().unwrap().ends_with(",lat,lon,altitude_km"));
}

/// The middle and the brightness of what one satellite adds to a black Earth.
fn point_of(studio: &mut Studio, known: &Known, keys: &str) -> (DVec2, f64) {
    let folder = Folder::new();
    folder.write("one.tle", set_of(&known.number));
    let black = studio.keep("black.png", &paint_map(16, |_| DVec3::ZERO));
    let pixels = studio.shown(&format!(
        "time = '{}'; look = 'lambert'; hide = 'atmosphere,stars,sun,moon'; day-map = {black}; size = '400x200'; \
         satellites = '{}'; {keys}",
        known.time.to_rfc3339(),
        folder.path("one.tle").display()
    ));
    (pixels.centroid(|_, color| color.y), pixels.colors().map(|color| color.y).fold(0.0, f64::max))
}

#[test]
fn a_point_is_at_its_true_height_in_each_view_and_dim_in_the_shadow() {
    let mut studio = Studio::new();
    let middle = dvec2(200.0, 100.0);
    let mut misses = Vec::new();
    for known in known().iter().step_by(2) {
        let LatLon { lat, lon } = known.at;
        let (on_map, brightness) = point_of(&mut studio, known, "view = 'map'");
        misses.push(on_map.distance(middle + dvec2(lon, -lat) * 400.0 / 360.0));
        assert_eq!(brightness > 200.0, known.is_sunlit);
        assert!(brightness > 100.0);

        // From far over the equator, a quarter turn to the west, it stands clear of the limb.
        let (on_globe, _) =
            point_of(&mut studio, known, &format!("center = '0,{}'; distance = 5e6; zoom = 0.8", lon - 90.0));
        let radius = 0.8 * 90.0 * (1.0 + known.altitude_km / 6371.0);
        misses.push(on_globe.distance(middle + DVec2::from_angle(-lat.to_radians()) * radius));

        let place = LatLon { lat: lat + 1.0, lon: lon - 1.0 };
        let local = place.earth_from_local().transpose() * (known.km() - place.wgs84_km());
        let heading = format!("{},{}", local.x.atan2(local.y).to_degrees(), local.normalize().z.asin().to_degrees());
        let keys = format!("view = 'sky'; place = '{place}'; heading = '{heading}'; fov = 10");
        misses.push(point_of(&mut studio, known, &keys).0.distance(middle));
    }
    at_most(0.5, "pixels from the formula", misses);
}

#[test]
fn a_tracked_satellite_has_its_footprint_and_its_track_ahead() {
    let mut studio = Studio::new();
    let keys = format!("time = '{TIME}'; look = 'lambert'; view = 'map'; size = '720x360'; satellites = '{STATIONS}'");
    let [plain, tracked] = ["", "track = 'ISS'"].map(|more| studio.shown(&format!("{keys}; {more}")));
    let is_marked = |at: LatLon| {
        let is_near = |pixel: DVec2| pixel.distance(dvec2(at.lon + 180.0, 90.0 - at.lat) * 2.0) < 1.2;
        tracked.mean(is_near).distance(plain.mean(is_near)) > 20.0
    };
    let iss = &known()[1];
    let reach = (6371.0 / (6371.0 + iss.altitude_km)).acos().to_degrees();
    assert_eq!(
        [0.7, 1.0, 1.3].map(|share| is_marked(LatLon { lat: iss.at.lat - share * reach, ..iss.at })),
        [false, true, false]
    );
    let satellites = read(TLE).unwrap();
    for minutes in [10, 40, 80] {
        assert!(is_marked(satellites.find("ISS").unwrap().at(iss.time + TimeDelta::minutes(minutes)).unwrap().spot()));
    }
    // 7.7 km a second, at 2 pixels to a degree.
    let speed = studio.renderer.satellite_speed(&frame(&keys));
    assert!((0.13..0.2).contains(&speed), "{speed}");
}

struct Counted(Memory, AtomicUsize);

impl Source for Counted {
    fn open(&self, name: &Path) -> io::Result<Box<dyn Stream>> {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.open(name)
    }
}

#[test]
fn a_ride_looks_forward_along_its_way_and_reads_its_file_once() {
    let files = Arc::new(Counted(Memory::default(), AtomicUsize::new(0)));
    files.0.insert("sets", TLE.as_bytes());
    let framer = Framer::new(files.clone());
    let scene = Scene::from_toml("satellites = 'sets'\nride = 'ISS'\nview = 'sky'\nheading = 'forward'").unwrap();
    for known in known().iter().filter(|known| known.number == "25544") {
        let [now, soon]: [Frame; 2] =
            [0, 20].map(|seconds| framer.frame(&scene.starting_at(known.time + TimeDelta::seconds(seconds))).unwrap());
        at_most(0.5, "km from Skyfield", [now.eye_km().distance(known.km())]);
        let way = now.camera.project_direction(soon.eye_km() - now.eye_km()).unwrap();
        at_most(2.0, "pixels from straight ahead", [way.x - 960.0]);
    }
    assert_eq!(files.1.load(Ordering::Relaxed), 1);
}

#[test]
fn each_frame_of_a_ride_is_the_file_that_render_writes_and_opens_again() {
    let folder = Folder::new();
    folder.write("sets.tle", TLE);
    let scene = "--satellites sets.tle --ride ISS --track CSS --look lambert --size 64x36 --show clock";
    let film = format!("timelapse {scene} --from {TIME} --to 2026-04-27T17:33:29Z --step 10m -o film");
    folder.ok(&film);
    folder.ok(&format!("{film} --resume"));
    folder.ok(&format!("render {scene} --time 2026-04-27T17:13:29Z -o still.png"));
    let bytes = |name| std::fs::read(folder.path(name)).unwrap();
    assert!(bytes("still.png") == bytes("film/frame_000001.png"));
    let moved_on = folder.render("--scene film/frame_000000.png --time 2026-04-27T17:13:29Z");
    assert!(moved_on == folder.image("still.png"));
    assert!(Pixels::of(&moved_on).mean(|_| true) != Pixels::of(&folder.image("film/frame_000000.png")).mean(|_| true));
}
