//! The scene's picture: drawn roughly while it moves, properly when it rests, and kept until it changes.

use super::{
    maps::Maps,
    pace::{self, Governor},
    task::Wake,
};
use crate::{
    Result,
    render::{Gpu, Renderer, Target, Tile},
    scene::{Frame, Pipeline, Scene},
};
use std::time::{Duration, Instant};

/// A picture that has not changed for this long is at rest.
const REST: Duration = Duration::from_millis(120);
/// The longest that slow steps wait after the user has done something.
const PATIENCE: Duration = Duration::from_secs(1);
/// The path tracer takes steps for this long between looks at the keyboard.
const STINT: Duration = Duration::from_millis(16);

pub(super) struct Picture {
    renderer: Renderer,
    maps: Maps,
    governor: Governor,
    pub(super) target: Target,
    /// What the target shows, at its full size.
    pub(super) frame: Frame,
    /// How many of the frame's steps are in the target. None are in a draft.
    steps: u32,
    /// Goes up whenever the target is drawn into.
    pub(super) version: u64,
    drawn_at: Instant,
    /// What the last drawing took, and so how long the next might keep the user waiting.
    took: Duration,
    /// Nothing is refined before this.
    rests_from: Instant,
}

impl Picture {
    /// Waits for the maps of `frame`.
    pub(super) fn new(gpu: &Gpu, frame: Frame) -> Result<Self> {
        let mut picture = Self {
            renderer: Renderer::new(gpu),
            maps: Maps::default(),
            governor: Governor::default(),
            target: Target::new(gpu, frame.scene.size, false),
            frame,
            steps: 0,
            version: 0,
            drawn_at: Instant::now(),
            took: Duration::ZERO,
            rests_from: Instant::now(),
        };
        picture.renderer.prepare(&picture.frame)?;
        picture.draft(1.0)?;
        Ok(picture)
    }

    /// Brings the picture nearer to `scene`, whose time runs at `speed`. After an error the last picture stays.
    pub(super) fn update(&mut self, scene: &Scene, speed: f64, wake: &Wake) -> Result<()> {
        let is_stale = !self.shows(scene, speed);
        if is_stale {
            self.frame = Frame::new(scene)?;
        }
        let arrived = self.maps.update(&mut self.renderer, &self.frame, &self.target, wake);
        if is_stale || arrived.is_some() {
            let scale = self.governor.scale(self.drawn_at.elapsed());
            self.draft(scale)?;
        } else if self.refines_in(speed) == Some(Duration::ZERO) {
            self.refine()?;
        }
        arrived.unwrap_or(Ok(()))
    }

    /// The real time until [`update`](Self::update) has something to draw.
    pub(super) fn changes_in(&self, scene: &Scene, speed: f64) -> Option<Duration> {
        if !self.shows(scene, speed) {
            return Some(Duration::ZERO);
        }
        let now = self.age(scene);
        let ahead = if speed > 0.0 { 1.0 - now.rem_euclid(1.0) } else { now.rem_euclid(1.0) };
        let ages = Duration::try_from_secs_f64(ahead * pace::lifetime_s(&self.frame) / speed.abs()).ok();
        ages.into_iter().chain(self.refines_in(speed)).min()
    }

    /// The user is busy, so slow steps wait their turn.
    pub(super) fn give_way(&mut self) {
        if self.took > REST {
            self.rests_from = Instant::now() + self.took.min(PATIENCE);
        }
    }

    pub(super) fn gpu(&self) -> &Gpu {
        self.renderer.gpu()
    }

    /// What could not be honoured in newly loaded files.
    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        self.renderer.take_warnings()
    }

    pub(super) fn has_its_maps(&self) -> bool {
        !self.maps.are_loading()
    }

    /// Whether it is no draft.
    pub(super) fn is_sharp(&self) -> bool {
        self.steps > 0 && self.has_its_maps()
    }

    /// What it is busy with, for the status line.
    pub(super) fn activity(&self) -> Option<super::ui::Activity> {
        let steps = Renderer::steps(&self.frame, self.frame.scene.size);
        let tracing =
            (steps > 1 && self.steps < steps).then(|| ("Tracing", Some(f64::from(self.steps) / f64::from(steps))));
        self.maps.are_loading().then_some(("Loading", None)).or(tracing)
    }

    /// A scene's time, in lifetimes of this picture.
    fn age(&self, scene: &Scene) -> f64 {
        scene.time.instant().unwrap_or_default().timestamp_micros() as f64 / 1e6 / pace::lifetime_s(&self.frame)
    }

    /// While time runs, a picture stands for all the instants that would look like it.
    fn shows(&self, scene: &Scene, speed: f64) -> bool {
        let shown = &self.frame.scene;
        let is_near = speed != 0.0 && self.age(scene).floor() == self.age(shown).floor();
        *shown == Scene { time: if is_near { shown.time } else { scene.time }, ..scene.clone() }
    }

    fn refines_in(&self, speed: f64) -> Option<Duration> {
        let will_last = pace::lifetime_s(&self.frame) >= speed.abs();
        let rest = self.rests_from.saturating_duration_since(Instant::now());
        (will_last && self.steps < Renderer::steps(&self.frame, self.frame.scene.size)).then_some(rest)
    }

    /// Draws in real time, at a share of the full size. That may be the finished picture.
    fn draft(&mut self, scale: f64) -> Result<()> {
        let mut scene = pace::reduced(&self.frame.scene, scale);
        if scene.pipeline == Pipeline::Reference {
            scene.pipeline = Pipeline::Auto;
        }
        self.steps = (scene == self.frame.scene).into();
        self.draw(&Frame::new(&scene)?, 0)?;
        self.governor.record(scale, self.took);
        self.rests_from = self.drawn_at + REST;
        Ok(())
    }

    fn refine(&mut self) -> Result<()> {
        if self.frame.scene.pipeline != Pipeline::Reference {
            return self.draft(1.0);
        }
        let (frame, start) = (self.frame.clone(), Instant::now());
        while self.steps < Renderer::steps(&frame, frame.scene.size) && start.elapsed() < STINT {
            self.steps += 1;
            self.draw(&frame, self.steps - 1)?;
        }
        Ok(())
    }

    /// Waits for the GPU, so that work never piles up behind the keys and its cost is known.
    fn draw(&mut self, frame: &Frame, step: u32) -> Result<()> {
        let (size, start) = (frame.scene.size, Instant::now());
        let target =
            if size == self.target.size() { self.target.clone() } else { Target::new(self.gpu(), size, false) };
        for job in self.renderer.missing(frame, &target).iter().filter(|job| !job.is_input()) {
            self.renderer.install(job.run()?);
        }
        let mut encoder = self.gpu().encoder("picture");
        let paints = self.renderer.record_step(&mut encoder, frame, Tile::whole(size), &target, step)?;
        self.gpu().queue.submit([encoder.finish()]);
        self.gpu().wait(None)?;
        if paints {
            (self.target, self.version) = (target, self.version + 1);
        }
        (self.drawn_at, self.took) = (Instant::now(), start.elapsed());
        Ok(())
    }
}
