//! How many candidates are in each country and US state.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::HashMap;
use shortlist_domain::places::{Place, resolve};

/// A country or a state, and how many are in it.
#[derive(Debug, PartialEq)]
pub struct Area {
    /// What its outline is found by.
    pub key: &'static str,
    /// Its name.
    pub name: &'static str,
    /// How many are in it.
    pub candidates: usize,
}

/// Where a pool's candidates are.
#[derive(Debug, Default)]
pub struct Locations {
    /// Fullest first.
    pub countries: Vec<Area>,
    /// Of the US, fullest first.
    pub states: Vec<Area>,
    /// How many are in the US, with no state.
    pub stateless: usize,
    /// How many have no location.
    pub blank: usize,
    /// How many have one that names no known place.
    pub unrecognised: usize,
}

impl Locations {
    /// Of each candidate's location.
    pub fn of<'a>(locations: impl Iterator<Item = Option<&'a str>>) -> Self {
        let mut typed: HashMap<Option<&str>, usize> = HashMap::default();
        locations.for_each(|location| *typed.entry(location).or_default() += 1);
        let (mut all, mut countries, mut states) = (Self::default(), BTreeMap::new(), BTreeMap::new());
        for (location, number) in typed {
            match location.map(resolve) {
                None => all.blank += number,
                Some(Place { country: None, .. }) => all.unrecognised += number,
                Some(Place { country: Some(country), region, .. }) => {
                    *countries.entry((country.name, country.code)).or_default() += number;
                    match (country.code, region) {
                        ("US", Some(state)) => *states.entry((state, state)).or_default() += number,
                        ("US", None) => all.stateless += number,
                        _ => {}
                    }
                }
            }
        }
        Self { countries: fullest_first(countries), states: fullest_first(states), ..all }
    }
}

fn fullest_first(counts: BTreeMap<(&'static str, &'static str), usize>) -> Vec<Area> {
    let areas = counts.into_iter().map(|((name, key), candidates)| Area { key, name, candidates });
    let mut areas: Vec<Area> = areas.collect();
    areas.sort_by_key(|area| Reverse(area.candidates));
    areas
}
