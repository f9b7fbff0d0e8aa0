//! Hensel lifting of coprime monic factors in T along one more variable x, as power series in s = x / base - 1.

use std::ops::Range;

use fastrand::Rng;

use super::dense::{Dense, Modulus, trimmed};
use super::zippel::{Bivariate, Request};

/// A polynomial in T for each power of s.
pub(super) type Series = Vec<Dense>;

pub(super) fn lift(request: &Request, _: &mut Rng) -> Option<Vec<Bivariate>> {
    let modulus = request.modulus;
    // One order more than the factors need shows whether they are polynomials.
    let series = expansion(modulus, &request.images[0], request.base, request.range.len() + 1)?;
    let mut starts = request.starts.to_vec();
    let rest = starts.iter().fold(series[0].clone(), |rest, start| modulus.divide(&rest, start).0);
    starts.extend(Some(rest).filter(|rest| rest.len() > 1));
    let mut factors = lift_series(modulus, &series, &starts)?;
    factors.truncate(request.starts.len());
    factors.iter().map(|factor| as_polynomial(request, factor)).collect()
}

/// The first orders of an image, made monic.
pub(super) fn expansion(modulus: Modulus, image: &Bivariate, base: u64, orders: usize) -> Option<Series> {
    let scale = modulus.inverse(image.levels().last()?[-image.range.start as usize])?;
    let powers = modulus.product(&modulus.powers(base, &image.range), &vec![scale]);
    let order = |binomials: Dense| {
        let numbers: Vec<u64> = binomials.iter().zip(&powers).map(|(&a, &b)| modulus.mul(a, b)).collect();
        trimmed(image.contract(modulus, &numbers))
    };
    Some(binomials(modulus, &image.range, orders).into_iter().map(order).collect())
}

/// Multiplies a series in s by a power of 1 + s.
pub(super) fn times_binomial(modulus: Modulus, series: &mut [u64], exponent: i32) {
    for _ in 0..exponent {
        (1..series.len()).rev().for_each(|k| series[k] = modulus.add(series[k], series[k - 1]));
    }
}

/// For each order k, the coefficients of s^k in (1 + s)^e.
fn binomials(modulus: Modulus, range: &Range<i32>, orders: usize) -> Vec<Dense> {
    let (zero, mut rows) = (-range.start as usize, vec![vec![1; range.len()]]);
    for k in 1..orders {
        let (above, mut row) = (&rows[k - 1], vec![0; range.len()]);
        (zero + 1..range.len()).for_each(|i| row[i] = modulus.add(row[i - 1], above[i - 1]));
        (0..zero).rev().for_each(|i| row[i] = modulus.sub(row[i + 1], above[i]));
        rows.push(row);
    }
    rows
}

pub(super) fn lift_series(modulus: Modulus, series: &Series, starts: &[Dense]) -> Option<Vec<Series>> {
    let inverse = |start: &Dense| {
        let (others, remainder) = modulus.divide(&series[0], start);
        modulus.inverse_modulo(&others, start).filter(|_| remainder.is_empty())
    };
    let inverses: Vec<Dense> = starts.iter().map(inverse).collect::<Option<_>>()?;
    let mut factors: Vec<Series> = starts.iter().map(|start| vec![start.clone()]).collect();
    // The products of the factors up to each but the last.
    let mut products = vec![factors[0].clone()];
    for i in 1..starts.len() - 1 {
        products.push(vec![modulus.product(&products[i - 1][0], &starts[i])]);
    }
    let one = vec![1];
    for (k, goal) in series.iter().enumerate().skip(1) {
        let middle =
            |(left, right): (&Series, &Series)| modulus.sum_of_products(left[1..].iter().zip(right[1..].iter().rev()));
        let middles: Vec<Dense> = products.iter().zip(&factors[1..]).map(middle).collect();
        let chain = |sum: Dense, (middle, start)| modulus.sum_of_products([(&sum, start), (middle, &one)]);
        let error = modulus.difference(goal, &middles.iter().zip(&starts[1..]).fold(Vec::new(), chain));
        for ((factor, start), inverse) in factors.iter_mut().zip(starts).zip(&inverses) {
            factor.push(modulus.divide(&modulus.product(&modulus.divide(&error, start).1, inverse), start).1);
        }
        products[0].push(factors[0][k].clone());
        for i in 1..products.len() {
            let (left, right) = (&products[i - 1], &factors[i]);
            let sum = modulus.sum_of_products([(&left[k], &right[0]), (&left[0], &right[k]), (&middles[i - 1], &one)]);
            products[i].push(sum);
        }
    }
    Some(factors)
}

/// The Laurent polynomial in x with this expansion, if there is one.
fn as_polynomial(request: &Request, series: &Series) -> Option<Bivariate> {
    let (modulus, range) = (request.modulus, &request.range);
    let scales = modulus.powers(modulus.inverse(request.base)?, range);
    let mut entries = Vec::new();
    for level in 0..series[0].len() {
        let mut row: Dense = series.iter().map(|order| order.get(level).copied().unwrap_or(0)).collect();
        // Times the power of 1 + s that makes it a polynomial, and then in powers of 1 + s.
        times_binomial(modulus, &mut row, -range.start);
        row.pop().filter(|&excess| excess == 0)?;
        for done in 1..row.len() {
            (done..row.len()).rev().for_each(|k| row[k - 1] = modulus.sub(row[k - 1], row[k]));
        }
        entries.extend(row.iter().zip(&scales).map(|(&c, &scale)| modulus.mul(c, scale)));
    }
    Some(Bivariate { range: range.clone(), entries })
}
