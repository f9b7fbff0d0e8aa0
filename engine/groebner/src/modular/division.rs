//! Division over QQ by a Gröbner basis with integer coefficients, modulo primes that divide no lead coefficient.

use super::Modular;
use super::lift::Lift;
use crate::f4::{F4, Settings};
use crate::linear::Modulus;
use crate::normalization::with_integer_coefficients;
use m2k_arith::{Domain, Error, Result};
use m2k_poly::Vector;
use rug::Rational;

impl Modular {
    /// A recorded division, and the polynomials whose tails are the normal forms of the nonzero vectors, made monic.
    fn record_division(&mut self, basis: &[Vector], vectors: &[Vector]) -> Result<(F4, Vec<u32>)> {
        let integral: Vec<_> = vectors.iter().map(|v| with_integer_coefficients(&self.problem.ring, v)).collect();
        loop {
            let arithmetic = Modulus::new(self.primes.draw());
            let settings = Settings { arithmetic, path: self.path, parallel: true, records: true };
            let run = F4::with_basis(self.problem.clone(), settings, basis);
            match run.and_then(|mut run| run.record_division(&integral).map(|polynomials| (run, polynomials))) {
                Err(Error::DivisionByZero) => {}
                result => return result,
            }
        }
    }

    /// One prime that leaves a remainder proves that there is one.
    pub fn contains(&mut self, basis: &[Vector], vectors: &[Vector]) -> Result<bool> {
        loop {
            let (guide, polynomials) = self.record_division(basis, vectors)?;
            if polynomials.iter().any(|&polynomial| !guide.coefficients[polynomial as usize].is_empty()) {
                return Ok(false);
            }
            let mut lift = Lift::new(&guide, &polynomials, &mut self.primes);
            if lift.reconstruct(usize::MAX)? && lift.verify_by_replays()? {
                return Ok(true);
            }
        }
    }

    pub fn remainders(&mut self, basis: &[Vector], vectors: &[Vector]) -> Result<Vec<Vector>> {
        loop {
            let (guide, polynomials) = self.record_division(basis, vectors)?;
            let mut lift = Lift::new(&guide, &polynomials, &mut self.primes);
            if !lift.reconstruct(usize::MAX)? || !lift.verify_by_replays()? {
                continue;
            }
            let mut tails = polynomials.iter().zip(lift.found);
            let export = |vector: &Vector| {
                let lead = vector.lead(&self.problem.ring, &self.problem.target);
                let Some((lead, (&polynomial, tail))) = lead.and_then(|lead| Some((lead, tails.next()?))) else {
                    return Ok(Vector::default());
                };
                self.problem.ring.interrupt().check()?;
                let unit = Domain::Rationals.mul(lead.coefficient, &Rational::from((1, tail.denominator)).into());
                let values = tail.numerators.into_iter().map(|n| Domain::Rationals.mul(&n.into(), &unit));
                guide.store.packing.unpack_vector(guide.store.tail(polynomial).zip(values).rev())
            };
            return vectors.iter().map(export).collect();
        }
    }
}
