//! Features as bytes, so that a split is found from a histogram and not from sorted rows.

use ndarray::{ArrayView1, ArrayView2};

const MAX_BINS: usize = 255;

/// The bin of each feature of each row.
pub(super) struct Bins {
    /// For each feature, the upper bound of every bin but the last.
    pub bounds: Vec<Vec<f32>>,
    bins: Vec<u8>,
}

impl Bins {
    pub fn new(features: ArrayView2<f32>) -> Self {
        let bounds: Vec<Vec<f32>> = features.columns().into_iter().map(bounds).collect();
        let bin = |(value, bounds): (&f32, &Vec<f32>)| bounds.partition_point(|bound| bound < value) as u8;
        Self { bins: features.iter().zip(bounds.iter().cycle()).map(bin).collect(), bounds }
    }

    pub fn row(&self, row: u32) -> &[u8] {
        &self.bins[row as usize * self.bounds.len()..][..self.bounds.len()]
    }
}

/// Bounds midway between values, which leave about as many rows in each bin.
fn bounds(column: ArrayView1<f32>) -> Vec<f32> {
    let mut values = column.to_vec();
    values.sort_unstable_by(f32::total_cmp);
    let (mut bounds, mut binned) = (Vec::new(), 0);
    for next in 1..values.len() {
        // A common value, such as a cosine of 0, takes one bin and leaves the others to the rest.
        let fair_share = (values.len() - binned).div_ceil(MAX_BINS - bounds.len());
        if values[next - 1] < values[next] && next - binned >= fair_share {
            // The midpoint of two neighbouring floats can round up to the higher.
            bounds.push(values[next - 1].midpoint(values[next]).min(values[next].next_down()));
            binned = next;
        }
    }
    bounds
}
