//! Everything that lives on the GPU, and one frame's work. If the device is lost, a new stage takes over.

use super::{
    Options,
    comparison::Difference,
    compositor::{Layers, Quad},
    framing::{Framing, Pane},
    gallery::Gallery,
    host,
    picture::Picture,
    proof::Proof,
    screen::Screen,
    state::{Layout, State, Still},
    task::Wake,
    ui::{Activity, Interface, Readings},
    window,
};
use crate::{
    Result,
    scene::{Pipeline, Scene},
};
use egui::{OutputCommand, ViewportId, epaint::ClippedShape};
use std::{sync::Arc, time::Duration};
use winit::window::Window;

pub(super) struct Stage {
    pub(super) input: egui_winit::State,
    interface: Interface,
    pub(super) picture: Picture,
    pinned: Proof,
    /// The live picture as it is compared or path-traced. While there is one, it is shown in place of `picture`.
    live: Proof,
    difference: Difference,
    /// The last scene whose files were all there.
    good: Option<Scene>,
    /// What the window shows, and the shapes and the picture's version that this was made from.
    layers: Layers,
    shown: (Vec<ClippedShape>, u64),
    /// The time between the screen's refreshes.
    period: Duration,
    screen: Screen,
    window: Arc<Window>,
    options: Options,
    wake: Wake,
}

/// What egui made of one look at the state.
struct Pass {
    shapes: Vec<ClippedShape>,
    framing: Framing,
    again_in: Duration,
}

/// What a frame's work came to.
#[derive(Default)]
pub(super) struct Outlook {
    pub(super) will_redraw: bool,
    /// How soon there will be more to do, if that is known.
    pub(super) delay: Option<Duration>,
}

impl Stage {
    /// Opens on the best adapter that can draw the scene in the window.
    pub(super) async fn open(window: &Arc<Window>, scene: &Scene, options: &Options, wake: &Wake) -> Result<Self> {
        let start = |gpu, surface| {
            let screen = Screen::new(gpu, surface, window)?;
            let size = window::size_of(window, &screen.gpu).unwrap_or(scene.size);
            let picture = Picture::new(&screen.gpu, &Scene { size, ..scene.clone() }, wake)?;
            Ok(Self::new(screen, picture, window, options, wake))
        };
        host::open_gpu_in(window, options, start).await
    }

    fn new(screen: Screen, picture: Picture, window: &Arc<Window>, options: &Options, wake: &Wake) -> Self {
        let scale = window.scale_factor() as f32;
        let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let side = screen.gpu.device.limits().max_texture_dimension_2d as usize;
        Self {
            input: egui_winit::State::new(
                Interface::context(),
                ViewportId::ROOT,
                window,
                Some(scale),
                None,
                Some(side),
            ),
            interface: Interface::new(Gallery::new(&options.capture_dir, wake)),
            picture,
            pinned: Proof::default(),
            live: Proof::default(),
            difference: Difference::default(),
            good: None,
            layers: Layers { pixels_per_point: scale, ..<_>::default() },
            shown: <_>::default(),
            period: Duration::from_secs(1000) / millihertz.unwrap_or(0).max(60_000),
            screen,
            window: window.clone(),
            options: options.clone(),
            wake: wake.clone(),
        }
    }

    /// Whether a picture has been drawn. Until then nothing is shown.
    pub(super) fn has_begun(&self) -> bool {
        self.picture.view().is_some()
    }

    /// Takes the pointer's input, draws what has changed, and asks for the window to be redrawn if it would differ.
    /// An error means that the device is lost, or that the first picture cannot be drawn.
    pub(super) fn update(&mut self, state: &mut State, activity: Option<Activity>) -> Result<Outlook> {
        let Some(size) = window::size_of(&self.window, &self.screen.gpu) else { return Ok(Outlook::default()) };
        state.scene.size = size;
        self.picture.poll()?;
        self.take_proofs(state);
        let had_input = !self.input.egui_input().events.is_empty();
        let first = self.pass(state, activity);
        let news =
            |stage: &Self, state: &State| (stage.picture.activity(), state.toasts.last().map(|toast| toast.until));
        let old_news = news(self, state);
        if let Err(error) = self.draw(state, &first.framing) {
            self.screen.gpu.check()?;
            match &self.good {
                Some(good) => state.restore_files(good),
                // A link may name files that are yet to be dropped on the page.
                None if host::IS_PAGE || self.has_begun() => state.restore_files(&Scene::default()),
                None => return Err(error),
            }
            state.warn(error);
        }
        let rests_in = self.order_proofs(state, &first.framing);
        // A second look shows what the first one and the drawing have changed.
        let looks_again = had_input || news(self, state) != old_news;
        let Pass { shapes, framing, again_in } = if looks_again { self.pass(state, activity) } else { first };
        let quads = self.quads(state, &framing);
        let shown = (shapes, self.picture.version());
        let differs = shown != self.shown || quads != self.layers.quads;
        let will_redraw = differs && self.has_begun() && self.picture.can_be_presented();
        if will_redraw {
            let pixels_per_point = self.input.egui_ctx().pixels_per_point();
            let interface = self.input.egui_ctx().tessellate(shown.0.clone(), pixels_per_point);
            self.layers = Layers { quads, interface, pixels_per_point };
            self.shown = shown;
            self.window.request_redraw();
        }
        let interface = state.changes_in().unwrap_or(Duration::MAX).min(again_in).max(self.period);
        let picture = self.picture.changes_in(&framing.scene, state.speed(), self.period);
        Ok(Outlook { will_redraw, delay: [Some(interface), picture, rests_in].into_iter().flatten().min() })
    }

