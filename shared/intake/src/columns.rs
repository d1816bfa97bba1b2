//! Choosing the column for each field, from names and contents.

use std::collections::BTreeMap;

use shortlist_domain::{
    Column, Field,
    words::{fold, is_blank},
};

use crate::{
    Refusal,
    contents::Contents,
    header::Head,
    names::{self, Meaning},
    own,
    vocabulary::{LAST_RESORT, SURE, USUAL, VAGUE},
};

/// How a table's columns are read.
pub(crate) struct Layout {
    /// The columns that are kept.
    pub(crate) columns: Vec<Column>,
    /// Where each of them stands in the file.
    pub(crate) sources: Vec<usize>,
    /// Whether the headline column holds job titles.
    pub(crate) titles_only: bool,
    /// Where the table is one of our exports, how to undo that.
    pub(crate) export: Option<own::Export>,
}

/// A column that could be a field.
#[derive(Clone, Copy)]
struct Bid {
    column: usize,
    field: Field,
    strength: u8,
}

impl Layout {
    pub(crate) fn choose(head: &Head, choices: &BTreeMap<Field, String>) -> Result<Self, Refusal> {
        let export = own::Export::recognise(&head.names);
        let (mut columns, mut sources, mut meanings, mut contents) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let width = head.sample.iter().map(|cells| cells.len()).fold(head.names.len(), usize::max);
        for source in 0..width {
            let name = head.names.get(source).map_or("", String::as_str);
            let Some(name) = export.as_ref().map_or(Some(name), |export| export.original_name(source, name))
            else {
                continue;
            };
            let values = head.contents(source);
            if name.is_empty() && values.filled() == 0 {
                continue;
            }
            columns.push(column(name, source, &values, &columns));
            sources.push(source);
            meanings.push(Meaning::of(name));
            contents.push(values);
        }
        let seen = || columns.iter().map(|column: &Column| column.name.clone()).collect::<Vec<_>>();
        if head.row == 0 && columns.len() > 1 && !choices.contains_key(&Field::Headline) {
            return Err(Refusal::NoHeader { columns: seen() });
        }

        let mut chosen: BTreeMap<Field, usize> = BTreeMap::new();
        for (&field, name) in choices.iter().filter(|(_, name)| !name.trim().is_empty()) {
            let missing = || Refusal::NoSuchColumn { field, name: name.clone(), seen: seen() };
            let column = Column::find(name, &columns).ok_or_else(missing)?;
            if chosen.values().any(|&taken| taken == column) {
                return Err(Refusal::ChosenTwice(columns[column].name.clone()));
            }
            chosen.insert(field, column);
        }
        let mut bids = bids(&columns, &meanings, &contents);
        bids.retain(|bid| {
            !choices.contains_key(&bid.field) && !chosen.values().any(|&taken| taken == bid.column)
        });

        let cell = |row: usize, column: usize| head.sample[row].get(sources[column]).unwrap_or_default();
        let disagree = |one: usize, other: usize| {
            let pairs = (0..head.sample.len()).map(|row| (cell(row, one), cell(row, other)));
            let pairs: Vec<_> = pairs.filter(|(one, other)| !is_blank(one) && !is_blank(other)).collect();
            pairs.iter().filter(|(one, other)| fold(one) != fold(other)).count() * 5 > pairs.len()
        };
        let mut titles_only = false;
        if !chosen.contains_key(&Field::Headline) {
            let scored: Vec<Bid> = bids.iter().copied().filter(|bid| bid.rank().is_some()).collect();
            let best = scored.iter().rev().max_by_key(|bid| bid.rank()).copied();
            // A title that the user chose is a better thing to score than a guess.
            let best = match (best, chosen.get(&Field::Title)) {
                (best, Some(&column)) if best.is_none_or(|best| best.rank() < Some(u8::MAX - 1)) => {
                    chosen.remove(&Field::Title);
                    Bid { column, field: Field::Title, strength: SURE }
                }
                (Some(best), _) => {
                    let rivals = scored.iter().filter(|bid| bid.rank() == best.rank());
                    let rivals =
                        rivals.filter(|bid| bid.column == best.column || disagree(best.column, bid.column));
                    let names: Vec<_> = rivals.map(|bid| columns[bid.column].name.clone()).collect();
                    if names.len() > 1 {
                        return Err(Refusal::TwoHeadlines { names });
                    }
                    best
                }
                (None, _) if head.row == 0 => return Err(Refusal::NoHeader { columns: seen() }),
                (None, _) => return Err(Refusal::NoHeadline { seen: seen() }),
            };
            titles_only = best.field == Field::Title && best.strength > LAST_RESORT;
            chosen.insert(Field::Headline, best.column);
        }
        if head.sample.is_empty() {
            return Err(Refusal::NoRows);
        }

        bids.sort_by_key(|bid| std::cmp::Reverse((bid.strength, contents[bid.column].filled())));
        for bid in bids {
            let values = &contents[bid.column];
            // What stands in for a blank headline must be surely the person's own title.
            let doubtful = bid.field == Field::Title
                && (bid.strength < VAGUE || bid.strength < SURE && is_constant(values));
            if !doubtful && !chosen.values().any(|&taken| taken == bid.column) {
                chosen.entry(bid.field).or_insert(bid.column);
            }
        }
        if !choices.contains_key(&Field::Name) {
            settle_half_a_name(&mut chosen, |whole, part| {
                (0..head.sample.len()).filter(|&row| cell(row, whole).contains(cell(row, part))).count() * 2
                    > head.sample.len()
            });
        }
        for (field, column) in chosen {
            let column = &mut columns[column];
            column.field = Some(field);
            column.contact = matches!(field, Field::Link | Field::Email);
        }
        Ok(Self { columns, sources, titles_only, export })
    }
}

