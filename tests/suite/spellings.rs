//! Times, durations, zones and places as people write them.

use std::{fmt::Debug, str::FromStr};

use chrono::{DateTime, FixedOffset};
use daylit::{Error, Result, world::*};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::astronomy::utc;

fn berlin() -> Zone {
    "Europe/Berlin".parse().unwrap()
}

fn in_berlin(text: &str) -> Result<DateTime<chrono::Utc>> {
    text.parse::<TimeSpec>()?.resolve("2024-06-21T07:00:00Z".parse().unwrap(), berlin())
}

#[track_caller]
fn refused<T: Debug>(result: Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn every_spelling_of_one_instant() {
    for text in [
        "2024-06-21T10:00:00Z",
        "2024-06-21t10:00z",
        "2024-06-21T19:00+09:00",
        "2024-06-21 05:00:00.000 -0500",
        "2024-06-21 10:00 UTC",
        "2024-06-21 12:00",
        " 2024-06-21  12:00:00 ",
        "2024/6/21 12:00",
        "2024-06-21T12:00",
        "now+3h",
        "NOW + 180m",
        "@1718964000",
        "20240621.100000",
    ] {
        assert_eq!(in_berlin(text).unwrap().to_rfc3339(), "2024-06-21T10:00:00+00:00", "{text}");
    }
    assert_eq!(in_berlin("2024-06-21").unwrap(), utc("2024-06-20T22:00Z"));
    assert_eq!(in_berlin("@-0.25").unwrap().to_rfc3339(), "1969-12-31T23:59:59.750+00:00");
    assert_eq!(["now", "now-90m"].map(|text| text.parse::<TimeSpec>().unwrap().to_string()), ["now", "now-1h30m"]);
}

#[test]
fn a_date_whose_midnight_is_skipped_starts_at_one() {
    let start =
        "2018-11-04".parse::<TimeSpec>().unwrap().resolve(DateTime::UNIX_EPOCH, "America/Sao_Paulo".parse().unwrap());
    assert_eq!(start.unwrap(), utc("2018-11-04T01:00-02:00"));
}

#[test]
fn impossible_and_ambiguous_times_say_so() {
    for (text, cause) in [
        ("2023-02-29", "does not exist"),
        ("2024-13-01", "does not exist"),
        ("20230229.120000", "does not exist"),
        ("2024-06-21 24:00", "does not exist"),
        ("2024-06-21 12:00:60", "leap second"),
        ("03/04/2024", "ambiguous"),
        ("24-06-21", "ambiguous"),
        ("2024-03-31 02:30", "skips"),
        ("2024-10-27 02:30", "2024-10-27T02:30:00+02:00 or 2024-10-27T02:30:00+01:00"),
        ("1899-12-31T23:59:59Z", "1900 to 2099"),
        ("2100-01-01T00:00Z", "1900 to 2099"),
        ("now+200y", "1900 to 2099"),
        ("@1718964000000", "1900 to 2099"),
        ("", "cannot read"),
        ("noon", "cannot read"),
        ("2024-06-21 12:00 CEST", "cannot read"),
        ("2024-06-21 12:00.5", "cannot read"),
        ("now+3", "duration"),
    ] {
        refused(in_berlin(text), cause);
    }
    refused("2024-06-21T12:00:60Z".parse::<TimeSpec>(), "leap second");
    refused(
        "2011-12-30".parse::<TimeSpec>().unwrap().resolve(DateTime::UNIX_EPOCH, "Pacific/Apia".parse().unwrap()),
        "skipped",
    );
}

#[test]
fn durations() {
    for (text, seconds) in [
        ("90s", 90.0),
        ("1h30m", 5400.0),
        ("1.5h", 5400.0),
        ("-10 min", -600.0),
        ("0.5d", 43_200.0),
        ("2w", 1_209_600.0),
        ("250ms", 0.25),
        ("1y", 31_557_600.0),
    ] {
        assert_eq!(text.parse::<Span>().unwrap().seconds(), seconds, "{text}");
    }
    for bad in ["", "10", "h", "1M", "1.5mo", "1h-5m", "1e3s", "nans", "1..2s", "300y", "99999999999999999999d"] {
        refused(bad.parse::<Span>(), "duration");
    }
}

#[test]
fn calendar_steps_keep_the_local_time_of_day() {
    let add =
        |span: &str, time: &str, times| span.parse::<Span>().unwrap().add_to(in_berlin(time).unwrap(), times, berlin());
    assert_eq!((add("1d", "2022-10-29 12:00", 1).unwrap() - in_berlin("2022-10-29 12:00").unwrap()).num_hours(), 25);
    for (span, from, times, to) in [
        ("24h", "2022-10-29 12:00", 1, "2022-10-30 11:00"),
        ("1mo", "2023-01-31 09:00", 1, "2023-02-28 09:00"),
        ("1mo", "2023-01-31 09:00", 2, "2023-03-31 09:00"),
        ("1y", "2024-02-29", -1, "2023-02-28"),
        ("1d", "2024-03-30 02:30", 1, "2024-03-31 03:30"),
        ("1d", "2024-03-30 02:30", 2, "2024-04-01 02:30"),
    ] {
        assert_eq!(add(span, from, times).unwrap(), in_berlin(to).unwrap(), "{from} + {times} × {span}");
    }
    for times in [100, i64::MAX, i64::MIN] {
        refused(add("1y1d1s", "2024-01-01", times), "1900 to 2099");
    }
}

#[test]
fn ranges_include_their_start_and_exclude_their_end() {
    let len = |to, step: &str| {
        Series::by_step(utc("2024-01-31"), utc(to), step.parse().unwrap(), Zone::UTC).map(|series| series.len())
    };
    assert_eq!(
        [len("2024-02-01", "10m"), len("2024-02-01", "7h"), len("2024-03-31", "1mo"), len("2024-02-01", "1y")]
            .map(Result::unwrap),
        [144, 4, 2, 1]
    );
    refused(len("2024-01-31", "1h"), "empty");
    refused(len("2024-02-01", "0s"), "more than zero");
    refused(len("2024-02-01", "-1h"), "more than zero");
    let thirds = Series::by_count(utc("2024-01-01"), utc("2024-01-02"), 3).unwrap();
    assert_eq!([thirds.get(2), thirds.get(3)], [Some(utc("2024-01-01 16:00")), None]);
}

#[test]
fn zones() {
    for (text, name) in [
        ("europe/berlin", "Europe/Berlin"),
        ("America/New York", "America/New_York"),
        ("utc", "UTC"),
        ("+9", "+09:00"),
        ("UTC-0330", "-03:30"),
        ("UTC+3", "+03:00"),
        ("+9 JST", "+09:00 JST"),
    ] {
        assert_eq!(text.parse::<Zone>().unwrap().to_string(), name);
    }
    for (text, remedy) in [
        ("Europe/Berln", "`Europe/Berlin`"),
        ("Tokyo", "`Asia/Tokyo`"),
        ("+25:00", "IANA"),
        ("+09:60", "IANA"),
        ("EST-5", "time zone"),
        ("", "IANA"),
    ] {
        refused(text.parse::<Zone>(), remedy);
    }
    for (point, name) in [
        ("48.2,16.4", "Europe/Vienna"),
        ("-13.83,-171.76", "Pacific/Apia"),
        ("-30,-120", "Etc/GMT+8"),
        ("0,180", "Etc/GMT-12"),
    ] {
        assert_eq!(point.parse::<Place>().unwrap().zone().to_string(), name);
    }
}

/// The offsets and abbreviations are what `date` prints with each value in `TZ`.
#[test]
fn values_of_tz_mean_what_posix_says_and_survive_as_text() {
    for (value, january, july) in [
        ("UTC+3", "-03:00 -03:00", "-03:00 -03:00"),
        ("GMT-2", "+02:00 +02:00", "+02:00 +02:00"),
        ("<+0330>-3:30", "+03:30 +03:30", "+03:30 +03:30"),
        ("JST-9", "+09:00 JST", "+09:00 JST"),
        ("NST3:30", "-03:30 NST", "-03:30 NST"),
        ("", "+00:00 UTC", "+00:00 UTC"),
        ("EST5EDT", "-05:00 EST", "-04:00 EDT"),
        ("MET-1METDST", "+01:00 MET", "+02:00 METDST"),
        ("CET-1CEST,M3.5.0,M10.5.0/3", "+01:00 CET", "+02:00 CEST"),
        ("NZST-12NZDT,M9.5.0,M4.1.0/3", "+13:00 NZDT", "+12:00 NZST"),
        (":Asia/Tokyo", "+09:00 JST", "+09:00 JST"),
        (":/usr/share/zoneinfo/posix/Europe/Paris", "+01:00 CET", "+02:00 CEST"),
    ] {
        let zone = Zone::from_tz(value).unwrap();
        let shown = |time| format!("{} {}", zone.local(time).offset(), zone.abbreviation(time));
        assert_eq!([shown(utc("2024-01-15")), shown(utc("2024-07-15"))], [january, july], "{value}");
        assert_eq!(zone.to_string().parse::<Zone>().unwrap(), zone);
    }
    for value in ["Europe/Berln", "UTC+25", "UTC+0300", "CET-1CEST,M13.5.0,M10.5.0", "foo"] {
        refused(Zone::from_tz(value), "unknown time zone");
    }
}

#[test]
fn every_zone_of_the_data_is_known() {
    let finder = tzf_rs::EmbeddedFinder::new();
    for name in finder.timezonenames().into_iter().chain(include_str!("../../assets/zones.txt").lines()) {
        assert_eq!(name.parse::<Zone>().unwrap().to_string(), name);
    }
}

#[test]
fn every_spelling_of_one_position() {
    for text in [
        "-33.9,151.21",
        " -33.9 , +151.21 ",
        "-33.9 151.21",
        "−33.9;151.21",
        "(-33.9, 151.21)",
        "33.9S 151.21E",
        "33.9° s, 151.21° e",
        "S33.9 E151.21",
        "33.9S151.21E",
        "151.21E 33.9S",
        "33°54′S 151°12′36″E",
        "33°54'00\"S, 151°12'36\"E",
        "33 54 S 151 12.6 E",
        "-33:54,151:12:36",
        "-33d54m0s 151d12m36s",
        "-33.9,-208.79",
    ] {
        let at = text.parse::<Place>().unwrap().at;
        assert!((at.lat + 33.9).abs() < 1e-12 && (at.lon - 151.21).abs() < 1e-12, "{text}: {at}");
    }
    for (text, cause) in [
        ("139.69,35.68", "swapped"),
        ("0,361", "longitude"),
        ("nan,0", "latitude"),
        ("0,1e999", "longitude"),
        ("35°61′N,0", "latitude"),
        ("35N,10N", "longitude"),
        ("35,68 139,69", "decimal points"),
        ("35 41 39 41", "LAT,LON"),
        ("-33.9S 151.2E", "LAT,LON"),
        ("35", "LAT,LON"),
        ("", "LAT,LON"),
    ] {
        refused(text.parse::<Place>(), cause);
    }
}

#[test]
fn cities_by_any_common_name() {
    for (text, name, zone) in [
        ("Tokyo", "Tokyo, JP", "Asia/Tokyo"),
        ("東京", "Tokyo, JP", "Asia/Tokyo"),
        ("sao paulo", "São Paulo, BR", "America/Sao_Paulo"),
        ("Sa\u{303}o Paulo", "São Paulo, BR", "America/Sao_Paulo"),
        ("Paris", "Paris, FR", "Europe/Paris"),
        ("Paris France", "Paris, FR", "Europe/Paris"),
        ("Paris, US", "Paris, TX, US", "America/Chicago"),
        ("portland, maine", "Portland, ME, US", "America/New_York"),
        ("Cologne", "Köln, DE", "Europe/Berlin"),
        ("МОСКВА", "Moscow, RU", "Europe/Moscow"),
        ("Tromso", "Tromsø, NO", "Europe/Oslo"),
        ("London, UK", "London, GB", "Europe/London"),
    ] {
        let place: Place = text.parse().unwrap();
        assert_eq!((place.name(), place.zone().to_string().as_str()), (Some(name), zone));
    }
    refused("Tokyoo".parse::<Place>(), "`Tokyo, JP`");
    refused("Paris, JP".parse::<Place>(), "`Paris, FR`");
    refused("Qqqqqqq".parse::<Place>(), "unknown city `Qqqqqqq`");
    let found = search_cities("san fr", 3);
    assert_eq!((found.len(), found[0].name()), (3, Some("San Francisco, CA, US")));
    assert_eq!(search_cities(" ", 3), []);
}

#[test]
fn a_saved_city_keeps_its_point_and_zone() {
    assert_eq!(cities().count(), include_str!("../../assets/cities.tsv").lines().count());
    assert!(cities().is_sorted_by(|a, b| a.population >= b.population));
    for (index, city) in cities().enumerate() {
        let saved: Place = Place::from(city).to_string().parse().unwrap();
        assert_eq!(saved, city.into());
        assert!(index % 500 > 0 || saved.zone() == city.zone(), "{city:?}");
    }
}

/// Whatever parses must print as something that parses to the same.
fn survives<T: FromStr<Err = Error> + ToString + PartialEq + Debug>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse::<T>().unwrap(), value, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn instants_print_and_parse_back(nanos in -2_208_988_800_000_000_000_i64..4_102_444_800_000_000_000, offset in -50_400..50_400) {
        let time = DateTime::from_timestamp_nanos(nanos);
        let text = TimeSpec::from(time.with_timezone(&FixedOffset::east_opt(offset).unwrap())).to_string();
        prop_assert_eq!(in_berlin(&text).unwrap(), time);
        prop_assert_eq!(DateTime::parse_from_rfc3339(&text).unwrap(), time);
    }

    #[test]
    fn positions_print_and_parse_back(lat in -90.0..=90.0, lon in -360.0..=360.0) {
        let at = LatLon::new(lat, lon).unwrap();
        prop_assert_eq!(at.to_string().parse::<Place>().unwrap().at, at);
        prop_assert!(LatLon::from_unit(at.unit()).unit().distance(at.unit()) < 1e-12);
    }

    #[test]
    fn near_misses_never_panic(
        span in r"-?([0-9]{1,4}(\.[0-9]{1,9})?(ms|s|m|h|d|w|mo|y)){1,3}",
        time in r"(19|20)[0-9]{2}[-/]1?[0-9][-/][0-3]?[0-9]([T ][0-2][0-9]:[0-6][0-9](:[0-6]0(\.[0-9]{1,12})?)?(Z|[-+][01][0-9](:?30)?)?)?",
        position in r"[-0-9NSEW°′″., ]{0,14}",
    ) {
        survives::<Span>(&span);
        survives::<TimeSpec>(&format!("now+{span}"));
        survives::<TimeSpec>(&time);
        survives::<LatLon>(&position);
    }
}
