//! Greatest common divisors over QQ[t]/(m), from those over its residue fields (Encarnación, "Computing GCDs of
//! polynomials over algebraic number fields").

use std::sync::Arc;

use m2k_arith::{Domain, Result, Zp};
use m2k_poly::{Poly, Ring};

use crate::bridge::Unfolded;
use crate::modular::{from_images, modulo, reduced};
use crate::{Residues, extended_gcd, factor};

/// None over other fields.
pub(crate) fn gcd(ring: &Ring, f: &Poly, g: &Poly) -> Result<Option<Poly>> {
    let Some(field) = ring.domain().extension::<Residues>() else { return Ok(None) };
    let Some(minimal) = field.minimal_polynomial().filter(|_| *field.ring().domain() == Domain::Rationals) else {
        return Ok(None);
    };
    let unfolded = Unfolded::new(ring, field.ring());
    let flat = [unfolded.lifted(field, f)?, unfolded.lifted(field, g)?];
    let image = |prime: Zp| {
        let [Some(minimal), Some(f_image), Some(g_image)] = [minimal, &flat[0], &flat[1]].map(|f| reduced(f, prime))
        else {
            return Ok(None);
        };
        gcd_modulo(&modulo(ring, prime), &modulo(field.ring(), prime), &minimal, [&f_image, &g_image], f)
    };
    from_images(&unfolded.flat, image, |candidate| {
        let divisor = unfolded.fold(&candidate, |c| Ok(field.element(c)))?;
        let divides = ring.exact_quotient(f, &divisor)?.is_some() && ring.exact_quotient(g, &divisor)?.is_some();
        Ok(divides.then_some(Some(divisor)))
    })
}

/// The monic divisors over the fields into which `inner` modulo `minimal` splits, put together. None if the prime
/// ramifies, if it lowers the lead monomial of `first`, or if the fields disagree.
fn gcd_modulo(outer: &Ring, inner: &Ring, minimal: &Poly, flat: [&Poly; 2], first: &Poly) -> Result<Option<Poly>> {
    let (whole, mut parts) = (inner.clone().with_relations(vec![minimal.clone()]), Vec::new());
    let (combined, mut leads) = (Unfolded::new(outer, inner), Vec::new());
    for (irreducible, _) in factor(inner, minimal)?.factors {
        let others = inner.divide_by_factor(minimal, &irreducible)?;
        let (common, inverse, _) = extended_gcd(inner, &others, &irreducible)?;
        let field = Arc::new(Residues::new(&inner.clone().with_relations(vec![irreducible]))?);
        let ring = Ring::new(Domain::Extension(field.clone()), outer.monoid().clone(), outer.interrupt().clone());
        let unfolded = Unfolded::new(&ring, field.ring());
        let [f, g] = flat.map(|f| unfolded.fold(f, |c| Ok(field.element(c))));
        let (f, g) = (f?, g?);
        if !common.is_one() || f.monomials().next() != first.monomials().next() {
            return Ok(None);
        }
        let (divisor, idempotent) = (crate::gcd(&ring, &f, &g)?, whole.mul(&others, &inverse)?);
        let coefficients = divisor.coefficients().iter().map(|c| whole.mul(&field.lift(c), &idempotent));
        parts.push(combined.unfold(&divisor, &coefficients.collect::<Result<Vec<_>>>()?)?);
        leads.push(divisor.monomial(0).to_vec());
    }
    leads.dedup();
    (leads.len() == 1).then(|| combined.flat.sum(&parts)).transpose()
}
