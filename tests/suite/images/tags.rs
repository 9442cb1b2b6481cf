//! What files say about their pixels: orientation, colours, extent and palettes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use daylit::media::{Image, decode, decode_map, dimensions};
use moxcms::ColorProfile;
use png::{BitDepth, ColorType, Info, ScaledFloat, SourceChromaticities};

use super::{light, picture, without_padding};
use crate::support::{Folder, at_most};

const QUADS: &[u8] = include_bytes!("../../data/cases/quads.png");

pub enum Field {
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Long(u32),
    Doubles(Vec<f64>),
}
use Field::{Bytes, Doubles, Long, Shorts};

/// An uncompressed TIFF in one strip. Later fields replace earlier ones.
pub fn tiff(stored: &Image, fields: impl IntoIterator<Item = (u16, Field)>) -> Vec<u8> {
    let mut all = BTreeMap::from([
        (256, Long(stored.width)),
        (257, Long(stored.height)),
        (258, Shorts(vec![8])),
        (262, Shorts(vec![if stored.channels < 3 { 1 } else { 2 }])),
        (273, Long(8)),
        (277, Shorts(vec![stored.channels as u16])),
        (279, Long(stored.data.len() as u32)),
    ]);
    all.extend(fields);
    let mut file = [b"II*\0\0\0\0\0", &stored.data[..]].concat();
    let mut directory = (all.len() as u16).to_le_bytes().to_vec();
    for (tag, field) in all {
        let (kind, count, mut value): (u16, _, Vec<u8>) = match field {
            Bytes(values) => (7, values.len(), values),
            Shorts(values) => (3, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect()),
            Long(value) => (4, 1, value.to_le_bytes().into()),
            Doubles(values) => (12, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect()),
        };
        if value.len() > 4 {
            let place = (file.len() as u32).to_le_bytes();
            file.extend(std::mem::replace(&mut value, place.into()));
        }
        value.resize(4, 0);
        directory.extend([&tag.to_le_bytes()[..], &kind.to_le_bytes(), &(count as u32).to_le_bytes(), &value].concat());
    }
    let place = file.len() as u32;
    file[4..8].copy_from_slice(&place.to_le_bytes());
    [file, directory, vec![0; 4]].concat()
}

fn png(stored: &Image, describe: impl FnOnce(&mut Info)) -> Vec<u8> {
    let (mut file, mut info) = (Vec::new(), Info::with_size(stored.width, stored.height));
    info.color_type =
        [ColorType::Grayscale, ColorType::GrayscaleAlpha, ColorType::Rgb, ColorType::Rgba][stored.channels - 1];
    describe(&mut info);
    let code_points = info.coding_independent_code_points;
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    if let Some(points) = code_points {
        writer.write_chunk(png::chunk::cICP, &[points.color_primaries, points.transfer_function, 0, 1]).unwrap();
    }
    writer.write_image_data(&stored.data).unwrap();
    writer.finish().unwrap();
    file
}

/// An RGB picture as a PNG, a TIFF, a WebP and a JPEG.
fn in_every_format(stored: &Image, orientation: u8, icc: Option<&[u8]>) -> [Vec<u8>; 4] {
    let exif = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]].concat();
    let png = png(stored, |info| {
        info.exif_metadata = Some(exif.clone().into());
        info.icc_profile = icc.map(|icc| Cow::Owned(icc.into()));
    });
    let fields = [(274, Shorts(vec![orientation.into()]))].into_iter().chain(icc.map(|icc| (34675, Bytes(icc.into()))));

    let (mut webp, mut jpeg) = (Vec::new(), Vec::new());
    let mut to_webp = image_webp::WebPEncoder::new(&mut webp);
    let mut to_jpeg = jpeg_encoder::Encoder::new(&mut jpeg, 100);
    to_jpeg.add_exif_metadata(&exif).unwrap();
    to_webp.set_exif_metadata(exif);
    if let Some(icc) = icc {
        to_jpeg.add_icc_profile(icc).unwrap();
        to_webp.set_icc_profile(icc.into());
    }
    to_webp.encode(&stored.data, stored.width, stored.height, image_webp::ColorType::Rgb8).unwrap();
    to_jpeg.encode(&stored.data, stored.width as u16, stored.height as u16, jpeg_encoder::ColorType::Rgb).unwrap();
    [png, tiff(stored, fields), webp, jpeg]
}

