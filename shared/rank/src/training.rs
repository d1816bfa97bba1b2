//! Training the weights that all roles share, from labelled roles or from the logs of real ones.

mod descent;
mod lessons;
mod simulation;

use burn::{
    backend::{Autodiff, Flex},
    tensor::backend::AutodiffBackend,
};
use smartcore::{
    linalg::basic::{arrays::Array2, matrix::DenseMatrix},
    model_selection::{BaseKFold, KFold},
};

pub use descent::Schedule;
pub use lessons::Lessons;

use crate::{Model, evidence::likenesses, likeness::Keywords, prior::Prior, review::Case};

/// The backend for training where there is no GPU.
pub type Cpu = Autodiff<Flex>;

/// Why nothing can be learned.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TrainingError {
    /// There is nothing to tell apart.
    #[error("training needs both good candidates and others, and these roles lack one or the other")]
    OneKind,
    /// The labels do not follow the keywords.
    #[error(
        "in these roles a closer match to the keywords is no more often good; train on more roles, or check the labels"
    )]
    Unrelated,
    /// Cross-validation that cannot be done.
    #[error(
        "{roles} roles cannot be split into {folds} folds: ask for at least 2, and no more than there are roles"
    )]
    Folds {
        /// How many roles there are.
        roles: usize,
        /// How many folds were asked for.
        folds: usize,
    },
}

impl Model {
    /// Weights trained from nothing on labelled roles: the prior, and then the RankNet on simulated reviews.
    pub fn train<B: AutodiffBackend>(cases: &[&Case], device: &B::Device) -> Result<Self, TrainingError> {
        let untaught = Self { prior: prior(cases)?, network: descent::untaught() };
        untaught.taught::<B>(&Lessons::simulated(&untaught, cases), &Schedule::default(), device)
    }

    /// These weights with the RankNet trained further on `lessons`, which must have been made with them.
    pub fn taught<B: AutodiffBackend>(
        &self,
        lessons: &Lessons,
        schedule: &Schedule,
        device: &B::Device,
    ) -> Result<Self, TrainingError> {
        if lessons.pairs.is_empty() {
            return Err(TrainingError::OneKind);
        }
        Ok(Self {
            prior: self.prior.clone(),
            network: descent::descend::<B>(&self.network, lessons, schedule, device),
        })
    }
}

/// Calibrated on each role's own pool, and on richer ones drawn from it.
fn prior(cases: &[&Case]) -> Result<Prior, TrainingError> {
    let richer: Vec<_> = (0..)
        .zip(cases)
        .flat_map(|(seed, case): (u64, _)| {
            [0.1, 0.25, 0.5, 0.7].map(|share| case.with_share_good(share, !seed))
        })
        .collect();
    let pools: Vec<_> = (cases.iter().copied().chain(&richer))
        .map(|case| {
            let keywords = Keywords::new(case.keywords.readings.iter().copied());
            (likenesses(&keywords, &case.readings), &case.good[..])
        })
        .collect();
    Prior::fit(&pools)
}

/// The numbers of the roles to train on, and of those held out.
pub type Fold = (Vec<usize>, Vec<usize>);

/// Splits roles for cross-validation.
pub fn folds(roles: usize, folds: usize) -> Result<Vec<Fold>, TrainingError> {
    if !(2..=roles).contains(&folds) {
        return Err(TrainingError::Folds { roles, folds });
    }
    let splitter = KFold::default().with_n_splits(folds).with_seed(Some(0));
    Ok(splitter.split(&DenseMatrix::<f32>::zeros(roles, 1)).collect())
}
