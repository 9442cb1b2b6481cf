//! All that differs between a desktop and a web page: threads, files, dialogs, the clipboard and the clock.
//!
//! Each host has the same names, and the rest of the viewer uses no others.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod page;

#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::*;
#[cfg(target_family = "wasm")]
pub(super) use page::*;
