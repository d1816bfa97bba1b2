//! Our own lists of words and short phrases.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::{Deserialize, de::value::StrDeserializer};

use super::{Gap, Word};

/// A section of `data/personal.txt` or `data/wording.txt`.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) enum List {
    /// About the person wherever it stands: "she/her", "mum", "dyslexic".
    Identity,
    /// It leads into a name: "Mrs", "I am".
    Honorific,
    /// About the person, unless the taxonomies know it with its neighbour: "black", but "Black Belt".
    Trait,
    /// A nationality or ethnicity. It is the job beside an [`Self::OriginJob`].
    Origin,
    /// An origin that is a language too. It is also the job beside a [`Self::LanguageJob`].
    Language,
    /// A religion. It is the job beside a [`Self::FaithJob`].
    Faith,
    /// Health, leave or a status that some people's work serves. It is the job beside a [`Self::ConditionJob`].
    Condition,
    /// More often a field of work than a trait: "maternity". It is the job unless it stands alone or after a cue.
    Topic,
    /// A term of work, none of whose words is personal: "aged care".
    Term,
    OriginJob,
    LanguageJob,
    FaithJob,
    ConditionJob,
    /// It shows that the next word is said of oneself: "proud", "with".
    Cue,
    /// It belongs to a personal word that follows: "returning from".
    Before,
    /// It belongs to a personal word that it follows: "of two boys".
    After,
    /// A small word within names: "van", "bin".
    NamePart,
    /// A job noun that is common as a name: "Baker".
    Surname,
    /// It may be in the list of names, but alone it is a tool: "Ruby".
    Tool,
    /// A job noun that follows the name of a tool.
    ToolUser,
    Article,
    /// A preposition, pronoun or other word that holds a sentence together.
    Function,
    Number,
    /// It starts a motto: "helping".
    Verb,
    /// Self-description that says nothing of the work: "passionate".
    Praise,
    /// The words of a job hunt: "opportunities".
    Filler,
    Aspiring,
    Seeking,
    Junior,
    Senior,
    Executive,
    /// It gives a rank, and says little of the field.
    Rank,
    /// A job noun, whatever the taxonomies say.
    Job,
    /// No job noun, whatever they say.
    NotJob,
    /// Alone, it is seldom someone's main job: "speaker".
    Sideline,
    /// It ends the name of an employer or a school.
    Organisation,
    /// A full stop after it ends no sentence.
    Abbreviation,
}

impl List {
    pub(super) fn bit(self) -> u64 {
        1 << self as u64
    }
}

/// An item of a list, less its first word.
struct Item {
    rest: Vec<&'static str>,
    list: List,
}

static ITEMS: LazyLock<HashMap<&str, Vec<Item>>> = LazyLock::new(|| {
    let mut items: HashMap<_, Vec<_>> = HashMap::default();
    let files = [include_str!("../../data/personal.txt"), include_str!("../../data/wording.txt")];
    let mut list = List::Identity;
    for line in files.into_iter().flat_map(str::lines).filter(|line| !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            list = List::deserialize(StrDeserializer::<serde::de::value::Error>::new(name))
                .expect("each section is named for a list");
            continue;
        }
        for mut words in line.split(',').map(str::split_whitespace) {
            if let Some(first) = words.next() {
                items.entry(first).or_default().push(Item { rest: words.collect(), list });
            }
        }
    }
    items
});

/// Marks each word with the lists that hold it, alone or in a phrase.
pub(super) fn mark(words: &mut [Word]) {
    for at in 0..words.len() {
        for Item { rest, list } in ITEMS.get(words[at].key.as_str()).into_iter().flatten() {
            let Some(phrase) = words.get_mut(at..=at + rest.len()) else { continue };
            if phrase[1..].iter().zip(rest).all(|(word, key)| word.key == *key && word.gap <= Gap::And) {
                phrase.iter_mut().for_each(|word| word.lists |= list.bit());
            }
        }
    }
}
