//! The scene's picture in real time: drawn roughly while it moves, properly when it rests, and kept until it changes.
//!
//! Nothing here waits. A picture is submitted, and the device says when it is done.

use super::{
    frame_of, host,
    pace::{self, Governor},
    supplies::Supplies,
    task::Wake,
    ui::Activity,
};
use crate::{
    Error, Result,
    render::{Gpu, Job, Profile, Renderer, Target, Urgency},
    scene::{Frame, Pipeline, Scene, Size},
    world::TimeSpec,
};
use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
    time::Duration,
};
use web_time::Instant;

/// A picture that has not changed for this long is at rest.
const REST: Duration = Duration::from_millis(120);

/// A picture that the device is working on.
struct Flight {
    scale: f64,
    began: Instant,
    ended: Arc<OnceLock<Instant>>,
}

/// How well the target shows the frame.
#[derive(Clone, Copy, PartialEq)]
enum Quality {
    Stale,
    /// It has no pipeline yet, nor one that is like it.
    Undrawable,
    Draft,
    Sharp,
}

pub(super) struct Picture {
    renderer: Renderer,
    /// One for each [`Urgency`], so that no local map waits for a download.
    maps: [Supplies; 3],
    pipelines: Supplies,
    governor: Governor,
    wake: Wake,
    /// What is to be shown, at its full size.
    frame: Option<Frame>,
    target: Option<Target>,
    /// Stands for the target until there is one.
    like: Target,
    quality: Quality,
    flights: VecDeque<Flight>,
    /// Goes up whenever the target is drawn into.
    version: u64,
    began_at: Instant,
    ended_at: Instant,
}

impl Picture {
    /// Starts on the scene's maps. It waits for the pipelines, so that an adapter that cannot build them is known at once.
    pub(super) fn new(gpu: &Gpu, scene: &Scene, wake: &Wake) -> Result<Self> {
        let mut picture = Self {
            renderer: Renderer::with_source(gpu, host::files()),
            maps: Default::default(),
            pipelines: Supplies::default(),
            like: Target::new(gpu, Size { width: 1, height: 1 }, false),
            governor: Governor::default(),
            wake: wake.clone(),
            frame: None,
            target: None,
            quality: Quality::Stale,
            flights: VecDeque::new(),
            version: 0,
            began_at: Instant::now(),
            ended_at: Instant::now(),
        };
        let (maps, pipelines) = picture.missing(&real_time(scene))?;
        picture.ask_for(maps);
        for job in pipelines {
            picture.renderer.install(job.run()?);
        }
        Ok(picture)
    }

    /// Takes note of the pictures that are done.
    pub(super) fn poll(&mut self) -> Result<()> {
        let gpu = self.renderer.gpu();
        // Its failures are those that `check` gives, and a loss is not reported until the device is used.
        gpu.device.poll(wgpu::PollType::Poll).ok();
        while let Some(flight) = self.flights.pop_front_if(|flight| flight.ended.get().is_some()) {
            let ended = flight.ended.get().copied().unwrap_or(flight.began);
            self.governor.record(flight.scale, ended.saturating_duration_since(flight.began.max(self.ended_at)));
            self.ended_at = ended;
        }
        gpu.check()
    }

    /// A browser says by itself when a picture is done.
    pub(super) fn needs_polling(&self) -> bool {
        !host::IS_PAGE && !self.flights.is_empty()
    }

    /// In software, presenting waits for all that was submitted before it.
    pub(super) fn can_be_presented(&self) -> bool {
        self.flights.is_empty() || self.renderer.gpu().profile == Profile::Hardware
    }

    /// Work never piles up behind the keys. Hardware may draw one picture while the next is prepared.
    fn can_draw(&self) -> bool {
        self.can_be_presented() && self.flights.len() < 2
    }