    pub(super) fn present(&mut self) -> Result<()> {
        self.screen.present(&self.window, &self.layers)
    }

    fn draw(&mut self, state: &mut State, framing: &Framing) -> Result<()> {
        // A picture that has just been finished is shown before the next is begun, or it would wait for that too.
        if self.picture.can_be_presented() && self.has_begun() && self.picture.version() != self.shown.1 {
            return Ok(());
        }
        self.picture.update(&framing.scene, state.speed())?;
        if let warnings @ [first, others @ ..] = &self.picture.take_warnings()[..] {
            state.warn(if others.is_empty() { first.clone() } else { format!("{first} (and {} more)", others.len()) });
            host::print_warnings(warnings);
        }
        self.good = self.picture.complete_scene().cloned().or(self.good.take());
        Ok(())
    }

    /// Orders the pictures that are wanted in full. The live one waits for a rest, and the time until that is returned.
    fn order_proofs(&mut self, state: &State, framing: &Framing) -> Option<Duration> {
        // While time runs, the picture stands for all the instants that would look like it.
        let time = self.picture.time_for(&framing.scene, state.speed());
        let at_that_time = |still| match still {
            Still::Drawn(scene) => Still::Drawn(Scene { time, ..scene }),
            saved @ Still::Saved(_) => saved,
        };
        let traced = (state.scene.pipeline == Pipeline::Reference).then(|| Still::Drawn(framing.scene.clone()));
        let (pinned, live) = state.compared().map_or((None, traced), |[pinned, live]| (Some(pinned), Some(live)));
        match pinned {
            Some(still) => self.pinned.order(&still, &self.options, &self.wake),
            None => (self.pinned, self.difference) = <_>::default(),
        }
        let Some(live) = live.map(at_that_time) else {
            self.live = Proof::default();
            return None;
        };
        self.live.keep_if(&live);
        let rests_in = self.picture.rests_in(&framing.scene, state.speed())?;
        if rests_in.is_zero() {
            self.live.order(&live, &self.options, &self.wake);
        }
        Some(rests_in).filter(|time| !time.is_zero())
    }

    fn take_proofs(&mut self, state: &mut State) {
        let gpu = &self.screen.gpu;
        let pinned = self.pinned.update(gpu).inspect_err(|_| state.pin = None);
        let live = self.live.update(gpu);
        let difference = self.difference.update([self.pinned.print(), self.live.print()], gpu, &self.wake);
        if let Err(error) = pinned.and(live).and(difference) {
            state.warn(error);
        }
    }

    fn quads(&self, state: &State, framing: &Framing) -> Vec<Quad> {
        let quad =
            |view: Option<&wgpu::TextureView>, Pane { rect, clip }| Some(Quad { view: view?.clone(), rect, clip });
        let live = self.live.print().map(|print| &print.view).or(self.picture.view());
        let pinned = self.pinned.print().map(|print| &print.view).or(live);
        match (state.pin.as_ref().map(|pin| pin.layout), framing.pinned) {
            (Some(Layout::Difference), _) => quad(self.difference.heat_map(), framing.live).into_iter().collect(),
            (_, pane) => pane.and_then(|pane| quad(pinned, pane)).into_iter().chain(quad(live, framing.live)).collect(),
        }
    }

    fn pass(&mut self, state: &mut State, activity: Option<Activity>) -> Pass {
        let prints = [self.pinned.print(), self.live.print()];
        let tracing =
            prints.into_iter().flatten().map(|print| print.share).filter(|share| *share < 1.0).reduce(f64::min);
        let readings = Readings {
            activity: activity.or(self.picture.activity()).or(tracing.map(|share| ("Tracing", Some(share)))),
            figures: self.difference.figures(prints),
            compared: prints.map(|print| print.map(|print| &*print.image)),
        };
        let size = state.scene.size;
        let mut input = self.input.take_egui_input(&self.window);
        // In a browser winit takes each finger for a device of its own, and then two make no pinch.
        for event in &mut input.events {
            if let egui::Event::Touch { device_id, .. } = event {
                device_id.0 = 0;
            }
        }
        let mut free = egui::Rect::ZERO;
        let mut output = self.input.egui_ctx().run_ui(input, |ui| free = self.interface.show(ui, state, &readings));
        window::keep_size(&self.window, state, size);
        for command in
            output.platform_output.commands.extract_if(.., |command| matches!(command, OutputCommand::CopyText(_)))
        {
            if let OutputCommand::CopyText(text) = command {
                host::copy(&mut self.input, text);
            }
        }
        self.input.handle_platform_output(&self.window, output.platform_output);
        self.screen.compositor.update_textures(output.textures_delta);
        let again_in = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        Pass { shapes: output.shapes, framing: Framing::new(state, free), again_in: again_in.unwrap_or(Duration::MAX) }
    }
}
