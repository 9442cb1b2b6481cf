//! Windows' paths, with their drives, spaces and backslashes, and its wallpaper.

use std::fs;
use std::process::Command;

use crate::images::names_in;
use crate::support::{Folder, succeeds};

const PLAIN: &str = "--time 2024-06-21T12:00Z --look lambert";

/// A path from the drive's letter on, in a folder whose name has a space.
fn path(folder: &Folder, name: &str) -> String {
    fs::create_dir_all(folder.path("José at home")).unwrap();
    folder.path(&format!(r"José at home\{name}")).display().to_string()
}

fn wallpaper(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command(&format!("wallpaper {PLAIN} {arguments}"));
    command.env("LOCALAPPDATA", path(folder, "new data"));
    command
}

#[test]
fn paths_work_in_every_option_that_takes_one() {
    let folder = Folder::new();
    let [map, table, arcs, capture, scene, again] =
        ["new 06.png", "table.csv", "arcs.txt", "capture.png", "scene.toml", "again.png"]
            .map(|name| path(&folder, name));
    folder.ok(&format!("render {PLAIN} --view map --size 64x32 -o '{map}'"));
    folder.write(&table, "lat,lon,name\r\n10,20,Here\r\n");
    folder.write(&arcs, "0 0 30 30\r\n");
    let monthly = map.replace("06.png", "{month}.png");
    let maps = format!("--day-map '{monthly}' --night-map '{map}' --cloud-map '{map}'");
    let options = format!("--time 2024-06-15T12:00Z --size 96x64 {maps} --markers '{table}' --arcs '{arcs}'");
    for month in (1..=12).filter(|&month| month != 6) {
        fs::copy(&map, monthly.replace("{month}", &format!("{month:02}"))).unwrap();
    }
    folder.ok(&format!("render {options} -o '{capture}'"));
    folder.write(&scene, folder.ok(&format!("scene {options}")));
    for source in [&capture, &scene, r".\José at home\capture.png"] {
        folder.ok(&format!("render --scene '{source}' -o '{again}'"));
        assert!(folder.image(&again) == folder.image(&capture), "{source}");
    }
    folder.refuses(&format!("render {options} -o '{}'", map.to_uppercase().replace('\\', "/")), "also an input");

    let [frames, report, chart, pages] = ["frames", "report.html", "chart.png", "man"].map(|name| path(&folder, name));
    folder.ok(&format!(
        "timelapse --look lambert --size 32x32 --from 2024-06-21 --to 2024-06-22 --frames 2 -o '{frames}'"
    ));
    folder.ok(&format!("compare '{frames}' '{frames}' --report '{report}' --diff '{frames} diff'"));
    folder.ok(&format!("almanac --place Oslo --date 2024-06-01 --days 9 --plot '{chart}'"));
    folder.ok(&format!("man -o '{pages}'"));
    assert!([frames, report, chart, pages].iter().all(|name| folder.path(name).exists()));
}

#[test]
fn set_with_and_on_take_paths() {
    let folder = Folder::new();
    let [program, scene, copies] = ["my tool.exe", "map.toml", "new copies"].map(|name| path(&folder, name));
    fs::copy(env!("CARGO_BIN_EXE_daylit"), &program).unwrap();
    fs::create_dir(&copies).unwrap();
    folder.write(&scene, "view = 'map'");
    // The tool draws what it is given as a map, under the monitor's name.
    let redraw = format!("render {PLAIN} --view map --size 64x32");
    let set_with = format!(r#""{program}" {redraw} --day-map {{file}} -o "{copies}\{{monitor}}.png""#);
    succeeds(wallpaper(&folder, &format!("--size 64x32 --on 'DISPLAY1={scene}'")).args(["--set-with", &set_with]));

    assert!(names_in(&folder.path(&copies)).contains(&"DISPLAY1.png".into()));
    folder.ok(&format!("{redraw} -o shown.png"));
    assert!(
        folder.image(&format!(r"{copies}\DISPLAY1.png"))
            == folder.render(&format!("{} --day-map shown.png", &redraw[7..]))
    );
}

#[test]
#[ignore = "changes the background of whoever runs it; scripts/wine runs it in a Windows of its own"]
fn the_background_is_set_at_the_screens_size() {
    let folder = Folder::new();
    let [first, second] = ["a", "b"].map(|letter| path(&folder, &format!(r"new data\daylit\wallpaper-{letter}.png")));
    succeeds(&mut wallpaper(&folder, ""));
    assert_eq!(succeeds(&mut wallpaper(&folder, "")).trim_end(), first);
    let setting = |name| succeeds(Command::new("reg").args(["query", r"HKCU\Control Panel\Desktop", "/v", name]));
    assert!(setting("Wallpaper").contains(r"new data\daylit\wallpaper-b.png"));
    assert!(setting("WallpaperStyle").trim_end().ends_with("10"));
    assert!(folder.image(&second) == folder.render(&format!("{PLAIN} --size 640x480")));
}
