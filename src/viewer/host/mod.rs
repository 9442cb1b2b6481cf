//! All that differs between a desktop and a web page: threads, files, dialogs, the clipboard and the clock.
//!
//! Each host has the same names, and the rest of the viewer uses no others.

cfg_select! {
    target_family = "wasm" => {
        mod page;
        pub(super) use page::*;
    }
    _ => {
        mod desktop;
        pub(crate) use desktop::{ICON, run};
        pub(super) use desktop::*;
    }
}
