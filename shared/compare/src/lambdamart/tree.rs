//! One regression tree, grown best leaf first from histograms.

use std::ops::{Add, Range, Sub};

use super::{TreeSettings, bins::Bins, lambdas::Slope};

/// A leaf with less curvature than this would take a wild step.
const LEAST_CURVATURE: f64 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Tree(Vec<Node>);

#[derive(Clone, Copy, Debug)]
enum Node {
    Leaf(f32),
    /// Values up to `bound` go to the node `low`, and the others to the one after it.
    Fork {
        feature: u32,
        bound: f32,
        low: u32,
    },
}

impl Tree {
    /// Grows a tree on `features`, adds its values to `scores`, and adds its splits' gains to `gains`.
    pub fn grow(
        bins: &Bins,
        slopes: &[Slope],
        features: &[usize],
        settings: &TreeSettings,
        scores: &mut [f32],
        gains: &mut [f64],
    ) -> Self {
        let mut grower =
            Grower { bins, slopes, features, settings, rows: (0..slopes.len() as u32).collect() };
        let mut nodes = vec![Node::Leaf(0.0)];
        let mut leaves = vec![grower.leaf(0, 0..slopes.len(), grower.histogram(0..slopes.len()))];
        while leaves.len() < settings.leaves {
            let splits = leaves.iter().enumerate().filter_map(|(at, leaf)| Some((at, leaf.split?)));
            let Some((at, split)) = splits.max_by(|a, b| a.1.gain.total_cmp(&b.1.gain)) else { break };
            let (leaf, low) = (leaves.swap_remove(at), nodes.len());
            let bound = bins.bounds[split.feature][split.bin];
            nodes[leaf.node] = Node::Fork { feature: split.feature as u32, bound, low: low as u32 };
            nodes.extend([Node::Leaf(0.0); 2]);
            gains[split.feature] += split.gain;
            leaves.extend(grower.divide(leaf, split, low));
        }
        // A tree with no split would move every score alike.
        for leaf in leaves.iter().filter(|leaf| leaf.node > 0) {
            let step = -leaf.total.first / (leaf.total.second + f64::from(settings.penalty));
            let value = step as f32 * settings.rate;
            nodes[leaf.node] = Node::Leaf(value);
            grower.rows[leaf.rows.clone()].iter().for_each(|&row| scores[row as usize] += value);
        }
        Self(nodes)
    }

    /// The value of the leaf that a row with these features falls in.
    pub fn value(&self, features: impl Fn(usize) -> f32) -> f32 {
        let mut at = 0;
        loop {
            match self.0[at] {
                Node::Leaf(value) => return value,
                Node::Fork { feature, bound, low } => {
                    at = low as usize + usize::from(features(feature as usize) > bound)
                }
            }
        }
    }
}

/// The summed slopes of some rows, and their count.
#[derive(Clone, Copy, Default)]
struct Sum {
    first: f64,
    second: f64,
    rows: u32,
}

impl Add for Sum {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            first: self.first + other.first,
            second: self.second + other.second,
            rows: self.rows + other.rows,
        }
    }
}

impl Sub for Sum {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            first: self.first - other.first,
            second: self.second - other.second,
            rows: self.rows - other.rows,
        }
    }
}

/// For each feature in use, a sum for each of its bins.
type Histogram = Vec<Vec<Sum>>;

#[derive(Clone, Copy)]
struct Split {
    feature: usize,
    /// The last bin of the low side.
    bin: usize,
    gain: f64,
}

struct Leaf {
    node: usize,
    /// Its part of [`Grower::rows`].
    rows: Range<usize>,
    histogram: Histogram,
    total: Sum,
    /// Its best split, if any gains.
    split: Option<Split>,
}

struct Grower<'a> {
    bins: &'a Bins,
    slopes: &'a [Slope],
    features: &'a [usize],
    settings: &'a TreeSettings,
    /// Every row, with those of each leaf together.
    rows: Vec<u32>,
}

impl Grower<'_> {
    fn histogram(&self, rows: Range<usize>) -> Histogram {
        let empty = |&feature: &usize| vec![Sum::default(); self.bins.bounds[feature].len() + 1];
        let mut histogram: Histogram = self.features.iter().map(empty).collect();
        for &row in &self.rows[rows] {
            let ([first, second], bins) = (self.slopes[row as usize], self.bins.row(row));
            for (sums, &feature) in histogram.iter_mut().zip(self.features) {
                let sum = &mut sums[usize::from(bins[feature])];
                *sum = *sum + Sum { first: first.into(), second: second.into(), rows: 1 };
            }
        }
        histogram
    }

    fn leaf(&self, node: usize, rows: Range<usize>, histogram: Histogram) -> Leaf {
        let total = histogram.iter().take(1).flatten().fold(Sum::default(), |total, &sum| total + sum);
        let worth = |sum: Sum| sum.first * sum.first / (sum.second + f64::from(self.settings.penalty));
        let is_enough =
            |sum: Sum| sum.rows as usize >= self.settings.leaf_rows && sum.second >= LEAST_CURVATURE;
        let (mut split, mut best) = (None, worth(total));
        for (sums, &feature) in histogram.iter().zip(self.features) {
            let mut low = Sum::default();
            for (bin, &sum) in sums.iter().enumerate().filter(|(_, sum)| sum.rows > 0) {
                low = low + sum;
                let high = total - low;
                if !is_enough(high) {
                    break;
                }
                if is_enough(low) && worth(low) + worth(high) > best {
                    best = worth(low) + worth(high);
                    split = Some(Split { feature, bin, gain: best - worth(total) });
                }
            }
        }
        Leaf { node, rows, histogram, total, split }
    }

    /// The two halves of `leaf`, as the nodes `low_node` and the next.
    fn divide(&mut self, leaf: Leaf, split: Split, low_node: usize) -> [Leaf; 2] {
        let rows = &mut self.rows[leaf.rows.clone()];
        // Writing each row to both sides spares a branch that no processor could predict.
        let (mut high_rows, mut lows) = (vec![0; rows.len()], 0);
        for at in 0..rows.len() {
            let row = rows[at];
            (rows[lows], high_rows[at - lows]) = (row, row);
            lows += usize::from(usize::from(self.bins.row(row)[split.feature]) <= split.bin);
        }
        rows[lows..].copy_from_slice(&high_rows[..leaf.rows.len() - lows]);
        let (low, high) = (leaf.rows.start..leaf.rows.start + lows, leaf.rows.start + lows..leaf.rows.end);

        // Only the smaller half is counted: the larger one's histogram is what is left.
        let low_is_smaller = low.len() <= high.len();
        let smaller = self.histogram(if low_is_smaller { low.clone() } else { high.clone() });
        let mut larger = leaf.histogram;
        for (larger, smaller) in larger.iter_mut().zip(&smaller) {
            larger.iter_mut().zip(smaller).for_each(|(larger, &smaller)| *larger = *larger - smaller);
        }
        let (of_low, of_high) = if low_is_smaller { (smaller, larger) } else { (larger, smaller) };
        [self.leaf(low_node, low, of_low), self.leaf(low_node + 1, high, of_high)]
    }
}
