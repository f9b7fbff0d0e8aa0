//! Moving a matrix to a ring with another order.

use m2k_arith::Result;
use m2k_poly::{Block, Exponents, FreeModule, Matrix, Monoid, MonomialOrder, Poly, Ring, SchreyerOrder, Vector};
use std::sync::Arc;

/// The vector over `target` with the same coefficients, and with each row's exponents as `adjust` leaves them.
pub fn transport(
    vector: &Vector,
    source: &Ring,
    target: &Ring,
    adjust: impl Fn(usize, &mut Exponents),
) -> Result<Vector> {
    source.interrupt().check()?;
    let move_entry = |(row, entry): &(usize, Poly)| {
        let mut terms = target.terms(entry.len());
        for (coefficient, monomial) in entry.terms() {
            let mut exponents = source.monoid().exponents(monomial);
            adjust(*row, &mut exponents);
            terms.push(coefficient.clone(), &target.monoid().encode(&exponents)?);
        }
        Ok((*row, target.collect(terms)))
    };
    vector.entries().iter().map(move_entry).collect()
}

/// The same matrix in the graded reverse lexicographic order, which is usually the cheapest. Its ring is a
/// commutative polynomial ring without relations.
pub fn to_grevlex(matrix: &Matrix) -> Result<Matrix> {
    let (old, monoid) = (matrix.ring(), matrix.ring().monoid());
    let weights = monoid.degrees().iter().map(|degree| monoid.heft_of(degree).clamp(1, i32::MAX.into()) as i32);
    let order = MonomialOrder(vec![Block::GRevLex(weights.collect())]);
    let [target, source] = [matrix.target(), matrix.source()].map(|module| FreeModule::new(module.degrees().to_vec()));
    let graded = Monoid::new(order).graded(monoid.degree_rank(), monoid.degrees().to_vec(), monoid.heft().cloned())?;
    if graded.forms() == monoid.forms() && graded.position() == monoid.position() {
        return Ok(matrix.clone().with_modules(target, source));
    }
    let ring = Arc::new(Ring::new(old.domain().clone(), graded, old.interrupt().clone()));
    let columns =
        matrix.columns().iter().map(|column| transport(column, old, &ring, |_, _| {})).collect::<Result<_>>()?;
    Ok(Matrix::new(ring, target, source, columns).with_degree(matrix.degree().clone()))
}

/// The module with an order in which the degrees of its basis vectors count. The usual order ignores them, which
/// makes it as costly as an elimination order where they differ.
pub fn with_graded_order(ring: &Ring, module: &FreeModule) -> Result<FreeModule> {
    let monoid = ring.monoid();
    let shifts = || module.degrees().iter().map(|degree| monoid.heft_of(degree));
    let weight = monoid.degrees().first().map_or(0, |degree| monoid.heft_of(degree));
    if module.schreyer_order().is_some() || weight <= 0 || shifts().min() == shifts().max() {
        return Ok(module.clone());
    }
    let lowest = shifts().min().unwrap_or(0);
    let monomials =
        shifts().map(|shift| monoid.power(&monoid.variable(0), (shift - lowest) / weight)).collect::<Result<_>>()?;
    Ok(module.clone().with_schreyer_order(SchreyerOrder { monomials, ranks: (0..module.rank()).collect() }))
}
