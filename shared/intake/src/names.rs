//! What a header's name says of its column.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use shortlist_domain::{Field, words::fold};

use crate::vocabulary::{self, LAST_RESORT, SURE, USUAL, VAGUE};

/// Longer than any header that we know. A title or a headline is not worth taking apart.
const LONGEST: usize = 120;

/// A list from the vocabulary.
pub(crate) struct Words(HashSet<String>);

impl Words {
    pub(crate) fn new(list: &str) -> Self {
        Self(list.split(',').map(squash).collect())
    }

    /// Whether `text` is one of the list.
    pub(crate) fn has(&self, text: &str) -> bool {
        self.0.contains(&squash(text))
    }

    /// Whether any word of `text` is one of the list.
    pub(crate) fn within(&self, text: &str) -> bool {
        fold(text).split_whitespace().any(|word| self.0.contains(word))
    }
}

static NAMES: LazyLock<HashMap<String, (Field, u8)>> = LazyLock::new(|| {
    let lists = vocabulary::NAMES.iter();
    lists
        .flat_map(|&(field, strength, list)| {
            list.split(',').map(move |name| (squash(name), (field, strength)))
        })
        .collect()
});
static OTHER_NAMES: LazyLock<Words> = LazyLock::new(|| Words::new(vocabulary::OTHER_NAMES));
static FILLERS: LazyLock<Words> = LazyLock::new(|| Words::new(vocabulary::FILLERS));
static CURRENT: LazyLock<Words> = LazyLock::new(|| Words::new(vocabulary::CURRENT));
static NOT_THEIRS: LazyLock<Words> = LazyLock::new(|| Words::new(vocabulary::NOT_THEIRS));
static CONTACT: LazyLock<Words> = LazyLock::new(|| Words::new(vocabulary::CONTACT));
static APPLICATION: LazyLock<Words> = LazyLock::new(|| Words::new(vocabulary::APPLICATION));

/// What a header means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// A known name of a field, with how surely it means that field.
    Named(Field, u8),
    /// An unknown name that has a field's word in it.
    Hinted(Field, u8),
    /// A known name of something else.
    Other,
    /// Someone else's, such as "Company City".
    NotTheirs,
    Unknown,
}

impl Meaning {
    pub(crate) fn of(header: &str) -> Self {
        if matches!(header.trim(), "#" | "№") {
            return Self::Named(Field::Id, VAGUE);
        } else if header.len() > LONGEST {
            return Self::Unknown;
        }
        let spaced = fold(&split_camel_case(header)).replace("linked in", "linkedin");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let without = |lists: &[&Words]| -> String {
            words.iter().filter(|word| !lists.iter().any(|list| list.0.contains(**word))).copied().collect()
        };
        let has = |word| words.contains(&word);
        let named = [words.concat(), without(&[&FILLERS]), without(&[&FILLERS, &CURRENT])];
        if let Some(&(field, strength)) = named.iter().find_map(|name| NAMES.get(name)) {
            let strength = match field {
                Field::Id | Field::Name if has("business") || names_number_to_call(&words) => {
                    return Self::Other;
                }
                Field::Id if has("linkedin") => LAST_RESORT,
                Field::Title if CURRENT.within(&spaced) => SURE,
                Field::Link if has("linkedin") => SURE,
                // In an address book, "Business City" is where the office is.
                Field::Location | Field::City | Field::State | Field::Country
                    if has("business") || has("work") =>
                {
                    strength - 1
                }
                _ => strength,
            };
            return Self::Named(field, strength);
        } else if named.iter().any(|name| OTHER_NAMES.0.contains(name)) {
            return Self::Other;
        } else if without(&[&FILLERS, &CURRENT]) == "organizationtitle" {
            // Address books keep the title with the employer.
            return Self::Hinted(Field::Title, VAGUE);
        } else if is_title_with_company(&without(&[&FILLERS, &CURRENT]), header) {
            return Self::Hinted(Field::Title, USUAL);
        } else if NOT_THEIRS.within(&spaced)
            || words.iter().any(|word| word.parse::<u8>().is_ok_and(|n| n > 1))
        {
            return Self::NotTheirs;
        }
        // "Job Location" and "Job ID" are the vacancy's.
        let theirs = !has("job");
        match words[..] {
            _ if has("headline") => Self::Hinted(Field::Headline, SURE - 1),
            [.., "id"] if theirs => Self::Hinted(Field::Id, LAST_RESORT),
            _ if has("linkedin") || has("profile") && has("url") => Self::Hinted(Field::Link, VAGUE),
            _ if has("title") || has("position") || has("occupation") => Self::Hinted(Field::Title, VAGUE),
            _ if has("email") => Self::Hinted(Field::Email, VAGUE),
            _ if has("connections") => Self::Hinted(Field::Connections, VAGUE),
            [.., "city"] if theirs => Self::Hinted(Field::City, VAGUE),
            [.., "state" | "region"] if theirs => Self::Hinted(Field::State, VAGUE),
            [.., "country"] if theirs => Self::Hinted(Field::Country, VAGUE),
            _ if has("location") && theirs => Self::Hinted(Field::Location, VAGUE),
            // Such as "Poste (FR)", or "Berufsbezeichnung / Job title".
            _ => match header.split(['(', '（', '[', '/']).next().and_then(|first| NAMES.get(&squash(first)))
            {
                Some(&(field, strength)) => Self::Hinted(field, strength.min(USUAL) - 1),
                None => Self::Unknown,
            },
        }
    }

