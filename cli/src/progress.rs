//! Progress bars. They go to standard error, only on a terminal, and vanish when dropped.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that counts up to `total` things. Advance it with `inc`.
pub fn bar(label: &'static str, total: usize) -> ProgressBar {
    styled(label, "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left", total as u64)
}

/// A bar for a download. It shows once it is told the bytes received and the size.
pub fn download(label: &'static str) -> impl Fn(u64, u64) + Send + Sync + 'static {
    let bar = styled(label, "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left", 0);
    move |received, size| {
        bar.set_length(size);
        bar.set_position(received);
    }
}

fn styled(label: &'static str, template: &str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    ProgressBar::new(total).with_style(style).with_message(label).with_finish(ProgressFinish::AndClear)
}
