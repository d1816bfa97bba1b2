//! Email addresses, reduced to what identifies a person.

/// Mailboxes of a team, and what tools write when they have no address.
#[rustfmt::skip]
const NO_ONES: [&str; 48] = [
    "accounts", "admin", "applications", "apply", "bewerbung", "candidates", "career", "careers", "contact",
    "contacto", "donotreply", "dummy", "email", "emailnotunlocked", "enquiries", "hello", "help", "hiring", "hr",
    "info", "inquiries", "job", "jobs", "kontakt", "mail", "marketing", "na", "no", "nobody", "noemail", "nomail",
    "none", "noreply", "notavailable", "notprovided", "null", "office", "placeholder", "reception", "recruiting",
    "recruitment", "sales", "support", "talent", "tbd", "team", "test", "unknown",
];

/// The first address in `text`, in lower case and without a `mailto:` or a display name.
pub(super) fn normalise(text: &str) -> Option<String> {
    text.split(|c: char| c.is_whitespace() || "<>()[],;:\"?|".contains(c))
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '_'))
        .find(|word| {
            !word.contains('/')
                && word
                    .split_once('@')
                    .is_some_and(|(_, domain)| domain.contains('.') && !domain.contains('@'))
        })
        .map(str::to_lowercase)
}

/// Whether a normalised address can be one person's own.
pub(super) fn is_personal(email: &str) -> bool {
    let mailbox: String = email.chars().take_while(|&c| c != '@').filter(|c| !"._-".contains(*c)).collect();
    NO_ONES.binary_search(&mailbox.as_str()).is_err()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_found_however_it_was_pasted() {
        for text in [" Ann@Example.com ", "mailto:ann@example.com", "Ann <ann@example.com>; b@example.com"] {
            assert_eq!(normalise(text).as_deref(), Some("ann@example.com"));
        }
        for text in ["n/a", "@ann", "Lead @ Acme.io", "https://example.com/@ann.b"] {
            assert_eq!(normalise(text), None);
        }
    }

    #[test]
    fn a_shared_mailbox_is_no_ones() {
        assert!(NO_ONES.is_sorted());
        assert!(!is_personal("no-reply@example.com") && !is_personal("email_not_unlocked@example.com"));
        assert!(is_personal("ann.sales@example.com"));
    }
}
