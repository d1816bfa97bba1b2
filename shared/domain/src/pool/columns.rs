//! One set of columns for sheets that name theirs differently.

use crate::{Column, words::fold};

/// Adds what `pool` lacks of `sheet`, and gives the place in `pool` of each of the sheet's columns. Columns are
/// the same if they were read as the same field or, failing that, have the same name in any case or spacing.
pub(super) fn unify(pool: &mut Vec<Column>, sheet: &[Column]) -> Vec<usize> {
    let mut places: Vec<Option<usize>> = sheet
        .iter()
        .map(|column| pool.iter().position(|known| known.field.is_some() && known.field == column.field))
        .collect();
    let names: Vec<String> = pool.iter().map(|known| fold(&known.name)).collect();
    for (at, column) in sheet.iter().enumerate() {
        if places[at].is_some() {
            continue;
        }
        let name = fold(&column.name);
        let free = (0..names.len()).filter(|&place| {
            names[place] == name
                && !places.contains(&Some(place))
                && pool[place].field.and(column.field).is_none()
        });
        let same = free.min_by_key(|&place| pool[place].name != column.name);
        places[at] = Some(same.unwrap_or_else(|| {
            // A "Title" that stood in for the headline gives up its name when a sheet brings both.
            if let Some(holder) = pool.iter().position(|known| known.name == column.name)
                && let Some(source) = places.iter().position(|&place| place == Some(holder))
            {
                pool[holder].name = Column::unused_name(&sheet[source].name, pool);
            }
            pool.push(Column { name: Column::unused_name(&column.name, pool), ..column.clone() });
            pool.len() - 1
        }));
    }
    let places: Vec<usize> = places.into_iter().flatten().collect();
    for (&place, column) in places.iter().zip(sheet) {
        pool[place].field = pool[place].field.or(column.field);
        pool[place].contact |= column.contact;
    }
    places
}

impl Column {
    /// `name`, with a number after it if one of `columns` already has it.
    pub fn unused_name(name: &str, columns: &[Column]) -> String {
        let mut unused = name.to_owned();
        // Counting on from the namesakes keeps a header of thousands of equal names quick.
        let numbered = format!("{name} (");
        let mut number = columns.iter().filter(|column| column.name.starts_with(&numbered)).count() + 1;
        while columns.iter().any(|column| column.name == unused) {
            number += 1;
            unused = format!("{name} ({number})");
        }
        unused
    }

    /// The place of the column that a user means by `name`: spelled exactly so, or else in any case or spacing.
    pub fn find(name: &str, columns: &[Column]) -> Option<usize> {
        let squashed = |name: &str| fold(name).replace(' ', "");
        let wanted = squashed(name);
        (columns.iter().position(|column| column.name == name.trim())).or_else(|| {
            columns.iter().position(|column| !wanted.is_empty() && squashed(&column.name) == wanted)
        })
    }
}
