//! `sun`, `almanac` and `events` beside Skyfield, and the library's costs in a game's frame.

use std::{hint::black_box, process::Command};

use chrono::{DateTime, TimeDelta};
use daylit::world::{Ephemerides, Ephemeris, Place};

use crate::measure::{DAYLIT, median, ms, race};

/// Skyfield's memory grows with the rows, and its rate is at its best near this many.
const SKYFIELD_ROWS: u32 = 10_000;

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let here = "--place 48.2,16.4 --tz UTC";
    let series = |range: &str, format: &str| format!("{DAYLIT} sun {here} {range} --format {format}");
    let jobs = [
        ("a year of minutes, CSV", 527_040.0, series("--from 2024-01-01 --to 2025-01-01 --step 1m", "csv")),
        ("a year of minutes, JSON", 527_040.0, series("--from 2024-01-01 --to 2025-01-01 --step 1m", "json")),
        ("a decade of hours, CSV", 87_672.0, series("--from 2020-01-01 --to 2030-01-01 --step 1h", "csv")),
        ("a century of days, CSV", 36_525.0, series("--from 1950-01-01 --to 2050-01-01 --step 1d", "csv")),
    ];
    let [their_series, their_rises, their_almanac] = skyfield();
    let their_row_us = 1000.0 * their_series / f64::from(SKYFIELD_ROWS);
    println!("Skyfield, the Sun from the ground: {their_row_us:.1} µs a row");
    for (name, rows, command) in jobs {
        let [cost] = race(folder.path(), 3, [&command]);
        let row_us = 1000.0 * cost.ms / rows;
        println!("sun, {name:<24} {cost} {row_us:6.2} µs a row {:5.1}x", their_row_us / row_us);
    }

    let almanac = format!("{DAYLIT} almanac {here} --date 2024-01-01 --days 366 --format json");
    let plot = format!("{DAYLIT} almanac {here} --date 2024-01-01 --plot year.png");
    let events = format!("{DAYLIT} events --from 2000-01-01 --to 2041-01-01 --format json");
    let [almanac, plot, events] = race(folder.path(), 9, [&almanac, &plot, &events]);
    println!("Skyfield, a year: {their_almanac:.0} ms, of which sunrise and sunset {their_rises:.0} ms");
    println!("almanac, a year: {almanac} {:.1}x and {:.1}x", their_almanac / almanac.ms, their_rises / almanac.ms);
    println!("almanac --plot:  {plot}\nevents, 41 years: {events}");
    library();
}

fn skyfield() -> [f64; 3] {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/skyfield_jobs.py");
    let output = Command::new("python3").args([script, &SKYFIELD_ROWS.to_string(), "48.2", "16.4"]).output().unwrap();
    assert!(output.status.success(), "pip install skyfield skyfield-data\n{}", String::from_utf8_lossy(&output.stderr));
    let times: Vec<f64> = String::from_utf8_lossy(&output.stdout).lines().map(|line| line.parse().unwrap()).collect();
    times.try_into().unwrap()
}

fn library() {
    let frames = |count: i64| (0..count).map(|frame| DateTime::UNIX_EPOCH + TimeDelta::milliseconds(2400 * frame));
    let alone = ms(|| frames(1000).for_each(|time| _ = black_box(Ephemeris::at(time))));
    let mut ephemerides = Ephemerides::default();
    let kept = ms(|| frames(1_000_000).for_each(|time| _ = black_box(ephemerides.at(time))));
    println!("Ephemeris::at: {alone:.0} µs; Ephemerides::at in a game's loop: {kept:.0} ns");

    let last = daylit::world::cities().last().unwrap().name;
    for name in ["Tokyo", last, "48.2,16.4"] {
        let cost = median((0..9).map(|_| ms(|| name.parse::<Place>().unwrap().zone())));
        println!("the place and zone of {name}: {cost:.2} ms");
    }
}
