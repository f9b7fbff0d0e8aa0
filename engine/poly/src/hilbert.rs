//! Hilbert series of monomial ideals and modules, by pivoting (Bigatti, "Computation of
//! Hilbert-Poincaré series"): for a monomial p, N(I) = N(I + p) + t^deg(p) N(I : p).

use m2k_arith::{Domain, Interrupt, Result, Scalar};
use rustc_hash::FxHashMap;

use crate::monomial_ideal::{divides, pure_power};
use crate::{Degree, Exponents, Matrix, MonomialIdeal, add_degrees};

/// A Laurent polynomial over ZZ: its nonzero terms by ascending exponent.
pub type Numerator = Vec<(Degree, Scalar)>;

/// With this few generators that are not pure powers, they are taken out one at a time.
const FEW_MIXED: usize = 2;

/// The numerator of the Hilbert series of the cokernel of the lead terms of `basis`, over the
/// product of 1 - t^d for the degrees d of all variables.
pub fn numerator(basis: &Matrix) -> Result<Numerator> {
    let (ring, ideals) = (basis.ring(), MonomialIdeal::of_lead_terms(basis));
    module_numerator(ideals.iter().zip(basis.target().degrees()), ring.monoid().degrees(), ring.interrupt())
}

/// The numerator for a direct sum of quotients by monomial ideals, each generated in the degree beside it.
pub fn module_numerator<'a>(
    summands: impl IntoIterator<Item = (&'a MonomialIdeal, &'a Degree)>,
    degrees: &[Degree],
    interrupt: &Interrupt,
) -> Result<Numerator> {
    let mut series = Series { degrees, interrupt, terms: FxHashMap::default() };
    for (ideal, shift) in summands {
        series.add_ideal(ideal.generators().to_vec(), shift.clone(), false)?;
    }
    let mut terms: Numerator = series.terms.into_iter().filter(|(_, c)| !c.is_zero()).collect();
    terms.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(terms)
}

/// The codimension, in the ambient polynomial ring, of the cokernel of the lead terms; none if it is zero.
pub fn codimension(basis: &Matrix) -> Result<Option<usize>> {
    let each = MonomialIdeal::of_lead_terms(basis).into_iter().map(|ideal| ideal.codimension(basis.ring().interrupt()));
    Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().min())
}

struct Series<'a> {
    degrees: &'a [Degree],
    interrupt: &'a Interrupt,
    terms: FxHashMap<Degree, Scalar>,
}

impl Series<'_> {
    /// Adds ±t^shift times the numerator for these minimal generators.
    fn add_ideal(&mut self, mut generators: Vec<Exponents>, mut shift: Degree, negated: bool) -> Result<()> {
        loop {
            self.interrupt.check()?;
            let is_mixed = |generator: &Exponents| generator.iter().filter(|&&e| e > 0).count() > 1;
            let mut uses = Exponents::from_elem(0, self.degrees.len());
            let mut mixed = 0;
            for generator in generators.iter().filter(|generator| is_mixed(generator)) {
                mixed += 1;
                uses.iter_mut().zip(generator).for_each(|(count, &e)| *count += i32::from(e > 0));
            }
            let Some(first) = generators.iter().position(is_mixed) else {
                self.add_coprime(&generators, shift, negated);
                return Ok(());
            };
            let variable = (0..uses.len()).max_by_key(|&variable| uses[variable]).unwrap_or(0);
            let is_alone = |g: &Exponents| is_mixed(g) || g.iter().zip(&uses).all(|(&e, &count)| e == 0 || count == 0);
            if uses[variable] == 1 && generators.iter().all(is_alone) {
                self.add_coprime(&generators, shift, negated);
                return Ok(());
            }
            if mixed <= FEW_MIXED {
                // N(J + m) = N(J) - t^deg(m) N(J : m).
                let monomial = generators.swap_remove(first);
                let lower = |g: &Exponents| g.iter().zip(&monomial).map(|(a, b)| (a - b).max(0)).collect();
                let colon = MonomialIdeal::new(uses.len(), generators.iter().map(lower)).generators().to_vec();
                self.add_ideal(colon, add_degrees(&shift, &self.degree(&monomial, shift.len())), !negated)?;
                continue;
            }
            let mut exponents: Vec<i32> =
                generators.iter().filter(|g| g[variable] > 0 && is_mixed(g)).map(|g| g[variable]).collect();
            let middle = (exponents.len() - 1) / 2;
            let exponent = *exponents.select_nth_unstable(middle).1;
            let pivot = pure_power(uses.len(), variable, exponent);
            let pivot_degree = self.degree(&pivot, shift.len());
            let sum = generators.iter().filter(|g| g[variable] < exponent).cloned().chain([pivot]).collect();
            self.add_ideal(sum, shift.clone(), negated)?;
            generators = colon_by_power(generators, variable, exponent);
            shift = add_degrees(&shift, &pivot_degree);
        }
    }

    fn degree(&self, monomial: &[i32], rank: usize) -> Degree {
        (0..rank).map(|i| monomial.iter().zip(self.degrees).map(|(&e, d)| i64::from(e) * d[i]).sum()).collect()
    }

    /// Adds ±t^shift times the product of 1 - t^deg(m) over pairwise coprime generators m.
    fn add_coprime(&mut self, generators: &[Exponents], shift: Degree, negated: bool) {
        let (integers, rank) = (Domain::Integers, shift.len());
        let mut product = vec![(shift, Scalar::Small(if negated { -1 } else { 1 }))];
        for generator in generators {
            let degree = self.degree(generator, rank);
            for index in 0..product.len() {
                product.push((add_degrees(&product[index].0, &degree), integers.sub(&Scalar::ZERO, &product[index].1)));
            }
            product.sort_by(|a, b| a.0.cmp(&b.0));
            product.dedup_by(|later, kept| {
                let same = later.0 == kept.0;
                if same {
                    kept.1 = integers.add(&kept.1, &later.1);
                }
                same
            });
        }
        for (degree, c) in product {
            let total = self.terms.entry(degree).or_default();
            *total = integers.add(total, &c);
        }
    }
}

/// The minimal generators of the colon ideal. Only those that lose the variable can newly divide
/// others, and only those that had a lower power of it can be newly divisible.
fn colon_by_power(mut generators: Vec<Exponents>, variable: usize, exponent: i32) -> Vec<Exponents> {
    generators.sort_by_key(|generator| std::cmp::Reverse(generator[variable]));
    let unaffected = generators.partition_point(|generator| generator[variable] > exponent);
    generators.iter_mut().for_each(|generator| generator[variable] = (generator[variable] - exponent).max(0));
    let mut kept = unaffected;
    for index in unaffected..generators.len() {
        if !generators[unaffected..kept].iter().any(|earlier| divides(earlier, &generators[index])) {
            generators.swap(kept, index);
            kept += 1;
        }
    }
    generators.truncate(kept);
    generators
}
