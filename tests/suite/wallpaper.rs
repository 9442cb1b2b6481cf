//! `daylit wallpaper`, on an X server of its own, with the real `gsettings`, and with stand-ins for other desktops.

mod monitors;
mod sway;

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use daylit::media::{Image, decode, png_text};
use daylit::scene::METADATA_KEY;

use crate::desktop::{Desktop, Running, SCREEN, wait_for};
use crate::images::{names_in, picture};
use crate::support::Folder;

const SMALL: &str = "--look lambert --size 64x36";
const HOME: &str = "José at home";

/// Gives a command a home, programs and a runtime folder of its own, and nothing of the real desktop's.
fn isolate<'a>(folder: &Folder, command: &'a mut Command) -> &'a mut Command {
    fs::create_dir_all(folder.path("run")).unwrap();
    if !folder.path("bin/systemctl").exists() {
        stand_in(folder, "systemctl", "exit 1");
    }
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    command.env_clear().env("PATH", path).env("HOME", folder.path(HOME)).env("XDG_RUNTIME_DIR", folder.path("run"));
    command.env("GSETTINGS_BACKEND", "keyfile")
}

fn wallpaper(folder: &Folder, desktop: &str, arguments: &str) -> Command {
    let mut command = folder.command(&format!("wallpaper {arguments}"));
    isolate(folder, &mut command).env("XDG_CURRENT_DESKTOP", desktop);
    command
}

