//! Lattice reduction in exact arithmetic (Lenstra, Lenstra and Lovász), for any generating set.

use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_poly::Matrix;
use rug::{Integer, Rational};

use crate::dense::{Lines, build, columns, identity, subtract_multiple};

/// A reduced basis B of the lattice that the columns span, and a unimodular U with `matrix * U = (0 | B)`.
pub fn lll(matrix: &Matrix, threshold: &Rational) -> Result<(Matrix, Matrix)> {
    if *matrix.ring().domain() != Domain::Integers || *threshold <= Rational::from((1, 4)) || *threshold > 1 {
        return Err(Error::invalid("expected a matrix over ZZ and a threshold in (1/4, 1]"));
    }
    let count = matrix.column_count();
    let mut lattice = Lattice { vectors: columns(matrix)?, change: identity(count), mu: Vec::new(), norms: Vec::new() };
    let mut k = 0;
    while k < count {
        matrix.ring().interrupt().check()?;
        if k == lattice.norms.len() {
            lattice.orthogonalize_next();
        }
        if k > 0 {
            lattice.size_reduce(k, k - 1);
            let allowed = (threshold.clone() - lattice.mu[k][k - 1].clone().square()) * &lattice.norms[k - 1];
            if lattice.norms[k] < allowed {
                lattice.swap(k);
                k = (k - 1).max(1);
                continue;
            }
            (0..k - 1).rev().for_each(|j| lattice.size_reduce(k, j));
        }
        k += 1;
    }
    let zeros = lattice.norms.iter().take_while(|norm| norm.is_zero()).count();
    let basis = build(matrix, matrix.row_count(), count - zeros, |i, j| lattice.vectors[zeros + j][i].clone());
    Ok((basis, build(matrix, count, count, |i, j| lattice.change[j][i].clone())))
}

/// Generators with their Gram-Schmidt coefficients and squared lengths, as far as they have been reached.
struct Lattice {
    vectors: Lines,
    change: Lines,
    mu: Vec<Vec<Rational>>,
    norms: Vec<Rational>,
}

impl Lattice {
    fn orthogonalize_next(&mut self) {
        let k = self.norms.len();
        self.mu.push(Vec::new());
        for j in 0..=k {
            let products = self.vectors[k]
                .iter()
                .zip(&self.vectors[j])
                .map(|(a, b)| Integer::from(&*a.numerator() * &*b.numerator()));
            let mut inner = Rational::from(products.sum::<Integer>());
            (0..j).for_each(|i| inner -= self.mu[j][i].clone() * &self.mu[k][i] * &self.norms[i]);
            match self.norms.get(j) {
                Some(norm) => self.mu[k].push(if norm.is_zero() { Rational::new() } else { inner / norm }),
                None => self.norms.push(inner),
            }
        }
    }

    fn size_reduce(&mut self, k: usize, j: usize) {
        let half = Rational::from((1, 2));
        if *self.mu[k][j].as_abs() <= half {
            return;
        }
        let quotient = (self.mu[k][j].clone().abs() - half).ceil() * self.mu[k][j].cmp0() as i32;
        for lines in [&mut self.vectors, &mut self.change] {
            let (earlier, later) = lines.split_at_mut(k);
            subtract_multiple(&Domain::Integers, &mut later[0], &Scalar::from(quotient.clone()), &earlier[j]);
        }
        let (earlier, later) = self.mu.split_at_mut(k);
        later[0].iter_mut().zip(&earlier[j]).for_each(|(mu, other)| *mu -= quotient.clone() * other);
        later[0][j] -= quotient;
    }

    fn swap(&mut self, k: usize) {
        self.vectors.swap(k - 1, k);
        self.change.swap(k - 1, k);
        let mu = self.mu[k].pop().unwrap_or_default();
        self.mu.swap(k - 1, k);
        let norm = mu.clone().square() * &self.norms[k - 1] + &self.norms[k];
        let (new_mu, next_norm) = match norm.is_zero() {
            true => (Rational::new(), self.norms[k - 1].clone()),
            false => (mu.clone() * &self.norms[k - 1] / &norm, self.norms[k].clone() * &self.norms[k - 1] / &norm),
        };
        let vanishes = next_norm.is_zero();
        for row in &mut self.mu[k + 1..] {
            let rest = row[k - 1].clone() - mu.clone() * &row[k];
            row[k - 1] = new_mu.clone() * &rest + &row[k];
            row[k] = if vanishes { Rational::new() } else { rest };
        }
        self.mu[k].push(new_mu);
        (self.norms[k - 1], self.norms[k]) = (norm, next_norm);
    }
}