    /// Brings the picture nearer to `scene`, whose time runs at `speed`. After an error the last picture stays.
    pub(super) fn update(&mut self, scene: &Scene, speed: f64) -> Result<()> {
        let frame = match self.frame.take_if(|frame| shows(frame, scene, speed)) {
            Some(frame) => frame,
            None => {
                self.quality = Quality::Stale;
                // A ridden satellite gives the frame a place that the scene does not have.
                Frame { scene: scene.clone(), ..frame_of(scene)? }
            }
        };
        let frame = self.frame.insert(frame).clone();
        let scene = real_time(&frame.scene);
        let supplies = self.maps.iter_mut().chain([&mut self.pipelines]);
        let arrivals: Vec<_> = supplies.filter_map(|supplies| supplies.install(&mut self.renderer)).collect();
        for arrived in arrivals {
            self.quality = Quality::Stale;
            arrived?;
        }
        if self.awaits_first_maps() {
            return Ok(());
        }
        let drawn = match self.quality {
            _ if !self.can_draw() => Ok(()),
            Quality::Stale => {
                let scale = self.governor.scale(self.ended_at.elapsed());
                self.draw(&scene, scale)
            }
            Quality::Draft if self.sharpens_in(&frame, speed) == Some(Duration::ZERO) => self.draw(&scene, 1.0),
            Quality::Undrawable | Quality::Draft | Quality::Sharp => return Ok(()),
        };
        let (maps, pipelines) = self.missing(&scene)?;
        self.ask_for(maps);
        self.pipelines.ask(pipelines, &self.wake);
        drawn
    }

    fn ask_for(&mut self, maps: Vec<Job>) {
        for (urgency, supplies) in self.maps.iter_mut().enumerate() {
            supplies.ask(maps.iter().filter(|job| job.urgency() as usize == urgency).cloned().collect(), &self.wake);
        }
    }

    /// The maps and the pipelines that a scene lacks. The first picture does without maps that must be fetched.
    fn missing(&self, scene: &Scene) -> Result<(Vec<Job>, Vec<Job>)> {
        let jobs = self.renderer.missing(&frame_of(scene)?, &self.like);
        let can_shrink = self.target.is_none() && scene.size.width.min(scene.size.height) > 1;
        if can_shrink && jobs.iter().any(|job| job.to_fetch().is_some()) {
            return self.missing(&pace::reduced(scene, 0.5));
        }
        Ok(jobs.into_iter().partition(Job::is_input))
    }

    /// The real time until [`update`](Self::update) has something to draw, unless it will be woken for that. Pictures
    /// are begun no less than a `period` apart.
    pub(super) fn changes_in(&self, scene: &Scene, speed: f64, period: Duration) -> Option<Duration> {
        let frame = self.frame.as_ref().filter(|_| self.can_draw() && !self.awaits_first_maps())?;
        let soonest = period.saturating_sub(self.began_at.elapsed());
        if self.quality == Quality::Stale || !shows(frame, scene, speed) {
            return Some(soonest);
        }
        let now = age(frame, scene);
        let ahead = if speed > 0.0 { 1.0 - now.rem_euclid(1.0) } else { now.rem_euclid(1.0) };
        let ages = Duration::try_from_secs_f64(ahead * pace::lifetime_s(frame) / speed.abs()).ok();
        Some(ages.into_iter().chain(self.sharpens_in(frame, speed)).min()?.max(soonest))
    }

    /// The real time until the picture has been still for long enough to be worth slower work, if it is going to be.
    pub(super) fn rests_in(&self, scene: &Scene, speed: f64) -> Option<Duration> {
        let frame = self.frame.as_ref().filter(|frame| shows(frame, scene, speed))?;
        let is_finished = self.quality == Quality::Sharp && self.flights.is_empty() && self.activity().is_none();
        self.rest(frame, speed).filter(|_| is_finished)
    }

