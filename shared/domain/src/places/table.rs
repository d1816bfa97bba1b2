//! The tables of names and places, searched where they lie.

use std::cmp::Ordering;

use super::Coordinates;

const NAMES: &str = include_str!("../../places/names.tsv");
const PLACES: &str = include_str!("../../places/places.tsv");

/// A country, a region or a city, as `US`, `US.TX` or `US.TX.1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlaceId(&'static str);

impl PlaceId {
    /// The places that a folded name without spaces can mean, likeliest first.
    pub(super) fn called(name: &str) -> Option<Vec<Self>> {
        Some(find(NAMES, name)?.split(' ').map(Self).collect())
    }

    /// Whether this is `outer`, or lies in it.
    pub(crate) fn within(self, outer: Self) -> bool {
        self.0.strip_prefix(outer.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    pub(super) fn code(self) -> &'static str {
        &self.0[..2]
    }

    pub(super) fn country(self) -> Self {
        Self(self.code())
    }

    pub(crate) fn region(self) -> Option<Self> {
        let end = self.0.match_indices('.').nth(1).map_or(self.0.len(), |(at, _)| at);
        (end > 2).then(|| Self(&self.0[..end]))
    }

    pub(crate) fn is_city(self) -> bool {
        self.0.matches('.').count() == 2
    }

    pub(super) fn name(self) -> Option<&'static str> {
        find(PLACES, self.0)?.split('\t').next()
    }

    pub(super) fn coordinates(self) -> Option<Coordinates> {
        let mut degrees = find(PLACES, self.0)?.split('\t').skip(1).map(str::parse);
        Some(Coordinates { latitude: degrees.next()?.ok()?, longitude: degrees.next()?.ok()? })
    }
}

/// What follows `key` on its line of a sorted table.
fn find(mut table: &'static str, key: &str) -> Option<&'static str> {
    while !table.is_empty() {
        let start = memchr::memrchr(b'\n', &table.as_bytes()[..table.len() / 2]).map_or(0, |end| end + 1);
        let (line, after) = table[start..].split_once('\n')?;
        let (found, value) = line.split_once('\t')?;
        match key.cmp(found) {
            Ordering::Less => table = &table[..start],
            Ordering::Equal => return Some(value),
            Ordering::Greater => table = after,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::fold;

    #[test]
    fn every_name_is_folded_as_we_fold_and_leads_to_places() {
        for (name, _) in NAMES.lines().filter_map(|line| line.split_once('\t')) {
            assert_eq!(fold(name).replace(' ', ""), name);
            assert!(PlaceId::called(name).unwrap().iter().all(|place| place.name().is_some()), "{name}");
        }
    }
}
