//! The viewer as it reaches the screen: these times come from watching an X server's pixels.

#[path = "../../tests/suite/desktop.rs"]
mod desktop;

use crate::measure::{median, ms};
use desktop::{Desktop, Running, wait_for};
use std::{
    fs,
    process::Command,
    thread::sleep,
    time::{Duration, Instant},
};

const SCRUB: Duration = Duration::from_secs(3);

pub fn run() {
    println!("1280x720              launch    key to picture   scrubbing   with panel   CPU at rate 1");
    for (name, options) in [
        ("lambert globe", "--look lambert"),
        ("natural globe", ""),
        ("natural map", "--view map"),
        ("natural sky", "--view sky --place 60,0 --heading 180,20"),
    ] {
        let desktop = Desktop::new();
        let middle = || desktop.row(360, 960);
        let launch = || {
            wait_for("an empty screen", || middle().iter().all(|byte| *byte == 0).then_some(()));
            let mut command = Command::new(env!("CARGO_BIN_EXE_daylit"));
            command.args(["--size", "1280x720", "--time", "2024-06-21T12:00Z"]).args(options.split_whitespace());
            let program = Running(desktop.host(&mut command).spawn().unwrap());
            wait_for("the first picture", || middle().iter().any(|byte| *byte > 0).then_some(()));
            program
        };
        let launch_ms = median((0..7).map(|_| {
            let mut program = None;
            ms(|| program = Some(launch()))
        }));
        let program = launch();
        desktop.focus_viewer();

        // xdotool's own start is timed by a key that does nothing, and is taken off.
        let xdotool_ms = median((0..9).map(|_| ms(|| desktop.xdotool("keyup --delay 0 Right"))));
        let key_ms = median((0..9).map(|_| {
            sleep(Duration::from_millis(300));
            let before = middle();
            ms(|| {
                desktop.xdotool("key --delay 0 Right");
                wait_for("the next picture", || (middle() != before).then_some(()));
            })
        }));

        let scrub = || {
            desktop.xdotool("keydown Right sleep 0.6");
            let (start, mut last, mut frames) = (Instant::now(), middle(), 0);
            while start.elapsed() < SCRUB {
                sleep(Duration::from_millis(4));
                let now = middle();
                frames += u32::from(std::mem::replace(&mut last, now) != last);
            }
            desktop.xdotool("keyup Right key Down sleep 0.3");
            f64::from(frames) / SCRUB.as_secs_f64()
        };
        let plain = scrub();
        desktop.xdotool("key Tab");
        let with_panel = scrub();

        desktop.xdotool("key Tab k sleep 1");
        let busy = cpu_s(&program);
        sleep(Duration::from_secs(5));
        let idle = (cpu_s(&program) - busy) / 5.0 * 100.0;
        let key_ms = key_ms - xdotool_ms;
        println!(
            "{name:18} {launch_ms:6.0} ms {key_ms:14.0} ms {plain:7.0} fps {with_panel:8.0} fps {idle:9.1}% of a core"
        );
    }
    while_busy();
}

/// From a key to the picture that it asks for, at several moments after a click that starts slow work.
fn while_busy() {
    const NOON: &str = "--size 1280x720 --time 2024-06-21T12:00Z --center 0,0";
    println!("\nKey to picture, just after          median      worst");
    for (name, before, after, cache) in [
        ("nothing", "", "", "kept"),
        ("switching the clouds on", "--hide clouds", "", "kept"),
        ("the same, with no cached shaders", "--hide clouds", "", "fresh"),
        ("switching borders on", "", "--show borders", "kept"),
        ("opening a large map", "", "--day-map large.png", "kept"),
        ("starting the path tracer", "", "--pipeline reference", "kept"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let desktop = Desktop::new();
        let daylit = |arguments: String| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_daylit"));
            desktop.host(command.args(arguments.split_whitespace()).current_dir(&folder));
            command
        };
        if after.contains("large.png") {
            daylit("render --view map --look lambert --ambient 1 --size 8192x4096 --no-metadata -o large.png".into())
                .status()
                .unwrap();
        }
        // The strip's one capture is the scene after the change.
        let samples = if after.contains("reference") { "--samples 2" } else { "" };
        assert!(daylit(format!("render {NOON} {after} {samples} -o after.png")).status().unwrap().success());
        let times = [0, 10, 25, 50, 100, 200, 400].map(|delay_ms| {
            let mut command = daylit(format!("{NOON} {before}"));
            if cache == "fresh" {
                command.env("MESA_SHADER_CACHE_DIR", folder.path().join(format!("cache-{delay_ms}")));
            }
            let _program = Running(command.spawn().unwrap());
            desktop.focus_viewer();
            desktop.xdotool("key g mousemove 40 630 sleep 1.5");
            let xdotool_ms = median((0..5).map(|_| ms(|| desktop.xdotool("keyup --delay 0 Right"))));
            desktop.xdotool("click --delay 0 1");
            sleep(Duration::from_millis(delay_ms));
            // Zooming in brings the Earth over this piece of space.
            let is_space = || desktop.row(295, 345).ends_with(&[0; 3]);
            let key_ms = ms(|| {
                desktop.xdotool("key --delay 0 equal");
                wait_for("the next picture", || (!is_space()).then_some(()));
            });
            key_ms - xdotool_ms
        });
        println!("{name:34} {:5.0} ms {:7.0} ms", median(times), times.into_iter().fold(0.0, f64::max));
    }
}

/// The processor time that all of a program's threads have had.
fn cpu_s(program: &Running) -> f64 {
    let threads = fs::read_dir(format!("/proc/{}/task", program.0.id())).unwrap();
    let stats = threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("schedstat")).ok());
    stats.map(|stat| stat.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9).sum()
}
