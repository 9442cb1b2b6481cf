//! The pinned picture, how it differs from the live one, and where each goes in the window.

use super::{
    compositor::Quad,
    picture::Picture,
    pixels::{download, upload},
    state::{Layout, Pin},
    task::{Task, Wake},
};
use crate::{
    Result,
    export::{Comparison, compare},
    media::Image,
    scene::{Scene, View},
};
use egui::{Rect, vec2};
use std::sync::Arc;
use wgpu::{TextureFormat::Rgba8Unorm, TextureView};

#[derive(Default)]
pub(super) struct Pinned {
    kept: Option<(Scene, Arc<Image>, TextureView)>,
    measuring: Option<Task<Result<(Comparison, Image)>>>,
    /// The version of the live picture that was last sent to be measured.
    measured: u64,
    result: Option<(Comparison, TextureView)>,
}

impl Pinned {
    /// The scene that the picture must show next, if the pinned frame has not been kept at the live one's size.
    pub(super) fn wanted(&mut self, pin: Option<&Pin>, live: &Scene) -> Option<Scene> {
        let scene = pin.map(|pin| Scene { size: live.size, ..pin.scene.clone() });
        if self.kept.as_ref().map(|(kept, ..)| kept) == scene.as_ref() {
            return None;
        }
        *self = Self::default();
        scene
    }

    /// Keeps a sharp picture as the pinned one, or else measures it against that on another thread.
    pub(super) fn update(&mut self, picture: &Picture, wake: &Wake) -> Result<()> {
        let gpu = picture.gpu();
        if let Some((figures, heat_map)) = Task::finished(&mut self.measuring).transpose()? {
            self.result = Some((figures, upload(gpu, &heat_map, Rgba8Unorm).view));
        }
        if !picture.is_sharp() || self.measuring.is_some() || self.measured == picture.version {
            return Ok(());
        }
        let live = Arc::new(download(gpu, &picture.target)?);
        let (_, pinned, _) = self
            .kept
            .get_or_insert_with(|| (picture.frame.scene.clone(), live.clone(), upload(gpu, &live, Rgba8Unorm).view));
        let pinned = pinned.clone();
        let measure = move || compare(&pinned, &live).map(|figures| (figures.clone(), figures.heat_map()));
        (self.measuring, self.measured) = (Some(Task::spawn(wake, measure)), picture.version);
        Ok(())
    }

    /// The last figures, and whether they are those of the picture as it is now.
    pub(super) fn figures(&self, picture: &Picture) -> Option<(&Comparison, bool)> {
        let is_current = self.measuring.is_none() && self.measured == picture.version;
        self.result.as_ref().map(|(figures, _)| (figures, is_current))
    }

    /// What to show in `free`, the pixels of the window that the interface leaves.
    pub(super) fn quads(&self, pin: Option<&Pin>, picture: &Picture, free: Rect) -> Vec<Quad> {
        let scene = &picture.frame.scene;
        let whole = Rect::from_min_size(egui::Pos2::ZERO, vec2(scene.size.width as f32, scene.size.height as f32));
        let quad = |view: &TextureView, rect, clip| Quad { view: view.clone(), rect, clip };
        let live = &picture.target.view;
        let pinned = self.kept.as_ref().map_or(live, |(.., view)| view);
        let Some(pin) = pin else { return vec![quad(live, whole, free)] };
        match pin.layout {
            Layout::Wipe => {
                let (left, right) = free.split_left_right_at_fraction(pin.wipe);
                vec![quad(pinned, whole, left), quad(live, whole, right)]
            }
            Layout::SideBySide => {
                let (left, right) = free.split_left_right_at_fraction(0.5);
                // Beside a globe there is only space, which can be cut off.
                let globes = [scene, &pin.scene].iter().all(|scene| scene.view() == View::Globe);
                let width = if globes { whole.size().min_elem() } else { whole.width() };
                let size = whole.size() * (left.width() / width).min(1.0);
                let half = |view, clip: Rect| quad(view, Rect::from_center_size(clip.center(), size), clip);
                vec![half(pinned, left), half(live, right)]
            }
            Layout::Difference => self.result.iter().map(|(_, heat_map)| quad(heat_map, whole, free)).collect(),
        }
    }
}
