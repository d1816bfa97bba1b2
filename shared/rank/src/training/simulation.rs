//! Lessons from simulated reviews of labelled roles.

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use shortlist_domain::Decided;

use super::{Lessons, lessons::STOPS};
use crate::{
    Evidence, Model,
    review::{Case, decision},
};

impl Lessons {
    /// Reviews each role in the ways that recruiters do: from the top, with and without rejections; by starring people
    /// found anywhere, at times wrongly; wanting a second kind of person; and in richer pools.
    pub fn simulated(model: &Model, cases: &[&Case]) -> Self {
        let simulate = |(number, &case): (usize, &&Case)| {
            let seed = number as u64;
            let mut recruiter =
                Recruiter { model, lessons: Self::default(), random: ChaCha8Rng::seed_from_u64(seed) };
            for pool in [case, &case.with_share_good(0.1, !seed), &case.with_share_good(0.6, !seed)] {
                recruiter.read_from_the_top(pool, true);
                recruiter.read_from_the_top(pool, false);
                recruiter.star_anywhere(pool, &[1, 2, 3, 5, 10]);
            }
            let other = cases[(number + cases.len() / 3) % cases.len()];
            if other.headlines == case.headlines {
                let good = case.good.iter().zip(&other.good).map(|(a, b)| a | b).collect();
                recruiter.star_anywhere(&Case { good, ..case.clone() }, &[2, 6]);
            }
            recruiter.lessons
        };
        let mut all = Self::default();
        cases
            .par_iter()
            .enumerate()
            .map(simulate)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|one| all.append(one));
        all
    }
}

struct Recruiter<'a> {
    model: &'a Model,
    lessons: Lessons,
    random: ChaCha8Rng,
}

impl Recruiter<'_> {
    fn read_from_the_top(&mut self, case: &Case, rejects: bool) {
        let mut unread: Vec<_> = (0..case.good.len()).collect();
        let mut decided = Vec::new();
        let mut evidence = self.evidence(case, &decided);
        for stop in STOPS.into_iter().take_while(|&stop| stop < case.good.len()) {
            unread.sort_by(|&a, &b| evidence[a].rough_score().total_cmp(&evidence[b].rough_score()));
            let read = unread.split_off(case.good.len() - stop).into_iter().rev();
            decided.extend(read.filter(|&at| rejects || case.good[at]).map(|at| decision(at, case.good[at])));
            if !decided.is_empty() {
                evidence = self.evidence(case, &decided);
                self.note(case, &evidence, &unread);
            }
        }
    }

    fn star_anywhere(&mut self, case: &Case, counts: &[usize]) {
        for &count in counts {
            let mut places: Vec<_> = (0..case.good.len()).collect();
            places.shuffle(&mut self.random);
            let mut stars: Vec<_> = places.iter().copied().filter(|&at| case.good[at]).take(count).collect();
            if stars.len() >= 5 && self.random.random_bool(0.7) {
                stars.extend(places.iter().find(|&&at| !case.good[at]));
            }
            if !stars.is_empty() {
                places.retain(|at| !stars.contains(at));
                let decided: Vec<_> = stars.into_iter().map(|at| decision(at, true)).collect();
                self.note(case, &self.evidence(case, &decided), &places);
            }
        }
    }

    fn evidence(&self, case: &Case, decided: &[Decided]) -> Vec<Evidence> {
        Evidence::gather(self.model, case.keywords.readings.iter().copied(), &case.readings, decided)
    }

    fn note(&mut self, case: &Case, evidence: &[Evidence], places: &[usize]) {
        self.lessons
            .add_moment(places.iter().map(|&at| (evidence[at], case.good[at], 1.0)), &mut self.random);
    }
}
