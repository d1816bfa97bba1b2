//! The HTML report, read as text.

use shortlist_domain::{Cutoff, Entry, Gain, Pool, Removal, Status};
use shortlist_report::{Comparison, Epoch, Learners, MethodScores, Methods, Quality, Report, Trial, impact};

use crate::pool;

const FILE: &str = "id,job_title,location,connections,Team
1,HR Manager at Acme,\"Houston, Texas\",500+,Red
2,HR Generalist,\"Austin, TX\",10,Red
3,Teacher and HR coach,Singapore,49,Blue
4,Pilot,United States,50,Blue
5,Pilot,Somewhere nice,499,Blue
6,Chef,,,Blue
";

/// The pool in its own order, with falling fits: one star, one more on the shortlist, and the rest below.
fn entries(pool: &Pool) -> Vec<Entry> {
    let status =
        |place| [Status::Starred, Status::Shortlisted].get(place).copied().unwrap_or(Status::BelowCutoff);
    let entry =
        |at: usize| Entry { candidate: at as u32, fit: (1.0 / (at + 1) as f32).into(), status: status(at) };
    (0..pool.candidates.len()).map(entry).collect()
}

/// Each method and learner prefers the pool's own order, but the second of each, which turns it round.
fn comparison(size: usize, name: &str) -> Comparison {
    let forth: Vec<u32> = (1..=size as u32).collect();
    let back: Vec<u32> = forth.iter().rev().copied().collect();
    let method = |name: &str, places: &[u32]| MethodScores {
        name: name.into(),
        scores: places.iter().map(|&place| 1.0 / place as f32).collect(),
        places: places.into(),
    };
    let methods = Methods {
        ran: vec![method(name, &forth), method("sbert", &back)],
        left_out: vec![name.into()],
        golf: (0..size).map(|at| at as f32 / 4.0).collect(),
        order: (0..size as u32).collect(),
    };
    let learners = Learners {
        lesson: name.into(),
        epochs: [0.7, 0.2]
            .map(|loss| Epoch { loss: (loss, Some(f64::NAN)), accuracy: (1.0 - loss, None) })
            .into(),
        wins: back.iter().map(|place| place - 1).collect(),
        places: forth.iter().map(|&place| [place, 1 + place * 7919 % size as u32]).collect(),
        trials: vec![Trial {
            learner: name.into(),
            points: vec![(1.0, 0.9), (0.0, 0.1)],
            quality: Quality { ndcg: 0.876, mrr: 1.0 },
            random: Quality { ndcg: 0.4, mrr: 0.25 },
        }],
        importances: vec![("unused".into(), 0.0), ("length".into(), 0.25), (name.into(), 0.75)],
    };
    Comparison { methods, learners: Ok(learners) }
}

fn report<'a>(pool: &'a Pool, entries: &'a [Entry]) -> Report<'a> {
    Report {
        keywords: &[],
        source: "",
        candidates: &pool.candidates,
        method: None,
        entries,
        cutoff: Cutoff { fit: 0.5.into(), estimated_recall: 0.96, likely_good_below: 2.2, can_stop: false },
        removals: &[],
        gains: &[],
        impacts: &[],
        comparison: None,
    }
}

/// The figure with this title.
#[track_caller]
fn figure<'a>(page: &'a str, title: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("<h3>{title}</h3>")).expect(title);
    rest.split_once("</figure>").unwrap().0
}

/// What the marks of a figure say under the pointer.
#[track_caller]
fn tips<'a>(page: &'a str, title: &str) -> Vec<&'a str> {
    figure(page, title).split("<title>").skip(1).map(|rest| rest.split_once('<').unwrap().0).collect()
}

/// Asserts that the text of a figure, with a space for each run of tags, holds `words`.
#[track_caller]
fn says(page: &str, title: &str, words: &str) {
    let text = figure(page, title).split(['<', '>']).step_by(2).flat_map(str::split_whitespace);
    let text = text.collect::<Vec<_>>().join(" ");
    assert!(text.contains(words), "{text}");
}

#[test]
fn the_charts_of_the_pool_count_it() {
    let pool = pool(FILE);
    let page = report(&pool, &entries(&pool)).html();
    assert_eq!(tips(&page, "Connections"), ["0 to 49: 2", "50 to 99: 1", "450 to 499: 1", "500 or more: 1"]);
    says(&page, "Connections", "Without 1 candidate whose");
    says(&page, "Spread of connections", "All (5) median 50, middle half 49 to 499");
    says(&page, "Spread of connections", "Under 500 (4) median 49.5, middle half 39.25 to 162.25");
    says(&page, "Countries", "4 placed, 2 not placed: 1 with no location, 1 with one that is not recognised");
    // Once on the map, and once in the list beside it.
    assert_eq!(tips(&page, "Countries"), ["United States: 3", "Singapore: 1"].repeat(2));
    assert_eq!(tips(&page, "US states"), ["Texas: 2"; 2]);
    says(&page, "US states", "2 placed in a state, 1 in the US with no state");
    assert_eq!(tips(&page, "Commonest words")[..3], ["HR: 3", "Pilot: 2", "Acme: 1"]);
    assert_eq!(tips(&page, "Word cloud"), tips(&page, "Commonest words"));
}

