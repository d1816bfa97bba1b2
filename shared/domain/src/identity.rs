//! What says who a row is.

mod email;
mod link;

use rayon::prelude::*;

use crate::{Key, Row, words::fold};

/// The keys by which a row is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    /// Of the normalised profile link. `None` for a placeholder, or a page that is no one's.
    pub link: Option<Key>,
    /// Of the normalised email. `None` for a placeholder or a shared mailbox.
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
            link: row.link.as_deref().and_then(link::normalise).map(|link| Key::of(&["link", &link])),
            email: (row.email.as_deref().and_then(email::normalise))
                .filter(|email| email::is_personal(email))
                .map(|email| Key::of(&["email", &email])),
            row: Key::of(&["row", &row.id, &name, &headline, &location]),
            likeness: Key::of(&["likeness", &name, &headline, &location]),
        }
    }

    /// The keys of each of `rows`, worked out on all cores.
    pub fn of_all(rows: &[Row]) -> Vec<Self> {
        rows.par_iter().with_min_len(4096).map(Self::of).collect()
    }

    /// The key of a profile link, whichever way it was copied.
    pub fn link_key(link: &str) -> Key {
        Key::of(&["link", link::normalise(link).as_deref().unwrap_or(link)])
    }

    /// The key of an email, in any case.
    pub fn email_key(email: &str) -> Key {
        Key::of(&["email", email::normalise(email).as_deref().unwrap_or(email)])
    }

    /// Whether `text` is the address of a page that could be one person's.
    pub fn is_profile_link(text: &str) -> bool {
        link::normalise(text).is_some()
    }

    /// Whether `text` holds an email address, anyone's.
    pub fn is_email(text: &str) -> bool {
        email::normalise(text).is_some()
    }

    /// The key that a new candidate takes from this row.
    pub fn key(&self) -> Key {
        self.link.or(self.email).unwrap_or(self.row)
    }
}
