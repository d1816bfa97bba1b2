//! From the taxonomies to the files that ship in the binary.

use std::collections::BTreeMap;

use ndarray::{Array2, s};
use shortlist_domain::lexicon::{self, Tables};

use super::{
    Index, MODEL, OCCUPATION, SEARCH, Taxonomy,
    algebra::{Sparse, cluster, damping, mean, multiply, principal, shares, transpose, unit_rows},
    meanings::meanings,
    quantised,
};
use crate::{Encoder, EncoderError};

const CLUSTERS: usize = 512;

/// Each file that is made from the taxonomies: its path from the repository's root, and its bytes.
pub type IndexFiles = [(&'static str, Vec<u8>); 5];

impl Taxonomy {
    /// Builds the index with the default model. `progress` is told how many more of [`Self::texts`] are embedded.
    pub fn index(
        &self,
        encoder: &Encoder,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<IndexFiles, EncoderError> {
        if !encoder.is_default() {
            return Err(EncoderError::failed("the index of occupations is for the default model only"));
        }
        let embed = |texts: &[&str]| {
            let values = encoder.embed(texts, progress)?.into_vec();
            Array2::from_shape_vec((texts.len(), MODEL), values).map_err(EncoderError::failed)
        };
        let titles: Vec<_> = self.titles.keys().map(String::as_str).collect();
        let described: Vec<_> =
            self.occupations.iter().map(|o| format!("{}. {}", o.name, o.description)).collect();
        let described: Vec<_> = described.iter().map(String::as_str).collect();
        let acronyms: Vec<_> =
            self.acronyms.iter().map(|(short, long)| (short.as_str(), long.as_str())).collect();
        let Tables { words, pairs, acronyms } = Tables::new(&titles, &described, &acronyms);
        let names: String = self.occupations.iter().flat_map(|o| [&o.name, "\n"]).collect();
        let index = self.vectors(&embed(&titles)?, &embed(&described)?);
        Ok([
            ("shared/encoder/data/occupations.bin", index),
            ("shared/domain/data/occupations.txt", names.into()),
            ("shared/domain/data/words.tsv", words.into()),
            ("shared/domain/data/pairs.tsv", pairs.into()),
            ("shared/domain/data/acronyms.tsv", acronyms.into()),
        ])
    }

    fn vectors(&self, titles: &Array2<f32>, descriptions: &Array2<f32>) -> Vec<u8> {
        let listings: Vec<_> = self.titles.values().collect();
        let listed: Sparse =
            shares(listings.iter().map(|of| of.iter().map(|&n| (n.into(), 1.0)).collect()).collect());
        let ranks = self.ranks_of_one_field();

        let mean = mean(titles);
        let centred = titles - &mean;
        let damped = damping(titles, &ranks, 3.0);
        let turn = damped.dot(&principal(&unit_rows(centred.dot(&damped)), MODEL, 0.0));
        let searched = unit_rows(centred.dot(&turn.slice(s![.., ..SEARCH])));

        let meanings = meanings(self, &listed, titles, descriptions);
        let sizes = transpose(&listed, meanings.nrows()).into_iter().map(|titles| titles.len().max(1) as f32);
        let weighted = meanings
            * Array2::from_shape_vec(
                (self.occupations.len(), 1),
                sizes.map(|size| size.powf(-0.18)).collect(),
            )
            .expect("there is one for each occupation");
        let read = unit_rows(multiply(&listed, &weighted));
        let damped = damping(&read, &ranks, 1.0);
        let occupations =
            weighted.dot(&damped.dot(&principal(&unit_rows(read.dot(&damped)), OCCUPATION, 0.0)));

        let (centres, clusters) = cluster(&searched, CLUSTERS);
        let mut order: Vec<_> = (0..clusters.len()).collect();
        order.sort_by_key(|&title| clusters[title]);
        let start = |cluster| order.partition_point(|&title| clusters[title] < cluster) as u32;
        let ends = order.iter().scan(0, |end, &title| {
            *end += listings[title].len() as u32;
            Some(*end)
        });
        let index = Index {
            version: 0,
            mean: &mean.to_vec(),
            turn: &turn.rows().into_iter().map(|row| std::array::from_fn(|at| row[at])).collect::<Vec<_>>(),
            centres: &directions(&centres, 0..CLUSTERS),
            cluster_starts: &(0..=CLUSTERS).map(start).collect::<Vec<_>>(),
            titles: &directions(&searched, order.iter().copied()),
            listing_starts: &std::iter::once(0).chain(ends).collect::<Vec<_>>(),
            listings: &order.iter().flat_map(|&title| listings[title]).copied().collect::<Vec<_>>(),
            occupations: &directions(&occupations, 0..occupations.nrows()),
            weights: &occupations.rows().into_iter().map(|row| row.dot(&row).sqrt()).collect::<Vec<_>>(),
        };
        Index { version: crc32fast::hash(&index.to_bytes()), ..index }.to_bytes()
    }

    /// Groups of titles that differ only in a word of rank, such as "sales manager" and "head of sales".
    fn ranks_of_one_field(&self) -> Vec<Vec<usize>> {
        let mut fields: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (number, title) in self.titles.keys().enumerate() {
            fields.entry(lexicon::field_of(title)).or_default().push(number);
        }
        fields.into_values().filter(|titles| titles.len() > 1).collect()
    }
}

fn directions<const N: usize>(matrix: &Array2<f32>, rows: impl Iterator<Item = usize>) -> Vec<[i8; N]> {
    rows.map(|row| quantised(&matrix.row(row).to_vec())).collect()
}
