//! Everything that lives on the GPU, and one frame's work. If the device is lost, a new stage takes over.

use super::{
    Options, capture::Captures, comparison::Pinned, compositor::Layers, picture::Picture, screen::Screen, state::State,
    task::Wake, ui::Interface, window,
};
use crate::{
    Result,
    scene::{Frame, Scene},
};
use egui::{Rect, ViewportId, epaint::ClippedShape};
use std::{sync::Arc, time::Duration};
use winit::window::Window;

pub(super) struct Stage {
    pub(super) input: egui_winit::State,
    interface: Interface,
    pub(super) picture: Picture,
    pinned: Pinned,
    /// The last scene whose files were all there.
    good: Scene,
    /// What the window shows, and the shapes and the picture's version that this was made from.
    layers: Layers,
    shown: (Vec<ClippedShape>, u64),
    screen: Screen,
    window: Arc<Window>,
    wake: Wake,
}

/// What egui made of one look at the state.
struct Pass {
    shapes: Vec<ClippedShape>,
    /// The picture's part of the window, in pixels.
    free: Rect,
    again_in: Duration,
}

impl Stage {
    pub(super) fn open(window: &Arc<Window>, frame: Frame, options: &Options, wake: &Wake) -> Result<Self> {
        let screen = Screen::open(window, options.adapter.as_deref())?;
        let (scale, side) =
            (window.scale_factor() as f32, screen.gpu.device.limits().max_texture_dimension_2d as usize);
        Ok(Self {
            input: egui_winit::State::new(
                Interface::context(),
                ViewportId::ROOT,
                window,
                Some(scale),
                None,
                Some(side),
            ),
            interface: Interface::default(),
            good: frame.scene.clone(),
            picture: Picture::new(&screen.gpu, frame)?,
            pinned: Pinned::default(),
            layers: Layers { pixels_per_point: scale, ..<_>::default() },
            shown: <_>::default(),
            screen,
            window: window.clone(),
            wake: wake.clone(),
        })
    }

    /// Takes the pointer's input, draws what has changed, and asks for the window to be redrawn if it would differ.
    /// Returns whether it asked, and how soon there will be more to do. An error means that the device is lost.
    pub(super) fn update(&mut self, state: &mut State, captures: &Captures) -> Result<(bool, Option<Duration>)> {
        let Some(size) = window::size_of(&self.window, &self.screen.gpu) else { return Ok((false, None)) };
        state.scene.size = size;
        // A loss is not reported until the device is used.
        self.screen.gpu.wait(None)?;
        if !self.input.egui_input().events.is_empty() {
            self.pass(state, captures);
        }
        if let Err(error) = self.draw(state) {
            self.screen.gpu.check()?;
            state.restore_files(&self.good);
            state.warn(error);
        }
        // A second look shows what the first one and the drawing have changed.
        let Pass { shapes, free, again_in } = self.pass(state, captures);
        let quads = self.pinned.quads(state.pin.as_ref(), &self.picture, free);
        let (shown, pixels_per_point) = ((shapes, self.picture.version), self.input.egui_ctx().pixels_per_point());
        let differs = shown != self.shown || quads != self.layers.quads;
        if differs {
            let interface = self.input.egui_ctx().tessellate(shown.0.clone(), pixels_per_point);
            (self.layers, self.shown) = (Layers { quads, interface, pixels_per_point }, shown);
            self.window.request_redraw();
        }
        let (scene, speed) = self.subject(state);
        let delays = [Some(again_in), state.changes_in(), self.picture.changes_in(&scene, speed)];
        Ok((differs, delays.into_iter().flatten().min()))
    }

    pub(super) fn present(&mut self) -> Result<()> {
        self.screen.present(&self.window, &self.layers)
    }

    /// The scene that the picture should show, and how fast its time runs.
    fn subject(&mut self, state: &State) -> (Scene, f64) {
        let pinned = self.pinned.wanted(state.pin.as_ref(), &state.scene);
        pinned.map_or_else(|| (state.scene.clone(), state.speed()), |scene| (scene, 0.0))
    }

    fn draw(&mut self, state: &mut State) -> Result<()> {
        let (scene, speed) = self.subject(state);
        self.picture.update(&scene, speed, &self.wake)?;
        if let warnings @ [first, others @ ..] = &self.picture.take_warnings()[..] {
            state.warn(if others.is_empty() { first.clone() } else { format!("{first} (and {} more)", others.len()) });
            crate::machine::print_warnings(warnings);
        }
        if self.picture.has_its_maps() {
            self.good = scene;
        }
        if state.pin.is_some() {
            self.pinned.update(&self.picture, &self.wake)?;
        }
        Ok(())
    }

    fn pass(&mut self, state: &mut State, captures: &Captures) -> Pass {
        let saving =
            captures.progress().map(|share| ("Saving", Some(share).filter(|share| (0.001..1.0).contains(share))));
        let (activity, figures) = (saving.or(self.picture.activity()), self.pinned.figures(&self.picture));
        let (input, size, mut free) = (self.input.take_egui_input(&self.window), state.scene.size, Rect::NOTHING);
        let output = self.input.egui_ctx().run_ui(input, |ui| free = self.interface.show(ui, state, activity, figures));
        window::keep_size(&self.window, state, size);
        self.input.handle_platform_output(&self.window, output.platform_output);
        self.screen.compositor.update_textures(output.textures_delta);
        let again_in = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        Pass {
            shapes: output.shapes,
            free: free * output.pixels_per_point,
            again_in: again_in.unwrap_or(Duration::MAX),
        }
    }
}
