//! Moves polynomials into the forms in which they can be factored, and back.

use std::sync::Arc;

use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_flint::interruptibly;
use m2k_flint::multivariate::{self, Coefficients, Operation, Sparse};
use m2k_poly::{Exponents, Monoid, MonomialOrder, Poly, Ring, clear_denominators};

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
                let residues = domain.extension::<Residues>()?;
                let Domain::Prime(field) = residues.ring().domain() else { return None };
                // FLINT aborts if the modulus is reducible.
                let modulus = to_coefficients(residues.ring(), residues.minimal_polynomial()?, 0);
                Coefficients::Extension { prime: field.prime(), modulus: modulus.iter().map(Scalar::residue).collect() }
            }
        };
        Some(Self { ring, coefficients })
    }

    /// The terms of `f`, over QQ times a constant.
    pub(crate) fn export(&self, f: &Poly) -> Sparse {
        let (domain, mut terms) = (self.ring.domain(), Sparse::default());
        let integral = (!is_integral(f)).then(|| clear_denominators(f.coefficients()).0);
        for (index, (c, monomial)) in f.terms().enumerate() {
            let exponents = || self.ring.monoid().decode(monomial).map(|e| e as u64);
            let mut push = |c: Scalar, power: u64| {
                terms.coefficients.push(c);
                terms.exponents.extend(exponents().chain([power]));
            };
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
        let (domain, mut terms) = (self.ring.domain(), self.ring.terms(sparse.coefficients.len()));
        let mut monomial = self.ring.monoid().one();
        for (c, exponents) in sparse.terms() {
            let exponents = exponents.iter().map(|&e| i32::try_from(e).map_err(|_| Error::MonomialOverflow));
            let (c, exponents) = (c.clone(), exponents.collect::<Result<Exponents>>()?);
            let (exponents, power) = exponents.split_at(self.ring.variables());
            let c = match (domain, domain.extension::<Residues>()) {
                (Domain::Galois(field), _) => (c.residue() * field.prime_field().prime().pow(power[0] as u32)).into(),
                (_, Some(field)) => field.element(field.ring().term(c, power)?),
                _ => c,
            };
            self.ring.monoid().encode_into(exponents, &mut monomial)?;
            terms.push(c, &monomial);
        }
        Ok(self.ring.collect(terms))
    }

    /// None if FLINT gives up, or if a division leaves a remainder.
    pub(crate) fn combine(&self, operation: Operation, f: &Poly, g: &Poly) -> Result<Option<Poly>> {
        // With more terms, or a higher exponent, FLINT may be busy for a noticeable time.
        let (terms, exponent) = match operation {
            Operation::Gcd => (200, 200),
            Operation::ExactQuotient => (2000, 200),
            Operation::Resultant(_) => (8, 8),
        };
        let is_large = [f, g].iter().any(|f| exceeds(self.ring, f, terms, exponent));
        let (coefficients, variables) = (self.coefficients.clone(), self.ring.variables());
        let (f, g) = (self.export(f), self.export(g));
        let call = move || multivariate::combine(&coefficients, variables, operation, &f, &g);
        interruptibly(self.ring.interrupt(), is_large, call)?.map(|found| self.import(found)).transpose()
    }
}

pub(crate) fn exceeds(ring: &Ring, f: &Poly, terms: usize, exponent: i32) -> bool {
    f.len() > terms || f.monomials().any(|m| ring.monoid().decode(m).any(|e| e > exponent))
}

pub(crate) fn is_integral(f: &Poly) -> bool {
    !f.coefficients().iter().any(|c| matches!(c, Scalar::Rational(_)))
}

/// `f / g`, if that is a polynomial. Over QQ, both have integer coefficients and `g` is primitive.
pub(crate) fn exact_quotient(ring: &Ring, f: &Poly, g: &Poly) -> Result<Option<Poly>> {
    match Flint::new(ring).filter(|_| g.len() > 1) {
        Some(flint) => flint.combine(Operation::ExactQuotient, f, g),
        None => ring.exact_quotient(f, g),
    }
}

/// The coefficients of a polynomial in one variable, the constant first.
pub(crate) fn to_coefficients(ring: &Ring, f: &Poly, variable: usize) -> Vec<Scalar> {
    let mut coefficients = vec![Scalar::ZERO; ring.degree_in(f, variable).map_or(0, |degree| degree as usize + 1)];
    f.terms().for_each(|(c, m)| coefficients[ring.monoid().exponent(m, variable) as usize] = c.clone());
    coefficients
}

pub(crate) fn from_coefficients(ring: &Ring, variable: usize, coefficients: Vec<Scalar>) -> Result<Poly> {
    let (base, mut terms) = (ring.monoid().variable(variable), ring.terms(coefficients.len()));
    for (exponent, c) in coefficients.into_iter().enumerate().rev() {
        terms.push(c, &ring.monoid().power(&base, exponent as i64)?);
    }
    Ok(ring.collect(terms))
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

    pub(crate) fn lifted(&self, field: &Residues, f: &Poly) -> Result<Poly> {
        self.unfold(f, &f.coefficients().iter().map(|c| field.lift(c)).collect::<Vec<_>>())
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
        let flat = unfolded.lifted(&self.field, f)?;
        Ok(self.ring.rename(&unfolded.flat, &flat, |v| Some(self.variables[v]))?.unwrap_or_default())
    }
}
