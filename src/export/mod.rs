//! Stills, time-lapses, comparisons and charts.

mod bands;
mod chart;
mod compare;
pub(crate) mod report;
mod still;
pub(crate) mod timelapse;
pub(crate) mod verdict;
pub(crate) mod video;

pub use chart::plot_daylight;
pub use compare::{Comparison, compare};
pub use still::{read_pixels, save_still};
