//! The user's maps, through `render`.

use crate::{
    studio::{Pixels, Studio, encode, frame, modest_gpu, paint_map},
    support::{Folder, at_most},
};
use daylit::media::{Image, StillWriter};
use glam::DVec3;
use std::fs;

const FLAT: &str = "--view map --look lambert --ambient 1 --size 64x32";

fn grey(value: u8) -> Image {
    Image { width: 8, height: 4, channels: 3, data: vec![value; 96] }
}

#[test]
fn monthly_maps_are_exact_in_the_middle_of_the_month_and_blend_across_the_new_year() {
    let folder = Folder::new();
    for month in 1..=12 {
        grey(if month == 12 { 40 } else { 200 }).save(&folder.path(&format!("earth {month:02}.png"))).unwrap();
    }
    let options = |date| format!("{FLAT} --day-map 'earth {{month}}.png' --time {date}");
    // 1 January is 16 of the 31 days from the middle of December.
    for (date, value) in [("2023-12-16", 40.0), ("2024-01-16", 200.0), ("2024-01-01", 40.0 + 160.0 * 16.0 / 31.0)] {
        at_most(1.0, date, folder.render(&options(date)).data.iter().map(|&shown| f64::from(shown) - value));
    }
}

#[test]
fn months_may_be_numbered_without_a_zero_and_those_that_are_missing_are_bridged_with_a_word() {
    let folder = Folder::new();
    (1..=12).for_each(|month| grey(20 * month).save(&folder.path(&format!("{month}.png"))).unwrap());
    assert_eq!(folder.render(&format!("{FLAT} --day-map {{month}}.png --time 2023-03-16")).data[0], 60);

    [("m01.png", 20), ("m7.png", 200)].iter().for_each(|(name, value)| grey(*value).save(&folder.path(name)).unwrap());
    // The middle of March is a third of the way from January to July, and that of October half of the way back.
    for (date, value) in [("2023-03-16", 80.0), ("2023-07-16", 200.0), ("2023-10-16", 110.0)] {
        let output = folder.run(&format!("render {FLAT} --day-map m{{month}}.png --time {date} -o a.png"));
        let warning = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() && warning.contains("no February, March, April, May, June, August"),
            "{warning}"
        );
        at_most(1.0, date, [f64::from(folder.image("a.png").data[0]) - value]);
        assert!(
            folder.run("render --scene a.png -o b.png").status.success()
                && folder.image("a.png") == folder.image("b.png")
        );
    }
    folder.refuses("render --day-map none{month}.png --time 2023-03-16 -o a.png", "none03.png");
}

#[cfg(target_os = "linux")]
#[test]
fn maps_markers_and_scenes_open_in_a_folder_whose_name_is_not_utf_8() {
    let folder = Folder::new();
    (1..=12).for_each(|month| grey(90).save(&folder.path(&format!("{month:02}.png"))).unwrap());
    folder.write("places", "80 170");
    folder.write("s.toml", "day-map = '{month}.png'\nmarkers = 'places'");
    let script = format!(
        "old=$'caf\\xe9'; mkdir $old; mv *.png places s.toml $old
         daylit render {FLAT} --day-map $old/01.png --markers $old/places -o $old/capture.png
         daylit render --scene $old/capture.png -o a.png
         daylit render {FLAT} --scene $old/s.toml -o b.png"
    );
    let output = folder.shell(&script).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert!(folder.image("a.png") == folder.image("b.png") && folder.image("a.png").data.last() == Some(&90));
}

#[test]
fn clouds_darker_than_the_threshold_are_clear_sky() {
    let folder = Folder::new();
    grey(85).save(&folder.path("clouds.png")).unwrap();
    let noon = |options: &str| {
        Pixels::of(&folder.render(&format!("--time 2024-03-20T12:00Z --place 0,-25 --zoom 9 --size 32x32 {options}")))
            .mean(|_| true)
    };
    let clear = noon("--hide clouds");
    at_most(0.1, "from a clear sky", (noon("--cloud-map clouds.png") - clear).to_array());
    assert!(noon("--cloud-map clouds.png --cloud-threshold 20").x > clear.x + 40.0);
}

#[test]
fn a_night_map_keeps_its_colours_and_shows_by_night_only() {
    let folder = Folder::new();
    paint_map(16, |_| DVec3::new(0.0, 0.3, 0.0)).save(&folder.path("night.png")).unwrap();
    let [lit, unlit] = ["--night-map night.png", "--hide lights"].map(|options| {
        Pixels::of(&folder.render(&format!("--time 2024-03-20T12:00Z --view map --size 360x1 {options}")))
    });
    let added = |column: f64| [&lit, &unlit].map(|picture| picture.mean(|at| at.x == column));
    let ([day, day_unlit], [night, night_unlit]) = (added(200.5), added(10.5));
    assert!(day == day_unlit && night.y > night_unlit.y + 80.0 && night.y > 3.0 * night.x, "{night}");
}

#[test]
fn a_map_is_read_by_its_contents_whatever_its_name() {
    let folder = Folder::new();
    let jpeg = include_bytes!("../data/images/colour-progressive.jpg");
    let [plain, others @ ..] = ["map.jpg", "MAP.JPG", "mes cartes/été 2024.png"].map(|name| {
        folder.write(name, jpeg);
        folder.render(&format!("{FLAT} --day-map '{name}'"))
    });
    assert!(others.iter().all(|other| *other == plain));
}

#[test]
fn a_bad_map_is_named_and_the_old_output_stays() {
    let folder = Folder::new();
    let jpeg = include_bytes!("../../assets/maps/day-2700.jpg");
    folder.write("half.jpg", &jpeg[..jpeg.len() / 2]);
    folder.write("page.jpg", "<html>Not found</html>");
    folder.write("old.png", "old");
    for option in ["--day-map", "--night-map", "--cloud-map"] {
        for (name, cause) in
            [("half.jpg", "half.jpg is a truncated"), ("page.jpg", "page.jpg"), ("none.jpg", "none.jpg")]
        {
            folder.refuses(&format!("render {option} {name} -o old.png"), cause);
        }
    }
    assert_eq!(fs::read(folder.path("old.png")).unwrap(), b"old");
}

#[test]
fn a_21600_map_loads_where_textures_end_at_8192() {
    let folder = Folder::new();
    let mut writer = StillWriter::create(&folder.path("big.png"), 21_600, 10_800, &[]).unwrap();
    // Stripes a degree wide.
    let row: Vec<u8> = (0..21_600).flat_map(|x| [255 * (x / 60 % 2) as u8, 128, 0, 255]).collect();
    let rows = row.repeat(100);
    (0..108).for_each(|_| writer.write_rows(&rows, row.len(), 100).unwrap());
    writer.finish().unwrap();

    let gpu = modest_gpu();
    assert_eq!(gpu.device.limits().max_texture_dimension_2d, 8192);
    let keys = "time = '2024-01-01'; view = 'map'; look = 'lambert'; ambient = 1; size = '400x200'; zoom = 90";
    let light = Studio::on(&gpu).light(&frame(&format!("{keys}; day-map = '{}'", folder.path("big.png").display())));
    for (column, red) in [(50.5, 0.0), (150.5, 255.0), (250.5, 0.0), (350.5, 255.0)] {
        at_most(1.0, "stripes", (encode(light.mean(|at| at.x == column)) - DVec3::new(red, 128.0, 0.0)).to_array());
    }
}
