//! One role's pool and labels, made ready for the learners.

use ndarray::Array2;
use shortlist_domain::Fit;
use shortlist_rank::{Method, Model, Query, deep::Epoch};

use crate::{
    Ensemble, Example, Grades, LabelSource, Learner, Scorecard, Settings, Splits, Standings, Table, Trained,
    Unteachable,
    features::{self, Likeness, Opinions},
    headlines::{Headlines, places, stretched},
    labels::{Labels, shuffled},
};

/// The headlines whose features are held at once.
const BLOCK: usize = 16_384;

/// A pool's methods and labels: all that a learner needs but the role.
pub struct Classroom {
    /// The similarity methods at hand.
    pub ensemble: Ensemble,
    /// The default ranker, whose fit before any decision is one of LambdaMART's features.
    pub model: Model,
    /// A column of labels, which takes the place of decisions.
    pub grades: Option<Grades>,
}

impl Classroom {
    /// Scores the pool by each method, and works out its labels.
    pub fn lesson<'a>(&'a self, query: &Query<'a>) -> Lesson<'a> {
        let (card, headlines) = (self.ensemble.play(query), &self.ensemble.headlines);
        let labels = Labels::new(self.grades.as_ref(), query.decided, &card, headlines);
        Lesson { query: *query, headlines, opinions: Opinions::new(&self.model, query, &card), card, labels }
    }
}

/// A learner as a method. Where there is nothing to learn from, it gives the golf scores.
pub struct Pupil(pub Classroom, pub Learner);

impl Method for Pupil {
    fn scores(&self, query: &Query) -> Vec<Fit> {
        let lesson = self.0.lesson(query);
        let standings = lesson.learn(self.1).map_or(lesson.card.golf, |learned| learned.standings);
        standings.scores.into_iter().map(Fit::from).collect()
    }
}

/// What a learner made of a pool.
#[derive(Clone, Debug, PartialEq)]
pub struct Learned {
    /// Its scores, stretched from 0 to 1, and its places.
    pub standings: Standings,
    /// For each candidate, how many others it prefers them to.
    pub wins: Vec<u32>,
    /// For the deep RankNet, its loss and accuracy after each epoch.
    pub epochs: Vec<Epoch>,
    /// For LambdaMART, each feature's share of the gain, greatest first.
    pub importance: Vec<(String, f64)>,
}

/// One role in a [`Classroom`].
pub struct Lesson<'a> {
    query: Query<'a>,
    headlines: &'a Headlines,
    opinions: Opinions,
    pub(crate) card: Scorecard,
    pub(crate) labels: Labels,
}

/// What one learner sees of a candidate.
enum Inputs<'a> {
    Vector,
    Evidence(Likeness<'a>),
}

impl<'a> Lesson<'a> {
    /// Where its labels come from.
    pub fn source(&self) -> &LabelSource {
        &self.labels.source
    }

    /// Trains `learner` on every label, with its default settings, and scores the pool.
    pub fn learn(&self, learner: Learner) -> Result<Learned, Unteachable> {
        let taught = shuffled(self.labels.examples.clone());
        self.learn_from(&taught, learner, &learner.defaults(&taught))
    }

    /// The labels, split by headline, with `learner`'s features. Those are made from the training labels alone.
    pub fn splits(&self, learner: Learner) -> Splits {
        let parts = self.labels.split();
        let inputs = self.inputs(learner, &parts[0]);
        let [training, validation, test] = parts.map(|part| self.table(&inputs, part));
        Splits { training, validation, test }
    }

    pub(crate) fn learn_from(
        &self,
        taught: &[Example],
        learner: Learner,
        settings: &Settings,
    ) -> Result<Learned, Unteachable> {
        let inputs = self.inputs(learner, taught);
        let table = self.table(&inputs, taught.to_vec());
        let trained = settings.train(&table)?;
        let blocks = self.headlines.firsts.chunks(BLOCK);
        let scores: Vec<f32> =
            blocks.flat_map(|block| trained.scores(self.features(&inputs, block).view())).collect();
        let scores = self.headlines.spread(&stretched(&scores));
        let rising: Vec<f32> = scores.iter().map(|score| -score).collect();
        Ok(Learned {
            wins: places(&rising).into_iter().map(|place_from_last| place_from_last - 1).collect(),
            standings: Standings::new(learner.name(), scores, self.headlines),
            importance: trained.importance(&table.names),
            epochs: if let Trained::Network(_, epochs) = trained { epochs } else { Vec::new() },
        })
    }

    fn inputs(&self, learner: Learner, taught: &[Example]) -> Inputs<'a> {
        match learner {
            Learner::DeepRankNet => Inputs::Vector,
            Learner::LambdaMart => Inputs::Evidence(Likeness::new(&self.query, taught)),
        }
    }

    fn features(&self, inputs: &Inputs, candidates: &[usize]) -> Array2<f32> {
        match inputs {
            Inputs::Vector => {
                features::vectors(candidates.iter().map(|&at| self.query.headlines.readings[at]))
            }
            Inputs::Evidence(likeness) => self.opinions.rows_with(likeness, candidates),
        }
    }

    fn table(&self, inputs: &Inputs, examples: Vec<Example>) -> Table {
        let features =
            self.features(inputs, &examples.iter().map(|example| example.candidate).collect::<Vec<_>>());
        let names = match inputs {
            Inputs::Vector => (0..features.ncols()).map(|dimension| format!("vector {dimension}")).collect(),
            Inputs::Evidence(_) => self.opinions.names().chain(Likeness::NAMES).map(String::from).collect(),
        };
        Table { names, examples, features }
    }
}
