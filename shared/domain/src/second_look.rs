//! A few candidates from below the cut-off, so that stars cannot narrow a search unchecked.

use crate::{Ranking, Status};

impl Ranking {
    /// The positions in `entries`, rising, of up to `count` candidates below the cut-off who deserve a second look.
    ///
    /// They are spread evenly over the square roots of the fits. By the fits alone they would all stand just below
    /// the line, where the model is least likely to be blind; evenly over the list, nearly all would be hopeless.
    pub fn second_look(&self, count: usize) -> Vec<usize> {
        let start = self.entries.partition_point(|entry| entry.status < Status::BelowCutoff);
        let end = self.entries.partition_point(|entry| entry.status <= Status::BelowCutoff);
        let count = count.min(end - start);
        let weight = |position: usize| f64::from(self.entries[position].fit.get()).sqrt().max(1e-6);
        let stride = (start..end).map(weight).sum::<f64>() / count as f64;

        let (mut chosen, mut passed) = (Vec::with_capacity(count), 0.0);
        for position in start..end {
            passed += weight(position);
            let due = passed >= (chosen.len() as f64 + 0.5) * stride;
            if chosen.len() < count && (due || end - position == count - chosen.len()) {
                chosen.push(position);
            }
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Entry;

    /// Two on the shortlist, then these fits below the cut-off, then one who is filtered out.
    fn ranking(below: impl IntoIterator<Item = f32>) -> Ranking {
        let lines = [(0.9, Status::Starred), (0.8, Status::Shortlisted)].into_iter();
        let lines = lines
            .chain(below.into_iter().map(|fit| (fit, Status::BelowCutoff)))
            .chain([(0.9, Status::Filtered)]);
        let entries =
            lines.zip(0..).map(|((fit, status), candidate)| Entry { candidate, fit: fit.into(), status });
        Ranking { entries: entries.collect(), ..Ranking::default() }
    }

    #[test]
    fn equal_fits_are_spread_evenly() {
        assert_eq!(ranking([0.0; 9]).second_look(3), [3, 6, 9]);
    }

    #[test]
    fn the_likelier_are_favoured_but_the_tail_is_reached() {
        let chosen = ranking((0..100).map(|at| if at < 10 { 0.36 } else { 0.0016 })).second_look(4);
        assert_eq!(chosen.iter().filter(|&&position| position < 12).count(), 3);
        assert!(chosen[3] > 30);
    }

    #[test]
    fn no_one_is_given_twice_or_from_elsewhere() {
        assert_eq!(ranking([0.4, 0.0, 0.0]).second_look(5), [2, 3, 4]);
        assert!(ranking([]).second_look(5).is_empty() && ranking([0.1]).second_look(0).is_empty());
    }
}
