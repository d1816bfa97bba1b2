//! How alike a candidate is to a keyword phrase or to someone decided on.

use serde::{Deserialize, Serialize};
use shortlist_domain::{Part, Qualifiers, Reading, dot};

/// How much of a likeness comes from occupations, for a job that the taxonomies know. The rest is from its wording,
/// as all of it is for a job that they do not know.
const OCCUPATION_SHARE: f32 = 0.72;

/// A job that candidates are compared with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Probe {
    pub vector: Vec<i8>,
    pub scale: f32,
    qualifiers: u8,
}

impl Probe {
    /// The probe for the mean of `parts`, with the qualifiers of the first.
    pub fn new<'a>(parts: impl IntoIterator<Item = &'a Part<'a>>) -> Self {
        let (mut sum, mut count, mut qualifiers) = (Vec::new(), 0.0_f32, None);
        for part in parts {
            let split = usize::from(part.occupation_dimensions);
            let share = if split > 0 { OCCUPATION_SHARE * part.familiarity } else { 0.0 };
            sum.resize(part.vector.len(), 0.0);
            for (at, (sum, &x)) in sum.iter_mut().zip(part.vector).enumerate() {
                *sum += f32::from(x) * if at < split { share } else { 1.0 - share };
            }
            qualifiers.get_or_insert(part.qualifiers.bits());
            count += 1.0;
        }
        let step = sum.iter().fold(1e-6_f32, |most, x| most.max(x.abs())) / f32::from(i8::MAX);
        Self {
            vector: sum.iter().map(|x| (x / step).round_ties_even() as i8).collect(),
            scale: step / (count.max(1.0) * Part::UNIT * Part::UNIT),
            qualifiers: qualifiers.unwrap_or(0),
        }
    }

    /// About 0 for unrelated jobs and 1 for the same; a little more where the qualifiers agree too.
    #[inline(always)]
    pub fn likeness(&self, part: &Part) -> f32 {
        let cosine = dot(&self.vector, part.vector) as f32 * self.scale;
        Self::blend(cosine, part.weight, self.agreement(part.qualifiers))
    }

    #[inline(always)]
    pub fn agreement(&self, had: Qualifiers) -> f32 {
        match self.qualifiers {
            0 => 0.0,
            asked => agreement(Qualifiers::from_bits(asked), had),
        }
    }

    /// The likeness of a part of this weight.
    #[inline(always)]
    pub fn blend(cosine: f32, weight: f32, agreement: f32) -> f32 {
        // A doubtful part counts for less, unless it is the very thing that is asked for.
        let exactness = 0.75 * cosine.clamp(0.0, 1.0).powi(4);
        cosine * (weight + (1.0 - weight) * exactness) * (1.0 + agreement)
    }
}

/// The share by which the qualifiers that a candidate has raise or lower a likeness.
#[inline(always)]
fn agreement(asked: Qualifiers, had: Qualifiers) -> f32 {
    let both = |a: bool, b: bool| f32::from(a && b);
    let is_new = |of: Qualifiers| of.aspiring || of.junior;
    let is_established = |of: Qualifiers| (of.senior || of.executive) && !is_new(of);
    0.1 * (both(asked.aspiring, had.aspiring) + both(asked.seeking, had.seeking)).min(1.0)
        + 0.04 * both(is_new(asked), is_new(had))
        + 0.04 * both(is_established(asked), is_established(had))
        + 0.04 * both(asked.executive, had.executive)
        - 0.06 * (both(is_new(asked), is_established(had)) + both(is_established(asked), is_new(had)))
}

/// A role's keyword phrases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Keywords(Vec<Probe>);

impl Keywords {
    pub fn new<'a>(phrases: impl IntoIterator<Item = &'a Reading>) -> Self {
        Self(phrases.into_iter().map(|phrase| Probe::new(&phrase.parts().next())).collect())
    }

    /// The phrase that `part` is most like, and how like.
    #[inline(always)]
    pub fn best(&self, part: &Part) -> (usize, f32) {
        let mut best = (0, -1.0);
        for (number, phrase) in self.0.iter().enumerate() {
            let likeness = phrase.likeness(part);
            if likeness > best.1 {
                best = (number, likeness);
            }
        }
        best
    }

    /// The likeness of a candidate's best part to the best phrase.
    #[inline(always)]
    pub fn likeness(&self, reading: &Reading) -> f32 {
        let mut best = -1.0_f32;
        for part in reading.parts() {
            best = best.max(self.best(&part).1);
        }
        best
    }

    /// The part of a candidate that a decision on them is about: the one like the role, or else their main job.
    pub fn part_decided_on<'a>(&self, reading: &'a Reading) -> Option<Part<'a>> {
        let claim = |part: &Part| self.best(part).1.max(0.2) + 0.5 * part.weight;
        let parts = reading.parts().filter(|part| part.weight > 0.0);
        parts.reduce(|best, part| if claim(&part) > claim(&best) { part } else { best })
    }
}

/// Runs `work` compiled for the best SIMD instructions that the CPU has, as far as it is inlined.
#[inline(always)]
pub(crate) fn with_simd<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}
