//! Real intervals. Every result is rounded outward, so that it contains the exact one.

use crate::Operation;
use rug::Float;
use rug::float::{Constant, Round, Special};
use rug::ops::{AddAssignRound, DivAssignRound, MulAssignRound};
use std::cmp::Ordering;

/// One of MPFR's functions, computed in place with a given rounding.
pub(crate) type Directed = fn(&mut Float, Round) -> Ordering;

/// Both ends have the same precision. It is empty unless `low <= high`.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    pub low: Float,
    pub high: Float,
}

impl Interval {
    pub fn new(low: Float, high: Float) -> Interval {
        let unsigned_zero = |end: Float| if end.is_zero() { end.abs() } else { end };
        Interval { low: unsigned_zero(low), high: unsigned_zero(high) }
    }

    pub fn constant(constant: Constant, precision: u32) -> Interval {
        Interval::from_ends(|round| Float::with_val_round(precision, constant, round).0)
    }

    fn from_ends(end: impl Fn(Round) -> Float) -> Interval {
        Interval::new(end(Round::Down), end(Round::Up))
    }

    pub(crate) fn everything(precision: u32) -> Interval {
        Interval::new(Float::with_val(precision, Special::NegInfinity), Float::with_val(precision, Special::Infinity))
    }

    pub fn precision(&self) -> u32 {
        self.low.prec()
    }

    pub fn is_empty(&self) -> bool {
        !self.low.partial_cmp(&self.high).is_some_and(Ordering::is_le)
    }

    pub(crate) fn contains_zero(&self) -> bool {
        self.low <= 0 && self.high >= 0
    }

    /// The least interval that contains both. They must have the same precision.
    pub fn hull(&self, other: &Interval) -> Interval {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other.clone(),
            (_, true) => self.clone(),
            _ => Interval::new(self.low.clone().min(&other.low), self.high.clone().max(&other.high)),
        }
    }

    pub fn intersection(&self, other: &Interval) -> Interval {
        Interval::new(self.low.clone().max(&other.low), self.high.clone().min(&other.high))
    }

    pub fn negated(&self) -> Interval {
        Interval::new(-self.high.clone(), -self.low.clone())
    }

    pub fn abs(&self) -> Interval {
        if self.contains_zero() {
            Interval::new(Float::new(self.precision()), self.low.clone().abs().max(&self.high))
        } else if self.high < 0 {
            self.negated()
        } else {
            self.clone()
        }
    }

    /// The image under a function that never decreases.
    pub(crate) fn increasing(&self, function: impl Fn(&mut Float, Round) -> Ordering) -> Interval {
        let (mut low, mut high) = (self.low.clone(), self.high.clone());
        function(&mut low, Round::Down);
        function(&mut high, Round::Up);
        Interval::new(low, high)
    }

    pub(crate) fn decreasing(&self, function: impl Fn(&mut Float, Round) -> Ordering) -> Interval {
        Interval { low: self.high.clone(), high: self.low.clone() }.increasing(function)
    }

    /// The image under a function whose extremes lie at the corners. Undefined corners, such as 0·∞, are left out.
    pub(crate) fn corners(
        x: &Interval,
        y: &Interval,
        function: impl Fn(&mut Float, &Float, Round) -> Ordering,
    ) -> Interval {
        Interval::from_ends(|round| {
            let mut extreme = Float::with_val(x.precision(), Special::Nan);
            if x.is_empty() || y.is_empty() {
                return extreme;
            }
            for (a, b) in [(&x.low, &y.low), (&x.low, &y.high), (&x.high, &y.low), (&x.high, &y.high)] {
                let mut corner = a.clone();
                function(&mut corner, b, round);
                extreme = if round == Round::Down { extreme.min(&corner) } else { extreme.max(&corner) };
            }
            extreme
        })
    }

    pub fn combine(&self, operation: Operation, other: &Interval) -> Interval {
        match operation {
            Operation::Add => self.increasing(|end, round| {
                end.add_assign_round(if round == Round::Up { &other.high } else { &other.low }, round)
            }),
            Operation::Subtract => self.combine(Operation::Add, &other.negated()),
            Operation::Multiply => Interval::corners(self, other, |a, b, round| match (a.is_zero(), b.is_zero()) {
                (true, _) => Ordering::Equal,
                (_, true) => rug::ops::AssignRound::assign_round(a, 0, round),
                _ => a.mul_assign_round(b, round),
            }),
            Operation::Divide if other.low < 0 && other.high.is_zero() => {
                self.negated().combine(operation, &other.negated())
            }
            Operation::Divide if other.contains_zero() && (other.low < 0 || other.high.is_zero()) => {
                Interval::everything(self.precision())
            }
            Operation::Divide => Interval::corners(self, other, |a, b, round| a.div_assign_round(b, round)),
        }
    }

    pub(crate) fn reciprocal(&self) -> Interval {
        Interval::from_ends(|_| Float::with_val(self.precision(), 1)).combine(Operation::Divide, self)
    }

    /// Whether it may hold a point (k + `offset`)·π with k even, and one with k odd.
    fn multiples_of_pi(&self, offset: f32) -> [bool; 2] {
        const LARGEST_EXPONENT: i32 = 1 << 20;
        let exponent = self.abs().high.get_exp().unwrap_or(0).max(0);
        if !(self.low.is_finite() && self.high.is_finite()) || exponent > LARGEST_EXPONENT {
            return [true; 2];
        }
        let precision = self.precision() + exponent as u32 + 32;
        let widened = Interval::new(Float::with_val(precision, &self.low), Float::with_val(precision, &self.high));
        let turns = widened.combine(Operation::Divide, &Interval::constant(Constant::Pi, precision));
        let turns = turns.increasing(|end, round| end.add_assign_round(-offset, round));
        let (first, last) = (turns.low.ceil(), turns.high.floor());
        let is_even = (first.clone() >> 1u32).is_integer();
        [is_even, !is_even].map(|matches_first| first < last || first == last && matches_first)
    }

    /// The image under the cosine (`peak` = 0) or the sine (`peak` = 1/2).
    pub(crate) fn wave(&self, function: Directed, peak: f32) -> Interval {
        let at_ends = [self.increasing(function), self.decreasing(function)];
        let [has_peak, has_trough] = self.multiples_of_pi(peak);
        let one = Float::with_val(self.precision(), 1);
        Interval::new(
            if has_trough { -one.clone() } else { at_ends[0].low.clone().min(&at_ends[1].low) },
            if has_peak { one } else { at_ends[0].high.clone().max(&at_ends[1].high) },
        )
    }

    pub(crate) fn tangent(&self) -> Interval {
        match self.multiples_of_pi(0.5) {
            [false, false] => self.increasing(Float::tan_round),
            _ => Interval::everything(self.precision()),
        }
    }

    pub(crate) fn cotangent(&self) -> Interval {
        match self.multiples_of_pi(0.0) {
            [false, false] => self.decreasing(Float::cot_round),
            _ => Interval::everything(self.precision()),
        }
    }

    /// The angles of the points (`x`, `self`).
    pub fn atan2(&self, x: &Interval) -> Interval {
        if self.low < 0 && self.high >= 0 && x.low < 0 {
            let pi = Interval::constant(Constant::Pi, self.precision());
            return pi.hull(&pi.negated());
        }
        Interval::corners(self, x, Float::atan2_round)
    }
}
