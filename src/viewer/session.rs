//! An open window: its events, and when to do the next frame's work.

use super::{
    Options,
    action::{Action, Cap},
    capture::Captures,
    stage::Stage,
    state::State,
    task::Wake,
    window,
};
use crate::{Error, Result, machine, scene::Frame};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use winit::{
    event::{KeyEvent, WindowEvent},
    event_loop::ActiveEventLoop,
    keyboard::ModifiersState,
    window::Window,
};

/// A device that is lost again within this time is given up on.
const PROBATION: Duration = Duration::from_secs(5);

pub(super) struct Session {
    pub(super) state: State,
    /// Absent only while one is being replaced.
    stage: Option<Stage>,
    window: Arc<Window>,
    captures: Captures,
    options: Options,
    wake: Wake,
    modifiers: ModifiersState,
    title: String,
    /// When there will next be work, unless an event comes first.
    due: Option<Instant>,
    /// The time between the screen's refreshes.
    period: Duration,
    /// A hidden window may never be asked to redraw, and until it is there is no point in drawing more.
    awaits_redraw: bool,
    recovered_at: Option<Instant>,
}

impl Session {
    pub(super) fn open(event_loop: &ActiveEventLoop, mut state: State, options: Options, wake: Wake) -> Result<Self> {
        state.scene.size = window::first_size(state.scene.size, &options, event_loop);
        let frame = Frame::new(&state.scene)?;
        let window = Arc::new(window::open(event_loop, state.scene.size)?);
        let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        Ok(Self {
            stage: Some(Stage::open(&window, frame, &options, &wake)?),
            captures: Captures::new(options.clone(), wake.clone()),
            modifiers: ModifiersState::empty(),
            title: String::new(),
            due: Some(Instant::now()),
            period: Duration::from_secs(1000) / millihertz.unwrap_or(0).max(60_000),
            awaits_redraw: false,
            recovered_at: None,
            state,
            window,
            options,
            wake,
        })
    }

    /// Closes the window, and then waits for any captures.
    pub(super) fn close(mut self) -> Result<()> {
        self.window.set_visible(false);
        self.state.captures.drain(..).for_each(|scene| self.captures.start(scene));
        self.captures.finish()
    }

    /// There may be work to do now.
    pub(super) fn stir(&mut self) {
        self.due = Some(Instant::now());
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        if *event != WindowEvent::RedrawRequested {
            self.stage.iter_mut().for_each(|stage| stage.picture.give_way());
        }
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.state.quit = true,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(false) => self.state.stop_scrubbing(None),
            WindowEvent::Occluded(false) => self.window.request_redraw(),
            WindowEvent::Resized(_) => self.state.full_screen = self.window.fullscreen().is_some(),
            // Taken in one frame with a press or a release, the pointer's way there would count as a drag, or not.
            WindowEvent::MouseInput { .. } => self.update()?,
            WindowEvent::DroppedFile(path) => self.state.open(path),
            // Keys that are already down as the window gains the focus were not meant for it.
            WindowEvent::KeyboardInput { event, is_synthetic: true, .. } if event.state.is_pressed() => return Ok(()),
            WindowEvent::KeyboardInput { event, .. } if self.key(event)? => return Ok(()),
            _ => {}
        }
        if self.stage.as_mut().is_some_and(|stage| stage.input.on_window_event(&self.window, event).repaint) {
            self.stir();
        }
        Ok(())
    }

    /// Does the work that is due, and says when there will be more.
    pub(super) fn work(&mut self) -> Result<Option<Instant>> {
        if !self.awaits_redraw && self.due.is_some_and(|due| due <= Instant::now()) {
            self.update()?;
        }
        Ok(self.due.filter(|_| !self.awaits_redraw))
    }

    /// Whether the key is the viewer's, and not for a field or a menu.
    fn key(&mut self, key: &KeyEvent) -> Result<bool> {
        let action = Cap::of(&key.logical_key, key.physical_key).and_then(|cap| {
            Action::of(cap, if key.state.is_pressed() { self.modifiers } else { ModifiersState::empty() })
        });
        if !key.state.is_pressed() {
            if let Some(Action::Scrub(step)) = action {
                self.state.stop_scrubbing(Some(step));
            }
            return Ok(false);
        }
        // A click or a key that the interface has yet to see may have moved the focus.
        let moves_focus = |event: &egui::Event| {
            matches!(event, egui::Event::PointerButton { .. } | egui::Event::Key { pressed: true, .. })
        };
        if self.state.searching
            || self.stage.iter().any(|stage| stage.input.egui_input().events.iter().any(moves_focus))
        {
            self.update()?;
        }
        let Some(egui) = self.stage.as_ref().map(|stage| stage.input.egui_ctx()) else { return Ok(true) };
        if egui.text_edit_focused() || (egui.any_popup_open() && action == Some(Action::Escape)) {
            return Ok(false);
        }
        match action {
            Some(Action::Scrub(step)) if key.repeat => self.state.keep_scrubbing(step),
            Some(action) if !key.repeat || action.repeats() => self.act(action),
            _ => {}
        }
        Ok(true)
    }

    fn act(&mut self, action: Action) {
        let was_full_screen = self.state.full_screen;
        self.state.tick(machine::now());
        self.state.apply(action);
        self.tend_captures();
        if self.state.full_screen != was_full_screen {
            window::set_full_screen(&self.window, self.state.full_screen);
        }
        self.stir();
    }

    fn update(&mut self) -> Result<()> {
        let start = Instant::now();
        self.state.tick(machine::now());
        self.tend_captures();
        let Some(stage) = &mut self.stage else { return Ok(()) };
        match stage.update(&mut self.state, &self.captures) {
            Ok((will_redraw, delay)) => {
                self.awaits_redraw |= will_redraw;
                self.due = delay.and_then(|delay| start.checked_add(delay.max(self.period)));
            }
            Err(error) => self.recover(error)?,
        }
        self.tend_captures();
        Ok(())
    }

    fn tend_captures(&mut self) {
        self.state.captures.drain(..).for_each(|scene| self.captures.start(scene));
        while let Some(saved) = self.captures.finished() {
            match saved {
                Ok(path) => self.state.tell(format!("Saved {}", path.strip_prefix(".").unwrap_or(&path).display())),
                Err(error) => self.state.warn(error),
            }
            self.stir();
        }
    }

    fn redraw(&mut self) -> Result<()> {
        // If the system is the one that asks, the window may have been hidden while time went on.
        if !std::mem::take(&mut self.awaits_redraw) {
            self.stir();
        }
        if let Some(Err(error)) = self.stage.as_mut().map(Stage::present) {
            self.recover(error)?;
        }
        let title = self.state.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    /// Starts again with a new device and surface, which the state outlives.
    fn recover(&mut self, error: Error) -> Result<()> {
        if self.recovered_at.is_some_and(|last| last.elapsed() < PROBATION) {
            return Err(error);
        }
        // A window may have only one surface at a time.
        self.stage = None;
        let frame = Frame::new(&self.state.scene)?;
        self.stage = Some(Stage::open(&self.window, frame, &self.options, &self.wake)?);
        self.recovered_at = Some(Instant::now());
        self.stir();
        Ok(())
    }
}
