//! How a learner did on its splits, beside a random order.

use std::io::{self, Write};

use serde::Serialize;
use shortlist_compare::{LabelSource, Learner, Quality, Settings, Splits, Table, Trial};

use crate::{
    output, progress, rank,
    terminal::{self, count, counted},
};

/// What `shortlist train --method` reports.
#[derive(Serialize)]
pub struct Outcome {
    method: &'static str,
    /// `None` for a benchmark, whose labels are its own.
    labels: Option<LabelSource>,
    /// The rows of the first fold's training, validation and test splits.
    rows: [usize; 3],
    trials: Option<u16>,
    random: Scores,
    defaults: Scores,
    tuned: Option<Scores>,
    /// For each fold, the best.
    settings: Vec<Settings>,
    /// Of the first fold's best trees.
    importance: Vec<(String, f64)>,
}

/// Means over the roles of every fold. A split in which no headline is better than another has none.
#[derive(Serialize)]
struct Scores {
    validation: Option<Quality>,
    test: Option<Quality>,
}

impl Scores {
    fn of(folds: &[Splits], quality: impl Fn(usize, &Table) -> Vec<Quality>) -> Self {
        let mean = |split: fn(&Splits) -> &Table| {
            Quality::mean(folds.iter().enumerate().flat_map(|(fold, splits)| quality(fold, split(splits))))
        };
        Self { validation: mean(|splits| &splits.validation), test: mean(|splits| &splits.test) }
    }

    fn cells(&self, name: &str) -> Vec<String> {
        let figures = [self.validation, self.test].into_iter().flat_map(|quality| match quality {
            Some(Quality { ndcg_at_5, mrr }) => [ndcg_at_5, mrr].map(|figure| format!("{figure:.3}")),
            None => ["-", "-"].map(String::from),
        });
        [name.to_owned()].into_iter().chain(figures).collect()
    }
}

impl Outcome {
    /// Trains on each fold with the default settings, and with so many others.
    pub fn of(
        learner: Learner,
        labels: Option<LabelSource>,
        folds: &[Splits],
        trials: Option<u16>,
    ) -> anyhow::Result<Self> {
        output::tell(&format!("Training {}.", learner.name()));
        let bar = progress::bar("Trainings", folds.len() * (1 + usize::from(trials.unwrap_or(0))));
        let by_default = |Splits { training, validation, .. }: &Splits| {
            Trial::run(learner.defaults(&training.examples), training, validation).inspect(|_| bar.inc(1))
        };
        let mut best = folds.iter().map(by_default).collect::<Result<Vec<_>, _>>()?;
        let scores = |trials: &[Trial]| Scores::of(folds, |fold, table| trials[fold].quality(table));
        let defaults = scores(&best);
        if let Some(trials) = trials {
            let tune = |(splits, defaults): (&Splits, _)| {
                splits.tune(learner, defaults, trials.into(), &|| bar.inc(1))
            };
            best = folds.iter().zip(best).map(tune).collect::<Result<_, _>>()?;
        }
        let Splits { training, validation, test } = &folds[0];
        Ok(Self {
            method: learner.name(),
            labels,
            rows: [training, validation, test].map(|table| table.examples.len()),
            trials,
            random: Scores::of(folds, |_, table| table.quality_by_chance()),
            defaults,
            tuned: trials.map(|_| scores(&best)),
            settings: best.iter().map(|trial| trial.settings).collect(),
            importance: best[0].trained.importance(&training.names),
        })
    }

    /// Writes it for people to read.
    pub fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        let [training, validation, test] = self.rows.map(count);
        match &self.labels {
            Some(labels) => writeln!(
                to,
                "{labels}\nDistinct headlines: {training} for training, {validation} for validation, {test} for the test.\n"
            )?,
            None => writeln!(to, "Cross-validated by role, in {}.\n", counted(self.settings.len(), "fold"))?,
        }
        let mut rows = vec![self.random.cells("Random order"), self.defaults.cells(self.method)];
        let tuned = format!("after {}", counted(self.trials.unwrap_or(0).into(), "trial"));
        rows.extend(self.tuned.iter().map(|scores| scores.cells(&format!("{}, {tuned}", self.method))));
        let names = ["Order", ">Validation NDCG@5", ">MRR", ">Test NDCG@5", ">MRR"];
        writeln!(to, "{}\n", terminal::table(&names, &rows, None).join("\n"))?;
        if self.random.validation.and(self.random.test).is_none() {
            writeln!(
                to,
                "A dash: the labels are too few to leave that split a better and a worse headline."
            )?;
        }
        for same in self.settings.chunk_by(Settings::eq) {
            writeln!(to, "Settings: {}.", same[0])?;
        }
        if !self.importance.is_empty() {
            writeln!(to, "{}", rank::importance(&self.importance))?;
        }
        Ok(())
    }
}
