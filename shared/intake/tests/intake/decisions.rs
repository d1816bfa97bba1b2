use shortlist_domain::{DecisionKind::*, Key};
use shortlist_intake::{Mark, Refusal, SheetDecision, read_decisions};

use crate::xlsx;

#[test]
fn marks_are_read_as_people_write_them() {
    for (mark, cells) in [
        (Mark::Kind(Star), &["yes", " YES!", "Y", "x", "X", "✓", "✔️", "TRUE", "Star", "★", "1", "Sí"][..]),
        (Mark::Kind(Reject), &["no", "No.", "n", "FALSE", "Reject", "0", "❌"]),
        (Mark::Kind(Unavailable), &["Unavailable", "not available"]),
        (Mark::Blank, &["", " ", "-"]),
        (Mark::Unclear, &["maybe", "?", "yes?", "yes/no", "not yes", "n/a", "-1", "10", "0.1", "pass", "🤔"]),
    ] {
        for cell in cells {
            assert_eq!(Mark::of(cell), mark, "{cell:?}");
        }
    }
}

#[test]
fn a_filled_in_sheet_is_read_in_either_format() {
    let key = Key::of(&["someone"]);
    let table = format!(
        "For review\nid|Title|note (original)|Key|Decision|Note|revision\n7|Chef|old|{key}|x|Call|3\n8|Cook||oops"
    );
    let expected = [
        SheetDecision {
            row: 3,
            key: Some(key),
            id: Some("7".into()),
            mark: Mark::Kind(Star),
            note: Some("Call".into()),
            revision: Some(3),
        },
        SheetDecision {
            row: 4,
            key: None,
            id: Some("8".into()),
            mark: Mark::Blank,
            note: None,
            revision: None,
        },
    ];
    assert_eq!(read_decisions(table.replace('|', ";").as_bytes()).unwrap(), expected);
    assert_eq!(read_decisions(&xlsx(&["Notes", &table])).unwrap(), expected);
}

#[test]
fn a_sheet_without_decisions_is_refused() {
    assert_eq!(read_decisions(b"id,title\n1,Chef"), Err(Refusal::NoDecisions));
    assert_eq!(read_decisions(b"title,decision\nChef,yes"), Err(Refusal::NoDecisions));
}