#[track_caller]
fn is_within(limit: f64, what: &str, found: &Image, expected: &Image) {
    assert_eq!(
        (found.width, found.height, found.channels),
        (expected.width, expected.height, expected.channels),
        "{what}"
    );
    at_most(limit, what, found.data.iter().zip(&expected.data).map(|(a, b)| f64::from(a.abs_diff(*b))));
}

fn map(file: &[u8], halvings: u32) -> Image {
    without_padding(decode_map(file, "map", halvings).unwrap())
}

fn srgb(light: f64) -> u8 {
    let value = if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (255.0 * value).round() as u8
}

/// Squares of eight pixels, each of its own colour.
fn squares(x: u32, y: u32, c: usize) -> u8 {
    [40 + x / 8 * 50, 40 + y / 8 * 120, 90][c] as u8
}

#[test]
fn maps_as_other_programs_save_them_draw_and_compare_as_the_plain_one() {
    let folder = Folder::new();
    folder.write("quads.png", QUADS);
    let draw =
        |name: &str| folder.render(&format!("--view map --look lambert --ambient 1 --size 128x64 --day-map {name}"));
    let plain = draw("quads.png");
    // JPEG rounds its colours, and eight bits of Adobe RGB are coarser than sRGB's.
    for (name, file, limit) in [
        ("exif-180.jpg", &include_bytes!("../../data/cases/exif-180.jpg")[..], 2),
        ("padded.jpg", include_bytes!("../../data/cases/padded.jpg"), 2),
        ("adobe-rgb.png", include_bytes!("../../data/cases/adobe-rgb.png"), 2),
        ("palette.tif", include_bytes!("../../data/cases/palette.tif"), 0),
        ("geo-0-360.tif", include_bytes!("../../data/cases/geo-0-360.tif"), 0),
    ] {
        folder.write(name, file);
        is_within(limit.into(), name, &draw(name), &plain);
        if !name.starts_with("geo") {
            folder.ok(&format!("compare quads.png {name} --max-abs {limit}"));
        }
    }
}

#[test]
fn every_orientation_comes_upright_in_every_format() {
    let upright = picture(32, 16, 3, squares);
    for code in 1..=8 {
        // Exif names the sides on which the first stored row and the first stored column lie.
        let (width, height) = if code < 5 { (32, 16) } else { (16, 32) };
        let stored = picture(width, height, 3, |column, row, c| match code {
            1 => squares(column, row, c),
            2 => squares(31 - column, row, c),
            3 => squares(31 - column, 15 - row, c),
            4 => squares(column, 15 - row, c),
            5 => squares(row, column, c),
            6 => squares(31 - row, column, c),
            7 => squares(31 - row, 15 - column, c),
            _ => squares(row, 15 - column, c),
        });
        for (file, limit) in in_every_format(&stored, code, None).iter().zip([0.0, 0.0, 0.0, 2.0]) {
            assert_eq!(dimensions(file, "").unwrap(), (32, 16));
            is_within(limit, &format!("picture {code}"), &decode(file, "").unwrap(), &upright);
            is_within(limit, &format!("map {code}"), &map(file, 1), &upright.halved());
        }
    }
}

/// From Display P3, by the matrix that follows from the two sets of primaries.
fn from_p3(stored: &Image) -> Image {
    const MATRIX: [[f64; 3]; 3] = [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0983]];
    let convert = |p3: &[u8]| MATRIX.map(|row| srgb((0..3).map(|c| row[c] * light(p3[c])).sum()));
    Image { data: stored.data.chunks(3).flat_map(convert).collect(), ..*stored }
}

fn muted() -> Image {
    picture(32, 16, 3, |x, y, c| 90 + squares(x, y, c) / 2)
}