impl Bid {
    /// How good a headline it would make, if it could be one.
    fn rank(&self) -> Option<u8> {
        match self.field {
            Field::Headline if self.strength > USUAL => Some(u8::MAX - (SURE - self.strength).min(1)),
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

/// A column that is read as no field yet. One without a name is called by its number.
pub(crate) fn column(name: &str, source: usize, values: &Contents, before: &[Column]) -> Column {
    let name = if name.is_empty() { &format!("column {}", source + 1) } else { name };
    let contact = names::names_contact(name) || values.reach_someone();
    Column { name: Column::unused_name(name, before), field: None, contact }
}

fn bids(columns: &[Column], meanings: &[Meaning], contents: &[Contents]) -> Vec<Bid> {
    let applications = columns.iter().any(|column| names::names_application(&column.name));
    let mut bids = Vec::new();
    for (column, (meaning, values)) in meanings.iter().zip(contents).enumerate() {
        let named = meaning.field().filter(|&(field, _)| values.suits(field));
        // A column called "Profile" or "Contact" may turn out to hold links or emails.
        let open = *meaning == Meaning::Unknown || meaning.field().is_some();
        let shown = || values.shows().filter(|_| open).map(|field| (field, LAST_RESORT - 1));
        let Some((field, mut strength)) = named.or_else(shown) else { continue };
        if field == Field::Title && strength < SURE {
            let name = fold(&columns[column].name);
            let repeats = values.distinct() * 2 <= values.filled();
            let vacancy = name.contains(" job ") || name.contains(" position ") || name.contains(" role ");
            if applications && vacancy && (repeats || strength < USUAL)
                || is_constant(values) && strength < USUAL
            {
                continue;
            } else if is_constant(values) {
                strength = VAGUE - 1;
            }
        }
        // An empty headline column still has its title to fall back on; any other gives way to one with values.
        if values.filled() == 0 && (field != Field::Headline || strength < USUAL) {
            strength = strength.min(2) - u8::from(strength < USUAL);
        }
        bids.push(Bid { column, field, strength });
    }
    // A title too doubtful to stand in for an empty headline is still better than nothing.
    if bids.iter().any(|bid| bid.field == Field::Title && (LAST_RESORT - 1..VAGUE).contains(&bid.strength)) {
        bids.retain(|bid| bid.field != Field::Headline || contents[bid.column].filled() > 0);
    }
    bids
}

fn is_constant(values: &Contents) -> bool {
    values.filled() > 2 && values.distinct() == 1
}

/// Beside "Vorname", "Name" is the family name; beside "Apellidos", "Nombre" is the given one.
fn settle_half_a_name(chosen: &mut BTreeMap<Field, usize>, holds: impl Fn(usize, usize) -> bool) {
    for (part, rest) in [(Field::FirstName, Field::LastName), (Field::LastName, Field::FirstName)] {
        if let (Some(&whole), Some(&part), None) =
            (chosen.get(&Field::Name), chosen.get(&part), chosen.get(&rest))
            && !holds(whole, part)
        {
            chosen.remove(&Field::Name);
            chosen.insert(rest, whole);
        }
    }
}
