//! Trains the deep RankNet for `tests/bench/deep.py`, and prints each epoch and the final scores as JSON lines.
//!
//! It reads a [`Request`] from standard input.

use std::{error::Error, io, num::NonZeroUsize};

use serde::Deserialize;
use serde_json::json;
use shortlist_rank::{
    Device,
    deep::{self, Example, Settings},
};

// As in the programs that train.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Deserialize)]
struct Request {
    gpu: bool,
    batch: NonZeroUsize,
    pairs: NonZeroUsize,
    epochs: usize,
    rate: f32,
    vectors: Vec<Vec<f32>>,
    grades: Vec<f32>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Request { gpu, batch, pairs, epochs, rate, vectors, grades } =
        serde_json::from_reader(io::stdin().lock())?;
    let device = if gpu { Device::default() } else { Device::Cpu };
    if gpu && device == Device::Cpu {
        return Err("this build has no GPU code; build it with --features cuda".into());
    }
    let examples: Vec<_> =
        vectors.iter().zip(grades).map(|(vector, grade)| Example { vector, grade }).collect();
    let settings = Settings { batch, pairs, epochs, rate, ..Settings::default() };
    let network = deep::train(device, &examples, &settings, &mut |epoch| println!("{}", json!(epoch)))?;
    println!("{}", json!({ "scores": network.scores(&vectors, Vec::clone) }));
    Ok(())
}
