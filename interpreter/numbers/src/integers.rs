//! Bits, divisors and counting functions of integers.

use crate::operand::{Raise, interrupt};
use m2k_arith::stoppable;
use m2k_flint::interruptibly;
use m2k_numeric::check_size;
use m2k_runtime::{Method, Result, Value, Vm, bail, operators};
use rug::integer::IntegerExt64;
use rug::{Complete, Integer, Rational};

pub fn register(vm: &mut Vm) {
    install(vm, "&", |a, b| Some(a & b), |a, b| a & b);
    install(vm, "|", |a, b| Some(a | b), |a, b| a | b);
    install(vm, "^^", |a, b| Some(a ^ b), |a, b| a ^ b);
    vm.install("~", "ZZ", |n: Integer| !n);
    vm.install("<<", "ZZ ZZ", shift);
    vm.install(">>", "ZZ ZZ", |n: Value, places: i64| shift(n, places.saturating_neg()));
    for (name, remainder) in [("even", 0), ("odd", 1)] {
        vm.function(name, move |vm: &mut Vm, n: Value| match n {
            Value::Int(small) => Ok(small & 1 == remainder),
            _ => vm.binary(operators::REMAINDER, &n, &Value::Int(2)).map(|rest| rest == Value::Int(remainder)),
        });
    }
    vm.install("quotientRemainder", "ZZ ZZ", |vm: &mut Vm, a: Value, b: Value| {
        Ok((vm.binary(operators::QUOTIENT, &a, &b)?, vm.binary(operators::REMAINDER, &a, &b)?))
    });

    for (name, of_nothing) in [("gcd", 0), ("lcm", 1)] {
        let method = vm.method(name, Method { binary: true, ..Method::default() });
        vm.install_method(&method, &[], vm.native(move || of_nothing));
        vm.install(name, "ZZ|QQ", |x: Value| x);
    }
    for signature in ["QQ ZZ|QQ", "ZZ QQ"] {
        vm.install("gcd", signature, |a: Rational, b: Rational| {
            Rational::from((a.numer().gcd_ref(b.numer()).complete(), a.denom().lcm_ref(b.denom()).complete()))
        });
        vm.install("lcm", signature, |a: Rational, b: Rational| {
            Rational::from((a.numer().lcm_ref(b.numer()).complete(), a.denom().gcd_ref(b.denom()).complete()))
        });
    }
    install(vm, "gcd", small_gcd, |a, b| a.gcd(&b));
    install(vm, "lcm", |a, b| a.checked_div(small_gcd(a, b)?)?.checked_mul(b)?.checked_abs(), |a, b| a.lcm(&b));
    vm.install("gcdCoefficients", "ZZ ZZ", |a: Integer, b: Integer| {
        let found = on_large(a, b, |a, b| a.extended_gcd(b, Integer::new()))?;
        Ok(Value::sequence(<[Integer; 3]>::from(found).map(Value::from)))
    });
    vm.install("powermod", "ZZ ZZ ZZ", power_modulo);
    vm.install("!", "ZZ", factorial);
    vm.install("binomial", "ZZ ZZ", binomial);
    vm.install("changeBase", "ZZ ZZ", digits);
    vm.install("changeBase", "String ZZ", from_digits);
    vm.install("changeBase", "String ZZ ZZ", |text: String, old: i32, new: i32| digits(from_digits(text, old)?, new));
}

/// `small` gives `None` where a machine word will not do.
fn install(vm: &Vm, name: &str, small: fn(i64, i64) -> Option<i64>, large: fn(Integer, Integer) -> Integer) {
    vm.install(name, "ZZ ZZ", move |a: Value, b: Value| match (&a, &b) {
        (Value::Int(a), Value::Int(b)) if let Some(result) = small(*a, *b) => Ok(Value::Int(result)),
        _ => on_large(a.to()?, b.to()?, large).map(Value::from),
    });
}

fn on_large<T: Send>(a: Integer, b: Integer, operation: fn(Integer, Integer) -> T) -> Result<T> {
    const SLOW_LIMBS: usize = 1 << 14;
    stoppable(a.as_limbs().len().min(b.as_limbs().len()) > SLOW_LIMBS, move || operation(a, b)).raise()
}

fn small_gcd(a: i64, b: i64) -> Option<i64> {
    num_integer::gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok()
}

