//! What a column's first values say of it.

use std::sync::LazyLock;

use foldhash::HashSet;
use shortlist_domain::{Field, Identity, words::is_blank};

use crate::{count, names::Words, vocabulary};

static JOB_WORDS: LazyLock<Words> = LazyLock::new(|| Words::new(vocabulary::JOB_WORDS));
static SALUTATIONS: LazyLock<Words> = LazyLock::new(|| Words::new(vocabulary::SALUTATIONS));
static STEPS: LazyLock<Words> = LazyLock::new(|| Words::new(vocabulary::STEPS));

/// The values of one column in the first rows, without the blanks.
pub(crate) struct Contents<'a>(Vec<&'a str>);

impl<'a> Contents<'a> {
    pub(crate) fn new(cells: impl Iterator<Item = &'a str>) -> Self {
        Self(cells.map(str::trim).filter(|cell| !is_blank(cell)).collect())
    }

    pub(crate) fn filled(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn distinct(&self) -> usize {
        self.0.iter().collect::<HashSet<_>>().len()
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.filled() > 2 && self.distinct() == 1
    }

    /// Whether there are values, and `test` holds for more than half of them.
    pub(crate) fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        self.0.iter().filter(|value| test(value)).count() * 2 > self.0.len()
    }

    /// Whether these values could be `field`. A column that is empty so far could be anything.
    pub(crate) fn suits(&self, field: Field) -> bool {
        self.0.is_empty()
            || match field {
                Field::Link => self.0.iter().any(|value| Identity::is_profile_link(value)),
                Field::Email => self.0.iter().any(|value| Identity::is_email(value)),
                Field::Connections => {
                    let is_count = |value: &&str| {
                        !is_address(value) && count::parse(value).is_some_and(|count| count < 10_000_000)
                    };
                    self.0.iter().any(is_count)
                }
                Field::Id => self.distinct() * 2 > self.filled().min(8) - 1 && !self.mostly(is_address),
                Field::Headline | Field::Title => {
                    !self.mostly(|value| is_datum(value) || SALUTATIONS.has(value))
                }
                Field::State => !self.mostly(|value| is_datum(value) || STEPS.has(value)),
                _ => !self.mostly(is_datum),
            }
    }

    /// The field that these values show, under a name that says nothing.
    pub(crate) fn shows(&self) -> Option<Field> {
        if self.is_constant() {
            None
        } else if self.mostly(is_email) {
            Some(Field::Email)
        } else if self.mostly(|value| value.contains("/in/") && Identity::is_profile_link(value)) {
            Some(Field::Link)
        } else if self.mostly(names_a_job) {
            Some(Field::Title)
        } else {
            None
        }
    }

    /// Whether a fair share of the values are emails, links or phone numbers.
    pub(crate) fn reach_someone(&self) -> bool {
        self.0.iter().filter(|value| is_address(value) || is_phone(value)).count() * 5 > self.filled()
    }
}

pub(crate) fn names_a_job(text: &str) -> bool {
    !is_address(text) && JOB_WORDS.within(text)
}

/// Whether `text` is a number, a date, an email or a link, and so is neither a header nor a headline.
pub(crate) fn is_datum(text: &str) -> bool {
    let numeric = || {
        text.contains(char::is_numeric) && !text.contains(|c: char| c.is_alphabetic() && c != 'T' && c != 'Z')
    };
    numeric() || is_address(text)
}

/// Whether a text under a name such as "Title" is really a whole headline.
pub(crate) fn is_full_headline(text: &str) -> bool {
    const SIGNS: [&str; 8] = [" at ", "@", "|", "•", "·", "spiring ", "eeking ", "ooking for "];
    text.chars().count() > 60 || SIGNS.iter().any(|sign| text.contains(sign))
}

pub(crate) fn is_address(text: &str) -> bool {
    let text = text.trim();
    is_email(text) || !text.contains(' ') && ["://", "www.", ".com/"].iter().any(|sign| text.contains(sign))
}

fn is_email(text: &str) -> bool {
    !text.contains(' ') && Identity::is_email(text)
}

fn is_phone(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    (9..=15).contains(&digits)
        && text.contains(['+', '(', '-', ' '])
        && text.chars().all(|c| c.is_ascii_digit() || "'+()-. ".contains(c))
}
