//! Quartiles, whiskers and outliers.

/// The numbers of Tukey's box plot.
#[derive(Debug, PartialEq)]
pub struct Spread {
    /// Of how many values.
    pub count: usize,
    /// Interpolated between neighbours, as by NumPy and Excel.
    pub quartiles: [f64; 3],
    /// The furthest values within one and a half boxes of the box.
    pub whiskers: [f64; 2],
    /// The values beyond them, in order.
    pub outliers: Vec<f64>,
}

impl Spread {
    /// Of values in rising order, if there are any.
    pub fn of(sorted: &[u32]) -> Option<Self> {
        let last = sorted.len().checked_sub(1)? as f64;
        let quartiles = [0.25, 0.5, 0.75].map(|share| {
            let at: f64 = share * last;
            let [below, above] = [at.floor(), at.ceil()].map(|at| f64::from(sorted[at as usize]));
            below + (above - below) * at.fract()
        });
        let [first, _, third] = quartiles;
        let reach = first - 1.5 * (third - first)..=third + 1.5 * (third - first);
        let values = sorted.iter().copied().map(f64::from);
        let (within, outliers): (Vec<f64>, _) = values.partition(|value| reach.contains(value));
        let whiskers = [within.first()?.min(first), within.last()?.max(third)];
        Some(Self { count: sorted.len(), quartiles, whiskers, outliers })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whiskers_stop_at_the_last_value_within_reach() {
        assert_eq!(
            Spread::of(&[1, 2, 4, 7, 9, 12, 20, 25, 500, 500]),
            Some(Spread {
                count: 10,
                quartiles: [4.75, 10.5, 23.75],
                whiskers: [1.0, 25.0],
                outliers: vec![500.0; 2]
            })
        );
        assert_eq!(Spread::of(&[7]).map(|it| (it.quartiles, it.whiskers)), Some(([7.0; 3], [7.0; 2])));
        assert_eq!(Spread::of(&[]), None);
    }
}
