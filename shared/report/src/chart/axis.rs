//! The range and the ticks of one side of a chart.

use crate::text::{number, short};

/// Beyond this many places, the first few would be lost on an even scale.
const MOST_EVEN_PLACES: usize = 300;

/// One side of a chart.
#[derive(Clone, Debug)]
pub struct Axis {
    from: f64,
    to: f64,
    logarithmic: bool,
    pub(super) ticks: Vec<(f64, String)>,
    pub(super) title: String,
}

impl Axis {
    /// From `from` to `to`, with these ticks.
    pub fn marked(title: &str, from: f64, to: f64, ticks: impl IntoIterator<Item = (f64, String)>) -> Self {
        Self { from, to, logarithmic: false, ticks: ticks.into_iter().collect(), title: title.into() }
    }

    /// Round numbers that take in all of `values`.
    pub fn covering(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (least, most) =
            finite.fold((f64::MAX, f64::MIN), |(least, most), it| (least.min(it), most.max(it)));
        match most - least {
            1e-3.. => Self::rounded(title, least, most, step(most - least)),
            0.0.. => Self::rounded(title, least - 0.05, most + 0.05, step(0.1_f64.max(most.abs() / 100.0))),
            _ => Self::rounded(title, 0.0, 1.0, 0.2),
        }
    }

    /// Whole numbers, from 0 to at least `most`.
    pub fn counting(title: &str, most: f64) -> Self {
        Self::rounded(title, 0.0, most.max(1.0), step(most).max(1.0))
    }

    /// The places from 1 to `last`.
    pub fn places(title: &str, last: usize) -> Self {
        let to = last.max(2) as f64;
        if last > MOST_EVEN_PLACES {
            let ticks = (0..=last.ilog10()).map(|power| 10_f64.powi(power as i32)).map(|it| (it, short(it)));
            return Self {
                logarithmic: true,
                ..Self::marked(&format!("{title} (log scale)"), 1.0, to, ticks)
            };
        }
        Self::ordinal(title, last)
    }

    /// The numbers from 1 to `last`, evenly spaced, with half a step to spare at each end.
    pub fn ordinal(title: &str, last: usize) -> Self {
        let step = step(last as f64).max(1.0) as usize;
        let ticks = [1].into_iter().chain((step..=last).step_by(step).filter(|&it| it > 1));
        Self::marked(title, 0.5, last.max(1) as f64 + 0.5, ticks.map(|it| (it as f64, short(it as f64))))
    }

    /// The same, with room for a label after its end.
    pub(super) fn lengthened(self) -> Self {
        let to = if self.logarithmic { self.to.powf(1.15) } else { self.to + (self.to - self.from) * 0.15 };
        Self { to, ..self }
    }

    /// The same, with room for a dot at each end.
    pub fn padded(self) -> Self {
        let room = (self.to - self.from) * 0.04;
        Self { from: self.from - room, to: self.to + room, ..self }
    }

    /// The same, running the other way.
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    fn rounded(title: &str, least: f64, most: f64, step: f64) -> Self {
        // An f32 such as 0.3 is a hair off its tick, and must not add another.
        let (first, last) = ((least / step + 1e-4).floor(), (most / step - 1e-4).ceil());
        let name = |value: f64| if step < 1e3 { number(value, 4) } else { short(value) };
        let ticks = (first as i64..=last as i64).map(|at| at as f64 * step).map(|value| (value, name(value)));
        Self::marked(title, first * step, last * step, ticks)
    }

    /// How far along `value` is, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        let scale = |value: f64| if self.logarithmic { value.ln() } else { value };
        ((scale(value) - scale(self.from)) / (scale(self.to) - scale(self.from))).clamp(0.0, 1.0)
    }
}

/// The least of 1, 2 or 5 times a power of ten that crosses `span` in six steps.
fn step(span: f64) -> f64 {
    let power = 10_f64.powf((span / 6.0).log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|times| times * power * 6.0 >= span).unwrap_or(10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(axis: Axis, ticks: &str) {
        assert_eq!(axis.ticks.iter().map(|(_, name)| &**name).collect::<Vec<_>>().join(" "), ticks);
        assert!(axis.ticks.iter().all(|&(value, _)| axis.share(value).is_finite()));
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        check(Axis::covering("", [-0.13, 0.91]), "−0.2 0 0.2 0.4 0.6 0.8 1");
        check(Axis::covering("", [0.0, f64::from(0.3_f32), f64::NAN]), "0 0.1 0.2 0.3");
        check(Axis::counting("", 28_400.0), "0 5k 10k 15k 20k 25k 30k");
        check(Axis::places("", 104), "1 20 40 60 80 100");
        check(Axis::places("", 100_000), "1 10 100 1k 10k 100k");
    }

    #[test]
    fn one_value_or_none_still_makes_an_axis() {
        check(Axis::covering("", [1.0, 1.0]), "0.94 0.96 0.98 1 1.02 1.04 1.06");
        check(Axis::covering("", []), "0 0.2 0.4 0.6 0.8 1");
        check(Axis::counting("", 0.0), "0 1");
        check(Axis::places("", 1), "1");
    }
}
