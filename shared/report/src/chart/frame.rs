//! Two axes, and the room between them.

use maud::{Markup, html};

use super::{Axis, Point, label, line, svg};

const LEFT: f64 = 44.0;
const RIGHT: f64 = 16.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 44.0;

/// A chart's axes, laid out.
pub struct Frame {
    width: f64,
    height: f64,
    across: Axis,
    up: Axis,
}

impl Frame {
    pub fn new(width: f64, height: f64, across: Axis, up: Axis) -> Self {
        Self { width, height, across, up }
    }

    pub fn x(&self, value: f64) -> f64 {
        LEFT + self.across.share(value) * (self.width - LEFT - RIGHT)
    }

    pub fn y(&self, value: f64) -> f64 {
        self.floor() - self.up.share(value) * (self.floor() - TOP)
    }

    pub fn at(&self, (x, y): Point) -> Point {
        (self.x(x), self.y(y))
    }

    fn floor(&self) -> f64 {
        self.height - BOTTOM
    }

    /// The grid, with `marks` over it.
    pub fn draw(&self, description: &str, marks: Markup) -> Markup {
        let (floor, right) = (self.floor(), self.width - RIGHT);
        let all = html! {
            (label("quiet", (0.0, 9.0), &self.up.title))
            @for (value, name) in &self.up.ticks {
                (line("grid", [(LEFT, self.y(*value)), (right, self.y(*value))]))
                (label("quiet end", (LEFT - 7.0, self.y(*value)), name))
            }
            (line("axis", [(LEFT, floor), (right, floor)]))
            @for (value, name) in &self.across.ticks {
                (line("axis", [(self.x(*value), floor), (self.x(*value), floor + 4.0)]))
                (label("quiet middle", (self.x(*value), floor + 14.0), name))
            }
            (label("quiet middle", ((LEFT + right) / 2.0, floor + 34.0), &self.across.title))
            (marks)
        };
        svg(self.width, self.height, description, all)
    }
}
