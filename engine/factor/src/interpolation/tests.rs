//! Interpolation gives results, and they are FLINT's.

use m2k_arith::{Interrupt, Zp};
use m2k_flint::multivariate::{self, Operation};
use m2k_poly::{Monoid, MonomialOrder};

use super::*;
use crate::bridge::Flint;

fn rings() -> impl Iterator<Item = Ring> {
    let domains =
        [Domain::Integers, Domain::Rationals, Domain::Prime(Zp::new(32003)), Domain::Prime(Zp::new(2147483647))];
    let ring =
        |domain, variables| Ring::new(domain, Monoid::new(MonomialOrder::grevlex(variables)), Interrupt::default());
    domains.into_iter().flat_map(move |domain| (2..5).map(move |variables| ring(domain.clone(), variables)))
}

/// Without a monomial factor, and in turn with short and with long coefficients.
fn random_polynomial(ring: &Ring, random: &mut Rng) -> Poly {
    let (mut terms, bits) = (ring.terms(0), if random.bool() { 0 } else { 70 });
    for _ in 0..random.usize(4..12) {
        let exponents: Vec<i32> = (0..ring.variables()).map(|_| random.i32(0..4)).collect();
        let c: Integer = (Integer::from(random.i32(-9..10)) << bits) + random.i32(-9..10);
        terms.push(ring.domain().reduce(&c.into()), &ring.monoid().encode(&exponents).unwrap());
    }
    ring.monomial_content(&ring.collect(terms)).unwrap().1
}

fn sorted(ring: &Ring, factors: Vec<(Poly, u64)>) -> Vec<(Poly, u64)> {
    let mut factors: Vec<_> = factors.iter().map(|(f, count)| (ring.normalize(f).unwrap(), *count)).collect();
    factors.sort_by(|a, b| ring.compare(&a.0, &b.0));
    factors
}

/// Runs a comparison that tells whether there was a result. Bad luck is rare.
fn compare(check: impl Fn(&Ring, &Flint, [Poly; 3]) -> bool) {
    let mut random = Rng::with_seed(1);
    for ring in rings() {
        let flint = Flint::new(&ring).unwrap();
        let results = (0..12).filter(|_| check(&ring, &flint, [(); 3].map(|()| random_polynomial(&ring, &mut random))));
        assert!(results.count() >= 11, "{:?} in {} variables", ring.domain(), ring.variables());
    }
}

#[test]
fn factors_agree() {
    compare(|ring, flint, [f, g, h]| {
        let product =
            [&g, &h, if f.len() % 2 == 0 { &h } else { &f }].iter().fold(f.clone(), |p, f| ring.mul(&p, f).unwrap());
        let Some(found) = irreducibles(ring, &product).unwrap() else { return false };
        let expected = multivariate::factor(&flint.coefficients, ring.variables(), &flint.export(&product)).unwrap();
        let expected = expected.into_iter().map(|(f, count)| (flint.import(f).unwrap(), count)).collect();
        assert_eq!(sorted(ring, found), sorted(ring, expected));
        true
    });
}

#[test]
fn divisors_agree() {
    compare(|ring, flint, [f, g, h]| {
        let (f, g) = (ring.mul(&f, &h).unwrap(), ring.mul(&g, &h).unwrap());
        let Some(found) = gcd(ring, &f, &g).unwrap() else { return false };
        assert_eq!(ring.normalize(&found), ring.normalize(&flint.combine(Operation::Gcd, &f, &g).unwrap().unwrap()));
        true
    });
}

#[test]
fn resultants_agree() {
    compare(|ring, flint, [f, g, _]| {
        if ring.variables() <= 3 && [&f, &g].iter().all(|f| ring.degree_in(f, 0) > Some(0)) {
            assert_eq!(resultant(ring, &f, &g, 0), flint.combine(Operation::Resultant(0), &f, &g));
        }
        true
    });
}

#[test]
fn a_dense_product_splits() {
    let ring = rings().nth(1).unwrap();
    let linear =
        |c: i64| (0..3).fold(ring.one(), |sum, v| ring.add_multiple(&sum, &(c + v).into(), &ring.variable(v as usize)));
    let parts = [1, 5].map(|c| ring.add(&ring.pow(&linear(c), 11).unwrap(), &ring.variable(0)));
    let found = irreducibles(&ring, &ring.mul(&parts[0], &parts[1]).unwrap()).unwrap().unwrap();
    assert_eq!(sorted(&ring, found), sorted(&ring, parts.map(|f| (f, 1)).into()));
}
