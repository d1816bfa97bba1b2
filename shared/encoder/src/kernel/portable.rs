//! Plain scalar code: the definition that the other kernels must match, bit for bit.

use std::array::from_fn;

use super::Simd;

/// Four lanes in an array, on any CPU.
#[derive(Clone, Copy)]
pub(super) struct Portable;

type Floats = [f32; 4];
type Words = [u32; 4];

impl Simd for Portable {
    type Floats = Floats;
    type Words = Words;
    const LANES: usize = 4;
    const TILE_VECTORS: usize = 4;

    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn splat(self, value: f32) -> Floats {
        [value; 4]
    }

    fn add(self, a: Floats, b: Floats) -> Floats {
        from_fn(|lane| a[lane] + b[lane])
    }

    fn sub(self, a: Floats, b: Floats) -> Floats {
        from_fn(|lane| a[lane] - b[lane])
    }

    fn mul(self, a: Floats, b: Floats) -> Floats {
        from_fn(|lane| a[lane] * b[lane])
    }

    fn div(self, a: Floats, b: Floats) -> Floats {
        from_fn(|lane| a[lane] / b[lane])
    }

    fn mul_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        from_fn(|lane| a[lane].mul_add(b[lane], c[lane]))
    }

    // `f32::min` and `f32::max` leave the sign of a zero open; these choose as x86 does.
    fn min(self, a: Floats, b: Floats) -> Floats {
        from_fn(|lane| if a[lane] < b[lane] { a[lane] } else { b[lane] })
    }

    fn max(self, a: Floats, b: Floats) -> Floats {
        from_fn(|lane| if a[lane] > b[lane] { a[lane] } else { b[lane] })
    }

    fn abs(self, a: Floats) -> Floats {
        a.map(f32::abs)
    }

    fn shuffle<const ORDER: i32>(self, a: Floats) -> Floats {
        from_fn(|lane| a[(ORDER as usize >> (2 * lane)) & 3])
    }

    fn add_pairs(self, a: Floats, b: Floats) -> Floats {
        [a[0] + a[1], a[2] + a[3], b[0] + b[1], b[2] + b[3]]
    }

    fn sum_lanes(self, a: Floats) -> f32 {
        (a[0] + a[2]) + (a[1] + a[3])
    }

    fn max_lane(self, a: Floats) -> f32 {
        a[0].max(a[1]).max(a[2].max(a[3]))
    }

    fn splat_word(self, value: u32) -> Words {
        [value; 4]
    }

    fn add_words(self, a: Words, b: Words) -> Words {
        from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    fn shift_left(self, a: Words, bits: i32) -> Words {
        a.map(|word| word << bits)
    }

    fn to_floats(self, a: Words) -> Floats {
        a.map(|word| word.cast_signed() as f32)
    }

    #[inline(always)]
    fn dot_bytes(self, mut sums: Words, unsigned: Words, signed: Words) -> Words {
        for lane in 0..4 {
            for (a, b) in unsigned[lane].to_le_bytes().into_iter().zip(signed[lane].to_le_bytes()) {
                sums[lane] = sums[lane].wrapping_add_signed(i32::from(a) * i32::from(b.cast_signed()));
            }
        }
        sums
    }

    fn add_halves(self, a: Words) -> Words {
        a.map(|word| (i32::from(word as i16) + (word.cast_signed() >> 16)).cast_unsigned())
    }
}
