use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use super::{
    layer::numbers,
    trainer::{Batch, matrix},
    *,
};

/// With the feature `cuda`, it is the card that is compared with PyTorch. Its products may round to 10 bits.
#[cfg(feature = "cuda")]
type Tested = burn::backend::Cuda;
#[cfg(not(feature = "cuda"))]
type Tested = Flex;
const TOLERANCE: f32 = if cfg!(feature = "cuda") { 5e-3 } else { 1e-5 };

type Rows = Vec<Vec<f32>>;

/// What PyTorch did with a small network. `tests/bench/deep_fixture.py` writes it.
#[derive(Deserialize)]
struct Fixture {
    vectors: Rows,
    masks: [Rows; 2],
    weights: [Rows; 3],
    rate: f32,
    steps: Vec<Step>,
    scores: Vec<f32>,
}

/// `gradients` and `after` are each layer's weights, scale and shift, and then the output's weights.
#[derive(Deserialize)]
struct Step {
    vectors: Vec<u32>,
    masks: [Vec<u32>; 2],
    gradients: Rows,
    after: Rows,
}

impl Fixture {
    fn read() -> Self {
        serde_json::from_str(include_str!("pytorch.json")).unwrap()
    }

    /// The trainer after so many of the steps.
    fn trainer(&self, steps: usize) -> Trainer<Tested> {
        let put = |rows: &Rows| matrix(rows.concat(), rows[0].len());
        let (masks, weights) = (self.masks.each_ref().map(put), self.weights.each_ref().map(put));
        let start = Trainer::new(put(&self.vectors), masks, weights, self.rate);
        self.steps[..steps].iter().fold(start, |trainer, step| trainer.step(&step.batch()))
    }
}

impl Step {
    fn batch(&self) -> Batch {
        Batch { vectors: self.vectors.clone(), masks: self.masks.clone() }
    }
}

#[track_caller]
fn assert_close(ours: &[f32], theirs: &[f32]) {
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.iter().zip(theirs) {
        assert!((ours - theirs).abs() < TOLERANCE, "{ours} is not PyTorch's {theirs}");
    }
}

#[test]
fn gradients_agree_with_pytorch() {
    let fixture = Fixture::read();
    for (done, step) in fixture.steps.iter().enumerate() {
        let (hidden, output) = fixture.trainer(done).gradients(&step.batch());
        let parts = hidden.into_iter().flat_map(|layer| [layer.weights, layer.scale, layer.shift]);
        assert_close(&parts.chain([output]).flat_map(numbers).collect::<Vec<_>>(), &step.gradients.concat());
    }
}

#[test]
fn each_step_of_adam_agrees_with_pytorch() {
    let fixture = Fixture::read();
    for (done, step) in (1..).zip(&fixture.steps) {
        let Trainer { hidden, output, .. } = fixture.trainer(done);
        let parts = hidden.into_iter().flat_map(|layer| [layer.weights, layer.scale, layer.shift]);
        let after: Vec<_> = parts.chain([output]).flat_map(|part| numbers(part.value)).collect();
        assert_close(&after, &step.after.concat());
    }
}

#[test]
fn the_folded_network_scores_as_pytorch_does() {
    let fixture = Fixture::read();
    let network = fixture.trainer(fixture.steps.len()).network();
    assert_close(&network.scores(&fixture.vectors, Vec::clone), &fixture.scores);
}

fn vectors(count: usize, width: usize) -> Rows {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    (0..count).map(|_| (0..width).map(|_| random.random_range(-1.0..1.0)).collect()).collect()
}

/// Graded by a rule that no linear score can follow.
fn examples(vectors: &Rows) -> Vec<Example<'_>> {
    vectors.iter().map(|vector| Example { vector, grade: f32::from(vector[0] * vector[1] > 0.0) }).collect()
}

fn small() -> Settings {
    Settings { hidden: [64, 32], epochs: 8, ..Settings::default() }
}

fn trained(examples: &[Example], settings: Settings) -> Result<Network, Untrainable> {
    train(Device::Cpu, examples, &settings, &mut |_| ())
}

