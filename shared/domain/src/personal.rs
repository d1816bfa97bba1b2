//! The words of a headline that describe the person and not the work.
//!
//! Names, pronouns, age, family, leave, religion, ethnicity and disability are found here, once, for the scorer
//! and for the blind review. Where the word is the job, as in "Maternity Nurse", it is left alone.

mod names;
#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::lexicon::{COMMON, Gap, List, Word, words};

/// The lists of words that may be personal. Of a word in several, the first counts.
const SENSITIVE: [List; 7] =
    [List::Identity, List::Trait, List::Origin, List::Language, List::Faith, List::Condition, List::Topic];

/// The bytes of `headline` that are left out of scoring and hidden in a blind review, in order and apart.
pub fn spans(headline: &str) -> Vec<Range<usize>> {
    spans_among(headline, &words(headline))
}

/// [`spans`], for a headline that is already split into `words`.
pub(crate) fn spans_among(headline: &str, words: &[Word]) -> Vec<Range<usize>> {
    let mut personal: Vec<_> = (0..words.len()).map(|at| is_personal(words, at)).collect();
    spread(words, &mut personal);
    names::mark(headline, words, &mut personal);
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, word) in words.iter().enumerate().filter(|&(at, _)| personal[at]) {
        match spans.last_mut() {
            Some(span) if personal[at - 1] && word.gap <= Gap::Comma => span.end = word.span.end,
            _ => spans.push(word.span.clone()),
        }
    }
    spans.into_iter().map(|span| with_brackets(headline, span)).collect()
}

fn is_personal(words: &[Word], at: usize) -> bool {
    if is_age(words, at) {
        return true;
    }
    let word = &words[at];
    let Some(list) = SENSITIVE.into_iter().find(|&list| word.is(list) && !word.is(List::Term)) else {
        return false;
    };
    // Of a phrase, or of words of one kind such as "Irish American", it is the neighbours of the whole that tell.
    let start = (0..at).rev().take_while(|&at| words[at].is(list) && words[at + 1].touches()).take(4).last();
    let end =
        (at + 1..words.len()).take_while(|&at| words[at].is(list) && words[at].touches()).take(4).last();
    !is_the_job(words, start.unwrap_or(at)..end.unwrap_or(at) + 1, list)
}

/// Whether the words of `phrase`, which are in `list`, say what work is done or whom it serves.
fn is_the_job(words: &[Word], phrase: Range<usize>, list: List) -> bool {
    let first = &words[phrase.start];
    let earlier = &words[..phrase.start];
    let before = earlier.last().filter(|_| first.touches());
    let next = words.get(phrase.end).filter(|next| next.touches());
    let served: &[List] = match list {
        List::Origin => &[List::OriginJob],
        List::Language => &[List::OriginJob, List::LanguageJob],
        List::Faith => &[List::FaithJob],
        List::Condition | List::Topic => &[List::ConditionJob],
        _ => &[],
    };
    // "Teacher of the Deaf", "Head of Maternity".
    let earlier = match earlier {
        [earlier @ .., the] if the.key == "the" => earlier,
        _ => earlier,
    };
    if let [.., job, link] = earlier
        && job.is_job()
        && !job.is_any(&[List::Identity, List::Trait, List::Before, List::After])
        && ["of", "for"].contains(&link.key.as_str())
        && link.touches()
        && first.touches()
        && (matches!(list, List::Identity | List::Condition | List::Topic)
            || next.is_some_and(|next| !next.is_any(&[List::Identity, List::After])))
    {
        return true;
    }
    if matches!(list, List::Identity) {
        return false;
    }
    if before.is_some_and(|before| before.is(List::Cue) && !before.is(List::Article)) {
        return false;
    }
    let is_content = |word: &Word| !word.is_any(&[List::Function, List::Article, List::Identity]);
    let leads_on = |next: &Word| match list {
        List::Topic => is_content(next) && !next.is(List::After),
        List::Trait => is_content(next) && next.paired,
        _ => next.is_any(served) || is_content(next) && next.paired && !next.is(List::After),
    };
    let follows_on = match list {
        List::Trait | List::Topic | List::Condition => {
            first.paired && before.is_some_and(|before| is_content(before) && !before.is_job())
        }
        // "Fluent in Spanish", "Teacher, French".
        List::Language => {
            earlier.iter().rev().take(2).any(|word| word.is(List::LanguageJob)) && first.gap < Gap::At
        }
        _ => false,
    };
    let nursed = matches!(list, List::Topic) && earlier.last().is_some_and(|job| job.is(List::ConditionJob));
    // "Disability and Inclusion Lead".
    let listed = matches!(list, List::Topic)
        && words
            .get(phrase.end)
            .is_some_and(|next| next.gap == Gap::And || next.touches() && next.key == "and")
        && before.is_none();
    next.is_some_and(leads_on) || follows_on || listed || nursed && first.gap == Gap::Comma && next.is_none()
}

