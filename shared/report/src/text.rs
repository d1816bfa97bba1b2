//! Numbers and users' text, as a report prints them.

use shortlist_domain::words::tidy;

/// 1204 as "1,204".
pub fn count(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// "1 star", or "1,204 stars".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// `value` with its thousands marked, and no zeros at the end of its decimals.
pub fn number(value: f64, most_decimals: usize) -> String {
    let digits = format!("{:.most_decimals$}", value.abs());
    let (whole, decimals) = digits.split_once('.').unwrap_or((&digits, ""));
    let whole = whole.parse().map_or(whole.into(), count);
    let size = format!("{whole}.{decimals}");
    let size = size.trim_end_matches('0').trim_end_matches('.');
    format!("{}{size}", if value < 0.0 && size != "0" { "−" } else { "" })
}

/// 1204 as "1.2k", for where there is little room.
pub fn short(value: f64) -> String {
    match value.abs() {
        ..1e3 => number(value, 4),
        ..999_500.0 => number(value / 1e3, usize::from(value.abs() < 1e5)) + "k",
        _ => number(value / 1e6, 1) + "M",
    }
}

/// About how wide `text` is in Arial, at a size of 1.
pub fn width(text: &str) -> f64 {
    text.chars().map(char_width).sum()
}

fn char_width(c: char) -> f64 {
    match c {
        'i' | 'j' | 'l' | '\'' | '|' => 0.23,
        'f' | 't' | 'I' | ' ' | '.' | ',' | ':' | ';' | '/' | '!' => 0.28,
        'r' | '-' | '(' | ')' => 0.33,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' | 'J' => 0.5,
        'm' | 'w' | 'M' | '%' => 0.81,
        'W' | '@' | '…' | '—' | '\u{1100}'..='\u{11ff}' | '\u{2600}'.. => 1.0,
        '\u{300}'..='\u{36f}' => 0.0,
        '&' => 0.67,
        _ if c.is_uppercase() => 0.7,
        _ => 0.56,
    }
}

/// `text` on one line, cut to a [`width`] of `room`.
pub fn clipped(text: &str, room: f64) -> String {
    // Marks take no room, so their count needs a limit of its own.
    let most = (room * 5.0) as usize;
    let text = tidy(text);
    if text.chars().count() <= most && width(&text) <= room {
        return text;
    }
    let mut left = room - char_width('…');
    let fits = |&c: &char| {
        left -= char_width(c);
        left >= 0.0
    };
    format!("{}…", text.chars().take(most).take_while(fits).collect::<String>().trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!([0, 999, 1_000, 1_002_003].map(count), ["0", "999", "1,000", "1,002,003"]);
        assert_eq!([100.0, 1204.5, -0.25, -0.001].map(|it| number(it, 2)), ["100", "1,204.5", "−0.25", "0"]);
        assert_eq!(
            [0.05, 999.0, 12_504.0, 250_400.0, 999_999.0].map(short),
            ["0.05", "999", "12.5k", "250k", "1M"]
        );
    }

    #[test]
    fn clipped_text_fits_its_room() {
        assert_eq!(clipped("HR\n Lead", 5.0), "HR Lead");
        assert_eq!(clipped("人事マネージャー", 4.0), "人事マ…");
        assert!(clipped(&"\u{301}".repeat(9999), 10.0).chars().count() <= 51);
    }
}
