//! The dot product of a reading's vectors, where ranking and the look-up of occupations spend their time.

/// The dot product of two vectors whose numbers are within ±127. It is exact, and so the same on every CPU.
#[inline(always)]
pub fn dot(a: &[i8], b: &[i8]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = pulp::x86::V3::try_new() {
        return simd.vectorize(
            #[inline(always)]
            || wide(simd, a, b),
        );
    }
    plain(a, b)
}

#[inline(always)]
fn plain(a: &[i8], b: &[i8]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}

/// 32 numbers at a time, where the compiler takes 8.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn wide(simd: pulp::x86::V3, a: &[i8], b: &[i8]) -> i32 {
    let (avx2, length) = (simd.avx2, a.len().min(b.len()));
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<32>(), b[..length].as_chunks::<32>());
    let (mut sums, ones) = (pulp::cast([0_i32; 8]), pulp::cast([1_i16; 16]));
    for (a, b) in a.iter().zip(b) {
        let (a, b) = (pulp::cast(*a), pulp::cast(*b));
        // One operand must be unsigned, so its signs move to the other. Two products of 127 * 127 fit i16.
        let pairs = avx2._mm256_maddubs_epi16(avx2._mm256_abs_epi8(a), avx2._mm256_sign_epi8(b, a));
        sums = avx2._mm256_add_epi32(sums, avx2._mm256_madd_epi16(pairs, ones));
    }
    pulp::cast::<_, [i32; 8]>(sums).into_iter().sum::<i32>() + plain(a_rest, b_rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_length_and_the_extremes_agree_with_plain_arithmetic() {
        let numbers =
            |step: usize| (0..300).map(|at| ((at * step % 255) as i32 - 127) as i8).collect::<Vec<_>>();
        for (a, b) in [
            (numbers(37), numbers(101)),
            (vec![127; 300], vec![-127; 300]),
            (vec![-127; 300], vec![-127; 300]),
        ] {
            assert!((0..=300).all(|length| dot(&a[..length], &b) == plain(&a[..length], &b)));
        }
    }
}
