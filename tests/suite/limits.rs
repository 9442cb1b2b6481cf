//! What lies past a stated limit, or is no sensible number, is refused with little time and memory.

use crate::support::{Folder, is_refused};

/// The system ends the program after a second of the processor's time, and gives it 2 GB.
#[track_caller]
fn refuses_cheaply(folder: &Folder, arguments: &str, cause: &str) {
    is_refused(&mut folder.shell(&format!("ulimit -t 1 -v 2000000; exec daylit {arguments}")), cause);
}

#[test]
fn each_limit_is_refused_within_a_second_and_2_gb() {
    let folder = Folder::new();
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 32_769, 16_384).write_header());
    folder.write("big.png", header);
    folder.write("markers", "1 2 \"a\"\n".repeat(100_001));
    folder.write("big.toml", "#".repeat(1_000_001));
    for (arguments, cause) in [
        ("render --time 1899-12-31T23:59Z -o x.png", "1900"),
        ("sun --time 2100-01-01T00:00Z", "2099"),
        ("sun --from 2024-01-01 --to 2200-01-01 --step 1s", "2099"),
        ("events --from 2024-01-01 --to 2200-01-01", "2099"),
        ("almanac --place Oslo --days 100000", "2099"),
        ("render --size 32769x100 -o x.png", "32768"),
        ("render --day-map big.png -o x.png", "32768x16384"),
        ("render --day-map /dev/zero -o x.png", "image"),
        ("render --markers markers -o x.png", "100,000 markers"),
        ("timelapse --from 2024-01-01 --to 2025-01-01 --frames 1000001 -o frames", "1,000,000"),
        ("timelapse --from 1900-01-02 --to 2099-01-01 --step 1s -o frames", "1,000,000"),
        ("render --scene big.toml -o x.png", "1 MB"),
        ("render --scene /dev/zero -o x.png", "1 MB"),
    ] {
        refuses_cheaply(&folder, arguments, cause);
    }
    assert!(!folder.path("x.png").exists() && !folder.path("frames").exists());
}

#[test]
fn the_commands_own_numbers_refuse_extremes() {
    let folder = Folder::new();
    folder.ok("render --size 8x8 -o a.png");
    let day = "--from 2024-01-01 --to 2024-01-02";
    for (command, option, unit) in [
        (format!("timelapse {day} -o frames"), "--frames", ""),
        (format!("timelapse {day} -o frames"), "--step", "s"),
        (format!("timelapse {day} --frames 2 -o x.mp4"), "--fps", ""),
        (format!("timelapse {day} --frames 2 -o frames"), "--only", "..0"),
        (format!("sun {day}"), "--step", "s"),
        ("almanac --place Oslo".into(), "--days", ""),
        ("wallpaper".into(), "--every", "s"),
        ("compare a.png a.png".into(), "--max-flip", ""),
        ("compare a.png a.png".into(), "--max-abs", ""),
    ] {
        for number in
            ["nan", "inf", "-1", "1e308", "0"].iter().filter(|number| **number != "0" || !option.contains("max"))
        {
            refuses_cheaply(&folder, &format!("{command} {option} {number}{unit}"), &option[2..]);
        }
    }
}
