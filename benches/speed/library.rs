//! The library: each stage of a still, and each pass of a frame.

use crate::measure::{median, ms};
use daylit::{
    export::read_pixels,
    render::{Gpu, Renderer, Target, Tile},
    scene::{Frame, Scene},
};

fn frame(toml: &str) -> Frame {
    Frame::new(&Scene::from_toml(&format!("time = '2024-06-21T12:00Z'\nplace = '20,60'\n{toml}")).unwrap()).unwrap()
}

/// One after another; `daylit render` overlaps the first two.
pub fn stages() {
    let folder = tempfile::tempdir().unwrap();
    for look in ["lambert", "natural"] {
        let frame = frame(&format!("look = '{look}'"));
        let round = |_| {
            let (mut renderer, mut image) = (None, None);
            let open = ms(|| renderer = Some(Renderer::new(&Gpu::open(None).unwrap())));
            let mut renderer = renderer.unwrap();
            let load = ms(|| renderer.prepare(&frame).and_then(|()| renderer.gpu().wait(None)).unwrap());
            let [first, again] = [(); 2].map(|()| ms(|| image = Some(read_pixels(&mut renderer, &frame).unwrap())));
            let encode = ms(|| image.unwrap().save(&folder.path().join("x.png")).unwrap());
            [open, load, first - again, again, encode]
        };
        let rounds: Vec<_> = (0..7).map(round).collect();
        let names = ["open the device", "load maps", "compile", "draw and read back", "encode PNG"];
        let stage = |(index, name)| format!("{name} {:.1}", median(rounds.iter().map(|round: &[f64; 5]| round[index])));
        println!("{look}, ms: {}", names.into_iter().enumerate().map(stage).collect::<Vec<_>>().join(", "));
    }
}

pub fn passes() {
    let gpu = Gpu::open(None).unwrap();
    println!("{}; ms of wall time, then of the device's", gpu.description());
    let mut renderer = Renderer::new(&gpu);
    for size in ["1920x1080", "3840x2160"] {
        for (view, pipeline) in
            ["globe", "map", "sky"].into_iter().flat_map(|view| [(view, "raster"), (view, "compute")])
        {
            let [lambert, natural] = ["lambert", "natural"].map(|look| {
                let frame =
                    frame(&format!("size = '{size}'\nview = '{view}'\npipeline = '{pipeline}'\nlook = '{look}'"));
                let (wall, passes) = time(&mut renderer, &frame);
                println!("{size} {view:5} {pipeline:7} {look} {wall:8.3} | {passes}");
                wall
            });
            println!("{:>23} natural is {:.2} times lambert", "", natural / lambert);
        }
    }
}

fn time(renderer: &mut Renderer, frame: &Frame) -> (f64, String) {
    let target = Target::new(renderer.gpu(), frame.scene.size, false);
    renderer.prepare(frame).unwrap();
    // Each frame is a second later, so that nothing is reused that a time-lapse could not reuse.
    let wall = median((0..15).map(|second| {
        let frame = Frame::new(&frame.scene.starting_at(frame.time + chrono::TimeDelta::seconds(second))).unwrap();
        ms(|| {
            renderer.draw(&frame, Tile::whole(target.size()), &target).and_then(|()| renderer.gpu().wait(None)).unwrap()
        })
    }));
    let rounds: Vec<_> = (0..7).map(|_| renderer.time_passes(frame, &target).unwrap()).collect();
    let pass =
        |index: usize| format!("{} {:.3}", rounds[0][index].0, median(rounds.iter().map(|round| round[index].1)));
    (wall, (0..rounds[0].len()).map(pass).collect::<Vec<_>>().join(", "))
}
