//! A vector for each occupation, near to those of occupations that the same people could do.

use std::collections::BTreeMap;

use ndarray::{Array2, Axis, concatenate, s};
use shortlist_domain::words::fold;

use super::{
    Taxonomy,
    algebra::{Sparse, eigen, mean, multiply, principal, shares, transpose, unit_rows},
};

/// How many dimensions the meanings have, before the index cuts them down.
const DIMENSIONS: usize = 160;
const TOPICS: usize = 256;
/// Letters of a word that count, so that "recruiter" and "recruitment" are one.
const STEM: usize = 6;

/// Unit vectors from the embeddings of each occupation's titles and description, and from the words that they use.
/// `listed` gives each title's occupations.
pub(super) fn meanings(
    taxonomy: &Taxonomy,
    listed: &Sparse,
    titles: &Array2<f32>,
    descriptions: &Array2<f32>,
) -> Array2<f32> {
    let of_titles = unit_rows(multiply(&transpose(listed, taxonomy.occupations.len()), titles));
    let joined = concatenate![Axis(1), unit_rows(of_titles + descriptions), topics(taxonomy) * 0.6];
    let centred = &joined - mean(&joined);
    // Partly whitened: the few broad directions, such as office against workshop, would drown the rest.
    let own = unit_rows(centred.dot(&principal(&centred, DIMENSIONS, 0.45)));

    let cosines = own.dot(&own.t());
    let is_onet = |number: usize| taxonomy.occupations[number].from_onet;
    let alike = neighbours(&cosines, 10, |a, b| a != b);
    let mut related = vec![Vec::new(); own.nrows()];
    for &(from, to, place) in &taxonomy.related {
        related[usize::from(from)].push((usize::from(to), 1.0 / (place + 2.0)));
        related[usize::from(to)].push((usize::from(from), 1.0 / (place + 2.0)));
    }
    let related = shares(related);
    // ESCO lists no related occupations, so each borrows those of its nearest in O*NET.
    let counterparts = neighbours(&cosines, 3, |a, b| !is_onet(a) && is_onet(b));
    let of_related = |vectors: &Array2<f32>| {
        let listed = multiply(&related, vectors);
        multiply(&counterparts, &listed) + listed
    };
    let near = unit_rows(multiply(&alike, &own) * 0.9 + of_related(&own) * 0.8 + own);
    // A second step reaches the neighbouring fields, where a role's last good candidates are.
    unit_rows(multiply(&alike, &of_related(&near)) * 0.55 + near)
}

/// For each row, shares for the `count` most alike of the columns that are `allowed`.
fn neighbours(cosines: &Array2<f32>, count: usize, allowed: impl Fn(usize, usize) -> bool) -> Sparse {
    let nearest = |row: usize| {
        let others = cosines.row(row).into_iter().copied().enumerate();
        let mut others: Vec<_> = others.filter(|&(column, _)| allowed(row, column)).collect();
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        others.iter().take(count).map(|&(column, cosine)| (column, (8.0 * cosine).exp())).collect()
    };
    shares((0..cosines.nrows()).map(nearest).collect())
}

/// Latent semantic analysis of the occupations' words, by subspace iteration.
fn topics(taxonomy: &Taxonomy) -> Array2<f32> {
    let (documents, stems) = weighted_stems(taxonomy);
    let transposed = transpose(&documents, stems);
    let spread = |basis: &Array2<f32>| multiply(&documents, &multiply(&transposed, basis));
    let width = TOPICS + 32;
    let mut basis =
        Array2::from_shape_fn((documents.len(), width), |(row, column)| f32::from(row % width == column));
    for _ in 0..8 {
        basis = spread(&basis);
        basis = basis.dot(&principal(&basis, width, 0.5));
    }
    let (variances, directions) = eigen(&basis.t().dot(&spread(&basis)));
    unit_rows((basis.dot(&directions) * variances.sqrt()).slice_move(s![.., ..TOPICS]))
}

/// Each occupation's TF-IDF weights, and how many stems there are.
fn weighted_stems(taxonomy: &Taxonomy) -> (Sparse, usize) {
    let mut uses: BTreeMap<String, BTreeMap<usize, f32>> = BTreeMap::new();
    let titles = taxonomy
        .titles
        .iter()
        .flat_map(|(title, numbers)| numbers.iter().map(move |&n| (usize::from(n), title)));
    for (number, text) in taxonomy.occupations.iter().map(|o| &o.description).enumerate().chain(titles) {
        for word in fold(text).split_whitespace() {
            *uses.entry(word.chars().take(STEM).collect()).or_default().entry(number).or_default() += 1.0;
        }
    }
    let count = taxonomy.occupations.len();
    // A stem of one occupation ties it to no other, and one that most have is a word such as "and".
    uses.retain(|_, users| (2..count / 3).contains(&users.len()));
    let weights = |users: &BTreeMap<usize, f32>| {
        let rarity = 1.0 + (count as f32 / users.len() as f32).ln();
        users.iter().map(|(&number, times)| (number, (1.0 + times.ln()) * rarity)).collect()
    };
    let mut documents = transpose(&uses.values().map(weights).collect(), count);
    for document in &mut documents {
        let length = document.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        document.iter_mut().for_each(|(_, weight)| *weight /= length);
    }
    (documents, uses.len())
}
