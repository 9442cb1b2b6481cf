//! An open window: its events, and when to do the next frame's work.

use super::{
    Options,
    action::{self, Action, Cap},
    errands::{Errands, Notice},
    host,
    picture::Picture,
    share::Given,
    stage::{Outlook, Stage},
    state::State,
    task::{Reporter, Task, Wake},
};
use crate::{Error, Result};
use std::{sync::Arc, time::Duration};
use web_time::Instant;
use winit::{
    dpi::PhysicalSize,
    event::{KeyEvent, TouchPhase, WindowEvent},
    event_loop::ActiveEventLoop,
    keyboard::ModifiersState,
    window::{Fullscreen, Window},
};

/// Turns of the wheel with less time than this between them are one gesture.
const WHEEL_GAP: Duration = Duration::from_millis(500);
/// How often a device is asked whether it has finished a picture.
const POLL: Duration = Duration::from_millis(1);
/// A device that is lost again within this time is given up on.
const PROBATION: Duration = Duration::from_secs(5);

pub(super) struct Session {
    pub(super) state: State,
    /// Absent while one is being opened.
    stage: Option<Stage>,
    opening: Option<Task<Result<Stage>>>,
    window: Arc<Window>,
    /// The pixels that a window opened with, if it had no monitor yet, until it is resized on one. On Wayland it learns
    /// its scale only once it is shown, and would then grow by as much.
    unscaled_size: Option<PhysicalSize<u32>>,
    errands: Errands,
    options: Options,
    wake: Wake,
    modifiers: ModifiersState,
    /// What the host last made of the state, for its title or address.
    followed: String,
    fingers: usize,
    wheeled_at: Option<Instant>,
    /// When there will next be work, unless an event comes first.
    due: Option<Instant>,
    /// A hidden window may never be asked to redraw, and until it is there is no point in drawing more.
    awaits_redraw: bool,
    recovered_at: Option<Instant>,
}

