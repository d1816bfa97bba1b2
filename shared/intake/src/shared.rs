//! Links and emails that a file gives to several people, such as an agency's mailbox.

use foldhash::{HashMap, HashSet};
use shortlist_domain::{Identity, Key, Row, words::fold};

/// How many unrelated names show that an email is shared. A link needs more, since a page is rarely two people's.
const EMAIL_NAMES: usize = 2;
const LINK_NAMES: usize = 3;
/// How many headlines show the same of rows without names. One person has a few, from a few searches.
const HEADLINES: usize = 5;

/// Takes from `rows` and their `identities` each link and email that identifies no one. The cells keep them.
pub(crate) fn disown(rows: &mut [Row], identities: &mut [Identity]) {
    for group in repeated(identities, |identity| identity.link) {
        if are_several(rows, &group, LINK_NAMES) {
            group.into_iter().for_each(|at| identities[at].link = None);
        }
    }
    for group in repeated(identities, |identity| identity.email) {
        let links: HashSet<_> = group.iter().map(|&at| identities[at].link).collect();
        let one_profile = links.len() == 1 && !links.contains(&None);
        if !one_profile && are_several(rows, &group, EMAIL_NAMES) {
            group.into_iter().for_each(|at| identities[at].email = None);
        }
    }
    for (row, identity) in rows.iter_mut().zip(identities) {
        row.link.take_if(|_| identity.link.is_none());
        row.email.take_if(|_| identity.email.is_none());
    }
}

/// The rows of each key that is on more than one.
fn repeated(identities: &[Identity], key: impl Fn(&Identity) -> Option<Key>) -> Vec<Vec<usize>> {
    let mut firsts: HashMap<Key, u32> = HashMap::default();
    let mut groups: HashMap<Key, Vec<usize>> = HashMap::default();
    for (at, key) in identities.iter().enumerate().filter_map(|(at, identity)| Some((at, key(identity)?))) {
        let first = *firsts.entry(key).or_insert(at as u32) as usize;
        if first != at {
            groups.entry(key).or_insert_with(|| vec![first]).push(at);
        }
    }
    groups.into_values().collect()
}

fn are_several(rows: &[Row], group: &[usize], least_names: usize) -> bool {
    let names: HashSet<String> = group.iter().filter_map(|&at| rows[at].name.as_deref().map(fold)).collect();
    match names.iter().next() {
        // "Bob Ray" and "Robert Ray" have a word in common.
        Some(one) => {
            let in_all = |word| names.iter().all(|name| name.split(' ').any(|other| other == word));
            names.len() >= least_names && !one.split_whitespace().any(in_all)
        }
        None => group.iter().map(|&at| &rows[at].headline).collect::<HashSet<_>>().len() >= HEADLINES,
    }
}
