//! The options that decide a ranking.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use shortlist_domain::{
    Filter,
    words::{fold, tidy},
};

use super::DecisionOptions;
use crate::{input, method};

/// The options that decide a ranking, whichever command shows it.
#[derive(clap::Args)]
pub struct Options {
    /// CSV, TSV or XLSX files of candidates, oldest first
    #[arg(required = true, value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    /// What you are looking for; of several, a candidate needs to match only one
    #[arg(long = "role", required = true, value_name = "TEXT", value_parser = phrase)]
    pub(super) keywords: Vec<String>,
    /// The share of the good candidates that the shortlist should hold
    #[arg(long, value_name = "SHARE", default_value = "0.95", value_parser = share)]
    pub(super) recall: f32,
    #[command(flatten)]
    pub(super) columns: input::Columns,
    /// Compare the shortlist and star rates of the groups in this column
    #[arg(long, value_name = "COLUMN")]
    pub(super) impact: Vec<String>,

    #[command(flatten)]
    pub(super) decisions: DecisionOptions,

    /// A word or phrase that the headline must hold; "a, b" takes either
    #[arg(long, value_name = "WORDS", help_heading = "Filter")]
    require: Vec<String>,
    /// A word or phrase that the headline must not hold
    #[arg(long, value_name = "WORDS", help_heading = "Filter")]
    exclude: Vec<String>,
    /// A country, region or city; any one is enough
    #[arg(long, value_name = "PLACE", help_heading = "Filter")]
    location: Vec<String>,
    /// The least count of connections
    #[arg(long, value_name = "N", help_heading = "Filter")]
    min_connections: Option<u32>,
    /// Set aside those with this value in a column, as in Company=Acme
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = column_value, help_heading = "Filter")]
    exclude_value: Vec<(String, String)>,

    #[command(flatten)]
    pub(super) method: method::Options,
    #[command(flatten)]
    pub(super) labels: method::LabelColumn,
}

impl Options {
    /// Every file that is read.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path).chain(self.decisions.files()).chain(self.method.inputs())
    }

    pub(super) fn filter(&self) -> Filter {
        let mut filter = Filter {
            require: self.require.clone(),
            exclude: self.exclude.clone(),
            location: self.location.clone(),
            min_connections: self.min_connections,
            ..Filter::default()
        };
        for (column, value) in self.exclude_value.iter().cloned() {
            filter.exclude_values.entry(column).or_default().push(value);
        }
        filter
    }
}

/// Parses a `--role`.
pub fn phrase(text: &str) -> anyhow::Result<String> {
    ensure!(fold(text) != " ", "a role needs at least one word");
    Ok(tidy(text))
}

/// Parses a `--recall`.
pub fn share(text: &str) -> anyhow::Result<f32> {
    let share = text.parse().ok().filter(|share| *share > 0.0 && *share <= 1.0);
    share.context("give a share above 0 and at most 1, such as 0.95")
}

fn column_value(text: &str) -> anyhow::Result<(String, String)> {
    let (column, value) = text.split_once('=').context("write it as COLUMN=VALUE, such as Company=Acme")?;
    Ok((column.to_owned(), value.to_owned()))
}
