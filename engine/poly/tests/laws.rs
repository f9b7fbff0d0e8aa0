//! Algebraic laws, on random polynomials from a fixed seed.

use std::sync::Arc;

use m2k_arith::{Domain, Error, Interrupt, Scalar, Zp};
use m2k_poly::{
    BasisRequest, Block, Commutation, FreeModule, Matrix, Monoid, MonomialOrder, Poly, Ring, RingMap, Vector, hilbert,
};
use rug::rand::RandState;

const VARIABLES: usize = 4;

fn ring(domain: Domain, order: MonomialOrder) -> Ring {
    Ring::new(domain, Monoid::new(order), Interrupt::default())
}

fn commutative_rings() -> Vec<Ring> {
    let orders = [
        MonomialOrder::grevlex(VARIABLES),
        MonomialOrder::lex(VARIABLES),
        MonomialOrder::eliminate(2, VARIABLES),
        MonomialOrder(vec![Block::GRevLex(vec![3, 2]), Block::GRevLex(vec![2, 5])]),
    ];
    let domains = [Domain::Integers, Domain::Rationals, Domain::Prime(Zp::new(5)), Domain::Prime(Zp::new(2147483647))];
    domains.iter().flat_map(|domain| orders.iter().map(|order| ring(domain.clone(), order.clone()))).collect()
}

fn random_poly(ring: &Ring, random: &mut RandState, terms: u32, exponent_bound: u32) -> Poly {
    let (domain, bits) = (ring.domain(), [3, 40, 90][random.below(3) as usize]);
    let term = |_| {
        let mut c = domain.reduce(&(rug::Integer::from(rug::Integer::random_bits(bits, random)) - 4u32).into());
        if *domain == Domain::Rationals {
            c = domain.div_rem(&c, &(1 + random.below(6)).into()).unwrap().0;
        }
        ring.term(c, &[(); VARIABLES].map(|()| random.below(exponent_bound) as i32)).unwrap()
    };
    ring.sum(&(0..terms).map(term).collect::<Vec<_>>()).unwrap()
}

#[test]
fn products_are_associative_and_distributive() {
    let mut random = RandState::new();
    let plain = ring(Domain::Rationals, MonomialOrder::grevlex(VARIABLES));
    let weyl = plain.clone().with_commutation(Commutation::Weyl { pairs: vec![(0, 2), (1, 3)], homogenizer: None });
    let quotient = plain.clone().with_relations(vec![random_poly(&plain, &mut random, 3, 2)]);
    let skew = plain.with_commutation(Commutation::Skew(vec![0, 1, 3]));
    for ring in commutative_rings().into_iter().chain([weyl, skew, quotient]) {
        for terms in [0, 1, 2, 9] {
            let [f, g, h] = [terms, 12, 5].map(|terms| random_poly(&ring, &mut random, terms, 3));
            let mul = |a: &Poly, b: &Poly| ring.mul(a, b).unwrap();
            assert_eq!(mul(&mul(&f, &g), &h), mul(&f, &mul(&g, &h)));
            assert_eq!(mul(&f, &ring.sub(&g, &h)), ring.sub(&mul(&f, &g), &mul(&f, &h)));
        }
    }
}

#[test]
fn every_way_to_multiply_agrees_with_the_terms() {
    let mut random = RandState::new();
    for ring in commutative_rings() {
        let by_terms = |[f, g]: [&Poly; 2]| f.terms().map(|(c, m)| ring.mul_term(c, m, g).unwrap()).collect::<Vec<_>>();
        for (terms, exponent_bound) in [(3, 2), (40, 3), (60, 30), (20, 100_000)] {
            let [f, g, h] = [terms, terms, 1].map(|terms| random_poly(&ring, &mut random, terms, exponent_bound));
            let pairs = [[&f, &g], [&h, &f], [&g, &g]];
            assert_eq!(ring.sum_of_products(pairs), ring.sum(&pairs.map(by_terms).concat()));
        }
        let [f, g] = [(); 2].map(|()| {
            let coefficients = random_poly(&ring, &mut random, 500, 50);
            let terms = coefficients.coefficients().iter().zip(0..);
            let signed = |c, e: i32| if e % 3 == 0 { ring.domain().neg(c) } else { Scalar::clone(c) };
            ring.sum(&terms.map(|(c, e)| ring.term(signed(c, e), &[e]).unwrap()).collect::<Vec<_>>()).unwrap()
        });
        assert_eq!(ring.mul(&f, &g), ring.sum(&by_terms([&f, &g])));
        let binomial = random_poly(&ring, &mut random, 2, 9);
        assert_eq!(ring.pow(&binomial, 13), (0..13).try_fold(ring.one(), |power, _| ring.mul(&power, &binomial)));
    }
}

