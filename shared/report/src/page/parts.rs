//! What the sections of a report are built from.

use foldhash::HashMap;
use maud::{Markup, html};
use shortlist_domain::words::fold;

use super::Report;
use crate::text::{clipped, count};

/// How many ids are named for one headline.
const NAMED: usize = 7;

/// A chart or a table, under a title and a line on how to read it.
pub fn figure(title: &str, note: &str, body: Markup) -> Markup {
    html! { figure { figcaption { h3 { (title) } p.note { (note) } } (body) } }
}

/// Two figures side by side.
pub fn pair(left: Markup, right: Markup) -> Markup {
    html! { div.pair { (left) (right) } }
}

/// A chart or a table as wide as the page. On a phone it scrolls, where shrinking would make it illegible.
pub fn wide(body: Markup) -> Markup {
    html! { div.wide { div { (body) } } }
}

/// What stands in place of a chart that has nothing to show.
pub fn absent(why: &str) -> Markup {
    html! { p.absent { (why) } }
}

/// The candidates who share a headline, in any case or punctuation, and so a place.
pub struct Alike<'a> {
    /// The place in the pool of the first.
    pub place: usize,
    pub headline: &'a str,
    ids: Vec<&'a str>,
}

impl<'a> Alike<'a> {
    /// The candidates at `places`, by headline, in order of first appearance.
    pub fn group(report: &'a Report, places: impl Iterator<Item = u32>) -> Vec<Self> {
        let (mut groups, mut found) = (Vec::new(), HashMap::default());
        for place in places {
            let row = report.row(place);
            let at = *found.entry(fold(&row.headline)).or_insert_with(|| {
                groups.push(Self { place: place as usize, headline: &row.headline, ids: Vec::new() });
                groups.len() - 1
            });
            groups[at].ids.push(&row.id);
        }
        groups
    }

    /// For a table: their headline, and their ids or the first few.
    pub fn cell(&self) -> Markup {
        let named: Vec<_> = self.ids.iter().take(NAMED).map(|id| clipped(id, 8.0)).collect();
        html! {
            span { (clipped(self.headline, 70.0)) } " "
            small {
                (named.join(", "))
                @if self.ids.len() > NAMED { " and " (count(self.ids.len() - NAMED)) " more" }
            }
        }
    }
}
