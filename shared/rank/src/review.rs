//! A simulated recruiter, who works through a role by its labels.

use std::num::NonZeroUsize;

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use shortlist_domain::{Decided, Fit, Reading, Verdict};

use crate::{Method, Query, Texts};

/// After this many reads, the last ranking gives the rest of the order.
pub const READS: usize = 100;

/// What the recruiter tells the product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Feedback {
    /// Nothing.
    None,
    /// A star for each good candidate; the others are passed over.
    Stars,
    /// A star or a rejection for each candidate.
    Both,
}

/// How a review is run.
#[derive(Clone, Copy, Debug)]
pub struct Protocol {
    /// What the recruiter says.
    pub feedback: Feedback,
    /// The list is re-ranked after this many decisions.
    pub every: NonZeroUsize,
}

/// A role and a pool in which the good candidates are known.
#[derive(Clone, Debug)]
pub struct Case<'a> {
    /// The role's keyword phrases.
    pub keywords: Texts<'a>,
    /// The pool's headlines.
    pub headlines: Vec<&'a str>,
    /// Their readings.
    pub readings: Vec<&'a Reading>,
    /// Whether each is good.
    pub good: Vec<bool>,
}

impl<'a> Case<'a> {
    /// The role after these decisions, for a [`Method`].
    pub fn query<'b>(&'b self, decided: &'b [Decided]) -> Query<'b> {
        Query {
            keywords: self.keywords,
            headlines: Texts { texts: &self.headlines, readings: &self.readings },
            decided,
        }
    }

    /// The largest pool, drawn at random from this one, of which `share` is good.
    #[must_use]
    pub fn with_share_good(&self, share: f64, seed: u64) -> Self {
        let mut places: Vec<_> = (0..self.good.len()).collect();
        places.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let (mut good, mut others): (Vec<_>, Vec<_>) = places.into_iter().partition(|&at| self.good[at]);
        let odds = share / (1.0 - share);
        good.truncate((others.len() as f64 * odds).ceil() as usize);
        if share > 0.0 {
            others.truncate((good.len() as f64 / odds).round() as usize);
        }
        good.append(&mut others);
        good.sort_unstable();
        Self {
            keywords: self.keywords,
            headlines: good.iter().map(|&at| self.headlines[at]).collect(),
            readings: good.iter().map(|&at| self.readings[at]).collect(),
            good: good.iter().map(|&at| self.good[at]).collect(),
        }
    }
}

/// A review under way.
pub struct Review<'a> {
    case: &'a Case<'a>,
    method: &'a dyn Method,
    protocol: Protocol,
    /// The places in the pool of those read, in order.
    read: Vec<usize>,
    is_read: Vec<bool>,
    decided: Vec<Decided>,
    fits: Vec<Fit>,
}

impl<'a> Review<'a> {
    /// The review before anyone is read.
    pub fn new(case: &'a Case<'a>, method: &'a dyn Method, protocol: Protocol) -> Self {
        let (is_read, fits) = (vec![false; case.good.len()], method.scores(&case.query(&[])));
        Self { case, method, protocol, read: Vec::new(), is_read, decided: Vec::new(), fits }
    }

    /// Reads the top candidate who is still unread, decides, and re-ranks. Gives whether they were good, or `None` once
    /// the review is over.
    pub fn read_next(&mut self) -> Option<bool> {
        let top = self.unread().reduce(|top, at| if self.fits[at] > self.fits[top] { at } else { top });
        let top = top.filter(|_| self.read.len() < READS)?;
        let good = self.case.good[top];
        self.read.push(top);
        self.is_read[top] = true;
        let Protocol { feedback, every } = self.protocol;
        if feedback == Feedback::Both || feedback == Feedback::Stars && good {
            self.decided.push(decision(top, good));
            if self.decided.len() % every == 0 {
                self.fits = self.method.scores(&self.case.query(&self.decided));
            }
        }
        Some(good)
    }

    /// The places in the pool of those not yet read.
    pub fn unread(&self) -> impl Iterator<Item = usize> {
        (0..self.is_read.len()).filter(|&at| !self.is_read[at])
    }

    /// The decisions so far.
    pub fn decided(&self) -> &[Decided] {
        &self.decided
    }

    /// Everyone's fit as it stands.
    pub fn fits(&self) -> &[Fit] {
        &self.fits
    }

    /// Whether each candidate is good: those read in the order read, then the rest as they are now ranked.
    pub fn outcome(&self) -> Vec<bool> {
        let mut rest: Vec<_> = self.unread().collect();
        rest.sort_by(|&a, &b| self.fits[b].get().total_cmp(&self.fits[a].get()));
        self.read.iter().chain(&rest).map(|&at| self.case.good[at]).collect()
    }
}

/// A star, or a rejection, of the candidate at a place in the pool.
pub fn decision(candidate: usize, wanted: bool) -> Decided {
    Decided { candidate: candidate as u32, verdict: Verdict { wanted: Some(wanted), unavailable: false } }
}
