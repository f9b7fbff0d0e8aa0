//! Laws that Gröbner bases obey, and agreement between the algorithms, on seeded random input.

mod samples;

use m2k_arith::{Domain, Error, Interrupt};
use m2k_groebner::{Algorithm, Computation, Limits, Options, VectorPath};
use m2k_poly::{Block, Commutation, FreeModule, Matrix, Monoid, MonomialOrder, Poly, Ring};
use samples::{Sampler, computed, plain_ring, polynomial, prime, scalar_field};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The smallest, and those at the limits of each vector kernel.
const PRIMES: [u32; 6] = [2, 3, 32749, 32771, 1073741789, 2147483647];

fn basis(matrix: &Matrix, algorithm: Algorithm) -> Matrix {
    computed(matrix, algorithm, Options::default()).basis().unwrap()
}

fn with_syzygies(matrix: &Matrix, algorithm: Algorithm) -> Computation {
    computed(matrix, algorithm, Options { syzygies: true, ..Options::default() })
}

fn field(seed: u64) -> Domain {
    match seed as usize % 11 {
        place @ ..6 => prime(PRIMES[place]),
        6..8 => Domain::Rationals,
        _ => scalar_field(seed),
    }
}

fn entries(matrix: &Matrix) -> Vec<Poly> {
    matrix.columns().iter().map(|column| column.get(0)).collect()
}

#[test]
fn f4_agrees_with_buchberger_in_every_kind_of_ring() {
    for seed in 0..600 {
        let mut sampler = Sampler::new(seed);
        let matrix = sampler.small_matrix(field(seed));
        let others = sampler.matrix(matrix.ring(), matrix.target().clone(), 3, 4, 5);
        let [mut fast, mut slow] =
            [Algorithm::F4, Algorithm::Buchberger].map(|a| computed(&matrix, a, Options::default()));
        assert_eq!(fast.basis().unwrap().columns(), slow.basis().unwrap().columns(), "seed {seed}");
        assert_eq!(
            fast.remainder(&others).unwrap().columns(),
            slow.remainder(&others).unwrap().columns(),
            "seed {seed}"
        );
        let found = fast.basis().unwrap();
        let by_terms = Matrix::from_columns(found.ring().clone(), found.target().clone(), found.columns().to_vec());
        assert_eq!(found.source(), by_terms.source(), "seed {seed}");
        let minimal = fast.minimal_generators().unwrap();
        assert_eq!(basis(&minimal, Algorithm::Buchberger).columns(), slow.basis().unwrap().columns(), "seed {seed}");
        if sampler.homogeneous {
            assert_eq!(minimal.columns(), slow.minimal_generators().unwrap().columns(), "seed {seed}");
        }
    }
}

#[test]
fn every_vector_path_and_thread_count_agrees_with_buchberger() {
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (seed, domain) in (0..).zip(PRIMES.map(prime).into_iter().chain((0..5).map(scalar_field))) {
        let (mut sampler, variables) = (Sampler::new(seed), if seed < 6 { 7 } else { 6 });
        let ring = Arc::new(plain_ring(domain, MonomialOrder::grevlex(variables)));
        let matrix = Matrix::row(ring.clone(), (0..variables).map(|_| sampler.polynomial(&ring, 2, 80)));
        let expected = basis(&matrix, Algorithm::Buchberger);
        for (vector_path, pool) in VectorPath::available().flat_map(|path| pools.iter().map(move |pool| (path, pool))) {
            let options = Options { vector_path, ..Options::default() };
            let found = pool.install(|| computed(&matrix, Algorithm::F4, options).basis().unwrap());
            assert_eq!(found.columns(), expected.columns(), "seed {seed} on {vector_path:?}");
        }
    }
}

