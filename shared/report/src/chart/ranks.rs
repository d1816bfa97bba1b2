//! The fits down a ranking, and the places that stars gained.

use maud::{Markup, html};
use shortlist_domain::{Entry, Gain, Status};

use super::{Axis, WIDE, dot, frame::Frame, label, legend, line, rect};
use crate::text::count;

/// The narrowest bar. Where ranks are closer, one bar stands for several, at the fit of the first.
const NARROWEST: f64 = 2.0;
const WIDEST: f64 = 64.0;

/// A bar for each of `entries`, who are the top of a ranking, and a line after the last on the shortlist.
pub fn fits(entries: &[Entry], cutoff: &str) -> Markup {
    let frame =
        Frame::new(WIDE, 280.0, Axis::places("Rank", entries.len()), Axis::covering("Fit", [0.0, 1.0]));
    let edge = |position: usize| frame.x(position as f64 + 0.5);
    let mut starts: Vec<usize> = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        let is_new = |&start: &usize| {
            entries[start].status != entry.status || edge(position) - edge(start) >= NARROWEST
        };
        starts.extend(starts.last().is_none_or(is_new).then_some(position));
    }
    let ends = starts.iter().copied().skip(1).chain([entries.len()]);
    let shortlisted = entries.partition_point(|entry| entry.status.on_shortlist());
    let (cut, top, floor) = (edge(shortlisted), frame.y(1.0), frame.y(0.0));
    let gap = match (edge(entries.len()) - edge(0)) / entries.len() as f64 {
        // Narrow bars overlap, or the seams between them would show as stripes.
        ..5.0 => -0.6,
        pitch => (pitch * 0.08).max((pitch - WIDEST) / 2.0),
    };
    let marks = html! {
        @for (&start, end) in starts.iter().zip(ends) {
            @let Entry { fit, status, .. } = entries[start];
            @let height = frame.y(fit.get().into()).min(floor - 1.5);
            @let tip = format!("Rank {}: {:.2}", count(start + 1), fit.get());
            (rect(colour(status), (edge(start) + gap, floor), (edge(end) - gap, height), &tip))
        }
        @if shortlisted < entries.len() {
            (line("cut", [(cut, floor), (cut, top - 20.0)]))
            @let (side, offset) = if cut > WIDE * 0.7 { ("strong end", -7.0) } else { ("strong", 7.0) };
            (label(side, (cut + offset, top - 13.0), cutoff))
        }
    };
    let present =
        Status::ALL.into_iter().filter(|&status| starts.iter().any(|&at| entries[at].status == status));
    html! {
        (frame.draw("The fit at each rank, with the cut-off", marks))
        (legend(present.map(|status| (colour(status), standing(status)))))
    }
}

/// The class of the style sheet for a status.
pub fn colour(status: Status) -> &'static str {
    match status {
        Status::Starred => "star",
        Status::Shortlisted => "main",
        Status::BelowCutoff => "below",
        _ => "aside",
    }
}

/// A status in words.
pub fn standing(status: Status) -> &'static str {
    match status {
        Status::Starred => "Starred",
        Status::Shortlisted => "Shortlisted",
        Status::BelowCutoff => "Below the cut-off",
        Status::Filtered => "Filtered out",
        Status::Unavailable => "Unavailable",
        Status::Rejected => "Rejected",
    }
}

/// For each star, a line from its place by the keywords alone to the place that it had. `skipped` stars came before.
pub fn gains(gains: &[Gain], skipped: usize) -> Markup {
    let last = gains.iter().map(|gain| gain.place.max(gain.place_untaught)).fold(5, usize::max);
    let ticks = (1..=gains.len()).map(|star| (star as f64, count(skipped + star)));
    let across = Axis::marked("Star, in the order given", 0.5, gains.len() as f64 + 0.5, ticks);
    let up = Axis::places("Place among the undecided", last).lengthened();
    let frame = Frame::new(WIDE, 270.0, across, up.reversed());
    let marks = html! {
        @for (&Gain { place, place_untaught }, star) in gains.iter().zip(1..) {
            @let [now, before] = [place, place_untaught].map(|place| frame.at((f64::from(star), place as f64)));
            @let away = if place <= place_untaught { -14.0 } else { 14.0 };
            (line("stroke below", [before, now]))
            (dot("ring", before, 6.0))
            (dot("main", now, 4.5))
            (label("small strong middle halo", (now.0, now.1 + away), &count(place)))
            @if place != place_untaught {
                (label("small quiet middle halo", (before.0, before.1 - away), &count(place_untaught)))
            }
        }
    };
    html! {
        (frame.draw("The place of each starred candidate, with and without the earlier decisions", marks))
        (legend([("round ring", "By the keywords alone"), ("round main", "Taught by the decisions before it")]))
    }
}
