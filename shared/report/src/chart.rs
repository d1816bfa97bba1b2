//! Charts as inline SVG. Their colours and type are in the page's style sheet.
//!
//! Invariant: every text passes through maud, which escapes it, and no chart grows with the pool.

mod axis;
mod bars;
mod boxes;
mod cloud;
mod frame;
mod map;
mod plots;
mod ranks;

use maud::{Markup, html};

pub use self::{
    axis::Axis,
    bars::{Bar, bars, histogram},
    boxes::box_plot,
    cloud::cloud,
    map::{Atlas, map},
    plots::{lines, scatter},
    ranks::{colour, fits, gains, standing},
};

/// The width of the page's column, in the units of a chart.
pub const WIDE: f64 = 880.0;
/// The width of each of two charts side by side.
pub const HALF: f64 = 424.0;
/// The size of a label, as in the style sheet.
const TYPE: f64 = 12.5;

type Point = (f64, f64);

/// A length, no finer than can be seen.
fn px(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

fn svg(width: f64, height: f64, description: &str, marks: Markup) -> Markup {
    html! { svg viewBox={ "0 0 " (px(width)) " " (px(height)) } role="img" aria-label=(description) { (marks) } }
}

/// The rectangle between two opposite corners. `tip` shows under the pointer.
fn rect(class: &str, (x, y): Point, (to_x, to_y): Point, tip: &str) -> Markup {
    let (width, height) = (px((to_x - x).abs()), px((to_y - y).abs()));
    html! {
        rect class=(class) x=(px(x.min(to_x))) y=(px(y.min(to_y))) width=(width) height=(height) {
            @if !tip.is_empty() { title { (tip) } }
        }
    }
}

fn line(class: &str, points: impl IntoIterator<Item = Point>) -> Markup {
    html! { polyline class=(class) points={ @for (x, y) in points { (px(x)) "," (px(y)) " " } } {} }
}

fn dot(class: &str, (x, y): Point, radius: f64) -> Markup {
    html! { circle class=(class) cx=(px(x)) cy=(px(y)) r=(px(radius)) {} }
}

/// A label whose middle is at the height `y`. The classes `middle` and `end` say which part of it is at `x`.
fn label(class: &str, (x, y): Point, text: &str) -> Markup {
    html! { text class=(class) x=(px(x)) y=(px(y + TYPE * 0.35)) { (text) } }
}

/// What each colour means: a class of the style sheet, and a name.
pub fn legend<'a>(entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> Markup {
    html! { p.legend { @for (class, name) in entries { span { i class=(class) {} (name) } " " } } }
}
