//! Everything `unsafe`, behind safe functions: the CPU's vector instructions, and mapping a file.
//!
//! Invariant: every [`Simd`] computes the same bits in each lane, so the choice of kernel changes only the speed.

#![allow(unsafe_code)]

/// Defines methods of [`Simd`] that only call intrinsics which touch no memory.
#[cfg(target_arch = "x86_64")]
macro_rules! intrinsics {
    ($(fn $name:ident $(<const $constant:ident: i32>)? ($($argument:ident: $kind:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<const $constant: i32>)? (self, $($argument: $kind),*) -> $result {
            // SAFETY: `self` exists only where the CPU has these instructions, and they touch no memory.
            unsafe { $body }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod mapping;
mod portable;

use bytemuck::Pod;
pub(crate) use mapping::map_file;

/// One family of vector instructions. Holding a value of the type proves that this CPU has them.
///
/// A *quad* is four neighbouring lanes. Work inside quads does not depend on how many of them a vector holds.
pub(crate) trait Simd: Copy {
    /// A vector of `f32`.
    type Floats: Pod;
    /// A vector of 32-bit words.
    type Words: Pod;
    /// The lanes in a vector: 4, 8 or 16.
    const LANES: usize;
    /// How many vectors wide a tile of six rows can be, and still stay in registers.
    const TILE_VECTORS: usize;
    /// Whether [`Simd::dot_bytes`] keeps two 16-bit sums in each word, and not one of 32 bits.
    const NARROW_SUMS: bool = false;

    /// Runs `work` with these instructions turned on. It and all that it calls must be `#[inline(always)]`.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, value: f32) -> Self::Floats;
    fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sub(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn div(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `a * b + c`, rounded once.
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    fn min(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn max(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn abs(self, a: Self::Floats) -> Self::Floats;
    /// Reorders each quad. Every two bits of `ORDER`, from the lowest, name the source of one lane.
    fn shuffle<const ORDER: i32>(self, a: Self::Floats) -> Self::Floats;
    /// In each quad, the even lanes of `a` and `b` plus their odd lanes: `[a0+a1, a2+a3, b0+b1, b2+b3]`.
    fn add_pairs(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// The sum of all lanes, made by adding the upper half to the lower until one lane is left.
    fn sum_lanes(self, a: Self::Floats) -> f32;
    fn max_lane(self, a: Self::Floats) -> f32;

    fn splat_word(self, value: u32) -> Self::Words;
    fn add_words(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn shift_left(self, a: Self::Words, bits: i32) -> Self::Words;
    /// Reads each word as a signed integer.
    fn to_floats(self, a: Self::Words) -> Self::Floats;
    /// Adds to each word of `sums` the dot product of four unsigned and four signed bytes, wrapping.
    ///
    /// With narrow sums, each half of the word takes two of the products, which together must fit `i16`.
    fn dot_bytes(self, sums: Self::Words, unsigned: Self::Words, signed: Self::Words) -> Self::Words;
    /// Adds the two signed halves of each word.
    fn add_halves(self, a: Self::Words) -> Self::Words;

    /// The first lanes of `values`.
    #[inline(always)]
    fn load(self, values: &[f32]) -> Self::Floats {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::LANES]))
    }

    #[inline(always)]
    fn store(self, values: &mut [f32], vector: Self::Floats) {
        values[..Self::LANES].copy_from_slice(bytemuck::cast_slice(&[vector]));
    }

    /// The first lanes of `values`, each of which is four bytes long.
    #[inline(always)]
    fn load_words<T: Pod>(self, values: &[T]) -> Self::Words {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::LANES]))
    }

    #[inline(always)]
    fn store_words(self, values: &mut [u32], vector: Self::Words) {
        values[..Self::LANES].copy_from_slice(bytemuck::cast_slice(&[vector]));
    }
}

/// Work that can be compiled for any [`Simd`].
pub(crate) trait Task {
    type Output;
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// A [`Simd`] that this CPU has, chosen at run time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2<false>),
    #[cfg(target_arch = "x86_64")]
    AvxVnni(avx2::Avx2<true>),
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni(avx512::Avx512),
}

impl Kernel {
    /// The kernels that this CPU can run, from the slowest to the fastest.
    pub fn supported() -> impl Iterator<Item = Self> {
        [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::AvxVnni),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512Vnni),
        ]
        .into_iter()
        .flatten()
    }

    pub fn fastest() -> Self {
        Self::supported().last().unwrap_or(Self::Portable)
    }

    pub fn run<T: Task>(self, task: T) -> T::Output {
        match self {
            Self::Portable => task.run(portable::Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => task.run(simd),
            #[cfg(target_arch = "x86_64")]
            Self::AvxVnni(simd) => task.run(simd),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Vnni(simd) => task.run(simd),
        }
    }
}

/// Asks for the cache line of `value` to be brought near. It is only a hint.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(
            std::ptr::from_ref(value).cast(),
        );
    }
}
