//! Lattice reduction in exact arithmetic (Lenstra, Lenstra and Lovász), for any generating set.

use m2k_arith::{Domain, Error, Result, Scalar};
use m2k_poly::Matrix;
use rug::ops::DivRounding;
use rug::{Integer, Rational};

use crate::dense::{Lines, build, columns, identity, subtract_multiple};

/// A unimodular U such that `matrix * U` is zero columns and then a reduced basis of the lattice that the columns span.
/// With a `block_size` above 1, the basis is also block reduced (Schnorr and Euchner).
pub fn lll(matrix: &Matrix, threshold: &Rational, block_size: usize) -> Result<Matrix> {
    if *matrix.ring().domain() != Domain::Integers || *threshold <= Rational::from((1, 4)) || *threshold > 1 {
        return Err(Error::invalid("expected a matrix over ZZ and a threshold in (1/4, 1]"));
    }
    let count = matrix.column_count();
    let mut lattice = Lattice::new(matrix)?;
    let check = || matrix.ring().interrupt().check();
    lattice.reduce_from(0, threshold, check)?;
    let zeros = lattice.zero_count();
    let mut improving = block_size > 1;
    while improving {
        improving = false;
        for start in zeros..count {
            let block = Block::new(&lattice, start, count.min(start + block_size));
            // The margin keeps rounding errors from passing for progress.
            if let Some(coefficients) = block.shortest_below(threshold.to_f64().min(0.999)) {
                lattice.bring_forward(start, coefficients);
                lattice.reduce_from(start, threshold, check)?;
                improving = true;
            }
        }
    }
    Ok(build(matrix, count, count, |i, j| lattice.change[j][i].clone()))
}

/// A basis of the kernel, by moving only the dependent columns (Cohen, "A course in computational algebraic number
/// theory", algorithm 2.7.2).
pub fn lll_kernel(matrix: &Matrix) -> Result<Matrix> {
    if *matrix.ring().domain() != Domain::Integers {
        return Err(Error::invalid("expected a matrix over ZZ"));
    }
    let count = matrix.column_count();
    let mut lattice = Lattice::new(matrix)?;
    let reduce = |lattice: &mut Lattice, k, j| lattice.size_reduce(k, j, |above, below| above.div_floor(below));
    let mut k = 0;
    while k < count {
        matrix.ring().interrupt().check()?;
        if k == lattice.is_free.len() {
            lattice.orthogonalize_next();
        }
        if k > 0 {
            reduce(&mut lattice, k, k - 1);
            if !lattice.is_free[k] && lattice.is_free[k - 1] {
                lattice.swap(k);
                k = (k - 1).max(1);
                continue;
            }
            (0..k - 1).rev().for_each(|j| reduce(&mut lattice, k, j));
        }
        k += 1;
    }
    let zeros = lattice.zero_count();
    Ok(build(matrix, count, zeros, |i, j| lattice.change[j][i].clone()))
}

/// Consecutive vectors projected past the earlier ones, in floating point, with the first scaled to length 1.
struct Block {
    mu: Vec<Vec<f64>>,
    norms: Vec<f64>,
}

impl Block {
    fn new(lattice: &Lattice, start: usize, end: usize) -> Self {
        let ratio = |above: &Integer, j: usize| Rational::from((above, &lattice.volumes[j]));
        let mu = (start..end).map(|k| (start..k).map(|j| ratio(&lattice.lambda[k][j], j + 1).to_f64()).collect());
        let norm = |k: usize| ratio(&lattice.volumes[k + 1], k);
        Self { mu: mu.collect(), norms: (start..end).map(|k| (norm(k) / norm(start)).to_f64().min(f64::MAX)).collect() }
    }

    /// The coefficients of the shortest nonzero vector, if its squared length is below `bound`.
    fn shortest_below(&self, bound: f64) -> Option<Vec<i64>> {
        let mut best = (bound, None);
        self.search(self.norms.len(), &mut vec![0; self.norms.len()], 0.0, &mut best);
        best.1
    }

    /// The coefficients from `open` on are chosen, and account for the squared length `used`.
    fn search(&self, open: usize, chosen: &mut Vec<i64>, used: f64, best: &mut (f64, Option<Vec<i64>>)) {
        let Some(i) = open.checked_sub(1) else {
            if chosen.iter().any(|&x| x != 0) {
                *best = (used, Some(chosen.clone()));
            }
            return;
        };
        let center = -(open..chosen.len()).map(|j| chosen[j] as f64 * self.mu[j][i]).sum::<f64>();
        for (mut x, step) in [(center.round() as i64, 1), (center.round() as i64 - 1, -1)] {
            let cost = |x: i64| used + (x as f64 - center).powi(2) * self.norms[i];
            while cost(x) < best.0 {
                chosen[i] = x;
                self.search(i, chosen, cost(x), best);
                x += step;
            }
        }
    }
}

/// Generators with their Gram-Schmidt data, as far as they have been reached, in de Weger's integral form.
struct Lattice {
    vectors: Lines,
    change: Lines,
    /// Whether a vector is independent of the earlier ones.
    is_free: Vec<bool>,
    /// `volumes[k]` is the Gram determinant of the free vectors before k.
    volumes: Vec<Integer>,
    /// `lambda[k][j]` is the coefficient of j in k, times `volumes[j + 1]`.
    lambda: Vec<Vec<Integer>>,
}

impl Lattice {
    fn new(matrix: &Matrix) -> Result<Self> {
        let (vectors, change) = (columns(matrix)?, identity(matrix.column_count()));
        Ok(Self { vectors, change, is_free: Vec::new(), volumes: vec![1.into()], lambda: Vec::new() })
    }

