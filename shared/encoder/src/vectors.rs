//! A table of vectors.

/// One vector for each text, in the texts' order.
#[derive(Clone, Debug, PartialEq)]
pub struct Vectors {
    values: Vec<f32>,
    dimensions: usize,
}

impl Vectors {
    /// Cuts `values` into rows of `dimensions` numbers.
    ///
    /// # Panics
    /// If that leaves a part of a row.
    pub fn new(values: Vec<f32>, dimensions: usize) -> Self {
        assert!(dimensions > 0 && values.len().is_multiple_of(dimensions), "values must fill whole rows");
        Self { values, dimensions }
    }

    /// The vector of the text at `index`.
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.dimensions..][..self.dimensions]
    }

    /// Every vector, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks_exact(self.dimensions)
    }

    /// How many vectors there are.
    pub fn len(&self) -> usize {
        self.values.len() / self.dimensions
    }

    /// Whether there are no vectors.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The length of each vector.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// All the numbers, row after row.
    pub fn as_slice(&self) -> &[f32] {
        &self.values
    }

    /// All the numbers, row after row, with no copy.
    pub fn into_vec(self) -> Vec<f32> {
        self.values
    }
}
