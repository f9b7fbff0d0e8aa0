//! Factors multiply back and fields obey their laws, over each kind of coefficient.

use std::sync::Arc;

use m2k_arith::{Domain, GaloisField, Interrupt, Scalar, Zp};
use m2k_factor::{Fractions, Residues, characteristic_polynomial, extended_gcd, factor, gcd, resultant};
use m2k_poly::{FreeModule, Matrix, Monoid, MonomialOrder, Poly, Ring};
use rug::rand::RandState;

fn ring(domain: Domain, variables: usize) -> Ring {
    Ring::new(domain, Monoid::new(MonomialOrder::grevlex(variables)), Interrupt::default())
}

/// K[t]/(t^2 + 1), with `variables - 1` free variables after t.
fn gaussian(domain: Domain, variables: usize) -> Ring {
    let ring = ring(domain, variables);
    let relation = ring.add(&ring.term(Scalar::ONE, &[2]).unwrap(), &ring.one());
    ring.with_relations(vec![relation])
}

/// Each domain, with an element that generates it.
fn domains() -> Vec<(Domain, Scalar)> {
    let large = Domain::modulo(&((rug::Integer::from(1) << 89) - 1)).unwrap();
    let mut all: Vec<_> =
        [Domain::Integers, Domain::Rationals, Domain::Prime(Zp::new(7)), large].map(|d| (d, Scalar::ONE)).into();
    all.push((Domain::Galois(Arc::new(GaloisField::new(Zp::new(3), vec![1, 0, 1]).unwrap())), Scalar::Small(3)));
    for base in [Domain::Rationals, Domain::Prime(Zp::new(7))] {
        let residues = Residues::new(&gaussian(base.clone(), 1)).unwrap();
        let generator = residues.element(residues.ring().variable(0));
        all.push((Domain::Extension(Arc::new(residues)), generator));
        let fractions = Fractions::new(&ring(base, 1), |_, f, g| Ok((f.clone(), g.clone()))).unwrap();
        let generator = fractions.fraction(&fractions.ring().one(), &fractions.ring().variable(0)).unwrap();
        all.push((Domain::Extension(Arc::new(fractions)), generator));
    }
    all
}

fn random_linear(ring: &Ring, generator: &Scalar, random: &mut RandState) -> Poly {
    let domain = ring.domain();
    let mut scalar = || domain.add(&domain.integer(random.below(7).into()), generator);
    ring.add_multiple(&ring.add(&ring.variable(0), &ring.constant(scalar())), &scalar(), &ring.variable(1))
}

#[test]
fn factors_are_complete_and_multiply_back() {
    let mut random = RandState::new();
    for (domain, generator) in domains() {
        let ring = ring(domain, 2);
        let [f, g, h] = [(); 3].map(|()| random_linear(&ring, &generator, &mut random));
        let product =
            [&f, &g, &g, &h].iter().fold(ring.constant(ring.domain().integer(2)), |p, f| ring.mul(&p, f).unwrap());
        let found = factor(&ring, &product).unwrap();
        assert_eq!(found.factors.iter().map(|(_, count)| count).sum::<u64>(), 4);
        let power = |(f, count): &(Poly, u64)| ring.pow(f, *count).unwrap();
        assert_eq!(found.factors.iter().map(power).fold(found.unit, |p, f| ring.mul(&p, &f).unwrap()), product);
        let multiple = ring.mul(&g, &ring.add(&product, &ring.one())).unwrap();
        assert_eq!(gcd(&ring, &product, &multiple), ring.normalize(&g));
    }
}

#[test]
fn a_quotient_ring_that_is_a_field_splits_polynomials() {
    let ring = gaussian(Domain::Rationals, 2);
    let f = ring.add(&ring.term(Scalar::ONE, &[0, 2]).unwrap(), &ring.one());
    assert_eq!(factor(&ring, &f).unwrap().factors.len(), 2);
    let split = gaussian(Domain::Prime(Zp::new(5)), 2);
    assert!(factor(&split, &split.variable(1)).is_err());
}

#[test]
fn field_elements_have_inverses() {
    for (domain, generator) in domains().into_iter().skip(1) {
        let a = domain.add(&generator, &Scalar::ONE);
        let inverse = domain.inverse(&a).unwrap();
        assert_eq!(domain.add(&domain.mul(&generator, &inverse), &inverse), Scalar::ONE);
    }
}

