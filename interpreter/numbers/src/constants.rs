//! `pi` and its kin: a symbol, and functions from a precision to a number and to an interval.

use crate::operand::{Precision, Raise, Types, to_value};
use m2k_arith::{Result, stoppable};
use m2k_numeric::{Interval, Number};
use m2k_runtime::Vm;
use rug::float::Constant;
use rug::{Complex, Float};

const SLOW_PRECISION: u32 = 100_000;

pub fn register(vm: &mut Vm) {
    for (name, constant) in
        [("pi", Constant::Pi), ("EulerConstant", Constant::Euler), ("CatalanConstant", Constant::Catalan)]
    {
        let point = move |bits| stoppable(bits > SLOW_PRECISION, || Float::with_val(bits, constant)).map(Number::from);
        let interval =
            move |bits| stoppable(bits > SLOW_PRECISION, || Interval::constant(constant, bits)).map(Number::from);
        define(vm, name, point, interval);
    }
    let unit = |bits| Number::from(Complex::with_val(bits, (0, 1)));
    define(vm, "ii", move |bits| Ok(unit(bits)), move |bits| Ok(unit(bits).to_complex_interval(bits).into()));
}

fn define(
    vm: &Vm,
    name: &str,
    point: impl Fn(u32) -> Result<Number> + 'static,
    interval: impl Fn(u32) -> Result<Number> + 'static,
) {
    let point = vm.native(move |vm: &mut Vm, bits: Precision| Ok(to_value(vm, point(bits.0).raise()?)));
    let interval = vm.native(move |vm: &mut Vm, bits: Precision| Ok(to_value(vm, interval(bits.0).raise()?)));
    vm.define(name, vm.list_of_class(&vm.state::<Types>().constant, vec![vm.key(name), point, interval]));
}
