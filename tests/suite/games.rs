//! The stylised Suns, the day cycle and the light's colour, against values worked from their formulas.

mod bake;
mod sky_light;

use std::time::Duration;

use chrono::{DateTime, TimeDelta};
use daylit::world::*;
use glam::{DVec3, Vec3, Vec3Swizzles};

use crate::astronomy::utc;

#[track_caller]
fn close(actual: DVec3, expected: [f64; 3], tolerance: f64) {
    assert!(actual.abs_diff_eq(expected.into(), tolerance), "{actual} is not {expected:?}");
}

#[test]
fn the_simple_sun() {
    for (time, forward) in [
        ("2023-06-22 00:00", [0.917477, -0.397789, 0.0]),
        ("2023-06-22 06:00", [0.0, -0.397789, -0.917477]),
        ("2023-12-21 15:30", [-0.558528, 0.397775, 0.727888]),
    ] {
        close(-SunModel::Simple.to_sun(&Ephemeris::at(utc(time)), None).xzy(), forward, 1e-6);
    }
}

#[test]
fn the_region_sun() {
    let usual = Region::default();
    let fixed = Region { fixed: true, ..usual }.with_sun_hour(6.0, utc("2024-06-21"));
    for (region, time, to_sun, spin) in [
        (usual, "@0", [0.911922, 0.0, 0.410365], [0.0, 2.81358, 2.81358]),
        (usual, "@3600.9", [0.0, -0.522814, 0.852447], [0.0, 2.27100, 2.28121]),
        (usual, "@10800", [0.0, 0.942534, -0.334112], [0.0, 4.05764, 4.11258]),
        (fixed, "2030-01-01 01:23", [0.815139, 0.576390, -0.057639], [0.0, 3.55672, 3.55672]),
    ] {
        let sun = region.at(utc(time));
        close(sun.to_sun, to_sun, 1e-6);
        close(sun.angular_velocity * 1e4, spin, 1e-5);
    }
}

#[test]
fn a_sun_hour_holds_at_the_start_and_moves_on() {
    let start = utc("2024-06-21 10:17");
    let region = Region::default().with_sun_hour(12.0, start);
    let noon = region.at(start).to_sun;
    assert!(noon.x.abs() < 1e-8 && noon.z > 0.8);
    assert!(region.at(start + TimeDelta::hours(2)).to_sun.z < 0.0);

    let place = LatLon::new(35.0, 139.0).unwrap();
    let earth_fixed = SunModel::Region(region).to_sun(&Ephemeris::at(start), Some(place));
    close(place.earth_from_local().transpose() * earth_fixed, noon.into(), 1e-12);
}

#[test]
fn the_night_switch_reports_its_first_check_and_then_changes() {
    let mut switch = NightSwitch::default();
    let day = Series::by_count(DateTime::UNIX_EPOCH, utc("@14400"), 1000).unwrap();
    let reports = day.iter().filter_map(|time| switch.check(Sighting { local: Region::default().at(time).to_sun }));
    assert_eq!(reports.collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn the_game_clock_reads_as_worked_out() {
    for (hours, real_ms, time_of_day, shown) in [
        (24, 150_000, 600.0, (6, 0)),
        (24, 162_400, 649.6, (6, 25)),
        (36, 162_400, 974.4, (9, 40)),
        (36, 599_999, 3599.994, (35, 55)),
    ] {
        let zone: Zone = "Asia/Tokyo".parse().unwrap();
        let mut clock = GameClock::new(DayCycle::new(10.0, hours, 5).unwrap(), utc("2024-06-21T00:00+09:00"), zone);
        let tick = clock.tick(Duration::from_millis(real_ms));
        assert!((tick.time_of_day - time_of_day).abs() < 1e-9 && tick.changed == Some(shown), "{tick:?}");
    }
    let cycle = DayCycle::default();
    assert_eq!((cycle.rate(), cycle.clock(utc("2024-06-21 06:25"), Zone::UTC).to_string()), (144.0, "06:25".into()));
}

#[test]
fn the_game_clock_does_not_depend_on_the_frame_rate() {
    let changes = |frame_ms: u64| {
        let mut clock = GameClock::new(DayCycle::default(), DateTime::UNIX_EPOCH, Zone::UTC);
        let ticks: Vec<Tick> = (0..600_000 / frame_ms).map(|_| clock.tick(Duration::from_millis(frame_ms))).collect();
        assert_eq!(ticks.last().unwrap().time, utc("1970-01-02"));
        ticks.iter().filter_map(|tick| tick.changed).collect::<Vec<_>>()
    };
    assert_eq!(changes(8).len(), 24 * 12 + 1);
    assert_eq!(changes(8), changes(100));
    GameClock::new(DayCycle::default(), DateTime::UNIX_EPOCH, "+14".parse().unwrap()).tick(Duration::MAX);
}

#[test]
fn impossible_day_cycles_are_refused() {
    for (length, hours, step) in [
        (0.0, 24, 5),
        (-1.0, 24, 5),
        (f64::NAN, 24, 5),
        (f64::INFINITY, 24, 5),
        (10.0, 0, 5),
        (10.0, 24, 0),
        (10.0, 24, 61),
    ] {
        assert!(DayCycle::new(length, hours, step).is_err());
    }
}

#[test]
fn automatic_light_tints_without_dimming_or_jumping() {
    let at = |elevation| Vec3::from(LightColor::Auto.linear(Some(elevation)));
    let colors: Vec<Vec3> = (-9000..=9000).map(|step| at(f64::from(step) / 100.0)).collect();
    assert!(colors.iter().all(|color| color.max_element() == 1.0 && color.min_element() >= 0.0));
    assert!(colors.array_windows().all(|[a, b]| a.distance(*b) < 0.01));
    assert_eq!((at(90.0), LightColor::Auto.linear(None)), (Vec3::ONE, [1.0; 3]));
    assert!(at(0.0).x == 1.0 && at(0.0).z < at(0.0).y && at(0.0).y < 0.5);
    assert!(at(-6.0).z == 1.0 && at(-6.0).x > 0.5 && at(-6.0).x < 0.9);
}

#[test]
fn named_light_colours() {
    let linear = |text: &str| Vec3::from(text.parse::<LightColor>().unwrap().linear(Some(1.0))).as_dvec3();
    close(linear("#FF8000"), [1.0, 0.21586, 0.0], 1e-5);
    // CIE illuminant A, at xy 0.44757, 0.40745.
    close(linear("2856K"), [1.0, 0.4477, 0.1264], 0.005);
    assert_eq!([linear("1000K").max_element(), linear("40000k").z], [1.0, 1.0]);
    for bad in ["", "#ff80", "#+ff800", "0K", "nanK", "infK", "3200", "red"] {
        assert!(bad.parse::<LightColor>().is_err(), "{bad}");
    }
}
