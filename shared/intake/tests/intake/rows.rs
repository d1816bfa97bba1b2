use shortlist_intake::Refusal;

use crate::{headlines, read};

#[test]
fn each_skipped_row_is_named_as_a_spreadsheet_numbers_it() {
    for end in ["\n", "\r\n", "\r"] {
        let file =
            "\nTitle,Connections\nChef,1\n\n,2\n,\n\"Two\nlines\"\nTitle,Connections\nHead, HR,4\nTotal,7";
        let intake = read(file.replace('\n', end)).unwrap();
        assert_eq!(headlines(&intake), ["Chef", "Two lines"]);
        assert_eq!(
            intake.receipt.skipped_rows.iter().map(|skipped| skipped.row).collect::<Vec<_>>(),
            [5, 8, 9, 10]
        );
        assert_eq!((intake.receipt.read, intake.receipt.skipped), (6, 4));
    }
}

#[test]
fn a_remark_after_the_end_of_a_row_is_kept() {
    let file = format!("Title,Connections\n{}Chef,2,,call back", "Nurse,1\n".repeat(600));
    let sheet = read(file).unwrap().sheet;
    assert_eq!(sheet.columns[2].name, "column 4");
    assert_eq!(sheet.rows[600].cells.get(2), "call back");
}

#[test]
fn no_candidates_is_a_refusal() {
    for file in ["", "\n\n", "id,job_title\n", "id,job_title\n1,\n2,n/a"] {
        assert!(read(file).unwrap_err().to_string().contains("no candidates"), "{file:?}");
    }
    assert!(matches!(read("Name,Email\nAl,al@example.com"), Err(Refusal::NoHeadline { .. })));
}

#[test]
fn split_names_and_locations_are_joined() {
    let intake =
        read("First Name,Last Name,Title,City,State,Country\nAl,Ray,Chef,Oslo,,Norway\n,,Nurse,,N/A,")
            .unwrap();
    let rows: Vec<_> = intake
        .sheet
        .rows
        .iter()
        .map(|row| (&*row.id, row.name.as_deref(), row.location.as_deref()))
        .collect();
    assert_eq!(rows, [("1", Some("Al Ray"), Some("Oslo, Norway")), ("2", None, None)]);
}

#[test]
fn a_count_that_cannot_be_read_is_noted() {
    let intake = read("Title,Connections\nChef,5\nNurse,lots\nPilot,n/a").unwrap();
    assert_eq!(intake.receipt.notes, ["the connections in row 3 are not a count, and are left unknown"]);
}

#[test]
fn only_a_persons_own_link_or_email_merges_rows() {
    let merged = |rows: &str| read(format!("Name,Title,URL,Email\n{rows}")).unwrap().receipt.merged;
    assert_eq!(merged("Bob Ray,Chef,,b@example.com\nRobert Ray,Cook,,B@example.com"), 1);
    assert_eq!(merged("Al,Chef,example.com/in/al,\nAl,Cook,https://example.com/in/al/?trk=1,"), 1);
    assert_eq!(merged("Al Ray,Chef,,agent@example.com\nBo Kim,Cook,,agent@example.com"), 0);
    assert_eq!(merged("Al,Chef,example.com/list,\nBo,Cook,example.com/list,\nCy,Spy,example.com/list,"), 0);
    assert_eq!(merged("Al,Chef,example.com/in/al,\nAl,Cook,N/A,none\nAl,Spy,N/A,none"), 0);
}
