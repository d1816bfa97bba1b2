//! What says who a row is.

use crate::{Key, Row, words::fold};

/// The keys by which a row is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    /// Of the normalised profile link.
    pub link: Option<Key>,
    /// Of the normalised email.
    pub email: Option<Key>,
    /// Of the id, name, headline and location together. It counts only where there is no link or email.
    pub row: Key,
    /// Of the name, headline and location: rows that share it are look-alikes.
    pub likeness: Key,
}

impl Identity {
    /// The keys of `row`.
    pub fn of(row: &Row) -> Self {
        let folded = |text: &Option<String>| fold(text.as_deref().unwrap_or_default());
        let (name, headline, location) = (folded(&row.name), fold(&row.headline), folded(&row.location));
        Self {
            link: row.link.as_deref().map(Self::link_key),
            email: row.email.as_deref().map(Self::email_key),
            row: Key::of(&["row", &row.id, &name, &headline, &location]),
            likeness: Key::of(&["likeness", &name, &headline, &location]),
        }
    }

    /// The key of a profile link, whichever way it was copied.
    pub fn link_key(link: &str) -> Key {
        let link = link.trim().to_lowercase();
        let link = link.split(['?', '#']).next().unwrap_or_default();
        let link = link.split_once("://").map_or(link, |(_, rest)| rest);
        Key::of(&["link", link.trim_start_matches("www.").trim_end_matches('/')])
    }

    /// The key of an email, in any case.
    pub fn email_key(email: &str) -> Key {
        Key::of(&["email", &email.trim().to_lowercase()])
    }

    /// The key that a new candidate takes from this row.
    pub fn key(&self) -> Key {
        self.link.or(self.email).unwrap_or(self.row)
    }
}
