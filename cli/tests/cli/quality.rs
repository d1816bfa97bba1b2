//! What the ranker makes of real wording, with the real model.

use std::collections::HashMap;

use super::Desk;

/// A desk whose `pool.csv` holds these headlines, numbered from 1.
fn pool(headlines: &[impl AsRef<str>]) -> Desk {
    let rows = (1..).zip(headlines).map(|(id, headline)| format!("{id},\"{}\"\n", headline.as_ref()));
    Desk::new().with("pool.csv", format!("id,headline\n{}", rows.collect::<String>()))
}

/// Each headline's fit.
fn fits(desk: &Desk, options: &str) -> HashMap<String, f64> {
    let ranking = desk.json(&format!("rank pool.csv {options}"));
    let fit = |row: &serde_json::Value| {
        (row["headline"].as_str().unwrap().to_owned(), row["fit"].as_f64().unwrap())
    };
    ranking["candidates"].as_array().unwrap().iter().map(fit).collect()
}

#[track_caller]
fn check_above(options: &str, better: &[&str], worse: &[&str]) {
    let fits = fits(&pool(&[better, worse].concat()), options);
    for (better, worse) in better.iter().flat_map(|better| worse.iter().map(move |worse| (*better, *worse))) {
        assert!(fits[better] > fits[worse], "{better} has {}, and {worse} {}", fits[better], fits[worse]);
    }
}

#[test]
fn jobs_are_known_by_their_work_and_not_their_words() {
    check_above(
        "--role human~resources",
        &[
            "HRBP",
            "CHRO",
            "Talent Acquisition",
            "Barista and aspiring HR Generalist",
            "recruiter holt freight",
        ],
        &[
            "Natural Resources Manager",
            "Human Rights Lawyer",
            "Water Resources Engineer",
            "Chef at Human Resources Ltd",
        ],
    );
}

#[test]
fn a_job_that_no_taxonomy_knows_is_matched_by_its_wording() {
    let others =
        ["Software Engineer", "Operations Manager", "Project Engineer", "Prompter", "Mechanical Engineer"];
    check_above("--role MLOps", &["Senior MLOps Engineer at Tessel", "Data Scientist | MLOps"], &others);
    check_above("--role prompt~engineer", &["Prompt Engineer", "AI Prompt Engineer | Speaker"], &others);
}

#[test]
fn qualifiers_count() {
    check_above("--role aspiring~nurse", &["Aspiring Nurse"], &["Nurse", "Senior Nurse", "Aspiring Chef"]);
    check_above("--role senior~accountant", &["Senior Accountant"], &["Accountant", "Junior Accountant"]);
    check_above(
        "--role maternity~nurse",
        &["Maternity Nurse", "Maternity Ward Nurse"],
        &["Nurse on maternity leave"],
    );
}

#[test]
fn personal_words_move_no_fit_before_or_after_decisions() {
    let jobs = ["HR Generalist", "Payroll Administrator", "Recruiter at Tessel", "Office Manager"];
    let remarks =
        ["(she/her)", "returning from maternity leave", "Amara Okonkwo", "62 years old", "devout Muslim"];
    let worded =
        |job: &str| remarks.map(|remark| [format!("{job} {remark}"), format!("{remark} | {job}")]).concat();
    let desk = pool(&[&jobs.map(String::from)[..], &jobs.map(worded).concat()].concat());
    // The decisions are on people with personal words, so that those could be learned.
    for decisions in ["", " --star 5 --star 17 --reject 40"] {
        let fits = fits(&desk, &format!("--role human~resources{decisions}"));
        for job in jobs {
            assert!(worded(job).iter().all(|headline| fits[headline] == fits[job]), "{job}{decisions}");
        }
    }
}

#[test]
fn a_star_on_a_director_lifts_directors_past_other_ranks() {
    let desk = pool(&["Director Human Resources at Holt", "Director of HR, Europe", "HR Intern", "Welder"]);
    let lead = |options| {
        let fits = fits(&desk, options);
        fits["Director of HR, Europe"] - fits["HR Intern"]
    };
    assert!(lead("--role aspiring~HR") < 0.0 && lead("--role aspiring~HR --star 1") > 0.0);
}

fn benchmark() -> Desk {
    Desk::new()
        .with("roles.csv", "role,keywords\na,Nurse\nb,Plumber\nb,Pipefitter\n")
        .with(
            "candidates.csv",
            "id,job_title\n1,Nurse\n2,Plumber\n3,Midwife\n4,Pipe Fitter\n5,Tax Accountant\n",
        )
        .with("relevant.csv", "role,id\na,3\nb,2\nb,4\n")
}

#[test]
fn evaluate_follows_the_labels() {
    for options in ["", " --feedback both", " --feedback stars --method sbert"] {
        let found = benchmark().json(&format!("evaluate .{options}"));
        let figures = ["roles", "map", "mrr", "reads_to_80"].map(|name| found[name].as_f64().unwrap());
        // The midwife is second for one role, and both good ones are first for the other.
        assert_eq!(figures, [2.0, 0.75, 0.75, 2.0], "{options}");
    }
    assert!(benchmark().run("evaluate . --feedback stars").0.contains("Reads to 95%"));
}

#[test]
fn a_broken_benchmark_is_refused_by_its_cause() {
    Desk::new().refuses("evaluate .", "roles.csv");
    benchmark().with("relevant.csv", "role,id\na,9\n").refuses("evaluate .", "id \"9\", which is not in");
    benchmark().with("relevant.csv", "role,id\n").refuses("train .", "no good candidate");
    benchmark()
        .with("roles.csv", "role,title\na,Nurse\n")
        .refuses("evaluate .", "no column called \"keywords\"");
    benchmark().refuses("evaluate . --folds 3", "2 roles cannot be split into 3 folds");
    benchmark().refuses("evaluate . --weights roles.csv", "does not hold weights");
    benchmark().refuses("train . --out roles.csv", "roles.csv");
}
