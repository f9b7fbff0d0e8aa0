//! Primes, factors and square roots modulo a prime.

use crate::operand::{Raise, interrupt};
use m2k_flint::{interruptibly, primes};
use m2k_runtime::{Error, Method, MethodOptions, Options, Result, Value, Vm, bail};
use rug::integer::IntegerExt64;
use rug::{Integer, Rational};
use std::rc::Rc;

pub fn register(vm: &mut Vm) {
    vm.method("isPrime", Method { options: MethodOptions::Any, ..Method::default() });
    vm.method_with_options("factor", &[]);
    vm.install("isPrime", "ZZ", |vm: &mut Vm, _: Options, n: Integer| primes::is_prime(&n, &interrupt(vm)).raise());
    vm.install("isPseudoprime", "ZZ", |vm: &mut Vm, n: Integer| primes::is_probable_prime(&n, &interrupt(vm)).raise());
    vm.install("nextPrime", "Number", |vm: &mut Vm, x: Value| {
        let start = vm.call_named("ceiling", &[x])?.to::<Integer>()?.max(2.into()) - 1u32;
        interruptibly(&interrupt(vm), start.significant_bits_64() > 512, move || start.next_prime()).raise()
    });
    vm.install("factor", "ZZ", |vm: &mut Vm, _: Options, n: Integer| factor(vm, &n));
    vm.install("factor", "QQ", |vm: &mut Vm, _: Options, q: Rc<Rational>| {
        expression(vm, "Divide", vec![factor(vm, q.numer())?, factor(vm, q.denom())?])
    });
    vm.install("sqrt", "ZZ ZZ", |vm: &mut Vm, n: Integer, prime: Integer| {
        if !primes::is_probable_prime(&prime, &interrupt(vm)).raise()? {
            bail!("expected a prime modulus");
        }
        primes::square_root_modulo(&n, &prime).ok_or_else(|| Error::new("not a quadratic residue"))
    });
}

fn expression(vm: &Vm, class: &str, parts: Vec<Value>) -> Result {
    Ok(vm.list_of_class(&vm.setting(class)?, parts))
}

fn factor(vm: &Vm, n: &Integer) -> Result {
    let powers = if n.is_zero() { vec![(0.into(), 1)] } else { primes::factor(n, &interrupt(vm)).raise()? };
    let powers =
        powers.into_iter().map(|(prime, exponent)| expression(vm, "Power", vec![prime.into(), exponent.into()]));
    let product = expression(vm, "Product", powers.collect::<Result<_>>()?)?;
    if *n < 0 { expression(vm, "Minus", vec![product]) } else { Ok(product) }
}
