//! Approximation by continued fractions.

use m2k_arith::{Interrupt, Result};
use rug::{Float, Integer, Rational};

/// The last two convergents, as numerator and denominator.
struct Convergents {
    previous: (Integer, Integer),
    current: (Integer, Integer),
}

impl Convergents {
    fn new() -> Convergents {
        Convergents { previous: (0.into(), 1.into()), current: (1.into(), 0.into()) }
    }

    fn next_with(&self, term: &Integer) -> (Integer, Integer) {
        ((&self.previous.0 + term * &self.current.0).into(), (&self.previous.1 + term * &self.current.1).into())
    }

    fn push(&mut self, term: &Integer) {
        let next = self.next_with(term);
        self.previous = std::mem::replace(&mut self.current, next);
    }
}

/// A fraction with a small denominator that rounds to the finite number `x`.
pub fn simple_fraction(x: &Float, interrupt: &Interrupt) -> Result<Rational> {
    let mut convergents = Convergents::new();
    // Rounding the remainders lets 1e-20 come out as 1/10^20; their errors can also lead astray for good.
    let mut remainder = x.clone();
    for _ in 0..x.prec() {
        let Some(term) = remainder.to_integer() else { break };
        convergents.push(&term);
        let fraction = Rational::from(convergents.current.clone());
        if Float::with_val(x.prec(), &fraction) == *x {
            return Ok(fraction);
        }
        remainder = (remainder - term).recip();
        interrupt.check()?;
    }
    let (mut remainder, mut convergents) = (x.to_rational().unwrap_or_default(), Convergents::new());
    loop {
        let (fractional, term) = remainder.fract_round(Integer::new());
        convergents.push(&term);
        let fraction = Rational::from(convergents.current.clone());
        if fractional.is_zero() || Float::with_val(x.prec(), &fraction) == *x {
            return Ok(fraction);
        }
        remainder = fractional.recip();
        interrupt.check()?;
    }
}

/// The fraction nearest to `x` whose denominator is at most `height`, which must be positive.
pub fn nearest_fraction(x: &Rational, height: &Integer) -> Rational {
    let (mut remainder, mut convergents) = (x.clone(), Convergents::new());
    loop {
        let (fractional, term) = remainder.fract_floor(Integer::new());
        if convergents.next_with(&term).1 > *height {
            let largest_term = Integer::from(height - &convergents.previous.1) / &convergents.current.1;
            let [convergent, between] =
                [convergents.current.clone(), convergents.next_with(&largest_term)].map(Rational::from);
            let distance = |q: &Rational| Rational::from(q - x).abs();
            return if distance(&between) < distance(&convergent) { between } else { convergent };
        }
        convergents.push(&term);
        if fractional.is_zero() {
            return convergents.current.into();
        }
        remainder = fractional.recip();
    }
}
