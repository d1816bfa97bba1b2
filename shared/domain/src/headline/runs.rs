//! Cutting a headline's words into runs that each say one thing.
//!
//! The taxonomies say which words are job nouns and which words follow each other in titles. That finds where a job
//! starts and ends even where no separator marks it.

use std::ops::Range;

use crate::{
    Qualifiers,
    lexicon::{COMMON, Gap, List, Word},
};

/// What ties a run to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    /// Nothing at all stands between them.
    Touching,
    And,
    Of,
    /// "for" or "in".
    For,
    Comma,
    /// The run is an employer.
    At,
    /// Any other preposition, or a verb: the run starts with its object.
    Governed,
    /// Words that are passed over, such as praise.
    Aside,
    Break,
}

/// Words that say one thing.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub words: Range<usize>,
    pub link: Link,
    /// Whether it stands inside a sentence, such as "Helping teams do their best work".
    pub in_motto: bool,
    /// Whether it is hoped for.
    pub aspiring: bool,
    pub qualifiers: Qualifiers,
}

impl Run {
    pub fn is_title(&self, words: &[Word]) -> bool {
        words[self.words.clone()].iter().any(Word::is_job)
    }
}

/// Whether the taxonomies know `words` in this order, between any small words.
pub(super) fn is_field(words: &[Word]) -> bool {
    let is_small = |word: &Word| word.is_any(&[List::Function, List::Article]);
    let follows = |pair: &[Word]| {
        let [before, word] = pair else { return true };
        word.paired || !word.touches() || is_small(before) || is_small(word) || before.is(List::Rank)
    };
    words.iter().all(|word| word.titles > 0 || is_small(word) || word.spelled().is_some())
        && words.windows(2).all(follows)
}

/// The runs of a headline, and the qualifiers that stand apart from any run and so apply to all.
pub(super) fn find(words: &[Word]) -> (Vec<Run>, Qualifiers) {
    let (cut, mut everywhere) = cut(words);
    let mut runs: Vec<Run> = Vec::new();
    for run in cut.into_iter().flat_map(|run| trim(run, words)).flatten() {
        match runs.last_mut() {
            Some(last) if joins(last, &run, words) => last.words.end = run.words.end,
            _ => runs.push(run),
        }
    }
    for run in &mut runs {
        let has = |list| words[run.words.clone()].iter().any(|word| word.is(list));
        let (junior, senior, executive) = (has(List::Junior), has(List::Senior), has(List::Executive));
        run.qualifiers = run.qualifiers.or(Qualifiers { junior, senior, executive, ..Qualifiers::default() });
    }
    let only_qualifies = |run: &Run| {
        let level = |word: &Word| word.is_any(&[List::Junior, List::Senior]) || word.key == "level";
        words[run.words.clone()].iter().all(|word| level(word) && !word.is_job())
    };
    if !runs.iter().all(only_qualifies) {
        everywhere = runs
            .extract_if(.., |run| only_qualifies(run))
            .fold(everywhere, |all, run| all.or(run.qualifiers));
    }
    (runs, everywhere)
}

/// Whether the word at `at` says something about work.
fn is_content(words: &[Word], at: usize) -> bool {
    const PASSED: [List; 5] = [List::Verb, List::Praise, List::Filler, List::Aspiring, List::Seeking];
    let (word, next) = (&words[at], words.get(at + 1).filter(|next| next.touches()));
    let is_small = |word: &Word| word.is_any(&[List::Function, List::Article]);
    let is_plain = |word: &Word| !is_small(word) && !word.is_any(&PASSED);
    if is_small(word) {
        // "Go-to-market", "Walk-in".
        return word.gap == Gap::Joined && is_plain(&words[at - 1]);
    }
    if word.is_number() {
        return word.paired && is_plain(&words[at - 1]) && next.is_some_and(is_plain);
    }
    // "Data-driven", "customer-focused".
    if next.is_some_and(|next| next.gap == Gap::Joined && next.is(List::Praise) && !next.paired) {
        return false;
    }
    let in_a_title = next.is_some_and(|next| next.paired && is_plain(next))
        || word.paired && is_plain(&words[at - 1]) && !word.is(List::Filler)
        || word.is(List::Verb) && word.key.ends_with("ing") && next.is_some_and(Word::is_job);
    in_a_title && !word.is_any(&[List::Aspiring, List::Seeking])
        || is_plain(word) && !starts_a_motto(word, next)
}

