use std::io::Cursor;

use calamine::{Reader, Xlsx};
use shortlist_domain::{DecisionKind, Field, Pool, PoolBuilder};
use shortlist_intake::Mark;
use shortlist_report::{Format, Listed, export};

use crate::{listed, pool};

fn whole(format: Format, pool: &Pool) -> Vec<u8> {
    export(format, &pool.columns, &Vec::from_iter(0..pool.columns.len()), None, listed(pool)).unwrap()
}

#[test]
fn a_csv_holds_the_original_columns_and_ours() {
    let pool = pool("id,job_title,fit,=cmd\n7,Chargée,,-1\n8,=1+1,, @x");
    let [first, second] = [0, 1].map(|at| pool.candidates[at].key);
    let expected = format!(
        "\u{feff}id,job_title,fit,'=cmd,rank,status,reason,key,decision,note\r\n\
         8,'=1+1,1.0000,' @x,1,shortlisted,,{second},,\r\n7,Chargée,0.5000,'-1,2,shortlisted,,{first},,\r\n"
    );
    assert_eq!(String::from_utf8(whole(Format::Csv, &pool)).unwrap(), expected);
}

#[test]
fn a_workbook_holds_no_formula_and_survives_any_cell() {
    let pool =
        pool(format!("Headline,Zip,Essay\n=1+1,01234,{}\nChef\u{1},77,a\u{ffff}\u{8}", "🚀".repeat(40_000)));
    let mut book = Xlsx::new(Cursor::new(whole(Format::Xlsx, &pool))).unwrap();
    assert!(book.worksheet_formula("Ranking").unwrap().is_empty());
    let cells = book.worksheet_range("Ranking").unwrap();
    assert_eq!([&cells[(2, 0)], &cells[(2, 1)]], ["=1+1", "01234"]);
    assert_eq!(cells[(1, 1)], 77.0);
    assert_eq!(cells[(2, 2)].to_string().encode_utf16().count(), 32_767);
}

#[test]
fn an_export_reads_as_its_original_did() {
    for original in [
        "id,job_title,location,connection,fit\n1,=1+1,Oslo,500+,\n,+10 years,=2*3,7,\n3,Chef,,,",
        "Name,Title,Status,Note,key,Fit,rank,URL\nAl,Chef,New,Call,k,Good,1,example.com/in/al\nBo,Nurse,Old,,,,2,",
        "Headline,Current Title\nChef at Acme,Chef\n,Nurse",
    ] {
        let before = pool(original);
        for format in [Format::Csv, Format::Xlsx] {
            let after = pool(whole(format, &before));
            assert_eq!(after.columns[..before.columns.len()], before.columns);
            assert_eq!(after.candidates.len(), before.candidates.len());
            for (was, now) in before.candidates.iter().zip(after.candidates.iter().rev()) {
                assert_eq!(
                    (was.key, &was.row.id, &was.row.headline),
                    (now.key, &now.row.id, &now.row.headline)
                );
                let kept = |(at, cell): (usize, &str)| cell.is_empty() || now.row.cells.get(at) == cell;
                assert!(was.row.cells.iter().enumerate().all(kept));
            }
        }
    }
}

#[test]
fn a_chosen_headline_is_still_the_headline_of_the_export() {
    let choices = [(Field::Headline, "Position".into())].into();
    let mut builder = PoolBuilder::default();
    builder.add(shortlist_intake::read(b"Title,Position\nChef,Nurse", &choices).unwrap().sheet);
    assert_eq!(pool(whole(Format::Csv, &builder.finish())).candidates[0].row.headline, "Nurse");
}

#[test]
fn a_narrowed_export_comes_back_as_decisions() {
    let pool = pool("Title,Email,Decision\nChef,al@example.com,no");
    for format in [Format::Csv, Format::Xlsx] {
        let decided = |row| Listed { decision: Some(DecisionKind::Star), note: Some("=good"), ..row };
        let file = export(format, &pool.columns, &[0, 2], Some(9), listed(&pool).map(decided)).unwrap();
        assert!(!shortlist_intake::any_row(&file, |cells| cells.contains(&"al@example.com")));
        let [back] = &shortlist_intake::read_decisions(&file).unwrap()[..] else { panic!("one row") };
        assert_eq!((back.key, back.mark), (Some(pool.candidates[0].key), Mark::Kind(DecisionKind::Star)));
        assert_eq!((back.note.as_deref(), back.revision), (Some("=good"), Some(9)));
    }
}
