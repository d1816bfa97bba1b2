//! A study of the other methods, as the plain data that a report draws.

use shortlist_compare::{Examined, Scorecard, Study};
use shortlist_rank::deep::Measure;
use shortlist_report::{Comparison, Epoch, Learners, MethodScores, Methods, Quality, Trial};

use crate::terminal::counted;

/// `missing` names the methods whose word vectors are not at hand.
pub(super) fn of(study: Study, missing: &[&str]) -> Comparison {
    let lesson = format!("{} Both trained on {}.", study.source, counted(study.taught, "labelled headline"));
    let learners = match (study.ranknet, study.lambdamart) {
        (Ok(ranknet), Ok(lambdamart)) => Ok(learners(lesson, ranknet, lambdamart)),
        (Err(why), _) | (_, Err(why)) => Err(format!("The learners were not trained: {why}.")),
    };
    Comparison { methods: methods(study.card, missing), learners }
}

fn methods(Scorecard { methods, penalties, golf }: Scorecard, missing: &[&str]) -> Methods {
    let mut order: Vec<u32> = (0..).take(penalties.len()).collect();
    order.sort_by_key(|&candidate| golf.places[candidate as usize]);
    let ran = methods.into_iter().map(|it| MethodScores {
        name: it.name.into(),
        scores: it.scores,
        places: it.places,
    });
    Methods {
        ran: ran.collect(),
        left_out: missing.iter().map(|&name| name.into()).collect(),
        golf: penalties,
        order,
    }
}

fn learners(lesson: String, ranknet: Examined, lambdamart: Examined) -> Learners {
    let trials =
        [trial("RankNet", &ranknet), trial("LambdaMART", &lambdamart)].into_iter().flatten().collect();
    let (ranknet, lambdamart) = (ranknet.learned, lambdamart.learned);
    let epochs = ranknet.epochs.iter().map(|epoch| {
        let both = |figure: fn(Measure) -> f32| {
            (figure(epoch.training).into(), epoch.held_out.map(|it| figure(it).into()))
        };
        Epoch { loss: both(|it| it.loss), accuracy: both(|it| it.accuracy) }
    });
    let places = ranknet.standings.places.into_iter().zip(lambdamart.standings.places);
    Learners {
        lesson,
        epochs: epochs.collect(),
        wins: ranknet.wins,
        places: places.map(Into::into).collect(),
        trials,
        importances: lambdamart.importance,
    }
}

fn trial(learner: &str, examined: &Examined) -> Option<Trial> {
    let held_out = examined.held_out.as_ref()?;
    let quality = |it: shortlist_compare::Quality| Quality { ndcg: it.ndcg_at_5, mrr: it.mrr };
    Some(Trial {
        learner: learner.into(),
        points: held_out
            .points
            .iter()
            .map(|&(example, score)| (example.relevance.into(), score.into()))
            .collect(),
        quality: quality(held_out.quality),
        random: quality(held_out.by_chance),
    })
}
