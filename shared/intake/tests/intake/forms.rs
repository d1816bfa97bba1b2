use shortlist_intake::{Refusal, any_row};

use crate::{check, read, workbook, xlsx};

const CLEAN: &str = "id,job_title,location,connection\n1,\"Chargée de paie, cadres\",Orléans,500+\n2,Chef d’équipe,\"Köln, DE\",7\n";

#[track_caller]
fn check_same(file: impl AsRef<[u8]>) {
    let facts = |file: &[u8]| {
        let rows = read(file).unwrap().sheet.rows.into_iter();
        rows.map(|row| (row.id, row.headline, row.location, row.connections)).collect::<Vec<_>>()
    };
    assert_eq!(facts(file.as_ref()), facts(CLEAN.as_bytes()));
}

#[test]
fn the_clean_file_is_read() {
    check(CLEAN, &["Chargée de paie, cadres", "Chef d’équipe"]);
}

#[test]
fn any_encoding_reads_the_same() {
    check_same(format!("\u{feff}{CLEAN}"));
    check_same(encoding_rs::WINDOWS_1252.encode(CLEAN).0);
    let units = || format!("\u{feff}{CLEAN}").encode_utf16().collect::<Vec<_>>().into_iter();
    check_same(units().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    check_same(units().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
}

#[test]
fn any_separator_and_line_end_reads_the_same() {
    for separator in [";", "\t", "|", ", ", "; "] {
        for end in ["\n", "\r\n", "\r", " \n"] {
            let file = CLEAN.replace(", ", "~").replace(',', separator).replace('~', ", ").replace('\n', end);
            check_same(&file);
            check_same(format!("sep={}\r\n{file}", &separator[..1]));
        }
    }
}

#[test]
fn titles_above_the_header_are_passed_over() {
    check_same(format!("Q3 sourcing, week 2\n\nPosition:,HR Manager\nDate,2026-01-02\n,,,\n{CLEAN}"));
    check("Q3 sourcing\n\nJob Title\nRecruiter\n", &["Recruiter"]);
}

#[test]
fn a_workbook_reads_the_same_among_other_worksheets() {
    let table = "Week 2\n\n|id|job_title|location|connection\n|1|Chargée de paie, cadres|Orléans|500+\n|2|Chef d’équipe|Köln, DE|7";
    check_same(xlsx(&["Read me\nAsk the manager", table, ""]));
}

#[test]
fn worksheets_with_one_header_are_all_read_and_any_other_is_named() {
    let mut book =
        workbook(&["Name|Title\nAl|Chef", "Title\nPilot", "NAME|Title\nBo|Nurse", "Name|Title\nCy|Spy"]);
    book.worksheet_from_index(3).unwrap().set_hidden(true);
    let file = book.save_to_buffer().unwrap();
    check(&file, &["Chef", "Nurse"]);
    assert!(read(&file).unwrap().receipt.notes[0].starts_with("worksheet 2 was not read"));
    assert!(any_row(&file, |cells| cells == ["Cy", "Spy"]));
}

#[test]
fn an_unclosed_quote_is_refused_by_its_row() {
    for rest in ["3,Nurse,Rome\n", "3,Nurse,\"Rome, Italy\"\n", "\"3\",\"Nurse\",\"Rome\"\n"] {
        let file = format!("id,title,location\r\n\r\n1,\"Two\nlines\",Oslo\n2,\"Chef,Bern\n{rest}");
        assert_eq!(read(&file), Err(Refusal::UnclosedQuote { row: 4 }));
        assert!(any_row(file.as_bytes(), |cells| cells[..2] == ["3", "Nurse"]));
    }
}

#[test]
fn quotes_within_a_cell_are_text() {
    let file = "id,title\n1,\"Ace\" at Acme\n2,6'2\" model\n3,\"Said, \"\"hi\"\"\"\n";
    check(file, &["\"Ace\" at Acme", "6'2\" model", "Said, \"hi\""]);
}

#[test]
fn other_formats_are_refused_by_name() {
    let utf16: Vec<u8> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 5] =
        [b"%PDF-1.7", b"\xd0\xcf\x11\xe0\xa1", b"<html><table>", b"[{\"title\": 1}]", &utf16];
    for file in files {
        assert!(matches!(read(file), Err(Refusal::OtherFormat(_))));
    }
    assert_eq!(read(&xlsx(&["Title\nChef"])[..900]), Err(Refusal::Damaged));
}

#[test]
fn any_row_sees_titles_and_files_that_are_refused() {
    assert!(any_row(b"Notes on Al\nName;Email\nBo;bo@example.com", |cells| cells == ["Notes on Al"]));
    assert!(any_row(b"Name;Email\nBo;bo@example.com", |cells| cells.contains(&"bo@example.com")));
    assert!(!any_row(b"Name;Email\nBo;bo@example.com", |cells| cells.contains(&"Cy")));
}

#[test]
fn a_candidates_row_is_never_taken_for_the_header() {
    check(
        "Wer,Title,Quelle,Branche,Antwort\nAl,Chef,,,\nBo,Owner,LinkedIn,Education,No\n",
        &["Chef", "Owner"],
    );
    check(
        "Headline\nOwner | Education | LinkedIn | Email\nChef\n",
        &["Owner | Education | LinkedIn | Email", "Chef"],
    );
    check("Data Analyst\nOwner\nStaff Nurse\n", &["Data Analyst", "Owner", "Staff Nurse"]);
    check(
        "Nambari,Kazi,Chanzo,Sekta\n1,Chef,,\n2,Data Analyst,LinkedIn,Education\n",
        &["Chef", "Data Analyst"],
    );
}
