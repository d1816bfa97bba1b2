//! One condition of a filter, tested on a row or on a whole pool.

use crate::{
    Pool, Row,
    places::{PlaceId, Reading},
    words::fold,
};

/// Endings that do not make a company another company.
#[rustfmt::skip]
const LEGAL_FORMS: [&str; 16] = [
    "inc", "incorporated", "llc", "llp", "ltd", "limited", "plc", "corp", "corporation", "gmbh", "ag", "sa", "sas", "bv",
    "pty", "pvt",
];

/// All text in it is folded.
#[derive(Debug)]
pub(super) enum Condition {
    Requires(Vec<String>),
    Excludes(String),
    InAny(Vec<Wanted>),
    Connections(u32),
    IsNot { column: usize, value: String },
}

/// A candidate's location.
#[derive(Debug)]
pub(crate) struct Location {
    folded: String,
    place: Option<PlaceId>,
    exact: bool,
}

/// A place that a filter names.
#[derive(Debug)]
pub(super) struct Wanted {
    folded: String,
    /// Empty if it was not recognised.
    places: Vec<PlaceId>,
    /// For a town that we do not know in a region that we do: the town's name, and the region.
    town: Option<(String, PlaceId)>,
}

impl Condition {
    pub(super) fn in_any(places: &[&str]) -> Self {
        Self::InAny(places.iter().map(|place| Wanted::of(place)).collect())
    }

    pub(super) fn fails(&self, row: &Row) -> bool {
        match self {
            Self::Requires(phrases) => {
                let headline = fold(&row.headline);
                !phrases.iter().any(|phrase| headline.contains(phrase))
            }
            Self::Excludes(phrase) => fold(&row.headline).contains(phrase),
            Self::InAny(wanted) => is_elsewhere(&row.location.as_deref().map(Location::of), wanted),
            Self::Connections(least) => row.connections.is_some_and(|count| count < *least),
            Self::IsNot { column, value } => value_of(row.cells.get(*column)) == *value,
        }
    }

    /// [`Self::fails`] for each candidate of `pool`, through its index.
    pub(super) fn failures(&self, pool: &Pool) -> Vec<bool> {
        let holds = |phrases: &[String]| {
            let mut found = vec![false; pool.candidates.len()];
            phrases.iter().for_each(|phrase| pool.folded_headlines().mark(phrase, &mut found));
            found
        };
        match self {
            Self::Requires(phrases) => holds(phrases).into_iter().map(|found| !found).collect(),
            Self::Excludes(phrase) => holds(std::slice::from_ref(phrase)),
            Self::InAny(wanted) => pool.locations().test(|location| is_elsewhere(location, wanted)),
            Self::Connections(_) => {
                pool.candidates.iter().map(|candidate| self.fails(&candidate.row)).collect()
            }
            Self::IsNot { column, value } => pool.values(*column).test(|cell| cell == value),
        }
    }

    /// The field that this needs and that `row` lacks.
    pub(super) fn unknown(&self, row: &Row) -> Option<&'static str> {
        match self {
            Self::InAny(_) if row.location.is_none() => Some("location"),
            Self::Connections(_) if row.connections.is_none() => Some("connections"),
            _ => None,
        }
    }
}

impl Location {
    pub(crate) fn of(text: &str) -> Self {
        let Reading { options, exact } = Reading::of(text);
        Self { folded: fold(text), place: options.first().copied(), exact }
    }
}

impl Wanted {
    fn of(text: &str) -> Self {
        let Reading { options: mut places, exact } = Reading::of(text);
        let town =
            text.split_once(',').filter(|_| !exact).map(|(town, _)| fold(town)).zip(places.first().copied());
        match places.first() {
            // "Smallville, Texas" must not find all of Texas.
            _ if !exact => places.clear(),
            // "CA" is not both California and Canada.
            _ if text.trim().len() <= 2 => places.truncate(1),
            // "Ontario" is not also the town in California, though "Springfield" is every Springfield.
            Some(first) if !first.is_city() => places.retain(|place| !place.is_city()),
            _ => {}
        }
        Self { folded: fold(text), places, town }
    }

    fn holds(&self, location: &Location) -> bool {
        let within =
            location.place.is_some_and(|place| self.places.iter().any(|&wanted| place.within(wanted)));
        // The words count unless the places know better: "New Mexico" is not in Mexico. Of two cities in one
        // location, as in "Dallas/Fort Worth", only the first is its place.
        let by_words = match self.places.first() {
            Some(wanted) => {
                location.place.is_none() || wanted.is_city() && (!location.exact || self.is_near(location))
            }
            None => true,
        };
        let in_town = self.town.as_ref().is_some_and(|(town, region)| {
            location.folded.contains(town) && location.place.is_some_and(|place| place.within(*region))
        });
        within || in_town || by_words && location.folded.contains(&self.folded)
    }

    fn is_near(&self, location: &Location) -> bool {
        let near = |place: PlaceId| self.places.iter().any(|wanted| wanted.region() == place.region());
        location.place.is_some_and(near)
    }
}

fn is_elsewhere(location: &Option<Location>, wanted: &[Wanted]) -> bool {
    location.as_ref().is_some_and(|location| !wanted.iter().any(|wanted| wanted.holds(location)))
}

/// The alternatives in `item` that hold a word.
pub(super) fn alternatives<'a>(item: &'a str, separators: &[char]) -> Vec<&'a str> {
    let parts = item.split(separators).flat_map(|part| part.split(" OR "));
    parts.map(|part| part.trim().trim_matches('"')).filter(|part| fold(part) != " ").collect()
}

/// A cell as it is compared: "ACME, Inc." is "Acme".
pub(crate) fn value_of(cell: &str) -> String {
    let folded = fold(cell);
    let mut value = folded.trim();
    while let Some((name, _)) = value.rsplit_once(' ').filter(|(_, last)| LEGAL_FORMS.contains(last)) {
        value = name;
    }
    value.to_owned()
}
