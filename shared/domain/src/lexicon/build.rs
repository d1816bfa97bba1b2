//! Making the lexicon's tables from the taxonomies.

use std::collections::{BTreeMap, BTreeSet};

use super::{Gap, List, Word, word::split};

/// The tables that are made from the taxonomies, each the text of a file in `shared/domain/data`.
pub struct Tables {
    /// `words.tsv`.
    pub words: String,
    /// `pairs.tsv`.
    pub pairs: String,
    /// `acronyms.tsv`.
    pub acronyms: String,
}

impl Tables {
    /// Counts the words of distinct `titles`, notes those of `descriptions`, and keeps each of the `acronyms` (short,
    /// then long) that has one meaning and is not a word of other titles.
    pub fn new(titles: &[&str], descriptions: &[&str], acronyms: &[(&str, &str)]) -> Self {
        let mut counts: BTreeMap<String, (u32, u32)> = BTreeMap::new();
        let mut pairs = BTreeSet::new();
        for title in titles.iter().map(|title| split(title)) {
            let head = job_noun(&title);
            for (at, word) in title.iter().enumerate() {
                let (titles, heads) = counts.entry(word.key.clone()).or_default();
                *titles += 1;
                *heads += u32::from(head == Some(at));
                if word.touches() {
                    pairs.insert(format!("{} {}\n", title[at - 1].key, word.key));
                }
            }
        }
        for word in descriptions.iter().flat_map(|description| split(description)) {
            counts.entry(word.key).or_default();
        }
        let mut meanings: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (short, long) in acronyms {
            meanings.entry(short).or_default().insert(long);
        }
        meanings.retain(|short, longs| longs.len() == 1 && short.len() > 2 && !counts.contains_key(*short));
        Self {
            words: counts
                .iter()
                .map(|(key, (titles, heads))| format!("{key}\t{titles}\t{heads}\n"))
                .collect(),
            pairs: pairs.into_iter().collect(),
            acronyms: meanings
                .iter()
                .flat_map(|(short, longs)| longs.iter().map(move |long| format!("{short}\t{long}\n")))
                .collect(),
        }
    }
}

/// Where a title's job noun stands: last before any comma or preposition, as in "Director of Sales". Plurals and
/// activities, which the taxonomies also list, have none.
fn job_noun(title: &[Word]) -> Option<usize> {
    let ends = |word: &Word| word.gap >= Gap::Comma || ["of", "for", "in", "to"].contains(&word.key.as_str());
    let at = title.iter().skip(1).position(|word| ends(word) && word.gap != Gap::Joined);
    let at = at.or(title.len().checked_sub(1))?;
    let key = &title[at].key;
    let plural = key.ends_with('s') && !key.ends_with("ss");
    let activity = ["ing", "ion", "ment", "ity", "ance", "ogy"].iter().any(|end| key.ends_with(end));
    (key.len() > 2 && !plural && !activity && !title[at].is_number()).then_some(at)
}

/// A title less the word of rank that ends or starts it: "sales" for "Sales Manager" and for "Head of Sales".
pub fn field_of(title: &str) -> &str {
    match &split(title)[..] {
        [.., before, last] if last.is(List::Rank) => &title[..before.span.end],
        [first, of, next, ..] if first.is(List::Rank) && of.key == "of" => &title[next.span.start..],
        [first, next, ..] if first.is(List::Rank) => &title[next.span.start..],
        _ => title,
    }
}
