//! Slow work, kept off the window's thread.

use std::{
    sync::{Arc, mpsc},
    thread,
};

/// Tells the window that there is something new to look at.
pub(super) type Wake = Arc<dyn Fn() + Send + Sync>;

/// A value that another thread is working out. If this is dropped, so is the value.
pub(super) struct Task<T>(mpsc::Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub(super) fn spawn(wake: &Wake, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (wake, (sender, receiver)) = (wake.clone(), mpsc::channel());
        thread::spawn(move || sender.send(work()).map(|()| wake()).ok());
        Self(receiver)
    }

    /// Takes the task out of its slot if it has finished.
    pub(super) fn finished(slot: &mut Option<Self>) -> Option<T> {
        let value = slot.as_ref()?.0.try_recv().ok()?;
        *slot = None;
        Some(value)
    }
}
