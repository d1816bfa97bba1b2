//! Splits and their pairs as Parquet.

use std::sync::Arc;

use parquet::{
    basic::{LogicalType, Repetition, Type as Physical},
    data_type::{ByteArray, ByteArrayType, FloatType, Int64Type},
    errors::ParquetError,
    file::writer::SerializedFileWriter,
    schema::types::Type,
};
use rand::{SeedableRng, seq::index::sample};
use rand_chacha::ChaCha8Rng;

use crate::{Example, Table, headlines::best_first};

/// The most pairs that are written of one table. Each role has an equal share.
pub const MOST_PAIRS: usize = 200_000;

/// What the numbers in a table's examples stand for.
#[derive(Clone, Copy)]
pub struct Legend<'a> {
    /// For each role, its keywords.
    pub roles: &'a [String],
    /// For each candidate, their id.
    pub ids: &'a [&'a str],
    /// For each candidate, their headline.
    pub headlines: &'a [&'a str],
}

enum Values {
    Text(Vec<ByteArray>),
    Real(Vec<f32>),
    Whole(Vec<i64>),
}

impl Table {
    /// A Parquet file with a row for each example: its role, id, headline, relevance and features.
    pub fn to_parquet(&self, legend: Legend) -> Result<Vec<u8>, ParquetError> {
        let mut columns = vec![("role".into(), texts(&self.examples, |example| &legend.roles[example.role]))];
        columns.extend(describe("", &self.examples, legend));
        let features = self.features.columns().into_iter().map(|column| Values::Real(column.to_vec()));
        columns.extend(self.names.iter().map(|name| name.replace(' ', "_")).zip(features));
        write(columns)
    }

    /// A Parquet file with a row for each pair of one role's examples of which one is better, or a sample of them.
    pub fn pairs_to_parquet(&self, legend: Legend) -> Result<Vec<u8>, ParquetError> {
        let (better, worse): (Vec<usize>, Vec<usize>) = self.pairs().into_iter().unzip();
        let examples = |rows: &[usize]| rows.iter().map(|&row| self.examples[row]).collect::<Vec<_>>();
        let mut columns =
            vec![("role".into(), texts(&examples(&better), |example| &legend.roles[example.role]))];
        for (side, rows) in [("better_", better), ("worse_", worse)] {
            columns.push((format!("{side}row"), Values::Whole(rows.iter().map(|&row| row as i64).collect())));
            columns.extend(describe(side, &examples(&rows), legend));
        }
        write(columns)
    }

    /// Pairs of rows, the better first. They are numbered, so that millions never need listing.
    fn pairs(&self) -> Vec<(usize, usize)> {
        let (relevances, mut random) = (self.relevances(), ChaCha8Rng::seed_from_u64(0));
        let (most, mut pairs) = (MOST_PAIRS / self.roles().count().max(1), Vec::new());
        for rows in self.roles() {
            let order: Vec<usize> =
                best_first(&relevances[rows.clone()]).iter().map(|at| rows.start + at).collect();
            let mut count = 0;
            // For each row, how many pairs it and those above it lose.
            let ends: Vec<usize> = (order.iter())
                .map(|&row| {
                    count += order.partition_point(|&other| relevances[other] > relevances[row]);
                    count
                })
                .collect();
            let mut numbers = sample(&mut random, count, most.min(count)).into_vec();
            numbers.sort_unstable();
            pairs.extend(numbers.into_iter().map(|number| {
                let worse = ends.partition_point(|&end| end <= number);
                (order[number - ends[worse - 1]], order[worse])
            }));
        }
        pairs
    }
}

fn texts<'a>(examples: &[Example], text: impl Fn(&Example) -> &'a str) -> Values {
    Values::Text(examples.iter().map(|example| text(example).into()).collect())
}

fn describe(prefix: &str, examples: &[Example], legend: Legend) -> [(String, Values); 3] {
    [
        (format!("{prefix}id"), texts(examples, |example| legend.ids[example.candidate])),
        (format!("{prefix}headline"), texts(examples, |example| legend.headlines[example.candidate])),
        (
            format!("{prefix}relevance"),
            Values::Real(examples.iter().map(|example| example.relevance).collect()),
        ),
    ]
}

fn write(columns: Vec<(String, Values)>) -> Result<Vec<u8>, ParquetError> {
    let field = |(name, values): &(String, Values)| {
        let (physical, logical) = match values {
            Values::Text(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            Values::Real(_) => (Physical::FLOAT, None),
            Values::Whole(_) => (Physical::INT64, None),
        };
        let field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
        field.with_repetition(Repetition::REQUIRED).build().map(Arc::new)
    };
    let fields = columns.iter().map(field).collect::<Result<_, _>>()?;
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    let mut file = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::default())?;
    let mut group = file.next_row_group()?;
    for (_, values) in &columns {
        let mut column = group.next_column()?.expect("the schema has a field for each column");
        match values {
            Values::Text(values) => column.typed::<ByteArrayType>().write_batch(values, None, None)?,
            Values::Real(values) => column.typed::<FloatType>().write_batch(values, None, None)?,
            Values::Whole(values) => column.typed::<Int64Type>().write_batch(values, None, None)?,
        };
        column.close()?;
    }
    group.close()?;
    file.into_inner()
}