/// "52yo", "50s", "over 50", and a number that could be an age and stands alone.
fn is_age(words: &[Word], at: usize) -> bool {
    let word = &words[at];
    let Some((years, rest)) = word.key.split_at_checked(2) else { return false };
    if !years.parse().is_ok_and(|years: u8| years >= 16) {
        return false;
    }
    let next = words.get(at + 1).filter(|next| next.gap < Gap::Comma);
    match rest {
        "yo" | "s" | "ish" | "f" => true,
        "" | "+" if word.gap >= Gap::Comma => next.is_none(),
        "" | "+" => {
            ["over", "under", "im", "am"].contains(&&*words[at - 1].key)
                && next.is_none_or(|next| !next.is(List::Filler))
        }
        _ => false,
    }
}

/// Adds the words that belong to a personal word: "returning from" before it, "of two boys" after it.
fn spread(words: &[Word], personal: &mut [bool]) {
    let is_glue =
        |word: &Word| word.is_number() || word.is_any(&[List::Function, List::Article]) && word.key != "at";
    for at in (1..words.len()).rev() {
        let word = &words[at - 1];
        let leads_in = |word: &Word| is_glue(word) || word.is_any(&[List::Before, List::Praise]);
        let ends_a_job = (word.paired || word.is_job() && word.touches()) && !leads_in(&words[at - 2]);
        let belongs = is_glue(word) || leads_in(word) && !ends_a_job;
        personal[at - 1] |= personal[at] && words[at].gap <= Gap::And && belongs;
    }
    for (at, word) in words.iter().enumerate().skip(1) {
        let starts_a_job = words.get(at + 1).is_some_and(|next| {
            next.touches()
                && (next.paired || next.is_job() && word.titles >= COMMON)
                && !next.is_any(&[List::After, List::Function, List::Identity, List::Topic])
        });
        // "From Nigeria", "living with MS".
        let is_object = match &words[..at] {
            [.., verb, with] if with.key == "with" => verb.is(List::Identity) && with.is(List::Identity),
            [.., link] => ["from", "my", "for"].contains(&link.key.as_str()),
            [] => false,
        };
        let belongs = is_glue(word)
            || (word.is_any(&[List::After, List::Praise]) || is_object && !word.is_job()) && !starts_a_job;
        let tied = word.gap <= Gap::And || word.gap == Gap::Comma && word.is_number();
        personal[at] |= personal[at - 1] && tied && belongs;
    }
}

/// `span` with the brackets that hold nothing else, and with a closing one whose opening it holds.
fn with_brackets(headline: &str, span: Range<usize>) -> Range<usize> {
    let (before, inside, after) = (&headline[..span.start], &headline[span.clone()], &headline[span.end..]);
    match (before.ends_with(['(', '[']), after.starts_with([')', ']'])) {
        (true, true) => span.start - 1..span.end + 1,
        (false, true) if inside.contains(['(', '[']) => span.start..span.end + 1,
        _ => span,
    }
}
