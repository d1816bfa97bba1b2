//! The methods on made-up pools.

mod learners;
mod similarity;

use std::sync::Arc;

use shortlist_domain::{Decided, Fit, Reading};
use shortlist_rank::{Method, Query, Texts};

use crate::*;

/// A method that gives these scores, whatever it is asked.
struct Fixed(Vec<f32>);

impl Method for Fixed {
    fn scores(&self, _: &Query) -> Vec<Fit> {
        self.0.iter().map(|&score| score.into()).collect()
    }
}

/// Runs `ask` on a query in which each text's reading is `vector` of it.
fn asking<T>(
    headlines: &[&str],
    keywords: &[&str],
    decided: &[Decided],
    vector: impl Fn(&str) -> Vec<f32>,
    ask: impl FnOnce(&Query) -> T,
) -> T {
    let readings = [headlines, keywords]
        .map(|texts| Vec::from_iter(texts.iter().map(|text| Reading::plain(&vector(text)))));
    let readings = readings.each_ref().map(Vec::from_iter);
    ask(&Query {
        headlines: Texts { texts: headlines, readings: &readings[0] },
        keywords: Texts { texts: keywords, readings: &readings[1] },
        decided,
    })
}
