//! Resolutions of seeded random modules are exact, minimal where they should be, and have the right ranks.

#[expect(dead_code)]
#[path = "../../groebner/tests/laws/samples.rs"]
mod samples;

use m2k_arith::{Domain, Interrupt};
use m2k_groebner::{Algorithm, Options};
use m2k_poly::{Commutation, FreeModule, Matrix, Monoid, MonomialOrder, Ring};
use m2k_resolution::{Extent, Resolution, Style, minimal_betti_numbers};
use samples::{Sampler, computed, plain_ring, prime, scalar_field};
use std::sync::Arc;

fn contains(larger: &Matrix, smaller: &Matrix) -> bool {
    let target = m2k_groebner::with_graded_order(larger.ring(), larger.target()).unwrap();
    computed(&larger.clone().with_modules(target, larger.source().clone()), Algorithm::Automatic, Options::default())
        .remainder(smaller)
        .unwrap()
        .is_zero()
}

fn check_exactness(presentation: &Matrix, extent: Extent, seed: u64) -> Vec<Matrix> {
    check_style(presentation, extent, Style::Minimal, seed)
}

/// Checks that each map's image is the kernel of the one before, and returns the maps.
fn check_style(presentation: &Matrix, extent: Extent, style: Style, seed: u64) -> Vec<Matrix> {
    let mut resolution = Resolution::in_style(presentation, extent, style).unwrap();
    let maps: Vec<Matrix> = (1..resolution.modules().len()).map(|i| resolution.differential(i).unwrap()).collect();
    let mut kernel = presentation.clone();
    for map in &maps {
        assert!(contains(map, &kernel) && contains(&kernel, map), "seed {seed}");
        kernel = m2k_groebner::syzygies(map, None).unwrap();
    }
    assert!(kernel.is_zero() || extent.length == Some(maps.len()), "seed {seed}");
    maps
}

fn field(seed: u64) -> Domain {
    let small = if seed % 8 == 1 { prime(101) } else { scalar_field(seed) };
    [prime(2), small, prime(2147483647), Domain::Rationals][seed as usize % 4].clone()
}

#[test]
fn resolutions_are_exact_in_every_kind_of_ring() {
    for seed in 0..200 {
        let mut sampler = Sampler::new(seed);
        let presentation = sampler.small_matrix(field(seed));
        let ring = presentation.ring();
        let length = (!ring.relations().is_empty() || !ring.is_commutative()).then_some(2);
        check_exactness(&presentation, Extent { length, ..Extent::default() }, seed);
        for style in [Style::FromPresentation, Style::Nonminimal] {
            check_style(&presentation, Extent { length: Some(2), ..Extent::default() }, style, seed);
        }
    }
}

#[test]
fn resolutions_end_over_the_integers_and_weyl_algebras() {
    for seed in 0..40 {
        let weyl = Commutation::Weyl { pairs: vec![(0, 1)], homogenizer: None };
        let ring = Arc::new(match seed % 2 {
            0 => plain_ring(Domain::Integers, MonomialOrder::grevlex(2)),
            _ => plain_ring(prime(32003), MonomialOrder::grevlex(2)).with_commutation(weyl),
        });
        let presentation = Sampler::new(seed).matrix(&ring, FreeModule::of_rank(ring.monoid(), 1), 3, 2, 2);
        check_exactness(&presentation, Extent::default(), seed);
    }
}

/// The ranks come from the frame and the maps from syzygies, so this compares the two.
#[test]
fn graded_resolutions_are_minimal() {
    for seed in 0..60 {
        let mut sampler = Sampler { homogeneous: true, ..Sampler::new(seed) };
        let (rank, terms) = (1 + seed as usize % 3 / 2, if seed % 4 == 3 { 2 } else { 2 + seed as usize % 5 });
        let ring = Arc::new(plain_ring(field(seed), MonomialOrder::grevlex(6 - rank)));
        let presentation = sampler.matrix(&ring, FreeModule::of_rank(ring.monoid(), rank), 6, 4 - rank as u32, terms);
        for map in check_exactness(&presentation, Extent::default(), seed) {
            let mut entries = map.columns().iter().flat_map(|column| column.entries());
            assert!(map.is_homogeneous() && entries.all(|(_, entry)| entry.as_constant().is_none()), "seed {seed}");
        }
    }
}

#[test]
fn nonminimal_resolutions_are_exact_to_the_end() {
    for seed in 0..40 {
        let mut sampler = Sampler { homogeneous: true, ..Sampler::new(seed) };
        let ring = Arc::new(plain_ring(field(seed), MonomialOrder::grevlex(4)));
        let presentation = sampler.matrix(&ring, FreeModule::of_rank(ring.monoid(), 1 + seed as usize % 2), 4, 2, 3);
        assert!(
            check_style(&presentation, Extent::default(), Style::Nonminimal, seed).iter().all(Matrix::is_homogeneous)
        );
    }
}

#[test]
fn limits_cut_the_betti_table() {
    for seed in 0..40 {
        let mut sampler = Sampler { homogeneous: true, ..Sampler::new(seed) };
        let ring = Arc::new(plain_ring(field(seed), MonomialOrder::lex(5)));
        let presentation = sampler.matrix(&ring, FreeModule::of_rank(ring.monoid(), 1), 5, 3, 3);
        let mut expected = minimal_betti_numbers(&presentation, Extent::default()).unwrap();
        expected.truncate(4);
        expected.iter_mut().zip(0..).for_each(|(level, index)| level.retain(|degree, _| degree[0] - index <= 3));
        expected.retain(|level| !level.is_empty());
        let extent = Extent { length: Some(3), slanted_degree: Some(3) };
        assert_eq!(minimal_betti_numbers(&presentation, extent).unwrap(), expected, "seed {seed}");
    }
}

#[test]
fn a_longer_multigraded_resolution_continues_a_shorter_one() {
    let degrees = (0..6).map(|variable| [1, variable % 3].into_iter().collect()).collect();
    let monoid = Monoid::new(MonomialOrder::grevlex(6)).graded(2, degrees, Some([1, 0].into_iter().collect())).unwrap();
    let ring = Arc::new(Ring::new(prime(101), monoid, Interrupt::default()));
    for seed in 0..10 {
        let mut sampler = Sampler { homogeneous: true, ..Sampler::new(seed) };
        let monomials = Matrix::row(ring.clone(), (0..4 * (seed + 1)).map(|_| sampler.polynomial(&ring, 3, 1)));
        let [short, long] =
            [Some(2), None].map(|length| check_exactness(&monomials, Extent { length, ..Extent::default() }, seed));
        assert!(short.iter().zip(&long).all(|(f, g)| f.columns() == g.columns()), "seed {seed}");
    }
}

#[test]
fn a_redundant_generator_does_not_count() {
    let ring = Arc::new(plain_ring(prime(101), MonomialOrder::grevlex(3)));
    let small = Matrix::row(ring.clone(), (0..3).map(|variable| ring.variable(variable)));
    let mut columns = small.columns().to_vec();
    columns.push([(0, ring.one()), (1, ring.one())].into_iter().collect());
    let large = Matrix::from_columns(ring.clone(), FreeModule::of_rank(ring.monoid(), 2), columns);
    let [small, large] = [small, large].map(|matrix| minimal_betti_numbers(&matrix, Extent::default()).unwrap());
    assert_eq!(small, large);
    assert_eq!(small.iter().map(|level| level.values().sum()).collect::<Vec<usize>>(), [1, 3, 3, 1]);
}
