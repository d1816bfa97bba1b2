//! Bars with names, and histograms.

use maud::{Markup, html};

use super::{Axis, TYPE, frame::Frame, label, rect, svg};
use crate::text::{self, clipped, count};

const ROW: f64 = 24.0;
const GAP: f64 = 8.0;

/// One bar.
pub struct Bar {
    /// What it is of.
    pub name: String,
    /// Its length.
    pub value: f64,
    /// Its length, as it is printed.
    pub shown: String,
    /// Its colour, as a class of the style sheet.
    pub class: &'static str,
}

impl Bar {
    /// A bar for a count.
    pub fn count(name: &str, number: usize) -> Self {
        Self::new(name, number as f64, count(number))
    }

    /// A bar in the usual colour.
    pub fn new(name: &str, value: f64, shown: String) -> Self {
        Self { name: name.into(), value, shown, class: "main" }
    }

    fn tip(&self) -> String {
        format!("{}: {}", clipped(&self.name, 80.0), self.shown)
    }
}

/// Level bars, each between its name and its value.
pub fn bars(width: f64, description: &str, bars: &[Bar]) -> Markup {
    let widest =
        |texts: &mut dyn Iterator<Item = &String>| TYPE * texts.map(|it| text::width(it)).fold(0.0, f64::max);
    let names: Vec<_> = bars.iter().map(|bar| clipped(&bar.name, width * 0.58 / TYPE)).collect();
    let start = widest(&mut names.iter()) * 1.02 + GAP;
    let room = width - start - widest(&mut bars.iter().map(|bar| &bar.shown)) - GAP;
    let longest = bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
    let marks = html! {
        @for ((bar, name), row) in bars.iter().zip(&names).zip(0..) {
            @let (y, end) = ((f64::from(row) + 0.5) * ROW, start + (bar.value / longest * room).max(1.0));
            (label("end", (start - GAP, y), name))
            @if bar.value > 0.0 { (rect(bar.class, (start, y - 8.0), (end, y + 8.0), &bar.tip())) }
            (label("quiet", (end + 5.0, y), &bar.shown))
        }
    };
    svg(width, bars.len() as f64 * ROW, description, marks)
}

/// Upright bars of candidates, each under its count. On `across`, the first runs from 0 to 1.
pub fn histogram(width: f64, description: &str, across: Axis, bins: &[Bar]) -> Markup {
    let tallest = bins.iter().map(|bin| bin.value).fold(3.0, f64::max);
    let frame = Frame::new(width, 250.0, across, Axis::counting("Candidates", tallest));
    let marks = html! {
        @for (bin, at) in bins.iter().zip(0..).filter(|(bin, _)| bin.value > 0.0) {
            @let (left, right) = (frame.x(f64::from(at)), frame.x(f64::from(at + 1)));
            @let top = frame.y(bin.value).min(frame.y(0.0) - 1.0);
            (rect(bin.class, (left + 1.0, frame.y(0.0)), (right - 1.0, top), &bin.tip()))
            (label("small middle halo", ((left + right) / 2.0, top - 9.0), &text::short(bin.value)))
        }
    };
    frame.draw(description, marks)
}
