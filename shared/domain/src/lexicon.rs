//! What is known of each word: from the taxonomies' titles, from lists of names, and from our own lists.
//!
//! The large tables are sorted text, searched where it lies in the binary, so they cost nothing at start-up.

mod build;
mod lists;
mod word;

pub use build::{Tables, field_of};
pub(crate) use lists::List;
pub(crate) use word::{Gap, Word, words};

/// A word in this many titles is a common word of work.
pub(crate) const COMMON: u32 = 8;

/// Each word of the taxonomies: how many titles hold it, and in how many of those it is the job noun.
const WORDS: Table = Table(include_str!("../data/words.tsv"));
/// Each two words that stand side by side in a title.
const PAIRS: Table = Table(include_str!("../data/pairs.tsv"));
/// The taxonomies' acronyms that stand for one title only.
const ACRONYMS: Table = Table(include_str!("../data/acronyms.tsv"));
/// Short forms that are always spelled out.
const SPELLED: Table = Table(include_str!("../data/spelled.tsv"));
/// Pairs of words that the model takes too literally, and the field that they belong to.
const JARGON: Table = Table(include_str!("../data/jargon.tsv"));
/// People's names, marked `g` if given and `f` if a family's.
const NAMES: Table = Table(include_str!("../data/names.tsv"));

/// The name of an occupation, by its number in the index.
pub fn occupation(number: u16) -> Option<&'static str> {
    include_str!("../data/occupations.txt").lines().nth(number.into())
}

/// Sorted lines, each a key and maybe a tab and a value.
struct Table(&'static str);

impl Table {
    fn get(&self, key: &str) -> Option<&'static str> {
        let mut lines = self.0.as_bytes();
        while !lines.is_empty() {
            let start = lines[..lines.len() / 2].iter().rposition(|&b| b == b'\n').map_or(0, |at| at + 1);
            let end = lines[start..].iter().position(|&b| b == b'\n').map_or(lines.len(), |at| start + at);
            let mut fields = lines[start..end].splitn(2, |&b| b == b'\t');
            lines = match fields.next()?.cmp(key.as_bytes()) {
                std::cmp::Ordering::Less => lines.get(end + 1..)?,
                std::cmp::Ordering::Greater => &lines[..start],
                std::cmp::Ordering::Equal => return str::from_utf8(fields.next().unwrap_or_default()).ok(),
            };
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_every_table_is_found() {
        for table in [WORDS, PAIRS, ACRONYMS, SPELLED, JARGON, NAMES] {
            assert!(!table.0.is_empty());
            for line in table.0.lines() {
                let (key, value) = line.split_once('\t').unwrap_or((line, ""));
                assert_eq!(table.get(key), Some(value));
            }
            assert_eq!([table.get(""), table.get("mzzq"), table.get("\u{10ffff}")], [None; 3]);
        }
    }
}
