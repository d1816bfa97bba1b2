use shortlist_domain::{Influence, Reasons};
use shortlist_report::{CandidateJson, Explanation, Listed};

use crate::{listed, pool};

#[test]
fn a_row_gives_its_place_and_its_reasons_without_anyone_erased() {
    let pool = pool("id,Title,Location\n7,Cook,\n8,Chef at Acme,\"Houston, TX\"");
    let influences = [0, 5].map(|candidate| Influence { candidate, wanted: true, shift: 0.25 }).into();
    let reasons = Reasons {
        part: Some(0..4),
        occupation: Some("chef".into()),
        keyword: 1,
        boost: None,
        prior: 0.5.into(),
        influences,
    };
    let keywords = ["baking".into(), "cooking".into()];
    let reasons =
        Explanation::new(&reasons, "Chef at Acme", &keywords, |at| pool.candidates.get(at as usize));
    let row = Listed { reasons: Some(reasons), ..listed(&pool).next().unwrap() };
    assert_eq!(row.reason(), r#""Chef" read as chef, compared with "cooking"; +0.25 from the star on 7"#);

    let json = serde_json::to_value(CandidateJson::from(&row)).unwrap();
    assert_eq!([&json["id"], &json["status"], &json["place"]["region"]], ["8", "shortlisted", "Texas"]);
    assert_eq!(json["reasons"]["influences"][0]["kind"], "star");
}
