//! fastText's `.bin`: a word's vector is the mean of its own row, if it has one, and the rows of its subwords.

use std::ops::RangeInclusive;

use super::{Fault, WordVectors, stream::Stream};
use crate::Corpus;

pub(super) const MAGIC: [u8; 4] = 793_712_314_u32.to_le_bytes();

const MAX_WORD: usize = 1 << 16;

pub(super) fn read(stream: &mut dyn Stream, corpus: &Corpus) -> Result<WordVectors, Fault> {
    let [_magic, _version, width, _, _, _, _, _, _, _, buckets, shortest, longest, _, _, _] =
        integers(stream)?;
    let [entries, words, _labels, _, _, pruned, _] = integers(stream)?;
    // The count of pruned subwords is -1 unless the model was quantised.
    if pruned != u32::MAX && pruned != 0 {
        return Err(Fault::Quantised);
    }
    let mut vectors = WordVectors::zeros(corpus, width as usize)?;

    // Each row that is needed, with a word that needs it.
    let mut needs: Vec<(u64, u32)> = Vec::new();
    let mut spelling = Vec::new();
    for row in 0..entries {
        stream.until(0, MAX_WORD, &mut spelling)?;
        let _count_and_kind: [u8; 9] = bytes(stream)?;
        let word =
            spelling.strip_suffix(&[0]).and_then(|spelling| corpus.find(str::from_utf8(spelling).ok()?));
        needs.extend(word.filter(|_| row < words).map(|word| (row.into(), word)));
    }
    if buckets > 0 {
        for (spelling, word) in corpus.vocabulary() {
            let hashes = subword_hashes(spelling, shortest as usize..=longest as usize);
            needs.extend(hashes.into_iter().map(|hash| (u64::from(words) + u64::from(hash % buckets), word)));
        }
    }
    needs.sort_unstable();

    if bytes(stream)? != [0] {
        return Err(Fault::Quantised);
    }
    let (rows, columns) = (u64::from_le_bytes(bytes(stream)?), u64::from_le_bytes(bytes(stream)?));
    if columns != u64::from(width) || needs.last().is_some_and(|&(row, _)| row >= rows) {
        return Err(Fault::Format);
    }
    let mut shares = vec![0.0_f32; corpus.vocabulary().len()];
    needs.iter().for_each(|&(_, word)| shares[word as usize] += 1.0);
    let mut next_row = 0;
    for same_row in needs.chunk_by(|a, b| a.0 == b.0) {
        let row = same_row[0].0;
        stream.pass((row - next_row) * 4 * columns)?;
        let vector = stream.floats(width as usize)?.ok_or(Fault::Entry(row + 1))?;
        for &(_, word) in same_row {
            vectors.0.row_mut(word as usize).scaled_add(shares[word as usize].recip(), &vector);
        }
        next_row = row + 1;
    }
    Ok(vectors)
}

fn bytes<const N: usize>(stream: &mut dyn Stream) -> Result<[u8; N], Fault> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn integers<const N: usize>(stream: &mut dyn Stream) -> Result<[u32; N], Fault> {
    let mut integers = [0; N];
    for integer in &mut integers {
        *integer = u32::from_le_bytes(bytes(stream)?);
    }
    Ok(integers)
}

/// The hash of each run of so many characters in `<word>`, but for a bracket alone.
pub(super) fn subword_hashes(word: &str, lengths: RangeInclusive<usize>) -> Vec<u32> {
    let bracketed = format!("<{word}>");
    let mut hashes = Vec::new();
    for (start, _) in bracketed.char_indices() {
        let runs = bracketed[start..]
            .char_indices()
            .map(|(at, last)| &bracketed[start..start + at + last.len_utf8()]);
        let runs = runs.take(*lengths.end()).skip(lengths.start().saturating_sub(1));
        hashes.extend(runs.filter(|run| !matches!(*run, "<" | ">")).map(hash));
    }
    hashes
}

/// FNV-1a, but fastText widens each byte as a signed one.
fn hash(subword: &str) -> u32 {
    subword.bytes().fold(2_166_136_261, |hash, byte| (hash ^ byte as i8 as u32).wrapping_mul(16_777_619))
}
