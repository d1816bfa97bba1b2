//! The pool: connections, locations and words.

use maud::{Markup, html};

use super::{
    Report,
    parts::{absent, figure, pair},
};
use crate::{
    chart::{self, Atlas, Axis, Bar, HALF},
    tally::{Area, Locations, Spread, commonest_words},
    text::{count, counted},
};

/// Profiles show any larger count of connections as "500+".
const CAP: u32 = 500;
const BIN: u32 = 50;
const COMMONEST: usize = 10;
const IN_CLOUD: usize = 50;
/// How many areas are listed beside a map, and how wide the list is.
const BESIDE_MAP: (usize, f64) = (10, 256.0);

pub(super) fn section(report: &Report) -> Markup {
    html! { (connections(report)) (locations(report)) (words(report)) }
}

fn connections(report: &Report) -> Markup {
    let mut known: Vec<u32> = report.rows().filter_map(|row| row.connections).collect();
    known.sort_unstable();
    let Some(all) = Spread::of(&known) else {
        return figure("Connections", "", absent("No candidate has a count of connections."));
    };
    let below = |limit| known.partition_point(|&it| it < limit);
    let bin = |from| Bar::count(&format!("{from} to {}", from + BIN - 1), below(from + BIN) - below(from));
    let capped = Bar { class: "deep", ..Bar::count("500 or more", known.len() - below(CAP)) };
    let bins: Vec<Bar> = (0..CAP).step_by(BIN as usize).map(bin).chain([capped]).collect();
    let ticks = (0..CAP).step_by(2 * BIN as usize).map(|from| (f64::from(from / BIN), from.to_string()));
    let last = bins.len() as f64;
    let across = Axis::marked("Connections", 0.0, last, ticks.chain([(last - 0.5, "500+".into())]));
    let note = match report.entries.len() - known.len() {
        0 => "Every candidate has a count.".into(),
        unknown => format!("Without {} whose count is not known.", counted(unknown, "candidate")),
    };
    let boxes = html! {
        (chart::box_plot("All", &all))
        @match Spread::of(&known[..below(CAP)]) {
            Some(under) => (chart::box_plot("Under 500", &under)),
            None => (absent("No one has under 500.")),
        }
    };
    pair(
        figure("Connections", &note, chart::histogram(HALF, "A histogram of connections", across, &bins)),
        figure("Spread of connections", "“500+” counts as 500. Dots are outliers.", boxes),
    )
}

fn locations(report: &Report) -> Markup {
    let Locations { countries, states, stateless, blank, unrecognised } =
        Locations::of(report.rows().map(|row| row.location.as_deref()));
    let sum = |areas: &[Area]| count(areas.iter().map(|area| area.candidates).sum());
    let mut note = format!("{} placed, {} not placed", sum(&countries), count(blank + unrecognised));
    if blank + unrecognised > 0 {
        note += &format!(
            ": {} with no location, {} with one that is not recognised",
            count(blank),
            count(unrecognised)
        );
    }
    let in_states =
        format!("{} placed in a state, {} in the US with no state given.", sum(&states), count(stateless));
    html! {
        (choropleth("Countries", &(note + "."), Atlas::World, &countries))
        (choropleth("US states", &in_states, Atlas::States, &states))
    }
}

fn choropleth(title: &str, note: &str, atlas: Atlas, areas: &[Area]) -> Markup {
    if areas.is_empty() {
        return figure(title, note, absent("There is no one to put on this map."));
    }
    let (most, width) = BESIDE_MAP;
    let (named, rest) = areas.split_at(if areas.len() > most { most - 1 } else { areas.len() });
    let mut bars: Vec<Bar> = named.iter().map(|area| Bar::count(area.name, area.candidates)).collect();
    if !rest.is_empty() {
        let others = Bar::count(&counted(rest.len(), "other"), rest.iter().map(|area| area.candidates).sum());
        // Their sum gets no bar, which could dwarf the rest.
        bars.push(Bar { value: 0.0, ..others });
    }
    let body = html! {
        div.atlas {
            div { (chart::map(atlas, &format!("{title}, shaded by their candidates"), areas)) }
            (chart::bars(width, &format!("{title} with the most candidates"), &bars))
        }
    };
    figure(title, note, body)
}

fn words(report: &Report) -> Markup {
    let words = commonest_words(report.rows().map(|row| &*row.headline), IN_CLOUD);
    if words.is_empty() {
        return figure("Commonest words", "", absent("The headlines hold no words to count."));
    }
    let bars: Vec<Bar> = words.iter().take(COMMONEST).map(|(word, times)| Bar::count(word, *times)).collect();
    pair(
        figure(
            "Commonest words",
            "How many headlines hold each. Stop words and personal words are left out.",
            chart::bars(HALF, "The commonest words", &bars),
        ),
        figure("Word cloud", "The more headlines hold a word, the larger it is.", chart::cloud(&words)),
    )
}