/// These are large enough for the symbolic phase to go to several threads, and too large for Buchberger's algorithm.
#[test]
fn threads_do_not_change_a_large_basis() {
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let commutations = [Commutation::Commutative, Commutation::Skew((0..12).collect())];
    for (commutation, (variables, count)) in commutations.into_iter().zip([(10, 10), (12, 4)]) {
        let ring = Arc::new(plain_ring(prime(32003), MonomialOrder::grevlex(variables)).with_commutation(commutation));
        let mut sampler = Sampler { homogeneous: true, ..Sampler::new(1) };
        let matrix = Matrix::row(ring.clone(), (0..count).map(|_| sampler.polynomial(&ring, 2, 200)));
        let [serial, parallel] = pools.each_ref().map(|pool| pool.install(|| basis(&matrix, Algorithm::F4)));
        assert_eq!(serial.columns(), parallel.columns());
    }
}

/// The entries of a product of generic matrices have many degrees, and enough pairs for F4 to deal them out.
#[test]
fn a_fine_grading_changes_no_result() {
    for seed in 0..11 {
        let mut random = fastrand::Rng::with_seed(seed);
        let commutation = if seed % 4 == 1 { Commutation::Skew((0..16).collect()) } else { Commutation::Commutative };
        let ring = plain_ring(field(seed), MonomialOrder::grevlex(16)).with_commutation(commutation);
        let square = ring.mul(&ring.variable(6), &ring.variable(9)).unwrap();
        let ring = Arc::new(if seed % 3 == 0 { ring.with_relations(vec![square]) } else { ring });
        let mut entry = |i: usize, j: usize| {
            let product = |k: usize| ring.mul(&ring.variable(4 * i + k), &ring.variable(4 * k + j)).unwrap();
            let scaled = |k| ring.scale(&ring.domain().integer(if random.u8(..8) == 0 { -1 } else { 1 }), &product(k));
            ring.sum(&(0..4).map(scaled).collect::<Vec<_>>()).unwrap()
        };
        let matrix = Matrix::row(ring.clone(), (0..12).map(|place| entry(place / 4, place % 4)));
        let [fast, slow] = [Algorithm::F4, Algorithm::Buchberger].map(|algorithm| {
            let mut computation =
                Computation::new(&matrix, Options { algorithm, syzygies: true, ..Options::default() }).unwrap();
            computation.run(&Limits { degree: Some(4), ..Limits::default() }).unwrap();
            [computation.basis(), computation.syzygies()].map(|result| result.unwrap().columns().to_vec())
        });
        assert_eq!(fast, slow, "seed {seed}");
    }
}

#[test]
fn f4_agrees_with_buchberger_in_weyl_algebras() {
    for seed in 0..130 {
        let mut sampler = Sampler::new(seed);
        let weyl = Commutation::Weyl { pairs: vec![(0, 2), (1, 3)], homogenizer: sampler.homogeneous.then_some(4) };
        let order = if seed % 3 == 0 { MonomialOrder::eliminate(1, 5) } else { MonomialOrder::grevlex(5) };
        let ring = Arc::new(plain_ring(field(seed), order).with_commutation(weyl));
        let (rank, degree) = if seed % 4 == 0 { (2, 2) } else { (1, 3) };
        let target = sampler.module(&ring, rank);
        let (matrix, others) =
            (sampler.matrix(&ring, target.clone(), 2, degree, 2), sampler.matrix(&ring, target, 2, 6, 3));
        let [fast, slow] = [Algorithm::F4, Algorithm::Buchberger].map(|algorithm| {
            let mut computation = computed(&matrix, algorithm, Options::default());
            [computation.basis(), computation.remainder(&others)].map(|result| result.unwrap().columns().to_vec())
        });
        assert_eq!(fast, slow, "seed {seed}");
    }
}