/// A verb that no title holds, at the start of a clause: "Unlocking growth".
fn starts_a_motto(word: &Word, next: Option<&Word>) -> bool {
    word.gap == Gap::Break
        && word.titles == 0
        && word.key.ends_with("ing")
        && next.is_some_and(|next| !next.is_job())
}

/// Cuts at each separator, at each word that is passed over, and after each job noun that ends a title.
fn cut(words: &[Word]) -> (Vec<Run>, Qualifiers) {
    let fresh =
        |link| Run { words: 0..0, link, in_motto: false, aspiring: false, qualifiers: Qualifiers::default() };
    let (mut runs, mut everywhere) = (Vec::<Run>::new(), Qualifiers::default());
    // What the next run will be, and the cues since the last one.
    let (mut next, mut unused) = (fresh(Link::Break), Qualifiers::default());
    for (at, word) in words.iter().enumerate() {
        if word.gap >= Gap::Comma {
            everywhere = everywhere.or(std::mem::take(&mut unused));
        }
        match word.gap {
            Gap::Break => next = fresh(Link::Break),
            Gap::At => next = fresh(Link::At),
            Gap::Comma => next = fresh(Link::Comma),
            Gap::And if next.link == Link::Touching => next.link = Link::And,
            _ => {}
        }
        if !is_content(words, at) {
            // "Coffee lover".
            if let Some(run) =
                runs.last_mut().filter(|run| next.link == Link::Touching && !run.is_title(words))
            {
                run.in_motto |= word.is(List::Praise)
                    && words.get(at + 1).is_none_or(|next| !next.touches() || next.key == "and");
            }
            pass_over(word, &mut next);
            if word.is_any(&[List::Aspiring, List::Seeking]) {
                unused = next.qualifiers;
            }
            continue;
        }
        let continues = next.link == Link::Touching
            && (word.paired || word.gap == Gap::Joined || !words[at - 1].is_job());
        match runs.last_mut() {
            Some(run) if continues => run.words.end = at + 1,
            _ => runs.push(Run { words: at..at + 1, ..next.clone() }),
        }
        (next.link, unused) = (Link::Touching, Qualifiers::default());
    }
    (runs, everywhere.or(unused))
}

/// Notes what a word that is no part of any run says about the next one.
fn pass_over(word: &Word, next: &mut Run) {
    let touching = next.link == Link::Touching;
    if word.is_any(&[List::Aspiring, List::Seeking]) && !(word.is(List::Filler) && word.key != "available") {
        next.aspiring |= word.is(List::Aspiring);
        next.qualifiers.aspiring = next.aspiring;
        next.qualifiers.seeking |= word.is(List::Seeking);
        (next.link, next.in_motto) = (Link::Aside, false);
        return;
    }
    next.link = match word.key.as_str() {
        "at" => Link::At,
        _ if next.link == Link::At => Link::At,
        "and" | "or" if touching => Link::And,
        "of" if touching => Link::Of,
        "for" | "in" if touching => Link::For,
        "the" => {
            if touching {
                Link::Aside
            } else {
                next.link
            }
        }
        "a" | "an" | "as" | "and" | "or" | "i" | "im" | "am" => {
            next.in_motto &= word.key != "as";
            Link::Aside
        }
        _ if word.is_any(&[List::Praise, List::Filler]) || word.is_number() => {
            if matches!(next.link, Link::Break | Link::Comma) { next.link } else { Link::Aside }
        }
        _ => {
            next.in_motto = !next.qualifiers.seeking && !next.aspiring;
            Link::Governed
        }
    };
}