impl Session {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        state: State,
        options: Options,
        wake: &Wake,
        notices: &Reporter<Notice>,
    ) -> Result<Self> {
        let window = Arc::new(host::open_window(event_loop, state.scene.size, &options)?);
        let mut session = Self {
            stage: None,
            opening: None,
            unscaled_size: (cfg!(unix) && window.current_monitor().is_none()).then(|| window.inner_size()),
            errands: Errands::new(&options, notices),
            modifiers: ModifiersState::empty(),
            followed: String::new(),
            fingers: 0,
            wheeled_at: None,
            due: Some(Instant::now()),
            awaits_redraw: false,
            recovered_at: None,
            wake: wake.clone(),
            state,
            window,
            options,
        };
        session.open_stage();
        Ok(session)
    }

    pub(super) fn close(self) {
        self.window.set_visible(false);
    }

    /// There may be work to do now.
    pub(super) fn stir(&mut self) {
        self.due = Some(Instant::now());
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.state.quit = true,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(false) => self.state.stop_scrubbing(None),
            WindowEvent::Focused(true) => self.state.strip_is_stale = true,
            WindowEvent::Occluded(false) => self.window.request_redraw(),
            WindowEvent::Resized(_) => {
                self.unscaled_size.take_if(|_| self.window.current_monitor().is_some());
                self.state.full_screen = self.window.fullscreen().is_some();
            }
            WindowEvent::ScaleFactorChanged { inner_size_writer, .. } => {
                if let Some(size) = self.unscaled_size.take() {
                    _ = inner_size_writer.clone().request_inner_size(size);
                }
            }
            WindowEvent::MouseInput { state, .. } => {
                // Taken in one frame with a press or a release, the pointer's way there would count as a drag, or not.
                self.update()?;
                if state.is_pressed() {
                    self.state.begin_gesture();
                }
            }
            WindowEvent::MouseWheel { .. } | WindowEvent::PinchGesture { .. } => self.note_wheel(),
            WindowEvent::Touch(touch) if touch.phase != TouchPhase::Moved => self.note_touch(touch.phase)?,
            WindowEvent::HoveredFile(_) => self.notice(Notice::Dropping(true)),
            WindowEvent::HoveredFileCancelled => self.notice(Notice::Dropping(false)),
            WindowEvent::DroppedFile(path) => self.notice(Notice::Files(vec![path.clone()], None)),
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

    pub(super) fn notice(&mut self, notice: Notice) {
        let state = &mut self.state;
        state.tick(host::now());
        let field =
            self.stage.as_mut().map(|stage| &mut stage.input).filter(|input| input.egui_ctx().text_edit_focused());
        if matches!(notice, Notice::Files(..) | Notice::Pasted(_) | Notice::Linked(_)) {
            state.begin_gesture();
        }
        match notice {
            Notice::News(news) => state.tell(news),
            Notice::Saved(path) => {
                state.strip_is_stale = true;
                state.tell(format!("Saved {}", path.strip_prefix(".").unwrap_or(&path).display()));
            }
            Notice::Failure(error) => state.warn(error),
            Notice::Capturing(share) => self.errands.note_capture(share),
            Notice::Recording(share) => state.recording = share,
            Notice::Dropping(is_dropping) => state.is_dropping = is_dropping,
            Notice::Files(paths, key) => {
                state.is_dropping = false;
                state.strip_is_stale = true;
                state.use_files(&paths, key);
            }
            Notice::Pasted(text) => match field {
                Some(input) => input.egui_input_mut().events.push(egui::Event::Paste(text)),
                None => state.paste(&text),
            },
            Notice::Zones => {
                state.zone = state.scene.zone();
                self.stage.iter_mut().for_each(|stage| stage.picture.outdate());
            }
            Notice::Linked(fragment) => _ = state.take(Given::from_fragment(&fragment), "Opened the link"),
        }
    }

    /// Does the work that is due, and says when there will be more.
    pub(super) fn work(&mut self) -> Result<Option<Instant>> {
        if let Some(stage) = Task::finished(&mut self.opening) {
            let stage = self.stage.insert(stage?);
            // It missed the event.
            _ = stage.input.on_window_event(&self.window, &WindowEvent::Focused(self.window.has_focus()));
            self.stir();
            self.state.strip_is_stale = true;
        }
        if !self.awaits_redraw && self.due.is_some_and(|due| due <= Instant::now()) {
            self.update()?;
        }
        let drawing = self.stage.as_mut().map(|stage| &mut stage.picture).filter(|picture| picture.needs_polling());
        let poll = drawing.is_some().then(|| Instant::now() + POLL);
        if let Some(Err(error)) = drawing.map(Picture::poll) {
            self.recover(error)?;
        }
        Ok(self.due.filter(|_| !self.awaits_redraw).into_iter().chain(poll).min())
    }

    fn note_wheel(&mut self) {
        if self.wheeled_at.replace(Instant::now()).is_none_or(|last| last.elapsed() > WHEEL_GAP) {
            self.state.begin_gesture();
        }
    }

    /// A gesture lasts from the first finger down to the last one up.
    fn note_touch(&mut self, phase: TouchPhase) -> Result<()> {
        self.update()?;
        if self.fingers == 0 {
            self.state.begin_gesture();
        }
        self.fingers = if phase == TouchPhase::Started { self.fingers + 1 } else { self.fingers.saturating_sub(1) };
        Ok(())
    }

    /// Whether the key is the viewer's, and not for a field or a menu.
    fn key(&mut self, key: &KeyEvent) -> Result<bool> {
        let Some(egui) = self.stage.as_ref().map(|stage| stage.input.egui_ctx().clone()) else { return Ok(true) };
        let held = if key.state.is_pressed() { self.modifiers } else { ModifiersState::empty() };
        let cap = Cap::of(&key.logical_key, key.physical_key);
        let action = cap.and_then(|cap| Action::of(cap, action::modifiers_on(egui.os(), held)));
        if !key.state.is_pressed() {
            if let Some(Action::Scrub(step)) = action {
                self.state.stop_scrubbing(Some(step));
            }
            return Ok(false);
        }
        // What the interface has yet to see may have moved the focus, or changed the scene.
        if self.state.searching || self.stage.iter().any(|stage| stage.input.egui_input().events.iter().any(is_deed)) {
            self.update()?;
        }
        if egui.text_edit_focused() || (egui.any_popup_open() && action == Some(Action::Escape)) {
            self.state.begin_gesture();
            return Ok(false);
        }
        match action {
            Some(Action::Scrub(step)) if key.repeat => self.state.keep_scrubbing(step),
            Some(action) if !key.repeat => {
                self.state.tick(host::now());
                self.state.begin_gesture();
                self.act(action);
            }
            Some(action) if action.repeats() => self.act(action),
            _ => {}
        }
        Ok(true)
    }

    fn act(&mut self, action: Action) {
        let was_full_screen = self.state.full_screen;
        self.state.apply(action);
        if self.state.full_screen != was_full_screen {
            self.window.set_fullscreen(self.state.full_screen.then_some(Fullscreen::Borderless(None)));
        }
        self.start_errands();
    }

    fn start_errands(&mut self) {
        self.errands.start(&mut self.state, self.stage.as_mut().map(|stage| &mut stage.input));
        self.stir();
    }

    fn update(&mut self) -> Result<()> {
        let start = Instant::now();
        self.state.tick(host::now());
        self.due = None;
        let Some(stage) = &mut self.stage else { return Ok(()) };
        let activity = self.errands.activity(&self.state);
        match stage.update(&mut self.state, activity) {
            Ok(Outlook { will_redraw, delay }) => {
                self.awaits_redraw |= will_redraw;
                self.due = delay.and_then(|delay| start.checked_add(delay));
            }
            Err(error) if !stage.has_begun() => return Err(error),
            Err(error) => self.recover(error)?,
        }
        if !self.state.errands.is_empty() {
            self.start_errands();
        }
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        // If the system is the one that asks, the window may have been hidden while time went on.
        if !std::mem::take(&mut self.awaits_redraw) {
            self.stir();
        }
        match self.stage.as_mut().filter(|stage| stage.has_begun()).map(Stage::present) {
            Some(Ok(())) => host::follow(&self.window, &self.state, &mut self.followed),
            Some(Err(error)) => self.recover(error)?,
            None => {}
        }
        Ok(())
    }

    fn open_stage(&mut self) {
        // A window may have only one surface at a time.
        self.stage = None;
        let (reporter, task) = Task::channel(&self.wake);
        let (window, scene, options, wake) =
            (self.window.clone(), self.state.scene.clone(), self.options.clone(), self.wake.clone());
        host::block_or_spawn(async move { reporter.send(Stage::open(&window, &scene, &options, &wake).await) });
        self.opening = Some(task);
    }

    /// Starts again with a new device and surface, which the state outlives.
    fn recover(&mut self, error: Error) -> Result<()> {
        if self.recovered_at.replace(Instant::now()).is_some_and(|last| last.elapsed() < PROBATION) {
            return Err(error);
        }
        self.open_stage();
        Ok(())
    }
}

fn is_deed(event: &egui::Event) -> bool {
    matches!(
        event,
        egui::Event::PointerButton { .. } | egui::Event::MouseWheel { .. } | egui::Event::Key { pressed: true, .. }
    )
}
