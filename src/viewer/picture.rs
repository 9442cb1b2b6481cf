//! The scene's picture: drawn roughly while it moves, properly when it rests, and kept until it changes.

use super::{
    maps::Maps,
    pace::{self, Governor},
    task::Wake,
};
use crate::{
    Result,
    media::Image,
    render::{Gpu, Readback, Renderer, Target, Tile},
    scene::{Frame, Pipeline, Scene, Size},
};
use std::time::{Duration, Instant};

/// A picture that has not changed for this long is at rest.
const REST: Duration = Duration::from_millis(120);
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
}

impl Picture {
    /// Waits for `maps`, which are those of `frame`.
    pub(super) fn new(gpu: &Gpu, frame: Frame, mut maps: Maps) -> Result<Self> {
        let mut picture = Self {
            renderer: Renderer::new(gpu),
            maps: Maps::default(),
            governor: Governor::default(),
            target: Target::new(gpu, frame.scene.size, false),
            frame,
            steps: 0,
            version: 0,
            drawn_at: Instant::now(),
        };
        maps.wait(&mut picture.renderer)?;
        picture.draft(1.0)?;
        Ok(picture)
    }

    /// Brings the picture nearer to `scene`, whose time runs at `speed`. After an error the last picture stays.
    pub(super) fn update(&mut self, scene: &Scene, speed: f64, wake: &Wake) -> Result<()> {
        let is_stale = !self.shows(scene, speed);
        if is_stale {
            self.frame = Frame::new(scene)?;
        }
        let arrived = self.maps.update(&mut self.renderer, &self.frame, wake);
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

    pub(super) fn gpu(&self) -> &Gpu {
        self.renderer.gpu()
    }

    pub(super) fn has_its_maps(&self) -> bool {
        !self.maps.are_loading()
    }

    /// Whether it is no draft.
    pub(super) fn is_sharp(&self) -> bool {
        self.steps > 0 && self.has_its_maps()
    }

    pub(super) fn read(&self) -> Result<Image> {
        let Size { width, height } = self.target.size();
        let mut readback = Readback::new(self.gpu(), self.target.size(), &self.target);
        readback.copy(&self.target, 0, width);
        let unpad = |rows: &[u8], stride| {
            rows.chunks(stride).map(|row| &row[..width as usize * 4]).collect::<Vec<_>>().concat()
        };
        readback.read(|rows, stride| Ok(Image { width, height, channels: 4, data: unpad(rows, stride) }))
    }

    /// What it is busy with, for the status line.
    pub(super) fn activity(&self) -> Option<super::ui::Activity> {
        let steps = self.renderer.steps(&self.frame);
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
        let rest = if self.steps == 0 { REST.saturating_sub(self.drawn_at.elapsed()) } else { Duration::ZERO };
        (will_last && self.steps < self.renderer.steps(&self.frame)).then_some(rest)
    }

    /// Draws in real time, at a share of the full size. That may be the finished picture.
    fn draft(&mut self, scale: f64) -> Result<()> {
        let mut scene = pace::reduced(&self.frame.scene, scale);
        if scene.pipeline == Pipeline::Reference {
            scene.pipeline = Pipeline::Auto;
        }
        self.steps = (scene == self.frame.scene).into();
        let start = Instant::now();
        self.draw(&Frame::new(&scene)?, 0)?;
        self.governor.record(scale, start.elapsed());
        Ok(())
    }

    fn refine(&mut self) -> Result<()> {
        if self.frame.scene.pipeline != Pipeline::Reference {
            return self.draft(1.0);
        }
        let (frame, start) = (self.frame.clone(), Instant::now());
        while self.steps < self.renderer.steps(&frame) && start.elapsed() < STINT {
            self.steps += 1;
            self.draw(&frame, self.steps - 1)?;
        }
        Ok(())
    }

    /// Waits for the GPU, so that work never piles up behind the keys and its cost is known.
    fn draw(&mut self, frame: &Frame, step: u32) -> Result<()> {
        let size = frame.scene.size;
        let target =
            if size == self.target.size() { self.target.clone() } else { Target::new(self.gpu(), size, false) };
        self.renderer.draw_step(frame, Tile::whole(size), &target, step)?;
        self.gpu().wait(None)?;
        (self.target, self.version, self.drawn_at) = (target, self.version + 1, Instant::now());
        Ok(())
    }
}
