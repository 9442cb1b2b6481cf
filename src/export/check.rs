//! Whether an adapter draws what it should: some of the golden pictures, drawn again from the scenes that they hold.

use super::{compare, read_pixels};
use crate::{
    Result,
    media::{decode, png_text},
    render::{Renderer, Target, Tile},
    scene::{Frame, METADATA_KEY, Pipeline, Scene, Size},
};
use chrono::TimeDelta;
use std::time::{Duration, Instant};

/// A name and a capture.
type Golden = (&'static str, &'static [u8]);

macro_rules! goldens {
    ($($name:literal)*) => { &[$(($name, include_bytes!(concat!("../../assets/golden/", $name, ".png")))),*] };
}

const REAL_TIME: &[Golden] = goldens!("lambert" "dusk" "eclipse" "sunrise" "map" "sky-dusk");
const TRACED: &[Golden] = goldens!("sky-noon");
const PATHS: u32 = 48;

/// How one pipeline did.
pub(crate) struct Finding {
    /// Each picture's mean FLIP from its golden one.
    pub flips: Vec<(&'static str, f64)>,
    /// The most that is right. The path tracer's noise and its better physics both count against it.
    pub limit: f64,
    /// For one natural frame of this size, with one path a pixel if it is traced.
    pub time: (Size, Duration),
}

impl Finding {
    pub fn is_right(&self) -> bool {
        self.flips.iter().all(|(_, flip)| *flip <= self.limit)
    }
}

pub(crate) fn check(renderer: &mut Renderer, pipeline: Pipeline) -> Result<Finding> {
    let (goldens, limit, size) = match pipeline {
        Pipeline::Reference => (TRACED, 0.08, Size { width: 480, height: 270 }),
        _ => (REAL_TIME, 0.015, Scene::default().size),
    };
    let flip = |&(name, capture): &Golden| {
        let scene = Scene::from_toml(&png_text(capture, METADATA_KEY)?.unwrap_or_default())?;
        let drawn = read_pixels(renderer, &Frame::new(&Scene { pipeline, samples: PATHS, ..scene })?)?;
        Ok((name, compare(&decode(capture, name)?, &drawn)?.flip_mean))
    };
    let flips = goldens.iter().map(flip).collect::<Result<_>>()?;
    let time = frame_time(renderer, &Scene { pipeline, size, samples: 1, ..Scene::default() })?;
    Ok(Finding { flips, limit, time: (size, time) })
}

/// The median of a few frames, which leaves out the one that compiles. Each is later, so that none reuses another.
fn frame_time(renderer: &mut Renderer, scene: &Scene) -> Result<Duration> {
    let target = Target::new(renderer.gpu(), scene.size, false);
    let time = |second| {
        let frame = Frame::new(&scene.starting_at(chrono::DateTime::UNIX_EPOCH + TimeDelta::seconds(second)))?;
        renderer.prepare(&frame)?;
        let start = Instant::now();
        renderer.draw(&frame, Tile::whole(scene.size), &target)?;
        renderer.gpu().wait(None).map(|()| start.elapsed())
    };
    let mut times: Vec<_> = (0..5).map(time).collect::<Result<_>>()?;
    times.sort();
    Ok(times[times.len() / 2])
}
