//! The event loop's calls, handed to the session.

use super::{
    Options,
    errands::Notice,
    session::Session,
    state::State,
    task::{Reporter, Task, Wake},
};
use crate::Result;
use std::sync::Arc;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

pub(super) struct App {
    /// What opens the session, once windows can be made.
    launch: Option<(State, Options)>,
    session: Option<Session>,
    wake: Wake,
    pub(super) reporter: Reporter<Notice>,
    /// They outlast the session, so that a failure to save is not lost with the window.
    pub(super) notices: Task<Notice>,
    pub(super) outcome: Result<()>,
}

impl App {
    pub(super) fn new(mut state: State, options: Options, event_loop: &EventLoop<()>) -> Self {
        state.playing &= !options.paused;
        let proxy = event_loop.create_proxy();
        let wake: Wake = Arc::new(move || proxy.send_event(()).unwrap_or(()));
        let (reporter, notices) = Task::channel(&wake);
        Self { launch: Some((state, options)), session: None, wake, reporter, notices, outcome: Ok(()) }
    }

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
        if let Some((state, options)) = self.launch.take() {
            let opened = Session::open(event_loop, state, options, &self.wake, &self.reporter);
            self.outcome = opened.map(|session| self.session = Some(session));
            if self.outcome.is_err() {
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_session(event_loop, |session| session.handle(&event));
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        let Some(session) = &mut self.session else { return };
        std::iter::from_fn(|| self.notices.next()).for_each(|notice| session.notice(notice));
        session.stir();
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_session(event_loop, |session| {
            event_loop.set_control_flow(session.work()?.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            Ok(())
        });
    }

    /// The surface must go before the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.session.take().into_iter().for_each(Session::close);
        #[cfg(target_family = "wasm")]
        super::host::end(&self.outcome);
    }
}
