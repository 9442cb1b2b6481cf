//! Image files as people really save them, reduction, and writing.

mod memory;
mod tags;

use std::fs;
#[cfg(unix)]
use std::io::Write;
use std::path::Path;

#[cfg(unix)]
use daylit::media::AtomicFile;
use daylit::media::{Alpha, Image, StillFormat, StillWriter, decode, decode_map, dimensions, png_text};

/// The files that `scripts/image-fixtures.sh` writes.
fn fixtures() -> Vec<(String, Vec<u8>)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/images")).unwrap();
    let files = folder.map(Result::unwrap).map(|f| (f.file_name().into_string().unwrap(), fs::read(f.path()).unwrap()));
    let files: Vec<_> = files.collect();
    assert!(files.len() > 20);
    files
}

pub fn picture(width: u32, height: u32, channels: usize, value: impl Fn(u32, u32, usize) -> u8) -> Image {
    let value = &value;
    let data = (0..width * height).flat_map(|i| (0..channels).map(move |c| value(i % width, i / width, c))).collect();
    Image { width, height, channels, data }
}

/// A map in grey or RGB, having checked that it is opaque.
fn without_padding(map: Image) -> Image {
    if map.channels == 1 {
        return map;
    }
    assert!(map.data.chunks(4).all(|pixel| pixel[3] == 255));
    Image { channels: 3, data: map.data.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect(), ..map }
}

fn noise(x: u32, y: u32, c: usize) -> u8 {
    ((x * 73 + y * 1931 + c as u32 * 19).wrapping_mul((x ^ y) | 1).wrapping_mul(2_654_435_761) >> 24) as u8
}

fn light(byte: u8) -> f64 {
    let value = f64::from(byte) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn every_way_of_saving_gives_the_same_map_at_every_size() {
    for (name, bytes) in fixtures() {
        assert_eq!(dimensions(&bytes, &name).unwrap(), (64, 40));
        assert_eq!(decode(&bytes, &name).unwrap().channels == 4, name.contains("alpha"), "{name}");
        let is_lossy = ["jp", "lossy", "palette"].iter().any(|word| name.contains(word));
        let opacity = if name.contains("alpha") { 128.0 / 255.0 } else { 1.0 };
        for halvings in 0..3 {
            let (map, step) = (decode_map(&bytes, &name, halvings).unwrap(), 1 << halvings);
            assert_eq!((map.width, map.height), (64 / step, 40 / step), "{name}");
            assert_eq!(map.channels, if name.starts_with("grey") { 1 } else { 4 }, "{name}");
            let map = without_padding(map);
            let centre = |index: u32| (index as f32 + 0.5) * step as f32 - 0.5;
            let expected = picture(map.width, map.height, map.channels, |x, y, c| {
                ([4.0 * centre(x), 6.0 * centre(y), 100.0][c] * opacity).round() as u8
            });
            let errors = map.data.iter().zip(&expected.data).map(|(a, b)| f64::from(a.abs_diff(*b)));
            let error = errors.sum::<f64>() / map.data.len() as f64;
            let allowed = if is_lossy { 3.5 } else { 0.5 * f64::from(halvings) };
            assert!(error <= allowed, "{name} halved {halvings} times is off by {error}");
        }
        let smallest = decode_map(&bytes, &name, u32::MAX).unwrap();
        assert_eq!((smallest.width, smallest.height), (1, 1));
    }
}

#[test]
fn a_truncated_file_of_any_kind_is_an_error() {
    for (name, bytes) in fixtures() {
        for length in (0..bytes.len()).rev().step_by(bytes.len() / 23) {
            let cut = &bytes[..length];
            for result in [decode(cut, &name), decode_map(cut, &name, 1), decode_map(cut, &name, 3)] {
                let error = result.expect_err(&format!("{name} cut to {length} of {} bytes", bytes.len()));
                assert!(error.to_string().starts_with(&name), "{error}");
            }
        }
    }
}

#[test]
fn a_file_read_in_bands_equals_one_read_whole_and_a_cut_is_still_an_error() {
    let folder = crate::support::Folder::new();
    for (name, bytes) in fixtures().into_iter().filter(|(name, _)| !name.contains("alpha")) {
        folder.write(&format!("a/{name}"), &bytes);
        folder.write(&format!("b/{name}"), decode(&bytes, &name).unwrap().to_png().unwrap());
    }
    folder.ok("compare a b");

    // Several bands, with sides that the codec cannot halve by itself.
    let path = folder.path("odd.jpg");
    picture(1333, 701, 3, |x, y, c| noise(x / 9, y / 9, c)).save(&path).unwrap();
    let bytes = fs::read(&path).unwrap();
    assert_eq!(without_padding(decode_map(&bytes, "", 1).unwrap()), decode(&bytes, "").unwrap().halved());
    for length in [bytes.len() / 2, bytes.len() - 9] {
        assert!(decode_map(&bytes[..length], "", 1).unwrap_err().to_string().contains("truncated"));
    }
}

#[test]
fn a_file_that_is_no_image_is_named_as_such() {
    let error = decode(b"<!doctype html>404", "earth.jpg").unwrap_err().to_string();
    assert!(error.contains("earth.jpg is not a JPEG, PNG, TIFF or WebP"), "{error}");
}

#[test]
fn an_oversized_map_is_refused_from_its_header() {
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 32_768, 16_385).write_header());
    let error = decode_map(&header, "big.png", 4).unwrap_err().to_string();
    assert!(error.contains("32768x16385, over the limit of 32768x16384"), "{error}");
}