#[test]
fn the_fits_are_drawn_with_the_cut_off_the_gains_and_the_impact() {
    let pool = pool(FILE);
    let entries = entries(&pool);
    let rows = entries.iter().map(|entry| (&pool.candidates[entry.candidate as usize], entry.status));
    let impacts = &[impact(&pool.columns, "team", rows).unwrap()];
    let gains = &[Gain { place: 5, place_untaught: 5 }, Gain { place: 2, place_untaught: 40 }];
    let page = Report { impacts, gains, ..report(&pool, &entries) }.html();
    let title = "Fit by rank, and the cut-off";
    assert_eq!(tips(&page, title)[..3], ["Rank 1: 1.00", "Rank 2: 0.50", "Rank 3: 0.33"]);
    says(&page, title, "holds 96% of the good candidates, leaving about 2 below");
    says(&page, title, "Cut-off at fit 0.50");
    // The plot runs from 44 to 864, and two of its six bars are on the shortlist.
    assert!(figure(&page, title).contains(r#"class="cut" points="317.3,"#));
    let tenths = ["0.1 to 0.2: 1", "0.2 to 0.3: 2", "0.3 to 0.4: 1", "0.5 to 0.6: 1", "0.9 to 1: 1"];
    assert_eq!(tips(&page, "Spread of fits"), tenths);
    says(&page, "Gain after each star", "The mean place is 3.5, against 22.5 by the keywords alone");
    says(&page, "Impact by Team", "Blue 4 0 (0%) 0.00 0 (0%) 0.00 shortlist under four fifths");
    says(&page, "Top of the ranking", "2 0.50 HR Generalist 2 Shortlisted");
    says(&page, "Top of the ranking", "4–5 0.25 Pilot 4, 5 Below the cut-off 6 0.17 Chef");
    assert!(!page.contains("The methods"));
}

#[test]
fn methods_and_learners_show_each_headline_once() {
    let pool = pool(FILE);
    let page = Report { comparison: Some(comparison(6, "tfidf")), ..report(&pool, &entries(&pool)) }.html();
    assert_eq!(tips(&page, "Best by golf score")[2..], ["Pilot: 0.75", "Chef: 1.25"]);
    says(&page, "Score and place by method", "Pilot 4, 5 0.250 #4 0.333 #3 0.75 Chef");
    assert_eq!(tips(&page, "Pairwise wins")[..2], ["HR Manager at Acme: 5", "HR Generalist: 4"]);
    says(&page, "tfidf: predicted against true relevance", "NDCG@5 0.88 (random order 0.40) MRR 1.00");
    assert_eq!(tips(&page, "Feature importance"), ["tfidf: 75%", "length: 25%"]);
    assert_eq!(figure(&page, "RankNet’s ranks against LambdaMART’s").matches("<circle").count(), 5);
    // RankNet has 1, 2, 3, 4, 6 where LambdaMART has 6, 5, 4, 3, 1.
    says(&page, "RankNet’s ranks against LambdaMART’s", "5 headlines, correlating at −1.");
    assert!(!figure(&page, "Loss by epoch").contains("Validation") && !page.contains("NaN"));
}

#[test]
fn a_few_huge_counts_do_not_flatten_the_box() {
    let rows = [100, 110, 120, 130, 140, 150, 160, 170, 9_000, 30_000].map(|it| format!("Chef,{it}\n"));
    let pool = pool(format!("job_title,connections\n{}", rows.concat()));
    says(&report(&pool, &entries(&pool)).html(), "Spread of connections", "400 500 2 more, up to 30,000");
}

#[test]
fn someone_without_an_entry_is_neither_shown_nor_counted() {
    let pool = pool(FILE);
    let mut entries = entries(&pool);
    entries.remove(2);
    let page = report(&pool, &entries).html();
    assert!(!page.contains("Teacher") && !page.contains("Singapore"));
    assert_eq!(tips(&page, "Commonest words")[0], "HR: 2");
}

#[test]
fn users_text_stays_text() {
    let text = "</text></svg></title><script>a&b</script><img src=x onerror='c'>\"";
    let cell = format!("\"{}\"", text.replace('"', "\"\""));
    let pool = pool(format!("id,job_title,location,{cell}\n{cell},{cell},{cell},{cell}\n2,R&D,Oslo,x\n"));
    let entries = entries(&pool);
    let rows = entries.iter().map(|entry| (&pool.candidates[entry.candidate as usize], entry.status));
    let page = Report {
        keywords: &[text.into()],
        source: text,
        removals: &[Removal { reason: text.into(), removed: 1 }],
        impacts: &[impact(&pool.columns, text, rows).unwrap()],
        comparison: Some(comparison(2, text)),
        ..report(&pool, &entries)
    }
    .html();
    assert!(page.contains("&lt;script&gt;a&amp;b&lt;/script&gt;") && page.contains(">R&amp;D</text>"));
    assert!(
        ["<script", "<img", "'c'>", "a&b", "R&D", "http://", "https://"].iter().all(|it| !page.contains(it))
    );
    for tag in ["svg", "text", "title"] {
        assert_eq!(page.matches(&format!("<{tag}")).count(), page.matches(&format!("</{tag}>")).count());
    }
}

#[test]
fn a_pool_of_one_or_of_none_makes_a_report() {
    let pool = pool("job_title\nThe\n");
    let one = Report { comparison: Some(comparison(1, "tfidf")), ..report(&pool, &entries(&pool)) }.html();
    for page in [one, report(&pool, &[]).html()] {
        says(&page, "Connections", "No candidate has a count");
        says(&page, "Commonest words", "no words to count");
        assert!(!page.contains("NaN") && !page.contains("inf"));
    }
}

#[test]
fn a_large_pool_makes_a_small_file_that_says_what_it_leaves_out() {
    let rows = (0..20_000).map(|at| format!("Recruiter x{at},{}\n", at * at % 30_000));
    let pool = pool(format!("job_title,connections\n{}", rows.collect::<String>()));
    let page =
        Report { comparison: Some(comparison(20_000, "tfidf")), ..report(&pool, &entries(&pool)) }.html();
    says(&page, "Score and place by method", "The best 50 of 20,000 distinct headlines");
    assert!(page.len() < 250_000, "{}", page.len());
}
