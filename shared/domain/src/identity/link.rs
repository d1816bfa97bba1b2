//! Profile links, reduced to what identifies a person.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;
use url::Url;

use crate::words::is_blank;

/// Query parameters that say how a page was reached. Any other may say whose it is, and is kept.
#[rustfmt::skip]
const TRACKING: [&str; 24] = [
    "authtoken", "authtype", "fbclid", "gclid", "hl", "igsh", "igshid", "lang", "licu", "lipi", "locale", "mibextid",
    "miniprofileurn", "originalsubdomain", "ref", "refid", "sc_o", "si", "source", "src", "tab", "trackingid", "trk",
    "trkinfo",
];

/// First parts of a path that lead to no one in particular.
#[rustfmt::skip]
const NO_ONES: [&str; 10] =
    ["authwall", "company", "companies", "feed", "groups", "login", "school", "search", "showcase", "signup"];

/// Paths that name a person only when something follows them.
const STEMS: [&str; 8] = ["in", "pub", "profile", "profile.php", "people", "user", "users", "sales"];

/// One spelling for all the ways in which a link to a person's page is copied. `None` if it is no such link.
pub(super) fn normalise(text: &str) -> Option<String> {
    let text = text.trim().trim_matches(['<', '>']);
    let url = match text.trim_start_matches('/') {
        _ if text.contains("://") => Url::parse(text),
        path if path.starts_with("in/") => Url::parse(&format!("https://linkedin.com/{path}")),
        rest => Url::parse(&format!("https://{rest}")),
    }
    .ok()
    .filter(|url| matches!(url.scheme(), "http" | "https") && url.username().is_empty())?;
    let host = site(url.domain().filter(|host| host.contains('.'))?);
    let mut path = percent_decode_str(url.path()).decode_utf8_lossy().to_lowercase();
    if !path.is_ascii() {
        path = path.nfc().collect();
    }
    let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();

    if host.starts_with("linkedin.") {
        match parts[..] {
            ["in", name, ..] | ["mwlite" | "m" | "comm", "in", name, ..] => {
                return (!is_blank(name)).then(|| [host, "/in/", name].concat());
            }
            ["sales", "lead" | "people" | "profile", id, ..]
            | ["talent" | "recruiter", "profile", id, ..] => {
                return Some([host, "/", parts[0], "/", id.split(',').next()?].concat());
            }
            ["sales", "search" | "company", ..] | ["jobs", ..] => return None,
            _ => {}
        }
    }
    let mut query: Vec<String> = (url.query_pairs())
        .map(|(name, value)| (name.to_lowercase(), value))
        .filter(|(name, _)| !name.starts_with("utm_") && !TRACKING.contains(&name.as_str()))
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    query.sort();
    // Some tracking systems keep the whole route after the "#".
    let route = url.fragment().filter(|route| route.contains('/')).unwrap_or_default().trim_end_matches('/');
    let bare = query.is_empty() && route.is_empty();
    match parts[..] {
        [] if bare => None,
        [only] if bare && (STEMS.contains(&only) || is_blank(only)) => None,
        [first, ..] if NO_ONES.contains(&first) => None,
        _ => Some(format!("{host}/{}?{}#{route}", parts.join("/"), query.join("&"))),
    }
}

/// `host` without the prefixes under which one site serves the same pages.
fn site(host: &str) -> &str {
    match host.split_once('.') {
        Some(("www" | "m" | "mobile", rest)) if rest.contains('.') => site(rest),
        Some((_, rest)) if ["linkedin.", "facebook.", "xing."].iter().any(|site| rest.starts_with(site)) => {
            rest
        }
        _ => host,
    }
}

#[cfg(test)]
mod tests {
    use super::normalise;

    #[test]
    fn copies_of_one_link_are_one() {
        let groups: [&[&str]; 6] = [
            &[
                "https://www.linkedin.example.com/in/zoë-1",
                " HTTP://de.LinkedIn.example.com/in/Zo%C3%AB-1/?trk=x&anything=1#about",
                "linkedin.example.com/in/zoe\u{308}-1/details/experience/",
                "https://m.linkedin.example.com/mwlite/in/zoë-1",
            ],
            &["https://linkedin.example.com/in/zoë-12"],
            &[
                "linkedin.example.com/sales/lead/ACw1,NAME_SEARCH,x",
                "linkedin.example.com/sales/people/ACw1,y",
            ],
            &["example.com/profile.php?id=1&v=2", "https://example.com/profile.php?v=2&utm_source=a&id=1"],
            &["example.com/profile.php?id=2&v=2"],
            &["https://example.com/app#/people/7", "https://example.com/app/#/people/7/"],
        ];
        let mut seen = Vec::new();
        for group in groups {
            let link = normalise(group[0]).unwrap();
            assert!(group.iter().all(|copy| normalise(copy).as_ref() == Some(&link)), "{group:?}");
            assert!(!seen.contains(&link));
            seen.push(link);
        }
    }

    #[test]
    fn a_page_that_is_no_ones_is_no_link() {
        for text in [
            "n/a",
            "LinkedIn",
            "https://",
            "1.5/2",
            "ann@example.com/x",
            "javascript://example.com/%0aalert(1)",
            "https://linkedin.example.com/",
            "https://linkedin.example.com/in/",
            "https://linkedin.example.com/in/UNKNOWN",
            "https://linkedin.example.com/company/acme",
            "https://linkedin.example.com/search/results/people/?keywords=hr",
        ] {
            assert_eq!(normalise(text), None, "{text}");
        }
    }
}
