//! Two rows of one person, merged field by field.

use crate::{Column, Field, Row, words::is_blank};

/// The later value wins, but a blank never does, nor a `thinner` headline. Gives the id that lost.
pub(super) fn merge(known: &mut Row, mut later: Row, thinner: bool, columns: &[Column]) -> String {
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
        std::mem::swap(&mut known.id, &mut later.id);
    }
    if !thinner {
        (known.headline, known.title_only) = (later.headline, later.title_only);
    }
    known.name = later.name.or(known.name.take());
    known.link = later.link.or(known.link.take());
    known.email = later.email.or(known.email.take());
    known.location = later.location.or(known.location.take());
    known.connections = later.connections.or(known.connections);
    later.id
}
