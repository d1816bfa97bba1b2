//! TF-IDF, the mean of word vectors, and golf.

use super::*;

#[track_caller]
fn check(
    method: impl FnOnce(Arc<Corpus>) -> BagOfWords,
    headlines: &[&str],
    keywords: &[&str],
    expected: &[f32],
) {
    let method = method(Arc::new(Corpus::new(headlines, keywords)));
    let scores = asking(headlines, keywords, &[], |_| vec![1.0], |query| method.scores(query));
    assert_eq!(scores.len(), expected.len());
    assert!(
        scores.iter().zip(expected).all(|(score, expected)| (score.get() - expected).abs() < 1e-6),
        "{scores:?}"
    );
}

#[test]
fn tfidf_gives_the_scores_of_scikit_learn() {
    let headlines =
        ["HR Manager", "Head of HR and HR systems", "Sales manager at Acme", "Nurse", "HR Manager"];
    let expected = [1.0, 0.486_240_4, 0.451_891, 0.5_f32.sqrt(), 1.0];
    check(tfidf, &headlines, &["hr manager unheard", "nurse sales"], &expected);
}

#[test]
fn a_text_with_no_known_word_scores_zero() {
    check(tfidf, &["Nurse", "of the", "🚀"], &["the", "nurse"], &[1.0, 0.0, 0.0]);
}

#[test]
fn word_vectors_are_averaged_without_stop_words_and_unknown_words() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "the 9 9\nnurse 3 0\nchef 0 4\ncarer 1 0\nthief -1 0\n").unwrap();
    let method = |corpus| word_vectors(corpus, file.path()).unwrap();
    check(
        method,
        &["The nurse, chef xyz", "Nurse", "Chef", "Thief", "xyz"],
        &["carer"],
        &[0.6, 1.0, 0.0, 0.0, 0.0],
    );
}

fn play(headlines: &[&str], scores: [Vec<f32>; 2]) -> Scorecard {
    let members = scores.map(|scores| ("fixed", Box::new(Fixed(scores)) as _));
    asking(
        headlines,
        &["role"],
        &[],
        |_| vec![1.0],
        |query| Ensemble::new(headlines, members.into()).play(query),
    )
}

#[test]
fn equal_headlines_share_a_place_and_crowd_no_one_out() {
    let card = play(&["a", "A!", "b", "c"], [vec![0.9, 0.9, 0.5, 0.1], vec![0.6, 0.6, 0.2, 0.7]]);
    assert_eq!(card.methods[0].places, [1, 1, 2, 3]);
    assert_eq!(card.penalties, [0.5, 0.5, 1.5, 1.0]);
    assert_eq!(card.golf.places, [1, 1, 3, 2]);
}

#[test]
fn penalties_stop_at_ten_and_mean_place_orders_those_at_the_cap() {
    let headlines: Vec<String> = (0..40).map(|number| number.to_string()).collect();
    let falling: Vec<f32> = (0..40).map(|number| 1.0 - number as f32 / 40.0).collect();
    let mut other = falling.clone();
    // The last by one method is first by the other, and number 20 is last there.
    (other[39], other[0], other[20]) = (1.0, 0.99, 0.0);
    let card = play(&Vec::from_iter(headlines.iter().map(String::as_str)), [falling, other]);
    assert_eq!([0, 39, 10, 20].map(|at| card.penalties[at]), [0.5, 5.0, 10.0, 10.0]);
    assert!([39, 10, 21, 20, 35].map(|at| card.golf.places[at]).is_sorted_by(|a, b| a < b));
}
