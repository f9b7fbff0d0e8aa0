//! Decompositions multiply back, on random matrices from a fixed seed.

use std::sync::Arc;

use m2k_arith::{Domain, GaloisField, Interrupt, Scalar, Zp};
use m2k_linalg::{
    MutableMatrix, determinant, echelon_form, eigenvectors, kernel, least_squares, lll, lu, pivot_columns, product, qr,
    solve, svd,
};
use m2k_poly::{FreeModule, Matrix, Monoid, Ring};
use rug::rand::RandState;

const SHAPES: [(usize, usize); 9] = [(0, 2), (1, 1), (3, 3), (2, 3), (3, 2), (5, 5), (3, 6), (6, 3), (12, 12)];

fn matrix(domain: &Domain, (rows, columns): (usize, usize), mut entry: impl FnMut(usize, usize) -> Scalar) -> Matrix {
    let ring = Arc::new(Ring::new(domain.clone(), Monoid::trivial(), Interrupt::default()));
    let entries = (0..columns).map(|j| (0..rows).map(|i| (i, ring.constant(entry(i, j)))).collect()).collect();
    let [target, source] = [rows, columns].map(|rank| FreeModule::of_rank(ring.monoid(), rank));
    Matrix::new(ring, target, source, entries)
}

fn random_matrix(domain: &Domain, shape: (usize, usize), random: &mut RandState) -> Matrix {
    matrix(domain, shape, |_, _| match domain {
        Domain::Complexes(bits) => rug::Complex::with_val(*bits, (random.below(9), random.below(9))).into(),
        _ => domain.integer(i64::from(random.below(9)) - 4),
    })
}

fn assert_close(a: &Matrix, b: &Matrix) {
    for entry in a.add(&b.neg().unwrap()).unwrap().rows().concat() {
        assert!(*entry.as_constant().unwrap().to_complex(53).abs().real() < 1e-11);
    }
}

#[test]
fn elimination_is_consistent() {
    let mut random = RandState::new();
    let galois = Domain::Galois(Arc::new(GaloisField::new(Zp::new(3), vec![1, 0, 1]).unwrap()));
    for domain in [Domain::Rationals, Domain::Prime(Zp::new(3)), galois, Domain::Reals(53)] {
        for shape in SHAPES {
            let a = random_matrix(&domain, shape, &mut random);
            let null = kernel(&a).unwrap();
            assert_eq!(pivot_columns(&a).unwrap().len() + null.column_count(), shape.1);
            assert_close(
                &product(&a, &null).unwrap(),
                &matrix(&domain, (shape.0, null.column_count()), |_, _| Scalar::ZERO),
            );
            let b = a.mul(&random_matrix(&domain, (shape.1, 2), &mut random)).unwrap();
            assert_close(&a.mul(&solve(&a, &b).unwrap().unwrap()).unwrap(), &b);
            let parts = lu(&a).unwrap();
            assert_close(&parts.lower.mul(&parts.upper).unwrap(), &a.select_rows(&parts.permutation));
            if shape.0 == shape.1 {
                let [quick, expanded] =
                    [determinant(&a).unwrap(), a.cofactor_determinant().unwrap().as_constant().unwrap()];
                let error = domain.sub(&quick, &expanded).to_real(53).abs();
                assert!(
                    error <= if domain.is_exact() { 0.0 } else { 1e-11 * (1.0 + quick.to_real(53).to_f64().abs()) }
                );
            }
        }
    }
}

#[test]
fn sparse_and_dense_elimination_find_the_same_pivots() {
    let mut random = RandState::new();
    for domain in [Domain::Rationals, Domain::Prime(Zp::new(2)), Domain::Prime(Zp::new(101))] {
        for shape in [(30, 30), (20, 60), (60, 20), (150, 150)] {
            let a = matrix(&domain, shape, |_, _| match random.below(shape.0 as u32) {
                n @ 0..2 => domain.integer(2 * i64::from(n) - 1),
                _ => Scalar::ZERO,
            });
            let rows = echelon_form(&a).unwrap().rows();
            let leads: Vec<usize> = rows.iter().filter_map(|row| row.iter().position(|c| !c.is_zero())).collect();
            assert_eq!(pivot_columns(&a).unwrap(), leads);
        }
    }
}

#[test]
fn floating_point_decompositions_multiply_back() {
    let mut random = RandState::new();
    for domain in [Domain::Reals(53), Domain::Complexes(53), Domain::Complexes(80)] {
        for shape in SHAPES {
            let a = random_matrix(&domain, shape, &mut random);
            let diagonal = |values: &[Scalar]| {
                matrix(&domain, shape, |i, j| if i == j { values[i].clone() } else { Scalar::ZERO })
            };
            let (q, r) = qr(&a).unwrap();
            assert_close(&q.mul(&r).unwrap(), &a);
            let (values, u, v) = svd(&a).unwrap();
            assert_close(&u.mul(&diagonal(&values)).unwrap().mul(&v).unwrap(), &a);
            assert_close(&a.mul(&least_squares(&a, &a).unwrap()).unwrap(), &a);
            if shape.0 == shape.1 && matches!(domain, Domain::Complexes(_)) {
                let (values, vectors) = eigenvectors(&a).unwrap();
                assert_close(&a.mul(&vectors).unwrap(), &vectors.mul(&diagonal(&values)).unwrap());
            }
        }
    }
}

#[test]
fn lattice_reduction_is_unimodular() {
    let mut random = RandState::new();
    for shape in SHAPES {
        let a = random_matrix(&Domain::Integers, shape, &mut random);
        for block_size in [0, 4] {
            let change = lll(&a, &(3, 4).into(), block_size).unwrap();
            assert!(Domain::Integers.is_unit(&determinant(&change).unwrap()));
            let reduced = a.mul(&change).unwrap();
            let basis = reduced.columns().iter().skip_while(|column| column.entries().is_empty());
            assert_eq!(basis.count(), pivot_columns(&a).unwrap().len());
        }
    }
}

#[test]
fn large_products_have_the_rank_of_their_factors() {
    let mut random = RandState::new();
    let galois = Domain::Galois(Arc::new(GaloisField::new(Zp::new(3), vec![1, 0, 1]).unwrap()));
    let primes = [2u64, 32003, 8_388_593, 2_147_483_647, (1 << 61) - 1].map(|p| Domain::modulo(&p.into()).unwrap());
    for domain in primes.into_iter().chain([galois, Domain::Rationals]) {
        for (rows, rank, columns) in [(40, 0, 40), (70, 9, 90), (50, 48, 70), (90, 33, 70)] {
            let [left, right] = [(rows, rank), (rank, columns)].map(|shape| random_matrix(&domain, shape, &mut random));
            let a = left.mul(&right).unwrap();
            let null = kernel(&a).unwrap();
            assert_eq!(pivot_columns(&a).unwrap(), pivot_columns(&right).unwrap());
            assert_eq!((pivot_columns(&a).unwrap().len(), null.column_count()), (rank, columns - rank));
            assert!(a.mul(&null).unwrap().columns().iter().all(|column| column.is_zero()));
            let b = a.mul(&random_matrix(&domain, (columns, 2), &mut random)).unwrap();
            assert_eq!(a.mul(&solve(&a, &b).unwrap().unwrap()).unwrap().columns(), b.columns());
            let flipped = a.transpose();
            assert_eq!(product(&a, &flipped).unwrap().columns(), a.mul(&flipped).unwrap().columns());
            assert_eq!(MutableMatrix::new(&a).unwrap().rank().unwrap(), rank);
        }
    }
}
