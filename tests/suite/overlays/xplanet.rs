//! xplanet's files, side by side with what xplanet draws from them.

use std::process::Command;

use glam::{DVec2, dvec2};

use super::{MAP, Marks, case, on_map};
use crate::support::Folder;

const XPLANETS_MAP: &str = "-projection rectangular -geometry 720x360";

/// What xplanet draws on a black Earth with this line in its config.
fn by_xplanet(folder: &Folder, key: &str, options: &str) -> Marks {
    let mut black = Vec::new();
    png::Encoder::new(&mut black, 8, 4).write_header().unwrap().write_image_data(&[0; 32]).unwrap();
    folder.write("black.png", black);
    folder.write("config", format!("[earth]\nmap=black.png\nnight_map=black.png\n{key}\n"));
    let mut xplanet = Command::new("xplanet");
    xplanet.args("-config config -num_times 1 -starfreq 0 -date 20240621.120000 -output theirs.png".split(' '));
    let output = xplanet.args(options.split(' ')).current_dir(folder.path("")).output();
    assert!(output.expect("Debian's xplanet package is installed").status.success());
    Marks::in_image(&folder.image("theirs.png"))
}

/// Each has a bright mark near every bright mark of the other. xplanet rounds to whole pixels, and counts from a
/// pixel's centre.
#[track_caller]
fn assert_alike(ours: &Marks, theirs: &Marks) {
    let [ours, theirs] = [ours, theirs].map(|marks| marks.only(|_, color| color.iter().any(|&channel| channel > 127)));
    assert!(theirs.0.len() > 100);
    for (one, other) in [(&ours, &theirs), (&theirs, &ours)] {
        assert_eq!(one.points().find(|mark| other.points().all(|point| point.distance(*mark) > 2.3)), None);
    }
}

#[test]
fn symbolsize_is_the_radius_of_a_ring() {
    let folder = Folder::new();
    let rings = [(10, -40, 48), (-20, 80, 4), (-20, 80, 12), (-20, 80, 20), (40, 100, 2), (40, 120, 0)];
    folder.write(
        "rings",
        rings.map(|(lat, lon, size)| format!("{lat} {lon} \"\" color=Yellow symbolsize={size}\n")).concat(),
    );
    let ours = Marks::of(&folder, &format!("{MAP} --markers rings"));
    assert_alike(&ours, &by_xplanet(&folder, "marker_file=rings", XPLANETS_MAP));
    let from_center = ours.points().map(|point| point.distance(on_map(10.0, -40.0)));
    assert!(from_center.filter(|&pixels| pixels < 100.0).all(|pixels| (pixels - 48.0).abs() < 1.4));
}

#[test]
fn labels_and_dots_show_inside_a_ring() {
    let marks = Marks::of(&Folder::new(), &format!("{MAP} --markers '{}'", case("rings.txt")));
    let town = marks.only(|_, [red, green, _]| red < 30 && green > 127);
    let [low, high] = town.bounds();
    assert!(town.reaches(on_map(18.0, -44.0)) && high.x - low.x > 70.0 && high.y - low.y < 16.0, "{low} {high}");
    let above = |point: DVec2| (point - on_map(10.0, -40.0) - dvec2(0.0, -14.0)).abs().max_element() < 9.0;
    assert!(marks.only(|point, color| above(point) && color[0] > 127).0.len() > 20, "the magnitude");
}

#[test]
fn the_smallest_dots_are_as_bright_as_xplanets() {
    let (folder, path) = (Folder::new(), case("tiny-dots.txt"));
    let ours = Marks::of(&folder, &format!("{MAP} --markers '{path}'"));
    let theirs = by_xplanet(&folder, &format!("marker_file={path}"), XPLANETS_MAP);
    assert_alike(&ours, &theirs);
    let light = |marks: &Marks| marks.0.iter().map(|(_, color)| f64::from(color[0])).sum::<f64>();
    assert!((0.8..1.6).contains(&(light(&ours) / light(&theirs))), "{} {}", light(&ours), light(&theirs));
}

#[test]
fn text_placed_by_pixel_stays_there_in_a_frame_of_any_size() {
    let (folder, path) = (Folder::new(), case("status-lines.txt"));
    let theirs = by_xplanet(&folder, &format!("marker_file={path}"), XPLANETS_MAP);
    for size in [dvec2(720.0, 360.0), dvec2(1700.0, 1700.0)] {
        let ours = Marks::of(&folder, &format!("--view map --size {}x{} --markers '{path}'", size.x, size.y));
        for up in [20.0, 35.0, 50.0, 65.0, 80.0, 95.0] {
            // The lower right corner of the line, from the frame's.
            let corner = |marks: &Marks, size: DVec2| {
                let [low, high] = marks.only(|point, _| (point.y - (size.y - up)).abs() < 7.5).bounds();
                assert!(high.x - low.x > 90.0);
                high - size
            };
            let (ours, theirs) = (corner(&ours, size), corner(&theirs, dvec2(720.0, 360.0)));
            assert!((ours - theirs).abs().max_element() <= 3.0, "{up}: {ours} {theirs}");
        }
    }
    folder.write(
        "stacked",
        "20 20 \"a\" position=pixel image=none\n".repeat(3) + "50 -30 \"Half out\" position=absolute",
    );
    assert!(Marks::of(&folder, &format!("{MAP} --markers stacked")).points().all(|point| point.x < 32.0));
}

#[test]
fn an_arc_has_a_radius_for_each_end() {
    let folder = Folder::new();
    let arcs = "10 -70 60 -60 radius=1.3 radius=1.3\n-50 70 40 80 radius=1.4\n-20 -80 -50 -30 radius=1.1 radius=1.5\n";
    folder.write("arcs", arcs.replace('\n', " color=white\n"));
    let ours = Marks::of(&folder, "--center 0,0 --distance 5000000 --zoom 0.6 --size 300x300 --arcs arcs");
    assert_alike(&ours, &by_xplanet(&folder, "arc_file=arcs", "-latitude 0 -longitude 0 -radius 27 -geometry 300x300"));
    assert!(ours.points().any(|point| point.distance(DVec2::splat(150.0)) > 1.3 * 81.0));
}
