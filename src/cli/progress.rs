//! The progress bar.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar with `count` (an indicatif template) and the time left. It shows only on a terminal, and leaves no trace.
pub(super) fn bar(length: u64, count: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {count}, {{eta}} left"));
    let style = style.unwrap_or(ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}
