//! `shortlist train --method`: a learner's splits, its search for settings, and its test.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use shortlist_compare::{FOLDS, Learner, Legend, Splits};
use shortlist_rank::{Query, Texts};

use super::outcome::Outcome;
use crate::{
    Global,
    benchmark::Benchmark,
    input,
    method::{self, LabelColumn, Methods},
    model, output,
    rank::{self, DecisionOptions, Decisions, Readings},
};

/// The options for training deep-ranknet or lambdamart.
#[derive(clap::Args)]
#[group(id = "learner_options")]
pub struct Options {
    #[command(flatten)]
    method: method::Options,
    /// Try N settings by a TPE search, and choose among them on the validation split
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000), help_heading = "Method")]
    tune: Option<u16>,
    /// Write the training, validation and test splits and their pairs to this folder, as Parquet
    #[arg(long, value_name = "FOLDER", help_heading = "Method")]
    splits: Option<PathBuf>,
    /// The role that the files of candidates are ranked for
    #[arg(long = "role", value_name = "TEXT", value_parser = rank::phrase, help_heading = "Method")]
    keywords: Vec<String>,
    #[command(flatten)]
    labels: LabelColumn,
    /// How to print a learner's results [default: table]
    #[arg(long, value_enum, help_heading = "Method")]
    format: Option<Format>,
    #[command(flatten)]
    columns: input::Columns,
    #[command(flatten)]
    decisions: DecisionOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

impl Options {
    /// The learner that is asked for, or `None` for the default ranker's shared weights.
    pub fn learner(&self) -> anyhow::Result<Option<Learner>> {
        let name = self.method.method;
        let is_plain = name == method::Name::Default
            && self.tune.is_none()
            && self.splits.is_none()
            && self.format.is_none()
            && !self.is_about_files();
        ensure!(
            is_plain || name.learner().is_some(),
            "these options are for a learner; choose --method lambdamart or --method deep-ranknet"
        );
        Ok(name.learner())
    }

    fn is_about_files(&self) -> bool {
        !self.keywords.is_empty() || self.labels.is_named() || !self.decisions.is_empty()
    }

    /// The other files that are read.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.method.inputs().chain(self.decisions.files())
    }

    /// Trains and tests `learner` on files of candidates, or on the roles of a benchmark folder.
    pub fn run(
        &self,
        global: &Global,
        learner: Learner,
        paths: &[PathBuf],
        out: Option<&Path>,
    ) -> anyhow::Result<()> {
        let methods = self.method.locate()?;
        let outcome = match paths {
            [folder] if folder.is_dir() => self.on_benchmark(global, &methods, learner, folder)?,
            files => self.on_files(global, &methods, learner, files)?,
        };
        output::write(out, |to| match self.format {
            Some(Format::Json) => writeln!(to, "{}", serde_json::to_string_pretty(&outcome)?),
            _ => outcome.write(to),
        })
    }

    fn on_files(
        &self,
        global: &Global,
        methods: &Methods,
        learner: Learner,
        files: &[PathBuf],
    ) -> anyhow::Result<Outcome> {
        ensure!(
            !files.iter().any(|file| file.is_dir()),
            "give a learner one benchmark folder, or files of candidates"
        );
        ensure!(!self.keywords.is_empty(), "say with --role what the candidates are ranked for");
        let (pool, other_ids) = rank::read_files(files, &self.columns)?.finish_with_other_ids();
        let decided = Decisions::gather(&self.decisions, &pool, &other_ids)?.decided();
        let grades = self.labels.read(&pool)?;
        let reader = model::reader(global)?;
        let phrases: Vec<&str> = self.keywords.iter().map(String::as_str).collect();
        let rows = pool.candidates.iter().map(|candidate| &candidate.row);
        let (ids, headlines): (Vec<&str>, Vec<&str>) =
            rows.map(|row| (&row.id[..], &row.headline[..])).unzip();
        let classroom = methods.classroom(&reader, &headlines, &phrases, grades)?;
        let (keywords, readings) = (reader.read_keywords(&phrases)?, Readings::of(&pool, &reader)?);
        let query = Query {
            keywords: Texts { texts: &phrases, readings: &Vec::from_iter(&keywords) },
            headlines: Texts { texts: &headlines, readings: &readings.each() },
            decided: &decided,
        };
        let lesson = classroom.lesson(&query);
        let splits = [lesson.splits(learner)];
        if let Some(folder) = &self.splits {
            write_splits(
                folder,
                &splits[0],
                Legend { roles: &[phrases.join(", or ")], ids: &ids, headlines: &headlines },
            )?;
        }
        Outcome::of(learner, Some(lesson.source().clone()), &splits, self.tune)
    }

    fn on_benchmark(
        &self,
        global: &Global,
        methods: &Methods,
        learner: Learner,
        folder: &Path,
    ) -> anyhow::Result<Outcome> {
        ensure!(!self.is_about_files(), "a benchmark folder brings its own roles and labels");
        ensure!(
            learner == Learner::LambdaMart,
            "the deep RankNet sees no keywords, so it learns one role at a time; give it files of candidates and --role"
        );
        let benchmarks = [Benchmark::open(folder)?];
        let (reader, headlines) = (model::reader(global)?, benchmarks[0].headlines());
        let classroom = methods.classroom(&reader, &headlines, &benchmarks[0].phrases(), None)?;
        Benchmark::with_cases(&benchmarks, &reader, |cases| {
            ensure!(
                cases.len() >= FOLDS,
                "{} needs at least {FOLDS} roles, one for each fold",
                input::name(folder)
            );
            let folds = shortlist_compare::folds(&classroom, cases);
            if let Some(folder) = &self.splits {
                let roles: Vec<String> = cases.iter().map(|case| case.keywords.texts.join(", or ")).collect();
                let legend = Legend { roles: &roles, ids: &benchmarks[0].ids(), headlines: &headlines };
                for (number, splits) in (1..).zip(&folds) {
                    write_splits(&folder.join(format!("fold-{number}")), splits, legend)?;
                }
            }
            Outcome::of(learner, None, &folds, self.tune)
        })
    }
}

fn write_splits(folder: &Path, splits: &Splits, legend: Legend) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", input::name(folder)))?;
    for (name, table) in
        [("training", &splits.training), ("validation", &splits.validation), ("test", &splits.test)]
    {
        for (suffix, bytes) in [("", table.to_parquet(legend)?), ("-pairs", table.pairs_to_parquet(legend)?)]
        {
            output::write(Some(&folder.join(format!("{name}{suffix}.parquet"))), |to| to.write_all(&bytes))?;
        }
    }
    Ok(())
}
