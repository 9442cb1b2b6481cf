//! Films that move through keyframes, and frames in other formats than PNG.

use std::fs;

use chrono::{DateTime, TimeDelta};
use daylit::{
    glam::DVec3,
    media::Disk,
    scene::{Ease, Frame, Heading, Keyframes, Pair, Scene},
};
use proptest::collection::vec;

use crate::{
    images::names_in,
    support::{Folder, at_most, for_any},
};

const MOVE: &str = "timelapse --scene a.toml --to-scene b.toml --look lambert --size 48x32";

/// Each scene's keys are parted by semicolons. The film lasts four hours.
fn try_film(scenes: &[impl AsRef<str>], ease: Ease) -> daylit::Result<Keyframes> {
    let scene = |keys: &str| Scene::from_toml(&keys.replace(';', "\n")).unwrap();
    let scenes: Vec<_> = scenes.iter().map(|keys| scene(keys.as_ref())).collect();
    Keyframes::new(&scenes, DateTime::UNIX_EPOCH..DateTime::UNIX_EPOCH + TimeDelta::hours(4), ease, &Disk)
}

fn spot(film: &Keyframes, share: f64) -> DVec3 {
    film.at(share).unwrap().spot().unwrap().unit()
}

fn two_scenes() -> Folder {
    let folder = Folder::new();
    folder.write("a.toml", "time = '2024-06-21T10:00Z'\nplace = '0,170'\nzoom = 1");
    folder.write("b.toml", "time = '2024-06-21T14:00Z'\nplace = '0,-150'\nzoom = 16");
    folder
}

