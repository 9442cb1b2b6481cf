//! Overlay layers, markers and arcs, measured in pictures whose ground is exposed to black.

mod aloft;
mod lines;
mod teaching;
mod xplanet;

use daylit::media::Image;
use glam::{DVec2, DVec3, dvec2};

use crate::{
    markers::{case, spellings},
    studio::unit,
    support::Folder,
};

const DARK: &str = "--look lambert --exposure -16 --time 2024-06-21T12:00Z";
/// Two pixels to a degree.
const MAP: &str = "--view map --size 720x360";

/// The centres of the pixels that an overlay has clearly lit, with their colours.
struct Marks(Vec<(DVec2, [u8; 3])>);

impl Marks {
    #[track_caller]
    fn of(folder: &Folder, options: &str) -> Self {
        Self::in_image(&folder.render(&format!("{DARK} {options}")))
    }

    fn in_image(image: &Image) -> Self {
        let center = |at: u32| dvec2((at % image.width).into(), (at / image.width).into()) + 0.5;
        let pixels = (0..).zip(image.data.chunks(image.channels)).map(|(at, p)| (center(at), [p[0], p[1], p[2]]));
        Self(pixels.filter(|(_, color)| color.iter().any(|&channel| channel > 24)).collect())
    }

    fn points(&self) -> impl Iterator<Item = DVec2> {
        self.0.iter().map(|(point, _)| *point)
    }

    fn only(&self, keep: impl Fn(DVec2, [u8; 3]) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|&(point, color)| keep(point, color)).collect())
    }

    fn reaches(&self, point: DVec2) -> bool {
        self.points().any(|mark| mark.distance(point) < 1.3)
    }

    /// The lowest and highest corner.
    #[track_caller]
    fn bounds(&self) -> [DVec2; 2] {
        [DVec2::min, DVec2::max].map(|extreme| self.points().reduce(extreme).expect("something is drawn"))
    }

    fn center(&self) -> DVec2 {
        let [low, high] = self.bounds();
        low.midpoint(high)
    }
}

fn on_map(lat: f64, lon: f64) -> DVec2 {
    dvec2(180.0 + lon, 90.0 - lat) * 2.0
}

fn under(map_pixel: DVec2) -> DVec3 {
    unit(90.0 - map_pixel.y / 2.0, map_pixel.x / 2.0 - 180.0)
}

#[test]
fn under_the_stars_the_axis_leans_23_44_degrees_to_the_right() {
    let marks = Marks::of(&Folder::new(), "--follow stars --show axis --size 1000x1000");
    let weighted =
        |(point, color): &(DVec2, [u8; 3])| (*point - 500.0) * (500.0 - point.y).signum() * f64::from(color[1]);
    let upward: DVec2 = marks.0.iter().map(weighted).sum();
    let lean = upward.x.atan2(-upward.y).to_degrees();
    assert!((lean - 23.44).abs() < 0.02, "{lean}");
    // The poles are at 99% of the disc's radius of 450, and the globe hides what lies within that.
    assert!(marks.points().all(|point| point.distance(DVec2::splat(500.0)) > 447.0));
    assert!(marks.bounds()[0].y < 30.0 && marks.bounds()[1].y > 970.0);
}

#[test]
fn the_terminator_and_twilights_lie_at_their_elevations_of_the_sun() {
    let (folder, sun) = (Folder::new(), unit(23.44, 0.48));
    for (layer, levels) in [("terminator", &[0.0][..]), ("twilight", &[-6.0, -12.0, -18.0])] {
        let marks = Marks::of(&folder, &format!("{MAP} --show {layer}"));
        let is_at = |point, level: f64| (under(point).dot(sun).asin().to_degrees() - level).abs() < 0.7;
        assert!(marks.points().all(|point| levels.iter().any(|&level| is_at(point, level))), "{layer}");
        assert!(levels.iter().all(|&level| marks.only(|point, _| is_at(point, level)).0.len() > 600), "{layer}");
    }
}

#[test]
fn the_point_under_the_sun_and_its_track_follow_the_sun_model() {
    let folder = Folder::new();
    // The region's Sun of 6 o'clock is (0.815139, 0.576390, -0.057639) east, north and up of 0,0.
    for (model, lat, lon) in [("precise", 23.44, 0.48), ("region --fixed-sun --sun-hour 6", 35.197, 94.045)] {
        let marks = Marks::of(&folder, &format!("{MAP} --show subsolar --sun-model {model}"));
        assert!(marks.center().distance(on_map(lat, lon)) < 0.8, "{model}: {}", marks.center());
    }
    let track = Marks::of(&folder, &format!("{MAP} --show sunpath --sun-model simple"));
    assert!((-179..180).all(|lon| track.reaches(on_map(23.44, lon.into()))));
}

