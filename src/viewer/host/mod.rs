//! All that differs between a desktop and a web page: threads, files, dialogs, the clipboard and the clock.
//!
//! Each host has the same names, and the rest of the viewer uses no others.

cfg_select! {
    target_arch = "wasm32" => {
        mod page;
        pub(super) use page::*;
    }
    _ => {
        mod desktop;
        pub(crate) use desktop::{ICON, run};
        pub(super) use desktop::{
            IS_PAGE, Unsaved, ask, block_or_spawn, capture, choose, copy, files, folder_words, follow, load, local_zone,
            now, open_window, paste, pause, pictures_in, print_warnings, record, save_scene, share, spawn,
        };
    }
}
