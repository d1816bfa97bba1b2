//! A benchmark's roles as folds, on which LambdaMART learns weights that all roles share.

use ndarray::{Array2, Axis, concatenate};
use shortlist_rank::review::Case;

use crate::{Classroom, Example, Splits, Table, features::Opinions};

/// How many folds the roles are dealt into.
pub const FOLDS: usize = 5;

/// One set of splits for each fold, which is its test. The next fold is its validation, and the other three train.
///
/// A split holds whole roles, and no feature is made
/// from a label, so a test says how the trees do on a new role before its first star.
pub fn folds(classroom: &Classroom, roles: &[Case]) -> Vec<Splits> {
    let firsts = &classroom.ensemble.headlines.firsts;
    let table = |(role, case): (usize, &Case)| {
        let query = &case.query(&[]);
        let opinions = Opinions::new(&classroom.model, query, &classroom.ensemble.play(query));
        let example =
            |&candidate: &usize| Example { role, candidate, relevance: case.good[candidate].into() };
        let names = opinions.names().map(String::from).collect();
        Table { names, examples: firsts.iter().map(example).collect(), features: opinions.rows(firsts) }
    };
    let tables: Vec<Table> = roles.iter().enumerate().map(table).collect();
    let splits = |fold: usize| {
        let part = |turns: &[usize]| {
            let is_in = |role: usize| turns.iter().any(|turn| (fold + turn) % FOLDS == role % FOLDS);
            joined(
                &(0..tables.len()).filter(|&role| is_in(role)).map(|role| &tables[role]).collect::<Vec<_>>(),
            )
        };
        Splits { test: part(&[0]), validation: part(&[1]), training: part(&[2, 3, 4]) }
    };
    (0..FOLDS).map(splits).collect()
}

fn joined(tables: &[&Table]) -> Table {
    let features: Vec<_> = tables.iter().map(|table| table.features.view()).collect();
    Table {
        names: tables.first().map(|table| table.names.clone()).unwrap_or_default(),
        examples: tables.iter().flat_map(|table| &table.examples).copied().collect(),
        features: concatenate(Axis(0), &features).unwrap_or_else(|_| Array2::zeros((0, 0))),
    }
}
