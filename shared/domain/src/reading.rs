//! What the encoder makes of a text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::dot;

/// What a headline says about a job beside its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Qualifiers {
    /// "Aspiring", "future".
    pub aspiring: bool,
    /// "Seeking", "open to".
    pub seeking: bool,
    /// "Junior", "intern", "student".
    pub junior: bool,
    /// "Senior", "principal".
    pub senior: bool,
    /// "Director", "head", "chief".
    pub executive: bool,
}

impl Qualifiers {
    /// How many different sets of qualifiers there are.
    pub const SETS: usize = 32;

    /// Those of either.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self::from_bits(self.bits() | other.bits())
    }

    /// The set as one byte.
    #[inline]
    pub fn bits(self) -> u8 {
        let flags = [self.executive, self.senior, self.junior, self.seeking, self.aspiring];
        flags.into_iter().fold(0, |bits, flag| bits << 1 | u8::from(flag))
    }

    /// The set that has these [`Self::bits`].
    #[inline]
    pub fn from_bits(bits: u8) -> Self {
        let [aspiring, seeking, junior, senior, executive] = std::array::from_fn(|at| bits >> at & 1 == 1);
        Self { aspiring, seeking, junior, senior, executive }
    }
}

/// One job that a text names. Its vector is two unit vectors end to end, in steps of 1/[`Part::UNIT`]: the first
/// for the occupations that it was read as, the second for its own wording.
#[derive(Clone, Debug, PartialEq)]
pub struct Part<'a> {
    /// Its bytes in the headline; empty if they are not known.
    pub span: Range<usize>,
    /// From 0 to 1, how surely it is what the person does.
    pub weight: f32,
    /// From 0 to 1, how well the taxonomies know it.
    pub familiarity: f32,
    /// What qualifies it.
    pub qualifiers: Qualifiers,
    /// The number of the occupation that it was read as, if one is near enough to name.
    pub occupation: Option<u16>,
    /// How many of the vector's numbers are for occupations: none where the index does not apply.
    pub occupation_dimensions: u8,
    /// The vector.
    pub vector: &'a [i8],
}

impl Part<'_> {
    /// What 1 is in a vector.
    pub const UNIT: f32 = 127.0;

    /// The direction of `vector`, as a part holds it.
    #[inline]
    pub fn quantise(vector: &[f32]) -> impl Iterator<Item = i8> {
        let scale = Self::UNIT / vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(1e-12);
        vector.iter().map(move |x| (x * scale).round_ties_even() as i8)
    }
}

/// All that ranking needs to know of one headline or keyword phrase. It holds none of the text.
///
/// A million are held at once, so its parts share one allocation: each is a header and then its vector.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    #[serde(with = "serde_bytes")]
    bytes: Box<[u8]>,
    dimensions: u16,
}

const HEADER: usize = 10;
const NO_OCCUPATION: u16 = u16::MAX;

impl Reading {
    /// The most parts in a reading.
    pub const PARTS: usize = 3;

    /// The reading that has these parts, likeliest first. Their vectors must be of one length.
    pub fn new(parts: &[Part]) -> Self {
        let dimensions = parts.first().map_or(0, |part| part.vector.len());
        let mut bytes = Vec::with_capacity(parts.len() * (HEADER + dimensions));
        for part in parts {
            assert_eq!(part.vector.len(), dimensions, "the parts of a reading come from one model");
            let numbers =
                [part.span.start as u16, part.span.end as u16, part.occupation.unwrap_or(NO_OCCUPATION)];
            bytes.extend(numbers.into_iter().flat_map(u16::to_le_bytes));
            bytes.extend([part.weight, part.familiarity].map(|share| (share * 255.0).round() as u8));
            bytes.extend([part.qualifiers.bits(), part.occupation_dimensions]);
            bytes.extend_from_slice(bytemuck::cast_slice(part.vector));
        }
        Self { bytes: bytes.into(), dimensions: dimensions as u16 }
    }

    /// The reading of a text of which only its unit vector is known.
    pub fn plain(vector: &[f32]) -> Self {
        Self::new(&[Part {
            span: 0..0,
            weight: 1.0,
            familiarity: 0.0,
            qualifiers: Qualifiers::default(),
            occupation: None,
            occupation_dimensions: 0,
            vector: &Part::quantise(vector).collect::<Vec<_>>(),
        }])
    }

    /// The jobs that the text names, likeliest first. Where it says nothing about work, one part of weight 0.
    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.bytes.chunks_exact(HEADER + usize::from(self.dimensions)).map(
            #[inline(always)]
            |bytes| {
                let number = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
                Part {
                    span: number(0).into()..number(2).into(),
                    occupation: Some(number(4)).filter(|&number| number != NO_OCCUPATION),
                    weight: f32::from(bytes[6]) / 255.0,
                    familiarity: f32::from(bytes[7]) / 255.0,
                    qualifiers: Qualifiers::from_bits(bytes[8]),
                    occupation_dimensions: bytes[9],
                    vector: bytemuck::cast_slice(&bytes[HEADER..]),
                }
            },
        )
    }

    /// A unit vector for the text's main job, as a learner's input. Its length is the same for every reading of one
    /// reader.
    pub fn vector(&self) -> Vec<f32> {
        let vector = self.parts().next().map_or(&[][..], |part| part.vector);
        let length = (dot(vector, vector) as f32).sqrt().max(1.0);
        vector.iter().map(|&x| f32::from(x) / length).collect()
    }
}
