//! Laws of the numbers, on random input from a fixed seed.

use m2k_arith::Interrupt;
use m2k_numeric::{Evaluator, Format, Function, Interval, Number, Operation, nearest_fraction, simple_fraction};
use rug::rand::RandState;
use rug::{Float, Integer, Rational};

const FINE: u32 = 200;

fn evaluator() -> Evaluator {
    Evaluator { default_precision: 53, interrupt: Interrupt::default() }
}

/// A multiple of 1/8 between -8 and 8, so that zeros and integers come up.
fn coarse(random: &mut RandState) -> Float {
    Float::with_val(53, f64::from(random.below(129)) / 8.0 - 8.0)
}

/// An interval, and a point in it at a far higher precision.
fn interval_and_point(random: &mut RandState) -> (Number, Number) {
    let low = coarse(random);
    let width = coarse(random).abs() >> random.below(6);
    let point = Float::with_val(FINE, Float::random_bits(random)) * &width + &low;
    (Interval::new(low.clone(), low + width).into(), point.into())
}

fn rectangle_and_point(random: &mut RandState) -> (Number, Number) {
    let ((a, x), (b, y)) = (interval_and_point(random), interval_and_point(random));
    (Number::from_parts(&a, &b, a.kind(), 53), Number::from_parts(&x, &y, x.kind(), FINE))
}

fn assert_encloses(enclosure: &Number, point: &Number, what: &dyn std::fmt::Debug) {
    let is_defined = point.all_floats(Float::is_finite);
    assert!(!is_defined || point.is_within(enclosure), "{what:?}: {point:?} is outside {enclosure:?}");
}

#[test]
fn interval_arithmetic_encloses_that_of_points() {
    let (random, evaluator) = (&mut RandState::new(), evaluator());
    for round in 0..2000 {
        let draw = |random: &mut _, bit: u32| {
            if round >> bit & 1 == 0 { interval_and_point(random) } else { rectangle_and_point(random) }
        };
        let ((a, x), (b, y)) = (draw(random, 0), draw(random, 1));
        for operation in [Operation::Add, Operation::Subtract, Operation::Multiply, Operation::Divide] {
            assert_encloses(
                &a.combine(operation, &b).unwrap(),
                &x.combine(operation, &y).unwrap(),
                &(operation, &a, &b),
            );
        }
        let n = Number::from(random.below(9) as i32 - 4);
        assert_encloses(&evaluator.power(&a, &n).unwrap(), &evaluator.power(&x, &n).unwrap(), &(&a, &n));
        assert_encloses(&evaluator.power(&a, &b).unwrap(), &evaluator.power(&x, &y).unwrap(), &(&a, &b));
        assert_encloses(&a.abs(), &x.abs(), &a);
        if round % 4 == 0 {
            assert_encloses(&evaluator.atan2(&a, &b).unwrap(), &evaluator.atan2(&x, &y).unwrap(), &(&a, &b));
        }
    }
}

#[test]
fn functions_of_intervals_enclose_those_of_points() {
    use Function::*;
    let (random, evaluator) = (&mut RandState::new(), evaluator());
    let elementary = [Sqrt, Exp, Expm1, Log, Log1p, Sin, Cos, Tan, Sec, Csc, Cot, Sinh, Cosh, Tanh, Sech, Csch, Coth];
    let others = [Asin, Acos, Atan, Asinh, Acosh, Atanh, Gamma, LogGamma, Digamma, Zeta, Erf, Erfc, InverseErf];
    for function in elementary.into_iter().chain(others).chain([ExponentialIntegral]) {
        for _ in 0..150 {
            let (interval, point) = interval_and_point(random);
            let [image, value] = [&interval, &point].map(|x| evaluator.unary(function, x).unwrap());
            assert_encloses(&image, &value, &(function, &interval));
        }
    }
}

#[test]
fn inverse_functions_invert() {
    let (random, evaluator) = (&mut RandState::new(), evaluator());
    for _ in 0..5 {
        let [a, b] = [(); 2].map(|()| Number::from(coarse(random).abs() + 0.25));
        let x = Number::from(Float::with_val(53, Float::random_bits(random)));
        for (function, place, mut arguments) in [
            (Function::RegularizedGamma, 1, vec![a.clone(), x.clone()]),
            (Function::RegularizedBeta, 0, vec![x.clone(), a.clone(), b.clone()]),
        ] {
            arguments[place] = evaluator.inverse(function, &arguments).unwrap();
            let error = evaluator.by_balls(function, &arguments).unwrap().minus(&x).unwrap();
            assert!(error.abs().to_real(53) < 1e-9, "{function:?} {arguments:?}");
        }
    }
}

#[test]
fn fractions_approximate_as_promised() {
    let random = &mut RandState::new();
    for _ in 0..500 {
        let x = Float::with_val(2 + random.below(80), Float::random_bits(random)) * coarse(random);
        assert_eq!(Float::with_val(x.prec(), simple_fraction(&x, &Interrupt::default()).unwrap()), x);
        let (exact, height) = (x.to_rational().unwrap(), 1 + random.below(12));
        let distance = |q: Rational| (q - &exact).abs();
        let best = (1..=height).map(|d| distance((exact.clone() * d).round() / d)).min();
        assert_eq!(Some(distance(nearest_fraction(&exact, &height.into()))), best);
    }
}

#[test]
fn decimal_text_is_within_its_accuracy() {
    let random = &mut RandState::new();
    for _ in 0..3000 {
        let x = Float::with_val(53, Rational::from((20_000 - random.below(60), 10u32.pow(random.below(8)))));
        let accuracy = random.below(7) as i32 - 2;
        let format = Format {
            digits: None,
            accuracy: Some(accuracy.into()),
            leading_zeros: 2,
            trailing_zeros: 2,
            separator: "e".into(),
        };
        let read = Float::with_val(53, Float::parse(format.real(&x)).unwrap());
        assert!((read - &x).abs() <= 0.500_001 * 10f64.powi(-accuracy), "{x} became {}", format.real(&x));
    }
}

#[test]
fn factors_are_prime_and_multiply_back() {
    let (random, interrupt) = (&mut RandState::new(), Interrupt::default());
    for bits in 1..45 {
        let [a, b] = [(); 2].map(|()| Integer::from(Integer::random_bits(bits, random)) + 1u32);
        let n = a.square() * b;
        let factors = m2k_flint::primes::factor(&n, &interrupt).unwrap();
        assert!(factors.is_sorted_by(|p, q| p.0 < q.0));
        assert!(factors.iter().all(|(p, _)| m2k_flint::primes::is_prime(p, &interrupt).unwrap()));
        assert_eq!(factors.iter().flat_map(|(p, e)| std::iter::repeat_n(p, *e as usize)).product::<Integer>(), n);
    }
}
