//! Stills, time-lapses, comparisons and charts.

mod compare;
pub(crate) mod report;
pub(crate) mod verdict;

pub use compare::{Comparison, compare};