#[test]
fn the_grid_circles_and_borders_lie_where_an_atlas_has_them() {
    let folder = Folder::new();
    let grid = Marks::of(&folder, &format!("{MAP} --show grid"));
    assert!(
        grid.reaches(on_map(30.0, 45.0)) && grid.reaches(on_map(-45.0, -120.0)) && !grid.reaches(on_map(15.0, 15.0))
    );
    let circles = Marks::of(&folder, &format!("{MAP} --show circles")).only(|point, _| point.x > 150.0);
    let lats = [0.0, 23.44, -23.44, 66.56, -66.56];
    assert!(circles.points().all(|point| lats.iter().any(|&lat| (point.y - on_map(lat, 0.0).y).abs() < 1.0)));
    assert!(lats.iter().all(|&lat| (0..5).any(|lon| circles.reaches(on_map(lat, lon.into())))));
    // Canada and the United States, Egypt and Libya, the Cape of Good Hope, and the middle of Australia.
    let borders = Marks::of(&folder, &format!("{MAP} --show borders"));
    assert!(
        borders.reaches(on_map(49.0, -110.0))
            && borders.reaches(on_map(25.0, 25.0))
            && borders.reaches(on_map(-34.36, 18.47))
    );
    assert!(borders.only(|point, _| point.distance(on_map(-25.0, 134.0)) < 10.0).0.is_empty());
    assert!(Marks::of(&folder, &format!("{MAP} --show cities")).reaches(on_map(31.22, 121.46)), "Shanghai");
}

#[test]
fn in_the_sky_the_path_peaks_at_the_noon_sun_and_the_grid_is_level() {
    let folder = Folder::new();
    let sky = "--view sky --place 52,0 --hide atmosphere,sun,moon,stars --size 720x360 --projection equirectangular";
    let path = Marks::of(&folder, &format!("{sky} --show sunpath"));
    // 90 - 52 + 23.44 degrees up in the south. At 6 hours from noon it is 18.27° up, 75.05° from north.
    assert!(
        path.reaches(on_map(61.44, 179.0)) && path.reaches(on_map(18.32, 75.05)) && path.reaches(on_map(18.32, -75.05))
    );
    let grid = Marks::of(&folder, &format!("{sky} --show grid"));
    assert!(grid.reaches(on_map(30.0, 45.0)) && grid.reaches(on_map(45.0, 90.0)) && !grid.reaches(on_map(-30.0, 45.0)));
}

#[test]
fn an_arc_from_tokyo_to_san_francisco_leaves_one_edge_and_enters_the_other() {
    let folder = Folder::new();
    folder.write("arc", "35.68 139.69 37.77 -122.42");
    let marks = Marks::of(&folder, &format!("{MAP} --arcs arc"));
    let pole = unit(35.68, 139.69).cross(unit(37.77, -122.42)).normalize();
    assert!(marks.points().all(|point| under(point).dot(pole).abs() < 0.7_f64.to_radians()));
    assert_eq!(marks.bounds().map(|corner| corner.x), [0.5, 719.5]);
    for projection in ["equirectangular", "mercator", "equal-earth", "robinson", "mollweide"] {
        let marks = Marks::of(&folder, &format!("--size 720x360 --projection {projection} --arcs arc"));
        let sides = marks.points().map(|point| (point.x - 360.0) as i32 / 150).map(i32::signum);
        assert_eq!(sides.collect::<std::collections::BTreeSet<_>>(), [-1, 1].into(), "{projection}");
    }
}

#[test]
fn the_globe_hides_what_is_behind_it() {
    let folder = Folder::new();
    folder.write("markers", "lat,lon,name,symbolsize\n0,100,Behind\n0,0,,8");
    folder.write("arc", "-30 120 30 -120");
    for view in ["--view globe", "--projection orthographic"] {
        let marks = Marks::of(&folder, &format!("{view} --center 0,0 --size 300x300 --markers markers --arcs arc"));
        assert_eq!(marks.bounds(), [DVec2::splat(146.5), DVec2::splat(153.5)], "{view}");
    }
}

#[test]
fn at_zoom_1000_a_line_is_still_thin_whole_and_in_its_place() {
    let folder = Folder::new();
    folder.write("arc", "-40 -40 40 40 color=white thickness=1");
    let marks = Marks::of(&folder, "--projection orthographic --zoom 1000 --size 400x400 --arcs arc");
    let slope = 40_f64.to_radians().tan() / 40_f64.to_radians().sin();
    let across = dvec2(slope, 1.0).normalize();
    assert!(marks.points().all(|point| (point - 200.0).dot(across).abs() < 1.0));
    assert!((0..400).all(|row| marks.points().any(|point| point.y as i32 == row)));
    assert!(marks.0.iter().any(|(_, color)| (100..150).contains(&color[0])), "its edges are shaded");
}

