//! Word clouds.

use maud::{Markup, html};

use super::{HALF, px, svg};
use crate::text::{self, count};

const HEIGHT: f64 = 244.0;
const SMALLEST: f64 = 11.5;
const LARGEST: f64 = 42.0;
/// The height of a line, over the size of its type.
const LEADING: f64 = 1.02;

/// The room that a word takes, about its middle, from the middle of the cloud.
#[derive(Clone, Copy, Debug)]
struct Spot {
    x: f64,
    y: f64,
    width: f64,
    size: f64,
}

impl Spot {
    fn is_inside(&self) -> bool {
        self.x.abs() + self.width / 2.0 <= HALF / 2.0 && self.y.abs() + self.size * 0.6 <= HEIGHT / 2.0
    }

    fn touches(&self, other: &Self) -> bool {
        (self.x - other.x).abs() < (self.width + other.width) / 2.0 + 6.0
            && (self.y - other.y).abs() < (self.size + other.size) / 2.0 * LEADING + 1.0
    }
}

/// `words`, commonest first, each as large as it is common. One that finds no room is left out.
pub fn cloud(words: &[(String, usize)]) -> Markup {
    let marks = html! {
        @for (at, ((word, times), spot)) in words.iter().zip(lay_out(words)).enumerate() {
            @if let Some(Spot { x, y, width, size }) = spot {
                // The length is given, so that words stay apart in whatever font the reader has.
                text class=(match at { ..3 => "deep", 3..10 => "main", 10..25 => "mid", _ => "quiet" })
                    x=(px((HALF - width) / 2.0 + x)) y=(px(HEIGHT / 2.0 + y + size * 0.27)) font-size=(px(size))
                    textLength=(px(width)) lengthAdjust="spacingAndGlyphs" {
                    (word) title { (word) ": " (count(*times)) }
                }
            }
        }
    };
    svg(HALF, HEIGHT, "A cloud of the commonest words", marks)
}

/// Each word takes the first free spot on a spiral from the middle.
fn lay_out(words: &[(String, usize)]) -> Vec<Option<Spot>> {
    let root = |word: Option<&(String, usize)>| word.map_or(0.0, |(_, times)| (*times as f64).sqrt());
    let (least, most) = (root(words.last()), root(words.first()));
    let weights =
        words.iter().map(|word| if most > least { (root(Some(word)) - least) / (most - least) } else { 0.5 });
    let weights: Vec<f64> = weights.collect();
    let size = |weight: f64, largest: f64| SMALLEST + weight * (largest - SMALLEST);
    let area = |largest: f64| -> f64 {
        let each = words.iter().zip(&weights);
        each.map(|((word, _), &weight)| text::width(word) * size(weight, largest).powi(2)).sum()
    };
    // Where many words are about as common, all must shrink, or the first few would fill the cloud.
    let mut sizes = (0..24).map(|less| LARGEST - f64::from(less));
    let largest = sizes.find(|&largest| area(largest) < HALF * HEIGHT * 0.5).unwrap_or(18.0);

    let mut spots: Vec<Option<Spot>> = Vec::new();
    for ((word, _), &weight) in words.iter().zip(&weights) {
        let size = size(weight, largest).min(HALF * 0.9 / text::width(word));
        let mut spiral = (0..3000).map(|step| {
            let (angle, reach) = (f64::from(step) * 0.27, f64::from(step) / 3000.0 * 0.65);
            let (x, y) = (angle.cos() * reach * HALF, angle.sin() * reach * HEIGHT);
            Spot { x, y, width: text::width(word) * size, size }
        });
        spots
            .push(spiral.find(|spot| spot.is_inside() && !spots.iter().flatten().any(|it| it.touches(spot))));
    }
    spots
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commoner_words_are_larger_and_no_two_overlap() {
        let words: Vec<_> = (1..=50).map(|at| ("Recruitment"[..4 + at % 8].into(), 5000 / at)).collect();
        let spots: Vec<Spot> = lay_out(&words).into_iter().flatten().collect();
        assert_eq!(spots.len(), 50);
        assert!(spots.is_sorted_by(|one, next| one.size > next.size));
        for (at, one) in spots.iter().enumerate() {
            assert!(spots[..at].iter().all(|other| {
                (one.x - other.x).abs() * 2.0 > one.width + other.width
                    || (one.y - other.y).abs() * 2.0 > one.size + other.size
            }));
        }
    }
}
