//! Seeded random rings and matrices.

use fastrand::Rng;
use m2k_arith::{Domain, GaloisField, Interrupt, Scalar, Zp};
use m2k_groebner::{Algorithm, Computation, Options};
use m2k_poly::{
    Block, Commutation, FreeModule, Matrix, Monoid, MonomialBuf, MonomialOrder, Poly, Position, Ring, SchreyerOrder,
    Vector,
};
use std::sync::Arc;

pub fn prime(p: u32) -> Domain {
    Domain::Prime(Zp::new(p))
}

/// Finite fields without a vector kernel: Galois fields, and primes on either side of 2^63.
pub fn scalar_field(seed: u64) -> Domain {
    let galois = |p, modulus: &[u32]| Domain::Galois(Arc::new(GaloisField::new(Zp::new(p), modulus.to_vec()).unwrap()));
    match seed % 5 {
        0 => galois(2, &[1, 1, 0, 0, 1]),
        1 => galois(3, &[1, 2, 0, 1]),
        2 => galois(7, &[1, 0, 1]),
        3 => Domain::modulo(&4294967291u64.into()).unwrap(),
        _ => Domain::modulo(&(u64::MAX - 58).into()).unwrap(),
    }
}

pub fn plain_ring(domain: Domain, order: MonomialOrder) -> Ring {
    Ring::new(domain, Monoid::new(order), Interrupt::default())
}

pub fn polynomial(ring: &Ring, terms: &[(i64, &[i32])]) -> Poly {
    let mut sum = ring.terms(terms.len());
    for (coefficient, exponents) in terms {
        sum.push(ring.domain().integer(*coefficient), &ring.monoid().encode(exponents).unwrap());
    }
    ring.collect(sum)
}

pub fn computed(matrix: &Matrix, algorithm: Algorithm, options: Options) -> Computation {
    Computation::complete(matrix, Options { algorithm, ..options }).unwrap()
}

pub struct Sampler {
    pub random: Rng,
    pub homogeneous: bool,
}

impl Sampler {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        Self { homogeneous: random.bool(), random }
    }

    fn order(&mut self, n: usize) -> MonomialOrder {
        let weights = |random: &mut Rng, least| (0..n).map(|_| random.i32(least..4)).collect();
        MonomialOrder(match self.random.u32(..8) {
            0 => vec![Block::Lex(n)],
            1 => return MonomialOrder::eliminate(1, n),
            2 => vec![Block::GRevLex(weights(&mut self.random, 1))],
            3 => vec![Block::Weights(weights(&mut self.random, 0)), Block::Lex(n)],
            4 => vec![Block::GRevLex(vec![1]), Block::Position(Position::Down), Block::GRevLex(vec![1; n - 1])],
            5 => vec![Block::Position(Position::Up), Block::GRevLex(vec![1; n])],
            _ => return MonomialOrder::grevlex(n),
        })
    }

    /// A ring in any global order, sometimes with skew variables and sometimes a quotient.
    pub fn ring(&mut self, domain: Domain, variables: usize) -> Arc<Ring> {
        let mut ring = plain_ring(domain, self.order(variables));
        if self.random.u32(..5) == 0 {
            ring = ring.with_commutation(Commutation::Skew((self.random.usize(..2)..variables).collect()));
        } else if self.random.u32(..3) == 0 {
            let relation = self.polynomial(&ring, 2, 3);
            let relations = m2k_groebner::basis(&Matrix::row(Arc::new(ring.clone()), [relation])).unwrap();
            ring = ring.with_relations(relations.columns().iter().map(|column| column.get(0)).collect());
        }
        Arc::new(ring)
    }

    fn monomial(&mut self, ring: &Ring, degree: u32) -> MonomialBuf {
        let mut exponents = vec![0; ring.variables()];
        for _ in 0..degree {
            exponents[self.random.usize(..ring.variables())] += 1;
        }
        ring.monoid().encode(&exponents).unwrap()
    }

    pub fn polynomial(&mut self, ring: &Ring, degree: u32, terms: usize) -> Poly {
        let mut sum = ring.terms(terms);
        for _ in 0..terms {
            let degree =
                if self.homogeneous { degree } else { self.random.u32(..=degree).max(self.random.u32(..=degree)) };
            let monomial = self.monomial(ring, degree);
            let coefficient: Scalar = match ring.domain() {
                Domain::Galois(field) => self.random.u32(..field.order()).into(),
                domain => domain.integer(self.random.i64(-9..10)),
            };
            if ring.skew_variables().iter().all(|&variable| ring.monoid().exponent(&monomial, variable) < 2) {
                sum.push(coefficient, &monomial);
            }
        }
        ring.reduce(ring.collect(sum)).unwrap()
    }

    /// A free module, sometimes with a Schreyer order.
    pub fn module(&mut self, ring: &Ring, rank: usize) -> FreeModule {
        let module = FreeModule::of_rank(ring.monoid(), rank);
        if self.random.u32(..4) > 0 {
            return module;
        }
        let mut ranks: Vec<usize> = (0..rank).collect();
        self.random.shuffle(&mut ranks);
        module.with_schreyer_order(SchreyerOrder {
            monomials: (0..rank).map(|_| self.monomial(ring, 2)).collect(),
            ranks,
        })
    }

    pub fn matrix(
        &mut self,
        ring: &Arc<Ring>,
        target: FreeModule,
        columns: usize,
        degree: u32,
        terms: usize,
    ) -> Matrix {
        let column = |_| -> Vector {
            let degree = self.random.u32(degree.max(2) - 1..=degree);
            (0..target.rank()).map(|row| (row, self.polynomial(ring, degree, terms))).collect()
        };
        let columns = (0..columns).map(column).collect();
        Matrix::from_columns(ring.clone(), target, columns)
    }

    /// A matrix that any algorithm handles in a moment.
    pub fn small_matrix(&mut self, domain: Domain) -> Matrix {
        let (ring, rank) = (self.ring(domain, 3), self.random.usize(1..3));
        let (target, columns) = (self.module(&ring, rank), self.random.usize(2..5));
        self.matrix(&ring, target, columns, 4 - rank as u32, 4 - rank)
    }
}
