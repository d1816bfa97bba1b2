//! A file's rows, before they are merged into people.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::Cells;

/// What a column is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    /// The text that is scored.
    Headline,
    /// The current job title, which stands in for a blank headline.
    Title,
    /// The file's own number for the row.
    Id,
    /// The whole name.
    Name,
    /// The given name.
    FirstName,
    /// The family name.
    LastName,
    /// The person's profile link.
    Link,
    /// The person's email address.
    Email,
    /// The whole location.
    Location,
    /// The city of a location that is split over columns.
    City,
    /// Its state or region.
    State,
    /// Its country.
    Country,
    /// The count of connections.
    Connections,
}

impl Field {
    /// Every field, with the name that users see.
    const NAMES: [(Self, &str); 13] = [
        (Self::Headline, "headline"),
        (Self::Title, "title"),
        (Self::Id, "id"),
        (Self::Name, "name"),
        (Self::FirstName, "first_name"),
        (Self::LastName, "last_name"),
        (Self::Link, "link"),
        (Self::Email, "email"),
        (Self::Location, "location"),
        (Self::City, "city"),
        (Self::State, "state"),
        (Self::Country, "country"),
        (Self::Connections, "connections"),
    ];
}

/// A text that names no [`Field`].
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a field; the fields are {all}", all = Field::NAMES.map(|(_, name)| name).join(", "))]
pub struct NotAField(String);

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Field {
    type Err = NotAField;

    fn from_str(text: &str) -> Result<Self, NotAField> {
        let wanted = text.trim().to_lowercase().replace([' ', '-'], "_");
        let found = Self::NAMES.into_iter().find(|(_, name)| *name == wanted);
        found.map(|(field, _)| field).ok_or_else(|| NotAField(text.to_owned()))
    }
}

/// One column of a file or a pool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    /// The header, trimmed. No two columns of a file or a pool share one.
    pub name: String,
    /// What it was read as, if anything.
    pub field: Option<Field>,
    /// Whether it holds a way to reach someone: an email, a phone number, an address or a link.
    pub contact: bool,
}

/// One row that has a headline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The file's own id, or the row's number where it has none.
    pub id: String,
    /// Never blank; runs of whitespace are one space.
    pub headline: String,
    /// Whether the headline is only a job title, which does not replace a full headline.
    pub title_only: bool,
    /// The whole name.
    pub name: Option<String>,
    /// The profile link, as typed. `None` for a placeholder.
    pub link: Option<String>,
    /// The email, as typed. `None` for a placeholder or a shared mailbox.
    pub email: Option<String>,
    /// The whole location.
    pub location: Option<String>,
    /// "500+" is 500.
    pub connections: Option<u32>,
    /// Every column, in the order of its sheet's or pool's columns.
    pub cells: Cells,
}

/// The rows of one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    /// Every column of the file.
    pub columns: Vec<Column>,
    /// In file order, not yet merged.
    pub rows: Vec<Row>,
}