/// A program that logs its arguments, a line each, and then runs `script`.
fn stand_in(folder: &Folder, program: &str, script: &str) {
    let name = format!("bin/{program}");
    folder.write(&name, format!("#!/bin/sh\nprintf '%s\\n' \"$@\" >> \"$0.log\"\n{script}"));
    fs::set_permissions(folder.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

fn file(folder: &Folder, letter: char) -> String {
    folder.path(&format!("{HOME}/.local/share/daylit/wallpaper-{letter}.png")).display().to_string()
}

/// The part with this left, top, width and height.
fn crop(image: &Image, [left, top, width, height]: [u32; 4]) -> Image {
    let rows = image.data.chunks(image.stride()).skip(top as usize).take(height as usize);
    let bytes = left as usize * image.channels..(left + width) as usize * image.channels;
    Image { width, height, channels: image.channels, data: rows.flat_map(|row| &row[bytes.clone()]).copied().collect() }
}

/// Of any channel, or 255 for pictures of different shapes.
fn worst_difference(a: &Image, b: &Image) -> u8 {
    let differences = a.data.iter().zip(&b.data).map(|(a, b)| a.abs_diff(*b));
    differences.max().filter(|_| (a.width, a.height, a.channels) == (b.width, b.height, b.channels)).unwrap_or(255)
}

#[test]
fn plain_x11_shows_the_picture_at_the_screens_size() {
    let (folder, desktop) = (Folder::new(), Desktop::new());
    for (letter, time, replaced) in [('a', "12:00", String::new()), ('b', "18:00", file(&folder, 'a'))] {
        let mut command = wallpaper(&folder, "", &format!("--look lambert --time 2024-06-21T{time}Z"));
        assert_eq!(printed(desktop.host(&mut command)), replaced);
        let bytes = fs::read(file(&folder, letter)).unwrap();
        assert_eq!(png_text(&bytes, METADATA_KEY).unwrap(), None);
        let saved = decode(&bytes, "").unwrap();
        assert_eq!([saved.width as usize, saved.height as usize], SCREEN);
        assert!(saved.data.iter().any(|&byte| byte > 100));
        assert!(saved.data.chunks(saved.stride()).enumerate().all(|(y, row)| desktop.row(y, SCREEN[0]) == row));
    }
}

#[test]
fn gnome_gets_a_new_name_each_time_in_light_and_dark_mode() {
    let folder = Folder::new();
    let gsettings = |arguments: &str| printed(isolate(&folder, Command::new("gsettings").args(arguments.split(' '))));
    gsettings("set org.gnome.desktop.interface color-scheme prefer-dark");
    gsettings("set org.gnome.desktop.background picture-uri-dark file:///my%20cat.jpg");
    for (letter, replaced) in [('a', "/my cat.jpg".into()), ('b', file(&folder, 'a')), ('a', file(&folder, 'b'))] {
        assert_eq!(printed(&mut wallpaper(&folder, "ubuntu:GNOME", SMALL)), replaced);
        let uri = format!("'file://{}'", file(&folder, letter).replace(' ', "%20").replace('é', "%C3%A9"));
        for key in ["picture-uri", "picture-uri-dark"] {
            assert_eq!(gsettings(&format!("get org.gnome.desktop.background {key}")), uri);
        }
    }
    assert_eq!(names_in(&folder.path(&format!("{HOME}/.local/share/daylit"))).len(), 2);
}

#[test]
fn gnome_that_stores_nothing_is_an_error() {
    let folder = Folder::new();
    let output = wallpaper(&folder, "GNOME", SMALL).env("GSETTINGS_BACKEND", "memory").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot reach the desktop"), "{output:?}");
}

#[test]
fn kde_xfce_and_sway_are_given_each_file_in_turn() {
    let backdrops = "case $3 in --list) printf '/a/last-image\\n/a/style\\n/b/last-image\\n';; esac";
    for (desktop, program, script, call) in [
        ("KDE", "plasma-apply-wallpaperimage", "", "FILE\n"),
        ("XFCE", "xfconf-query", backdrops, "--property\n/b/last-image\n--set\nFILE\n"),
        ("sway", "swaymsg", "", "output * bg \"FILE\" fill\n"),
    ] {
        let folder = Folder::new();
        stand_in(&folder, program, script);
        for letter in ['a', 'b', 'a'] {
            printed(&mut wallpaper(&folder, desktop, SMALL));
            let log = fs::read_to_string(folder.path(&format!("bin/{program}.log"))).unwrap();
            assert!(log.ends_with(&call.replace("FILE", &file(&folder, letter))), "{log}");
        }
    }
}

#[test]
fn sway_is_never_given_a_name_that_it_would_expand() {
    let folder = Folder::new();
    stand_in(&folder, "swaymsg", "");
    let output = wallpaper(&folder, "sway", SMALL).env("XDG_DATA_HOME", folder.path("$(date)")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("misread"), "{output:?}");
    assert!(!folder.path("bin/swaymsg.log").exists());
}

#[test]
fn from_cron_the_session_is_found_or_missed_out_loud() {
    let folder = Folder::new();
    let output = wallpaper(&folder, "", SMALL).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no desktop session"), "{output:?}");

    stand_in(&folder, "systemctl", "echo LANG=C; echo XDG_CURRENT_DESKTOP=sway; echo SWAYSOCK=stand-in");
    stand_in(&folder, "swaymsg", "test \"$SWAYSOCK\" = stand-in");
    printed(&mut wallpaper(&folder, "", SMALL));
    assert!(folder.path("bin/swaymsg.log").exists());
}

#[test]
fn every_rereads_the_map_and_keeps_the_last_good_picture() {
    let folder = Folder::new();
    let set_map = |bytes: &[u8]| daylit::media::AtomicFile::save(&folder.path("map.png"), bytes).unwrap();
    let grey = |value: u8| picture(8, 4, 3, |_, _, _| value).to_png().unwrap();
    let shown = || {
        let log = fs::read_to_string(folder.path("bin/plasma-apply-wallpaperimage.log")).ok()?;
        Some(decode(&fs::read(log.lines().last()?).ok()?, "").unwrap().data[(18 * 64 + 32) * 3])
    };
    stand_in(&folder, "plasma-apply-wallpaperimage", "");
    set_map(&grey(100));
    let mut command =
        wallpaper(&folder, "KDE", &format!("{SMALL} --view map --ambient 1 --day-map map.png --every 1s"));
    let mut running = Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    assert_eq!(wait_for("the first picture", shown), 100);

    set_map(&grey(200)[..60]);
    let complaint = BufReader::new(running.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(complaint.contains("map.png") && complaint.contains("truncated"), "{complaint}");
    assert_eq!(shown(), Some(100));

    set_map(&grey(200));
    wait_for("the new map", || shown().filter(|&value| value == 200));
}

#[test]
fn an_interval_under_a_second_is_refused() {
    let folder = Folder::new();
    for every in ["0s", "-5m", "10ms"] {
        let output = wallpaper(&folder, "", &format!("--every {every}")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("at least 1s"), "{output:?}");
    }
}

#[test]
fn a_markers_image_is_not_replaced() {
    let folder = Folder::new();
    let (path, image) = (file(&folder, 'a'), picture(8, 4, 3, |_, _, _| 9).to_png().unwrap());
    folder.write(&path, &image);
    folder.write(&file(&folder, 'b'), &image);
    folder.write("markers.csv", format!("lat,lon,image\n0,0,{path}\n0,9,{}", file(&folder, 'b')));
    let mut command = wallpaper(&folder, "GNOME", &format!("{SMALL} --markers markers.csv"));
    crate::support::is_refused(&mut command, "also an input");
    assert!(['a', 'b'].iter().all(|&letter| fs::read(file(&folder, letter)).unwrap() == image));
}
