//! `daylit timelapse`: folders, shards, resuming, video and the pipe.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Command, Stdio};

use daylit::media::decode;

use crate::desktop::{Running, wait_for};
use crate::images::{names_in, picture};
use crate::support::{Folder, is_refused};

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
    let (claims, frames): (Vec<_>, Vec<_>) =
        files(&folder, "out").into_iter().partition(|(name, _)| name.starts_with(".daylit-run-"));
    assert!(claims.len() <= 1 && frames.iter().all(|frame| whole.contains(frame)));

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
    folder.refuses(&format!("{} -o out --only 6..8 --resume", DAY.replace("4h", "1h")), "another scene");
    folder.refuses(&format!("{} -o out --resume", DAY.replace("06-22", "06-21T12:00")), "past the end");
    folder.refuses(&format!("{DAY} -o out --overwrite --day-map absent.png"), "absent.png");
    folder.refuses(&format!("{DAY} -o out --overwrite --scene out/frame_000003.png"), "also an input");
    assert!(files(&folder, "out") == before);

    folder.ok(&format!("{} -o out --overwrite", DAY.replace("4h", "12h")));
    assert_eq!(names_in(&folder.path("out")), ["frame_000000.png", "frame_000001.png", "notes.txt"]);
}

#[test]
fn frames_with_no_scene_are_never_replaced() {
    let folder = Folder::new();
    for (name, theirs) in [("png", picture(8, 4, 3, |_, _, _| 9).to_png().unwrap()), ("other", b"GIF89a".into())] {
        folder.write(&format!("{name}/frame_000001.png"), &theirs);
        for options in ["--no-metadata --only 0..4", "--only 2..4", "--resume"] {
            folder.refuses(&format!("{DAY} -o {name} {options}"), "does not record its scene");
        }
        assert!(files(&folder, name) == [("frame_000001.png".into(), theirs)]);
    }
    for shard in ["0..2", "2.."] {
        folder.ok(&format!("{DAY} -o bare --no-metadata --only {shard}"));
    }
    assert_eq!(files(&folder, "bare").len(), 6);
}

#[test]
fn a_folder_in_use_admits_only_its_own_job_until_that_is_killed() {
    let folder = Folder::new();
    // With no metadata in the frames, only the claim can tell the jobs apart.
    let job = format!("{ENDLESS} -o out --no-metadata");
    let running = Running(folder.command(&format!("{job} --only 2..")).spawn().unwrap());
    wait_for("a frame", || folder.path("out/frame_000002.png").metadata().ok());
    for rival in [&format!("{job} --only 0..1 --power 2"), &format!("{job} --overwrite"), &job] {
        folder.refuses(rival, "another time-lapse is being drawn");
    }
    folder.ok(&format!("{job} --only 0..1"));
    drop(running);
    folder.ok(&format!("{DAY} -o out --overwrite"));
    assert_eq!(names_in(&folder.path("out")).len(), 6);
}

#[test]
fn of_two_rivals_that_start_together_one_draws_the_whole_film() {
    let folder = Folder::new();
    for (name, rivals) in
        [("plain", ["", "--power 2"]), ("shards", ["--only ..3 --resume", "--only 3.. --resume --power 2"])]
    {
        let start =
            |options| folder.command(&format!("{DAY} -o {name} {options}")).stderr(Stdio::null()).spawn().unwrap();
        let codes = rivals.map(start).map(|mut rival| rival.wait().unwrap().code().unwrap());
        assert!(codes == [0, 2] || codes == [2, 0], "{name}: {codes:?}");
        folder.ok(&format!("{DAY} -o {name}-alone {}", rivals[usize::from(codes[1] == 0)]));
        assert!(files(&folder, name) == files(&folder, &format!("{name}-alone")));
    }
}

#[test]
fn nothing_is_lost_to_a_broken_map_for_a_later_month() {
    let folder = Folder::new();
    folder.ok(&format!("{DAY} -o out"));
    let before = files(&folder, "out");
    let map = picture(64, 32, 3, |x, y, _| (x * y) as u8).to_png().unwrap();
    for month in 1..=12 {
        folder.write(&format!("{month:02}.png"), &map);
    }
    // Its header is sound.
    folder.write("09.png", &map[..map.len() / 2]);
    for range in
        ["--from 2024-01-01 --to 2025-01-01", "--from 1900-01-01 --to 2100-01-01", "--from 2024-09-01 --to 2024-10-01"]
    {
        for output in ["out --overwrite", "new"] {
            folder.refuses(
                &format!("timelapse {SCENE} {range} --step 1mo --day-map {{month}}.png -o {output}"),
                "09.png",
            );
        }
    }
    assert!(files(&folder, "out") == before && !folder.path("new").exists());
}

