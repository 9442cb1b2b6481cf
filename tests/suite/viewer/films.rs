//! Recording from the viewer.

use super::rig::Viewer;
use crate::{desktop::wait_for, support::Folder};
use std::{fs, process::Command};

const WINDOW: &str = "--time 2024-06-21T12:00Z --size 800x300 --look lambert --view map";
/// In that window: the timeline's row and ends, and the row of buttons with the places of three.
const TIMELINE: [u32; 3] = [206, 122, 788];
const BUTTONS: u32 = 246;
const FRAMES: u32 = 556;
const RECORD: u32 = 754;

#[test]
fn a_range_that_is_dragged_out_becomes_the_frames_that_timelapse_draws() {
    let mut viewer = Viewer::open(WINDOW);
    let [y, left, right] = TIMELINE;
    let x_of = |hour: f64| left + (f64::from(right - left) * hour / 24.0).round() as u32;
    viewer.send(&format!("key f sleep 0.5 mousemove {} {y} mousedown 1 sleep 0.3", x_of(6.0)));
    viewer.send(&format!("mousemove {} {y}", x_of(9.0)));
    viewer.wait_for_title("09:00:00");
    viewer.send(&format!("mouseup 1 mousemove 370 {BUTTONS} click 1 key 1 h Return"));
    viewer.click(FRAMES, BUTTONS);
    viewer.click(RECORD, BUTTONS);
    viewer.quit("q");

    let scene = WINDOW.replace("--time 2024-06-21T12:00Z", "");
    viewer.folder.ok(&format!("timelapse --from 2024-06-21T06:00Z --to 2024-06-21T09:00Z --step 1h {scene} -o frames"));
    let contents = |folder: &str| {
        let paths = fs::read_dir(viewer.folder.path(folder)).unwrap().map(|entry| entry.unwrap().path());
        let mut frames: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "png")).collect();
        frames.sort();
        frames.iter().map(|path| fs::read(path).unwrap()).collect::<Vec<_>>()
    };
    let recorded = contents("shots/daylit_0001_20240621T060000Z");
    assert!(recorded.len() == 3 && recorded == contents("frames"));
}

#[test]
fn a_film_is_recorded_while_the_viewer_goes_on_and_a_cancelled_one_leaves_nothing() {
    let mut viewer = Viewer::open(WINDOW);
    // 86,400 frames, which would take far longer than the test.
    viewer.send(&format!("key f sleep 0.5 mousemove 370 {BUTTONS} click 1 key 1 s Return"));
    viewer.click(RECORD, BUTTONS);
    viewer.send("key Up");
    viewer.wait_for_title("22 Jun");
    viewer.click(RECORD, BUTTONS);
    let is_record = || viewer.desktop.row(BUTTONS as usize - 8, RECORD as usize).ends_with(&[0x4a, 0x3a, 0x22]);
    viewer.send("mousemove 10 10");
    wait_for("the cancelling", || is_record().then_some(()));
    assert_eq!(fs::read_dir(viewer.folder.path("shots")).unwrap().count(), 0);

    viewer.send(&format!("key i shift+Right o mousemove 370 {BUTTONS} click 1 key 5 m Return"));
    viewer.click(RECORD, BUTTONS);
    viewer.quit("q");
    assert_eq!(viewer.capture_names(), ["shots/daylit_0001_20240622T120000Z.mp4"]);
    let mut probe = Command::new("ffprobe");
    probe.args("-v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0".split(' '));
    let facts = probe.arg(viewer.folder.path(&viewer.capture_names()[0])).output().unwrap().stdout;
    assert_eq!(String::from_utf8_lossy(&facts).trim(), "800,300,12");
}

#[test]
fn a_film_that_cannot_start_says_why() {
    let mut viewer = Viewer::open_with(Folder::new(), WINDOW, |_, command| _ = command.env("PATH", "/nonexistent"));
    viewer.send("key f sleep 0.5");
    viewer.click(RECORD, BUTTONS);
    viewer.wait_for_error(100..180);
    viewer.quit("q");
    assert_eq!(fs::read_dir(viewer.folder.path("shots")).unwrap().count(), 0);
}
