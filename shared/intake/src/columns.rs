//! Choosing the column for each field.

use std::{cmp::Reverse, collections::BTreeMap};

use shortlist_domain::{
    Column, Field,
    words::{fold, is_blank},
};

use crate::{
    Refusal,
    bids::{self, Bid},
    contents::Contents,
    header::Head,
    names::{self, Meaning},
    own,
    vocabulary::{LAST_RESORT, SURE, USUAL, VAGUE},
};

/// The place of the column for each field.
type Chosen = BTreeMap<Field, usize>;

/// How a table's columns are read.
pub(crate) struct Layout {
    /// The columns that are kept.
    pub(crate) columns: Vec<Column>,
    /// Where each of them stands in the file.
    pub(crate) sources: Vec<usize>,
    /// Whether the headline column holds job titles.
    pub(crate) titles_only: bool,
    /// Whether only its contents speak for the headline column.
    pub(crate) guessed: bool,
    /// Where the table is one of our exports, how to undo that.
    pub(crate) export: Option<own::Export>,
}

impl Layout {
    pub(crate) fn choose(head: &Head, choices: &BTreeMap<Field, String>) -> Result<Self, Refusal> {
        let (mut layout, evidence) = Self::unread(head);
        if head.row == 0 && layout.columns.len() > 1 && !choices.contains_key(&Field::Headline) {
            return Err(Refusal::NoHeader { columns: layout.names() });
        }
        let mut chosen = layout.users_choices(choices)?;
        let (mut bids, vacancy) = bids::all(&layout.columns, &evidence);
        bids.retain(|bid| {
            !choices.contains_key(&bid.field) && !chosen.values().any(|&taken| taken == bid.column)
        });

        if !chosen.contains_key(&Field::Headline) {
            // A title that the user chose is a better thing to score than any title that we would guess.
            let has_headline = bids.iter().any(|bid| bid.field == Field::Headline && bid.strength > USUAL);
            if !has_headline && let Some(column) = chosen.remove(&Field::Title) {
                bids.push(Bid { column, field: Field::Title, strength: SURE });
            }
            let best = layout.headline(head, &bids)?.ok_or_else(|| match vacancy {
                _ if head.row == 0 => Refusal::NoHeader { columns: layout.names() },
                Some(column) => {
                    Refusal::OnlyVacancy { name: layout.columns[column].name.clone(), seen: layout.names() }
                }
                None => Refusal::NoHeadline { seen: layout.names() },
            })?;
            layout.titles_only = best.field == Field::Title && best.strength > LAST_RESORT;
            layout.guessed = best.strength < LAST_RESORT;
            chosen.insert(Field::Headline, best.column);
        }
        if head.sample.is_empty() {
            return Err(Refusal::NoRows);
        }

        bids.sort_by_key(|bid| Reverse((bid.strength, evidence[bid.column].1.filled())));
        for Bid { column, field, strength } in bids {
            // What stands in for a blank headline must be surely the person's own title.
            let doubtful = field == Field::Title && strength < VAGUE;
            if !doubtful && !chosen.values().any(|&taken| taken == column) {
                chosen.entry(field).or_insert(column);
            }
        }
        if !choices.contains_key(&Field::Name) {
            layout.settle_half_a_name(head, &mut chosen);
        }
        for (field, column) in chosen {
            let column = &mut layout.columns[column];
            column.field = Some(field);
            column.contact = matches!(field, Field::Link | Field::Email);
        }
        Ok(layout)
    }

    /// The columns worth keeping, read as no field yet, with what the name and the contents of each say.
    fn unread(head: &Head) -> (Self, Vec<(Meaning, Contents<'_>)>) {
        let export = own::Export::recognise(&head.names);
        let (mut columns, mut sources, mut evidence) = (Vec::new(), Vec::new(), Vec::new());
        for source in 0..head.sample.iter().map(|cells| cells.len()).fold(head.names.len(), usize::max) {
            let name = head.names.get(source).map_or("", String::as_str);
            let name = export.as_ref().map_or(Some(name), |export| export.original_name(source, name));
            let values = head.contents(source);
            if let Some(name) = name.filter(|name| !name.is_empty() || values.filled() > 0) {
                columns.push(column(name, source, &values, &columns));
                sources.push(source);
                evidence.push((Meaning::of(name), values));
            }
        }
        (Self { columns, sources, titles_only: false, guessed: false, export }, evidence)
    }

    fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    fn users_choices(&self, choices: &BTreeMap<Field, String>) -> Result<Chosen, Refusal> {
        let mut chosen = Chosen::new();
        for (&field, name) in choices.iter().filter(|(_, name)| !name.trim().is_empty()) {
            let missing = || Refusal::NoSuchColumn { field, name: name.clone(), seen: self.names() };
            let column = Column::find(name, &self.columns).ok_or_else(missing)?;
            if chosen.values().any(|&taken| taken == column) {
                return Err(Refusal::ChosenTwice(self.columns[column].name.clone()));
            }
            chosen.insert(field, column);
        }
        Ok(chosen)
    }

    /// The best thing to score. Equals are refused, unless they say the same on four rows in five.
    fn headline(&self, head: &Head, bids: &[Bid]) -> Result<Option<Bid>, Refusal> {
        let scored = bids.iter().filter(|bid| bid.rank().is_some());
        let Some(&best) = scored.clone().min_by_key(|bid| Reverse(bid.rank())) else { return Ok(None) };
        let disagrees =
            |other: &Bid| self.share(head, [best.column, other.column], |a, b| fold(a) != fold(b)) > 0.2;
        let rivals =
            scored.filter(|bid| bid.rank() == best.rank() && (bid.column == best.column || disagrees(bid)));
        let names: Vec<_> = rivals.map(|bid| self.columns[bid.column].name.clone()).collect();
        if names.len() > 1 { Err(Refusal::TwoHeadlines { names }) } else { Ok(Some(best)) }
    }

    /// Beside "Vorname", "Name" is the family name; beside "Apellidos", "Nombre" is the given one.
    fn settle_half_a_name(&self, head: &Head, chosen: &mut Chosen) {
        for (part, rest) in [(Field::FirstName, Field::LastName), (Field::LastName, Field::FirstName)] {
            if let (Some(&whole), Some(&part), None) =
                (chosen.get(&Field::Name), chosen.get(&part), chosen.get(&rest))
                && self.share(head, [whole, part], |whole, part| !whole.contains(part.trim())) > 0.5
            {
                chosen.remove(&Field::Name);
                chosen.insert(rest, whole);
            }
        }
    }

    /// Of the first rows that have both columns filled, the share for which `test` holds.
    fn share(&self, head: &Head, columns: [usize; 2], test: impl Fn(&str, &str) -> bool) -> f64 {
        let pairs =
            head.sample.iter().map(|cells| columns.map(|at| cells.get(self.sources[at]).unwrap_or_default()));
        let pairs: Vec<_> = pairs.filter(|pair| !pair.iter().any(|cell| is_blank(cell))).collect();
        pairs.iter().filter(|[one, other]| test(one, other)).count() as f64 / pairs.len().max(1) as f64
    }
}

/// A column that is read as no field yet. One without a name is called by its number.
pub(crate) fn column(name: &str, source: usize, values: &Contents, before: &[Column]) -> Column {
    let name = if name.is_empty() { &format!("column {}", source + 1) } else { name };
    let contact = names::names_contact(name) || values.reach_someone();
    Column { name: Column::unused_name(name, before), field: None, contact }
}