#[test]
fn halving_averages_light() {
    let checks = picture(2, 2, 1, |x, y, _| if x == y { 255 } else { 0 });
    assert_eq!(checks.halved().data, [188]);
    for size in [2, 3] {
        for value in 0..=255 {
            let flat = picture(size, size, 3, |_, _, _| value);
            assert!(flat.halved().data.iter().all(|&byte| byte == value), "{value}");
        }
    }
}

#[test]
fn halving_weighs_each_pixel_by_the_area_covered() {
    for (width, height) in [(1, 1), (7, 1), (7, 5), (8, 5), (7, 6), (8, 6)] {
        let half = picture(width, height, 3, noise).halved();
        // Cutting each old pixel into as many parts as there are new pixels makes every overlap a whole number.
        let expected = picture(half.width, half.height, 3, |x, y, c| {
            let part = |i| noise((x * width + i % width) / half.width, (y * height + i / width) / half.height, c);
            let mean = (0..width * height).map(|i| light(part(i))).sum::<f64>() / f64::from(width * height);
            (0..=255).min_by(|&a, &b| (light(a) - mean).abs().total_cmp(&(light(b) - mean).abs())).unwrap()
        });
        assert_eq!((half.width, half.height), (width.div_ceil(2), height.div_ceil(2)));
        assert!(half.data.iter().zip(&expected.data).all(|(a, b)| a.abs_diff(*b) <= 1), "{width}x{height}");
    }
}

#[test]
fn a_png_reduced_in_bands_equals_one_reduced_whole() {
    let path = tempfile::Builder::new().suffix(".png").tempfile().unwrap().into_temp_path();
    for height in [700, 701] {
        let whole = picture(1333, height, 3, noise);
        whole.save(&path).unwrap();
        assert_eq!(without_padding(decode_map(&fs::read(&path).unwrap(), "", 1).unwrap()), whole.halved());
    }
}

/// Writes RGBA rows padded to 256 bytes, in uneven bands.
fn write_padded(path: &Path, width: u32, height: u32, rgba: &[u8], text: &[(&str, String)]) {
    let length = rgba.len() / height as usize;
    let stride = length.next_multiple_of(256);
    let padded: Vec<u8> = rgba.chunks(length).flat_map(|row| [row, &vec![7; stride - length]].concat()).collect();
    let mut writer = StillWriter::create(path, width, height, text).unwrap();
    for band in padded.chunks(stride * 131) {
        writer.write_rows(band, stride, (band.len() / stride) as u32).unwrap();
    }
    writer.finish().unwrap();
}

