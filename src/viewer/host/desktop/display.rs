//! A clean end when the X server goes away.
//!
//! Xlib meets a broken connection by ending the process, and winit by panicking, wherever each happens to be. Both are
//! led to one handler, which cannot return: it lets the files that are being saved finish, and says what happened.

use super::threads;
use std::{
    ffi::c_int,
    io::{self, Write},
    panic, process, ptr,
    sync::{
        OnceLock,
        atomic::{AtomicPtr, Ordering},
    },
};
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{Display, False, Xlib};

static XLIB: OnceLock<Xlib> = OnceLock::new();
static DISPLAY: AtomicPtr<Display> = AtomicPtr::new(ptr::null_mut());

/// Does nothing unless the display is an X server.
pub(super) fn watch(display: &impl HasDisplayHandle) {
    let Ok(RawDisplayHandle::Xlib(handle)) = display.display_handle().map(|handle| handle.as_raw()) else { return };
    let (Some(display), Ok(xlib)) = (handle.display, Xlib::open()) else { return };
    // SAFETY: the handler has the signature that Xlib expects, and does not unwind.
    unsafe { (xlib.XSetIOErrorHandler)(Some(lost)) };
    DISPLAY.store(display.as_ptr().cast(), Ordering::Release);
    XLIB.get_or_init(|| xlib);
    let report = panic::take_hook();
    let window_thread = std::thread::current().id();
    panic::set_hook(Box::new(move |panic| {
        if std::thread::current().id() == window_thread {
            end_if_lost();
        }
        report(panic);
    }));
}

/// Returns only if the server is still there, so that its loss is not blamed on what failed first.
pub(super) fn end_if_lost() {
    if let Some(xlib) = XLIB.get() {
        // SAFETY: winit keeps its display open for as long as the process lives.
        unsafe { (xlib.XSync)(DISPLAY.load(Ordering::Acquire), False) };
    }
}

extern "C" fn lost(_: *mut Display) -> c_int {
    threads::wait_for_unsaved();
    writeln!(io::stderr(), "error: {}", super::DISPLAY_LOST).ok();
    process::exit(2)
}
