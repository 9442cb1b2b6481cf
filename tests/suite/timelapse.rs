//! `daylit timelapse`: folders, shards, resuming, video and the pipe.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Command, Stdio};

use daylit::media::decode;

use crate::desktop::{Running, wait_for};
use crate::images::{names_in, picture};
use crate::support::Folder;

const SCENE: &str = "--look lambert --size 65x37";
/// Six frames.
const DAY: &str = "timelapse --look lambert --size 65x37 --from 2024-06-21 --to 2024-06-22 --step 4h";
/// More frames than a test waits for.
const ENDLESS: &str = "timelapse --look lambert --size 320x200 --from 2024-06-21 --to 2024-06-22 --step 1s";

fn read(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

/// Every file in a folder, with its contents.
fn files(folder: &Folder, name: &str) -> Vec<(String, Vec<u8>)> {
    names_in(&folder.path(name))
        .into_iter()
        .map(|file| (file.clone(), read(folder, &format!("{name}/{file}"))))
        .collect()
}

fn printed(folder: &Folder, program: &str, arguments: &str) -> Vec<u8> {
    let output = Command::new(program).args(arguments.split(' ')).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn each_frame_is_the_file_that_render_writes() {
    let folder = Folder::new();
    for month in 1..=12 {
        folder.write(&format!("{month:02}.png"), picture(8, 4, 3, |x, _, _| month * 20 + x as u8).to_png().unwrap());
    }
    for scene in [format!("{SCENE} --day-map {{month}}.png"), "--size 65x37 --place Oslo --show clock".to_owned()] {
        folder.ok(&format!(
            "timelapse {scene} --from 2024-01-31T12:00 --to 2024-04-30T12:00 --step 1mo -o out --overwrite"
        ));
        assert_eq!(names_in(&folder.path("out")), ["frame_000000.png", "frame_000001.png", "frame_000002.png"]);
        for (number, date) in ["01-31", "02-29", "03-31"].iter().enumerate() {
            folder.ok(&format!("render {scene} --time 2024-{date}T12:00 -o still.png"));
            assert!(
                read(&folder, "still.png") == read(&folder, &format!("out/frame_00000{number}.png")),
                "{scene} {date}"
            );
        }
    }
}

#[test]
fn shards_under_gnu_parallel_equal_one_run() {
    let folder = Folder::new();
    folder.ok(&format!("{DAY} -o whole"));
    let daylit = env!("CARGO_BIN_EXE_daylit");
    printed(&folder, "parallel", &format!("--quote --jobs 3 {daylit} {DAY} --only {{}} -o shared ::: 0..2 2..5 5..99"));
    assert_eq!(files(&folder, "whole").len(), 6);
    assert!(files(&folder, "shared") == files(&folder, "whole"));
}

#[test]
fn a_day_at_ten_minutes_killed_and_resumed_is_the_same_144_frames() {
    let folder = Folder::new();
    let job = DAY.replace("4h", "10m");
    folder.ok(&format!("{job} -o whole"));
    let running = Running(folder.command(&format!("{job} -o out")).spawn().unwrap());
    let kept = wait_for("a frame", || folder.path("out/frame_000002.png").metadata().ok());
    drop(running);
    let whole = files(&folder, "whole");
    assert!(files(&folder, "out").iter().all(|frame| whole.contains(frame)));

    // As a power cut might leave them.
    folder.write("out/frame_000000.png", "");
    folder.write("out/frame_000001.png", &whole[1].1[..whole[1].1.len() - 40]);
    folder.ok(&format!("{job} -o out --resume"));
    assert_eq!(whole.len(), 144);
    assert!(files(&folder, "out") == whole);
    assert_eq!(folder.path("out/frame_000002.png").metadata().unwrap().ino(), kept.ino());
}

#[test]
fn frames_that_are_there_are_protected() {
    let folder = Folder::new();
    folder.ok(&format!("{DAY} -o out"));
    folder.write("out/notes.txt", "mine");
    let before = files(&folder, "out");
    folder.refuses(&format!("{DAY} -o out"), "--resume, --only or --overwrite");
    folder.refuses(&format!("{DAY} -o out --resume --power 2"), "power");
    folder.refuses(&format!("{DAY} -o out --only 2..4 --power 2"), "another scene");
    folder.refuses(&format!("{} -o out --resume", DAY.replace("06-22", "06-21T12:00")), "past the end");
    folder.refuses(&format!("{DAY} -o out --overwrite --day-map absent.png"), "absent.png");
    folder.refuses(&format!("{DAY} -o out --overwrite --scene out/frame_000003.png"), "also an input");
    assert!(files(&folder, "out") == before);

    folder.ok(&format!("{} -o out --overwrite", DAY.replace("4h", "12h")));
    assert_eq!(names_in(&folder.path("out")), ["frame_000000.png", "frame_000001.png", "notes.txt"]);
}

#[test]
fn the_pipe_carries_the_frames_pixels_and_the_day_cycle_sets_the_step() {
    let folder = Folder::new();
    folder.ok(&format!("{DAY} -o out"));
    let frames = files(&folder, "out").into_iter().flat_map(|(name, bytes)| decode(&bytes, &name).unwrap().data);
    let rgba: Vec<u8> = frames.collect::<Vec<_>>().chunks(3).flat_map(|rgb| [rgb[0], rgb[1], rgb[2], 255]).collect();
    // A day in three seconds at two frames a second is six frames too.
    for spacing in ["--step 4h", "--frames 6", "--day-length 0.05 --fps 2"] {
        assert!(folder.run(&format!("{} -o -", DAY.replace("--step 4h", spacing))).stdout == rgba, "{spacing}");
    }
    let sevenths = folder.run(&format!("{} -o -", DAY.replace("--step 4h", "--day-length 0.05 --fps 7")));
    assert_eq!(sevenths.stdout.len(), 21 * 65 * 37 * 4);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("{ENDLESS} -o -"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn videos_have_every_frame_in_the_right_colours_at_an_odd_size() {
    let folder = Folder::new();
    let colour = [200, 60, 30];
    folder.write("red.png", picture(8, 4, 3, |_, _, c| colour[c]).to_png().unwrap());
    let tags = "pix_fmt=yuv420p|color_range=tv|color_space=bt709|color_transfer=iec61966-2-1|color_primaries=bt709";
    for (name, size, tags) in [("mp4", (66, 38), tags), ("WEBM", (65, 37), tags), ("gif", (65, 37), "")] {
        // A name that ffmpeg would take for an option, a protocol or a pattern.
        let awkward = format!("-y pipe:%d $(é).{name}");
        folder.ok(&format!("{DAY} --view map --day-map red.png --ambient 1 --fps 25 '--output={awkward}'"));
        fs::rename(folder.path(&awkward), folder.path("video")).unwrap();

        let facts = String::from_utf8(printed(&folder, "ffprobe", "-v error -show_streams -of compact video")).unwrap();
        assert!(tags.split('|').chain(["r_frame_rate=25/1"]).all(|tag| facts.contains(tag)), "{facts}");
        let rgb = printed(
            &folder,
            "ffmpeg",
            "-v error -i video -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24 -",
        );
        assert_eq!(rgb.len(), 6 * size.0 * size.1 * 3, "{name}");
        let middle = &rgb[(18 * size.0 + 32) * 3..][..3];
        assert!(middle.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= 3), "{name}: {middle:?}");
    }
}

#[test]
fn a_missing_or_failing_ffmpeg_leaves_the_old_video() {
    let folder = Folder::new();
    folder.write("out/a.mp4", "old");
    for (script, cause) in [
        (None, "install it"),
        (Some("echo Unknown encoder >&2; exit 1"), "Unknown encoder"),
        (Some("/bin/cat; echo No space left >&2; exit 1"), "No space left"),
    ] {
        if let Some(script) = script {
            folder.write("bin/ffmpeg", format!("#!/bin/sh\n{script}"));
            fs::set_permissions(folder.path("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let output = folder.command(&format!("{DAY} -o out/a.mp4")).env("PATH", folder.path("bin")).output().unwrap();
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
        assert_eq!(files(&folder, "out"), [("a.mp4".into(), b"old".into())]);
    }
}

#[test]
fn a_full_disk_is_reported() {
    let folder = Folder::new();
    for name in ["full.mp4", "full.webm", "full.gif"] {
        std::os::unix::fs::symlink("/dev/full", folder.path(name)).unwrap();
        folder.refuses(&format!("{DAY} -o {name}"), "No space left");
    }
    let output =
        folder.command(&format!("{DAY} -o -")).stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"), "{output:?}");
}

#[test]
fn a_signal_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    let poster = "render --look lambert --size 32768x32768";
    for (job, name, signal) in [(ENDLESS, "a.mp4", "INT"), (ENDLESS, "b.gif", "TERM"), (poster, "c.png", "TERM")] {
        folder.write(&format!("{name}.d/{name}"), "old");
        let mut running = Running(folder.command(&format!("{job} -o {name}.d/{name}")).spawn().unwrap());
        let id = running.0.id();
        wait_for("the new file to be open", || {
            let mut open =
                fs::read_dir(format!("/proc/{id}/fd")).ok()?.flatten().flat_map(|fd| fs::read_link(fd.path()));
            open.find(|file| file.to_string_lossy().contains(&format!("{name}.d/")))
        });
        printed(&folder, "kill", &format!("-{signal} {id}"));
        assert!(!running.0.wait().unwrap().success());
        assert_eq!(files(&folder, &format!("{name}.d")), [(name.into(), b"old".into())]);
    }
}

#[test]
fn a_job_that_cannot_be_is_refused() {
    let folder = Folder::new();
    let range = "timelapse --from 2024-06-21 --to 2024-06-22";
    for (arguments, cause) in [
        ("-o out", "--step"),
        ("--step 0s -o out", "more than zero"),
        ("--step -1h -o out", "more than zero"),
        ("--frames 0 -o out", "at least 1"),
        ("--frames 1000001 -o out", "1,000,000"),
        ("--step 1h --frames 3 -o out", "cannot be used with"),
        ("--step 1h --time now -o out", "--time"),
        ("--step 1h --rate 5 -o out", "no effect"),
        ("--step 1h --fps 10 -o out", "no effect"),
        ("--step 1h --fps nan -o a.mp4", "--fps"),
        ("--step 1h --fps 0 -o a.mp4", "--fps"),
        ("--step 1h --fps 60 -o a.gif", "at most 50"),
        ("--step 1h -o a.mov", ".mp4"),
        ("--step 1h -o absent/a.mp4", "no folder"),
        ("--step 1h --only 0..2 -o a.mp4", "folder"),
        ("--step 1h --only 3..3 -o out", "A..B"),
        ("--step 1h --only 24..30 -o out", "24 frames"),
        ("--step 1h --resume --no-metadata -o out", "cannot be used with"),
    ] {
        folder.refuses(&format!("{range} {arguments}"), cause);
    }
    folder.refuses("timelapse --from 2024-06-22 --to 2024-06-21 --step 1h -o out", "empty");
    folder.refuses("timelapse --from now --to now+1d --step 1h --only 0..2 -o out", "now");
    assert!(names_in(&folder.path("")).is_empty());
}
