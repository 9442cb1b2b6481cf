//! Makes the two tables behind `SkyLight` from what the shaders draw. `src/world/sky_table.rs` and `albedo.rs` have
//! their layouts.
//!
//! After a change to the sky or the ground, rewrite them with `DAYLIT_BLESS=1 cargo test games::bake`. Without the
//! variable, a part of each is drawn again and compared.

use std::{f64::consts::TAU, fs};

use chrono::DateTime;
use daylit::{
    render::{Target, Tile},
    scene::Frame,
    world::{AU_KM, LatLon},
};
use glam::{DVec2, DVec3};

use super::sky_light::{PANORAMA, glow};
use crate::{
    studio::{Studio, frame, paint_map},
    support::at_most,
};

const HAZES: [f64; 7] = [0.0, 0.04, 0.1, 0.2, 0.37, 0.62, 1.0];
/// Up to the third, the horizon dips by less than a row of the panorama.
const ALTITUDES: [f64; 5] = [0.0, 1.5, 3.8, 10.0, 25.0];
const ELEVATIONS: [f64; 32] = [
    -21.0, -19.0, -17.5, -16.0, -14.5, -13.0, -11.5, -10.0, -9.0, -8.0, -7.0, -6.0, -5.0, -4.0, -3.0, -2.0, -1.0, 0.0,
    1.0, 2.0, 3.5, 5.0, 7.0, 10.0, 14.0, 19.0, 25.0, 33.0, 43.0, 55.0, 70.0, 90.0,
];
const PLAIN_GROUND: &str = "clouds,lights,seasons,glint";
const STEPS_TO_WHITE: f64 = 32.0;
const YEAR_S: f64 = 365.2422 * 86_400.0;

fn is_blessing() -> bool {
    std::env::var_os("DAYLIT_BLESS").is_some()
}

