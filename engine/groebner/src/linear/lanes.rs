//! A cache line of lanes, on the widest vector instructions that the processor has.
//!
//! A lane is twice as wide as a residue: sixteen *narrow* lanes of 32 bits serve primes below 2^15, and eight of 64
//! bits serve the others.

use super::{Arithmetic, Modulus};
use std::sync::LazyLock;

pub const MOST_LANES: usize = 16;

/// The lanes in memory, the low word of a wide lane first.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Cell(pub [u32; MOST_LANES]);

/// The operations of the elimination kernels. Every implementation is `#[inline(always)]`, so that it is
/// compiled with the instruction set of the kernel that calls it.
pub trait Lanes: Copy {
    const COUNT: usize;
    /// Half the bits of a lane.
    const HALF: u32 = 256 / Self::COUNT as u32;
    /// The words of a cell that a lane takes.
    const STRIDE: usize = MOST_LANES / Self::COUNT;

    fn splat(value: u64) -> Self;
    fn load(cell: &Cell) -> Self;
    fn cell(self) -> Cell;
    /// The first `COUNT` values.
    fn read(values: &[u32]) -> Self;
    fn add(self, other: Self) -> Self;
    fn subtract(self, other: Self) -> Self;
    /// The products of lanes whose high halves are zero.
    fn multiply(self, other: Self) -> Self;
    /// The products of residues with a residue.
    fn scale(self, factor: u32) -> Self;
    fn high(self) -> Self;
    fn low(self) -> Self;
    /// Subtracts `bound` where a lane reaches it. Lanes are below twice the bound. In a wide lane, either the
    /// bound's low half is zero or both high halves are.
    fn fold(self, bound: Self) -> Self;
    fn is_zero(self) -> bool;

    /// Writes residues to the first `COUNT` values.
    #[inline(always)]
    fn write(self, values: &mut [u32]) {
        let cell = self.cell();
        for (lane, value) in values[..Self::COUNT].iter_mut().enumerate() {
            *value = cell.0[lane * Self::STRIDE];
        }
    }
}

/// A loop that is compiled once for each instruction set and size of prime.
pub trait Kernel {
    type Output;
    /// Sums must be folded after `RUN` products.
    fn run<V: Lanes, const RUN: usize>(self) -> Self::Output;
}

/// Starts to load the first cache lines of a row.
#[inline(always)]
pub fn prefetch(row: &[u32]) {
    for _line in row.iter().step_by(MOST_LANES).take(4) {
        // SAFETY: every such processor has the instruction, which is only a hint.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(_line).cast());
        }
    }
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
            (InstructionSet::Avx512, is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")),
        ]
        .into_iter()
        .filter_map(|(set, present)| present.then_some(Self(set)))
    }

    fn at_most(name: &str) -> Self {
        let count = ["portable", "avx2"].iter().position(|known| *known == name).map_or(usize::MAX, |place| place + 1);
        Self::available().take(count).last().unwrap_or(Self(InstructionSet::Portable))
    }

    pub(crate) fn run<K: Kernel>(self, modulus: Modulus, kernel: K) -> K::Output {
        match modulus.zp.prime() {
            _ if modulus.lanes() == MOST_LANES => self.run_sized::<K, true, 2>(kernel),
            ..0x4000_0000 => self.run_sized::<K, false, 8>(kernel),
            _ => self.run_sized::<K, false, 2>(kernel),
        }
    }

    fn run_sized<K: Kernel, const NARROW: bool, const RUN: usize>(self, kernel: K) -> K::Output {
        match self.0 {
            InstructionSet::Portable if NARROW => kernel.run::<Portable<u32, 16>, RUN>(),
            InstructionSet::Portable => kernel.run::<Portable<u64, 8>, RUN>(),
            // SAFETY: `available` is the only source of paths, and it has detected the feature.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { x86::run_avx2::<K, NARROW, RUN>(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { x86::run_avx512::<K, NARROW, RUN>(kernel) },
        }
    }
}

/// The fastest path, or the one that `M2K_VECTORS` names if the processor has it.
impl Default for VectorPath {
    fn default() -> Self {
        static CHOSEN: LazyLock<VectorPath> =
            LazyLock::new(|| VectorPath::at_most(&std::env::var("M2K_VECTORS").unwrap_or_default()));
        *CHOSEN
    }
}

