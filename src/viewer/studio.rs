//! Drawing in the background, on a device of its own, so that it neither waits for the window nor holds it up.

use super::{
    Options,
    host::{self, Portable},
};
use crate::{
    Result,
    media::Image,
    render::{Readback, Renderer, Target, Tile},
    scene::{Frame, Size},
};
use futures_channel::mpsc::{UnboundedSender, unbounded};
use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};
use web_time::Instant;

/// The least time between two looks at a path-traced picture.
const GLANCE: Duration = Duration::from_millis(200);

/// A renderer that is opened when it is first needed, and kept for the next job.
pub(super) struct Studio {
    options: Options,
    renderer: Option<Renderer>,
}

/// Jobs that one studio does in order. Those that are waiting are still done after this is dropped.
pub(super) struct Queue<J>(UnboundedSender<J>);

impl<J: Portable> Queue<J> {
    pub(super) fn new(options: &Options, work: impl AsyncFn(&mut Studio, J) + Portable) -> Self {
        let (sender, mut jobs) = unbounded();
        let options = options.clone();
        host::spawn(async move || {
            let mut studio = Studio { options, renderer: None };
            while let Ok(job) = jobs.recv().await {
                work(&mut studio, job).await;
            }
        });
        Self(sender)
    }

    pub(super) fn push(&self, job: J) {
        self.0.unbounded_send(job).ok();
    }
}

impl Studio {
    pub(super) async fn renderer(&mut self) -> Result<&mut Renderer> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => Renderer::with_source(&host::open_gpu(&self.options).await?, host::files()),
        };
        Ok(self.renderer.insert(renderer))
    }

    /// After a failure, which may be a lost device, the next job starts afresh.
    pub(super) fn reset(&mut self) {
        self.renderer = None;
    }

    /// Draws a frame for as long as it is wanted. `show` gets the picture, premultiplied, now and then with the share of the work that
    /// is done, and at last with 1.
    pub(super) async fn draw(
        &mut self,
        frame: &Frame,
        is_wanted: impl Fn() -> bool,
        mut show: impl FnMut(Image, f64),
    ) -> Result<()> {
        let renderer = self.renderer().await?;
        let gpu = renderer.gpu().clone();
        let size @ Size { width, height } = frame.scene.size;
        let target = Target::new(&gpu, size, false);
        for finished in host::run_jobs(&renderer.missing(frame, &target)).await {
            renderer.install(finished?);
        }
        let mut readback = Readback::new(&gpu, size, &target);
        let steps = Renderer::steps(frame, size);
        let mut shown_at: Option<Instant> = None;
        for step in (0..steps).take_while(|_| is_wanted()) {
            let mut encoder = gpu.encoder("still");
            let paints = renderer.record_step(&mut encoder, frame, Tile::whole(size), &target, step)?;
            let is_shown = paints && (step + 1 == steps || shown_at.is_none_or(|at| at.elapsed() > GLANCE));
            if is_shown {
                readback.copy(&mut encoder, &target, 0, width);
            }
            let ended = Arc::new(OnceLock::new());
            let ending = ended.clone();
            encoder.on_submitted_work_done(move || _ = ending.set(()));
            gpu.queue.submit([encoder.finish()]);
            // One step at a time leaves the device to the window between them.
            while ended.get().is_none() || (is_shown && !readback.has_arrived()) {
                gpu.wait(None)?;
                if ended.get().is_none() || is_shown {
                    host::pause().await;
                }
            }
            if is_shown {
                let image = Image { width, height, channels: 4, data: readback.pixels()? };
                show(image, f64::from(step + 1) / f64::from(steps));
                shown_at = Some(Instant::now());
            }
        }
        Ok(())
    }
}
