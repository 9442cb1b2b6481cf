//! How the pinned picture differs from the live one, measured in the background.

use super::{
    host,
    pixels::upload,
    proof::Print,
    task::{Task, Wake},
};
use crate::{Result, export::Figures, media::Image, render::Gpu};
use std::sync::Arc;
use wgpu::{TextureFormat::Rgba8Unorm, TextureView};

#[derive(Default)]
pub(super) struct Difference {
    measuring: Option<Task<Result<(Figures, Image)>>>,
    /// The pictures that were last sent to be measured.
    measured: Option<[Arc<Image>; 2]>,
    result: Option<(Figures, TextureView)>,
}

impl Difference {
    pub(super) fn update(&mut self, prints: [Option<&Print>; 2], gpu: &Gpu, wake: &Wake) -> Result<()> {
        if let Some((figures, heat_map)) = Task::finished(&mut self.measuring).transpose()? {
            self.result = Some((figures, upload(gpu, &heat_map, Rgba8Unorm)));
        }
        if let [Some(pinned), Some(live)] = prints
            && self.measuring.is_none()
            && !self.is_of(prints)
        {
            let [pinned, live] = self.measured.insert([pinned.image.clone(), live.image.clone()]).clone();
            let measure = async move || host::measure(&pinned, &live).await;
            self.measuring = Some(Task::spawn(wake, measure));
        }
        Ok(())
    }

    /// The last figures, and whether they are those of these pictures.
    pub(super) fn figures(&self, prints: [Option<&Print>; 2]) -> Option<(&Figures, bool)> {
        self.result.as_ref().map(|(figures, _)| (figures, self.measuring.is_none() && self.is_of(prints)))
    }

    pub(super) fn heat_map(&self) -> Option<&TextureView> {
        self.result.as_ref().map(|(_, heat_map)| heat_map)
    }

    fn is_of(&self, prints: [Option<&Print>; 2]) -> bool {
        let is_same = |(image, print): (_, Option<&Print>)| print.is_some_and(|print| Arc::ptr_eq(image, &print.image));
        self.measured.as_ref().is_some_and(|images| images.iter().zip(prints).all(is_same))
    }
}
