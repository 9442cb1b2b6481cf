//! Slow work, kept out of the frame loop.

use super::host::{self, Portable};
use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use std::sync::Arc;

/// Tells the window that there is something new to look at.
pub(super) type Wake = Arc<dyn Fn() + Send + Sync>;

/// The values that some work reports. Dropping it tells the work that they are no longer wanted.
pub(super) struct Task<T>(UnboundedReceiver<T>);

/// The work's end of a [`Task`].
pub(super) struct Reporter<T> {
    sender: UnboundedSender<T>,
    wake: Wake,
}

impl<T> Clone for Reporter<T> {
    fn clone(&self) -> Self {
        Self { sender: self.sender.clone(), wake: self.wake.clone() }
    }
}

impl<T> Reporter<T> {
    pub(super) fn send(&self, value: T) {
        if self.sender.unbounded_send(value).is_ok() {
            (self.wake)();
        }
    }

    pub(super) fn is_wanted(&self) -> bool {
        !self.sender.is_closed()
    }
}

impl<T: 'static> Task<T> {
    pub(super) fn channel(wake: &Wake) -> (Reporter<T>, Self) {
        let (sender, receiver) = unbounded();
        (Reporter { sender, wake: wake.clone() }, Self(receiver))
    }

    /// Work with one result.
    pub(super) fn spawn(wake: &Wake, work: impl AsyncFnOnce() -> T + Portable) -> Self
    where
        T: Portable,
    {
        let (reporter, task) = Self::channel(wake);
        host::spawn(async move || reporter.send(work().await));
        task
    }

    /// The next value, if it has come.
    pub(super) fn next(&mut self) -> Option<T> {
        self.0.try_recv().ok()
    }

    /// Takes a task with one result out of its slot if it has finished.
    pub(super) fn finished(slot: &mut Option<Self>) -> Option<T> {
        let value = slot.as_mut()?.next()?;
        *slot = None;
        Some(value)
    }
}
