//! What markers and overlay layers add to a 1920x1080 picture.

use std::fs;

use crate::measure::{DAYLIT, race};

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let render = |options: &str| format!("{DAYLIT} render --look lambert --time 2024-06-21T12:00Z {options} -o x.png");
    let file = |option: &str, name: &str, header: &str, count: u32, row: fn(u32, f64, f64) -> String| {
        // A Fibonacci lattice, which covers the sphere evenly.
        let rows = (0..count).map(|n| {
            let lat = ((2.0 * f64::from(n) + 1.0) / f64::from(count) - 1.0).asin().to_degrees();
            row(n, lat, f64::from(n) * 137.507_764 % 360.0)
        });
        fs::write(folder.path().join(name), header.to_owned() + &rows.collect::<String>()).unwrap();
        render(&format!("--view map {option} {name}"))
    };
    let markers = |count: u32| {
        let row = |n, lat, lon| format!("Place {n},{lat:.4},{lon:.4}\n");
        file("--markers", &format!("{count}.csv"), "name,lat,lon\n", count, row)
    };
    let ring = |_, lat, lon| format!("{lat:.4} {lon:.4} symbolsize=4\n");
    let arc = |_, lat: f64, lon: f64| format!("{lat:.4} {lon:.4} {:.4} {:.4}\n", lat * 0.95, lon - 5.0);
    let layers = "--place Berlin --show grid,circles,borders,terminator,twilight,subsolar,cities,sunpath,clock,readout";
    let jobs = [
        ("map", render("--view map")),
        ("map, 10,000 markers", markers(10_000)),
        ("map, 100,000 markers", markers(100_000)),
        ("map, 100,000 rings", file("--markers", "rings", "", 100_000, ring)),
        ("map, 100,000 arcs", file("--arcs", "arcs", "", 100_000, arc)),
        ("map, every layer", render(&format!("--view map {layers}"))),
        ("globe at zoom 1000", render("--place Berlin --zoom 1000")),
        ("globe at zoom 1000, every layer", render(&format!("--zoom 1000 {layers}"))),
    ];
    let costs = race(folder.path(), 5, jobs.each_ref().map(|(_, command)| command.as_str()));
    for ((name, _), cost) in jobs.iter().zip(costs) {
        println!("{name:32} {cost}");
    }
    println!("100,000 markers take {:.1} times as long as 10,000", costs[2].ms / costs[1].ms);
}
