//! Files that list each word with its vector: word2vec's text and binary, GloVe's text, and fastText's `.vec`.

use std::io::Read;

use ndarray::Array1;
use shortlist_domain::words::fold;

use super::{
    Fault, MAX_WIDTH, WordVectors,
    stream::{self, Stream},
};
use crate::Corpus;

const MAX_LINE: usize = 32 * MAX_WIDTH;

pub(super) fn read(stream: &mut dyn Stream, corpus: &Corpus) -> Result<WordVectors, Fault> {
    let mut start = Vec::new();
    Read::take(&mut *stream, 2 * MAX_LINE as u64).read_to_end(&mut start)?;
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
    let mut lines = start.split_inclusive(|&byte| byte == b'\n');
    let first = lines.next().ok_or(Fault::Format)?;
    let width_of = |line| numbers(split_entry(line).1).map(|numbers| numbers.len());
    // GloVe's files are word2vec's text without the first line, which gives the count and the width.
    let (count, width, is_text, body) = match header(first) {
        Some((count, width)) => {
            (Some(count), width, lines.next().and_then(width_of) == Some(width), &start[first.len()..])
        }
        None => (None, width_of(first).ok_or(Fault::Format)?, true, start),
    };
    let mut found = Found::new(corpus, width)?;
    let mut entries = body.chain(stream);
    let entries = &mut stream::buffered(&mut entries);
    let read = if is_text { read_text(entries, &mut found)? } else { read_binary(entries, &mut found)? };
    if found.is_whole() || count.is_none_or(|count| read >= count) {
        Ok(found.vectors)
    } else {
        Err(Fault::Truncated)
    }
}

fn header(line: &[u8]) -> Option<(u64, usize)> {
    let (count, width) = str::from_utf8(line).ok()?.trim().split_once(' ')?;
    Some((count.parse().ok()?, width.parse().ok()?))
}

fn split_entry(line: &[u8]) -> (&[u8], &[u8]) {
    line.split_at(line.iter().position(|byte| matches!(byte, b' ' | b'\t')).unwrap_or(line.len()))
}

fn numbers(text: &[u8]) -> Option<Array1<f32>> {
    let fields = str::from_utf8(text).ok()?.split_ascii_whitespace();
    fields.map(|field| field.parse().ok().filter(|number: &f32| number.is_finite())).collect()
}

/// Gives the number of entries read.
fn read_text(stream: &mut impl Stream, found: &mut Found) -> Result<u64, Fault> {
    let (mut line, mut entries, width) = (Vec::new(), 0, found.vectors.0.ncols());
    let fields = |text: &[u8]| text.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty()).count();
    while !found.is_whole() {
        stream.until(b'\n', MAX_LINE, &mut line)?;
        if line.is_empty() {
            break;
        }
        entries += 1;
        let (word, rest) = split_entry(&line);
        if !line.ends_with(b"\n") && !word.is_empty() && fields(rest) < width {
            return Err(Fault::Truncated);
        }
        // A few "words" of GloVe's largest file hold spaces, and so have more fields.
        if let Some(wanted) = found.wants(word).filter(|_| fields(rest) <= width) {
            let vector = numbers(rest).filter(|vector| vector.len() == width);
            found.keep(wanted, &vector.ok_or(Fault::Entry(entries))?);
        }
    }
    Ok(entries)
}

/// Gives the number of entries read.
fn read_binary(stream: &mut impl Stream, found: &mut Found) -> Result<u64, Fault> {
    let (mut word, mut entries, width) = (Vec::new(), 0, found.vectors.0.ncols());
    while !found.is_whole() {
        stream.until(b' ', MAX_LINE, &mut word)?;
        if !word.ends_with(b" ") {
            break;
        }
        entries += 1;
        // The original tool ends each vector with a line break, and gensim does not.
        match found.wants(word.trim_ascii()) {
            Some(wanted) => found.keep(wanted, &stream.floats(width)?.ok_or(Fault::Entry(entries))?),
            None => stream.pass(4 * width as u64)?,
        }
    }
    Ok(entries)
}

/// How well an entry's spelling fits a word of the corpus.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Match {
    None,
    /// In another case, or with accents. Files list common words first, so the first such entry is kept.
    Folded,
    Exact,
}

/// The vectors found so far.
struct Found<'a> {
    corpus: &'a Corpus,
    vectors: WordVectors,
    matches: Vec<Match>,
    inexact: usize,
}

impl<'a> Found<'a> {
    fn new(corpus: &'a Corpus, width: usize) -> Result<Self, Fault> {
        let words = corpus.vocabulary().len();
        Ok(Self {
            corpus,
            vectors: WordVectors::zeros(corpus, width)?,
            matches: vec![Match::None; words],
            inexact: words,
        })
    }

    fn is_whole(&self) -> bool {
        self.inexact == 0
    }

    /// The word for which an entry spelled so is the best yet.
    fn wants(&self, spelling: &[u8]) -> Option<(usize, Match)> {
        let spelling = str::from_utf8(spelling).ok()?;
        let is_variant = || {
            spelling.chars().all(char::is_alphanumeric)
                && spelling.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii())
        };
        let (word, how) = match self.corpus.find(spelling) {
            Some(word) => (word, Match::Exact),
            None if is_variant() => (self.corpus.find(fold(spelling).trim())?, Match::Folded),
            None => return None,
        };
        (how > self.matches[word as usize]).then_some((word as usize, how))
    }

    fn keep(&mut self, (word, how): (usize, Match), vector: &Array1<f32>) {
        self.vectors.0.row_mut(word).assign(vector);
        self.matches[word] = how;
        self.inexact -= usize::from(how == Match::Exact);
    }
}
