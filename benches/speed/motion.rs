//! What a moving camera, and a sky full of satellites, add to a 1920x1080 frame.

use std::{fmt::Write, sync::Arc};

use chrono::{DateTime, TimeDelta, Utc};
use daylit::{
    media::{Disk, Memory},
    render::{Gpu, Renderer, Target, Tile},
    scene::{Ease, Frame, Keyframes, Scene},
};

use crate::measure::{median, ms};

const START: &str = "2026-04-27T17:00:00Z";
const FILM_FRAMES: u32 = 300;
/// As many as Starlink had in April 2026.
const SATELLITES: u32 = 10_238;

fn start() -> DateTime<Utc> {
    START.parse().unwrap()
}

/// The wall time of all that a frame needs: its astronomy, any maps and pipelines, and its drawing.
fn draw(renderer: &mut Renderer, target: &Target, scene: &Scene) -> f64 {
    ms(|| {
        let frame = Frame::new(scene).unwrap();
        renderer.prepare(&frame).unwrap();
        renderer.draw(&frame, Tile::whole(target.size()), target).unwrap();
        renderer.gpu().wait(None).unwrap();
    })
}

/// Each frame is drawn as the film reaches it, and then again a moment later with the camera held.
pub fn moves() {
    let gpu = Gpu::open(None).unwrap();
    let target = Target::new(&gpu, Scene::default().size, false);
    for (name, ends) in [
        ("globe, turning", ["place = 'Lima'", "place = 'Cairo'"]),
        ("globe, zoom 1 to 12", ["place = 'Lima'", "place = 'Cairo'\nzoom = 12"]),
        (
            "36,000 km to the horizon",
            [
                "view = 'sky'\nplace = '30,0'\naltitude = 36000\nheading = '0,-90'\nfov = 20",
                "view = 'sky'\nplace = 'Naples'\naltitude = 2\nheading = '270,0'",
            ],
        ),
    ] {
        let scenes = ends.map(|toml| Scene::from_toml(toml).unwrap());
        let film = Keyframes::new(&scenes, start()..start() + TimeDelta::hours(1), Ease::Smooth, &Disk).unwrap();
        let mut renderer = Renderer::new(&gpu);
        let opening = draw(&mut renderer, &target, film.first());
        let [mut moving, mut held] = [opening; 2];
        for number in 1..FILM_FRAMES {
            let scene = film.at(f64::from(number) / f64::from(FILM_FRAMES)).unwrap();
            let later = scene.time.instant().unwrap() + TimeDelta::seconds(1);
            moving += draw(&mut renderer, &target, &scene);
            held += draw(&mut renderer, &target, &scene.starting_at(later));
        }
        let [moving, held] = [moving, held].map(|total| total / f64::from(FILM_FRAMES));
        println!("{name:26} {moving:6.1} ms a frame, {held:6.1} held still: {:.2} times", moving / held);
    }
}

pub fn satellites() {
    let mut table = "NORAD_CAT_ID,EPOCH,MEAN_MOTION,ECCENTRICITY,INCLINATION,RA_OF_ASC_NODE,ARG_OF_PERICENTER,\
                     MEAN_ANOMALY,BSTAR\n"
        .to_owned();
    for number in 1..=SATELLITES {
        let inclination = [53.0, 43.0, 53.2, 70.0, 97.6][number as usize % 5];
        let [node, anomaly] = [137.507_764, 83.1].map(|step| f64::from(number) * step % 360.0);
        writeln!(table, "{number},{START},15.2,0.0001,{inclination},{node},90,{anomaly},0.0002").unwrap();
    }
    let files = Memory::default();
    files.insert("swarm.csv", table.into_bytes());
    let gpu = Gpu::open(None).unwrap();
    let target = Target::new(&gpu, Scene::default().size, false);
    let mut renderer = Renderer::with_source(&gpu, Arc::new(files));
    for view in ["globe", "map", "sky"] {
        let [bare, full] = ["", "satellites = 'swarm.csv'"].map(|more| {
            Scene::from_toml(&format!("place = 'Lima'\nview = '{view}'\nlook = 'lambert'\n{more}")).unwrap()
        });
        let round = |second| {
            let time = start() + TimeDelta::seconds(second);
            [&bare, &full].map(|scene| draw(&mut renderer, &target, &scene.starting_at(time)))
        };
        let rounds: Vec<_> = (0..61).map(round).collect();
        let [bare, full] = [0, 1].map(|index| median(rounds.iter().map(|round| round[index])));
        println!("{view:5} {bare:5.1} ms a frame; {SATELLITES} satellites add {:.1}", full - bare);
    }
}
