//! Which field each column could be, and how surely, from its name and its contents together.

use shortlist_domain::{Column, Field, words::fold};

use crate::{
    contents::Contents,
    names::{self, Meaning},
    vocabulary::{LAST_RESORT, SURE, USUAL, VAGUE},
};

/// The strength of a column that only its contents speak for: below any name.
const BY_CONTENTS: u8 = LAST_RESORT - 1;
/// The strength of a column that is empty so far: below any with values.
const EMPTY: u8 = 1;

/// A column that could be a field.
#[derive(Clone, Copy)]
pub(crate) struct Bid {
    pub(crate) column: usize,
    pub(crate) field: Field,
    pub(crate) strength: u8,
}

impl Bid {
    /// How good a thing to score it is, if it is one. A headline is taken over a title, and that over a summary.
    pub(crate) fn rank(&self) -> Option<u8> {
        match self.field {
            Field::Headline if self.strength > USUAL => Some(self.strength + SURE),
            Field::Headline | Field::Title => Some(self.strength),
            _ => None,
        }
    }
}

/// Whether the column at `at` would be read as the headline from its name alone, whatever the others hold.
pub fn is_plain_headline(names: &[&str], at: usize) -> bool {
    let rank = |column: usize| {
        Meaning::of(names[column])
            .field()
            .and_then(|(field, strength)| Bid { column, field, strength }.rank())
    };
    rank(at) >= Some(VAGUE) && (0..names.len()).all(|other| other == at || rank(other) < rank(at))
}

/// The bids of all the columns, and the place of one that was passed over as the vacancy.
pub(crate) fn all(columns: &[Column], evidence: &[(Meaning, Contents)]) -> (Vec<Bid>, Option<usize>) {
    let applications = columns.iter().any(|column| names::names_application(&column.name));
    let (mut bids, mut vacancy) = (Vec::new(), None);
    for (column, (meaning, values)) in evidence.iter().enumerate() {
        let named = meaning.field().filter(|&(field, _)| values.suits(field));
        // A column called "Profile" or "Contact" may turn out to hold links or emails.
        let open = *meaning == Meaning::Unknown || meaning.field().is_some();
        let shown = || values.shows().filter(|_| open).map(|field| (field, BY_CONTENTS));
        let Some((field, mut strength)) = named.or_else(shown) else { continue };
        if field == Field::Title && strength < SURE && values.filled() > 0 {
            if is_vacancy(&columns[column].name, strength, values, applications) {
                vacancy = vacancy.or(Some(column));
                continue;
            } else if values.is_constant() {
                // It may be a search for one title, or still the vacancy.
                strength = VAGUE - 1;
            }
        }
        // An empty headline column keeps its place, since each row falls back on its title.
        if values.filled() == 0 && (field != Field::Headline || strength < USUAL) {
            strength = EMPTY + u8::from(strength >= USUAL);
        }
        bids.push(Bid { column, field, strength });
    }
    // But with no title to fall back on, anything else is better.
    if !bids.iter().any(|bid| bid.field == Field::Title && bid.strength >= VAGUE) {
        let empty = |bid: &&mut Bid| bid.field == Field::Headline && evidence[bid.column].1.filled() == 0;
        bids.iter_mut().filter(empty).for_each(|bid| bid.strength = bid.strength.min(EMPTY + 2));
    }
    (bids, vacancy)
}

/// Whether a column of job titles holds what was applied for. That repeats, where people's own titles vary.
fn is_vacancy(name: &str, strength: u8, values: &Contents, applications: bool) -> bool {
    let name = fold(name);
    let could_be = [" job ", " position ", " role "].iter().any(|word| name.contains(word));
    let vague = strength < USUAL;
    vague && values.is_constant()
        || applications && could_be && (vague || values.distinct() * 3 <= values.filled())
}
