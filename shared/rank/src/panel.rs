//! Compares a candidate with many probes at once. Scoring a pool spends most of its time here.

use shortlist_domain::{Qualifiers, Reading};

use crate::{evidence::Comparison, likeness::Probe};

const LANES: usize = 8;
/// Each number of a candidate is loaded once for this many lanes of probes, whose sums stay in registers.
const ABREAST: usize = 4;

/// Two successive numbers of each of [`LANES`] probes.
type Pairs = [[i16; 2]; LANES];

/// Probes side by side. It gives exactly what each gives by itself.
pub(crate) struct Panel {
    /// For each run of up to [`ABREAST`] lanes: for each pair of dimensions, the pairs of each lane.
    runs: Vec<Vec<Pairs>>,
    scales: Comparison,
    /// For each set of qualifiers that a candidate can have.
    agreements: Vec<Comparison>,
    probes: usize,
    pairs: usize,
}

impl Panel {
    pub fn new(probes: &[&Probe]) -> Self {
        let pairs = probes.iter().map(|probe| probe.vector.len().div_ceil(2)).max().unwrap_or(0);
        let lane = |probes: &[&Probe], pair: usize| -> Pairs {
            let number = |probe: usize, at: usize| {
                probes.get(probe).and_then(|it| it.vector.get(at)).map_or(0, |&x| x.into())
            };
            std::array::from_fn(|probe| [number(probe, 2 * pair), number(probe, 2 * pair + 1)])
        };
        let run = |probes: &[&Probe]| {
            (0..pairs).flat_map(|pair| probes.chunks(LANES).map(move |probes| lane(probes, pair))).collect()
        };
        let each = |of: &dyn Fn(&Probe) -> f32| {
            std::array::from_fn(|at| probes.get(at).map_or(0.0, |probe| of(probe)))
        };
        let agreements =
            (0..Qualifiers::SETS as u8).map(|had| each(&|probe| probe.agreement(Qualifiers::from_bits(had))));
        Self {
            runs: probes.chunks(LANES * ABREAST).map(run).collect(),
            scales: each(&|probe| probe.scale),
            agreements: agreements.collect(),
            probes: probes.len(),
            pairs,
        }
    }

    /// The likeness of the candidate's best part to each probe, or 0 if that is more. `wide` is room to work in.
    #[inline(always)]
    pub fn compare(&self, reading: &Reading, wide: &mut Vec<[i16; 2]>) -> Comparison {
        let mut comparison: Comparison = [0.0; _];
        wide.resize(self.pairs, [0; 2]);
        for part in reading.parts() {
            for (wide, &x) in wide.as_flattened_mut().iter_mut().zip(part.vector) {
                *wide = x.into();
            }
            let agreements = &self.agreements[usize::from(part.qualifiers.bits())];
            for (run, first) in self.runs.iter().zip((0..).step_by(LANES * ABREAST)) {
                let mut dots = [[0; LANES]; ABREAST];
                match (self.probes - first).div_ceil(LANES) {
                    1 => dots[..1].copy_from_slice(&multiply::<1>(run, wide)),
                    2 => dots[..2].copy_from_slice(&multiply::<2>(run, wide)),
                    3 => dots[..3].copy_from_slice(&multiply::<3>(run, wide)),
                    _ => dots = multiply(run, wide),
                }
                let span = first..first + LANES * ABREAST;
                let factors = self.scales[span.clone()].iter().zip(&agreements[span.clone()]);
                for ((best, &dot), (scale, &agreement)) in
                    comparison[span].iter_mut().zip(dots.as_flattened()).zip(factors)
                {
                    *best = best.max(Probe::blend(dot as f32 * scale, part.weight, agreement));
                }
            }
        }
        comparison
    }
}

/// The dot product of `vector` with each probe of a run of `N` lanes.
#[inline(always)]
fn multiply<const N: usize>(run: &[Pairs], vector: &[[i16; 2]]) -> [[i32; LANES]; N] {
    let steps = run.as_chunks::<N>().0.iter().zip(vector);
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = pulp::x86::V3::try_new() {
        let mut sums = [simd.splat_i32x8(0); N];
        for (lanes, &pair) in steps {
            let pair = pulp::cast(simd.splat_i32x8(pulp::cast(pair)));
            for (sum, &lane) in sums.iter_mut().zip(lanes) {
                *sum = simd.wrapping_add_i32x8(
                    *sum,
                    simd.multiply_wrapping_add_adjacent_i16x16(pair, pulp::cast(lane)),
                );
            }
        }
        return sums.map(pulp::cast);
    }
    let mut sums = [[0; LANES]; N];
    for (lanes, &[a, b]) in steps {
        for (sum, &[x, y]) in sums.as_flattened_mut().iter_mut().zip(lanes.as_flattened()) {
            *sum += i32::from(a) * i32::from(x) + i32::from(b) * i32::from(y);
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use shortlist_domain::Part;

    use super::*;
    use crate::summary::EXAMPLES;

    #[test]
    fn any_number_of_probes_gives_exactly_what_each_does_alone() {
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        for (count, dimensions) in (0..=EXAMPLES).zip([288, 7, 384].into_iter().cycle()) {
            let vectors: Vec<Vec<i8>> = (0..count + 2)
                .map(|_| (0..dimensions).map(|_| random.random_range(-127..=127)).collect())
                .collect();
            let part = |vector| Part {
                span: 0..0,
                weight: random.random(),
                familiarity: 1.0,
                qualifiers: Qualifiers::from_bits(random.random_range(0..32)),
                occupation: None,
                occupation_dimensions: 4,
                vector,
            };
            let parts: Vec<Part> = vectors.iter().map(Vec::as_slice).map(part).collect();
            let probes: Vec<Probe> = parts[2..].iter().map(|part| Probe::new([part])).collect();
            let reading = Reading::new(&parts[..2]);
            let alone = |probe: &Probe| reading.parts().map(|part| probe.likeness(&part)).fold(0.0, f32::max);
            let together = Panel::new(&probes.iter().collect::<Vec<_>>()).compare(&reading, &mut Vec::new());
            assert_eq!(together[..count], probes.iter().map(alone).collect::<Vec<_>>());
        }
    }
}
