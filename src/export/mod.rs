//! Stills, time-lapses, comparisons and charts.

mod chart;
mod compare;
pub(crate) mod report;
pub(crate) mod verdict;

pub use chart::plot_daylight;
pub use compare::{Comparison, compare};
