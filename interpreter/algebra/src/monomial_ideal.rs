//! Monomial ideals, given by one row of terms, and the invariants of lead terms.

use m2k_arith::Scalar;
use m2k_poly::{Matrix, MonomialIdeal, Poly, hilbert};
use m2k_runtime::{Result, Value, Vm, bail};

use crate::matrix::Entries;
use crate::matrix_operations::{binary, unary};
use crate::module::degrees_of;
use crate::registry::Registry;
use crate::ring::Ring;

pub fn register(vm: &mut Vm) {
    unary(vm, "engineMinimalMonomials", |a| generators(a, &ideal(a)));
    unary(vm, "engineMonomialRadical", |a| generators(a, &ideal(a).radical()));
    binary(vm, "engineMonomialIntersection", |a, b| {
        generators(a, &ideal(a).intersect(&ideal(b), a.ring().interrupt())?)
    });
    binary(vm, "engineMonomialProduct", |a, b| generators(a, &ideal(a).product(&ideal(b), a.ring().interrupt())?));
    vm.primitive("engineSmallestCovers", |a: Entries, wants_all: bool| {
        let covers = ideal(&a.matrix).smallest_covers(wants_all, a.ring.engine.interrupt())?;
        Result::Ok(covers.into_iter().map(|cover| cover.into_iter().collect::<Value>()).collect::<Value>())
    });
    binary(vm, "engineMonomialQuotient", |a, b| {
        let (numerator, one) = (ideal(a), std::iter::repeat_n(0, a.ring().variables()).collect());
        let mut quotient = MonomialIdeal::new(numerator.variables(), [one]);
        for divisor in ideal(b).generators() {
            quotient = quotient.intersect(&numerator.quotient(divisor), a.ring().interrupt())?;
        }
        generators(a, &quotient)
    });
    vm.primitive("engineAlexanderDual", |vm: &mut Vm, a: Entries, corner: Vec<i32>| {
        let ideal = ideal(&a.matrix);
        let is_below = |generator: &[i32]| generator.iter().zip(&corner).all(|(e, bound)| e <= bound);
        if corner.len() != ideal.variables() || !ideal.generators().iter().all(|generator| is_below(generator)) {
            bail!("expected an exponent for each variable, at least as large as those of the generators");
        }
        Ok(a.ring.entries(vm, generators(&a.matrix, &ideal.alexander_dual(&corner, a.ring.engine.interrupt())?)?))
    });
    vm.primitive("engineCodimension", |leads: Entries| Result::Ok(hilbert::codimension(&leads.matrix)?));
    vm.primitive("engineHilbertNumerator", hilbert_numerator);
}

/// The ideal of the lead monomials.
fn ideal(matrix: &Matrix) -> MonomialIdeal {
    let (monoid, entries) = (matrix.ring().monoid(), matrix.rows().concat());
    MonomialIdeal::new(monoid.variables(), entries.iter().filter_map(|f| Some(monoid.exponents(f.lead()?.1))))
}

/// The generators, sorted by the exponent of the last variable, then of the one before, and so on.
fn generators(like: &Matrix, ideal: &MonomialIdeal) -> m2k_arith::Result<Matrix> {
    let mut exponents = ideal.generators().to_vec();
    exponents.sort_by(|a, b| a.iter().rev().cmp(b.iter().rev()));
    let monomials =
        exponents.iter().map(|e| like.ring().term(Scalar::ONE, e)).collect::<m2k_arith::Result<Vec<Poly>>>()?;
    Ok(Matrix::row(like.ring().clone(), monomials.into_iter().filter(|f| !f.is_zero())))
}

/// The numerator of the Hilbert series of the cokernel of `leads`, in `degrees_ring`, for the given degrees of
/// the variables and of the rows.
fn hilbert_numerator(leads: Entries, degrees_ring: Ring, variable_degrees: Value, row_degrees: Value) -> Result {
    let (engine, rank) = (&degrees_ring.engine, degrees_ring.engine.variables());
    let (variables, rows) = (degrees_of(&variable_degrees, rank)?, degrees_of(&row_degrees, rank)?);
    if variables.len() != leads.ring.engine.variables() {
        bail!("expected a degree for each variable");
    }
    let (ideals, mut terms) = (MonomialIdeal::of_lead_terms(&leads.matrix), engine.terms(0));
    for (degree, c) in hilbert::module_numerator(ideals.iter().zip(&rows), &variables, engine.interrupt())? {
        let exponents = degree.iter().map(|&d| i32::try_from(d).map_err(|_| m2k_arith::Error::MonomialOverflow));
        terms.push(c, &engine.monoid().encode(&exponents.collect::<m2k_arith::Result<Vec<_>>>()?)?);
    }
    Ok(degrees_ring.value(engine.collect(terms)))
}
