//! The ensemble of the similarity methods, scored like golf: the fewest penalty points win.

use shortlist_domain::Fit;
use shortlist_rank::{Method, Query};

use crate::headlines::{Headlines, places};

/// The most penalty points that one method gives.
pub const PENALTY_CAP: u32 = 10;

/// How one method ranks a pool. Each list has one item for each candidate, in the pool's order.
#[derive(Clone, Debug, PartialEq)]
pub struct Standings {
    /// The method's name, as `--method` has it.
    pub name: &'static str,
    /// From 0 to 1; higher is better.
    pub scores: Vec<f32>,
    /// From 1, among the distinct headlines. Equal headlines and equal scores share a place.
    pub places: Vec<u32>,
}

impl Standings {
    pub(crate) fn new(name: &'static str, scores: Vec<f32>, headlines: &Headlines) -> Self {
        Self { name, places: headlines.spread(&places(&headlines.gather(&scores))), scores }
    }
}

/// One role's round of golf.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorecard {
    /// Each similarity method at hand.
    pub methods: Vec<Standings>,
    /// Each candidate's golf score: their mean penalty, from 0 to [`PENALTY_CAP`]. Lower is better.
    pub penalties: Vec<f32>,
    /// The ensemble's order: by mean penalty, then by mean place.
    pub golf: Standings,
}

/// A method under its name.
pub type Member = (&'static str, Box<dyn Method + Send>);

/// The similarity methods at hand for one pool. As a method, it is `golf`.
pub struct Ensemble {
    members: Vec<Member>,
    pub(crate) headlines: Headlines,
}

impl Ensemble {
    /// The ensemble of at least one member, each made for these headlines.
    pub fn new(headlines: &[&str], members: Vec<Member>) -> Self {
        Self { members, headlines: Headlines::new(headlines) }
    }

    /// Its members' names.
    pub fn names(&self) -> Vec<&'static str> {
        self.members.iter().map(|(name, _)| *name).collect()
    }

    /// How each member ranks the pool by the keywords alone, and how they do together.
    pub fn play(&self, query: &Query) -> Scorecard {
        let query = Query { decided: &[], ..*query };
        let standings = |(name, method): &Member| {
            Standings::new(name, method.scores(&query).into_iter().map(Fit::get).collect(), &self.headlines)
        };
        let methods: Vec<Standings> = self.members.iter().map(standings).collect();
        let count = methods.len() as f32;
        let worst = PENALTY_CAP as f32 * count;
        let (penalties, scores) = (0..self.headlines.each.len())
            .map(|candidate| {
                let places = methods.iter().map(|method| method.places[candidate]);
                let points = places.clone().map(|place| PENALTY_CAP.min(place - 1)).sum::<u32>() as f32;
                // This is worth at most one point, so it only orders those with equal points.
                let tie_break = count / places.sum::<u32>() as f32;
                (points / count, (worst - points + tie_break) / (worst + 1.0))
            })
            .unzip();
        Scorecard { methods, penalties, golf: Standings::new("golf", scores, &self.headlines) }
    }
}

impl Method for Ensemble {
    fn scores(&self, query: &Query) -> Vec<Fit> {
        self.play(query).golf.scores.into_iter().map(Fit::from).collect()
    }
}
