//! Merging each person's rows, field by field.

use foldhash::HashMap;

use super::{Candidate, Pool, columns::unify, people::People};
use crate::{Column, Field, Identity, Key, Row, Sheet, words::is_blank};

/// Merges sheets, oldest first, into a [`Pool`].
#[derive(Default)]
pub struct PoolBuilder {
    columns: Vec<Column>,
    people: People,
    sheets: Vec<Added>,
}

/// A sheet's rows wait until the end, since a later row can show that two people are one.
struct Added {
    rows: Vec<Row>,
    people_and_likenesses: Vec<(u32, Key)>,
    /// For each of the sheet's columns, its place in the pool.
    places: Vec<usize>,
}

impl PoolBuilder {
    /// Adds the next sheet.
    pub fn add(&mut self, sheet: Sheet) {
        let identities = Identity::of_all(&sheet.rows);
        self.people.reserve(&identities);
        let people_and_likenesses = (identities.iter().zip(&sheet.rows))
            .map(|(identity, row)| (self.people.add(identity, row.name.is_some()), identity.likeness))
            .collect();
        let places = unify(&mut self.columns, &sheet.columns);
        self.sheets.push(Added { rows: sheet.rows, people_and_likenesses, places });
    }

    /// How many candidates the sheets so far make.
    pub fn people(&self) -> usize {
        self.people.count()
    }

    /// How many candidates rows with these identities would make.
    pub fn count(rows: &[Identity]) -> usize {
        let mut people = People::default();
        people.reserve(rows);
        for row in rows {
            people.add(row, false);
        }
        people.count()
    }

    /// The pool.
    pub fn finish(self) -> Pool {
        let Self { columns, people, sheets } = self;
        let mut candidates: Vec<Candidate> = Vec::with_capacity(people.count());
        let mut likenesses = Vec::with_capacity(people.count());
        // People are numbered as they first came, so a person's number is never below their place.
        let mut place_of: Vec<usize> = Vec::new();
        for (sheet, added) in sheets.into_iter().enumerate() {
            let sources: Vec<Option<usize>> =
                (0..columns.len()).map(|place| added.places.iter().position(|&to| to == place)).collect();
            let in_place = added.places.iter().copied().eq(0..added.places.len());
            for (mut row, (person, likeness)) in added.rows.into_iter().zip(added.people_and_likenesses) {
                if !in_place {
                    row.cells =
                        sources.iter().map(|source| source.map_or("", |at| row.cells.get(at))).collect();
                }
                let person = people.root(person);
                if let Some(&place) = place_of.get(person as usize) {
                    merge(&mut candidates[place].row, row, &columns);
                    likenesses[place] = Identity::of(&candidates[place].row).likeness;
                } else {
                    place_of.resize(person as usize + 1, candidates.len());
                    let (key, first_sheet) = (people.key(person), sheet as u32);
                    candidates.push(Candidate {
                        key,
                        old_keys: Vec::new(),
                        row,
                        first_sheet,
                        look_alike: None,
                    });
                    likenesses.push(likeness);
                }
            }
        }
        for (key, person) in people.keys() {
            let candidate = &mut candidates[place_of[person as usize]];
            if key != candidate.key {
                candidate.old_keys.push(key);
            }
        }
        for candidate in &mut candidates {
            candidate.old_keys.sort_unstable();
            candidate.old_keys.dedup();
        }
        mark_look_alikes(&mut candidates, &likenesses);
        Pool::new(columns, candidates)
    }
}

/// The later value wins, but a blank never does, nor a job title over a full headline.
fn merge(known: &mut Row, later: Row, columns: &[Column]) {
    let place = |field| columns.iter().position(|column| column.field == Some(field));
    let mut cells: Vec<&str> = (0..columns.len())
        .map(|at| (known.cells.get(at), later.cells.get(at)))
        .map(|(old, new)| if new.trim().is_empty() || is_blank(new) && !is_blank(old) { old } else { new })
        .collect();
    // A cell follows its field, so that an export says what the ranking says.
    let mut keep = |field, kept: bool| {
        if let Some(at) = place(field).filter(|_| kept) {
            cells[at] = known.cells.get(at);
        }
    };
    let thinner = later.title_only && !known.title_only;
    keep(Field::Headline, thinner);
    keep(Field::Link, later.link.is_none() && known.link.is_some());
    keep(Field::Email, later.email.is_none() && known.email.is_some());
    keep(Field::Connections, later.connections.is_none() && known.connections.is_some());
    let headline = Some(&later.headline).filter(|_| !thinner);
    let wholes = [
        (Field::Headline, headline),
        (Field::Name, later.name.as_ref()),
        (Field::Location, later.location.as_ref()),
    ];
    for (field, value) in wholes {
        // The later row gave this value in other columns, so what stands here is out of date.
        if let (Some(at), Some(value)) = (place(field), value)
            && is_blank(later.cells.get(at))
            && !is_blank(cells[at])
        {
            cells[at] = value;
        }
    }
    known.cells = cells.into_iter().collect();

    // A row's number stands in for an id, and is no better than the one before.
    if place(Field::Id).is_some_and(|at| !is_blank(later.cells.get(at))) {
        known.id = later.id;
    }
    if !thinner {
        (known.headline, known.title_only) = (later.headline, later.title_only);
    }
    known.name = later.name.or(known.name.take());
    known.link = later.link.or(known.link.take());
    known.email = later.email.or(known.email.take());
    known.location = later.location.or(known.location.take());
    known.connections = later.connections.or(known.connections);
}

fn mark_look_alikes(candidates: &mut [Candidate], likenesses: &[Key]) {
    let mut firsts: HashMap<Key, u32> = HashMap::default();
    firsts.reserve(candidates.len());
    for (place, &likeness) in likenesses.iter().enumerate() {
        let first = *firsts.entry(likeness).or_insert(place as u32);
        if first as usize != place {
            candidates[first as usize].look_alike = Some(first);
            candidates[place].look_alike = Some(first);
        }
    }
}
