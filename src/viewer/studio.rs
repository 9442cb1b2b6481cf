//! Drawing in the background, on a device of its own, so that it neither waits for the window nor holds it up.

use super::{Options, host, pixels::download};
use crate::{
    Result,
    media::Image,
    render::{Gpu, Renderer, Target, Tile},
    scene::Frame,
};
use futures_channel::mpsc::{UnboundedSender, unbounded};
use std::time::Duration;
use web_time::Instant;
use wgpu::WasmNotSend;

/// The least time between two looks at a path-traced picture.
const GLANCE: Duration = Duration::from_millis(200);

/// A renderer that is opened when it is first needed, and kept for the next job.
pub(super) struct Studio {
    adapter: Option<String>,
    renderer: Option<Renderer>,
}

/// Jobs that one studio does in order. Those that are waiting are still done after this is dropped.
pub(super) struct Queue<J>(UnboundedSender<J>);

impl<J: WasmNotSend + 'static> Queue<J> {
    pub(super) fn new(options: &Options, work: impl AsyncFn(&mut Studio, J) + WasmNotSend + 'static) -> Self {
        let (sender, mut jobs) = unbounded();
        let adapter = options.adapter.clone();
        host::spawn(async move || {
            let mut studio = Studio { adapter, renderer: None };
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
            None => Renderer::new(&Gpu::open(self.adapter.as_deref())?),
        };
        Ok(self.renderer.insert(renderer))
    }

    /// After a failure, which may be a lost device, the next job starts afresh.
    pub(super) fn reset(&mut self) {
        self.renderer = None;
    }

    /// Draws a frame for as long as it is wanted. `show` gets the picture now and then with the share of the work that
    /// is done, and at last with 1.
    pub(super) async fn draw(
        &mut self,
        frame: &Frame,
        is_wanted: impl Fn() -> bool,
        mut show: impl FnMut(Image, f64),
    ) -> Result<()> {
        let renderer = self.renderer().await?;
        renderer.prepare(frame)?;
        let gpu = renderer.gpu().clone();
        let target = Target::new(&gpu, frame.scene.size, false);
        let steps = renderer.steps(frame);
        let mut shown_at: Option<Instant> = None;
        for step in (0..steps).take_while(|_| is_wanted()) {
            renderer.draw_step(frame, Tile::whole(frame.scene.size), &target, step)?;
            gpu.wait(None)?;
            host::pause().await;
            if step + 1 == steps || shown_at.is_none_or(|at| at.elapsed() > GLANCE) {
                show(download(&gpu, &target)?, f64::from(step + 1) / f64::from(steps));
                shown_at = Some(Instant::now());
            }
        }
        Ok(())
    }
}