fn random_univariate(ring: &Ring, degree: usize, random: &mut RandState) -> Poly {
    let domain = ring.domain();
    (0..degree).fold(ring.one(), |f, _| {
        let c = domain.div_rem(&domain.integer(random.below(1000).into()), &domain.integer(3)).unwrap().0;
        ring.add(&ring.mul(&f, &ring.variable(0)).unwrap(), &ring.constant(c))
    })
}

#[test]
fn cofactors_combine_to_the_gcd_and_resultants_multiply() {
    let mut random = RandState::new();
    for ring in [Domain::Rationals, Domain::Prime(Zp::new(7)), Domain::Prime(Zp::new(32003))].map(|d| ring(d, 1)) {
        let [f, g, h] = [5, 7, 3].map(|degree| random_univariate(&ring, degree, &mut random));
        let (fh, gh) = (ring.mul(&f, &h).unwrap(), ring.mul(&g, &h).unwrap());
        let (d, a, b) = extended_gcd(&ring, &fh, &gh).unwrap();
        assert_eq!(ring.add(&ring.mul(&a, &fh).unwrap(), &ring.mul(&b, &gh).unwrap()), d);
        assert_eq!(ring.normalize(&d), gcd(&ring, &fh, &gh));
        let against_g = |f: &Poly| resultant(&ring, f, &g, 0).unwrap().unwrap();
        assert_eq!(against_g(&fh), ring.mul(&against_g(&f), &against_g(&h)).unwrap());
    }
}

#[test]
fn a_companion_matrix_has_its_polynomial() {
    let mut random = RandState::new();
    for ring in [Domain::Rationals, Domain::Prime(Zp::new(2))].map(|d| Arc::new(ring(d, 1))) {
        let f = ring.pow(&random_univariate(&ring, 4, &mut random), 5).unwrap();
        let column = |k: i32| {
            let product = ring.remainder(&ring.term(Scalar::ONE, &[k + 1]).unwrap(), std::slice::from_ref(&f)).unwrap();
            product.terms().map(|(c, m)| (ring.monoid().exponent(m, 0) as usize, ring.constant(c.clone()))).collect()
        };
        let module = FreeModule::new((0..20).map(|_| ring.monoid().zero_degree()));
        let companion = Matrix::new(ring.clone(), module.clone(), module, (0..20).map(column).collect());
        assert_eq!(characteristic_polynomial(&ring, &companion).unwrap(), f);
    }
}

#[test]
fn similar_matrices_have_the_polynomial_of_a_triangular_one() {
    let mut random = fastrand::Rng::with_seed(1);
    let domains = [Domain::Rationals, Domain::Prime(Zp::new(2)), Domain::Prime(Zp::new(2147483647))];
    for (ring, size) in domains.map(|d| Arc::new(ring(d, 1))).iter().flat_map(|ring| [0, 1, 7, 70].map(|n| (ring, n))) {
        let constant = |c: i64| ring.constant(ring.domain().convert(&Domain::Integers, &c.into()).unwrap());
        let mut entry = |is_free: bool| if is_free && random.bool() { random.i64(-2..3) } else { 0 };
        let mut columns: Vec<Vec<i64>> = (0..size).map(|j| (0..size).map(|i| entry(i <= j)).collect()).collect();
        let linear = (0..size).map(|i| ring.add(&ring.variable(0), &constant(-columns[i][i])));
        let expected = linear.fold(ring.one(), |product, f| ring.mul(&product, &f).unwrap());
        for (i, j) in (0..size).map(|i| (i, random.usize(..size))).filter(|(i, j)| i != j) {
            columns.iter_mut().for_each(|column| column[i] += column[j]);
            columns[j] = columns[j].iter().zip(&columns[i]).map(|(a, b)| a - b).collect();
        }
        let columns = columns.iter().map(|column| column.iter().map(|&c| constant(c)).enumerate().collect()).collect();
        let module = FreeModule::new((0..size).map(|_| ring.monoid().zero_degree()));
        let matrix = Matrix::new(ring.clone(), module.clone(), module, columns);
        assert_eq!(characteristic_polynomial(ring, &matrix).unwrap(), expected);
    }
}

#[test]
fn binomials_split_by_the_divisors_of_their_exponent() {
    let ring = ring(Domain::Integers, 2);
    for (sign, count) in [(-1i64, 6), (1, 2)] {
        let f = ring.add(&ring.term(Scalar::ONE, &[24, 0]).unwrap(), &ring.term(sign.into(), &[0, 36]).unwrap());
        let found = factor(&ring, &f).unwrap();
        assert_eq!(found.factors.len(), count);
        assert_eq!(found.factors.iter().fold(found.unit, |p, (f, _)| ring.mul(&p, f).unwrap()), f);
    }
}
