use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::{Candidate, Column, Filter, FilterError, Key, Pool, Row, Screen};

fn pool(rows: impl IntoIterator<Item = Row>) -> Pool {
    let candidate =
        |row| Candidate { key: Key::of(&[]), old_keys: vec![], row, first_sheet: 0, look_alike: None };
    let company = Column { name: "Company Name".into(), field: None, contact: false };
    Pool::new(vec![company], rows.into_iter().map(candidate).collect())
}

/// Each text serves as a headline, a location and a company at once.
#[track_caller]
fn check(filter: &str, passing: &[&str], failing: &[&str]) {
    let row = |text: &&str| Row {
        headline: (*text).into(),
        location: Some((*text).into()),
        cells: [text].into_iter().collect(),
        ..Row::default()
    };
    let pool = pool(passing.iter().chain(failing).map(row));
    let (passes, _) = Screen::new(&serde_json::from_str(filter).unwrap(), &pool.columns).apply(&pool);
    let passed =
        passing.iter().chain(failing).zip(passes).filter(|(_, passes)| *passes).map(|(text, _)| *text);
    assert_eq!(passed.collect::<Vec<_>>(), passing, "{filter}");
}

#[test]
fn words_are_whole_and_in_any_case_or_accent() {
    check(r#"{"require": ["hr"]}"#, &["HR lead", "Lead (hr)", "#HR"], &["Chrome", "HRIS"]);
    check(r#"{"require": ["chargee de paie"]}"#, &["Chargée de  PAIE"], &["Chargée", "de paie"]);
    check(r#"{"exclude": ["intern, C"]}"#, &["International", "C++ lead"], &["HR Intern", "C/Rust"]);
}

#[test]
fn one_alternative_of_each_requirement_is_enough() {
    check(
        r#"{"require": ["a1, b1 | c1 OR d1", "lead"]}"#,
        &["a1 lead", "lead b1", "c1 lead", "d1 lead"],
        &["a1", "lead"],
    );
}

#[test]
fn a_place_finds_what_lies_in_it() {
    let at = |place: &str| format!(r#"{{"location": ["{place}"]}}"#);
    check(
        &at("Canada"),
        &["Kanada", "Toronto, ON", "Greater Montreal Area"],
        &["La Canada Flintridge, CA", "Remote"],
    );
    check(
        &at("texas"),
        &["Houston, TX", "Dallas/Fort Worth Area", "Smallville, Texas"],
        &["USA", "Reno, NV"],
    );
    check(&at("Mexico"), &["CDMX"], &["Santa Fe, New Mexico"]);
    check(&at("Houston, TX"), &["Greater Houston"], &["Austin, TX"]);
    check(&at("Fort Worth"), &["Dallas/Fort Worth Area"], &["Dallas"]);
    check(&at("York"), &["York, England"], &["New York, NY"]);
    check(&at("CA"), &["San Jose, California"], &["Ottawa, Canada"]);
    check(
        &at("Smallville, Texas"),
        &["Smallville, Texas, USA", "Smallville, TX"],
        &["Austin, Texas", "Smallville, KS"],
    );
    check(r#"{"location": ["Remote", "Türkiye"]}"#, &["Remote (US)", "Izmir, Turkey"], &["Oslo"]);
}

#[test]
fn a_value_is_matched_whole_but_for_its_legal_form() {
    let filter = r#"{"exclude_values": {"company_name": ["Acme"], "Not yet": ["Acme Labs"]}}"#;
    check(filter, &["Acme Labs", ""], &["ACME", " Acme, Inc."]);
}

#[test]
fn the_unknown_pass_flagged_and_each_condition_counts_its_own() {
    let filter = Filter { location: vec!["Texas".into()], min_connections: Some(10), ..Filter::default() };
    let known = |location: &str, count| Row {
        location: Some(location.into()),
        connections: Some(count),
        ..Row::default()
    };
    let pool = pool([Row::default(), known("Austin", 10), known("Austin", 0), known("Oslo", 9)]);
    let screen = Screen::new(&filter, &pool.columns);
    let (passes, removals) = screen.apply(&pool);
    assert_eq!(passes, [true, true, false, false]);
    assert_eq!(removals.iter().map(|removal| removal.removed).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(screen.explain(&pool.candidates[0].row).unknown, ["location", "connections"]);
    assert_eq!(
        screen.explain(&pool.candidates[3].row).reasons,
        ["not in Texas", "fewer than 10 connections"]
    );
}

#[test]
fn a_filter_that_cannot_work_is_an_error() {
    let filter = Filter { require: vec![" , ".into()], ..Filter::default() };
    assert_eq!(filter.validate(), Err(FilterError::NoWord(" , ".into())));
    let filter =
        Filter { exclude_values: [("Firm".into(), vec!["Acme".into()])].into(), ..Filter::default() };
    assert!(filter.check_columns(&pool([]).columns).unwrap_err().to_string().contains("have Company Name"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_index_agrees_with_each_row(
        texts in prop::collection::vec("[aébc +,人]{0,7}", 0..12),
        words in prop::collection::vec("[aebc +,人]{0,4}", 4),
    ) {
        let row = |text: &String| Row {
            headline: text.clone(),
            location: Some(text.clone()),
            cells: [text].into_iter().collect(),
            ..Row::default()
        };
        let pool = pool(texts.iter().map(row));
        for filter in [
            Filter { require: words[..1].into(), exclude: words[1..2].into(), ..Filter::default() },
            Filter { location: words[2..3].into(), ..Filter::default() },
            Filter { exclude_values: [("Company Name".into(), words[3..].into())].into(), ..Filter::default() },
        ] {
            let screen = Screen::new(&filter, &pool.columns);
            let each: Vec<bool> = pool.candidates.iter().map(|one| screen.explain(&one.row).reasons.is_empty()).collect();
            prop_assert_eq!(screen.apply(&pool).0, each);
        }
    }
}
