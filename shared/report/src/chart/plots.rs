//! Lines and scatter plots.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::{Axis, HALF, Point, dot, frame::Frame, legend, line};

/// Points nearer than this are one dot, which bounds a plot's size.
const CELL: f64 = 5.0;
/// More points than this would hide each other.
const CROWD: usize = 1_000;

fn is_finite((x, y): &Point) -> bool {
    x.is_finite() && y.is_finite()
}

/// A line for each name, in the order of the style sheet's colours, with a legend.
pub fn lines(width: f64, description: &str, across: Axis, up: Axis, series: &[(&str, Vec<Point>)]) -> Markup {
    let colours = ["main", "second", "third", "fourth", "fifth", "aside"].into_iter().cycle();
    let series = series.iter().zip(colours).filter(|((_, points), _)| points.iter().any(is_finite));
    let frame = Frame::new(width, 240.0, across, up);
    let marks = html! {
        @for ((_, points), colour) in series.clone() {
            @let spots = thinned(points.iter().copied().filter(is_finite).map(|point| frame.at(point)));
            @if spots.len() <= 12 { @for &spot in &spots { (dot(colour, spot, 3.0)) } }
            (line(&format!("stroke {colour}"), spots))
        }
    };
    html! { (frame.draw(description, marks)) (legend(series.map(|((name, _), colour)| (colour, *name)))) }
}

/// Without the points that are too near the one before to be seen.
fn thinned(spots: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut spots: Vec<Point> = spots.collect();
    let last = spots.last().copied();
    spots.dedup_by(|(x, y), (kept_x, kept_y)| (*x - *kept_x).abs() + (*y - *kept_y).abs() < 2.0);
    spots.extend(last.filter(|last| spots.last() != Some(last)));
    spots
}

/// A dot for each point, or a larger one for several in one spot; over the line where `x = y`, if it has two `ends`.
pub fn scatter(
    description: &str,
    across: Axis,
    up: Axis,
    points: &[Point],
    ends: Option<[f64; 2]>,
) -> Markup {
    let frame = Frame::new(HALF, 290.0, across, up);
    let mut cells: BTreeMap<(i32, i32), (Point, f64)> = BTreeMap::new();
    let is_crowd = points.len() > CROWD;
    let side = if is_crowd { CELL * 2.0 } else { CELL };
    for (x, y) in points.iter().copied().filter(is_finite).map(|point| frame.at(point)) {
        let (sum, number) = cells.entry(((x / side) as i32, (y / side) as i32)).or_default();
        (*sum, *number) = ((sum.0 + x, sum.1 + y), *number + 1.0);
    }
    let most = cells.values().map(|&(_, number)| number).fold(4.0, f64::max);
    // In a crowd, a dot's area follows its count, so that the plot reads as a density.
    let radius = |number: f64| match is_crowd {
        true => (7.0 * (number / most).sqrt()).max(0.8),
        false => 3.5 + 3.5 * ((number - 1.0) / most).sqrt(),
    };
    let marks = html! {
        @for &((x, y), number) in cells.values() { (dot("main faint", (x / number, y / number), radius(number))) }
        @if let Some(ends) = ends { (line("guide", ends.map(|end| frame.at((end, end))))) }
    };
    frame.draw(description, marks)
}
