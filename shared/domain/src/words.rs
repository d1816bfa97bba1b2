//! Comparing text as people mean it: by whole words, in any case or accent.

use std::sync::LazyLock;

use foldhash::HashSet;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// `text` as lower-case words without accents, each with one space before and after it, so that a search for one
/// folded text in another matches whole words only. C, C++ and C# differ, and so do R and R&D. In a script that is
/// written without spaces, each character is a word.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len() + 2);
    fold_into(text, &mut folded);
    folded
}

/// Appends [`fold`] of `text` to `folded`.
pub fn fold_into(text: &str, folded: &mut String) {
    folded.push(' ');
    for c in text.chars() {
        if c.is_ascii() {
            push_ascii(c, folded);
        } else if c.is_alphanumeric() || is_combining_mark(c) || matches!(c, '＋' | '＃' | '＆') {
            decompose_compatible(c, |part| push_part(part, folded));
        } else if !is_invisible(c) {
            end_word(folded);
        }
    }
    end_word(folded);
}

/// `text` on one line: runs of whitespace and control characters are one space, and the ends are trimmed.
pub fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()) {
        let word = word.trim_matches(is_invisible);
        if !tidied.is_empty() && !word.is_empty() {
            tidied.push(' ');
        }
        tidied.push_str(word);
    }
    tidied
}

/// Whether `text` says nothing: it is empty, or what people and tools put in place of a value.
pub fn is_blank(text: &str) -> bool {
    #[rustfmt::skip]
    const PLACEHOLDERS: [&str; 22] = [
        "n/a", "n.a", "n-a", "na", "nan", "nil", "none", "null", "undefined", "unknown", "tbd", "empty", "blank",
        "not available", "not found", "not provided", "not specified", "value", "ref", "div/0", "num",
        "linkedin member",
    ];
    let core = text.trim_matches(|c: char| {
        !c.is_ascii_alphanumeric()
            && (c.is_ascii() || c.is_whitespace() || is_invisible(c) || matches!(c, '–' | '—' | '…'))
    });
    core.is_empty() || core.len() < 16 && PLACEHOLDERS.iter().any(|word| core.eq_ignore_ascii_case(word))
}

/// Whether a folded word only joins others: in English, or in the languages that headlines most often mix in.
/// "It" and "die" are not among them, since IT managers and die makers are named by them.
pub fn is_stop_word(word: &str) -> bool {
    const STOP_WORDS: &str = "a about above across after again all also am among an and any are as at be because been \
        before being between both but by can could did do does doing during each for from had has have having he her \
        here him his how i if in into is its just ll me more most my no nor not now of off on once only onto or \
        other our out over own per re she should since so some such than that the their them then there these they \
        this those through to too under until up upon us ve very via was we were what when where which while who whom \
        why will with within without would you your \
        au aux bei bij chez con da de del della der des di du el em en et fur het im la las le les los mit para por \
        pour und van voor von";
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SET.contains(word)
}

#[inline]
fn push_ascii(c: char, folded: &mut String) {
    if c.is_ascii_alphanumeric() {
        if matches!(folded.as_bytes().last(), Some(b'+' | b'#')) {
            folded.push(' ');
        }
        folded.push(c.to_ascii_lowercase());
        return;
    }
    // A sign belongs to a one-letter word only: "#hiring" and "HR+payroll" hold plain words.
    match (folded.as_bytes(), c) {
        ([.., b' ', b'a'..=b'z'], '+' | '#' | '&') | ([.., b' ', b'a'..=b'z', b'+'], '+') => folded.push(c),
        _ => end_word(folded),
    }
}

fn push_part(c: char, folded: &mut String) {
    match c {
        '\0'..='\x7f' => push_ascii(c, folded),
        // Accents, the optional vowels of Hebrew and Arabic, and emoji selectors.
        '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}' | '\u{fe00}'..='\u{fe0f}' => {}
        // Latin letters that do not decompose, such as ø, ł and ß.
        '\u{80}'..='\u{2ff}' | '\u{1d00}'..='\u{1eff}' => {
            deunicode::deunicode_char(c).unwrap_or_default().chars().for_each(|c| push_ascii(c, folded));
        }
        'ς' => folded.push('σ'),
        // Thai, Lao, kana and ideographs.
        '\u{e00}'..='\u{eff}' | '\u{3005}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => {
            end_word(folded);
            folded.extend([c, ' ']);
        }
        _ => folded.extend(c.to_lowercase()),
    }
}

fn end_word(folded: &mut String) {
    if folded.ends_with('&') {
        folded.pop();
    }
    if !folded.ends_with(' ') {
        folded.push(' ');
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_width_do_not_count() {
        for (text, words) in [
            ("Chargée de RECRUTEMENT", " chargee de recrutement "),
            ("Charge\u{301}e", " chargee "),
            ("İnsan Kaynakları, Łódź/Tromsø", " insan kaynaklari lodz tromso "),
            ("ＨＲ 𝐋𝐞𝐚𝐝™🚀Groß", " hr lead gross "),
            ("Υπεύθυνος МЕНЕДЖЕР", " υπευθυνοσ менеджер "),
            ("Re\u{ad}cruiter", " recruiter "),
            ("", " "),
        ] {
            assert_eq!(fold(text), words);
        }
    }

    #[test]
    fn signs_belong_to_one_letter_words() {
        assert_eq!(fold("C, C++17/C# R&D"), " c c++ 17 c# r&d ");
        assert_eq!(fold("#hiring HR+Payroll 10+ Pay&Perks R& D"), " hiring hr payroll 10 pay perks r d ");
    }

    #[test]
    fn unspaced_scripts_match_by_character_and_not_by_sound() {
        assert!(fold("人事マネージャー").contains(&fold("人事")));
        assert!(!fold("认识").contains(&fold("人事")));
    }

    #[test]
    fn placeholders_are_blank() {
        assert!(["", " \u{a0}", "--", "#N/A", "(none)", "—", "NULL"].into_iter().all(is_blank));
        assert!(!["0", "Nanny", "🚀", "=1+1"].into_iter().any(is_blank));
    }
}
