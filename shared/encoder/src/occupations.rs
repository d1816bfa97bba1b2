//! Reading a job title through the titles of O*NET and ESCO.
//!
//! A text's vector is turned into a space in which rank ("senior", "manager") counts for little. Its nearest known
//! titles there vote for their occupations, and the text is read as the sum of those occupations' vectors.

mod algebra;
mod build;
mod index;
mod meanings;
mod taxonomy;

use shortlist_domain::{Part, dot};

pub use build::IndexFiles;
pub(crate) use index::Index;
pub use taxonomy::{Taxonomy, TaxonomyError};

/// The length of the default model's vectors.
const MODEL: usize = 384;
/// How many dimensions titles are searched in.
const SEARCH: usize = 128;
/// How many dimensions of a text's own wording are kept.
const WORDING: usize = 160;
/// The length of an occupation's vector.
pub(crate) const OCCUPATION: usize = 128;
/// How many of the clusters of titles are searched.
const PROBES: usize = 24;
/// How many known titles vote.
const VOTERS: usize = 20;

/// What the index makes of one text.
pub(crate) struct Found {
    /// For a [`Part`].
    pub vector: Vec<i8>,
    /// The cosine to the nearest known title.
    pub nearness: f32,
    /// The occupation that best stands for the vote.
    pub occupation: u16,
}

impl Found {
    /// The length of its vector.
    pub const DIMENSIONS: usize = OCCUPATION + WORDING;
}

impl Index<'_> {
    /// Looks up the default model's vector of a text.
    pub fn look_up(&self, embedding: &[f32]) -> Found {
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                let mut turned = [0.0; MODEL];
                for ((x, mean), row) in embedding.iter().zip(self.mean).zip(self.turn) {
                    turned.iter_mut().zip(row).for_each(|(sum, weight)| *sum += (x - mean) * weight);
                }
                let voters = self.nearest_titles(&quantised(&turned[..SEARCH]));
                let (meaning, occupation) = self.vote(&voters);
                // What lies outside the searched dimensions is unlike any known title.
                let searched = length(&turned[..SEARCH]) / length(&turned);
                let nearness = searched * voters[0].0 as f32 / (Part::UNIT * Part::UNIT);
                let wording: [i8; WORDING] = quantised(&turned[..WORDING]);
                Found { vector: [&meaning[..], &wording].concat(), nearness, occupation }
            },
        )
    }

    /// The likeness and number of the voters, and of the next title after them, nearest first.
    #[inline(always)]
    fn nearest_titles(&self, query: &[i8; SEARCH]) -> [(i32, usize); VOTERS + 1] {
        let mut clusters = [(i32::MIN, 0); PROBES];
        for (number, centre) in self.centres.iter().enumerate() {
            keep_best(&mut clusters, dot(query, centre), number);
        }
        let mut titles = [(i32::MIN, 0); VOTERS + 1];
        for (_, cluster) in clusters {
            let members = self.cluster_starts[cluster] as usize..self.cluster_starts[cluster + 1] as usize;
            for (number, title) in members.clone().zip(&self.titles[members]) {
                keep_best(&mut titles, dot(query, title), number);
            }
        }
        titles
    }

    /// Each title votes by how much nearer it is than the first that has no vote, so that a small change in a text
    /// makes a small change in its reading.
    #[inline(always)]
    fn vote(&self, voters: &[(i32, usize); VOTERS + 1]) -> ([i8; OCCUPATION], u16) {
        let mut votes: Vec<(u16, f32)> = Vec::new();
        for &(likeness, title) in &voters[..VOTERS] {
            let listed =
                &self.listings[self.listing_starts[title] as usize..self.listing_starts[title + 1] as usize];
            let share = (likeness - voters[VOTERS].0 + 1) as f32 / listed.len() as f32;
            for &occupation in listed {
                match votes.iter_mut().find(|(other, _)| *other == occupation) {
                    Some((_, vote)) => *vote += share,
                    None => votes.push((occupation, share)),
                }
            }
        }
        let mut sum = [0.0; OCCUPATION];
        for &(occupation, vote) in &votes {
            let (vector, weight) =
                (&self.occupations[usize::from(occupation)], self.weights[usize::from(occupation)]);
            sum.iter_mut().zip(vector).for_each(|(sum, &x)| *sum += vote * weight * f32::from(x));
        }
        let meaning = quantised(&sum);
        let merit = |&(occupation, vote): &(u16, f32)| {
            let likeness = dot(&meaning, &self.occupations[usize::from(occupation)]) as f32;
            (occupation, vote * self.weights[usize::from(occupation)] * likeness.powi(3))
        };
        let best = votes.iter().map(merit).max_by(|a, b| a.1.total_cmp(&b.1));
        (meaning, best.map_or(0, |(occupation, _)| occupation))
    }
}

/// Puts an item into `best`, which is by falling likeness, if it is better than the last.
#[inline(always)]
fn keep_best<const N: usize>(best: &mut [(i32, usize); N], likeness: i32, number: usize) {
    if likeness > best[N - 1].0 {
        let at = best.partition_point(|&(other, _)| other >= likeness);
        best.copy_within(at..N - 1, at + 1);
        best[at] = (likeness, number);
    }
}

fn length(vector: &[f32]) -> f32 {
    vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE)
}

/// The direction of `vector`, as a [`Part`] holds it.
#[inline(always)]
fn quantised<const N: usize>(vector: &[f32]) -> [i8; N] {
    let mut direction = Part::quantise(vector);
    std::array::from_fn(|_| direction.next().unwrap_or(0))
}