#[test]
fn one_list_of_markers_gives_one_picture() {
    let folder = Folder::new();
    let pictures = spellings().into_iter().map(|(name, contents)| {
        folder.write(name, contents);
        Marks::of(&folder, &format!("{MAP} --markers {name}"))
    });
    let pictures: Vec<_> = pictures.collect();
    assert!(pictures[0].reaches(on_map(35.68, 139.69)) && pictures.iter().all(|marks| marks.0 == pictures[0].0));
}

#[test]
fn labels_close_together_are_whole_and_apart_in_real_glyphs() {
    let folder = Folder::new();
    let label_boxes = |names: [&str; 3], lat: f64, lon: f64| {
        let lines = names.iter().zip(["{255,99,99}", "{99,255,99}", "{99,160,255}"]);
        let text: String =
            lines.map(|(name, color)| format!("{lat} {lon} \"{name}\" color={color} image=none\n")).collect();
        folder.write("markers", text);
        let marks = Marks::of(&folder, &format!("{MAP} --markers markers"));
        [0, 1, 2].map(|channel| marks.only(|_, color| color.iter().max() == Some(&color[channel])))
    };
    let names = ["東京", "서울", "São Paulo"];
    let (middle, edge) = (label_boxes(names, 0.0, 0.0), label_boxes(names, 0.0, 179.9));
    for labels in [&middle, &edge] {
        for (a, b) in [(0, 1), (0, 2), (1, 2)] {
            let ([low_a, high_a], [low_b, high_b]) = (labels[a].bounds(), labels[b].bounds());
            assert!(high_a.cmplt(low_b).any() || high_b.cmplt(low_a).any());
        }
    }
    let inked = |labels: &[Marks; 3]| labels.each_ref().map(|label| label.0.len());
    assert_eq!(inked(&middle), inked(&edge));
    // Boxes for missing glyphs would be the same for any two characters. Decomposed accents are the same letters.
    let others = inked(&label_boxes(["一二", "이이", "Sa\u{303}o Paulo"], 0.0, 0.0));
    assert_eq!([0, 1, 2].map(|at| others[at] == inked(&middle)[at]), [false, false, true], "needs fonts-noto-cjk");
}

#[test]
fn every_marker_of_debians_file_is_drawn_and_its_misspelt_zone_gets_one_warning() {
    let (folder, path) = (Folder::new(), "/usr/share/xplanet/markers/earth");
    let output = folder.run(&format!("render {DARK} {MAP} --markers {path} -o earth.png"));
    let (message, text) = (String::from_utf8_lossy(&output.stderr), std::fs::read_to_string(path).unwrap());
    let line = text.lines().position(|line| line.contains("Pyonyang")).unwrap() + 1;
    assert!(output.status.success() && message.lines().count() == 1, "{message}");
    assert!(message.contains(&format!("{path}, line {line}")), "{message}");

    folder.write("earth", text.replace("Pyonyang", "Pyongyang"));
    let dots = Marks::of(&folder, &format!("{MAP} --markers earth")).only(|_, color| color[0] != color[2]);
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let mut numbers = line.split_whitespace().map(|word| word.parse().unwrap());
        assert!(dots.reaches(on_map(numbers.next().unwrap(), numbers.next().unwrap())), "{line}");
    }
}

#[test]
fn a_marker_that_cannot_be_placed_stops_the_render() {
    let folder = Folder::new();
    folder.write("m.csv", "name,lat,lon\nTokyo,139.69,35.68\n");
    folder.refuses("render --markers m.csv -o out.png", "m.csv, line 2: latitude 139.69 is beyond 90; are the");
    folder.refuses("render --arcs lost -o out.png", "lost");
    assert!(!folder.path("out.png").exists());
}

#[test]
fn a_world_clock_reads_as_its_local_time_typed_out() {
    let folder = Folder::new();
    folder.write("pattern", "35 100 \"%H:%M %Z\" timezone=Asia/Tokyo");
    folder.write("typed", "35 100 \"21:00 JST\"");
    let [pattern, typed] = ["pattern", "typed"].map(|name| Marks::of(&folder, &format!("{MAP} --markers {name}")));
    assert!(pattern.0 == typed.0 && pattern.0.len() > 150);
}

