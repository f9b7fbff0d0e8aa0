//! Moves polynomials into the forms in which they can be factored, and back.

use std::sync::Arc;

use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_flint::multivariate::{Coefficients, Sparse};
use m2k_poly::{Monoid, MonomialOrder, Poly, Ring, clear_denominators};

use crate::{Fractions, Residues, gcd};

/// A ring whose polynomials FLINT can take.
pub(crate) struct Flint<'a> {
    ring: &'a Ring,
    pub(crate) coefficients: Coefficients,
}

impl<'a> Flint<'a> {
    pub(crate) fn new(ring: &'a Ring) -> Option<Self> {
        let coefficients = match ring.domain() {
            Domain::Integers | Domain::Rationals => Coefficients::Integers,
            Domain::Prime(_) | Domain::LargePrime(_) => Coefficients::Modulo(ring.domain().characteristic()),
            Domain::Galois(field) => {
                Coefficients::Extension { prime: field.prime_field().prime(), modulus: field.modulus().to_vec() }
            }
            domain => {
                let base = domain.extension::<Residues>()?.ring();
                let (Domain::Prime(field), [minimal], 1) = (base.domain(), base.relations(), base.variables()) else {
                    return None;
                };
                let mut modulus = vec![0; base.degree_in(minimal, 0)? as usize + 1];
                minimal.terms().for_each(|(c, m)| modulus[base.monoid().exponent(m, 0) as usize] = c.residue());
                // FLINT aborts if the modulus is reducible.
                crate::factor(&base.ambient(), minimal).ok().filter(|found| matches!(found.factors[..], [(_, 1)]))?;
                Coefficients::Extension { prime: field.prime(), modulus }
            }
        };
        Some(Self { ring, coefficients })
    }

    /// The terms of `f`, over QQ times a constant.
    pub(crate) fn export(&self, f: &Poly) -> Sparse {
        let (domain, mut terms) = (self.ring.domain(), Sparse::new());
        let integral = (*domain == Domain::Rationals).then(|| clear_denominators(f.coefficients()).0);
        for (index, (c, monomial)) in f.terms().enumerate() {
            let exponents = || self.ring.monoid().decode(monomial).map(|e| e as u64);
            let mut push = |c: Scalar, power: u64| terms.push((c, exponents().chain([power]).collect()));
            if let Domain::Galois(field) = domain {
                field
                    .coefficients(c.residue())
                    .into_iter()
                    .zip(0..)
                    .for_each(|(digit, power)| push(digit.into(), power));
            } else if let Some(field) = domain.extension::<Residues>() {
                field.lift(c).terms().for_each(|(c, m)| push(c.clone(), field.ring().monoid().exponent(m, 0) as u64));
            } else {
                push(integral.as_ref().map_or_else(|| c.clone(), |integral| integral[index].clone().into()), 0);
            }
        }
        terms
    }

    pub(crate) fn import(&self, sparse: Sparse) -> Result<Poly> {
        let (domain, mut terms) = (self.ring.domain(), self.ring.terms(sparse.len()));
        for (c, exponents) in sparse {
            let exponents: Vec<i32> = exponents.into_iter().map(|e| e as i32).collect();
            let (exponents, power) = exponents.split_at(self.ring.variables());
            let c = match (domain, domain.extension::<Residues>()) {
                (Domain::Galois(field), _) => (c.residue() * field.prime_field().prime().pow(power[0] as u32)).into(),
                (_, Some(field)) => field.element(field.ring().term(c, power)?),
                _ => c,
            };
            terms.push(c, &self.ring.monoid().encode(exponents)?);
        }
        Ok(self.ring.collect(terms))
    }
}

pub(crate) fn plain_ring(domain: Domain, variables: usize, like: &Ring) -> Ring {
    Ring::new(domain, Monoid::new(MonomialOrder::grevlex(variables)), like.interrupt().clone())
}

/// A ring over a field K(t) or K[t]/I, seen as polynomials over K in its own variables and then the t.
pub(crate) struct Unfolded<'a> {
    ring: &'a Ring,
    inner: &'a Ring,
    pub(crate) flat: Ring,
}

impl<'a> Unfolded<'a> {
    pub(crate) fn new(ring: &'a Ring, inner: &'a Ring) -> Self {
        Self { ring, inner, flat: plain_ring(inner.domain().clone(), ring.variables() + inner.variables(), ring) }
    }

