//! A picture in full, made in the background: one side of a comparison, or the path tracer's.

use super::{
    Options, frame_of, gallery,
    pixels::upload,
    state::Still,
    studio::{Queue, Studio},
    task::{Reporter, Task, Wake},
};
use crate::{
    Result,
    error::invalid,
    media::{Alpha, Image, unpremultiply},
    render::Gpu,
};
use std::sync::Arc;
use wgpu::TextureFormat::Rgba8Unorm;

/// A picture, and the share of its drawing that is done.
type Progress = Result<(Image, f64)>;

pub(super) struct Print {
    pub(super) image: Arc<Image>,
    pub(super) view: wgpu::TextureView,
    pub(super) share: f64,
}

#[derive(Default)]
pub(super) struct Proof {
    queue: Option<Queue<(Still, Reporter<Progress>)>>,
    order: Option<(Still, Task<Progress>)>,
    print: Option<Print>,
}

impl Proof {
    /// Forgets the picture and stops work on it, unless it is of this.
    pub(super) fn keep_if(&mut self, still: &Still) {
        if self.order.take_if(|(ordered, _)| ordered != still).is_some() {
            self.print = None;
        }
    }

    /// Starts on a picture, unless it has.
    pub(super) fn order(&mut self, still: &Still, options: &Options, wake: &Wake) {
        self.keep_if(still);
        if self.order.is_none() {
            let (reporter, task) = Task::channel(wake);
            self.queue.get_or_insert_with(|| Queue::new(options, make)).push((still.clone(), reporter));
            self.order = Some((still.clone(), task));
        }
    }

    /// Takes the newest picture that has come.
    pub(super) fn update(&mut self, gpu: &Gpu) -> Result<()> {
        let Some((_, task)) = &mut self.order else { return Ok(()) };
        let Some((image, share)) = std::iter::from_fn(|| task.next()).last().transpose()? else { return Ok(()) };
        let limit = gpu.device.limits().max_texture_dimension_2d;
        if image.width.max(image.height) > limit {
            return Err(invalid!("this adapter shows at most {limit} pixels a side; `daylit compare` takes more"));
        }
        self.print = Some(Print { view: upload(gpu, &image, Rgba8Unorm), image: Arc::new(image), share });
        Ok(())
    }

    pub(super) fn print(&self) -> Option<&Print> {
        self.print.as_ref()
    }
}

async fn make(studio: &mut Studio, (still, reporter): (Still, Reporter<Progress>)) {
    let show = |image, share| reporter.send(Ok((image, share)));
    let made = match still {
        _ if !reporter.is_wanted() => Ok(()),
        Still::Saved(shot) => gallery::read_pixels(&shot.path).map(|image| show(image, 1.0)),
        Still::Drawn(scene) => {
            let show = |mut image: Image, share| {
                if scene.background.alpha() == Alpha::Kept {
                    unpremultiply::<4>(&mut image.data);
                }
                show(image, share);
            };
            async { studio.draw(&frame_of(&scene)?, || reporter.is_wanted(), show).await }.await
        }
    };
    if let Err(error) = made {
        studio.reset();
        reporter.send(Err(error));
    }
}