#[test]
fn a_markers_image_is_not_an_output() {
    let folder = Folder::new();
    let image = picture(8, 4, 3, |_, _, _| 9).to_png().unwrap();
    for (name, output) in [("out/frame_000001.png", "out --overwrite"), ("pin.gif", "./pin.gif")] {
        folder.write(name, &image);
        folder.write("markers.txt", format!("0 0 image={name}"));
        folder.refuses(&format!("{DAY} --markers markers.txt -o {output}"), "also an input");
        assert!(read(&folder, name) == image);
    }
}

#[test]
fn no_command_replaces_a_write_protected_file() {
    let folder = Folder::new();
    folder.ok(&format!("render {SCENE} -o a.png"));
    for (command, name) in [
        (format!("render {SCENE} -o kept.jpg"), "kept.jpg"),
        (format!("{DAY} -o kept.mp4"), "kept.mp4"),
        (format!("{DAY} -o out --overwrite"), "out/frame_000003.png"),
        ("compare a.png a.png --diff kept.png".into(), "kept.png"),
        ("compare a.png a.png --report kept.html".into(), "kept.html"),
        ("almanac --place Oslo --plot chart.png".into(), "chart.png"),
    ] {
        folder.write(name, "old");
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o444)).unwrap();
        folder.refuses(&command, "write-protected");
        assert_eq!(read(&folder, name), b"old");
    }
}

#[test]
fn a_replaced_file_keeps_its_owner_and_permissions() {
    let folder = Folder::new();
    let path = folder.path("theirs.png");
    folder.write("theirs.png", "old");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    if path.metadata().unwrap().uid() == 0 {
        std::os::unix::fs::chown(&path, Some(12345), Some(54321)).unwrap();
    }
    let rights = || path.metadata().map(|found| (found.uid(), found.gid(), found.mode())).unwrap();
    let before = rights();
    folder.ok(&format!("render {SCENE} -o theirs.png"));
    assert_eq!((rights(), folder.image("theirs.png").width), (before, 65));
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

fn fake_ffmpeg(folder: &Folder, script: &str) {
    folder.write("bin/ffmpeg", format!("#!/bin/sh\n{script}"));
    fs::set_permissions(folder.path("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn an_ffmpeg_without_libx264_uses_another_encoder_or_is_told_of_webm() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("{DAY} -o a.mp4"));
    command.env("PATH", folder.path("bin"));
    // It lists one encoder, and its video is its arguments.
    let script =
        "case $* in *-encoders) echo ' V..... NAME  like libx264';; *) /bin/cat >/dev/null; echo \"$*\";; esac";
    fake_ffmpeg(&folder, &script.replace("NAME", "h264_vaapi"));
    is_refused(&mut command, "without libx264; install another, or write a .webm");
    fake_ffmpeg(&folder, &script.replace("NAME", "libopenh264"));
    assert!(command.status().unwrap().success());
    let arguments = String::from_utf8(read(&folder, "a.mp4")).unwrap();
    assert!(arguments.contains("-c:v libopenh264 -b:v") && !arguments.contains("-crf"), "{arguments}");
    // ffmpeg 4.3 takes its tags from these alone.
    assert!(arguments.contains("-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"), "{arguments}");
}

#[test]
fn a_name_with_a_dot_can_be_a_folder() {
    let folder = Folder::new();
    for name in ["2024.06.21", "take.v2", "day.ogv/"] {
        folder.ok(&format!("{DAY} --only 0..1 -o {name}"));
        assert_eq!(names_in(&folder.path(name)), ["frame_000000.png"]);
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
            fake_ffmpeg(&folder, script);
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
        ("--step 1h -o day.ogv", ".mp4, .webm or .gif"),
        ("--step 1h -o day.H264", ".mp4, .webm or .gif"),
        ("--step 1h -o day.ts", ".mp4, .webm or .gif"),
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