    fn zero_count(&self) -> usize {
        self.is_free.iter().take_while(|is_free| !**is_free).count()
    }

    /// The vectors before `k` must be reduced already.
    fn reduce_from(&mut self, mut k: usize, threshold: &Rational, check: impl Fn() -> Result<()>) -> Result<()> {
        // Halves go towards zero.
        let round = |above: Integer, below: &Integer| (above.clone() - u8::from(above.is_positive())).div_floor(below);
        while k < self.vectors.len() {
            check()?;
            if k == self.is_free.len() {
                self.orthogonalize_next();
            }
            if k > 0 {
                self.size_reduce(k, k - 1, round);
                let allowed = self.volumes[k].clone().square() * threshold.numer();
                if self.is_free[k - 1] && self.swapped_volume(k) * threshold.denom() < allowed {
                    self.swap(k);
                    k = (k - 1).max(1);
                    continue;
                }
                (0..k - 1).rev().for_each(|j| self.size_reduce(k, j, round));
            }
            k += 1;
        }
        Ok(())
    }

    /// Makes a combination of the vectors from `start` on the vector at `start`, by Euclid's algorithm on its
    /// coefficients.
    fn bring_forward(&mut self, start: usize, mut coefficients: Vec<i64>) {
        for j in (1..coefficients.len()).rev() {
            while coefficients[j] != 0 {
                let quotient = coefficients[j - 1] / coefficients[j];
                coefficients[j - 1] -= quotient * coefficients[j];
                self.subtract(start + j, start + j - 1, Integer::from(-quotient));
                coefficients.swap(j - 1, j);
                self.swap(start + j);
            }
        }
    }

    fn orthogonalize_next(&mut self) {
        let (k, mut row) = (self.is_free.len(), Vec::new());
        for j in 0..=k {
            let mut inner = Scalar::ZERO;
            let pairs = self.vectors[k].iter().zip(&self.vectors[j]);
            pairs.for_each(|(a, b)| Domain::Integers.add_product(&mut inner, a, b));
            let (mut inner, other) = (inner.numerator().into_owned(), self.lambda.get(j).unwrap_or(&row));
            for i in (0..j).filter(|&i| self.is_free[i]) {
                inner *= &self.volumes[i + 1];
                inner -= &row[i] * &other[i];
                inner.div_exact_mut(&self.volumes[i]);
            }
            row.push(inner);
        }
        let volume = row.pop().filter(|volume| !volume.is_zero());
        self.is_free.push(volume.is_some());
        self.volumes.push(volume.unwrap_or_else(|| self.volumes[k].clone()));
        self.lambda.push(row);
    }

    /// `round` takes the numerator and the denominator of the coefficient plus a half.
    fn size_reduce(&mut self, k: usize, j: usize, round: impl Fn(Integer, &Integer) -> Integer) {
        let (twice, volume) = (Integer::from(&self.lambda[k][j] << 1), &self.volumes[j + 1]);
        if twice.cmp_abs(volume).is_gt() {
            self.subtract(k, j, round(twice + volume, &Integer::from(volume << 1)));
        }
    }

    /// Takes a multiple of the earlier vector j from vector k.
    fn subtract(&mut self, k: usize, j: usize, quotient: Integer) {
        for lines in [&mut self.vectors, &mut self.change] {
            let (earlier, later) = lines.split_at_mut(k);
            subtract_multiple(&Domain::Integers, &mut later[0], &Scalar::from(quotient.clone()), &earlier[j]);
        }
        let (earlier, later) = self.lambda.split_at_mut(k);
        later[0].iter_mut().zip(&earlier[j]).for_each(|(lambda, other)| *lambda -= &quotient * other);
        later[0][j] -= &quotient * &self.volumes[j + 1];
    }

    /// `volumes[k]` times what it would be after `swap(k)`.
    fn swapped_volume(&self, k: usize) -> Integer {
        let square = self.lambda[k][k - 1].clone().square();
        if self.is_free[k] { square + &self.volumes[k - 1] * &self.volumes[k + 1] } else { square }
    }

    /// Exchanges vector k and the free one before it.
    fn swap(&mut self, k: usize) {
        let (old, new) = (self.volumes[k].clone(), self.swapped_volume(k).div_exact(&self.volumes[k]));
        self.vectors.swap(k - 1, k);
        self.change.swap(k - 1, k);
        let lambda = self.lambda[k].pop().unwrap_or_default();
        self.lambda.swap(k - 1, k);
        let later = self.lambda[k + 1..].iter_mut();
        if self.is_free[k] {
            for row in later {
                let (before, after) = (std::mem::take(&mut row[k - 1]), std::mem::take(&mut row[k]));
                row[k] = (before * &self.volumes[k + 1] - &lambda * &after).div_exact(&old);
                row[k - 1] = (after * &new + &lambda * &row[k]).div_exact(&self.volumes[k + 1]);
            }
            self.volumes[k] = new;
        } else if lambda.is_zero() {
            later.for_each(|row| row.swap(k - 1, k));
            self.is_free.swap(k - 1, k);
            self.volumes[k] = self.volumes[k - 1].clone();
        } else {
            let rescale = |value: &mut Integer, by: &Integer| *value = (std::mem::take(value) * by).div_exact(&old);
            for row in later {
                rescale(&mut row[k - 1], &lambda);
                row[k + 1..].iter_mut().for_each(|value| rescale(value, &new));
            }
            self.volumes[k..].iter_mut().for_each(|volume| rescale(volume, &new));
        }
        self.lambda[k].push(lambda);
    }
}
