//! Trains a role's deep RankNet, and judges it.

use shortlist_domain::{Fit, Reading};
use shortlist_rank::{
    Device, Learner, Model,
    deep::{self, Boost, Epoch, Example, Settings},
};

use crate::{
    Review, Trial,
    blend::{self, Point},
    gate::{self, Case},
};

/// The blend is fitted on unseen decisions too. So each of these parts of them is judged with a blend from the others.
const FOLDS: u32 = 5;

/// Trains a role's own model, to beat the shared `model` with the role's `current` one, if it has one.
///
/// Each of `probes` holds the readings of headlines that differ in personal words alone.
pub fn boost(
    device: Device,
    settings: &Settings,
    (model, current): (&Model, Option<&Boost>),
    review: &Review,
    probes: &[Vec<Reading>],
    log: &mut dyn FnMut(Epoch),
) -> Trial<Boost> {
    let unseen: Vec<_> = review.unseen().into_iter().map(|(_, lesson)| lesson).collect();
    if let Err(too_few) = gate::suffices([unseen.iter().map(|lesson| lesson.wanted).collect()].into_iter()) {
        return Trial::refused(too_few);
    }
    let graded: Vec<_> =
        review.seen().map(|it| (review.reading(it).vector(), f32::from(it.wanted))).collect();
    let examples: Vec<_> = graded.iter().map(|(vector, grade)| Example { vector, grade: *grade }).collect();
    let network = match deep::train(device, &examples, settings, log) {
        Ok(network) => network,
        Err(untrainable) => return Trial::refused(untrainable),
    };

    let seen: Vec<_> = review.seen().map(|lesson| lesson.decided).collect();
    let (learner, fits) = Learner::learn(model, review.keywords, review.pool, &seen);
    let readings: Vec<_> = unseen.iter().map(|lesson| review.reading(lesson)).collect();
    let points: Vec<_> = (unseen.iter().zip(network.scores(&readings, |reading| reading.vector())))
        .map(|(it, score)| Point { fit: fits[it.decided.candidate as usize], score, wanted: it.wanted })
        .collect();

    let fold_of = |at: usize| unseen[at].headline / 10 % FOLDS;
    let without =
        |fold| (0..points.len()).filter(|&at| fold_of(at) != fold).map(|at| points[at]).collect::<Vec<_>>();
    let blends: Vec<_> = (0..FOLDS).map(|fold| blend::fit(&without(fold))).collect();
    let current = current.map(|boost| (boost.blend, boost.scores(&readings)));
    let case = |(at, &Point { fit, score, wanted }): (usize, &Point)| Case {
        wanted,
        current: current.as_ref().map_or(fit, |(blend, scores)| blend.apply(fit, scores[at])),
        new: blends[fold_of(at) as usize].apply(fit, score),
    };
    let cases = points.iter().enumerate().map(case).collect();

    let boost = Boost { network, blend: blend::fit(&points) };
    let fit = |reading: &Reading| boost.blend.apply(learner.fit(reading), boost.scores(&[reading])[0]);
    let probes: Vec<Vec<Fit>> = probes.iter().map(|variants| variants.iter().map(fit).collect()).collect();
    gate::judge(boost, &[cases], &probes)
}
