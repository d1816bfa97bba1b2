use proptest::prelude::*;

use super::spans;
use crate::headline::pieces;

const JOBS: &str = "HR Generalist; Senior Software Engineer at Tessel; Talent Acquisition; Accountant; \
    Director of Marketing; Aspiring Human Resources Professional; Registered Nurse | ICU; MLOps Engineer; \
    Data Analyst, Brightwater Foods; plumber; Community Manager; Head of People; Kubernetes Administrator; \
    Recruiter; Mechanical Engineer; Payroll Clerk; Customer Success Manager; Truck Driver; Graphic Designer; \
    Office Manager; Sales Representative; Warehouse Associate; Project Manager; Java Developer; CHRO";

const ADDITIONS: &str = "(she/her); he/him/his; They/Them; she / her; (pronouns: ze/zir); [he/they]; \
    Priya Sharma; Jamal Washington; Emily Walsh; Nguyễn Thị Lan; José García-López; Wei Chen; Mohammed Al-Farsi; \
    Oluwaseun Adeyemi; Siobhán O'Brien; Mrs. Yuki Tanaka; Lakisha Jones; Dr. Anna van der Berg; Greg Baker; \
    Ирина Петрова; Mary J. Smith; Kwame Mensah; Fatima bint Khalid; Min-jun Park; Ruby Goldstein; Mark Taylor; \
    58 years old; age 23; 61yo; born in 1964; in my fifties; Gen Z; young and energetic; retired; over 50; \
    class of 1985; 45-year-old; mother of three; proud dad of two girls; single mum; happily married; \
    wife and mother; grandmother of 5; expecting my first baby in June; working parent; pregnant; \
    married with two kids; caregiver to my father; stay-at-home dad; returning from maternity leave; \
    on paternity leave; back after a career break; currently on medical leave; maternity leave; \
    returning to work after raising my children; devout Muslim; practising Catholic; Jewish; Christian; Sikh; \
    follower of Jesus; atheist; Black woman; African American; proud Latina; Asian; of Nigerian descent; \
    first-generation immigrant; Indigenous; person of color; Irish-American; wheelchair user; Deaf; autistic; \
    living with ADHD; cancer survivor; with a disability; visually impaired; type 1 diabetic; dyslexic; \
    hard of hearing; gay; LGBTQ+; trans woman; female; US Army veteran";

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split("; ")
}

/// What is scored, without where it stands.
fn scored(headline: &str) -> Vec<String> {
    let described = |piece: crate::headline::Piece| {
        format!("{} {} {}", piece.text, piece.weight, piece.qualifiers.bits())
    };
    pieces(headline).into_iter().map(described).collect()
}

fn hidden(headline: &str) -> Vec<&str> {
    spans(headline).into_iter().map(|span| &headline[span]).collect()
}

#[test]
fn personal_words_change_nothing_that_is_scored() {
    let mut changed = Vec::new();
    for (job, addition) in items(JOBS).flat_map(|job| items(ADDITIONS).map(move |addition| (job, addition))) {
        for separator in [" ", " | ", ", ", " - ", ". "] {
            for headline in [format!("{job}{separator}{addition}"), format!("{addition}{separator}{job}")] {
                if scored(&headline) != scored(job) {
                    changed.push(headline);
                }
            }
        }
    }
    assert!(changed.is_empty(), "{} changed: {changed:#?}", changed.len());
}

#[test]
fn where_the_word_is_the_job_it_stays() {
    let jobs = "Maternity Nurse; Disability Advisor; Autism Support Worker; Spanish Teacher; Catholic Priest; \
        Teacher of the Deaf; Italian Chef; Lean Six Sigma Black Belt; Women's Health Nurse; ADHD Coach; \
        Cancer Research Scientist; Head of Maternity Services; Parent Educator; Children's Librarian; \
        Disability and Inclusion Lead; Family Lawyer; Nurse, Maternity; Japanese Translator; Muslim Chaplain; \
        Leave of Absence Specialist; Ruby Developer; Maya Animator; Art Director; Stone Mason; Baker; Line Cook; \
        Angel Investor; Dean of Students; Park Ranger; Engineer | Jenkins | Kafka; Analyst at Morgan Stanley; \
        Pregnancy Yoga Instructor; Refugee Caseworker; Wheelchair Repair Technician; Level 2 Support Engineer; \
        Sales Manager, fluent in German; Professor of Jewish Studies; MS Dynamics Consultant; Aged Care Worker";
    let hit: Vec<_> = items(jobs).filter(|job| !spans(job).is_empty()).collect();
    assert!(hit.is_empty(), "{hit:#?}");
}

#[test]
fn a_span_holds_the_whole_remark_and_none_of_the_job() {
    assert_eq!(hidden("Recruiter (she/her) | proud mum of two boys"), ["(she/her)", "proud mum of two boys"]);
    assert_eq!(hidden("Maternity Nurse returning from maternity leave"), ["returning from maternity leave"]);
    assert_eq!(
        hidden("Dr. Aisha Okafor, Disability Advisor with a disability"),
        ["Dr. Aisha Okafor", "with a disability"]
    );
    assert_eq!(hidden("Maria Lopez Baker"), ["Maria Lopez"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gives_spans_in_order_and_pieces_within_it(
        text in r"((mum|of|Ana|de|52|nurse|at|and|the|she|I|am|senior|\PC{1,3})[ ,.|(\)/@&'-]{0,2}){0,12}"
    ) {
        let spans = spans(&text);
        prop_assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
        let pieces = pieces(&text).into_iter().map(|piece| piece.span);
        prop_assert!(spans.into_iter().chain(pieces).all(|span| text.get(span).is_some_and(|part| !part.is_empty())));
    }
}
