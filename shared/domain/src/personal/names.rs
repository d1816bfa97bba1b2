//! Finding a person's name in a headline.
//!
//! No list holds every name, so a listed name vouches for an unknown word beside it. Many names are also words of
//! work ("Mason", "Ruby", "Art"), so those count only beside a surer one.

use super::SENSITIVE;
use crate::lexicon::{COMMON, Gap, List, Word};

/// The most words in a name, with its initials and particles.
const LONGEST: usize = 6;

/// A word in this many titles is no name, whatever the lists say.
const NEVER_A_NAME: u32 = 100;

/// What one word could be in a name.
#[derive(Clone, Copy, Default)]
struct Guess {
    given: bool,
    family: bool,
    /// Neither a listed name nor a known word, and shaped like a name.
    unknown: bool,
    /// Written as a name is: with a capital, or in a script that has none.
    capital: bool,
    /// An initial, or a word such as "van".
    small: bool,
    /// It has a meaning at work too.
    work: bool,
    /// That meaning is the likelier one.
    common: bool,
}

impl Guess {
    fn new(headline: &str, word: &Word) -> Self {
        let written = &headline[word.span.clone()];
        let small =
            word.is(List::NamePart) || word.key.len() == 1 && headline[word.span.end..].starts_with('.');
        let never = [List::Rank, List::Junior, List::Aspiring, List::Seeking, List::Organisation, List::Term];
        let is_worded = word.is_any(&[List::Function, List::Article]) && word.key != "will";
        if !small
            && (word.is_any(&never) || word.is_job() || word.titles >= NEVER_A_NAME)
            && !word.is(List::Surname)
        {
            return Self::default();
        }
        let (given, family) = word.as_name();
        let tool = word.is(List::Tool) || word.spelled().is_some();
        let listed = tool
            || word.is_any(&[
                List::Function,
                List::Article,
                List::Praise,
                List::Filler,
                List::Verb,
                List::Number,
            ]);
        // "MLOps" and "AWS" are not shaped like names, unless the whole headline is in capitals.
        let shaped = written.chars().all(|c| c.is_alphabetic() || matches!(c, '\'' | '’') || !c.is_ascii())
            && (!written.chars().skip(1).any(char::is_uppercase)
                || written.starts_with("Mc")
                || written.contains(['\'', '’'])
                || written.len() > 4 && !written.chars().any(char::is_lowercase));
        let is_acronym = !shaped && written.len() < 5 && headline.chars().any(char::is_lowercase);
        Self {
            given: given && !is_acronym && !is_worded,
            family: family && !is_acronym,
            unknown: !given && !family && !word.known && !listed && !word.is_job() && shaped,
            capital: !written.starts_with(char::is_lowercase),
            small,
            work: word.known || listed,
            common: word.titles >= COMMON || listed,
        }
    }

    fn listed(self) -> bool {
        self.given || self.family
    }

    /// A listed name and nothing else.
    fn sure(self) -> bool {
        self.listed() && !self.work
    }
}

/// Marks the words of each name, and of the "Mrs" or "I am" before it.
pub(super) fn mark(headline: &str, words: &[Word], personal: &mut [bool]) {
    let guess = |(word, &taken): (&Word, &bool)| match Guess::new(headline, word) {
        // "Christian" and "Young" may be part of a name, but vouch for none.
        guess if taken => Guess { unknown: word.gap == Gap::Joined, work: true, common: true, ..guess },
        // It has been found to be the job.
        _ if word.is_any(&SENSITIVE) => Guess::default(),
        guess => guess,
    };
    let guesses: Vec<_> = words.iter().zip(&*personal).map(guess).collect();
    let jobs = words.iter().zip(&*personal).filter(|(word, taken)| word.is_job() && !**taken).count();
    let mut at = 0;
    while at < words.len() {
        let before = words[at].touches().then(|| &words[at - 1]);
        let titled = before.is_some_and(|before| before.is(List::Honorific));
        let continues_a_title = words[at].paired && before.is_some_and(|before| !before.is_job());
        let run =
            Run { words: &words[at..], guesses: &guesses[at..], titled, jobs, starts_headline: at == 0 };
        let length = if continues_a_title { 0 } else { run.length() };
        // After these stands an employer or a place.
        let governed =
            before.is_some_and(|before| ["at", "of", "in", "for", "the", "from"].contains(&&*before.key));
        if length > 0 && !governed && words[at].gap != Gap::At {
            let honorifics =
                words[..at].iter().rev().take_while(|word| titled && word.is(List::Honorific)).count();
            personal[at - honorifics..at + length].fill(true);
        }
        at += length.max(1);
    }
}

