//! Finding the jobs in a headline.
//!
//! A headline is cut into pieces, and each is judged by its words alone, so that only the few that may be a job
//! need to be embedded. Personal words are gone before that starts: a headline gives the same pieces with them and
//! without.

mod runs;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, ops::Range};

use unicode_normalization::UnicodeNormalization;

use crate::{
    Qualifiers, Reading,
    lexicon::{Gap, List, Word, words},
    limits, personal,
};
use runs::{Link, Run};

/// No more of a headline is looked at. It is far more than the tokens that are embedded.
const LONGEST: usize = 4096;

/// A stretch of a text that may name a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// What to embed: its words, with short forms spelled out and the field of any jargon named.
    pub text: String,
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// From 0 to 1, how surely it is what the person does. The likeliest piece has 1.
    pub weight: f32,
    /// What qualifies the job.
    pub qualifiers: Qualifiers,
    /// Whether the taxonomies know its words, in this order.
    pub known: bool,
}

/// The likeliest jobs of a headline, likeliest first: at most [`Reading::PARTS`], and none if all is personal.
pub fn pieces(headline: &str) -> Vec<Piece> {
    let (text, words) = impersonal(headline);
    let (runs, everywhere) = runs::find(&words);
    let has_title = runs.iter().any(|run| run.link != Link::At && run.is_title(&words));
    let mut pieces: Vec<Piece> = Vec::new();
    for run in &runs {
        let own = &words[run.words.clone()];
        let acronym = own.last().and_then(Word::acronym_for).filter(|_| !has_title && run.link != Link::At);
        let mut piece = piece(&text, own, run.qualifiers.or(everywhere));
        piece.weight = weight(run, &words);
        if let Some(title) = acronym {
            piece.text = format!("{} ({title})", piece.text);
        }
        match pieces.iter_mut().find(|other| other.text.eq_ignore_ascii_case(&piece.text)) {
            Some(same) => same.qualifiers = same.qualifiers.or(piece.qualifiers),
            None => pieces.push(piece),
        }
    }
    pieces.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let best = pieces.first().map_or(1.0, |piece| piece.weight);
    pieces.iter_mut().for_each(|piece| piece.weight /= best);
    pieces.retain(|piece| piece.weight > EMPLOYER / FIELD);
    // A long list of skills shares the last part, so that none is lost.
    let extra = pieces.split_off(pieces.len().min(Reading::PARTS));
    if let Some(last) = pieces.last_mut() {
        for piece in extra.iter().filter(|piece| piece.weight == last.weight) {
            last.text.extend([", ", &piece.text]);
            last.span = last.span.start.min(piece.span.start)..last.span.end.max(piece.span.end);
        }
    }
    pieces
}

/// A role's keyword phrase, as one piece. Where it holds nothing but personal words or qualifiers, they stay.
pub fn phrase(keywords: &str) -> Piece {
    let (text, words) = impersonal(keywords);
    let (runs, everywhere) = runs::find(&words);
    let qualifiers = runs.iter().fold(everywhere, |all, run| all.or(run.qualifiers));
    let kept = runs.first().zip(runs.last()).map(|(first, last)| &words[first.words.start..last.words.end]);
    let mut piece = match kept {
        Some(kept) => piece(&text, kept, qualifiers),
        None => Piece { text: keywords.to_owned(), span: 0..0, weight: 1.0, qualifiers, known: false },
    };
    if let Some(title) = kept.and_then(<[Word]>::last).and_then(Word::acronym_for) {
        piece.text = format!("{} ({title})", piece.text);
    }
    // "Art Director" asks for a job, and not for directors above all.
    piece.qualifiers.executive = false;
    piece
}

/// `text` with its personal words blanked, so that the rest keep their places, and the words of that.
fn impersonal(text: &str) -> (Cow<'_, str>, Vec<Word>) {
    let mut text = Cow::from(&text[..text.floor_char_boundary(LONGEST)]);
    let mut found = words(&text);
    let spans = personal::spans_among(&text, &found);
    if !spans.is_empty() {
        spans.into_iter().for_each(|span| text.to_mut().replace_range(span.clone(), &" ".repeat(span.len())));
        found = words(&text);
    }
    found.truncate(limits::HEADLINE_TOKENS);
    (text, found)
}

fn piece(text: &str, words: &[Word], qualifiers: Qualifiers) -> Piece {
    let field = words.windows(2).find_map(|pair| pair[0].jargon_of(&pair[1]));
    let mut written = field.map_or(String::new(), |field| format!("{field} "));
    for (at, word) in words.iter().enumerate() {
        match word.gap {
            _ if at == 0 => {}
            Gap::Joined => written.push_str(&text[words[at - 1].span.end..word.span.start]),
            Gap::And => written.push_str(" & "),
            _ => written.push(' '),
        }
        match word.spelled() {
            Some(spelled) => written.push_str(spelled),
            None => written.extend(text[word.span.clone()].nfkc()),
        }
    }
    let span = words[0].span.start..words[words.len() - 1].span.end;
    let is_specific =
        words.len() > 1 || words[0].is_job() && !words[0].is(List::Sideline) || words[0].spelled().is_some();
    let known = is_specific && runs::is_field(words);
    Piece { text: written, span, weight: 1.0, qualifiers, known }
}

/// The weight of a known field of work with no job noun, such as "Talent Acquisition".
const FIELD: f32 = 0.8;
/// The weight of an employer or a school. It counts only where a headline holds little else.
const EMPLOYER: f32 = 0.2;

fn weight(run: &Run, all: &[Word]) -> f32 {
    let words = &all[run.words.clone()];
    let is_title = run.is_title(all);
    if run.link == Link::At || !is_title && words.iter().skip(1).any(|word| word.is(List::Organisation)) {
        EMPLOYER
    } else if words.iter().all(|word| word.is(List::Sideline)) {
        0.45
    } else if run.in_motto {
        if is_title && words.len() > 1 { FIELD } else { 0.4 }
    } else if is_title {
        // Those who do a job come just before those who hope to.
        if run.aspiring { 0.95 } else { 1.0 }
    } else if run.qualifiers.seeking || run.aspiring {
        0.9
    } else if runs::is_field(words) {
        FIELD
    } else if run.link == Link::Break {
        0.55
    } else {
        // Beside a title, unknown words are most often the employer.
        0.3
    }
}
