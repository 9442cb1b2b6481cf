//! Stills, time-lapses, comparisons and charts.

mod bands;
mod chart;
#[cfg(feature = "cli")]
pub(crate) mod check;
mod compare;
#[cfg(feature = "cli")]
pub(crate) mod report;
mod still;
#[cfg(all(feature = "viewer", not(target_family = "wasm")))]
pub(crate) mod timelapse;
#[cfg(feature = "cli")]
pub(crate) mod verdict;
#[cfg(all(feature = "viewer", not(target_family = "wasm")))]
pub(crate) mod video;

pub use chart::plot_daylight;
pub use compare::{Comparison, Figures, compare};
#[cfg(target_family = "wasm")]
pub(crate) use still::capture_png;
pub use still::{read_pixels, save_still};