/// Implements methods of `Lanes`, each as one inlined expression.
macro_rules! inlined {
    ($($name:ident($($parameters:tt)*) -> $result:ty = $body:expr;)*) => {
        $(#[inline(always)] fn $name($($parameters)*) -> $result { $body })*
    };
}

#[derive(Clone, Copy)]
struct Portable<T, const COUNT: usize>([T; COUNT]);

impl<T: Copy, const COUNT: usize> Portable<T, COUNT> {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(T, T) -> T) -> Self {
        Self(std::array::from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }
}

macro_rules! portable {
    ($lane:ty, $count:literal) => {
        impl Lanes for Portable<$lane, $count> {
            const COUNT: usize = $count;
            inlined! {
                splat(value: u64) -> Self = Self([value as $lane; $count]);
                load(cell: &Cell) -> Self = Self(std::array::from_fn(|lane| {
                    let words = cell.0[lane * Self::STRIDE..][..Self::STRIDE].iter().rev();
                    words.fold(0, |value: u64, &word| value << 32 | u64::from(word)) as $lane
                }));
                cell(self) -> Cell = Cell(std::array::from_fn(|word| {
                    (self.0[word / Self::STRIDE] >> (32 * (word - word / Self::STRIDE * Self::STRIDE))) as u32
                }));
                read(values: &[u32]) -> Self = Self(std::array::from_fn(|lane| values[..$count][lane].into()));
                add(self, other: Self) -> Self = self.zip(other, <$lane>::wrapping_add);
                subtract(self, other: Self) -> Self = self.zip(other, <$lane>::wrapping_sub);
                multiply(self, other: Self) -> Self = self.low().zip(other.low(), <$lane>::wrapping_mul);
                scale(self, factor: u32) -> Self = self.multiply(Self::splat(factor.into()));
                high(self) -> Self = Self(self.0.map(|lane| lane >> Self::HALF));
                low(self) -> Self = Self(self.0.map(|lane| lane & ((1 << Self::HALF) - 1)));
                fold(self, bound: Self) -> Self = self.zip(self.subtract(bound), <$lane>::min);
                is_zero(self) -> bool = self.0 == [0; $count];
            }
        }
    };
}

portable!(u32, 16);
portable!(u64, 8);

/// SAFETY of every block here: the vector types are private, and reach a kernel only through `run_avx2` and
/// `run_avx512`, whose callers have detected the instructions. Transmutes are between plain integers, and loads
/// are from slices that were just cut to their length.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Cell, Kernel, Lanes};
    use std::arch::x86_64::*;
    use std::mem::transmute;

    #[target_feature(enable = "avx2")]
    pub fn run_avx2<K: Kernel, const NARROW: bool, const RUN: usize>(kernel: K) -> K::Output {
        kernel.run::<Avx2<NARROW>, RUN>()
    }

    #[target_feature(enable = "avx512f,avx512bw")]
    pub fn run_avx512<K: Kernel, const NARROW: bool, const RUN: usize>(kernel: K) -> K::Output {
        kernel.run::<Avx512<NARROW>, RUN>()
    }

    /// Applies to each register the first instruction for narrow lanes, and the second for wide ones.
    macro_rules! each {
        ([$($index:literal),*] $narrow:path, $wide:path; $a:expr, $b:expr) => {{
            let (a, b): (Self, Self) = ($a, $b);
            unsafe { Self([$(if NARROW { $narrow(a.0[$index], b.0[$index]) } else { $wide(a.0[$index], b.0[$index]) }),*]) }
        }};
        ([$($index:literal),*] $narrow:path, $wide:path; $a:expr) => {
            unsafe { Self([$(if NARROW { $narrow($a.0[$index]) } else { $wide($a.0[$index]) }),*]) }
        };
    }

    /// The methods that differ between instruction sets only in the names of instructions.
    macro_rules! arithmetic {
        ($all:tt, $register:ty, $set32:path, $set64:path, $add32:path, $add64:path, $sub32:path, $sub64:path,
            $mul16:path, $mul32:path, $mul64:path, $shift32:path, $shift64:path, $and:path, $min32:path) => {
            const COUNT: usize = if NARROW { 16 } else { 8 };
            inlined! {
                splat(value: u64) -> Self =
                    unsafe { Self([if NARROW { $set32(value as i32) } else { $set64(value as i64) }; _]) };
                load(cell: &Cell) -> Self = unsafe { Self(transmute::<Cell, [$register; $all.len()]>(*cell)) };
                cell(self) -> Cell = unsafe { transmute::<[$register; $all.len()], Cell>(self.0) };
                add(self, other: Self) -> Self = each!($all $add32, $add64; self, other);
                subtract(self, other: Self) -> Self = each!($all $sub32, $sub64; self, other);
                multiply(self, other: Self) -> Self = each!($all $mul32, $mul64; self, other);
                scale(self, factor: u32) -> Self = {
                    let factor = unsafe { Self([$set32(factor as i32); _]) };
                    each!($all $mul16, $mul64; self, factor)
                };
                high(self) -> Self = each!($all $shift32, $shift64; self);
                low(self) -> Self = each!($all $and, $and; self, Self::splat((1 << Self::HALF) - 1));
                fold(self, bound: Self) -> Self = each!($all $min32, $min32; self, each!($all $sub32, $sub32; self, bound));
            }
        };
    }

    #[derive(Clone, Copy)]
    struct Avx2<const NARROW: bool>([__m256i; 2]);

    impl<const NARROW: bool> Lanes for Avx2<NARROW> {
        arithmetic! {
            [0, 1], __m256i, _mm256_set1_epi32, _mm256_set1_epi64x, _mm256_add_epi32, _mm256_add_epi64,
            _mm256_sub_epi32, _mm256_sub_epi64, _mm256_madd_epi16, _mm256_mullo_epi32, _mm256_mul_epu32,
            _mm256_srli_epi32::<16>, _mm256_srli_epi64::<32>, _mm256_and_si256, _mm256_min_epu32
        }
        inlined! {
            read(values: &[u32]) -> Self = unsafe {
                let (first, second) = values[..Self::COUNT].split_at(Self::COUNT / 2);
                let (first, second) = (first.as_ptr(), second.as_ptr());
                if NARROW {
                    Self([_mm256_loadu_si256(first.cast()), _mm256_loadu_si256(second.cast())])
                } else {
                    let (first, second) = (_mm_loadu_si128(first.cast()), _mm_loadu_si128(second.cast()));
                    Self([_mm256_cvtepu32_epi64(first), _mm256_cvtepu32_epi64(second)])
                }
            };
            is_zero(self) -> bool = unsafe {
                let either = _mm256_or_si256(self.0[0], self.0[1]);
                _mm256_testz_si256(either, either) == 1
            };
        }
    }

    #[derive(Clone, Copy)]
    struct Avx512<const NARROW: bool>([__m512i; 1]);

    impl<const NARROW: bool> Lanes for Avx512<NARROW> {
        arithmetic! {
            [0], __m512i, _mm512_set1_epi32, _mm512_set1_epi64, _mm512_add_epi32, _mm512_add_epi64,
            _mm512_sub_epi32, _mm512_sub_epi64, _mm512_madd_epi16, _mm512_mullo_epi32, _mm512_mul_epu32,
            _mm512_srli_epi32::<16>, _mm512_srli_epi64::<32>, _mm512_and_si512, _mm512_min_epu32
        }
        inlined! {
            read(values: &[u32]) -> Self = unsafe {
                let start = values[..Self::COUNT].as_ptr();
                Self([if NARROW {
                    _mm512_loadu_si512(start.cast())
                } else {
                    _mm512_cvtepu32_epi64(_mm256_loadu_si256(start.cast()))
                }])
            };
            is_zero(self) -> bool = unsafe { _mm512_test_epi64_mask(self.0[0], self.0[0]) == 0 };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_caps_the_path() {
        let paths: Vec<VectorPath> = VectorPath::available().collect();
        assert_eq!(VectorPath::at_most("portable"), paths[0]);
        assert_eq!(VectorPath::at_most("avx2"), paths[1.min(paths.len() - 1)]);
        assert_eq!(VectorPath::at_most(""), paths[paths.len() - 1]);
    }
}
