//! The window: scrub time, turn the Earth, capture frames and compare them.
//!
//! Keys become an `Action`, which changes the plain `State`. The `Session` decides when there is work, and the `Stage`
//! does it: it lays out the interface, brings the `Picture` up to date, and presents the two if either has changed.

mod action;
mod capture;
mod comparison;
mod compositor;
#[cfg(target_os = "linux")]
mod display;
mod maps;
mod pace;
mod picture;
mod pixels;
mod screen;
mod session;
mod stage;
mod state;
mod task;
mod ui;
mod window;

pub(crate) use window::ICON;

use crate::{Error, Result, machine, scene::Scene};
use session::Session;
use state::State;
use std::{path::PathBuf, sync::Arc};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

const DISPLAY_LOST: &str = "the connection to the display was lost";

/// What the viewer needs besides a scene.
#[derive(Clone)]
pub(crate) struct Options {
    pub(crate) paused: bool,
    /// The share of the screen that the scene's size is shrunk to fit in, unless it is to be kept.
    pub(crate) screen_share: Option<f64>,
    pub(crate) capture_dir: PathBuf,
    pub(crate) adapter: Option<String>,
    /// Whether captures carry their scene.
    pub(crate) metadata: bool,
}

/// Shows a scene until the user quits.
pub(crate) fn run(scene: &Scene, options: Options) -> Result<()> {
    let mut state = State::new(scene, machine::now())?;
    state.playing &= !options.paused;
    if options.screen_share.is_none() {
        window::check_size(scene.size)?;
    }
    let event_loop = EventLoop::new().map_err(|cause| {
        // winit's message starts with a place in its own source.
        let cause = cause.to_string();
        let cause = cause.split_once(": ").map_or(&*cause, |(_, rest)| rest).trim_end_matches('.');
        Error::System(format!(
            "there is no display to open the viewer on ({cause}); `daylit render -o earth.png` needs none"
        ))
    })?;
    #[cfg(target_os = "linux")]
    display::watch(&event_loop);
    let proxy = event_loop.create_proxy();
    let wake = Arc::new(move || proxy.send_event(()).unwrap_or(()));
    let mut app = App { launch: Some((state, options, wake)), session: None, outcome: Ok(()) };
    let ran = event_loop.run_app(&mut app);
    #[cfg(target_os = "linux")]
    display::end_if_lost();
    ran.map_err(|cause| Error::System(format!("{DISPLAY_LOST} ({cause})"))).and(app.outcome)
}

struct App {
    /// What opens the session, once windows can be made.
    launch: Option<(State, Options, task::Wake)>,
    session: Option<Session>,
    outcome: Result<()>,
}

impl App {
    fn with_session(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Session) -> Result<()>) {
        let Some(session) = self.session.as_mut().filter(|_| !event_loop.exiting()) else { return };
        self.outcome = work(session);
        if self.outcome.is_err() || session.state.quit {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((state, options, wake)) = self.launch.take() {
            self.outcome = Session::open(event_loop, state, options, wake).map(|session| self.session = Some(session));
            if self.outcome.is_err() {
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_session(event_loop, |session| session.handle(&event));
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.session.iter_mut().for_each(Session::stir);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_session(event_loop, |session| {
            event_loop.set_control_flow(session.work()?.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            Ok(())
        });
    }

    /// The surface must go before the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let closed = self.session.take().map_or(Ok(()), Session::close);
        self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(closed);
    }
}