#[test]
fn a_profile_is_applied_in_every_format_unless_it_is_srgb_or_damaged() {
    let [p3, srgb] =
        [ColorProfile::new_display_p3(), ColorProfile::new_srgb()].map(|profile| profile.encode().unwrap());
    for (file, limit) in in_every_format(&muted(), 1, Some(&p3)).iter().zip([1.0, 1.0, 1.0, 3.0]) {
        is_within(limit, "picture", &decode(file, "").unwrap(), &from_p3(&muted()));
        is_within(limit, "map", &map(file, 1), &from_p3(&muted()).halved());
    }
    let every_value = picture(256, 16, 3, |x, y, c| (x + y * 16 * c as u32) as u8);
    for icc in [&srgb[..], &p3[..100], &ColorProfile::new_gray_with_gamma(1.0).encode().unwrap()] {
        for file in &in_every_format(&every_value, 1, Some(icc))[..3] {
            assert_eq!(decode(file, "").unwrap(), every_value);
        }
    }
}

#[test]
fn a_pngs_colour_chunks_are_applied() {
    let read = |stored: &Image, describe: &dyn Fn(&mut Info)| decode(&png(stored, describe), "").unwrap();
    let gamma = |gamma| move |info: &mut Info| info.source_gamma = Some(ScaledFloat::new(gamma));
    for channels in [1, 3, 4] {
        let ramp = picture(256, 1, channels, |x, _, _| x as u8);
        let linear = picture(256, 1, channels, |x, _, c| if c == 3 { x as u8 } else { srgb(f64::from(x) / 255.0) });
        is_within(1.0, "linear", &read(&ramp, &gamma(1.0)), &linear);
        assert_eq!(read(&ramp, &gamma(0.45455)), ramp);
    }

    // The darkest steps of sRGB are far finer than a 255th of the light.
    let words = (0..=255).flat_map(|byte| ((light(byte) * 65_535.0).round() as u16).to_be_bytes());
    let deep = read(&Image { width: 256, height: 1, channels: 1, data: words.collect() }, &|info| {
        info.bit_depth = BitDepth::Sixteen;
        gamma(1.0)(info);
    });
    is_within(1.0, "16 bits", &deep, &picture(256, 1, 1, |x, _, _| x as u8));

    let primaries = SourceChromaticities::new((0.3127, 0.329), (0.68, 0.32), (0.265, 0.69), (0.15, 0.06));
    is_within(1.0, "cHRM", &read(&muted(), &|info| info.source_chromaticities = Some(primaries)), &from_p3(&muted()));
    let points = png::CodingIndependentCodePoints {
        color_primaries: 12,
        transfer_function: 13,
        matrix_coefficients: 0,
        is_video_full_range_image: true,
    };
    is_within(
        1.0,
        "cICP",
        &read(&muted(), &|info| info.coding_independent_code_points = Some(points)),
        &from_p3(&muted()),
    );
}