#[test]
fn an_image_is_centred_on_its_spot_without_its_transparent_colour_and_is_part_of_a_capture() {
    let folder = Folder::new();
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 4, 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[[[10, 200, 30]; 4], [[255; 3]; 4]].concat().concat()).unwrap();
    folder.write("set/pin.png", png);
    folder.write("set/markers", "-20 100 position=pixel image=pin.png transparent={255,255,255}");
    let marks = Marks::of(&folder, &format!("{MAP} --markers set/markers"));
    assert_eq!(marks.0, [98.5, 99.5, 100.5, 101.5].map(|x| (dvec2(x, 339.5), [10, 200, 30])));

    std::fs::rename(folder.path("rendered.png"), folder.path("set/capture.png")).unwrap();
    folder.ok("render --scene set/capture.png -o again.png");
    std::fs::rename(folder.path("again.png"), folder.path("set/pin.png")).unwrap();
    folder.refuses("render --scene set/capture.png -o again.png", "or its images have changed since the capture");
}

#[cfg(unix)]
#[test]
fn markers_and_arcs_from_a_pipe_give_the_picture_and_the_capture_that_a_file_gives() {
    let folder = Folder::new();
    folder.write("pin.png", std::fs::read(case("../images/colour.png")).unwrap());
    folder.write("markers", "35 100 \"Piped\"\n0 0 image=pin.png");
    folder.write("arcs", "10 10 40 60");
    let expected = Marks::of(&folder, &format!("{MAP} --markers markers --arcs arcs"));
    let render = format!("timeout 60 daylit render {DARK} {MAP} -o piped.png");
    for script in [
        format!("cat markers | {render} --markers /dev/stdin --arcs arcs"),
        format!("{render} --markers /dev/stdin --arcs <(cat arcs) < markers"),
        format!("{render} --markers <(cat markers) --arcs <(cat arcs)"),
        format!("mkfifo fifo; cat markers > fifo & {render} --markers fifo --arcs arcs"),
    ] {
        let output = folder.shell(&script).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{script}: {output:?}");
        assert!(Marks::in_image(&folder.image("piped.png")).0 == expected.0, "{script}");
        let capture = String::from_utf8_lossy(&std::fs::read(folder.path("piped.png")).unwrap()).into_owned();
        for name in ["markers", "pin.png", "arcs"] {
            let checksum = crc32fast::hash(&std::fs::read(folder.path(name)).unwrap());
            assert!(capture.contains(&format!("crc32:{checksum:08x}")), "{script}: {name}");
        }
    }
}

#[test]
fn sizes_follow_the_text_scale_and_frames_beyond_1080() {
    let folder = Folder::new();
    folder.write("dot", "lat,lon,symbolsize\n0,0,10");
    for (options, diameter) in [("400x200", 10.0), ("400x200 --text-scale 3", 30.0), ("2160x2160", 20.0)] {
        let [low, high] = Marks::of(&folder, &format!("--view map --markers dot --size {options}")).bounds();
        assert_eq!(high - low + 1.0, DVec2::splat(diameter), "{options}");
    }
}

#[test]
fn the_clock_and_readout_stay_whole_in_a_small_frame() {
    let marks = Marks::of(&Folder::new(), "--place Tokyo --show clock,readout --size 160x90 --text-scale 4");
    let [low, high] = marks.bounds();
    assert!(
        low.cmpgt(DVec2::splat(5.0)).all() && high.cmplt(dvec2(155.0, 85.0)).all() && high.x > 100.0,
        "{low} {high}"
    );
}

#[test]
fn every_layer_draws_in_every_projection_at_any_size() {
    let folder = Folder::new();
    let on_ground = "grid,circles,borders,terminator,twilight,subsolar,cities,sunpath";
    let maps = ["equirectangular", "mercator", "equal-earth", "robinson", "mollweide", "azimuthal", "orthographic"];
    let above = maps.map(|name| format!("--projection {name} --show {on_ground}"));
    let sky = ["perspective", "fisheye"]
        .map(|name| format!("--view sky --projection {name} --hide atmosphere,sun,moon,stars --show grid,sunpath"));
    for view in above.iter().chain(&sky) {
        assert!(Marks::of(&folder, &format!("{view} --place 90,0 --size 300x200")).0.len() > 500, "{view}");
    }
    for extreme in
        ["--size 1x1", "--size 2x900 --text-scale 0.1 --zoom 0.01", "--size 64x64 --text-scale 10 --zoom 1000"]
    {
        folder.ok(&format!("render {DARK} --show {on_ground},axis,clock,readout --distance 6500 {extreme} -o x.png"));
    }
}
