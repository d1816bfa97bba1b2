//! Comparing text as people mean it: by whole words, in any case or accent.

/// `text` as lower-case words without accents, each with one space before and after it, so that a search for one
/// folded text in another matches whole words only. `+` and `#` are letters: C, C++ and C# differ.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len() + 2);
    folded.push(' ');
    let mut push = |c: char| {
        if c.is_alphanumeric() || matches!(c, '+' | '#') {
            folded.extend(c.to_lowercase());
        } else if !folded.ends_with(' ') {
            folded.push(' ');
        }
    };
    for c in text.chars() {
        if c.is_ascii() || !c.is_alphabetic() && !unicode_normalization::char::is_combining_mark(c) {
            push(c);
        } else {
            deunicode::deunicode_char(c).unwrap_or_default().chars().for_each(&mut push);
        }
    }
    push(' ');
    folded
}