#[test]
fn f4_agrees_with_mora_on_lead_terms_and_membership() {
    for seed in 0..200 {
        let mut sampler = Sampler::new(seed);
        let weights = [vec![-1, -1, -1], vec![-2, -1, -3], vec![-1, 0, 0]][seed as usize % 3].clone();
        let ring =
            Arc::new(plain_ring(field(seed), MonomialOrder(vec![Block::Weights(weights), Block::GRevLex(vec![1; 3])])));
        let mut singular = |variable| ring.mul(&sampler.polynomial(&ring, 2, 3), &ring.variable(variable)).unwrap();
        let matrix = Matrix::row(ring.clone(), (0..2 + seed as usize % 2).map(&mut singular));
        let [mut fast, mut slow] =
            [Algorithm::F4, Algorithm::Buchberger].map(|a| computed(&matrix, a, Options::default()));
        let leads = |computation: &mut Computation| -> Vec<_> {
            entries(&computation.basis().unwrap()).iter().map(|f| f.monomial(0).to_vec()).collect()
        };
        assert_eq!(leads(&mut fast), leads(&mut slow), "seed {seed}");
        assert!(fast.remainder(&matrix).unwrap().is_zero(), "seed {seed}");
        assert!(slow.remainder(&fast.basis().unwrap()).unwrap().is_zero(), "seed {seed}");
    }
}

/// A degree limit, however high, keeps F4 from changing the order.
#[test]
fn a_change_of_order_agrees_with_the_direct_computation() {
    for seed in 0..48 {
        let mut sampler = Sampler { homogeneous: false, ..Sampler::new(seed) };
        let order = if seed % 3 == 0 { MonomialOrder::eliminate(2, 4) } else { MonomialOrder::lex(4) };
        let ring = Arc::new(plain_ring(field(seed), order));
        let matrix =
            Matrix::row(ring.clone(), (0..4).map(|i| sampler.polynomial(&ring, 2 + i % 2, 3 + seed as usize % 5)));
        let mut direct = Computation::new(&matrix, Options { algorithm: Algorithm::F4, ..Options::default() }).unwrap();
        direct.run(&Limits { degree: Some(1 << 20), ..Limits::default() }).unwrap();
        assert_eq!(basis(&matrix, Algorithm::F4).columns(), direct.basis().unwrap().columns(), "seed {seed}");
    }
}

#[test]
fn sparse_ideals_in_many_variables_agree() {
    for seed in 0..24 {
        let mut sampler = Sampler::new(seed);
        let (variables, count) = if seed % 3 == 0 { (45, 8) } else { (11, 14) };
        let ring = sampler.ring(field(seed), variables);
        let matrix = Matrix::row(ring.clone(), (0..count).map(|_| sampler.polynomial(&ring, 3, 2)));
        assert_eq!(basis(&matrix, Algorithm::F4).columns(), basis(&matrix, Algorithm::Buchberger).columns(), "{seed}");
    }
}

/// Buchberger's criterion, with no pair left out and with the ring's own division.
#[test]
fn all_pairs_reduce_to_zero() {
    for seed in 0..100 {
        let mut sampler = Sampler::new(seed);
        let domain = if seed % 2 == 0 { Domain::Integers } else { prime(101) };
        let ring = Arc::new(plain_ring(domain, MonomialOrder::grevlex(3 + 2 * (seed as usize % 2))));
        let generators: Vec<Poly> = (0..4).map(|_| sampler.polynomial(&ring, 3, 2 + seed as usize % 2)).collect();
        let found = entries(&m2k_groebner::basis(&Matrix::row(ring.clone(), generators.clone())).unwrap());
        let mut members = generators;
        for (f, g) in found.iter().flat_map(|f| found.iter().map(move |g| (f, g))) {
            let ((a, m), (b, n)) = (f.lead().unwrap(), g.lead().unwrap());
            let (lcm, gcd) = (ring.monoid().lcm(m, n).unwrap(), a.numerator().into_owned().gcd(&b.numerator()));
            let multiple = |c: &m2k_arith::Scalar, lead, h| {
                ring.mul_term(&(c.numerator().into_owned() / &gcd).into(), &ring.monoid().quotient(&lcm, lead), h)
                    .unwrap()
            };
            members.push(ring.sub(&multiple(b, m, f), &multiple(a, n, g)));
        }
        assert!(members.iter().all(|f| ring.remainder(f, &found).unwrap().is_zero()), "seed {seed}");
    }
}

