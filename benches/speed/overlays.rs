//! What markers and overlay layers add to a 1920x1080 picture.

use std::{fmt::Write, fs};

use crate::measure::{DAYLIT, race};

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let render = |options: &str| format!("{DAYLIT} render --look lambert --time 2024-06-21T12:00Z {options} -o x.png");
    let markers = |count: u32| {
        // A Fibonacci lattice, which covers the sphere evenly.
        let mut text = String::from("name,lat,lon\n");
        for n in 0..count {
            let lat = ((2.0 * f64::from(n) + 1.0) / f64::from(count) - 1.0).asin().to_degrees();
            writeln!(text, "Place {n},{lat:.4},{:.4}", f64::from(n) * 137.507_764 % 360.0).unwrap();
        }
        fs::write(folder.path().join(format!("{count}.csv")), text).unwrap();
        render(&format!("--view map --markers {count}.csv"))
    };
    let layers = "--place Berlin --show grid,circles,borders,terminator,twilight,subsolar,cities,sunpath,clock,readout";
    let jobs = [
        ("map", render("--view map")),
        ("map, 10,000 markers", markers(10_000)),
        ("map, 100,000 markers", markers(100_000)),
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
