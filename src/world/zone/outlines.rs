//! The outlines of the time zones. They are a third of the viewer's size, so its web page fetches them when it must.

use tzf_rs::EmbeddedFinder;

cfg_select! {
    all(target_family = "wasm", feature = "viewer") => {
        use std::sync::{
            OnceLock,
            atomic::{AtomicBool, Ordering::Relaxed},
        };

        static OUTLINES: OnceLock<Vec<u8>> = OnceLock::new();
        static WANTED: AtomicBool = AtomicBool::new(false);

        /// Nothing until they have been supplied.
        pub(super) fn finder() -> Option<EmbeddedFinder> {
            WANTED.store(true, Relaxed);
            EmbeddedFinder::from_tzb(OUTLINES.get()?.as_slice()).ok()
        }

        /// Whether a point's zone has been asked for, and they are not there.
        pub(crate) fn are_missed() -> bool {
            WANTED.load(Relaxed) && OUTLINES.get().is_none()
        }

        /// Takes tzf's `lite.tzb`.
        pub(crate) fn supply(outlines: Vec<u8>) {
            OUTLINES.get_or_init(|| outlines);
        }
    }
    _ => {
        pub(super) fn finder() -> Option<EmbeddedFinder> {
            Some(EmbeddedFinder::new())
        }
    }
}
