//! A log of any length, as a bounded number of examples.

use serde::{Deserialize, Serialize};
use shortlist_domain::{Decided, Part, Reading};

use crate::likeness::{Keywords, Probe, with_simd};

/// The most examples of stars, and as many again of rejections.
const OF_A_KIND: usize = 32;
/// The latest decisions of each kind always stand for themselves, so that each is seen to act.
const LATEST: usize = 8;
/// The most examples of both kinds.
pub(crate) const EXAMPLES: usize = 2 * OF_A_KIND;

/// One decision, or a group of decisions of one kind on similar people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Example {
    pub probe: Probe,
    /// The place in the pool of the candidate who stands for it.
    pub candidate: u32,
    pub wanted: bool,
    /// How many decisions it holds.
    pub count: u32,
}

/// A decision that teaches, and the example that holds it.
pub(crate) struct Member {
    pub candidate: usize,
    pub example: usize,
}

/// The examples, stars first, and their members in the same order.
pub(crate) fn summarise(
    keywords: &Keywords,
    readings: &[&Reading],
    decided: &[Decided],
) -> (Vec<Example>, Vec<Member>) {
    let (mut examples, mut members) = (Vec::new(), Vec::new());
    for wanted in [true, false] {
        let (candidates, parts): (Vec<_>, Vec<_>) = decided
            .iter()
            .filter(|decided| decided.verdict.wanted == Some(wanted))
            .filter_map(|decided| {
                let part = keywords.part_decided_on(readings.get(decided.candidate as usize)?)?;
                Some((decided.candidate, Part { weight: 1.0, ..part }))
            })
            .unzip();
        let older = if parts.len() > OF_A_KIND { parts.len() - LATEST } else { 0 };
        let groups = with_simd(
            #[inline(always)]
            || group(&parts[..older], OF_A_KIND - LATEST),
        );
        for group in groups.into_iter().chain((older..parts.len()).map(|at| vec![at])) {
            let example = examples.len();
            members.extend(group.iter().map(|&at| Member { candidate: candidates[at] as usize, example }));
            let probe = Probe::new(group.iter().map(|&at| &parts[at]));
            examples.push(Example {
                probe,
                candidate: candidates[group[0]],
                wanted,
                count: group.len() as u32,
            });
        }
    }
    (examples, members)
}

/// At most `count` groups of `parts`, each with its most typical member first.
///
/// Each seed is the part least like any seed so far, so a rare kind of person keeps a group of their own. One round of
/// k-means then moves the seeds from the edges to the middles.
#[inline(always)]
fn group(parts: &[Part], count: usize) -> Vec<Vec<usize>> {
    let mut nearest = vec![(f32::MIN, 0); parts.len()];
    for number in 0..count {
        let Some(seed) = (0..parts.len()).min_by(|&a, &b| nearest[a].0.total_cmp(&nearest[b].0)) else {
            break;
        };
        offer(&Probe::new([&parts[seed]]), number, parts, &mut nearest);
    }
    let middles = gather(&nearest, count);
    nearest.fill((f32::MIN, 0));
    for (number, members) in middles.iter().enumerate() {
        offer(&Probe::new(members.iter().map(|&at| &parts[at])), number, parts, &mut nearest);
    }
    gather(&nearest, count)
}

/// Moves each part to the group `number` if its probe is the nearest yet.
#[inline(always)]
fn offer(probe: &Probe, number: usize, parts: &[Part], nearest: &mut [(f32, usize)]) {
    for (part, nearest) in parts.iter().zip(nearest) {
        let likeness = probe.likeness(part);
        if likeness > nearest.0 {
            *nearest = (likeness, number);
        }
    }
}

fn gather(nearest: &[(f32, usize)], count: usize) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); count];
    nearest.iter().enumerate().for_each(|(at, &(_, group))| groups[group].push(at));
    groups.retain(|group| !group.is_empty());
    groups.iter_mut().for_each(|group| group.sort_by(|&a, &b| nearest[b].0.total_cmp(&nearest[a].0)));
    groups
}
