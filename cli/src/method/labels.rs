//! The options that name a column of labels.

use shortlist_compare::Grades;
use shortlist_domain::Pool;

/// A column that teaches deep-ranknet and lambdamart.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct LabelColumn {
    /// Teach deep-ranknet or lambdamart from this column, in which a higher number is better
    #[arg(long, value_name = "COLUMN", help_heading = "Method")]
    grades: Option<String>,
    /// Teach them from this column, in which 1 is best
    #[arg(long, value_name = "COLUMN", help_heading = "Method")]
    ranks: Option<String>,
}

impl LabelColumn {
    /// Whether a column is named.
    pub fn is_named(&self) -> bool {
        self.grades.is_some() || self.ranks.is_some()
    }

    /// The labels in the column, if one is named.
    pub fn read(&self, pool: &Pool) -> anyhow::Result<Option<Grades>> {
        let grades = self.grades.as_ref().map(|column| Grades::of_relevance(pool, column));
        Ok(grades.or_else(|| self.ranks.as_ref().map(|column| Grades::of_ranks(pool, column))).transpose()?)
    }
}
