use shortlist_domain::Status;
use shortlist_report::{Impact, impact};

use crate::pool;

/// The table for groups given as a value, how many have it, and how many of them are shortlisted.
fn table(groups: &[(&str, usize, usize)]) -> Impact {
    let rows = groups.iter().map(|(value, size, _)| format!("Chef,{value}\n").repeat(*size));
    let pool = pool(format!("Title,Gender\n{}", rows.collect::<String>()));
    let statuses = groups.iter().flat_map(|&(_, size, chosen)| {
        (0..size).map(move |at| if at < chosen { Status::Shortlisted } else { Status::BelowCutoff })
    });
    impact(&pool.columns, "gender", pool.candidates.iter().zip(statuses)).unwrap()
}

fn ratios(table: &Impact) -> Vec<(Option<&str>, Option<f64>, bool)> {
    table
        .groups
        .iter()
        .map(|group| (group.value.as_deref(), group.shortlisted.ratio, group.shortlisted.flagged))
        .collect()
}

#[test]
fn a_group_under_four_fifths_of_the_best_is_flagged() {
    let table = table(&[("A", 60, 30), ("B", 50, 20), ("C", 40, 15)]);
    assert_eq!(
        ratios(&table),
        [(Some("A"), Some(1.0), false), (Some("B"), Some(0.8), false), (Some("C"), Some(0.75), true)]
    );
    assert!(table.groups.iter().all(|group| group.starred.ratio.is_none() && !group.starred.flagged));
}

#[test]
fn neither_the_unknown_nor_a_tiny_group_sets_the_bar() {
    let table = table(&[
        ("", 40, 40),
        ("Prefer not to say", 1, 1),
        ("A", 39, 20),
        (" a", 1, 0),
        ("B", 30, 15),
        ("C", 1, 1),
    ]);
    let expected =
        [(Some("A"), Some(1.0), false), (Some("B"), Some(1.0), false), (Some("C"), Some(2.0), false)];
    assert_eq!(ratios(&table), [&expected[..], &[(None, None, false)]].concat());
    assert_eq!(table.groups.iter().map(|group| group.small).collect::<Vec<_>>(), [false, false, true, false]);
}

#[test]
fn small_groups_are_compared_where_there_are_no_others() {
    assert_eq!(ratios(&table(&[("<40", 5, 5), (">40", 4, 2)]))[1], (Some(">40"), Some(0.5), true));
}

#[test]
fn an_unknown_column_is_an_error() {
    assert!(impact(&pool("Title\nChef").columns, "gender", [].into_iter()).is_err());
}
