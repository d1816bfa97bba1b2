//! Progress bars. They go to standard error, only on a terminal, and vanish when dropped.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that counts up to `total` things. Advance it with `inc`.
pub fn bar(label: &'static str, total: usize) -> ProgressBar {
    styled(label, "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left", total as u64)
}

/// A bar that counts bytes. It shows once it is given a length or a position.
pub fn bytes(label: &'static str) -> ProgressBar {
    styled(label, "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left", 0)
}

fn styled(label: &'static str, template: &str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    ProgressBar::new(total).with_style(style).with_message(label).with_finish(ProgressFinish::AndClear)
}
