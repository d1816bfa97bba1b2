use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};
use shortlist_intake::{any_row, read_decisions};

use crate::{read, xlsx};

/// Whatever is read adds up, and nothing panics.
fn check_any(file: &[u8]) {
    if let Ok(intake) = read(file) {
        assert_eq!(intake.receipt.read, intake.sheet.rows.len() + intake.receipt.skipped);
        assert!(intake.sheet.rows.iter().all(|row| !row.headline.trim().is_empty()));
        assert!(any_row(file, |_| true));
    }
    let _ = read_decisions(file);
}

#[rustfmt::skip]
const PIECES: [&str; 22] = [
    "title", "id", "key", "decision", "name", "url", "sep=", ",", ",", ";", "\t", "\"", "\"", "\n", "\n", "\r", " ", "é",
    "Chef", "1", "\0", "\u{200b}",
];

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_read_or_refused(headed: bool, pieces in prop::collection::vec(select(&PIECES[..]), 0..30)) {
        check_any(format!("{}{}", if headed { "id,title\n" } else { "" }, pieces.concat()).as_bytes());
    }

    #[test]
    fn any_bytes_are_read_or_refused(bytes: Vec<u8>) {
        check_any(&bytes);
    }

    #[test]
    fn a_damaged_workbook_is_read_or_refused(at: Index, byte: u8) {
        static SOUND: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| xlsx(&["id|Title\n1|Chef"]));
        let mut file = SOUND.clone();
        *at.get_mut(&mut file) = byte;
        check_any(&file);
    }

    #[test]
    fn every_cell_that_was_written_is_read(
        notes in prop::collection::vec("[a-c,;|\t\"\r\n é🚀=']{0,8}", 1..8),
        separator in select(&b",;\t|"[..]),
        style in select(&[csv::QuoteStyle::Necessary, csv::QuoteStyle::Always][..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).quote_style(style).from_writer(Vec::new());
        writer.write_record(["Notes", "Headline"]).unwrap();
        notes.iter().for_each(|note| writer.write_record([note, "Chef"]).unwrap());
        let rows = read(writer.into_inner().unwrap()).unwrap().sheet.rows;
        prop_assert_eq!(rows.iter().map(|row| row.cells.get(0)).collect::<Vec<_>>(), notes);
    }
}