/// A shift to the right rounds toward zero.
fn shift(n: Value, places: i64) -> Result {
    if let (Value::Int(small), -63..=63) = (&n, places) {
        let scale = 1i128 << places.abs();
        let shifted = if places < 0 { i128::from(*small) / scale } else { i128::from(*small) * scale };
        return Ok(i64::try_from(shifted).map_or_else(|_| Integer::from(shifted).into(), Value::Int));
    }
    let (n, distance) = (n.to::<Integer>()?, usize::try_from(places.unsigned_abs())?);
    if places < 0 || n.is_zero() {
        return Ok(((n.clone().abs() >> distance) * n.signum()).into());
    }
    check_size(n.significant_bits_64() as f64 + places as f64).raise()?;
    Ok((n << distance).into())
}

fn power_modulo(vm: &mut Vm, base: Integer, exponent: Integer, modulus: Integer) -> Result<Integer> {
    if modulus.is_zero() {
        bail!("division by zero");
    }
    let is_slow = (modulus.significant_bits_64() as f64).powi(2) * exponent.significant_bits_64() as f64 > 1e11;
    let power = move || base.pow_mod(&exponent, &modulus.as_abs()).map_err(|base| (base, modulus));
    match interruptibly(&interrupt(vm), is_slow, power).raise()? {
        Ok(power) => Ok(power),
        Err((base, modulus)) => bail!("{base} is not invertible mod {modulus}"),
    }
}

fn factorial(vm: &mut Vm, n: u32) -> Result<Integer> {
    let is_slow = check_size(f64::from(n) * f64::from(n).log2()).raise()?;
    interruptibly(&interrupt(vm), is_slow, move || Integer::factorial(n).into()).raise()
}

fn binomial(vm: &mut Vm, n: Integer, k: Integer) -> Result<Integer> {
    let k = if n >= 0 { (&n - &k).complete().min(k) } else { k };
    if k < 0 {
        return Ok(Integer::new());
    }
    let Some(k) = k.to_u32() else { return Err(m2k_arith::Error::TooLarge).raise() };
    // The coefficient is below (e·n/k)^k.
    let bits = (n.significant_bits_64() as f64 + 2.0 - f64::from(k.max(1)).log2()).max(2.0);
    let is_slow = check_size(f64::from(k) * bits).raise()?;
    interruptibly(&interrupt(vm), is_slow, move || match n.to_u32() {
        Some(n) => Integer::binomial_u(n, k).complete(),
        None => n.binomial(k),
    })
    .raise()
}

/// GMP's digits for bases above 36; smaller bases use the lower-case letters.
const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

fn digits(mut n: Integer, base: i32) -> Result<String> {
    match base {
        2..=36 => return Ok(n.to_string_radix(base)),
        37..=62 => {}
        _ => bail!("expected new base between 2 and 62"),
    }
    let (sign, mut reversed) = (if n < 0 { "-" } else { "" }, Vec::new());
    n.abs_mut();
    while reversed.is_empty() || !n.is_zero() {
        reversed.push(char::from(DIGITS[n.mod_u(base as u32) as usize]));
        n /= base;
    }
    Ok(sign.chars().chain(reversed.into_iter().rev()).collect())
}

/// Base 0 reads the base from a prefix, as C does.
fn from_digits(text: String, base: i32) -> Result<Integer> {
    let text: String = text.split_whitespace().collect();
    let (sign, text) = text.strip_prefix('-').map_or((1, &text[..]), |rest| (-1, rest));
    let (base, digits) = match (base, text.as_bytes()) {
        (0, [b'0', b'x' | b'X', rest @ ..]) => (16, rest),
        (0, [b'0', b'b' | b'B', rest @ ..]) => (2, rest),
        (0, digits) => (if digits.starts_with(b"0") { 8 } else { 10 }, digits),
        (2..=62, digits) => (base, digits),
        _ => bail!("expected old base to be 0, or between 2 and 62"),
    };
    let value = |digit: &u8| {
        let digit = if base <= 36 { digit.to_ascii_uppercase() } else { *digit };
        DIGITS[..base as usize].iter().position(|known| *known == digit)
    };
    match digits.iter().try_fold(Integer::new(), |n, digit| Some(n * base + value(digit)?)) {
        Some(n) if !digits.is_empty() => Ok(n * sign),
        _ => bail!("string is not a valid number"),
    }
}
