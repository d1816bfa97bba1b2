//! The commonest words of a pool's headlines.

use std::cmp::Reverse;

use foldhash::HashMap;
use shortlist_domain::{
    personal,
    words::{fold, is_stop_word},
};
use unicode_normalization::char::is_combining_mark;

const SIGNS: [char; 3] = ['+', '#', '&'];
/// Anything longer is an address or a sentence.
const MOST_CHARS: usize = 30;

/// The `most` commonest words, each as it is most often spelt, with the count of headlines that hold it. Stop words,
/// numbers, addresses and words about the person are left out.
pub fn commonest_words<'a>(headlines: impl Iterator<Item = &'a str>, most: usize) -> Vec<(String, usize)> {
    // Folding is the slow step, so each spelling is folded once: to its word's place in `words`, if it counts.
    let mut spellings: HashMap<&str, (Option<usize>, usize)> = HashMap::default();
    let mut places: HashMap<String, usize> = HashMap::default();
    let mut words: Vec<Word> = Vec::new();
    for (number, headline) in headlines.enumerate() {
        for spelling in impersonal_words(headline) {
            let (place, times) = spellings.entry(spelling).or_insert_with(|| {
                let place = |folded| {
                    *places.entry(folded).or_insert_with(|| {
                        words.push(Word::default());
                        words.len() - 1
                    })
                };
                (counted_as(spelling).map(place), 0)
            });
            *times += 1;
            let Some(word) = place.map(|place| &mut words[place]) else { continue };
            word.headlines += usize::from(word.last_seen.replace(number) != Some(number));
            if *times > word.spelt_so {
                (word.spelling, word.spelt_so) = (spelling, *times);
            }
        }
    }
    words.sort_unstable_by_key(|word| (Reverse(word.headlines), word.spelling));
    words.iter().take(most).map(|word| (word.spelling.into(), word.headlines)).collect()
}

#[derive(Default)]
struct Word<'a> {
    spelling: &'a str,
    spelt_so: usize,
    headlines: usize,
    last_seen: Option<usize>,
}

/// The headline is split whole: cutting out the personal words first could leave half an address to be counted.
fn impersonal_words(headline: &str) -> impl Iterator<Item = &str> {
    let spans = personal::spans(headline);
    split(headline).filter(move |word| {
        let start = word.as_ptr().addr() - headline.as_ptr().addr();
        spans.iter().all(|span| span.end <= start || span.start >= start + word.len())
    })
}

/// Words as typed. Unlike [`fold`], it keeps a run of ideographs together, since one alone would say little.
fn split(text: &str) -> impl Iterator<Item = &str> {
    let is_address = |piece: &str| {
        piece.contains("://")
            || piece.starts_with("www.")
            || piece.split_once('@').is_some_and(|(_, host)| host.contains('.'))
    };
    let parts_words =
        |c: char| !(c.is_alphanumeric() || SIGNS.contains(&c) || !c.is_ascii() && is_combining_mark(c));
    let pieces = text.split_whitespace().filter(move |piece| !is_address(piece));
    pieces.flat_map(move |piece| piece.split(parts_words)).flat_map(|piece| {
        let keeps_signs = piece.contains(SIGNS) && fold(piece).contains(SIGNS);
        piece.split(move |c| !keeps_signs && SIGNS.contains(&c))
    })
}

fn counted_as(spelling: &str) -> Option<String> {
    let folded = fold(spelling).trim().to_owned();
    // A lone letter is mostly an initial, or what an apostrophe left. "IT" is a trade, and "it" is not.
    let is_word = folded.len() > 1 && folded.contains(char::is_alphabetic) && !is_stop_word(&folded);
    (is_word && (folded != "it" || spelling == "IT") && spelling.chars().count() <= MOST_CHARS)
        .then_some(folded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(headlines: &[&str], expected: &str) {
        let words = commonest_words(headlines.iter().copied(), 10);
        let words: Vec<_> = words.iter().map(|(word, times)| format!("{word} {times}")).collect();
        assert_eq!(words.join(", "), expected);
    }

    #[test]
    fn a_word_counts_once_a_headline_in_any_case_or_accent() {
        check(&["Chargée RH, RH", "chargee rh", "Chargée"], "Chargée 3, RH 2");
    }

    #[test]
    fn stop_words_numbers_addresses_and_personal_words_are_left_out() {
        check(&["The Head of IT at it's 2019 (she/her) jo@mail.example https://jo.example"], "Head 1, IT 1");
    }

    #[test]
    fn signs_and_other_scripts_stay_whole() {
        check(
            &["C++/C# R&D #hiring HR+Pay", "人事 | प्रबंधक"],
            "C# 1, C++ 1, HR 1, Pay 1, R&D 1, hiring 1, प्रबंधक 1, 人事 1",
        );
    }
}
