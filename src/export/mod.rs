//! Stills, time-lapses, comparisons and charts.

mod compare;

pub use compare::{Comparison, compare};