/// A GeoTIFF whose first pixel has this corner, with keys whose values fit in their directory.
fn geotiff(stored: &Image, [x, y]: [f64; 2], [across, down]: [f64; 2], keys: &[[u16; 2]]) -> Vec<u8> {
    let entries = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
    let directory = [1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect();
    let tie = vec![0.0, 0.0, 0.0, x, y, 0.0];
    tiff(stored, [(33550, Doubles(vec![across, down, 0.0])), (33922, Doubles(tie)), (34735, Shorts(directory))])
}

#[test]
fn a_geotiff_of_the_whole_earth_goes_where_it_belongs() {
    let earth = picture(32, 16, 3, squares);
    let from_greenwich = picture(32, 16, 3, |x, y, c| squares((x + 16) % 32, y, c));
    let from_90_west = picture(32, 16, 3, |x, y, c| squares((x + 8) % 32, y, c));
    let south_up = picture(32, 16, 3, |x, y, c| squares(x, 15 - y, c));
    let matrix = [[11.25, 0.0, 0.0, -180.0], [0.0, 11.25, 0.0, -90.0], [0.0; 4], [0.0, 0.0, 0.0, 1.0]].concat();
    let pole = 6_378_137.0 * std::f64::consts::FRAC_PI_2;
    for file in [
        geotiff(&earth, [-180.0, 90.0], [11.25; 2], &[[1024, 2]]),
        geotiff(&from_greenwich, [-360.0, 90.0], [11.25; 2], &[]),
        geotiff(&from_90_west, [-90.0, 90.0], [11.25; 2], &[[1024, 2]]),
        geotiff(&from_90_west, [-84.375, 84.375], [11.25; 2], &[[1024, 2], [1025, 2]]),
        geotiff(&south_up, [-180.0, -90.0], [11.25, -11.25], &[[1024, 2]]),
        geotiff(&earth, [-2.0 * pole, pole], [pole / 8.0; 2], &[[1024, 1], [3072, 4087]]),
        tiff(&south_up, [(34264, Doubles(matrix))]),
    ] {
        assert_eq!([map(&file, 0), map(&file, 1)], [earth.clone(), earth.halved()]);
    }
}

#[test]
fn any_other_geotiff_is_refused_as_a_map_with_its_extent() {
    let stored = picture(32, 16, 3, squares);
    for (file, cause) in [
        (geotiff(&stored, [-10.0, 60.0], [1.0; 2], &[]), "longitudes -10 to 22 and latitudes 44 to 60"),
        (geotiff(&stored, [-180.0, 72.0], [11.25, 8.0], &[]), "longitudes -180 to 180 and latitudes -56 to 72"),
        (geotiff(&stored, [-2e7, 2e7], [1.25e6, 2.5e6], &[[1024, 1], [3072, 3857]]), "EPSG:3857"),
    ] {
        let error = decode_map(&file, "part.tif", 0).unwrap_err().to_string();
        assert!(error.starts_with("part.tif") && error.contains(cause), "{error}");
        assert_eq!(decode(&file, "").unwrap(), stored);
    }
}

#[test]
fn a_tiff_may_pack_its_samples_or_premultiply_them() {
    // Three pixels in each of two rows, which are padded to a byte.
    let packed = |data: &[u8]| Image { width: 3, height: 2, channels: 1, data: data.into() };
    let read = |stored: &Image, fields: Vec<(u16, Field)>| decode(&tiff(stored, fields), "").unwrap().data;
    assert_eq!(read(&packed(&[0b1010_0000, 0b0110_0000]), vec![(258, Shorts(vec![1]))]), [255, 0, 255, 0, 255, 255]);

    let palette = (0..48).map(|entry| entry * 5 * 257).collect();
    let fields = vec![(258, Shorts(vec![4])), (262, Shorts(vec![3])), (320, Shorts(palette))];
    let expected = [1, 2, 3, 15, 0, 7].map(|index| [5 * index, 5 * (16 + index), 5 * (32 + index)]);
    assert_eq!(read(&packed(&[0x12, 0x30, 0xf0, 0x70]), fields), expected.concat());

    let premultiplied = Image { width: 1, height: 1, channels: 4, data: vec![51, 20, 0, 51] };
    assert_eq!(read(&premultiplied, vec![(338, Shorts(vec![1]))]), [255, 100, 0, 51]);
}

#[test]
fn a_sound_file_that_cannot_be_read_is_not_called_damaged() {
    let inks = tiff(&picture(2, 2, 4, |_, _, _| 0), [(262, Shorts(vec![5]))]);
    let signed = tiff(&picture(2, 2, 1, |_, _, _| 0), [(339, Shorts(vec![2]))]);
    for (file, cause) in [(inks, "CMYK"), (signed, "signed")] {
        let error = decode(&file, "a.tif").unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("convert it") && !error.contains("again"), "{error}");
    }
}

#[test]
fn padding_before_any_of_a_jpegs_markers_changes_nothing() {
    let baseline = &include_bytes!("../../data/images/colour-subsampled.jpg")[..];
    for file in [baseline, include_bytes!("../../data/images/colour-progressive.jpg")] {
        let is_marker = |at: &usize| file[*at] == 0xff && matches!(file[at + 1], 0xc0..=0xc4 | 0xd9..=0xdb);
        for at in (3..file.len() - 1).filter(is_marker).chain([file.len()]) {
            for padding in [&[0; 4][..], &[0; 40], &[0xff; 9]] {
                let padded = [&file[..at], padding, &file[at..]].concat();
                let what = format!("{padding:?} at {at} of {}", file.len());
                assert_eq!(decode(&padded, &what).unwrap(), decode(file, "").unwrap());
                assert_eq!(decode_map(&padded, &what, 1).unwrap(), decode_map(file, "", 1).unwrap());
            }
        }
    }
}
