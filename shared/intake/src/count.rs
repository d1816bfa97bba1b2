//! A count of connections, as people write it.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

/// One number, with words or signs around it. A separator before exactly three digits groups thousands, since a
/// count is whole. A word that touches the number, as in "2nd", makes it something else.
static COUNT: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"(?<whole>[0-9]{1,3}(?:[,. '’][0-9]{3})+|[0-9]+)(?:[.,](?<fraction>[0-9]+))?";
    let scale = r"(?:e\+?(?<exponent>-?[0-9]+)|\s?(?<thousands>k))?";
    Regex::new(&format!(r"^(?:[^0-9]*[\s+>~≥=:'])?{number}{scale}(?:[\s+][^0-9]*)?$"))
        .expect("a valid pattern")
});

/// "500+" is 500, "1,204" is 1204 and "1.2K" is 1200.
pub(crate) fn parse(text: &str) -> Option<u32> {
    let text = text.trim();
    if let Ok(count) = text.trim_end_matches('+').parse() {
        return Some(count);
    }
    let text = text.nfkc().collect::<String>().to_lowercase();
    let parts = COUNT.captures(&text)?;
    let part = |name| parts.name(name).map(|part| part.as_str());
    let exponent = part("exponent").or(part("thousands").map(|_| "3"));
    // In "1.204e3" the point is a decimal one after all.
    let number = match (exponent, part("fraction")) {
        (Some(_), None) => parts["whole"].replace(',', "."),
        (_, fraction) => {
            format!(
                "{}.{}",
                parts["whole"].replace(|c: char| !c.is_ascii_digit(), ""),
                fraction.unwrap_or("0")
            )
        }
    };
    let count: f64 = format!("{number}e{}", exponent.unwrap_or("0")).parse().ok()?;
    (count.fract() == 0.0 && count <= f64::from(u32::MAX)).then_some(count as u32)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_count_is_read_however_it_is_spelled() {
        for text in
            ["500", "500+ ", "+500", ">500", "500+ connections", "over 500", "５００", "500.0", "5.00E+02"]
        {
            assert_eq!(parse(text), Some(500), "{text}");
        }
        for text in ["1,204", "1.204", "1\u{202f}204", "1'204", "1,204.0", "1.204,00", "1.204e3", "1.204K"] {
            assert_eq!(parse(text), Some(1204), "{text}");
        }
    }

    #[test]
    fn what_is_not_a_count_is_unknown() {
        for text in ["", "2nd", "3rd+", "-5", "12.5", "NaN", "inf", "100-200", "2026-03-04", "1e99", "<500"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
