//! Choropleths.

use maud::{Markup, html};

use super::{legend, svg};
use crate::{
    tally::Area,
    text::{count, short},
};

const WIDTH: f64 = 1200.0;
/// Classes of the style sheet, lightest first.
const SHADES: [&str; 5] = ["shade1", "shade2", "shade3", "shade4", "shade5"];

/// A set of outlines.
#[derive(Clone, Copy)]
pub enum Atlas {
    /// Countries, by their codes.
    World,
    /// The states of the US, by their names.
    States,
}

struct Outline {
    key: &'static str,
    kind: &'static str,
    x: &'static str,
    y: &'static str,
    path: &'static str,
}

impl Atlas {
    fn outlines(self) -> impl Iterator<Item = Outline> {
        let table = match self {
            Self::World => include_str!("../../outlines/world.tsv"),
            Self::States => include_str!("../../outlines/states.tsv"),
        };
        table.lines().map(|line| {
            let mut fields = line.split('\t');
            let [key, kind, x, y, path] = std::array::from_fn(|_| fields.next().unwrap_or_default());
            Outline { key, kind, x, y, path }
        })
    }
}

/// The map, with `areas` shaded by their counts, and its legend. An area too small to see is a dot.
pub fn map(atlas: Atlas, description: &str, areas: &[Area]) -> Markup {
    let counts = || areas.iter().map(|area| area.candidates);
    let classes = classes(counts().min().unwrap_or(1), counts().max().unwrap_or(1));
    // The fullest class is always the darkest.
    let shades = &SHADES[SHADES.len() - classes.len()..];
    let shade = |area: &Area| shades[classes.partition_point(|&(_, most)| most < area.candidates)];
    let outlines: Vec<_> =
        atlas.outlines().map(|it| (areas.iter().find(|area| area.key == it.key), it)).collect();
    let peopled = || outlines.iter().filter_map(|(area, outline)| Some(((*area)?, outline)));
    let tip = |area: &Area| html! { title { (area.name) ": " (count(area.candidates)) } };
    let marks = html! {
        path.land d={ @for (area, outline) in &outlines { @if area.is_none() { (outline.path) } } } {}
        @for (area, outline) in peopled().filter(|(_, outline)| !outline.path.is_empty()) {
            path class={ "land " (shade(area)) } d=(outline.path) { (tip(area)) }
        }
        @for (area, Outline { kind, x, y, .. }) in peopled() {
            @match (*kind, atlas) {
                ("dot", _) => circle class={ "speck " (shade(area)) } cx=(x) cy=(y) r="7" { (tip(area)) },
                ("roomy", Atlas::States) => text class={ "on " (shade(area)) } x=(x) y=(y) dy="7" {
                    (short(area.candidates as f64))
                },
                _ => {}
            }
        }
    };
    let names = classes.iter().map(|&(least, most)| match least == most {
        true => count(least),
        false => format!("{}–{}", count(least), count(most)),
    });
    let names: Vec<String> = names.collect();
    let height = match atlas {
        Atlas::World => 545.0,
        Atlas::States => 720.0,
    };
    html! {
        (svg(WIDTH, height, description, marks))
        (legend([("land", "None")].into_iter().chain(shades.iter().copied().zip(names.iter().map(|it| &**it)))))
    }
}

/// The least and the greatest count of each shade. They grow by about one factor, as pools crowd into a few places.
fn classes(least: usize, most: usize) -> Vec<(usize, usize)> {
    let round = |at: usize| {
        let exact = least as f64 * (most as f64 / least as f64).powf(at as f64 / SHADES.len() as f64);
        let power = 10_f64.powf(exact.log10().floor());
        ((exact / power).round() * power) as usize
    };
    let later = (1..SHADES.len()).map(round).filter(|it| (least..=most).contains(it));
    let mut starts: Vec<usize> = [least].into_iter().chain(later).collect();
    starts.dedup();
    let ends = starts.iter().skip(1).map(|next| next - 1).chain([most]);
    starts.iter().copied().zip(ends).collect()
}

#[cfg(test)]
mod tests {
    use shortlist_domain::places::resolve;

    use super::*;

    #[test]
    fn shades_cover_every_count_once() {
        assert_eq!(classes(7, 7), [(7, 7)]);
        assert_eq!(classes(36, 4_017), [(36, 89), (90, 199), (200, 599), (600, 1_999), (2_000, 4_017)]);
        assert_eq!(classes(1, 2), [(1, 1), (2, 2)]);
        assert_eq!(classes(1, 88), [(1, 1), (2, 5), (6, 9), (10, 39), (40, 88)]);
        assert_eq!(classes(1, 100_000), [(1, 9), (10, 99), (100, 999), (1_000, 9_999), (10_000, 100_000)]);
    }

    #[test]
    fn every_state_is_named_as_locations_resolve() {
        assert_eq!(Atlas::States.outlines().count(), 51);
        for Outline { key, .. } in Atlas::States.outlines() {
            assert_eq!(resolve(&format!("{key}, USA")).region, Some(key));
        }
    }

    #[test]
    fn every_country_is_on_the_map_as_a_shape_or_a_dot() {
        assert!(Atlas::World.outlines().count() > 240);
        for Outline { key, kind, x, y, path } in Atlas::World.outlines() {
            let (x, y): (u32, u32) = (x.parse().unwrap(), y.parse().unwrap());
            assert!(
                (7..1194).contains(&x) && (7..539).contains(&y) && (kind == "dot" || !path.is_empty()),
                "{key}"
            );
        }
    }
}