fn check_tracking(sampler: &mut Sampler, matrix: &Matrix, algorithm: Algorithm, label: u64) -> Matrix {
    let mut computation = with_syzygies(matrix, algorithm);
    let (found, syzygies) = (computation.basis().unwrap(), computation.syzygies().unwrap());
    assert_eq!(found.columns(), basis(matrix, Algorithm::Buchberger).columns(), "seed {label}");
    assert!(matrix.mul(&syzygies).unwrap().is_zero(), "seed {label}");
    let mut change_only = computed(matrix, algorithm, Options { change_matrix: true, ..Options::default() });
    for computation in [&mut computation, &mut change_only] {
        assert_eq!(
            matrix.mul(&computation.change_matrix().unwrap()).unwrap().columns(),
            found.columns(),
            "seed {label}"
        );
        let others = sampler.matrix(matrix.ring(), matrix.target().clone(), 2, 3, 4);
        let (quotient, remainder) = computation.quotient_remainder(&others).unwrap();
        assert_eq!(matrix.mul(&quotient).unwrap().add(&remainder).unwrap().columns(), others.columns(), "seed {label}");
    }
    // Dividing a combination of the generators again gives its coefficients back, up to a syzygy.
    let combination = sampler.matrix(matrix.ring(), matrix.source().clone(), 3, 3, 3);
    let quotient = change_only.quotient_remainder(&matrix.mul(&combination).unwrap()).unwrap().0;
    let difference = combination.add(&quotient.neg().unwrap()).unwrap();
    let mut kernel = computed(&syzygies, Algorithm::Automatic, Options::default());
    assert!(kernel.remainder(&difference).unwrap().is_zero(), "seed {label}");
    syzygies
}

#[test]
fn change_matrices_and_syzygies_fit_the_generators() {
    for seed in 0..240 {
        let mut sampler = Sampler::new(seed);
        let matrix = sampler.small_matrix(field(seed));
        let [fast, slow] =
            [Algorithm::F4, Algorithm::Buchberger].map(|a| check_tracking(&mut sampler, &matrix, a, seed));
        if sampler.homogeneous {
            assert_eq!(fast.columns(), slow.columns(), "seed {seed}");
            assert_eq!(m2k_groebner::minimal_generators(&fast, None).unwrap().columns(), fast.columns(), "seed {seed}");
        }
    }
}

#[test]
fn syzygies_do_not_depend_on_the_orders_used_to_find_them() {
    for seed in 0..60 {
        let mut sampler = Sampler { homogeneous: true, ..Sampler::new(seed) };
        let ring = sampler.ring(field(seed), 3);
        let first = sampler.matrix(&ring, FreeModule::of_rank(ring.monoid(), 1), 5, 3, 6);
        let second = with_syzygies(&first, Algorithm::Automatic).syzygies().unwrap();
        let expected = with_syzygies(&second, Algorithm::Automatic).syzygies().unwrap();
        assert_eq!(m2k_groebner::syzygies(&second, None).unwrap().columns(), expected.columns(), "seed {seed}");
    }
}

#[test]
fn the_integers_and_weyl_algebras_have_syzygies_too() {
    for seed in 0..80 {
        let mut sampler = Sampler::new(seed);
        let weyl = Commutation::Weyl { pairs: vec![(0, 1)], homogenizer: None };
        let ring = match seed % 2 {
            0 => sampler.ring(Domain::Integers, 2),
            _ => Arc::new(plain_ring(prime(32003), MonomialOrder::grevlex(3)).with_commutation(weyl)),
        };
        let matrix = sampler.matrix(&ring, FreeModule::of_rank(ring.monoid(), 1), 3, 2, 2);
        check_tracking(&mut sampler, &matrix, Algorithm::Automatic, seed);
    }
}

