//! `shortlist report`

use crate::Desk;

const ROLE: &str = "sample.csv --role human~resources";

fn report(desk: &Desk, options: &str) -> String {
    desk.run(&format!("report {options} --out report.html"));
    String::from_utf8(desk.read("report.html")).unwrap()
}

/// The ids of those who are undecided and through the filter, best first.
fn undecided(desk: &Desk, options: &str) -> Vec<String> {
    let ranking = desk.json(&format!("rank {options}"));
    let open = ranking["candidates"].as_array().unwrap().iter();
    let open = open.filter(|it| it["status"] == "shortlisted" || it["status"] == "below_cutoff");
    open.map(|it| it["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_star_is_measured_in_the_ranking_that_the_stars_before_it_gave() {
    let desk = Desk::new();
    let untaught = undecided(&desk, ROLE);
    let [first, second] = [untaught.len() - 1, untaught.len() - 4].map(|at| &untaught[at]);
    let taught = undecided(&desk, &format!("{ROLE} --star {first}"));
    let place = 1 + taught.iter().position(|id| id == second).unwrap();
    let [mean, mean_untaught] =
        [place, untaught.len() - 3].map(|place| (untaught.len() + place) as f32 / 2.0);
    let page = report(&desk, &format!("{ROLE} --star {first} --star {second} --impact location"));
    assert!(
        page.contains(&format!("The mean place is {mean}, against {mean_untaught} by the keywords alone"))
    );
    assert!(page.contains("<h3>Impact by "));
}

#[test]
fn the_methods_and_learners_are_those_that_rank_uses() {
    let desk = Desk::new();
    let page = report(&desk, &format!("{ROLE} --method tfidf"));
    let best = &desk.json(&format!("rank {ROLE} --method golf"))["candidates"][0];
    let (_, golf) = page.split_once("<h3>Best by golf score</h3>").unwrap();
    assert!(golf[..golf.find("</text>").unwrap()].ends_with(best["headline"].as_str().unwrap()));
    assert!(golf.contains(&format!(">{:.2}</text>", best["golf_score"].as_f64().unwrap())));
    for words in ["only imitates the ensemble", "Loss by epoch", "LambdaMART: predicted", "Ranked by tfidf"] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn one_headline_is_reported_on_without_the_learners() {
    let desk = Desk::new().with("one.csv", "Headline\nRecruiter\n");
    let page = report(&desk, "one.csv --role recruiter");
    assert!(page.contains("The learners were not trained") && page.contains("Top of the ranking"));
}

#[test]
fn a_report_never_replaces_its_input() {
    Desk::new().refuses(&format!("report {ROLE} --out ./sample.csv"), "is an input");
}
