//! The report: one HTML file with no script, which needs nothing else.

mod fits;
mod learners;
mod methods;
mod parts;
mod pool;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use shortlist_domain::{Candidate, Cutoff, Entry, Gain, Removal, Row, Status};

pub use self::{
    fits::MOST_GAINS,
    fits::cutoff_estimate,
    learners::{Epoch, Learners, Quality, Trial},
    methods::{MethodScores, Methods},
};
use crate::{
    Impact,
    text::{clipped, count},
};

/// The content security policy of a report: it may load nothing and run nothing.
pub const REPORT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/// All that a report shows.
pub struct Report<'a> {
    /// The role's keyword phrases.
    pub keywords: &'a [String],
    /// What it was made from, such as the files' names.
    pub source: &'a str,
    /// The pool's candidates. Only those who have an entry are shown or counted.
    pub candidates: &'a [Candidate],
    /// The method that ranked them, where it is not the default. Its fits are scores, and not probabilities.
    pub method: Option<&'a str>,
    /// The ranking.
    pub entries: &'a [Entry],
    /// Its cut-off.
    pub cutoff: Cutoff,
    /// How many each condition of the filter removed.
    pub removals: &'a [Removal],
    /// What each star had gained from the decisions before it, oldest first.
    pub gains: &'a [Gain],
    /// A table for each column that the user named.
    pub impacts: &'a [Impact],
    /// The comparison with other methods, where one was made.
    pub comparison: Option<Comparison>,
}

/// The middle sections of a report.
pub struct Comparison {
    /// The similarity methods.
    pub methods: Methods,
    /// The learners, or why they could not be trained.
    pub learners: Result<Learners, String>,
}

impl Report<'_> {
    /// The whole file.
    pub fn html(&self) -> String {
        let mut sections = vec![("pool", "The pool", pool::section(self))];
        if let Some(Comparison { methods, learners }) = &self.comparison {
            sections.push(("methods", "The methods", methods::section(self, methods)));
            let learners = learners.as_ref().map(|learners| learners::section(self, learners));
            sections.push(("learners", "The learners", learners.unwrap_or_else(|why| parts::absent(why))));
        }
        sections.push(("fits", "The fits", fits::section(self)));
        let role = clipped(&self.keywords.join(", or "), 120.0);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(REPORT_POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (role) " – Shortlist report" }
                    style { (PreEscaped(include_str!("page/style.css"))) }
                }
                body {
                    header {
                        p.brand { "Shortlist report" }
                        h1 { (role) }
                        p.note { (clipped(self.source, 120.0)) }
                        (self.totals())
                        nav { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } " " } }
                    }
                    main { @for (id, title, body) in &sections { section id=(id) { h2 { (title) } (body) } } }
                    footer.note {
                        "Outlines from Natural Earth and the US Census Bureau. Place names from GeoNames, under CC BY 4.0."
                    }
                }
            }
        };
        page.into_string()
    }

    /// How many candidates the last section lists.
    pub fn listed(&self) -> usize {
        fits::top_lines(self).map(<[Entry]>::len).sum()
    }

    fn totals(&self) -> Markup {
        let totals = [
            ("Candidates", self.entries.len()),
            ("On the shortlist", self.with(Status::Starred) + self.with(Status::Shortlisted)),
            ("Starred", self.with(Status::Starred)),
            ("Below the cut-off", self.with(Status::BelowCutoff)),
        ];
        html! { dl { @for (name, number) in totals { div { dt { (name) } dd { (count(number)) } } } } }
    }

    fn with(&self, status: Status) -> usize {
        self.entries.iter().filter(|entry| entry.status == status).count()
    }

    fn row(&self, place: u32) -> &Row {
        &self.candidates[place as usize].row
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.entries.iter().map(|entry| self.row(entry.candidate))
    }
}
