//! Division by the elements found so far.

use super::Buchberger;
use super::accumulator::Accumulator;
use crate::leads::divides;
use crate::packing::{Packed, difference};
use m2k_arith::{Error, Result, Scalar};
use m2k_poly::Exponents;

/// One polynomial on its way to its remainder.
pub struct Reduction<'a> {
    basis: &'a Buchberger,
    pub sum: Accumulator<'a>,
    pub sugar: i64,
    /// Work beyond this ends the reduction with `Error::TooLarge`.
    budget: u64,
    /// In a field of fractions the sum is kept free of them, at this multiple of its true value.
    scale: Scalar,
}

/// An earlier state of the polynomial, which Mora's algorithm may divide by.
struct Snapshot {
    packed: Packed,
    component: usize,
    exponents: Exponents,
    excess: i64,
}

impl<'a> Reduction<'a> {
    pub fn new(basis: &'a Buchberger, sugar: i64, budget: u64) -> Self {
        Self {
            basis,
            sum: Accumulator::new(basis.problem.ring.domain(), &basis.packing),
            sugar,
            budget,
            scale: Scalar::ONE,
        }
    }

    /// Adds the terms from number `first` on of the multiple of `packed` whose lead monomial is `lead` and whose
    /// lead coefficient is `factor` times that of `packed`.
    pub fn add_multiple(&mut self, factor: &Scalar, lead: &[u64], packed: &Packed, first: usize) -> Result<()> {
        let (ring, packing) = (&self.basis.problem.ring, &self.basis.packing);
        ring.interrupt().check()?;
        if self.sum.work > self.budget {
            return Err(Error::TooLarge);
        }
        let own_lead = &packed.monomials[..lead.len()];
        if ring.is_commutative() || lead == own_lead {
            return self.sum.add(factor, &difference(lead, own_lead), packed, first);
        }
        let multiplier = packing.quotient(lead, own_lead)?;
        let sign = ring.skew_sign(&multiplier, &packing.unpack(own_lead)?.1);
        let unit = ring.domain().integer(if sign < 0 { -1 } else { 1 });
        let product = packing.unpack_packed(packed)?.try_map(|entry| ring.mul_term(&unit, &multiplier, entry))?;
        let first = if sign == 0 { 0 } else { first };
        self.sum.add(factor, &difference(lead, lead), &packing.pack_vector(&product)?, first)
    }

    /// Turns the result of `finish` into the remainder itself.
    pub fn undo_scaling(&self, packed: &mut Packed) -> Result<()> {
        let domain = self.basis.problem.ring.domain();
        if !self.scale.is_one() {
            let inverse = domain.inverse(&self.scale)?;
            packed.coefficients.iter_mut().for_each(|coefficient| *coefficient = domain.mul(coefficient, &inverse));
        }
        Ok(())
    }

    /// The remainder times a unit.
    pub fn finish(&mut self) -> Result<Packed> {
        if self.basis.problem.is_local() { self.weak_normal_form() } else { self.normal_form() }
    }

    fn normal_form(&mut self) -> Result<Packed> {
        let (basis, domain) = (self.basis, self.basis.problem.ring.domain());
        let mut remainder = Packed::default();
        while let Some((monomial, mut coefficient)) = self.sum.pop() {
            let (component, exponents) = basis.packing.exponents(&monomial)?;
            if let Some(element) = self.choose_reducer(component, &exponents, &coefficient) {
                let reducer = &basis.elements[element as usize];
                let quotient;
                (quotient, coefficient) = domain.div_rem(&coefficient, &reducer.coefficients[0])?;
                let (quotient, denominator) = domain.split(&quotient);
                if !denominator.is_one() {
                    self.sum.scale(&denominator);
                    for scaled in remainder.coefficients.iter_mut().chain([&mut self.scale]) {
                        *scaled = domain.mul(scaled, &denominator);
                    }
                }
                if !quotient.is_zero() {
                    let degree = basis.problem.degree(component, &exponents);
                    self.sugar = self.sugar.max(degree + basis.pairs.excess(element));
                    self.add_multiple(&domain.neg(&quotient), &monomial, reducer, 1)?;
                }
            }
            remainder.push(&monomial, coefficient);
        }
        Ok(remainder)
    }

    /// Over ZZ: one that cancels the term, or else the one that leaves least.
    fn choose_reducer(&self, component: usize, exponents: &[i32], coefficient: &Scalar) -> Option<u32> {
        let (pairs, reducers) = (&self.basis.pairs, self.basis.pairs.reducers(component, exponents));
        if self.basis.problem.ring.domain().is_field() {
            let memory = self.basis.last_reducer.get();
            let again = memory.flatten().filter(|&last| {
                pairs.leads.component(last) == component && divides(pairs.leads.exponents(last), exponents)
            });
            let chosen = if self.basis.problem.homogeneous {
                again.or_else(|| reducers.into_iter().next())
            } else {
                again.into_iter().chain(reducers).min_by_key(|&element| pairs.excess(element))
            };
            self.basis.last_reducer.set(memory.map(|last| chosen.or(last)));
            return chosen;
        }
        reducers.min_by_key(|&element| {
            let lead = self.basis.elements[element as usize].coefficients[0].numerator();
            (!coefficient.numerator().is_divisible(&lead)).then_some(lead)
        })
    }

    /// Mora's division, for local orders: a unit times the polynomial, reduced until its lead term is
    /// irreducible. It ends because a reducer that raises the sugar makes the polynomial a reducer itself.
    fn weak_normal_form(&mut self) -> Result<Packed> {
        let (basis, domain) = (self.basis, self.basis.problem.ring.domain());
        let mut snapshots: Vec<Snapshot> = Vec::new();
        while let Some((monomial, coefficient)) = self.sum.pop() {
            let (component, exponents) = basis.packing.exponents(&monomial)?;
            let own_excess = self.sugar - basis.problem.degree(component, &exponents);
            let elements = basis.pairs.reducers(component, &exponents);
            let elements = elements.map(|element| (basis.pairs.excess(element), &basis.elements[element as usize]));
            let earlier = snapshots.iter().filter(|old| old.component == component);
            let earlier =
                earlier.filter(|old| divides(&old.exponents, &exponents)).map(|old| (old.excess, &old.packed));
            let best = elements.chain(earlier).min_by_key(|reducer| reducer.0);
            let current = || {
                let mut packed = Packed::default();
                packed.push(&monomial, coefficient.clone());
                self.sum.copy_to(&mut packed);
                packed
            };
            let Some((excess, reducer)) = best.filter(|_| !basis.problem.is_tracking(component)) else {
                return Ok(current());
            };
            let snapshot = (excess > own_excess).then(current);
            self.sugar += (excess - own_excess).max(0);
            let quotient = domain.div_rem(&coefficient, &reducer.coefficients[0])?.0;
            self.add_multiple(&domain.neg(&quotient), &monomial, reducer, 1)?;
            snapshots.extend(snapshot.map(|packed| Snapshot { packed, component, exponents, excess: own_excess }));
        }
        Ok(Packed::default())
    }
}
