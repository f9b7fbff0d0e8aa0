//! Polynomials over QQ from their images modulo random primes.

use m2k_arith::{Domain, Result, Scalar, Zp};
use m2k_groebner::{Primes, Reconstructor};
use m2k_poly::{Poly, Ring};
use rug::{Integer, Rational};

/// The ring over ZZ/p with the same monomials, and no relations.
pub(crate) fn modulo(ring: &Ring, field: Zp) -> Ring {
    Ring::new(Domain::Prime(field), ring.monoid().clone(), ring.interrupt().clone())
}

/// None if the prime divides a denominator.
pub(crate) fn residues(values: &[Scalar], field: Zp) -> Option<Vec<Scalar>> {
    let domain = Domain::Prime(field);
    values.iter().map(|c| domain.convert(&Domain::Rationals, c).ok()).collect()
}

pub(crate) fn reduced(f: &Poly, field: Zp) -> Option<Poly> {
    Some(f.with_coefficients(residues(f.coefficients(), field)?))
}

/// Takes ever more images until they determine a polynomial that `accept` takes. A prime may have no image, and one
/// whose image has other monomials starts the work anew.
pub(crate) fn from_images<T>(
    ring: &Ring,
    image: impl Fn(Zp) -> Result<Option<Poly>>,
    accept: impl Fn(Poly) -> Result<Option<T>>,
) -> Result<T> {
    let (mut source, mut shape) = (Primes::default(), Poly::ZERO);
    let (mut primes, mut residues, mut enough) = (Vec::new(), Vec::<Vec<u32>>::new(), 2);
    loop {
        ring.interrupt().check()?;
        let prime = source.draw();
        let Some(image) = image(Zp::new(prime))? else { continue };
        primes.push(prime);
        residues.push(image.coefficients().iter().map(Scalar::residue).collect());
        if !image.monomials().eq(shape.monomials()) {
            (shape, enough) = (image, 2);
            primes.drain(..primes.len() - 1);
            residues.drain(..residues.len() - 1);
        }
        if primes.len() < enough {
            continue;
        }
        enough += 1 + enough / 8;
        if let Some(found) = Reconstructor::new(&primes, ring.interrupt())?.fractions(&residues, Integer::ONE)? {
            let fractions = found.numerators.into_iter().map(|n| Rational::from((n, &found.denominator)).into());
            if let Some(result) = accept(shape.with_coefficients(fractions.collect()))? {
                return Ok(result);
            }
        }
    }
}
