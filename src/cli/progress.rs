//! The progress bar.

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::LazyLock;

/// Bars that show at once take a line each.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes a line above the bars, on a terminal only.
pub(super) fn say(line: &str) {
    _ = BARS.println(line);
}

/// A bar with `count` (an indicatif template) and the time left. It shows only on a terminal, and leaves no trace.
pub(super) fn bar(length: u64, count: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {count}, {{eta}} left"));
    let style = style.unwrap_or(ProgressStyle::default_bar());
    BARS.add(ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear))
}