/// Parts a title from a motto, an employer or a name that runs into it.
fn trim(run: Run, all: &[Word]) -> [Option<Run>; 2] {
    let words = &all[run.words.clone()];
    let Some(noun) = words.iter().rposition(Word::is_job) else { return [Some(run), None] };
    let qualifies = |word: &Word| word.is_any(&[List::Rank, List::Senior, List::Junior]);
    let chained = |at: usize| words[at].paired || words[at].gap == Gap::Joined || qualifies(&words[at - 1]);
    // From here on, each word follows the one before it in some title.
    let chain = (1..=noun).rev().find(|&at| !chained(at)).unwrap_or(0);
    let stranger = |word: &Word| word.titles == 0 && !word.is(List::Tool) && word.spelled().is_none();
    // An employer may end in a word that titles start with too, as "university" does.
    let employer =
        if stranger(&words[0]) { &words[..chain.max(noun.saturating_sub(1))] } else { &words[..chain] };
    let start = if let Some(at) = employer
        .iter()
        .rposition(|word| word.is(List::Organisation))
        .filter(|&at| at > 0 && !words[at + 1..].iter().all(qualifies))
    {
        at + 1
    } else if run.link == Link::At {
        if chain < noun { chain } else { 0 }
    } else if run.in_motto && run.link != Link::Aside {
        chain.min(noun.saturating_sub(1).max(1))
    } else if chain >= 2 && chain < noun && stranger(&words[0]) && !words[..chain].iter().any(qualifies) {
        chain
    } else {
        0
    };
    if start == 0 {
        return [Some(run), None];
    }
    let cut = run.words.start + start;
    let title = Run { words: cut..run.words.end, link: Link::Aside, in_motto: false, ..run.clone() };
    [Some(Run { words: run.words.start..cut, ..run }), Some(title)]
}

/// Whether `run` goes on with what `last` says.
fn joins(last: &Run, run: &Run, all: &[Word]) -> bool {
    let (left, right) = (&all[last.words.clone()], &all[run.words.clone()]);
    let (left_is_title, right_is_title) = (last.is_title(all), run.is_title(all));
    if last.link == Link::At {
        return matches!(run.link, Link::Touching | Link::And | Link::Of | Link::For)
            && !(right_is_title && right.len() > 1);
    }
    let all_in = |words: &[Word], list| words.iter().all(|word| word.is(list) || word.is(List::Senior));
    let ends_a_title = left.last().is_some_and(Word::is_job);
    // "Director" or "Senior Engineer" alone wants its field, wherever that stands.
    let is_bare =
        ends_a_title && all_in(&left[..left.len() - 1], List::Rank) && !all_in(left, List::Sideline);
    let is_of_work = |word: &Word| word.known && (word.titles == 0 || word.titles >= COMMON);
    let names_a_field = !right_is_title
        && !run.in_motto
        && !right.iter().any(|word| word.is(List::Organisation))
        && (is_field(right) || all_in(left, List::Rank) && right.iter().all(is_of_work));
    match run.link {
        Link::Of => true,
        Link::And if left_is_title && right_is_title => {
            !ends_a_title && left.iter().all(|word| word.key != "of")
        }
        Link::And => !ends_a_title,
        // "Editor in Chief".
        Link::For if all_in(right, List::Rank) => ends_a_title,
        Link::For | Link::Comma => is_bare && names_a_field,
        Link::Touching if right_is_title => {
            all_in(left, List::Rank)
                || (left.len() == 1 || right.len() == 1 || all_in(right, List::Rank))
                    && !all_in(right, List::Sideline)
                    && !all_in(left, List::Sideline)
        }
        Link::Touching => is_bare && names_a_field,
        Link::At | Link::Governed | Link::Aside | Link::Break => false,
    }
}
