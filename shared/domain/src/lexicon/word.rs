//! A text as words, and what stands between them.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::{ACRONYMS, JARGON, List, NAMES, PAIRS, SPELLED, WORDS, lists};
use crate::words::fold;

/// What stands before a word, from the closest tie to the widest break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    /// A hyphen or a dot with no space: "Node.js".
    Joined,
    Space,
    /// `&`, `+`, or a slash with no space.
    And,
    /// A comma, a colon, a dash or a bracket.
    Comma,
    /// `@`.
    At,
    /// A bar, a bullet, an emoji, the end of a sentence or the start of the text.
    Break,
}

/// One word of a text.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// In lower case, without accents or apostrophes.
    pub key: String,
    pub gap: Gap,
    /// Whether it follows the word before it in some title of the taxonomies.
    pub paired: bool,
    /// Whether the taxonomies use it at all, in a title or a description.
    pub known: bool,
    /// How many titles hold it.
    pub titles: u32,
    job: bool,
    pub(super) lists: u64,
}

impl Word {
    fn look_up(&mut self) {
        let found = counts(&self.key);
        (self.known, self.titles) = (found.is_some(), found.map_or(0, |(titles, _)| titles));
        let heads_most = |(titles, heads): (u32, u32)| heads > 0 && 2 * heads >= titles;
        self.job = self.is(List::Job)
            || !self.is(List::NotJob)
                && match self.spelled() {
                    Some(spelled) => spelled.split(' ').filter_map(counts).any(heads_most),
                    None if self.titles == 0 => self.is_coined_job(),
                    None => found.is_some_and(heads_most),
                };
    }

    /// A job noun that no title holds, by its ending: "bassist", "filmmaker", "provisioner".
    fn is_coined_job(&self) -> bool {
        let does = |stem: &str| {
            stem.len() > 4 && [stem, &format!("{stem}e")].iter().any(|verb| counts(verb).is_some())
        };
        let by_ending = self.key.len() > 6
            && ["ist", "ician", "maker"].iter().any(|end| self.key.ends_with(end))
            || !self.known && self.key.strip_suffix("er").or(self.key.strip_suffix("or")).is_some_and(does);
        by_ending && self.lists == 0 && self.as_name() == (false, false)
    }

    pub fn is(&self, list: List) -> bool {
        self.lists & list.bit() != 0
    }

    pub fn is_any(&self, lists: &[List]) -> bool {
        lists.iter().any(|&list| self.is(list))
    }

    /// Whether only a space or a hyphen parts it from the word before.
    pub fn touches(&self) -> bool {
        self.gap <= Gap::Space
    }

    pub fn is_number(&self) -> bool {
        self.is(List::Number) || self.key.bytes().all(|byte| byte.is_ascii_digit() || byte == b'+')
    }

    /// Whether it names someone who does a job, as "nurse" and "CHRO" do.
    pub fn is_job(&self) -> bool {
        self.job
    }

    /// What it is short for, if it is always spelled out.
    pub fn spelled(&self) -> Option<&'static str> {
        SPELLED.get(&self.key)
    }

    /// The field that it and the `next` word are jargon of.
    pub fn jargon_of(&self, next: &Self) -> Option<&'static str> {
        JARGON.get(&format!("{} {}", self.key, next.key))
    }

    /// The title that the taxonomies give it as an acronym for.
    pub fn acronym_for(&self) -> Option<&'static str> {
        ACRONYMS.get(&self.key)
    }

    /// Whether it is listed as a given name, and whether as a family name.
    pub fn as_name(&self) -> (bool, bool) {
        let kinds = NAMES.get(&deunicode::deunicode(&self.key).to_lowercase().replace('\'', ""));
        kinds.map_or((false, false), |kinds| (kinds.contains('g'), kinds.contains('f')))
    }
}

/// How many titles hold a word, and in how many it is the job noun.
fn counts(key: &str) -> Option<(u32, u32)> {
    let (titles, heads) = WORDS.get(key)?.split_once('\t')?;
    Some((titles.parse().ok()?, heads.parse().ok()?))
}

/// The words of `text`, with all that is known of them.
pub(crate) fn words(text: &str) -> Vec<Word> {
    let mut words = split(text);
    let mut pair = String::new();
    for at in 0..words.len() {
        words[at].look_up();
        if let [.., before, word] = &mut words[..=at]
            && word.touches()
            && before.titles.min(word.titles) > 0
        {
            pair.clear();
            pair.extend([&before.key, " ", &word.key]);
            word.paired = PAIRS.get(&pair).is_some();
        }
    }
    words
}

/// The words of `text`, marked with our own lists only.
pub(super) fn split(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut end = 0;
    while let Some(span) = next_word(text, end) {
        let written = &text[span.clone()];
        let key = if written.is_ascii() {
            written.chars().filter(|&c| c != '\'').map(|c| c.to_ascii_lowercase()).collect()
        } else {
            fold(written).replace(' ', "")
        };
        let gap = if words.is_empty() { Gap::Break } else { gap(&text[end..span.start]) };
        end = span.end;
        words.push(Word { span, key, gap, paired: false, known: false, titles: 0, job: false, lists: 0 });
    }
    lists::mark(&mut words);
    for at in 1..words.len() {
        let before = &words[at - 1];
        let short = before.is(List::Abbreviation) || before.key.len() == 1 && !before.is_number();
        if short && text[before.span.end..words[at].span.start].trim_end() == "." {
            words[at].gap = words[at].gap.min(Gap::Space);
        }
    }
    words
}

/// Letters and digits, with any apostrophe inside them and any `+` or `#` that ends them.
fn next_word(text: &str, from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].find(char::is_alphanumeric)?;
    let mut chars = text[start..].char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let letter_follows = chars.peek().is_some_and(|(_, next)| next.is_alphanumeric());
        let belongs = match c {
            '\'' | '’' => letter_follows,
            '+' | '#' => !letter_follows,
            _ => c.is_alphanumeric() || is_combining_mark(c),
        };
        if !belongs {
            return Some(start..start + at);
        }
    }
    Some(start..text.len())
}

fn gap(between: &str) -> Gap {
    let tight = between.chars().count() == 1;
    let of = |c: char| match c {
        '-' | '‐' | '‑' | '.' | '_' | '\u{ad}' if tight => Gap::Joined,
        '/' if tight => Gap::And,
        '&' | '+' => Gap::And,
        ',' | ':' | '-' | '–' | '—' | '(' | '[' => Gap::Comma,
        '@' => Gap::At,
        // The dot of ".NET".
        '.' if between.ends_with(" .") => Gap::Space,
        '\'' | '’' | '‘' | '"' | '“' | '”' | '®' | '™' | '$' | '%' => Gap::Space,
        '\n' => Gap::Break,
        _ if c.is_whitespace() => Gap::Space,
        _ => Gap::Break,
    };
    between.chars().map(of).max().unwrap_or(Gap::Joined)
}