    /// Whether a cell with this meaning is evidence that its row is the header.
    pub(crate) fn is_known(self) -> bool {
        // "No" is more often an answer than a number.
        matches!(self, Self::Named(..) | Self::Other) && self != Self::Named(Field::Id, VAGUE)
    }

    pub(crate) fn field(self) -> Option<(Field, u8)> {
        match self {
            Self::Named(field, strength) | Self::Hinted(field, strength) => Some((field, strength)),
            _ => None,
        }
    }
}

/// Such as "Current role & company". With nothing between the words, it would be the company of that role.
fn is_title_with_company(squashed: &str, header: &str) -> bool {
    let rest = ["jobtitle", "title", "role", "position"].iter().find_map(|word| squashed.strip_prefix(word));
    let between = rest.and_then(|rest| rest.strip_suffix("company").or(rest.strip_suffix("employer")));
    matches!(between, Some("and" | "at")) || between == Some("") && header.contains(['&', '/', '@', '+'])
}

pub(crate) fn names_contact(header: &str) -> bool {
    let spaced = fold(&split_camel_case(header)).replace("linked in", "linkedin");
    CONTACT.within(&spaced) || names_number_to_call(&spaced.split_whitespace().collect::<Vec<_>>())
}

fn names_number_to_call(words: &[&str]) -> bool {
    matches!(
        words,
        [
            ..,
            "contact" | "work" | "home" | "direct" | "personal" | "business",
            "number" | "no" | "details" | "info"
        ]
    )
}

pub(crate) fn names_application(header: &str) -> bool {
    APPLICATION.within(&split_camel_case(header))
}

/// `text` folded, without its spaces.
pub(crate) fn squash(text: &str) -> String {
    fold(text).replace(' ', "")
}

/// "profileUrl2" as "profile Url 2".
fn split_camel_case(header: &str) -> String {
    let mut split = String::new();
    for c in header.chars() {
        if split.ends_with(char::is_lowercase) && (c.is_uppercase() || c.is_ascii_digit()) {
            split.push(' ');
        }
        split.push(c);
    }
    split
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_listed_for_two_fields() {
        for (field, _, list) in vocabulary::NAMES {
            for name in list.split(',') {
                assert!(!squash(name).is_empty() && NAMES[&squash(name)].0 == *field, "{name}");
            }
        }
    }
}
