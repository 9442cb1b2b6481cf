//! The clock and the readout, on a card in the top left corner.

use std::sync::Arc;

use chrono::TimeDelta;
use glam::{DVec2, dvec2, uvec2};

use super::{day::Day, ink::Ink, sheet::Sheet};
use crate::{
    media::Image,
    scene::{Frame, Layer},
    world::Observer,
};

const CLOCK: Ink = Ink { halo: 0.0, ..Ink::text([255; 3], 44.0) };
const HEADING: Ink = Ink { size: 19.0, ..CLOCK };
const DETAIL: Ink = Ink { color: [214, 222, 234], size: 15.0, ..CLOCK };
const CARD: [u8; 4] = [10, 14, 24, 176];
/// In units: round the card, inside it, its corners' radius, between lines, and between the clock and the readout.
const MARGIN: f64 = 18.0;
const PADDING: DVec2 = dvec2(18.0, 13.0);
const ROUNDING: f64 = 10.0;
const LEADING: f64 = 4.0;
const BREAK: f64 = 12.0;
/// A card wider than this many pixels is drawn smaller and magnified.
const WIDEST_CARD: f64 = 2048.0;

pub(super) fn draw(sheet: &mut Sheet) {
    let (frame, day) = (sheet.frame, Day::of(sheet.frame));
    let clock = frame.layers.has(Layer::Clock).then(|| clock(frame, &day));
    let readout = frame.layers.has(Layer::Readout).then(|| readout(frame, &day));
    let (mut lines, mut top, mut size) = (Vec::new(), PADDING.y, DVec2::ZERO);
    for block in [clock, readout].into_iter().flatten() {
        for (text, ink) in block {
            let end = dvec2(PADDING.x, top) + sheet.lettering.set(&text, ink.size).size();
            lines.push((text, ink, top));
            (top, size) = (end.y + LEADING, size.max(end + PADDING));
        }
        top += BREAK;
    }

    // The card shrinks to fit a small frame.
    let unit = (sheet.size / (size + 2.0 * MARGIN)).min_element().min(sheet.unit);
    let center = (size / 2.0 + MARGIN) * unit;
    let resolution = unit.min(WIDEST_CARD / size.x);
    sheet.image(center, Arc::new(card(size * resolution, ROUNDING * resolution)), unit / resolution, 1.0);
    sheet.room.take(center, size * unit);
    for (text, ink, top) in lines {
        let text = sheet.lettering.set(&text, ink.size * unit);
        let center = (dvec2(PADDING.x, top) + MARGIN) * unit + text.size() / 2.0;
        let (picture, scale) = (text.picture(ink), text.magnification);
        sheet.image(center, Arc::new(picture), scale, 1.0);
    }
}

/// A rectangle with round corners.
fn card(size: DVec2, radius: f64) -> Image {
    let (size, [red, green, blue, alpha]) = (size.ceil(), CARD);
    let [width, height] = size.as_uvec2().into();
    let pixel = |at: u32| {
        let from_middle = (uvec2(at % width, at / width).as_dvec2() + 0.5 - size / 2.0).abs();
        let outside = (from_middle - size / 2.0 + radius).max(DVec2::ZERO).length() - radius;
        [red, green, blue, (f64::from(alpha) * (0.5 - outside).clamp(0.0, 1.0)) as u8]
    };
    Image { width, height, channels: 4, data: (0..width * height).flat_map(pixel).collect() }
}

fn clock(frame: &Frame, day: &Day) -> Vec<(String, Ink)> {
    let date = day.zone.local(frame.time).format("%A %-d %B %Y");
    vec![
        (day.clock(frame.time).to_string(), CLOCK),
        (format!("{date} · {}", day.zone.abbreviation(frame.time)), DETAIL),
    ]
}