#[test]
fn division_leaves_a_remainder_that_makes_up_the_difference() {
    let mut random = RandState::new();
    for ring in commutative_rings() {
        let [f, g] = [20, 3].map(|terms| random_poly(&ring, &mut random, terms, 4));
        let (quotient, remainder) = ring.div_rem(&f, &g).unwrap();
        assert_eq!(ring.add(&ring.mul(&quotient, &g).unwrap(), &remainder), f);
        assert_eq!(ring.divide_by_factor(&ring.mul(&f, &g).unwrap(), &g).unwrap(), f);
    }
}

#[test]
fn substitution_respects_powers() {
    let mut random = RandState::new();
    for ring in commutative_rings().into_iter().map(Arc::new) {
        let images = [1, 2, 0, 2].map(|terms| random_poly(&ring, &mut random, terms, 2));
        let mut map = RingMap::new(ring.clone(), ring.clone(), images.into());
        let f = random_poly(&ring, &mut random, 4, 2);
        assert_eq!(map.apply(&ring.pow(&f, 6).unwrap()), ring.pow(&map.apply(&f).unwrap(), 6));
    }
}

#[test]
fn determinants_agree_and_square_the_pfaffian() {
    let mut random = RandState::new();
    for ring in commutative_rings().into_iter().step_by(3).map(Arc::new) {
        let module = FreeModule::of_rank(ring.monoid(), 4);
        let mut column = |_| (0..4).map(|row| (row, random_poly(&ring, &mut random, 1, 2))).collect::<Vector>();
        let matrix = Matrix::new(ring.clone(), module.clone(), module, (0..4).map(&mut column).collect());
        let skew = matrix.add(&matrix.transpose().neg().unwrap()).unwrap();
        let determinant = skew.cofactor_determinant().unwrap();
        assert_eq!(skew.bareiss().unwrap(), (4, determinant.clone()));
        assert_eq!(ring.pow(&skew.pfaffians(4).unwrap()[0], 2).unwrap(), determinant);
    }
}

#[test]
fn the_hilbert_series_counts_standard_monomials() {
    let mut random = RandState::new();
    let ring = Arc::new(ring(Domain::Rationals, MonomialOrder::grevlex(VARIABLES)));
    for generators in 0..40 {
        let ideal = Matrix::row(ring.clone(), (0..generators).map(|_| random_poly(&ring, &mut random, 1, 6)));
        let mut series = vec![0; 30];
        for (degree, c) in hilbert::numerator(&ideal).unwrap() {
            series[degree[0] as usize] = c.numerator().to_i64_wrapping();
        }
        (0..VARIABLES).for_each(|_| (1..series.len()).for_each(|degree| series[degree] += series[degree - 1]));
        for degree in [3, 7, 12] {
            let (bound, variables) = (Some([degree][..].into()), (0..VARIABLES).collect());
            let request =
                BasisRequest { lowest: bound.clone(), highest: bound, variables, limit: None, truncate: false };
            assert_eq!(ideal.standard_monomials(&request).unwrap().column_count() as i64, series[degree as usize]);
        }
    }
}

#[test]
fn overflow_is_an_error() {
    let ring = ring(Domain::Integers, MonomialOrder::grevlex(VARIABLES));
    let large = ring.term(Scalar::ONE, &[i32::MAX]).unwrap();
    assert_eq!(ring.mul(&large, &ring.variable(1)), Err(Error::MonomialOverflow));
    assert_eq!(ring.pow(&ring.add(&ring.variable(0), &ring.one()), 1 << 40), Err(Error::MonomialOverflow));
}