    /// The polynomial with the monomials of `f` and these coefficients.
    pub(crate) fn unfold(&self, f: &Poly, coefficients: &[Poly]) -> Result<Poly> {
        let mut terms = self.flat.terms(f.len());
        for (outer, coefficient) in f.monomials().zip(coefficients) {
            for (c, inner) in coefficient.terms() {
                let exponents: Vec<i32> =
                    self.ring.monoid().decode(outer).chain(self.inner.monoid().decode(inner)).collect();
                terms.push(c.clone(), &self.flat.monoid().encode(&exponents)?);
            }
        }
        Ok(self.flat.collect(terms))
    }

    pub(crate) fn fold(&self, f: &Poly, element: impl Fn(Poly) -> Result<Scalar>) -> Result<Poly> {
        let (count, mut terms) = (self.ring.variables(), self.ring.terms(0));
        for (outer, coefficient) in self.flat.split(f, &(0..count).collect::<Vec<_>>())? {
            let coefficient =
                self.inner.rename(&self.flat, &coefficient, |v| v.checked_sub(count))?.unwrap_or_default();
            terms.push(
                element(coefficient)?,
                &self.ring.monoid().encode(&self.flat.monoid().exponents(&outer)[..count])?,
            );
        }
        Ok(self.ring.collect(terms))
    }

    /// Unfolds `f` times the least common multiple of its denominators.
    pub(crate) fn clear_denominators(&self, field: &Fractions, f: &Poly) -> Result<Poly> {
        let (inner, parts) = (self.inner, f.coefficients().iter().map(|c| field.parts(c)).collect::<Vec<_>>());
        let mut common = inner.one();
        for (_, denominator) in &parts {
            common = inner.mul(&common, &inner.divide_by_factor(denominator, &gcd(inner, &common, denominator)?)?)?;
        }
        let cleared = parts.iter().map(|(above, below)| inner.mul(above, &inner.divide_by_factor(&common, below)?));
        self.unfold(f, &cleared.collect::<Result<Vec<_>>>()?)
    }
}

/// A quotient ring whose relations make some of its variables generate a field, seen as a
/// polynomial ring over that field.
pub(crate) struct OverField<'a> {
    ring: &'a Ring,
    /// The free variables, and then those of the field.
    variables: Vec<usize>,
    field: Arc<Residues>,
    pub(crate) folded: Ring,
}

impl<'a> OverField<'a> {
    pub(crate) fn new(ring: &'a Ring) -> Result<Self> {
        let refusal = || Error::unsupported("factors and gcds over a quotient ring that is not a field");
        let is_bound = |variable: &usize| ring.relations().iter().any(|f| ring.support(f).contains(variable));
        let (bound, free): (Vec<usize>, Vec<usize>) = (0..ring.variables()).partition(is_bound);
        // The weights of the whole order, kept to these variables, keep the relations a Gröbner basis.
        let weights = |form: &Vec<i32>| m2k_poly::Block::Weights(bound.iter().map(|&v| form[v]).collect());
        let blocks = ring.monoid().forms().iter().map(weights).chain([m2k_poly::Block::Lex(bound.len())]);
        let inner =
            Ring::new(ring.domain().clone(), Monoid::new(MonomialOrder(blocks.collect())), ring.interrupt().clone());
        let moved = ring
            .relations()
            .iter()
            .map(|f| Ok(inner.rename(ring, f, |v| bound.binary_search(&v).ok())?.unwrap_or_default()));
        let relations = moved.collect::<Result<_>>()?;
        let field = Arc::new(Residues::new(&inner.with_relations(relations)).map_err(|_| refusal())?);
        if field.basis().is_err() || !crate::algebraic::is_field(&field)? {
            return Err(refusal());
        }
        let folded = plain_ring(Domain::Extension(field.clone()), free.len(), ring);
        Ok(Self { ring, variables: [free, bound].concat(), field, folded })
    }

    pub(crate) fn fold(&self, f: &Poly) -> Result<Poly> {
        let unfolded = Unfolded::new(&self.folded, self.field.ring());
        let flat = unfolded.flat.rename(self.ring, f, |v| self.variables.iter().position(|&w| w == v))?;
        unfolded.fold(&flat.unwrap_or_default(), |c| Ok(self.field.element(c)))
    }

    pub(crate) fn unfold(&self, f: &Poly) -> Result<Poly> {
        let unfolded = Unfolded::new(&self.folded, self.field.ring());
        let flat = unfolded.unfold(f, &f.coefficients().iter().map(|c| self.field.lift(c)).collect::<Vec<_>>())?;
        Ok(self.ring.rename(&unfolded.flat, &flat, |v| Some(self.variables[v]))?.unwrap_or_default())
    }
}
