//! One batch of texts through the model's layers.

use bytemuck::{Pod, Zeroable};

use super::{
    HIDDEN, INTERMEDIATE,
    attention::{Projections, attend},
    multiply::{Accumulate, Finish, Gelu, Linear, Store, multiply},
    normalise::Norm,
    quantise::ByteRows,
    weights::Model,
};
use crate::kernel::{Simd, Task};

/// Is shown the input rows of each linear layer in turn, and their width.
pub(super) type Observer<'a> = &'a mut dyn FnMut(&[f32], usize);

/// Gives a row for each token of a batch.
pub(super) struct Forward<'a, 'o> {
    pub model: &'a Model,
    pub batch: &'a [Vec<u32>],
    pub scratch: &'a mut Scratch,
    pub observer: Option<Observer<'o>>,
}

/// Memory that is kept from one batch to the next.
#[derive(Default)]
pub(super) struct Scratch {
    lines: Vec<CacheLine>,
    bytes: ByteRows,
}

/// A vector that straddles two cache lines takes twice as long to load.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; 16]);

impl<'a> Task for Forward<'a, '_> {
    type Output = &'a [f32];

    fn run<S: Simd>(self, simd: S) -> &'a [f32] {
        let Self { model, batch, scratch: Scratch { lines, bytes }, observer } = self;
        let tokens: usize = batch.iter().map(Vec::len).sum();
        let needed = tokens * (HIDDEN + INTERMEDIATE) / 16;
        lines.resize(lines.len().max(needed), CacheLine::zeroed());
        let (states, wide) = bytemuck::cast_slice_mut(&mut lines[..needed]).split_at_mut(tokens * HIDDEN);
        let mut steps = Steps { simd, bytes, observer };

        steps.embed(model, batch, states);
        steps.normalise(&model.embedding_norm, states);
        for layer in &model.layers {
            // The feed-forward layer's room is free until then, and is just enough for attention.
            let (projections, answers) = wide.split_at_mut(tokens * 3 * HIDDEN);
            steps.linear::<Store>(layer.project.get(), states, projections);
            steps.attend(batch, bytemuck::cast_slice(projections), answers.as_chunks_mut().0);
            steps.linear::<Accumulate>(layer.merge.get(), answers, states);
            steps.normalise(&layer.attention_norm, states);

            steps.linear::<Gelu>(layer.expand.get(), states, wide);
            steps.linear::<Accumulate>(layer.contract.get(), wide, states);
            steps.normalise(&layer.output_norm, states);
        }
        states
    }
}

/// The model's steps, each compiled as a function of its own for one kernel.
pub(super) struct Steps<'a, 'o, S> {
    pub simd: S,
    pub bytes: &'a mut ByteRows,
    pub observer: Option<Observer<'o>>,
}

impl<S: Simd> Steps<'_, '_, S> {
    fn embed(&self, model: &Model, batch: &[Vec<u32>], states: &mut [f32]) {
        let tokens = batch.iter().flat_map(|text| text.iter().zip(&model.positions));
        for ((&token, position), state) in tokens.zip(states.as_chunks_mut::<HIDDEN>().0) {
            let word = &model.words[token as usize];
            self.simd.enter(
                #[inline(always)]
                || {
                    for ((state, &value), position) in state.iter_mut().zip(&word.values).zip(position) {
                        *state = f32::from(value) * word.scale + position;
                    }
                },
            );
        }
    }

    pub fn linear<F: Finish>(&mut self, linear: Linear, inputs: &[f32], outputs: &mut [f32]) {
        if let Some(observer) = &mut self.observer {
            observer(inputs, linear.gain.len());
        }
        let (simd, bytes) = (self.simd, &mut *self.bytes);
        simd.enter(
            #[inline(always)]
            || bytes.fill(simd, inputs, linear),
        );
        simd.enter(
            #[inline(always)]
            || multiply::<S, F>(simd, bytes, linear, outputs),
        );
    }

    fn attend(&self, batch: &[Vec<u32>], projections: &[Projections], answers: &mut [[f32; HIDDEN]]) {
        let simd = self.simd;
        let mut start = 0;
        for text in batch {
            let own = start..start + text.len();
            start = own.end;
            let (projections, answers) = (&projections[own.clone()], &mut answers[own]);
            simd.enter(
                #[inline(always)]
                || attend(simd, projections, answers),
            );
        }
    }

    fn normalise(&self, norm: &Norm, states: &mut [f32]) {
        let simd = self.simd;
        simd.enter(
            #[inline(always)]
            || norm.apply(simd, states),
        );
    }
}
