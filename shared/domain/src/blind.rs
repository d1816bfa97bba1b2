//! A headline as a blind review shows it.

use std::{borrow::Cow, ops::Range};

use crate::personal;

/// `headline` with `…` in place of its personal words.
pub fn headline(headline: &str) -> Cow<'_, str> {
    part(headline, 0..headline.len())
}

/// The same for some bytes of `headline`. The words around them count, since they can make a word personal.
pub fn part(headline: &str, bytes: Range<usize>) -> Cow<'_, str> {
    let mut part = Cow::Borrowed(&headline[bytes.clone()]);
    for span in personal::spans(headline).into_iter().rev() {
        let (start, end) = (span.start.max(bytes.start), span.end.min(bytes.end));
        if start < end {
            part.to_mut().replace_range(start - bytes.start..end - bytes.start, "…");
        }
    }
    part
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_hides_whatever_it_holds_of_a_personal_word() {
        let text = "Recruiter she/her Payroll";
        assert_eq!(headline(text), "Recruiter … Payroll");
        assert_eq!(part(text, 0..13), "Recruiter …");
        assert_eq!(part(text, 14..text.len()), "… Payroll");
        assert_eq!(part(text, 18..text.len()), "Payroll");
    }
}
