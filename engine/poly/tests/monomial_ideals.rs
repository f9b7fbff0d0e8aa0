//! The operations on monomial ideals agree with their definitions.

use m2k_arith::Interrupt;
use m2k_poly::{Exponents, MonomialIdeal};
use rug::rand::RandState;

fn random_monomial(variables: usize, bound: u32, random: &mut RandState) -> Exponents {
    (0..variables).map(|_| random.below(bound) as i32).collect()
}

/// Monomials of about one degree, so that many of them are minimal.
fn random_monomials(variables: usize, bound: u32, count: usize, random: &mut RandState) -> Vec<Exponents> {
    let middle = (variables as u32 * (bound - 1) / 2) as i32;
    let draws = std::iter::repeat_with(|| random_monomial(variables, bound, random));
    draws.filter(|m| (m.iter().sum::<i32>() - middle).abs() <= 1).take(count).collect()
}

fn sorted(ideal: &MonomialIdeal) -> Vec<Exponents> {
    let mut generators = ideal.generators().to_vec();
    generators.sort();
    generators
}

const SHAPES: [(usize, u32, usize); 6] = [(2, 4, 3), (3, 200, 90), (5, 4, 40), (9, 2, 12), (12, 2, 150), (5, 20, 700)];

#[test]
fn generators_are_minimal_and_intersections_hold_what_both_do() {
    let (mut random, interrupt) = (RandState::new(), Interrupt::default());
    for (variables, bound, count) in SHAPES {
        let given = random_monomials(variables, bound, count, &mut random);
        let a = MonomialIdeal::new(variables, given.clone());
        let divisors = |m: &Exponents| a.generators().iter().filter(|g| g.iter().zip(m).all(|(g, m)| g <= m)).count();
        assert!(given.iter().all(|m| divisors(m) > 0) && a.generators().iter().all(|m| divisors(m) == 1));
        let b = MonomialIdeal::new(variables, random_monomials(variables, bound, count.min(50), &mut random));
        let both = a.intersect(&b, &interrupt).unwrap();
        for m in (0..300).map(|_| random_monomial(variables, bound, &mut random)) {
            assert_eq!(both.contains(&m), a.contains(&m) && b.contains(&m));
        }
    }
}

#[test]
fn duality_is_an_involution_and_shows_the_smallest_covers() {
    let (mut random, interrupt) = (RandState::new(), Interrupt::default());
    for (variables, bound, count) in SHAPES {
        let ideal = MonomialIdeal::new(variables, random_monomials(variables, bound, count.min(150), &mut random));
        let dual = |ideal: &MonomialIdeal| ideal.alexander_dual(&vec![bound as i32; variables], &interrupt).unwrap();
        assert_eq!(sorted(&dual(&dual(&ideal))), sorted(&ideal));
        let size = |m: &Exponents| m.iter().filter(|&&e| e > 0).count();
        let sizes: Vec<usize> = dual(&ideal.radical()).generators().iter().map(size).collect();
        let least = sizes.iter().copied().min();
        assert_eq!(ideal.codimension(&interrupt).unwrap(), least);
        let covers = ideal.smallest_covers(true, &interrupt).unwrap();
        assert_eq!(covers.len(), sizes.iter().filter(|&&size| Some(size) == least).count());
    }
}