fn read(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

#[test]
fn each_kind_of_key_moves_in_its_own_way_and_time_runs_evenly() {
    let scenes = [
        "view = 'sky'; place = '0,0'; altitude = 0; heading = '350,-20'; roll = 170; fov = 10; exposure = -1",
        "view = 'sky'; place = '0,80'; altitude = 9999; heading = '30,20'; roll = -150; fov = 160; exposure = 3",
    ];
    // A quarter of the way, at an even pace and by 3t² - 2t³.
    for (ease, share) in [(Ease::Linear, 0.25), (Ease::Smooth, 0.156_25)] {
        let scene = try_film(&scenes, ease).unwrap().at(0.25).unwrap();
        let Heading::Fixed(Pair(azimuth, elevation)) = scene.heading else { panic!("{:?}", scene.heading) };
        let errors = [
            scene.spot().unwrap().lon - 80.0 * share,
            scene.altitude - (10_000_f64.powf(share) - 1.0),
            azimuth - (350.0 + 40.0 * share) % 360.0,
            elevation - (40.0 * share - 20.0),
            scene.roll.rem_euclid(360.0) - (170.0 + 40.0 * share),
            scene.fov - 10.0 * 16_f64.powf(share),
            scene.exposure - (4.0 * share - 1.0),
        ];
        at_most(1e-7, "from the formula", errors);
        assert_eq!(scene.time.instant(), Some(DateTime::UNIX_EPOCH + TimeDelta::hours(1)));
    }
}

#[test]
fn places_move_along_great_circles_even_between_opposite_points() {
    for places in [["Tokyo", "London"], ["80,0", "80,180"], ["0,0", "0,180"], ["90,0", "-90,0"], ["10,179", "-10,-1"]] {
        for ease in [Ease::Linear, Ease::Smooth] {
            let film = try_film(&places.map(|place| format!("place = '{place}'")), ease).unwrap();
            let [start, end] = [0.0, 1.0].map(|share| spot(&film, share));
            let errors = [0.1, 0.5, 0.8].into_iter().flat_map(|t: f64| {
                let share = if ease == Ease::Linear { t } else { t * t * (3.0 - 2.0 * t) };
                let (here, whole) = (spot(&film, t), start.angle_between(end));
                [here.angle_between(start) - share * whole, here.angle_between(end) - (1.0 - share) * whole]
            });
            at_most(1e-6, &format!("radians off the way, {places:?}"), errors);
        }
    }
}

#[test]
fn a_path_passes_through_each_keyframe_with_no_corner_and_no_overshoot() {
    for_any(40, vec((-60.0..60.0, -60.0..60.0, 0.01..1000.0), 3..7), |stops: Vec<(f64, f64, f64)>| {
        let scenes: Vec<_> =
            stops.iter().map(|(lat, lon, zoom)| format!("place = '{lat},{lon}'; zoom = {zoom}")).collect();
        let film = try_film(&scenes, Ease::Smooth).unwrap();
        let legs = (stops.len() - 1) as f64;
        for (at, &(lat, lon, zoom)) in stops.iter().enumerate() {
            let share = at as f64 / legs;
            let scene = film.at(share).unwrap();
            assert_eq!((scene.spot().unwrap().lat, scene.spot().unwrap().lon, scene.zoom), (lat, lon, zoom));
            // Past either end the camera is at rest.
            let step = 1e-4 / legs;
            let [before, here, after] = [-step, 0.0, step].map(|offset| spot(&film, share + offset));
            assert!((after - here).distance(here - before) < 3e-7, "a corner at {at} of {stops:?}");
            let next = stops.get(at + 1).map_or(zoom, |stop| stop.2);
            assert!((zoom.min(next)..=zoom.max(next)).contains(&film.at(share + 0.3 / legs).unwrap().zoom));
        }
    });
}

#[test]
fn what_auto_stands_for_is_blended_and_what_cannot_be_must_agree() {
    let halfway = |scenes: [&str; 2]| try_film(&scenes, Ease::Linear).unwrap().at(0.5).unwrap();
    assert_eq!(halfway(["", "orbit = '70,20'; view = 'globe'; show = 'clouds'"]).orbit(), Pair(60.0, 10.0));
    assert_eq!(halfway(["place = '0,10'", "place = '0,50'; center = '0,10'"]).center().unwrap().lon, 10.0);
    let film =
        try_film(&["view = 'sky'; place = '0,170'", "view = 'sky'; place = '0,170'; heading = '0,0'"], Ease::Smooth);
    let film = film.unwrap();
    let [first, second] =
        [0.0, 1e-3].map(|share| Frame::new(&film.at(share).unwrap()).unwrap().camera.earth_from_camera);
    assert!(first.abs_diff_eq(second, 1e-4), "the camera leaves the Sun with no jump");
    for (scenes, cause) in [
        (["", "look = 'lambert'"], "look ('natural' and 'lambert')"),
        (["place = 'Oslo'", "place = 'Oslo'; view = 'sky'"], "--altitude"),
        (["", "place = 'Oslo'"], "place ('none' and"),
        (["", "show = 'grid'"], "(grid)"),
        (["", "size = '8x8'"], "size"),
    ] {
        let message = try_film(&scenes, Ease::Smooth).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn each_frame_of_a_move_is_the_file_that_render_writes() {
    let folder = two_scenes();
    folder.ok(&format!("{MOVE} --frames 4 --ease linear -o film"));
    assert_eq!(names_in(&folder.path("film")).len(), 4);
    for (number, lon) in [170, 180, -170, -160].into_iter().enumerate() {
        let scene = format!("--time 2024-06-21T1{number}:00Z --place 0,{lon} --zoom {}", 1 << number);
        let frame = format!("film/frame_00000{number}.png");
        assert!(folder.render(&format!("{scene} --look lambert --size 48x32")) == folder.image(&frame), "{scene}");
        folder.render(&format!("--scene {frame}"));
        assert!(read(&folder, "rendered.png") == read(&folder, &frame));
    }
}

#[test]
fn a_move_may_take_no_time_or_run_backwards() {
    let folder = two_scenes();
    let time_of =
        |frame: &str| Scene::from_toml(&folder.ok(&format!("scene --scene {frame}"))).unwrap().time.to_string();
    folder.ok(&format!("{MOVE} --from 2024-01-01T00:00Z --to 2024-01-01T00:00Z --frames 2 -o still"));
    assert!(time_of("still/frame_000001.png").starts_with("2024-01-01T00:00"));
    folder.ok("timelapse --scene b.toml --to-scene a.toml --look lambert --size 8x8 --frames 4 -o back");
    assert!(time_of("back/frame_000001.png").starts_with("2024-06-21T13:00"));
    folder.refuses(&format!("{MOVE} --to 2024-06-21T10:00Z --step 1h -o out"), "--frames");
    folder.refuses(&format!("{MOVE} --to 2024-06-20 --frames 2 -o out"), "empty");
    folder.refuses("timelapse --to-scene b.toml --frames 2 -o out", "--scene");
    folder.refuses("timelapse --from 2024-01-01 --to 2024-01-02 --frames 2 --ease linear -o out", "--to-scene");
    folder.write("now.toml", "place = '0,0'");
    folder.refuses(&format!("{MOVE} --to-scene now.toml --frames 2 --resume -o out"), "now");
}

#[test]
fn frames_of_every_format_equal_renders_and_resume_in_shards() {
    let folder = two_scenes();
    for format in ["png", "jpg", "exr"] {
        let film = format!("{MOVE} --frames 4 --frame-format {format} -o {format}");
        let frame = |number: u32| format!("{format}/frame_00000{number}.{format}");
        folder.ok(&format!("{film} --only 2.."));
        folder.refuses(&format!("{film} --only ..2 --ease linear"), "another scene");
        folder.ok(&format!("{film} --only ..2"));
        folder.ok(&format!("render --scene png/frame_000001.png -o still.{format}"));
        let whole = read(&folder, &frame(1));
        assert!(whole == read(&folder, &format!("still.{format}")), "{format}");

        let written = || fs::metadata(folder.path(&frame(3))).unwrap().modified().unwrap();
        let before = written();
        folder.write(&frame(1), &whole[..whole.len() - 20]);
        folder.ok(&format!("{film} --resume"));
        assert!(read(&folder, &frame(1)) == whole && written() == before, "{format}");
        folder.ok(&format!("render --size 8x8 --no-metadata -o {}", frame(0)));
        folder.refuses(&format!("{film} --resume"), "does not record");
    }
    let clear = format!("{MOVE} --frames 1 --background transparent --frame-format");
    folder.ok(&format!("{clear} exr -o clear"));
    assert_eq!(folder.exr("clear/frame_000000.exr")["A"][0], 0.0);
    folder.refuses(&format!("{clear} jpg -o out"), "transparent");
    folder.refuses(&format!("{clear} exr -o out.webm"), "folder");
    assert!(!folder.path("out").exists());
}

#[test]
fn a_step_that_makes_day_and_night_strobe_is_warned_of() {
    let folder = Folder::new();
    for (step, strobes) in [("12h", true), ("31h", true), ("2h", false), ("1d", false), ("23h", false)] {
        let film = "timelapse --look lambert --view map --size 8x4 --from 2024-06-01 --to 2024-06-08";
        let output = folder.run(&format!("{film} --step {step} -o -"));
        assert!(output.status.success());
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("strobe"), strobes, "{step}");
    }
}
