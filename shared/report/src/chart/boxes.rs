//! Box plots.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::{Axis, HALF, dot, label, line, rect, svg};
use crate::{
    tally::Spread,
    text::{count, number},
};

const MARGIN: f64 = 16.0;

/// A level box over an axis of its own, under its name and its numbers.
pub fn box_plot(name: &str, spread: &Spread) -> Markup {
    let &Spread { quartiles: [first, median, third], whiskers: [low, high], .. } = spread;
    // A few huge counts would squeeze the box flat. Short of that, two boxes mostly share a scale.
    let greatest = spread.outliers.last().map_or(high, |&it| it.max(high));
    let axis = Axis::counting("", greatest.min(high * 2.0).max(500.0));
    let end = axis.ticks.last().map_or(greatest, |&(value, _)| value);
    let (near, far) = spread.outliers.split_at(spread.outliers.partition_point(|&it| it <= end));
    let x = |value| MARGIN + axis.share(value) * (HALF - 2.0 * MARGIN);
    let numbers =
        format!("median {}, middle half {} to {}", number(median, 2), number(first, 2), number(third, 2));
    let outliers: BTreeSet<_> = near.iter().map(|&value| (x(value) / 2.0).round() as u32).collect();
    let (y, floor) = (54.0, 84.0);
    let marks = html! {
        (label("strong", (0.0, 9.0), &format!("{name} ({})", count(spread.count))))
        (label("quiet end", (HALF, 9.0), &numbers))
        @for (value, name) in &axis.ticks {
            (line("grid", [(x(*value), 26.0), (x(*value), floor)]))
            (label("quiet middle", (x(*value), floor + 12.0), name))
        }
        (line("stroke main", [(x(low), y), (x(high), y)]))
        @for end in [low, high] { (line("stroke main", [(x(end), y - 8.0), (x(end), y + 8.0)])) }
        (rect("box", (x(first), y - 16.0), (x(third), y + 16.0), ""))
        (line("median", [(x(median), y - 19.0), (x(median), y + 19.0)]))
        @if !far.is_empty() {
            @let beyond = format!("{} more, up to {} →", count(far.len()), number(greatest, 0));
            (label("small quiet end halo", (HALF, y - 18.0), &beyond))
        }
        @for at in outliers { (dot("main faint", (f64::from(at) * 2.0, y), 3.0)) }
    };
    svg(HALF, 122.0, &format!("{name}: {numbers}"), marks)
}