#[test]
fn a_local_order_ignores_units() {
    let order = MonomialOrder(vec![Block::Weights(vec![-1; 3]), Block::GRevLex(vec![1; 3])]);
    let ring = Arc::new(plain_ring(prime(32003), order));
    for seed in 0..40 {
        let mut sampler = Sampler { homogeneous: true, ..Sampler::new(seed) };
        let forms: Vec<Poly> = (0..3).map(|_| sampler.polynomial(&ring, 2, 3)).collect();
        let times_unit = |f: &Poly| ring.mul(f, &ring.add(&ring.one(), &sampler.polynomial(&ring, 1, 1))).unwrap();
        let multiples = Matrix::row(ring.clone(), forms.iter().map(times_unit));
        let (forms, mut local) =
            (Matrix::row(ring.clone(), forms), computed(&multiples, Algorithm::Automatic, Options::default()));
        let expected = basis(&forms, Algorithm::Automatic).lead_terms();
        assert_eq!(local.basis().unwrap().lead_terms().columns(), expected.columns(), "seed {seed}");
        assert!(local.remainder(&forms).unwrap().is_zero(), "seed {seed}");
    }
}

#[test]
fn limits_stop_a_computation_that_can_go_on() {
    for seed in 0..120 {
        let mut sampler = Sampler { homogeneous: true, ..Sampler::new(seed) };
        let matrix = sampler.small_matrix(field(seed));
        let whole = basis(&matrix, Algorithm::Buchberger);
        let algorithm = [Algorithm::F4, Algorithm::Buchberger, Algorithm::Automatic][seed as usize % 3];
        let mut computation = Computation::new(&matrix, Options { algorithm, ..Options::default() }).unwrap();
        // This goes no further than the generators, and must not make a later degree limit do so.
        if seed % 2 == 1 {
            computation.run(&Limits { minimal_generators: true, ..Limits::default() }).unwrap();
        }
        for degree in if seed % 2 == 1 { 3..5 } else { 1..5 } {
            computation.run(&Limits { degree: Some(degree), ..Limits::default() }).unwrap();
            let low: Vec<usize> =
                (0..whole.column_count()).filter(|&j| whole.source().degrees()[j][0] <= degree).collect();
            assert_eq!(computation.basis().unwrap().columns(), whole.select_columns(&low).columns(), "seed {seed}");
        }
        let mut counted = Computation::new(&matrix, Options { algorithm, ..Options::default() }).unwrap();
        counted.run(&Limits { basis_elements: Some(2), ..Limits::default() }).unwrap();
        assert_eq!(counted.basis().unwrap().column_count(), whole.column_count().min(2), "seed {seed}");
        for mut computation in [computation, counted] {
            computation.run(&Limits::default()).unwrap();
            assert!(computation.is_complete());
            assert_eq!(computation.basis().unwrap().columns(), whole.columns(), "seed {seed}");
        }
    }
}

#[test]
fn interrupts_leave_a_computation_valid() {
    for (domain, algorithm) in [prime(32003), Domain::Rationals].into_iter().zip([Algorithm::Automatic, Algorithm::F4])
    {
        let flag = Arc::new(AtomicBool::new(false));
        let ring = Arc::new(Ring::new(domain, Monoid::new(MonomialOrder::grevlex(6)), Interrupt::new(flag.clone())));
        let mut sampler = Sampler::new(1);
        let matrix = Matrix::row(ring.clone(), (0..6).map(|_| sampler.polynomial(&ring, 2, 30)));
        let expected = basis(&matrix, algorithm);
        let mut computation = Computation::new(&matrix, Options { algorithm, ..Options::default() }).unwrap();
        for microseconds in (0..40).map(|step| 25 * step) {
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(std::time::Duration::from_micros(microseconds));
                    flag.store(true, Ordering::Relaxed);
                });
                let outcome = computation.run(&Limits::default()).and_then(|()| computation.basis());
                assert!(matches!(outcome, Ok(_) | Err(Error::Interrupted)));
            });
            flag.store(false, Ordering::Relaxed);
        }
        computation.run(&Limits::default()).unwrap();
        assert_eq!(computation.basis().unwrap().columns(), expected.columns());
    }
}

