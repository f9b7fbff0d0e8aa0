//! Polynomials in one variable modulo a prime of at most 56 bits, as lists of coefficients with the constant first.

pub(super) type Dense = Vec<u64>;

/// Sums of up to 2^16 products fit in 128 bits, and are reduced once.
#[derive(Clone, Copy)]
pub(super) struct Modulus {
    pub(super) prime: u64,
    /// floor((2^128 - 1) / prime), for Barrett reduction.
    reciprocal: u128,
}

impl Modulus {
    pub(super) fn new(prime: u64) -> Self {
        Self { prime, reciprocal: u128::MAX / u128::from(prime) }
    }

    pub(super) fn next(self) -> Self {
        Self::new(rug::Integer::from(self.prime).next_prime().to_u64_wrapping())
    }

    #[inline]
    pub(super) fn reduce(self, n: u128) -> u64 {
        let high = |a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> 64) as u64;
        let (n1, n0, r1, r0) = ((n >> 64) as u64, n as u64, (self.reciprocal >> 64) as u64, self.reciprocal as u64);
        // The low word of a quotient that is too small by at most 3.
        let quotient = n1.wrapping_mul(r1).wrapping_add(high(n1, r0)).wrapping_add(high(n0, r1));
        let rest = n0.wrapping_sub(quotient.wrapping_mul(self.prime));
        let rest = rest.min(rest.wrapping_sub(2 * self.prime));
        rest.min(rest.wrapping_sub(self.prime))
    }

    #[inline]
    pub(super) fn add(self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.prime))
    }

    #[inline]
    pub(super) fn sub(self, a: u64, b: u64) -> u64 {
        self.add(a, self.prime - b)
    }

    #[inline]
    pub(super) fn mul(self, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(a) * u128::from(b))
    }

    #[inline]
    pub(super) fn dot<'a>(self, a: impl IntoIterator<Item = &'a u64>, b: impl IntoIterator<Item = &'a u64>) -> u64 {
        self.reduce(a.into_iter().zip(b).map(|(&a, &b)| u128::from(a) * u128::from(b)).sum())
    }

    pub(super) fn inverse(self, a: u64) -> Option<u64> {
        let (mut remainders, mut factors) = ((self.prime, a), (0i64, 1i64));
        while remainders.1 != 0 {
            let quotient = remainders.0 / remainders.1;
            remainders = (remainders.1, remainders.0 % remainders.1);
            factors = (factors.1, factors.0 - quotient as i64 * factors.1);
        }
        (remainders.0 == 1).then(|| factors.0.rem_euclid(self.prime as i64) as u64)
    }

    /// The powers of a nonzero `base`, for a range of exponents that holds 0.
    pub(super) fn powers(self, base: u64, exponents: &std::ops::Range<i32>) -> Vec<u64> {
        let inverse = if exponents.start < 0 { self.inverse(base).unwrap_or(0) } else { 1 };
        let lowest = (exponents.start..0).fold(1, |power, _| self.mul(power, inverse));
        std::iter::successors(Some(lowest), |&power| Some(self.mul(power, base))).take(exponents.len()).collect()
    }

    pub(super) fn monic(self, f: Dense) -> Option<Dense> {
        let inverse = self.inverse(*f.last()?)?;
        Some(f.into_iter().map(|c| self.mul(c, inverse)).collect())
    }

    pub(super) fn difference(self, f: &[u64], g: &[u64]) -> Dense {
        let at = |f: &[u64], i: usize| f.get(i).copied().unwrap_or(0);
        trimmed((0..f.len().max(g.len())).map(|i| self.sub(at(f, i), at(g, i))).collect())
    }

    pub(super) fn sum_of_products<'a>(self, pairs: impl IntoIterator<Item = (&'a Dense, &'a Dense)>) -> Dense {
        let mut sums = Vec::<u128>::new();
        for (f, g) in pairs {
            let (short, long) = if f.len() < g.len() { (f, g) } else { (g, f) };
            sums.resize(sums.len().max((f.len() + g.len()).saturating_sub(1)), 0);
            for (shift, &a) in short.iter().enumerate().filter(|(_, a)| **a != 0) {
                sums[shift..].iter_mut().zip(long).for_each(|(sum, &b)| *sum += u128::from(a) * u128::from(b));
            }
        }
        trimmed(sums.into_iter().map(|sum| self.reduce(sum)).collect())
    }

    pub(super) fn product(self, f: &Dense, g: &Dense) -> Dense {
        self.sum_of_products([(f, g)])
    }

    /// Quotient and remainder by a `g` whose last coefficient is not zero.
    pub(super) fn divide(self, f: &[u64], g: &[u64]) -> (Dense, Dense) {
        let (degree, lead) = (g.len() - 1, g[g.len() - 1]);
        let inverse = if lead == 1 { 1 } else { self.inverse(lead).unwrap_or(0) };
        let mut quotient = vec![0; f.len().saturating_sub(degree)];
        for i in (0..quotient.len()).rev() {
            let known = self.dot(&quotient[i + 1..], g[..degree].iter().rev());
            quotient[i] = self.mul(self.sub(f[i + degree], known), inverse);
        }
        let rest = |i: usize| self.sub(f[i], self.dot(&quotient, g[..=i].iter().rev()));
        let remainder = trimmed((0..degree.min(f.len())).map(rest).collect());
        (quotient, remainder)
    }

    /// The monic greatest common divisor; none for two zeros.
    pub(super) fn gcd(self, f: Dense, g: Dense) -> Option<Dense> {
        let (mut f, mut g) = (trimmed(f), trimmed(g));
        while !g.is_empty() {
            let remainder = self.divide(&f, &g).1;
            f = std::mem::replace(&mut g, remainder);
        }
        self.monic(f)
    }

    /// The inverse of `f` modulo `modulus`.
    pub(super) fn inverse_modulo(self, f: &[u64], modulus: &[u64]) -> Option<Dense> {
        let (mut current, mut next) = ((modulus.to_vec(), Vec::new()), (self.divide(f, modulus).1, vec![1]));
        while !next.0.is_empty() {
            let (quotient, remainder) = self.divide(&current.0, &next.0);
            let factor = self.difference(&current.1, &self.product(&quotient, &next.1));
            current = std::mem::replace(&mut next, (remainder, factor));
        }
        let &[constant] = &current.0[..] else { return None };
        Some(self.product(&current.1, &vec![self.inverse(constant)?]))
    }
}

