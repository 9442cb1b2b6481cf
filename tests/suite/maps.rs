//! The user's maps, through `render`.

use crate::{
    studio::{Pixels, Studio, encode, frame, paint_map},
    support::{Folder, at_most},
};
use daylit::{
    media::{Image, StillWriter},
    render::Gpu,
};
use glam::DVec3;
use std::fs;

const FLAT: &str = "--view map --look lambert --ambient 1 --size 64x32";

fn grey(value: u8) -> Image {
    Image { width: 8, height: 4, channels: 3, data: vec![value; 96] }
}

#[test]
fn monthly_maps_are_exact_in_the_middle_of_the_month_and_blend_across_the_new_year() {
    let folder = Folder::new();
    for (month, value) in [("12", 40), ("01", 200)] {
        grey(value).save(&folder.path(&format!("earth {month}.png"))).unwrap();
    }
    let options = |date| format!("{FLAT} --day-map 'earth {{month}}.png' --time {date}");
    // 1 January is 16 of the 31 days from the middle of December.
    for (date, value) in [("2023-12-16", 40.0), ("2024-01-16", 200.0), ("2024-01-01", 40.0 + 160.0 * 16.0 / 31.0)] {
        at_most(1.0, date, folder.render(&options(date)).data.iter().map(|&shown| f64::from(shown) - value));
    }
    folder.refuses(&format!("render {} -o x.png", options("2024-01-20")), "earth 02.png");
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

    let gpu = Gpu::with_limits(Gpu::open(None).unwrap().adapter, wgpu::Limits::default()).unwrap();
    assert_eq!(gpu.device.limits().max_texture_dimension_2d, 8192);
    let keys = "time = '2024-01-01'; view = 'map'; look = 'lambert'; ambient = 1; size = '400x200'; zoom = 90";
    let light = Studio::on(&gpu).light(&frame(&format!("{keys}; day-map = '{}'", folder.path("big.png").display())));
    for (column, red) in [(50.5, 0.0), (150.5, 255.0), (250.5, 0.0), (350.5, 255.0)] {
        at_most(1.0, "stripes", (encode(light.mean(|at| at.x == column)) - DVec3::new(red, 128.0, 0.0)).to_array());
    }
}
