//! The index as bytes. It is used where it lies in the binary, so it costs nothing at start-up.

use bytemuck::{Pod, cast_slice};

use super::{MODEL, OCCUPATION, SEARCH};

/// The known titles and their occupations. In the file, each table follows a count of its bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Index<'a> {
    /// A checksum of everything else that the taxonomies gave.
    pub version: u32,
    /// The mean of the titles' vectors.
    pub mean: &'a [f32],
    /// Turns a vector, less that mean, into the space where rank counts for little; largest spread first.
    pub turn: &'a [[f32; MODEL]],
    /// The centre of each cluster of titles.
    pub centres: &'a [[i8; SEARCH]],
    /// Where each cluster starts in `titles`, and where the last one ends.
    pub cluster_starts: &'a [u32],
    pub titles: &'a [[i8; SEARCH]],
    /// Where each title's occupations start in `listings`, and where the last one's end.
    pub listing_starts: &'a [u32],
    pub listings: &'a [u16],
    pub occupations: &'a [[i8; OCCUPATION]],
    /// For each occupation. One that lists very many titles would otherwise win every vote.
    pub weights: &'a [f32],
}

#[repr(C, align(4))]
struct Aligned<Bytes: ?Sized>(Bytes);

static SHIPPED: &Aligned<[u8]> = &Aligned(*include_bytes!("../../data/occupations.bin"));

impl<'a> Index<'a> {
    /// The index that comes with the product.
    pub fn shipped() -> Self {
        Self::from_bytes(&SHIPPED.0)
    }

    fn from_bytes(mut bytes: &'a [u8]) -> Self {
        Self {
            version: take(&mut bytes)[0],
            mean: take(&mut bytes),
            turn: take(&mut bytes).as_chunks().0,
            centres: take(&mut bytes),
            cluster_starts: take(&mut bytes),
            titles: take(&mut bytes),
            listing_starts: take(&mut bytes),
            listings: take(&mut bytes),
            occupations: take(&mut bytes),
            weights: take(&mut bytes),
        }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let tables: [&[u8]; 10] = [
            &self.version.to_le_bytes(),
            cast_slice(self.mean),
            cast_slice(self.turn.as_flattened()),
            cast_slice(self.centres),
            cast_slice(self.cluster_starts),
            cast_slice(self.titles),
            cast_slice(self.listing_starts),
            cast_slice(self.listings),
            cast_slice(self.occupations),
            cast_slice(self.weights),
        ];
        let mut bytes = Vec::new();
        for table in tables {
            bytes.extend((table.len() as u32).to_le_bytes());
            bytes.extend(table);
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        bytes
    }
}

fn take<'a, T: Pod>(bytes: &mut &'a [u8]) -> &'a [T] {
    let (count, rest) = bytes.split_first_chunk().expect("the index holds every table");
    let count = u32::from_le_bytes(*count) as usize;
    *bytes = &rest[count.next_multiple_of(4)..];
    cast_slice(&rest[..count])
}

#[cfg(test)]
mod tests {
    use shortlist_domain::lexicon;

    use super::*;

    #[test]
    fn the_shipped_index_is_whole_small_and_matches_the_names() {
        let index = Index::shipped();
        assert!(index.to_bytes() == SHIPPED.0 && SHIPPED.0.len() < 16_000_000);
        assert_eq!(index.cluster_starts.last(), Some(&(index.titles.len() as u32)));
        let count = index.occupations.len() as u16;
        assert!(lexicon::occupation(count - 1).is_some() && lexicon::occupation(count).is_none());
    }
}
