//! The methods: scores and places by each, and the best by golf score.

use maud::{Markup, html};

use super::{
    Report,
    parts::{Alike, figure, wide},
};
use crate::{
    chart::{self, Axis, Bar, WIDE},
    text::{count, counted},
};

const BEST: usize = 10;
/// A table of up to this many headlines is whole.
const MOST_WHOLE: usize = 150;
/// Of more, it holds this many.
const TABLED: usize = 50;

/// What the similarity methods made of a pool. Lists by candidate follow the pool's order.
pub struct Methods {
    /// Those that ran.
    pub ran: Vec<MethodScores>,
    /// The names of those whose word vectors were not at hand.
    pub left_out: Vec<String>,
    /// Each candidate's mean penalty.
    pub golf: Vec<f32>,
    /// The candidates' places in the pool, best first by golf.
    pub order: Vec<u32>,
}

/// What one method made of a pool.
pub struct MethodScores {
    /// Its name.
    pub name: String,
    /// Each candidate's score.
    pub scores: Vec<f32>,
    /// Each candidate's place, from 1.
    pub places: Vec<u32>,
}

pub(super) fn section(report: &Report, methods: &Methods) -> Markup {
    let headlines = Alike::group(report, methods.order.iter().copied());
    let names: Vec<&str> = methods.ran.iter().map(|method| &*method.name).collect();
    html! {
        p.lead {
            "Each method scores a headline by its cosine to the keywords. Compared here: " (names.join(", ")) "."
            @if !methods.left_out.is_empty() { " Left out, with no word vectors at hand: " (methods.left_out.join(", ")) "." }
        }
        (best(methods, &headlines))
        (curves(methods, &headlines))
        (table(methods, &headlines))
    }
}

fn best(methods: &Methods, headlines: &[Alike]) -> Markup {
    let bar = |alike: &Alike| {
        let golf = methods.golf[alike.place];
        Bar::new(alike.headline, golf.into(), format!("{golf:.2}"))
    };
    let bars: Vec<Bar> = headlines.iter().take(BEST).map(bar).collect();
    figure(
        "Best by golf score",
        "Each method gives 0 penalty points for first place, 1 for second, and so on up to 10. The lowest mean wins.",
        wide(chart::bars(WIDE, "The headlines with the lowest golf scores", &bars)),
    )
}

fn curves(methods: &Methods, headlines: &[Alike]) -> Markup {
    let series = methods.ran.iter().map(|method| {
        let mut scores: Vec<f64> = headlines.iter().map(|alike| method.scores[alike.place].into()).collect();
        scores.sort_unstable_by(|one, other| other.total_cmp(one));
        (&*method.name, (1..).map(f64::from).zip(scores).collect::<Vec<_>>())
    });
    let series: Vec<_> = series.collect();
    let scores = series.iter().flat_map(|(_, points)| points.iter().map(|&(_, score)| score));
    let (across, up) = (Axis::places("Place", headlines.len()), Axis::covering("Score", scores.chain([0.0])));
    figure(
        "Score by place",
        "Each method’s own order of the distinct headlines. Their scales differ, which is why golf compares places.",
        wide(chart::lines(
            WIDE,
            "Each method's scores, from its first place to its last",
            across,
            up,
            &series,
        )),
    )
}

fn table(methods: &Methods, headlines: &[Alike]) -> Markup {
    let shown = if headlines.len() > MOST_WHOLE { &headlines[..TABLED] } else { headlines };
    let table = html! {
        table {
            thead { tr {
                th.fill { "Headline, and the ids that have it" }
                @for method in &methods.ran { th.n colspan="2" { (method.name) } }
                th.n { "golf" }
            } }
            @for alike in shown {
                tr {
                    td.fill { (alike.cell()) }
                    @for MethodScores { scores, places, .. } in &methods.ran {
                        @let place = places[alike.place];
                        @let shade = match place { 1 => "first", 2..=3 => "near", 4..=10 => "placed", _ => "" };
                        td.n.score.(shade) { (format!("{:.3}", scores[alike.place])) }
                        td.n.place.(shade) { "#" (count(place as usize)) }
                    }
                    td.n { b { (format!("{:.2}", methods.golf[alike.place])) } }
                }
            }
        }
    };
    let which = match shown.len() == headlines.len() {
        true => format!("Every candidate, as {}", counted(shown.len(), "distinct headline")),
        false => format!("The best {TABLED} of {} distinct headlines", count(headlines.len())),
    };
    let note = format!("{which}, in golf order. A method’s first ten places are shaded.");
    html! { div.long { (figure("Score and place by method", &note, wide(table))) } }
}
