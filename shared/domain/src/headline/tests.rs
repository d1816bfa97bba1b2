use super::{phrase, pieces};
use crate::Qualifiers;

/// The pieces that count fully, or nearly.
fn jobs(headline: &str) -> Vec<String> {
    pieces(headline).into_iter().filter(|piece| piece.weight > 0.85).map(|piece| piece.text).collect()
}

#[track_caller]
fn check(cases: &[(&str, &[&str])]) {
    let wrong: Vec<_> = cases
        .iter()
        .filter(|(text, found)| jobs(text) != *found)
        .map(|(text, _)| (text, jobs(text)))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn employers_and_mottos_are_not_the_job() {
    check(&[
        ("Payroll Specialist at Fenwick Dental", &["Payroll Specialist"]),
        ("Making freight simple 🚚 Dispatcher @ Holt & Baker", &["Dispatcher"]),
        ("Welder, Corvid Marine", &["Welder"]),
        ("Seasoned tax accountant. Coffee lover. Views my own.", &["tax accountant"]),
        ("Mentor | Speaker | Civil Engineer", &["Civil Engineer"]),
        ("Data-driven Product Manager with 10+ years of experience", &["Product Manager"]),
    ]);
}

#[test]
fn a_job_is_found_with_no_separator() {
    check(&[
        ("dental hygienist brightwater family clinic", &["dental hygienist"]),
        ("ashgrove university research assistant", &["research assistant"]),
        ("passionate about animals civil engineer", &["civil engineer"]),
        ("locksmith keeping homes safe", &["locksmith"]),
        ("tessel orchards truck driver", &["truck driver"]),
    ]);
}

#[test]
fn a_title_stays_whole() {
    for title in [
        "Director of Strategy & Operations",
        "Marketing and Communications Associate",
        "Assistant Preschool Teacher",
        "Software Engineer Intern",
        "Point of Sale Technician",
        "Machine Learning Engineer",
        "Creative Director",
        "Prompt Engineer",
        "Node.js Developer",
        "C++ Developer",
        "Job Coach",
        "Hiring Manager",
        "Head of Guest Experience",
        "Customer Service",
        "MLOps",
    ] {
        check(&[(title, &[title])]);
    }
    check(&[
        ("People Partner", &["human resources People Partner"]),
        ("Director, Human Resources", &["Director Human Resources"]),
        ("Sr. HRBP", &["Sr human resources business partner"]),
    ]);
}

#[test]
fn a_second_job_counts_too() {
    check(&[
        ("Barista and Graphic Designer", &["Barista", "Graphic Designer"]),
        ("Student at Ashgrove College and aspiring Data Analyst", &["Data Analyst"]),
        ("Office manager, seeking a position in Human Resources", &["Office manager", "Human Resources"]),
    ]);
}

#[test]
fn qualifiers_are_kept_wherever_they_stand() {
    let of = |headline| pieces(headline)[0].qualifiers;
    assert!(of("Aspiring Nurse").aspiring && of("Nurse | Seeking new opportunities").seeking);
    assert!(of("Senior Nurse").senior && of("Nurse (entry level)").junior);
    assert_eq!(of("Barista and aspiring Nurse"), Qualifiers::default());
}

#[test]
fn no_skill_of_a_long_list_is_lost() {
    let found = pieces("Engineer | Terraform | Kubernetes | Grafana | Pulumi");
    assert_eq!(
        found.iter().map(|piece| &piece.text).collect::<Vec<_>>(),
        ["Engineer", "Terraform", "Kubernetes, Grafana, Pulumi"]
    );
}

#[test]
fn a_keyword_phrase_is_one_job() {
    let asked = phrase("aspiring human resources");
    assert!(asked.text == "human resources" && asked.qualifiers.aspiring && asked.known);
    assert_eq!(phrase("young female nurse or midwife").text, "nurse or midwife");
    assert_eq!(phrase("maternity").text, "maternity");
}
