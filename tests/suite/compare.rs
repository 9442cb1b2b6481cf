//! `daylit compare`: its figures, its verdicts and its report.

use std::fs;
#[cfg(unix)]
use std::process::Command;

use daylit::export::compare;
use daylit::media::{Image, StillWriter};
use daylit::scene::METADATA_KEY;
use serde_json::{Value, json};

use crate::images::{names_in, picture};
use crate::support::Folder;

fn rings(x: u32, y: u32, c: usize) -> u8 {
    ((x * x + y * y) / (300 + 100 * c as u32)) as u8
}

fn flat(colour: [u8; 3]) -> Image {
    picture(40, 30, 3, |_, _, c| colour[c])
}

fn save(folder: &Folder, name: &str, picture: &Image) {
    folder.write(name, picture.to_png().unwrap());
}

/// The exit status and the objects printed.
fn verdicts(folder: &Folder, arguments: &str) -> (i32, Vec<Value>) {
    let output = folder.run(&format!("compare --format json {arguments}"));
    assert!(output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    let objects = String::from_utf8(output.stdout).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    (output.status.code().unwrap(), objects)
}

#[test]
fn flip_matches_nvidias_evaluator_across_tiles() {
    let darker = picture(520, 300, 3, |x, y, c| (u32::from(rings(x, y, c)) * 9 / 10) as u8);
    let shifted = picture(520, 300, 3, |x, y, c| rings((x + 519) % 520, y, c));
    // This patch ends at the corner of a tile, so its error spills into three tiles that have no changed pixel.
    let patched = picture(520, 300, 3, |x, y, c| if x.min(y) >= 200 && x.max(y) < 236 { 255 } else { rings(x, y, c) });
    // From scripts/flip_reference.py, with flip-evaluator 1.7.
    for (other, mean, p99) in [(darker, 0.313466, 0.5042), (shifted, 0.098185, 0.7469), (patched, 0.009866, 0.4358)] {
        let found = compare(&picture(520, 300, 3, rings), &other).unwrap();
        assert!((found.flip_mean - mean).abs() < 2e-5, "{} for {mean}", found.flip_mean);
        assert!((found.flip_p99 - p99).abs() < 1e-3, "{} for {p99}", found.flip_p99);
    }
}

#[test]
fn plain_figures_follow_their_formulas_and_the_heat_map_shows_the_spot() {
    let spot = picture(400, 30, 4, |x, y, c| if c == 3 { 255 } else { 100 + 51 * u8::from((x, y, c) == (300, 9, 1)) });
    let found = compare(&picture(400, 30, 1, |_, _, _| 100), &spot).unwrap();
    assert_eq!((found.max_abs, found.changed_pixels), (51, 1));
    assert!((found.psnr.unwrap() - 10.0 * (25.0_f64 * 400.0 * 30.0 * 3.0).log10()).abs() < 1e-9);
    let heat = found.heat_map();
    assert_eq!(heat.data.chunks(3).enumerate().max_by_key(|(_, pixel)| pixel[0]).unwrap().0, 9 * 400 + 300);
    assert_eq!(heat.data[..3], [0, 0, 4]);
}

#[test]
fn any_difference_fails_unless_the_limits_allow_it() {
    let folder = Folder::new();
    save(&folder, "a.png", &flat([90, 90, 90]));
    save(&folder, "b.png", &flat([90, 93, 90]));
    let equal = json!({"flip_mean": 0.0, "flip_p99": 0.0, "psnr": null, "max_abs": 0, "changed_pixels": 0, "settings": {}, "passed": true});
    assert_eq!(verdicts(&folder, "a.png a.png"), (0, vec![equal]));
    for (limits, status) in [
        ("", 1),
        ("--max-abs 3", 0),
        ("--max-abs 2", 1),
        ("--max-flip 0.5", 0),
        ("--max-flip 0.001", 1),
        ("--max-flip 0.5 --max-abs 2", 1),
    ] {
        assert_eq!(verdicts(&folder, &format!("a.png b.png --diff heat.png {limits}")).0, status, "{limits}");
    }
    assert_eq!(folder.image("heat.png").width, 40);
    assert!(folder.ok("compare a.png b.png --max-abs 3").contains("changed_pixels  1200\n"));
}

fn save_capture(folder: &Folder, name: &str, [red, green, blue]: [u8; 3], scene: &str) {
    fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    let mut writer = StillWriter::create(&folder.path(name), 40, 30, &[(METADATA_KEY, scene.into())]).unwrap();
    writer.write_rows(&[red, green, blue, 255].repeat(1200), 160, 30).unwrap();
    writer.finish().unwrap();
}

#[test]
fn settings_that_differ_are_listed() {
    let folder = Folder::new();
    save_capture(&folder, "a.png", [9; 3], "power = 2\nzoom = 3");
    save_capture(&folder, "b.png", [9; 3], "power = 4\nzoom = 3");
    assert_eq!(verdicts(&folder, "a.png b.png").1[0]["settings"], json!({"power": [2.0, 4.0]}));
}

#[test]
fn folders_are_paired_by_name_and_a_lone_frame_fails() {
    let folder = Folder::new();
    for (name, grey) in [("a/1.png", 9), ("b/1.png", 9), ("a/2.PNG", 9), ("b/2.PNG", 10)] {
        save(&folder, name, &flat([grey; 3]));
    }
    folder.write("a/notes.txt", "");
    folder.write("a/._1.png", "");
    assert_eq!(verdicts(&folder, "a b --max-abs 1 --diff heat").0, 0);
    assert_eq!(names_in(&folder.path("heat")), ["1.png", "2.PNG"]);

    save(&folder, "b/3.png", &flat([9; 3]));
    let (status, frames) = verdicts(&folder, "a b --max-abs 1");
    assert_eq!((status, frames.len(), &frames[1]["max_abs"]), (1, 3, &json!(1)));
    assert_eq!(frames[2], json!({"name": "3.png", "only_in": "b", "passed": false}));
}

#[test]
fn what_cannot_be_compared_is_an_error() {
    let folder = Folder::new();
    save(&folder, "a/1.png", &flat([9; 3]));
    save(&folder, "small.png", &picture(1, 1, 3, rings));
    folder.write("empty/notes.txt", "");
    folder.write("cut.png", &flat([9; 3]).to_png().unwrap()[..90]);
    for (arguments, cause) in [
        ("a/1.png small.png", "40x30 and 1x1"),
        ("a empty", "holds no pictures"),
        ("a small.png", "two files or two folders"),
        ("a/1.png absent.png", "absent.png"),
        ("cut.png cut.png", "truncated"),
        ("small.png small.png --diff ./small.png", "also an input"),
        ("a a --diff a", "also an input"),
        ("a a --report a/1.png", "also an input"),
        ("small.png small.png --diff h.png --report ./h.png", "the same file"),
        ("small.png small.png --diff a/../h.png --report h.png", "the same file"),
        ("a a --diff heat --report ./heat/", "the same file"),
        ("a a --diff empty --report empty/1.png", "the same file"),
        ("a a --max-flip nan", "0 to 1"),
        ("a a --max-flip -1", "0 to 1"),
        ("a a --max-abs 256", "255"),
    ] {
        folder.refuses(&format!("compare {arguments}"), cause);
    }
    assert_eq!(names_in(&folder.path("")), ["a", "cut.png", "empty", "small.png"]);
}

#[cfg(unix)]
#[test]
fn the_report_cannot_reach_the_heat_map_through_a_link() {
    let folder = Folder::new();
    save(&folder, "a.png", &flat([9; 3]));
    std::os::unix::fs::symlink("h.png", folder.path("link.html")).unwrap();
    std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
    for report in ["link.html", "here/h.png"] {
        folder.refuses(&format!("compare a.png a.png --diff h.png --report {report}"), "the same file");
    }
}

#[test]
fn alpha_counts_and_the_colours_that_it_hides_do_not() {
    let folder = Folder::new();
    folder.write("clear.png", include_bytes!("../data/cases/clear.png"));
    folder.write("square.png", include_bytes!("../data/cases/black-square-on-clear.png"));
    let (status, frames) = verdicts(&folder, "clear.png square.png --report report.html");
    assert_eq!((status, &frames[0]["changed_pixels"], &frames[0]["max_abs"]), (1, &json!(256), &json!(255)));
    assert_eq!(verdicts(&folder, "clear.png square.png --max-flip 0.1").0, 1);

    let pixel = |rgba: [u8; 4]| picture(40, 30, 4, |_, _, c| rgba[c]);
    assert_eq!(compare(&pixel([200, 9, 9, 0]), &pixel([0; 4])).unwrap().changed_pixels, 0);
    // Over white, black that hides a fifth is 204.
    let veiled = compare(&pixel([0, 0, 0, 51]), &flat([0; 3])).unwrap();
    assert_eq!((veiled.max_abs, veiled.flip_mean), (204, compare(&flat([204; 3]), &flat([0; 3])).unwrap().flip_mean));
}

#[test]
fn a_difference_across_two_bands_measures_as_it_does_within_one() {
    // At this width a band is one row of tiles, 236 pixels high.
    let spot_at = |top: u32| {
        let mut wide = Image { width: 9000, height: 300, channels: 3, data: vec![90; 27_000 * 300] };
        (top..top + 12).for_each(|y| wide.data[y as usize * 27_000 + 300..][..36].fill(200));
        wide
    };
    let [inside, across, below] = [100, 230, 270].map(spot_at);
    let (within_one, across_two) = (compare(&inside, &below).unwrap(), compare(&across, &inside).unwrap());
    assert!((within_one.flip_mean / across_two.flip_mean - 1.0).abs() < 1e-5);
    assert_eq!((across_two.changed_pixels, across_two.psnr), (288, within_one.psnr));

    let folder = Folder::new();
    save(&folder, "a.png", &across);
    save(&folder, "b.png", &inside);
    assert_eq!(verdicts(&folder, "a.png b.png --diff heat.png").1[0]["changed_pixels"], 288);
    assert_eq!(folder.image("heat.png"), across_two.heat_map());
}

/// What Chromium shows of `page.html`, and its document after scripts have run.
#[cfg(unix)]
fn browse(folder: &Folder) -> (Image, String) {
    let mut chromium = Command::new("chromium");
    chromium.args(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --user-data-dir=profile --window-size=900,700 \
         --screenshot=page.png --dump-dom"
            .split(' '),
    );
    // Chromium refuses to start its sandbox as root.
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        chromium.arg("--no-sandbox");
    }
    chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND").arg(folder.path("page.html"));
    let output = chromium.current_dir(folder.path("")).output().expect("chromium is installed");
    let shown = fs::read(folder.path("page.png")).unwrap_or_else(|_| panic!("{output:?}"));
    (daylit::media::decode(&shown, "").unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
#[cfg(unix)]
fn the_report_wipes_in_a_browser_with_the_worst_first_and_names_as_text() {
    let folder = Folder::new();
    let name = "z<img src=x onerror=alert(1)>&amp;\".png";
    save_capture(&folder, &format!("<i>a/{name}"), [255, 0, 0], "day-map = '<i>one'");
    save_capture(&folder, &format!("b/{name}"), [0, 0, 255], "day-map = 'two'");
    for (name, grey) in [("<i>a/mild.png", 9), ("b/mild.png", 10), ("<i>a/equal.png", 9), ("b/equal.png", 9)] {
        save(&folder, name, &flat([grey; 3]));
    }
    assert_eq!(verdicts(&folder, "<i>a b --report report.html").0, 1);

    let probe = r#"<script>
        const first = document.querySelector(".wipe input");
        first.value = 25;
        first.dispatchEvent(new Event("input"));
        const all = selector => [...document.querySelectorAll(selector)];
        const names = all("table[id=frames] th:first-child").slice(1).map(cell => cell.textContent);
        const found = { names, pictures: all("img").length, italics: all("i").length };
        document.title = "found:" + encodeURIComponent(JSON.stringify(found)) + ":";
    </script>"#;
    folder.write("page.html", fs::read_to_string(folder.path("report.html")).unwrap() + probe);
    let (shown, document) = browse(&folder);

    let found = document.split("found:").nth(1).unwrap().split(':').next().unwrap();
    let found: Value = percent_encoding::percent_decode_str(found).decode_utf8().unwrap().parse().unwrap();
    assert_eq!(found, json!({"names": [name, "mild.png", "equal.png"], "pictures": 6, "italics": 0}));
    let area = |colour: [u8; 3]| shown.data.chunks(shown.channels).filter(|pixel| pixel[..3] == colour).count() as f64;
    let share = area([255, 0, 0]) / (area([255, 0, 0]) + area([0, 0, 255]));
    assert!((share - 0.25).abs() < 0.01, "A covers {share} of the picture");
}
