//! Every method and both learners on one role, as plain data to draw.

use shortlist_rank::Query;

use crate::{
    Classroom, Example, LabelSource, Learned, Learner, Quality, Scorecard, Settings, Table, Unteachable,
};

/// The share of its headlines that the deep RankNet sets aside, to measure each epoch on.
const WATCHED: f32 = 0.2;

/// How each method and learner ranks one pool.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    /// Each similarity method's scores and places, and the golf scores.
    pub card: Scorecard,
    /// What taught the learners.
    pub source: LabelSource,
    /// How many distinct headlines they were given.
    pub taught: usize,
    /// The deep RankNet, or why it could not be trained.
    pub ranknet: Result<Examined, Unteachable>,
    /// LambdaMART, or why it could not be trained.
    pub lambdamart: Result<Examined, Unteachable>,
}

/// A learner that was trained without a fifth of the labelled headlines, and tested on them.
#[derive(Clone, Debug, PartialEq)]
pub struct Examined {
    /// What it made of the whole pool.
    pub learned: Learned,
    /// `None` where the labels are too few to leave a better and a worse headline for the test.
    pub held_out: Option<HeldOut>,
}

/// How a learner did on headlines that it never saw.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldOut {
    /// Each of them, with its true relevance, and its predicted score from 0 to 1.
    pub points: Vec<(Example, f32)>,
    /// The quality of the learner's order.
    pub quality: Quality,
    /// That of a random order.
    pub by_chance: Quality,
}

impl Study {
    /// Runs every method, and trains both learners. They learn from a sample of a large pool, so this takes seconds.
    pub fn new(classroom: &Classroom, query: &Query) -> Self {
        let lesson = classroom.lesson(query);
        let [training, validation, test] = lesson.labels.split();
        let (taught, test) = ([training, validation].concat(), Table { examples: test, ..Table::default() });
        let examine = |learner: Learner| {
            let mut settings = learner.defaults(&taught);
            if let Settings::Network(settings) = &mut settings {
                settings.held_out = WATCHED;
            }
            let learned = lesson.learn_from(&taught, learner, &settings)?;
            Ok(Examined { held_out: HeldOut::of(&test, &learned.standings.scores), learned })
        };
        let (ranknet, lambdamart) =
            rayon::join(|| examine(Learner::DeepRankNet), || examine(Learner::LambdaMart));
        Self { card: lesson.card, source: lesson.labels.source, taught: taught.len(), ranknet, lambdamart }
    }
}

impl HeldOut {
    fn of(test: &Table, scores: &[f32]) -> Option<Self> {
        let predicted: Vec<f32> = test.examples.iter().map(|example| scores[example.candidate]).collect();
        Some(Self {
            quality: Quality::mean(test.quality(&predicted))?,
            by_chance: Quality::mean(test.quality_by_chance())?,
            points: test.examples.iter().copied().zip(predicted).collect(),
        })
    }
}