    /// The instant that is drawn for a scene. While time runs, one stands for all that would look like it.
    pub(super) fn time_for(&self, scene: &Scene, speed: f64) -> TimeSpec {
        self.frame.as_ref().filter(|frame| shows(frame, scene, speed)).map_or(scene.time, |frame| frame.scene.time)
    }

    /// Something besides the scene has changed.
    pub(super) fn outdate(&mut self) {
        self.quality = Quality::Stale;
    }

    pub(super) fn view(&self) -> Option<&wgpu::TextureView> {
        self.target.as_ref().map(|target| &target.view)
    }

    pub(super) fn version(&self) -> u64 {
        self.version
    }

    /// The scene that has been drawn, if it lacks nothing.
    pub(super) fn complete_scene(&self) -> Option<&Scene> {
        let is_complete =
            matches!(self.quality, Quality::Draft | Quality::Sharp) && !self.maps.iter().any(Supplies::are_coming);
        self.frame.as_ref().filter(|_| is_complete).map(|frame| &frame.scene)
    }

    /// What could not be honoured in newly loaded files.
    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        self.renderer.take_warnings()
    }

    pub(super) fn activity(&self) -> Option<Activity> {
        (self.maps.iter().any(Supplies::are_coming) || self.pipelines.are_coming()).then_some(("Loading", None))
    }

    fn awaits_first_maps(&self) -> bool {
        self.target.is_none() && self.maps[Urgency::Essential as usize].are_coming()
    }

    fn rest(&self, frame: &Frame, speed: f64) -> Option<Duration> {
        (pace::lifetime_s(frame) >= speed.abs()).then(|| REST.saturating_sub(self.ended_at.elapsed()))
    }

    fn sharpens_in(&self, frame: &Frame, speed: f64) -> Option<Duration> {
        self.rest(frame, speed).filter(|_| self.quality == Quality::Draft && self.flights.is_empty())
    }

    /// Submits a picture at a share of its full size.
    fn draw(&mut self, scene: &Scene, scale: f64) -> Result<()> {
        let frame = frame_of(&pace::reduced(scene, scale))?;
        let size = frame.scene.size;
        let gpu = self.renderer.gpu().clone();
        let kept = self.target.clone().filter(|target| target.size() == size);
        let target = kept.unwrap_or_else(|| Target::new(&gpu, size, false));
        self.began_at = Instant::now();
        self.quality = if scale == 1.0 { Quality::Sharp } else { Quality::Draft };
        let mut encoder = gpu.encoder("picture");
        match self.renderer.record(&mut encoder, &frame, &target) {
            Err(Error::NotReady) => {
                self.quality = Quality::Undrawable;
                return Ok(());
            }
            recorded => recorded?,
        }
        let ended = Arc::new(OnceLock::new());
        self.flights.push_back(Flight { scale, began: self.began_at, ended: ended.clone() });
        let wake = self.wake.clone();
        encoder.on_submitted_work_done(move || {
            ended.get_or_init(Instant::now);
            wake();
        });
        gpu.queue.submit([encoder.finish()]);
        self.target = Some(target);
        self.version += 1;
        Ok(())
    }
}

/// The path tracer has the usual pipeline stand in for it.
fn real_time(scene: &Scene) -> Scene {
    let pipeline = if scene.pipeline == Pipeline::Reference { Pipeline::Auto } else { scene.pipeline };
    Scene { pipeline, ..scene.clone() }
}

/// A scene's time, in lifetimes of a frame's picture.
fn age(frame: &Frame, scene: &Scene) -> f64 {
    scene.time.instant().unwrap_or_default().timestamp_micros() as f64 / 1e6 / pace::lifetime_s(frame)
}

/// While time runs, a picture stands for all the instants that would look like it.
fn shows(frame: &Frame, scene: &Scene, speed: f64) -> bool {
    let shown = &frame.scene;
    let is_near = speed != 0.0 && age(frame, scene).floor() == age(frame, shown).floor();
    *shown == Scene { time: if is_near { shown.time } else { scene.time }, ..scene.clone() }
}
