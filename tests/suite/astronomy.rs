//! The Sun, the Moon and the light against outside tables. With `--nocapture`, each test prints its worst errors.

use std::collections::HashMap;

use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};
use daylit::world::*;
use glam::DVec3;

use crate::support::at_most;

type Row = HashMap<String, String>;

pub fn table(name: &str) -> Vec<Row> {
    let path = format!("{}/tests/data/astronomy/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

pub fn point(row: &Row, prefix: &str) -> LatLon {
    LatLon::new(number(row, &format!("{prefix}lat")), number(row, &format!("{prefix}lon"))).unwrap()
}

pub fn utc(text: &str) -> DateTime<Utc> {
    text.parse::<TimeSpec>().unwrap().resolve_end(DateTime::UNIX_EPOCH, Zone::UTC).unwrap()
}

fn degrees_apart(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

#[test]
fn sun_and_moon_match_de421() {
    let rows = table("sun_moon");
    let errors =
        |error: fn(&Row, Ephemeris) -> f64| rows.iter().map(move |row| error(row, Ephemeris::at(utc(&row["time"]))));
    at_most(0.0002, "sub-solar point, °", errors(|row, sky| degrees_apart(sky.sun_km, point(row, "subsolar_").unit())));
    at_most(
        0.0005,
        "sub-lunar point, °",
        errors(|row, sky| degrees_apart(sky.moon_km, point(row, "sublunar_").unit())),
    );
    at_most(2e-7, "Sun's distance, au", errors(|row, sky| sky.sun_km.length() / AU_KM - number(row, "distance_au")));
    at_most(3.0, "Moon's distance, km", errors(|row, sky| sky.moon_km.length() - number(row, "moon_km")));
    let from_the_ground = errors(|row, sky| {
        let sun = Observer::new(point(row, "")).sees(sky.sun_km);
        let expected = LatLon { lat: number(row, "elevation"), lon: number(row, "azimuth") };
        degrees_apart(LatLon { lat: sun.elevation(), lon: sun.azimuth() }.unit(), expected.unit())
    });
    at_most(0.0003, "Sun from the ground, °", from_the_ground);
}

#[test]
fn interpolation_matches_the_full_theory() {
    let errors = Series::by_count(utc("1900-01-02"), utc("2099-12-30"), 997).unwrap().iter().map(|time| {
        let tt = (dynamical_time(time).and_utc() - utc("2000-01-01 12:00")).as_seconds_f64() / 86_400.0;
        let sky = Ephemeris::at(time);
        let emitted = tt - sky.sun_km.length() / 299_792.458 / 86_400.0;
        let full = -DVec3::from(sofars::eph::epv00(sofars::consts::DJ00, emitted).unwrap().0[0]);
        3600.0 * degrees_apart(sky.sun_km, sky.earth_from_stars * full)
    });
    at_most(0.01, "interpolated Sun, ″", errors);
}

#[test]
fn a_series_gives_what_single_instants_do() {
    let mut ephemerides = Ephemerides::default();
    for hours in [0, 1, 13, -40, 96, 97, 100_000, 0] {
        let time = utc("2024-06-21") + TimeDelta::hours(hours);
        assert_eq!(ephemerides.at(time), Ephemeris::at(time));
    }
}

#[test]
fn the_earth_never_jumps_by_more_than_a_leap_second() {
    const SECOND_OF_TURN: f64 = 360.0 / 86_164.0;
    let mut ephemerides = Ephemerides::default();
    // Leap seconds, changes of fit and both ends of the table all fall at midnight.
    let midnights = Series::by_step(utc("1958-01-01"), utc("2031-01-01"), Span::from_days(1), Zone::UTC).unwrap();
    let jumps = midnights.iter().map(|time| {
        let [before, after] = [time - TimeDelta::microseconds(1), time].map(|time| ephemerides.at(time).sun_km);
        degrees_apart(before, after) / SECOND_OF_TURN
    });
    at_most(1.001, "step, s", jumps);
    let leap =
        ["2016-12-31T23:59:59Z", "2016-12-31T23:59:60Z", "2017-01-01T00:00:00Z"].map(|time| dynamical_time(utc(time)));
    assert_eq!([leap[1] - leap[0], leap[2] - leap[1]], [TimeDelta::seconds(1); 2]);
    assert_eq!(leap[2].to_string(), "2017-01-01 00:01:09.184");
}

#[test]
fn the_ends_of_the_range_are_ordinary_january_days() {
    for time in [utc("1900-01-01") - TimeDelta::days(1), utc("1900-01-01"), utc("2100-01-01") + TimeDelta::days(1)] {
        let sun = Ephemeris::at(time).sun_km;
        assert!((LatLon::from_unit(sun).lat + 23.0).abs() < 0.2 && (sun.length() / AU_KM - 0.9833).abs() < 3e-4);
    }
}

#[test]
fn solstices_light_the_right_pole_and_the_axis_leans_toward_y() {
    for (time, expected) in [("2024-06-21T12:00Z", "23.44°N 0.48°E"), ("2024-12-21T12:00Z", "23.44°S 0.43°W")] {
        let sky = Ephemeris::at(utc(time));
        assert_eq!(format!("{:#.2}", LatLon::from_unit(sky.sun_km)), expected);
        assert!((sky.world_from_earth * DVec3::Z).abs_diff_eq(DVec3::new(0.0, 0.3978, 0.9175), 1e-4));
        assert!((sky.world_from_earth * sky.sun_km.normalize()).z.abs() < 1e-5);
    }
}

#[test]
fn the_sun_crosses_the_equator_smoothly() {
    let seconds = Series::by_count(utc("2026-03-20T14:44Z"), utc("2026-03-20T14:48Z"), 240).unwrap();
    let suns: Vec<DVec3> = seconds.iter().map(|time| Ephemeris::at(time).sun_km).collect();
    assert!(suns[0].z < 0.0 && suns[239].z > 0.0);
    at_most(0.0042, "a second's motion, °", suns.array_windows().map(|[a, b]| degrees_apart(*a, *b)));
}

#[test]
fn the_moons_shadow_falls_where_de421_puts_it() {
    let misses = table("eclipse_shadow").into_iter().map(|row| {
        let center = Ephemeris::at(utc(&row["time"])).shadow_center().unwrap();
        center.wgs84_km().distance(point(&row, "").wgs84_km())
    });
    at_most(3.0, "shadow's centre, km", misses);
    for ordinary_new_moon_or_lunar_eclipse in ["2024-06-06T12:38Z", "2018-07-27T20:22Z"] {
        assert_eq!(Ephemeris::at(utc(ordinary_new_moon_or_lunar_eclipse)).shadow_center(), None);
    }
}

#[test]
fn sunlight_matches_spectrl2() {
    let rows = table("sunlight");
    let beams = || rows.iter().map(|row| (row, Beam::new(number(row, "elevation"), 1.0)));
    at_most(
        0.015,
        "xy",
        beams().map(|(row, beam)| (beam.xy[0] - number(row, "x")).hypot(beam.xy[1] - number(row, "y"))),
    );
    at_most(0.15, "share of lux", beams().map(|(row, beam)| beam.lux / number(row, "lux") - 1.0));
    at_most(0.05, "share of kelvin", beams().map(|(row, beam)| beam.kelvin / number(row, "kelvin") - 1.0));
    assert_eq!(Beam::new(-0.9, 1.0).lux, 0.0);
}

#[test]
fn refraction_matches_the_almanac_and_has_no_jump() {
    // 34′ on the horizon, and about 1′ at 45°.
    assert!(
        (refraction_deg(-34.0 / 60.0) * 60.0 - 34.0).abs() < 0.5 && (refraction_deg(45.0) * 60.0 - 1.0).abs() < 0.05
    );
    let apparent: Vec<f64> =
        (-9000..=9000).map(|step| f64::from(step) / 100.0).map(|h| h + refraction_deg(h)).collect();
    assert!(apparent.array_windows().all(|[a, b]| (0.008..0.012).contains(&(b - a))));
}

#[test]
fn rising_setting_and_twilight_match_de421() {
    let mut errors = Vec::new();
    for row in table("almanac") {
        let day = Almanac::new(point(&row, ""), row["tz"].parse().unwrap()).day(row["date"].parse().unwrap());
        for event in [DayEvent::Sunrise, DayEvent::Sunset, DayEvent::CivilDawn, DayEvent::CivilDusk] {
            let expected: Vec<_> = row[event.name()].split_whitespace().map(utc).collect();
            assert_eq!(day.times(event).count(), expected.len(), "{event:?} in {row:?}");
            errors.extend(day.times(event).zip(expected).map(|(ours, theirs)| (ours - theirs).as_seconds_f64()));
        }
    }
    at_most(2.0, "rise, set and civil twilight, s", errors);
}

fn day(place: &str, date: &str) -> Day {
    let place: Place = place.parse().unwrap();
    Almanac::new(place.at, place.zone()).day(date.parse().unwrap())
}

#[test]
fn awkward_days() {
    let equinox = day("0,0", "2026-03-20");
    assert!(equinox.times(DayEvent::Sunrise).eq([utc("2026-03-20T06:04:11Z")]));
    assert!(equinox.times(DayEvent::Sunset).eq([utc("2026-03-20T18:10:41Z")]));
    assert_eq!(equinox.daylight_s, 12 * 3600 + 6 * 60 + 30);

    let apia = day("Apia", "2017-10-15");
    for (event, expected) in [(DayEvent::Sunrise, "07:01"), (DayEvent::Sunset, "19:25")] {
        let error = apia.times(event).next().unwrap() - utc(&format!("2017-10-15T{expected}+14:00"));
        assert!(error.num_seconds().abs() < 60, "{event:?} {error}");
    }

    for (place, date, sun, hours) in [
        ("66.017N 29.136E", "2015-06-16", SunState::UpAllDay, 24),
        ("Longyearbyen", "2024-12-21", SunState::DownAllDay, 0),
        ("90,0", "2024-06-21", SunState::UpAllDay, 24),
        ("-90,0", "2024-06-21", SunState::DownAllDay, 0),
    ] {
        let day = day(place, date);
        assert_eq!((day.sun, day.daylight_s), (sun, hours * 3600), "{place}");
    }
}

/// Over a year, the events must be just those that watching the sky every two minutes would see.
#[test]
fn no_event_is_missed_near_the_poles() {
    for (lat, lon) in [(65.8, 10.0), (72.0, -170.0), (89.9, 40.0), (-90.0, 0.0)] {
        let at = LatLon::new(lat, lon).unwrap();
        let (observer, mut ephemerides, mut almanac) =
            (Observer::new(at), Ephemerides::default(), Almanac::new(at, Zone::UTC));
        let mut are_up = |time| {
            let sky = ephemerides.at(time);
            let moon_radius = (MOON_RADIUS_KM / sky.moon_km.length()).to_degrees();
            [
                observer.sees(sky.sun_km).elevation() > -0.8333,
                observer.sees(sky.moon_km).elevation() + moon_radius > -34.0 / 60.0,
            ]
        };
        let start = utc("2024-01-01");
        let mut events = start.date_naive().iter_days().take(366).flat_map(|date| almanac.day(date).events).peekable();
        let mut up = are_up(start);
        for time in Series::by_step(start, utc("2025-01-01"), Span::from_seconds(120), Zone::UTC).unwrap().iter() {
            while let Some((event, _)) = events.next_if(|(_, at)| *at <= time) {
                match event {
                    DayEvent::Sunrise | DayEvent::Sunset => up[0] = event == DayEvent::Sunrise,
                    DayEvent::Moonrise | DayEvent::Moonset => up[1] = event == DayEvent::Moonrise,
                    _ => {}
                }
            }
            let near = [0, -2, 2].into_iter().any(|seconds| are_up(time + TimeDelta::seconds(seconds)) == up);
            assert!(near, "{at} at {time}");
        }
    }
}

fn eclipse_on(date: &str) -> (DateTime<Utc>, Eclipse) {
    let mut found = events(utc(date), utc(date) + TimeDelta::days(1));
    found.find_map(|event| Some((event.time, event.eclipse()?))).unwrap()
}

/// The expected figures are Fred Espenak and Jean Meeus's (NASA GSFC).
#[test]
fn eclipses_match_nasa() {
    use EclipseType::*;
    for (greatest_td, kind, gamma, magnitude) in [
        ("2000-02-05T12:50:27", Partial, -1.2233, 0.5795),
        ("2001-12-14T20:53:01", Annular, 0.4089, 0.9681),
        ("2013-11-03T12:47:36", Hybrid, 0.3272, 1.0159),
        ("2014-04-29T06:04:33", Annular, -1.0, 0.9868),
        ("2024-04-08T18:18:29", Total, 0.3431, 1.0566),
    ] {
        let (time, eclipse) = eclipse_on(&greatest_td[..10]);
        let late = dynamical_time(time) - greatest_td.parse::<NaiveDateTime>().unwrap();
        assert!(late.num_seconds().abs() < 40 && eclipse.kind == kind, "{greatest_td}: {late} {eclipse:?}");
        assert!((eclipse.gamma - gamma).abs() < 0.002 && (eclipse.magnitude - magnitude).abs() < 0.002, "{eclipse:?}");
    }
    for (greatest, kind, magnitude) in [
        ("2000-01-21T04:44Z", Total, 1.330),
        ("2001-07-05T14:55Z", Partial, 0.499),
        ("2001-12-30T10:29Z", Penumbral, 0.919),
    ] {
        let (time, eclipse) = eclipse_on(&greatest[..10]);
        assert!((time - utc(greatest)).num_seconds().abs() < 120, "{greatest}: {time}");
        assert!(eclipse.kind == kind && (eclipse.magnitude - magnitude).abs() < 0.003, "{eclipse:?}");
    }
    assert!(degrees_apart(eclipse_on("2001-06-21").1.at.unit(), LatLon { lat: -11.3, lon: 2.7 }.unit()) < 0.2);
}

#[test]
fn forty_one_years_hold_every_event_in_order() {
    let all: Vec<Event> = events(utc("2000-01-01"), utc("2041-01-01")).collect();
    assert!(all.is_sorted_by_key(|event| event.time));
    let count = |name| all.iter().filter(|event| event.name() == name).count();
    assert_eq!(["solar_eclipse", "lunar_eclipse", "equinox", "solstice"].map(count), [92, 95, 82, 82]);
    // From the US Naval Observatory.
    for (name, expected) in
        [("equinox", "2000-03-20T07:35Z"), ("solstice", "2000-06-21T01:48Z"), ("solstice", "2040-12-21T06:33Z")]
    {
        assert!(all.iter().any(|event| event.name() == name && (event.time - utc(expected)).num_seconds().abs() < 120));
    }
    for event in all.iter().filter(|event| event.name().ends_with("moon")).step_by(25) {
        let lit = if event.kind == EventKind::FullMoon { 1.0 } else { 0.0 };
        assert!((Ephemeris::at(event.time).moon_lit() - lit).abs() < 0.003);
    }
}

#[test]
fn the_next_event_steps_both_ways_and_stops_at_the_ends() {
    let equinox = next_event(utc("2024-03-01"), true).unwrap();
    let lunar = next_event(equinox.time, true).unwrap();
    let solar = next_event(lunar.time, true).unwrap();
    assert_eq!(
        [equinox, lunar, solar].map(|event| event.to_string()),
        ["March equinox", "Penumbral lunar eclipse", "Total solar eclipse"]
    );
    assert_eq!(next_event(solar.time, false), Some(lunar));
    assert_eq!((equinox.facing(), format!("{:#.0}", solar.facing().unwrap())), (None, "25°N 104°W".into()));
    assert_eq!([next_event(utc("2099-12-30"), true), next_event(utc("1900-01-02"), false)], [None, None]);
}

#[test]
fn planets_match_de421() {
    let errors = table("planets").into_iter().map(|row| {
        let planet = Planet::ALL.into_iter().find(|planet| planet.name().to_lowercase() == row["planet"]).unwrap();
        let sight = Ephemeris::at(utc(&row["time"])).planet(planet);
        let seen = Observer::new(point(&row, "")).sees(sight.km);
        let expected = LatLon { lat: number(&row, "elevation"), lon: number(&row, "azimuth") };
        let apart = degrees_apart(LatLon { lat: seen.elevation(), lon: seen.azimuth() }.unit(), expected.unit());
        (apart, sight.magnitude - number(&row, "magnitude"))
    });
    let (places, magnitudes): (Vec<_>, Vec<_>) = errors.unzip();
    at_most(0.03, "planet's place, °", places);
    at_most(0.1, "planet's magnitude", magnitudes);
}

/// Examples 53.a and 53.b of Meeus's Astronomical Algorithms, for 1992 April 12 at 0 h of dynamical time.
#[test]
fn the_moon_is_turned_as_meeus_has_it() {
    let sky = Ephemeris::at(utc("1992-04-11T23:59:02Z"));
    let under = |body_km: DVec3| LatLon::from_unit(sky.earth_from_moon().transpose() * (body_km - sky.moon_km));
    let (earth, sun) = (under(DVec3::ZERO), under(sky.sun_km));
    let pole = LatLon::from_unit(sky.moon_km).earth_from_local().transpose() * sky.earth_from_moon().z_axis;
    let position_angle = pole.x.atan2(pole.y).to_degrees();
    let errors = [earth.lon + 1.23, earth.lat - 4.20, position_angle - 15.08, sun.lon - 67.89, sun.lat - 1.46];
    at_most(0.03, "libration, °", errors);
}

#[test]
fn the_moon_rocks_within_its_known_limits_in_every_year() {
    let librations = Series::by_count(utc("1900-01-02"), utc("2099-12-30"), 1999).unwrap().iter().map(|time| {
        let sky = Ephemeris::at(time);
        let LatLon { lat, lon } = LatLon::from_unit(sky.earth_from_moon().transpose() * -sky.moon_km);
        glam::dvec2(lon, lat).abs()
    });
    let most = librations.reduce(glam::DVec2::max).unwrap();
    assert!((7.7..8.2).contains(&most.x) && (6.7..6.9).contains(&most.y), "{most}");
}

#[test]
fn the_lines_of_an_eclipse_divide_those_who_see_it_from_those_who_do_not() {
    // Total, annular, hybrid, and annular over the pole.
    for date in ["2027-08-01", "2023-10-13", "2023-04-19", "2021-06-09"] {
        let event = next_event(utc(date), true).unwrap();
        let EclipsePath { center, limits } = event.path().unwrap();
        assert_eq!((center.len(), limits.len()), (1, 2), "{date}");
        let is_central = |at: DVec3| event.seen_by(&Observer::new(LatLon::from_unit(at))).unwrap().central.is_some();
        for (limit, step) in limits.iter().flat_map(|limit| [10, 70, 90, 110, 170].map(|step| (limit, step))) {
            let across = limit[step - 1].unit().cross(limit[step + 1].unit()).normalize() * 0.5 / EARTH_RADIUS_KM;
            let on_limit = limit[step].unit();
            let [a, b] = [1.0, -1.0].map(|side| is_central(on_limit + side * across));
            // Where a hybrid changes its type, the path is narrower than these two points are apart.
            let is_narrow = || {
                let [begin, end] = event.seen_by(&Observer::new(center[0][step])).unwrap().central.unwrap();
                (end - begin).num_seconds() <= 2
            };
            assert!(a != b || (!a && is_narrow()), "{date} {step}");
        }
        assert!(center[0].iter().step_by(30).all(|at| is_central(at.unit())), "{date}");

        let sky = Ephemeris::at(event.time);
        let middle = sky.shadow_center().unwrap().unit();
        for edge in sky.shadow_outline(Shadow::Penumbra).concat() {
            let [inside, outside] = [5.0, -5.0].map(|km| {
                let at = edge.unit() + (middle - edge.unit()).reject_from(sky.sun_km).normalize() * km / 6371.0;
                sky.sun_km.normalize().dot(at) > 0.1 && Observer::new(LatLon::from_unit(at)).obscuration(&sky) > 0.0
            });
            assert!(!outside && (inside || sky.sun_km.normalize().dot(edge.unit()) < 0.2), "{date} {edge}");
        }
    }
    assert!(Ephemeris::at(utc("2025-03-14T06:59Z")).shadow_outline(Shadow::Penumbra).is_empty(), "a lunar eclipse");
}
