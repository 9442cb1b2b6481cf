//! The sky's light, against published values and the sky view's own EXR.

use daylit::world::{Ephemeris, Horizon, LatLon, Observer, SkyLight, SunModel, air::SUN_LUX};
use glam::{DVec3, Vec3, dvec3};

use crate::{
    astronomy::utc,
    support::{Folder, at_most},
};

const COLUMNS: usize = 180;
pub const PANORAMA: &str = "view = 'sky'; projection = 'equirectangular'; size = '180x90'";
const LUMINANCE: DVec3 = dvec3(0.2126, 0.7152, 0.0722);

/// A panorama's mean radiance as level ground weighs it, and that of the 4° above the horizon.
pub fn glow(pixels: &[DVec3], horizon: Horizon) -> [DVec3; 2] {
    let rows: Vec<_> = pixels.chunks(COLUMNS).map(|row| row.iter().sum::<DVec3>() / COLUMNS as f64).collect();
    let within = |row: usize| (2.0 * row as f64).to_radians().sin().powi(2);
    let dome = (0..45).map(|row| rows[row] * (within(row + 1) - within(row))).sum();
    let lowest = 44 + (horizon.dip_deg() / 2.0) as usize;
    [dome, (rows[lowest - 1] + rows[lowest]) / 2.0]
}

fn sky_at(time: &str, at: LatLon) -> SkyLight {
    SkyLight::new(SunModel::Precise, &Ephemeris::at(utc(time)), &Observer::new(at))
}

/// On the equator at an equinox with a new Moon.
fn sky_under_sun(elevation: f64) -> SkyLight {
    const TIME: &str = "2023-03-21T17:00Z";
    let noon = LatLon::from_unit(Ephemeris::at(utc(TIME)).sun_km);
    sky_at(TIME, LatLon::new(0.0, noon.lon + 90.0 - elevation).unwrap())
}

#[test]
fn twilight_night_and_the_full_moon_are_near_published_values() {
    for (elevation, lux) in [(-0.83, 500.0), (-6.0, 3.4), (-12.0, 0.008), (-40.0, 0.001)] {
        at_most(1.0, &format!("stops from {lux} lux"), [(sky_under_sun(elevation).lux / lux).log2()]);
    }
    let full = "2024-01-25T18:00Z";
    let under_moon = LatLon::from_unit(Ephemeris::at(utc(full)).moon_km);
    let moonlit = sky_at(full, under_moon);
    assert!((0.2..0.35).contains(&moonlit.moon_lux) && moonlit.lux < 0.3 * moonlit.moon_lux, "{moonlit:?}");
    assert_eq!(sky_at(full, LatLon::from_unit(-under_moon.unit())).moon_lux, 0.0);
}

#[test]
fn the_sky_brightens_as_the_sun_rises_and_its_colours_never_jump() {
    let skies: Vec<_> = (-3000..=3000).map(|step| sky_under_sun(f64::from(step) / 100.0)).collect();
    for [lower, higher] in skies.array_windows() {
        assert!((0.98..1.03).contains(&(higher.lux / lower.lux)), "{lower:?} {higher:?}");
        for [from, to] in [[lower.color, higher.color], [lower.horizon_color, higher.horizon_color]] {
            assert!(Vec3::from(to).max_element() == 1.0 && Vec3::from(to).distance(from.into()) < 0.02);
        }
    }
}

#[test]
fn the_air_thins_to_nothing_with_height() {
    let noon = Ephemeris::at(utc("2024-03-20T12:00Z"));
    let lux = [0.0, 1.0, 9.0, 30.0, 80.0, 420.0]
        .map(|km| SkyLight::new(SunModel::Precise, &noon, &Observer::above(LatLon::default(), km)).lux);
    assert!(lux.is_sorted_by(|lower, higher| lower > higher) && lux[5] == 0.0, "{lux:?}");
}

#[test]
fn the_sun_command_gives_the_integral_of_the_sky_views_exr() {
    let folder = Folder::new();
    let mut errors = Vec::new();
    for (what, options) in [
        ("sea", "--place 0,-30 --time 2024-07-04T15:00Z"),
        ("desert", "--place 22,10 --time 2024-01-04T11:00Z"),
        ("ice", "--place -80,60 --time 2024-12-20T08:00Z"),
        ("snow", "--place 52,70 --time 2024-02-20T08:00Z"),
        ("the same in summer", "--place 52,70 --time 2024-07-20T08:00Z"),
        ("haze", "--place Delhi --time 2024-11-05T09:00 --haze 0.5"),
        ("a mountain", "--place 46.5,8 --time 2024-08-01T07:00 --altitude 3000m"),
        ("sunset", "--place Oslo --time 2024-03-20T17:20Z"),
        ("dusk", "--place Oslo --time 2024-03-10T18:10Z"),
        ("night", "--place Oslo --time 2024-01-11T23:00Z"),
        ("moonlight", "--place Cairo --time 2024-01-25T20:00Z"),
        ("an eclipse", "--place Dallas --time 2024-04-08T18:20Z"),
        ("totality", "--place Dallas --time 2024-04-08T18:42:40Z"),
        ("a region's Sun", "--place 0,-30 --time 2024-07-04T12:10Z --sun-model region"),
    ] {
        let row: serde_json::Value = folder.ok(&format!("sun {options} --format json")).parse().unwrap();
        let lux = row["sky_lux"].as_f64().unwrap();
        // The exposure keeps the night within half floats, for a driver that has no others.
        let stops = if lux < 1.0 { 10 } else { 0 };
        let panorama = format!("--view sky --projection equirectangular --size 180x90 --exposure {stops}");
        folder.ok(&format!("render {options} {panorama} --hide sun -o sky.exr"));
        let exr = folder.exr("sky.exr");
        let pixel = |at: usize| Vec3::from(["R", "G", "B"].map(|channel| exr[channel][at])).as_dvec3();
        let pixels: Vec<_> = (0..exr["R"].len()).map(|at| pixel(at) / f64::from(1 << stops)).collect();
        let height_km = if options.contains("altitude") { 3.0 } else { 0.0 };
        let [dome, horizon] = glow(&pixels, Horizon { height_km });

        // The Moon's disc is in the picture.
        let [moon_lux, moon_elevation] = ["moon_lux", "moon_elevation"].map(|name| row[name].as_f64().unwrap_or(0.0));
        let level_lux = lux + moon_lux * moon_elevation.to_radians().sin().max(0.0);
        let off = |name: &str, drawn: DVec3| {
            let color = DVec3::from([0, 1, 2].map(|channel| row[name][channel].as_f64().unwrap()));
            (color - drawn / drawn.max_element()).abs().max_element()
        };
        let colors =
            if level_lux > 1.01 * lux { 0.0 } else { off("sky_color", dome).max(off("horizon_color", horizon)) };
        let error = level_lux / (SUN_LUX * dome.dot(LUMINANCE)) - 1.0;
        println!("{what}: {lux} lux is off by {error:.3}, and the colours by {colors:.3}");
        errors.push((error, colors));
    }
    at_most(0.05, "sky_lux", errors.iter().map(|(lux, _)| *lux));
    at_most(0.12, "colours", errors.iter().map(|(_, colors)| *colors));
}
