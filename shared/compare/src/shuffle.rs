//! A random order, to set beside any figure.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shortlist_domain::Fit;
use shortlist_rank::{Method, Query};

/// Random scores from this seed, whatever the role.
pub struct Shuffle(pub u64);

impl Method for Shuffle {
    fn scores(&self, query: &Query) -> Vec<Fit> {
        let mut random = ChaCha8Rng::seed_from_u64(self.0);
        query.headlines.texts.iter().map(|_| random.random::<f32>().into()).collect()
    }
}