fn readout(frame: &Frame, day: &Day) -> Vec<(String, Ink)> {
    let Some(place) = frame.scene.place.as_ref().or(frame.scene.center.as_ref()) else {
        return vec![("Set a place to see its Sun".into(), DETAIL)];
    };
    let name = place.name().map_or_else(|| format!("{:.2}, {:.2}", place.at.lat, place.at.lon), String::from);
    let observer = Observer::above(place.at, frame.scene.altitude);
    let sun = frame.scene.sun_model().seen_by(&frame.ephemeris, &observer);
    let side = if sun.elevation() < 0.0 { "below" } else { "above" };
    let zero = if frame.scene.altitude > 0.0 { "level" } else { "the horizon" };
    let azimuth = sun.azimuth().round() % 360.0;
    let height = format!("Sun {:.1}° {side} {zero} · azimuth {azimuth}°", sun.elevation().abs());

    let daylight = day.daylight(place.at.unit());
    let minutes = daylight.minutes.round() as u64;
    let length = match (daylight.changes.is_empty(), minutes) {
        (true, 0) => "Sun down all day".into(),
        (true, _) => "Sun up all day".into(),
        _ => format!("Daylight {} h {:02} min", minutes / 60, minutes % 60),
    };
    let changes = daylight.changes.iter().map(|&(rises, time)| {
        format!(" · {} {}", if rises { "rise" } else { "set" }, day.clock(time + TimeDelta::seconds(30)))
    });
    vec![(name, HEADING), (height, DETAIL), ([length].into_iter().chain(changes).collect(), DETAIL)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Key, Scene};

    fn text(options: &[(&str, &str)]) -> String {
        let mut scene = Scene::default();
        options.iter().for_each(|(key, value)| Key::named(key).unwrap().set(&mut scene, *value).unwrap());
        let frame = Frame::new(&scene.resolve(Default::default()).unwrap()).unwrap();
        let day = Day::of(&frame);
        [clock(&frame, &day), readout(&frame, &day)].concat().iter().map(|(line, _)| format!("{line}\n")).collect()
    }

    #[track_caller]
    fn assert_reads(options: &[(&str, &str)], expected: &str) {
        assert!(text(options).contains(expected), "{}", text(options));
    }

    #[test]
    fn the_clock_follows_the_zone_and_the_day_cycle() {
        assert_reads(&[("time", "2024-06-21T18:07Z"), ("tz", "Asia/Tokyo")], "03:07\nSaturday 22 June 2024 · JST");
        // 162.4 s into a day of 10 minutes.
        assert_reads(&[("time", "2024-06-21T06:29:45Z"), ("day-length", "10")], "06:25\n");
        assert_reads(&[("time", "2024-06-21T06:29:45Z"), ("day-hours", "36")], "09:40\n");
    }

    #[test]
    fn the_readout_gives_the_almanacs_day() {
        let equinox = [("time", "2026-03-20T12:00Z"), ("place", "0,0")];
        assert_reads(&equinox, "Daylight 12 h 07 min · rise 06:04 · set 18:11");
        assert_reads(&[("time", "2017-10-15"), ("place", "Apia")], "rise 07:01 · set 19:25");
        assert_reads(&[("time", "2015-06-16"), ("place", "66.017N 29.136E")], "Sun up all day");
        assert_reads(&[("time", "2024-12-21T12:00Z"), ("place", "90,0")], "Sun 23.4° below the horizon");
        assert_reads(&[("time", "2024-12-21T12:00Z"), ("place", "90,0")], "Sun down all day");
    }

    #[test]
    fn the_readout_calls_north_zero_from_either_side() {
        for time in ["2023-06-22T11:59:30Z", "2023-06-22T12:00:30Z"] {
            assert_reads(&[("time", time), ("place", "-30,0"), ("sun-model", "simple")], "azimuth 0°");
        }
    }

    #[test]
    fn the_readout_follows_the_sun_model() {
        let simple = [("time", "2023-06-22T12:00Z"), ("place", "0,0"), ("sun-model", "simple")];
        assert_reads(&simple, "Sun 66.6° above the horizon");
        assert_reads(&simple, "Daylight 12 h 00 min · rise 06:00 · set 18:00");
        // The Sun is up while sin(phase) sin(45°) > -0.45, which is 72% of 4 hours.
        let region = [("time", "@3600"), ("place", "0,0"), ("sun-model", "region")];
        assert_reads(&region, "Sun 58.5° above the horizon · azimuth 180°\nDaylight 2 h 53 min");
    }
}
