//! Eight 64-bit lanes, on the widest vector instructions that the processor has.

pub const LANES: usize = 8;

/// One value a lane, aligned so that it fills one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Cell(pub [u64; LANES]);

/// The operations of the elimination kernels. Every implementation is `#[inline(always)]`, so that it is
/// compiled with the instruction set of the kernel that calls it.
pub trait Lanes: Copy {
    fn splat(value: u64) -> Self;
    /// `value` in the low half of each lane and anything in the high half: only fit for `multiply`.
    fn factor(value: u32) -> Self;
    fn load(cell: &Cell) -> Self;
    fn cell(self) -> Cell;
    fn widen(values: &[u32; LANES]) -> Self;
    fn add(self, other: Self) -> Self;
    fn subtract(self, other: Self) -> Self;
    /// The full products of the low halves.
    fn multiply(self, other: Self) -> Self;
    fn high(self) -> Self;
    fn low(self) -> Self;
    /// Subtracts `bound` where a lane reaches it. Lanes are below twice the bound, and either the bound's
    /// low half is zero or both high halves are.
    fn fold(self, bound: Self) -> Self;
    fn is_zero(self) -> bool;

    #[inline(always)]
    fn narrow(self) -> [u32; LANES] {
        let mut values = [0; LANES];
        for (value, lane) in values.iter_mut().zip(self.cell().0) {
            *value = lane as u32;
        }
        values
    }
}

/// A loop that is compiled once for each instruction set.
pub trait Kernel {
    type Output;
    fn run<V: Lanes>(self) -> Self::Output;
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorPath(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl VectorPath {
    /// Every usable path, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            (InstructionSet::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx512, is_x86_feature_detected!("avx512f")),
        ]
        .into_iter()
        .filter_map(|(set, present)| present.then_some(Self(set)))
    }

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            InstructionSet::Portable => kernel.run::<Portable>(),
            // SAFETY: `available` is the only source of paths, and it has detected the feature.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { x86::run_avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { x86::run_avx512(kernel) },
        }
    }
}

impl Default for VectorPath {
    fn default() -> Self {
        Self::available().last().unwrap_or(Self(InstructionSet::Portable))
    }
}

#[derive(Clone, Copy)]
struct Portable([u64; LANES]);

impl Portable {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }
}

/// Implements methods of `Lanes`, each as one inlined expression.
macro_rules! inlined {
    ($($name:ident($($parameters:tt)*) -> $result:ty = $body:expr;)*) => {
        $(#[inline(always)] fn $name($($parameters)*) -> $result { $body })*
    };
}

impl Lanes for Portable {
    inlined! {
        splat(value: u64) -> Self = Self([value; LANES]);
        factor(value: u32) -> Self = Self::splat(value.into());
        load(cell: &Cell) -> Self = Self(cell.0);
        cell(self) -> Cell = Cell(self.0);
        widen(values: &[u32; LANES]) -> Self = Self(values.map(u64::from));
        add(self, other: Self) -> Self = self.zip(other, u64::wrapping_add);
        subtract(self, other: Self) -> Self = self.zip(other, u64::wrapping_sub);
        multiply(self, other: Self) -> Self = self.low().zip(other.low(), u64::wrapping_mul);
        high(self) -> Self = Self(self.0.map(|lane| lane >> 32));
        low(self) -> Self = Self(self.0.map(|lane| lane & 0xffff_ffff));
        fold(self, bound: Self) -> Self = self.zip(self.subtract(bound), u64::min);
        is_zero(self) -> bool = self.0 == [0; LANES];
    }
}

/// SAFETY of every block here: the vector types are private, and reach a kernel only through `run_avx2` and
/// `run_avx512`, whose callers have detected the instructions. Transmutes are between plain integers.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Cell, Kernel, LANES, Lanes};
    use std::arch::x86_64::*;
    use std::mem::transmute;

    #[target_feature(enable = "avx2")]
    pub fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }

    #[target_feature(enable = "avx512f")]
    pub fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx512>()
    }

    #[derive(Clone, Copy)]
    struct Avx2([__m256i; 2]);

    macro_rules! halves {
        ($operation:path, $($operand:expr),*) => {
            unsafe { Avx2([$operation($($operand.0[0]),*), $operation($($operand.0[1]),*)]) }
        };
    }

    impl Lanes for Avx2 {
        inlined! {
            splat(value: u64) -> Self = unsafe { Self([_mm256_set1_epi64x(value as i64); 2]) };
            factor(value: u32) -> Self = unsafe { Self([_mm256_set1_epi32(value as i32); 2]) };
            load(cell: &Cell) -> Self = unsafe { Self(transmute::<Cell, [__m256i; 2]>(*cell)) };
            cell(self) -> Cell = unsafe { transmute::<[__m256i; 2], Cell>(self.0) };
            widen(values: &[u32; LANES]) -> Self = unsafe {
                let [first, second] = transmute::<[u32; LANES], [__m128i; 2]>(*values);
                Self([_mm256_cvtepu32_epi64(first), _mm256_cvtepu32_epi64(second)])
            };
            add(self, other: Self) -> Self = halves!(_mm256_add_epi64, self, other);
            subtract(self, other: Self) -> Self = halves!(_mm256_sub_epi64, self, other);
            multiply(self, other: Self) -> Self = halves!(_mm256_mul_epu32, self, other);
            high(self) -> Self = halves!(_mm256_srli_epi64::<32>, self);
            low(self) -> Self = {
                let mask = Self::splat(0xffff_ffff);
                halves!(_mm256_and_si256, self, mask)
            };
            fold(self, bound: Self) -> Self = {
                let difference = halves!(_mm256_sub_epi32, self, bound);
                halves!(_mm256_min_epu32, self, difference)
            };
            is_zero(self) -> bool = unsafe {
                let either = _mm256_or_si256(self.0[0], self.0[1]);
                _mm256_testz_si256(either, either) == 1
            };
        }
    }

    #[derive(Clone, Copy)]
    struct Avx512(__m512i);

    impl Lanes for Avx512 {
        inlined! {
            splat(value: u64) -> Self = unsafe { Self(_mm512_set1_epi64(value as i64)) };
            factor(value: u32) -> Self = unsafe { Self(_mm512_set1_epi32(value as i32)) };
            load(cell: &Cell) -> Self = unsafe { Self(transmute::<Cell, __m512i>(*cell)) };
            cell(self) -> Cell = unsafe { transmute::<__m512i, Cell>(self.0) };
            widen(values: &[u32; LANES]) -> Self =
                unsafe { Self(_mm512_cvtepu32_epi64(transmute::<[u32; LANES], __m256i>(*values))) };
            add(self, other: Self) -> Self = unsafe { Self(_mm512_add_epi64(self.0, other.0)) };
            subtract(self, other: Self) -> Self = unsafe { Self(_mm512_sub_epi64(self.0, other.0)) };
            multiply(self, other: Self) -> Self = unsafe { Self(_mm512_mul_epu32(self.0, other.0)) };
            high(self) -> Self = unsafe { Self(_mm512_srli_epi64::<32>(self.0)) };
            low(self) -> Self = unsafe { Self(_mm512_and_si512(self.0, _mm512_set1_epi64(0xffff_ffff))) };
            fold(self, bound: Self) -> Self =
                unsafe { Self(_mm512_min_epu32(self.0, _mm512_sub_epi32(self.0, bound.0))) };
            is_zero(self) -> bool = unsafe { _mm512_test_epi64_mask(self.0, self.0) == 0 };
        }
    }
}
