//! The deep RankNet, for a role with many decisions.
//!
//! Each hidden layer is a linear map, batch norm, dropout and LeakyReLU. The loss is binary cross-entropy on the
//! difference between the scores of a pair. Training runs on burn; the trained [`Network`] scores without it.

mod adam;
mod boost;
mod layer;
mod network;
mod pairs;
#[cfg(test)]
mod tests;
mod trainer;

use std::num::NonZeroUsize;

use burn::{backend::Flex, tensor::backend::Backend};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

pub use boost::{Blend, Boost, log_odds};
pub use network::Network;
pub use pairs::Measure;
use pairs::Split;
use trainer::Trainer;

use crate::Device;

/// One labelled headline. Examples with the same vector are one headline, whose grade is their mean.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// The network's input.
    pub vector: &'a [f32],
    /// Higher is better: 1 and 0 for a star and a rejection, or any scale.
    pub grade: f32,
}

/// How to train.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Adam's learning rate.
    pub rate: f32,
    /// The pairs in one step.
    pub batch: NonZeroUsize,
    /// The passes over the pairs.
    pub epochs: usize,
    /// The most pairs in one epoch. Where there are more, each epoch draws its own.
    pub pairs: NonZeroUsize,
    /// The share of each grade's headlines that is kept out of training, to measure on.
    pub held_out: f32,
    /// The widths of the hidden layers.
    pub hidden: [usize; 2],
    /// Decides the split, the first weights, the pairs and dropout.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rate: 0.01,
            batch: const { NonZeroUsize::new(64).unwrap() },
            epochs: 25,
            pairs: const { NonZeroUsize::new(4096).unwrap() },
            held_out: 0.2,
            hidden: [512, 256],
            seed: 0,
        }
    }
}

/// How the network stood after an epoch, with dropout off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    /// Which epoch, from 1.
    pub number: usize,
    /// On pairs of the headlines that it trains on.
    pub training: Measure,
    /// On pairs of the others, if they make any.
    pub held_out: Option<Measure>,
}

/// Why no network was trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Untrainable {
    /// There is no pair to learn from.
    #[error("the deep RankNet needs two different headlines of which one is preferred")]
    NoPairs,
    /// The examples are not alike.
    #[error("the examples need vectors of one length, and grades that are numbers")]
    Malformed,
    /// The weights are no longer numbers.
    #[error("training diverged; lower the learning rate")]
    Diverged,
}

/// Trains a network, and tells `log` of each epoch. On the CPU, the same arguments give the same network.
pub fn train(
    device: Device,
    examples: &[Example],
    settings: &Settings,
    log: &mut dyn FnMut(Epoch),
) -> Result<Network, Untrainable> {
    match device {
        Device::Cpu => train_on::<Flex>(examples, settings, log),
        #[cfg(feature = "cuda")]
        Device::Cuda => train_on::<burn::backend::Cuda>(examples, settings, log),
    }
}

fn train_on<B: Backend>(
    examples: &[Example],
    settings: &Settings,
    log: &mut dyn FnMut(Epoch),
) -> Result<Network, Untrainable> {
    // burn's own generator is global, so trainings at the same time would disturb each other.
    let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
    let Split { training, held_out } = Split::new(examples, settings.held_out, &mut random)?;
    let samples = [&training, &held_out].map(|side| side.sample(&mut random));
    let mut trainer = Trainer::<B>::random(&training.vectors, settings, &mut random);
    let mut network = trainer.network();
    for number in 1..=settings.epochs {
        for pairs in training.pairs(settings.pairs.get(), &mut random).chunks(settings.batch.get()) {
            let batch = trainer.draw(pairs, &mut random);
            trainer = trainer.step(&batch);
        }
        network = trainer.network();
        let [training, held_out] = samples.each_ref().map(|sample| sample.measure(&network));
        let training = training.filter(|measure| measure.loss.is_finite()).ok_or(Untrainable::Diverged)?;
        log(Epoch { number, training, held_out });
    }
    Ok(network)
}
