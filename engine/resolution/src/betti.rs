//! Graded Betti numbers without the differentials.

use crate::differentials::{Ranks, constant_ranks};
use crate::frame::{Frame, Purpose};
use crate::{Extent, Resolution};
use m2k_arith::{Domain, Error, Result};
use m2k_groebner::linear::{Arithmetic, Field, InAnyField, Modulus, has_arithmetic, in_field};
use m2k_groebner::progress::Activity;
use m2k_groebner::{Computation, Limits, Options, Primes, to_grevlex, with_graded_order};
use m2k_poly::{Degree, Matrix, Ring};
use std::collections::BTreeMap;

/// For each free module of a resolution, how many generators it has in each degree.
pub type BettiNumbers = Vec<BTreeMap<Degree, usize>>;

/// The Betti numbers of the minimal resolution of the cokernel.
pub fn minimal_betti_numbers(presentation: &Matrix, extent: Extent) -> Result<BettiNumbers> {
    if !is_positively_graded(presentation) || !presentation.ring().domain().is_field() {
        return Err(Error::invalid("expected a homogeneous module over a positively graded algebra over a field"));
    }
    let _activity = Activity::resolution();
    let extent_with_relations = Extent { length: extent.length.map(|length| length.max(1)), ..extent };
    let mut numbers = match from_frame(presentation, extent_with_relations)? {
        Some(numbers) => numbers,
        None => Resolution::new(presentation, extent_with_relations)?.betti_numbers(),
    };
    // The first module is the given one, and each unit among the relations removes one of its generators.
    let constants =
        presentation.try_map(|entry| Ok(entry.filter(|monomial| monomial.iter().all(|&slot| slot == 0))))?;
    for degree in m2k_groebner::minimal_generators(&constants, None)?.source().degrees() {
        numbers.iter_mut().take(2).filter_map(|level| level.get_mut(degree)).for_each(|count| *count -= 1);
    }
    Ok(tidy(numbers, presentation.ring(), extent))
}

pub fn is_positively_graded(matrix: &Matrix) -> bool {
    let monoid = matrix.ring().monoid();
    let is_homogeneous = |column: &m2k_poly::Vector| {
        let degree = column.degree(matrix.ring(), matrix.target());
        degree.is_none_or(|degree| column.has_degree(matrix.ring(), matrix.target(), &degree))
    };
    monoid.degrees().iter().all(|degree| monoid.heft_of(degree) > 0)
        && matrix.ring().is_graded()
        && matrix.columns().iter().all(is_homogeneous)
}

/// Drops zeros and whatever lies beyond the extent.
fn tidy(mut numbers: BettiNumbers, ring: &Ring, extent: Extent) -> BettiNumbers {
    numbers.truncate(extent.length.map_or(usize::MAX, |length| length + 1));
    for (level, index) in numbers.iter_mut().zip(0..) {
        let is_within =
            |degree: &Degree| extent.slanted_degree.is_none_or(|last| ring.monoid().heft_of(degree) - index <= last);
        level.retain(|degree, count| *count > 0 && (index == 0 || is_within(degree)));
    }
    numbers.truncate(numbers.iter().rposition(|level| !level.is_empty()).unwrap_or(0) + 1);
    numbers
}

pub fn has_frames(ring: &Ring) -> bool {
    let is_covered = *ring.domain() == Domain::Rationals || has_arithmetic(ring.domain());
    is_covered && ring.is_commutative() && ring.relations().is_empty() && !ring.monoid().has_inverses()
}

/// The Betti numbers of the target followed by the minimal resolution of the image of a positively graded matrix;
/// none in a ring that frames do not cover.
pub fn from_frame(presentation: &Matrix, extent: Extent) -> Result<Option<BettiNumbers>> {
    let ring = presentation.ring();
    if !has_frames(ring) {
        return Ok(None);
    }
    let length = extent.length.unwrap_or(usize::MAX).min(ring.variables() + 1);
    let last_degree = extent.slanted_degree.map(|degree| degree.saturating_add(length as i64));
    let grevlex = to_grevlex(presentation)?;
    let target = with_graded_order(grevlex.ring(), grevlex.target())?;
    let mut computation =
        Computation::new(&grevlex.with_modules(target, presentation.source().clone()), Options::default())?;
    computation.run(&Limits { degree: last_degree, ..Limits::default() })?;
    let basis = computation.basis()?;
    let frame = Frame::new(&basis, length + 1, last_degree.unwrap_or(i64::MAX), Purpose::Ranks)?;
    let (mut primes, mut ranks, mut runs) = (Primes::default(), Ranks::new(), 0);
    loop {
        let search = || RankSearch { frame: &frame, ring };
        let found = in_field(ring.domain(), search()).unwrap_or_else(|| search().run(Modulus::new(primes.draw())));
        let Some(found) = found? else { continue };
        // A rank over QQ is at least the rank modulo any prime.
        ranks.resize(found.len(), BTreeMap::new());
        for (best, found) in ranks.iter_mut().zip(found) {
            for (degree, rank) in found {
                best.entry(degree).and_modify(|best| *best = rank.max(*best)).or_insert(rank);
            }
        }
        runs += 1;
        let mut numbers = cancel(&frame, &ranks);
        let is_proved = *ring.domain() != Domain::Rationals || !could_cancel_more(&numbers);
        if is_proved || runs >= witnesses(&frame, &basis) {
            numbers.pop();
            return Ok(Some(tidy(numbers, ring, extent)));
        }
    }
}

struct RankSearch<'a> {
    frame: &'a Frame,
    ring: &'a Ring,
}

impl InAnyField for RankSearch<'_> {
    type Output = Result<Option<Ranks>>;

    fn run<A: Arithmetic>(self, arithmetic: A) -> Self::Output {
        constant_ranks(self.frame, self.ring.monoid(), Field::of(self.ring, &arithmetic))
    }
}

/// The frame's ranks less those of the constant parts of the maps after the first. The last level is not
/// complete, as its own cancellations are unknown.
fn cancel(frame: &Frame, ranks: &Ranks) -> BettiNumbers {
    let rank = |level: usize, degree: &Degree| {
        ranks.get(level).filter(|_| level > 1).and_then(|ranks| ranks.get(degree)).copied().unwrap_or(0)
    };
    let survivors = |level: usize| {
        let counts = frame.levels[level].by_degree.iter();
        counts.map(|(d, elements)| (d.clone(), elements.len() - rank(level, d) - rank(level + 1, d))).collect()
    };
    (0..frame.levels.len()).map(survivors).collect()
}

fn could_cancel_more(numbers: &BettiNumbers) -> bool {
    let overlap = |pair: &[BTreeMap<Degree, usize>]| {
        pair[0].iter().any(|(degree, &count)| count > 0 && pair[1].get(degree).is_some_and(|&next| next > 0))
    };
    numbers.windows(2).skip(1).any(overlap)
}

/// A rank drops only modulo the divisors of a minor, whose entries are taken to be at most a few products of the
/// basis's coefficients.
fn witnesses(frame: &Frame, basis: &Matrix) -> usize {
    let coefficients = basis.columns().iter().flat_map(|column| column.terms());
    let height = coefficients.map(|term| term.coefficient.numerator().significant_bits()).max().unwrap_or(0);
    let size = frame.levels.iter().map(|level| level.leads.len()).max().unwrap_or(0);
    Primes::witnesses(f64::from(height + 8) * (size * frame.levels.len()) as f64)
}
