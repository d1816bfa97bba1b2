//! The matrix steps from which the index is built. Each row of a matrix is one vector.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use smartcore::linalg::{
    basic::{arrays::Array, matrix::DenseMatrix},
    traits::evd::EVDDecomposable,
};

/// For each row of a sparse matrix, its columns and their values.
pub(super) type Sparse = Vec<Vec<(usize, f32)>>;

pub(super) fn unit_rows(mut rows: Array2<f32>) -> Array2<f32> {
    for mut row in rows.rows_mut() {
        row /= row.dot(&row).sqrt().max(1e-9);
    }
    rows
}

pub(super) fn mean(rows: &Array2<f32>) -> Array1<f32> {
    rows.sum_axis(Axis(0)) / rows.nrows() as f32
}

/// The eigenvalues of a symmetric matrix, largest first, and its eigenvectors as columns.
pub(super) fn eigen(matrix: &Array2<f32>) -> (Array1<f32>, Array2<f32>) {
    let size = matrix.nrows();
    let found = DenseMatrix::new(size, size, matrix.iter().map(|&x| f64::from(x)).collect(), true)
        .and_then(|matrix| matrix.evd_mut(true))
        .expect("a symmetric matrix has eigenvectors");
    let vectors = Array2::from_shape_fn((size, size), |at| *found.V.get(at) as f32);
    (found.d.iter().map(|&value| value.max(1e-9) as f32).collect(), vectors)
}

/// The `count` directions in which `rows` spread most, as columns, each divided by its variance to this `power`.
pub(super) fn principal(rows: &Array2<f32>, count: usize, power: f32) -> Array2<f32> {
    let (variances, directions) = eigen(&rows.t().dot(rows));
    (directions / variances.mapv(|variance| variance.powf(power))).slice_move(s![.., ..count])
}

/// A matrix that shrinks the directions in which the rows of each group differ. A direction with `tolerance` times
/// the mean variance is shrunk by the square root of two.
pub(super) fn damping(rows: &Array2<f32>, groups: &[Vec<usize>], tolerance: f32) -> Array2<f32> {
    let mut differences = Array2::zeros((0, rows.ncols()));
    for group in groups {
        let members = rows.select(Axis(0), group);
        differences.append(Axis(0), (&members - mean(&members)).view()).expect("the rows are of one length");
    }
    let (variances, directions) = eigen(&differences.t().dot(&differences));
    let usual = tolerance * variances.sum() / variances.len() as f32;
    directions / variances.mapv(|variance| (1.0 + variance / usual).sqrt())
}

pub(super) fn multiply(sparse: &Sparse, rows: &Array2<f32>) -> Array2<f32> {
    let mut product = Array2::zeros((sparse.len(), rows.ncols()));
    for (mut sum, entries) in product.rows_mut().into_iter().zip(sparse) {
        entries.iter().for_each(|&(column, value)| sum.scaled_add(value, &rows.row(column)));
    }
    product
}

pub(super) fn transpose(sparse: &Sparse, columns: usize) -> Sparse {
    let mut transposed = vec![Vec::new(); columns];
    for (row, entries) in sparse.iter().enumerate() {
        entries.iter().for_each(|&(column, value)| transposed[column].push((row, value)));
    }
    transposed
}

/// Scales each row to sum to 1, so that multiplying by it takes weighted means.
pub(super) fn shares(mut sparse: Sparse) -> Sparse {
    for entries in &mut sparse {
        let total: f32 = entries.iter().map(|(_, value)| value).sum();
        entries.iter_mut().for_each(|(_, value)| *value /= total);
    }
    sparse
}

/// The centres of `count` clusters of unit `rows`, by k-means, and the cluster of each row.
pub(super) fn cluster(rows: &Array2<f32>, count: usize) -> (Array2<f32>, Vec<usize>) {
    let seeds: Vec<_> = (0..count).map(|seed| seed * rows.nrows() / count).collect();
    let mut centres = rows.select(Axis(0), &seeds);
    let assign = |centres: &Array2<f32>| -> Vec<usize> {
        rows.axis_chunks_iter(Axis(0), 1024).flat_map(|rows| nearest(rows, centres)).collect()
    };
    for _ in 0..10 {
        let members: Sparse = assign(&centres).into_iter().map(|cluster| vec![(cluster, 1.0)]).collect();
        centres = unit_rows(multiply(&transpose(&members, count), rows));
    }
    let clusters = assign(&centres);
    (centres, clusters)
}

fn nearest(rows: ArrayView2<f32>, centres: &Array2<f32>) -> Vec<usize> {
    let best = |cosines: ndarray::ArrayView1<f32>| {
        (0..cosines.len()).max_by(|&a, &b| cosines[a].total_cmp(&cosines[b])).unwrap_or(0)
    };
    rows.dot(&centres.t()).rows().into_iter().map(best).collect()
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn the_widest_direction_comes_first() {
        let rows = array![[0.1, 3.0, 0.0], [0.1, -3.0, 0.0], [0.0, 0.0, 1.0]];
        assert_eq!(principal(&rows, 2, 0.0).mapv(|x| x.abs().round()), array![[0., 0.], [1., 0.], [0., 1.]]);
    }

    #[test]
    fn damping_shrinks_only_what_differs_within_groups() {
        let rows = array![[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
        let damped = array![[1.0, 0.0], [0.0, 1.0]].dot(&damping(&rows, &[vec![0, 1], vec![2, 3]], 2.0));
        let squares = damped.map_axis(Axis(1), |row| row.dot(&row));
        assert!((squares[0] - 1.0).abs() < 1e-4 && (squares[1] - 0.5).abs() < 1e-4, "{squares}");
    }
}
