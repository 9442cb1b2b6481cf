//! `daylit sun` for reading: a sheet for one instant, and a table for a series.

use glam::DVec3;

use super::{Query, Row, Sunlight, lux_decimals};
use crate::{
    cli::rows::append,
    world::{Sighting, linear_to_srgb},
};

const COMPASS: [&str; 16] =
    ["N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"];

fn compass(azimuth: f64) -> &'static str {
    COMPASS[(azimuth / 22.5).round() as usize % COMPASS.len()]
}

fn hex(linear: [f64; 3]) -> String {
    let [red, green, blue] = linear.map(|channel| (linear_to_srgb(channel) * 255.0).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn lux(lux: f64) -> String {
    format!("{lux:.*}", lux_decimals(lux) - 1)
}

/// Columns of numbers, with no sign on a zero.
fn components(values: [f64; 3]) -> String {
    values.map(|value| format!("{:9.6}", (value * 1e6).round() / 1e6 + 0.0)).join(" ")
}

fn when(query: &Query, row: &Row) -> String {
    let local = query.zone.local(row.time);
    format!("{} {}", local.format("%Y-%m-%d %H:%M:%S%.f"), query.zone.abbreviation(row.time))
}

/// Every field of one instant.
pub(super) fn sheet(query: &Query, row: &Row) -> String {
    let mut out = String::new();
    let mut line = |label: &str, value: String| append!(&mut out, "{}\n", format!("{label:<18}{value}").trim_end());
    let vector = |vector: DVec3| components(query.axes.reorder(vector));

    line("Time", when(query, row));
    if let Some(place) = &query.place {
        line("Place", format!("{place:#.4}, zone {}", query.zone));
    }
    if let Some((satellite, aboard)) = query.ridden.as_ref().zip(row.aboard) {
        line("Satellite", format!("{}, number {}", satellite.name, satellite.number));
        line("Position", format!("{:#.4}, {:.1} km up", aboard.at, aboard.altitude_km));
    }
    if let Some(clock) = row.clock {
        line("Game clock", format!("{clock} (time of day {:.2})", clock.time_of_day));
    }
    line("", String::new());
    if let Some(Sunlight { sun, apparent_elevation, beam, obscuration, sky }) = &row.local {
        line("Sun's elevation", format!("{:.4}° ({apparent_elevation:.4}° with refraction)", sun.elevation()));
        line("Azimuth", format!("{:.4}° ({})", sun.azimuth(), compass(sun.azimuth())));
        let direct = format!("{:.0} lux, {:.0} K, xy {:.4} {:.4}", beam.lux, beam.kelvin, beam.xy[0], beam.xy[1]);
        line("Direct sunlight", if beam.lux > 0.0 { direct } else { "none".into() });
        if *obscuration > 0.0 {
            line("Eclipse", format!("{:.1}% of the Sun is covered", 100.0 * obscuration));
        }
        line("Sky's light", format!("{} lux", lux(sky.lux)));
        line("Lights", if sun.lights_on() { "on" } else { "off" }.into());
    }
    line("Sub-solar point", format!("{:#.4}", row.subsolar));
    if let Some(real) = &row.real {
        line("Sun's distance", format!("{:.6} au", real.distance_au));
        line("Sub-lunar point", format!("{:#.3}", real.sublunar));
        line("Moon", format!("{:.1}% lit, {:.0} km away", 100.0 * real.moon_lit, real.moon_km));
        if let Some(Sunlight { sky, .. }) = &row.local {
            let moon = Sighting { local: real.to_moon };
            line("Moon's elevation", format!("{:.4}°", moon.elevation()));
            line("Moon's azimuth", format!("{:.4}° ({})", moon.azimuth(), compass(moon.azimuth())));
            line("Moonlight", if sky.moon_lux > 1e-8 { format!("{} lux", lux(sky.moon_lux)) } else { "none".into() });
        }
    }
    if let Some(region) = &row.region {
        line("Phase", format!("{:.6} rad", region.phase));
    }
    line("", String::new());
    line(
        "To the Sun",
        format!("{}  {}", vector(row.to_sun), if row.local.is_some() { "local" } else { "Earth-fixed" }),
    );
    line("Forward", vector(-row.to_sun));
    if let Some(real) = &row.real {
        line("To the Moon", vector(real.to_moon));
    }
    if let Some(region) = &row.region {
        line("Angular velocity", format!("{}  mrad/s", vector(region.angular_velocity * 1e3)));
    }
    let color = |linear: [f64; 3]| format!("{}  linear RGB, {}", components(linear), hex(linear));
    line("Light colour", color(row.color));
    if let Some(Sunlight { sky, .. }) = &row.local {
        line("Sky colour", color(sky.color.map(f64::from)));
        line("Horizon colour", color(sky.horizon_color.map(f64::from)));
    }
    out
}

/// The place, then the titles of the columns that [`line`] fills.
pub(super) fn heading(query: &Query, row: &Row) -> String {
    let place = query.place.as_ref().map_or(String::new(), |place| format!("{place:#.4}, zone {}\n\n", query.zone));
    let clock = if row.clock.is_some() { "  Clock" } else { "" };
    let position = if row.local.is_some() { "Elevation   Azimuth     Lux" } else { " Latitude   Longitude" };
    let aboard = if row.aboard.is_some() { "   Latitude   Longitude  Altitude km" } else { "" };
    let sky = if row.local.is_some() { "     Sky lux  Sky" } else { "" };
    format!("{place}{:<25}{clock}{aboard}  {position}   {:<29} Colour{sky}\n", "Time", "To the Sun")
}

pub(super) fn line(query: &Query, row: &Row, out: &mut String) {
    append!(out, "{:<25}", when(query, row));
    if let Some(clock) = row.clock {
        append!(out, "  {clock}");
    }
    if let Some(aboard) = row.aboard {
        append!(out, "  {:8.4}°  {:9.4}°  {:11.1}", aboard.at.lat, aboard.at.lon, aboard.altitude_km);
    }
    match &row.local {
        Some(Sunlight { sun, beam, .. }) => {
            append!(out, "  {:8.3}°  {:7.3}°  {:6.0}", sun.elevation(), sun.azimuth(), beam.lux)
        }
        None => append!(out, "  {:8.4}°  {:9.4}°", row.subsolar.lat, row.subsolar.lon),
    }
    append!(out, "  {}  {}", components(query.axes.reorder(row.to_sun)), hex(row.color));
    if let Some(Sunlight { sky, .. }) = &row.local {
        append!(out, "  {:>8}  {}", lux(sky.lux), hex(sky.color.map(f64::from)));
    }
    out.push('\n');
}