#[test]
fn a_png_keeps_its_pixels_and_text_at_any_width() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("São Paulo 1.PNG");
    let patchwork = |x, y, c| if (x / 300 + y / 70) % 2 == 0 { noise(x, y, c) >> (y / 40) } else { 0 };
    for (width, height) in [(1, 1), (1, 300), (1366, 300)] {
        write_padded(&path, width, height, &picture(width, height, 4, patchwork).data, &[("key", "東京\n".into())]);
        let bytes = fs::read(&path).unwrap();
        assert_eq!(decode(&bytes, "").unwrap(), picture(width, height, 3, patchwork));
        assert_eq!(png_text(&bytes, "key").unwrap().as_deref(), Some("東京\n"));
        assert_eq!(png_text(&bytes, "other").unwrap(), None);

        let mut checking = png::Decoder::new(std::io::Cursor::new(&bytes));
        checking.ignore_checksums(false);
        let mut reader = checking.read_info().unwrap();
        assert!(reader.info().srgb.is_some());
        reader.next_frame(&mut vec![0; (width * height * 3) as usize]).unwrap();
    }
    assert_eq!(names_in(folder.path()).len(), 1);
}

#[test]
fn a_png_is_at_most_1_3_times_the_size_that_zlib_level_6_gives() {
    let shade = |x: u32, y: u32, c: usize| (x as f32 * 0.04 + y as f32 * 0.2) * (0.6 + 0.2 * c as f32);
    let texture =
        picture(1280, 720, 3, |x, y, c| shade(x, y, c) as u8 + noise(x / 2, y / 2, c) / 32 + noise(x, y, c) / 64);
    let dithered = picture(1280, 720, 3, |x, y, c| (shade(x, y, c) + f32::from(noise(x, y, 0)) / 256.0) as u8);
    for picture in [texture, dithered] {
        let mut zlib = Vec::new();
        let mut encoder = png::Encoder::new(&mut zlib, picture.width, picture.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(6));
        encoder.write_header().unwrap().write_image_data(&picture.data).unwrap();
        let ours = picture.to_png().unwrap();
        assert!(ours.len() * 10 <= zlib.len() * 13, "{} bytes against {}", ours.len(), zlib.len());
        assert_eq!(decode(&ours, "").unwrap(), picture);
    }
}

#[test]
fn png_strips_join_whichever_bit_they_end_on() {
    // Each width gives other bits, and each band is a strip of its own.
    let path = tempfile::Builder::new().suffix(".png").tempfile().unwrap().into_temp_path();
    let grain = |x, y, c| 100 + noise(x, y, c) / 32;
    for width in 200..224 {
        write_padded(&path, width, 140, &picture(width, 140, 4, grain).data, &[]);
        assert_eq!(decode(&fs::read(&path).unwrap(), "").unwrap(), picture(width, 140, 3, grain));
    }
}

#[test]
fn a_png_keeps_alpha_and_over_black_is_the_rows_again() {
    let path = tempfile::Builder::new().suffix(".png").tempfile().unwrap().into_temp_path();
    // Every colour with every alpha, among them glows that are brighter than their alpha.
    let rows = picture(256, 256, 4, |x, y, c| [x, x / 2, 0, y][c] as u8);
    let mut writer = StillWriter::with_alpha(&path, 256, 256, &[], Alpha::Kept).unwrap();
    rows.data.chunks(1024 * 64).for_each(|band| writer.write_rows(band, 1024, 64).unwrap());
    writer.finish().unwrap();
    let read = decode(&fs::read(&path).unwrap(), "").unwrap();
    assert_eq!(read.channels, 4);
    for (straight, given) in read.data.chunks(4).zip(rows.data.chunks(4)) {
        assert_eq!(straight[3], given[3].max(given[0]));
        let over_black = |c: usize| f64::from(straight[c]) * f64::from(straight[3]) / 255.0;
        assert!((0..3).all(|c| (over_black(c) - f64::from(given[c])).abs() <= 0.5), "{given:?} as {straight:?}");
    }
}

