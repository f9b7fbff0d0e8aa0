/// Arithmetic modulo a prime below 2^32, on residues in `0..p`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zp {
    p: u32,
    /// floor((2^64 - 1) / p), for Barrett reduction.
    reciprocal: u64,
}

impl Zp {
    pub fn new(p: u32) -> Self {
        debug_assert!(p >= 2);
        Self { p, reciprocal: u64::MAX / u64::from(p) }
    }

    #[inline]
    pub fn prime(self) -> u32 {
        self.p
    }

    #[inline]
    pub fn reduce(self, n: u64) -> u32 {
        let p = u64::from(self.p);
        let quotient = ((u128::from(n) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = n - quotient * p;
        (if rest >= p { rest - p } else { rest }) as u32
    }

    #[inline]
    pub fn reduce_signed(self, n: i64) -> u32 {
        let magnitude = self.reduce(n.unsigned_abs());
        if n < 0 { self.neg(magnitude) } else { magnitude }
    }

    /// The representative in (-p/2, p/2].
    pub fn balanced(self, a: u32) -> i64 {
        if a > self.p / 2 { i64::from(a) - i64::from(self.p) } else { i64::from(a) }
    }

    #[inline]
    pub fn add(self, a: u32, b: u32) -> u32 {
        let sum = u64::from(a) + u64::from(b);
        sum.min(sum.wrapping_sub(u64::from(self.p))) as u32
    }

    #[inline]
    pub fn neg(self, a: u32) -> u32 {
        if a == 0 { 0 } else { self.p - a }
    }

    #[inline]
    pub fn sub(self, a: u32, b: u32) -> u32 {
        self.add(a, self.neg(b))
    }

    #[inline]
    pub fn mul(self, a: u32, b: u32) -> u32 {
        self.reduce(u64::from(a) * u64::from(b))
    }

    pub fn pow(self, mut base: u32, mut exponent: u64) -> u32 {
        let mut power = 1;
        while exponent > 0 {
            if exponent & 1 == 1 {
                power = self.mul(power, base);
            }
            base = self.mul(base, base);
            exponent >>= 1;
        }
        power
    }

    /// The inverse of a nonzero residue.
    pub fn inverse(self, a: u32) -> u32 {
        debug_assert!(a != 0);
        let (mut r0, mut r1) = (self.p, a);
        let (mut t0, mut t1) = (0i64, 1i64);
        while r1 != 0 {
            let quotient = r0 / r1;
            (r0, r1) = (r1, r0 - quotient * r1);
            (t0, t1) = (t1, t0 - i64::from(quotient) * t1);
        }
        self.reduce_signed(t0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_wide_arithmetic() {
        for p in [2u32, 3, 32003, 2147483647, 4294967291] {
            let field = Zp::new(p);
            for n in [0, 1, u64::from(p), u64::from(p) * u64::from(p - 1), u64::MAX - 1, u64::MAX] {
                let a = field.reduce(n);
                assert_eq!(u64::from(a), n % u64::from(p));
                assert_eq!(field.add(a, field.neg(a)), 0);
                assert!(a == 0 || field.mul(a, field.inverse(a)) == 1);
            }
        }
    }
}
