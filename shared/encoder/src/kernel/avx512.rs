//! 512-bit vectors with VNNI.

use std::arch::x86_64::*;

use super::{Simd, avx2::Avx2};

/// Proof that the CPU has AVX-512 F, BW and VNNI, and so AVX2 as well.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2<false>);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vnni");
        Avx2::detect().filter(|_| found).map(Self)
    }
}

#[target_feature(enable = "avx2,fma,avx512f,avx512bw,avx512vnni")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl Simd for Avx512 {
    type Floats = __m512;
    type Words = __m512i;
    const LANES: usize = 16;
    const TILE_VECTORS: usize = 4;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` exists only where `detect` found these features.
        unsafe { with_avx512(work) }
    }

    // The standard library's reductions do not promise an order of additions.
    #[inline(always)]
    fn sum_lanes(self, a: __m512) -> f32 {
        let [lower, upper]: [__m256; 2] = bytemuck::cast(a);
        self.0.sum_lanes(self.0.add(lower, upper))
    }

    intrinsics! {
        fn splat(value: f32) -> __m512 { _mm512_set1_ps(value) }
        fn add(a: __m512, b: __m512) -> __m512 { _mm512_add_ps(a, b) }
        fn sub(a: __m512, b: __m512) -> __m512 { _mm512_sub_ps(a, b) }
        fn mul(a: __m512, b: __m512) -> __m512 { _mm512_mul_ps(a, b) }
        fn div(a: __m512, b: __m512) -> __m512 { _mm512_div_ps(a, b) }
        fn mul_add(a: __m512, b: __m512, c: __m512) -> __m512 { _mm512_fmadd_ps(a, b, c) }
        fn min(a: __m512, b: __m512) -> __m512 { _mm512_min_ps(a, b) }
        fn max(a: __m512, b: __m512) -> __m512 { _mm512_max_ps(a, b) }
        fn abs(a: __m512) -> __m512 { _mm512_abs_ps(a) }
        fn shuffle<const ORDER: i32>(a: __m512) -> __m512 { _mm512_permute_ps::<ORDER>(a) }
        fn add_pairs(a: __m512, b: __m512) -> __m512 {
            _mm512_add_ps(_mm512_shuffle_ps::<0b10_00_10_00>(a, b), _mm512_shuffle_ps::<0b11_01_11_01>(a, b))
        }
        fn max_lane(a: __m512) -> f32 { _mm512_reduce_max_ps(a) }

        fn splat_word(value: u32) -> __m512i { _mm512_set1_epi32(value.cast_signed()) }
        fn add_words(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
        fn shift_left(a: __m512i, bits: i32) -> __m512i { _mm512_sll_epi32(a, _mm_cvtsi32_si128(bits)) }
        fn to_floats(a: __m512i) -> __m512 { _mm512_cvtepi32_ps(a) }
        fn dot_bytes(sums: __m512i, unsigned: __m512i, signed: __m512i) -> __m512i {
            _mm512_dpbusd_epi32(sums, unsigned, signed)
        }
        fn add_halves(a: __m512i) -> __m512i { _mm512_madd_epi16(a, _mm512_set1_epi16(1)) }
    }
}