#[test]
fn large_exponents_widen_the_packing_or_overflow() {
    let ring = Arc::new(plain_ring(prime(101), MonomialOrder::lex(6)));
    let power = |variable: usize, exponent: i32| {
        let exponents: Vec<i32> = (0..6).map(|index| if index == variable { exponent } else { 0 }).collect();
        polynomial(&ring, &[(1, &exponents)])
    };
    // Each variable is a power of the next one.
    let tower = |exponent| Matrix::row(ring.clone(), (0..5).map(|i| ring.sub(&power(i, 1), &power(i + 1, exponent))));
    let shifted = [ring.sub(&power(0, 1), &power(1, i32::MAX)), ring.mul(&power(0, 1), &power(1, 1)).unwrap()];
    for algorithm in [Algorithm::F4, Algorithm::Buchberger] {
        assert_eq!(entries(&basis(&tower(13), algorithm))[4], ring.sub(&power(0, 1), &power(5, 13i32.pow(5))));
        let options = Options { algorithm, ..Options::default() };
        let outcome = Computation::complete(&Matrix::row(ring.clone(), shifted.clone()), options);
        assert_eq!(outcome.and_then(|mut computation| computation.basis()).err(), Some(Error::MonomialOverflow));
    }
}

#[test]
fn huge_coefficients_survive_the_modular_method() {
    let ring = Arc::new(plain_ring(Domain::Rationals, MonomialOrder::grevlex(3)));
    for seed in 0..6 {
        let mut sampler = Sampler::new(seed);
        let mut huge = |_| {
            let f = sampler.polynomial(&ring, 2, 6);
            f.map_coefficients(|c| ring.domain().pow(&ring.domain().add(c, &20i64.into()), 40 * seed + 1).unwrap())
        };
        let matrix = Matrix::row(ring.clone(), (0..3).map(&mut huge));
        assert_eq!(basis(&matrix, Algorithm::F4).columns(), basis(&matrix, Algorithm::Buchberger).columns(), "{seed}");
    }
}

#[test]
fn lead_terms_alone_are_those_of_the_basis() {
    let ring = Arc::new(plain_ring(Domain::Rationals, MonomialOrder::grevlex(4)));
    for seed in 0..6 {
        let mut sampler = Sampler::new(seed);
        let mut long = |_| {
            let f = sampler.polynomial(&ring, 2, 12);
            f.map_coefficients(|c| ring.domain().pow(&ring.domain().add(c, &20i64.into()), 30 * seed + 1).unwrap())
        };
        let matrix = Matrix::row(ring.clone(), (0..3 + seed % 2).map(&mut long));
        let [mut early, mut late] = [(); 2].map(|()| computed(&matrix, Algorithm::F4, Options::default()));
        let (leads, expected) = (early.lead_monomials().unwrap(), late.basis().unwrap());
        let known = late.lead_monomials().unwrap();
        assert_eq!(leads.column_count(), known.column_count(), "seed {seed}");
        assert!(known.columns().iter().all(|lead| leads.columns().contains(lead)), "seed {seed}");
        assert_eq!(early.basis().unwrap().columns(), expected.columns(), "seed {seed}");
    }
}

#[test]
fn long_divisions_over_the_rationals_agree() {
    for seed in 0..6 {
        let mut sampler = Sampler::new(seed);
        let ring = Arc::new(plain_ring(Domain::Rationals, MonomialOrder::grevlex(4)));
        let matrix = Matrix::row(ring.clone(), (0..3 + seed % 2).map(|_| sampler.polynomial(&ring, 2, 30)));
        let [f, g] = [7, 5].map(|degree| sampler.polynomial(&ring, degree, 150));
        let member = ring.mul(&g, &entries(&matrix)[0]).unwrap();
        let dividends = Matrix::row(ring.clone(), [f, Poly::ZERO, member, g].into_iter().cycle().take(20));
        let [fast, slow] = [Algorithm::F4, Algorithm::Buchberger]
            .map(|algorithm| computed(&matrix, algorithm, Options::default()).remainder(&dividends).unwrap());
        assert_eq!(fast.columns(), slow.columns(), "seed {seed}");
        let mut computation = computed(&matrix, Algorithm::F4, Options::default());
        assert!(computation.contains(&dividends.add(&fast.neg().unwrap()).unwrap()).unwrap());
        assert_eq!(computation.contains(&dividends).unwrap(), fast.is_zero());
    }
}