pub(super) fn trimmed(mut f: Dense) -> Dense {
    f.truncate(f.iter().rposition(|&c| c != 0).map_or(0, |last| last + 1));
    f
}

/// Finds the coefficients c from the sums of c[i] nodes[i]^j, for j = 1, 2, ... (a transposed Vandermonde system).
pub(super) struct PowerSums {
    modulus: Modulus,
    /// The monic polynomial whose roots are the nodes.
    master: Dense,
    inverse_rows: Vec<Dense>,
}

impl PowerSums {
    /// None unless the nodes are distinct and not zero.
    pub(super) fn new(modulus: Modulus, nodes: &[u64]) -> Option<Self> {
        let linear = |node: u64| vec![modulus.sub(0, node), 1];
        let master = nodes.iter().fold(vec![1], |product, &node| modulus.product(&product, &linear(node)));
        let row = |&node: &u64| {
            let (mut row, mut carry, mut value) = (vec![0; nodes.len()], 0, 0);
            for (entry, &c) in row.iter_mut().zip(&master[1..]).rev() {
                carry = modulus.add(c, modulus.mul(carry, node));
                (*entry, value) = (carry, modulus.mul(modulus.add(value, carry), node));
            }
            Some(modulus.product(&row, &vec![modulus.inverse(value)?]))
        };
        let inverse_rows = nodes.iter().map(row).collect::<Option<_>>()?;
        Some(Self { modulus, master, inverse_rows })
    }

    /// None if the sums beyond the number of nodes contradict the others.
    pub(super) fn solve(&self, sums: &[u64]) -> Option<Vec<u64>> {
        let agrees = sums.windows(self.master.len()).take(2).all(|run| self.modulus.dot(run, &self.master) == 0);
        agrees.then(|| self.inverse_rows.iter().map(|row| self.modulus.dot(row, sums)).collect())
    }
}
