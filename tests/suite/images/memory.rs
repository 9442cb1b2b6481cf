//! Large pictures under a limit on memory.
#![cfg(target_os = "linux")]

use std::process::Command;

use daylit::media::{Image, StillWriter};

use super::tags::{Field, tiff};
use crate::support::{Folder, is_refused};

/// The program with so many megabytes of data. Two threads keep the stacks the same on any machine.
fn limited(folder: &Folder, megabytes: u32, arguments: &str) -> Command {
    folder.shell(&format!("ulimit -d {}; RAYON_NUM_THREADS=2 LP_NUM_THREADS=2 daylit {arguments}", megabytes * 1000))
}

#[test]
fn compare_needs_less_memory_than_one_of_its_pictures() {
    let folder = Folder::new();
    // 134 MB each in RGB.
    for (name, last) in [("a.png", 0), ("b.png", 255)] {
        let mut writer = StillWriter::create(&folder.path(name), 1366, 32_768, &[]).unwrap();
        writer.write_rows(&[0; 1366 * 4], 0, 32_767).unwrap();
        writer.write_rows(&[last; 1366 * 4], 0, 1).unwrap();
        writer.finish().unwrap();
    }
    let output = limited(&folder, 120, "compare a.png b.png --diff heat.png").output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("changed_pixels  1366\n"));
}

/// The start of a file of each kind that is held whole, with a header that says 16384x16384.
fn large_files() -> [(&'static str, Vec<u8>); 4] {
    let mut jpeg = include_bytes!("../../data/images/colour-progressive.jpg").to_vec();
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc2]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[0x40, 0, 0x40, 0]);

    let mut png = include_bytes!("../../data/images/colour-interlaced.png").to_vec();
    png[16..24].copy_from_slice(&[0, 0, 0x40, 0, 0, 0, 0x40, 0]);
    let checksum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());

    // Two sides of fourteen bits, each less one.
    let mut webp = include_bytes!("../../data/images/colour.webp").to_vec();
    webp[21..25].copy_from_slice(&(16_382_u32 << 14 | 16_382).to_le_bytes());

    let strip = Image { width: 16_384, height: 16_384, channels: 3, data: vec![0; 9] };
    [
        ("a progressive JPEG", jpeg),
        ("an interlaced PNG", png),
        ("a WebP", webp),
        ("a TIFF in one strip", tiff(&strip, [(259, Field::Shorts(vec![5]))])),
    ]
}

#[test]
fn a_picture_that_must_be_held_whole_is_refused_with_the_memory_that_it_needs() {
    let folder = Folder::new();
    for (kind, file) in large_files() {
        folder.write("big", file);
        for arguments in ["compare big big", "render --day-map big --size 64x32 -o o.png"] {
            let message = is_refused(&mut limited(&folder, 750, arguments), &format!("{kind} is held whole"));
            let megabytes: u32 =
                message.split("big needs ").nth(1).unwrap().split(" MB").next().unwrap().parse().unwrap();
            // The pixels alone are 805 MB.
            assert!((805..6000).contains(&megabytes), "{message}");
        }
    }
}