/// The rest of a headline, from where a name may start.
struct Run<'a> {
    words: &'a [Word],
    guesses: &'a [Guess],
    /// Whether "Mrs" or the like stands before it.
    titled: bool,
    /// How many job nouns the whole headline has.
    jobs: usize,
    starts_headline: bool,
}

impl Run<'_> {
    fn touches(&self, at: usize) -> bool {
        self.words.get(at).is_some_and(Word::touches)
    }

    /// How many of its words make a name.
    fn length(&self) -> usize {
        let names = self.names();
        match names.last() {
            // With the initial of "Priya S."
            Some(&last) if self.is_name(&names) => {
                let initial = self.touches(last + 1)
                    && self.words[last + 1].key.len() == 1
                    && self.guesses[last + 1].small;
                last + 1 + usize::from(initial)
            }
            _ => 0,
        }
    }

    /// The places of the words that could be its given and family names.
    fn names(&self) -> Vec<usize> {
        let (mut names, mut count) = (Vec::new(), 0);
        for (at, (word, guess)) in self.words.iter().zip(self.guesses).enumerate().take(LONGEST) {
            let goes_on = self.touches(at + 1);
            if at > 0 && !word.touches() {
                break;
            } else if guess.small && (goes_on || !guess.listed()) {
                continue;
            }
            // "Min-jun" and "García-López" count as one name each.
            let is_new = word.gap != Gap::Joined || names.is_empty();
            let wanted = count < 2 || !is_new || self.guesses[at - 1].small;
            let starts_a_title = goes_on && self.words[at + 1].paired && !self.guesses[at + 1].sure();
            let is_the_job = word.is_job()
                && self.jobs == 1
                && (count > 1 || self.starts_headline && at + 1 == self.words.len());
            let fits = match (guess.listed(), wanted) {
                _ if is_the_job => false,
                (true, true) => !starts_a_title || count > 0 && word.is(List::Surname),
                (true, false) => {
                    !starts_a_title && (!guess.common && !word.is_job() || !goes_on && !word.is_job())
                }
                (false, _) => guess.unknown && (wanted || !goes_on),
            };
            if !fits {
                break;
            }
            names.push(at);
            count += usize::from(is_new);
        }
        names
    }

    fn is_name(&self, names: &[usize]) -> bool {
        let (word, first) = (&self.words[names[0]], self.guesses[names[0]]);
        let Some(&next) = names.get(1) else {
            let alone = !word.touches() && !self.touches(1);
            let names_a_tool = self.touches(1) && self.words[1].is(List::ToolUser);
            return if self.titled || names[0] > 0 {
                first.listed() && !first.common
            } else {
                let names_a_job = self.touches(1) && self.words[1].is_job();
                let seldom_work = !first.work || alone || word.titles < 3 && !names_a_job && !word.is_job();
                // Chinese and Korean names are written as one short word.
                let unspaced = word.key.chars().all(|c| c >= '\u{3400}')
                    && word.key.chars().count() <= 4
                    && self.jobs > 0;
                !names_a_tool
                    && (first.given && !first.common && !word.is_job() && seldom_work
                        || first.sure() && alone
                        || unspaced)
            };
        };
        let (second_word, second) = (&self.words[next], self.guesses[next]);

        if second_word.paired && !second.sure() || word.is(List::Function) && !first.given {
            false
        } else if first.common && second.work {
            // "Mark Baker", but not "Brand Sales".
            first.given && second.family && (second_word.is(List::Surname) && self.jobs > 1 || self.titled)
        } else if first.given {
            !first.common || second.listed() || !word.is(List::Tool) && !word.is(List::Identity)
        } else if first.family {
            !first.common && !second.common || second.sure() && !second.family && names.len() == 2
        } else if second.unknown {
            // Two strange words beside an English job. Without one, they may be a job in another language.
            first.capital && second.capital && self.jobs > 0 && names.len() < 4
        } else {
            // An unknown word before a whole name is no part of it.
            self.titled || second.listed() && !second.common && (!second.given || names.len() == 2)
        }
    }
}
