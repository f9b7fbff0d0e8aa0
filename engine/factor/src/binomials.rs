//! Factors that can be read off the exponents.

use m2k_arith::{Domain, Result};
use m2k_flint::univariate::cyclotomic;
use m2k_poly::{Poly, Ring};
use rug::Integer;

/// Whether `f`, which has no monomial factor, is `a x + b` with a single term as `a` or as `b`, and so irreducible.
pub(crate) fn is_evidently_irreducible(ring: &Ring, f: &Poly) -> bool {
    (0..ring.variables()).any(|variable| {
        let mut exponents = f.monomials().map(|monomial| ring.monoid().exponent(monomial, variable));
        let count = exponents.try_fold(0, |count, e| (e <= 1).then(|| count + e as usize));
        count.is_some_and(|count| count == 1 || count + 1 == f.len())
    })
}

/// The factors over ZZ or QQ of the sum or difference of two coprime monomials; none for other polynomials.
pub(crate) fn cyclotomic_factors(ring: &Ring, f: &Poly) -> Result<Option<Vec<(Poly, u64)>>> {
    let ([a, b], Domain::Integers | Domain::Rationals) = (f.coefficients(), ring.domain()) else { return Ok(None) };
    if a != b && *a != ring.domain().neg(b) {
        return Ok(None);
    }
    let [u, v] = [0, 1].map(|term| ring.monoid().exponents(f.monomial(term)));
    let n = u.iter().chain(&v).fold(Integer::new(), |n, &e| n.gcd_u(e as u32)).to_i64_wrapping();
    let order = if a == b { 2 * n } else { n };
    let divisors = (1..=order.isqrt()).filter(|d| order % d == 0).flat_map(|d| [d, order / d]);
    let mut found = Vec::new();
    for d in divisors.filter(|d| a != b || n % d != 0).collect::<std::collections::BTreeSet<_>>() {
        let coefficients = m2k_flint::interruptibly(ring.interrupt(), d > 100_000, move || cyclotomic(d as u64))?;
        let (degree, mut terms) = (coefficients.len() as i32 - 1, ring.terms(0));
        for (c, k) in coefficients.into_iter().zip(0..).filter(|(c, _)| !c.is_zero()) {
            let exponent = |(u, v): (&i32, &i32)| u / n as i32 * k + v / n as i32 * (degree - k);
            terms.push(c, &ring.monoid().encode(&u.iter().zip(&v).map(exponent).collect::<Vec<_>>())?);
        }
        found.push((ring.collect(terms), 1));
    }
    Ok(Some(found))
}