#[test]
fn it_learns_what_holds_for_headlines_that_it_never_saw() {
    let mut epochs = Vec::new();
    train(Device::Cpu, &examples(&vectors(400, 6)), &small(), &mut |epoch| epochs.push(epoch)).unwrap();
    let (first, last) = (epochs[0], epochs[7]);
    assert_eq!((epochs.len(), last.number), (8, 8));
    assert!(last.training.loss < first.training.loss, "{epochs:?}");
    assert!(last.held_out.unwrap().accuracy > 0.95, "{epochs:?}");
}

#[test]
fn trainings_at_the_same_time_give_the_same_network_and_another_seed_does_not() {
    let vectors = vectors(40, 6);
    let examples = &examples(&vectors);
    let [a, b, other] = std::thread::scope(|scope| {
        let start = |seed| scope.spawn(move || trained(examples, Settings { seed, ..small() }).unwrap());
        [0, 0, 1].map(start).map(|thread| thread.join().unwrap())
    });
    assert_eq!(a, b);
    assert_ne!(a, other);
}

#[test]
fn a_score_does_not_depend_on_its_company() {
    let vectors = vectors(300, 384);
    let settings = Settings { epochs: 1, ..Settings::default() };
    let network = trained(&examples(&vectors)[..20], settings).unwrap();
    let together = network.scores(&vectors, Vec::clone);
    for size in [1, 7, 33] {
        let apart: Vec<_> = vectors.chunks(size).flat_map(|some| network.scores(some, Vec::clone)).collect();
        assert_eq!(apart, together);
    }
}

#[test]
fn no_headline_is_on_both_sides_however_often_it_comes() {
    let vectors = vectors(50, 4);
    let thrice = examples(&vectors).repeat(3);
    let split = Split::new(&thrice, 0.2, &mut ChaCha8Rng::seed_from_u64(0)).unwrap();
    assert_eq!((split.training.vectors.len(), split.held_out.vectors.len()), (41, 9));
    assert!(split.held_out.vectors.iter().all(|vector| !split.training.vectors.contains(vector)));
}

#[test]
fn each_headline_is_paired_once_with_each_of_a_lower_grade() {
    let grades = [[2.0], [0.0], [1.0], [0.1], [1.1]];
    let examples: Vec<_> =
        grades.iter().map(|vector| Example { vector, grade: f32::floor(vector[0]) }).collect();
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let side = Split::new(&examples, 0.0, random).unwrap().training;
    let value = |place: u32| side.vectors[place as usize][0];
    let mut pairs: Vec<_> =
        side.pairs(99, random).iter().map(|pair| (value(pair.better), value(pair.worse))).collect();
    pairs.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let expected =
        [(1.0, 0.0), (1.0, 0.1), (1.1, 0.0), (1.1, 0.1), (2.0, 0.0), (2.0, 0.1), (2.0, 1.0), (2.0, 1.1)];
    assert_eq!(pairs, expected);
}

#[test]
fn what_cannot_be_trained_on_is_refused_by_its_cause() {
    let example = |vector, grade| Example { vector, grade };
    let (a, b): (&[f32], &[f32]) = (&[1.0, 0.0], &[0.0, 1.0]);
    let check = |examples: &[Example]| trained(examples, small()).err();
    assert_eq!(check(&[]), Some(Untrainable::NoPairs));
    assert_eq!(check(&[example(a, 1.0), example(b, 1.0)]), Some(Untrainable::NoPairs));
    assert_eq!(check(&[example(a, 1.0), example(a, 0.0)]), Some(Untrainable::NoPairs));
    assert_eq!(check(&[example(a, 1.0), example(&[1.0], 0.0)]), Some(Untrainable::Malformed));
    assert_eq!(check(&[example(a, 1.0), example(b, f32::NAN)]), Some(Untrainable::Malformed));
    assert_eq!(check(&[example(a, 1.0), example(b, 0.0)]), None);
    let wild = trained(&[example(a, 1.0), example(b, 0.0)], Settings { rate: 1e30, ..small() });
    assert_eq!(wild.err(), Some(Untrainable::Diverged));
}
