//! Quotation marks that the CSV parser would misread. It never fails, so an open quote would swallow rows unseen.

use std::borrow::Cow;

use memchr::{memchr, memchr3};

/// `text`, respaced so that a quoted cell after `, ` is read as one, and a cell such as `"Ace" at Acme` keeps its
/// quotes. The error is the offset of a quote that does not close where its cell ends.
pub(crate) fn settle(text: &str, separator: u8) -> Result<Cow<'_, str>, usize> {
    let bytes = text.as_bytes();
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| byte == separator || b"\r\n".contains(&byte));
    let (mut settled, mut copied, mut from) = (String::new(), 0, 0);
    while let Some(open) = memchr(b'"', &bytes[from..]).map(|offset| from + offset) {
        from = open + 1;
        let start = text[..open].trim_end_matches(' ').len();
        if !is_edge(bytes[..start].last()) {
            continue;
        }
        let close = closing(bytes, open);
        let whole = close.filter(|close| is_edge(bytes[close + 1..].iter().find(|&&byte| byte != b' ')));
        match (whole, close) {
            (Some(close), _) => {
                if start < open {
                    settled.push_str(&text[copied..start]);
                    copied = open;
                }
                from = close + 1;
            }
            (None, Some(close)) if memchr3(separator, b'\r', b'\n', &bytes[open..close]).is_none() => {
                if start == open {
                    settled.extend([&text[copied..open], " "]);
                    copied = open;
                }
                from = close + 1;
            }
            _ => return Err(open),
        }
    }
    Ok(if copied == 0 && settled.is_empty() { text.into() } else { (settled + &text[copied..]).into() })
}

/// The quote that closes the one at `open`. Two together are one quote within the cell.
fn closing(bytes: &[u8], open: usize) -> Option<usize> {
    let mut from = open + 1;
    loop {
        let quote = from + memchr(b'"', &bytes[from..])?;
        if bytes.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