fn asset(name: &str) -> String {
    format!("{}/assets/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Each pixel in whole floats, as in an EXR.
fn light(studio: &mut Studio, frame: &Frame) -> Vec<DVec3> {
    let renderer = &mut studio.renderer;
    let target = Target::precise(renderer.gpu(), frame.scene.size);
    renderer.prepare(frame).unwrap();
    renderer.draw(frame, Tile::whole(target.size()), &target).unwrap();
    let bytes = target.read(renderer.gpu()).unwrap();
    let value = |bytes: &[u8]| match *bytes {
        [low, high] => half::f16::from_le_bytes([low, high]).to_f64(),
        _ => f32::from_le_bytes(bytes.try_into().unwrap()).into(),
    };
    let values: Vec<f64> = bytes.chunks(target.pixel_bytes() as usize / 4).map(value).collect();
    values.chunks(4).map(DVec3::from_slice).collect()
}

/// The Sun's strength, as a share of that at 1 au.
fn nearness(frame: &Frame) -> f64 {
    (AU_KM / frame.ephemeris.sun_km.length()).powi(2)
}

/// The ground's albedo in each pixel of a map.
fn albedos(studio: &mut Studio, keys: &str) -> Vec<DVec3> {
    /// The white balance that views from space have.
    const BALANCE: DVec3 = DVec3::new(0.995, 0.98, 0.893);
    let map = "projection = 'equirectangular'; center = '0,0'; ambient = 1";
    let frame = frame(&format!("{keys}; {map}; hide = 'atmosphere,clouds,lights,relief,glint,eclipse,moon'"));
    light(studio, &frame).iter().map(|light| *light / (BALANCE * nearness(&frame))).collect()
}

/// One haze, ground and altitude: the Sun's part at each elevation, the night, and the share that totality leaves.
fn rows(studio: &mut Studio, keys: &str) -> Vec<f32> {
    let mut draw = |time: &str, at: LatLon, hidden: &str| {
        let place = format!("time = '{time}'; place = '{:.6},{:.6}'", at.lat, at.lon);
        let frame = frame(&format!("{PANORAMA}; {keys}; {place}; hide = '{PLAIN_GROUND},sun,moon,{hidden}'"));
        glow(&light(studio, &frame), frame.camera.horizon())
    };
    let under = |time: &str, elevation: f64| {
        let to_sun = frame(&format!("time = '{time}'")).to_sun;
        let (sin, cos) = elevation.to_radians().sin_cos();
        LatLon::from_unit(to_sun * sin + to_sun.cross(DVec3::Z).normalize() * cos)
    };
    // At this hour every place is in the Pacific, which is level.
    let seasons = ["03", "06", "09", "12"].map(|month| format!("2024-{month}-20T19:30Z"));
    let equinox = &seasons[0];
    let strength = nearness(&frame(&format!("time = '{equinox}'")));

    let airglow = draw(equinox, under(equinox, -90.0), "stars");
    let mut rows = Vec::from(ELEVATIONS.map(|elevation| {
        let all = draw(equinox, under(equinox, elevation), "stars");
        [0, 1].map(|part| (all[part] - airglow[part]).max(DVec3::ZERO) / strength)
    }));
    let nights = seasons.each_ref().map(|time| draw(time, under(time, -90.0), "eclipse"));
    rows.push([0, 1].map(|part| nights.iter().map(|night| night[part]).sum::<DVec3>() / nights.len() as f64));
    let dallas = LatLon::new(32.78, -96.8).unwrap();
    let [total, day] = ["stars", "stars,eclipse"].map(|hidden| draw("2024-04-08T18:42:40Z", dallas, hidden));
    rows.push([0, 1].map(|part| total[part] / day[part]));
    rows.as_flattened().iter().flat_map(|color| color.as_vec3().to_array()).collect()
}

#[test]
fn the_table_of_sky_light_is_what_the_shaders_draw() {
    let mut studio = Studio::new();
    let grounds = [0.0, 0.6].map(|grey| studio.keep(&format!("{grey}.png"), &paint_map(16, |_| DVec3::splat(grey))));
    let albedos =
        grounds.each_ref().map(|map| albedos(&mut studio, &format!("day-map = {map}; size = '32x16'"))[272].y);
    let mut values = Vec::new();
    for axis in [&HAZES[..], &albedos, &ALTITUDES, &ELEVATIONS] {
        values.push(axis.len() as f32);
        values.extend(axis.iter().map(|node| *node as f32));
    }
    let mut slices = Vec::new();
    for haze in HAZES {
        for map in &grounds {
            slices.extend(ALTITUDES.map(|altitude| format!("haze = {haze}; day-map = {map}; altitude = {altitude}")));
        }
    }
    if is_blessing() {
        values.extend(slices.iter().flat_map(|keys| rows(&mut studio, keys)));
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        return fs::write(asset("sky_light.bin"), bytes).unwrap();
    }

    let bytes = fs::read(asset("sky_light.bin")).unwrap();
    let stored: Vec<f32> = bytes.as_chunks().0.iter().map(|value| f32::from_le_bytes(*value)).collect();
    let (axes, stored) = stored.split_at(values.len());
    at_most(0.01, "axes", axes.iter().zip(&values).map(|(stored, drawn)| f64::from(stored - drawn)));
    // The usual haze, over bright ground at sea level.
    let index = 5 * ALTITUDES.len();
    let drawn = rows(&mut studio, &slices[index]);
    assert_eq!(stored.len(), drawn.len() * slices.len());
    let floor =
        if Target::precise(studio.renderer.gpu(), frame("").scene.size).pixel_bytes() < 16 { 1e-5 } else { 2e-9 };
    let errors =
        stored[index * drawn.len()..].iter().zip(drawn).map(|(stored, drawn)| (stored - drawn) / (drawn + floor));
    at_most(0.03, "out of date by", errors.map(f64::from));
}

/// From an albedo at even steps through the year: that of its dark season, what the bright one adds, and the middle
/// and the length of the bright one.
fn seasons(year: &[f64]) -> [f64; 4] {
    const STEPS_IN_YEAR: f64 = 72.0;
    let mean_of = |keeps: &dyn Fn(f64) -> bool| {
        let kept = year.iter().filter(|albedo| keeps(**albedo));
        kept.clone().sum::<f64>() / kept.count() as f64
    };
    let mean = mean_of(&|_| true);
    let [least, most] = [f64::min, f64::max].map(|pick| year.iter().copied().fold(mean, pick));
    if most - least < 0.06 {
        return [mean * STEPS_TO_WHITE, 0.0, 0.0, 0.0];
    }
    let dark = mean_of(&|albedo| albedo < least + 0.25 * (most - least));
    let gain = mean_of(&|albedo| albedo > least + 0.6 * (most - least)) - dark;
    let turns = (0..).map(|step| DVec2::from_angle(TAU * f64::from(step) / year.len() as f64));
    let middle = turns.zip(year).map(|(turn, albedo)| turn * *albedo).sum::<DVec2>().to_angle() / TAU;
    let length = (mean - dark) / gain;
    [dark * STEPS_TO_WHITE, gain * STEPS_TO_WHITE, middle.rem_euclid(1.0) * STEPS_IN_YEAR, length * STEPS_IN_YEAR]
}

#[test]
fn the_table_of_albedo_is_what_the_shaders_draw() {
    const ROWS: usize = 720;
    const CELLS: usize = 2 * ROWS * ROWS;
    const DATES: u32 = 24;
    /// The sea's, with its glint.
    const DARKEST: DVec3 = DVec3::splat(0.05);
    let coarse = |cell: usize| cell / (4 * ROWS) * ROWS + cell % (2 * ROWS) / 2;
    let mut studio = Studio::new();
    let mut map = |date: u32| -> Vec<DVec3> {
        let time = DateTime::from_timestamp(((54.0 + f64::from(date) / f64::from(DATES)) * YEAR_S) as i64, 0).unwrap();
        let keys = format!("time = '{}'; size = '{}x{ROWS}'", time.to_rfc3339(), 2 * ROWS);
        albedos(&mut studio, &keys).iter().map(|albedo| albedo.max(DARKEST)).collect()
    };
    if is_blessing() {
        let mut fine_years = vec![[0.0; DATES as usize]; CELLS];
        let mut coarse_years = vec![[0.0; DATES as usize]; CELLS / 4];
        let mut tints = vec![DVec3::ZERO; CELLS / 4];
        for date in 0..DATES {
            for (cell, albedo) in map(date).into_iter().enumerate() {
                fine_years[cell][date as usize] = albedo.y;
                coarse_years[coarse(cell)][date as usize] += albedo.y / 4.0;
                tints[coarse(cell)] += (albedo - albedo.y) * STEPS_TO_WHITE / f64::from(4 * DATES);
            }
        }
        let mut steps: Vec<f64> = fine_years.iter().map(|year| seasons(year)[0]).collect();
        for plane in 1..4 {
            steps.extend(coarse_years.iter().map(|year| seasons(year)[plane]));
        }
        for channel in [0, 2] {
            steps.extend(tints.iter().map(|tint| tint[channel]));
        }
        let planes: Vec<u8> = steps.iter().map(|step| (step.round() as i8).cast_unsigned()).collect();
        return fs::write(asset("albedo.bin"), miniz_oxide::deflate::compress_to_vec(&planes, 10)).unwrap();
    }

    // On any date, nearly all ground is between its two seasons.
    let planes = miniz_oxide::inflate::decompress_to_vec(&fs::read(asset("albedo.bin")).unwrap()).unwrap();
    for date in [2, 14] {
        let is_outside = |(cell, albedo): &(usize, DVec3)| {
            let [dark, gain] = [*cell, CELLS + coarse(*cell)].map(|index| f64::from(planes[index]) / STEPS_TO_WHITE);
            !(dark - 0.05..dark + gain + 0.15).contains(&albedo.y)
        };
        let outside = map(date).into_iter().enumerate().filter(is_outside).count();
        at_most(0.02, "share of cells that are out of date", [outside as f64 / CELLS as f64]);
    }
}