#[test]
fn a_jpeg_refuses_alpha() {
    let folder = tempfile::tempdir().unwrap();
    let error = StillWriter::with_alpha(&folder.path().join("a.jpg"), 2, 2, &[], Alpha::Kept).err().unwrap();
    assert!(error.to_string().contains("a JPEG cannot be transparent"), "{error}");
    assert!(names_in(folder.path()).is_empty());
}

#[test]
fn a_jpeg_is_close_to_its_pixels() {
    let path = tempfile::Builder::new().suffix(".JPEG").tempfile().unwrap().into_temp_path();
    let ramp = |x: u32, y: u32, c| [x, y, 90, 255][c] as u8;
    write_padded(&path, 201, 203, &picture(201, 203, 4, ramp).data, &[]);
    let read = decode(&fs::read(&path).unwrap(), "").unwrap();
    assert_eq!((read.width, read.height), (201, 203));
    assert!(read.data.iter().zip(&picture(201, 203, 3, ramp).data).all(|(a, b)| a.abs_diff(*b) <= 4));
}

#[test]
fn an_exr_keeps_its_floats() {
    let path = tempfile::Builder::new().suffix(".exr").tempfile().unwrap().into_temp_path();
    let colour = |i: usize| [(i % 37) as f32 * 100.0, (i / 37) as f32 / 64.0, 3e-9, 1.0];
    let rgba: Vec<u8> = (0..37 * 300).flat_map(colour).flat_map(f32::to_ne_bytes).collect();
    write_padded(&path, 37, 300, &rgba, &[]);
    let read = exr::prelude::read_first_rgba_layer_from_file(
        &path,
        |size, _| vec![[0.0; 4]; size.area()],
        |pixels, at, rgba: (f32, f32, f32, f32)| pixels[at.y() * 37 + at.x()] = rgba.into(),
    );
    assert!(read.unwrap().layer_data.channel_data.pixels.into_iter().eq((0..37 * 300).map(colour)));
}

#[test]
fn an_unfinished_picture_leaves_the_old_file_and_nothing_else() {
    for name in ["a.png", "a.jpg", "a.exr"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, "old").unwrap();
        let mut writer = StillWriter::create(&path, 2, 2, &[]).unwrap();
        writer.write_rows(&[0; 32], 32, 1).unwrap();
        // Other systems have no nameless files, so a hidden draft is there meanwhile.
        assert!(!cfg!(target_os = "linux") || names_in(folder.path()) == [name]);
        assert!(writer.finish().is_err());
        assert_eq!(names_in(folder.path()), [name]);
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}

#[test]
fn a_bad_output_is_refused_before_any_work() {
    for (path, cause) in [("a.bmp", ".png, .jpg or .exr"), ("missing/a.png", "no folder missing"), (".", "a folder")] {
        let error = StillFormat::of(Path::new(path)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn files_get_ordinary_permissions_and_links_are_written_through() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [plain, atomic, link] = ["plain", "atomic", "link"].map(|name| folder.path().join(name));
    fs::write(&plain, "").unwrap();
    symlink("atomic", &link).unwrap();
    AtomicFile::save(&link, b"new").unwrap();
    assert_eq!(atomic.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());

    fs::set_permissions(&atomic, fs::Permissions::from_mode(0o640)).unwrap();
    AtomicFile::save(&link, b"newer").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&atomic).unwrap(), b"newer");
    assert_eq!(atomic.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_written_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| fs::read(&pipe).unwrap());
        let mut file = AtomicFile::create(&pipe).unwrap();
        file.write_all(b"through").unwrap();
        file.commit().unwrap();
        assert_eq!(reader.join().unwrap(), b"through");
    });
    assert!(!pipe.is_file());
}
