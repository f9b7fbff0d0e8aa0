use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use m2k_arith::{Domain, Error, Field, FieldElement, Result, Scalar, or_unwind};
use m2k_poly::{BasisRequest, Matrix, Poly, Ring};

use crate::extended_gcd;

/// A quotient of a polynomial ring over a field, declared to be a field itself.
#[derive(Debug)]
pub struct Residues {
    ring: Arc<Ring>,
    non_unit: OnceLock<Poly>,
    is_simple: OnceLock<bool>,
}

#[derive(Debug, PartialEq)]
struct Residue(Poly);

impl FieldElement for Residue {
    fn equals(&self, other: &dyn FieldElement) -> bool {
        (other as &dyn std::any::Any).downcast_ref() == Some(self)
    }
}

impl Residues {
    pub fn new(ring: &Ring) -> Result<Self> {
        if !ring.is_commutative() || !ring.domain().is_exact() || !ring.domain().is_field() {
            return Err(Error::unsupported("declaring a ring a field unless it is commutative over an exact field"));
        }
        Ok(Self { ring: Arc::new(ring.uninterruptible()), non_unit: OnceLock::new(), is_simple: OnceLock::new() })
    }

    pub fn ring(&self) -> &Arc<Ring> {
        &self.ring
    }

    /// The first nonzero element that turned out to have no inverse.
    pub fn non_unit(&self) -> Option<&Poly> {
        self.non_unit.get()
    }

    /// The relation of a ring with one generator over QQ or ZZ/p, if it is irreducible.
    pub(crate) fn minimal_polynomial(&self) -> Option<&Poly> {
        let (Domain::Rationals | Domain::Prime(_), [minimal], 1) =
            (self.ring.domain(), self.ring.relations(), self.ring.variables())
        else {
            return None;
        };
        let is_irreducible =
            || crate::factor(&self.ring.ambient(), minimal).is_ok_and(|found| matches!(found.factors[..], [(_, 1)]));
        self.is_simple.get_or_init(is_irreducible).then_some(minimal)
    }

    pub fn lift(&self, a: &Scalar) -> Poly {
        a.downcast::<Residue>().map_or_else(|| self.ring.constant(a.clone()), |residue| residue.0.clone())
    }

    /// The element for a polynomial in normal form.
    pub fn element(&self, f: Poly) -> Scalar {
        let constant = f.as_constant().filter(|c| self.ring.domain().is_in_prime_field(c));
        constant.unwrap_or_else(|| Scalar::element(Residue(f)))
    }

    /// A basis of monomials over the coefficients, if there is a finite one.
    pub(crate) fn basis(&self) -> Result<Matrix> {
        let variables = (0..self.ring.variables()).collect();
        let request = BasisRequest { lowest: None, highest: None, variables, limit: None, truncate: false };
        Matrix::row(self.ring.clone(), []).standard_monomials(&request)
    }

    fn invert(&self, f: &Poly) -> Result<Option<Poly>> {
        let (ring, domain) = (&self.ring, self.ring.domain());
        if let Some(constant) = f.as_constant() {
            return Ok(Some(ring.constant(domain.inverse(&constant)?)));
        }
        if let ([modulus], 1) = (ring.relations(), ring.variables()) {
            let (divisor, inverse, _) = extended_gcd(&ring.ambient(), f, modulus)?;
            return Ok(divisor.is_one().then_some(inverse));
        }
        // Pairs (f * g, g) for g in the basis, brought to echelon form, hold (1, 1/f) if f is a unit.
        let Ok(basis) = self.basis() else { return Ok(None) };
        let mut echelon = Vec::<(Poly, Poly)>::new();
        for mut g in basis.rows().swap_remove(0) {
            let mut product = ring.mul(f, &g)?;
            while let Some((c, monomial)) = product.lead() {
                let Some((pivot, cofactor)) = echelon.iter().find(|(pivot, _)| pivot.monomial(0) == monomial) else {
                    echelon.push((ring.divide_by_constant(&product, c)?, ring.divide_by_constant(&g, c)?));
                    break;
                };
                let factor = domain.neg(c);
                (product, g) = (ring.add_multiple(&product, &factor, pivot), ring.add_multiple(&g, &factor, cofactor));
            }
        }
        Ok(echelon.into_iter().find(|(product, _)| product.is_one()).map(|(_, inverse)| inverse))
    }
}

impl Field for Residues {
    fn prime_field(&self) -> Domain {
        self.ring.domain().prime_field()
    }

    fn add(&self, a: &Scalar, b: &Scalar) -> Scalar {
        self.element(self.ring.add(&self.lift(a), &self.lift(b)))
    }

    fn neg(&self, a: &Scalar) -> Scalar {
        self.element(self.ring.neg(&self.lift(a)))
    }

    fn mul(&self, a: &Scalar, b: &Scalar) -> Scalar {
        self.element(or_unwind(self.ring.mul(&self.lift(a), &self.lift(b))))
    }

    fn inverse(&self, a: &Scalar) -> Result<Scalar> {
        let f = self.lift(a);
        self.invert(&f)?.map(|inverse| self.element(inverse)).ok_or_else(|| {
            self.non_unit.get_or_init(|| f);
            Error::invalid("a non unit was found in a ring declared to be a field")
        })
    }

    fn compare(&self, a: &Scalar, b: &Scalar) -> Ordering {
        self.ring.compare(&self.lift(a), &self.lift(b))
    }
}
